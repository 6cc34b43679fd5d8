package collaset_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func cpu(amount string) setEdit {
	return func(s *kusion.CollaSet) {
		s.Spec.Template.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
}

func noResources(s *kusion.CollaSet) {
	s.Spec.Template.Spec.Containers[0].Resources = corev1.ResourceRequirements{}
}

func cpuLimit(amount string) setEdit {
	return func(s *kusion.CollaSet) {
		s.Spec.Template.Spec.Containers[0].Resources.Limits = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
}

func restartsForCPU(s *kusion.CollaSet) {
	s.Spec.Template.Spec.Containers[0].ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: corev1.ResourceCPU, RestartPolicy: corev1.RestartContainer}}
}

func restartingResize(step plan.Step) bool {
	return step.Subresource == "resize" && len(step.After.(*corev1.Pod).Spec.Containers[0].ResizePolicy) > 0
}

// nodeWithCPU is the node that the set's pods are bound to.
func nodeWithCPU(amount string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}
	node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse(amount), "memory": resource.MustParse("64Gi"), "pods": resource.MustParse("100")}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	return node
}

// sizes lists the live pods as "ID:CPU in force", with "r" after one that was restarted.
func (w *world) sizes() string {
	var words []string
	for _, pod := range w.livePods(nil) {
		word := pod.Labels[kusion.PodInstanceIDLabelKey] + ":"
		if statuses := pod.Status.ContainerStatuses; len(statuses) > 0 && statuses[0].Resources != nil {
			word += statuses[0].Resources.Requests.Cpu().String()
			if statuses[0].RestartCount > 0 {
				word += "r"
			}
		}
		words = append(words, word)
	}
	return sortedWords(words)
}

// drained counts the pods on which the last run began an update.
func (w *world) drained() int {
	begun := map[string]bool{}
	for _, record := range w.report.Steps {
		if record.Step.Reason == collaset.ReasonUpdateBegun {
			begun[record.Step.Ref.Name] = true
		}
	}
	return len(begun)
}

func (w *world) refuseResizes(err error) *world {
	w.intercept = func(step plan.Step) error {
		if step.Subresource == "resize" {
			return err
		}
		return nil
	}
	return w
}

func TestResize(t *testing.T) {
	annotated := func(s *kusion.CollaSet) { s.Spec.Template.Annotations = map[string]string{"note": "b"} }
	tests := map[string]struct {
		start, edits     []setEdit
		rule             *kusion.PodTransitionRule
		want             string
		drained, created int
	}{
		"in service":                      {edits: []setEdit{cpu("2")}, want: "0:2 1:2"},
		"downwards":                       {edits: []setEdit{cpu("500m")}, want: "0:500m 1:500m"},
		"under InPlaceOnly":               {edits: []setEdit{cpu("2"), policy("InPlaceOnly")}, want: "0:2 1:2"},
		"with no budget to spend":         {rule: budgetRule("0"), edits: []setEdit{cpu("2")}, want: "0:2 1:2"},
		"within the partition":            {edits: []setEdit{cpu("2"), partition(1)}, want: "0:1 1:2"},
		"not while paused":                {edits: []setEdit{cpu("2"), paused(true)}, want: "0:1 1:1"},
		"with a larger claim":             {start: []setEdit{storage("1Gi"), class("grows")}, edits: []setEdit{cpu("2"), claimSize("2Gi")}, want: "0:2 1:2"},
		"drained, for a restart":          {start: []setEdit{restartsForCPU}, edits: []setEdit{cpu("2")}, want: "0:2r 1:2r", drained: 2},
		"a restart needs budget":          {start: []setEdit{restartsForCPU}, rule: budgetRule("0"), edits: []setEdit{cpu("2")}, want: "0:1 1:1", drained: 2},
		"drained, with an image":          {edits: []setEdit{cpu("2"), image("v2")}, want: "0:2r 1:2r", drained: 2},
		"drained, as metadata changes":    {edits: []setEdit{cpu("2"), annotated}, want: "0:2 1:2", drained: 2},
		"by new pods, with new arguments": {edits: []setEdit{cpu("2"), newArgs}, want: "0:2 1:2", drained: 2, created: 2},
		"by new pods, in another class":   {edits: []setEdit{noResources}, want: "0:0 1:0", drained: 2, created: 2},
		"by new pods, under Recreate":     {edits: []setEdit{cpu("2"), policy("Recreate")}, want: "0:2 1:2", drained: 2, created: 2},
		"by new pods, under Replace":      {edits: []setEdit{cpu("2"), policy("Replace")}, want: "2:2 3:2", created: 2},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, append(tc.start, replicas(2), cpu("1"))...).load(storageClass("grows", true))
			if tc.rule != nil {
				w.load(tc.rule)
			}
			assert.Equal(t, tc.want, w.edit(tc.edits...).sizes())
			assert.Equal(t, tc.drained, w.drained(), "pods drained")
			assert.Equal(t, tc.created, w.count(plan.Create, "Pod"), "pods created")
			for _, pod := range w.livePods(nil) {
				assert.True(t, lifecycle.Available(pod))
				assert.False(t, rollout.Resizing(pod))
				assert.NotContains(t, pod.Annotations, kusion.LastPodStatusAnnotationKey)
			}
			w.assertRest()
		})
	}
}

func TestALowerLimitReachesAQuarterAtATime(t *testing.T) {
	limited := func(w *world, amount string) (n int) {
		for _, pod := range w.livePods(nil) {
			if pod.Spec.Containers[0].Resources.Limits.Cpu().String() == amount {
				n++
			}
		}
		return n
	}
	w := newWorld(t, replicas(8), cpu("1m"), cpuLimit("2"))
	assert.Equal(t, 8, limited(w.edit(cpuLimit("1")), "1"))
	assert.Zero(t, w.drained())

	// The kubelet does not get these in force.
	w.intercept = func(step plan.Step) error {
		if step.Subresource == "resize" && step.After.(*corev1.Pod).Spec.Containers[0].Resources.Limits.Cpu().MilliValue() == 1 {
			step.After.(*corev1.Pod).Spec.Containers[0].Resources.Requests["memory"] = resource.MustParse("100Gi")
		}
		return nil
	}
	w.load(nodeWithCPU("4")).edit(policy("InPlaceOnly"), cpuLimit("1m"))
	assert.Equal(t, 2, limited(w, "1m"))
	assert.Contains(t, w.waitFor("BudgetExhausted").Message, "a lower limit reaches 2 pods at a time")
	assert.Zero(t, w.outOfService())
	w.assertRest()
	assert.Equal(t, 8, limited(w.edit(cpuLimit("3")), "3"), "a higher limit waits for none")
}

func TestAResizeByLabelOrByDecoration(t *testing.T) {
	w := newWorld(t, cpu("1"), byLabel).edit(cpu("2")).label(1, kusion.CollaSetUpdateIndicateLabelKey)
	assert.Equal(t, "0:1 1:2 2:1", w.sizes())
	assert.NotContains(t, w.pod(1).Labels, kusion.CollaSetUpdateIndicateLabelKey)

	sidecar := func(amount string) stage {
		return exploretest.Apply(fmt.Sprintf(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodDecoration, metadata: {namespace: shop, name: mesh},
  spec: {selector: {matchLabels: {app: web}}, template: {containers: [{name: proxy, image: v1, resources: {requests: {cpu: %q}}}]}}}`, amount))
	}
	w = newWorld(t).do(sidecar("1")).do(sidecar("2"))
	assert.Equal(t, "0:2 1:2 2:2", w.sizes())
	assert.Zero(t, w.drained())
}

func TestAResizeThatTheNodeCannotTake(t *testing.T) {
	for name, kind := range map[string]struct{ start, edit []setEdit }{
		"in service": {}, "restarting": {start: []setEdit{restartsForCPU}}, "with an image": {edit: []setEdit{image("v2")}},
	} {
		start := func(t *testing.T, edits ...setEdit) *world {
			return newWorld(t, append(append(edits, kind.start...), cpu("1"))...).load(nodeWithCPU("4"))
		}
		to := func(amount string) []setEdit { return append([]setEdit{cpu(amount)}, kind.edit...) }

		t.Run(name+"/an infeasible one takes new pods, within the budget", func(t *testing.T) {
			w := start(t).hold(0, 1, 2).edit(to("8")...)
			assert.Equal(t, 1, w.outOfService())
			assert.Zero(t, w.set().Status.UpdatedReplicas)
			first := w.pod(2).UID
			assert.NotEqual(t, first, w.letGo(2).pod(2).UID)
			assert.Equal(t, "8", w.pod(2).Spec.Containers[0].Resources.Requests.Cpu().String())
		})
		t.Run(name+"/a deferred one does so after five minutes", func(t *testing.T) {
			w := start(t).edit(to("3")...)
			assert.Contains(t, w.waits(), "ResizeDeferred")
			assert.Zero(t, w.advance(5*time.Minute-time.Second).count(plan.Delete, "Pod"))
			assert.NotZero(t, w.advance(time.Second).count(plan.Delete, "Pod"))
		})
		t.Run(name+"/a deferred one ends when there is room", func(t *testing.T) {
			w := start(t).edit(to("3")...).do(exploretest.Apply(`{apiVersion: v1, kind: Node, metadata: {name: node}, status: {allocatable: {cpu: "16"}}}`))
			assert.Zero(t, w.count(plan.Delete, "Pod"))
			assert.EqualValues(t, 3, w.set().Status.UpdatedAvailableReplicas)
		})
		t.Run(name+"/a deferred canary is undone", func(t *testing.T) {
			w := start(t, partition(2)).edit(to("3")...).edit(cpu("1"), image("v1")).advance(time.Hour)
			assert.Zero(t, w.count(plan.Delete, "Pod"))
			assert.EqualValues(t, 3, w.set().Status.UpdatedAvailableReplicas)
		})
		t.Run(name+"/InPlaceOnly says so, keeps its pods in service, and can be mended", func(t *testing.T) {
			w := start(t, policy("InPlaceOnly")).edit(to("8")...)
			assert.LessOrEqual(t, w.drained(), 1)
			assert.Empty(t, w.advance(time.Hour).report.Steps)
			assert.Zero(t, w.outOfService())
			assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, "its node cannot take the resize")

			assert.Zero(t, w.edit(cpu("1200m")).count(plan.Delete, "Pod"))
			assert.EqualValues(t, 3, w.set().Status.UpdatedAvailableReplicas)
			assert.Equal(t, corev1.ConditionTrue, w.condition(kusion.CollaSetUpdate).Status)
		})
	}
}

func TestARestartThatMayYetComeKeepsThePodDrained(t *testing.T) {
	w := newWorld(t, cpu("1"), restartsForCPU, policy("InPlaceOnly")).load(nodeWithCPU("4")).edit(cpu("3")).advance(time.Hour)
	assert.Equal(t, "0:v1 1:v1 2:v1!", w.pods())
	assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, "has no room")
	assert.Contains(t, w.edit(policy("Replace")).pods(), "3:v1", "a new policy ends the wait")
}

func TestAResizeThatTheServerRefuses(t *testing.T) {
	forbidden := func(text string) error {
		return apierrors.NewForbidden(corev1.Resource("pods"), "web", errors.New(text))
	}
	for name, kind := range map[string]struct {
		start, edits []setEdit
		// retried is set if the resize needs no drain, and so no edit, to be tried again.
		retried bool
	}{
		"in service":    {edits: []setEdit{cpu("2")}, retried: true},
		"restarting":    {start: []setEdit{restartsForCPU}, edits: []setEdit{cpu("2")}},
		"with an image": {edits: []setEdit{cpu("2"), image("v2")}, retried: true},
	} {
		start := func(t *testing.T, reply string) *world {
			return newWorld(t, append(kind.start, cpu("1"))...).refuseResizes(forbidden(reply)).edit(kind.edits...)
		}
		t.Run(name+"/a quota costs no pod, and stops the set", func(t *testing.T) {
			w := start(t, "exceeded quota")
			assert.LessOrEqual(t, w.drained(), 1)
			assert.Zero(t, w.count(plan.Delete, "Pod"))
			w.Restart()
			assert.Zero(t, w.advance(time.Hour).count(plan.Delete, "Pod")+w.drained()+w.outOfService())
			assert.Zero(t, w.set().Status.UpdatedReplicas)
			assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, "exceeded quota")

			w.intercept = nil
			require.Equal(t, kind.retried, w.advance(time.Hour).set().Status.UpdatedAvailableReplicas == 3)
			assert.EqualValues(t, 3, w.edit(paused(true)).edit(paused(false)).set().Status.UpdatedAvailableReplicas)
			assert.Equal(t, corev1.ConditionTrue, w.condition(kusion.CollaSetUpdate).Status)
		})
		t.Run(name+"/undoing it recovers", func(t *testing.T) {
			w := start(t, "exceeded quota").edit(cpu("1"), image("v1"))
			assert.EqualValues(t, 3, w.set().Status.UpdatedAvailableReplicas)
			assert.Empty(t, w.waits())
		})
		t.Run(name+"/a role from before resizes gets new pods", func(t *testing.T) {
			w := start(t, `cannot patch resource "pods/resize"`)
			assert.Equal(t, "0:2 1:2 2:2", w.sizes())
			assert.Equal(t, 3, w.count(plan.Create, "Pod"))
		})
	}
}

func TestAdmissionThatRewritesAResizeCausesNoLoop(t *testing.T) {
	w := newWorld(t, cpu("1"))
	w.intercept = func(step plan.Step) error {
		if step.Subresource == "resize" {
			step.After.(*corev1.Pod).Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("3")
		}
		return nil
	}
	assert.Equal(t, "0:3 1:3 2:3", w.edit(cpu("2")).sizes())
	w.assertRest()
}
