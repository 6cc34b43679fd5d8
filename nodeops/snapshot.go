package nodeops

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Snapshot is a view of a cluster, in any order. A nil or repeated object in it is an error.
type Snapshot struct {
	Nodes []*corev1.Node
	// Pods must hold those of the nodes asked about. Judging room needs all.
	Pods []*corev1.Pod
	// PodBudgets are believed. Where a status is missing or older than its spec,
	// [PlanDrain] waits as the API server does. The others compute it, so Pods and
	// Owners must then hold all of that budget's.
	PodBudgets []*policyv1.PodDisruptionBudget
	// NodeBudgets are optional. Only [PlanFleet] and [ForecastDrain] look at them.
	NodeBudgets []*api.NodeDisruptionBudget
	// Owners are optional: the pods' controllers and the Deployments of ReplicaSets,
	// of any kind, typed or not. They make answers and advice more exact.
	Owners []plan.Object
	// Namespaces are optional. They tell of labels, and of deletions under way.
	Namespaces []*corev1.Namespace
	// Claims, Volumes and CSINodes say where a pod's volumes let it go. Without them,
	// the forecast for a pod that has a claim is [Unknown].
	Claims   []*corev1.PersistentVolumeClaim
	Volumes  []*corev1.PersistentVolume
	CSINodes []*storagev1.CSINode
	// Quotas are optional. The forecast for a pod whose replacement one may refuse is [Unknown].
	Quotas []*corev1.ResourceQuota
}

// view is a snapshot with the indexes that one call needs.
type view struct {
	Snapshot
	nodes      map[string]*corev1.Node
	namespaces map[string]*corev1.Namespace
	quotas     map[string][]*corev1.ResourceQuota // by namespace
	budgets    eviction.Index
	owners     eviction.Owners

	// The rest is worked out on first use.
	onNode   map[string][]*corev1.Pod
	covered  map[*policyv1.PodDisruptionBudget][]*corev1.Pod
	covering map[*corev1.Pod][]*policyv1.PodDisruptionBudget
	limits   map[*policyv1.PodDisruptionBudget]limit
	fit      *nodefit.Cluster
	played   *play
}

func newView(s Snapshot) (*view, error) {
	path := field.NewPath("Snapshot")
	if err := cmp.Or(
		checkObjects(path.Child("Nodes"), s.Nodes), checkObjects(path.Child("Pods"), s.Pods),
		checkObjects(path.Child("PodBudgets"), s.PodBudgets), checkObjects(path.Child("NodeBudgets"), s.NodeBudgets),
		checkObjects(path.Child("Namespaces"), s.Namespaces), checkObjects(path.Child("Claims"), s.Claims),
		checkObjects(path.Child("Volumes"), s.Volumes), checkObjects(path.Child("CSINodes"), s.CSINodes),
		checkObjects(path.Child("Quotas"), s.Quotas),
	); err != nil {
		return nil, err
	}
	v := &view{
		Snapshot: s, nodes: byName(s.Nodes), namespaces: byName(s.Namespaces), quotas: map[string][]*corev1.ResourceQuota{},
		budgets: eviction.Index{}, owners: eviction.Owners{}, limits: map[*policyv1.PodDisruptionBudget]limit{},
	}
	v.budgets.Add(s.PodBudgets...)
	for _, quota := range s.Quotas {
		v.quotas[quota.Namespace] = append(v.quotas[quota.Namespace], quota)
	}
	for i, owner := range s.Owners {
		if check.IsNil(owner) {
			return nil, field.Required(path.Child("Owners").Index(i), "must not be nil")
		}
		if err := v.owners.Add(owner); err != nil {
			return nil, fmt.Errorf("%s: %w", path.Child("Owners").Index(i), err)
		}
	}
	return v, nil
}

func checkObjects[T plan.Object](path *field.Path, objects []T) error {
	seen := make(sets.Set[types.NamespacedName], len(objects))
	for i, obj := range objects {
		if check.IsNil(obj) {
			return field.Required(path.Index(i), "must not be nil")
		}
		name := types.NamespacedName{Namespace: obj.GetNamespace(), Name: obj.GetName()}
		if seen.Has(name) {
			return field.Duplicate(path.Index(i), obj.GetName())
		}
		seen.Insert(name)
	}
	return nil
}

func byName[T plan.Object](objects []T) map[string]T {
	named := make(map[string]T, len(objects))
	for _, obj := range objects {
		named[obj.GetName()] = obj
	}
	return named
}

// checkNames refuses a node that is unknown, since it would pass for drained, or named twice.
func (v *view) checkNames(path *field.Path, names []string) error {
	seen := make(sets.Set[string], len(names))
	for i, name := range names {
		if v.nodes[name] == nil {
			return field.Invalid(path.Index(i), name, "must be the name of a node in the snapshot")
		}
		if seen.Has(name) {
			return field.Duplicate(path.Index(i), name)
		}
		seen.Insert(name)
	}
	return nil
}

func (v *view) podsOn(node string) []*corev1.Pod {
	if v.onNode == nil {
		v.onNode = make(map[string][]*corev1.Pod, len(v.Nodes))
		for _, pod := range v.Pods {
			v.onNode[pod.Spec.NodeName] = append(v.onNode[pod.Spec.NodeName], pod)
		}
	}
	return v.onNode[node]
}

// budgetsOver returns the budgets that cover a pod of the snapshot. Do not change the list.
func (v *view) budgetsOver(pod *corev1.Pod) []*policyv1.PodDisruptionBudget {
	v.matchBudgets()
	return v.covering[pod]
}

// podsUnder returns the pods that a budget covers, sorted by name.
func (v *view) podsUnder(budget *policyv1.PodDisruptionBudget) []*corev1.Pod {
	v.matchBudgets()
	return v.covered[budget]
}

func (v *view) matchBudgets() {
	if v.covered != nil {
		return
	}
	v.covered = make(map[*policyv1.PodDisruptionBudget][]*corev1.Pod, len(v.PodBudgets))
	v.covering = make(map[*corev1.Pod][]*policyv1.PodDisruptionBudget, len(v.Pods))
	for _, pod := range v.Pods {
		covering := v.budgets.Covering(pod)
		v.covering[pod] = covering
		for _, budget := range covering {
			v.covered[budget] = append(v.covered[budget], pod)
		}
	}
	for _, covered := range v.covered {
		sortByName(covered)
	}
}
