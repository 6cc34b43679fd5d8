package operation_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

const slowCooperator = kusion.PodOperationProtectionFinalizerPrefix + "/slow"

// stoppable is a planner whose process can be down.
type stoppable struct {
	plan.Planner
	down *bool
}

func (s stoppable) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	if *s.down {
		return plan.Plan{}, nil
	}
	return s.Planner.Plan(ctx, r, req)
}

// shop has the pods of the CollaSet web on node a, behind a balancer, and an empty node b.
type shop struct {
	*plantest.Cluster
	t              *testing.T
	down, refusing bool
	// fewest is the lowest number of pods that took traffic.
	fewest int
	// removals tells how each pod was removed by the drain.
	removals []string
	writes   map[string]int
}

func newShop(t *testing.T, planner operation.Planner, replicas int32, others ...plan.Object) *shop {
	s := &shop{t: t, writes: map[string]int{}}
	s.Cluster = load(t, plantest.Options{
		Planners: []plan.Planner{stoppable{planner, &s.down}, collaset.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{}},
		StandIns: []plan.Planner{exploretest.Balancer{}}, FailImage: "bad", Observe: s.observe,
		Intercept: func(name string, step plan.Step) error {
			if s.refusing && name == "nodeoperation" && (step.Verb == plan.Evict || step.Verb == plan.Delete) {
				return apierrors.NewForbidden(corev1.Resource("pods"), step.Ref.Name, errors.New("a webhook says no"))
			}
			return nil
		},
	}, append(objects{nt.Node("a"), nt.Node("b"), nt.CollaSet("web", replicas)}, others...)...)
	s.run(0)
	s.fewest, s.writes = s.serving(), map[string]int{}
	require.EqualValues(t, replicas, s.fewest)
	return s
}

func (s *shop) observe(record plantest.Record) {
	s.fewest = min(s.fewest, s.serving())
	pod, isPod := record.Step.Before.(*corev1.Pod)
	if !isPod || record.StandIn || pod.Spec.NodeName != "a" {
		return
	}
	s.writes[record.Planner]++
	if record.Planner == "nodeoperation" && record.Step.Verb != plan.Patch {
		s.removals = append(s.removals, fmt.Sprintf("%s traffic=%t", record.Step.Verb, exploretest.Protected(pod)))
	}
}

func (s *shop) pods() []*corev1.Pod {
	all := plantest.List(s.Cluster, kube.PodKind, plan.Query{Labels: labels.SelectorFromSet(labels.Set{"app": "web"})})
	return slices.DeleteFunc(all, func(pod *corev1.Pod) bool { return !pods.Live(pod) })
}

func (s *shop) serving() int {
	return len(slices.DeleteFunc(s.pods(), func(pod *corev1.Pod) bool { return !pods.Ready(pod) || !exploretest.Protected(pod) }))
}

func (s *shop) run(d time.Duration) plantest.Report {
	s.t.Helper()
	report, err := s.Advance(s.t.Context(), d)
	require.NoError(s.t, err)
	return report
}

func (s *shop) drain(changes ...func(*api.NodeOperation)) plantest.Report {
	s.t.Helper()
	require.NoError(s.t, s.Load(nt.Operation("op", "a", changes...)))
	return s.run(0)
}

func (s *shop) editPods(change func(*corev1.Pod)) {
	for _, pod := range s.pods() {
		require.NoError(s.t, plantest.Edit(s.Cluster, kube.PodKind, nt.Namespace, pod.Name, change))
	}
}

func (s *shop) setImage(image string) {
	require.NoError(s.t, plantest.Edit(s.Cluster, kusion.CollaSetKind, nt.Namespace, "web", func(set *kusion.CollaSet) {
		set.Spec.Template.Spec.Containers[0].Image = image
	}))
}

// inService requires that all pods serve, with no label of an operation, on these nodes.
func (s *shop) inService(nodes string) {
	s.t.Helper()
	var got []string
	for _, pod := range s.pods() {
		got = append(got, pod.Spec.NodeName)
		assert.True(s.t, lifecycle.Available(pod) && exploretest.Protected(pod), "%s serves", pod.Name)
		assert.Empty(s.t, nt.Leftovers(pod))
	}
	slices.Sort(got)
	assert.Equal(s.t, nodes, strings.Join(got, ""))
}

func (s *shop) phases() (phases []lifecycle.Phase) {
	for _, pod := range s.pods() {
		phases = append(phases, lifecycle.PhaseOf(pod))
	}
	slices.Sort(phases)
	return phases
}

func by(strategy api.NodeOperationEvictionStrategy) func(*api.NodeOperation) {
	return func(op *api.NodeOperation) { op.Spec.EvictionStrategy = strategy }
}

func holdTraffic(pod *corev1.Pod) { pod.Finalizers = append(pod.Finalizers, slowCooperator) }

func letGo(pod *corev1.Pod) {
	pod.Finalizers = slices.DeleteFunc(pod.Finalizers, func(f string) bool { return f == slowCooperator })
}

func TestCooperativeDrain(t *testing.T) {
	const drained, serving = "evict traffic=false", "evict traffic=true"
	skipWaiting := func(op *api.NodeOperation) { op.Spec.SkipWaitingForEviction = true }
	frozen := nt.TransitionRule("web", 0)
	tests := map[string]struct {
		planner  operation.Planner
		replicas int32
		objects  objects
		op       func(*api.NodeOperation)
		// removal is how every pod goes, or empty if the drain removes none itself.
		removal string
		fewest  int
		held    bool
	}{
		"traffic goes first":                     {replicas: 2, removal: drained},
		"a rule paces it":                        {replicas: 3, objects: objects{nt.TransitionRule("web", 1)}, removal: drained, fewest: 2},
		"a budget paces it":                      {replicas: 3, objects: objects{nt.PodBudget("web", 1)}, removal: drained, fewest: 2},
		"a budget of two, under a looser rule":   {replicas: 4, objects: objects{nt.PodBudget("web", 2), nt.TransitionRule("web", 3)}, removal: drained, fewest: 2},
		"Delete heeds the rule, not the budget":  {replicas: 3, objects: objects{nt.PodBudget("web", 0), nt.TransitionRule("web", 1)}, op: by("Delete"), removal: "delete traffic=false", fewest: 2},
		"a rule holds it":                        {replicas: 2, objects: objects{frozen}, fewest: 2, held: true},
		"desiredHealthy 0 keeps the traffic":     {replicas: 1, objects: objects{nt.PodBudget("web", 1), nt.TransitionRule("web", 1)}, removal: serving},
		"desiredHealthy 0 is paced by the rule":  {replicas: 3, objects: objects{nt.PodBudget("web", 3), nt.TransitionRule("web", 1)}, removal: serving, fewest: 2},
		"desiredHealthy 0 waits for PreCheck":    {replicas: 1, objects: objects{nt.PodBudget("web", 1), frozen}, fewest: 1, held: true},
		"ForceDelete asks nobody":                {planner: operation.Planner{Replace: true}, replicas: 2, objects: objects{frozen}, op: by("ForceDelete"), removal: "delete traffic=true"},
		"nor does skipWaitingForEviction":        {planner: operation.Planner{Replace: true}, replicas: 2, objects: objects{frozen}, op: skipWaiting, removal: serving},
		"nor IgnoreLifecycle":                    {planner: operation.Planner{IgnoreLifecycle: true}, replicas: 2, objects: objects{frozen}, removal: serving},
		"Replace moves one replica, always up":   {planner: operation.Planner{Replace: true}, replicas: 1, objects: objects{nt.PodBudget("web", 0), nt.TransitionRule("web", 1)}, fewest: 1},
		"Replace for the pods that a test picks": {planner: operation.Planner{Drain: nodeops.DrainOptions{Replace: lifecycle.Controlled}}, replicas: 2, fewest: 2},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, test.planner, test.replicas, test.objects...)
			if test.op == nil {
				test.op = by("Evict")
			}
			report := s.drain(test.op)
			assert.Equal(t, test.fewest, s.fewest, "the fewest pods with traffic")
			if test.removal == "" {
				assert.Empty(t, s.removals)
			} else {
				assert.Equal(t, slices.Repeat([]string{test.removal}, int(test.replicas)), s.removals)
			}
			if test.held {
				assert.Equal(t, "op Draining, a tainted, jobs 0", state(s.Cluster))
				assert.Contains(t, waits(report), s.pods()[0].Name+" Handover")
				return
			}
			assert.Equal(t, "op Completed, jobs 1", state(s.Cluster))
			s.inService(strings.Repeat("b", int(test.replicas)))
		})
	}
}

func TestOtherOwnersPodsAreNotReplaced(t *testing.T) {
	cluster := load(t, plantest.Options{Planners: []plan.Planner{operation.Planner{Replace: true}}},
		nt.Node("a"), nt.Pod("db-1", "a"), nt.Budget("db", 1, 0), nt.Operation("op", "a"))
	assert.Equal(t, []string{"db-1 BudgetNeverAllows", "op DrainBlocked"}, slices.Sorted(slices.Values(waits(settle(t, cluster)))))
}

func TestPinnedCollaSetDoesNotLoop(t *testing.T) {
	s := newShop(t, operation.Planner{}, 1)
	require.NoError(t, plantest.Edit(s.Cluster, kusion.CollaSetKind, nt.Namespace, "web", func(set *kusion.CollaSet) { set.Spec.Template.Spec.NodeName = "a" }))
	s.run(time.Minute)
	s.drain()
	assert.Len(t, s.removals, 1)
	assert.Equal(t, "op Completed, jobs 1", state(s.Cluster))
}

func TestRefusedRemovalPutsThePodBack(t *testing.T) {
	for _, strategy := range []api.NodeOperationEvictionStrategy{"Evict", "Delete"} {
		t.Run(string(strategy), func(t *testing.T) {
			s := newShop(t, operation.Planner{}, 1)
			s.refusing = true
			assert.Contains(t, waits(s.drain(by(strategy))), s.pods()[0].Name+" RemovalRefused")
			s.inService("a")

			// The tries come after 15, 30, 60 and 120 s, also across a restart.
			s.Restart()
			s.run(4 * time.Minute)
			assert.Equal(t, 5*2, s.writes["nodeoperation"], "a begin and an undo for each try")
			s.inService("a")

			s.refusing = false
			s.run(4 * time.Minute)
			assert.Equal(t, "op Completed, jobs 1", state(s.Cluster))
			s.inService("b")
		})
	}
}

func TestBudgetLostMidwayPutsThePodBack(t *testing.T) {
	tests := map[string]struct {
		rule  int32
		phase lifecycle.Phase
	}{"at PreCheck": {0, lifecycle.PhasePreCheck}, "with its traffic off": {1, lifecycle.PhasePreparing}}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, operation.Planner{}, 3, nt.PodBudget("web", 1), nt.TransitionRule("web", test.rule))
			s.editPods(holdTraffic)
			s.drain()
			require.Equal(t, []lifecycle.Phase{lifecycle.PhaseIdle, lifecycle.PhaseIdle, test.phase}, s.phases(), "one has begun, and counts as spent")

			require.NoError(t, s.Apply(nt.PodBudget("web", 0)))
			s.run(0)
			s.inService("aaa")
			assert.Empty(t, s.removals)
		})
	}
}

func TestChangeOfDesiredHealthyBeginsAfresh(t *testing.T) {
	s := newShop(t, operation.Planner{}, 2, nt.PodBudget("web", 2), nt.TransitionRule("web", 0))
	s.drain()
	require.NoError(t, s.Apply(nt.PodBudget("web", 1)))
	s.run(0)
	require.NoError(t, s.Apply(nt.TransitionRule("web", 1)))
	s.run(0)
	assert.Equal(t, []string{"evict traffic=false", "evict traffic=false"}, s.removals)
}

func TestLateCooperatorIsHeeded(t *testing.T) {
	s := newShop(t, operation.Planner{}, 1)
	s.editPods(holdTraffic)
	s.drain()
	s.down = true
	s.editPods(letGo)
	s.run(0)
	require.Equal(t, []lifecycle.Phase{lifecycle.PhaseOperating}, s.phases())
	s.down = false
	s.editPods(holdTraffic)
	s.Restart()
	s.run(0)
	assert.Empty(t, s.removals)
}

func TestEndedDrainLeavesNoLabel(t *testing.T) {
	edit := func(change func(*api.NodeOperation)) func(*shop) error {
		return func(s *shop) error { return plantest.Edit(s.Cluster, api.NodeOperationKind, "", "op", change) }
	}
	remove := func(s *shop) error { return s.Delete(nt.Operation("op", "a")) }
	endings := map[string]func(*shop) error{
		"deleted": remove,
		"deleted, and held by a finalizer": func(s *shop) error {
			return errors.Join(edit(func(op *api.NodeOperation) { op.Finalizers = []string{"example.com/hold"} })(s), remove(s))
		},
		"deleted while the planner is down": func(s *shop) error {
			s.down = true
			err := remove(s)
			s.run(0)
			s.down = false
			s.Restart()
			return err
		},
		"its node is deleted":  func(s *shop) error { return s.Delete(nt.Node("a")) },
		"it no longer removes": edit(by("None")),
		"it turns invalid": func(s *shop) error {
			op := plantest.Get(s.Cluster, api.NodeOperationKind, "", "op")
			after := op.DeepCopy()
			after.Spec.JobTemplate.Metadata.Namespace = ""
			return s.Write(s.t.Context(), api.NodeOperationKind.Patch(op, after)).Err
		},
	}
	stops := map[string]func(*testing.T) *shop{
		"at PreCheck": func(t *testing.T) *shop { return newShop(t, operation.Planner{}, 2, nt.TransitionRule("web", 0)) },
		"keeping traffic": func(t *testing.T) *shop {
			return newShop(t, operation.Planner{}, 2, nt.TransitionRule("web", 0), nt.PodBudget("web", 2))
		},
		"with traffic off": func(t *testing.T) *shop {
			s := newShop(t, operation.Planner{}, 2)
			s.editPods(holdTraffic)
			return s
		},
		"being replaced": func(t *testing.T) *shop {
			s := newShop(t, operation.Planner{Replace: true}, 2)
			require.NoError(t, s.Delete(nt.Node("b")))
			return s
		},
	}
	for stop, start := range stops {
		for ending, end := range endings {
			t.Run(stop+", "+ending, func(t *testing.T) {
				s := start(t)
				s.drain()
				require.NotEmpty(t, nt.Leftovers(s.pods()[0]))
				require.NoError(t, end(s))
				s.run(0)
				s.inService("aa")
			})
		}
	}
}

func TestLabelsGoWhereTheLifecycleDoesNotClear(t *testing.T) {
	begun := func(pod *corev1.Pod) {
		after, err := lifecycle.Operation{ID: "node-drain", Type: "delete", Deletes: true, KeepsTraffic: true}.Begin(lifecycle.OptIn(pod), nt.Now)
		require.NoError(t, err)
		pod.Labels = after.Labels
		pod.Labels[kusion.PodOperationPermissionLabelPrefix+"/delete"], pod.Labels[kusion.PodPreCheckedLabelPrefix+"/node-drain"] = "1", "1"
	}
	optedOut := func(pod *corev1.Pod) { delete(pod.Labels, kusion.ControlledByKusionStackLabelKey) }
	for name, pod := range map[string]*corev1.Pod{
		"no longer controlled": nt.Pod("web-1", "a", begun, optedOut),
		"terminating":          nt.Pod("web-1", "a", begun, nt.Terminating(0, "example.com/hold")),
	} {
		t.Run(name, func(t *testing.T) {
			cluster := load(t, plantest.Options{}, nt.Node("a"), pod)
			settle(t, cluster)
			assert.Empty(t, nt.Leftovers(plantest.Get(cluster, kube.PodKind, nt.Namespace, "web-1")))
		})
	}
}

func TestSomeoneElsesReplaceOutlastsTheDrain(t *testing.T) {
	s := newShop(t, operation.Planner{Replace: true}, 1)
	s.editPods(func(pod *corev1.Pod) { pod.Labels[kusion.PodReplaceIndicationLabelKey] = "true" })
	s.setImage("bad")
	s.drain()
	require.NoError(t, s.Delete(nt.Operation("op", "a")))
	s.run(0)
	assert.Len(t, s.pods(), 2)
	assert.Zero(t, s.writes["nodeoperation"])
}

func TestSuccessorThatDoesNotServeIsEvicted(t *testing.T) {
	s := newShop(t, operation.Planner{Replace: true}, 1)
	s.editPods(func(pod *corev1.Pod) { pod.Labels[kusion.PodReplaceIndicationLabelKey] = "true" })
	s.setImage("bad")
	s.run(0)
	s.drain()
	assert.Equal(t, []string{"evict traffic=false"}, s.removals)
	assert.Equal(t, 1, s.fewest)
}

func TestDrainAndRolloutShareABudget(t *testing.T) {
	for _, budget := range []int32{1, 2} {
		t.Run(fmt.Sprint(budget), func(t *testing.T) {
			s := newShop(t, operation.Planner{}, 4, nt.TransitionRule("web", budget))
			// Half the pods are on the other node, where only the rollout disrupts them.
			require.NoError(t, plantest.Edit(s.Cluster, kube.NodeKind, "", "a", nt.Tainted("full")))
			require.NoError(t, s.Delete(s.pods()[0], s.pods()[1]))
			s.run(0)
			s.inService("aabb")

			s.fewest = 4
			s.setImage("v2")
			s.drain()
			assert.EqualValues(t, 4-budget, s.fewest)
			assert.Len(t, s.removals, 2)
			s.inService("bbbb")
			for _, pod := range s.pods() {
				assert.Equal(t, "v2", pod.Spec.Containers[0].Image)
			}
		})
	}
}

func TestWritesOfACooperativeDrain(t *testing.T) {
	const replicas = 6
	tests := map[string]struct {
		planner operation.Planner
		objects objects
		// most is the limit on each planner's writes to a pod that leaves.
		most map[string]int
	}{
		"a budget":            {objects: objects{nt.PodBudget("web", 2)}, most: map[string]int{"nodeoperation": 2, "lifecycle": 3}},
		"a rule and a budget": {objects: objects{nt.PodBudget("web", 2), nt.TransitionRule("web", 1)}, most: map[string]int{"nodeoperation": 2, "lifecycle": 4, "transition": 3}},
		"Replace":             {planner: operation.Planner{Replace: true}, most: map[string]int{"nodeoperation": 1, "lifecycle": 4, "collaset": 2}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, test.planner, replicas, test.objects...)
			s.drain()
			s.inService(strings.Repeat("b", replicas))
			assert.Equal(t, test.most["nodeoperation"]*replicas, s.writes["nodeoperation"])
			for planner, writes := range s.writes {
				assert.LessOrEqual(t, writes, test.most[planner]*replicas, planner)
			}
		})
	}
}
