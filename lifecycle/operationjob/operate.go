package operationjob

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/lifecycle"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// recordPrefix and a job's name annotate a pod with a record.
const recordPrefix = "operation-job.kubeplan.io/"

// record is what a job remembers on a pod. It is written with the act itself, which
// no write to the job could be.
type record struct {
	JobUID types.UID       `json:"jobUID"`
	Action json.RawMessage `json:"action,omitempty"`
	Done   bool            `json:"done,omitempty"`
}

func (r *run) recordKey() string { return recordPrefix + brief.KeyName(r.job.Name) }

func (r *run) recordOn(pod *corev1.Pod) (stored record) {
	if json.Unmarshal([]byte(pod.Annotations[r.recordKey()]), &stored) != nil || stored.JobUID != r.job.UID {
		return record{JobUID: r.job.UID}
	}
	return stored
}

func (r *run) operation() lifecycle.Operation {
	return lifecycle.Operation{ID: r.job.Name, Type: r.job.Spec.Action}
}

// operate moves one target through the lifecycle and the job's action.
func (r *run) operate(ctx context.Context, t *target) error {
	pod, err := r.podOf(ctx, t)
	if err != nil {
		return err
	}
	if pod == nil {
		r.failMissing(t)
		return nil
	}
	now, stored := r.request.Now, r.recordOn(pod)
	in := ActionInput{Job: r.job, Pod: pod, Containers: t.containers, Record: stored.Action, Now: now, Previous: r.request.Previous}
	switch {
	case stored.Done && lifecycle.Available(pod):
		t.succeed(now)
	case pod.DeletionTimestamp != nil:
		r.holdOn(t.name, ReasonTerminating, "it is being deleted, and the target fails once it is gone")
	case !lifecycle.Controlled(pod):
		t.fail(now, ReasonPodNotControlled, `the pod needs the label %s: "true"`, kusion.ControlledByKusionStackLabelKey)
	case stored.Done:
		t.begin(now, pod)
		r.holdOn(t.name, ReasonNotAvailable, "%s is done, and the pod is not back in service yet", r.job.Spec.Action)
	case r.operation().InProgress(pod):
		t.begin(now, pod)
		return r.act(ctx, t, in, stored)
	default:
		return r.beginOperation(ctx, t, in)
	}
	return nil
}

func (r *run) beginOperation(ctx context.Context, t *target, in ActionInput) error {
	verdict := ActionResult{State: Done}
	if checker, ok := r.planner.action(r.job).(Checker); ok {
		var err error
		verdict, err = checker.Check(ctx, r.reader, in)
		if err != nil {
			return fmt.Errorf("action %s: check pod %s: %w", r.job.Spec.Action, t.name, err)
		}
	}
	if verdict.State == Failed {
		r.report(t, verdict)
		return nil
	}
	if others := lifecycle.Operations(in.Pod); len(others) > 0 {
		r.holdOn(t.name, ReasonPodBusy, "its operation %q must end first", others[0].ID)
		return nil
	}
	if verdict.State != Done {
		r.report(t, verdict)
		return nil
	}
	otherJobs, err := r.otherJobsOn(ctx, t.name, false)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(otherJobs, func(other otherJob) bool { return goesFirst(other.job, r.job) }); at >= 0 {
		older := otherJobs[at].job
		r.plan.WaitOn(r.ref, kusion.OperationJobKind.RefOf(older), ReasonPodBusy, "pod %s: the older job %s goes first", t.name, older.Name)
		return nil
	}
	begun, err := r.operation().Begin(in.Pod, in.Now)
	if err != nil {
		return err
	}
	t.begin(in.Now, in.Pod)
	r.starts = true
	r.patch(in.Pod, lifecycle.Anticipate(begun, in.Now), ReasonOperationBegun, "begin %s for job %s", r.job.Spec.Action, r.job.Name)
	return nil
}

func (r *run) act(ctx context.Context, t *target, in ActionInput, stored record) error {
	action := r.job.Spec.Action
	allowed, wakeAt := r.operation().Allowed(in.Pod, seconds(r.job.Spec.OperationDelaySeconds), in.Now)
	switch {
	case !wakeAt.IsZero():
		r.plan.WakeBy(wakeAt)
		r.holdOn(t.name, ReasonDelay, "it is drained, and %s follows after operationDelaySeconds", action)
		return nil
	case !allowed:
		r.holdOn(t.name, ReasonDraining, "%s follows once the lifecycle has taken it out of service", action)
		return nil
	}
	outcome, err := r.planner.action(r.job).Act(ctx, r.reader, in)
	if err == nil && outcome.State != Failed {
		err = r.carryOut(in, stored, outcome)
	}
	if err != nil {
		return fmt.Errorf("action %s on pod %s: %w", action, t.name, err)
	}
	r.report(t, outcome)
	return nil
}

func (r *run) carryOut(in ActionInput, stored record, outcome ActionResult) error {
	pod := in.Pod
	after := cmp.Or(outcome.Pod, pod)
	stored.Done = outcome.State == Done
	if stored.Done || outcome.Record != nil {
		if outcome.Record != nil {
			stored.Action = outcome.Record
		}
		text, err := json.Marshal(stored)
		if err != nil {
			return fmt.Errorf("the outcome's Record must be JSON: %w", err)
		}
		after = after.DeepCopy()
		metav1.SetMetaDataAnnotation(&after.ObjectMeta, r.recordKey(), string(text))
	}
	if !stored.Done {
		r.patch(pod, after, ReasonActing, "%s", cmp.Or(outcome.Message, r.job.Spec.Action+" for job "+r.job.Name))
	}
	for _, step := range outcome.Steps {
		step.Reason = cmp.Or(step.Reason, ReasonActing)
		r.plan.Add(step.InLane(pod.Name))
	}
	if stored.Done {
		r.patch(pod, lifecycle.Anticipate(r.operation().Finish(after), in.Now), ReasonOperationFinished, "%s for job %s is done", r.job.Spec.Action, r.job.Name)
	}
	return nil
}

func (r *run) report(t *target, outcome ActionResult) {
	switch outcome.State {
	case Done:
	case Failed:
		t.fail(r.request.Now, cmp.Or(outcome.Reason, ReasonActionFailed), "%s", outcome.Message)
	default:
		r.plan.WakeBy(outcome.WakeAt)
		r.holdOn(t.name, cmp.Or(outcome.Reason, ReasonActing), "%s", cmp.Or(outcome.Message, r.job.Spec.Action+" is not done yet"))
	}
}

func (r *run) withdrawOperation(t *target, pod *corev1.Pod) {
	after, operation := pod, r.operation()
	// The type is compared too, since a job may share its name with another operator's ID.
	labelled := lifecycle.Operation{ID: brief.KeyName(operation.ID), Type: operation.Type}
	if t.progress != kusion.OperationProgressSucceeded && slices.Contains(lifecycle.Operations(pod), labelled) {
		after = operation.Undo(pod)
	}
	if metav1.HasAnnotation(pod.ObjectMeta, r.recordKey()) {
		after = after.DeepCopy()
		delete(after.Annotations, r.recordKey())
	}
	r.patch(pod, after, ReasonReleased, "job %s no longer needs it", r.job.Name)
}
