package override

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	karmada "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// Cluster is what a policy's targetCluster can ask of a cluster.
type Cluster struct {
	Name             string
	Labels           map[string]string
	Provider, Region string
	// Zones is a Karmada Cluster's spec.zones or, if that is empty, its spec.zone.
	Zones []string
}

// How specifically a policy selects an object.
const (
	noMatch = iota
	rankByKind
	rankByLabels
	rankByName
)

type resourceSelector struct {
	apiVersion, kind, namespace, name string
	labels                            labels.Selector
	rank                              int
}

func compileSelectors(given []karmada.ResourceSelector) []resourceSelector {
	selectors := make([]resourceSelector, len(given))
	for i, s := range given {
		selector := resourceSelector{apiVersion: s.APIVersion, kind: s.Kind, namespace: s.Namespace, name: s.Name, labels: labels.Everything(), rank: rankByKind}
		if s.Name != "" {
			selector.rank = rankByName
		} else if s.LabelSelector != nil {
			selector.labels, selector.rank = compileLabels(s.LabelSelector), rankByLabels
		}
		selectors[i] = selector
	}
	return selectors
}

// compileLabels takes a malformed selector to match everything, so that its invalid
// policy holds back every object that it may have meant.
func compileLabels(given *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(given)
	if given == nil || err != nil {
		return labels.Everything()
	}
	return selector
}

// subject is what a resource selector can ask of an object.
type subject struct {
	apiVersion, kind, namespace, name string
	labels                            labels.Set
}

func subjectOf(obj *unstructured.Unstructured) subject {
	return subject{obj.GetAPIVersion(), obj.GetKind(), obj.GetNamespace(), obj.GetName(), obj.GetLabels()}
}

// rank also returns the API version of a selector that misses by nothing else.
func (o *subject) rank(selectors []resourceSelector) (rank int, otherVersion string) {
	if len(selectors) == 0 {
		return rankByKind, ""
	}
	for i := range selectors {
		s := &selectors[i]
		switch {
		case s.kind != o.kind, s.namespace != "" && s.namespace != o.namespace, s.name != "" && s.name != o.name, !s.labels.Matches(o.labels):
		case s.apiVersion != o.apiVersion:
			otherVersion = s.apiVersion
		default:
			rank = max(rank, s.rank)
		}
	}
	return rank, otherVersion
}

type clusterSelector struct {
	names, exclude []string
	labels         labels.Selector
	fields         []corev1.NodeSelectorRequirement
}

func compileTarget(given *karmada.ClusterAffinity) clusterSelector {
	if given == nil {
		return clusterSelector{labels: labels.Everything()}
	}
	given = given.DeepCopy()
	selector := clusterSelector{names: given.ClusterNames, exclude: given.ExcludeClusters, labels: compileLabels(given.LabelSelector)}
	if given.FieldSelector != nil {
		selector.fields = given.FieldSelector.MatchExpressions
	}
	return selector
}

func (s *clusterSelector) matches(cluster *Cluster) bool {
	return !slices.Contains(s.exclude, cluster.Name) &&
		(len(s.names) == 0 || slices.Contains(s.names, cluster.Name)) &&
		s.labels.Matches(labels.Set(cluster.Labels)) &&
		!slices.ContainsFunc(s.fields, func(r corev1.NodeSelectorRequirement) bool {
			return !match.Topology(r, cluster.Provider, cluster.Region, cluster.Zones)
		})
}
