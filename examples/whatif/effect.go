package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/kubeplan/kubeplan/plan"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// effect is the difference between the cluster before the last change and at the end.
type effect struct {
	deletedData, deleted, restarted, moved, created, changed []entry
}

// entry is an object, and what there is to add of it.
type entry struct {
	ref  plan.Ref
	note string
}

// holdsData reports whether deleting an object of the kind destroys what no manifest can bring back.
func holdsData(ref plan.Ref) bool {
	return slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition.apiextensions.k8s.io"}, ref.GVK.GroupKind().String())
}

// isRecord reports whether objects of the kind are only where an engine keeps its state.
func isRecord(ref plan.Ref) bool {
	if ref.GVK == kube.NamespaceKind.GVK {
		return strings.HasPrefix(ref.Name, workapi.ExecutionSpacePrefix)
	}
	return slices.Contains([]string{
		"ControllerRevision", "ResourceContext", "ApplicationRevision", "DefinitionRevision", "ResourceTracker",
		"ResourceBinding", "ClusterResourceBinding", "PropagationBinding", "Work", "PropagationWork",
	}, ref.GVK.Kind)
}

func effectOf(before, after map[plan.Ref]plan.Object) (e effect) {
	// What is being deleted counts as gone: a claim waits only for its pod.
	leaving := func(_ plan.Ref, obj plan.Object) bool { return obj.GetDeletionTimestamp() != nil }
	before, after = maps.Clone(before), maps.Clone(after)
	maps.DeleteFunc(before, leaving)
	maps.DeleteFunc(after, leaving)

	var gone, made []plan.Ref
	for _, ref := range slices.SortedFunc(maps.Keys(before), plan.Ref.Compare) {
		was, is := before[ref], after[ref]
		switch {
		case isRecord(ref), was == is:
		case holdsData(ref) && is == nil:
			e.deletedData = append(e.deletedData, entry{ref, ""})
		case holdsData(ref) && was.GetUID() != is.GetUID():
			e.deletedData = append(e.deletedData, entry{ref, "made again, empty"})
		case is == nil:
			gone = append(gone, ref)
		case ref.GVK == kube.PodKind.GVK:
			e.addPod(ref, was, is)
		case was.GetUID() != is.GetUID():
			e.restarted = append(e.restarted, entry{ref, "deleted and made again"})
		case rollsItsPods(ref, was, is):
			e.restarted = append(e.restarted, entry{ref, "its pod template has changed"})
		case len(netChanges(ref, was, is)) > 0:
			e.changed = append(e.changed, entry{ref, ""})
		}
	}
	for _, ref := range slices.SortedFunc(maps.Keys(after), plan.Ref.Compare) {
		if before[ref] == nil && !isRecord(ref) {
			made = append(made, ref)
		}
	}
	e.pair(gone, made, before, after)
	return e
}

// pair tells what was only deleted or created from what took another object's place.
func (e *effect) pair(gone, made []plan.Ref, before, after map[plan.Ref]plan.Object) {
	// A pod takes the place of one of the same controller, and an object in one member that of its twin in another.
	role := func(ref plan.Ref, obj plan.Object) plan.Ref {
		if owner := controllerOf(ref, obj); ref.GVK == kube.PodKind.GVK && owner.Name != "" {
			return owner
		}
		if ref.Cluster != "" {
			ref.Cluster = "*"
		}
		return ref
	}
	successors := map[plan.Ref][]plan.Ref{}
	for _, ref := range made {
		successors[role(ref, after[ref])] = append(successors[role(ref, after[ref])], ref)
	}
	paired := map[plan.Ref]bool{}
	for _, ref := range gone {
		key := role(ref, before[ref])
		if len(successors[key]) == 0 {
			e.deleted = append(e.deleted, entry{ref, ""})
			continue
		}
		successor := successors[key][0]
		successors[key], paired[successor] = successors[key][1:], true
		if successor.Cluster != ref.Cluster {
			e.moved = append(e.moved, entry{ref, "to " + successor.Cluster})
		} else {
			e.addPod(ref, before[ref], after[successor])
		}
	}
	for _, ref := range made {
		if !paired[ref] {
			e.created = append(e.created, entry{ref, ""})
		}
	}
}

func (e *effect) addPod(ref plan.Ref, before, after plan.Object) {
	was, is := asPod(before), asPod(after)
	switch {
	case was.Spec.NodeName != is.Spec.NodeName && was.Spec.NodeName != "" && is.Spec.NodeName != "":
		e.moved = append(e.moved, entry{ref, fmt.Sprintf("from %s to %s", was.Spec.NodeName, is.Spec.NodeName)})
	case was.UID != is.UID:
		e.restarted = append(e.restarted, entry{ref, "replaced"})
	case hasRestarted(was, is):
		e.restarted = append(e.restarted, entry{ref, "in place"})
	case was.Spec.NodeName == is.Spec.NodeName && !equality.Semantic.DeepEqual(was.Spec, is.Spec):
		e.changed = append(e.changed, entry{ref, ""})
	}
}

func asPod(obj plan.Object) *corev1.Pod {
	pod, _ := kube.PodKind.From(obj) // The cluster in memory takes only valid pods.
	return pod
}

// rollsItsPods reports whether a change replaces the pods of a workload for which the
// cluster in memory makes none.
func rollsItsPods(ref plan.Ref, before, after plan.Object) bool {
	switch ref.GVK {
	case kube.DeploymentKind.GVK:
		was, _ := kube.DeploymentKind.From(before)
		is, _ := kube.DeploymentKind.From(after)
		runs := is.Spec.Replicas == nil || *is.Spec.Replicas > 0
		return runs && !is.Spec.Paused && !equality.Semantic.DeepEqual(was.Spec.Template, is.Spec.Template)
	case kube.DaemonSetKind.GVK:
		was, _ := kube.DaemonSetKind.From(before)
		is, _ := kube.DaemonSetKind.From(after)
		return is.Spec.UpdateStrategy.Type != "OnDelete" && !equality.Semantic.DeepEqual(was.Spec.Template, is.Spec.Template)
	}
	return false
}
