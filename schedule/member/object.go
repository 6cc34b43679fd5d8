package member

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// object is something in the member that a Work has, or had, a manifest for.
type object struct {
	ref     plan.Ref
	ordinal int
	// resource is the kind's plural.
	resource string
	// manifest is nil if the object has left the Work.
	manifest *unstructured.Unstructured
	// live is the member's object, if it exists and is the Work's or about to be.
	live *unstructured.Unstructured

	// step is the write that the object needs, and hold is why there is none yet.
	step *plan.Step
	hold *plan.Wait
	// renewed says that step applies a new manifest, of which live's status says nothing.
	renewed bool
	// upkeep is a write that changes nothing of the manifest.
	upkeep *plan.Step
	// released says that step leaves the object behind for the sake of its data.
	released bool

	// run is what the Work has on record for a Job or Pod, and finished says that this has run and is gone.
	run      apply.Run
	finished bool
}

// identity is the same for every version of an object's kind.
type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func (o *object) identity() identity {
	return identity{o.ref.GVK.GroupKind(), o.ref.Namespace, o.ref.Name}
}

func (o *object) identifier() workv1alpha1.ResourceIdentifier {
	return workv1alpha1.ResourceIdentifier{
		Ordinal: o.ordinal, Group: o.ref.GVK.Group, Version: o.ref.GVK.Version, Kind: o.ref.GVK.Kind,
		Resource: o.resource, Namespace: o.ref.Namespace, Name: o.ref.Name,
	}
}

// String leaves out the cluster, which is the Work's.
func (o *object) String() string {
	ref := o.ref
	ref.Cluster = ""
	return ref.String()
}

func (o *object) do(step *plan.Step, reason plan.Reason, format string, args ...any) {
	o.step = ptr.To(step.Because(reason, format, args...))
}

func (s *pass) holdFor(o *object, reason plan.Reason, format string, args ...any) {
	o.hold = &plan.Wait{Ref: s.work.ref(), On: o.ref, Reason: reason, Message: o.String() + " " + fmt.Sprintf(format, args...)}
}

// served returns what the member says of a kind, in this version if it can.
func (s *pass) served(gvk schema.GroupVersionKind) (info plan.KindInfo, found bool) {
	for _, kind := range s.kinds {
		if kind.GVK.Kind == gvk.Kind && kind.GVK.Group == gvk.Group && (!found || kind.GVK == gvk) {
			info, found = kind, true
		}
	}
	return info, found
}

func (s *pass) newObject(gvk schema.GroupVersionKind, namespace, name string, ordinal int) *object {
	info, found := s.served(gvk)
	if !found {
		plural, _ := meta.UnsafeGuessKindToResource(gvk)
		info.Resource = plural.Resource
	}
	namespace = cmp.Or(namespace, metav1.NamespaceDefault)
	if info.ClusterScoped {
		namespace = ""
	}
	return &object{ref: plan.Ref{Cluster: s.cluster, GVK: gvk, Namespace: namespace, Name: name}, ordinal: ordinal, resource: info.Resource}
}

// manifests returns the objects of the manifests that are valid, and what is wrong with the others.
func (s *pass) manifests(w *work) (objects []*object, invalid error) {
	var errs field.ErrorList
	seen := sets.New[identity]()
	for i, raw := range w.Spec.Workload.Manifests {
		path := field.NewPath("spec", "workload", "manifests").Index(i)
		manifest, ok := decode(raw)
		if !ok {
			// The manifest is not quoted, since it may be a Secret.
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, "must be an object with an apiVersion, a kind and well-formed metadata that has a name"))
			continue
		}
		o := s.newObject(manifest.GroupVersionKind(), manifest.GetNamespace(), manifest.GetName(), i)
		if seen.Has(o.identity()) {
			errs = append(errs, field.Duplicate(path, o.String()))
			continue
		}
		if o.ref.Namespace == "" && manifest.GetNamespace() != "" && w.fromNamespacedBinding() {
			errs = append(errs, field.Forbidden(path, o.ref.GVK.Kind+" is cluster-scoped in cluster "+s.cluster+", and the template is namespaced; give the kind one scope on the hub and in the member"))
			continue
		}
		seen.Insert(o.identity())
		manifest.SetNamespace(o.ref.Namespace)
		w.mark(manifest)
		o.manifest, objects = manifest, append(objects, o)
	}
	return objects, errs.ToAggregate()
}

// decode returns a manifest without the parts that only a server may set.
func decode(raw workv1alpha1.Manifest) (manifest *unstructured.Unstructured, ok bool) {
	manifest = &unstructured.Unstructured{}
	data, err := raw.MarshalJSON()
	if err != nil || json.Unmarshal(data, &manifest.Object) != nil || json.Unmarshal(data, &metav1.PartialObjectMetadata{}) != nil {
		return nil, false
	}
	gvk := manifest.GroupVersionKind()
	return threeway.Creatable(manifest), gvk.Version != "" && gvk.Kind != "" && manifest.GetName() != ""
}

// recorded returns the object that an entry of the Work's status stands for.
func (s *pass) recorded(status workv1alpha1.ManifestStatus) *object {
	id := status.Identifier
	gvk := schema.GroupVersionKind{Group: id.Group, Version: id.Version, Kind: id.Kind}
	// The member may have stopped serving that version since.
	if info, found := s.served(gvk); found {
		gvk = info.GVK
	}
	return s.newObject(gvk, id.Namespace, id.Name, id.Ordinal)
}

// departed returns the objects that the Work's status lists, but for those given.
func (s *pass) departed(current []*object) (objects []*object) {
	seen := sets.New[identity]()
	for _, o := range current {
		seen.Insert(o.identity())
	}
	for _, status := range s.work.Status.ManifestStatuses {
		if o := s.recorded(status); !seen.Has(o.identity()) && o.ref.GVK.Kind != "" && o.ref.GVK.Version != "" {
			seen.Insert(o.identity())
			objects = append(objects, o)
		}
	}
	return objects
}

// carries returns another Work's entry for the same object, or nil.
func (s *pass) carries(other *work, o *object) *object {
	objects, _ := s.manifests(other)
	if i := slices.IndexFunc(objects, func(theirs *object) bool { return theirs.identity() == o.identity() }); i >= 0 {
		return objects[i]
	}
	return nil
}

// read returns the member's object, or nil.
func (s *pass) read(ctx context.Context, o *object, fresh bool) (*unstructured.Unstructured, error) {
	kind := plan.Unstructured(o.ref.GVK).In(o.ref.Cluster)
	get := kind.Get
	if fresh {
		get = kind.GetFresh
	}
	live, _, err := get(ctx, s.reader, o.ref.Namespace, o.ref.Name)
	if err != nil {
		return nil, memberError{err}
	}
	return live, nil
}
