package edge

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// target is a place for which each Deployment is copied.
type target struct {
	// title words the target for messages.
	title    string
	copyName func(manifest string) string
	program  *override.Compiled
	pin      func(podSpec map[string]any) error
}

func compileTargets(scope *kubeedge.WorkloadScope, options override.Options) (targets []*target, err error) {
	var overriders []kubeedge.Overriders
	for _, t := range scope.TargetNodeGroups {
		overriders = append(overriders, t.Overriders)
		targets = append(targets, &target{title: "group " + t.Name, copyName: t.CopyName, pin: pinToGroup(t.Name)})
	}
	for _, t := range scope.TargetNodeLabels {
		overriders = append(overriders, t.Overriders)
		targets = append(targets, &target{title: "nodes with " + metav1.FormatLabelSelector(&t.LabelSelector), copyName: t.CopyName, pin: pinToLabels(t.LabelSelector)})
	}
	for i, t := range targets {
		t.program, err = override.Compile([]override.Rule{override.FromKubeEdge(t.title, overriders[i])}, options)
		if err != nil {
			return nil, fmt.Errorf("compile the overriders of %s: %w", t.title, err)
		}
	}
	return targets, nil
}

// output is one object that an application should have.
type output struct {
	ordinal int
	// ref is empty for a Deployment manifest with no target.
	ref plan.Ref
	// base is the manifest with all that its outputs have in common.
	base *unstructured.Unstructured
	// target is nil for all but Deployments.
	target *target
	// oversized is set if base is too large by itself, which saves rendering it for each target.
	oversized bool
}

// purpose words the output's target for messages.
func (o output) purpose() string {
	if o.target == nil {
		return "all targets"
	}
	return o.target.title
}

func (o output) clusterScoped() bool { return o.ref.Namespace == "" }

// outputsOf lists the objects of a valid application by ordinal and name, without rendering them.
func outputsOf(app *kubeedge.EdgeApplication, targets []*target, served servedKinds) ([]output, error) {
	var outputs []output
	for ordinal, manifest := range app.Spec.WorkloadTemplate.Manifests {
		base, err := baseOf(app, manifest, served)
		if err != nil {
			return nil, fmt.Errorf("decode manifest %d: %w", ordinal, err)
		}
		ref := plan.Ref{GVK: base.GroupVersionKind(), Namespace: base.GetNamespace(), Name: base.GetName()}
		switch {
		case ref.GVK != kube.DeploymentKind.GVK:
			outputs = append(outputs, output{ordinal: ordinal, ref: ref, base: base})
		case len(targets) == 0:
			outputs = append(outputs, output{ordinal: ordinal})
		default:
			_, _, tooLarge := lastApplied.Apply(threeway.ChangesOnly, base, nil)
			for _, t := range targets {
				ref.Name = t.copyName(base.GetName())
				outputs = append(outputs, output{ordinal: ordinal, ref: ref, base: base, target: t, oversized: tooLarge != nil})
			}
		}
	}
	slices.SortFunc(outputs, func(a, b output) int { return cmp.Or(a.ordinal-b.ordinal, cmp.Compare(a.ref.Name, b.ref.Name)) })
	return outputs, nil
}

func baseOf(app *kubeedge.EdgeApplication, manifest kubeedge.Manifest, served servedKinds) (*unstructured.Unstructured, error) {
	base := &unstructured.Unstructured{}
	data, err := manifest.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, &base.Object)
	}
	if err != nil {
		return nil, err
	}
	delete(base.Object, "status")
	for _, key := range []string{"uid", "resourceVersion", "creationTimestamp", "namespace"} {
		unstructured.RemoveNestedField(base.Object, "metadata", key)
	}
	references := slices.DeleteFunc(base.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return match.NamesOwner(owner, kubeedge.EdgeApplicationKind.GVK, app.Name)
	})
	if served.clusterScoped(base.GroupVersionKind().GroupKind()) {
		err = annotate(base, ApplicationAnnotation, applicationKey(app))
	} else {
		base.SetNamespace(app.Namespace)
		references = append(references, kubeedge.EdgeApplicationKind.ControllerRef(app))
	}
	base.SetOwnerReferences(references)
	if base.GroupVersionKind() == kube.ServiceKind.GVK {
		err = annotate(base, kubeedge.ServiceTopologyAnnotation, kubeedge.ServiceTopologyRangeNodeGroup)
	}
	return base, err
}

func applicationKey(app *kubeedge.EdgeApplication) string { return app.Namespace + "/" + app.Name }

func annotate(obj *unstructured.Unstructured, key, value string) error {
	annotations, err := descend(obj.Object, "metadata", "annotations")
	if err == nil {
		annotations[key] = value
	}
	return err
}

// render returns the object as it should be. It is read-only.
func (o output) render() (*unstructured.Unstructured, []override.Warning, error) {
	if o.target == nil || o.oversized {
		return o.base, nil, nil
	}
	result, err := o.target.program.Apply(o.base)
	if err != nil {
		return nil, nil, err
	}
	// An image's predicate can point at any string, but must not make this another object.
	result.Object.SetGroupVersionKind(o.ref.GVK)
	result.Object.SetNamespace(o.ref.Namespace)
	result.Object.SetName(o.ref.Name)
	result.Object.SetOwnerReferences(o.base.GetOwnerReferences())
	podSpec, err := descend(result.Object.Object, "spec", "template", "spec")
	if err == nil {
		err = o.target.pin(podSpec)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("pin it to %s: %w", o.target.title, err)
	}
	return result.Object, result.Warnings, nil
}

// servedKinds is what the cluster serves.
type servedKinds []plan.KindInfo

func (s servedKinds) has(gvk schema.GroupVersionKind) bool {
	return slices.ContainsFunc(s, func(info plan.KindInfo) bool { return info.GVK == gvk })
}

func (s servedKinds) clusterScoped(kind schema.GroupKind) bool {
	return slices.ContainsFunc(s, func(info plan.KindInfo) bool { return info.GVK.GroupKind() == kind && info.ClusterScoped })
}

// readable returns gvk, or another version of it if only that is served.
func (s servedKinds) readable(gvk schema.GroupVersionKind) schema.GroupVersionKind {
	other := gvk
	for _, info := range s {
		if info.GVK == gvk {
			return gvk
		}
		if info.GVK.GroupKind() == gvk.GroupKind() {
			other = info.GVK
		}
	}
	return other
}
