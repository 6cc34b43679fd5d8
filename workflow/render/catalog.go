package render

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Catalog is what rendering needs to know about kinds. The zero value knows the
// scopes of Kubernetes' own.
type Catalog struct {
	// Kinds adds the scopes of others. The first entry for a kind counts, and a kind
	// that has none is namespaced.
	Kinds []plan.KindInfo
	// References gives the kind that each definitionRef or workload type stands for.
	References map[oam.DefinitionReference]schema.GroupVersionKind
}

// builtInClusterScoped lists Kubernetes' cluster-scoped kinds by group.
var builtInClusterScoped = map[string]string{
	"": "ComponentStatus Namespace Node PersistentVolume",
	"admissionregistration.k8s.io": "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration " +
		"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
	"apiextensions.k8s.io":         "CustomResourceDefinition",
	"apiregistration.k8s.io":       "APIService",
	"certificates.k8s.io":          "CertificateSigningRequest ClusterTrustBundle",
	"flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
	"networking.k8s.io":            "IngressClass IPAddress ServiceCIDR",
	"node.k8s.io":                  "RuntimeClass",
	"policy":                       "PodSecurityPolicy",
	"rbac.authorization.k8s.io":    "ClusterRole ClusterRoleBinding",
	"resource.k8s.io":              "DeviceClass ResourceSlice",
	"scheduling.k8s.io":            "PriorityClass",
	"storage.k8s.io":               "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
}

// ClusterScoped reports whether objects of the kind have no namespace.
func (c Catalog) ClusterScoped(kind schema.GroupKind) bool {
	if slices.Contains(strings.Fields(builtInClusterScoped[kind.Group]), kind.Kind) {
		return true
	}
	i := slices.IndexFunc(c.Kinds, func(info plan.KindInfo) bool { return info.GVK.GroupKind() == kind })
	return i >= 0 && c.Kinds[i].ClusterScoped
}

// ReadCatalog reads the catalog for rendering these definitions into a cluster,
// which is "" for the host. What a member does not serve is taken from the host.
func ReadCatalog(ctx context.Context, r plan.Reader, cluster string, definitions Definitions) (Catalog, error) {
	var catalog Catalog
	for _, name := range slices.Compact([]string{memberName(cluster), ""}) {
		kinds, err := r.Kinds(ctx, name)
		if err != nil {
			return Catalog{}, err
		}
		catalog.Kinds = append(catalog.Kinds, kinds...)
	}
	for _, reference := range definitions.references() {
		gvk, err := readReference(ctx, r, reference)
		if err != nil {
			return Catalog{}, err
		}
		if !gvk.Empty() {
			put(&catalog.References, reference, gvk)
		}
	}
	return catalog, nil
}

// references lists, in order, the resources whose kinds rendering may ask for.
func (d Definitions) references() []oam.DefinitionReference {
	var all []oam.DefinitionReference
	for _, definition := range d.Components {
		all = append(all, d.workloadReference(definition.Spec.Workload))
	}
	for _, definition := range d.Workloads {
		all = append(all, definition.Spec.Reference)
	}
	for _, definition := range d.Scopes {
		all = append(all, definition.Spec.Reference)
	}
	slices.SortFunc(all, func(a, b oam.DefinitionReference) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return slices.Compact(all)
}

func crdKind() plan.Kind[*unstructured.Unstructured] {
	kind := plan.Unstructured(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"})
	kind.Resource, kind.ClusterScoped = "customresourcedefinitions", true
	return kind
}

// readReference returns the kind of a resource, or nothing if it is unknown.
func readReference(ctx context.Context, r plan.Reader, reference oam.DefinitionReference) (gvk schema.GroupVersionKind, err error) {
	if reference.Name == "" || reference.Name == autodetect {
		return gvk, nil
	}
	resource := schema.ParseGroupResource(reference.Name)
	// Every CRD's group has a dot, so "deployments.apps" costs no read of CRDs.
	if strings.Contains(resource.Group, ".") {
		crd, found, err := crdKind().Get(ctx, r, "", reference.Name)
		if err != nil {
			return gvk, err
		}
		if found {
			gvk = schema.GroupVersionKind{Group: resource.Group, Version: reference.Version, Kind: tree.TextAt(crd.Object, "spec", "names", "kind")}
			if versions := tree.MapsAt(crd.Object, "spec", "versions"); len(versions) > 0 {
				gvk.Version = cmp.Or(gvk.Version, tree.TextAt(versions[0], "name"))
			}
			return gvk, nil
		}
	}
	served, err := r.Kinds(ctx, "")
	for _, info := range served {
		if info.Resource == resource.Resource && info.GVK.Group == resource.Group &&
			(gvk.Empty() || version.CompareKubeAwareVersionStrings(info.GVK.Version, gvk.Version) > 0) {
			gvk = info.GVK
		}
	}
	if !gvk.Empty() {
		gvk.Version = cmp.Or(reference.Version, gvk.Version)
	}
	return gvk, err
}
