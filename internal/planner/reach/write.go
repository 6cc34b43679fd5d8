package reach

import (
	"context"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

// CheckWrite is [Reach.Check] for an object as it will be once it is written under ref.
// Two more things need [Everything]:
//
//   - a cluster-scoped kind under a ref that has a namespace, which a client would drop.
//   - a Role or RoleBinding that lets someone edit the Namespace. RBAC counts a
//     Namespace as lying in itself, so the tenant could then write its own grant.
func (r *Reach) CheckWrite(ctx context.Context, reader plan.Reader, ref plan.Ref, manifest *unstructured.Unstructured) (refusal string, err error) {
	scoped, err := clusterScoped(ctx, reader, ref)
	if err != nil {
		return "", err
	}
	if scoped {
		ref.Namespace = ""
	}
	refusal, err = r.Check(ctx, reader, ref)
	if err != nil || refusal != "" || ref.Namespace == "" || ref.GVK.Group != rbacv1.GroupName {
		return refusal, err
	}
	escalates, err := grantsNamespace(ctx, reader, ref, manifest)
	if err != nil || !escalates {
		return "", err
	}
	return r.require(ctx, reader, Everything, fmt.Sprintf("%s grants a role that is unknown or can edit the Namespace itself, and so is", ref))
}

// clusterScoped ignores case, as a client does when it looks a kind up.
func clusterScoped(ctx context.Context, reader plan.Reader, ref plan.Ref) (bool, error) {
	kinds, err := reader.Kinds(ctx, ref.Cluster)
	if err != nil {
		return false, err
	}
	for _, kind := range kinds {
		if kind.GVK.Group == ref.GVK.Group && strings.EqualFold(kind.GVK.Kind, ref.GVK.Kind) {
			return kind.ClusterScoped, nil
		}
	}
	// A Reader may take seconds to list a kind that was just installed.
	crds := plan.Unstructured(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}).In(ref.Cluster)
	named, err := crds.List(ctx, reader, plan.Query{Fresh: true, MetadataOnly: true})
	if err != nil {
		return false, err
	}
	for _, each := range named {
		if schema.ParseGroupResource(each.GetName()).Group != ref.GVK.Group {
			continue
		}
		crd, found, err := crds.GetFresh(ctx, reader, "", each.GetName())
		if err != nil {
			return false, err
		}
		if found && strings.EqualFold(tree.TextAt(crd.Object, "spec", "names", "kind"), ref.GVK.Kind) {
			return tree.TextAt(crd.Object, "spec", "scope") == "Cluster", nil
		}
	}
	return false, nil
}

// grantsNamespace judges a Role by its rules, and a RoleBinding by those of its role.
func grantsNamespace(ctx context.Context, reader plan.Reader, ref plan.Ref, manifest *unstructured.Unstructured) (bool, error) {
	if !strings.EqualFold(ref.GVK.Kind, "RoleBinding") {
		return editsNamespace(manifest), nil
	}
	kind, name := tree.TextAt(manifest.Object, "roleRef", "kind"), tree.TextAt(manifest.Object, "roleRef", "name")
	namespace := ref.Namespace
	if kind == "ClusterRole" {
		namespace = ""
	} else if kind != "Role" {
		return false, nil
	}
	roles := plan.Unstructured(rbacv1.SchemeGroupVersion.WithKind(kind)).In(ref.Cluster)
	role, found, err := roles.Get(ctx, reader, namespace, name)
	if err == nil && !found {
		role, found, err = roles.GetFresh(ctx, reader, namespace, name)
	}
	if !found {
		// One that is installed later may allow anything. Kubernetes' own roles for tenants do not.
		return kind == "ClusterRole" && !slices.Contains([]string{"view", "edit", "admin"}, name), err
	}
	return editsNamespace(role), nil
}

// editsNamespace reports whether a role lets its holder change or delete the Namespace, or
// take rights that it lacks. The server refuses a role that does not decode.
func editsNamespace(manifest *unstructured.Unstructured) bool {
	var role rbacv1.Role
	if plan.Convert(manifest, &role, manifest.GroupVersionKind()) != nil {
		return false
	}
	return slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool {
		edits := hasAny(rule.APIGroups, "") && hasAny(rule.Verbs, "update", "patch", "delete") &&
			hasAny(rule.Resources, "namespaces", "namespaces/status", "namespaces/finalize", "*/status", "*/finalize")
		escalates := hasAny(rule.APIGroups, rbacv1.GroupName) && hasAny(rule.Verbs, "escalate", "bind") &&
			hasAny(rule.Resources, "roles", "clusterroles")
		return edits || escalates
	})
}

// hasAny takes a rule's * for any value.
func hasAny(granted []string, wanted ...string) bool {
	return slices.ContainsFunc(granted, func(value string) bool { return value == "*" || slices.Contains(wanted, value) })
}
