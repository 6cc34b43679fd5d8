package edge

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/internal/planner/propagated"
	"github.com/kubeplan/kubeplan/internal/planner/reach"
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
	p, err := a.planFor(ctx, r, app, req.Now)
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
	return a.planFor(ctx, r, fresh, req.Now)
}

// applicationPass is the state of one plan.
type applicationPass struct {
	ApplicationPlanner
	reader plan.Reader
	app    *kubeedge.EdgeApplication
	now    time.Time
	served servedKinds
	plan   plan.Plan
	// contents and statuses are what the application's annotation and status should hold.
	contents []content
	statuses []kubeedge.ManifestStatus
	// storedRuns and runs are the record of its Jobs and Pods, as it is and should be.
	storedRuns, runs apply.Runs
	// created is what replaces pending runs once the steps are done.
	created apply.Runs
	// starting says that one of those has, or is about to have, [apply.RunFinalizer].
	starting bool
	// unserved is an output of a kind that the cluster lacks. It may be a slip for an
	// object that exists, so nothing is pruned.
	unserved *output
}

// planFor takes a nil app for one that is gone.
func (a ApplicationPlanner) planFor(ctx context.Context, r plan.Reader, app *kubeedge.EdgeApplication, now time.Time) (plan.Plan, error) {
	if app == nil {
		return plan.Plan{}, nil
	}
	pass := &applicationPass{ApplicationPlanner: a, reader: r, app: app, now: now, storedRuns: apply.RunsOf(app), runs: apply.Runs{}, created: apply.Runs{}}
	// The finalizer may go only once no object has it, which a cache cannot tell.
	starting := slices.Contains(app.Finalizers, apply.RunFinalizer)
	if starting {
		pass.reader = plan.Fresh(r)
	}
	if app.DeletionTimestamp != nil {
		err := pass.finalize(ctx)
		return pass.plan, err
	}
	started := metav1.HasAnnotation(app.ObjectMeta, kubeedge.LastContainedResourcesAnnotation)
	// A Job or Pod must not be left with the finalizer.
	if !starting {
		if planned, held, err := propagated.Hold(ctx, r, pass.ref(), app, started); held || err != nil {
			return planned, err
		}
	}
	if errs := app.Validate(nil); len(errs) > 0 {
		pass.plan.Wait(pass.ref(), plan.ReasonInvalid, "%v", errs.ToAggregate())
	} else if err := pass.run(ctx); err != nil {
		return plan.Plan{}, err
	}
	return pass.plan, nil
}

func (a *applicationPass) ref() plan.Ref { return kubeedge.EdgeApplicationKind.RefOf(a.app) }

func (a *applicationPass) run(ctx context.Context) (err error) {
	a.served, err = a.reader.Kinds(ctx, "")
	if err != nil {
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
			available, err = a.converge(ctx, o)
			if err != nil {
				return err
			}
		} else {
			a.plan.Wait(a.ref(), ReasonNoTarget, "manifests[%d] is a Deployment, and runs nowhere until spec.workloadScope has targetNodeGroups or targetNodeLabels", o.ordinal)
		}
		a.statuses = append(a.statuses, statusOf(o, available))
	}
	if err := a.prune(ctx, outputs); err != nil {
		return err
	}
	recorded, err := a.recordContents()
	if err != nil || recorded == nil {
		return err
	}
	if err := a.report(ctx); err != nil {
		return err
	}
	a.recordCreated(recorded)
	return nil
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
	kind, run := plan.Unstructured(o.ref.GVK), a.storedRuns.Of(o.ref)
	live, exists, err := kind.Get(ctx, a.reader, o.ref.Namespace, o.ref.Name)
	if err == nil && run.Pending() {
		live, exists, err = kind.GetFresh(ctx, a.reader, o.ref.Namespace, o.ref.Name)
	}
	if err != nil {
		return false, err
	}
	in := apply.Input{Live: live, Mode: threeway.ChangesOnly, Record: lastApplied, Run: run, Now: a.now}
	if exists && a.owns(live) {
		in.Claim = apply.Owned
	}
	result, err := a.decide(o, in)
	if err != nil {
		a.plan.WaitOn(o.ref, a.ref(), override.ReasonOverrideFailed, "%v", err)
	}
	if result.Step != nil && o.target == nil && !a.AllowClusterScoped {
		refusal, err := (&reach.Reach{Namespace: a.app.Namespace}).CheckWrite(ctx, a.reader, o.ref, o.base)
		if err != nil {
			return false, err
		}
		if refusal != "" {
			a.plan.WaitOn(o.ref, a.ref(), plan.ReasonOutOfReach, "%s", refusal)
			result = apply.Result{Run: result.Known}
		}
	}
	if in.Claim == apply.Owned || result.Step != nil || result.Outcome == apply.Finished || result.Outcome == apply.Unconfirmed {
		a.contents = append(a.contents, contentOf(o.ordinal, o.ref))
	}
	a.runs.Set(o.ref, result.Run)
	if result.Run.Pending() {
		a.created.Set(o.ref, result.Run.Created())
	}
	a.addWrite(o, result)
	if result.Outcome == apply.InSync && o.target != nil {
		available, _ = workload.Health(live)
		return available, nil
	}
	return result.Outcome == apply.InSync || result.Outcome == apply.Finished, nil
}

// addWrite words the step or the wait that a result calls for.
func (a *applicationPass) addWrite(o output, result apply.Result) {
	if result.Upkeep != nil {
		a.plan.Add(*result.Upkeep)
	}
	switch result.Outcome {
	case apply.Starting:
		a.starting = true
	case apply.Replace:
		a.plan.Add(result.Step.Because(plan.ReasonReplaced, "manifest %d of %s asks for a new run", o.ordinal, a.app.Name))
	case apply.Create:
		a.starting = a.starting || slices.Contains(result.Step.After.GetFinalizers(), apply.RunFinalizer)
		a.plan.Add(result.Step.Because(ReasonMissing, "manifest %d of %s, for %s", o.ordinal, a.app.Name, o.purpose()))
	case apply.Update:
		a.plan.Add(result.Step.Because(ReasonRenderingChanged, "manifest %d of %s has changed for %s", o.ordinal, a.app.Name, o.purpose()))
	case apply.NotOwned:
		a.plan.WaitOn(o.ref, a.ref(), ReasonNotOwned, "it exists and is not controlled by %s; delete it, or rename manifests[%d]", a.ref(), o.ordinal)
	case apply.Terminating:
		a.plan.WaitOn(o.ref, a.ref(), ReasonTerminating, "it %s", result.Why)
	case apply.Unconfirmed:
		a.plan.WaitOn(o.ref, a.ref(), plan.ReasonRunUnconfirmed, "it %s", result.Why)
	case apply.TooLarge:
		a.plan.WaitOn(o.ref, a.ref(), plan.ReasonTooLarge, "it %s; make manifests[%d] smaller", result.Why, o.ordinal)
	}
}

// decide renders the object, and fails if that does.
func (a *applicationPass) decide(o output, in apply.Input) (apply.Result, error) {
	rendered, warnings, err := o.render()
	if err != nil {
		return apply.Result{}, err
	}
	for _, warning := range warnings {
		a.plan.Warn(o.ref, warning.Reason, "%s", warning)
	}
	in.Manifest = rendered
	return apply.Decide(in)
}
