package edge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/edge"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

const nodesPerGroup = 50

// fleet is a view of groups at rest, with a pinned pod on each node. If moving, a tenth
// of the nodes have just been given to another site.
func fleet(groups int, moving bool) plan.Reader {
	byKind := map[string][]plan.Object{}
	for g := range groups {
		site := fmt.Sprintf("site-%03d", g)
		nodeGroup := &kubeedge.NodeGroup{
			ObjectMeta: metav1.ObjectMeta{Name: site, Finalizers: []string{kubeedge.NodeGroupFinalizer}},
			Spec:       kubeedge.NodeGroupSpec{MatchLabels: map[string]string{"edge": "true", "site": site}},
		}
		for n := range nodesPerGroup {
			name, pin := fmt.Sprintf("node-%02d-%03d", n, g), map[string]string{kubeedge.BelongingToLabel: site}
			labels := map[string]string{"edge": "true", "site": site, corev1.LabelHostname: name, kubeedge.BelongingToLabel: site}
			if moving && n%10 == 0 {
				labels["site"] = fmt.Sprintf("site-%03d", (g+1)%groups)
			}
			byKind["Node"] = append(byKind["Node"], &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}})
			byKind["Pod"] = append(byKind["Pod"], &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PodSpec{NodeName: name, NodeSelector: pin}})
			nodeGroup.Status.NodeStatuses = append(nodeGroup.Status.NodeStatuses,
				kubeedge.NodeStatus{NodeName: name, ReadyStatus: kubeedge.Unknown, SelectionStatus: kubeedge.SucceededSelection})
		}
		byKind["NodeGroup"] = append(byKind["NodeGroup"], nodeGroup)
	}
	return view{read: func(q plan.Query) ([]plan.Object, error) { return byKind[q.GVK.Kind], nil }}
}

func measure(b *testing.B, name string, planner plan.Planner, r plan.Reader, wantSteps int) {
	p, err := planner.Plan(b.Context(), r, appRequest)
	require.NoError(b, err)
	require.Len(b, p.Steps, wantSteps)
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, _ = planner.Plan(b.Context(), r, appRequest)
		}
	})
}

func BenchmarkNodeGroupPlanner(b *testing.B) {
	for _, groups := range []int{10, 100} {
		nodes := groups * nodesPerGroup
		measure(b, fmt.Sprint("rest-", nodes), edge.NodeGroupPlanner{}, fleet(groups, false), 0)
		measure(b, fmt.Sprint("moving-", nodes), edge.NodeGroupPlanner{}, fleet(groups, true), nodes/10+groups)
	}
}

func BenchmarkApplicationPlanner(b *testing.B) {
	for _, groups := range []int{10, 100} {
		scope := "targetNodeGroups: ["
		for g := range groups {
			scope += fmt.Sprintf("{name: site-%d, overriders: {replicas: 3, imageOverriders: [{component: Registry, operator: replace, value: site-%[1]d.example.com}]}}, ", g)
		}
		c := load(b, plantest.Options{}, application(scope+"]", web("web:1", ""), service))
		settle(b, c)
		require.Len(b, plantest.List(c, kube.DeploymentKind, plan.Query{}), groups)
		measure(b, fmt.Sprint("rest-", groups), edge.ApplicationPlanner{}, c, 0)
		require.NoError(b, c.Apply(objects(b, application(scope+"]", web("web:2", ""), service))...))
		measure(b, fmt.Sprint("changing-", groups), edge.ApplicationPlanner{}, c, groups+1)
	}
}

func TestGroupsAtRestAllocateLessThanOnceANode(t *testing.T) {
	r := fleet(100, false)
	allocations := testing.AllocsPerRun(1, func() {
		p, err := edge.NodeGroupPlanner{}.Plan(t.Context(), r, plan.Request{})
		require.NoError(t, err)
		require.Empty(t, p.Steps)
	})
	assert.Less(t, int(allocations), 100*nodesPerGroup)
}
