package application

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// assessment is a rendered component beside its live objects.
type assessment struct {
	// blocked is how a step stands if the component does not render, or is out of
	// reach. Nothing else is set then.
	blocked  *workflow.StepResult
	rendered render.Rendered
	live     map[plan.Ref]*unstructured.Unstructured
	// gone lists the Jobs and Pods that were created and are there no more.
	gone   []render.Object
	health render.Health
	// unfinished is one of those that was not seen to succeed.
	unfinished plan.Ref
}

// lookup returns the live object whose health counts for a rendered one, or nil. For a
// Job or Pod that is gone, it returns the [standIn].
type lookup func(render.Object) (live *unstructured.Unstructured, gone bool, err error)

// assess renders a component and judges its health. A trait that needs the workload's
// status takes another round, and so does a Job that has succeeded and is gone.
func (d *deployer) assess(in render.RenderInput, find lookup) (assessment, error) {
	excused := sets.New[plan.Ref]()
	for {
		a, err := d.assessOnce(in, find)
		if err != nil || a.blocked != nil {
			return a, err
		}
		before := excused.Len()
		for _, obj := range a.gone {
			if d.applier.trackers.runs.Of(obj.Ref).Ended != endedSucceeded {
				a.unfinished = obj.Ref
				d.out.warn(ReasonNotRepaired, "%s", whyGone(obj.Ref))
			} else if !excused.Has(obj.Ref) {
				excused.Insert(obj.Ref)
				in.Definitions = withoutHealthPolicy(in, obj)
			}
		}
		if a.rendered.Deferred && in.WorkloadStatus == nil && a.health.Admits(oam.PostDispatch) {
			in.WorkloadStatus = map[string]any{}
			if workload := a.live[a.rendered.Workload.Ref]; workload != nil {
				maps.Copy(in.WorkloadStatus, tree.MapAt(workload.Object, "status"))
			}
		} else if excused.Len() == before {
			d.out.passOn(a.rendered.Warnings)
			return a, nil
		}
	}
}

func (d *deployer) assessOnce(in render.RenderInput, find lookup) (assessment, error) {
	failed := func(format string, args ...any) (assessment, error) {
		return assessment{blocked: ptr.To(workflow.Fail(workflow.ReasonRendering, format, args...))}, nil
	}
	rendered, err := d.renderer.Render(in)
	if errors.Is(err, render.ErrUnsupported) {
		d.out.warn(plan.ReasonUnsupported, "%v", err)
	}
	if err != nil {
		return failed("%v", err)
	}
	observed := rendered.Observes()
	if refused, err := d.view.checkReach(observed...); err != nil || refused != nil {
		return assessment{blocked: refused}, err
	}
	a := assessment{rendered: rendered, live: map[plan.Ref]*unstructured.Unstructured{}}
	for _, obj := range rendered.Objects {
		live, gone, err := find(obj)
		if err != nil {
			return a, err
		}
		a.live[obj.Ref] = live
		if gone {
			a.gone = append(a.gone, obj)
		}
	}
	for _, ref := range observed[len(rendered.Objects):] {
		a.live[ref], err = d.view.cached(ref)
		if err != nil {
			return a, err
		}
	}
	d.limits.refusal = nil
	a.health = d.renderer.Health(rendered, a.live)
	if d.limits.refusal != nil {
		return failed("component %q: its health policy or custom status: %v", in.Component.Name, d.limits.refusal)
	}
	return a, nil
}

func whyGone(ref plan.Ref) string {
	return fmt.Sprintf("%s is gone and was not seen to succeed; to run it again, change its spec or remove status.workflow", ref)
}

// whyUnhealthy leads from the component to the object that keeps it from being healthy.
func (a assessment) whyUnhealthy(component string) string {
	switch {
	case a.unfinished != plan.Ref{}:
		return fmt.Sprintf("component %s: %s", component, whyGone(a.unfinished))
	case a.health.Blocker == plan.Ref{}:
		return fmt.Sprintf("component %s %s", component, cmp.Or(a.health.Why, "is not healthy"))
	}
	return fmt.Sprintf("component %s: %s %s", component, a.health.Blocker, a.health.Why)
}

// values are what the component's outputs are taken from.
func (a assessment) values() map[string]any {
	values, outputs := map[string]any{}, map[string]any{}
	for _, obj := range a.rendered.Objects {
		if live := a.live[obj.Ref]; live != nil && obj.Key != "" {
			outputs[obj.Key] = live.Object
		}
	}
	if workload := cmp.Or(a.live[a.rendered.Workload.Ref], a.rendered.Workload.Manifest); workload != nil {
		values["output"] = workload.Object
	}
	values["outputs"] = outputs
	return values
}
