package engines

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	oamv1alpha1 "github.com/kubeplan/kubeplan/types/oam/v1alpha1"
	oamv1alpha2 "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue/worker"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

// evaluator starts its processes when CUE is first evaluated. They end with this program.
var evaluator = worker.New(worker.Options{})

func kubeVela() family {
	return family{
		planners: []plan.Planner{definition.Planner{CUE: evaluator}, application.Planner{CUE: evaluator, Clusters: registeredClusters}},
		kinds:    slices.Concat(oam.Kinds(), oamv1alpha1.Kinds(), oamv1alpha2.Kinds()),
		schemes:  runtime.NewSchemeBuilder(oam.AddToScheme, oamv1alpha1.AddToScheme, oamv1alpha2.AddToScheme),
	}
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
