package clusters

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// readContents fills in a member's APIs and resources, or leaves the status as it is.
func readContents(ctx context.Context, r plan.Reader, member string, status *clusterapi.ClusterStatus) error {
	kinds, err := r.Kinds(ctx, member)
	if err != nil {
		return err
	}
	// The next poll finds what has changed. Each pod's change would have all of them summed again.
	polled := plan.Query{Wakes: func(_, _ plan.Object) bool { return false }}
	nodes, err := kube.NodeKind.In(member).List(ctx, r, polled)
	if err != nil {
		return err
	}
	pods, err := kube.PodKind.In(member).List(ctx, r, polled)
	if err != nil {
		return err
	}
	status.APIEnablements = apisOf(kinds)
	status.NodeSummary, status.ResourceSummary = summarize(nodes, pods)
	return nil
}

func apisOf(kinds []plan.KindInfo) (apis []clusterapi.APIEnablement) {
	resources := map[string][]clusterapi.APIResource{}
	for _, kind := range kinds {
		version := kind.GVK.GroupVersion().String()
		resources[version] = append(resources[version], clusterapi.APIResource{Name: kind.Resource, Kind: kind.GVK.Kind})
	}
	for _, version := range slices.Sorted(maps.Keys(resources)) {
		slices.SortFunc(resources[version], func(a, b clusterapi.APIResource) int { return cmp.Compare(a.Name, b.Name) })
		apis = append(apis, clusterapi.APIEnablement{GroupVersion: version, Resources: resources[version]})
	}
	return apis
}

// summarize counts the resources of the nodes that can take pods, and the pods that have or
// want a place on those.
func summarize(nodes []*corev1.Node, pods []*corev1.Pod) (*clusterapi.NodeSummary, *clusterapi.ResourceSummary) {
	counts, totals := &clusterapi.NodeSummary{TotalNum: int32(len(nodes))}, &clusterapi.ResourceSummary{}
	usable := sets.New[string]()
	for _, node := range nodes {
		if !slices.ContainsFunc(node.Status.Conditions, isReady) {
			continue
		}
		counts.ReadyNum++
		if !node.Spec.Unschedulable {
			usable.Insert(node.Name)
			totals.Allocatable = added(totals.Allocatable, node.Status.Allocatable)
		}
	}
	onePod := corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(1, resource.DecimalSI)}
	for _, pod := range pods {
		switch {
		case pod.Status.Phase == corev1.PodSucceeded, pod.Status.Phase == corev1.PodFailed:
		case pod.Spec.NodeName == "":
			totals.Allocating = added(added(totals.Allocating, onePod), schedule.PodRequest(&pod.Spec))
		case usable.Has(pod.Spec.NodeName):
			totals.Allocated = added(added(totals.Allocated, onePod), schedule.PodRequest(&pod.Spec))
		}
	}
	return counts, totals
}

func isReady(c corev1.NodeCondition) bool {
	return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
}

// added changes sum, which may be nil.
func added(sum, more corev1.ResourceList) corev1.ResourceList {
	for name, quantity := range more {
		if sum == nil {
			sum = corev1.ResourceList{}
		}
		total := sum[name]
		total.Add(quantity)
		sum[name] = total
	}
	return sum
}
