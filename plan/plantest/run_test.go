package plantest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// scripted is a planner for ConfigMaps that does as a test says.
type scripted func(context.Context, plan.Reader, plan.Request) (plan.Plan, error)

func (scripted) Info() plan.Info {
	return plan.Info{Name: "scripted", For: []plan.KindInfo{kube.ConfigMapKind.KindInfo}, AnyKind: true}
}

func (s scripted) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	return s(ctx, r, req)
}

func scriptedCluster(t *testing.T, options plantest.Options, script scripted) *plantest.Cluster {
	options.Planners = []plan.Planner{script}
	return loaded(t, options, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}`)
}

func TestAChangeWakesOnlyThoseWhoReadIt(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: web}, ownerReferences: [{uid: o}]}, spec: {nodeName: n1}}`
	web, db := labels.Set{"app": "web"}.AsSelector(), labels.Set{"app": "db"}.AsSelector()
	tests := map[string]struct{ hit, miss plan.Query }{
		"namespace": {plan.Query{Namespace: "default"}, plan.Query{Namespace: "other"}},
		"name":      {plan.Query{Namespace: "default", Name: "p"}, plan.Query{Namespace: "default", Name: "q"}},
		"labels":    {plan.Query{Labels: web}, plan.Query{Labels: db}},
		"owner":     {plan.Query{Owner: "o"}, plan.Query{Owner: "x"}},
		"node":      {plan.Query{Node: "n1"}, plan.Query{Node: "n2"}},
		"cluster":   {plan.Query{}, plan.Query{Cluster: "east"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			for wantPlans, query := range map[int]plan.Query{1: tc.miss, 3: tc.hit} {
				plans := 0
				cluster := scriptedCluster(t, plantest.Options{NoBuiltInStandIns: true, Members: []string{"east"}},
					func(ctx context.Context, r plan.Reader, _ plan.Request) (plan.Plan, error) {
						plans++
						_, err := kube.PodKind.List(ctx, r, query)
						return plan.Plan{}, err
					})
				atRest(t, cluster)
				require.NoError(t, cluster.Load(manifest(t, pod)))
				atRest(t, cluster)
				// The pod leaves what the query selects, which is a change to it too.
				require.NoError(t, cluster.Apply(manifest(t, `{apiVersion: v1, kind: Pod, metadata: {name: p, labels: null, ownerReferences: null}}`)))
				atRest(t, cluster)
				assert.Equal(t, wantPlans, plans)
			}
		})
	}
}

func TestAPassThatReadsManyObjectsWaitsForTheOthers(t *testing.T) {
	for secrets, want := range map[int][]string{199: {"a", "b"}, 200: {"b", "a"}} {
		var order []string
		cluster := scriptedCluster(t, plantest.Options{}, func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
			order = append(order, req.Ref.Name)
			if req.Ref.Name == "a" {
				_, err = kube.SecretKind.List(ctx, r, plan.Query{})
			}
			return p, err
		})
		for i := range secrets {
			require.NoError(t, cluster.Load(manifest(t, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: s%d}}`, i))))
		}
		atRest(t, cluster)
		order = nil
		for _, name := range []string{"a", "b"} {
			require.NoError(t, cluster.Apply(manifest(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: `+name+`}, data: {new: ""}}`)))
		}
		atRest(t, cluster)
		assert.Equal(t, want, order)
	}
}

func TestOmitObjectsKeepsThemForObserve(t *testing.T) {
	var observed plan.Step
	options := plantest.Options{OmitObjects: true, Observe: func(record plantest.Record) { observed = record.Step }}
	cluster := scriptedCluster(t, options, func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
		stored, found, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
		if found {
			p.Add(kube.ConfigMapKind.Delete(stored))
		}
		return p, err
	})
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	require.NotNil(t, observed.Before)
	observed.Before = nil
	require.Len(t, report.Steps, 1)
	assert.Equal(t, observed, report.Steps[0].Step)
}

func TestTheClockJumpsForADayAtMost(t *testing.T) {
	cluster := scriptedCluster(t, plantest.Options{}, func(_ context.Context, _ plan.Reader, req plan.Request) (plan.Plan, error) {
		return plan.Plan{WakeAt: req.Now.Add(10 * time.Hour)}, nil
	})
	start := cluster.Now()
	atRest(t, cluster)
	assert.Equal(t, 20*time.Hour, cluster.Now().Sub(start))
}

func TestAPlannerThatNeverRests(t *testing.T) {
	cluster := scriptedCluster(t, plantest.Options{}, func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
		before, _, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
		after := before.DeepCopy()
		after.Data = map[string]string{"seen": before.ResourceVersion}
		p.Add(kube.ConfigMapKind.Patch(before, after))
		return p, err
	})
	_, err := cluster.Settle(t.Context())
	require.ErrorIs(t, err, plantest.ErrNoRest)
	assert.ErrorContains(t, err, "ConfigMap default/a")
}

func TestAPlannerIsTriedAgainUntilItsErrorEnds(t *testing.T) {
	broken := errors.New("broken")
	fault := broken
	cluster := scriptedCluster(t, plantest.Options{}, func(context.Context, plan.Reader, plan.Request) (plan.Plan, error) {
		return plan.Plan{}, fault
	})
	_, err := cluster.Settle(t.Context())
	require.ErrorIs(t, err, broken)
	fault = nil
	atRest(t, cluster)
}

func TestCalls(t *testing.T) {
	tests := map[string]struct {
		caller plan.Caller
		want   plan.Reason
	}{
		"without a caller it waits": {want: plan.ReasonNoCaller},
		"the answer comes back": {
			caller: plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) { return plan.Answer{Body: []byte("Yes")}, nil }),
			want:   "DoneYes",
		},
		"so does a failure": {
			caller: plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) { return plan.Answer{}, errors.New("down") }),
			want:   "Failed",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			report := atRest(t, scriptedCluster(t, plantest.Options{Caller: tc.caller}, func(_ context.Context, _ plan.Reader, req plan.Request) (p plan.Plan, _ error) {
				if len(req.Previous) == 0 {
					p.Add(plan.Step{Verb: plan.Invoke, Ref: req.Ref, Call: &plan.Call{}})
				} else {
					p.Wait(req.Ref, plan.Reason(string(req.Previous[0].Outcome)+string(req.Previous[0].Answer.Body)), "")
				}
				return p, nil
			}))
			require.Len(t, report.Waiting, 1)
			assert.Equal(t, tc.want, report.Waiting[0].Reason)
		})
	}
}

func TestPreviewWritesNothing(t *testing.T) {
	cluster := loaded(t, plantest.Options{Planners: []plan.Planner{accounts{}}}, `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	preview, err := cluster.Preview(t.Context())
	require.NoError(t, err)
	assert.Len(t, cluster.Objects(""), 1)
	assert.Equal(t, atRest(t, cluster), preview)
}
