package edge

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// ApplicationAnnotation takes the place of an owner reference on a cluster-scoped
// object. Its value is the application's namespace, a slash and its name.
const ApplicationAnnotation = "kubeplan.io/edge-application"

const lastApplied = threeway.Record(kubeedge.LastAppliedTemplateAnnotation)

// ApplicationPlanner plans one EdgeApplication. The zero value works.
type ApplicationPlanner struct {
	// Override widens what the targets' overriders do.
	Override override.Options
	// AllowClusterScoped lets manifests of cluster-scoped kinds through. Whoever can
	// write an application can then make a ClusterRoleBinding with the planner's
	// rights. Such objects have no owner, and are never deleted.
	AllowClusterScoped bool
}

// Info implements [plan.Planner].
func (ApplicationPlanner) Info() plan.Info {
	return plan.Info{
		Name:  "edgeapplication",
		For:   []plan.KindInfo{kubeedge.EdgeApplicationKind.KindInfo},
		Reads: []plan.KindInfo{kubeedge.NodeGroupKind.KindInfo, kube.DeploymentKind.KindInfo, kube.ServiceKind.KindInfo},
		Writes: []plan.Access{
			kubeedge.EdgeApplicationKind.Allow(plan.Patch, plan.Status),
			kube.DeploymentKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.ServiceKind.Allow(plan.Create, plan.Patch, plan.Delete),
		},
		AnyKind: true,
	}
}

// Plan implements [plan.Planner].
func (a ApplicationPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	app, _, err := kubeedge.EdgeApplicationKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil {
		return plan.Plan{}, err
	}
	p, err := a.planFor(ctx, r, app)
	if err != nil || !slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return step.Ref != req.Ref }) {
		return p, err
	}
	// An old view of the application would roll its objects back, or prune new ones.
	fresh, found, err := kubeedge.EdgeApplicationKind.GetFresh(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil {
		return plan.Plan{}, err
	}
	if found && fresh.UID == app.UID && fresh.ResourceVersion == app.ResourceVersion {
		return p, nil
	}
	return a.planFor(ctx, r, fresh)
}

// applicationPass is the state of one plan.
type applicationPass struct {
	ApplicationPlanner
	reader plan.Reader
	app    *kubeedge.EdgeApplication
	served servedKinds
	plan   plan.Plan
	// contents and statuses are what the application's annotation and status should hold.
	contents []content
	statuses []kubeedge.ManifestStatus
}

// planFor takes a nil app for one that is gone.
func (a ApplicationPlanner) planFor(ctx context.Context, r plan.Reader, app *kubeedge.EdgeApplication) (plan.Plan, error) {
	if app == nil || app.DeletionTimestamp != nil {
		return plan.Plan{}, nil
	}
	pass := &applicationPass{ApplicationPlanner: a, reader: r, app: app}
	if errs := app.Validate(nil); len(errs) > 0 {
		pass.plan.Wait(pass.ref(), plan.ReasonInvalid, "%v", errs.ToAggregate())
	} else if err := pass.run(ctx); err != nil {
		return plan.Plan{}, err
	}
	return pass.plan, nil
}

func (a *applicationPass) ref() plan.Ref { return kubeedge.EdgeApplicationKind.RefOf(a.app) }

func (a *applicationPass) run(ctx context.Context) (err error) {
	if a.served, err = a.reader.Kinds(ctx, ""); err != nil {
		return err
	}
	targets, err := compileTargets(&a.app.Spec.WorkloadScope, a.Override)
	if err != nil {
		return err
	}
	outputs, err := outputsOf(a.app, targets, a.served)
	if err != nil {
		return err
	}
	for _, o := range outputs {
		available := false
		if o.base != nil {
			if available, err = a.converge(ctx, o); err != nil {
				return err
			}
		}
		a.statuses = append(a.statuses, statusOf(o, available))
	}
	if err := a.prune(ctx, outputs); err != nil {
		return err
	}
	if fits, err := a.recordContents(); err != nil || !fits {
		return err
	}
	return a.report(ctx)
}

// owns reports whether obj is this application's to change.
func (a *applicationPass) owns(obj *unstructured.Unstructured) bool {
	if obj.GetNamespace() == "" {
		return obj.GetAnnotations()[ApplicationAnnotation] == applicationKey(a.app)
	}
	return metav1.IsControlledBy(obj, a.app)
}

// converge plans the write that one object needs, and reports whether it is available as it is.
func (a *applicationPass) converge(ctx context.Context, o output) (available bool, err error) {
	if o.clusterScoped() && !a.AllowClusterScoped {
		a.plan.WaitOn(o.ref, a.ref(), ReasonClusterScoped, "an application cannot own a cluster-scoped object; take it out of manifests[%d] and apply it yourself", o.ordinal)
		return false, nil
	}
	live, exists, err := plan.Unstructured(o.ref.GVK).Get(ctx, a.reader, o.ref.Namespace, o.ref.Name)
	if err != nil {
		return false, err
	}
	if exists && !a.owns(live) {
		a.plan.WaitOn(o.ref, a.ref(), ReasonNotOwned, "it exists and is not controlled by %s; delete it, or rename manifests[%d]", a.ref(), o.ordinal)
		return false, nil
	}
	if exists && live.GetDeletionTimestamp() != nil {
		a.contents = append(a.contents, contentOf(o.ordinal, o.ref))
		a.plan.WaitOn(o.ref, a.ref(), ReasonTerminating, "it is being deleted, and is made again once it is gone")
		return false, nil
	}
	step, err := a.stepFor(o, live)
	if exists || err == nil {
		a.contents = append(a.contents, contentOf(o.ordinal, o.ref))
	}
	switch {
	case errors.Is(err, threeway.ErrTooLarge):
		a.plan.WaitOn(o.ref, a.ref(), plan.ReasonTooLarge, "%v; make manifests[%d] smaller", err, o.ordinal)
	case err != nil:
		a.plan.WaitOn(o.ref, a.ref(), override.ReasonOverrideFailed, "%v", err)
	case step.Verb != "":
		a.plan.Add(step.InLane(laneOf(o.ref)))
	default:
		return o.target == nil || rolledOut(live), nil
	}
	return false, nil
}

// stepFor returns the zero step if live, which may be nil, needs no write.
func (a *applicationPass) stepFor(o output, live *unstructured.Unstructured) (plan.Step, error) {
	rendered, warnings, err := o.render()
	if err != nil {
		return plan.Step{}, err
	}
	for _, warning := range warnings {
		a.plan.Warn(o.ref, warning.Reason, "%s", warning)
	}
	kind, purpose := plan.Unstructured(o.ref.GVK), "all targets"
	if o.target != nil {
		purpose = o.target.title
	}
	if live == nil {
		stamped, err := lastApplied.Stamp(rendered)
		if err != nil {
			return plan.Step{}, err
		}
		return kind.Create(stamped).Because(ReasonMissing, "manifest %d of %s, for %s", o.ordinal, a.app.Name, purpose), nil
	}
	after, changed, err := lastApplied.Apply(threeway.ChangesOnly, rendered, live)
	if err != nil || !changed {
		return plan.Step{}, err
	}
	return kind.Patch(live, after).Because(ReasonRenderingChanged, "manifest %d of %s has changed for %s", o.ordinal, a.app.Name, purpose), nil
}

// laneOf gives each object a lane, so that one refused write stops no other.
func laneOf(ref plan.Ref) string { return ref.GVK.GroupKind().String() + "/" + ref.Name }
