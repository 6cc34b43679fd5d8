package lifecycle

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Wait is something that keeps a pod from moving on.
type Wait struct {
	Reason plan.Reason
	// Message names what is in the way, and what ends the wait.
	Message string
}

// waitsOf explains why an advanced pod goes no further.
func waitsOf(pod *corev1.Pod, tracks []track, expected expectations) (waits []Wait) {
	wait := func(reason plan.Reason, format string, args ...any) {
		waits = append(waits, Wait{Reason: reason, Message: fmt.Sprintf(format, args...)})
	}
	for _, t := range tracks {
		if t.has(operating) && !t.has(preCheck|admitted) {
			wait(ReasonMissingType, "operation %s cannot start until label %s gives its type", t.id, typed.key(t.id))
		}
	}
	if mark := checkpointOf(tracks); mark != 0 {
		wait(ReasonAwaitingRules, "operation %s waits until transition rules pass the pod", ids(tracks, mark, 0))
	}
	if anyHas(tracks, preparing) && slices.ContainsFunc(pod.Finalizers, protects) {
		wait(ReasonDraining, "operation %s waits until traffic is off and finalizer %s is removed",
			ids(tracks, preparing, 0), brief.List(protectors(pod)))
	}
	if held := ids(tracks, operate, keepsTraffic); held != "" && anyHas(tracks, operating) && stillProtected(pod) {
		wait(ReasonDraining, "operation %s waits until finalizer %s, which came after the drain, is removed", held, brief.List(protectors(pod)))
	}
	switch {
	case !stillReady(pod):
	case anyHas(tracks, preparing) && released(pod):
		wait(ReasonStillReady, "operation %s waits until the kubelet reports the pod not Ready, for %s at most", ids(tracks, preparing, 0), KubeletTimeout)
	case !slices.ContainsFunc(tracks, track.takesOut) && !staysOffline(pod):
		wait(ReasonStillReady, "out of service until the kubelet has answered the closed gate; check the pod's node")
	}
	if finished := ids(tracks, allMarks, operating); finished != "" && anyHas(tracks, operating) {
		wait(ReasonOtherOperation, "operation %s is finished, and waits until %s is too", finished, ids(tracks, operating, 0))
	}
	if expected.err != nil {
		wait(plan.ReasonInvalid, "%s", brief.Message(expected.err.Error()))
	}
	if Available(pod) || ids(tracks, admitted, completing) != "" {
		return waits
	}
	if len(expected.unmet) > 0 {
		wait(ReasonAwaitingCooperator, "out of service until %s adds finalizer %s",
			brief.List(slices.Collect(maps.Keys(expected.unmet))), brief.List(slices.Collect(maps.Values(expected.unmet))))
	}
	if staysOffline(pod) {
		wait(ReasonStayOffline, "out of service until label %s is removed", v1alpha1.PodStayOfflineLabel)
	}
	return waits
}

// ids words the IDs that have one of the marks with, and none of the marks without.
func ids(tracks []track, with, without marks) string {
	var list []string
	for _, t := range tracks {
		if t.has(with) && !t.has(without) {
			list = append(list, t.id)
		}
	}
	if list == nil {
		return ""
	}
	return brief.List(list)
}
