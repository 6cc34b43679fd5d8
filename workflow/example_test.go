package workflow_test

import (
	"fmt"
	"time"

	"github.com/kubeplan/kubeplan/workflow"
)

// An operator upgrades a database: back up, wait for approval, migrate.
func ExampleAdvance() {
	backupDone := false
	in := workflow.AdvanceInput{
		Revision: "to-17",
		Steps: []workflow.Step{
			{Name: "backup", Type: "backup", Timeout: time.Hour, Outputs: []workflow.Output{{Name: "snapshot"}}},
			{Name: "approve", Type: workflow.TypeSuspend},
			{Name: "migrate", Type: "migrate", Inputs: []workflow.Input{{From: "snapshot", ParameterKey: "fallback"}}},
		},
		Types: map[string]workflow.StepType{
			"backup": func(workflow.StepInput) (workflow.StepResult, error) {
				if !backupDone {
					return workflow.Wait("the backup is running"), nil
				}
				return workflow.Succeed(map[string]any{"snapshot": "snap-42"}), nil
			},
			"migrate": func(call workflow.StepInput) (workflow.StepResult, error) {
				fmt.Println("migrating, with", call.Properties["fallback"], "to fall back on")
				return workflow.Succeed(nil), nil
			},
		},
		Now: time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC),
	}
	reconcile := func() {
		progress, err := workflow.Advance(in)
		if err != nil {
			panic(err)
		}
		in.Status = progress.Status // An operator stores this in its own kind.
		fmt.Println(progress.State)
		for _, wait := range progress.Plan.Waiting {
			fmt.Println(" ", wait.Message)
		}
	}

	reconcile()
	backupDone = true
	reconcile()
	in.Status.Suspend = false
	reconcile()
	// Output:
	// executing
	//   step backup waits: the backup is running
	// suspended
	//   step approve is suspended: set suspend to false in the workflow's status to resume
	// migrating, with snap-42 to fall back on
	// finished
}

// An operator passes a pause and approvals in from its kind's spec.
func ExampleAdvance_pause() {
	in := workflow.AdvanceInput{
		Revision: "to-17",
		Steps: []workflow.Step{
			{Name: "soak", Type: workflow.TypeSuspend, Properties: map[string]any{"duration": "10m"}},
			{Name: "approve", Type: workflow.TypeSuspend},
		},
		Now: time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC),
	}
	reconcile := func(after time.Duration) {
		in.Now = in.Now.Add(after)
		progress, err := workflow.Advance(in)
		if err != nil {
			panic(err)
		}
		in.Status = progress.Status
		fmt.Println(in.Now.Format("15:04"), progress.State, progress.Status.Steps[0].Phase)
	}

	reconcile(0)
	in.Paused = true
	reconcile(4 * time.Minute)
	in.Paused = false
	reconcile(time.Hour) // Six minutes of the soak are left.
	in.Approvals = []workflow.Approval{{Revision: "to-17", Step: "approve"}}
	reconcile(6 * time.Minute)
	// Output:
	// 09:00 suspended suspending
	// 09:04 suspended suspending
	// 10:04 suspended suspending
	// 10:10 finished succeeded
}
