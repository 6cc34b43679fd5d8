package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// workloadOf words a binding that has a placement as the scheduler's input.
func workloadOf(b *binding, now time.Time) schedule.Workload {
	placement := b.Spec.Placement
	w := schedule.Workload{
		Replicas:        b.Spec.Replicas,
		Request:         b.request(),
		Mode:            modeOf(placement.ReplicaScheduling),
		Tolerations:     placement.ClusterTolerations,
		CurrentAffinity: b.Status.SchedulerObservedAffinityName,
		Keep:            meta.IsStatusConditionTrue(b.Status.Conditions, bindingapi.BindingScheduled) && placementStands(b),
		Rebalance:       rescheduleAsked(b),
		TieBreaker:      string(b.Spec.Resource.UID),
		Now:             now,
	}
	if placement.ClusterAffinity != nil {
		w.Affinities = append(w.Affinities, affinityOf("", placement.ClusterAffinity))
	}
	for _, term := range placement.ClusterAffinities {
		w.Affinities = append(w.Affinities, affinityOf(term.AffinityName, &term.ClusterAffinity))
	}
	for _, c := range placement.SpreadConstraints {
		w.Spread = append(w.Spread, schedule.Spread{Field: schedule.Field(c.SpreadByField), Label: c.SpreadByLabel, Min: c.MinGroups, Max: c.MaxGroups})
	}
	if w.Mode == schedule.StaticWeights && placement.ReplicaScheduling.WeightPreference != nil {
		for _, entry := range placement.ReplicaScheduling.WeightPreference.StaticWeightList {
			w.Weights = append(w.Weights, schedule.StaticWeight{Targets: affinityOf("", &entry.TargetCluster), Weight: entry.Weight})
		}
	}
	for _, cluster := range b.Spec.Clusters {
		w.Current = append(w.Current, schedule.Share{Name: cluster.Name, Replicas: cluster.Replicas})
	}
	return w
}

func modeOf(strategy *policyapi.ReplicaSchedulingStrategy) schedule.Mode {
	switch {
	case strategy == nil || strategy.ReplicaSchedulingType == policyapi.ReplicaSchedulingTypeDuplicated:
		return schedule.Duplicated
	case strategy.ReplicaDivisionPreference == policyapi.ReplicaDivisionPreferenceAggregated:
		return schedule.Aggregated
	case strategy.WeightPreference != nil && strategy.WeightPreference.DynamicWeight != "":
		return schedule.DynamicWeights
	}
	return schedule.StaticWeights
}

func affinityOf(name string, a *policyapi.ClusterAffinity) schedule.Affinity {
	affinity := schedule.Affinity{Name: name, Names: a.ClusterNames, Exclude: a.ExcludeClusters}
	if a.LabelSelector != nil {
		affinity.Labels = match.Selector(a.LabelSelector)
	}
	if a.FieldSelector != nil {
		affinity.Fields = a.FieldSelector.MatchExpressions
	}
	return affinity
}

func rescheduleAsked(b *binding) bool {
	asked, last := b.Spec.RescheduleTriggeredAt, b.Status.LastScheduledTime
	return asked != nil && (last == nil || last.Before(asked))
}

// placementStands reports whether the binding was last scheduled by the placement
// that it has now. Affinity terms that are not in use do not count, nor does
// spelling out a default.
func placementStands(b *binding) bool {
	applied, found := appliedPlacement(b)
	if !found {
		return false
	}
	inUse := func(p policyapi.Placement) policyapi.Placement {
		if i := slices.IndexFunc(p.ClusterAffinities, func(term policyapi.ClusterAffinityTerm) bool {
			return term.AffinityName == b.Status.SchedulerObservedAffinityName
		}); i >= 0 {
			p.ClusterAffinities = p.ClusterAffinities[i : i+1]
		}
		policyapi.SetDefaultPlacement(&p)
		return p
	}
	return equality.Semantic.DeepEqual(inUse(applied), inUse(*b.Spec.Placement.DeepCopy()))
}

// appliedPlacement returns the placement by which the binding was last scheduled.
func appliedPlacement(b *binding) (applied policyapi.Placement, found bool) {
	found = json.Unmarshal([]byte(b.Annotations[policyapi.AppliedPlacementAnnotation]), &applied) == nil
	return applied, found
}

// readReplicas completes the workload from the template, where the binding says too little.
// It reports false if that is missing or invalid.
func (t *placementTask) readReplicas(ctx context.Context, r plan.Reader, interpreters Interpreters, out *plan.Plan) (known bool, err error) {
	b, w := t.binding, &t.workload
	ref := b.template()
	kind := ref.GVK.GroupKind()
	interpreter, custom, divided := interpreters.of(kind), workload.IsCustom(kind), w.Mode != schedule.Duplicated
	counted := interpreter.Demand != nil
	if custom || b.runsOnce() || b.legacy() && counted || divided && !counted {
		if t.template, err = readTemplate(ctx, r, ref); t.template == nil || isOfEarlierRun(b, t.template) {
			return false, err
		}
		if interpreter, err = interpreters.forTemplate(ctx, r, ref.GVK, t.template); err != nil {
			return false, err
		}
	}
	switch {
	case interpreter.Demand == nil:
		w.NoReplicas, w.Replicas = true, 0
		if divided {
			t.refuseToDivide(out)
		}
	// A kind may have gained its scale subresource since the binding was written.
	case b.legacy() || custom && w.Replicas == 0:
		demand, problem := interpreter.demand(kind, t.template)
		if problem != nil {
			out.Wait(ref, plan.ReasonInvalid, "%v", problem)
			return false, nil
		}
		w.Replicas, w.Request = demand.Replicas, demand.Request
	case divided && isIndexedJob(ref, t.template):
		// Each part would number its indexes from 0.
		w.Spread = slices.DeleteFunc(w.Spread, func(s schedule.Spread) bool {
			return s.Label == "" && cmp.Or(s.Field, schedule.FieldTarget) == schedule.FieldTarget
		})
		w.Spread = append(w.Spread, schedule.Spread{Max: 1})
		out.Warn(ref, ReasonIndivisible, "an Indexed Job is not divided, so it goes whole to one cluster")
	}
	return true, nil
}

// refuseToDivide holds a template whose replicas would otherwise all run in each cluster.
func (t *placementTask) refuseToDivide(out *plan.Plan) {
	ref := t.binding.template()
	const remedy = "give its CustomResourceDefinition a scale subresource, give the planners an interpreter, or set replicaSchedulingType to Duplicated"
	switch {
	case tree.At(t.template.Object, "spec", "replicas") != nil:
		t.indivisible = &schedule.Wait{Reason: ReasonIndivisible, Message: fmt.Sprintf("%s has spec.replicas, but nothing says how to divide a %s; %s", ref, ref.GVK.Kind, remedy)}
	case workload.IsCustom(ref.GVK.GroupKind()):
		out.Warn(ref, ReasonIndivisible, "it has no known replica count, so each cluster gets it whole; set its count, %s", remedy)
	}
}
