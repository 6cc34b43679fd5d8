package nodefit

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// shape is what the scheduler asks of a node for a pod. Pods that ask the same share one.
type shape struct {
	footprint
	id      int
	pod     *corev1.Pod
	class   *class
	spreads []spread
	// joins holds its affinity terms, and companions the pods that match them all.
	joins      []*term
	companions []*Pod
	volumes    []*volumeRule
	exclusive  []*claim
	unjudged   []string
	// alike is equal for shapes that differ only in how they relate to other pods.
	alike string

	// repelledBy holds those of the first termsSeen anti-affinity terms that match it.
	repelledBy []*term
	termsSeen  int
	// refusedAt and helplessAt are versions of the cluster in which no node admitted it, and no preemption helped.
	refusedAt, helplessAt int
	explainedAt           int
	explanation           Refusal
}

type shapeKey struct {
	pod      string
	template *corev1.PodSpec
}

// Renew says that the pod's replacement is made from this template, which may be nil.
// It has no effect once the pod has been asked about.
func (c *Cluster) Renew(p *Pod, template *corev1.PodSpec) {
	if p.needs != nil {
		return
	}
	c.key = appendKey(c.key[:0], p)
	p.needs = c.shapes[shapeKey{string(c.key), template}]
	if p.needs == nil {
		key := shapeKey{string(c.key), template}
		made := newShape(c, replacement(p.Pod, template))
		c.shapes[key], p.needs = made, made
	}
	for _, t := range p.needs.repels {
		if !slices.Contains(p.holds.repels, t) {
			t.holders = append(t.holders, p)
		}
	}
}

func (c *Cluster) shapeOf(p *Pod) *shape {
	c.Renew(p, nil)
	return p.needs
}

// encoded returns the protobuf of an API value, which is equal for equal values.
func encoded(value interface{ Marshal() ([]byte, error) }) []byte {
	data, _ := value.Marshal() // Encoding into memory cannot fail.
	return data
}

// appendKey adds bytes that are equal for pods of one shape.
func appendKey(key []byte, p *Pod) []byte {
	spec := &p.Spec
	trimmed := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations, TopologySpreadConstraints: spec.TopologySpreadConstraints,
		SchedulerName: spec.SchedulerName, Priority: spec.Priority, PreemptionPolicy: spec.PreemptionPolicy, ResourceClaims: spec.ResourceClaims,
	}}
	trimmed.Namespace, trimmed.Labels = p.Namespace, p.Labels
	if resized(p.Pod) || len(p.holds.ports) > 0 {
		trimmed.Spec.Containers, trimmed.Spec.InitContainers, trimmed.Spec.HostNetwork = spec.Containers, spec.InitContainers, spec.HostNetwork
	}
	for i := range spec.Volumes {
		if volume := &spec.Volumes[i]; volume.PersistentVolumeClaim != nil || volume.Ephemeral != nil || isInlineDisk(volume) {
			trimmed.Spec.Volumes = append(trimmed.Spec.Volumes, *volume)
		}
	}
	size := trimmed.Size()
	key = append(key, make([]byte, size)...)
	_, _ = trimmed.MarshalToSizedBuffer(key[len(key)-size:]) // Encoding into memory cannot fail.
	return appendRequests(key, p.holds.requests)
}

func appendRequests(key []byte, requests []request) []byte {
	for _, r := range requests {
		key = strconv.AppendInt(append(append(key, r.name...), '='), r.amount, 10)
	}
	return key
}

func newShape(c *Cluster, pod *corev1.Pod) *shape {
	s := &shape{footprint: c.footprintOf(pod), id: len(c.shapes), pod: pod, class: c.classOf(pod)}
	s.spreads = c.spreadsOf(pod, s.class)
	s.joins, s.companions = c.affinityOf(pod)
	s.addVolumes(c)
	if name := pod.Spec.SchedulerName; !ByDefaultScheduler(pod) {
		s.unjudged = append(s.unjudged, "the scheduler "+name)
	}
	if len(pod.Spec.ResourceClaims) > 0 {
		s.unjudged = append(s.unjudged, "resource claims")
	}
	if len(pod.Spec.SchedulingGates) > 0 {
		s.unjudged = append(s.unjudged, "scheduling gates")
	}
	alike := appendRequests(strconv.AppendInt(nil, int64(s.class.id), 10), s.requests)
	for _, rule := range s.volumes {
		alike = strconv.AppendInt(append(alike, ' '), int64(rule.id), 10)
	}
	s.alike = string(alike)
	return s
}

// ByDefaultScheduler reports whether the rules of this package are those that place the pod.
func ByDefaultScheduler(pod *corev1.Pod) bool {
	return pod.Spec.SchedulerName == "" || pod.Spec.SchedulerName == corev1.DefaultSchedulerName
}

// class is a node selector, node affinity and tolerations, with their answer for each node.
type class struct {
	id              int
	affinity        nodeaffinity.RequiredNodeAffinity
	tolerations     []corev1.Toleration
	toleratesCordon bool
	selected        answers
	tolerated       answers
}

// answers caches a yes or no for each face of a node.
type answers []int8

func (a *answers) of(n *node, ask func(*corev1.Node) bool) bool {
	if n.index >= len(*a) {
		*a = append(*a, make([]int8, n.index+1-len(*a))...)
	}
	if (*a)[n.index] == 0 {
		(*a)[n.index] = -1
		if ask(n.Node) {
			(*a)[n.index] = 1
		}
	}
	return (*a)[n.index] > 0
}

func (c *Cluster) classOf(pod *corev1.Pod) *class {
	trimmed := corev1.PodSpec{NodeSelector: pod.Spec.NodeSelector, Tolerations: pod.Spec.Tolerations}
	if a := pod.Spec.Affinity; a != nil && a.NodeAffinity != nil {
		trimmed.Affinity = &corev1.Affinity{NodeAffinity: a.NodeAffinity}
	}
	key := string(encoded(&trimmed))
	if c.classes[key] == nil {
		c.classes[key] = &class{
			id: len(c.classes), affinity: nodeaffinity.GetRequiredNodeAffinity(pod), tolerations: pod.Spec.Tolerations,
			toleratesCordon: ToleratesCordon(pod),
		}
	}
	return c.classes[key]
}

// ToleratesCordon reports whether the scheduler may put the pod on a cordoned node.
func ToleratesCordon(pod *corev1.Pod) bool {
	return match.Tolerates(pod.Spec.Tolerations, &corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
}

func (c *class) selects(n *node) bool {
	return c.selected.of(n, func(n *corev1.Node) bool {
		matches, _ := c.affinity.Match(n) // A malformed term matches no node, as in the scheduler.
		return matches
	})
}

func (c *class) tolerates(n *node) bool {
	return !n.hasTaints || c.tolerated.of(n, func(n *corev1.Node) bool { return c.untolerated(n) == nil })
}

func (c *class) untolerated(n *corev1.Node) *corev1.Taint {
	for i := range n.Spec.Taints {
		if taint := &n.Spec.Taints[i]; taint.Effect != corev1.TaintEffectPreferNoSchedule && !match.Tolerates(c.tolerations, taint) {
			return taint
		}
	}
	return nil
}
