package main

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/schedule"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Each member has a pod of its own to reach, so a rollout is told only whether it has.
const current, outdated = "current", "outdated"

type member struct {
	rollout.Member
	// want is the pod that it should have. pod is the one it has, or nil.
	want, pod *corev1.Pod
	cordoned  bool
}

func (m member) settled() bool { return m.Ready && !m.Busy && m.Revision == current }

// wantedMembers records the members and their version in db's status, and builds
// their pods. An error is a fault of the spec.
func wantedMembers(db *api.Database) (members []member, err error) {
	if errs := db.Validate(nil); len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	if len(db.Status.Members) == 0 {
		db.Status.Members, err = spread(db)
		if err != nil {
			return nil, err
		}
		db.Status.Version, db.Status.DataMajor = db.Spec.Version, db.Spec.Version.Major()
	}
	if db.Spec.Version.Major() == db.Status.Version.Major() {
		db.Status.Version = db.Spec.Version
	}
	for _, placed := range db.Status.Members {
		want, err := buildPod(db, placed)
		if err != nil {
			return nil, err
		}
		members = append(members, member{want: want, Member: rollout.Member{Name: placed.Name, Group: placed.Zone, Revision: current}})
	}
	return members, nil
}

func spread(db *api.Database) (members []api.Member, err error) {
	in := schedule.PlaceInput{Workload: schedule.Workload{Replicas: db.Spec.Members, Mode: schedule.StaticWeights, TieBreaker: db.Name}}
	for _, zone := range db.Spec.Zones {
		in.Targets = append(in.Targets, schedule.Target{Name: zone.Name})
	}
	placement, err := schedule.Place(in)
	for _, share := range placement.Shares {
		for range share.Replicas {
			members = append(members, api.Member{Name: fmt.Sprint(db.Name, "-", len(members)), Zone: share.Name})
		}
	}
	return members, err
}

// observe fills in how the members stand, and counts them in db's status. One without
// a pod stays not ready, and so counts against the quorum.
func observe(ctx context.Context, r plan.Reader, db *api.Database, members []member) error {
	pods, err := kube.PodKind.List(ctx, r, ownedBy(db))
	if err != nil {
		return err
	}
	db.Status.Ready, db.Status.Settled = 0, 0
	for _, pod := range pods {
		i := slices.IndexFunc(members, func(m member) bool { return m.Name == pod.Name })
		if i < 0 {
			continue
		}
		node, bound, err := kube.NodeKind.Get(ctx, r, "", pod.Spec.NodeName)
		if err != nil {
			return err
		}
		m, seen := &members[i], rollout.MemberOf(pod)
		m.pod, m.cordoned, m.Health = pod, bound && nodeops.Cordoned(node), seen.Health
		m.Ready, m.Busy = seen.Ready && lifecycle.Available(pod), lifecycle.Busy(pod)
		if seen.Revision != rollout.MemberOf(m.want).Revision || m.cordoned || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded {
			m.Revision = outdated
		}
		if m.Ready {
			db.Status.Ready++
		}
		if m.settled() {
			db.Status.Settled++
		}
	}
	return nil
}
