package engines

import (
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
)

func podLifecycle() family {
	return family{planners: []plan.Planner{podlifecycle.Planner{}}}
}
