// Package operationjob plans OperationJobs: one action on a list of named pods.
//
// Replace asks a pod's CollaSet for a new one. Restart, and any [Action] of your own,
// takes the pod out of service through the operations lifecycle first, so transition
// rules set the pace. Run the lifecycle's planner beside this one.
package operationjob

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Planner plans each OperationJob. The zero value knows Replace and Restart.
type Planner struct {
	// Actions adds values of spec.action, each a valid label value. One named Restart
	// or Replace takes the place of the built-in one.
	Actions map[string]Action
	// Reads and Writes list what those actions access, beside reading and patching pods.
	Reads  []plan.KindInfo
	Writes []plan.Access
}

// Info implements [plan.Planner].
func (p Planner) Info() plan.Info {
	return plan.Info{
		Name:  "operationjob",
		For:   []plan.KindInfo{kusion.OperationJobKind.KindInfo},
		Reads: append([]plan.KindInfo{kube.PodKind.KindInfo}, p.Reads...),
		Writes: append([]plan.Access{
			kusion.OperationJobKind.Allow(plan.Patch, plan.Status, plan.Delete),
			kube.PodKind.Allow(plan.Patch),
		}, p.Writes...),
	}
}

// Validate implements [plan.Validator]: it accepts the planner's own actions too.
func (p Planner) Validate(obj, old plan.Object) field.ErrorList {
	job, err := kusion.OperationJobKind.From(obj)
	if err != nil {
		return field.ErrorList{field.InternalError(field.NewPath("spec"), err)}
	}
	return job.ValidateWithActions(old, slices.DeleteFunc(slices.Collect(maps.Keys(p.Actions)), func(name string) bool {
		return p.Actions[name] == nil
	})...)
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	job, found, err := kusion.OperationJobKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return plan.Plan{}, err
	}
	run := &run{planner: p, reader: r, request: req, job: job, ref: kusion.OperationJobKind.RefOf(job), status: readStatus(job)}
	run.otherJobs = map[bool]map[string][]otherJob{}
	if job.DeletionTimestamp != nil {
		err = run.finalize(ctx)
	} else {
		err = run.advance(ctx)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	return run.plan, nil
}

// action returns the job's action, or nil for the built-in Replace, which runs no
// operation of its own.
func (p Planner) action(job *kusion.OperationJob) Action {
	if own := p.Actions[job.Spec.Action]; own != nil || job.Spec.Action != kusion.OpsActionRestart {
		return own
	}
	return restart{}
}

// run is one pass over one job.
type run struct {
	planner Planner
	reader  plan.Reader
	request plan.Request
	job     *kusion.OperationJob
	ref     plan.Ref
	status  jobStatus
	plan    plan.Plan
	// starts is set if the plan starts work on a pod, which an old view of the job must
	// not license.
	starts bool
	// otherJobs caches the other jobs' claims, by whether they were read past the cache.
	otherJobs map[bool]map[string][]otherJob
}

func (r *run) advance(ctx context.Context) error {
	if errs := r.planner.Validate(r.job, nil); len(errs) > 0 {
		r.plan.Wait(r.ref, plan.ReasonInvalid, "%s", brief.Message(errs.ToAggregate().Error()))
		return nil
	}
	if r.status.start.IsZero() && !statusFits(r.job) {
		r.plan.Wait(r.ref, plan.ReasonTooLarge,
			"spec.targets: the status of %d targets could pass the 1.5 MiB that an object may have; split them over several jobs", len(r.job.Spec.Targets))
		return nil
	}
	r.status.begin(r.request.Now)
	if err := r.advanceTargets(ctx); err != nil {
		return err
	}
	r.status.conclude(r.request.Now)

	podSteps := r.plan.Steps
	r.plan.Steps = nil
	r.recordProgress()
	r.plan.Steps = append(r.plan.Steps, podSteps...)
	r.expire()
	return nil
}

func (r *run) advanceTargets(ctx context.Context) error {
	spec, now := &r.job.Spec, r.request.Now
	var deadline time.Time
	if spec.ActiveDeadlineSeconds != nil {
		deadline = r.status.start.Add(seconds(spec.ActiveDeadlineSeconds))
	}
	var held []string
	for i := range r.status.targets {
		t := &r.status.targets[i]
		var err error
		switch {
		case isFinal(t.progress), isFinal(r.status.progress):
		case !deadline.IsZero() && !now.Before(deadline):
			t.fail(now, ReasonDeadlineExceeded, "unfinished at the deadline, %d seconds after the job's start", *spec.ActiveDeadlineSeconds)
		case i >= spec.Released() && t.progress == kusion.OperationProgressPending:
			held = append(held, t.name)
		case r.planner.action(r.job) == nil:
			err = r.replace(ctx, t)
		default:
			err = r.operate(ctx, t)
		}
		// An old view may hide what is to be released, so every pass looks again.
		if err == nil && isFinal(t.progress) {
			err = r.release(ctx, t, false)
		}
		if err != nil {
			return err
		}
		if !isFinal(t.progress) && !isFinal(r.status.progress) {
			r.plan.WakeBy(deadline)
		}
	}
	if len(held) > 0 {
		r.plan.Wait(r.ref, ReasonPartition, "spec.partition releases %d of %d targets; raise it for %s", spec.Released(), len(spec.Targets), brief.List(held))
	}
	return nil
}

// recordProgress adds the writes to the job. They are barriers, and go before any to a pod.
func (r *run) recordProgress() {
	job := r.job
	if step, needed := kusion.OperationJobKind.AddFinalizer(job, kusion.ProtectFinalizer); needed {
		job = step.After.(*kusion.OperationJob)
		r.plan.Add(step.Because(plan.ReasonFinalizerAdded, "add the finalizer, so that its pods are released if it is deleted"))
	}
	after := *job
	if r.status.differsFrom(r.job) {
		after.Status = r.status.wire(job.Generation)
	}
	reason := plan.ReasonStatusChanged
	if isFinal(r.status.progress) && r.status.progress != job.Status.Progress {
		reason = ReasonJobFinished
	}
	step := kusion.OperationJobKind.Status(job, &after).Because(reason, "%s", r.status.summary())
	step.Fence = r.starts
	r.plan.Add(step)
}

func (r *run) expire() {
	ttl := r.job.Spec.TTLSecondsAfterFinished
	if ttl == nil || !isFinal(r.status.progress) {
		return
	}
	if at := r.status.end.Add(seconds(ttl)); r.request.Now.Before(at) {
		r.plan.WakeBy(at)
	} else {
		r.plan.Add(kusion.OperationJobKind.Delete(r.job).Because(ReasonExpired, "its TTL of %d seconds has passed", *ttl))
	}
}

// finalize lets a deleted job go, valid or not, once its pods are released.
func (r *run) finalize(ctx context.Context) error {
	step, needed := kusion.OperationJobKind.RemoveFinalizer(r.job, kusion.ProtectFinalizer)
	if !needed {
		return nil
	}
	for i := range r.status.targets {
		if err := r.release(ctx, &r.status.targets[i], true); err != nil {
			return err
		}
	}
	r.plan.Add(step.Because(plan.ReasonFinalizerRemoved, "its pods are released"))
	return nil
}

func seconds(n *int32) time.Duration { return time.Duration(ptr.Deref(n, 0)) * time.Second }
