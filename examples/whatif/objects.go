package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes/scheme"
	strictjson "sigs.k8s.io/json"

	"github.com/kubeplan/kubeplan/plan"
)

// span is a JSON value within a larger text. Unlike [json.RawMessage] it is not a
// copy, which matters for a snapshot of a whole cluster.
type span []byte

func (s *span) UnmarshalJSON(data []byte) error {
	*s = data
	return nil
}

// head is what tells an object from a list, and names it.
type head struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Namespace    string `json:"namespace"`
		Name         string `json:"name"`
		GenerateName string `json:"generateName"`
	} `json:"metadata"`
	Items []span `json:"items"`
}

// appendObjects adds the object in data, or the items of a list. The items of a
// typed list, such as a PodList, may leave out the kind that it implies.
func (l *loader) appendObjects(objects []plan.Object, data []byte, implied schema.GroupVersionKind, depth int) ([]plan.Object, error) {
	data = bytes.TrimSpace(data)
	switch {
	case string(data) == "null", string(data) == "{}":
		return objects, nil
	case !bytes.HasPrefix(data, []byte("{")):
		return nil, errors.New("this is not a Kubernetes object: it must be a mapping with apiVersion and kind")
	case depth > maxDepth:
		return nil, errTooDeep
	}
	var h head
	repeated, err := strictjson.UnmarshalStrict(data, &h, strictjson.DisallowDuplicateFields)
	ref := plan.Ref{GVK: schema.FromAPIVersionAndKind(h.APIVersion, h.Kind), Namespace: h.Metadata.Namespace, Name: h.Metadata.Name}
	if ref.GVK.Empty() {
		ref.GVK = implied
	}
	itemKind, isList := strings.CutSuffix(ref.GVK.Kind, "List")
	if !isList || ref.Name != "" && h.Items == nil {
		if ref.GVK.Group == "kustomize.config.k8s.io" {
			return nil, errors.New("this is an input of kustomize; run kubectl kustomize on its folder, and give the result")
		}
		if ref.Name == "" && h.Metadata.GenerateName != "" && l.change != thenDelete {
			ref.Name = l.generateName(ref, h.Metadata.GenerateName)
		}
		object, err := l.object(data, ref)
		err = cmp.Or(err, missingIdentity(ref))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", describe(ref), err)
		}
		l.accept(object, ref)
		return append(objects, object), nil
	}
	if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
		_, reworded := plan.Decode(data, &metav1.List{})
		err = cmp.Or(reworded, err)
	}
	if err := errors.Join(append(repeated, err)...); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	if len(h.Items) == 0 {
		l.warnOfListKeys(data, ref)
	}
	for i, item := range h.Items {
		objects, err = l.appendObjects(objects, item, ref.GVK.GroupVersion().WithKind(itemKind), depth+2)
		if err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return objects, nil
}

// generateName gives a new name each time, as a server does, but the same in each dry run.
func (l *loader) generateName(ref plan.Ref, prefix string) string {
	l.generated++
	ref.Name = fmt.Sprintf("%.58s%05d", prefix, l.generated)
	if l.change == thenApply {
		l.warn(ref, "metadata.generateName: kubectl apply needs a name; this is taken for a new object, as kubectl create makes it")
	}
	return ref.Name
}

// accept counts an object, and gives it the name and namespace under which it will be stored.
func (l *loader) accept(object plan.Object, ref plan.Ref) {
	l.checkName(ref)
	l.work.objects.Add(1)
	object.SetName(ref.Name)
	if info, known := l.kinds[ref.GVK]; known && info.ClusterScoped {
		object.SetNamespace("")
	} else if known && ref.Namespace == "" {
		object.SetNamespace(cmp.Or(l.namespace, metav1.NamespaceDefault))
	}
}

// missingIdentity refuses here what only its place in the file can point to.
func missingIdentity(ref plan.Ref) error {
	switch {
	case ref.GVK.Kind == "":
		return field.Required(field.NewPath("kind"), "state the object's kind")
	case ref.Name == "":
		return field.Required(field.NewPath("metadata", "name"), "give the object a name")
	}
	return nil
}

// describe names an object that may lack a kind.
func describe(ref plan.Ref) string {
	ref.GVK.Kind = cmp.Or(ref.GVK.Kind, "an object")
	return ref.String()
}

// object decodes one object, as a tree so that it stays as it was written.
func (l *loader) object(data []byte, ref plan.Ref) (plan.Object, error) {
	if len(data) > maxObjectBytes {
		return nil, errObjectTooLarge
	}
	newTyped, known := func() plan.Object { return &metav1.PartialObjectMetadata{} }, l.kinds[ref.GVK].New != nil
	if known {
		newTyped = l.kinds[ref.GVK].New
	}
	typed := newTyped()
	unknown, typeErr := plan.Decode(data, typed)
	if typeErr == nil && len(unknown) == 0 && l.staysTyped(typed, ref.GVK) {
		return tidy(typed, ref.GVK), nil
	}

	tree := &unstructured.Unstructured{}
	repeated, err := strictjson.UnmarshalStrict(data, &tree.Object, strictjson.DisallowDuplicateFields)
	switch {
	case err != nil:
		return nil, err
	case len(repeated) > 0:
		return nil, fmt.Errorf("%w; keep one", repeated[0])
	case deeperThan(tree.Object, maxDepth):
		return nil, errTooDeep
	case typeErr != nil:
		// Like kubectl, take 2.0 for 2: encoding the tree respells it.
		respelt, _ := json.Marshal(tree.Object)
		if _, err := plan.Decode(respelt, newTyped()); err != nil {
			return nil, err
		}
		return l.object(respelt, ref)
	}
	l.checkKeys(ref, unknown)
	if known {
		l.warnOfManifests(ref, "spec", tree.Object["spec"])
	}
	return tidy(tree, ref.GVK), nil
}

// staysTyped reports whether an object's Go type loses nothing that matters. It takes a fraction of a tree's memory.
func (l *loader) staysTyped(typed plan.Object, gvk schema.GroupVersionKind) bool {
	if pod, ok := typed.(*corev1.Pod); ok {
		return l.whole && isFromServer(pod)
	}
	return l.whole && l.onlyTyped && l.kinds[gvk].New != nil && scheme.Scheme.Recognizes(gvk)
}

func isFromServer(pod *corev1.Pod) bool { return pod.Status.Phase != "" }

// tidy states an object's kind, and drops what no engine reads.
func tidy(object plan.Object, gvk schema.GroupVersionKind) plan.Object {
	object.GetObjectKind().SetGroupVersionKind(gvk)
	object.SetManagedFields(nil)
	return object
}

func deeperThan(value any, depth int) bool {
	deeper := func(item any) bool { return deeperThan(item, depth-1) }
	switch value := value.(type) {
	case map[string]any:
		return depth == 0 || slices.ContainsFunc(slices.Collect(maps.Values(value)), deeper)
	case []any:
		return depth == 0 || slices.ContainsFunc(value, deeper)
	}
	return false
}
