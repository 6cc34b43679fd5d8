package hub

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// The fields here are often set for other programs on the same hub, so they get a warning and no wait.

const (
	connectionIsGiven = "the controller reaches a cluster only by the connection that it is given"
	roomFromTotals    = "room is estimated from the cluster's totals"
)

// planCluster serves the request of a Cluster or MemberCluster.
func planCluster(ctx context.Context, r plan.Reader, ref plan.Ref) (out plan.Plan, err error) {
	// No kind's objects would bring the request of the reservations.
	stored, err := readReservationsObject(ctx, r, func(_, _ *corev1.ConfigMap) bool { return false })
	if err != nil {
		return out, err
	}
	if stored != nil {
		out.Spawn = []plan.Ref{reservationsRef()}
	}
	if ref.GVK == memberapi.MemberClusterKind.GVK {
		return out, reportOnMemberCluster(ctx, r, ref, &out)
	}
	return out, reportOnCluster(ctx, r, ref, &out)
}

func reportOnMemberCluster(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	m, found, err := memberapi.MemberClusterKind.Get(ctx, r, "", ref.Name)
	if found {
		warnIgnored(out, ref, connectionIsGiven, map[string]bool{"spec.apiEndpoint": m.Spec.APIEndpoint != "", "spec.secretRef": m.Spec.SecretRef != nil})
	}
	return err
}

func reportOnCluster(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	cluster, found, err := clusterapi.ClusterKind.Get(ctx, r, "", ref.Name)
	if !found {
		return err
	}
	spec := &cluster.Spec
	warnIgnored(out, ref, connectionIsGiven, map[string]bool{
		"spec.apiEndpoint":                 spec.APIEndpoint != "",
		"spec.secretRef":                   spec.SecretRef != nil,
		"spec.impersonatorSecretRef":       spec.ImpersonatorSecretRef != nil,
		"spec.insecureSkipTLSVerification": spec.InsecureSkipTLSVerification,
		"spec.proxyURL":                    spec.ProxyURL != "",
		"spec.proxyHeader":                 len(spec.ProxyHeader) > 0,
	})
	warnIgnored(out, ref, "no planner takes such actions", map[string]bool{"status.remedyActions": len(cluster.Status.RemedyActions) > 0})
	if !hasModelings(cluster) {
		warnIgnored(out, ref, roomFromTotals, map[string]bool{"spec.resourceModels": len(spec.ResourceModels) > 0})
		return nil
	}
	// Karmada gives every cluster these, so only the first one reports them.
	clusters, err := clusterapi.ClusterKind.List(ctx, r, plan.Query{
		Wakes: clusterapi.ClusterKind.WakesOn(func(old, c *clusterapi.Cluster) bool { return hasModelings(old) != hasModelings(c) }),
	})
	if i := slices.IndexFunc(clusters, hasModelings); i >= 0 && clusters[i].Name == ref.Name {
		out.Wait(ref, plan.ReasonUnsupported,
			"status.resourceSummary.allocatableModelings and spec.resourceModels are not supported in any cluster; room is estimated from the totals")
	}
	return err
}

func hasModelings(c *clusterapi.Cluster) bool {
	return c.Status.ResourceSummary != nil && len(c.Status.ResourceSummary.AllocatableModelings) > 0
}

// reportOnBinding reports the fields of a binding that no policy gives it.
func reportOnBinding(out *plan.Plan, b *binding) {
	if needs := b.Spec.ReplicaRequirements; needs != nil {
		warnIgnored(out, b.ref, roomFromTotals, map[string]bool{
			"spec.replicaRequirements.nodeClaim":         needs.NodeClaim != nil,
			"spec.replicaRequirements.namespace":         needs.Namespace != "",
			"spec.replicaRequirements.priorityClassName": needs.PriorityClassName != "",
		})
	}
	if slices.ContainsFunc(b.Spec.GracefulEvictionTasks, func(task bindingapi.GracefulEvictionTask) bool { return len(task.ClustersBeforeFailover) > 0 }) {
		warnIgnored(out, b.ref, "scheduling goes on without it", map[string]bool{"spec.gracefulEvictionTasks[].clustersBeforeFailover": true})
	}
}

// warnIgnored gives one warning for those of the fields that are set.
func warnIgnored(out *plan.Plan, ref plan.Ref, instead string, isSet map[string]bool) {
	var paths []string
	for path, set := range isSet {
		if set {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		slices.Sort(paths)
		out.Warn(ref, plan.ReasonUnsupported, "no planner reads %s; %s", strings.Join(paths, ", "), instead)
	}
}
