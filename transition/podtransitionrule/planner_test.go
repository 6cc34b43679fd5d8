package podtransitionrule_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestStatusAnnotationsAndDeletion(t *testing.T) {
	f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), waiting(t, "a", epoch), waiting(t, "b", epoch), serving("c"))
	report := f.run(0)

	const full = "the availability budget is used up"
	status := f.guard().Status
	assert.Equal(t, []string{"a", "b", "c"}, status.Targets)
	assert.Equal(t, []*kusion.PodTransitionDetail{
		{Name: "a", Stage: "PreCheck", Passed: true, PassedRules: []string{"budget"}, ArrivalTime: &metav1.MicroTime{Time: epoch}},
		{Name: "b", Stage: "PreCheck", RejectInfo: []kusion.RejectInfo{{RuleName: "budget", Reason: full}}},
	}, status.Details)
	assert.Empty(t, f.pod("a").Annotations, "it is about to move on")
	assert.JSONEq(t, `{"stage":"PreCheck","passed":false,"rejectInfo":[{"ruleName":"budget","reason":"`+full+`"}]}`, f.pod("b").Annotations[note])
	assert.JSONEq(t, `{"stage":"Unknown","passed":true}`, f.pod("c").Annotations[note])
	require.Len(t, report.Waiting, 1)
	assert.Equal(t, plan.Wait{
		Ref: kube.PodKind.Ref(namespace, "b"), On: kusion.PodTransitionRuleKind.Ref(namespace, "guard"), Reason: transition.ReasonBudgetExhausted,
		Message: "rule guard/budget: " + full + ": 1 of 3 are unavailable, and the limit is 1",
	}, report.Waiting[0].Wait)

	f.run(time.Hour)
	f.edit("c", func(pod *corev1.Pod) { pod.Labels["poke"] = "1" })
	assert.Empty(t, f.run(0).Steps, "at rest")

	f.edit("c", func(pod *corev1.Pod) { pod.Labels["app"] = "db" })
	f.run(0)
	assert.Empty(t, f.pod("c").Annotations)

	require.NoError(t, f.Delete(f.guard()))
	f.run(0)
	assert.Nil(t, f.guard())
	assert.Empty(t, f.pod("b").Annotations)
}

func TestWhoIsUnavailable(t *testing.T) {
	set := func(replicas int32) *kusion.CollaSet {
		s := &kusion.CollaSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web", UID: "set"}}
		s.Spec.Replicas, s.Spec.Selector = &replicas, &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
		s.Spec.Template = corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: s.Spec.Selector.MatchLabels}, Spec: serving("").Spec}
		return s
	}
	leaving := func(meta *metav1.ObjectMeta) {
		meta.DeletionTimestamp, meta.Finalizers = &metav1.Time{Time: epoch}, []string{"example.com/f"}
	}
	tests := map[string]struct {
		change func(other *corev1.Pod, set *kusion.CollaSet)
		passes bool
	}{
		"nobody":                    {func(*corev1.Pod, *kusion.CollaSet) {}, true},
		"a terminating pod":         {func(p *corev1.Pod, _ *kusion.CollaSet) { leaving(&p.ObjectMeta) }, false},
		"an unready pod":            {func(p *corev1.Pod, _ *kusion.CollaSet) { p.Status.Conditions[0].Status = "False" }, false},
		"a pod out of service":      {func(p *corev1.Pod, _ *kusion.CollaSet) { delete(p.Labels, kusion.PodServiceAvailableLabel) }, false},
		"not an uncontrolled pod":   {func(p *corev1.Pod, _ *kusion.CollaSet) { p.Labels = map[string]string{"app": "web"} }, true},
		"a missing pod":             {func(_ *corev1.Pod, s *kusion.CollaSet) { *s.Spec.Replicas = 3 }, false},
		"not an unselected pod":     {func(p *corev1.Pod, _ *kusion.CollaSet) { p.Labels["app"] = "db" }, true},
		"none of a set that leaves": {func(p *corev1.Pod, s *kusion.CollaSet) { leaving(&p.ObjectMeta); leaving(&s.ObjectMeta) }, true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			owner, a, b := set(2), waiting(t, "a", epoch), serving("b")
			a.OwnerReferences = []metav1.OwnerReference{kusion.CollaSetKind.ControllerRef(owner)}
			b.OwnerReferences = a.OwnerReferences
			tc.change(b, owner)
			f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), owner, a, b)
			f.run(0)
			assert.Equal(t, tc.passes, len(f.passed()) == 1)
		})
	}
}

func TestAdaptiveLimits(t *testing.T) {
	tests := map[string]int{
		`maxUnavailablePolicy: {expFunc: {pow: "0.5"}}`:                          10,
		`maxUnavailablePolicy: {expFunc: {coeff: "0.07"}}`:                       7,
		`maxUnavailablePolicy: {expFunc: {coeff: "0.001"}}`:                      1,
		`maxUnavailablePolicy: {expFunc: {coeff: "0", pow: "9999"}}`:             0,
		`maxUnavailablePolicy: {expFunc: {pow: "9999"}}, maxUnavailableValue: 3`: 3,
		`minAvailablePolicy: {expFunc: {coeff: "0.955"}}`:                        5,
	}
	for policy, want := range tests {
		p, err := podtransitionrule.Planner{}.Plan(t.Context(), crowd(t, 100, object(t, "guard", `[{name: x, availablePolicy: {`+policy+`}}]`)), request(epoch))
		require.NoError(t, err)
		assert.Len(t, p.Waiting, 100-want, policy)
	}
}

func TestVoidEntries(t *testing.T) {
	tests := map[string]struct {
		arrived time.Duration
		want    string
	}{
		"the slot of this wait is kept":          {999 * time.Millisecond, "b"},
		"that of an earlier pod is not":          {time.Second, "a"},
		"nor is it with a clock that runs ahead": {time.Hour, "a"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			guard := object(t, "guard", oneAtATime)
			guard.Status = kusion.PodTransitionRuleStatus{
				ObservedGeneration: 1, UpdateTime: &metav1.Time{Time: epoch},
				Details: []*kusion.PodTransitionDetail{nil, {Name: "b", Stage: "PreCheck", Passed: true, PassedRules: []string{"budget"}}},
			}
			f := load(t, only(podtransitionrule.Planner{}), guard, waiting(t, "a", epoch.Add(-time.Minute)), waiting(t, "b", epoch.Add(tc.arrived)))
			f.run(0)
			assert.Equal(t, []string{tc.want}, f.passed())
			assert.NotNil(t, f.guard().VerdictOn("b", "PreCheck", epoch.Add(tc.arrived)))
		})
	}
}

// snapshot is a Reader of fixed objects, which need not be valid.
type snapshot struct {
	plan.Reader
	objects map[string][]plan.Object
}

func (s snapshot) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if objects, fixed := s.objects[q.GVK.Kind]; s.Reader == nil || fixed && !q.Fresh {
		return objects, nil
	}
	return s.Reader.Read(ctx, q)
}

// crowd has one object and so many waiting pods.
func crowd(t testing.TB, size int, guard *kusion.PodTransitionRule) snapshot {
	s := snapshot{objects: map[string][]plan.Object{"PodTransitionRule": {guard}}}
	for i := range size {
		s.objects["Pod"] = append(s.objects["Pod"], waiting(t, fmt.Sprintf("%s-%05d", guard.Name, i), epoch))
	}
	return s
}

func TestOldViewFreesNoSlot(t *testing.T) {
	for name, tc := range map[string]struct {
		// admitted is set if the pod has left the stage, and so given its slot back.
		admitted bool
		seenAs   *corev1.Pod
	}{
		"the holder is not seen":                   {seenAs: serving("other")},
		"the holder is seen idle":                  {seenAs: serving("a")},
		"a pod that is out is seen idle":           {admitted: true, seenAs: serving("a")},
		"a pod that is out is seen to wait behind": {admitted: true, seenAs: waiting(t, "a", epoch.Add(time.Nanosecond))},
	} {
		t.Run(name, func(t *testing.T) {
			options := only(podtransitionrule.Planner{})
			if tc.admitted {
				options.Planners = nil
			}
			f := load(t, options, object(t, "guard", oneAtATime), waiting(t, "a", epoch), waiting(t, "b", epoch))
			f.run(0)
			old := snapshot{f, map[string][]plan.Object{"Pod": {tc.seenAs, f.pod("b")}}}
			p, err := podtransitionrule.Planner{}.Plan(t.Context(), old, request(epoch))
			require.NoError(t, err)
			assert.Empty(t, p.Steps)
		})
	}
}

func TestOldViewWithoutTheObjectAdmitsNoPod(t *testing.T) {
	f := load(t, plantest.Options{}, object(t, "guard", oneAtATime), waiting(t, "a", epoch))
	old := snapshot{f, map[string][]plan.Object{"PodTransitionRule": nil}}
	p, err := podlifecycle.Planner{}.Plan(t.Context(), old, plan.Request{Ref: kube.PodKind.Ref(namespace, "a"), Now: epoch})
	require.NoError(t, err)
	assert.Empty(t, p.Steps)
	assert.Len(t, p.Waiting, 1)
}

func TestStoredInvalidObjectHoldsItsPods(t *testing.T) {
	s := crowd(t, 1, object(t, "guard", `[{name: x, stage: Precheck, labelCheck: {requires: {}}}]`))
	s.objects["Pod"][0].SetAnnotations(map[string]string{kusion.AnnotationPodSkipRuleConditions: `{"skipRules":["x","","PreCheck"]}`})
	p, err := podtransitionrule.Planner{}.Plan(t.Context(), s, request(epoch))
	require.NoError(t, err)
	require.Len(t, p.Waiting, 2)
	assert.Contains(t, p.Waiting[0].Message, "spec.rules[0].stage")
	assert.Equal(t, podtransitionrule.ReasonRulesInvalid, p.Waiting[1].Reason)
	assert.False(t, p.Steps[1].After.(*kusion.PodTransitionRule).Status.Details[0].Passed)
}

func TestStatusOf5000WaitingPodsFits(t *testing.T) {
	// Pod names are at their longest in a CollaSet: 63 characters.
	p, err := podtransitionrule.Planner{}.Plan(t.Context(), crowd(t, 5000, object(t, strings.Repeat("x", 57), oneAtATime)), request(epoch))
	require.NoError(t, err)
	stored := p.Steps[1].After.(*kusion.PodTransitionRule)
	require.Len(t, stored.Status.Details, 5000)
	data, err := json.Marshal(stored)
	require.NoError(t, err)
	t.Log(len(data), "bytes")
	assert.Less(t, len(data), 1536<<10)
}

func TestStatusTooLarge(t *testing.T) {
	p, err := podtransitionrule.Planner{}.Plan(t.Context(), crowd(t, 3000, object(t, strings.Repeat("x", 240), oneAtATime)), request(epoch))
	require.NoError(t, err)
	assert.Equal(t, plan.ReasonTooLarge, p.Waiting[len(p.Waiting)-1].Reason)
	require.Len(t, p.Steps, 1)
	assert.Equal(t, plan.ReasonFinalizerAdded, p.Steps[0].Reason)
}

func TestPlugIns(t *testing.T) {
	labelled := func(key string) func(*corev1.Pod) bool {
		return func(pod *corev1.Pod) bool { return pod.Labels[key] != "" }
	}
	planner := podtransitionrule.Planner{
		Stages:     []podtransitionrule.Stage{{Name: "Backup", Waiting: func(pod *corev1.Pod) (time.Time, bool) { return epoch, labelled("backup")(pod) }}},
		Conditions: map[string]func(*corev1.Pod) bool{"leads": labelled("leader")},
		ExtraRules: func(*kusion.PodTransitionRule) []transition.Rule {
			return []transition.Rule{
				{Name: "night", Windows: []transition.Window{{Start: 2 * time.Hour, Length: time.Hour}}},
				{Name: "zones", Budget: &transition.Budget{MaxUnavailable: ptr.To(intstr.FromInt32(1)), PerLabel: "zone"}},
			}
		},
	}
	with := func(pod *corev1.Pod, key, value string) *corev1.Pod { pod.Labels[key] = value; return pod }
	guard := object(t, "guard", `[{name: keep, stage: Backup, conditions: [leads], labelCheck: {requires: {matchLabels: {safe: "1"}}}}]`)
	require.NotEmpty(t, guard.Validate(nil), "only this planner knows the stage")
	f := load(t, only(planner), guard,
		with(waiting(t, "a", epoch), "zone", "1"), with(waiting(t, "b", epoch), "zone", "1"), with(waiting(t, "c", epoch), "zone", "2"),
		with(serving("d"), "backup", "1"), with(with(serving("e"), "backup", "1"), "leader", "1"))
	f.run(time.Hour)
	assert.Equal(t, []string{"d"}, f.passed())
	f.run(time.Hour)
	assert.Equal(t, []string{"a", "c", "d"}, f.passed())

	assert.ErrorContains(t, planner.Validate(object(t, "clash", `[{name: night, labelCheck: {requires: {}}}]`), nil).ToAggregate(), "ExtraRules[0].Name")
}

func TestWritesToAPodInOneOperation(t *testing.T) {
	f := load(t, plantest.Options{}, object(t, "guard", oneAtATime), serving("a"))
	f.run(0)
	f.edit("a", func(pod *corev1.Pod) { *pod = *must(update.Begin(pod, epoch)) })
	steps := f.run(0).Steps
	f.edit("a", func(pod *corev1.Pod) { *pod = *update.Finish(pod) })
	writes := map[string]int{}
	for _, record := range append(steps, f.run(0).Steps...) {
		writes[record.Planner+" "+record.Step.Ref.GVK.Kind]++
	}
	assert.True(t, lifecycle.Available(f.pod("a")))
	assert.Equal(t, map[string]int{"lifecycle Pod": 8, "transition PodTransitionRule": 4}, writes)
}

func must(pod *corev1.Pod, err error) *corev1.Pod {
	if err != nil {
		panic(err)
	}
	return pod
}

func BenchmarkPlan(b *testing.B) {
	for _, size := range []int{500, 5000} {
		changing := crowd(b, size, object(b, "guard", `[{name: budget, availablePolicy: {maxUnavailableValue: 10%}}]`))
		p, err := podtransitionrule.Planner{}.Plan(b.Context(), changing, request(epoch))
		require.NoError(b, err)
		resting := snapshot{objects: map[string][]plan.Object{"PodTransitionRule": {p.Steps[1].After}}}
		// The pods that pass get no annotation.
		resting.objects["Pod"] = slices.Clone(changing.objects["Pod"][:size/10])
		for _, step := range p.Steps[2:] {
			resting.objects["Pod"] = append(resting.objects["Pod"], step.After)
		}
		for _, tc := range []struct {
			name   string
			reader snapshot
			steps  int
		}{{"changing", changing, size - size/10 + 2}, {"resting", resting, 0}} {
			b.Run(fmt.Sprintf("%s-%d", tc.name, size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					p, err = podtransitionrule.Planner{}.Plan(b.Context(), tc.reader, request(epoch))
				}
				require.NoError(b, err)
				require.Len(b, p.Steps, tc.steps)
				require.Len(b, p.Waiting, size-size/10)
			})
		}
	}
}
