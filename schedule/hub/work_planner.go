package hub

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// WorkPlanner keeps one Work for each of a binding's clusters, in the namespace
// karmada-es-<cluster>, which it creates if need be. It keeps the Work of a cluster that
// the binding has left until its eviction task ends, and paces changes as the policy asks.
// It gathers the Works' status on the binding and the template, and reports what is
// invalid or unsupported in a binding.
type WorkPlanner struct {
	Interpreters Interpreters
	// Override says how override policies are applied.
	Override override.Options
}

// Info implements [plan.Planner].
func (WorkPlanner) Info() plan.Info {
	works := workKinds()
	return plan.Info{
		Name:  "work",
		For:   bindingKinds(),
		Reads: slices.Concat(works, policyKinds(), overrideKinds(), clusterKinds(), []plan.KindInfo{kube.NamespaceKind.KindInfo}),
		Writes: append(allowOnBindings(plan.Patch, plan.Status),
			works[0].Allow(plan.Create, plan.Patch, plan.Delete),
			works[1].Allow(plan.Create, plan.Patch, plan.Delete),
			kube.NamespaceKind.Allow(plan.Create)),
		AnyKind: true,
	}
}

// Plan implements [plan.Planner].
func (p WorkPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	b, err := readBinding(ctx, r, req.Ref)
	if b == nil {
		return plan.Plan{}, err
	}
	d, err := p.planBinding(ctx, r, b, req)
	writesWork := func(s plan.Step) bool { return s.Verb != plan.Status && s.Ref != b.ref }
	if err != nil || !d.needsFreshRead && !slices.ContainsFunc(d.out.Steps, writesWork) {
		return d.out, err
	}
	// Works have no owner, so one made for a binding that is gone would stay for ever.
	// An old view of the binding could lift a suspension, and one of the template or its
	// overrides would roll a workload back.
	latest, err := readBinding(ctx, plan.Fresh(r), req.Ref)
	if latest == nil {
		return plan.Plan{}, err
	}
	if !d.needsFreshRead {
		d, err = p.planBinding(ctx, freshInputs{Reader: r}, latest, req)
	}
	if err == nil && d.needsFreshRead {
		d, err = p.planBinding(ctx, freshInputs{Reader: r, works: true}, latest, req)
	}
	return d.out, err
}

// planBinding returns an empty plan with an error.
func (p WorkPlanner) planBinding(ctx context.Context, r plan.Reader, b *binding, req plan.Request) (*dispatch, error) {
	d := &dispatch{WorkPlanner: p, binding: b, now: req.Now}
	var err error
	if b.deleting() {
		err = d.finalize(ctx, r)
	} else if wait, found := b.blocked(); found {
		d.out.Waiting = append(d.out.Waiting, wait)
	} else {
		err = d.sync(ctx, r, req)
	}
	if err != nil {
		d.out = plan.Plan{}
	}
	return d, err
}

// dispatch is the planning of one binding's Works.
type dispatch struct {
	WorkPlanner
	binding *binding
	now     time.Time
	// works are the binding's own, by cluster. Conflicts have their name, but are another binding's.
	works, conflicts map[string]*work
	// down holds the clusters of those Works that are not ready, and missing those that do not exist.
	down, missing sets.Set[string]
	// needsFreshRead is set by a plan that would do harm if it came from an old view of the Works.
	needsFreshRead bool
	out            plan.Plan
}

func (d *dispatch) readWorks(ctx context.Context, r plan.Reader) (err error) {
	d.works, err = readWorks(ctx, r, d.binding, "")
	d.conflicts = map[string]*work{}
	for cluster, w := range d.works {
		if !w.belongsTo(d.binding) {
			d.conflicts[cluster] = w
			delete(d.works, cluster)
		}
	}
	return err
}

func (d *dispatch) readReadiness(ctx context.Context, r plan.Reader) error {
	d.down, d.missing = sets.New[string](), sets.New[string]()
	for _, cluster := range slices.Sorted(maps.Keys(d.works)) {
		exists, down, err := readIsDown(ctx, r, cluster)
		if !exists && err == nil {
			exists, down, err = readIsDown(ctx, plan.Fresh(r), cluster)
		}
		switch {
		case err != nil:
			return err
		case !exists:
			d.missing.Insert(cluster)
		case down:
			d.down.Insert(cluster)
		}
	}
	return nil
}

func (d *dispatch) sync(ctx context.Context, r plan.Reader, req plan.Request) error {
	if err := d.readWorks(ctx, r); err != nil {
		return err
	}
	b, ref := d.binding, d.binding.template()
	template, err := readTemplate(ctx, r, ref)
	if template == nil && err == nil && len(d.works) > 0 {
		template, err = readTemplate(ctx, plan.Fresh(r), ref)
	}
	if err != nil || template != nil && isOfEarlierRun(b, template) {
		return err
	}
	if template == nil {
		d.out.WaitOn(b.ref, ref, ReasonTemplateMissing, "has no Works until %s exists", ref)
		d.writeStatus(d.status())
		_, err := d.removeWorksExcept(ctx, r, nil, removal{reason: ReasonTemplateDeleted, why: "its template is deleted"})
		return err
	}
	marked := b.clone()
	marked.addMarks(template.GetUID())
	if len(marked.Finalizers) != len(b.Finalizers) || !maps.Equal(marked.Labels, b.Labels) || !maps.Equal(marked.Annotations, b.Annotations) {
		d.out.Add(marked.write().Because(plan.ReasonFinalizerAdded, "so that its Works are deleted with it"))
		return nil
	}
	if err := d.readReadiness(ctx, r); err != nil {
		return err
	}
	return d.syncWorks(ctx, r, template, len(req.Previous) > 0)
}

// syncWorks plans a binding whose template exists. Retried says that a write has just failed.
func (d *dispatch) syncWorks(ctx context.Context, r plan.Reader, template *unstructured.Unstructured, retried bool) error {
	b, targets := d.binding, d.binding.targets()
	x, err := d.newRenderer(ctx, r, template)
	if err != nil {
		return err
	}
	deliveries, err := d.render(ctx, r, x, targets)
	if err != nil {
		return err
	}
	if err := d.pace(ctx, r, x, deliveries); err != nil {
		return err
	}
	moving, err := d.planMove(deliveries, targets)
	if err != nil {
		return err
	}
	unhealthy, err := d.unhealthyRecord(ctx, r, x, deliveries)
	if err != nil {
		return err
	}
	if err := d.deliver(ctx, r, x, deliveries, moving.Blocking); err != nil {
		return err
	}

	status := d.status()
	// A Work's creation or change wakes this request, so its status can wait for that.
	report := len(d.out.Steps) == 0 || retried
	if report {
		d.writeStatus(status)
	}
	if !b.awaitsPlacement() {
		if err := d.carryOut(ctx, r, moving, targets, unhealthy); err != nil {
			return err
		}
	}
	if !report {
		return nil
	}
	return d.reportOnTemplate(ctx, r, template, targets, status.AggregatedStatus)
}
