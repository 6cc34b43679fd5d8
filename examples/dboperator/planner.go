package main

import (
	"context"
	"errors"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	reasonCreated    plan.Reason = "Created"
	reasonReplaced   plan.Reason = "Replaced"
	reasonSwitchover plan.Reason = "Switchover"
	reasonCleanedUp  plan.Reason = "CleanedUp"
)

// planner makes all of the operator's decisions, and no write.
type planner struct{}

func (planner) Info() plan.Info {
	return plan.Info{
		Name:  "database",
		For:   []plan.KindInfo{api.DatabaseKind.KindInfo},
		Reads: []plan.KindInfo{kube.NodeKind.KindInfo, kube.PodKind.KindInfo, kube.JobKind.KindInfo, kube.PersistentVolumeClaimKind.KindInfo, kube.PodDisruptionBudgetKind.KindInfo},
		Writes: []plan.Access{
			api.DatabaseKind.Allow(plan.Status), kube.PodKind.Allow(plan.Create, plan.Patch), kube.JobKind.Allow(plan.Create, plan.Delete),
			kube.PersistentVolumeClaimKind.Allow(plan.Create), kube.PodDisruptionBudgetKind.Allow(plan.Create),
		},
	}
}

// Plan asks the cache whether there is anything to do, and the API server what. An old
// view could show a member as up that the last pass took down.
func (planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	if p, err := decide(ctx, r, req); err != nil || len(p.Steps) == 0 {
		return p, err
	}
	return decide(ctx, plan.Fresh(r), req)
}

func decide(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	stored, found, err := api.DatabaseKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || stored.DeletionTimestamp != nil {
		return p, err
	}
	db := stored.DeepCopy()
	members, err := wantedMembers(db)
	if err != nil {
		p.Wait(req.Ref, plan.ReasonInvalid, "%v", err)
		return p, nil
	}
	if err := observe(ctx, r, db, members); err != nil {
		return p, err
	}
	creates, createErr := createMissing(ctx, r, db, members)
	replacements, replaceErr := replace(db, members, req.Now)
	jobs, upgradeErr := upgrade(ctx, r, db, req.Now)
	if err := errors.Join(createErr, replaceErr, upgradeErr); err != nil {
		return p, err
	}

	// The status goes first, to record before acting. As a fence, it stops the plan if
	// the database has chosen another leader since it was read.
	db.Status.ObservedGeneration = db.Generation
	status := api.DatabaseKind.Status(stored, db).Because(plan.ReasonStatusChanged, "%d of %d members are ready", db.Status.Ready, len(members))
	if next := db.Status.NextLeader; next != "" && next != stored.Status.NextLeader {
		status = status.Because(reasonSwitchover, "ask %s to take over from %s", next, db.Status.Leader)
	}
	status.Fence = len(replacements.Steps) > 0
	p.Add(status)
	p.Append(creates)
	p.Append(replacements)
	p.Append(jobs)
	return p, nil
}
