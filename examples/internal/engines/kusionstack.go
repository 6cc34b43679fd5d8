package engines

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func kusionStack() family {
	return family{
		planners: []plan.Planner{collaset.Planner{}},
		kinds:    kusion.Kinds(),
		schemes:  runtime.NewSchemeBuilder(kusion.AddToScheme),
	}
}
