package node_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/internal/test/realnode"
)

// history judges each version of a set's pods, in the order of a watch.
type history struct {
	mu       sync.Mutex
	replicas int
	pods     map[string]*corev1.Pod
	// replaced holds the ID of each container that a patch restarts, by "pod/container",
	// until the kubelet reports another.
	replaced map[string]string
	found    sets.Set[string]
	// unready is the most pods that did not serve at one time.
	unready int
}

func newHistory(start []corev1.Pod) *history {
	h := &history{replicas: len(start), pods: map[string]*corev1.Pod{}, replaced: map[string]string{}, found: sets.New[string]()}
	for _, pod := range start {
		h.pods[pod.Name] = &pod
	}
	return h
}

func (h *history) add(pod *corev1.Pod, gone bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if before := h.pods[pod.Name]; before != nil {
		h.compare(before, pod)
	}
	h.pods[pod.Name] = pod
	if gone {
		delete(h.pods, pod.Name)
	}
	ready := slices.DeleteFunc(slices.Collect(maps.Values(h.pods)), func(pod *corev1.Pod) bool { return !serves(pod) })
	h.unready = max(h.unready, h.replicas-len(ready))
	if len(ready) < h.replicas-1 {
		h.found.Insert(fmt.Sprintf("only %d of %d pods were Ready", len(ready), h.replicas))
	}
}

func serves(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && pods.Ready(pod) }

func (h *history) compare(before, after *corev1.Pod) {
	if serves(before) && after.DeletionTimestamp != nil {
		h.found.Insert(after.Name + " was deleted while Ready")
	}
	was := containersOf(before)
	for name, now := range containersOf(after) {
		if now.image != was[name].image || now.restartsFor != was[name].restartsFor {
			h.replaced[name] = was[name].id
			if serves(before) {
				h.found.Insert(name + " was made to restart while the pod was Ready")
			}
		}
		oldID, patched := h.replaced[name]
		switch {
		case !patched:
		case now.id != oldID && now.id != "":
			delete(h.replaced, name)
		case serves(after) && !serves(before):
			h.found.Insert(name + " had not started anew when the pod turned Ready")
		}
	}
}

// restartsFor holds the amounts of the resources whose resizePolicy asks for a restart.
type containerState struct{ image, restartsFor, id string }

// containersOf returns what the spec asks for and the ID in the status, by "pod/container".
func containersOf(pod *corev1.Pod) map[string]containerState {
	ids := map[string]string{}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		ids[status.Name] = status.ContainerID
	}
	all := map[string]containerState{}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		state := containerState{image: container.Image, id: ids[container.Name]}
		for _, policy := range container.ResizePolicy {
			if policy.RestartPolicy == corev1.RestartContainer {
				request, limit := container.Resources.Requests[policy.ResourceName], container.Resources.Limits[policy.ResourceName]
				state.restartsFor += fmt.Sprintln(&request, &limit)
			}
		}
		all[pod.Name+"/"+container.Name] = state
	}
	return all
}

func (h *history) latest() []*corev1.Pod {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.pods))
}

func (h *history) restarting() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Sorted(maps.Keys(h.replaced))
}

func (h *history) mostUnready() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.unready
}

func (h *history) faults() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return sets.List(h.found)
}

func TestHistoryFindsFaults(t *testing.T) {
	type versions = []*corev1.Pod
	patched := func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "new" }
	restarted := func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", ContainerID: "second"}}
	}
	first := func(changes ...func(*corev1.Pod)) *corev1.Pod { return nt.Pod("web-0", "a", changes...) }
	for name, tc := range map[string]struct {
		versions versions
		want     []string
	}{
		"a sound update":    {versions{first(nt.Unready), first(nt.Unready, patched), first(patched, restarted)}, []string{}},
		"two pods out":      {versions{first(nt.Unready), nt.Pod("web-1", "a", nt.Unready)}, []string{"only 0 of 2 pods were Ready"}},
		"an early patch":    {versions{first(patched)}, []string{"web-0/app was made to restart while the pod was Ready"}},
		"an early deletion": {versions{first(nt.Terminating(0))}, []string{"web-0 was deleted while Ready"}},
		"an early return": {
			versions{first(nt.Unready), first(nt.Unready, patched), first(patched)},
			[]string{"web-0/app had not started anew when the pod turned Ready"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory([]corev1.Pod{*first(), *nt.Pod("web-1", "a")})
			for _, pod := range tc.versions {
				h.add(pod, false)
			}
			assert.Equal(t, tc.want, h.faults())
		})
	}
}

func TestMostPodsDown(t *testing.T) {
	stop := func(pod string) realnode.Report { return realnode.Report{Pod: pod} }
	start := func(pod string) realnode.Report { return realnode.Report{Pod: pod, Running: true} }
	assert.Equal(t, 1, mostPodsDown([]realnode.Report{stop("a"), start("a"), stop("b"), start("b")}))
	assert.Equal(t, 2, mostPodsDown([]realnode.Report{stop("a"), stop("b"), start("a"), start("b")}))
}
