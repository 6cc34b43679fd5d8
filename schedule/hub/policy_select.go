package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// selected lists, sorted, the templates that a valid policy selects, and the indexes of
// the selectors that find none.
func selected(ctx context.Context, r plan.Reader, p *policy) (refs []plan.Ref, unmatched []int, err error) {
	var queries []plan.Query
	for _, s := range p.spec.ResourceSelectors {
		queries = append(queries, queryOf(s, p.ref.Namespace))
	}
	hasSelectors := len(queries) > 0
	if !hasSelectors {
		queries, err = wholeNamespace(ctx, r, p.ref.Namespace)
		if err != nil {
			return nil, nil, err
		}
	}
	for i, q := range queries {
		if !hasSelectors {
			q.Where = func(template plan.Object) bool { return p.precision(refIn(q, template), template) != noMatch }
		}
		found, err := findTemplates(ctx, r, q)
		if err != nil {
			return nil, nil, fmt.Errorf("read the %s objects of %s: %w", q.GVK.Kind, p.ref, err)
		}
		if len(found) == 0 && hasSelectors {
			unmatched = append(unmatched, i)
		}
		refs = append(refs, found...)
	}
	slices.SortFunc(refs, plan.Ref.Compare)
	return slices.Compact(refs), unmatched, nil
}

// queryOf takes the namespace of the selector's policy, which may be empty.
func queryOf(s policyapi.ResourceSelector, home string) plan.Query {
	q := plan.Query{GVK: schema.FromAPIVersionAndKind(s.APIVersion, s.Kind), Namespace: cmp.Or(home, s.Namespace), Name: s.Name}
	if s.Name == "" && s.LabelSelector != nil {
		q.Labels = match.Selector(s.LabelSelector)
	}
	return q
}

func refIn(q plan.Query, obj plan.Object) plan.Ref {
	return plan.Ref{GVK: q.GVK, Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// findTemplates lists, in no order, the objects that match and may be propagated.
func findTemplates(ctx context.Context, r plan.Reader, q plan.Query) (refs []plan.Ref, err error) {
	if !propagatableKind(q.GVK.GroupKind()) {
		return nil, nil
	}
	objects, err := r.Read(ctx, q)
	for _, obj := range objects {
		if ref := refIn(q, obj); q.Matches(obj) && propagatable(ref) {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

// wholeNamespace returns a query for each namespaced kind but Secret, in its newest version.
func wholeNamespace(ctx context.Context, r plan.Reader, namespace string) ([]plan.Query, error) {
	kinds, err := r.Kinds(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("list the kinds of namespace %s: %w", namespace, err)
	}
	var queries []plan.Query
	index := map[schema.GroupKind]int{}
	for _, kind := range kinds {
		groupKind := kind.GVK.GroupKind()
		switch i, seen := index[groupKind]; {
		case kind.ClusterScoped, groupKind == kube.SecretKind.GVK.GroupKind():
		case !seen:
			index[groupKind] = len(queries)
			queries = append(queries, plan.Query{GVK: kind.GVK, Namespace: namespace})
		case compareVersions(kind.GVK.Version, queries[i].GVK.Version) > 0:
			queries[i].GVK = kind.GVK
		}
	}
	return queries, nil
}

// compareVersions orders API versions as Kubernetes prefers them: stable, then beta, then
// alpha, and among those by number. apimachinery has this in a package of its own, for which
// the limit on an engine's imports leaves no room.
func compareVersions(a, b string) int {
	rank := func(version string) []int {
		var major, minor int
		for maturity, format := range []string{"v%dalpha%d", "v%dbeta%d"} {
			if _, err := fmt.Sscanf(version, format, &major, &minor); err == nil {
				return []int{maturity, major, minor}
			}
		}
		return []int{2, major}
	}
	return slices.Compare(rank(a), rank(b))
}
