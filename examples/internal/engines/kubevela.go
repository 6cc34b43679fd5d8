package engines

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue"
)

func kubeVela() family {
	return family{planners: []plan.Planner{application.Planner{CUE: cue.New(), Clusters: registeredClusters}}}
}

// registeredClusters lets Applications deploy to the clusters that Karmada's kinds register.
func registeredClusters(ctx context.Context, r plan.Reader) (clusters []application.Cluster, err error) {
	members, err := memberv1alpha1.MemberClusterKind.List(ctx, r, plan.Query{})
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		clusters = append(clusters, application.Cluster{Name: member.Name, Labels: member.Labels})
	}
	registered, err := clusterv1alpha1.ClusterKind.List(ctx, r, plan.Query{})
	for _, cluster := range registered {
		clusters = append(clusters, application.Cluster{Name: cluster.Name, Labels: cluster.Labels})
	}
	return clusters, err
}
