package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
)

// policy is a propagation policy of any of the three kinds, in today's form.
type policy struct {
	ref    plan.Ref
	stored plan.Object
	spec   *policyapi.PropagationSpec
}

func policyKinds() []plan.KindInfo {
	return []plan.KindInfo{
		policyapi.PropagationPolicyKind.KindInfo, policyapi.ClusterPropagationPolicyKind.KindInfo, legacyapi.PropagationPolicyKind.KindInfo,
	}
}

func overrideKinds() []plan.KindInfo {
	return []plan.KindInfo{
		policyapi.OverridePolicyKind.KindInfo, policyapi.ClusterOverridePolicyKind.KindInfo, legacyapi.OverridePolicyKind.KindInfo,
	}
}

// readPolicies returns the one policy that ref names, or all of its kind and
// namespace if it has no name. One that is being deleted counts as gone.
func readPolicies(ctx context.Context, r plan.Reader, ref plan.Ref) ([]policy, error) {
	var policies []policy
	q := plan.Query{Namespace: ref.Namespace, Name: ref.Name}
	var err error
	switch ref.GVK {
	case policyapi.PropagationPolicyKind.GVK:
		var list []*policyapi.PropagationPolicy
		list, err = policyapi.PropagationPolicyKind.List(ctx, r, q)
		for _, p := range list {
			policies = append(policies, policy{policyapi.PropagationPolicyKind.RefOf(p), p, &p.Spec})
		}
	case policyapi.ClusterPropagationPolicyKind.GVK:
		var list []*policyapi.ClusterPropagationPolicy
		list, err = policyapi.ClusterPropagationPolicyKind.List(ctx, r, q)
		for _, p := range list {
			policies = append(policies, policy{policyapi.ClusterPropagationPolicyKind.RefOf(p), p, &p.Spec})
		}
	case legacyapi.PropagationPolicyKind.GVK:
		var list []*legacyapi.PropagationPolicy
		list, err = legacyapi.PropagationPolicyKind.List(ctx, r, q)
		for _, p := range list {
			policies = append(policies, upgradePolicy(p))
		}
	}
	return slices.DeleteFunc(policies, func(p policy) bool { return p.stored.GetDeletionTimestamp() != nil }), err
}

// readPolicy returns nil if there is no such policy.
func readPolicy(ctx context.Context, r plan.Reader, ref plan.Ref) (*policy, error) {
	if ref.Name == "" {
		return nil, nil
	}
	policies, err := readPolicies(ctx, r, ref)
	if err != nil || len(policies) == 0 {
		return nil, err
	}
	return &policies[0], nil
}

func (p *policy) legacy() bool { return p.ref.GVK.Group == legacyapi.GroupVersion.Group }

func (p *policy) namespaced() bool { return p.ref.Namespace != "" }

func (p *policy) priority() int32 { return ptr.Deref(p.spec.Priority, 0) }

func (p *policy) validate() field.ErrorList { return plan.Validate(p.ref.GVK, p.stored, nil) }

// How exactly a policy selects a template, from least to most.
const (
	noMatch = iota
	byNamespace
	byKind
	byLabels
	byName
)

func (p *policy) precision(ref plan.Ref, template plan.Object) int {
	if p.namespaced() && p.ref.Namespace != ref.Namespace {
		return noMatch
	}
	if p.legacy() && len(p.spec.ResourceSelectors) == 0 && check.SelectedByDefault(ref.GVK.GroupKind(), template) {
		return byNamespace
	}
	best := noMatch
	for _, s := range p.spec.ResourceSelectors {
		switch {
		case !check.ResourceSelector(s).Selects(ref.GVK, template):
		case s.Name != "":
			return byName
		case s.LabelSelector == nil:
			best = max(best, byKind)
		default:
			best = byLabels
		}
	}
	return best
}

// keeps reports whether the policy's claim on a template stands. A mistake in a
// policy must not take running workloads from it.
func (p *policy) keeps(ref plan.Ref, template plan.Object) bool {
	return p != nil && (p.precision(ref, template) != noMatch || len(p.validate()) > 0)
}

func (p *policy) preempts(holder *policy) bool {
	if p.spec.Preemption != policyapi.PreemptAlways {
		return false
	}
	if p.namespaced() != holder.namespaced() {
		return p.namespaced()
	}
	return p.priority() > holder.priority()
}

// outranks reports whether the policy wins a template that both select.
func (p *policy) outranks(other *policy, ref plan.Ref, template plan.Object) bool {
	switch {
	case other == nil:
		return true
	case p.namespaced() != other.namespaced():
		return p.namespaced()
	}
	order := cmp.Or(
		cmp.Compare(p.priority(), other.priority()),
		cmp.Compare(p.precision(ref, template), other.precision(ref, template)),
		cmp.Compare(other.ref.Name, p.ref.Name),
	)
	return order > 0 || order == 0 && !p.legacy()
}

// misplacing lists the unsupported fields that cannot be ignored without sending
// things to the wrong place.
func (p *policy) misplacing() []string {
	fields := unsupportedInPlacement(&p.spec.Placement)
	if p.spec.ActivationPreference != "" {
		fields = append(fields, "spec.activationPreference")
	}
	return fields
}

func unsupportedInPlacement(placement *policyapi.Placement) []string {
	var fields []string
	if placement.WorkloadAffinity != nil {
		fields = append(fields, "spec.placement.workloadAffinity")
	}
	for i, term := range placement.ClusterAffinities {
		if len(term.OverflowAffinities) > 0 {
			fields = append(fields, fmt.Sprintf("spec.placement.clusterAffinities[%d].overflowAffinities", i))
		}
	}
	return fields
}
