package rollout

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// Resize is the difference between two templates, as a change to a running pod that
// may include its CPU and memory.
type Resize struct {
	// Containers names those whose CPU or memory changes, and Restarts those that the
	// kubelet restarts for it, as their resizePolicy asks. Both are sorted. Only a pod
	// with Restarts needs to be drained for a resize.
	Containers, Restarts []string
	// LowersLimit is set if a container gets a limit below the one in force, or its first.
	// That can starve a container without restarting it.
	LowersLimit bool
	// Blockers lists all that only a new pod can take, the Blockers of Rest included.
	Blockers []string
	// Rest is the change without the CPU and memory of containers and sidecars.
	Rest InPlace
	// Only is set if Rest is no change at all.
	Only bool

	wanted amounts
}

// PlanResize compares the template that a live pod has with the one that it should have.
// Only the requests and limits that differ between the two are changed, so what admission
// gave the pod stays. A resize that the pod has yet to finish is carried over.
//
// It takes a new pod to change the QoS class, to remove a request or a limit, or to change
// what a container has read at its start, unless the resize restarts that container.
func PlanResize(live *corev1.Pod, from, to *corev1.PodTemplateSpec) Resize {
	resized := withResourcesOf(from, to)
	r := Resize{Rest: PlanInPlace(resized, to), wanted: amounts{}}
	r.Only = semantic.Equal(resized, to)
	if earlier, ok := readResize(live); ok {
		r.wanted = earlier.wanted()
	}

	changed := changedAmounts(&from.Spec, &resized.Spec)
	have, target := amountsOf(&live.Spec), amountsOf(&resized.Spec)
	containers := sets.New[string]()
	for _, key := range changed {
		containers.Insert(key.container)
		value, stays := target[key]
		_, had := have[key]
		switch {
		case pods.Container(live, key.container) == nil:
			r.Blockers = append(r.Blockers, key.blocker(&to.Spec, "the pod lacks this container"))
		case stays:
			r.wanted[key] = value
		case had:
			r.Blockers = append(r.Blockers, key.blocker(&to.Spec, "it is removed"))
		default:
			delete(r.wanted, key)
		}
	}
	r.Containers = sets.List(containers)
	r.Restarts, r.LowersLimit = restartsFor(live, r.wanted), lowersLimit(live, r.wanted)
	if len(changed) > 0 && len(r.Blockers) == 0 {
		r.Blockers = r.podBlockers(live, &to.Spec, changed)
	}
	r.Blockers = append(r.Blockers, r.Rest.Blockers...)
	return r
}

// Possible reports whether the whole change can be made in place.
func (r Resize) Possible() bool { return r.Rest.Possible() && len(r.Blockers) == 0 }

// Record returns a copy of the pod with the resize noted in an annotation, or the pod
// itself if no container is resized or the change is not possible. To note the same
// resize again changes nothing.
//
// The API server takes resources only through a subresource that drops every other edit.
// So write this as an ordinary patch, together with the pod's new revision label and with
// [InPlace.Apply] of Rest. [AdvanceResize] then does the rest, after any interruption.
func (r Resize) Record(pod *corev1.Pod, now time.Time) *corev1.Pod {
	if !r.Possible() || len(r.Containers) == 0 {
		return pod
	}
	record := resizeRecord{Containers: r.wanted.byContainer(), Restarts: r.Restarts, Before: r.wanted.fingerprint(pod), Since: metav1.NewTime(now)}
	if earlier, ok := readResize(pod); ok && semantic.Same(earlier.Containers, record.Containers) {
		record = earlier
	}
	return record.writtenTo(pod)
}

// withResourcesOf returns from with the CPU and memory that to gives its containers and sidecars.
func withResourcesOf(from, to *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	resized := *from
	resized.Spec.Containers = slices.Clone(from.Spec.Containers)
	resized.Spec.InitContainers = slices.Clone(from.Spec.InitContainers)
	target := &corev1.Pod{Spec: to.Spec}
	for _, c := range resizable(&resized.Spec) {
		if wanted := pods.Container(target, c.Name); wanted != nil {
			c.Resources.Requests = withCPUAndMemory(c.Resources.Requests, wanted.Resources.Requests)
			c.Resources.Limits = withCPUAndMemory(c.Resources.Limits, wanted.Resources.Limits)
		}
	}
	return &resized
}

func withCPUAndMemory(list, source corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	maps.Copy(merged, list)
	for _, name := range cpuAndMemory() {
		delete(merged, name)
		if value, ok := source[name]; ok {
			merged[name] = value
		}
	}
	return merged
}

// restartsFor compares with both the spec and the status, since the kubelet may
// put an earlier resize in force at any moment.
func restartsFor(pod *corev1.Pod, wanted amounts) []string {
	restarts := sets.New[string]()
	specified, inForce := amountsOf(&pod.Spec), amountsInForce(pod)
	for key, value := range wanted {
		c := pods.Container(pod, key.container)
		asks := corev1.ContainerResizePolicy{ResourceName: key.resource, RestartPolicy: corev1.RestartContainer}
		actual, reported := inForce[key]
		differs := !key.same(value, specified[key]) || reported && !key.same(value, actual)
		if c != nil && differs && slices.Contains(c.ResizePolicy, asks) {
			restarts.Insert(key.container)
		}
	}
	return sets.List(restarts)
}

func lowersLimit(pod *corev1.Pod, wanted amounts) bool {
	have := amountsOf(&pod.Spec)
	maps.Copy(have, amountsInForce(pod))
	for key, value := range wanted {
		if limit := have[key]; key.list == limits && !value.IsZero() && (limit.IsZero() || value.Cmp(limit) < 0) {
			return true
		}
	}
	return false
}

// podBlockers says why the pod cannot take the changed amounts.
func (r Resize) podBlockers(live *corev1.Pod, template *corev1.PodSpec, changed []amount) (blockers []string) {
	if why := pods.WhyNotResizable(live, r.wanted.appliedTo(live)); why != "" {
		return []string{changed[0].blocker(template, why)}
	}
	for _, key := range changed {
		for _, reader := range readersOf(&live.Spec, key) {
			if !slices.Contains(r.Restarts, reader) {
				blockers = append(blockers, key.blocker(template, "container "+reader+" reads it when it starts"))
			}
		}
	}
	return blockers
}

// readersOf names the containers that are given an amount once, when they start: in an env
// variable such as GOMEMLIMIT, or in a file mounted by subPath.
func readersOf(spec *corev1.PodSpec, key amount) (readers []string) {
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		var selectors []*corev1.ResourceFieldSelector
		for _, env := range c.Env {
			if env.ValueFrom != nil {
				selectors = append(selectors, env.ValueFrom.ResourceFieldRef)
			}
		}
		for _, mount := range c.VolumeMounts {
			for _, file := range downwardFiles(spec, mount.Name) {
				if mountsBySubPath(mount, file.Path) {
					selectors = append(selectors, file.ResourceFieldRef)
				}
			}
		}
		if slices.ContainsFunc(selectors, func(s *corev1.ResourceFieldSelector) bool { return key.selectedBy(s, c.Name) }) {
			readers = append(readers, c.Name)
		}
	}
	return readers
}
