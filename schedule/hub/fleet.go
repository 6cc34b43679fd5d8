package hub

import (
	"context"
	"fmt"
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
	// byName holds each as a Cluster. In its APIs, a resource without a kind stands for any.
	byName map[string]*clusterapi.Cluster
}

func clusterKinds() []plan.KindInfo {
	return []plan.KindInfo{clusterapi.ClusterKind.KindInfo, memberapi.MemberClusterKind.KindInfo}
}

// clusterChange reports whether an update of a cluster calls for a new plan. A cluster's
// status changes all the time, and every binding reads clusters.
type clusterChange func(old, c *clusterapi.Cluster) bool

// specChanged minds all that a placement reads outside the status.
func specChanged(old, c *clusterapi.Cluster) bool {
	was, is := &old.Spec, &c.Spec
	return was.Provider != is.Provider || was.Region != is.Region || was.Zone != is.Zone || !slices.Equal(was.Zones, is.Zones) ||
		!maps.Equal(old.Labels, c.Labels) || !old.DeletionTimestamp.Equal(c.DeletionTimestamp) ||
		!slices.EqualFunc(was.Taints, is.Taints, func(a, b corev1.Taint) bool {
			return a.MatchTaint(&b) && a.Value == b.Value && a.TimeAdded.Equal(b.TimeAdded)
		})
}

// readClusters reads the clusters of this name, or all if the name is empty.
func readClusters(ctx context.Context, r plan.Reader, name string, matters clusterChange) ([]*clusterapi.Cluster, []*memberapi.MemberCluster, error) {
	clusters, err := clusterapi.ClusterKind.List(ctx, r, plan.Query{Name: name, Wakes: clusterapi.ClusterKind.WakesOn(matters)})
	if err != nil || name != "" && len(clusters) > 0 {
		return clusters, nil, err
	}
	members, err := memberapi.MemberClusterKind.List(ctx, r, plan.Query{Name: name, Wakes: memberapi.MemberClusterKind.WakesOn(func(old, m *memberapi.MemberCluster) bool {
		return old.Spec.ManageMode != m.Spec.ManageMode || old.Spec.Accepted != m.Spec.Accepted || matters(upgradeCluster(old), upgradeCluster(m))
	})})
	return clusters, members, err
}

// readIsDown reports whether a cluster exists, and whether it is known not to be ready.
func readIsDown(ctx context.Context, r plan.Reader, name string) (exists, down bool, err error) {
	clusters, members, err := readClusters(ctx, r, name, func(old, c *clusterapi.Cluster) bool {
		return isDown(old.Status.Conditions) != isDown(c.Status.Conditions)
	})
	switch {
	case len(clusters) > 0:
		return true, isDown(clusters[0].Status.Conditions), nil
	case len(members) > 0:
		return true, isDown(members[0].Status.Conditions), nil
	}
	return false, false, err
}

// isDown is false for a cluster whose readiness nothing reports.
func isDown(conditions []metav1.Condition) bool {
	ready := meta.FindStatusCondition(conditions, clusterapi.ClusterConditionReady)
	return ready != nil && ready.Status != metav1.ConditionTrue
}

// readFleet is [readClusters] for the scheduler.
func readFleet(ctx context.Context, r plan.Reader, name string, matters clusterChange) (*fleet, error) {
	clusters, members, err := readClusters(ctx, r, name, matters)
	if err != nil {
		return nil, err
	}
	size := len(clusters) + len(members)
	f := &fleet{targets: make([]schedule.Target, 0, size), byName: make(map[string]*clusterapi.Cluster, size)}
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
		latest, err := readFleet(ctx, plan.Fresh(r), name, specChanged)
		if err != nil {
			return err
		}
		f.targets = append(slices.DeleteFunc(f.targets, func(t schedule.Target) bool { return t.Name == name }), latest.targets...)
		delete(f.byName, name)
		maps.Copy(f.byName, latest.byName)
	}
	return nil
}

// behind lists, sorted, the clusters that the cache lacks or has in an older version. It reads
// only their metadata, since a cluster's status is large.
func (f *fleet) behind(ctx context.Context, r plan.Reader) ([]string, error) {
	versions := make(map[string]string, len(f.byName))
	for name := range f.byName {
		versions[name] = ""
	}
	// A Cluster takes the place of a MemberCluster.
	for _, kind := range slices.Backward(clusterKinds()) {
		latest, err := r.Read(ctx, plan.Query{GVK: kind.GVK, As: kind.New(), Fresh: true, MetadataOnly: true, Wakes: existenceChanged})
		if err != nil {
			return nil, fmt.Errorf("list each %s: %w", kind.GVK.Kind, err)
		}
		for _, c := range latest {
			versions[c.GetName()] = c.GetResourceVersion()
		}
	}
	maps.DeleteFunc(versions, func(name, version string) bool { return f.has(name) && f.byName[name].ResourceVersion == version })
	return slices.Sorted(maps.Keys(versions)), nil
}

func (f *fleet) has(name string) bool { return f.byName[name] != nil }

// tellsRoom reports whether the status of one of the clusters has its resources.
func (f *fleet) tellsRoom(name string) bool {
	c := f.byName[name]
	return c != nil && c.Status.ResourceSummary != nil && len(c.Status.ResourceSummary.Allocatable) > 0
}

// used returns what pods request in one of the clusters.
func (f *fleet) used(name string) corev1.ResourceList {
	return used(f.byName[name].Status.ResourceSummary)
}

// target returns nil if there is no such cluster.
func (f *fleet) target(name string) *schedule.Target {
	if i := slices.IndexFunc(f.targets, func(t schedule.Target) bool { return t.Name == name }); i >= 0 {
		return &f.targets[i]
	}
	return nil
}

func (f *fleet) anyPasses(affinity schedule.Affinity) bool {
	return slices.ContainsFunc(f.targets, func(t schedule.Target) bool { return affinity.Admits(&t) })
}

// topologyOf returns what an affinity can ask of a cluster.
func topologyOf(c *clusterapi.Cluster) schedule.Target {
	return schedule.Target{Name: c.Name, Labels: c.Labels, Provider: c.Spec.Provider, Region: c.Spec.Region, Zones: c.Spec.AllZones()}
}

func (f *fleet) add(c *clusterapi.Cluster, unavailable string) {
	if f.has(c.Name) {
		return
	}
	target := topologyOf(c)
	target.Taints, target.Free, target.Unavailable = c.Spec.Taints, free(c.Status.ResourceSummary), unavailable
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
	f.byName[c.Name] = c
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

func used(summary *clusterapi.ResourceSummary) corev1.ResourceList {
	if summary == nil {
		return nil
	}
	return addResources(addResources(nil, summary.Allocated), summary.Allocating)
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
	return schedule.Filter{Name: "API", Check: func(target *schedule.Target, inUse bool) (bool, string) {
		return inUse || serves(f.byName[target.Name].Status.APIEnablements, groupVersion, kind.Kind), refusal
	}}
}

func serves(apis []clusterapi.APIEnablement, groupVersion, kind string) bool {
	isKind := func(r clusterapi.APIResource) bool { return r.Kind == kind || r.Kind == "" }
	return len(apis) == 0 || slices.ContainsFunc(apis, func(api clusterapi.APIEnablement) bool {
		return api.GroupVersion == groupVersion && slices.ContainsFunc(api.Resources, isKind)
	})
}
