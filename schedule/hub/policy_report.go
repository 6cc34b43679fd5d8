package hub

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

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
	typed.SetAnnotations(stored.GetAnnotations())
	errs := plan.Validate(ref.GVK, typed, nil)
	if len(errs) > 0 {
		out.Wait(ref, plan.ReasonInvalid, "%s", brief.Message(errs.ToAggregate().Error()))
	}
	return len(errs) == 0, nil
}

// reportIgnored reports an unsupported field, if it is set, that does no harm to ignore.
func reportIgnored(p *plan.Plan, ref plan.Ref, path string, set bool) {
	if set {
		p.Wait(ref, plan.ReasonUnsupported, "%s is not supported; scheduling goes on without it", path)
	}
}

// reportOnFailover reports the parts of a policy's or a binding's failover that do nothing.
func reportOnFailover(out *plan.Plan, ref plan.Ref, failover *policyapi.FailoverBehavior) {
	if failover == nil {
		return
	}
	reportIgnored(out, ref, "spec.failover.cluster.statePreservation", failover.Cluster != nil && failover.Cluster.StatePreservation != nil)
	if application := failover.Application; application != nil {
		reportIgnored(out, ref, "spec.failover.application.statePreservation", application.StatePreservation != nil)
		if application.GracePeriodSeconds != nil && application.PurgeMode.Normalized() != policyapi.PurgeModeGracefully {
			out.Wait(ref, plan.ReasonNoEffect, "spec.failover.application.gracePeriodSeconds counts only under the purgeMode Gracefully; remove it")
		}
	}
}

// reportOnSelectors reports the selectors that find no template.
func reportOnSelectors(out *plan.Plan, p *policy, unmatched []int) {
	const never = "Karmada's own kinds, Events, Leases and the namespaces kube-* and karmada-* that Kubernetes and Karmada use are never propagated"
	if len(p.spec.ResourceSelectors) == 0 && !propagatable(plan.Ref{Namespace: p.ref.Namespace}) {
		out.Wait(p.ref, plan.ReasonNoEffect, "it can select nothing: %s", never)
	}
	for _, i := range unmatched {
		q := queryOf(p.spec.ResourceSelectors[i], p.ref.Namespace)
		if ref := (plan.Ref{GVK: q.GVK, Namespace: q.Namespace, Name: q.Name}); propagatable(ref) {
			out.Warn(p.ref, plan.ReasonNoEffect, "spec.resourceSelectors[%d] selects nothing: no %s of %s matches it", i, ref, q.GVK.GroupVersion())
		} else {
			out.Wait(p.ref, plan.ReasonNoEffect, "spec.resourceSelectors[%d] cannot select %s: %s", i, ref, never)
		}
	}
}

// reportOnOverride serves the request of an override policy.
func reportOnOverride(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	if valid, err := reportOnPolicy(ctx, r, ref, out); !valid {
		return err
	}
	stored, found, err := plan.Unstructured(ref.GVK).Get(ctx, r, ref.Namespace, ref.Name)
	if !found {
		return err
	}
	// The three kinds select objects and clusters by the same fields.
	var selecting struct {
		ResourceSelectors []policyapi.ResourceSelector `json:"resourceSelectors"`
		TargetCluster     *policyapi.ClusterAffinity   `json:"targetCluster"`
		OverrideRules     []struct {
			TargetCluster *policyapi.ClusterAffinity `json:"targetCluster"`
		} `json:"overrideRules"`
	}
	if err := decode.Tree(tree.MapAt(stored.Object, "spec"), &selecting); err != nil {
		return fmt.Errorf("decode %s: %w", ref, err)
	}
	named := namesIn("spec.targetCluster", selecting.TargetCluster)
	for i, rule := range selecting.OverrideRules {
		named = append(named, namesIn(fmt.Sprintf("spec.overrideRules[%d].targetCluster", i), rule.TargetCluster)...)
	}
	for i, s := range selecting.ResourceSelectors {
		q := queryOf(s, ref.Namespace)
		bound, err := anyIsBound(ctx, r, q)
		if err != nil {
			return err
		}
		if !bound {
			out.Wait(ref, plan.ReasonNoEffect, "spec.resourceSelectors[%d] selects no %s of %s that is propagated; correct it, or select that object in a propagation policy",
				i, plan.Ref{GVK: q.GVK, Namespace: q.Namespace, Name: q.Name}, q.GVK.GroupVersion())
		}
	}
	return reportUnknownClusters(ctx, r, ref, named, out)
}

// anyIsBound reports whether a template that matches has a binding.
func anyIsBound(ctx context.Context, r plan.Reader, q plan.Query) (bool, error) {
	q.Wakes = func(old, obj plan.Object) bool {
		return old == nil || obj == nil || !maps.Equal(old.GetLabels(), obj.GetLabels())
	}
	templates, err := findTemplates(ctx, r, q)
	if err != nil {
		return false, err
	}
	slices.SortFunc(templates, plan.Ref.Compare)
	for _, template := range templates {
		for _, legacy := range dialectsIn(template.Namespace) {
			if b, err := readBinding(ctx, r, bindingRef(template, legacy)); b != nil || err != nil {
				return b != nil, err
			}
		}
	}
	if len(templates) == 0 {
		return false, nil
	}
	// A binding that is written by hand may have any name.
	bindings, err := listBindings(ctx, r, plan.Query{Namespace: q.Namespace, Wakes: existenceChanged})
	return slices.ContainsFunc(bindings, func(b *binding) bool {
		template := b.template()
		template.GVK.Version = q.GVK.Version
		_, found := slices.BinarySearchFunc(templates, template, plan.Ref.Compare)
		return found
	}), err
}

// namedClusters is a field of a policy that lists clusters or, if selector is set, selects them.
type namedClusters struct {
	path     string
	names    []string
	selector *policyapi.ClusterAffinity
}

func namesIn(path string, a *policyapi.ClusterAffinity) []namedClusters {
	if a == nil || len(a.ClusterNames)+len(a.ExcludeClusters) == 0 {
		return nil
	}
	return []namedClusters{{path: path + ".clusterNames", names: a.ClusterNames}, {path: path + ".exclude", names: a.ExcludeClusters}}
}

func clustersNamedBy(spec *policyapi.PropagationSpec) []namedClusters {
	placement := &spec.Placement
	named := namesIn("spec.placement.clusterAffinity", placement.ClusterAffinity)
	// Another term or weight makes up for one that selects nothing, so no binding would tell of it.
	add := func(path string, a *policyapi.ClusterAffinity) {
		named = append(named, namesIn(path, a)...)
		if len(a.ClusterNames) == 0 {
			named = append(named, namedClusters{path: path, selector: a})
		}
	}
	for i := range placement.ClusterAffinities {
		add(fmt.Sprintf("spec.placement.clusterAffinities[%d]", i), &placement.ClusterAffinities[i].ClusterAffinity)
	}
	if s := placement.ReplicaScheduling; s != nil && s.WeightPreference != nil {
		for i := range s.WeightPreference.StaticWeightList {
			add(fmt.Sprintf("spec.placement.replicaScheduling.weightPreference.staticWeightList[%d].targetCluster", i), &s.WeightPreference.StaticWeightList[i].TargetCluster)
		}
	}
	if s := spec.Suspension; s != nil && s.DispatchingOnClusters != nil {
		named = append(named, namedClusters{path: "spec.suspension.dispatchingOnClusters.clusterNames", names: s.DispatchingOnClusters.ClusterNames})
	}
	return named
}

func reportUnknownClusters(ctx context.Context, r plan.Reader, ref plan.Ref, named []namedClusters, out *plan.Plan) error {
	if len(named) == 0 {
		return nil
	}
	clusters, err := readFleet(ctx, r, "", specChanged)
	if err != nil {
		return err
	}
	for _, n := range named {
		if unknown := slices.DeleteFunc(slices.Clone(n.names), clusters.has); len(unknown) > 0 {
			out.Wait(ref, plan.ReasonNoEffect, "%s: there is no cluster %s; correct the name, or add the cluster", n.path, brief.List(unknown))
		}
		if n.selector != nil && !clusters.anyPasses(affinityOf("", n.selector)) {
			out.Wait(ref, plan.ReasonNoEffect, "%s selects no cluster; correct it, or add such a cluster", n.path)
		}
	}
	return nil
}
