package plantest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// declared is a script with an Info of its own.
type declared struct {
	scripted
	info plan.Info
}

func (d declared) Info() plan.Info { return d.info }

func settings() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "a"}}
}

func TestAPlannerIsHeldToItsInfo(t *testing.T) {
	maps := kube.ConfigMapKind
	info := plan.Info{Name: "test", For: []plan.KindInfo{maps.KindInfo}, Writes: []plan.Access{maps.Allow(plan.Patch)}}
	steps := func(step plan.Step) scripted {
		return func(context.Context, plan.Reader, plan.Request) (plan.Plan, error) {
			return plan.Plan{Steps: []plan.Step{step}}, nil
		}
	}
	tests := map[string]plan.Planner{
		"add Secret to its Info.Reads": declared{func(ctx context.Context, r plan.Reader, _ plan.Request) (plan.Plan, error) {
			_, err := kube.SecretKind.List(ctx, r, plan.Query{})
			return plan.Plan{}, err
		}, info},
		"allow delete on ConfigMap in its Info.Writes": declared{steps(maps.Delete(settings())), info},
		"the step lacks its object":                    declared{steps(maps.Patch(settings(), nil)), info},
		"needs a Name and a kind":                      declared{info: plan.Info{Name: "test", Scope: plan.PerCluster}},
		"a planner is nil":                             nil,
	}
	for want, planner := range tests {
		t.Run(want, func(t *testing.T) {
			cluster := plantest.New(plantest.Options{Planners: []plan.Planner{planner}})
			require.NoError(t, cluster.Load(settings()))
			_, err := cluster.Settle(t.Context())
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestExploreFindsAChangeToASharedObject(t *testing.T) {
	careless := scripted(func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
		read, _, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
		read.Data = map[string]string{"seen": "yes"}
		p.Add(kube.ConfigMapKind.Patch(read, read))
		return p, err
	})
	scenario := plantest.Scenario{
		Options: plantest.Options{Planners: []plan.Planner{careless}},
		Stages:  []func(*plantest.Cluster) error{func(c *plantest.Cluster) error { return c.Load(settings()) }},
	}
	_, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{})
	require.ErrorContains(t, err, "scripted changed the *v1.ConfigMap default/a that it read")

	_, err = plantest.Explore(t.Context(), scenario, plantest.Schedules{Count: -1})
	require.ErrorContains(t, err, "must not be negative")
}

func TestANilObjectIsRefused(t *testing.T) {
	for _, obj := range []plan.Object{nil, (*corev1.Pod)(nil)} {
		assert.ErrorContains(t, plantest.New(plantest.Options{}).Load(settings(), obj), "object 1 is nil")
	}
}
