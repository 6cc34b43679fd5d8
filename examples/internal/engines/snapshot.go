package engines

import (
	"context"
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow/application"
)

// ForSnapshot returns the planners as they run on a snapshot, which may leave out its
// Namespace objects. The Applications of such a namespace reach everything, with a warning
// if they need to.
func ForSnapshot(planners []plan.Planner) []plan.Planner {
	planners = slices.Clone(planners)
	for i, planner := range planners {
		if applications, ok := planner.(application.Planner); ok {
			planners[i] = snapshotApplications{applications}
		}
	}
	return planners
}

type snapshotApplications struct{ application.Planner }

func (s snapshotApplications) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	assumed := false
	s.Reach = func(ctx context.Context, r plan.Reader, namespace string) (string, bool, error) {
		_, found, err := kube.NamespaceKind.Get(ctx, r, "", namespace)
		assumed = !found
		return "*", assumed, err
	}
	planned, err := s.Planner.Plan(ctx, r, req)
	if assumed {
		planned.Warn(req.Ref, plan.ReasonOutOfReach,
			"it needs more than its own namespace, and is given all, since the input has no Namespace %s; in a cluster, that Namespace needs the annotation %s",
			req.Ref.Namespace, application.ReachAnnotation)
	}
	return planned, err
}
