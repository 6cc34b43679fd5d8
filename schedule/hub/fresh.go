package hub

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// freshByName reads single objects past every cache, and leaves lists to it.
type freshByName struct{ plan.Reader }

func (r freshByName) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Fresh = q.Fresh || q.Name != ""
	return r.Reader.Read(ctx, q)
}

// freshButClusters is [plan.Fresh] for all but clusters and their namespaces, of which a plan
// may read hundreds.
type freshButClusters struct{ plan.Reader }

func (r freshButClusters) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Fresh = q.Fresh || q.GVK != clusterapi.ClusterKind.GVK && q.GVK != memberapi.MemberClusterKind.GVK && q.GVK != kube.NamespaceKind.GVK
	return r.Reader.Read(ctx, q)
}
