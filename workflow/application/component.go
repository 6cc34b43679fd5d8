package application

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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

// standing is how a component stands at one placement.
type standing struct {
	// StepResult has succeeded if the component is healthy.
	workflow.StepResult
	// applied says that all of its objects have their manifests.
	applied bool
}

func (s standing) healthy() bool { return s.Phase == workflow.PhaseSucceeded }

func (p *pass) renderer() render.Renderer {
	return render.Renderer{CUE: p.CUE, HelmRepositoryVersion: p.HelmRepositoryVersion, HelmReleaseVersion: p.HelmReleaseVersion}
}

func (p *pass) renderInput(component oam.ApplicationComponent, at placement) (render.RenderInput, error) {
	cluster, _, err := p.cluster(at.cluster)
	if err != nil {
		return render.RenderInput{}, err
	}
	catalog, err := p.catalog(at.cluster)
	return render.RenderInput{Component: component, Definitions: p.release.definitions, Catalog: catalog, Context: render.Context{
		AppName: p.app.Name, AppNamespace: p.app.Namespace, AppLabels: p.app.Labels, AppAnnotations: p.app.Annotations,
		AppRevision: p.release.Name, AppRevisionHash: p.release.RevisionHash, AppRevisionNum: p.release.Revision.Revision,
		Components: p.release.spec.Components, Revision: cmp.Or(component.ExternalRevision, p.release.componentRevisions[component.Name]),
		Namespace: at.namespace, Cluster: at.cluster, ClusterVersion: cluster.Version,
	}}, err
}

func (p *pass) passOn(warnings []plan.Warning) {
	for _, warning := range warnings {
		p.warn(warning.Reason, "%s", warning.Message)
	}
}

// assessment is a rendered component beside its live objects.
type assessment struct {
	// fault is why the component does not render. Nothing else is set then.
	fault    string
	rendered render.Rendered
	live     map[plan.Ref]*unstructured.Unstructured
	health   render.Health
}

// lookup returns the live object whose health counts for a rendered one, or nil.
type lookup func(render.Object) (*unstructured.Unstructured, error)

// assess renders a component and judges its health. A trait that needs the
// workload's status takes a second round.
func (p *pass) assess(in render.RenderInput, find lookup) (a assessment, err error) {
	for {
		if a.rendered, err = p.renderer().Render(in); err != nil {
			return assessment{fault: err.Error()}, nil //nolint:nilerr // The template is at fault, not the planner.
		}
		a.live = map[plan.Ref]*unstructured.Unstructured{}
		for _, obj := range a.rendered.Objects {
			if a.live[obj.Ref], err = find(obj); err != nil {
				return a, err
			}
		}
		for _, ref := range a.rendered.Observes() {
			if _, found := a.live[ref]; !found {
				if a.live[ref], err = p.cached(ref); err != nil {
					return a, err
				}
			}
		}
		a.health = p.renderer().Health(a.rendered, a.live)
		if !a.rendered.Deferred || in.WorkloadStatus != nil || !a.health.Admits(oam.PostDispatch) {
			p.passOn(a.rendered.Warnings)
			return a, nil
		}
		in.WorkloadStatus = map[string]any{}
		if workload := a.live[a.rendered.Workload.Ref]; workload != nil {
			if status, ok := workload.Object["status"].(map[string]any); ok {
				in.WorkloadStatus = status
			}
		}
	}
}

// ailment leads from the component to the object that keeps it from being healthy.
func (a assessment) ailment(component string) string {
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

func (p *pass) serviceAt(a assessment, at placement) oam.ApplicationComponentStatus {
	service := a.health.Status
	service.Cluster, service.Namespace, service.Env = at.cluster, cmp.Or(at.namespace, p.app.Namespace), at.env
	return service
}

// deliverComponent applies as much of a component as its stages allow.
func (p *pass) deliverComponent(d delivery, component oam.ApplicationComponent, at placement) (standing, error) {
	in, err := p.renderInput(component, at)
	if err != nil {
		return standing{}, err
	}
	d.env, in.NameByRevision = at.env, component.Name == d.rolled
	changes := map[plan.Ref]change{}
	a, err := p.assess(in, func(obj render.Object) (_ *unstructured.Unstructured, err error) {
		manifest := obj.Manifest
		if in.NameByRevision && obj.Key == "" && obj.Trait == "" {
			if manifest, err = d.roll(obj); err != nil || manifest == nil {
				return nil, err
			}
		}
		changes[obj.Ref], err = p.inspect(d.origin, obj.Ref, manifest)
		return changes[obj.Ref].settled, err
	})
	if err != nil {
		return standing{}, err
	}
	if a.fault != "" {
		return standing{StepResult: workflow.Fail(workflow.ReasonRendering, "%s", a.fault)}, nil
	}
	var due []change
	for _, obj := range a.rendered.Objects {
		if c, wanted := changes[obj.Ref]; wanted && (d.atOnce || a.health.Admits(obj.Stage)) {
			due = append(due, c)
		}
	}
	if hindrance := p.apply(d.origin, due...); hindrance != nil {
		return standing{StepResult: *hindrance}, nil
	}
	service := p.serviceAt(a, at)
	p.noteService(service)
	p.noteVariant(service, component, at)
	applied := !a.rendered.Deferred && len(due) == len(a.rendered.Objects) && !slices.ContainsFunc(due, change.outstanding)
	if !service.Healthy {
		return standing{StepResult: workflow.Wait("%s", a.ailment(component.Name)).WaitingOn(a.health.Blocker), applied: applied}, nil
	}
	return standing{StepResult: workflow.Succeed(a.values()), applied: applied}, nil
}

func (p *pass) noteVariant(service oam.ApplicationComponentStatus, component oam.ApplicationComponent, at placement) {
	if p.context == nil {
		return
	}
	key := serviceKey(service)
	delete(p.context.variants, key)
	if usual, found := p.usualVariant(service); !found || !reflect.DeepEqual(usual, variant{component, at.namespace}) {
		p.context.variants[key] = variant{component, at.namespace}
	}
}

// usualVariant is what a service is taken to be if the run has recorded nothing else.
func (p *pass) usualVariant(service oam.ApplicationComponentStatus) (usual variant, found bool) {
	i, found := p.release.index[service.Name]
	if found {
		usual.Component = p.release.spec.Components[i]
	}
	if service.Namespace != p.app.Namespace {
		usual.Namespace = service.Namespace
	}
	return usual, found
}
