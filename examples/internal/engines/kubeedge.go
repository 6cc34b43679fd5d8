package engines

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule/edge"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func kubeEdge() family {
	return family{
		planners: []plan.Planner{edge.NodeGroupPlanner{}, edge.ApplicationPlanner{}},
		kinds:    kubeedge.Kinds(),
		schemes:  runtime.SchemeBuilder{kubeedge.AddToScheme},
	}
}
