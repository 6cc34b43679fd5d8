package main

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// replace marks outdated members for deletion. The lifecycle takes their traffic off
// and deletes them, and a later pass creates them anew.
func replace(db *api.Database, members []member, now time.Time) (p plan.Plan, err error) {
	leader := db.Status.Leader
	db.Status.NextLeader = successor(leader, members)
	in := rollout.SelectInput{Revision: current, Pace: rollout.Pace{
		MaxUnavailable:  ptr.To(intstr.FromInt((len(members) - 1) / 2)),
		OneGroupAtATime: true,
		Order:           rollout.Last(leader),
		Gates: []rollout.Gate{{Name: "leader", Check: func(m rollout.Member, _ []rollout.Member) (bool, string) {
			return m.Name != leader || !m.Ready, "it leads, until a switchover to an up-to-date member"
		}}},
	}}
	byName := map[string]member{}
	for _, m := range members {
		in.Members, byName[m.Name] = append(in.Members, m.Member), m
	}
	selection, err := rollout.Select(in)
	for _, picked := range selection.Picked {
		pod := byName[picked.Name].pod
		p.Add(kube.PodKind.Patch(pod, lifecycle.MarkForDeletion(pod, now)).InLane(pod.Name).
			Because(reasonReplaced, "it is outdated, has ended or is on a cordoned node"))
	}
	for _, held := range selection.Waiting {
		p.Wait(kube.PodKind.Ref(db.Namespace, held.Name), held.Reason, "%s", held.Message)
	}
	return p, err
}

// successor names the member that should take the lead, if any: at once if the leader's
// node is cordoned, and otherwise when the leader is the last one to replace.
func successor(leader string, members []member) string {
	i := slices.IndexFunc(members, func(m member) bool { return m.Name == leader })
	if i < 0 || members[i].Revision == current {
		return ""
	}
	fit := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.settled() })
	if len(fit) == len(members)-1 || len(fit) > 0 && members[i].cordoned {
		return fit[0].Name
	}
	return ""
}
