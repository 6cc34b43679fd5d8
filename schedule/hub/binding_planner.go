package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// BindingPlanner lets one policy claim each template, and keeps a binding for the
// template and for each of its dependencies. It reports what is invalid or
// unsupported in propagation and override policies.
//
// The request of a policy or a binding spawns one for each template concerned.
type BindingPlanner struct {
	Interpreters Interpreters
}

// Info implements [plan.Planner].
func (BindingPlanner) Info() plan.Info {
	return plan.Info{
		Name:    "binding",
		For:     slices.Concat(policyKinds(), overrideKinds(), bindingKinds()),
		Writes:  allowOnBindings(plan.Create, plan.Patch, plan.Delete),
		AnyKind: true,
	}
}

// Plan implements [plan.Planner].
func (p BindingPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	isRequested := func(kind plan.KindInfo) bool { return kind.GVK == req.Ref.GVK }
	var out plan.Plan
	var err error
	switch {
	case slices.ContainsFunc(policyKinds(), isRequested):
		err = p.planPolicy(ctx, r, req.Ref, &out)
	case slices.ContainsFunc(overrideKinds(), isRequested):
		_, err = reportOnPolicy(ctx, r, req.Ref, &out)
	case slices.ContainsFunc(bindingKinds(), isRequested):
		err = p.planDependant(ctx, r, req.Ref, &out)
	default:
		err = p.bind(ctx, r, bindRequest{template: req.Ref}, &out)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	return out, nil
}

func (p BindingPlanner) planPolicy(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	policy, err := readPolicy(ctx, r, ref)
	if policy == nil {
		return err
	}
	if valid, err := reportOnPolicy(ctx, r, ref, out); !valid {
		return err
	}
	for _, path := range policy.misplacing() {
		out.Wait(ref, plan.ReasonUnsupported, "%s is not supported; the policy makes and changes no binding until it is removed", path)
	}
	reportIgnored(out, ref, "spec.failover", policy.spec.Failover != nil)
	reportIgnored(out, ref, "spec.schedulePriority", policy.spec.SchedulePriority != nil)

	out.Spawn, err = selected(ctx, r, policy)
	if err != nil || policy.spec.Preemption != policyapi.PreemptAlways {
		return err
	}
	// A claimed template reads only its own policy, so one that preempts has to come to it.
	for _, template := range out.Spawn {
		if err := p.bind(ctx, r, bindRequest{template: template, preempt: true}, out); err != nil {
			return err
		}
	}
	return nil
}

// reportOnPolicy reports invalid fields and unknown keys, and whether the policy
// exists and is valid.
func reportOnPolicy(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) (bool, error) {
	stored, found, err := plan.Unstructured(ref.GVK).Get(ctx, r, ref.Namespace, ref.Name)
	if !found {
		return false, err
	}
	kinds := append(policyKinds(), overrideKinds()...)
	typed := kinds[slices.IndexFunc(kinds, func(k plan.KindInfo) bool { return k.GVK == ref.GVK })].New()
	err = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(map[string]any{"spec": stored.Object["spec"]}, typed, true)
	if strict, ok := runtime.AsStrictDecodingError(err); ok {
		for _, unknown := range slices.SortedFunc(slices.Values(strict.Errors()), func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) }) {
			out.Wait(ref, plan.ReasonUnsupported, "%v is ignored; correct or remove it", unknown)
		}
	} else if err != nil {
		return false, fmt.Errorf("decode %s: %w", ref, err)
	}
	typed.SetNamespace(ref.Namespace)
	typed.SetName(ref.Name)
	errs := plan.Validate(ref.GVK, typed, nil)
	if len(errs) > 0 {
		out.Wait(ref, plan.ReasonInvalid, "%s", brief.Message(errs.ToAggregate().Error()))
	}
	return len(errs) == 0, nil
}

// selected lists, sorted, the templates that a valid policy selects.
func selected(ctx context.Context, r plan.Reader, p *policy) ([]plan.Ref, error) {
	queries, err := selectingQueries(ctx, r, p)
	if err != nil {
		return nil, err
	}
	var refs []plan.Ref
	for _, q := range queries {
		if !propagatableKind(q.GVK.GroupKind()) {
			continue
		}
		templates, err := r.Read(ctx, q)
		if err != nil {
			return nil, fmt.Errorf("read the %s objects of %s: %w", q.GVK.Kind, p.ref, err)
		}
		for _, template := range templates {
			ref := plan.Ref{GVK: q.GVK, Namespace: template.GetNamespace(), Name: template.GetName()}
			if q.Matches(template) && propagatable(ref) && (len(p.spec.ResourceSelectors) > 0 || p.precision(ref, template) != noMatch) {
				refs = append(refs, ref)
			}
		}
	}
	slices.SortFunc(refs, plan.Ref.Compare)
	return slices.Compact(refs), nil
}

func selectingQueries(ctx context.Context, r plan.Reader, p *policy) ([]plan.Query, error) {
	if len(p.spec.ResourceSelectors) == 0 {
		return wholeNamespace(ctx, r, p.ref.Namespace)
	}
	var queries []plan.Query
	for _, s := range p.spec.ResourceSelectors {
		q := plan.Query{GVK: schema.FromAPIVersionAndKind(s.APIVersion, s.Kind), Namespace: cmp.Or(p.ref.Namespace, s.Namespace), Name: s.Name}
		if s.Name == "" && s.LabelSelector != nil {
			q.Labels = match.Selector(s.LabelSelector)
		}
		queries = append(queries, q)
	}
	return queries, nil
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
		case version.CompareKubeAwareVersionStrings(kind.GVK.Version, queries[i].GVK.Version) > 0:
			queries[i].GVK = kind.GVK
		}
	}
	return queries, nil
}
