package store

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

// Admin speaks the store's own protocol, whatever that is.
type Admin interface {
	State(ctx context.Context, store plan.Ref) (State, error)
	HandOver(ctx context.Context, store plan.Ref, to string) error
}

// Register runs the planner in a manager.
func Register(mgr manager.Manager, admin Admin) error {
	return driver.Register(mgr, Planner{}, driver.Options{
		Probes:  []plan.Prober{Replication.By(admin.State)},
		Actions: []plan.Actor{HandOver.By(admin.HandOver)},
	})
}
