package snippets

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
)

// statefulset.md
func _(
	ctx context.Context, reader plan.Reader, now time.Time, db *database, databaseKind plan.Kind[*database],
	buildStatefulSet func(*database) *appsv1.StatefulSet, leader string, inSync, handOver statefulset.Hook,
) (plan.Plan, error) {
	result, err := statefulset.Plan(ctx, reader, statefulset.Input{
		Owner: db, OwnerKind: databaseKind.GVK, Now: now,
		Desired: buildStatefulSet(db), // as you would apply it
		Status:  db.Status.Rollout, Conditions: db.Status.Conditions,

		Pace:   rollout.Pace{Order: rollout.Last(leader)},
		Stages: []rollout.Stage{{Members: intstr.FromInt32(1), Soak: 10 * time.Minute}},
		Hooks:  statefulset.Hooks{Healthy: inSync, BeforeStop: handOver},
	})
	if err != nil {
		return plan.Plan{}, err
	}
	after := db.DeepCopy()
	after.Status.Rollout, after.Status.Conditions = result.Status, result.Conditions
	after.Status.ObservedGeneration = db.Generation

	var p plan.Plan
	p.Add(databaseKind.Status(db, after))
	p.Append(result.Plan)
	return p, nil
}

var (
	leader    string
	ref       plan.Ref
	successor func([]statefulset.Member) string
	// HandOver is the action of probes.md.
	HandOver = plan.NewAction[string]("hand-over")

	_ statefulset.Hook = handOver
)

// statefulset.md
func handOver(_ context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
	if in.Name != leader {
		return statefulset.Done(), nil
	}
	return statefulset.First(HandOver.Do(ref, successor(in.Members))), nil
}

// statefulset.md
func _(db *database, errorRateIsLow func([]rollout.Member) rollout.CheckResult) statefulset.Input {
	return statefulset.Input{
		Stages: []rollout.Stage{
			{Members: intstr.FromInt32(1), Soak: 10 * time.Minute, Check: errorRateIsLow},
			{Members: intstr.FromString("50%"), NeedsApproval: true},
		},
		Approved:         db.Spec.Approved,
		ProgressDeadline: 15 * time.Minute,
		Rollback:         true,
	}
}
