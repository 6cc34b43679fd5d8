package engines

import (
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
)

func podLifecycle() family {
	return family{planners: []plan.Planner{podlifecycle.Planner{}, podtransitionrule.Planner{}}}
}
