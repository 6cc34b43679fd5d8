package rollout_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

var resizeBegan = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// resourcesOf reads "cpu=1 memory=1Gi / cpu=2": the requests, and then the limits.
func resourcesOf(text string) corev1.ResourceRequirements {
	read := func(text string) (list corev1.ResourceList) {
		for _, entry := range strings.Fields(text) {
			if list == nil {
				list = corev1.ResourceList{}
			}
			name, value, _ := strings.Cut(entry, "=")
			list[corev1.ResourceName(name)] = resource.MustParse(value)
		}
		return list
	}
	requests, limits, _ := strings.Cut(text, "/")
	return corev1.ResourceRequirements{Requests: read(requests), Limits: read(limits)}
}

func sized(resources string, edits ...templateEdit) *corev1.PodTemplateSpec {
	t := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1", Resources: resourcesOf(resources)}}}}
	for _, edit := range edits {
		edit(t)
	}
	return t
}

func restartsForMemory(t *corev1.PodTemplateSpec) {
	t.Spec.Containers[0].ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: "memory", RestartPolicy: corev1.RestartContainer}}
}

func readsMemoryLimit(t *corev1.PodTemplateSpec) {
	t.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "GOMEMLIMIT", ValueFrom: &corev1.EnvVarSource{ResourceFieldRef: &corev1.ResourceFieldSelector{Resource: "limits.memory"}}}}
}

func initContainer(resources string, sidecar bool) templateEdit {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{{Name: "init", Resources: resourcesOf(resources)}}
		if sidecar {
			t.Spec.InitContainers[0].RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
		}
	}
}

// podRunning returns a pod of the template, with its resources in force.
func podRunning(template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "db-0", UID: "1", Generation: 1}, Spec: *template.Spec.DeepCopy()}
	putInForce(pod)
	return pod
}

func putInForce(pod *corev1.Pod) {
	pod.Status = corev1.PodStatus{
		ObservedGeneration: pod.Generation,
		Conditions:         []corev1.PodCondition{{Type: corev1.ContainersReady, Status: corev1.ConditionTrue, ObservedGeneration: pod.Generation}},
		ContainerStatuses: []corev1.ContainerStatus{{
			Name: "app", Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}, Resources: pod.Spec.Containers[0].Resources.DeepCopy(),
		}},
	}
}

func recordResize(pod *corev1.Pod, from, to *corev1.PodTemplateSpec) *corev1.Pod {
	return rollout.PlanResize(pod, from, to).Record(pod, resizeBegan)
}

func advanceResize(pod *corev1.Pod, previous ...plan.Result) rollout.ResizeProgress {
	return rollout.AdvanceResize(rollout.ResizeInput{Pod: pod, Now: resizeBegan, Previous: previous})
}

func writtenResize(t *testing.T, recorded *corev1.Pod) *corev1.Pod {
	progress := advanceResize(recorded)
	require.Equal(t, "resize", progress.Subresource)
	progress.Next.Generation++
	return progress.Next
}

func TestPlanResize(t *testing.T) {
	const cpuRequest = "spec.containers[0].resources.requests.cpu "
	tests := map[string]struct {
		from, to *corev1.PodTemplateSpec
		live     func(*corev1.Pod)
		// want is what the pod's first container is resized to.
		want, restarts, blocker string
		more, lowers            bool
	}{
		"more CPU":                    {from: sized("cpu=1 memory=1Gi"), to: sized("cpu=2 memory=1Gi"), want: "cpu=2 memory=1Gi"},
		"another spelling is nothing": {from: sized("cpu=1"), to: sized("cpu=1000m")},
		"a request of zero is added":  {from: sized(""), to: sized("cpu=0"), want: "cpu=0"},
		"a limit is added":            {from: sized("cpu=1"), to: sized("cpu=1 / cpu=2"), want: "cpu=1 / cpu=2", lowers: true},
		"a limit is lowered":          {from: sized("cpu=1 / cpu=3"), to: sized("cpu=1 / cpu=2"), want: "cpu=1 / cpu=2", lowers: true},
		"an unset request follows its limit": {
			from: sized("/ cpu=1 memory=1Gi"), to: sized("/ cpu=2 memory=1Gi"), want: "cpu=2 memory=1Gi / cpu=2 memory=1Gi",
			live: func(p *corev1.Pod) {
				p.Spec.Containers[0].Resources = resourcesOf("cpu=1 memory=1Gi / cpu=1 memory=1Gi")
			},
		},
		"what admission gave the pod stays": {
			from: sized("cpu=1"), to: sized("cpu=2"), want: "cpu=2 memory=1Gi / cpu=4",
			live: func(p *corev1.Pod) { p.Spec.Containers[0].Resources = resourcesOf("cpu=1 memory=1Gi / cpu=4") },
		},
		"with an image":                  {from: sized("cpu=1"), to: sized("cpu=2", appImage("app:2")), want: "cpu=2", more: true},
		"memory asks for a restart":      {from: sized("memory=1Gi", restartsForMemory), to: sized("memory=2Gi", restartsForMemory), want: "memory=2Gi", restarts: "app"},
		"CPU does not share that policy": {from: sized("cpu=1", restartsForMemory), to: sized("cpu=2", restartsForMemory), want: "cpu=2"},
		"a sidecar":                      {from: sized("cpu=1", initContainer("cpu=1", true)), to: sized("cpu=1", initContainer("cpu=2", true)), want: "cpu=1"},
		"a pod that has not started":     {from: sized("cpu=9"), to: sized("cpu=1"), want: "cpu=1", live: func(p *corev1.Pod) { p.Status = corev1.PodStatus{} }},
		"an env variable is read again in a restart": {
			from: sized("/ memory=1Gi", readsMemoryLimit, restartsForMemory), to: sized("/ memory=2Gi", readsMemoryLimit, restartsForMemory), want: "memory=2Gi / memory=2Gi", restarts: "app",
		},

		"an env variable would go stale": {
			from: sized("/ memory=1Gi", readsMemoryLimit), to: sized("/ memory=2Gi", readsMemoryLimit),
			blocker: "spec.containers[0].resources.limits.memory (container app reads it when it starts)",
		},
		"BestEffort gains nothing": {from: sized(""), to: sized("cpu=1"), blocker: cpuRequest + "(the QoS class would change from BestEffort to Burstable)"},
		"Guaranteed stays so": {
			from: sized("/ cpu=2 memory=1Gi"), to: sized("cpu=1 / cpu=2 memory=1Gi"), blocker: cpuRequest + "(the QoS class would change from Guaranteed to Burstable)",
		},
		"Burstable stays so": {
			from: sized("cpu=1 / cpu=2 memory=1Gi"), to: sized("/ cpu=2 memory=1Gi"), blocker: cpuRequest + "(the QoS class would change from Burstable to Guaranteed)",
		},
		"an init container keeps the pod Burstable": {
			from: sized("cpu=1 / cpu=2 memory=1Gi", initContainer("", false)), to: sized("cpu=2 / cpu=2 memory=1Gi", initContainer("", false)), want: "cpu=2 / cpu=2 memory=1Gi",
		},
		"a request is removed": {from: sized("cpu=1 memory=1Gi"), to: sized("memory=1Gi"), blocker: cpuRequest + "(it is removed)"},
		"another resource":     {from: sized("cpu=1"), to: sized("cpu=2 ephemeral-storage=1Gi"), blocker: "spec.containers[0].resources.requests", more: true},
		"another resizePolicy": {from: sized("cpu=1"), to: sized("cpu=2", restartsForMemory), blocker: "spec.containers[0].resizePolicy", more: true},
		"an init container": {
			from: sized("", initContainer("cpu=1", false)), to: sized("", initContainer("cpu=2", false)), blocker: "spec.initContainers[0].resources.requests", more: true,
		},
		"a kubelet that reports no resources": {
			from: sized("cpu=1"), to: sized("cpu=2"), blocker: cpuRequest + "(the pod's kubelet does not resize)",
			live: func(p *corev1.Pod) { p.Status.ContainerStatuses[0].Resources = nil },
		},
		"Windows": {
			from: sized("cpu=1"), to: sized("cpu=2"), blocker: cpuRequest + "(it is a Windows pod)",
			live: func(p *corev1.Pod) { p.Spec.OS = &corev1.PodOS{Name: corev1.Windows} },
		},
		"a static pod": {
			from: sized("cpu=1"), to: sized("cpu=2"), blocker: cpuRequest + "(it is a static pod)",
			live: func(p *corev1.Pod) { p.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "x"} },
		},
		"resources of the whole pod": {
			from: sized("cpu=1"), to: sized("cpu=2"), blocker: cpuRequest + "(the pod has spec.resources)",
			live: func(p *corev1.Pod) { p.Spec.Resources = ptr.To(resourcesOf("cpu=4")) },
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pod := podRunning(tc.from)
			if tc.live != nil {
				tc.live(pod)
			}
			podBefore, fromBefore := pod.DeepCopy(), tc.from.DeepCopy()
			resize := rollout.PlanResize(pod, tc.from, tc.to)
			progress := advanceResize(resize.Record(pod, resizeBegan))

			assert.Equal(t, tc.blocker, strings.Join(resize.Blockers, "; "))
			assert.Equal(t, tc.blocker == "", resize.Possible())
			assert.Equal(t, tc.restarts, strings.Join(resize.Restarts, " "))
			assert.Equal(t, tc.restarts != "", progress.Restarts)
			assert.Equal(t, !tc.more, resize.Only)
			assert.Equal(t, tc.lowers, resize.LowersLimit)
			assert.Equal(t, podBefore, pod)
			assert.Equal(t, fromBefore, tc.from)
			if tc.want == "" {
				assert.Equal(t, rollout.ResizeNone, progress.State)
				return
			}
			require.Equal(t, "resize", progress.Subresource)
			assert.Equal(t, resourcesOf(tc.want), progress.Next.Spec.Containers[0].Resources)
			assert.Equal(t, tc.to.Spec.InitContainers, progress.Next.Spec.InitContainers)
		})
	}
}

func TestResizeEditedInMidWay(t *testing.T) {
	first, second := sized("cpu=1 memory=1Gi"), sized("cpu=2 memory=1Gi / cpu=3")
	tests := map[string]struct {
		written       bool
		third         *corev1.PodTemplateSpec
		want, blocker string
	}{
		"undone before the write": {third: first, want: "cpu=1 memory=1Gi"},
		"undone after it":         {written: true, third: first, blocker: "spec.containers[0].resources.limits.cpu (it is removed)"},
		"extended before it":      {third: sized("cpu=2 memory=2Gi / cpu=3"), want: "cpu=2 memory=2Gi / cpu=3"},
		"only an image follows":   {third: sized("cpu=2 memory=1Gi / cpu=3", appImage("app:2")), want: "cpu=2 memory=1Gi / cpu=3"},
		"partly undone after it":  {written: true, third: sized("cpu=1 memory=1Gi / cpu=3"), want: "cpu=1 memory=1Gi / cpu=3"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pod := recordResize(podRunning(first), first, second)
			if tc.written {
				pod = writtenResize(t, pod)
			}
			resize := rollout.PlanResize(pod, second, tc.third)
			require.Equal(t, tc.blocker, strings.Join(resize.Blockers, "; "))
			if tc.blocker == "" {
				assert.Equal(t, resourcesOf(tc.want), advanceResize(resize.Record(pod, resizeBegan)).Next.Spec.Containers[0].Resources)
			}
		})
	}
}

func TestAdvanceResize(t *testing.T) {
	condition := func(kind corev1.PodConditionType, reason string, generation int64, after time.Duration) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			putInForce(p)
			p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{
				Type: kind, Status: corev1.ConditionTrue, Reason: reason, ObservedGeneration: generation, LastTransitionTime: metav1.NewTime(resizeBegan.Add(after)),
			})
		}
	}
	inForceBut := func(edit func(*corev1.Pod)) func(*corev1.Pod) {
		return func(p *corev1.Pod) { putInForce(p); edit(p) }
	}
	unready := inForceBut(func(p *corev1.Pod) { p.Status.ContainerStatuses[0].Ready = false })
	const pending, inProgress, under, failed = corev1.PodResizePending, corev1.PodResizeInProgress, rollout.ResizeUnderWay, rollout.ResizeFailed
	tests := map[string]struct {
		kubelet                 func(*corev1.Pod)
		restarts                bool
		elapsed, deadline, wake time.Duration
		state                   rollout.ResizeState
		reason                  plan.Reason
	}{
		"in force":                       {kubelet: putInForce, state: rollout.ResizeDone, reason: rollout.ReasonResized},
		"no condition proves nothing":    {kubelet: func(p *corev1.Pod) { p.Status.ObservedGeneration = 2 }, state: under, reason: rollout.ReasonResizing},
		"the kubelet has not looked":     {kubelet: inForceBut(func(p *corev1.Pod) { p.Status.ObservedGeneration = 1 }), state: under, reason: rollout.ReasonResizing},
		"not scheduled":                  {kubelet: func(p *corev1.Pod) { p.Status = corev1.PodStatus{} }, state: rollout.ResizeDone, reason: rollout.ReasonResized},
		"unready, and not restarted":     {kubelet: unready, state: rollout.ResizeDone, reason: rollout.ReasonResized},
		"unready after its restart":      {kubelet: unready, restarts: true, state: under, reason: rollout.ReasonResizing},
		"ready after its restart":        {kubelet: putInForce, restarts: true, state: rollout.ResizeDone, reason: rollout.ReasonResized},
		"in progress":                    {kubelet: condition(inProgress, "", 2, 0), wake: 5 * time.Minute, state: under, reason: rollout.ReasonResizing},
		"an error is retried":            {kubelet: condition(inProgress, "Error", 2, 0), wake: 5 * time.Minute, state: under, reason: rollout.ReasonResizeError},
		"an error past the deadline":     {kubelet: condition(inProgress, "Error", 2, 0), elapsed: 5 * time.Minute, state: failed, reason: rollout.ReasonResizeError},
		"deferred, counted from then":    {kubelet: condition(pending, "Deferred", 2, time.Hour), elapsed: time.Hour, wake: 65 * time.Minute, state: under, reason: rollout.ReasonResizeDeferred},
		"deferred since an earlier one":  {kubelet: condition(pending, "Deferred", 2, -time.Hour), wake: 5 * time.Minute, state: under, reason: rollout.ReasonResizeDeferred},
		"deferred past your deadline":    {kubelet: condition(pending, "Deferred", 2, 0), elapsed: time.Minute, deadline: time.Minute, state: failed, reason: rollout.ReasonResizeDeferred},
		"infeasible":                     {kubelet: condition(pending, "Infeasible", 2, -time.Hour), state: failed, reason: rollout.ReasonResizeInfeasible},
		"an earlier one was infeasible":  {kubelet: condition(pending, "Infeasible", 1, 0), wake: 5 * time.Minute, state: under, reason: rollout.ReasonResizing},
		"infeasible, with no generation": {kubelet: condition(pending, "Infeasible", 0, time.Second), state: failed, reason: rollout.ReasonResizeInfeasible},
		"earlier, with no generation":    {kubelet: condition(pending, "Infeasible", 0, -time.Second), wake: 5 * time.Minute, state: under, reason: rollout.ReasonResizing},
		"admission set another amount": {
			kubelet: func(p *corev1.Pod) { p.Spec.Containers[0].Resources = resourcesOf("memory=3Gi"); putInForce(p) }, state: rollout.ResizeDone, reason: rollout.ReasonResized,
		},
		"an unreadable record holds nothing": {
			kubelet: func(p *corev1.Pod) { p.Annotations["kubeplan.io/resize"] = "{" }, state: rollout.ResizeDone, reason: rollout.ReasonResized,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			from, to := sized("memory=1Gi"), sized("memory=2Gi")
			if tc.restarts {
				restartsForMemory(from)
				restartsForMemory(to)
			}
			pod := writtenResize(t, recordResize(podRunning(from), from, to))
			tc.kubelet(pod)
			got := rollout.AdvanceResize(rollout.ResizeInput{Pod: pod, Now: resizeBegan.Add(tc.elapsed), Deadline: tc.deadline})

			assert.Equal(t, tc.state, got.State)
			assert.Equal(t, tc.reason, got.Reason)
			assert.Equal(t, tc.wake != 0, !got.WakeAt.IsZero())
			assert.True(t, tc.wake == 0 || got.WakeAt.Equal(resizeBegan.Add(tc.wake)), "wakes at %s", got.WakeAt)
			assert.True(t, rollout.Resizing(pod))
			assert.Equal(t, tc.state == rollout.ResizeDone, got.Next != nil && !rollout.Resizing(got.Next))
		})
	}
}

func TestAdvanceResizeAfterARefusal(t *testing.T) {
	podResource := schema.GroupResource{Resource: "pods"}
	forbidden := func(text string, causes ...metav1.StatusCause) error {
		err := apierrors.NewForbidden(podResource, "db-0", errors.New(text))
		err.ErrStatus.Details.Causes = causes
		return err
	}
	invalid := func(fault *field.Error) error {
		return apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "db-0", field.ErrorList{fault})
	}
	tests := map[string]struct {
		err  error
		want rollout.ResizeState
	}{
		"a quota":                         {forbidden("exceeded quota: compute"), rollout.ResizeRefused},
		"a request above its limit":       {invalid(field.Invalid(field.NewPath("spec"), "2", "must be less than or equal to cpu limit")), rollout.ResizeRefused},
		"a rule of this server's resizes": {invalid(field.Forbidden(field.NewPath("spec"), "memory limits cannot be decreased")), rollout.ResizeFailed},
		"too large for the node":          {forbidden("too large", metav1.StatusCause{Type: "NodeCapacity"}), rollout.ResizeFailed},
		"a role without the subresource":  {forbidden(`User "op" cannot patch resource "pods/resize" in API group ""`), rollout.ResizeFailed},
		"a server without it":             {apierrors.NewNotFound(schema.GroupResource{}, ""), rollout.ResizeFailed},
		"a busy server":                   {apierrors.NewTooManyRequests("later", 1), rollout.ResizeUnderWay},
		"an old view":                     {apierrors.NewConflict(podResource, "db-0", errors.New("changed")), rollout.ResizeUnderWay},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			from, to := sized("cpu=1"), sized("cpu=2")
			pod := recordResize(podRunning(from), from, to)
			result := plan.ResultOf(kube.PodKind.Patch(pod, advanceResize(pod).Next), nil, tc.err)
			got := advanceResize(pod, result)
			require.Equal(t, tc.want, got.State)
			if tc.want == rollout.ResizeUnderWay {
				return
			}
			require.Empty(t, got.Subresource, "the reply is noted first")
			for _, later := range []rollout.ResizeProgress{advanceResize(got.Next), advanceResize(got.Next, result)} {
				assert.Equal(t, tc.want, later.State)
				assert.Contains(t, later.Message, tc.err.Error())
				assert.Equal(t, tc.want == rollout.ResizeRefused, later.Subresource == "resize", "only what may pass is tried again")
			}
		})
	}
}

// Pods store the record, so a later release must read this text alike.
func TestResizeRecordIsStable(t *testing.T) {
	from, to := sized("memory=1Gi", restartsForMemory), sized("memory=2Gi", restartsForMemory)
	assert.JSONEq(t, `{"containers":{"app":{"requests":{"memory":"2Gi"}}},"restarts":["app"],"before":"c9fcfc499","since":"2026-01-01T00:00:00Z"}`,
		recordResize(podRunning(from), from, to).Annotations["kubeplan.io/resize"])
}
