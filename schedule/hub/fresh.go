package hub

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// freshByName reads single objects past every cache, and leaves lists to it.
type freshByName struct{ plan.Reader }

func (r freshByName) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Fresh = q.Fresh || q.Name != ""
	return r.Reader.Read(ctx, q)
}

// freshInputs is [plan.Fresh] for what Works are made from, but for clusters and their
// namespaces, of which a plan may read hundreds.
type freshInputs struct {
	plan.Reader
	// works includes the Works, which the server has to look for in every namespace.
	works bool
}

func (r freshInputs) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	switch q.GVK {
	case clusterapi.ClusterKind.GVK, memberapi.MemberClusterKind.GVK, kube.NamespaceKind.GVK:
	case workapi.WorkKind.GVK, legacyapi.PropagationWorkKind.GVK:
		q.Fresh = q.Fresh || r.works
	default:
		q.Fresh = true
	}
	return r.Reader.Read(ctx, q)
}
