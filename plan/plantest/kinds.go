package plantest

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// untypedKinds lists Kubernetes' other common kinds, by API version, for the sake
// of their scope.
var untypedKinds = map[string]struct{ namespaced, clusterScoped string }{
	"v1":                              {"Endpoints Event LimitRange PodTemplate ReplicationController ResourceQuota", "PersistentVolume"},
	"admissionregistration.k8s.io/v1": {"", "MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"},
	"apiextensions.k8s.io/v1":         {"", "CustomResourceDefinition"},
	"apiregistration.k8s.io/v1":       {"", "APIService"},
	"autoscaling/v1":                  {"HorizontalPodAutoscaler", ""},
	"autoscaling/v2":                  {"HorizontalPodAutoscaler", ""},
	"certificates.k8s.io/v1":          {"", "CertificateSigningRequest"},
	"coordination.k8s.io/v1":          {"Lease", ""},
	"discovery.k8s.io/v1":             {"EndpointSlice", ""},
	"flowcontrol.apiserver.k8s.io/v1": {"", "FlowSchema PriorityLevelConfiguration"},
	"networking.k8s.io/v1":            {"Ingress NetworkPolicy", "IngressClass"},
	"node.k8s.io/v1":                  {"", "RuntimeClass"},
	"rbac.authorization.k8s.io/v1":    {"Role RoleBinding", "ClusterRole ClusterRoleBinding"},
	"scheduling.k8s.io/v1":            {"", "PriorityClass"},
	"storage.k8s.io/v1":               {"CSIStorageCapacity", "CSIDriver CSINode VolumeAttachment"},
}

var definitionKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// kindTable knows the kinds that were declared, by Kubernetes, the options or a
// CustomResourceDefinition, and those that were only seen in a stored object.
type kindTable struct {
	served      map[schema.GroupVersionKind]plan.KindInfo
	declaredAs  map[schema.GroupKind]plan.KindInfo
	byType      map[reflect.Type]schema.GroupVersionKind
	sortedKinds []plan.KindInfo
	// scales holds where the scale subresource of a defined kind writes, which is empty if it has none.
	scales map[schema.GroupVersionKind][]string
}

func newKindTable(extra []plan.KindInfo) *kindTable {
	t := &kindTable{
		served:     map[schema.GroupVersionKind]plan.KindInfo{},
		declaredAs: map[schema.GroupKind]plan.KindInfo{},
		byType:     map[reflect.Type]schema.GroupVersionKind{},
		scales:     map[schema.GroupVersionKind][]string{},
	}
	for _, info := range kube.Kinds() {
		t.declare(info)
	}
	for _, apiVersion := range slices.Sorted(maps.Keys(untypedKinds)) {
		for kind := range strings.FieldsSeq(untypedKinds[apiVersion].namespaced) {
			t.declare(guessKind(schema.FromAPIVersionAndKind(apiVersion, kind), false))
		}
		for kind := range strings.FieldsSeq(untypedKinds[apiVersion].clusterScoped) {
			t.declare(guessKind(schema.FromAPIVersionAndKind(apiVersion, kind), true))
		}
	}
	for _, info := range extra {
		t.declare(info)
	}
	return t
}

func guessKind(gvk schema.GroupVersionKind, clusterScoped bool) plan.KindInfo {
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	return plan.KindInfo{GVK: gvk, Resource: plural.Resource, ClusterScoped: clusterScoped, StatusSubresource: true}
}

// declare adds a kind, and reports whether that is news. The first Go type given for it stays.
func (t *kindTable) declare(info plan.KindInfo) bool {
	if info.New != nil && isTree(info.New()) {
		info.New = nil
	}
	_, declared := t.declaredAs[info.GVK.GroupKind()]
	if known, served := t.served[info.GVK]; declared && served && (known.New != nil || info.New == nil) {
		return false
	}
	if info.New != nil {
		t.byType[reflect.TypeOf(info.New())] = info.GVK
	}
	t.served[info.GVK], t.declaredAs[info.GVK.GroupKind()], t.sortedKinds = info, info, nil
	return true
}

// declared returns what was declared of the kind, in this version if possible.
func (t *kindTable) declared(gvk schema.GroupVersionKind) (plan.KindInfo, bool) {
	info, declared := t.declaredAs[gvk.GroupKind()]
	if exact, served := t.served[gvk]; served {
		return exact, declared
	}
	info.GVK, info.New = gvk, nil
	return info, declared
}

// converts reports whether a read of this version finds objects stored in another.
func (t *kindTable) converts(gvk schema.GroupVersionKind) bool {
	_, served := t.served[gvk]
	_, declared := t.declaredAs[gvk.GroupKind()]
	return served || !declared
}

// learn takes in the kind of a stored object, and reports whether the list changed.
func (t *kindTable) learn(gvk schema.GroupVersionKind, obj plan.Object) bool {
	changed := t.define(gvk, obj)
	if _, served := t.served[gvk]; served {
		return changed
	}
	info, declared := t.declared(gvk)
	if !declared {
		info = guessKind(gvk, obj.GetNamespace() == "")
	}
	t.served[gvk], t.sortedKinds = info, nil
	return true
}

// define declares the kinds of obj, if it is a CustomResourceDefinition.
func (t *kindTable) define(gvk schema.GroupVersionKind, obj plan.Object) (changed bool) {
	crd := &unstructured.Unstructured{}
	if gvk.GroupKind() != definitionKind || plan.Convert(obj, crd, gvk) != nil {
		return false
	}
	spec := tree.MapAt(crd.Object, "spec")
	kind := schema.GroupKind{Group: tree.TextAt(spec, "group"), Kind: tree.TextAt(spec, "names", "kind")}
	for _, version := range tree.MapsAt(spec, "versions") {
		replicas := tree.TextAt(version, "subresources", "scale", "specReplicasPath")
		t.scales[kind.WithVersion(tree.TextAt(version, "name"))] = strings.Split(replicas, ".")[1:]
		changed = kind.Kind != "" && t.declare(plan.KindInfo{
			GVK:               kind.WithVersion(tree.TextAt(version, "name")),
			Resource:          tree.TextAt(spec, "names", "plural"),
			ClusterScoped:     tree.TextAt(spec, "scope") == "Cluster",
			StatusSubresource: tree.MapAt(version, "subresources", "status") != nil,
		}) || changed
	}
	return changed
}

// kindOf returns the kind that obj states, or else that of its Go type.
func (t *kindTable) kindOf(obj plan.Object) schema.GroupVersionKind {
	if gvk := obj.GetObjectKind().GroupVersionKind(); !gvk.Empty() {
		return gvk
	}
	return t.byType[reflect.TypeOf(obj)]
}

func (t *kindTable) list() []plan.KindInfo {
	if t.sortedKinds == nil {
		t.sortedKinds = slices.SortedFunc(maps.Values(t.served), func(a, b plan.KindInfo) int {
			return plan.Ref{GVK: a.GVK}.Compare(plan.Ref{GVK: b.GVK})
		})
	}
	return t.sortedKinds
}
