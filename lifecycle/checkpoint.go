package lifecycle

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Verdict is what transition rules say about the [Checkpoint] that a pod waits at.
type Verdict int

const (
	// NoRules means that nothing checks this pod, so it passes every checkpoint at once.
	NoRules Verdict = iota
	// Held means that the rules have rejected the pod, or not yet judged it.
	Held
	// Passed lets through the operations that wait at the checkpoint now. One that
	// gets there in the same call of [Advance] needs a verdict of its own.
	Passed
)

// Checkpoint is where a pod waits for transition rules.
type Checkpoint struct {
	// Stage is "PreCheck" or "PostCheck".
	Stage string
	// Types lists the types of the operations that wait, in the order of their IDs.
	Types []string
	// First and Last are when the earliest and the latest of them arrived. A label
	// that holds no time counts as the zero time.
	First, Last time.Time
}

// WaitingAt returns the checkpoint that a pod waits at. PreCheck takes precedence,
// and PostCheck is not reached while any operation is still at work. A pod that is
// uncontrolled or terminating waits at none.
func WaitingAt(pod *corev1.Pod) (at Checkpoint, waiting bool) {
	if !managed(pod) {
		return at, false
	}
	tracks := readTracks(make([]track, 0, usualTracks), pod.Labels)
	mark := checkpointOf(tracks)
	for _, t := range tracks {
		if !t.has(mark) {
			continue
		}
		value, _ := lookUp(pod, mark, t.id)
		since := readStamp(value)
		if len(at.Types) == 0 || since.Before(at.First) {
			at.First = since
		}
		if since.After(at.Last) {
			at.Last = since
		}
		at.Types = append(at.Types, t.kind)
	}
	switch mark {
	case preCheck:
		at.Stage = v1alpha1.PodOpsLifecyclePreCheckStage
	case postCheck:
		at.Stage = v1alpha1.PodOpsLifecyclePostCheckStage
	}
	return at, mark != 0
}

// checkpointOf returns preCheck, postCheck or 0.
func checkpointOf(tracks []track) marks {
	switch {
	case anyHas(tracks, preCheck):
		return preCheck
	case anyHas(tracks, postCheck) && !anyHas(tracks, operating|operate):
		return postCheck
	}
	return 0
}
