package lifecycle

import corev1 "k8s.io/api/core/v1"

// Phase sums up where a pod stands.
type Phase string

// The phases, in the order of an operation.
const (
	// PhaseIdle means that no operation is under way.
	PhaseIdle Phase = "Idle"
	// PhasePreCheck means that the pod still serves, and waits to be admitted.
	PhasePreCheck Phase = "PreCheck"
	// PhasePreparing means that traffic is being taken off.
	PhasePreparing Phase = "Preparing"
	// PhaseOperating means that an operator may act.
	PhaseOperating Phase = "Operating"
	// PhasePostCheck means that the operators are done, and the pod is still out.
	PhasePostCheck Phase = "PostCheck"
	// PhaseCompleting means that traffic is being put back.
	PhaseCompleting Phase = "Completing"
)

// PhaseOf returns the pod's phase. Of several operations, the one that keeps the pod
// out of traffic decides.
func PhaseOf(pod *corev1.Pod) Phase {
	switch tracks := readTracks(make([]track, 0, usualTracks), pod.Labels); {
	case anyHas(tracks, preparing):
		return PhasePreparing
	case anyHas(tracks, operate):
		return PhaseOperating
	case anyHas(tracks, postCheck):
		return PhasePostCheck
	case anyHas(tracks, preCheck):
		return PhasePreCheck
	case anyHas(tracks, completing):
		return PhaseCompleting
	}
	return PhaseIdle
}
