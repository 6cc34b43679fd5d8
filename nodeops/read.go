package nodeops

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// ReadSnapshot fills every field of a snapshot from a whole cluster. It reads the pods'
// controllers whatever their kind. The objects are shared: copy one before changing it.
func ReadSnapshot(ctx context.Context, r plan.Reader) (Snapshot, error) {
	var (
		s    Snapshot
		errs [10]error
	)
	s.Nodes, errs[0] = kube.NodeKind.List(ctx, r, plan.Query{})
	s.Pods, errs[1] = kube.PodKind.List(ctx, r, plan.Query{})
	s.PodBudgets, errs[2] = kube.PodDisruptionBudgetKind.List(ctx, r, plan.Query{})
	s.NodeBudgets, errs[3] = api.NodeDisruptionBudgetKind.List(ctx, r, plan.Query{})
	s.Namespaces, errs[4] = kube.NamespaceKind.List(ctx, r, plan.Query{})
	s.Owners, errs[5] = eviction.ReadOwners(ctx, r, s.Pods, func(schema.GroupVersionKind) (plan.Object, bool) { return nil, true })
	s.Claims, errs[6] = kube.PersistentVolumeClaimKind.List(ctx, r, plan.Query{})
	s.Volumes, errs[7] = kube.PersistentVolumeKind.List(ctx, r, plan.Query{})
	s.CSINodes, errs[8] = kube.CSINodeKind.List(ctx, r, plan.Query{})
	s.Quotas, errs[9] = quotaKind.List(ctx, r, plan.Query{})
	if err := errors.Join(errs[:]...); err != nil {
		return Snapshot{}, err
	}
	return s, nil
}
