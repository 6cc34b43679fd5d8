package operation

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// All drains share one ID, so that its labels can be found when their operation is
// gone. The type is that of any deletion, so that the rules for those apply.
var drainOp = lifecycle.Operation{ID: "node-drain", Type: "delete", Deletes: true}

func (p Planner) cooperates(pod *corev1.Pod) bool {
	return !p.IgnoreLifecycle && lifecycle.Controlled(pod)
}

// replaceable returns the test for the pods to move by Replace.
func (p Planner) replaceable() func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		// A successor is not replaced before its own pair ends, which takes it to be in service.
		stuck := metav1.HasLabel(pod.ObjectMeta, kusion.PodReplacePairOriginName) && !lifecycle.Available(pod)
		return (p.Replace || p.Drain.Replace != nil && p.Drain.Replace(pod)) && match.ControlledBy(pod, kusion.CollaSetKind.GVK) && !stuck
	}
}

// handovers reads each pod's handover from its lifecycle labels.
func (ps *pass) handovers(paused map[types.UID]time.Time) func(*corev1.Pod) nodeops.Handover {
	return func(pod *corev1.Pod) nodeops.Handover {
		if !ps.cooperates(pod) {
			return nodeops.Handover{}
		}
		allowed, _ := drainOp.Allowed(pod, 0, ps.now)
		return nodeops.Handover{
			Needed: true, Begun: drainOp.InProgress(pod), KeepsTraffic: keepsTraffic(pod), Out: lifecycle.Out(pod), NotBefore: paused[pod.UID],
			// A slow cooperator may take hold of the pod after the lifecycle has allowed it.
			Done: allowed && (keepsTraffic(pod) || lifecycle.Drained(pod)),
		}
	}
}

// drainOn returns the drain's operation as the pod's labels have it.
func drainOn(pod *corev1.Pod) (lifecycle.Operation, bool) {
	for _, op := range lifecycle.Operations(pod) {
		if op.ID == drainOp.ID && op.Type == drainOp.Type {
			return op, true
		}
	}
	return lifecycle.Operation{}, false
}

func keepsTraffic(pod *corev1.Pod) bool {
	op, _ := drainOn(pod)
	return op.KeepsTraffic
}

// changesHandover reports whether carrying out the decision begins or ends a handover.
func (ps *pass) changesHandover(decision nodeops.Decision) bool {
	_, removes := decision.Step()
	request, _ := ps.request(decision)
	return request.After != request.Before || removes && ps.cooperates(decision.Pod)
}

// request returns the patch that makes the pod's labels ask for what the decision
// needs, and no more. Its After is its Before if they do.
func (ps *pass) request(decision nodeops.Decision) (plan.Step, error) {
	pod := decision.Pod
	_, removes := decision.Step()
	switch {
	case decision.Action == nodeops.Replace:
		return patchPod(pod, askToReplace(withoutHandover(pod)), ReasonReplacing, "ask its CollaSet to replace it on another node"), nil
	case decision.Action == nodeops.HandOver && drainOp.InProgress(pod) && keepsTraffic(pod) != decision.KeepsTraffic:
		return release(pod, "its budget's desiredHealthy has changed"), nil
	case decision.Action == nodeops.HandOver:
		op := drainOp
		op.KeepsTraffic = decision.KeepsTraffic
		after, err := op.Begin(withoutReplace(pod), ps.now)
		if err == nil && after != pod {
			after = lifecycle.Anticipate(after, ps.now)
		}
		return patchPod(pod, after, ReasonHandover, "begin to take it out of service, to drain node "+pod.Spec.NodeName), err
	case decision.Class == nodeops.ClassTerminating, removes && decision.On == plan.Ref{}:
		return plan.Step{}, nil
	}
	return release(pod, decision.Message), nil
}

func patchPod(before, after *corev1.Pod, reason plan.Reason, message string) plan.Step {
	if after == before {
		return plan.Step{}
	}
	step := kube.PodKind.Patch(before, after)
	return step.Because(reason, "%s", message).InLane(step.Ref.String())
}

func release(pod *corev1.Pod, why string) plan.Step {
	return patchPod(pod, withoutReplace(withoutHandover(pod)), ReasonReleased, "call off its move: "+why)
}

func withoutHandover(pod *corev1.Pod) *corev1.Pod {
	switch _, labelled := drainOn(pod); {
	case !labelled:
		return pod
	case lifecycle.Controlled(pod) && pod.DeletionTimestamp == nil:
		return drainOp.Undo(pod)
	}
	return drainOp.Erase(pod)
}

// askToReplace leaves someone else's request as it is, so that it outlasts the drain.
func askToReplace(pod *corev1.Pod) *corev1.Pod {
	if metav1.HasLabel(pod.ObjectMeta, kusion.PodReplaceIndicationLabelKey) || metav1.HasLabel(pod.ObjectMeta, kusion.CollaSetReplaceIndicationLabel) {
		return pod
	}
	pod = pod.DeepCopy()
	metav1.SetMetaDataLabel(&pod.ObjectMeta, kusion.PodReplaceIndicationLabelKey, "true")
	pod.Labels[replacingLabel] = "true"
	return pod
}

func withoutReplace(pod *corev1.Pod) *corev1.Pod {
	if !metav1.HasLabel(pod.ObjectMeta, replacingLabel) {
		return pod
	}
	pod = pod.DeepCopy()
	delete(pod.Labels, replacingLabel)
	delete(pod.Labels, kusion.PodReplaceIndicationLabelKey)
	return pod
}

// releasePods takes the drain's labels off the pods of every node that is not
// being drained. It goes by the labels alone, so it needs no record of an operation.
func (ps *pass) releasePods(ctx context.Context) error {
	marked := podSet{seen: sets.New[types.NamespacedName]()}
	for _, mark := range []labels.Set{
		{kusion.PodOperationTypeLabelPrefix + "/" + drainOp.ID: drainOp.Type},
		{replacingLabel: "true"},
	} {
		if err := marked.read(ctx, ps.reader, plan.Query{Labels: labels.SelectorFromValidatedSet(mark)}); err != nil {
			return err
		}
	}
	hasSurgeLabel, err := labels.Parse(surgeLabel)
	if err != nil {
		return err
	}
	detachedPods, err := kube.PodKind.List(ctx, ps.reader, plan.Query{Labels: hasSurgeLabel})
	if err != nil || len(marked.list)+len(detachedPods) == 0 {
		return err
	}
	draining := sets.New[string]()
	for _, op := range ps.open {
		if op.active && op.DeletionTimestamp == nil && op.Status.Phase == api.NodeOperationPhaseDraining && len(op.Validate(nil)) == 0 {
			draining.Insert(op.Spec.NodeName)
		}
	}
	for _, pod := range slices.DeleteFunc(marked.list, func(pod *corev1.Pod) bool { return draining.Has(pod.Spec.NodeName) }) {
		if step := release(pod, "no operation drains its node"); step.After != step.Before {
			ps.dependsOnAll = true
			ps.out.Add(step)
		}
	}
	for _, pod := range detachedPods {
		if after := reattached(pod); after != pod && !draining.Has(pod.Spec.NodeName) {
			ps.dependsOnAll = true
			ps.out.Add(patchPod(pod, after, ReasonReleased, "return it to its ReplicaSet: no operation drains its node"))
		}
	}
	return nil
}
