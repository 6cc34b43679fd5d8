package application

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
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
	// replicas holds, by component, the keys that replication policies give it.
	replicas map[string][]string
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
	// service is nil unless its objects were handed to the applier.
	service *oam.ApplicationComponentStatus
	// values are those of its outputs, healthy or not.
	values map[string]any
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
	limits    *limitedCUE
	// previous holds the results of the plan before, and calls what this one's templates ask for.
	previous []plan.Result
	calls    []plan.Step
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
	var referred []plan.Ref
	if render.IsRefObjects(component.Type) {
		var blocked *workflow.StepResult
		if referred, blocked, err = d.findReferred(component); err == nil && blocked == nil {
			in.Referred, blocked, err = d.readReferred(referred)
		}
		if err != nil || blocked != nil {
			return componentResult{StepResult: ptr.Deref(blocked, workflow.StepResult{})}, err
		}
	}
	changes := map[plan.Ref]change{}
	a, err := d.assess(in, func(obj render.Object) (_ *unstructured.Unstructured, gone bool, err error) {
		manifest, from := obj.Manifest, how.origin
		from.inBatches, from.onlyReads = in.NameByRevision && obj.Key == "" && obj.Trait == "", d.onlyRefers(obj, referred, in.Referred)
		if from.inBatches {
			manifest, err = how.roll(obj)
			if err != nil || manifest == nil {
				return nil, false, err
			}
		}
		changes[obj.Ref], err = d.applier.inspect(from, obj.Ref, manifest)
		return changes[obj.Ref].settled, changes[obj.Ref].gone, err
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
	delivered := variant{Component: component, Namespace: at.namespace, ReplicaKeys: how.replicas[component.Name]}
	for _, ref := range referred {
		delivered.Referred = append(delivered.Referred, oam.ClusterObjectReference{Cluster: ref.Cluster, ObjectReference: referenceTo(ref)})
	}
	if err := d.noteVariant(service, delivered, a.rendered); err != nil {
		return componentResult{}, err
	}
	applied := !a.rendered.Deferred && len(due) == len(a.rendered.Objects) && !slices.ContainsFunc(due, change.outstanding)
	result := componentResult{applied: applied, service: &service, values: a.values()}
	result.StepResult = workflow.Succeed(result.values)
	if !service.Healthy {
		result.StepResult = workflow.Wait("%s", a.whyUnhealthy(component.Name)).WaitingOn(a.health.Blocker)
	}
	return result, nil
}

func (d *deployer) noteVariant(service oam.ApplicationComponentStatus, applied variant, rendered render.Rendered) error {
	if d.context == nil {
		return nil
	}
	key := serviceKey(service)
	delete(d.context.variants, key)
	if usual, found := d.usualVariant(service); found && reflect.DeepEqual(usual, applied) {
		return nil
	}
	applied.secret = slices.ContainsFunc(rendered.Objects, func(obj render.Object) bool {
		return threeway.IsSecretKind(obj.Ref.GVK) || threeway.HasSecretValues(obj.Manifest.Object)
	})
	d.context.variants[key] = applied
	if applied.secret {
		return d.context.secrets.read(d.view)
	}
	return nil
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
