package clusters

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// TaintPlanner adds and removes each Cluster's taints by the ClusterTaintPolicies, and gives
// every NoExecute taint its timeAdded, from which tolerations count. Where policies disagree,
// adding wins, and then the smaller name. A taint stays when its policy is deleted.
type TaintPlanner struct{ _ base.Room }

// Info implements [plan.Planner].
func (TaintPlanner) Info() plan.Info {
	return plan.Info{
		Name:   "clustertaint",
		For:    []plan.KindInfo{clusterapi.ClusterKind.KindInfo, policyapi.ClusterTaintPolicyKind.KindInfo},
		Reads:  []plan.KindInfo{memberapi.MemberClusterKind.KindInfo},
		Writes: []plan.Access{clusterapi.ClusterKind.Allow(plan.Patch)},
	}
}

// Plan implements [plan.Planner].
func (TaintPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	if req.Ref.GVK == policyapi.ClusterTaintPolicyKind.GVK {
		return reportOnPolicy(ctx, r, req.Ref)
	}
	out, err := planTaints(ctx, r, req)
	if len(out.Steps) == 0 {
		return out, err
	}
	// A taint moves workloads, which an old view of the policies or the other clusters must not cause.
	return planTaints(ctx, plan.Fresh(r), req)
}

func planTaints(ctx context.Context, r plan.Reader, req plan.Request) (out plan.Plan, err error) {
	cluster, found, err := clusterapi.ClusterKind.Get(ctx, r, "", req.Ref.Name)
	if !found {
		return out, err
	}
	policies, err := policyapi.ClusterTaintPolicyKind.List(ctx, r, plan.Query{})
	if err != nil {
		return out, err
	}
	add, remove := verdicts(policies, cluster)
	if slices.ContainsFunc(add, func(t corev1.Taint) bool { return evictsAnew(t, cluster) }) {
		unready, total, err := countUnready(ctx, r)
		if err != nil {
			return out, err
		}
		if 2*unready > total {
			add = slices.DeleteFunc(add, func(t corev1.Taint) bool { return evictsAnew(t, cluster) })
			out.Wait(req.Ref, ReasonMostClustersUnready,
				"it gets no NoExecute taint while %d of %d clusters are not ready, since the hub is then the likelier fault; if it is not, add the taint yourself", unready, total)
		}
	}
	after := cluster.DeepCopy()
	after.Spec.Taints = withTaints(after.Spec.Taints, add, remove, req.Now)
	if !equality.Semantic.DeepEqual(cluster.Spec.Taints, after.Spec.Taints) {
		out.Add(clusterapi.ClusterKind.Patch(cluster, after).Because(ReasonTaintsChanged, "its taints are now: %s", describe(after.Spec.Taints)))
	}
	return out, nil
}

// verdicts returns the taints that the valid policies want on a cluster, and off it.
func verdicts(policies []*policyapi.ClusterTaintPolicy, c *clusterapi.Cluster) (add, remove []corev1.Taint) {
	for _, p := range policies {
		if p.DeletionTimestamp != nil || len(p.Validate(nil)) > 0 || !targets(p, c) {
			continue
		}
		for _, given := range p.Spec.Taints {
			taint := corev1.Taint{Key: given.Key, Value: given.Value, Effect: given.Effect}
			if allHold(p.Spec.AddOnConditions, c) && indexOf(add, taint) < 0 {
				add = append(add, taint)
			}
			if allHold(p.Spec.RemoveOnConditions, c) {
				remove = append(remove, taint)
			}
		}
	}
	return add, remove
}

func targets(p *policyapi.ClusterTaintPolicy, c *clusterapi.Cluster) bool {
	given := ptr.Deref(p.Spec.TargetClusters, policyapi.ClusterAffinity{})
	affinity := schedule.Affinity{Names: given.ClusterNames, Exclude: given.ExcludeClusters, Fields: ptr.Deref(given.FieldSelector, policyapi.FieldSelector{}).MatchExpressions}
	if given.LabelSelector != nil {
		affinity.Labels = match.Selector(given.LabelSelector)
	}
	return affinity.Admits(&schedule.Target{Name: c.Name, Labels: c.Labels, Provider: c.Spec.Provider, Region: c.Spec.Region, Zones: c.Spec.AllZones()})
}

// allHold is false for an empty list. A condition that the cluster lacks never holds, or a
// mistyped type under NotIn would taint every cluster.
func allHold(conditions []policyapi.MatchCondition, c *clusterapi.Cluster) bool {
	return len(conditions) > 0 && !slices.ContainsFunc(conditions, func(m policyapi.MatchCondition) bool {
		found := meta.FindStatusCondition(c.Status.Conditions, m.ConditionType)
		return found == nil || slices.Contains(m.StatusValues, found.Status) != (m.Operator == policyapi.MatchConditionOpIn)
	})
}

func indexOf(taints []corev1.Taint, taint corev1.Taint) int {
	return slices.IndexFunc(taints, func(t corev1.Taint) bool { return t.MatchTaint(&taint) })
}

func evictsAnew(taint corev1.Taint, c *clusterapi.Cluster) bool {
	return taint.Effect == corev1.TaintEffectNoExecute && indexOf(c.Spec.Taints, taint) < 0
}

// countUnready counts too a cluster that has stopped answering and is still Ready. When the
// hub loses its network, the clusters turn one by one.
func countUnready(ctx context.Context, r plan.Reader) (unready, total int, err error) {
	isUnready := func(conditions []metav1.Condition) bool {
		return !meta.IsStatusConditionTrue(conditions, clusterapi.ClusterConditionReady) ||
			meta.IsStatusConditionFalse(conditions, clusterapi.ClusterConditionAnswering)
	}
	clusters, err := clusterapi.ClusterKind.List(ctx, r, plan.Query{Wakes: clusterapi.ClusterKind.WakesOn(func(old, c *clusterapi.Cluster) bool {
		return isUnready(old.Status.Conditions) != isUnready(c.Status.Conditions)
	})})
	if err != nil {
		return 0, 0, err
	}
	members, err := memberapi.MemberClusterKind.List(ctx, r, plan.Query{})
	conditions := map[string][]metav1.Condition{}
	for _, m := range members {
		conditions[m.Name] = m.Status.Conditions
	}
	for _, c := range clusters {
		conditions[c.Name] = c.Status.Conditions
	}
	for _, list := range conditions {
		if isUnready(list) {
			unready++
		}
	}
	return unready, len(conditions), err
}

// withTaints changes the list that it is given.
func withTaints(taints, add, remove []corev1.Taint, now time.Time) []corev1.Taint {
	taints = slices.DeleteFunc(taints, func(t corev1.Taint) bool { return indexOf(remove, t) >= 0 && indexOf(add, t) < 0 })
	for _, taint := range add {
		if i := indexOf(taints, taint); i >= 0 {
			taints[i].Value = taint.Value
		} else {
			taints = append(taints, taint)
		}
	}
	for i, taint := range taints {
		if taint.Effect == corev1.TaintEffectNoExecute && taint.TimeAdded == nil {
			taints[i].TimeAdded = ptr.To(metav1.NewTime(now.Truncate(time.Second)))
		}
	}
	return taints
}

func describe(taints []corev1.Taint) string {
	words := make([]string, len(taints))
	for i := range taints {
		words[i] = taints[i].ToString()
	}
	return cmp.Or(brief.List(words), "none")
}
