package plantest

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// This file holds what the cluster remembers, for the stand-ins, of the objects that it was given.

func (s *store) pinIfStatusGiven(next, old *entry) {
	if claim, _ := typedAs(next, kube.PersistentVolumeClaimKind); claim != nil {
		was, _ := typedAs(old, kube.PersistentVolumeClaimKind)
		if claim.Status.Phase != "" && (was == nil || !semantic.Same(claim.Status, was.Status)) {
			s.pinned.Insert(claim.UID)
		}
	}
	var before corev1.PodStatus
	if was, _ := podOf(old); was != nil {
		before = was.Status
	}
	if pod, _ := podOf(next); pod != nil && !reflect.DeepEqual(pod.Status, before) && !onlyGatesDiffer(pod, before) {
		s.pinned.Insert(pod.UID)
	}
}

// onlyGatesDiffer reports whether someone only answered a running pod's readiness
// gates, to which the kubelet must still react.
func onlyGatesDiffer(pod *corev1.Pod, before corev1.PodStatus) bool {
	withoutGates := func(status corev1.PodStatus) corev1.PodStatus {
		status.Conditions = slices.DeleteFunc(slices.Clone(status.Conditions), func(c corev1.PodCondition) bool {
			return slices.Contains(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: c.Type})
		})
		return status
	}
	return before.Phase != "" && reflect.DeepEqual(withoutGates(pod.Status), withoutGates(before))
}

// containerRef names one run of a container.
type containerRef struct {
	pod      types.UID
	name, id string
}

// noteChange hands an object with a given status back to the stand-ins once its spec
// or a readiness gate changes. Of a pod it remembers the images until then.
func (s *store) noteChange(e *entry, next plan.Object) {
	if e.ref.GVK == kube.PersistentVolumeClaimKind.GVK && next.GetGeneration() != e.obj.GetGeneration() {
		s.pinned.Delete(next.GetUID())
	}
	was, _ := podOf(e)
	pod, _ := podOf(&entry{ref: e.ref, obj: next})
	if was == nil || pod == nil {
		return
	}
	gateMoved := slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return pods.Status(pod, gate.ConditionType) != pods.Status(was, gate.ConditionType)
	})
	if gateMoved {
		s.pinned.Delete(pod.UID)
	}
	if pod.Generation == was.Generation || semantic.Same(pod.Spec, was.Spec) {
		return
	}
	s.pinned.Delete(pod.UID)
	for _, c := range allContainers(was) {
		ref := containerRef{was.UID, c.Name, pods.ContainerStatus(was, c.Name).ContainerID}
		if _, known := s.startedFrom[ref]; !known {
			s.startedFrom[ref] = c.Image
		}
	}
}

// givens answers the stand-ins about objects from outside.
type givens struct {
	stores map[string]*store
	// loaded holds the objects as Load was given them.
	loaded map[types.UID]*entry
}

func (g givens) keepsStatus(obj plan.Object) bool {
	for _, s := range g.stores {
		if s.pinned.Has(obj.GetUID()) {
			return true
		}
	}
	return false
}

func (g givens) isPinned(pod *corev1.Pod) bool { return g.keepsStatus(pod) }

// asLoaded returns an object as Load was given it, or nil if it was created here.
func (g givens) asLoaded(uid types.UID) *entry { return g.loaded[uid] }

func (g givens) startedFrom(pod *corev1.Pod, container string) (image string, known bool) {
	ref := containerRef{pod.UID, container, pods.ContainerStatus(pod, container).ContainerID}
	for _, s := range g.stores {
		if image, known := s.startedFrom[ref]; known {
			return image, true
		}
	}
	return "", false
}
