package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// The two lists of a container's resources, by their JSON names.
const (
	requests = "requests"
	limits   = "limits"
)

// amount identifies one request or limit of one container.
type amount struct {
	container, list string
	resource        corev1.ResourceName
}

// amounts holds requests and limits of CPU and memory.
type amounts map[amount]resource.Quantity

func cpuAndMemory() []corev1.ResourceName {
	return []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
}

// resizable returns the containers and sidecars. Other init containers
// can be resized only from Kubernetes 1.36 on.
func resizable(spec *corev1.PodSpec) (containers []*corev1.Container) {
	for i := range spec.Containers {
		containers = append(containers, &spec.Containers[i])
	}
	for i := range spec.InitContainers {
		if c := &spec.InitContainers[i]; pods.Sidecar(c) {
			containers = append(containers, c)
		}
	}
	return containers
}

// amountsOf defaults a request to its limit, as the API server does for a pod but not for a template.
func amountsOf(spec *corev1.PodSpec) amounts {
	all := amounts{}
	for _, c := range resizable(spec) {
		resources := pods.Resources(c)
		all.add(c.Name, &resources)
	}
	return all
}

// amountsInForce returns what the kubelet reports.
func amountsInForce(pod *corev1.Pod) amounts {
	all := amounts{}
	for _, c := range resizable(&pod.Spec) {
		if reported := pods.ContainerStatus(pod, c.Name).Resources; reported != nil {
			all.add(c.Name, reported)
		}
	}
	return all
}

// changedAmounts lists, sorted, those that were added, removed or given another value.
func changedAmounts(from, to *corev1.PodSpec) []amount {
	before, after := amountsOf(from), amountsOf(to)
	changed := slices.DeleteFunc(sets.KeySet(before).Union(sets.KeySet(after)).UnsortedList(), func(key amount) bool {
		was, had := before[key]
		is, has := after[key]
		return had == has && was.Equal(is)
	})
	slices.SortFunc(changed, amount.compare)
	return changed
}

func (a amounts) add(container string, resources *corev1.ResourceRequirements) {
	for _, name := range cpuAndMemory() {
		if value, ok := resources.Requests[name]; ok {
			a[amount{container, requests, name}] = value
		}
		if value, ok := resources.Limits[name]; ok {
			a[amount{container, limits, name}] = value
		}
	}
}

func (a amounts) byContainer() map[string]corev1.ResourceRequirements {
	containers := map[string]corev1.ResourceRequirements{}
	for key, value := range a {
		resources := containers[key.container]
		key.set(&resources, value)
		containers[key.container] = resources
	}
	return containers
}

// appliedTo returns a copy of the pod with these amounts in its spec.
func (a amounts) appliedTo(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	for key, value := range a {
		if c := pods.Container(pod, key.container); c != nil {
			key.set(&c.Resources, value)
		}
	}
	return pod
}

// specifiedBy reports whether the pod's spec has these amounts.
func (a amounts) specifiedBy(pod *corev1.Pod) bool {
	have := amountsOf(&pod.Spec)
	for key, value := range a {
		specified, ok := have[key]
		if pods.Container(pod, key.container) != nil && (!ok || !key.same(value, specified)) {
			return false
		}
	}
	return true
}

// fingerprint hashes what this very pod's spec has in the place of these amounts. Pods store it.
func (a amounts) fingerprint(pod *corev1.Pod) string {
	have, text := amountsOf(&pod.Spec), []byte(pod.UID)
	for _, key := range slices.SortedFunc(maps.Keys(a), amount.compare) {
		text = fmt.Appendf(text, " %d", key.units(have[key]))
	}
	return brief.Hash(text)
}

func (a amount) compare(b amount) int {
	return cmp.Or(cmp.Compare(a.container, b.container), cmp.Compare(a.list, b.list), cmp.Compare(a.resource, b.resource))
}

// units rounds up to what a kubelet can set: thousandths of a CPU, and bytes.
func (a amount) units(value resource.Quantity) int64 {
	if a.resource == corev1.ResourceCPU {
		return value.MilliValue()
	}
	return value.Value()
}

func (a amount) same(x, y resource.Quantity) bool { return a.units(x) == a.units(y) }

func (a amount) set(resources *corev1.ResourceRequirements, value resource.Quantity) {
	list := &resources.Requests
	if a.list == limits {
		list = &resources.Limits
	}
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[a.resource] = value
}

// field spells the amount as the downward API does.
func (a amount) field() string { return a.list + "." + string(a.resource) }

// selectedBy reports whether a container's selector, which may be nil, reads the amount.
func (a amount) selectedBy(selector *corev1.ResourceFieldSelector, reader string) bool {
	return selector != nil && selector.Resource == a.field() && cmp.Or(selector.ContainerName, reader) == a.container
}

// blocker names the amount by its path in a template, with the reason why it needs a new pod.
func (a amount) blocker(spec *corev1.PodSpec, why string) string {
	named := func(c corev1.Container) bool { return c.Name == a.container }
	list, i := "containers", slices.IndexFunc(spec.Containers, named)
	if i < 0 {
		list, i = "initContainers", slices.IndexFunc(spec.InitContainers, named)
	}
	return fmt.Sprintf("spec.%s[%d].resources.%s (%s)", list, i, a.field(), why)
}
