package engines

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/nodeops/remediation"
	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func nodeOps() family {
	return family{
		planners: []plan.Planner{operation.Planner{}, remediation.Planner{}, remediation.TemplatePlanner{}},
		kinds:    api.Kinds(),
		schemes:  runtime.NewSchemeBuilder(api.AddToScheme),
	}
}
