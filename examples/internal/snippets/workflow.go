package snippets

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue/worker"
	"github.com/kubeplan/kubeplan/workflow/definition"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// workflow.md
func _(db *database, now time.Time, backup, migrate workflow.StepType) {
	progress, err := workflow.Advance(workflow.AdvanceInput{
		Revision: db.Spec.Version, // another value starts a fresh run
		Status:   db.Status.Upgrade,
		Now:      now,
		Steps: []workflow.Step{
			{Name: "backup", Type: "backup", Timeout: time.Hour, Outputs: []workflow.Output{{Name: "snapshot"}}},
			{Name: "approve", Type: workflow.TypeSuspend},
			{Name: "migrate", Type: "migrate", Inputs: []workflow.Input{{From: "snapshot", ParameterKey: "fallback"}}},
		},
		Types: map[string]workflow.StepType{"backup": backup, "migrate": migrate},
	})
	use(progress, err)
}

// workflow.md
func _(in *workflow.AdvanceInput, db *database) {
	in.Paused = db.Spec.Paused
	in.Approvals = db.Spec.Approvals // []workflow.Approval{{Revision: "17", Step: "approve"}}
}

// application.md
func _(manager ctrlmanager.Manager) {
	err := driver.Register(manager, application.Planner{CUE: worker.New(worker.Options{})}, driver.Options{})
	use(err)
}

// cue.md
func _() {
	evaluator := worker.New(worker.Options{})
	planners := []plan.Planner{definition.Planner{CUE: evaluator}, application.Planner{CUE: evaluator}}
	use(planners)
}

// render.md
func _(
	ctx context.Context, reader plan.Reader, components []oam.ApplicationComponent,
	live map[plan.Ref]*unstructured.Unstructured, apply func(*unstructured.Unstructured),
) error {
	renderer := render.Renderer{CUE: worker.New(worker.Options{})} // keep it: it holds processes and parsed templates

	resolved, err := render.Resolver{}.Resolve(ctx, reader, render.ResolveInput{Namespace: "shop", Components: components})
	if err != nil {
		return err
	}
	catalog, err := render.ReadCatalog(ctx, reader, "", resolved.Definitions)
	if err != nil {
		return err
	}
	rendered, err := renderer.Render(render.RenderInput{
		Component: components[0], Definitions: resolved.Definitions, Catalog: catalog,
		Context: render.Context{AppName: "store", AppNamespace: "shop"},
	})
	if err != nil {
		return err
	}
	health := renderer.Health(rendered, live) // live holds the objects of rendered.Observes()
	for _, object := range rendered.Objects {
		if health.Admits(object.Stage) {
			apply(object.Manifest)
		}
	}
	return nil
}
