package nodefit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// term is one required anti-affinity term of a pod.
type term struct {
	owner                       *Pod
	topologyKey                 string
	selector, namespaceSelector labels.Selector
	namespaces                  []string
}

func antiAffinityTerms(p *Pod) (terms []*term) {
	if p.Spec.Affinity == nil || p.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	for _, given := range p.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		t := &term{owner: p, topologyKey: given.TopologyKey, namespaces: given.Namespaces}
		t.selector, t.namespaceSelector = match.Selector(given.LabelSelector), match.Selector(given.NamespaceSelector)
		if len(given.Namespaces) == 0 && given.NamespaceSelector == nil {
			t.namespaces = []string{p.Namespace}
		}
		terms = append(terms, t)
	}
	return terms
}

func (c *Cluster) reaches(t *term, namespace string) bool {
	return slices.Contains(t.namespaces, namespace) || t.namespaceSelector.Matches(NamespaceLabels(namespace, c.namespaces[namespace]))
}

// NamespaceLabels returns the labels of a namespace, which may be nil, with the
// one for its name that a server adds.
func NamespaceLabels(name string, namespace *corev1.Namespace) labels.Set {
	own := labels.Set{corev1.LabelMetadataName: name}
	if namespace == nil {
		return own
	}
	return labels.Merge(namespace.Labels, own)
}

// domains is a set of topology values for each key.
type domains map[string]map[string]bool

func (d domains) add(key string, n *node) {
	if value, ok := n.Labels[key]; ok {
		if d[key] == nil {
			d[key] = map[string]bool{}
		}
		d[key][value] = true
	}
}

func (d domains) contain(n *node) bool {
	for key, values := range d {
		if value, ok := n.Labels[key]; ok && values[value] {
			return true
		}
	}
	return false
}

// forbidden returns the domains from which anti-affinity, its own or another pod's, keeps p.
func (c *Cluster) forbidden(p *Pod) domains {
	found := domains{}
	for _, t := range c.antiAffinity.Matching(p.Labels) {
		if t.owner != p && t.owner.node != nil && c.reaches(t, p.Namespace) {
			found.add(t.topologyKey, t.owner.node)
		}
	}
	for _, t := range p.terms {
		for _, other := range c.candidates(t.selector) {
			if other != p && other.node != nil && t.selector.Matches(labels.Set(other.Labels)) && c.reaches(t, other.Namespace) {
				found.add(t.topologyKey, other.node)
			}
		}
	}
	return found
}

// candidates returns at least the indexed pods that the selector matches.
func (c *Cluster) candidates(selector labels.Selector) []*Pod {
	fewest := c.indexed
	for _, label := range match.RequiredLabels(selector) {
		byValue := c.byLabel[label.Key]
		if byValue == nil {
			byValue = map[string][]*Pod{}
			for _, p := range c.indexed {
				if value, ok := p.Labels[label.Key]; ok {
					byValue[value] = append(byValue[value], p)
				}
			}
			c.byLabel[label.Key] = byValue
		}
		if len(byValue[label.Value]) < len(fewest) {
			fewest = byValue[label.Value]
		}
	}
	return fewest
}
