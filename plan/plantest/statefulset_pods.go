package plantest

import (
	"context"
	"maps"
	"math/bits"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// movePods brings every ordinal up, then scales in, and then updates one pod.
func (v setView) movePods(ctx context.Context, r plan.Reader) ([]plan.Step, error) {
	steps, through, err := v.bringUp(ctx, r)
	if err != nil || !through {
		return steps, err
	}
	removals, through, err := v.scaleIn(ctx, r)
	if steps = append(steps, removals...); err != nil || !through || len(steps) > 0 {
		return steps, err
	}
	return v.rollOne(), nil
}

func (v setView) ordered() bool {
	return v.set.Spec.PodManagementPolicy == appsv1.OrderedReadyPodManagement
}

// bringUp visits the ordinals from the lowest, and reports whether it got through them.
func (v setView) bringUp(ctx context.Context, r plan.Reader) (steps []plan.Step, through bool, err error) {
	start, end := v.ordinals()
	through = true
	for ordinal := start; ordinal < end; ordinal++ {
		pod := v.pods[ordinal]
		var own []plan.Step
		var fails bool
		switch {
		case pod == nil:
			own, fails, err = v.createPod(ctx, r, ordinal)
		case pods.Finished(pod):
			own = deletePod(pod, "it has ended")
		default:
			own, fails, err = v.maintainPod(ctx, r, ordinal, pod)
		}
		if err != nil {
			return nil, false, err
		}
		steps = append(steps, inLane(v.podName(ordinal), own)...)
		if v.ordered() && (fails || !v.healthy(pod)) {
			return steps, false, nil
		}
		if fails {
			// Parallel works in batches of 1, 2, 4, ..., and stops after one with a failure.
			through, end = false, min(end, start+1<<bits.Len(uint(ordinal-start+1))-1)
		}
	}
	return steps, through, nil
}

func inLane(lane string, steps []plan.Step) []plan.Step {
	for i := range steps {
		steps[i].Lane = lane
	}
	return steps
}

func deletePod(pod *corev1.Pod, why string) []plan.Step {
	if pod.DeletionTimestamp != nil {
		return nil
	}
	return []plan.Step{kube.PodKind.Delete(pod).Because(reasonStandIn, "%s", why).InLane(pod.Name)}
}

// createPod fails while a claim is on its way out, or another pod has the name.
func (v setView) createPod(ctx context.Context, r plan.Reader, ordinal int) (steps []plan.Step, fails bool, err error) {
	pod, err := v.newPod(ordinal)
	if err != nil {
		return nil, true, err
	}
	claims, err := v.readClaims(ctx, r, ordinal)
	if err != nil {
		return nil, true, err
	}
	steps = v.createClaims(claims, ordinal)
	_, taken, err := kube.PodKind.Get(ctx, r, pod.Namespace, pod.Name)
	if err != nil || taken || slices.ContainsFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool { return v.leaving(claim, pod) }) {
		return steps, true, err
	}
	if len(steps) > 0 {
		return steps, false, nil // The next pass gives the new claims their owners.
	}
	create := kube.PodKind.Create(pod).Because(reasonStandIn, "ordinal %d has no pod", ordinal)
	return append(v.ownClaims(claims, ordinal, pod), create), false, nil
}

// maintainPod mends a pod's claims and labels. It fails if the pod can never have its claims.
func (v setView) maintainPod(ctx context.Context, r plan.Reader, ordinal int, pod *corev1.Pod) (steps []plan.Step, fails bool, err error) {
	pending, waits := pod.Status.Phase == corev1.PodPending, v.ordered() && !v.healthy(pod)
	if waits && !pending {
		return nil, false, nil
	}
	claims, err := v.readClaims(ctx, r, ordinal)
	if err != nil {
		return nil, true, err
	}
	fails = v.lacksVolume(ordinal, pod)
	if pending || fails {
		steps = v.createClaims(claims, ordinal)
		if slices.ContainsFunc(claims, isDeleted) {
			return steps, true, nil
		}
	}
	if !waits && !fails && pod.Labels[appsv1.StatefulSetPodNameLabel] != pod.Name {
		after := pod.DeepCopy()
		after.Labels = labels.Merge(pod.Labels, identity(pod.Name, ordinal))
		steps = append(steps, kube.PodKind.Patch(pod, after).Because(reasonStandIn, "it lacks the label with its name"))
	}
	return append(steps, v.ownClaims(claims, ordinal, pod)...), fails, nil
}

func identity(pod string, ordinal int) labels.Set {
	return labels.Set{appsv1.StatefulSetPodNameLabel: pod, appsv1.PodIndexLabel: strconv.Itoa(ordinal)}
}

// scaleIn deletes the pods outside the set's ordinals from the highest, and reports
// whether an update may go on.
func (v setView) scaleIn(ctx context.Context, r plan.Reader) (steps []plan.Step, through bool, err error) {
	condemned := slices.DeleteFunc(slices.Sorted(maps.Keys(v.pods)), func(ordinal int) bool { return !v.condemned(ordinal) })
	if len(condemned) == 0 {
		return nil, true, nil
	}
	for _, ordinal := range condemned {
		claims, err := v.readClaims(ctx, r, ordinal)
		if err != nil {
			return nil, false, err
		}
		steps = append(steps, inLane(v.pods[ordinal].Name, v.ownClaims(claims, ordinal, v.pods[ordinal]))...)
	}
	if v.ordered() {
		// An unhealthy pod goes only if no lower one is unhealthy.
		last := len(condemned) - 1
		unhealthy := func(ordinal int) bool { return !v.healthy(v.pods[ordinal]) }
		if unhealthy(condemned[last]) && slices.ContainsFunc(condemned[:last], unhealthy) {
			return steps, false, nil
		}
		condemned = condemned[last:]
	}
	for _, ordinal := range slices.Backward(condemned) {
		steps = append(steps, deletePod(v.pods[ordinal], "the set has scaled in")...)
	}
	return steps, !v.ordered(), nil
}

// rollOne deletes the highest outdated pod, once those above it are healthy.
func (v setView) rollOne() []plan.Step {
	if !v.rolls() {
		return nil
	}
	start, end := v.ordinals()
	if rolling := v.set.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		start += int(*rolling.Partition)
	}
	for ordinal := end - 1; ordinal >= start; ordinal-- {
		pod := v.pods[ordinal]
		if pod != nil && revisionOf(pod) != v.update.Name {
			return deletePod(pod, "its revision is outdated")
		}
		if !v.healthy(pod) {
			break
		}
	}
	return nil
}

// revisionFor returns the revision that a new pod of this ordinal gets.
func (v setView) revisionFor(ordinal int) *appsv1.ControllerRevision {
	var kept int32
	if rolling := v.set.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		kept = *rolling.Partition
	} else if v.rolls() {
		kept = v.set.Status.CurrentReplicas
	}
	if start, _ := v.ordinals(); ordinal < start+int(kept) {
		return v.current
	}
	return v.update
}

func (v setView) newPod(ordinal int) (*corev1.Pod, error) {
	revision, name := v.revisionFor(ordinal), v.podName(ordinal)
	template, err := templateOf(revision)
	if err != nil {
		return nil, err
	}
	pod := &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace:       v.set.Namespace,
		Name:            name,
		GenerateName:    v.set.Name + "-",
		Labels:          labels.Merge(template.Labels, identity(name, ordinal)),
		Annotations:     template.Annotations,
		Finalizers:      template.Finalizers,
		OwnerReferences: []metav1.OwnerReference{kube.StatefulSetKind.ControllerRef(v.set)},
	}}
	pod.Labels[appsv1.StatefulSetRevisionLabel] = revision.Name
	pod.Spec.Hostname, pod.Spec.Subdomain = name, v.set.Spec.ServiceName
	pod.Spec.Volumes = v.withClaims(pod.Spec.Volumes, ordinal)
	return pod, nil
}
