package application

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// placement is where a component goes. The zero value is beside the Application.
type placement struct{ cluster, namespace, env string }

// delivery says how components are applied.
type delivery struct {
	origin
	// inOrder applies each component only once the one before is healthy.
	inOrder bool
	// atOnce waits neither for the stages of traits nor, in the end, for health.
	atOnce bool
	// rolled names the component whose workload is applied as roll returns it, if at all.
	rolled string
	roll   func(render.Object) (*unstructured.Unstructured, error)
}

// componentResult is how a component stands at one placement.
type componentResult struct {
	// StepResult has succeeded if the component is healthy.
	workflow.StepResult
	// applied says that all of its objects have their manifests.
	applied bool
}

func (s componentResult) healthy() bool { return s.Phase == workflow.PhaseSucceeded }

// deployer renders the components of one revision, hands their objects to the applier,
// and judges their health.
type deployer struct {
	view      *view
	out       *report
	release   *release
	applier   *applier
	renderer  render.Renderer
	evaluator workflow.Evaluator
	// context is nil in a rollout.
	context *runContext
}

func (d *deployer) renderInput(component oam.ApplicationComponent, at placement) (render.RenderInput, error) {
	cluster, _, err := d.view.cluster(at.cluster)
	if err != nil {
		return render.RenderInput{}, err
	}
	catalog, err := d.view.catalog(at.cluster, d.release.definitions)
	return render.RenderInput{Component: component, Definitions: d.release.definitions, Catalog: catalog, Context: render.Context{
		AppName: d.view.app.Name, AppNamespace: d.view.app.Namespace, AppLabels: d.view.app.Labels, AppAnnotations: d.view.app.Annotations,
		AppRevision: d.release.Name, AppRevisionHash: d.release.RevisionHash, AppRevisionNum: d.release.Revision.Revision,
		Components: d.release.spec.Components, Revision: cmp.Or(component.ExternalRevision, d.release.componentRevisions[component.Name]),
		Namespace: at.namespace, Cluster: at.cluster, ClusterVersion: cluster.Version,
	}}, err
}

// assessment is a rendered component beside its live objects.
type assessment struct {
	// blocked is how a step stands if the component does not render, or is out of
	// reach. Nothing else is set then.
	blocked  *workflow.StepResult
	rendered render.Rendered
	live     map[plan.Ref]*unstructured.Unstructured
	health   render.Health
}

// lookup returns the live object whose health counts for a rendered one, or nil.
type lookup func(render.Object) (*unstructured.Unstructured, error)

// assess renders a component and judges its health. A trait that needs the
// workload's status takes a second round.
func (d *deployer) assess(in render.RenderInput, find lookup) (a assessment, err error) {
	for {
		a.rendered, err = d.renderer.Render(in)
		if err != nil {
			return assessment{blocked: ptr.To(workflow.Fail(workflow.ReasonRendering, "%v", err))}, nil //nolint:nilerr // The template is at fault, not the planner.
		}
		observed := a.rendered.Observes()
		if refused, err := d.view.checkReach(observed...); err != nil || refused != nil {
			return assessment{blocked: refused}, err
		}
		a.live = map[plan.Ref]*unstructured.Unstructured{}
		for _, obj := range a.rendered.Objects {
			a.live[obj.Ref], err = find(obj)
			if err != nil {
				return a, err
			}
		}
		for _, ref := range observed {
			if _, found := a.live[ref]; found {
				continue
			}
			a.live[ref], err = d.view.cached(ref)
			if err != nil {
				return a, err
			}
		}
		a.health = d.renderer.Health(a.rendered, a.live)
		if !a.rendered.Deferred || in.WorkloadStatus != nil || !a.health.Admits(oam.PostDispatch) {
			d.out.passOn(a.rendered.Warnings)
			return a, nil
		}
		in.WorkloadStatus = map[string]any{}
		if workload := a.live[a.rendered.Workload.Ref]; workload != nil {
			maps.Copy(in.WorkloadStatus, tree.MapAt(workload.Object, "status"))
		}
	}
}

// whyUnhealthy leads from the component to the object that keeps it from being healthy.
func (a assessment) whyUnhealthy(component string) string {
	text := fmt.Sprintf("component %s: %s %s", component, a.health.Blocker, a.health.Why)
	if a.health.Blocker == (plan.Ref{}) {
		text = fmt.Sprintf("component %s %s", component, cmp.Or(a.health.Why, "is not healthy"))
	}
	return text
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

func (d *deployer) serviceAt(a assessment, at placement) oam.ApplicationComponentStatus {
	service := a.health.Status
	service.Cluster, service.Namespace, service.Env = at.cluster, cmp.Or(at.namespace, d.view.app.Namespace), at.env
	return service
}

// deliverComponent applies as much of a component as its stages allow.
func (d *deployer) deliverComponent(how delivery, component oam.ApplicationComponent, at placement) (componentResult, error) {
	in, err := d.renderInput(component, at)
	if err != nil {
		return componentResult{}, err
	}
	how.env, in.NameByRevision = at.env, component.Name == how.rolled
	changes := map[plan.Ref]change{}
	a, err := d.assess(in, func(obj render.Object) (_ *unstructured.Unstructured, err error) {
		manifest := obj.Manifest
		if in.NameByRevision && obj.Key == "" && obj.Trait == "" {
			manifest, err = how.roll(obj)
			if err != nil || manifest == nil {
				return nil, err
			}
		}
		changes[obj.Ref], err = d.applier.inspect(how.origin, obj.Ref, manifest)
		return changes[obj.Ref].settled, err
	})
	if err != nil {
		return componentResult{}, err
	}
	if a.blocked != nil {
		return componentResult{StepResult: *a.blocked}, nil
	}
	var due []change
	for _, obj := range a.rendered.Objects {
		if c, wanted := changes[obj.Ref]; wanted && (how.atOnce || a.health.Admits(obj.Stage)) {
			due = append(due, c)
		}
	}
	if blocked := d.applier.apply(how.origin, due...); blocked != nil {
		return componentResult{StepResult: *blocked}, nil
	}
	service := d.serviceAt(a, at)
	d.out.noteService(service)
	d.noteVariant(service, component, at)
	applied := !a.rendered.Deferred && len(due) == len(a.rendered.Objects) && !slices.ContainsFunc(due, change.outstanding)
	if !service.Healthy {
		return componentResult{StepResult: workflow.Wait("%s", a.whyUnhealthy(component.Name)).WaitingOn(a.health.Blocker), applied: applied}, nil
	}
	return componentResult{StepResult: workflow.Succeed(a.values()), applied: applied}, nil
}

func (d *deployer) noteVariant(service oam.ApplicationComponentStatus, component oam.ApplicationComponent, at placement) {
	if d.context == nil {
		return
	}
	key := serviceKey(service)
	delete(d.context.variants, key)
	if usual, found := d.usualVariant(service); !found || !reflect.DeepEqual(usual, variant{component, at.namespace}) {
		d.context.variants[key] = variant{component, at.namespace}
	}
}

// usualVariant is what a service is taken to be if the run has recorded nothing else.
func (d *deployer) usualVariant(service oam.ApplicationComponentStatus) (usual variant, found bool) {
	i, found := d.release.index[service.Name]
	if found {
		usual.Component = d.release.spec.Components[i]
	}
	if service.Namespace != d.view.app.Namespace {
		usual.Namespace = service.Namespace
	}
	return usual, found
}
