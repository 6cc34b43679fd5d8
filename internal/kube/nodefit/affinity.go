package nodefit

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// selections finds the pods that selectors match. Labels never change, so each answer is kept.
type selections struct {
	all        []*Pod
	namespaces map[string]*corev1.Namespace
	// byLabel holds the pods under each key that a selector has asked for.
	byLabel map[string]map[string][]*Pod
	groups  map[string]*group
	terms   map[string]*term
	// repelling holds the anti-affinity terms, and repellers counts them.
	repelling match.Index[*term]
	repellers int
}

func newSelections(namespaces []*corev1.Namespace) selections {
	s := selections{namespaces: map[string]*corev1.Namespace{}, byLabel: map[string]map[string][]*Pod{}, groups: map[string]*group{}, terms: map[string]*term{}}
	for _, namespace := range namespaces {
		s.namespaces[namespace.Name] = namespace
	}
	return s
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

// group is the pods that a selector matches in some namespaces.
type group struct {
	selector, namespaceSelector labels.Selector
	namespaces                  []string
	members                     []*Pod
	listed                      bool
}

func (s *selections) group(selector *metav1.LabelSelector, namespaces []string, namespaceSelector *metav1.LabelSelector) *group {
	key := string(encoded(&corev1.PodAffinityTerm{LabelSelector: selector, Namespaces: namespaces, NamespaceSelector: namespaceSelector}))
	if s.groups[key] == nil {
		s.groups[key] = &group{selector: match.Selector(selector), namespaces: namespaces}
		if namespaceSelector != nil {
			s.groups[key].namespaceSelector = match.Selector(namespaceSelector)
		}
	}
	return s.groups[key]
}

func (s *selections) reaches(g *group, namespace string) bool {
	return slices.Contains(g.namespaces, namespace) ||
		g.namespaceSelector != nil && g.namespaceSelector.Matches(NamespaceLabels(namespace, s.namespaces[namespace]))
}

func (s *selections) matches(g *group, pod *corev1.Pod) bool {
	return s.reaches(g, pod.Namespace) && g.selector.Matches(labels.Set(pod.Labels))
}

func (s *selections) members(g *group) []*Pod {
	if !g.listed {
		g.listed = true
		for _, p := range s.candidates(g.selector) {
			if s.matches(g, p.Pod) {
				g.members = append(g.members, p)
			}
		}
	}
	return g.members
}

// candidates returns at least the pods that the selector matches.
func (s *selections) candidates(selector labels.Selector) []*Pod {
	fewest := s.all
	for _, label := range match.RequiredLabels(selector) {
		byValue := s.byLabel[label.Key]
		if byValue == nil {
			byValue = map[string][]*Pod{}
			for _, p := range s.all {
				if value, ok := p.Labels[label.Key]; ok {
					byValue[value] = append(byValue[value], p)
				}
			}
			s.byLabel[label.Key] = byValue
		}
		if len(byValue[label.Value]) < len(fewest) {
			fewest = byValue[label.Value]
		}
	}
	return fewest
}

// narrowed adds to a selector that each of the keys has, or has not, the pod's value.
func narrowed(selector *metav1.LabelSelector, pod *corev1.Pod, keys []string, operator metav1.LabelSelectorOperator) *metav1.LabelSelector {
	if selector == nil || len(keys) == 0 {
		return selector
	}
	selector = selector.DeepCopy()
	for _, key := range keys {
		if value, ok := pod.Labels[key]; ok {
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
		}
	}
	return selector
}

// term is a required affinity or anti-affinity term. Pods that have the same share one.
type term struct {
	*group
	topology *topology
	// holders lists the pods that have it, or whose replacements have it, as anti-affinity.
	holders []*Pod
	indexed bool
}

func (c *Cluster) termsOf(pod *corev1.Pod, list []corev1.PodAffinityTerm) (terms []*term) {
	for _, given := range list {
		given.LabelSelector = narrowed(given.LabelSelector, pod, given.MatchLabelKeys, metav1.LabelSelectorOpIn)
		given.LabelSelector = narrowed(given.LabelSelector, pod, given.MismatchLabelKeys, metav1.LabelSelectorOpNotIn)
		if len(given.Namespaces) == 0 && given.NamespaceSelector == nil {
			given.Namespaces = []string{pod.Namespace}
		}
		key := string(encoded(&given))
		if c.selections.terms[key] == nil {
			c.selections.terms[key] = &term{group: c.selections.group(given.LabelSelector, given.Namespaces, given.NamespaceSelector), topology: c.topology(given.TopologyKey)}
		}
		terms = append(terms, c.selections.terms[key])
	}
	return terms
}

func (c *Cluster) antiAffinityOf(pod *corev1.Pod) []*term {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	terms := c.termsOf(pod, pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	for _, t := range terms {
		if !t.indexed {
			t.indexed = true
			c.selections.repelling.Add(t.selector, t)
			c.selections.repellers++
		}
	}
	return terms
}

// affinityOf returns the pod's affinity terms, and the pods that count for them:
// the scheduler counts only those that match every term.
func (c *Cluster) affinityOf(pod *corev1.Pod) (terms []*term, companions []*Pod) {
	if pod.Spec.Affinity != nil && pod.Spec.Affinity.PodAffinity != nil {
		terms = c.termsOf(pod, pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for i, t := range terms {
		if i == 0 {
			companions = c.selections.members(t.group)
		} else {
			companions = slices.DeleteFunc(slices.Clone(companions), func(p *Pod) bool { return !c.selections.matches(t.group, p.Pod) })
		}
	}
	return terms, companions
}

// repellersOf returns the anti-affinity terms of any pod that match this shape.
func (s *selections) repellersOf(of *shape) []*term {
	if of.termsSeen != s.repellers {
		of.termsSeen = s.repellers
		of.repelledBy = slices.DeleteFunc(s.repelling.Matching(of.pod.Labels), func(t *term) bool { return !s.reaches(t.group, of.pod.Namespace) })
		slices.SortFunc(of.repelledBy, func(a, b *term) int { return strings.Compare(a.String(), b.String()) })
	}
	return of.repelledBy
}

func (t *term) String() string {
	return fmt.Sprintf("pods %q over %s", t.selector.String(), t.topology.key)
}
