package collaset_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	namespace  = "shop"
	cooperator = kusion.PodOperationProtectionFinalizerPrefix + "/lb"
)

type setEdit func(*kusion.CollaSet)

func webSet(edits ...setEdit) *kusion.CollaSet {
	set := &kusion.CollaSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"}}
	set.Spec.Replicas = ptr.To[int32](3)
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	set.Spec.Template.Labels = map[string]string{"app": "web"}
	// A bound pod is deleted gracefully, as on a real cluster.
	set.Spec.Template.Spec = corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "app", Image: "v1"}}}
	for _, edit := range edits {
		edit(set)
	}
	return set
}

func replicas(n int32) setEdit { return func(s *kusion.CollaSet) { s.Spec.Replicas = &n } }
func paused(on bool) setEdit   { return func(s *kusion.CollaSet) { s.Spec.Paused = on } }
func image(name string) setEdit {
	return func(s *kusion.CollaSet) { s.Spec.Template.Spec.Containers[0].Image = name }
}
func policy(name kusion.PodUpdateStrategyType) setEdit {
	return func(s *kusion.CollaSet) { s.Spec.UpdateStrategy.PodUpdatePolicy = name }
}
func partition(n int32) setEdit {
	return func(s *kusion.CollaSet) {
		s.Spec.UpdateStrategy.RollingUpdate = &kusion.RollingUpdateCollaSetStrategy{ByPartition: &kusion.ByPartition{Partition: &n}}
	}
}
func byLabel(s *kusion.CollaSet) {
	s.Spec.UpdateStrategy.RollingUpdate = &kusion.RollingUpdateCollaSetStrategy{ByLabel: &kusion.ByLabel{}}
}
func newArgs(s *kusion.CollaSet) { s.Spec.Template.Spec.Containers[0].Args = []string{"--fast"} }
func sequence(s *kusion.CollaSet) {
	s.Spec.NamingStrategy = &kusion.NamingStrategy{PodNamingSuffixPolicy: kusion.PodNamingSuffixPolicyPersistentSequence}
}
func retention(s *kusion.CollaSet) *kusion.PersistentVolumeClaimRetentionPolicy {
	strategy := &s.Spec.ScaleStrategy
	strategy.PersistentVolumeClaimRetentionPolicy = cmp.Or(strategy.PersistentVolumeClaimRetentionPolicy, &kusion.PersistentVolumeClaimRetentionPolicy{})
	return strategy.PersistentVolumeClaimRetentionPolicy
}
func deleteWhenScaled(s *kusion.CollaSet)  { retention(s).WhenScaled = "Delete" }
func deleteWhenDeleted(s *kusion.CollaSet) { retention(s).WhenDeleted = "Delete" }
func claimSize(size string) setEdit {
	return claimEdit(func(c *corev1.PersistentVolumeClaim) {
		c.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(size)
	})
}
func byExpression(s *kusion.CollaSet) {
	s.Spec.Selector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: "In", Values: []string{"web"}}}}
}
func storage(size string) setEdit {
	return func(s *kusion.CollaSet) {
		s.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}},
		}}}
	}
}

// world is a cluster with one set, in which no ID ever has two live pods, and no pod is
// updated while it is Ready. Images with "bad" in them never turn ready, and "retag" is another tag of "v1".
type world struct {
	*plantest.Cluster
	t testing.TB
	// report is that of the last run.
	report    plantest.Report
	intercept func(plan.Step) error
}

func webPlanners() []plan.Planner {
	return []plan.Planner{collaset.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{}, poddecoration.Planner{}}
}

func newWorld(t testing.TB, edits ...setEdit) *world {
	w := &world{t: t}
	w.Cluster = plantest.New(plantest.Options{
		Planners:  webPlanners(),
		FailImage: "bad",
		Retags:    map[string]string{"retag": "v1"},
		Intercept: func(_ string, step plan.Step) error {
			if w.intercept == nil {
				return nil
			}
			return w.intercept(step)
		},
		Observe: func(record plantest.Record) {
			if reason := record.Step.Reason; reason == collaset.ReasonUpdatedInPlace || reason == collaset.ReasonRecreated || restartingResize(record.Step) {
				require.False(t, pods.Ready(record.Step.Before.(*corev1.Pod)), "%s while Ready", record)
			}
			if record.Step.Verb == plan.Create && record.Step.Ref.GVK == kube.PodKind.GVK {
				// A test's admission may have taken the ID or the owner away.
				if id, ok := record.Step.After.GetLabels()[kusion.PodInstanceIDLabelKey]; ok && metav1.GetControllerOf(record.Step.After) != nil {
					require.Len(t, w.livePods(labels.Set{kusion.PodInstanceIDLabelKey: id}), 1, "live pods with ID %s", id)
				}
			}
		},
	})
	require.NoError(t, w.Load(webSet(edits...)))
	return w.settle()
}

func (w *world) settle() *world { return w.advance(0) }

func (w *world) advance(d time.Duration) *world {
	w.t.Helper()
	var err error
	w.report, err = w.Advance(w.t.Context(), d)
	require.NoError(w.t, err)
	return w
}

func (w *world) edit(edits ...setEdit) *world {
	w.t.Helper()
	require.NoError(w.t, plantest.Edit(w.Cluster, kusion.CollaSetKind, namespace, "web", func(set *kusion.CollaSet) {
		for _, edit := range edits {
			edit(set)
		}
	}))
	return w.settle()
}

func (w *world) editPod(id int, change func(*corev1.Pod)) *world {
	w.t.Helper()
	require.NoError(w.t, plantest.Edit(w.Cluster, kube.PodKind, namespace, w.pod(id).Name, change))
	return w.settle()
}

func (w *world) label(id int, key string) *world {
	return w.editPod(id, func(pod *corev1.Pod) { pod.Labels[key] = "true" })
}

// hold has a cooperator keep these pods from being drained.
func (w *world) hold(ids ...int) *world {
	for _, id := range ids {
		w.editPod(id, func(pod *corev1.Pod) { pod.Finalizers = []string{cooperator} })
	}
	return w
}

// linger lets a pod be drained and deleted, but keeps it terminating.
func linger(pod *corev1.Pod) { pod.Finalizers = []string{"example.com/linger"} }

func (w *world) letGo(id int) *world {
	return w.editPod(id, func(pod *corev1.Pod) { pod.Finalizers = nil })
}

func (w *world) remove(obj plan.Object) *world {
	require.NoError(w.t, w.Delete(obj))
	return w.settle()
}

func (w *world) set() *kusion.CollaSet {
	return plantest.Get(w.Cluster, kusion.CollaSetKind, namespace, "web")
}

func (w *world) livePods(matching labels.Set) []*corev1.Pod {
	return slices.DeleteFunc(plantest.List(w.Cluster, kube.PodKind, plan.Query{Labels: matching.AsSelector()}), func(pod *corev1.Pod) bool {
		return !pods.Live(pod) || metav1.GetControllerOf(pod) == nil
	})
}

func (w *world) pod(id int) *corev1.Pod {
	w.t.Helper()
	found := w.livePods(labels.Set{kusion.PodInstanceIDLabelKey: fmt.Sprint(id)})
	require.Len(w.t, found, 1, "live pods with ID %d", id)
	return found[0]
}

// pods lists the set's live pods as "ID:image", with "!" after one that is out of service.
func (w *world) pods() string {
	var words []string
	for _, pod := range w.livePods(nil) {
		word := pod.Labels[kusion.PodInstanceIDLabelKey] + ":" + pod.Spec.Containers[0].Image
		if !lifecycle.Available(pod) {
			word += "!"
		}
		words = append(words, word)
	}
	return sortedWords(words)
}

// claims lists the claims as "ID:size", with "^" after one that has an owner reference and
// "!" after one that is excluded.
func (w *world) claims() string {
	var words []string
	for _, claim := range plantest.List(w.Cluster, kube.PersistentVolumeClaimKind, plan.Query{}) {
		word := claim.Labels[kusion.PodInstanceIDLabelKey] + ":" + claim.Spec.Resources.Requests.Storage().String()
		if len(claim.OwnerReferences) > 0 {
			word += "^"
		}
		if claim.Labels[kusion.PodOrphanedIndicateLabelKey] != "" {
			word += "!"
		}
		words = append(words, word)
	}
	return sortedWords(words)
}

func (w *world) ids() (ids []int) {
	if context := plantest.Get(w.Cluster, kusion.ResourceContextKind, namespace, "web"); context != nil {
		for _, entry := range context.Spec.Contexts {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// count returns how many steps of the last run had this verb and kind.
func (w *world) count(verb plan.Verb, kind string) (n int) {
	for _, record := range w.report.Steps {
		if record.Step.Verb == verb && record.Step.Ref.GVK.Kind == kind {
			n++
		}
	}
	return n
}

// waits lists the reasons for which the set's planner holds something back.
func (w *world) waits() string {
	var words []string
	for _, wait := range w.report.Waiting {
		if wait.Planner == "collaset" {
			words = append(words, string(wait.Reason))
		}
	}
	return sortedWords(slices.Compact(slices.Sorted(slices.Values(words))))
}

// warnings joins the messages of those that the set's planner gave in the last run.
func (w *world) warnings() (text string) {
	for _, warning := range w.report.Warnings {
		if warning.Planner == "collaset" {
			text += warning.Message + "\n"
		}
	}
	return text
}

func (w *world) waitFor(reason plan.Reason) plantest.Wait {
	w.t.Helper()
	i := slices.IndexFunc(w.report.Waiting, func(wait plantest.Wait) bool { return wait.Planner == "collaset" && wait.Reason == reason })
	require.GreaterOrEqual(w.t, i, 0, "no wait %s among %v", reason, w.report.Waiting)
	return w.report.Waiting[i]
}

func (w *world) condition(kind kusion.CollaSetConditionType) kusion.CollaSetCondition {
	conditions := w.set().Status.Conditions
	return conditions[slices.IndexFunc(conditions, func(c kusion.CollaSetCondition) bool { return c.Type == kind })]
}

// assertRest plans the set again at a later time, as after a restart.
func (w *world) assertRest() {
	w.t.Helper()
	got, err := collaset.Planner{}.Plan(w.t.Context(), w, plan.Request{Ref: kusion.CollaSetKind.Ref(namespace, "web"), Now: w.Now().Add(time.Hour)})
	require.NoError(w.t, err)
	for _, step := range got.Steps {
		assert.Fail(w.t, "a step at rest", "%s %s: %s", step.Verb, step.Ref, step.Message)
	}
}

func sortedWords(words []string) string {
	slices.Sort(words)
	return strings.Join(words, " ")
}

// scenario is a set as first applied, what happens to it, and where that leaves it.
type scenario struct {
	start                           []setEdit
	then                            func(*testing.T, *world)
	wantPods, wantClaims, wantWaits string
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	for name, tc := range scenarios {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, tc.start...)
			if tc.then != nil {
				tc.then(t, w)
			}
			assert.Equal(t, tc.wantPods, w.pods(), "pods")
			assert.Equal(t, tc.wantClaims, w.claims(), "claims")
			assert.Equal(t, tc.wantWaits, w.waits(), "waits")
			w.assertRest()
		})
	}
}
