package application

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// runWorkflow applies the policies' objects, and takes the steps as far as they can go.
func (p Planner) runWorkflow(d *deployer) (result runResult, err error) {
	out, effective := d.out, d.release.spec.EffectiveWorkflow()
	name := cmp.Or(publishVersion(out.app), d.release.Name)
	out.status.Rollout = oam.AppRolloutStatus{}
	stored := out.status.Workflow
	if stored == nil || stored.AppRevision != name && !strings.HasPrefix(stored.AppRevision, name+":") {
		out.clearRun()
		stored = &oam.WorkflowStatus{}
	}
	// A template may put variables without declaring them.
	hasOutputs := len(d.release.definitions.Steps) > 0
	for step := range everyStep(&effective) {
		hasOutputs = hasOutputs || len(step.Outputs) > 0
	}
	open := !stored.Terminated && (!stored.Finished || !coversSteps(stored, effective))
	d.context, err = readContext(d.view, &d.applier.trackers.secrets, open && hasOutputs, out.status.Workflow != nil)
	if err != nil {
		return result, err
	}
	if open && !stored.Suspend && !isPaused(out.app) {
		if blocked, err := d.applyPolicies(false); err != nil || blocked != nil {
			out.stop(oam.ApplicationPolicyGenerating, conditionPolicy, blocked)
			return result, err
		}
	}
	out.setTrue(conditionPolicy, conditionRender)

	in, blocked := p.engineInput(d, effective, open)
	if blocked != nil {
		out.stop(oam.ApplicationRunningWorkflow, conditionWorkflow, blocked)
		return result, nil
	}
	progress, err := workflow.Advance(in)
	if err != nil {
		// A revision that another controller froze has not been through our validation.
		if errs := workflow.Validate(in, nil); len(errs) > 0 {
			out.stop(oam.ApplicationRendering, conditionParsed, obstruct(plan.ReasonInvalid, plan.Ref{}, "revision %s: %v", d.release.Name, errs.ToAggregate()))
			return result, nil
		}
		return result, err
	}
	if in.Paused && progress.State == workflow.StateSuspended {
		progress.Plan.Waiting[0].Message += " until the annotation " + oam.PausedAnnotation + " is removed"
	}
	d.applier.writes = append(d.applier.writes, out.include(progress.Plan)...)
	if len(progress.FaultyIf) > 0 {
		out.setFalse(conditionEvaluated, fmt.Sprintf("the if of step %s is neither true nor false", progress.FaultyIf[0]))
	}
	out.sortServices(d.release)
	out.status.Workflow = storedStatus(progress)
	out.status.Workflow.AppRevision, out.status.Workflow.ContextBackend = name, ptr.To(referenceTo(d.context.ref))
	d.context.active = open
	if progress.Status.Variables != nil {
		d.context.variables = string(progress.Status.Variables.Raw)
	}
	return concludeWorkflow(d, progress)
}

// coversSteps reports whether the status has an entry for every step. Another
// controller may have finished a run under other step names.
func coversSteps(stored *oam.WorkflowStatus, effective oam.Workflow) bool {
	return slices.EqualFunc(stored.Steps, effective.Steps, func(entry oam.WorkflowStepStatus, step oam.WorkflowStep) bool { return entry.Name == step.Name })
}

func (p Planner) engineInput(d *deployer, effective oam.Workflow, open bool) (workflow.AdvanceInput, *obstacle) {
	steps, err := engineSteps(effective.Steps)
	if err != nil {
		return workflow.AdvanceInput{}, obstruct(plan.ReasonInvalid, plan.Ref{}, "%v", err)
	}
	runner := &stepRunner{view: d.view, out: d.out, release: d.release, applier: d.applier, deployer: d}
	in := workflow.AdvanceInput{
		Steps: steps, Mode: workflow.Mode(effective.Mode.Steps), SubStepMode: workflow.Mode(effective.Mode.SubSteps),
		Types: runner.stepTypes(effective, p.StepTypes), Evaluator: d.evaluator, Context: expressionContext(d.view.app, d.release),
		Revision: d.release.Name, Status: engineStatus(d.out.status.Workflow, d.release.Name), Owner: d.out.ref, Now: d.out.now,
		Paused: isPaused(d.view.app),
	}
	if !open || in.Status == nil {
		return in, nil
	}
	const remedy = "restore it, or remove status.workflow to run again"
	if d.context.stored == nil && hasStoredOutputs(effective, in.Status) {
		return in, obstruct(ReasonVariablesLost, d.context.ref, "%s held the workflow's variables and is gone; %s", d.context.ref, remedy)
	}
	variables, err := d.context.readVariables(p.CUE)
	if err != nil {
		return in, obstruct(ReasonVariablesLost, d.context.ref, "the variables in %s cannot be read: %v; %s", d.context.ref, err, remedy)
	}
	in.Status.Variables = &runtime.RawExtension{Raw: variables}
	return in, nil
}

// entries returns those of the steps, with each group after its sub-steps.
func entries(status *workflow.Status) (all []workflow.Entry) {
	for _, step := range status.Steps {
		if step.SubSteps != nil {
			all = append(all, step.SubSteps.Steps...)
		}
		all = append(all, step.Entry)
	}
	return all
}

func hasStoredOutputs(effective oam.Workflow, status *workflow.Status) bool {
	all := entries(status)
	for step := range everyStep(&effective) {
		if len(step.Outputs) > 0 && slices.ContainsFunc(all, func(e workflow.Entry) bool { return e.Name == step.Name && e.Phase == workflow.PhaseSucceeded }) {
			return true
		}
	}
	return false
}

func expressionContext(app *oam.Application, r *release) map[string]any {
	tree := func(values map[string]string) map[string]any {
		fields := make(map[string]any, len(values))
		for key, value := range values {
			fields[key] = value
		}
		return fields
	}
	return map[string]any{
		"name": app.Name, "appName": app.Name, "namespace": app.Namespace, "appRevision": r.Name,
		"appLabels": tree(app.Labels), "appAnnotations": tree(app.Annotations),
	}
}

// concludeWorkflow sets the phase of a run that has not succeeded. After one that
// has, it repairs drift and judges health.
func concludeWorkflow(d *deployer, progress workflow.Progress) (result runResult, err error) {
	out := d.out
	// A call follows the status that says its step is under way, or its answer would not be kept.
	result.context, result.last = d.context, d.calls
	switch progress.State {
	case workflow.StateFinished:
		out.setTrue(conditionWorkflow)
		result.succeeded = true
		result.last, err = repairDrift(d.view, out, d.release, d.applier.trackers)
		if err == nil {
			result.unhealthy, err = d.refreshHealth()
		}
		return result, err
	case workflow.StateFailed:
		why := whyFailed(progress.Status)
		out.status.Workflow.Message = why
		out.warn(ReasonWorkflowFailed, "%s", why)
		out.setFalse(conditionWorkflow, why)
		out.enter(oam.ApplicationWorkflowFailed, why)
		result.collect = d.release.collects(func(g *garbageCollect) bool { return g.ContinueOnFailure })
		return result, nil
	case workflow.StateTerminated:
		out.enter(oam.ApplicationWorkflowTerminated, whyTerminated(progress.Status))
	case workflow.StateSuspended:
		out.enter(oam.ApplicationWorkflowSuspending, out.firstWait())
	default:
		out.enter(oam.ApplicationRunningWorkflow, out.firstWait())
	}
	out.unset(conditionWorkflow)
	return result, nil
}

func whyFailed(status *workflow.Status) string {
	for _, entry := range entries(status) {
		if entry.Phase == workflow.PhaseFailed {
			return fmt.Sprintf("step %s failed (%s): %s", entry.Name, entry.Reason, entry.Message)
		}
	}
	return ""
}

func whyTerminated(status *workflow.Status) string {
	for _, entry := range entries(status) {
		if entry.Phase == workflow.PhaseSucceeded && entry.Reason == workflow.ReasonTerminate {
			return fmt.Sprintf("step %s ended the workflow: %s", entry.Name, entry.Message)
		}
	}
	return "the workflow was terminated"
}
