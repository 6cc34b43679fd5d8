package application

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// runName is what status.workflow.appRevision calls the latest revision.
func (p *pass) runName() string { return cmp.Or(publishVersion(p.app), p.release.Name) }

func (p *pass) runWorkflow() error {
	p.status.Rollout = oam.AppRolloutStatus{}
	stored := p.status.Workflow
	if stored == nil || stored.AppRevision != p.runName() && !strings.HasPrefix(stored.AppRevision, p.runName()+":") {
		p.clearRun()
		stored = &oam.WorkflowStatus{}
	}
	effective := p.release.spec.EffectiveWorkflow()
	hasOutputs := false
	for step := range everyStep(&effective) {
		hasOutputs = hasOutputs || len(step.Outputs) > 0
	}
	open := !stored.Terminated && (!stored.Finished || !coversSteps(stored, effective))
	if err := p.readContext(open && hasOutputs); err != nil {
		return err
	}
	if open && !stored.Suspend {
		if blocked, err := p.applyPolicies(false); err != nil || blocked != nil {
			p.stop(oam.ApplicationPolicyGenerating, conditionPolicy, blocked)
			return err
		}
	}
	p.setTrue(conditionPolicy, conditionRender)

	in, blocked := p.engineInput(effective, open)
	if blocked != nil {
		p.stop(oam.ApplicationRunningWorkflow, conditionWorkflow, blocked)
		return nil
	}
	progress, err := workflow.Advance(in)
	if err != nil {
		// A revision that another controller froze has not been through our validation.
		if errs := workflow.Validate(in, nil); len(errs) > 0 {
			p.stop(oam.ApplicationRendering, conditionParsed, obstruct(plan.ReasonInvalid, plan.Ref{}, "revision %s: %v", p.release.Name, errs.ToAggregate()))
			return nil
		}
		return err
	}
	p.recordProgress(progress, open)
	return p.conclude(progress)
}

// coversSteps reports whether the status has an entry for every step. Another
// controller may have finished a run under other step names.
func coversSteps(stored *oam.WorkflowStatus, effective oam.Workflow) bool {
	return slices.EqualFunc(stored.Steps, effective.Steps, func(entry oam.WorkflowStepStatus, step oam.WorkflowStep) bool { return entry.Name == step.Name })
}

func (p *pass) engineInput(effective oam.Workflow, open bool) (workflow.AdvanceInput, *obstacle) {
	steps, err := engineSteps(effective.Steps)
	if err != nil {
		return workflow.AdvanceInput{}, obstruct(plan.ReasonInvalid, plan.Ref{}, "%v", err)
	}
	in := workflow.AdvanceInput{
		Steps: steps, Mode: workflow.Mode(effective.Mode.Steps), SubStepMode: workflow.Mode(effective.Mode.SubSteps),
		Types: p.stepTypes(effective), Evaluator: p.evaluator(), Context: p.expressionContext(),
		Revision: p.release.Name, Status: engineStatus(p.status.Workflow, p.release.Name), Owner: p.ref, Now: p.request.Now,
	}
	if !open || in.Status == nil {
		return in, nil
	}
	const remedy = "restore it, or remove status.workflow to run again"
	if p.context.stored == nil && hasStoredOutputs(effective, in.Status) {
		return in, obstruct(ReasonVariablesLost, p.context.ref, "%s held the workflow's variables and is gone; %s", p.context.ref, remedy)
	}
	variables, err := p.readVariables()
	if err != nil {
		return in, obstruct(ReasonVariablesLost, p.context.ref, "the variables in %s cannot be read: %v; %s", p.context.ref, err, remedy)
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

func (p *pass) expressionContext() map[string]any {
	tree := func(values map[string]string) map[string]any {
		fields := make(map[string]any, len(values))
		for key, value := range values {
			fields[key] = value
		}
		return fields
	}
	return map[string]any{
		"name": p.app.Name, "appName": p.app.Name, "namespace": p.app.Namespace, "appRevision": p.release.Name,
		"appLabels": tree(p.app.Labels), "appAnnotations": tree(p.app.Annotations),
	}
}

func (p *pass) recordProgress(progress workflow.Progress, open bool) {
	p.adopt(progress.Plan, &p.applies)
	p.sortServices()
	backend := referenceTo(p.context.ref)
	p.status.Workflow = storedStatus(progress)
	p.status.Workflow.AppRevision, p.status.Workflow.ContextBackend = p.runName(), &backend
	if p.context.active = open; progress.Status.Variables != nil {
		p.context.variables = string(progress.Status.Variables.Raw)
	}
}

// conclude sets the phase, and does what follows the end of a run.
func (p *pass) conclude(progress workflow.Progress) error {
	switch progress.State {
	case workflow.StateFinished:
		p.setTrue(conditionWorkflow)
		if err := p.repairDrift(); err != nil {
			return err
		}
		ailing, err := p.refreshHealth()
		if err != nil {
			return err
		}
		return p.succeed(ailing)
	case workflow.StateFailed:
		why := whyFailed(progress.Status)
		p.status.Workflow.Message = why
		p.warn(ReasonWorkflowFailed, "%s", why)
		p.setFalse(conditionWorkflow, why)
		p.enter(oam.ApplicationWorkflowFailed, why)
		if p.release.collects(func(g *garbageCollect) bool { return g.ContinueOnFailure }) {
			_, err := p.collectGarbage()
			return err
		}
		return nil
	case workflow.StateTerminated:
		p.enter(oam.ApplicationWorkflowTerminated, "the workflow was terminated")
	case workflow.StateSuspended:
		p.enter(oam.ApplicationWorkflowSuspending, p.firstWait())
	default:
		p.enter(oam.ApplicationRunningWorkflow, p.firstWait())
	}
	p.unset(conditionWorkflow)
	return nil
}

func whyFailed(status *workflow.Status) string {
	for _, entry := range entries(status) {
		if entry.Phase == workflow.PhaseFailed {
			return fmt.Sprintf("step %s failed (%s): %s", entry.Name, entry.Reason, entry.Message)
		}
	}
	return ""
}

// succeed collects garbage after a run or a rollout. ailing is empty if all is healthy.
func (p *pass) succeed(ailing string) error {
	p.markRevisionSucceeded()
	done, err := p.collectGarbage()
	switch {
	case !done:
		p.enter(oam.ApplicationWorkflowFinished, p.firstWait())
	case ailing != "":
		p.warn(ReasonUnhealthy, "%s", ailing)
		p.enter(oam.ApplicationUnhealthy, ailing)
	default:
		p.enter(oam.ApplicationRunning, "")
	}
	return err
}
