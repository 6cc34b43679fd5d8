package application

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// referrals are the properties of a ref-objects component.
type referrals struct {
	Objects []referral `json:"objects"`
	URLs    []string   `json:"urls"`
}

type referral struct {
	Resource string `json:"resource"`
	Group    string `json:"group"`
	// APIVersion and Kind are the older way to give the type.
	APIVersion    string            `json:"apiVersion"`
	Kind          string            `json:"kind"`
	Name          string            `json:"name"`
	Namespace     string            `json:"namespace"`
	Cluster       string            `json:"cluster"`
	LabelSelector map[string]string `json:"labelSelector"`
}

// findReferred names the objects that a ref-objects component stands for, or says how its step stands.
func (d *deployer) findReferred(component oam.ApplicationComponent) (refs []plan.Ref, blocked *workflow.StepResult, err error) {
	fail := func(format string, args ...any) ([]plan.Ref, *workflow.StepResult, error) {
		return nil, ptr.To(workflow.Fail(workflow.ReasonRendering, "component %q: %s", component.Name, fmt.Sprintf(format, args...))), nil
	}
	var properties referrals
	unknown, err := decode(component.Properties, &properties)
	switch {
	case err != nil:
		return fail("properties: %v", err)
	// A slip would select other objects, and those of the last revision would be deleted.
	case unknown != "":
		return fail("the property %s is not known; objects have resource, group, name, namespace, cluster and labelSelector", unknown)
	case len(properties.URLs) > 0:
		return fail("urls is unsupported: only objects in a cluster can be referred to")
	case len(properties.Objects) == 0:
		return fail("objects must have at least one entry")
	}
	for i, each := range properties.Objects {
		if each.Name != "" && each.LabelSelector != nil || each.Resource == "" && (each.APIVersion == "" || each.Kind == "") {
			return fail("objects[%d] needs a resource, and a name or a labelSelector but not both", i)
		}
		found, blocked, err := d.follow(each, component.Name)
		if err != nil || blocked != nil {
			return nil, blocked, err
		}
		refs = append(refs, slices.DeleteFunc(found, func(ref plan.Ref) bool { return slices.Contains(refs, ref) })...)
	}
	return refs, nil, nil
}

func (d *deployer) follow(to referral, component string) (refs []plan.Ref, blocked *workflow.StepResult, err error) {
	if unknown, err := d.view.requireCluster(to.Cluster); err != nil || unknown != nil {
		return nil, unknown, err
	}
	ref := plan.Ref{Cluster: member(to.Cluster), Namespace: cmp.Or(to.Namespace, d.view.app.Namespace)}
	catalog, err := d.view.catalog(ref.Cluster, d.release.definitions)
	if err != nil {
		return nil, nil, err
	}
	if ref.GVK = to.kindIn(catalog); ref.GVK.Kind == "" {
		return nil, ptr.To(workflow.Wait("component %s: the cluster serves no resource %q", component, schema.GroupResource{Group: to.Group, Resource: to.Resource})), nil
	}
	if catalog.ClusterScoped(ref.GVK.GroupKind()) {
		ref.Namespace = ""
	}
	if to.LabelSelector == nil {
		ref.Name = cmp.Or(to.Name, component)
		return []plan.Ref{ref}, nil, nil
	}
	found, refused, err := d.view.list(ref, to.LabelSelector)
	if err != nil || refused != nil {
		return nil, refused, err
	}
	if len(found) == 0 {
		return nil, ptr.To(workflow.Wait("component %s: no %s has the labels %s yet", component, ref.GVK.Kind, labels.Set(to.LabelSelector))), nil
	}
	for _, obj := range found {
		refs = append(refs, kindOf(ref).RefOf(obj))
	}
	return refs, nil, nil
}

// kindIn takes a resource by its plural or its singular, and prefers Kubernetes' own groups.
func (r referral) kindIn(catalog render.Catalog) (found schema.GroupVersionKind) {
	if r.Resource == "" {
		return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
	}
	for _, info := range catalog.Kinds {
		named := strings.EqualFold(r.Resource, info.Resource) || strings.EqualFold(r.Resource, info.GVK.Kind)
		if named && (r.Group == "" || r.Group == info.GVK.Group) && (found.Kind == "" || compareKinds(info.GVK, found) < 0) {
			found = info.GVK
		}
	}
	return found
}

// readReferred returns the objects as manifests, or says how the step stands.
func (d *deployer) readReferred(refs []plan.Ref) (manifests []*unstructured.Unstructured, blocked *workflow.StepResult, err error) {
	if refused, err := d.view.checkReach(refs...); err != nil || refused != nil {
		return nil, refused, err
	}
	for _, ref := range refs {
		live, err := d.view.live(ref)
		if err != nil || live == nil {
			return nil, ptr.To(workflow.Wait("%s, which is referred to, does not exist", ref).WaitingOn(ref)), err
		}
		manifests = append(manifests, asManifest(live))
	}
	return manifests, nil, nil
}

// allocated lists, by kind, the fields that tie an object to its cluster.
var allocated = map[string][][]string{
	"PersistentVolumeClaim": {{"spec", "volumeName"}},
	"Job.batch": {
		{"spec", "selector"},
		{"spec", "template", "metadata", "labels", "controller-uid"},
		{"spec", "template", "metadata", "labels", "batch.kubernetes.io/controller-uid"},
	},
}

// bookkeeping lists the annotations that say what was done to the original.
var bookkeeping = []string{
	corev1.LastAppliedConfigAnnotation, oam.SharedByAnnotation, "deployment.kubernetes.io/revision",
	"pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "volume.kubernetes.io/selected-node",
}

// asManifest returns a copy of an object that can be created elsewhere.
func asManifest(live *unstructured.Unstructured) *unstructured.Unstructured {
	manifest := live.DeepCopy()
	delete(manifest.Object, "status")
	maps.DeleteFunc(tree.MapAt(manifest.Object, "metadata"), func(key string, _ any) bool {
		return !slices.Contains([]string{"name", "namespace", "labels", "annotations"}, key)
	})
	maps.DeleteFunc(tree.MapAt(manifest.Object, "metadata", "annotations"), func(key string, _ any) bool { return slices.Contains(bookkeeping, key) })
	kind := live.GroupVersionKind().GroupKind().String()
	for _, path := range allocated[kind] {
		unstructured.RemoveNestedField(manifest.Object, path...)
	}
	if spec := tree.MapAt(manifest.Object, "spec"); kind == "Service" && spec["clusterIP"] != corev1.ClusterIPNone {
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
	}
	return manifest
}

// onlyRefers reports whether a rendered object is one of the originals, and needs no write.
// It needs one to be taken over, or for a trait's patch, which must not be patched in again.
func (d *deployer) onlyRefers(obj render.Object, refs []plan.Ref, originals []*unstructured.Unstructured) bool {
	i := slices.Index(refs, obj.Ref)
	if i < 0 {
		return false
	}
	content := func(manifest *unstructured.Unstructured) map[string]any {
		fields := maps.Clone(manifest.Object)
		delete(fields, "metadata")
		return fields
	}
	if ownerOf(originals[i]) == d.view.ref {
		return d.out.appliedInRun().Has(identity(obj.Ref))
	}
	return !selects[takeOver](d.release.policies, subjectOf(obj.Manifest)) && threeway.Equal(content(originals[i]), content(obj.Manifest))
}
