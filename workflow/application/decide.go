package application

import (
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// runResult is what came of a workflow or a rollout, beside what its applier wrote.
type runResult struct {
	// context is nil for a rollout.
	context *runContext
	// last holds the writes that follow the status.
	last []plan.Step
	// collect says that garbage may go, which it may after a failure too if a policy says so.
	succeeded, collect bool
	// unhealthy names what is not healthy after a success.
	unhealthy string
}

// decide takes an Application through its phases. Each reads through v, tells out how
// the Application stands, and returns its writes.
func (p Planner) decide(v *view, out *report, cue *limitedCUE, previous []plan.Result) (writes, error) {
	if v.app.DeletionTimestamp != nil {
		return finalize(v, out)
	}
	if step, needed := oam.ApplicationKind.AddFinalizer(v.app, Finalizer); needed {
		out.status.Phase = oam.ApplicationStarting
		return writes{first: []plan.Step{step}}, nil
	}
	if steps, err := migrateSecrets(v); err != nil || len(steps) > 0 {
		return writes{only: steps}, err
	}
	h, blocked, err := p.settleRevision(v)
	if err != nil || blocked != nil {
		out.stop(oam.ApplicationRendering, conditionParsed, blocked)
		return writes{}, err
	}
	out.noteRevision(h.latest)
	t, err := readTrackers(v, h.latest, false)
	if err != nil {
		return writes{}, err
	}
	pruned, err := h.prune(v, t)
	if err != nil {
		return writes{}, err
	}
	if err := pruneJournals(v, h, &t.secrets); err != nil {
		return writes{}, err
	}
	cue.use(h.latest.object)
	a := newApplier(v, out, h.latest, t, previous)
	result, err := p.run(a, cue, previous)
	if cue.added {
		return writes{only: append(h.creates, cue.step())}, nil
	}
	if err != nil {
		return writes{}, err
	}
	closing, err := conclude(v, out, h, t, result)
	if err != nil {
		return writes{}, err
	}
	w := writes{first: h.creates, trackers: t, applies: a.writes, context: result.context, last: slices.Concat(pruned, result.last, closing)}
	upkeep, err := recordRuns(v, out, t)
	if err != nil {
		return writes{}, err
	}
	w.addUnlessWritten(upkeep)
	return w, t.chooseName(v)
}

func (p Planner) run(a *applier, cue *limitedCUE, previous []plan.Result) (runResult, error) {
	renderer := render.Renderer{CUE: p.CUE, HelmRepositoryVersion: p.HelmRepositoryVersion, HelmReleaseVersion: p.HelmReleaseVersion}
	d := &deployer{view: a.view, out: a.out, release: a.release, applier: a, renderer: renderer, evaluator: p.evaluator(), limits: cue, previous: previous}
	if a.view.app.Spec.RolloutPlan != nil {
		return rollOut(d)
	}
	return p.runWorkflow(d)
}

// conclude collects garbage after a run, and sets the phase of one that succeeded.
func conclude(v *view, out *report, h history, t *trackers, result runResult) ([]plan.Step, error) {
	if !result.succeeded && !result.collect {
		return nil, nil
	}
	t.secrets.keepOnly(t.entries)
	steps, done, err := collectGarbage(v, out, h, t)
	switch {
	case err != nil || !result.succeeded:
		return steps, err
	case !done:
		out.enter(oam.ApplicationWorkflowFinished, out.firstWait())
	case result.unhealthy != "":
		out.warn(ReasonUnhealthy, "%s", result.unhealthy)
		out.enter(oam.ApplicationUnhealthy, result.unhealthy)
	default:
		out.enter(oam.ApplicationRunning, "")
	}
	return append(h.latest.markSucceeded(), steps...), nil
}

// finalize deletes the tracked objects, then the trackers, and then lets the
// Application go. It does not need a valid spec.
func finalize(v *view, out *report) (writes, error) {
	removal, needed := oam.ApplicationKind.RemoveFinalizer(v.app, Finalizer, OrphanFinalizer)
	if !needed {
		return writes{}, nil
	}
	h, err := readHistory(v, false)
	if err != nil {
		return writes{}, err
	}
	t, err := readTrackers(v, nil, false)
	if err != nil {
		return writes{}, err
	}
	steps, done, err := collectGarbage(v, out, h, t)
	out.enter(oam.ApplicationDeleting, "the Application is being deleted")
	if v.app.Spec.RolloutPlan != nil {
		out.status.Rollout.RollingState = oam.RolloutDeletingState
	}
	if done {
		steps = append(steps, removal)
	}
	return writes{trackers: t, last: steps}, err
}
