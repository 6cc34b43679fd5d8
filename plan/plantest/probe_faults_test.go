package plantest_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// electionScenario starts with a as the leader. The action "next" moves on by one, and
// so does a call. Nothing may ever make c the leader.
func electionScenario(planner scripted) plantest.Scenario {
	app := &election{}
	next := func() { app.leader = string(app.leader[0] + 1) }
	options := app.options()
	options.Planners = []plan.Planner{planner}
	options.Actions = append(options.Actions, nextAction.By(func(context.Context, plan.Ref, struct{}) error { next(); return nil }))
	options.Caller = plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) {
		next()
		return plan.Answer{StatusCode: http.StatusOK}, nil
	})
	return plantest.Scenario{
		Options: options,
		Stages: []func(*plantest.Cluster) error{func(c *plantest.Cluster) error {
			return c.Load(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}})
		}},
		Watch: func(*plantest.Cluster) func(plantest.Record) error {
			*app = election{leader: "a"}
			return func(plantest.Record) error {
				if app.leader == "c" {
					return errWrongLeader
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string { return app.leader + " " + notedLeader(c) },
	}
}

var (
	nextAction     = plan.NewAction[struct{}]("next")
	errWrongLeader = errors.New("c leads")
)

func TestExplorePassesASoundPlannerOfProbesAndActions(t *testing.T) {
	got, err := plantest.Explore(t.Context(), electionScenario(electB), plantest.Schedules{Count: 200})
	require.NoError(t, err)
	assert.Positive(t, min(got.Failures, got.Delays, got.Repeats), "every kind of fault struck: %+v", got)
}

func TestExploreFindsBrokenUsesOfProbesActionsAndCalls(t *testing.T) {
	whileALeads := func(step func(plan.Ref) plan.Step) scripted {
		return func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
			leader, err := leaderProbe.Read(ctx, r, req.Ref)
			if leader == "a" && len(req.Previous) == 0 {
				p.Add(step(req.Ref))
			}
			return p, err
		}
	}
	tests := map[string]struct {
		planner   scripted
		wantTrace string
	}{
		"an action that cannot be repeated": {
			whileALeads(func(ref plan.Ref) plan.Step { return nextAction.Do(ref, struct{}{}) }), "action next ConfigMap default/a arrives twice",
		},
		"a call that cannot be repeated": {
			whileALeads(func(ref plan.Ref) plan.Step { return plan.Step{Verb: plan.Invoke, Ref: ref, Call: &plan.Call{}} }), "call ConfigMap default/a arrives twice",
		},
		"taking silence for death": {func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
			if _, err := leaderProbe.Read(ctx, r, req.Ref); err != nil {
				p.Add(electAction.Do(req.Ref, "c"))
			}
			return p, nil
		}, `fault: probe "leader"`},
		"taking a failed action for a refusal": {func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
			if slices.ContainsFunc(req.Previous, func(r plan.Result) bool {
				to, _ := electAction.Of(r.Step)
				return to == "b" && r.Outcome == plan.Failed
			}) {
				p.Add(electAction.Do(req.Ref, "c"))
				return p, nil
			}
			return electB(ctx, r, req)
		}, "fault: action elect"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := plantest.Explore(t.Context(), electionScenario(tc.planner), plantest.Schedules{Count: 200})
			require.ErrorIs(t, err, errWrongLeader)
			assert.ErrorContains(t, err, tc.wantTrace)
		})
	}
}

func TestExploreLetsOthersRunWhileAnAnswerIsOnItsWay(t *testing.T) {
	// Each ConfigMap takes the only Secret if the application says that there is none.
	var cluster *plantest.Cluster
	taken := plan.NewProbe[bool]("taken")
	scenario := keeper{}.scenario()
	scenario.Options = plantest.Options{
		Probes: []plan.Prober{taken.By(func(context.Context, plan.Ref) (bool, error) {
			return len(plantest.List(cluster, kube.SecretKind, plan.Query{})) > 0, nil
		})},
		Planners: []plan.Planner{scripted(func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
			isTaken, err := taken.Read(ctx, r, req.Ref)
			if !isTaken {
				p.Add(createSecret(req.Ref.Name, ""))
			}
			return p, err
		})},
	}
	scenario.Stages[0] = func(c *plantest.Cluster) error {
		cluster = c
		return c.Load(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "b"}})
	}
	_, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{Count: 200})
	require.ErrorIs(t, err, errTwoSecrets)
	assert.ErrorContains(t, err, "pauses")
}
