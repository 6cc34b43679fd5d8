package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// requiredByAnnotation gives a v0.2.0 binding the spec.requiredBy that it lacks.
// It holds a [dependencyRecord] as JSON.
const requiredByAnnotation = "kubeplan.io/required-by"

// templateAnnotation holds the "kind/name" for which a binding has Works. Karmada's CRDs let
// spec.resource be edited, and the Works are found by that kind and name.
const templateAnnotation = "kubeplan.io/template"

type dependencyRecord struct {
	RequiredBy []bindingapi.BindingSnapshot `json:"requiredBy"`
	// Borrowed lists the entries of spec.clusters that only dependants put there.
	Borrowed []string `json:"borrowed,omitempty"`
}

// binding is a binding of any of the three kinds, in today's form. It shares memory
// with the stored object: change only a clone.
type binding struct {
	bindingapi.ResourceBinding
	ref plan.Ref
	// stored is the object as it was read, or nil for a binding yet to be created.
	stored plan.Object
}

func bindingKinds() []plan.KindInfo {
	return []plan.KindInfo{
		bindingapi.ResourceBindingKind.KindInfo, bindingapi.ClusterResourceBindingKind.KindInfo, legacyapi.PropagationBindingKind.KindInfo,
	}
}

func allowOnBindings(verbs ...plan.Verb) []plan.Access {
	var access []plan.Access
	for _, kind := range bindingKinds() {
		access = append(access, kind.Allow(verbs...))
	}
	return access
}

// readBinding returns nil if there is no such binding.
func readBinding(ctx context.Context, r plan.Reader, ref plan.Ref) (*binding, error) {
	if ref.Name == "" {
		return nil, nil
	}
	found, err := readBindings(ctx, r, ref.GVK.GroupKind(), plan.Query{Namespace: ref.Namespace, Name: ref.Name})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// readBindings returns the bindings of one kind that match.
func readBindings(ctx context.Context, r plan.Reader, kind schema.GroupKind, q plan.Query) (found []*binding, err error) {
	switch kind {
	case bindingapi.ResourceBindingKind.GVK.GroupKind():
		list, err := bindingapi.ResourceBindingKind.List(ctx, r, q)
		for _, stored := range list {
			found = append(found, &binding{*stored, bindingapi.ResourceBindingKind.RefOf(stored), stored})
		}
		return found, err
	case bindingapi.ClusterResourceBindingKind.GVK.GroupKind():
		list, err := bindingapi.ClusterResourceBindingKind.List(ctx, r, q)
		for _, stored := range list {
			found = append(found, &binding{bindingapi.ResourceBinding(*stored), bindingapi.ClusterResourceBindingKind.RefOf(stored), stored})
		}
		return found, err
	case legacyapi.PropagationBindingKind.GVK.GroupKind():
		list, err := legacyapi.PropagationBindingKind.List(ctx, r, q)
		for _, stored := range list {
			found = append(found, upgradeBinding(stored))
		}
		return found, err
	}
	return nil, fmt.Errorf("%s is not a ResourceBinding, a ClusterResourceBinding or a PropagationBinding", kind)
}

// listBindings returns the bindings of every kind that match, and none after an error.
func listBindings(ctx context.Context, r plan.Reader, q plan.Query) (all []*binding, err error) {
	for _, kind := range bindingKinds() {
		if kind.ClusterScoped && q.Namespace != "" {
			continue
		}
		found, err := readBindings(ctx, r, kind.GVK.GroupKind(), q)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// existenceChanged is a [plan.Query.Wakes] that minds only creation and deletion.
func existenceChanged(old, obj plan.Object) bool {
	return old == nil || obj == nil || !old.GetDeletionTimestamp().Equal(obj.GetDeletionTimestamp())
}

func newBinding(ref plan.Ref) *binding {
	b := &binding{ref: ref}
	b.Namespace, b.Name = ref.Namespace, ref.Name
	return b
}

func (b *binding) clone() *binding { return &binding{*b.DeepCopy(), b.ref, b.stored} }

func (b *binding) legacy() bool { return b.ref.GVK.Group == legacyapi.GroupVersion.Group }

func (b *binding) deleting() bool { return b.DeletionTimestamp != nil }

// runsOnce reports whether the template is a Job or a Pod.
func (b *binding) runsOnce() bool { return workload.RunsOnce(b.template().GVK.GroupKind()) }

// template names the bound object, which is never in another namespace. The kind and
// name on record count, whatever spec.resource has been edited to.
func (b *binding) template() plan.Ref {
	resource := b.Spec.Resource
	if kind, name, recorded := strings.Cut(b.Annotations[templateAnnotation], "/"); recorded {
		resource.Kind, resource.Name = kind, name
	}
	return plan.Ref{GVK: schema.FromAPIVersionAndKind(resource.APIVersion, resource.Kind), Namespace: b.ref.Namespace, Name: resource.Name}
}

// binds reports whether the object is the binding's template, in any of its versions.
func (b *binding) binds(object plan.Ref) bool {
	template := b.template()
	template.GVK.Version = object.GVK.Version
	return template == object
}

// targets lists, sorted, the binding's own clusters and those of its dependants.
func (b *binding) targets() []string {
	names := clusterNames(b.Spec.Clusters)
	for _, dependant := range b.Spec.RequiredBy {
		names = append(names, clusterNames(dependant.Clusters)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func clusterNames(clusters []bindingapi.TargetCluster) []string {
	names := make([]string, len(clusters))
	for i, cluster := range clusters {
		names[i] = cluster.Name
	}
	return names
}

// blocked says why a stored binding and its Works must be left alone, if they must.
func (b *binding) blocked() (wait plan.Wait, found bool) {
	wait = plan.Wait{Ref: b.ref, Reason: plan.ReasonUnsupported}
	const consequence = " is not supported; the binding and its Works are left alone until it is removed"
	hasComponents := func(c bindingapi.TargetCluster) bool { return len(c.Components) > 0 }
	template := b.template()
	switch errs := plan.Validate(b.ref.GVK, b.stored, nil); {
	case len(errs) > 0:
		wait.Reason, wait.Message = plan.ReasonInvalid, brief.Message(errs.ToAggregate().Error())
	case template.GVK.Kind != b.Spec.Resource.Kind || template.Name != b.Spec.Resource.Name:
		wait.Reason, wait.Message = plan.ReasonInvalid, brief.Message(fmt.Sprintf(
			"spec.resource must stay %s, as its annotation %s records; put that back, and make a new binding for another object", template, templateAnnotation))
	case !propagatable(template):
		wait.Reason, wait.Message = plan.ReasonInvalid, fmt.Sprintf("spec.resource: %s is of a kind or namespace that is never propagated", template)
	case len(b.Spec.Components) > 0:
		wait.Message = "spec.components" + consequence
	case slices.ContainsFunc(b.Spec.Clusters, hasComponents):
		wait.Message = "spec.clusters[].components" + consequence
	}
	return wait, wait.Message != ""
}

// write returns the step that stores the binding's metadata and spec.
func (b *binding) write() plan.Step {
	step := plan.Step{Verb: plan.Patch, Ref: b.ref, Before: b.stored}
	if b.stored == nil {
		step.Verb = plan.Create
	}
	if b.legacy() {
		step.After = downgradeSpec(b)
	} else {
		step.After = b.asOwnKind(b.ResourceBinding)
	}
	return step
}

// writeStatus returns the step that gives the stored binding this status.
func (b *binding) writeStatus(status bindingapi.ResourceBindingStatus) plan.Step {
	step := plan.Step{Verb: plan.Status, Ref: b.ref, Before: b.stored, Reason: plan.ReasonStatusChanged, Message: "update the status"}
	if b.legacy() {
		step.After = downgradeStatus(b, status)
	} else {
		after := b.ResourceBinding
		after.Status = status
		step.After = b.asOwnKind(after)
	}
	return step
}

func (b *binding) asOwnKind(content bindingapi.ResourceBinding) plan.Object {
	if b.ref.Namespace == "" {
		return (*bindingapi.ClusterResourceBinding)(&content)
	}
	return &content
}

func (b *binding) remove() plan.Step {
	return plan.Step{Verb: plan.Delete, Ref: b.ref, Before: b.stored}
}

// permanentIDLabel is the key of the label that the binding shares with its Works.
func (b *binding) permanentIDLabel() string {
	if b.ref.Namespace == "" {
		return bindingapi.ClusterResourceBindingPermanentIDLabel
	}
	return bindingapi.ResourceBindingPermanentIDLabel
}

// addMarks gives the binding what it needs before it may have Works.
func (b *binding) addMarks(template types.UID) {
	if !slices.Contains(b.Finalizers, bindingapi.BindingFinalizer) {
		b.Finalizers = append(b.Finalizers, bindingapi.BindingFinalizer)
	}
	metav1.SetMetaDataAnnotation(&b.ObjectMeta, templateAnnotation, b.Spec.Resource.Kind+"/"+b.Spec.Resource.Name)
	if !b.legacy() && b.Labels[b.permanentIDLabel()] == "" && template != "" {
		metav1.SetMetaDataLabel(&b.ObjectMeta, b.permanentIDLabel(), string(template))
	}
}
