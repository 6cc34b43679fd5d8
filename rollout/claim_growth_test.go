package rollout_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
)

type claimEdit func(*corev1.PersistentVolumeClaim)

func boundClaim(request, capacity string, edits ...claimEdit) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{}
	claim.Spec.StorageClassName = ptr.To("disk")
	claim.Spec.Resources.Requests = corev1.ResourceList{"storage": resource.MustParse(request)}
	claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: corev1.ResourceList{"storage": resource.MustParse(capacity)}}
	for _, edit := range edits {
		edit(claim)
	}
	return claim
}

func storageClasses() []*storagev1.StorageClass {
	return []*storagev1.StorageClass{{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, AllowVolumeExpansion: ptr.To(true)}, {ObjectMeta: metav1.ObjectMeta{Name: "fixed"}}}
}

func withClaimCondition(kind corev1.PersistentVolumeClaimConditionType) claimEdit {
	return func(c *corev1.PersistentVolumeClaim) {
		c.Status.Conditions = []corev1.PersistentVolumeClaimCondition{{Type: kind, Status: corev1.ConditionTrue, Message: "out of disks", LastTransitionTime: metav1.NewTime(resizeBegan)}}
	}
}

func TestPlanClaimGrowth(t *testing.T) {
	class := func(name string) claimEdit {
		return func(c *corev1.PersistentVolumeClaim) { c.Spec.StorageClassName = &name }
	}
	unbound := func(c *corev1.PersistentVolumeClaim) {
		c.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimPending}
	}
	annotated := func(c *corev1.PersistentVolumeClaim) {
		c.Annotations = map[string]string{corev1.BetaStorageClassAnnotation: "fixed"}
	}
	infeasible := func(size string) claimEdit {
		return func(c *corev1.PersistentVolumeClaim) {
			c.Status.AllocatedResources = corev1.ResourceList{"storage": resource.MustParse(size)}
			c.Status.AllocatedResourceStatuses = map[corev1.ResourceName]corev1.ClaimResourceStatus{"storage": corev1.PersistentVolumeClaimControllerResizeInfeasible}
		}
	}
	fault := withClaimCondition(corev1.PersistentVolumeClaimControllerResizeError)
	const grown, growing, cannot = rollout.ClaimGrown, rollout.ClaimGrowing, rollout.ClaimCannotGrow
	// Each claim should have 20Gi.
	tests := map[string]struct {
		claim   *corev1.PersistentVolumeClaim
		state   rollout.ClaimState
		reason  plan.Reason
		message string
		writes  bool
	}{
		"has the size":               {claim: boundClaim("20480Mi", "20Gi"), state: grown},
		"the driver rounded up":      {claim: boundClaim("20Gi", "32Gi"), state: grown},
		"its fixed volume suffices":  {claim: boundClaim("10Gi", "32Gi", class("fixed")), state: grown},
		"new, and not bound yet":     {claim: boundClaim("20Gi", "0", unbound), state: grown},
		"too small":                  {claim: boundClaim("10Gi", "10Gi"), state: growing, reason: rollout.ReasonClaimGrowing, message: "from 10Gi to 20Gi", writes: true},
		"too small and not bound":    {claim: boundClaim("10Gi", "0", unbound), state: growing, reason: rollout.ReasonClaimNotBound},
		"the driver is at work":      {claim: boundClaim("20Gi", "10Gi"), state: growing, reason: rollout.ReasonClaimGrowing},
		"a fault may pass":           {claim: boundClaim("20Gi", "10Gi", fault), state: growing, reason: rollout.ReasonClaimGrowing, message: "out of disks"},
		"the file system is next":    {claim: boundClaim("20Gi", "10Gi", withClaimCondition(corev1.PersistentVolumeClaimFileSystemResizePending)), state: growing, reason: rollout.ReasonFileSystemResizePending},
		"the class forbids it":       {claim: boundClaim("10Gi", "10Gi", class("fixed")), state: cannot, reason: rollout.ReasonClaimNotExpandable, message: "fixed does not set allowVolumeExpansion"},
		"the annotation's class":     {claim: boundClaim("10Gi", "10Gi", annotated), state: cannot, reason: rollout.ReasonClaimNotExpandable, message: "fixed"},
		"the class is gone":          {claim: boundClaim("10Gi", "10Gi", class("old")), state: cannot, reason: rollout.ReasonClaimNotExpandable, message: "old does not exist"},
		"no class":                   {claim: boundClaim("10Gi", "10Gi", class("")), state: cannot, reason: rollout.ReasonClaimNotExpandable, message: "no StorageClass"},
		"the driver has given up":    {claim: boundClaim("20Gi", "10Gi", infeasible("20Gi"), fault), state: cannot, reason: rollout.ReasonExpansionInfeasible, message: "out of disks"},
		"a mistyped size is mended":  {claim: boundClaim("20Ti", "10Gi", infeasible("20Ti")), state: growing, reason: rollout.ReasonClaimGrowing, writes: true},
		"the verdict on that is old": {claim: boundClaim("20Gi", "10Gi", infeasible("20Ti")), state: growing, reason: rollout.ReasonClaimGrowing},
		"it cannot be wholly undone": {claim: boundClaim("20Ti", "20Gi", infeasible("20Ti")), state: grown, reason: rollout.ReasonClaimLarger},
		"never shrinks":              {claim: boundClaim("30Gi", "30Gi"), state: grown, reason: rollout.ReasonClaimLarger},
		"someone asked for more":     {claim: boundClaim("30Gi", "10Gi"), state: growing, reason: rollout.ReasonClaimGrowing, message: "30Gi"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			before := tc.claim.DeepCopy()
			got := rollout.PlanClaimGrowth(rollout.ClaimGrowthInput{Claim: tc.claim, Size: resource.MustParse("20Gi"), Classes: storageClasses()})
			assert.Equal(t, tc.state, got.State)
			assert.Equal(t, tc.reason, got.Reason)
			assert.Contains(t, got.Message, tc.message)
			assert.Equal(t, tc.writes, got.Next != nil && got.Next.Spec.Resources.Requests.Storage().String() == "20Gi")
			assert.Equal(t, before, tc.claim)
		})
	}
}

func TestClaimGrowthAsksForARemount(t *testing.T) {
	tests := map[string]struct {
		after, elapsed, podMade time.Duration
		remount, wakes          bool
	}{
		"never by default":           {elapsed: time.Hour},
		"not yet":                    {after: time.Minute, wakes: true},
		"once the time has passed":   {after: time.Minute, elapsed: time.Minute, remount: true},
		"not again, for the new pod": {after: time.Minute, elapsed: time.Hour, podMade: 2 * time.Minute},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got := rollout.PlanClaimGrowth(rollout.ClaimGrowthInput{
				Claim: boundClaim("20Gi", "10Gi", withClaimCondition(corev1.PersistentVolumeClaimFileSystemResizePending)), Size: resource.MustParse("20Gi"),
				RemountAfter: tc.after, Now: resizeBegan.Add(tc.elapsed),
				Pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(resizeBegan.Add(tc.podMade))}},
			})
			assert.Equal(t, tc.remount, got.Remount)
			assert.Equal(t, tc.wakes, got.WakeAt.Equal(resizeBegan.Add(tc.after)))
		})
	}
}
