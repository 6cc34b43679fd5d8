package statefulset

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// view is what the cluster holds for a set.
type view struct {
	// set is nil if there is none. It is foreign unless the owner controls it.
	set     *appsv1.StatefulSet
	foreign bool
	// name, first and replicas give the members that the set has, or had. It is to have wanted.
	name                    string
	first, replicas, wanted int

	revisions []*appsv1.ControllerRevision
	history   history
	pods      map[int]*corev1.Pod
	// nodes holds those of the pods' nodes that are cordoned or give a group.
	nodes map[string]*corev1.Node
	// stranded is set for the ordinal of a released pod whose successor could run nowhere.
	stranded map[int]bool
	// claims holds those of the members, and those that the set owns or owned.
	claims  map[string]*corev1.PersistentVolumeClaim
	classes []*storagev1.StorageClass
	budgets []*policyv1.PodDisruptionBudget
}

func readView(ctx context.Context, r, cached plan.Reader, in Input) (v view, err error) {
	namespace := in.Desired.Namespace
	v.name = in.Desired.Name
	v.set, _, err = kube.StatefulSetKind.Get(ctx, r, namespace, v.name)
	if err != nil {
		return v, err
	}
	spec := &in.Desired.Spec
	v.replicas = int(ptr.Deref(spec.Replicas, 1))
	if v.set != nil {
		v.foreign = !metav1.IsControlledBy(v.set, in.Owner)
		spec = &v.set.Spec
		v.replicas = int(ptr.Deref(spec.Replicas, 1))
	} else if in.Status.Revision != "" {
		v.replicas = max(int(in.Status.Replicas), 0)
	}
	v.first, v.wanted = firstOrdinal(spec), int(ptr.Deref(in.Desired.Spec.Replicas, int32(v.replicas)))
	if v.replicas > maxReplicas {
		return v, fmt.Errorf("%s has %d replicas, and the limit is %d: scale it down", in.setRef(), v.replicas, maxReplicas)
	}

	selected := plan.Query{Namespace: namespace, Labels: match.Selector(spec.Selector)}
	if err := v.readPods(ctx, r, selected); err != nil {
		return v, err
	}
	revisions, err := kube.ControllerRevisionKind.List(ctx, r, selected)
	if err != nil {
		return v, err
	}
	v.revisions = slices.DeleteFunc(revisions, func(revision *appsv1.ControllerRevision) bool { return !v.mayOwn(revision) })
	v.history = newHistory(v.revisions, v.set, in.Status)
	claimReader := cached
	if in.Status.OtherFields != "" {
		// The set may be deleted once its claims have their owner.
		claimReader = r
	}
	if err := v.readClaims(ctx, claimReader, namespace, spec); err != nil || !v.running() {
		return v, err
	}
	if err := v.readNodes(ctx, cached, in); err != nil {
		return v, err
	}
	if err := v.readStranded(ctx, r, cached); err != nil {
		return v, err
	}
	if len(v.claims) > 0 {
		if v.classes, err = kube.StorageClassKind.List(ctx, cached, plan.Query{}); err != nil {
			return v, err
		}
	}
	name, podLabels := budgetName(v.name), labels.Set(spec.Template.Labels)
	v.budgets, err = kube.PodDisruptionBudgetKind.List(ctx, cached, plan.Query{
		Namespace: namespace,
		Where: kube.PodDisruptionBudgetKind.Where(func(budget *policyv1.PodDisruptionBudget) bool {
			return budget.Name == name || match.Selector(budget.Spec.Selector).Matches(podLabels)
		}),
	})
	return v, err
}

func (v *view) readPods(ctx context.Context, r plan.Reader, selected plan.Query) error {
	pods, err := kube.PodKind.List(ctx, r, selected)
	v.pods = make(map[int]*corev1.Pod, len(pods))
	for _, pod := range pods {
		if ordinal, ok := v.ordinalOf(pod.Name); ok && v.mayOwn(pod) {
			v.pods[ordinal] = pod
		}
	}
	return err
}

func (v *view) readNodes(ctx context.Context, r plan.Reader, in Input) error {
	grouped := in.GroupBy != ""
	if in.IgnoreDrains && !grouped {
		return nil
	}
	used := sets.New[string]()
	for _, pod := range v.pods {
		used.Insert(pod.Spec.NodeName)
	}
	nodes, err := kube.NodeKind.List(ctx, r, plan.Query{Where: kube.NodeKind.Where(func(node *corev1.Node) bool {
		return used.Has(node.Name) && (grouped || len(cordons(node)) > 0)
	})})
	v.nodes = byName(nodes)
	return err
}

func (v *view) readClaims(ctx context.Context, r plan.Reader, namespace string, spec *appsv1.StatefulSetSpec) error {
	if len(spec.VolumeClaimTemplates) == 0 {
		return nil
	}
	names := sets.New[string]()
	for _, template := range spec.VolumeClaimTemplates {
		for i := range v.replicas {
			names.Insert(claimName(template.Name, v.memberName(v.first+i)))
		}
	}
	set, name := v.set, v.name
	claims, err := kube.PersistentVolumeClaimKind.List(ctx, r, plan.Query{Namespace: namespace, Where: func(claim plan.Object) bool {
		return names.Has(claim.GetName()) || ownedFor(claim, name) || set != nil && ownedBy(claim, set)
	}})
	v.claims = byName(claims)
	return err
}

// running reports whether the set is there, to stay, and ours to change.
func (v view) running() bool { return v.set != nil && v.set.DeletionTimestamp == nil && !v.foreign }

// observed reports whether the controller would make a pod from the template that the set has now.
func (v view) observed() bool {
	return v.running() && v.set.Status.ObservedGeneration >= v.set.Generation && v.set.Status.UpdateRevision != ""
}

// mayOwn takes in what an earlier set of the same name has left for adoption.
func (v view) mayOwn(obj metav1.Object) bool {
	controller := metav1.GetControllerOfNoCopy(obj)
	return controller == nil || match.NamesOwner(*controller, kube.StatefulSetKind.GVK, v.name)
}

func (v view) memberName(ordinal int) string { return v.name + "-" + strconv.Itoa(ordinal) }

func (v view) ordinalOf(name string) (ordinal int, ok bool) {
	ordinal, err := strconv.Atoi(strings.TrimPrefix(name, v.name+"-"))
	return ordinal, err == nil && ordinal >= 0 && name == v.memberName(ordinal)
}

func claimName(template, member string) string { return template + "-" + member }

func firstOrdinal(spec *appsv1.StatefulSetSpec) int {
	return int(ptr.Deref(spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
}

func byName[T metav1.Object](objects []T) map[string]T {
	named := make(map[string]T, len(objects))
	for _, obj := range objects {
		named[obj.GetName()] = obj
	}
	return named
}
