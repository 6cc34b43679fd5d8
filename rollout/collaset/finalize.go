package collaset

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// finalize plans for a set that is being deleted, paused or invalid though it may
// be: it keeps the claims that the policy retains, drains and deletes the pods,
// releases the IDs, and only then lets the set go.
func finalize(s *snapshot) (p plan.Plan) {
	if !slices.Contains(s.stored.Finalizers, kusion.CollaSetFinalizer) {
		return p
	}
	s.readPods(plan.Query{})
	last := len(s.pods) == 0
	if last {
		s.readPods(plan.Query{Fresh: true})
	}
	// Once the set's own pods are gone, one that mounts a claim is someone else's.
	claims := &claimIndex{snapshot: s}
	inUse := func(claim *corev1.PersistentVolumeClaim) bool {
		return len(s.pods) == 0 && claims.mountedBy(claim) != nil
	}
	p.Add(retainClaims(s, plan.Query{Fresh: last}, inUse)...)
	if len(s.pods) > 0 {
		dismissPods(s, &p)
		return p
	}

	if context := get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName(), Fresh: true}); context != nil {
		p.Add(restoreOrphans(s, context)...)
		p.Add(releaseAll(context, s.set.Name)...)
	}
	remove, _ := kusion.CollaSetKind.RemoveFinalizer(s.stored, kusion.CollaSetFinalizer)
	p.Add(remove.Because(plan.ReasonFinalizerRemoved, "its pods are gone and its IDs are free"))
	return p
}

func dismissPods(s *snapshot, p *plan.Plan) {
	orphaning := slices.Contains(s.stored.Finalizers, metav1.FinalizerOrphanDependents)
	var names []string
	for _, pod := range s.pods {
		names = append(names, pod.Name)
		var step plan.Step
		switch {
		case pod.DeletionTimestamp != nil:
			continue
		case orphaning:
			step = kube.PodKind.Patch(pod, endOperation(pod)).Because(ReasonCancelled, "it outlives %s", s.set.Name)
		case pods.Finished(pod):
			step = kube.PodKind.Delete(pod).Because(ReasonPodFinished, "it has %s, and %s is being deleted", pod.Status.Phase, s.set.Name)
		default:
			step = kube.PodKind.Patch(pod, lifecycle.MarkForDeletion(controlled(withoutDecorationOwners(pod, nil)), s.now)).Because(ReasonDeleteRequested, "drain and delete it: %s is being deleted", s.set.Name)
		}
		p.Add(step.InLane("pod/" + pod.Name))
	}
	p.Wait(s.ref, ReasonTerminating, "it is deleted once its pods are gone: %s", brief.List(names))
}

// restoreOrphans ends the set's operations on the pods that the garbage collector has orphaned.
func restoreOrphans(s *snapshot, context *kusion.ResourceContext) (steps []plan.Step) {
	names := sets.New[string]()
	for _, entry := range context.Spec.Contexts {
		if entry.Contains(keyOwner, s.set.Name) {
			names.Insert(entry.Data[keyPodName])
		}
	}
	for _, pod := range list(s, kube.PodKind, plan.Query{Fresh: true, Where: func(pod plan.Object) bool { return names.Has(pod.GetName()) }}) {
		if metav1.GetControllerOfNoCopy(pod) == nil {
			steps = append(steps, kube.PodKind.Patch(pod, endOperation(pod)).Because(ReasonCancelled, "it outlives %s", s.set.Name))
		}
	}
	return steps
}

// releaseAll returns the step, if one is needed, that frees an owner's IDs.
func releaseAll(context *kusion.ResourceContext, owner string) []plan.Step {
	kept := slices.DeleteFunc(slices.Clone(context.Spec.Contexts), func(entry kusion.ContextDetail) bool { return entry.Contains(keyOwner, owner) })
	if len(kept) == len(context.Spec.Contexts) {
		return nil
	}
	return []plan.Step{storeEntries(context, kept).Because(ReasonIDsRecorded, "release the IDs of %s", owner)}
}

// releaseAbandonedIDs cleans up after a set whose finalizer someone removed.
func releaseAbandonedIDs(ctx context.Context, r plan.Reader, set plan.Ref) (p plan.Plan, err error) {
	contexts, err := kusion.ResourceContextKind.List(ctx, r, plan.Query{Namespace: set.Namespace})
	for _, context := range contexts {
		p.Add(releaseAll(context, set.Name)...)
	}
	if err != nil || len(p.Steps) == 0 {
		return plan.Plan{}, err
	}
	if _, exists, err := kusion.CollaSetKind.GetFresh(ctx, r, set.Namespace, set.Name); err != nil || exists {
		return plan.Plan{}, err
	}
	return p, nil
}
