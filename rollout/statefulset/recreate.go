package statefulset

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// recreate deletes the set and leaves its pods, since claim templates are immutable. The
// next call finds no set, and creates it with what the status has noted of this one.
func recreate(in Input, v view, status Status, others plan.Plan) (p plan.Plan) {
	stored := in.Status
	switch {
	case in.Paused:
		p.Wait(in.setRef(), rollout.ReasonPaused, "it takes the larger claim templates once the pause ends")
	// While there is no set, no pod that is stopped comes back.
	case slices.ContainsFunc(others.Steps, func(step plan.Step) bool {
		return step.Ref.GVK == kube.PodKind.GVK || step.Ref.GVK == kube.StatefulSetKind.GVK
	}), v.history.templates[status.Revision] == nil:
		p.Wait(in.setRef(), ReasonRecreating, "it takes the larger claim templates between two other steps")
	case stored.Replicas != status.Replicas, stored.Revision != status.Revision, stored.Template != status.Template,
		stored.OtherFields != status.OtherFields, turn(stored.Progress) != turn(status.Progress):
		awaitRecord(&p, in, "the set is created again")
	default:
		if p = ownPods(in, v); len(p.Steps) > 0 {
			return p
		}
		step := kube.StatefulSetKind.Delete(v.set).InLane(lane(in.setRef())).Because(ReasonRecreating, "create it again with larger claim templates; its pods run on")
		step.Propagation = metav1.DeletePropagationOrphan
		p.Add(step)
	}
	return p
}

// ownPods makes the owner an owner of the pods too. Otherwise, if it were deleted while
// there is no set, they would run on for good.
func ownPods(in Input, v view) (p plan.Plan) {
	ref := in.ownerRef()
	ref.Controller, ref.BlockOwnerDeletion = nil, nil
	for _, ordinal := range slices.Sorted(maps.Keys(v.pods)) {
		if pod := v.pods[ordinal]; pod.DeletionTimestamp == nil && !ownedBy(pod, in.Owner) {
			step := withOwners(pod, append(slices.Clone(pod.OwnerReferences), ref))
			p.Add(step.Because(ReasonRecreating, "let %s %s own it while the set is created again", ref.Kind, ref.Name))
		}
	}
	return p
}

// disownPods undoes [ownPods] for the pods that the set controls, unless another step writes them.
func disownPods(in Input, v view, others plan.Plan) (p plan.Plan) {
	for i := range v.replicas {
		pod := v.pods[v.first+i]
		if pod == nil || pod.DeletionTimestamp != nil || !ownedBy(pod, in.Owner) || !metav1.IsControlledBy(pod, v.set) {
			continue
		}
		step := withOwners(pod, withoutOwners(pod.OwnerReferences, in.ownerRef()))
		if !slices.ContainsFunc(others.Steps, func(other plan.Step) bool { return other.Ref == step.Ref }) {
			p.Add(step.Because(ReasonRecreating, "leave it to the set alone again"))
		}
	}
	return p
}

func ownedBy(pod *corev1.Pod, owner plan.Object) bool {
	return slices.ContainsFunc(pod.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
}

func withOwners(pod *corev1.Pod, refs []metav1.OwnerReference) plan.Step {
	after := *pod
	after.OwnerReferences = refs
	step := kube.PodKind.Patch(pod, &after)
	return step.InLane(lane(step.Ref))
}

// otherFields is what a set has beyond Desired, outside its pod template. It is stored.
type otherFields struct {
	Labels               map[string]string                                       `json:"labels,omitempty"`
	Annotations          map[string]string                                       `json:"annotations,omitempty"`
	OwnerReferences      []metav1.OwnerReference                                 `json:"ownerReferences,omitempty"`
	MinReadySeconds      int32                                                   `json:"minReadySeconds,omitempty"`
	RevisionHistoryLimit *int32                                                  `json:"revisionHistoryLimit,omitempty"`
	Retention            *appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
}

// otherFieldsOf returns them as JSON.
func otherFieldsOf(live *appsv1.StatefulSet, in Input) string {
	// This has the annotation in which Apply keeps its record, too.
	own := kube.StatefulSetKind.Apply(nil, manifestOf(in)).After.(*appsv1.StatefulSet)
	beyond := func(all, own map[string]string) map[string]string {
		rest := maps.Clone(all)
		maps.DeleteFunc(rest, func(key, _ string) bool { return labels.Set(own).Has(key) })
		return rest
	}
	fields := otherFields{Labels: beyond(live.Labels, own.Labels), Annotations: beyond(live.Annotations, own.Annotations)}
	fields.OwnerReferences = withoutOwners(live.OwnerReferences, own.OwnerReferences...)
	if own.Spec.MinReadySeconds == 0 {
		fields.MinReadySeconds = live.Spec.MinReadySeconds
	}
	if own.Spec.RevisionHistoryLimit == nil {
		fields.RevisionHistoryLimit = live.Spec.RevisionHistoryLimit
	}
	if own.Spec.PersistentVolumeClaimRetentionPolicy == nil {
		fields.Retention = live.Spec.PersistentVolumeClaimRetentionPolicy
	}
	text, _ := json.Marshal(fields) // It holds only texts and numbers.
	return string(text)
}

// restoreOtherFields gives a new set those that it does not set itself.
func restoreOtherFields(set *appsv1.StatefulSet, stored string) {
	var fields otherFields
	if json.Unmarshal([]byte(stored), &fields) != nil {
		return
	}
	set.Labels, set.Annotations = labels.Merge(fields.Labels, set.Labels), labels.Merge(fields.Annotations, set.Annotations)
	set.OwnerReferences = append(set.OwnerReferences, withoutOwners(fields.OwnerReferences, set.OwnerReferences...)...)
	set.Spec.MinReadySeconds = cmp.Or(set.Spec.MinReadySeconds, fields.MinReadySeconds)
	set.Spec.RevisionHistoryLimit = cmp.Or(set.Spec.RevisionHistoryLimit, fields.RevisionHistoryLimit)
	set.Spec.PersistentVolumeClaimRetentionPolicy = cmp.Or(set.Spec.PersistentVolumeClaimRetentionPolicy, fields.Retention)
}

func withoutOwners(refs []metav1.OwnerReference, owners ...metav1.OwnerReference) []metav1.OwnerReference {
	return slices.DeleteFunc(slices.Clone(refs), func(ref metav1.OwnerReference) bool {
		return slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return owner.UID == ref.UID })
	})
}
