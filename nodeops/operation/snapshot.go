package operation

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// podSet gathers pods from several reads, each once.
type podSet struct {
	list []*corev1.Pod
	seen sets.Set[types.NamespacedName]
}

func (s *podSet) read(ctx context.Context, r plan.Reader, q plan.Query) error {
	found, err := kube.PodKind.List(ctx, r, q)
	for _, pod := range found {
		if name := (types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}); !s.seen.Has(name) {
			s.list, s.seen = append(s.list, asControlled(pod)), s.seen.Insert(name)
		}
	}
	return err
}

// reading says how to take a snapshot.
type reading struct {
	// room reads all pods and volumes.
	room bool
	// fresh reads pods and budgets past the cache, and so never all pods.
	fresh bool
}

// snapshot reads what a drain of these nodes depends on. It reads all pods only to
// judge room: if asked to, or if a replacement is waiting for a node.
func (ps *pass) snapshot(ctx context.Context, nodes []string, how reading) (s nodeops.Snapshot, err error) {
	s.Nodes = ps.nodes
	gathered := podSet{seen: sets.New[types.NamespacedName]()}
	for _, node := range nodes {
		if err := gathered.read(ctx, ps.reader, plan.Query{Node: node, Fresh: how.fresh}); err != nil {
			return s, err
		}
	}
	s.PodBudgets, err = ps.budgetsOver(ctx, gathered.list, how.fresh)
	if err != nil {
		return s, err
	}
	// It takes all of a budget's pods to explain a refusal, and to count handovers.
	handedOver := slices.DeleteFunc(slices.Clone(gathered.list), func(pod *corev1.Pod) bool { return !ps.cooperates(pod) })
	for _, budget := range s.PodBudgets {
		selector := match.Selector(budget.Spec.Selector)
		covers := func(pod *corev1.Pod) bool {
			return pod.Namespace == budget.Namespace && selector.Matches(labels.Set(pod.Labels))
		}
		if budget.Status.DisruptionsAllowed <= 0 || budget.Status.ObservedGeneration < budget.Generation || slices.ContainsFunc(handedOver, covers) {
			if err := gathered.read(ctx, ps.reader, plan.Query{Namespace: budget.Namespace, Labels: selector, Fresh: how.fresh}); err != nil {
				return s, err
			}
		}
	}
	s.Owners, err = eviction.ReadOwners(ctx, ps.reader, gathered.list, readableOwner)
	if err != nil {
		return s, err
	}
	if how.room || !how.fresh && slices.ContainsFunc(gathered.list, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" && pods.Live(pod) }) {
		if err := errors.Join(gathered.read(ctx, ps.reader, plan.Query{}), ps.readVolumes(ctx, &s)); err != nil {
			return s, err
		}
	}
	s.Pods = gathered.list
	s.Namespaces, err = kube.NamespaceKind.List(ctx, ps.reader, plan.Query{})
	return s, err
}

// budgetsOver returns the budgets that cover any of the pods.
func (ps *pass) budgetsOver(ctx context.Context, list []*corev1.Pod, fresh bool) (covering []*policyv1.PodDisruptionBudget, err error) {
	index, namespaces, seen := eviction.Index{}, sets.New[string](), sets.New[*policyv1.PodDisruptionBudget]()
	for _, pod := range list {
		if !namespaces.Has(pod.Namespace) {
			namespaces.Insert(pod.Namespace)
			budgets, err := kube.PodDisruptionBudgetKind.List(ctx, ps.reader, plan.Query{Namespace: pod.Namespace, Fresh: fresh})
			if err != nil {
				return nil, err
			}
			index.Add(budgets...)
		}
		for _, budget := range index.Covering(pod) {
			if !seen.Has(budget) {
				covering, seen = append(covering, budget), seen.Insert(budget)
			}
		}
	}
	return covering, nil
}

// readableOwner keeps to the kinds in Info, so that the planner needs no wildcard right.
func readableOwner(gvk schema.GroupVersionKind) (plan.Object, bool) {
	for _, kind := range []plan.KindInfo{
		kube.ReplicaSetKind.KindInfo, kube.StatefulSetKind.KindInfo, kube.DeploymentKind.KindInfo, kube.JobKind.KindInfo, kusion.CollaSetKind.KindInfo,
	} {
		if kind.GVK == gvk {
			return kind.New(), true
		}
	}
	return nil, false
}
