package hub

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// WorkPlanner keeps one Work for each of a binding's clusters, in the namespace
// karmada-es-<cluster>, which it creates if need be. It gathers the Works' status on
// the binding and the template, and reports what is invalid or unsupported in a binding.
type WorkPlanner struct {
	Interpreters Interpreters
	// Override says how override policies are applied.
	Override override.Options
}

// Info implements [plan.Planner].
func (WorkPlanner) Info() plan.Info {
	works := []plan.KindInfo{workapi.WorkKind.KindInfo, legacyapi.PropagationWorkKind.KindInfo}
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
	out, err := p.planBinding(ctx, r, b, req)
	writesWork := func(s plan.Step) bool { return s.Verb != plan.Status && s.Ref != b.ref }
	if err != nil || !slices.ContainsFunc(out.Steps, writesWork) {
		return out, err
	}
	// Works have no owner, so one made for a binding that is gone would stay for ever.
	// And an old view of the binding could lift a suspension.
	latest, err := readBinding(ctx, plan.Fresh(r), req.Ref)
	if latest == nil {
		return plan.Plan{}, err
	}
	if latest.ResourceVersion == b.ResourceVersion {
		return out, nil
	}
	return p.planBinding(ctx, r, latest, req)
}

func (p WorkPlanner) planBinding(ctx context.Context, r plan.Reader, b *binding, req plan.Request) (plan.Plan, error) {
	d := &dispatch{WorkPlanner: p, binding: b}
	var err error
	if b.deleting() {
		err = d.finalize(ctx, r)
	} else if wait, found := b.blocked(); found {
		d.out.Waiting = append(d.out.Waiting, wait)
	} else {
		err = d.sync(ctx, r, req)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	return d.out, nil
}

// dispatch is the planning of one binding's Works.
type dispatch struct {
	WorkPlanner
	binding *binding
	// works are the binding's own, by cluster. Conflicts have their name, but are another binding's.
	works, conflicts map[string]*work
	out              plan.Plan
}

func (d *dispatch) readWorks(ctx context.Context, r plan.Reader) (err error) {
	d.works, err = readWorks(ctx, r, d.binding)
	d.conflicts = map[string]*work{}
	for cluster, w := range d.works {
		if !w.belongsTo(d.binding) {
			d.conflicts[cluster] = w
			delete(d.works, cluster)
		}
	}
	return err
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
	if err != nil {
		return err
	}
	if template == nil {
		d.out.WaitOn(b.ref, ref, ReasonTemplateMissing, "has no Works until %s exists", ref)
		d.writeStatus(d.status(req.Now))
		_, err := d.removeWorksExcept(ctx, r, nil, ReasonTemplateDeleted, "its template is deleted")
		return err
	}
	marked := b.clone()
	marked.addMarks(template.GetUID())
	if len(marked.Finalizers) != len(b.Finalizers) || !maps.Equal(marked.Labels, b.Labels) {
		d.out.Add(marked.write().Because(plan.ReasonFinalizerAdded, "so that its Works are deleted with it"))
		return nil
	}

	targets := b.targets()
	if err := d.writeWorks(ctx, r, template, targets); err != nil {
		return err
	}
	status := d.status(req.Now)
	// A Work's creation or change wakes this request, so its status can wait for that.
	report := len(d.out.Steps) == 0 || len(req.Previous) > 0
	if report {
		d.writeStatus(status)
	}
	if !b.awaitsPlacement() {
		if _, err := d.removeWorksExcept(ctx, r, targets, ReasonClusterRemoved, "the cluster is no longer a target"); err != nil {
			return err
		}
	}
	if report && b.ref == bindingRef(ref, false) {
		d.writeTemplateStatus(template, targets, status.AggregatedStatus)
	}
	return nil
}

func (d *dispatch) writeWorks(ctx context.Context, r plan.Reader, template *unstructured.Unstructured, targets []string) error {
	if len(targets) == 0 {
		return nil
	}
	renderer, err := d.newRenderer(ctx, r, template)
	if err != nil {
		return err
	}
	for _, cluster := range targets {
		w := d.works[cluster]
		switch conflict := d.conflicts[cluster]; {
		case conflict != nil:
			d.out.WaitOn(d.binding.ref, conflict.ref, ReasonNameConflict, "%s belongs to another binding; it gets its own once that is deleted", conflict.ref)
			continue
		case w == nil:
			w = newWork(d.binding, cluster)
		case w.deleting():
			d.out.WaitOn(d.binding.ref, w.ref, ReasonWorkTerminating, "%s is made again once the member side has let go of it", w.ref)
			d.syncRemoval(w, cluster, w.templateDeleted())
			continue
		default:
			w = w.clone()
			delete(w.Annotations, workapi.TemplateDeletedAnnotation)
		}
		rendered, err := renderer.fill(ctx, r, w, cluster, &d.out)
		if err == nil && rendered {
			err = d.writeWork(ctx, r, w, cluster)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *dispatch) writeWork(ctx context.Context, r plan.Reader, w *work, cluster string) error {
	if w.stored != nil {
		plannerstatus.AddIfFits(&d.out, w.write().Because(ReasonWorkChanged, "follow a change of the template, its overrides or its binding"))
		return nil
	}
	if taken, err := d.nameIsReserved(ctx, r); err != nil || taken {
		return err
	}
	_, found, err := kube.NamespaceKind.Get(ctx, r, "", w.Namespace)
	if err != nil {
		return err
	}
	if !found {
		// Otherwise whoever may write a binding could make any number of namespaces.
		clusters, err := readFleet(ctx, r, cluster)
		if err != nil {
			return err
		}
		if !clusters.has(cluster) {
			d.out.Wait(d.binding.ref, ReasonClusterMissing, "has no Work for %s until there is a Cluster or MemberCluster of that name", cluster)
			return nil
		}
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
		d.out.Add(kube.NamespaceKind.Create(namespace).Because(ReasonClusterAdded, "to hold the cluster's Works").InLane(w.Namespace))
	}
	plannerstatus.AddIfFits(&d.out, w.write().Because(ReasonClusterAdded, "send %s", d.binding.template()))
	return nil
}

// nameIsReserved reports, with a wait, a hand-written v0.2.0 binding that is named as
// another namespace's would be. Its Works take its name, and so would keep theirs out.
func (d *dispatch) nameIsReserved(ctx context.Context, r plan.Reader) (bool, error) {
	b := d.binding
	if !b.legacy() || b.ref == bindingRef(b.template(), true) {
		return false, nil
	}
	words := strings.Split(b.Name, "-")
	// A kind and a name follow the namespace.
	for length := 1; length <= len(words)-2; length++ {
		namespace := strings.Join(words[:length], "-")
		_, found, err := kube.NamespaceKind.Get(ctx, r, "", namespace)
		if err != nil {
			return false, err
		}
		if found && namespace != b.Namespace {
			d.out.Wait(b.ref, ReasonNameConflict, "its name is that of a binding of the namespace %s; name it %s", namespace, bindingRef(b.template(), true).Name)
			return true, nil
		}
	}
	return false, nil
}
