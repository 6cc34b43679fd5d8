package application

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// pass is one plan for one Application, in the making.
type pass struct {
	Planner
	ctx     context.Context
	reader  plan.Reader
	request plan.Request
	app     *oam.Application
	ref     plan.Ref
	// status is the one to be written.
	status oam.AppStatus

	// revisions are the Application's, newest first.
	revisions []*oam.ApplicationRevision
	// release is what the latest revision holds.
	release  *release
	trackers *trackers
	context  *runContext

	// report holds the waits, the warnings and the wake-up.
	report plan.Plan
	// These hold the writes; [pass.assemble] puts them in order.
	first, applies, last plan.Plan

	objects  map[plan.Ref]*unstructured.Unstructured
	clusters map[string]Cluster
	// clustersConfirmed says that clusters were listed past every cache.
	clustersConfirmed bool
	catalogs          map[string]render.Catalog
	// claims holds the objects that unfinished steps applied in this pass.
	claims map[plan.Ref]claim
	// unwritten lists, by actor, the claimed objects that needed no write.
	unwritten map[string][]plan.Ref
	// rejected holds the server's answers to the writes of the plan before.
	rejected map[plan.Ref]error
	// listed holds what status.appliedResources has, and services indexes status.services.
	listed   sets.Set[plan.Ref]
	services map[string]int
	warned   sets.Set[plan.Warning]
}

func newPass(ctx context.Context, planner Planner, r plan.Reader, req plan.Request, app *oam.Application) *pass {
	p := &pass{
		Planner: planner, ctx: ctx, reader: r, request: req,
		app: app, ref: oam.ApplicationKind.RefOf(app), status: *app.Status.DeepCopy(),
		objects: map[plan.Ref]*unstructured.Unstructured{}, catalogs: map[string]render.Catalog{},
		claims: map[plan.Ref]claim{}, unwritten: map[string][]plan.Ref{}, rejected: map[plan.Ref]error{}, warned: sets.New[plan.Warning](),
	}
	for _, result := range req.Previous {
		if result.Outcome == plan.Refused || result.Outcome == plan.Failed {
			p.rejected[identity(result.Step.Ref)] = result.Err
		}
	}
	return p
}

// obstacle is why an Application cannot get as far as its workflow.
type obstacle struct {
	reason  plan.Reason
	on      plan.Ref
	message string
}

func obstruct(reason plan.Reason, on plan.Ref, format string, args ...any) *obstacle {
	return &obstacle{reason: reason, on: on, message: fmt.Sprintf(format, args...)}
}

func (p *pass) run() error {
	if p.app.DeletionTimestamp != nil {
		return p.finalize()
	}
	if !slices.Contains(p.app.Finalizers, Finalizer) {
		p.addFinalizer()
		return nil
	}
	if errs := p.Validate(p.app, nil); len(errs) > 0 {
		p.stop(oam.ApplicationRendering, conditionParsed, obstruct(plan.ReasonInvalid, plan.Ref{}, "%v", errs.ToAggregate()))
		return nil
	}
	blocked, err := p.settleRevision()
	if err != nil || blocked != nil {
		p.stop(oam.ApplicationRendering, conditionParsed, blocked)
		return err
	}
	p.setTrue(conditionParsed, conditionRevision)
	if err := p.readTrackers(); err != nil {
		return err
	}
	p.noteRevision()
	if err := p.pruneRevisions(); err != nil {
		return err
	}
	if p.app.Spec.RolloutPlan != nil {
		return p.rollOut()
	}
	return p.runWorkflow()
}

func (p *pass) addFinalizer() {
	after := p.app.DeepCopy()
	after.Finalizers = append(after.Finalizers, Finalizer)
	p.first.Add(oam.ApplicationKind.Patch(p.app, after).Because(plan.ReasonFinalizerAdded, "add the finalizer, so that its objects go with it"))
	p.status.Phase = oam.ApplicationStarting
}

// stop reports an obstacle, if there is one.
func (p *pass) stop(phase oam.ApplicationPhase, condition oam.ConditionType, blocked *obstacle) {
	if blocked != nil {
		p.report.WaitOn(p.ref, blocked.on, blocked.reason, "%s", blocked.message)
		p.setFalse(condition, blocked.message)
		p.enter(phase, blocked.message)
	}
}

// warn warns once, however many placements give cause.
func (p *pass) warn(reason plan.Reason, format string, args ...any) {
	if warning := (plan.Warning{Ref: p.ref, Reason: reason, Message: fmt.Sprintf(format, args...)}); !p.warned.Has(warning) {
		p.warned.Insert(warning)
		p.report.Warnings = append(p.report.Warnings, warning)
	}
}

// adopt takes over another engine's plan: its writes go to the given place, and
// the rest into the report.
func (p *pass) adopt(other plan.Plan, writes *plan.Plan) {
	writes.Add(other.Steps...)
	other.Steps = nil
	p.report.Append(other)
}

func (p *pass) warnUnsupported(owner, property string) {
	p.warn(plan.ReasonUnsupported, "%s: the property %s is not supported, and is ignored", owner, property)
}
