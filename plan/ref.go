package plan

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is a Kubernetes object, typed or unstructured.
type Object interface {
	metav1.Object
	runtime.Object
}

// Ref names an object, whether or not it exists.
type Ref struct {
	// Cluster names a member cluster. It is empty for the caller's own.
	Cluster   string
	GVK       schema.GroupVersionKind
	Namespace string
	Name      string
}

// String words the reference for people, as in "Pod shop/web-0 in cluster east".
func (r Ref) String() string {
	text := r.GVK.Kind
	switch {
	case r.Namespace != "" && r.Name != "":
		text += " " + r.Namespace + "/" + r.Name
	case r.Name != "":
		text += " " + r.Name
	case r.Namespace != "":
		text += " in namespace " + r.Namespace
	}
	if r.Cluster != "" {
		text += " in cluster " + r.Cluster
	}
	return text
}

// Compare orders references by cluster, group, kind, namespace, name and version.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(
		cmp.Compare(r.Cluster, other.Cluster),
		cmp.Compare(r.GVK.Group, other.GVK.Group),
		cmp.Compare(r.GVK.Kind, other.GVK.Kind),
		cmp.Compare(r.Namespace, other.Namespace),
		cmp.Compare(r.Name, other.Name),
		cmp.Compare(r.GVK.Version, other.GVK.Version),
	)
}
