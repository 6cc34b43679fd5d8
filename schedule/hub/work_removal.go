package hub

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// finalize does not wait for the Works to be gone, so that a member that cannot be
// reached holds only its own.
func (d *dispatch) finalize(ctx context.Context, r plan.Reader) error {
	if !slices.Contains(d.binding.Finalizers, bindingapi.BindingFinalizer) {
		return nil
	}
	r = plan.Fresh(r)
	if err := d.readWorks(ctx, r); err != nil {
		return err
	}
	b := d.binding.clone()
	// Nothing else copies the policy to a binding that is being deleted, and lifting
	// its suspension must still work.
	p, err := readPolicy(ctx, r, b.claim())
	if err != nil {
		return err
	}
	if p != nil && !b.legacy() && len(p.validate()) == 0 {
		b.copySuspension(p)
	}
	d.binding = b
	how := removal{reason: ReasonBindingDeleted, why: "its binding is being deleted"}
	how.mistyped, err = lostToTypo(ctx, r, b)
	if err != nil {
		return err
	}
	held, err := d.removeWorksExcept(ctx, r, nil, how)
	if err != nil {
		return err
	}
	if held {
		d.out.Add(b.write().Because(ReasonBindingChanged, "follow an edit of the policy"))
		return nil
	}
	kind := plan.Kind[plan.Object]{KindInfo: plan.KindInfo{GVK: b.ref.GVK}}
	step, _ := kind.RemoveFinalizer(b.stored, bindingapi.BindingFinalizer)
	d.out.Add(step.Because(step.Reason, "its Works are deleted"))
	return nil
}

// lostToTypo returns a policy of a deleted v0.2.0 binding that has a selector which selects
// nothing, while the template is still there and has no other binding. That API withdraws
// what a policy no longer selects, but a mistyped name must not take a workload down.
func lostToTypo(ctx context.Context, r plan.Reader, b *binding) (*policy, error) {
	if !b.legacy() {
		return nil, nil
	}
	s, err := readTemplateView(ctx, r, b.template())
	if err != nil || s.template == nil || len(s.bindings) > 0 {
		return nil, err
	}
	for _, owner := range b.OwnerReferences {
		if !isLegacyPolicy(owner) {
			continue
		}
		p, err := readPolicy(ctx, r, legacyapi.PropagationPolicyKind.Ref(b.Namespace, owner.Name))
		if err != nil {
			return nil, err
		}
		if p == nil || p.keeps(s.ref, s.template) {
			continue
		}
		if _, unmatched, err := selected(ctx, r, p); err != nil || len(unmatched) > 0 {
			return p, err
		}
	}
	return nil, nil
}

// removal says why Works go, and how.
type removal struct {
	reason plan.Reason
	why    string
	// direct lists the clusters in which nothing of the workload may be left.
	direct []string
	// mistyped, if set, is a policy for whose correction the objects stay in the members.
	mistyped *policy
}

// purgeMode is the value of a Work's [workapi.PurgeModeAnnotation], or empty.
func (how removal) purgeMode(cluster string) policyapi.PurgeMode {
	switch {
	case how.mistyped != nil:
		return policyapi.Never
	case slices.Contains(how.direct, cluster):
		return policyapi.PurgeModeDirectly
	}
	return ""
}

// removeWorksExcept deletes in barriers, so that no cluster loses its Work before
// every other has its own. The clusters to keep are sorted. It reports whether a
// suspension holds a Work.
func (d *dispatch) removeWorksExcept(ctx context.Context, r plan.Reader, keep []string, how removal) (held bool, err error) {
	for _, cluster := range slices.Sorted(maps.Keys(d.works)) {
		if _, kept := slices.BinarySearch(keep, cluster); kept {
			continue
		}
		w := d.works[cluster]
		if w.deleting() {
			d.syncRemoval(w, cluster, w.templateDeleted(), "")
			continue
		}
		suspended, err := d.suspendedBinding(ctx, r, cluster)
		if err != nil {
			return false, err
		}
		if suspended != nil {
			// Deleting the Work could not be undone by correcting the policy.
			held = true
			d.out.WaitOn(d.binding.ref, w.ref, ReasonSuspended, "%s is to go, as %s, but stays until the suspension of dispatching in %s is lifted", w.ref, how.why, suspended.ref)
			after := w.clone()
			after.copySwitches(d.binding, cluster)
			d.out.Add(after.write().Because(ReasonWorkChanged, "follow a change of its binding"))
			continue
		}
		deleted, err := d.dataIsDeleted(ctx, r, w)
		if err != nil {
			return false, err
		}
		// The member side must know what to preserve before it acts.
		d.syncRemoval(w, cluster, deleted, how.purgeMode(cluster))
		d.out.Add(w.remove().Because(how.reason, "%s", how.why))
		if how.mistyped != nil {
			d.out.Warn(d.binding.template(), ReasonLeftInCluster,
				"it stays in cluster %s, since a selector of %s selects nothing; correct that, or delete it there", cluster, how.mistyped.ref)
		} else if w.holdsData() && !deleted {
			d.out.Warn(d.binding.template(), ReasonLeftInCluster, "it stays in cluster %s, since its data would go with it; delete it there if it is no longer needed", cluster)
		}
	}
	return held, nil
}

// suspendedBinding returns the binding itself, or one that needs it in the cluster,
// if dispatching to that cluster is suspended in it.
func (d *dispatch) suspendedBinding(ctx context.Context, r plan.Reader, cluster string) (*binding, error) {
	if d.binding.Spec.Suspension == nil && len(d.binding.Spec.RequiredBy) == 0 {
		return nil, nil
	}
	r = plan.Fresh(r)
	// The objects in a cluster that is gone are beyond reach either way.
	clusters, err := readFleet(ctx, r, cluster, specChanged)
	if err != nil || !clusters.has(cluster) {
		return nil, err
	}
	if d.binding.suspendedOn(cluster) {
		return d.binding, nil
	}
	for _, snapshot := range d.binding.Spec.RequiredBy {
		if !slices.Contains(clusterNames(snapshot.Clusters), cluster) {
			continue
		}
		dependant, err := readBinding(ctx, r, bindingapi.ResourceBindingKind.Ref(d.binding.Namespace, snapshot.Name))
		if err != nil || dependant != nil && dependant.suspendedOn(cluster) {
			return dependant, err
		}
	}
	return nil, nil
}

func (b *binding) suspendedOn(cluster string) bool {
	s := ptr.Deref(b.Spec.Suspension, bindingapi.Suspension{})
	return ptr.Deref(s.Dispatching, false) || slices.Contains(ptr.Deref(s.DispatchingOnClusters, policyapi.SuspendClusters{}).ClusterNames, cluster)
}

// awaitsPlacement reports whether the clusters are still those of an older spec. No
// cluster is left meanwhile: the edit that lifts a suspension may also bring it back.
func (b *binding) awaitsPlacement() bool {
	scheduled := meta.FindStatusCondition(b.Status.Conditions, bindingapi.BindingScheduled)
	isBehind := scheduled != nil && scheduled.ObservedGeneration != 0 && scheduled.ObservedGeneration < b.Generation
	return isBehind && !b.deleting() && schedulable(b, &plan.Plan{})
}

// dataIsDeleted reports whether the Work carries data whose template is gone. It goes
// by the manifest's kind, so a mistyped apiVersion in the binding is no deletion.
func (d *dispatch) dataIsDeleted(ctx context.Context, r plan.Reader, w *work) (bool, error) {
	if !w.holdsData() {
		return false, nil
	}
	ref := d.binding.template()
	ref.GVK = w.manifestType().GroupVersionKind()
	template, err := readTemplate(ctx, plan.Fresh(r), ref)
	return template == nil && err == nil, err
}

// syncRemoval gives a Work that is to go the switches that it goes with. An empty mode
// leaves the one that it has.
func (d *dispatch) syncRemoval(w *work, cluster string, templateDeleted bool, mode policyapi.PurgeMode) {
	w = w.clone()
	w.copySwitches(d.binding, cluster)
	if mode != "" {
		metav1.SetMetaDataAnnotation(&w.ObjectMeta, workapi.PurgeModeAnnotation, string(mode))
	}
	if w.Annotations[workapi.PurgeModeAnnotation] == string(policyapi.PurgeModeDirectly) {
		w.Spec.PreserveResourcesOnDeletion = switchTo(w.Spec.PreserveResourcesOnDeletion, false)
	}
	delete(w.Annotations, workapi.TemplateDeletedAnnotation)
	if templateDeleted {
		metav1.SetMetaDataAnnotation(&w.ObjectMeta, workapi.TemplateDeletedAnnotation, "true")
	} else if w.holdsData() {
		// Karmada's own agents know only this switch.
		w.Spec.PreserveResourcesOnDeletion = ptr.To(true)
	}
	d.out.Add(w.write().Because(ReasonWorkChanged, "say what becomes of its object"))
}

func (w *work) templateDeleted() bool {
	return w.Annotations[workapi.TemplateDeletedAnnotation] == "true"
}

func (w *work) holdsData() bool {
	return workload.HoldsData(w.manifestType().GroupVersionKind().GroupKind())
}

// manifestType is empty for a manifest that cannot be read.
func (w *work) manifestType() *metav1.TypeMeta {
	var head metav1.TypeMeta
	if json.Unmarshal(w.manifest(), &head) != nil {
		return &metav1.TypeMeta{}
	}
	return &head
}
