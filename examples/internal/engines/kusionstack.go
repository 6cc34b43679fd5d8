package engines

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func kusionStack() family {
	return family{
		planners: []plan.Planner{
			poddecoration.Planner{}, operationjob.Planner{}, collaset.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{},
		},
		kinds:   kusion.Kinds(),
		schemes: runtime.NewSchemeBuilder(kusion.AddToScheme),
	}
}
