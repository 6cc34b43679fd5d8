package nodefit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// Pod is a pod of one [Cluster]. Once it is lifted, it stands for its replacement.
type Pod struct {
	*corev1.Pod
	// Index numbers the cluster's pods from 0.
	Index int
	// These are kept here, as a large cluster's objects are seldom in the processor's cache.
	priority    int32
	cpu, memory int64
	terminating bool

	node *node
	// holds is what it takes of its node, and needs what the scheduler asks of the next.
	holds *footprint
	needs *shape
	// moving is set while [Cluster.Doubtful] treats the pod as one that may be anywhere.
	moving bool
}

// footprint is what a pod takes of its node, and keeps from other pods.
type footprint struct {
	// requests is sorted by name, and includes one of the resource "pods".
	requests    []request
	cpu, memory int64
	ports       []corev1.ContainerPort
	repels      []*term
	attachments []attachment
}

type request struct {
	name     corev1.ResourceName
	resource int
	amount   int64
	// attaches is set if it counts the volumes of a CSI driver.
	attaches bool
}

// Pod returns the cluster's Pod for one that it was given, or nil if that has finished.
func (c *Cluster) Pod(pod *corev1.Pod) *Pod { return c.pods[pod] }

// Node returns the name of the pod's present node, or "".
func (p *Pod) Node() string {
	if p.node == nil {
		return ""
	}
	return p.node.Name
}

// Bound reports whether the pod has a node.
func (p *Pod) Bound() bool { return p.node != nil }

// Draining reports whether the pod is on a closed node.
func (p *Pod) Draining() bool { return p.node != nil && p.node.draining }

// Placed reports whether the pod was put on its node by [Cluster.Bind].
func (p *Pod) Placed() bool { return p.needs != nil && p.holds == &p.needs.footprint }

// Identity returns two numbers, which are equal for pods that the scheduler treats
// alike and that are in the same place. The pod must have been asked about.
func (p *Pod) Identity() (shape, node int) {
	if p.node == nil {
		return p.needs.id, -1
	}
	return p.needs.id, p.node.index
}

// Unjudged names the pod's hard constraints that could not be checked. The pod must have been asked about.
func (p *Pod) Unjudged() []string { return p.needs.unjudged }

func (c *Cluster) prepare(pod *corev1.Pod) *Pod {
	holds := shared(c, c.footprintOf(pod))
	p := &Pod{
		Pod: pod, Index: len(c.selections.all), holds: holds,
		priority: corev1helpers.PodPriority(pod), cpu: holds.cpu, memory: holds.memory, terminating: pod.DeletionTimestamp != nil,
	}
	for _, t := range p.holds.repels {
		t.holders = append(t.holders, p)
	}
	c.storage.use(p)
	c.pods[pod], c.selections.all = p, append(c.selections.all, p)
	return p
}

// shared returns one footprint for all pods that only request the same, as most do.
func shared(c *Cluster, f footprint) *footprint {
	c.key = appendRequests(c.key[:0], f.requests)
	if same := c.footprints[string(c.key)]; same != nil && f.onlyRequests() {
		return same
	}
	own := f
	if f.onlyRequests() {
		c.footprints[string(c.key)] = &own
	}
	return &own
}

func (f *footprint) onlyRequests() bool { return len(f.ports)+len(f.repels)+len(f.attachments) == 0 }

func (c *Cluster) footprintOf(pod *corev1.Pod) footprint {
	// During a resize a pod takes the larger of its old and new size, unless the new one is infeasible.
	amounts := resourcehelper.PodRequests(defaulted(pod), resourcehelper.PodResourcesOptions{Reuse: c.amounts, UseStatusResources: len(pod.Status.ContainerStatuses) > 0})
	f := footprint{ports: hostPorts(&pod.Spec), repels: c.antiAffinityOf(pod), attachments: c.attachmentsOf(pod)}
	f.requests = append(make([]request, 0, len(amounts)+1), request{name: corev1.ResourcePods, resource: podsID, amount: 1})
	for name, quantity := range amounts {
		r := request{name: name, resource: c.resource(name), amount: amountOf(name, quantity)}
		switch {
		case r.amount <= 0:
			continue
		case r.resource == cpuID:
			f.cpu = r.amount
		case r.resource == memoryID:
			f.memory = r.amount
		}
		f.requests = append(f.requests, r)
	}
	for _, a := range f.attachments {
		if i := slices.IndexFunc(f.requests, func(r request) bool { return r.resource == a.resource }); i >= 0 {
			f.requests[i].amount++
		} else {
			f.requests = append(f.requests, request{name: attachmentsOf(a.driver), resource: a.resource, amount: 1, attaches: true})
		}
	}
	slices.SortFunc(f.requests, func(a, b request) int { return cmp.Compare(a.name, b.name) })
	return f
}

// defaulted returns the pod with the requests that a server takes from its limits. Only one written by hand lacks them.
func defaulted(pod *corev1.Pod) *corev1.Pod {
	lacksRequest := func(containers []corev1.Container) bool {
		for i := range containers {
			for name := range containers[i].Resources.Limits {
				if _, stated := containers[i].Resources.Requests[name]; !stated {
					return true
				}
			}
		}
		return false
	}
	if !lacksRequest(pod.Spec.InitContainers) && !lacksRequest(pod.Spec.Containers) {
		return pod
	}
	pod = pod.DeepCopy()
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			containers[i].Resources = pods.Resources(&containers[i])
		}
	}
	return pod
}

// LargestFirst orders pods by falling CPU and memory request, then by namespace and name.
func LargestFirst(a, b *Pod) int {
	if order := cmp.Or(cmp.Compare(b.cpu, a.cpu), cmp.Compare(b.memory, a.memory)); order != 0 {
		return order
	}
	if a.Namespace != b.Namespace {
		return cmp.Compare(a.Namespace, b.Namespace)
	}
	return cmp.Compare(a.Name, b.Name)
}

// QueueOrder is LargestFirst, with higher priorities before all else.
func QueueOrder(a, b *Pod) int {
	if a.priority != b.priority {
		return cmp.Compare(b.priority, a.priority)
	}
	return LargestFirst(a, b)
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
