package driver

import (
	"cmp"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
)

// Rules returns the RBAC rules that the planners need under [Register], sorted by
// group and resource. A planner with AnyKind needs access to everything.
func Rules(planners ...plan.Planner) []rbacv1.PolicyRule {
	verbs := map[schema.GroupResource]sets.Set[string]{}
	allow := func(group, resource string, more ...string) {
		key := schema.GroupResource{Group: group, Resource: resource}
		verbs[key] = verbs[key].Union(sets.New(more...))
	}
	allow("", "events", "create", "patch")
	for _, planner := range planners {
		info := planner.Info()
		if info.AnyKind {
			allow(rbacv1.APIGroupAll, rbacv1.ResourceAll, "get", "list", "watch", "create", "patch", "delete")
		}
		for _, kind := range slices.Concat(info.For, info.Reads) {
			allow(kind.GVK.Group, kind.Resource, "get", "list", "watch")
		}
		for _, access := range info.Writes {
			group, resource := access.Kind.GVK.Group, access.Kind.Resource
			for _, verb := range access.Verbs {
				switch {
				case verb == plan.Invoke, verb == plan.Act:
				case access.Subresource != "":
					allow(group, resource+"/"+access.Subresource, string(verb))
				case verb == plan.Evict:
					allow(group, resource+"/eviction", "create")
				case verb == plan.Status && access.Kind.StatusSubresource:
					allow(group, resource+"/status", "patch")
				case verb == plan.Status:
					allow(group, resource, "patch")
				default:
					allow(group, resource, string(verb))
				}
			}
			if slices.Contains(access.Verbs, plan.Create) {
				// Some clusters ask for this before an owner reference may block its owner's deletion.
				for _, owner := range info.For {
					allow(owner.GVK.Group, owner.Resource+"/finalizers", "update")
				}
			}
		}
	}

	var rules []rbacv1.PolicyRule
	for _, key := range slices.SortedFunc(maps.Keys(verbs), func(a, b schema.GroupResource) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource))
	}) {
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{key.Group}, Resources: []string{key.Resource}, Verbs: sets.List(verbs[key])})
	}
	return rules
}
