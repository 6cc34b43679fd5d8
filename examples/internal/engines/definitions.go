package engines

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	oamv1alpha1 "github.com/kubeplan/kubeplan/types/oam/v1alpha1"
	oamv1alpha2 "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

func kubeVelaDefinitions() family {
	return family{
		planners: []plan.Planner{definition.Planner{CUE: cue.New()}},
		kinds:    slices.Concat(oam.Kinds(), oamv1alpha1.Kinds(), oamv1alpha2.Kinds()),
		schemes:  runtime.NewSchemeBuilder(oam.AddToScheme, oamv1alpha1.AddToScheme, oamv1alpha2.AddToScheme),
	}
}
