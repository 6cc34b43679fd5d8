package collaset

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// snapshot is a set and its pods as they were read, with the means to read more.
type snapshot struct {
	ctx    context.Context
	reader plan.Reader
	// err is the first read error, which voids the plan.
	err error

	now time.Time
	// previous is as in [plan.Request].
	previous []plan.Result
	// previousResizes holds its resizes by pod name. It is filled when needed.
	previousResizes map[string][]plan.Result
	ref             plan.Ref
	// stored is the set as read, and set a copy with defaults.
	stored, set *kusion.CollaSet
	selector    labels.Selector
	pods        []*corev1.Pod
	// states lines up with pods.
	states []podState
	// propagated says that the set has a Karmada binding.
	propagated bool
}

func (s *snapshot) readPods(q plan.Query) {
	q.Owner = s.set.UID
	owned := list(s, kube.PodKind, q)
	s.pods, s.states = make([]*corev1.Pod, 0, len(owned)), make([]podState, 0, len(owned))
	for _, pod := range owned {
		if s.controls(pod) {
			s.pods, s.states = append(s.pods, pod), append(s.states, stateOf(pod))
		}
	}
}

func (s *snapshot) controls(obj metav1.Object) bool { return metav1.IsControlledBy(obj, s.set) }

// list reads objects of the set's namespace. After an error it reads none, and
// the plan is thrown away.
func list[T plan.Object](s *snapshot, kind plan.Kind[T], q plan.Query) []T {
	if s.err != nil {
		return nil
	}
	q.Namespace = s.set.Namespace
	objects, err := kind.List(s.ctx, s.reader, q)
	s.err = err
	return objects
}

// get reads the object that a query names, or returns nil.
func get[T plan.Object](s *snapshot, kind plan.Kind[T], q plan.Query) (obj T) {
	if q.Name != "" {
		if objects := list(s, kind, q); len(objects) > 0 {
			obj = objects[0]
		}
	}
	return obj
}

// vacant reports whether the ID has no live pod, confirming it past the cache.
func (s *snapshot) vacant(u *unit) bool {
	if u.pod != nil || u.unsettled {
		return false
	}
	if !u.confirmed && !u.isNew {
		u.confirmed = true
		// An entry of another controller's may have no name to look for.
		q := plan.Query{Fresh: true, Name: u.data[keyPodName]}
		if q.Name == "" {
			q.Labels = labels.SelectorFromSet(labels.Set{kusion.PodInstanceIDLabelKey: u.idText()})
		}
		q.Owner = s.set.UID
		for _, pod := range list(s, kube.PodKind, q) {
			u.unsettled = u.unsettled || s.controls(pod) && !u.sees(pod)
		}
	}
	return !u.unsettled
}

// gone reports whether the ID has no pod at all, confirming it past the cache.
func (s *snapshot) gone(u *unit) bool { return len(u.dying) == 0 && s.vacant(u) }

// current reports whether a pod is still as the view shows it.
func (s *snapshot) current(pod *corev1.Pod) bool {
	fresh := get(s, kube.PodKind, plan.Query{Name: pod.Name, Fresh: true})
	return fresh != nil && fresh.UID == pod.UID && fresh.ResourceVersion == pod.ResourceVersion
}

func (s *snapshot) stillOwn(pod *corev1.Pod) bool {
	fresh := get(s, kube.PodKind, plan.Query{Name: pod.Name, Fresh: true})
	return fresh != nil && fresh.UID == pod.UID && pods.Live(fresh) && s.controls(fresh)
}

// changedPods names the set's pods that were written, made or deleted after the view was taken.
func (s *snapshot) changedPods() sets.Set[string] {
	seen := make(map[string]string, len(s.pods))
	for _, pod := range s.pods {
		seen[pod.Name] = pod.ResourceVersion
	}
	changed := sets.New[string]()
	for _, pod := range list(s, kube.PodKind, plan.Query{Owner: s.set.UID, Fresh: true, MetadataOnly: true}) {
		if s.controls(pod) && seen[pod.Name] != pod.ResourceVersion {
			changed.Insert(pod.Name)
		}
		delete(seen, pod.Name)
	}
	return changed.Union(sets.KeySet(seen))
}

func (s *snapshot) byLabel() bool { return s.set.Spec.UpdateStrategy.RollingUpdate.ByLabel != nil }

// updateQuota is how many units the partition lets have the updated revision.
func (s *snapshot) updateQuota() int {
	return max(int(*s.set.Spec.Replicas)-int(*s.set.Spec.UpdateStrategy.RollingUpdate.ByPartition.Partition), 0)
}

func (s *snapshot) namesBySequence() bool {
	return s.set.Spec.NamingStrategy.PodNamingSuffixPolicy == kusion.PodNamingSuffixPolicyPersistentSequence
}
