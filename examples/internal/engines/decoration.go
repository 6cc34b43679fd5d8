package engines

import (
	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/plan"
)

func podDecoration() family {
	return family{planners: []plan.Planner{poddecoration.Planner{}, operationjob.Planner{}}}
}
