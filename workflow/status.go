package workflow

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
)

// Phase is how one step stands.
type Phase string

const (
	// PhasePending waits for another step.
	PhasePending Phase = "pending"
	// PhaseRunning waits for the world.
	PhaseRunning Phase = "running"
	// PhaseSuspending waits for a user, or for a pause to end.
	PhaseSuspending Phase = "suspending"
	// PhaseSucceeded is final.
	PhaseSucceeded Phase = "succeeded"
	// PhaseSkipped is final: the step never ran.
	PhaseSkipped Phase = "skipped"
	// PhaseFailed is final unless the reason is ReasonExecute.
	PhaseFailed Phase = "failed"
	// PhaseStopped is final: the run was terminated.
	PhaseStopped Phase = "stopped"
)

// Status is all that a run remembers. Put a pointer to it in your kind's status;
// controller-gen can make a schema of it.
type Status struct {
	// Revision is the one that this run is for.
	Revision string `json:"revision,omitempty"`
	Mode     Mode   `json:"mode,omitempty"`
	// Suspend is true while a step waits for a user, who clears it to resume such
	// steps. At any other time a user may set it, to pause the whole run.
	// +optional
	Suspend bool `json:"suspend"`
	// Terminated is set by a user to end the run, for good.
	// +optional
	Terminated bool `json:"terminated"`
	// Finished says that no step will run any more.
	// +optional
	Finished  bool         `json:"finished"`
	StartTime *metav1.Time `json:"startTime,omitempty"`
	EndTime   *metav1.Time `json:"endTime,omitempty"`
	// PauseTime is when the steps' clocks were stopped, while they are.
	PauseTime *metav1.Time `json:"pauseTime,omitempty"`
	// Steps has an entry for each step that has been looked at, in the steps' order.
	Steps []StepStatus `json:"steps,omitempty"`
	// Variables is a JSON object of the outputs so far.
	// +kubebuilder:pruning:PreserveUnknownFields
	Variables *runtime.RawExtension `json:"variables,omitempty"`
}

// StepStatus is the entry of a step that is in no group.
type StepStatus struct {
	Entry    `json:",inline"`
	SubSteps *GroupStatus `json:"subSteps,omitempty"`
}

// GroupStatus holds the entries of a group's sub-steps.
type GroupStatus struct {
	Mode Mode `json:"mode,omitempty"`
	// StepIndex counts those that are finished.
	StepIndex int     `json:"stepIndex,omitempty"`
	Steps     []Entry `json:"steps,omitempty"`
}

// Entry is how one step or sub-step stands.
type Entry struct {
	// ID is 10 lower-case letters and digits, derived from the revision and the name.
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Phase may be changed by a user from suspending to running, to resume this step alone.
	Phase   Phase       `json:"phase,omitempty"`
	Reason  plan.Reason `json:"reason,omitempty"`
	Message string      `json:"message,omitempty"`
	// FirstExecuteTime is when the step first ran. Its timeout counts from here.
	FirstExecuteTime *metav1.Time `json:"firstExecuteTime,omitempty"`
	// PausedSeconds is how long the run has been paused since, which does not count.
	PausedSeconds int64 `json:"pausedSeconds,omitempty"`
	// ResumeTime is when a suspending step ends by itself. A pause puts that off.
	ResumeTime *metav1.Time `json:"resumeTime,omitempty"`
	// Attempts counts the attempts that failed.
	Attempts int32 `json:"attempts,omitempty"`
	// NextAttemptTime is when a failed attempt is made again.
	NextAttemptTime *metav1.Time `json:"nextAttemptTime,omitempty"`
	// Resumed says that a user has resumed or approved the step.
	Resumed bool `json:"resumed,omitempty"`
}

// Finished reports whether the step will not run again in this run.
func (e Entry) Finished() bool {
	return e.Phase == PhaseSucceeded || e.Phase == PhaseSkipped || e.Phase == PhaseStopped || e.failed()
}

func (e Entry) failed() bool { return e.Phase == PhaseFailed && e.Reason != ReasonExecute }

func (e Entry) started() bool { return e.Phase != "" && e.Phase != PhasePending }

// DeepCopy returns a copy that shares nothing with s.
func (s *Status) DeepCopy() *Status {
	if s == nil {
		return nil
	}
	out := new(Status)
	s.DeepCopyInto(out)
	return out
}

// DeepCopyInto makes out a copy that shares nothing with s.
func (s *Status) DeepCopyInto(out *Status) {
	*out = *s
	out.StartTime, out.EndTime, out.Variables = s.StartTime.DeepCopy(), s.EndTime.DeepCopy(), s.Variables.DeepCopy()
	out.PauseTime = s.PauseTime.DeepCopy()
	out.Steps = slices.Clone(s.Steps)
	for i, step := range out.Steps {
		out.Steps[i].Entry = step.clone()
		if step.SubSteps == nil {
			continue
		}
		group := *step.SubSteps
		group.Steps = slices.Clone(group.Steps)
		for j, sub := range group.Steps {
			group.Steps[j] = sub.clone()
		}
		out.Steps[i].SubSteps = &group
	}
}

func (e Entry) clone() Entry {
	e.FirstExecuteTime, e.NextAttemptTime = e.FirstExecuteTime.DeepCopy(), e.NextAttemptTime.DeepCopy()
	e.ResumeTime = e.ResumeTime.DeepCopy()
	return e
}
