package statefulset

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// While a set is created again, its owner also owns all that would be deleted with the
// set. Otherwise, if the owner were deleted in the meantime, that would stay for good.

// ownedForAnnotation holds the name of the set in whose place the owner owns an object. It
// tells that reference from one that the operator's author has added. It is stored.
const ownedForAnnotation = "kubeplan.io/owned-for"

// ownDependents gives the owner the set's pods and revisions, and the claims that go with the set.
func ownDependents(in Input, v view) (p plan.Plan) {
	for _, ordinal := range slices.Sorted(maps.Keys(v.pods)) {
		p.Add(own(in, kube.PodKind, v.pods[ordinal])...)
	}
	for _, revision := range v.revisions {
		p.Add(own(in, kube.ControllerRevisionKind, revision)...)
	}
	for _, name := range slices.Sorted(maps.Keys(v.claims)) {
		if claim := v.claims[name]; deletesClaims(v.set.Spec.PersistentVolumeClaimRetentionPolicy) && ownedBy(claim, v.set) {
			p.Add(own(in, kube.PersistentVolumeClaimKind, claim)...)
		}
	}
	return p
}

// disownDependents leaves them to the set again.
func disownDependents(in Input, v view) (p plan.Plan) {
	for i := range v.replicas {
		if pod := v.pods[v.first+i]; pod != nil && metav1.IsControlledBy(pod, v.set) {
			p.Add(disown(in, kube.PodKind, pod)...)
		}
	}
	for _, revision := range v.revisions {
		if metav1.IsControlledBy(revision, v.set) {
			p.Add(disown(in, kube.ControllerRevisionKind, revision)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.claims)) {
		claim := v.claims[name]
		// The controller adopts only the claims of its pods, and so not those that a scale-in has kept.
		var adopters []metav1.OwnerReference
		if deletesClaims(v.set.Spec.PersistentVolumeClaimRetentionPolicy) && metav1.GetControllerOfNoCopy(claim) == nil && !ownedBy(claim, v.set) {
			adopters = append(adopters, kube.StatefulSetKind.ControllerRef(v.set))
			adopters[0].BlockOwnerDeletion = nil // That would take a right to the set's finalizers.
		}
		p.Add(disown(in, kube.PersistentVolumeClaimKind, claim, adopters...)...)
	}
	return p
}

// besides leaves out the steps on objects that the other plan writes.
func besides(others, p plan.Plan) plan.Plan {
	p.Steps = slices.DeleteFunc(p.Steps, func(step plan.Step) bool {
		return slices.ContainsFunc(others.Steps, func(other plan.Step) bool { return other.Ref == step.Ref })
	})
	return p
}

// retainClaims takes the claims from the owner as soon as the policy has turned to Retain,
// since a refusal or a pause can hold the set's deletion or creation for long.
func retainClaims(in Input, v view) (p plan.Plan) {
	policy := cmp.Or(in.Desired.Spec.PersistentVolumeClaimRetentionPolicy, storedOtherFields(in.Status).Retention)
	if v.running() {
		policy = v.set.Spec.PersistentVolumeClaimRetentionPolicy
	}
	if !deletesClaims(policy) {
		for _, name := range slices.Sorted(maps.Keys(v.claims)) {
			p.Add(disown(in, kube.PersistentVolumeClaimKind, v.claims[name])...)
		}
	}
	return p
}

func deletesClaims(policy *appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy) bool {
	return policy != nil && policy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

func own[T plan.Object](in Input, kind plan.Kind[T], obj T) []plan.Step {
	if obj.GetDeletionTimestamp() != nil || ownedBy(obj, in.Owner) {
		return nil
	}
	ref := in.ownerRef()
	ref.Controller, ref.BlockOwnerDeletion = nil, nil
	after := obj.DeepCopyObject().(T)
	after.SetOwnerReferences(append(after.GetOwnerReferences(), ref))
	after.SetAnnotations(labels.Merge(after.GetAnnotations(), labels.Set{ownedForAnnotation: in.Desired.Name}))
	step := kind.Patch(obj, after).Because(ReasonRecreating, "let %s %s own it while the set is created again", ref.Kind, ref.Name)
	return []plan.Step{step.InLane(lane(step.Ref))}
}

// disown undoes [own], and adds the adopters in the same write.
func disown[T plan.Object](in Input, kind plan.Kind[T], obj T, adopters ...metav1.OwnerReference) []plan.Step {
	if obj.GetDeletionTimestamp() != nil || !ownedFor(obj, in.Desired.Name) {
		return nil
	}
	after := obj.DeepCopyObject().(T)
	after.SetOwnerReferences(append(withoutOwners(after.GetOwnerReferences(), in.ownerRef()), adopters...))
	annotations := after.GetAnnotations()
	delete(annotations, ownedForAnnotation)
	after.SetAnnotations(annotations)
	step := kind.Patch(obj, after).Because(ReasonRecreating, "leave it to the set alone again")
	return []plan.Step{step.InLane(lane(step.Ref))}
}

func ownedFor(obj metav1.Object, set string) bool {
	return obj.GetAnnotations()[ownedForAnnotation] == set
}

func ownedBy(obj, owner metav1.Object) bool {
	return slices.ContainsFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
}

func withoutOwners(refs []metav1.OwnerReference, owners ...metav1.OwnerReference) []metav1.OwnerReference {
	return slices.DeleteFunc(slices.Clone(refs), func(ref metav1.OwnerReference) bool {
		return slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return owner.UID == ref.UID })
	})
}
