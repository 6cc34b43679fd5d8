package statefulset

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/rollout"
)

// Status is all that is remembered between calls. Give it a field in the owner's status.
type Status struct {
	// Replicas is how many members the set has now. A set that is created again gets as many.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
	// ReadyReplicas is how many of them are Ready and healthy.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// UpdatedReplicas is how many of them run the set's template.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`

	// Joining is the member that the application may have been asked to add.
	// +optional
	Joining string `json:"joining,omitempty"`
	// Leaving is the member that the application may have been asked to remove.
	// +optional
	Leaving string `json:"leaving,omitempty"`

	// Progress is that of the rollout. Its revisions are the set's ControllerRevisions.
	// +optional
	Progress rollout.Progress `json:"progress,omitzero"`
	// Revision is the ControllerRevision that holds the set's pod template.
	// +optional
	Revision string `json:"revision,omitempty"`
	// Template is the hash of the desired pod template that led to the rollout.
	// +optional
	Template string `json:"template,omitempty"`
	// GoodTemplate is the hash of the desired pod template that led to the good revision.
	// +optional
	GoodTemplate string `json:"goodTemplate,omitempty"`

	// OtherFields holds, as JSON, what others have given a set that is being created again.
	// +optional
	OtherFields string `json:"otherFields,omitempty"`

	// Paused is set during a pause.
	// +optional
	Paused bool `json:"paused,omitempty"`
	// ResumeTime is when the last pause ended. The deadlines of resizes and remounts count from then.
	// +optional
	ResumeTime metav1.Time `json:"resumeTime,omitzero"`

	// FailedStep identifies a write that the API server refused, or that failed, and is still to be made.
	// +optional
	FailedStep string `json:"failedStep,omitempty"`
	// FailedStepMessage is its error.
	// +optional
	FailedStepMessage string `json:"failedStepMessage,omitempty"`
}

// DeepCopyInto copies the status into out.
func (s *Status) DeepCopyInto(out *Status) { *out = *s }

// DeepCopy returns a copy of the status.
func (s *Status) DeepCopy() *Status {
	if s == nil {
		return nil
	}
	out := *s
	return &out
}

// withPause returns the status with the start or the end of a pause noted.
func withPause(s Status, in Input) Status {
	if s.Paused && !in.Paused {
		s.ResumeTime = metav1.NewTime(in.Now.Truncate(time.Second))
	}
	s.Paused = in.Paused
	return s
}

// spared reports whether a deadline of this length cannot have passed, because of a pause, and until when if that has ended.
func (in Input) spared(deadline time.Duration) (spared bool, until time.Time) {
	until = withPause(in.Status, in).ResumeTime.Add(deadline)
	if in.Paused || !in.Now.Before(until) {
		return in.Paused, time.Time{}
	}
	return true, until
}
