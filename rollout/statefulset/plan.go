package statefulset

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
)

// soon is how long to wait for a status to be stored and seen. A Reconcile that
// watches only the owner's spec is not woken by that.
const soon = time.Second

// Plan returns the next writes for a set. Store the result's status, make the writes, and
// call it again when the owner, the set, or one of its pods, claims or nodes changes, and at WakeAt.
//
// It reads through r's caches, and reads again past them before it acts or changes the
// status. An invalid value is a wait with the reason Invalid. An error is a failed
// read, or an Input without an Owner, OwnerKind, Desired or Now.
func Plan(ctx context.Context, r plan.Reader, in Input) (Result, error) {
	if err := in.mistake(); err != nil {
		return Result{}, fmt.Errorf("plan a StatefulSet: %w", err)
	}
	in = in.withDefaults()
	unchanged := Result{Status: in.Status, Conditions: slices.Clone(in.Conditions)}
	if in.Owner.GetDeletionTimestamp() != nil {
		return unchanged, nil
	}
	faults := in.validateGoal()
	if errs := in.validateMeans(); len(errs) > 0 {
		return invalid(in, append(errs, faults...)), nil
	}
	if len(faults) > 0 {
		// Drains go on, for the set as it is.
		in.Desired.Spec.Replicas, in.Stages, in.ProgressDeadline = nil, nil, 0
	}

	trial, hookWanted := in, false
	trial.Hooks = in.Hooks.withheld(&hookWanted)
	result, err := decide(ctx, r, r, trial, faults)
	if err != nil {
		return Result{}, err
	}
	if !hookWanted && len(result.Plan.Steps) == 0 && semantic.Same(result.Status, in.Status) && semantic.Same(result.Conditions, in.Conditions) {
		return result, nil
	}

	// An old owner has an old spec, and lacks what was announced since.
	owners, err := plan.Unstructured(in.OwnerKind).List(ctx, r, plan.Query{
		Namespace: in.Owner.GetNamespace(), Name: in.Owner.GetName(), Fresh: true, MetadataOnly: true,
	})
	if err != nil {
		return Result{}, err
	}
	if len(owners) == 0 || owners[0].GetUID() != in.Owner.GetUID() || owners[0].GetResourceVersion() != in.Owner.GetResourceVersion() {
		unchanged.Plan.Wait(in.setRef(), ReasonOldView, "its owner, %s %s, has changed or gone since it was read", in.OwnerKind.Kind, in.Owner.GetName())
		unchanged.Plan.WakeBy(in.Now.Add(soon))
		return unchanged, nil
	}
	in.Hooks = in.Hooks.after(in.Previous)
	return decide(ctx, plan.Fresh(r), r, in, faults)
}

// decide makes a plan from one view. What an act depends on is read from r, and the rest from cached.
func decide(ctx context.Context, r, cached plan.Reader, in Input, faults field.ErrorList) (Result, error) {
	v, err := readView(ctx, r, cached, in)
	if err != nil {
		return Result{}, err
	}
	members := assess(ctx, in, v)
	status := members.counted(withPause(in.Status, in), v)

	set := planSet(in, v, faults)
	p := set.plan
	if v.running() {
		p.Append(guardDrains(in, v, members))
	}
	if v.observed() {
		var more plan.Plan
		more, status = operate(ctx, in, v, members, set, status)
		p.Append(more)
	}
	p.Append(besides(p, retainClaims(in, v)))
	// A hook that was cut short has not judged its member.
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return conclude(in, p, status, members), nil
}

// operate plans for the members of a set whose controller is up to date. The waits
// come in the order of how much they explain, since the conditions name the first.
func operate(ctx context.Context, in Input, v view, all members, set setPlan, status Status) (p plan.Plan, _ Status) {
	scale, volumes := scalePlan{members: all}, volumePlan{}
	if !set.rejected {
		scale, volumes = planScale(ctx, in, v, all), planVolumes(in, v, all)
		status.Joining, status.Leaving = scale.joining, scale.leaving
	}
	status = set.recordedIn(status, v)
	stage := planStage(in, v, all, set, status.Progress)
	status = stage.recordedIn(status, set)
	disruptions := planDisruptions(ctx, in, v, scale.members, stage, volumes.remount)

	p.Append(scale.plan)
	p.Append(disruptions.plan)
	p.Append(all.report(in, disruptions.stopped))
	p.Waiting = append(p.Waiting, disruptions.queued...)
	p.Append(stage.plan)
	p.Append(volumes.plan)
	status.OtherFields = ""
	if volumes.grown && set.settled {
		status.OtherFields = otherFieldsOf(v.set, in)
		p.Append(recreate(in, v, status, p))
	} else if !in.Paused {
		p.Append(besides(p, disownDependents(in, v)))
	}
	return p, status
}

// awaitRecord holds an act until the status that announces it is stored.
func awaitRecord(p *plan.Plan, in Input, act string) {
	p.Wait(in.setRef(), ReasonRecording, "the owner's status must be stored, and passed in again, before %s", act)
	p.WakeBy(in.Now.Add(soon))
}
