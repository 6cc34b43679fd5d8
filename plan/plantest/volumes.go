package plantest

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	defaultClassAnnotation = "storageclass.kubernetes.io/is-default-class"
	fileSystemParameter    = "csi.storage.k8s.io/fstype"
)

// Volumes stands in for a storage driver and the volume binder. A [Cluster] has one built
// in; register another with the driver to bind claims on an API server that has neither.
//
// It gives a claim with no class the default StorageClass, and binds every claim: under
// WaitForFirstConsumer, once a pod names it. It makes no PersistentVolume.
//
// A claim whose class allows expansion grows to its request, by way of the condition
// Resizing. If the class has the parameter csi.storage.k8s.io/fstype, the claim then
// stays in FileSystemResizePending until a running pod mounts it for writing.
type Volumes struct {
	keepsStatus func(plan.Object) bool
}

// Info implements [plan.Planner].
func (Volumes) Info() plan.Info {
	return plan.Info{
		Name:   string(VolumeController),
		For:    []plan.KindInfo{kube.PersistentVolumeClaimKind.KindInfo},
		Reads:  []plan.KindInfo{kube.StorageClassKind.KindInfo, kube.PodKind.KindInfo},
		Writes: []plan.Access{kube.PersistentVolumeClaimKind.Allow(plan.Patch, plan.Status)},
	}
}

// Plan implements [plan.Planner].
func (v Volumes) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	claim, found, err := kube.PersistentVolumeClaimKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || claim.DeletionTimestamp != nil || v.keepsStatus != nil && v.keepsStatus(claim) {
		return p, err
	}
	if claim.Status.Phase != corev1.ClaimBound {
		return bindClaim(ctx, r, claim)
	}
	if claim.Spec.Resources.Requests.Storage().Cmp(*claim.Status.Capacity.Storage()) > 0 {
		return growClaim(ctx, r, claim, metav1.NewTime(req.Now.Truncate(time.Second)))
	}
	return p, nil
}

// classOf returns the claim's StorageClass, or nil.
func classOf(ctx context.Context, r plan.Reader, cluster string, claim *corev1.PersistentVolumeClaim) (*storagev1.StorageClass, error) {
	name := cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], ptr.Deref(claim.Spec.StorageClassName, ""))
	class, _, err := kube.StorageClassKind.In(cluster).Get(ctx, r, "", name)
	return class, err
}

func expands(class *storagev1.StorageClass) bool {
	return class != nil && ptr.Deref(class.AllowVolumeExpansion, false)
}

// defaultClass returns the name of the newest default StorageClass, or nil.
func defaultClass(ctx context.Context, r plan.Reader) (*string, error) {
	classes, err := kube.StorageClassKind.List(ctx, r, plan.Query{
		Where: func(class plan.Object) bool { return class.GetAnnotations()[defaultClassAnnotation] == "true" },
	})
	if len(classes) == 0 {
		return nil, err
	}
	newest := slices.MaxFunc(classes, func(a, b *storagev1.StorageClass) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return ptr.To(newest.Name), nil
}

func bindClaim(ctx context.Context, r plan.Reader, claim *corev1.PersistentVolumeClaim) (p plan.Plan, err error) {
	next := claim.DeepCopy()
	if next.Spec.StorageClassName == nil && next.Spec.VolumeName == "" && !metav1.HasAnnotation(claim.ObjectMeta, corev1.BetaStorageClassAnnotation) {
		next.Spec.StorageClassName, err = defaultClass(ctx, r)
		if err != nil {
			return p, err
		}
	}
	waits, err := awaitsConsumer(ctx, r, next)
	if err != nil {
		return p, err
	}
	status := corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimPending}
	if !waits {
		next.Spec.VolumeName = cmp.Or(next.Spec.VolumeName, "pvc-"+string(claim.UID))
		status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, AccessModes: next.Spec.AccessModes, Capacity: next.Spec.Resources.Requests}
	}
	reported := *next
	reported.Status = status
	p.Add(
		kube.PersistentVolumeClaimKind.Patch(claim, next).Because(reasonStandIn, "it gets its class or volume"),
		kube.PersistentVolumeClaimKind.Status(next, &reported).Because(reasonStandIn, "it is %s", status.Phase),
	)
	return p, nil
}

func awaitsConsumer(ctx context.Context, r plan.Reader, claim *corev1.PersistentVolumeClaim) (bool, error) {
	class, err := classOf(ctx, r, "", claim)
	if class == nil || claim.Spec.VolumeName != "" || ptr.Deref(class.VolumeBindingMode, "") != storagev1.VolumeBindingWaitForFirstConsumer {
		return false, err
	}
	used, err := anyPod(ctx, r, "", claim, func(pod *corev1.Pod) bool { return mountOf(pod, claim.Name) != nil })
	return !used, err
}

// growClaim takes a claim one state further.
func growClaim(ctx context.Context, r plan.Reader, claim *corev1.PersistentVolumeClaim, now metav1.Time) (p plan.Plan, err error) {
	class, err := classOf(ctx, r, "", claim)
	if !expands(class) {
		return p, err
	}
	after, size := claim.DeepCopy(), *claim.Spec.Resources.Requests.Storage()
	status := &after.Status
	enter := func(state corev1.ClaimResourceStatus, condition corev1.PersistentVolumeClaimConditionType) {
		status.AllocatedResourceStatuses = map[corev1.ResourceName]corev1.ClaimResourceStatus{corev1.ResourceStorage: state}
		status.Conditions = []corev1.PersistentVolumeClaimCondition{{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: now}}
	}
	switch state := status.AllocatedResourceStatuses[corev1.ResourceStorage]; {
	case state == "" || !status.AllocatedResources.Storage().Equal(size):
		status.AllocatedResources = corev1.ResourceList{corev1.ResourceStorage: size}
		enter(corev1.PersistentVolumeClaimControllerResizeInProgress, corev1.PersistentVolumeClaimResizing)
	case state == corev1.PersistentVolumeClaimControllerResizeInProgress && class.Parameters[fileSystemParameter] != "":
		enter(corev1.PersistentVolumeClaimNodeResizePending, corev1.PersistentVolumeClaimFileSystemResizePending)
	case state == corev1.PersistentVolumeClaimNodeResizePending:
		mounted, err := anyPod(ctx, r, "", claim, func(pod *corev1.Pod) bool {
			mount := mountOf(pod, claim.Name)
			return mount != nil && !mount.ReadOnly && pod.Status.Phase == corev1.PodRunning
		})
		if !mounted {
			return p, err
		}
		fallthrough
	default:
		status.Capacity, status.AllocatedResourceStatuses, status.Conditions = corev1.ResourceList{corev1.ResourceStorage: size}, nil, nil
	}
	p.Add(kube.PersistentVolumeClaimKind.Status(claim, after).Because(reasonStandIn, "it grows to %s", &size))
	return p, nil
}

// mountOf returns the pod's volume that names the claim, or nil.
func mountOf(pod *corev1.Pod, claim string) *corev1.PersistentVolumeClaimVolumeSource {
	for _, volume := range pod.Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil && source.ClaimName == claim {
			return source
		}
	}
	return nil
}

// anyPod reports whether a pod of the claim's namespace passes a test.
func anyPod(ctx context.Context, r plan.Reader, cluster string, claim *corev1.PersistentVolumeClaim, test func(*corev1.Pod) bool) (bool, error) {
	found, err := kube.PodKind.In(cluster).List(ctx, r, plan.Query{Namespace: claim.Namespace, Where: kube.PodKind.Where(test)})
	return len(found) > 0, err
}
