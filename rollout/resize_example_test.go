package rollout_test

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/rollout"
)

func ExamplePlanResize() {
	from := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "db", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("1")}},
	}}}}
	pod := &corev1.Pod{Spec: from.Spec}

	to := from.DeepCopy()
	to.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("2")
	resize := rollout.PlanResize(pod, from, to)
	fmt.Println("in place:", resize.Possible(), "restarts:", resize.Restarts)

	to.Spec.Containers[0].Resources.Requests = nil
	fmt.Println(rollout.PlanResize(pod, from, to).Blockers)
	// Output:
	// in place: true restarts: []
	// [spec.containers[0].resources.requests.cpu (it is removed)]
}

func ExampleAdvanceResize() {
	from := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "db", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("1")}},
	}}}}
	to := from.DeepCopy()
	to.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("2")
	pod, now := &corev1.Pod{Spec: from.Spec}, time.Now()
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "db", Resources: &from.Spec.Containers[0].Resources}}

	// Write the record as an ordinary patch, and then each Next on its Subresource.
	pod = rollout.PlanResize(pod, from, to).Record(pod, now)
	advance := func() {
		progress := rollout.AdvanceResize(rollout.ResizeInput{Pod: pod, Now: now})
		fmt.Printf("%s: %s\n", progress.State, progress.Message)
		if progress.Next != nil {
			pod = progress.Next
		}
	}
	advance()
	advance()
	pod.Status.ContainerStatuses[0].Resources = &to.Spec.Containers[0].Resources // The kubelet reports.
	advance()
	// Output:
	// UnderWay: resize db in place
	// UnderWay: the kubelet has yet to run db with the new CPU and memory
	// Done: the new CPU and memory are in force
}

func ExamplePlanClaimGrowth() {
	claim := &corev1.PersistentVolumeClaim{}
	claim.Spec.StorageClassName = ptr.To("disk")
	claim.Spec.Resources.Requests = corev1.ResourceList{"storage": resource.MustParse("10Gi")}
	claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: claim.Spec.Resources.Requests}

	for _, expands := range []bool{false, true} {
		class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, AllowVolumeExpansion: ptr.To(expands)}
		growth := rollout.PlanClaimGrowth(rollout.ClaimGrowthInput{Claim: claim, Size: resource.MustParse("20Gi"), Classes: []*storagev1.StorageClass{class}})
		fmt.Printf("%s (patch: %t): %s\n", growth.State, growth.Next != nil, growth.Message)
	}
	// Output:
	// CannotGrow (patch: false): it cannot grow to 20Gi: StorageClass disk does not set allowVolumeExpansion
	// Growing (patch: true): grow it from 10Gi to 20Gi
}
