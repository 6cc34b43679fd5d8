package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// play runs for two minutes after each stage, with the fake's checks
// after every write. It returns what the operator did in the last stage, and what then waits.
func play(t *testing.T, stages ...stage) (w *world, story string, waiting []plantest.Wait) {
	w = &world{}
	var check func(plantest.Record) error
	var words []string
	options := w.options()
	options.Planners = append(options.Planners, operation.Planner{})
	options.Observe = func(record plantest.Record) {
		require.NoError(t, check(record), "after %s", record)
		if word := tell(record); word != "" {
			words = append(words, word)
		}
	}
	check = w.watch(plantest.New(options))
	for _, stage := range stages {
		words = nil
		require.NoError(t, stage(w))
		report, err := w.cluster.Advance(t.Context(), 2*time.Minute)
		require.NoError(t, err)
		waiting = report.Waiting
	}
	return w, strings.Join(words, " "), waiting
}

// tell words an action, an eviction or the operator's deletion of a pod, with the member's ordinal.
func tell(record plantest.Record) string {
	ordinal := func(text string) string { return text[strings.Index(text, name+"-")+len(name)+1:][:1] }
	switch step := record.Step; {
	case step.Action != nil:
		return step.Action.Name + ":" + ordinal(step.Message)
	case step.Verb == plan.Delete && step.Ref.GVK == kube.PodKind.GVK && record.Planner == "etcd", step.Verb == plan.Evict:
		return "stop:" + ordinal(step.Ref.Name)
	}
	return ""
}

func TestPlanner(t *testing.T) {
	const v1, v2 = "v1/100m/4Gi", "v2/100m/4Gi"
	replaceVolume := func(w *world) error {
		claim := plantest.Get(w.cluster, kube.PersistentVolumeClaimKind, namespace, "data-orders-1")
		delete(w.claims, claim.UID)
		return together(func(w *world) error { return w.remove(w.members["orders-1"]) }, func(w *world) error { return w.cluster.Delete(claim) }, lose("1"))(w)
	}
	deleteConfig := func(w *world) error {
		return w.cluster.Delete(plantest.Get(w.cluster, kube.ConfigMapKind, namespace, "orders-etcd-members"))
	}
	operate := func(w *world) error {
		return w.cluster.Load(nodetest.Operation("patch", w.podOf("leader").Spec.NodeName))
	}
	// Member 0 leads at first.
	tests := map[string]struct {
		stages      []stage
		story, pods string
		waits       string
	}{
		"members join one at a time": {stages: []stage{create}, story: "add-learner:1 promote:1 add-learner:2 promote:2", pods: each(3, v1)},
		"the leader is updated last, and hands over first": {
			stages: []stage{three, lead("2"), image("v2")}, story: "stop:1 stop:0 hand-over:0 stop:2", pods: each(3, v2),
		},
		"the canary soaks alone": {
			stages: []stage{three, together(image("v2"), edit(func(s *api.EtcdClusterSpec) { s.CanarySeconds = 3600 }))},
			story:  "stop:2", pods: each(2, v1) + " " + v2, waits: "must stay ready",
		},
		"a bad image stops at the canary": {
			stages: []stage{three, image("broken")}, story: "stop:2", pods: each(2, v1) + " broken/100m/4Gi(down)", waits: "orders-2",
		},
		"a bad image is rolled back": {
			stages: []stage{three, together(rollbackAfter(60), image("broken"))}, story: "stop:2 stop:2", pods: each(3, v1), waits: "orders-2",
		},
		"a typo in the first image can be mended": {
			stages: []stage{together(create, image("broken")), image("v2")}, story: "stop:0 add-learner:1 promote:1 add-learner:2 promote:2", pods: each(3, v2),
		},
		"a pause holds an update":              {stages: []stage{three, together(paused(true), image("v2"))}, pods: each(3, v1), waits: "once the pause ends"},
		"a pause holds no drain":               {stages: []stage{three, together(paused(true), drainNodeOf("1"))}, story: "stop:1", pods: each(3, v1)},
		"a drained leader hands over":          {stages: []stage{three, drainNodeOf("leader")}, story: "hand-over:1 stop:0", pods: each(3, v1)},
		"a NodeOperation moves the leader too": {stages: []stage{three, operate}, story: "hand-over:1 stop:0", pods: each(3, v1)},
		"a drain waits while another member is down": {
			stages: []stage{three, together(hang("2"), drainNodeOf("1"))}, pods: v1 + " " + v1 + "(cordoned) " + v1 + "(down)", waits: "no more than 1 of 3",
		},
		"a hung member is updated first": {
			stages: []stage{three, together(hang("1"), image("v2"))}, story: "stop:1 stop:2 hand-over:1 stop:0", pods: each(3, v2),
		},
		"nothing restarts while etcd is out of reach": {
			stages: []stage{three, together(cutOff(true), image("v2"))}, pods: each(3, v1), waits: "no member answers as the leader",
		},
		"a scale-out restarts nothing": {
			stages: []stage{three, members(5)}, story: "add-learner:3 promote:3 add-learner:4 promote:4", pods: each(5, v1),
		},
		"a scale-in takes the lead away first": {
			stages: []stage{five, lead("4"), members(3)}, story: "hand-over:0 remove:4 remove:3", pods: each(3, v1),
		},
		"a member joins again on its old claim": {
			stages: []stage{four, members(3), members(4)}, story: "add-learner:3 promote:3", pods: each(4, v1),
		},
		"a resize and larger volumes restart nothing": {stages: []stage{three, together(cpu("200m"), storage("8Gi"))}, pods: each(3, "v1/200m/8Gi")},
		"a member that lost its volume joins again":   {stages: []stage{three, replaceVolume}, story: "add-learner:1 promote:1", pods: each(3, v1)},
		"deleted files come back":                     {stages: []stage{three, together(deleteConfig, lose("1"))}, pods: each(3, v1)},
		"a cluster that is created again has its members and their data": {
			stages: []stage{five, deleteCluster, createAgain}, story: "hand-over:0 remove:4 remove:3", pods: each(3, v1),
		},
		"a volume cannot shrink": {stages: []stage{three, storage("2Gi")}, pods: each(3, v1), waits: "ask for at least 4Gi"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w, story, waiting := play(t, tc.stages...)
			assert.Equal(t, tc.story, story)
			assert.Equal(t, tc.pods, w.describe())
			if tc.waits == "" {
				assert.Empty(t, waiting)
			} else {
				assert.True(t, slices.ContainsFunc(waiting, func(wait plantest.Wait) bool { return strings.Contains(wait.Message, tc.waits) }), "%v", waiting)
			}
		})
	}
}

func TestTheVersionIsTheLastThatAllMembersRan(t *testing.T) {
	for want, stages := range map[string][]stage{
		"etcd:v1": {three, together(image("v2"), edit(func(s *api.EtcdClusterSpec) { s.CanarySeconds = 3600 }))},
		"etcd:v2": {three, image("v2"), hang("1")},
	} {
		w, _, _ := play(t, stages...)
		assert.Equal(t, want, plantest.Get(w.cluster, api.EtcdClusterKind, namespace, name).Status.Version)
	}
}

func TestWhoReachesEtcd(t *testing.T) {
	w, _, _ := play(t, three)
	policy := plantest.Get(w.cluster, policyKind, namespace, "orders-etcd-members").Spec
	member := labels.Set(w.podOf("1").Labels)
	require.True(t, match.Selector(&policy.PodSelector).Matches(member))
	client, operator := labels.Set{"client.db.example.com/orders": "true"}, labels.Set{"app": "dboperator"}
	tests := map[string]struct {
		namespace string
		labels    labels.Set
		ports     []int
	}{
		"a member":                   {namespace, member, []int{clientPort, peerPort}},
		"a client":                   {namespace, client, []int{clientPort}},
		"the operator":               {"dboperator", operator, []int{clientPort}},
		"a neighbour":                {namespace, nil, nil},
		"a client's label elsewhere": {"other", client, nil},
		"a member's label elsewhere": {"other", member, nil},
		"the operator's label, but not its namespace": {namespace, operator, nil},
	}
	for name, tc := range tests {
		admits := func(peer networkingv1.NetworkPolicyPeer) bool {
			own := peer.NamespaceSelector == nil && tc.namespace == namespace
			named := match.Selector(peer.NamespaceSelector).Matches(labels.Set{corev1.LabelMetadataName: tc.namespace})
			return (own || named) && match.Selector(peer.PodSelector).Matches(tc.labels)
		}
		var open []int
		for _, port := range []int{clientPort, peerPort} {
			if slices.ContainsFunc(policy.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool {
				return (len(rule.Ports) == 0 || rule.Ports[0].Port.IntValue() == port) && (len(rule.From) == 0 || slices.ContainsFunc(rule.From, admits))
			}) {
				open = append(open, port)
			}
		}
		assert.Equal(t, tc.ports, open, name)
	}
}

func TestTheFakeNoticesHarm(t *testing.T) {
	deletePods := func(who ...string) stage {
		return func(w *world) error {
			var pods []plan.Object
			for _, one := range who {
				pods = append(pods, w.podOf(one))
			}
			return w.cluster.Delete(pods...)
		}
	}
	for want, harm := range map[string]stage{
		"is stopped as the leader": deletePods("leader"),
		"costs the quorum":         deletePods("1", "2"),
		"is lost": func(w *world) error {
			return w.cluster.Delete(plantest.Get(w.cluster, kube.PersistentVolumeClaimKind, namespace, "data-orders-1"))
		},
	} {
		w, _, _ := play(t, three)
		require.NoError(t, harm(w))
		require.ErrorContains(t, w.check(plantest.Record{}), want)
	}
}

func TestARandomClusterCausesNoPanic(t *testing.T) {
	for seed := range int64(50) {
		db := apitest.Random(api.EtcdClusterKind.KindInfo, seed).(*api.EtcdCluster)
		db.ObjectMeta = metav1.ObjectMeta{Namespace: namespace, Name: name}
		w := &world{}
		w.watch(plantest.New(w.options()))
		if seed%2 == 0 {
			db.Spec = orders().Spec // so that the random status is read
		}
		require.NoError(t, w.cluster.Load(db))
		assert.NotPanics(t, func() { _, _ = w.cluster.Preview(t.Context()) }, "seed %d", seed)
	}
}
