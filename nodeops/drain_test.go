package nodeops_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

type (
	podList    = []*corev1.Pod
	budgetList = []*policyv1.PodDisruptionBudget
)

func critical(p *corev1.Pod) { p.Spec.PriorityClassName = "system-node-critical" }

func scratch(p *corev1.Pod) {
	p.Spec.Volumes = []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
}

func spent(b *policyv1.PodDisruptionBudget) {
	b.Status.CurrentHealthy, b.Status.DisruptionsAllowed = b.Status.DesiredHealthy, 0
}

func stale(b *policyv1.PodDisruptionBudget) { b.Generation++ }

func owned(b *policyv1.PodDisruptionBudget) {
	b.OwnerReferences = []metav1.OwnerReference{{Kind: "Database", Name: "main"}}
}

func TestPlanDrain(t *testing.T) {
	tolerant := func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}} }
	recent := func(p *corev1.Pod) { p.CreationTimestamp = metav1.NewTime(nt.Now) }
	app := func(name string) labels.Selector { return labels.SelectorFromSet(labels.Set{"app": name}) }
	pinned := nt.ReplicaSet("pinned", 1)
	pinned.Spec.Template.Spec.NodeName = "a"

	tests := map[string]struct {
		in      nodeops.Snapshot
		target  nodeops.Target
		options nodeops.DrainOptions
		want    []string
	}{
		"finished, mirror and daemon pods and the node's own Job stay": {
			in: nodeops.Snapshot{Pods: podList{
				nt.Pod("done", "a", nt.InPhase(corev1.PodSucceeded)), nt.Pod("mirror", "a", nt.Annotated(corev1.MirrorPodAnnotationKey, "")),
				nt.Pod("logs", "a", nt.OwnedBy("DaemonSet", "logs")), nt.Pod("work", "a", nt.OwnedBy("Job", "work"), nt.Annotated(api.NodeNameAnnotation, "a")),
			}},
			target: nodeops.Target{OwnJobs: []types.UID{"Job-work"}},
			want:   []string{"done Skip Stays", "logs Skip Stays", "mirror Skip Stays", "work Skip Stays"},
		},
		"Pending and Unknown pods are drained, and Pending ones whatever the budget": {
			in: nodeops.Snapshot{
				Pods:       podList{nt.Pod("web-1", "a", nt.InPhase(corev1.PodPending)), nt.Pod("lost", "a", nt.InPhase(corev1.PodUnknown))},
				PodBudgets: budgetList{nt.Budget("web", 1, 0)},
			},
			want: []string{"lost Evict Draining", "web-1 Evict Draining"},
		},
		"a budget of one frees the first pod and holds the second": {
			in:   nodeops.Snapshot{Pods: podList{nt.Pod("web-2", "a"), nt.Pod("web-1", "a")}, PodBudgets: budgetList{nt.Budget("web", 2, 1)}},
			want: []string{"web-1 Evict Draining", "web-2 Wait BudgetExhausted"},
		},
		"an eviction lowers currentHealthy, so an unready pod after it no longer goes free": {
			// This status, as one written by hand may, allows one more than currentHealthy can spare.
			in: nodeops.Snapshot{
				Pods:       podList{nt.Pod("web-1", "a"), nt.Pod("web-2", "a", nt.Unready)},
				PodBudgets: budgetList{nt.Budget("web", 3, 1, func(b *policyv1.PodDisruptionBudget) { b.Status.CurrentHealthy = 2 })},
			},
			options: nodeops.DrainOptions{Order: func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) }},
			want:    []string{"web-1 Evict Draining", "web-2 Wait BudgetExhausted"},
		},
		"a pod under two budgets does not shield the pods after it": {
			in:   nodeops.Snapshot{Pods: podList{nt.Pod("api-1", "a"), nt.Pod("web-1", "a")}, PodBudgets: budgetList{nt.Budget("api", 3, 1), nt.Budget("api-too", 3, 1)}},
			want: []string{"api-1 Wait MultipleBudgets", "web-1 Evict Draining"},
		},
		"a stale budget holds a Ready pod only": {
			in:   nodeops.Snapshot{Pods: podList{nt.Pod("web-1", "a"), nt.Pod("web-2", "a", nt.Unready)}, PodBudgets: budgetList{nt.Budget("web", 3, 1, stale)}},
			want: []string{"web-2 Evict Draining", "web-1 Wait BudgetStale"},
		},
		"a pod that its budget lists is not evicted twice": {
			in: nodeops.Snapshot{Pods: podList{nt.Pod("web-1", "a")}, PodBudgets: budgetList{nt.Budget("web", 5, 2, func(b *policyv1.PodDisruptionBudget) {
				b.Status.DisruptedPods = map[string]metav1.Time{"web-1": metav1.NewTime(nt.Now)}
			})}},
			want: []string{"web-1 Wait Terminating"},
		},
		"a namespace that is being deleted takes its pods along": {
			in: nodeops.Snapshot{Pods: podList{nt.Pod("web-1", "a")}, Namespaces: []*corev1.Namespace{
				{ObjectMeta: metav1.ObjectMeta{Name: nt.Namespace}, Status: corev1.NamespaceStatus{Phase: corev1.NamespaceTerminating}},
			}},
			want: []string{"web-1 Wait Terminating"},
		},
		"a replacement that fits nowhere is the more exact reason": {
			in: nodeops.Snapshot{
				Pods:       podList{nt.Pod("web-1", "a"), nt.Pod("web-2", "", nt.InPhase(corev1.PodPending))},
				PodBudgets: budgetList{nt.Budget("web", 2, 1, spent)},
			},
			want: []string{"web-1 Wait NoRoomForReplacement"},
		},
		"an owned budget is asked anyway on request, and no other": {
			in:      nodeops.Snapshot{Pods: podList{nt.Pod("db-1", "a"), nt.Pod("web-1", "a")}, PodBudgets: budgetList{nt.Budget("db", 1, 0, owned), nt.Budget("web", 1, 0)}},
			options: nodeops.DrainOptions{AskOwnedBudgets: true},
			want:    []string{"db-1 Evict BudgetNeverAllows", "web-1 Wait BudgetNeverAllows"},
		},
		"terminating pods and other operations' Jobs are waited for": {
			in: nodeops.Snapshot{Pods: podList{
				nt.Pod("going", "a", nt.Terminating(time.Minute)), nt.Pod("stuck", "a", nt.Terminating(61*time.Second, "example.com/hold")),
				nt.Pod("work", "a", nt.Annotated(api.NodeNameAnnotation, "b")),
			}},
			want: []string{"going Wait Terminating", "stuck Wait StuckTerminating", "work Wait OperationJobRunning"},
		},
		"a stuck pod on a dead node is left": {
			in: nodeops.Snapshot{
				Nodes: []*corev1.Node{nt.Node("a", nt.Condition(corev1.NodeReady, corev1.ConditionUnknown))},
				Pods:  podList{nt.Pod("going", "a", nt.Terminating(0)), nt.Pod("stuck", "a", nt.Terminating(time.Hour))},
			},
			want: []string{"going Wait Terminating", "stuck Skip StuckTerminating"},
		},
		"a pod that came back during the drain is left": {
			in: nodeops.Snapshot{Owners: []plan.Object{pinned}, Pods: podList{
				nt.Pod("before", "a", tolerant), nt.Pod("during", "a", tolerant, recent), nt.Pod("pinned-1", "a", recent), nt.Pod("raced", "a", recent),
			}},
			target: nodeops.Target{Since: nt.Now.Add(time.Millisecond)},
			want:   []string{"before Evict Draining", "during Skip Returned", "pinned-1 Skip Returned", "raced Evict Draining"},
		},
		"critical pods wait for a terminating one": {
			in:   nodeops.Snapshot{Pods: podList{nt.Pod("dns", "a", critical), nt.Pod("web", "a", nt.Terminating(0))}},
			want: []string{"web Wait Terminating", "dns Wait EarlierWave"},
		},
		"a terminating pod does not hold its own wave": {
			in:   nodeops.Snapshot{Pods: podList{nt.Pod("dns-1", "a", critical, nt.Terminating(0)), nt.Pod("dns-2", "a", critical)}},
			want: []string{"dns-1 Wait Terminating", "dns-2 Evict Draining"},
		},
		"waves can be ignored": {
			in:     nodeops.Snapshot{Pods: podList{nt.Pod("dns", "a", critical), nt.Pod("web", "a")}},
			target: nodeops.Target{IgnoreWaves: true},
			want:   []string{"web Evict Draining", "dns Evict Draining"},
		},
		"Delete ignores budgets and keeps waves": {
			in:     nodeops.Snapshot{Pods: podList{nt.Pod("dns", "a", critical), nt.Pod("web", "a")}, PodBudgets: budgetList{nt.Budget("web", 1, 0)}},
			target: nodeops.Target{Strategy: "Delete"},
			want:   []string{"web Delete Draining", "dns Wait EarlierWave"},
		},
		"ForceDelete takes all but a pod that has no grace left": {
			in: nodeops.Snapshot{Pods: podList{
				nt.Pod("dns", "a", critical), nt.Pod("going", "a", nt.Terminating(0)), nt.Pod("work", "a", nt.Annotated(api.NodeNameAnnotation, "b")),
				nt.Pod("held", "a", nt.Terminating(0, "example.com/hold"), func(p *corev1.Pod) { *p.DeletionGracePeriodSeconds = 0 }),
			}},
			target: nodeops.Target{Strategy: "ForceDelete"},
			want:   []string{"going ForceDelete Draining", "held Wait Terminating", "work ForceDelete Draining", "dns ForceDelete Draining"},
		},
		"None waits": {
			in: nodeops.Snapshot{Pods: podList{nt.Pod("web", "a")}}, target: nodeops.Target{Strategy: "None"},
			want: []string{"web Wait WaitingForCompletion"},
		},
		"flags block on request, unless an annotation clears them": {
			in: nodeops.Snapshot{Pods: podList{
				nt.Pod("bare", "a", nt.Unmanaged), nt.Pod("data", "a", scratch), nt.Pod("keep", "a", nt.Annotated("karpenter.sh/do-not-disrupt", "true")),
				nt.Pod("named", "a", scratch, nt.Annotated("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", "x, tmp")),
				nt.Pod("safe", "a", scratch, nt.Unmanaged, nt.Annotated("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")),
			}},
			options: nodeops.DrainOptions{Block: []plan.Reason{nodeops.ReasonUnmanaged, nodeops.ReasonLocalData, nodeops.ReasonDoNotEvict}},
			want:    []string{"bare Wait Unmanaged", "data Wait LocalData", "keep Wait DoNotEvict", "named Evict Draining", "safe Evict Draining"},
		},
		"the first matching rule skips, waits or sets the wave": {
			in: nodeops.Snapshot{Pods: podList{nt.Pod("batch", "a"), nt.Pod("csi", "a"), nt.Pod("keep", "a"), nt.Pod("web", "a")}},
			options: nodeops.DrainOptions{Rules: []nodeops.Rule{
				{Namespaces: labels.SelectorFromSet(labels.Set{corev1.LabelMetadataName: "other"}), Action: nodeops.Skip},
				{Filter: func(p *corev1.Pod) bool { return p.Name == "keep" }, Action: nodeops.Skip},
				{Pods: app("batch"), Action: nodeops.Wait}, {Pods: app("csi"), Wave: 5}, {Pods: app("csi"), Action: nodeops.Skip},
			}},
			want: []string{"batch Wait WaitingForCompletion", "keep Skip SkippedByRule", "web Evict Draining", "csi Wait EarlierWave"},
		},
		"the caller's order decides who gets the budget": {
			in:      nodeops.Snapshot{Pods: podList{nt.Pod("web-1", "a"), nt.Pod("web-2", "a")}, PodBudgets: budgetList{nt.Budget("web", 2, 1)}},
			options: nodeops.DrainOptions{Order: func(a, b *corev1.Pod) int { return strings.Compare(b.Name, a.Name) }},
			want:    []string{"web-2 Evict Draining", "web-1 Wait BudgetExhausted"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			if tc.target.Node = "a"; tc.in.Nodes == nil {
				tc.in.Nodes = nt.Nodes("a")
			}
			drain, err := nodeops.PlanDrain(nodeops.DrainInput{Snapshot: tc.in, Targets: []nodeops.Target{tc.target}, Options: tc.options, Now: nt.Now})
			require.NoError(t, err)
			var got []string
			for _, d := range drain.Nodes[0].Pods {
				got = append(got, fmt.Sprint(d.Pod.Name, " ", d.Action, " ", d.Reason))
				assert.NotEmpty(t, d.Message)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestRemovalCarriesOnlyTheUID(t *testing.T) {
	pod := nt.Pod("db-0", "a", func(p *corev1.Pod) { p.ResourceVersion = "7" })
	for action, grace := range map[nodeops.Action]*int64{nodeops.Evict: nil, nodeops.Delete: nil, nodeops.ForceDelete: ptr.To[int64](0)} {
		step, removes := nodeops.Decision{Pod: pod, Action: action}.Step()
		require.True(t, removes)
		assert.Equal(t, pod.UID, step.Before.GetUID())
		assert.Empty(t, step.Before.GetResourceVersion())
		assert.Equal(t, grace, step.GracePeriodSeconds)
		assert.Equal(t, action == nodeops.Evict, step.Verb == plan.Evict)
	}
	assert.Equal(t, "7", pod.ResourceVersion)
}

func TestPlanDrainRefusesBadInput(t *testing.T) {
	nodes, target := nt.Nodes("a"), []nodeops.Target{{Node: "a"}}
	for want, in := range map[string]nodeops.DrainInput{
		`Targets[0]: Invalid value: "a"`:  {Targets: target},
		`Targets[1]: Duplicate value`:     {Snapshot: nodeops.Snapshot{Nodes: nodes}, Targets: slices.Repeat(target, 2)},
		`Targets[0].Strategy`:             {Snapshot: nodeops.Snapshot{Nodes: nodes}, Targets: []nodeops.Target{{Node: "a", Strategy: "Nuke"}}},
		`Snapshot.Pods[0]: Required`:      {Snapshot: nodeops.Snapshot{Pods: podList{nil}}},
		`Snapshot.Pods[1]: Duplicate`:     {Snapshot: nodeops.Snapshot{Pods: podList{nt.Pod("web", "a"), nt.Pod("web", "b")}}},
		`Snapshot.Owners[0]: Required`:    {Snapshot: nodeops.Snapshot{Owners: []plan.Object{nil}}},
		`Options.Block[0]: Unsupported`:   {Options: nodeops.DrainOptions{Block: []plan.Reason{"Typo"}}},
		`Options.Rules[0].Action: Unsupp`: {Options: nodeops.DrainOptions{Rules: []nodeops.Rule{{Action: nodeops.Delete}}}},
	} {
		in.Now = nt.Now
		_, err := nodeops.PlanDrain(in)
		assert.ErrorContains(t, err, want)
	}
}

// randomSnapshot has pods of three apps on the nodes a, b and c.
func randomSnapshot(random *rand.Rand) nodeops.Snapshot {
	s := nodeops.Snapshot{Nodes: nt.Nodes("a", "b", "c")}
	for _, app := range []string{"api", "db", "web"} {
		count, healthy := 1+random.Int32N(6), int32(0)
		for i := range count {
			pod := nt.Pod(fmt.Sprint(app, "-", i), s.Nodes[random.IntN(3)].Name)
			if s.Pods = append(s.Pods, pod); random.IntN(4) == 0 {
				nt.Unready(pod)
			} else {
				healthy++
			}
		}
		s.PodBudgets = append(s.PodBudgets, nt.Budget(app, count, random.Int32N(count+1), func(b *policyv1.PodDisruptionBudget) {
			b.Status.CurrentHealthy, b.Status.DisruptionsAllowed = healthy, max(0, healthy-b.Status.DesiredHealthy)
		}))
	}
	return s
}

func TestPlannedEvictionsAreAcceptedInAnyInputOrder(t *testing.T) {
	evictions := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		in := nodeops.DrainInput{Snapshot: randomSnapshot(random), Targets: []nodeops.Target{{Node: "b"}, {Node: "a"}}, Now: nt.Now}
		drain, err := nodeops.PlanDrain(in)
		require.NoError(t, err)
		require.Equal(t, randomSnapshot(rand.New(rand.NewPCG(seed, 0))), in.Snapshot, "the input is unchanged")

		slices.Reverse(in.Snapshot.Pods)
		slices.Reverse(in.Snapshot.PodBudgets)
		again, err := nodeops.PlanDrain(in)
		require.NoError(t, err)
		require.Equal(t, drain, again, "seed %d", seed)

		cluster := plantest.New(plantest.Options{})
		for _, pod := range in.Snapshot.Pods {
			require.NoError(t, cluster.Load(pod))
		}
		for _, budget := range in.Snapshot.PodBudgets {
			require.NoError(t, cluster.Load(budget))
		}
		for _, decision := range slices.Concat(drain.Nodes[0].Pods, drain.Nodes[1].Pods) {
			if step, removes := decision.Step(); removes {
				evictions++
				require.NoError(t, cluster.Write(t.Context(), step).Err, "seed %d", seed)
			}
		}
	}
	assert.Greater(t, evictions, 200)
}

func TestCoresTakeRandomObjects(t *testing.T) {
	for seed := range apitest.Seeds(30) {
		node, pod := apitest.Random(kube.NodeKind.KindInfo, seed).(*corev1.Node), apitest.Random(kube.PodKind.KindInfo, seed).(*corev1.Pod)
		budget := apitest.Random(kube.PodDisruptionBudgetKind.KindInfo, seed).(*policyv1.PodDisruptionBudget)
		node.Name, pod.Spec.NodeName, budget.Namespace, budget.Spec.Selector = "b", "a", pod.Namespace, &metav1.LabelSelector{}
		nt.OwnedBy("ReplicaSet", "web")(pod)
		s := nodeops.Snapshot{
			Nodes: []*corev1.Node{nt.Node("a"), node}, Pods: podList{pod}, PodBudgets: budgetList{budget},
			NodeBudgets: []*api.NodeDisruptionBudget{apitest.Random(api.NodeDisruptionBudgetKind.KindInfo, seed).(*api.NodeDisruptionBudget)},
		}
		_, err := nodeops.PlanDrain(nodeops.DrainInput{Snapshot: s, Targets: []nodeops.Target{{Node: "a"}}, Now: nt.Now})
		require.NoError(t, err)
		_, err = nodeops.PlanFleet(nodeops.FleetInput{Snapshot: s, Nodes: []string{"a", "b"}, Options: nodeops.DrainOptions{RequireRoom: true}})
		require.NoError(t, err)
		_, err = nodeops.AuditBudgets(s)
		require.NoError(t, err)
	}
}
