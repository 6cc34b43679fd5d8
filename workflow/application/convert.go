package application

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// engineSteps turns an Application's steps into those of the step engine.
func engineSteps(written []oam.WorkflowStep) ([]workflow.Step, error) {
	steps := make([]workflow.Step, len(written))
	for i, step := range written {
		var err error
		steps[i], err = engineStep(step.WorkflowStepBase)
		if err != nil {
			return nil, err
		}
		steps[i].Mode, steps[i].SubSteps = workflow.Mode(step.Mode), make([]workflow.Step, len(step.SubSteps))
		for j, sub := range step.SubSteps {
			steps[i].SubSteps[j], err = engineStep(sub)
			if err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

func engineStep(written oam.WorkflowStepBase) (workflow.Step, error) {
	properties, err := treeOf(written.Properties)
	if err != nil {
		return workflow.Step{}, fmt.Errorf("step %s: properties %w", written.Name, err)
	}
	step := workflow.Step{
		Name: written.Name, Type: written.Type, Properties: properties, DependsOn: written.DependsOn,
		If: written.If, Timeout: validDuration(written.Timeout),
	}
	if retry := written.Retry; retry != nil {
		step.Retry = workflow.RetryPolicy{Limit: retry.Limit, Interval: validDuration(retry.Interval)}
	}
	for _, input := range written.Inputs {
		if written.Type == oam.StepApplyComponent {
			// The value goes into the component, which the step sees to itself.
			input.ParameterKey = ""
		}
		step.Inputs = append(step.Inputs, workflow.Input{From: input.From, ParameterKey: input.ParameterKey})
	}
	for _, output := range written.Outputs {
		step.Outputs = append(step.Outputs, workflow.Output{Name: output.Name, ValueFrom: output.ValueFrom})
	}
	return step, nil
}

// validDuration is zero for an empty text. Validation refuses any other that does not parse.
func validDuration(text string) time.Duration {
	duration, _ := time.ParseDuration(text)
	return duration
}

func engineStatus(stored *oam.WorkflowStatus, revision string) *workflow.Status {
	if stored == nil {
		return nil
	}
	status := &workflow.Status{
		Revision: revision, Suspend: stored.Suspend, Terminated: stored.Terminated, Finished: stored.Finished,
		StartTime: optionalTime(stored.StartTime), EndTime: optionalTime(stored.EndTime), PauseTime: stored.PauseTime,
		Steps: make([]workflow.StepStatus, len(stored.Steps)),
	}
	for i, step := range stored.Steps {
		status.Steps[i].Entry = engineEntry(step.StepStatus)
		if step.SubSteps != nil {
			group := &workflow.GroupStatus{}
			for _, sub := range step.SubSteps.Steps {
				group.Steps = append(group.Steps, engineEntry(sub))
			}
			status.Steps[i].SubSteps = group
		}
	}
	return status
}

func engineEntry(stored oam.StepStatus) workflow.Entry {
	return workflow.Entry{
		ID: stored.ID, Name: stored.Name, Phase: workflow.Phase(stored.Phase), Reason: plan.Reason(stored.Reason), Message: stored.Message,
		FirstExecuteTime: optionalTime(stored.FirstExecuteTime), Attempts: stored.Attempts, NextAttemptTime: stored.NextAttemptTime, Resumed: stored.Resumed,
		PausedSeconds: stored.PausedSeconds, ResumeTime: stored.ResumeTime,
	}
}

func optionalTime(t metav1.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

func storedStatus(progress workflow.Progress) *oam.WorkflowStatus {
	status := progress.Status
	stored := &oam.WorkflowStatus{
		Mode: oam.WorkflowMode(status.Mode), Suspend: status.Suspend, Terminated: status.Terminated, Finished: status.Finished,
		StartTime: ptr.Deref(status.StartTime, metav1.Time{}), EndTime: ptr.Deref(status.EndTime, metav1.Time{}), PauseTime: status.PauseTime,
	}
	switch progress.State {
	case workflow.StateSuspended:
		stored.Phase = oam.WorkflowStateSuspending
	case workflow.StateFinished:
		stored.Phase = oam.WorkflowStateSucceeded
	default:
		stored.Phase = oam.WorkflowRunPhase(progress.State)
	}
	for _, step := range status.Steps {
		entry := oam.WorkflowStepStatus{StepStatus: storedEntry(step.Entry)}
		if group := step.SubSteps; group != nil {
			entry.SubSteps = &oam.SubStepsStatus{Mode: oam.WorkflowMode(group.Mode), StepIndex: group.StepIndex}
			for _, sub := range group.Steps {
				entry.SubSteps.Steps = append(entry.SubSteps.Steps, storedEntry(sub))
			}
		}
		stored.Steps = append(stored.Steps, entry)
	}
	return stored
}

func storedEntry(entry workflow.Entry) oam.StepStatus {
	return oam.StepStatus{
		ID: entry.ID, Name: entry.Name, Type: entry.Type, Phase: oam.WorkflowStepPhase(entry.Phase), Reason: string(entry.Reason), Message: entry.Message,
		FirstExecuteTime: ptr.Deref(entry.FirstExecuteTime, metav1.Time{}), Attempts: entry.Attempts, NextAttemptTime: entry.NextAttemptTime, Resumed: entry.Resumed,
		PausedSeconds: entry.PausedSeconds, ResumeTime: entry.ResumeTime,
	}
}
