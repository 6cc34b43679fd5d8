package override

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	karmada "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	karmadav02 "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
)

// Policies is a set of Karmada's override policies, ready to run.
type Policies struct {
	settings settings
	// Both are sorted by name, with v0.2.0's first among equals.
	clusterWide []*policy
	byNamespace map[string][]*policy
	// err is a fault that cannot be tied to the objects of one policy.
	err error
}

type policy struct {
	ref       plan.Ref
	selectors []resourceSelector
	rules     []policyRule
	invalid   error
}

type policyRule struct {
	target clusterSelector
	edits  []edit
	// record is the rule's item in the annotation.
	record string
}

// CompilePolicies prepares OverridePolicy objects of either API group and
// ClusterOverridePolicy objects, typed or unstructured, in any order.
//
// It does not fail, so that one bad policy holds back no more than it must: an
// invalid policy makes [Policies.Apply] fail for the objects that it selects. Invalid
// options, or an object that is no policy, make it fail for all.
func CompilePolicies(objects []plan.Object, options Options) *Policies {
	settings, errs := options.compile()
	p := &Policies{settings: settings, byNamespace: map[string][]*policy{}, err: errs.ToAggregate()}
	var all []*policy
	for i, obj := range objects {
		compiled, err := compilePolicy(obj)
		if err != nil {
			p.err = fmt.Errorf("policies[%d]: %w", i, err)
			return p
		}
		all = append(all, compiled)
	}
	slices.SortFunc(all, func(a, b *policy) int {
		// The group of v0.2.0 sorts after today's as text.
		return cmp.Or(cmp.Compare(a.ref.Name, b.ref.Name), cmp.Compare(b.ref.GVK.Group, a.ref.GVK.Group))
	})
	for _, compiled := range all {
		if compiled.ref.GVK == karmada.ClusterOverridePolicyKind.GVK {
			p.clusterWide = append(p.clusterWide, compiled)
		} else {
			p.byNamespace[compiled.ref.Namespace] = append(p.byNamespace[compiled.ref.Namespace], compiled)
		}
	}
	return p
}

func compilePolicy(obj plan.Object) (*policy, error) {
	if check.IsNil(obj) {
		return nil, errNoObject
	}
	switch typed := obj.(type) {
	case *karmada.ClusterOverridePolicy:
		return compileSpec(karmada.ClusterOverridePolicyKind.RefOf(typed), typed.Spec, typed.Validate(nil)), nil
	case *karmada.OverridePolicy:
		return compileSpec(karmada.OverridePolicyKind.RefOf(typed), typed.Spec, typed.Validate(nil)), nil
	case *karmadav02.OverridePolicy:
		return compileSpec(karmadav02.OverridePolicyKind.RefOf(typed), typed.Spec.Upgrade(), typed.Validate(nil)), nil
	}
	for _, kind := range []plan.KindInfo{
		karmada.ClusterOverridePolicyKind.KindInfo, karmada.OverridePolicyKind.KindInfo, karmadav02.OverridePolicyKind.KindInfo,
	} {
		if kind.GVK == obj.GetObjectKind().GroupVersionKind() {
			typed := kind.New()
			if err := plan.Convert(obj, typed, kind.GVK); err != nil {
				return nil, err
			}
			return compilePolicy(typed)
		}
	}
	return nil, fmt.Errorf("%s is neither an OverridePolicy nor a ClusterOverridePolicy", obj.GetName())
}

func compileSpec(ref plan.Ref, spec karmada.OverrideSpec, errs field.ErrorList) *policy {
	compiled := &policy{ref: ref, selectors: compileSelectors(spec.ResourceSelectors)}
	for i, rule := range spec.Rules() {
		if len(errs) > 0 {
			break
		}
		path, name := field.NewPath("spec"), "overriders"
		if len(spec.OverrideRules) > 0 {
			path, name = path.Child("overrideRules").Index(i), fmt.Sprintf("overrideRules[%d]", i)
		}
		var edits []edit
		edits, errs = fromKarmada(name, rule.Overriders).compile(path, ref)
		record, err := recordOf(ref.Name, rule.Overriders)
		if err != nil {
			errs = append(errs, notJSON(path, err))
		}
		compiled.rules = append(compiled.rules, policyRule{target: compileTarget(rule.TargetCluster), edits: edits, record: record})
	}
	compiled.invalid = errs.ToAggregate()
	return compiled
}

// Apply returns obj as it should be in the cluster. The cluster-wide policies run
// first, and then those of the object's namespace. Within each pass the more
// specific policy runs later, and so has the last word.
//
// It is an error if the second pass changes the object's group, kind or namespace,
// or a label or annotation by which planners know its owner.
//
// An error names the cluster, and wraps an [*Error] if a policy is the cause.
func (p *Policies) Apply(obj plan.Object, cluster Cluster) (Overridden, error) {
	result, err := p.apply(obj, &cluster)
	if err != nil {
		return Overridden{}, fmt.Errorf("cluster %s: %w", cluster.Name, err)
	}
	return result, nil
}

func (p *Policies) apply(obj plan.Object, cluster *Cluster) (Overridden, error) {
	if p.err != nil {
		return Overridden{}, p.err
	}
	e, err := newEditor(obj, &p.settings)
	if err != nil {
		return Overridden{}, err
	}
	record := map[string]string{}
	if err := e.runPass(p.clusterWide, cluster, e.runRules, record, AppliedClusterOverridesAnnotation); err != nil {
		return Overridden{}, err
	}
	if namespace := e.object.GetNamespace(); namespace != "" {
		if err := e.runPass(p.byNamespace[namespace], cluster, e.runWithinScope, record, AppliedOverridesAnnotation); err != nil {
			return Overridden{}, err
		}
	}
	result, err := e.finish()
	result.Record = record
	return result, err
}

// runPass runs the rules that match the object as it is now, and records them under key.
func (e *Editor) runPass(policies []*policy, cluster *Cluster, run func([]*policyRule) error, record map[string]string, key string) error {
	if len(policies) == 0 {
		return nil
	}
	var ranked [rankByName + 1][]*policyRule
	var items []string
	object := subjectOf(&e.object)
	for _, policy := range policies {
		rank, otherVersion := object.rank(policy.selectors)
		if rank == noMatch && otherVersion == "" {
			continue
		}
		e.source = Source{Policy: policy.ref}
		if rank == noMatch {
			e.Warn(ReasonVersionMismatch, "does not apply: it selects %s, and the object is %s", otherVersion, object.apiVersion)
			continue
		}
		if policy.invalid != nil {
			return &Error{Source: e.source, Err: policy.invalid}
		}
		for i := range policy.rules {
			if rule := &policy.rules[i]; rule.target.matches(cluster) {
				ranked[rank], items = append(ranked[rank], rule), append(items, rule.record)
			}
		}
	}
	if err := run(slices.Concat(ranked[:]...)); err != nil {
		return err
	}
	if len(items) > 0 {
		record[key] = "[" + strings.Join(items, ",") + "]"
	}
	return nil
}

func (e *Editor) runRules(rules []*policyRule) error {
	for _, rule := range rules {
		if err := e.run(rule.edits); err != nil {
			return err
		}
	}
	return nil
}
