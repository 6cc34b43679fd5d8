package clusters_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/clusters"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
)

// members plays the API servers. One that is not listed is ready.
type members map[string]error

var errNotReady, errRefused = errors.New("not ready"), errors.New("connection refused")

func (m members) options(planners ...plan.Planner) plantest.Options {
	tries := 0
	return plantest.Options{Planners: planners, Probes: []plan.Prober{clusters.Health.By(func(_ context.Context, ref plan.Ref) (clusters.HealthReport, error) {
		if err := m[ref.Name]; err != nil && !errors.Is(err, errNotReady) {
			tries++
			return clusters.HealthReport{}, fmt.Errorf("try %d: %w", tries, err)
		}
		return clusters.HealthReport{Ready: m[ref.Name] == nil, Version: "v1.34.1"}, nil
	})}}
}

func readinessOf(c *plantest.Cluster, name string) string {
	ready := meta.FindStatusCondition(plantest.Get(c, clusterapi.ClusterKind, "", name).Status.Conditions, clusterapi.ClusterConditionReady)
	if ready == nil {
		return ""
	}
	return ready.Reason
}

func TestReadiness(t *testing.T) {
	type moment struct {
		answer error
		lasts  time.Duration
		want   plan.Reason
	}
	// A change is seen at the next poll, within 10 seconds.
	up := moment{nil, 0, clusters.ReasonClusterReady}
	tests := map[string][]moment{
		"the first answer counts at once": {{errRefused, 0, clusters.ReasonClusterNotReachable}},
		"it turns after 30 seconds": {
			up, {errRefused, 29 * time.Second, clusters.ReasonClusterReady}, {errRefused, 11 * time.Second, clusters.ReasonClusterNotReachable},
			{nil, 29 * time.Second, clusters.ReasonClusterNotReachable}, {nil, 11 * time.Second, clusters.ReasonClusterReady},
		},
		"a good answer starts the count again": {
			up, {errRefused, 25 * time.Second, clusters.ReasonClusterReady}, {nil, 10 * time.Second, clusters.ReasonClusterReady},
			{errRefused, 25 * time.Second, clusters.ReasonClusterReady},
		},
		"a member says that it is not ready": {up, {errNotReady, time.Minute, clusters.ReasonClusterNotReady}},
		"no connection is no verdict":        {up, {clusters.ErrNoConnection, time.Hour, clusters.ReasonClusterReady}},
	}
	for name, moments := range tests {
		t.Run(name, func(t *testing.T) {
			m := members{}
			c := plantest.New(m.options(clusters.StatusPlanner{}))
			require.NoError(t, exploretest.Apply(cluster("a", ""))(c))
			for i, moment := range moments {
				m["a"] = moment.answer
				_, err := c.Advance(t.Context(), moment.lasts)
				require.NoError(t, err)
				assert.Equal(t, string(moment.want), readinessOf(c, "a"), "moment %d", i)
			}
		})
	}
}

func TestTheSameAnswerIsNotWrittenAgain(t *testing.T) {
	c := plantest.New(members{"down": errRefused}.options(clusters.StatusPlanner{}))
	require.NoError(t, exploretest.Apply(cluster("up", ""), cluster("down", ""), cluster("pulls", "spec: {syncMode: Pull}"))(c))
	report, err := c.Advance(t.Context(), 5*time.Minute)
	require.NoError(t, err)
	assert.Len(t, report.Steps, 2)
	assert.Empty(t, readinessOf(c, "pulls"))
}

func TestContents(t *testing.T) {
	cpu := func(amount string) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
	node := func(name string, ready corev1.ConditionStatus, cordoned bool) plan.Object {
		return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.NodeSpec{Unschedulable: cordoned}, Status: corev1.NodeStatus{
			Allocatable: cpu("4"), Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}},
		}}
	}
	pod := func(name, node string, phase corev1.PodPhase) plan.Object {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.PodStatus{Phase: phase}, Spec: corev1.PodSpec{
			NodeName: node, Containers: []corev1.Container{{Name: "app", Resources: corev1.ResourceRequirements{Requests: cpu("500m")}}},
		}}
	}
	options := members{}.options(clusters.StatusPlanner{})
	options.NoBuiltInStandIns = true
	c := plantest.New(options)
	require.NoError(t, exploretest.Apply(cluster("a", ""))(c))
	require.NoError(t, c.LoadInto("a",
		node("one", corev1.ConditionTrue, false), node("two", corev1.ConditionTrue, false), node("cordoned", corev1.ConditionTrue, true), node("dead", corev1.ConditionUnknown, false),
		pod("first", "one", corev1.PodRunning), pod("second", "two", corev1.PodRunning), pod("done", "one", corev1.PodSucceeded),
		pod("stranded", "dead", corev1.PodRunning), pod("waiting", "", corev1.PodPending)))
	_, err := c.Settle(t.Context())
	require.NoError(t, err)

	status := plantest.Get(c, clusterapi.ClusterKind, "", "a").Status
	assert.Equal(t, "v1.34.1", status.KubernetesVersion)
	assert.Equal(t, &clusterapi.NodeSummary{TotalNum: 4, ReadyNum: 3}, status.NodeSummary)
	totals, err := json.Marshal(status.ResourceSummary)
	require.NoError(t, err)
	assert.JSONEq(t, `{"allocatable": {"cpu": "8"}, "allocated": {"cpu": "1", "pods": "2"}, "allocating": {"cpu": "500m", "pods": "1"}}`, string(totals))
	assert.Contains(t, status.APIEnablements, clusterapi.APIEnablement{
		GroupVersion: "batch/v1", Resources: []clusterapi.APIResource{{Name: "cronjobs", Kind: "CronJob"}, {Name: "jobs", Kind: "Job"}},
	})
}

func TestExplore(t *testing.T) {
	m := members{}
	answer := func(err error, names ...string) exploretest.Stage {
		return func(c *plantest.Cluster) error {
			for _, name := range names {
				m[name] = err
			}
			// No watch sees a member fail, so the stage has the planners look.
			c.Restart()
			return nil
		}
	}
	exploretest.Run(t, plantest.Scenario{
		Options: m.options(clusters.StatusPlanner{}, clusters.TaintPlanner{}),
		Stages: []exploretest.Stage{
			exploretest.Apply(ready("a", "True"), ready("b", "True"), ready("c", "True"), policy("p", whenUnready+whenReady+evicts)),
			answer(errRefused, "a"), answer(nil, "a"), answer(errRefused, "a", "b", "c"),
		},
		Watch: func(*plantest.Cluster) exploretest.Check {
			clear(m)
			return func(plantest.Record) error { return nil }
		},
		State: func(c *plantest.Cluster) string {
			return fmt.Sprint(readinessOf(c, "a"), readinessOf(c, "b"), readinessOf(c, "c"), taintsOf(c))
		},
	})
}
