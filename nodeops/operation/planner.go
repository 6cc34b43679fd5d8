// Package operation plans NodeOperations: it admits them within their
// NodeDisruptionBudgets, taints and drains their nodes, runs their Jobs, and hands
// the nodes back.
package operation

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Planner plans all NodeOperations together, since they share budgets.
type Planner struct {
	// Drain says which pods are removed, and what blocks a drain.
	Drain nodeops.DrainOptions
	// Replace moves every pod of a CollaSet by having the set start its successor
	// first. Drain.Replace picks only some; other owners' pods are never replaced.
	Replace bool
	// Surge moves a Deployment's pod that its budget can never release, such as the one
	// replica under minAvailable 1, by having its ReplicaSet start a successor first. The
	// Deployment is not written. With it the planner also reads Services and NetworkPolicies.
	Surge bool
	// IgnoreLifecycle removes pods under the operations lifecycle like any other. Set
	// it if nothing runs that lifecycle, or a drain waits for them without end.
	IgnoreLifecycle bool
	// SkipPreflight admits an operation even if its drain could never finish.
	SkipPreflight bool
	// PinJob runs each Job on its operation's node, with a toleration of the taint.
	PinJob bool
	// Windows, if any, are when operations may start. One that has started goes on.
	Windows transition.Windows
}

// Info implements [plan.Planner].
func (p Planner) Info() plan.Info {
	info := plan.Info{
		Name:  "nodeoperation",
		For:   []plan.KindInfo{api.NodeOperationKind.KindInfo},
		Scope: plan.PerCluster,
		Reads: []plan.KindInfo{
			api.NodeDisruptionBudgetKind.KindInfo, api.NodeRemediationKind.KindInfo,
			kube.NodeKind.KindInfo, kube.PodKind.KindInfo, kube.JobKind.KindInfo, kube.NamespaceKind.KindInfo, kube.PodDisruptionBudgetKind.KindInfo,
			kube.ReplicaSetKind.KindInfo, kube.StatefulSetKind.KindInfo, kube.DeploymentKind.KindInfo, kusion.CollaSetKind.KindInfo,
			kube.PersistentVolumeClaimKind.KindInfo, kube.PersistentVolumeKind.KindInfo, kube.CSINodeKind.KindInfo,
		},
		Writes: []plan.Access{
			api.NodeOperationKind.Allow(plan.Patch, plan.Status), api.NodeDisruptionBudgetKind.Allow(plan.Patch),
			kube.NodeKind.Allow(plan.Patch), kube.PodKind.Allow(plan.Patch, plan.Evict, plan.Delete), kube.JobKind.Allow(plan.Create, plan.Patch),
		},
	}
	if p.Surge {
		info.Reads = append(info.Reads, kube.ServiceKind.KindInfo, networkPolicyKind.KindInfo)
	}
	return info
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	if errs := p.Windows.Validate(field.NewPath("Planner", "Windows")); len(errs) > 0 {
		return plan.Plan{}, errs.ToAggregate()
	}
	cached, err := api.NodeOperationKind.List(ctx, r, plan.Query{})
	if err != nil {
		return plan.Plan{}, err
	}
	p.Drain.Replace = p.replaceable()
	ps := &pass{Planner: p, reader: r, now: req.Now, previous: req.Previous}
	if err := ps.run(ctx, cached); err != nil {
		return plan.Plan{}, err
	}
	// Taints, evictions and Jobs carry no precondition on the operation behind them,
	// so a plan that has any must not come from an old view of the operations.
	if current, err := ps.actorsAreCurrent(ctx); err != nil {
		return plan.Plan{}, err
	} else if current && !ps.dependsOnAll {
		return ps.out, nil
	}
	fresh, err := api.NodeOperationKind.List(ctx, r, plan.Query{Fresh: true})
	if err != nil {
		return plan.Plan{}, err
	}
	if !slices.EqualFunc(cached, fresh, sameVersion) {
		ps = &pass{Planner: p, reader: r, now: req.Now, previous: req.Previous}
		if err := ps.run(ctx, fresh); err != nil {
			return plan.Plan{}, err
		}
	}
	return ps.out, nil
}

func (ps *pass) actorsAreCurrent(ctx context.Context) (bool, error) {
	for _, op := range ps.open {
		if !op.acts || ps.dependsOnAll {
			continue
		}
		fresh, found, err := api.NodeOperationKind.GetFresh(ctx, ps.reader, "", op.Name)
		if !found || !sameVersion(op.NodeOperation, fresh) {
			return false, err
		}
	}
	return true, nil
}

func sameVersion[T plan.Object](a, b T) bool {
	return a.GetUID() == b.GetUID() && a.GetResourceVersion() == b.GetResourceVersion()
}
