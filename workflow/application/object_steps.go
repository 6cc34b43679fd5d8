package application

import (
	"cmp"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/internal/lists"
)

// offered is how an object reaches valueFrom.
func offered(name string, obj *unstructured.Unstructured) map[string]any {
	value := map[string]any{"value": obj.Object}
	return map[string]any{name: map[string]any{"value": obj.Object, "$returns": value}}
}

// locate names an object, with no namespace if its kind has none. It also returns how
// the step stands if that object is out of reach.
func (s *stepRunner) locate(cluster string, gvk schema.GroupVersionKind, namespace, name string) (plan.Ref, *workflow.StepResult, error) {
	ref := plan.Ref{Cluster: member(cluster), GVK: gvk, Namespace: cmp.Or(namespace, metav1.NamespaceDefault), Name: name}
	catalog, err := s.view.catalog(ref.Cluster, s.release.definitions)
	if err != nil {
		return ref, nil, err
	}
	if catalog.ClusterScoped(gvk.GroupKind()) {
		ref.Namespace = ""
	}
	refused, err := s.view.checkReach(ref)
	if refused != nil && namespace == "" && ref.Namespace != "" {
		refused.Message = "give the object a namespace, or it is in default; " + refused.Message
	}
	return ref, refused, err
}

type applyProperties struct {
	Value   map[string]any `json:"value"`
	Cluster string         `json:"cluster"`
}

func (s *stepRunner) applyObject(call stepCall, properties applyProperties) (workflow.StepResult, error) {
	if unknown, err := s.view.requireCluster(properties.Cluster); err != nil || unknown != nil {
		return ptr.Deref(unknown, workflow.StepResult{}), err
	}
	result, live, err := s.applyManifests(call.origin, properties.Cluster, &unstructured.Unstructured{Object: properties.Value})
	if result.Phase == workflow.PhaseSucceeded {
		result.Values = offered("apply", live[0])
	}
	return result, err
}

// applyManifests succeeds, with the live objects, in the pass after it has written them.
func (s *stepRunner) applyManifests(from origin, cluster string, objects ...*unstructured.Unstructured) (result workflow.StepResult, live []*unstructured.Unstructured, err error) {
	changes, blocked, err := s.planManifests(from, cluster, objects)
	if err != nil || blocked != nil {
		return ptr.Deref(blocked, result), nil, err
	}
	result, live = outcomeOf(changes)
	return result, live, nil
}

// planManifests hands the objects to the applier: all, or none if one is blocked.
func (s *stepRunner) planManifests(from origin, cluster string, objects []*unstructured.Unstructured) (changes []change, blocked *workflow.StepResult, err error) {
	for _, given := range unwrapped(objects) {
		manifest, err := s.labelled(given)
		if err != nil {
			return nil, ptr.To(workflow.Fail(workflow.ReasonRendering, "the object to apply: %v", err)), nil
		}
		ref, refused, err := s.locate(cluster, manifest.GroupVersionKind(), manifest.GetNamespace(), manifest.GetName())
		if err != nil || refused != nil {
			return nil, refused, err
		}
		manifest.SetNamespace(ref.Namespace)
		c, err := s.applier.inspect(from, ref, manifest)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, c)
	}
	return changes, s.applier.apply(from, changes...), nil
}

// unwrapped puts the items of each List in its place. One without items stays, to be refused.
func unwrapped(objects []*unstructured.Unstructured) (all []*unstructured.Unstructured) {
	for _, obj := range objects {
		var items []map[string]any
		if obj != nil && lists.IsList(obj.GetAPIVersion(), obj.GetKind()) {
			items = tree.MapsAt(obj.Object, "items")
		}
		if len(items) == 0 {
			all = append(all, obj)
		}
		for _, item := range items {
			all = append(all, unwrapped([]*unstructured.Unstructured{{Object: item}})...)
		}
	}
	return all
}

func outcomeOf(changes []change) (result workflow.StepResult, live []*unstructured.Unstructured) {
	for _, c := range changes {
		if c.settled == nil && c.gone {
			return workflow.Wait("%s", whyGone(c.ref)).WaitingOn(c.ref), nil
		}
		if c.settled == nil {
			return workflow.Wait("%s is being written", c.ref).WaitingOn(c.ref), nil
		}
		live = append(live, c.settled)
	}
	return workflow.Succeed(nil), live
}

// labelled returns a copy with the owner labels, and without what only a server sets.
func (s *stepRunner) labelled(given *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	var head metav1.PartialObjectMetadata
	manifest := &unstructured.Unstructured{}
	if given != nil {
		for _, into := range []any{&head, &manifest.Object} {
			if _, err := decode(given.Object, into); err != nil {
				return nil, err
			}
		}
	}
	if lists.IsList(head.APIVersion, head.Kind) {
		return nil, errors.New("a List needs at least one object under items")
	}
	if gvk := head.GroupVersionKind(); gvk.Version == "" || gvk.Kind == "" || head.Name == "" {
		return nil, errors.New("it needs apiVersion, kind and metadata.name")
	}
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(manifest.Object, "metadata", field)
	}
	manifest.SetLabels(labels.Merge(head.Labels, ownerLabels(s.view.app)))
	return manifest, nil
}

type readProperties struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace"`
	Cluster    string `json:"cluster"`
}

func (s *stepRunner) readObject(_ stepCall, properties readProperties) (workflow.StepResult, error) {
	gvk := schema.FromAPIVersionAndKind(cmp.Or(properties.APIVersion, oam.GroupVersion.String()), cmp.Or(properties.Kind, oam.ApplicationKind.GVK.Kind))
	if properties.Name == "" || gvk.Version == "" {
		return workflow.Fail(workflow.ReasonRendering, `properties: give a name, and an apiVersion such as "v1" or "apps/v1"`), nil
	}
	if unknown, err := s.view.requireCluster(properties.Cluster); err != nil || unknown != nil {
		return ptr.Deref(unknown, workflow.StepResult{}), err
	}
	ref, refused, err := s.locate(properties.Cluster, gvk, properties.Namespace, properties.Name)
	if err != nil || refused != nil {
		return ptr.Deref(refused, workflow.StepResult{}), err
	}
	if claimed, ok := s.applier.claims[identity(ref)]; ok && claimed.settled == nil {
		return workflow.Wait("%s is being written", ref).WaitingOn(ref), nil
	}
	obj, err := s.view.cached(ref)
	if err != nil || obj == nil {
		return workflow.Wait("%s does not exist yet", ref).WaitingOn(ref), err
	}
	return workflow.Succeed(offered("output", obj)), nil
}

type appProperties struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

func (s *stepRunner) dependsOnApp(_ stepCall, properties appProperties) (workflow.StepResult, error) {
	ref := oam.ApplicationKind.Ref(cmp.Or(properties.Namespace, s.view.app.Namespace), properties.Name)
	if ref.Name == "" || ref == s.view.ref {
		return workflow.Fail(workflow.ReasonRendering, "properties: name must be that of another Application"), nil
	}
	if refused, err := s.view.checkReach(ref); err != nil || refused != nil {
		return ptr.Deref(refused, workflow.StepResult{}), err
	}
	other, found, err := oam.ApplicationKind.Get(s.view.ctx, s.view.reader, ref.Namespace, ref.Name)
	switch {
	case err != nil || !found:
		return workflow.Wait("%s does not exist yet", ref).WaitingOn(ref), err
	case other.Status.Phase != oam.ApplicationRunning:
		return workflow.Wait("%s is in phase %s, not running", ref, cmp.Or(other.Status.Phase, oam.ApplicationStarting)).WaitingOn(ref), nil
	case other.Status.ObservedGeneration != 0 && other.Status.ObservedGeneration < other.Generation:
		return workflow.Wait("%s has been edited, and its phase is not up to date", ref).WaitingOn(ref), nil
	}
	return workflow.Succeed(nil), nil
}
