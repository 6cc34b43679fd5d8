package nodefit

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
)

// Pod is a pod with its needs worked out for one [Cluster].
type Pod struct {
	*corev1.Pod
	// requests is sorted by name, and includes one of the resource "pods".
	requests    []request
	cpu, memory int64
	ports       []corev1.ContainerPort
	terms       []*term

	node    *node
	indexed bool
}

type request struct {
	name     corev1.ResourceName
	resource int
	amount   int64
}

// Prepare returns the cluster's one Pod for pod.
func (c *Cluster) Prepare(pod *corev1.Pod) *Pod {
	if p := c.prepared[pod]; p != nil {
		return p
	}
	p := &Pod{Pod: pod}
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	p.cpu, p.memory = requests.Cpu().MilliValue(), requests.Memory().Value()
	p.requests = append(make([]request, 0, len(requests)+1), request{corev1.ResourcePods, c.resource(corev1.ResourcePods), 1})
	for name, quantity := range requests {
		if amount := amountOf(name, quantity); amount > 0 {
			p.requests = append(p.requests, request{name, c.resource(name), amount})
		}
	}
	slices.SortFunc(p.requests, func(a, b request) int { return cmp.Compare(a.name, b.name) })
	p.ports, p.terms = hostPorts(&pod.Spec), antiAffinityTerms(p)
	c.prepared[pod] = p
	return p
}

// LargestFirst orders pods by falling CPU and memory request, then by namespace and name.
func LargestFirst(a, b *Pod) int {
	if order := cmp.Or(cmp.Compare(b.cpu, a.cpu), cmp.Compare(b.memory, a.memory)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// like reports whether the same nodes admit both pods.
func (p *Pod) like(other *Pod) bool {
	return other != nil && p.Namespace == other.Namespace &&
		slices.Equal(p.requests, other.requests) && slices.Equal(p.ports, other.ports) &&
		maps.Equal(p.Labels, other.Labels) && maps.Equal(p.Spec.NodeSelector, other.Spec.NodeSelector) &&
		reflect.DeepEqual(p.Spec.Tolerations, other.Spec.Tolerations) && reflect.DeepEqual(p.Spec.Affinity, other.Spec.Affinity)
}

func hostPorts(spec *corev1.PodSpec) (ports []corev1.ContainerPort) {
	add := func(c *corev1.Container) {
		for _, port := range c.Ports {
			if spec.HostNetwork {
				port.HostPort = cmp.Or(port.HostPort, port.ContainerPort)
			}
			if port.HostPort > 0 {
				ports = append(ports, corev1.ContainerPort{
					HostPort: port.HostPort, HostIP: cmp.Or(port.HostIP, anyAddress), Protocol: cmp.Or(port.Protocol, corev1.ProtocolTCP),
				})
			}
		}
	}
	for i := range spec.InitContainers {
		if sidecar := &spec.InitContainers[i]; sidecar.RestartPolicy != nil {
			add(sidecar)
		}
	}
	for i := range spec.Containers {
		add(&spec.Containers[i])
	}
	return ports
}

const anyAddress = "0.0.0.0"

func clash(a, b corev1.ContainerPort) bool {
	return a.HostPort == b.HostPort && a.Protocol == b.Protocol && (a.HostIP == b.HostIP || a.HostIP == anyAddress || b.HostIP == anyAddress)
}

// Unjudged names the pod's hard constraints that this package does not check.
func Unjudged(pod *corev1.Pod) (constraints []string) {
	spec := &pod.Spec
	if slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil }) {
		constraints = append(constraints, "volume topology")
	}
	if slices.ContainsFunc(spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable != corev1.ScheduleAnyway
	}) {
		constraints = append(constraints, "topology spread")
	}
	if a := spec.Affinity; a != nil && a.PodAffinity != nil && len(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		constraints = append(constraints, "pod affinity")
	}
	if len(spec.ResourceClaims) > 0 {
		constraints = append(constraints, "resource claims")
	}
	return constraints
}
