package engines

import (
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule/member"
)

func karmadaMembers() family { return family{planners: []plan.Planner{member.Planner{}}} }
