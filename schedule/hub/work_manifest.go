package hub

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// renderer makes each cluster's manifest from one template.
type renderer struct {
	binding     *binding
	template    *unstructured.Unstructured
	interpreter Interpreter
	// overrides holds the policies that could apply to an object in a namespace. It is
	// nil if none could to the template.
	overrides       map[string]*override.Policies
	overrideOptions override.Options
	// follows is false if existing Works keep the manifests that they have.
	follows bool
	// replicas and completions are by cluster. A cluster without an entry gets the template's.
	replicas, completions map[string]int32
	// unplaced is set while the binding has no shares yet for replicas that the template has.
	unplaced bool
	// problem is what keeps every manifest from being made.
	problem error
}

func (d *dispatch) newRenderer(ctx context.Context, r plan.Reader, template *unstructured.Unstructured) (*renderer, error) {
	b := d.binding
	kind := b.template().GVK.GroupKind()
	follows, err := b.followsTemplate(ctx, r, template)
	if err != nil {
		return nil, err
	}
	interpreter, err := d.Interpreters.forTemplate(ctx, r, b.template().GVK, template)
	if err != nil {
		return nil, err
	}
	x := &renderer{binding: b, template: template, interpreter: interpreter, follows: follows, overrideOptions: d.Override}
	policies, err := readOverrides(ctx, r, overrideKinds(), plan.Query{Namespace: b.ref.Namespace})
	if err != nil {
		return nil, err
	}
	if len(policies) > 0 {
		x.overrides = map[string]*override.Policies{b.ref.Namespace: override.CompilePolicies(policies, d.Override)}
	}
	if b.legacy() || !x.countsReplicas() {
		return x, nil
	}
	shared := slices.ContainsFunc(b.Spec.Clusters, func(c bindingapi.TargetCluster) bool { return c.Replicas > 0 })
	if !shared && workload.IsCustom(kind) {
		// The kind may have gained its scale subresource since the binding was placed.
		demand, _ := interpreter.demand(kind, template)
		if demand.Replicas > 0 {
			x.unplaced = len(b.Spec.Clusters) > 0 && b.Spec.Placement != nil && namesOurScheduler(b)
			return x, nil
		}
	}
	// Whoever lists bare cluster names by hand does not mean zero replicas.
	if shared || b.Spec.Placement != nil {
		x.replicas = make(map[string]int32, len(b.Spec.Clusters))
		for _, cluster := range b.Spec.Clusters {
			x.replicas[cluster.Name] = cluster.Replicas
		}
		if kind.String() == jobKind && dividesRun(b) {
			x.completions, x.problem = divideCompletions(b, template, d.works)
		}
	}
	return x, nil
}

func (x *renderer) countsReplicas() bool {
	return x.interpreter.Demand != nil && x.interpreter.SetReplicas != nil
}

// replicasIn is 0 for a manifest that has none, or that cannot be read.
func (x *renderer) replicasIn(w *work) int32 {
	manifest, _ := w.decodeManifest()
	demand, _ := x.interpreter.demand(x.binding.template().GVK.GroupKind(), manifest)
	return demand.Replicas
}

// revision is the same for manifests that differ only in their replicas. It is stored in clusters.
func (x *renderer) revision(w *work) string {
	manifest, _ := w.decodeManifest()
	if x.countsReplicas() {
		_ = x.interpreter.SetReplicas(manifest, 0) // A manifest that refuses this is compared as it is.
	}
	drop(tree.MapAt(manifest.Object, "metadata", "annotations"), workapi.TemplateGenerationAnnotation, corev1.LastAppliedConfigAnnotation)
	sum := sha256.Sum256([]byte(jsonOf(tree.WithoutNulls(manifest.Object))))
	return fmt.Sprintf("%x", sum[:8])
}

// followsTemplate reports whether edits of the template reach the binding's Works.
// It looks at the policy itself, since the edit may be the one that ends the claim.
func (b *binding) followsTemplate(ctx context.Context, r plan.Reader, template plan.Object) (bool, error) {
	switch {
	case len(b.Spec.RequiredBy) > 0:
		return true, nil
	case !b.claimed():
		return !b.released(), nil
	}
	p, err := readPolicy(ctx, r, b.claim())
	return p.keeps(b.template(), template), err
}

// fill gives a Work its manifest, marks and switches. It reports false if the Work
// must not be written, with a wait unless the placement is still to come.
func (x *renderer) fill(ctx context.Context, r plan.Reader, w *work, cluster string, out *plan.Plan) (bool, error) {
	if x.unplaced {
		return false, nil
	}
	var target *schedule.Target
	if x.overrides != nil {
		clusters, err := readFleet(ctx, r, cluster, specChanged)
		if err != nil {
			return false, err
		}
		target = clusters.target(cluster)
	}
	ref := x.binding.template()
	manifest, problem := x.withShare(cluster)
	reason, result := plan.ReasonInvalid, override.Overridden{Object: manifest}
	if problem == nil && x.overrides != nil {
		reason = override.ReasonOverrideFailed
		home := x.binding.ref.Namespace
		result, problem = applyOverrides(x.overrides[home], manifest, cluster, target)
		if problem == nil && home != "" && result.Object.GetNamespace() != home {
			policies, err := x.overridesAfterMove(ctx, r, result.Object.GetNamespace())
			if err != nil {
				return false, err
			}
			result, problem = applyOverrides(policies, manifest, cluster, target)
		}
	}
	if problem == nil {
		reason, problem = plan.ReasonInvalid, x.store(w, result)
	}
	if problem != nil {
		out.Wait(ref, reason, "%s", brief.Message(problem.Error()))
		return false, nil
	}
	for _, warning := range result.Warnings {
		if warning := (plan.Warning{Ref: ref, Reason: warning.Reason, Message: warning.String()}); !slices.Contains(out.Warnings, warning) {
			out.Warnings = append(out.Warnings, warning)
		}
	}
	w.copySwitches(x.binding, cluster)
	return true, nil
}

func (x *renderer) withShare(cluster string) (*unstructured.Unstructured, error) {
	if x.problem != nil {
		return nil, x.problem
	}
	manifest := x.template.DeepCopy()
	manifest.SetGroupVersionKind(x.binding.template().GVK)
	var err error
	if replicas, ok := x.replicas[cluster]; ok {
		err = x.interpreter.SetReplicas(manifest, replicas)
	}
	if completions, ok := x.completions[cluster]; ok && err == nil {
		err = setCount("spec", "completions")(manifest, completions)
	}
	return manifest, err
}

// overridesAfterMove adds the policies of another namespace, which are the ones
// that apply if it is a cluster-wide policy that moves the object there.
func (x *renderer) overridesAfterMove(ctx context.Context, r plan.Reader, namespace string) (*override.Policies, error) {
	if policies := x.overrides[namespace]; policies != nil {
		return policies, nil
	}
	home, err := readOverrides(ctx, r, overrideKinds(), plan.Query{Namespace: x.binding.ref.Namespace})
	if err != nil {
		return nil, err
	}
	namespaced := slices.DeleteFunc(overrideKinds(), func(kind plan.KindInfo) bool { return kind.ClusterScoped })
	there, err := readOverrides(ctx, r, namespaced, plan.Query{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	x.overrides[namespace] = override.CompilePolicies(append(home, there...), x.overrideOptions)
	return x.overrides[namespace], nil
}

func applyOverrides(policies *override.Policies, manifest *unstructured.Unstructured, cluster string, target *schedule.Target) (override.Overridden, error) {
	if target == nil {
		return override.Overridden{}, fmt.Errorf("cluster %s: there is no such Cluster or MemberCluster, so it is not known which overrides apply", cluster)
	}
	return policies.Apply(manifest, override.Cluster{
		Name: cluster, Labels: target.Labels, Provider: target.Provider, Region: target.Region, Zones: target.Zones,
	})
}

// store puts an overridden manifest into the Work.
func (x *renderer) store(w *work, result override.Overridden) error {
	manifest := result.Object
	if w.stored != nil && !x.follows {
		if x.replicas == nil {
			return nil
		}
		// The shares must still add up when a released binding is divided anew.
		return x.storeReplicasOnly(w, manifest)
	}
	clean(x.binding.template().GVK.GroupKind(), manifest)
	x.mark(w, manifest)
	delete(w.Annotations, override.AppliedOverridesAnnotation)
	delete(w.Annotations, override.AppliedClusterOverridesAnnotation)
	for key, value := range result.Record {
		metav1.SetMetaDataAnnotation(&w.ObjectMeta, key, value)
	}
	if !slices.Contains(w.Finalizers, workapi.ExecutionFinalizer) {
		w.Finalizers = append(w.Finalizers, workapi.ExecutionFinalizer)
	}
	return w.setManifest(manifest)
}

// storeReplicasOnly gives the Work's manifest the replicas of the latest, and nothing else of it.
func (x *renderer) storeReplicasOnly(w *work, latest *unstructured.Unstructured) error {
	kept, err := w.decodeManifest()
	if err != nil {
		return err
	}
	demand, err := x.interpreter.Demand(latest)
	if err == nil {
		err = x.interpreter.SetReplicas(kept, demand.Replicas)
	}
	if err != nil {
		return err
	}
	return w.setManifest(kept)
}

func (w *work) setManifest(manifest *unstructured.Unstructured) error {
	data, err := json.Marshal(manifest.Object)
	if err == nil && !sameJSON(w.manifest(), data) {
		w.Spec.Workload.Manifests = []workapi.Manifest{{RawExtension: runtime.RawExtension{Raw: data}}}
	}
	return err
}

// mark ties the Work and its manifest to the binding.
func (x *renderer) mark(w *work, manifest *unstructured.Unstructured) {
	b := x.binding
	if b.legacy() {
		metav1.SetMetaDataLabel(&w.ObjectMeta, legacyapi.CreatedByLabel, createdBy(b.Namespace, b.Name))
		return
	}
	annotateBoth := func(key, value string) {
		metav1.SetMetaDataAnnotation(&w.ObjectMeta, key, value)
		setMetadata(manifest, "annotations", key, value)
	}
	if b.ref.Namespace == "" {
		annotateBoth(bindingapi.ClusterResourceBindingAnnotation, b.Name)
	} else {
		annotateBoth(bindingapi.ResourceBindingNamespaceAnnotation, b.Namespace)
		annotateBoth(bindingapi.ResourceBindingNameAnnotation, b.Name)
	}
	annotateBoth(workapi.ConflictResolutionAnnotation, x.conflictResolution())
	if id := b.Labels[b.permanentIDLabel()]; id != "" {
		metav1.SetMetaDataLabel(&w.ObjectMeta, b.permanentIDLabel(), id)
		setMetadata(manifest, "labels", b.permanentIDLabel(), id)
	}
	setMetadata(manifest, "labels", workapi.ManagedLabel, "true")
	setMetadata(manifest, "annotations", workapi.WorkNameAnnotation, w.Name)
	setMetadata(manifest, "annotations", workapi.WorkNamespaceAnnotation, w.Namespace)
	setMetadata(manifest, "annotations", workapi.TemplateUIDAnnotation, string(x.template.GetUID()))
	setMetadata(manifest, "annotations", workapi.TemplateGenerationAnnotation, strconv.FormatInt(x.template.GetGeneration(), 10))
}

func (x *renderer) conflictResolution() string {
	own := tree.TextAt(x.template.Object, "metadata", "annotations", workapi.ConflictResolutionAnnotation)
	switch {
	case own == workapi.ConflictResolutionAbort || own == workapi.ConflictResolutionOverwrite:
		return own
	case x.binding.Spec.ConflictResolution == policyapi.ConflictOverwrite:
		return workapi.ConflictResolutionOverwrite
	}
	return workapi.ConflictResolutionAbort
}

// setMetadata sets a label or an annotation of an object that has a name.
func setMetadata(obj *unstructured.Unstructured, which, key, value string) {
	metadata := tree.MapAt(obj.Object, "metadata")
	if entries := tree.MapAt(metadata, which); entries != nil {
		entries[key] = value
	} else {
		metadata[which] = map[string]any{key: value}
	}
}
