package collaset

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// summary is what many parts of a pass ask of every pod. In a large set, each visit to
// a pod misses the processor's cache, so it is all read in one.
type summary struct {
	of      *corev1.Pod
	version version
	// id is the instance ID on its label, or negative.
	id int

	live, terminating           bool
	scheduled, ready, available bool
	updating, scalingIn         bool
	toDelete, toReplace         bool
	// singledOut is set if a label asks to delete, replace or exclude it, or ties it to a pair.
	singledOut bool
}

func summaryOf(pod *corev1.Pod, spellings podrecord.Spellings) summary {
	s := summary{
		of: pod, version: readVersion(pod, spellings), id: -1,
		live: pods.Live(pod), terminating: pod.DeletionTimestamp != nil,
		scheduled: pods.Status(pod, corev1.PodScheduled) == corev1.ConditionTrue, ready: pods.Ready(pod), available: lifecycle.Available(pod),
		updating: updateOp.InProgress(pod), scalingIn: scaleInOp.InProgress(pod),
		toDelete: lifecycle.MarkedForDeletion(pod), toReplace: wantsReplacing(pod),
	}
	if id, ok := parseID(pod.Labels[kusion.PodInstanceIDLabelKey]); ok {
		s.id = id
	}
	s.singledOut = s.toDelete || s.toReplace || hasLabel(pod, replaceUpdateLabels...) ||
		hasLabel(pod, kusion.PodExcludeIndicationLabelKey, kusion.PodReplacePairNewId, kusion.PodReplacePairOriginName)
	return s
}

// summary returns that of the live pod, which is empty if there is none.
func (u *unit) summary() *summary {
	switch u.pod {
	case u.examined.of:
	case nil:
		u.examined = summary{}
	default:
		u.examined = summaryOf(u.pod, u.spellings)
	}
	return &u.examined
}

// ownPod is one of the set's pods, as read.
type ownPod struct {
	summary
	// selected is set if it still matches the set's selector.
	selected bool
}

func (s *pass) readPods(q plan.Query) {
	q.Owner = s.set.UID
	found, selector := list(s, kube.PodKind, q), s.selector()
	spellings := podrecord.Spellings{}
	s.pods = make([]ownPod, 0, len(found))
	for _, pod := range found {
		if s.controls(pod) {
			s.pods = append(s.pods, ownPod{summaryOf(pod, spellings), selector.Matches(labels.Set(pod.Labels))})
		}
	}
}
