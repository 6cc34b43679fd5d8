package podtransitionrule_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/nodetest"
	"github.com/kubeplan/kubeplan/plan"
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
			nt.CollaSet("web", 3, func(set *kusion.CollaSet) { set.Namespace, set.UID = namespace, "set" }))
		owned := func(pod *corev1.Pod) *corev1.Pod {
			pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: kusion.GroupVersion.String(), Kind: "CollaSet", Name: "web", UID: "set", Controller: ptr.To(true)}}
			return pod
		}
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
