package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// etcd is how the members stand, by the names of their pods. Without a leader it is empty.
type etcd struct {
	leader  plan.Ref
	members map[string]member
	serving map[string]bool // follows the leader, or is it
	version string          // set if all members report the same
	unknown error           // set if no leader has answered
}

func ask(ctx context.Context, r plan.Reader, db *api.EtcdCluster) etcd {
	var pods []plan.Ref
	for ordinal := range min(max(db.Status.Rollout.Replicas, 1), api.MaxMembers) {
		pods = append(pods, kube.PodKind.Ref(db.Namespace, podName(db, ordinal)))
	}
	readings := reports.ReadEach(ctx, r, pods)
	var lead plan.Reading[report]
	for _, reading := range readings {
		// A leader that was deposed may not know it yet.
		if len(reading.Value.Members) > 0 && reading.Value.Term > lead.Value.Term {
			lead = reading
		}
	}
	if lead.Ref.Name == "" {
		return etcd{unknown: errors.Join(errors.New("no member answers as the leader"), readings[0].Err)}
	}
	e := etcd{leader: lead.Ref, version: lead.Value.Version, members: map[string]member{}, serving: map[string]bool{}}
	for _, m := range lead.Value.Members {
		name, _, _ := strings.Cut(strings.TrimPrefix(m.PeerURLs[0], "http://"), ".")
		e.members[name] = m
	}
	for _, reading := range readings {
		e.serving[reading.Ref.Name] = reading.Value.Leader == lead.Value.Leader && reading.Value.Header.ID == e.members[reading.Ref.Name].ID
		if reading.Value.Version != e.version {
			e.version = ""
		}
	}
	return e
}

func (e etcd) healthy(_ context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
	switch {
	case !e.serving[in.Name]:
		return statefulset.Wait("it does not follow a leader"), e.unknown
	case e.members[in.Name].Learner:
		return statefulset.First(promote.Do(e.leader, member{ID: e.members[in.Name].ID}).Because("Promoted", "give %s a vote", in.Name)), nil
	}
	return statefulset.Done(), nil
}

func (e etcd) beforeStop(_ context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
	others := slices.DeleteFunc(slices.Clone(in.Members), func(m statefulset.Member) bool { return m.Name == in.Name || !m.Ready || m.Busy })
	switch {
	case !e.serving[in.Name] && !rollout.MemberOf(in.Pod).Ready:
		return statefulset.Done(), nil // Both etcd and the kubelet say that it is down already.
	case 2*len(others) <= len(e.members) || e.unknown != nil:
		return statefulset.Wait("the other %d that serve are no quorum of %d", len(others), len(e.members)), e.unknown
	case in.Name != e.leader.Name:
		return statefulset.Done(), nil
	}
	// The lead should move only once, so a member that is to stay comes first.
	next := others[max(0, slices.IndexFunc(others, func(m statefulset.Member) bool { return m.Updated && !m.Restart }))].Name
	return statefulset.First(handOver.Do(e.leader, transfer{To: e.members[next].ID}).Because("HandedOver", "make %s the leader", next)), nil
}

func (e etcd) beforeAdd(_ context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
	if _, joined := e.members[in.Name]; joined || e.unknown != nil {
		return statefulset.Done(), e.unknown
	}
	return statefulset.First(e.join(in.Name)), nil
}

// join adds a learner, which does not count towards the quorum until it has caught up.
func (e etcd) join(name string) plan.Step {
	return addLearner.Do(e.leader, member{PeerURLs: []string{urlOf(e.leader.Namespace, name, peerPort)}, Learner: true}).Because("Joined", "add %s as a learner", name)
}

func (e etcd) beforeRemove(ctx context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
	m, joined := e.members[in.Name]
	switch {
	case !joined:
		return statefulset.Done(), e.unknown
	case in.Name == e.leader.Name:
		return e.beforeStop(ctx, in)
	}
	return statefulset.First(remove.Do(e.leader, member{ID: m.ID}).Because("Removed", "take %s out of etcd", in.Name)), nil
}
