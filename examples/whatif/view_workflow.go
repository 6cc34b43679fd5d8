package main

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// workflowView shows each Application with the tree of its steps.
func workflowView(ctx context.Context, p printer, result *outcome) error {
	apps, err := oam.ApplicationKind.List(ctx, result.cluster, plan.Query{})
	for _, app := range apps {
		title := oam.ApplicationKind.RefOf(app).String() + ": " + string(cmp.Or(app.Status.Phase, oam.ApplicationStarting))
		if revision := app.Status.LatestRevision; revision != nil {
			title += ", revision " + revision.Name
		}
		if run := app.Status.Workflow; run != nil {
			p.line("%s, %s", title, run.Mode)
			p.stepTree(treeRows(app))
		} else {
			p.line("%s", title)
		}
		if rollout := app.Status.Rollout; rollout.RollingState != "" {
			p.line("  %s, batch %d: %d of %d replicas upgraded, %d ready",
				rollout.RollingState, rollout.CurrentBatch, rollout.UpgradedReplicas, rollout.RolloutTargetSize, rollout.UpgradedReadyReplicas)
		}
		p.line("")
	}
	return err
}

// treeRow is a step, with the branches that lead to it.
type treeRow struct {
	branch string
	oam.StepStatus
}

// treeRows lists the steps that have an entry, and then those not reached.
func treeRows(app *oam.Application) (rows []treeRow) {
	steps := append([]oam.WorkflowStepStatus{}, app.Status.Workflow.Steps...)
	// The spec is not what ran if it names a Workflow, or has changed since.
	if written := app.Spec.EffectiveWorkflow().Steps; len(steps) > 0 && len(steps) < len(written) && written[len(steps)-1].Name == steps[len(steps)-1].Name {
		for _, step := range written[len(steps):] {
			steps = append(steps, oam.WorkflowStepStatus{StepStatus: oam.StepStatus{Name: step.Name, Type: step.Type, Phase: "not reached"}})
		}
	}
	for i, step := range steps {
		branch, trunk := branches(i, len(steps))
		rows = append(rows, treeRow{branch, step.StepStatus})
		if step.SubSteps == nil {
			continue
		}
		for j, sub := range step.SubSteps.Steps {
			branch, _ := branches(j, len(step.SubSteps.Steps))
			rows = append(rows, treeRow{trunk + branch, sub})
		}
	}
	return rows
}

// branches returns what stands before item i of n, and before its children.
func branches(i, n int) (branch, trunk string) {
	if i == n-1 {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func (p printer) stepTree(rows []treeRow) {
	var nameWidth, typeWidth int
	for _, row := range rows {
		nameWidth, typeWidth = max(nameWidth, utf8.RuneCountInString(row.branch+row.Name)), max(typeWidth, len(row.Type))
	}
	for _, row := range rows {
		state := string(row.Phase)
		if row.Phase == oam.WorkflowStepPhaseFailed {
			state += " (" + row.Reason + ")"
		}
		p.line("  %-*s  %-*s  %s", nameWidth, row.branch+row.Name, typeWidth, row.Type, strings.TrimSuffix(state+": "+row.Message, ": "))
	}
}
