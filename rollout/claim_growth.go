package rollout

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
)

// ClaimState is how a claim stands to the size that it should have.
type ClaimState string

// The states of a claim.
const (
	// ClaimGrown means that the claim has the size, or more.
	ClaimGrown ClaimState = "Grown"
	// ClaimGrowing means that it is on its way there.
	ClaimGrowing ClaimState = "Growing"
	// ClaimCannotGrow means that it stays too small until a person acts.
	ClaimCannotGrow ClaimState = "CannotGrow"
)

// Reasons of a [ClaimGrowth].
const (
	// ReasonClaimGrowing goes with the write of a new size, and with the wait for the storage driver.
	ReasonClaimGrowing plan.Reason = "ClaimGrowing"
	// ReasonClaimNotBound holds a claim that can grow only once it has a volume.
	ReasonClaimNotBound plan.Reason = "ClaimNotBound"
	// ReasonFileSystemResizePending holds a claim whose volume has grown, until a kubelet grows its file system.
	ReasonFileSystemResizePending plan.Reason = "FileSystemResizePending"
	// ReasonClaimNotExpandable means that the claim has no StorageClass that allows expansion.
	ReasonClaimNotExpandable plan.Reason = "ClaimNotExpandable"
	// ReasonExpansionInfeasible means that the storage driver has given up.
	ReasonExpansionInfeasible plan.Reason = "ExpansionInfeasible"
	// ReasonClaimLarger reports a claim that asks for more than the size. No claim shrinks.
	ReasonClaimLarger plan.Reason = "ClaimLarger"
)

// ReasonClaimDiffers warns of an edit of a claim template that existing claims do not follow.
const ReasonClaimDiffers plan.Reason = "ClaimDiffers"

// ClaimGrowthInput is what [PlanClaimGrowth] decides from.
type ClaimGrowthInput struct {
	_     base.Room
	Claim *corev1.PersistentVolumeClaim
	// Size is the storage that the claim should request.
	Size resource.Quantity
	// Classes holds the claim's StorageClass, if that exists. It is looked at only
	// while the claim requests less than Size.
	Classes []*storagev1.StorageClass

	// RemountAfter is for drivers that cannot grow a file system in use, which the API does not
	// show: how long to wait for that before asking for a new pod. Zero means never.
	// It needs Now, and the Pod that mounts the claim.
	RemountAfter time.Duration
	Now          time.Time
	Pod          *corev1.Pod
}

// ClaimGrowth is the state of a claim, and the write that takes it further.
type ClaimGrowth struct {
	_     base.Room
	State ClaimState
	// Reason and Message are empty for a claim that has just the size.
	Reason  plan.Reason
	Message string
	// Next, if not nil, is what to patch the claim to.
	Next *corev1.PersistentVolumeClaim
	// Remount asks for a new pod in the place of Pod. A restart of its containers mounts nothing anew.
	Remount bool
	// WakeAt is when RemountAfter passes.
	WakeAt time.Time
}

// PlanClaimGrowth takes a claim towards a size, without deleting it. It has grown
// when its capacity is at least that size.
//
// A request is lowered only to mend an expansion that the driver found infeasible, and
// Kubernetes allows that only to a size above the claim's capacity.
func PlanClaimGrowth(in ClaimGrowthInput) ClaimGrowth {
	claim := in.Claim
	request, capacity := claim.Spec.Resources.Requests.Storage(), claim.Status.Capacity.Storage()
	raises, enough := in.Size.Cmp(*request) > 0, capacity.Cmp(in.Size) >= 0
	lowers := in.Size.Cmp(*request) < 0
	mends := lowers && !enough && expansionStatus(claim) == corev1.PersistentVolumeClaimControllerResizeInfeasible
	bound := claim.Status.Phase == corev1.ClaimBound
	whyNot := whyNotExpandable(claim, in.Classes)
	switch {
	case mends, raises && bound && whyNot == "":
		return requestSize(claim, in.Size)
	case lowers && (enough || !bound):
		return ClaimGrowth{State: ClaimGrown, Reason: ReasonClaimLarger, Message: fmt.Sprintf("it requests more than %s, and no claim can shrink", &in.Size)}
	case enough, !raises && !bound:
		return ClaimGrowth{State: ClaimGrown}
	case !bound:
		return ClaimGrowth{State: ClaimGrowing, Reason: ReasonClaimNotBound, Message: fmt.Sprintf("it can grow to %s only once it is bound", &in.Size)}
	case raises:
		return ClaimGrowth{State: ClaimCannotGrow, Reason: ReasonClaimNotExpandable, Message: fmt.Sprintf("it cannot grow to %s: %s", &in.Size, whyNot)}
	}
	return awaitExpansion(in)
}

func requestSize(claim *corev1.PersistentVolumeClaim, size resource.Quantity) ClaimGrowth {
	next := claim.DeepCopy()
	if next.Spec.Resources.Requests == nil {
		next.Spec.Resources.Requests = corev1.ResourceList{}
	}
	next.Spec.Resources.Requests[corev1.ResourceStorage] = size
	return ClaimGrowth{State: ClaimGrowing, Reason: ReasonClaimGrowing, Next: next, Message: fmt.Sprintf("grow it from %s to %s", claim.Status.Capacity.Storage(), &size)}
}

// whyNotExpandable follows the API server's admission of a larger size, and returns "" if that passes.
func whyNotExpandable(claim *corev1.PersistentVolumeClaim, classes []*storagev1.StorageClass) string {
	name, annotated := claim.Annotations[corev1.BetaStorageClassAnnotation]
	if !annotated {
		name = ptr.Deref(claim.Spec.StorageClassName, "")
	}
	i := slices.IndexFunc(classes, func(class *storagev1.StorageClass) bool { return class.Name == name })
	switch {
	case name == "":
		return "it has no StorageClass"
	case i < 0:
		return "StorageClass " + name + " does not exist"
	case !ptr.Deref(classes[i].AllowVolumeExpansion, false):
		return "StorageClass " + name + " does not set allowVolumeExpansion"
	}
	return ""
}

func expansionStatus(claim *corev1.PersistentVolumeClaim) corev1.ClaimResourceStatus {
	return claim.Status.AllocatedResourceStatuses[corev1.ResourceStorage]
}

// awaitExpansion judges a bound claim whose request is above its capacity.
func awaitExpansion(in ClaimGrowthInput) ClaimGrowth {
	claim, request := in.Claim, in.Claim.Spec.Resources.Requests.Storage()
	fault := ""
	if condition := claimCondition(claim, corev1.PersistentVolumeClaimControllerResizeError, corev1.PersistentVolumeClaimNodeResizeError); condition != nil {
		fault = ": " + brief.Message(condition.Message)
	}
	// The controller's verdict on another size says nothing about this one.
	attempted := claim.Status.AllocatedResources.Storage()
	status, judged := expansionStatus(claim), attempted.IsZero() || attempted.Equal(*request)
	if status == corev1.PersistentVolumeClaimNodeResizeInfeasible || status == corev1.PersistentVolumeClaimControllerResizeInfeasible && judged {
		return ClaimGrowth{State: ClaimCannotGrow, Reason: ReasonExpansionInfeasible, Message: fmt.Sprintf("its storage driver cannot grow it to %s%s", request, fault)}
	}
	pending := claimCondition(claim, corev1.PersistentVolumeClaimFileSystemResizePending)
	if pending == nil {
		return ClaimGrowth{State: ClaimGrowing, Reason: ReasonClaimGrowing, Message: fmt.Sprintf("its storage driver has yet to grow it to %s%s", request, fault)}
	}
	growth := ClaimGrowth{State: ClaimGrowing, Reason: ReasonFileSystemResizePending, Message: "its file system grows once a pod mounts it for writing" + fault}
	// A pod made since then has mounted it anew, so yet another would not help.
	if in.RemountAfter > 0 && in.Pod != nil && !in.Pod.CreationTimestamp.After(pending.LastTransitionTime.Time) {
		end := pending.LastTransitionTime.Add(in.RemountAfter)
		growth.Remount = !in.Now.Before(end)
		if !growth.Remount {
			growth.WakeAt = end
		}
	}
	return growth
}

// claimCondition returns the first true condition of one of these types, or nil.
func claimCondition(claim *corev1.PersistentVolumeClaim, kinds ...corev1.PersistentVolumeClaimConditionType) *corev1.PersistentVolumeClaimCondition {
	for i := range claim.Status.Conditions {
		if c := &claim.Status.Conditions[i]; c.Status == corev1.ConditionTrue && slices.Contains(kinds, c.Type) {
			return c
		}
	}
	return nil
}
