package plantest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

var errTwoSecrets = errors.New("there are two Secrets")

// keeper is meant to give its ConfigMap one Secret, and then mark it done. Its
// fields are the classic ways to get that wrong.
type keeper struct {
	namesAtRandom, marksFirst, remembers, trustsFailure bool
	memory                                              map[string]bool
}

func (k keeper) plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	owner, found, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || owner.Data["done"] != "" {
		return p, err
	}
	secrets, err := kube.SecretKind.List(ctx, r, plan.Query{})
	done := owner.DeepCopy()
	done.Data = map[string]string{"done": "yes"}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: owner.Namespace, Name: "key"}}
	if k.namesAtRandom {
		secret.Name += fmt.Sprint(len(k.memory))
		k.memory[secret.Name] = true
	}
	switch {
	case k.trustsFailure && len(req.Previous) > 0 && req.Previous[0].Outcome == plan.Failed && req.Previous[0].Step.Verb == plan.Create:
		secret.Name = "second-try"
		p.Add(kube.SecretKind.Create(secret))
	case k.remembers && !k.memory[string(owner.UID)]:
		// It waits for something that it never read, so nothing wakes it.
		k.memory[string(owner.UID)] = true
	case len(secrets) > 0:
		p.Add(kube.ConfigMapKind.Patch(owner, done))
	case k.marksFirst:
		p.Add(kube.ConfigMapKind.Patch(owner, done), kube.SecretKind.Create(secret))
	default:
		p.Add(kube.SecretKind.Create(secret))
	}
	return p, err
}

func (k keeper) scenario() plantest.Scenario {
	k.memory = map[string]bool{}
	return plantest.Scenario{
		Options: plantest.Options{Planners: []plan.Planner{scripted(k.plan)}},
		Stages: []func(*plantest.Cluster) error{
			func(c *plantest.Cluster) error {
				return c.Load(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}})
			},
		},
		Watch: func(c *plantest.Cluster) func(plantest.Record) error {
			return func(plantest.Record) error {
				if len(plantest.List(c, kube.SecretKind, plan.Query{})) > 1 {
					return errTwoSecrets
				}
				return nil
			}
		},
	}
}

func TestExploreFindsBrokenPlanners(t *testing.T) {
	tests := map[string]struct {
		planner            keeper
		wantErr, wantTrace string
	}{
		"a new name for each try, under an old view": {keeper{namesAtRandom: true}, errTwoSecrets.Error(), "misses the last"},
		"marking done before acting, under a stop":   {keeper{marksFirst: true}, "another state", "the planners stop"},
		"taking no reply for no write":               {keeper{trustsFailure: true}, errTwoSecrets.Error(), "no reply"},
		"waiting for no wake-up":                     {keeper{remembers: true}, "work left", "stage 1"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := plantest.Explore(t.Context(), tc.planner.scenario(), plantest.Schedules{Count: 200})
			var failure *plantest.ExploreError
			require.ErrorAs(t, err, &failure)
			require.ErrorContains(t, failure.Err, tc.wantErr)
			require.ErrorContains(t, err, tc.wantTrace)

			_, again := plantest.Explore(t.Context(), tc.planner.scenario(), plantest.Schedules{FirstSeed: failure.Seed, Count: 1})
			var replay *plantest.ExploreError
			require.ErrorAs(t, again, &replay)
			assert.Equal(t, failure.Seed, replay.Seed)
			assert.Len(t, replay.Trace, len(failure.Trace))
		})
	}
}

func TestExplorePassesASoundPlanner(t *testing.T) {
	got, err := plantest.Explore(t.Context(), keeper{}.scenario(), plantest.Schedules{Count: 200})
	require.NoError(t, err)
	assert.Equal(t, 200, got.Schedules)
	assert.Positive(t, min(got.Stops, got.LostReplies, got.OldViews, got.SlowPasses), "every kind of fault struck: %+v", got)
}

func TestExploreFindsACheckThatIsOvertaken(t *testing.T) {
	// Each ConfigMap takes the only Secret if a fresh read shows none. That is sound until two do at once.
	greedy := func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
		secrets, err := kube.SecretKind.List(ctx, r, plan.Query{Fresh: true})
		if len(secrets) == 0 {
			p.Add(kube.SecretKind.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: req.Ref.Namespace, Name: req.Ref.Name}}))
		}
		return p, err
	}
	scenario := keeper{}.scenario()
	scenario.Options.Planners = []plan.Planner{scripted(greedy)}
	scenario.Stages[0] = func(c *plantest.Cluster) error {
		return c.Load(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "b"}})
	}
	_, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{Count: 200})
	require.ErrorIs(t, err, errTwoSecrets)
	assert.ErrorContains(t, err, "pauses")
}
