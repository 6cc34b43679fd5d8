package hub

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// fleet is the clusters of both kinds.
type fleet struct {
	targets []schedule.Target
	// apis holds what each cluster serves. A resource without a kind stands for any.
	apis map[string][]clusterapi.APIEnablement
}

func clusterKinds() []plan.KindInfo {
	return []plan.KindInfo{clusterapi.ClusterKind.KindInfo, memberapi.MemberClusterKind.KindInfo}
}

// readFleet reads the cluster of this name, or all if the name is empty.
func readFleet(ctx context.Context, r plan.Reader, name string) (*fleet, error) {
	clusters, err := clusterapi.ClusterKind.List(ctx, r, plan.Query{Name: name})
	if err != nil {
		return nil, err
	}
	members, err := memberapi.MemberClusterKind.List(ctx, r, plan.Query{Name: name})
	if err != nil {
		return nil, err
	}
	size := len(clusters) + len(members)
	f := &fleet{targets: make([]schedule.Target, 0, size), apis: make(map[string][]clusterapi.APIEnablement, size)}
	for _, c := range clusters {
		f.add(c, "")
	}
	for _, m := range members {
		unavailable := ""
		if m.Spec.ManageMode == memberapi.SelfManagement && !m.Spec.Accepted {
			unavailable = "is not accepted"
		}
		f.add(upgradeCluster(m), unavailable)
	}
	return f, nil
}

// refresh reads these clusters again, past every cache.
func (f *fleet) refresh(ctx context.Context, r plan.Reader, names []string) error {
	for _, name := range names {
		latest, err := readFleet(ctx, plan.Fresh(r), name)
		if err != nil {
			return err
		}
		f.targets = append(slices.DeleteFunc(f.targets, func(t schedule.Target) bool { return t.Name == name }), latest.targets...)
		delete(f.apis, name)
		maps.Copy(f.apis, latest.apis)
	}
	return nil
}

func (f *fleet) has(name string) bool {
	_, found := f.apis[name]
	return found
}

func (f *fleet) add(c *clusterapi.Cluster, unavailable string) {
	if f.has(c.Name) {
		return
	}
	target := schedule.Target{
		Name: c.Name, Labels: c.Labels, Provider: c.Spec.Provider, Region: c.Spec.Region, Zones: c.Spec.Zones,
		Taints: c.Spec.Taints, Free: free(c.Status.ResourceSummary), Unavailable: unavailable,
	}
	if len(target.Zones) == 0 && c.Spec.Zone != "" {
		target.Zones = []string{c.Spec.Zone}
	}
	// The server has checked the name as a subdomain, which leaves these two faults.
	if strings.Contains(c.Name, ".") || len(workapi.ExecutionSpacePrefix)+len(c.Name) > validation.DNS1123LabelMaxLength {
		target.Unavailable = "has a name that cannot end a namespace's"
	}
	if c.DeletionTimestamp != nil {
		target.Unavailable = "is being deleted"
	}
	if key := readinessTaint(c.Status.Conditions); key != "" {
		target.Taints = append(slices.Clip(target.Taints), corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
	}
	f.targets = append(f.targets, target)
	f.apis[c.Name] = c.Status.APIEnablements
}

func readinessTaint(conditions []metav1.Condition) string {
	switch {
	case meta.IsStatusConditionTrue(conditions, clusterapi.ClusterConditionReady):
		return ""
	case meta.IsStatusConditionPresentAndEqual(conditions, clusterapi.ClusterConditionReady, metav1.ConditionUnknown):
		return clusterapi.UnreachableTaintKey
	}
	return clusterapi.NotReadyTaintKey
}

func free(summary *clusterapi.ResourceSummary) corev1.ResourceList {
	if summary == nil {
		return nil
	}
	left := make(corev1.ResourceList, len(summary.Allocatable))
	for name, allocatable := range summary.Allocatable {
		quantity := allocatable.DeepCopy()
		quantity.Sub(summary.Allocated[name])
		quantity.Sub(summary.Allocating[name])
		left[name] = quantity
	}
	return left
}

// serving admits the clusters that serve a kind, those that do not say, and those
// that hold the workload already.
func (f *fleet) serving(kind schema.GroupVersionKind) schedule.Filter {
	groupVersion := kind.GroupVersion().String()
	refusal := "it does not serve " + kind.Kind + " in " + groupVersion
	isKind := func(r clusterapi.APIResource) bool { return r.Kind == kind.Kind || r.Kind == "" }
	serves := func(api clusterapi.APIEnablement) bool {
		return api.GroupVersion == groupVersion && slices.ContainsFunc(api.Resources, isKind)
	}
	return schedule.Filter{Name: "API", Check: func(target *schedule.Target, inUse bool) (bool, string) {
		apis := f.apis[target.Name]
		return inUse || len(apis) == 0 || slices.ContainsFunc(apis, serves), refusal
	}}
}

// reportOnCluster serves the request of a cluster.
func reportOnCluster(ctx context.Context, r plan.Reader, ref plan.Ref) (plan.Plan, error) {
	var out plan.Plan
	hasModels := func(c *clusterapi.Cluster) bool {
		return c.Status.ResourceSummary != nil && len(c.Status.ResourceSummary.AllocatableModelings) > 0
	}
	cluster, found, err := clusterapi.ClusterKind.Get(ctx, r, "", ref.Name)
	if !found || !hasModels(cluster) {
		return out, err
	}
	// Karmada gives every cluster these, so only the first one reports them.
	clusters, err := clusterapi.ClusterKind.List(ctx, r, plan.Query{})
	clusters = slices.DeleteFunc(clusters, func(c *clusterapi.Cluster) bool { return !hasModels(c) })
	if len(clusters) > 0 && clusters[0].Name == ref.Name {
		out.Wait(ref, plan.ReasonUnsupported,
			"status.resourceSummary.allocatableModelings and spec.resourceModels are not supported in any cluster; room is estimated from the totals")
	}
	return out, err
}
