package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// planner makes all of the operator's decisions, and no write.
type planner struct{}

func (planner) Info() plan.Info {
	return statefulset.Info(plan.Info{
		Name: "etcd", For: []plan.KindInfo{api.EtcdClusterKind.KindInfo},
		Reads: []plan.KindInfo{kube.ServiceKind.KindInfo, kube.ConfigMapKind.KindInfo, policyKind.KindInfo},
		Writes: []plan.Access{
			api.EtcdClusterKind.Allow(plan.Status), policyKind.Allow(plan.Create, plan.Patch),
			kube.ServiceKind.Allow(plan.Create, plan.Patch), kube.ConfigMapKind.Allow(plan.Create, plan.Patch),
		},
	})
}

func (planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	db, found, err := api.EtcdClusterKind.GetFresh(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || db.DeletionTimestamp != nil {
		return p, err
	}
	e := ask(ctx, r, db)
	objects, replicas, err := prepare(ctx, r, db, e)
	if err != nil {
		return p, err
	}
	// A new set starts with the members that etcd has.
	if db.Status.Rollout.Replicas > 0 {
		replicas = db.Spec.Members
	}
	result, err := statefulset.Plan(ctx, r, statefulset.Input{
		Owner: db, OwnerKind: api.EtcdClusterKind.GVK, Desired: statefulSet(db, replicas),
		Status: db.Status.Rollout, Conditions: db.Status.Conditions, Now: req.Now, Previous: req.Previous,
		Pace:             rollout.Pace{Order: rollout.Last(e.leader.Name)},
		Hooks:            statefulset.Hooks{Healthy: e.healthy, BeforeStop: e.beforeStop, BeforeAdd: e.beforeAdd, BeforeRemove: e.beforeRemove},
		Stages:           []rollout.Stage{{Members: intstr.FromInt32(1), Soak: time.Duration(db.Spec.CanarySeconds) * time.Second}},
		ProgressDeadline: time.Duration(db.Spec.RollbackAfterSeconds) * time.Second,
		Rollback:         true,
		Paused:           db.Spec.Paused,
	})
	if err != nil {
		return p, err
	}
	after := db.DeepCopy()
	after.Status = api.EtcdClusterStatus{ObservedGeneration: db.Generation, Conditions: result.Conditions, Leader: e.leader.Name, Rollout: result.Status}
	after.Status.Version = cmp.Or(e.version, db.Status.Version)
	p.Add(api.EtcdClusterKind.Status(db, after).Because(plan.ReasonStatusChanged, "%d members are ready", result.Status.ReadyReplicas))
	p.Append(objects)
	p.Append(result.Plan)
	// A member that was removed by hand, as after the loss of its volume, joins again.
	for ordinal := range min(db.Spec.Members, result.Status.Replicas, api.MaxMembers) {
		if name := podName(db, ordinal); e.unknown == nil && e.members[name].ID == 0 && name != result.Status.Leaving {
			p.Add(e.join(name).InLane(name))
		}
	}
	return p, nil
}

// prepare plans what the pods need before they start, and counts the members that have a file.
func prepare(ctx context.Context, r plan.Reader, db *api.EtcdCluster, e etcd) (p plan.Plan, replicas int32, err error) {
	policy, _, err := policyKind.Get(ctx, r, db.Namespace, configName(db))
	if err != nil {
		return p, 0, err
	}
	p.Add(policyKind.Apply(policy, networkPolicy(db)))
	for _, service := range services(db) {
		live, _, err := kube.ServiceKind.Get(ctx, r, db.Namespace, service.Name)
		if err != nil {
			return p, 0, err
		}
		p.Add(kube.ServiceKind.Apply(live, service))
	}
	live, _, configErr := kube.ConfigMapKind.GetFresh(ctx, r, db.Namespace, configName(db))
	claims, claimErr := kube.PersistentVolumeClaimKind.List(ctx, r, plan.Query{Namespace: db.Namespace, Labels: labelsOf(db).AsSelector(), Fresh: e.unknown != nil})
	config := configMap(db, e.members, "existing")
	switch {
	case e.unknown == nil:
	case live == nil || len(claims) == 0:
		// etcd starts with one member, and the others join it.
		config = configMap(db, map[string]member{podName(db, 0): {PeerURLs: []string{urlOf(db.Namespace, podName(db, 0), peerPort)}}}, "new")
	default:
		return p, int32(len(live.Data)), errors.Join(configErr, claimErr)
	}
	p.Add(kube.ConfigMapKind.Apply(live, config))
	return p, int32(len(config.Data)), errors.Join(configErr, claimErr)
}
