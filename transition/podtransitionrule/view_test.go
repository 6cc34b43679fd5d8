package podtransitionrule_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// podQueries is a Reader that keeps the queries for pods.
type podQueries struct {
	plan.Reader
	asked []plan.Query
}

func (r *podQueries) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK == kube.PodKind.GVK {
		r.asked = append(r.asked, q)
	}
	return r.Reader.Read(ctx, q)
}

func ofApp(app string, pod *corev1.Pod) *corev1.Pod {
	pod.Labels["app"] = app
	return pod
}

func TestASlotIsGrantedWithoutReadingOtherPods(t *testing.T) {
	other := object(t, "other", oneAtATime)
	other.Spec.Selector.MatchLabels["app"] = "db"
	web, db, bystander := waiting(t, "a", epoch), ofApp("db", serving("b")), ofApp("cache", serving("c"))
	r := &podQueries{Reader: load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), other, web, db, bystander)}
	_, err := podtransitionrule.Planner{}.Plan(t.Context(), r, request(epoch))
	require.NoError(t, err)

	reads := func(pod *corev1.Pod, fresh bool) bool {
		return slices.ContainsFunc(r.asked, func(q plan.Query) bool { return q.Fresh == fresh && q.Matches(pod) })
	}
	assert.True(t, reads(web, true))
	assert.True(t, reads(db, false))
	assert.False(t, reads(db, true), "its object grants nothing")
	assert.False(t, reads(bystander, false) || reads(bystander, true), "so it wakes nothing")
}

func TestARelabelledPodKeepsItsSlotInAnotherObject(t *testing.T) {
	other := object(t, "other", oneAtATime)
	other.Spec.Selector.MatchLabels["app"] = "db"
	f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), other, ofApp("db", waiting(t, "a", epoch)), serving("b"))
	f.run(0)
	f.edit("b", func(pod *corev1.Pod) { pod.Labels = waiting(t, "b", epoch).Labels })

	// The view is from when guard selected the pod.
	old := snapshot{f, map[string][]plan.Object{"Pod": {waiting(t, "a", epoch), f.pod("b")}}}
	p, err := podtransitionrule.Planner{}.Plan(t.Context(), old, request(epoch))
	require.NoError(t, err)
	require.NotEmpty(t, p.Steps)
	assert.False(t, slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return step.Ref.Name == "other" }))
}

func setOfThree() *kusion.CollaSet {
	return nt.CollaSet("web", 3, func(set *kusion.CollaSet) { set.Namespace, set.UID = namespace, "set" })
}

func owned(pod *corev1.Pod) *corev1.Pod {
	pod.OwnerReferences = []metav1.OwnerReference{kusion.CollaSetKind.ControllerRef(setOfThree())}
	return pod
}

func TestAGonePodOfAnotherObjectHidesNoMissingPod(t *testing.T) {
	other := object(t, "other", oneAtATime)
	other.Spec.Selector.MatchLabels["app"] = "canary"
	f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), other, setOfThree(),
		owned(waiting(t, "a", epoch)), owned(ofApp("canary", serving("b"))))
	old := exploretest.OldView(f, "Pod", f.pod("a"), f.pod("b"), owned(ofApp("canary", serving("gone"))))
	p, err := podtransitionrule.Planner{}.Plan(t.Context(), old, request(epoch))
	require.NoError(t, err)
	plan.Execute(t.Context(), f, p)
	require.Len(t, f.guard().Status.Details, 1)
	assert.Empty(t, f.passed())
}

func TestATakeOverInheritsNoVerdict(t *testing.T) {
	const frozen = `[{name: freeze, conditions: [scale-in], availablePolicy: {maxUnavailableValue: 0}}]`
	tests := map[string]struct{ takenOver, judged time.Duration }{
		"the update is judged seconds later": {2 * time.Second, 5 * time.Second},
		"all in one second":                  {2 * time.Millisecond, time.Millisecond},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			f := load(t, plantest.Options{}, object(t, "guard", frozen), waiting(t, "a", epoch))
			run := func(planner plan.Planner, req plan.Request) {
				p, err := planner.Plan(t.Context(), f, req)
				require.NoError(t, err)
				plan.Execute(t.Context(), f, p)
			}
			run(podtransitionrule.Planner{}, request(epoch.Add(tc.judged)))
			require.Equal(t, []string{"a"}, f.passed())
			f.edit("a", func(pod *corev1.Pod) {
				begun, err := lifecycle.Operation{ID: update.ID, Type: "scale-in", TakeOver: true}.Begin(pod, epoch.Add(tc.takenOver))
				require.NoError(t, err)
				*pod = *lifecycle.Anticipate(begun, epoch.Add(tc.takenOver))
			})

			later := epoch.Add(time.Minute)
			run(podlifecycle.Planner{}, plan.Request{Ref: kube.PodKind.RefOf(f.pod("a")), Now: later})
			assert.Equal(t, lifecycle.PhasePreCheck, lifecycle.PhaseOf(f.pod("a")))
			run(podtransitionrule.Planner{}, request(later))
			assert.Empty(t, f.passed())
		})
	}
}

// overtaken is a Reader under which the cluster changes after a number of reads.
type overtaken struct {
	plan.Reader
	reads  int
	change func()
}

func (r *overtaken) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	objects, err := r.Reader.Read(ctx, q)
	if r.reads--; r.reads == 0 {
		r.change()
	}
	return objects, err
}

func TestAReplacementThatComesBetweenTwoReadsFreesNoSlot(t *testing.T) {
	for reads, changed := 1, true; changed; reads++ {
		f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", `[{name: budget, availablePolicy: {maxUnavailableValue: 2}}]`),
			setOfThree())
		require.NoError(t, f.Load(owned(waiting(t, "a", epoch)), owned(waiting(t, "b", epoch))))

		changed = false
		p, err := podtransitionrule.Planner{}.Plan(t.Context(), &overtaken{f, reads, func() {
			changed = true
			require.NoError(t, f.Load(owned(nt.With(serving("c"), nt.Unready))))
		}}, request(epoch))
		require.NoError(t, err)
		plan.Execute(t.Context(), f, p)
		assert.Equal(t, []string{"a"}, f.passed(), "with the replacement after read %d", reads)
	}
}
