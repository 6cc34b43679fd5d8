package plantest

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// maxMissingPods keeps a mistyped replica count from running for hours.
const maxMissingPods = 1000

// statefulSets is the StatefulSet controller of Kubernetes 1.34.
type statefulSets struct {
	// loaded returns an object as a snapshot gave it, or nil.
	loaded func(types.UID) *entry
}

func (statefulSets) Info() plan.Info {
	return plan.Info{
		Name:  string(StatefulSetController),
		For:   []plan.KindInfo{kube.StatefulSetKind.KindInfo},
		Reads: []plan.KindInfo{kube.PodKind.KindInfo, kube.PersistentVolumeClaimKind.KindInfo, kube.ControllerRevisionKind.KindInfo},
		Writes: []plan.Access{
			kube.StatefulSetKind.Allow(plan.Status),
			kube.PodKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.PersistentVolumeClaimKind.Allow(plan.Create, plan.Patch),
			kube.ControllerRevisionKind.Allow(plan.Create, plan.Patch, plan.Delete),
		},
	}
}

// setView is a StatefulSet and what belongs to it.
type setView struct {
	// set has the defaults of its own fields, but not those of its templates.
	set *appsv1.StatefulSet
	now time.Time
	// loaded returns an object as a snapshot gave it, or nil.
	loaded func(types.UID) *entry
	// pods holds the set's pods by ordinal.
	pods map[int]*corev1.Pod
	// history is sorted from old to new.
	history         []*appsv1.ControllerRevision
	current, update *appsv1.ControllerRevision
}

// Plan ends a pass early after writes that the rest must see. Those wake it again.
func (s statefulSets) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	stored, found, err := kube.StatefulSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	v := setView{set: stored.DeepCopy(), now: req.Now, loaded: s.loaded}
	defaultStatefulSet(&v.set.Spec)
	if stored.DeletionTimestamp != nil {
		return v.whileDeleted(ctx, r, stored)
	}
	v.pods, p.Steps, err = claimPods(ctx, r, v.set)
	if err != nil || len(p.Steps) > 0 {
		return p, err
	}
	v.history, p.Steps, err = claimRevisions(ctx, r, v.set)
	if err != nil || len(p.Steps) > 0 {
		return p, err
	}
	p.Steps, err = v.completeSnapshot()
	if err != nil || len(p.Steps) > 0 {
		return p, err
	}
	v.update, p.Steps, err = updateRevision(ctx, r, v)
	if err != nil || len(p.Steps) > 0 {
		return p, err
	}
	v.current = v.update
	if i := slices.IndexFunc(v.history, func(rev *appsv1.ControllerRevision) bool { return rev.Name == stored.Status.CurrentRevision }); i >= 0 {
		v.current = v.history[i]
	}
	if missing := int(*v.set.Spec.Replicas) - len(v.pods); missing > maxMissingPods {
		return p, fmt.Errorf("spec.replicas asks for %d more pods, and the cluster in memory adds at most %d to a StatefulSet", missing, maxMissingPods)
	}
	// Which template a new pod gets can depend on the status, so that comes first.
	v.set.Status, p.WakeAt = v.status()
	report, err := v.report(ctx, r, stored)
	if err != nil {
		return p, err
	}
	steps, err := v.movePods(ctx, r)
	p.Add(steps...)
	p.Add(report)
	p.Add(v.truncateHistory()...)
	return p, err
}

// claimPods returns the set's pods, and the steps that adopt or release others.
func claimPods(ctx context.Context, r plan.Reader, set *appsv1.StatefulSet) (map[int]*corev1.Pod, []plan.Step, error) {
	owned, orphans, err := dependents(ctx, r, kube.PodKind, set)
	if err != nil {
		return nil, nil, err
	}
	var steps []plan.Step
	members, selector := map[int]*corev1.Pod{}, selectorOf(set)
	for _, pod := range owned {
		if ordinal, ok := ordinalOf(set, pod.Name); ok && selector.Matches(labels.Set(pod.Labels)) {
			members[ordinal] = pod
			continue
		}
		after := pod.DeepCopy()
		after.OwnerReferences = slices.DeleteFunc(after.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == set.UID })
		steps = append(steps, kube.PodKind.Patch(pod, after).Because(reasonStandIn, "%s no longer selects it", set.Name))
	}
	for _, pod := range orphans {
		if _, ok := ordinalOf(set, pod.Name); ok && pod.DeletionTimestamp == nil {
			steps = append(steps, adopt(kube.PodKind, pod, set))
		}
	}
	return members, steps, nil
}

// selectorOf lets a set from a snapshot leave out its selector.
func selectorOf(set *appsv1.StatefulSet) labels.Selector {
	if set.Spec.Selector == nil {
		return labels.Everything()
	}
	return match.Selector(set.Spec.Selector)
}

// dependents returns what the set controls, and what it selects and nobody controls.
func dependents[T plan.Object](ctx context.Context, r plan.Reader, kind plan.Kind[T], set *appsv1.StatefulSet) (owned, orphans []T, err error) {
	owned, err = kind.List(ctx, r, plan.Query{Namespace: set.Namespace, Owner: set.UID})
	if err != nil {
		return nil, nil, err
	}
	owned = slices.DeleteFunc(owned, func(obj T) bool { return !metav1.IsControlledBy(obj, set) })
	orphans, err = kind.List(ctx, r, plan.Query{
		Namespace: set.Namespace,
		Labels:    match.Selector(set.Spec.Selector),
		Where:     func(obj plan.Object) bool { return metav1.GetControllerOfNoCopy(obj) == nil },
	})
	return owned, orphans, err
}

func adopt[T plan.Object](kind plan.Kind[T], orphan T, set *appsv1.StatefulSet) plan.Step {
	after := orphan.DeepCopyObject().(T)
	others := slices.DeleteFunc(after.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.UID == set.UID })
	after.SetOwnerReferences(append(others, kube.StatefulSetKind.ControllerRef(set)))
	return kind.Patch(orphan, after).Because(reasonStandIn, "%s adopts it", set.Name)
}

func ordinalOf(set *appsv1.StatefulSet, pod string) (ordinal int, ok bool) {
	suffix, ok := strings.CutPrefix(pod, set.Name+"-")
	number, err := strconv.ParseUint(suffix, 10, 31)
	return int(number), ok && err == nil
}

func (v setView) podName(ordinal int) string { return fmt.Sprintf("%s-%d", v.set.Name, ordinal) }

// ordinals returns the first ordinal that is to have a pod, and the one after the last.
func (v setView) ordinals() (start, end int) {
	start = int(ptr.Deref(v.set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	return start, start + int(*v.set.Spec.Replicas)
}

func (v setView) condemned(ordinal int) bool {
	start, end := v.ordinals()
	return ordinal < start || ordinal >= end
}

func revisionOf(pod *corev1.Pod) string { return pod.Labels[appsv1.StatefulSetRevisionLabel] }

func runningAndReady(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && pods.Ready(pod)
}

// healthy reports whether a pod exists, is available and is not terminating.
func (v setView) healthy(pod *corev1.Pod) bool {
	if pod == nil || pod.DeletionTimestamp != nil || !runningAndReady(pod) {
		return false
	}
	available, _ := pods.Available(pod, v.set.Spec.MinReadySeconds, v.now)
	return available
}

// status also returns when the next pod turns available.
func (v setView) status() (appsv1.StatefulSetStatus, time.Time) {
	var wakeAt time.Time
	status := appsv1.StatefulSetStatus{
		ObservedGeneration: v.set.Generation,
		Replicas:           int32(len(v.pods)),
		CurrentRevision:    v.current.Name,
		UpdateRevision:     v.update.Name,
		CollisionCount:     ptr.To(ptr.Deref(v.set.Status.CollisionCount, 0)),
		Conditions:         v.set.Status.Conditions,
	}
	for _, pod := range v.pods {
		if runningAndReady(pod) {
			status.ReadyReplicas++
			available, at := pods.Available(pod, v.set.Spec.MinReadySeconds, v.now)
			if available {
				status.AvailableReplicas++
			}
			wakeAt = base.Earliest(wakeAt, at)
		}
		if pod.DeletionTimestamp == nil && revisionOf(pod) == v.current.Name {
			status.CurrentReplicas++
		}
		if pod.DeletionTimestamp == nil && revisionOf(pod) == v.update.Name {
			status.UpdatedReplicas++
		}
	}
	// Under OnDelete the current revision stays behind for good, even when no pod has it.
	if wanted := *v.set.Spec.Replicas; v.rolls() && status.Replicas == wanted && status.UpdatedReplicas == wanted && status.ReadyReplicas == wanted {
		status.CurrentRevision, status.CurrentReplicas = status.UpdateRevision, status.UpdatedReplicas
	}
	return status, wakeAt
}

func (v setView) rolls() bool {
	return v.set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType
}

// report returns the step that stores the view's status.
func (v setView) report(ctx context.Context, r plan.Reader, stored *appsv1.StatefulSet) (step plan.Step, err error) {
	after := *stored
	after.Status = v.set.Status
	step = kube.StatefulSetKind.Status(stored, &after)
	if stored.Status.ObservedGeneration == 0 {
		step, err = wholeStatus(ctx, r, step.Ref, &after)
	}
	return step.Because(reasonStandIn, "%d of %d replicas are ready", after.Status.ReadyReplicas, *v.set.Spec.Replicas).InLane("status"), err
}

// whileDeleted only counts the pods that are left.
func (v setView) whileDeleted(ctx context.Context, r plan.Reader, stored *appsv1.StatefulSet) (p plan.Plan, err error) {
	v.pods, _, err = claimPods(ctx, r, v.set)
	if err != nil {
		return p, err
	}
	v.current, v.update = &appsv1.ControllerRevision{}, &appsv1.ControllerRevision{}
	v.current.Name, v.update.Name = stored.Status.CurrentRevision, stored.Status.UpdateRevision
	v.set.Status, p.WakeAt = v.status()
	report, err := v.report(ctx, r, stored)
	p.Add(report)
	return p, err
}
