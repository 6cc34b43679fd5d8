package hub

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// work is a Work or a PropagationWork, in today's form. It shares memory with the
// stored object: change only a clone.
type work struct {
	workapi.Work
	ref plan.Ref
	// stored is the object as it was read, or nil for a Work yet to be created.
	stored plan.Object
}

func workKinds() []plan.KindInfo {
	return []plan.KindInfo{workapi.WorkKind.KindInfo, legacyapi.PropagationWorkKind.KindInfo}
}

// readWorks returns, by cluster, the Works that have the name of this binding's. An empty
// namespace means all.
func readWorks(ctx context.Context, r plan.Reader, b *binding, namespace string) (map[string]*work, error) {
	works := map[string]*work{}
	add := func(w *work) {
		if cluster, ok := strings.CutPrefix(w.Namespace, workapi.ExecutionSpacePrefix); ok {
			works[cluster] = w
		}
	}
	q := plan.Query{Namespace: namespace, Name: workName(b)}
	if b.legacy() {
		list, err := legacyapi.PropagationWorkKind.List(ctx, r, q)
		for _, stored := range list {
			add(upgradeWork(stored))
		}
		return works, err
	}
	list, err := workapi.WorkKind.List(ctx, r, q)
	for _, stored := range list {
		add(&work{*stored, workapi.WorkKind.RefOf(stored), stored})
	}
	return works, err
}

func newWork(b *binding, cluster string) *work {
	w := &work{ref: workapi.WorkKind.Ref(workapi.ExecutionSpacePrefix+cluster, workName(b))}
	if b.legacy() {
		w.ref.GVK = legacyapi.PropagationWorkKind.GVK
	}
	w.Namespace, w.Name = w.ref.Namespace, w.ref.Name
	w.Finalizers = []string{workapi.ExecutionFinalizer}
	return w
}

// clone copies the metadata. The fields of its spec may be replaced, but not edited.
func (w *work) clone() *work {
	clone := *w
	clone.ObjectMeta = *w.ObjectMeta.DeepCopy()
	return &clone
}

func (w *work) deleting() bool { return w.DeletionTimestamp != nil }

// reportsOnOlderSpec is false too for a member side that gives no generation.
func (w *work) reportsOnOlderSpec() bool {
	applied := meta.FindStatusCondition(w.Status.Conditions, workapi.WorkApplied)
	return applied != nil && applied.ObservedGeneration != 0 && applied.ObservedGeneration < w.Generation
}

func (w *work) belongsTo(b *binding) bool {
	switch {
	case b.legacy():
		return w.Labels[legacyapi.CreatedByLabel] == createdBy(b.Namespace, b.Name)
	case b.ref.Namespace == "":
		return w.Annotations[bindingapi.ClusterResourceBindingAnnotation] == b.Name
	}
	return w.Annotations[bindingapi.ResourceBindingNamespaceAnnotation] == b.Namespace && w.Annotations[bindingapi.ResourceBindingNameAnnotation] == b.Name
}

// copySwitches copies the settings that tell the member side what it may do.
func (w *work) copySwitches(b *binding, cluster string) {
	w.Spec.PreserveResourcesOnDeletion = switchTo(w.Spec.PreserveResourcesOnDeletion, ptr.Deref(b.Spec.PreserveResourcesOnDeletion, false))
	w.Spec.SuspendDispatching = switchTo(w.Spec.SuspendDispatching, b.suspendedOn(cluster))
}

// switchTo takes unset and false for the same, to save a write.
func switchTo(old *bool, on bool) *bool {
	switch {
	case ptr.Deref(old, false) == on:
		return old
	case on:
		return &on
	}
	return nil
}

// manifest returns the Work's one manifest, or nil.
func (w *work) manifest() []byte {
	if manifests := w.Spec.Workload.Manifests; len(manifests) == 1 {
		return manifests[0].Raw
	}
	return nil
}

// decodeManifest returns a copy of the Work's one manifest, which is empty after an error.
func (w *work) decodeManifest() (*unstructured.Unstructured, error) {
	var fields map[string]any
	if err := utiljson.Unmarshal(w.manifest(), &fields); err != nil || fields == nil {
		return &unstructured.Unstructured{Object: map[string]any{}}, fmt.Errorf("%s must have one manifest, which is an object", w.ref)
	}
	return &unstructured.Unstructured{Object: fields}, nil
}

func (w *work) write() plan.Step {
	step := plan.Step{Verb: plan.Patch, Ref: w.ref, Before: w.stored, After: &w.Work, Lane: w.Namespace}
	if w.stored == nil {
		step.Verb = plan.Create
	}
	if w.ref.GVK == legacyapi.PropagationWorkKind.GVK {
		step.After = downgradeWork(w)
	}
	return step
}

func (w *work) remove() plan.Step { return plan.Step{Verb: plan.Delete, Ref: w.ref, Before: w.stored} }
