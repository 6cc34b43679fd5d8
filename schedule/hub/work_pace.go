package hub

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// pace takes a changed manifest out of the deliveries whose turn has not come. They still
// follow their replicas and their switches.
func (d *dispatch) pace(ctx context.Context, r plan.Reader, x *renderer, deliveries []delivery) error {
	if len(deliveries) < 2 || !slices.ContainsFunc(deliveries, delivery.changesManifest) {
		return nil
	}
	p, err := readPolicy(ctx, r, d.binding.claim())
	if p == nil || !isPaced(p) {
		return err
	}
	members, err := d.rolloutMembers(ctx, r, x, deliveries, p)
	if err != nil {
		return err
	}
	held := d.heldClusters(members, p)
	for i, dl := range deliveries {
		if held.Has(dl.cluster) {
			deliveries[i].next = d.withReplicasOnly(x, dl)
		}
		d.needsFreshRead = d.needsFreshRead || deliveries[i].changesManifest()
	}
	return nil
}

func isPaced(p *policy) bool {
	_, limited := p.stored.GetAnnotations()[policyapi.MaxUnavailableClustersAnnotation]
	_, grouped := p.stored.GetAnnotations()[policyapi.RolloutByAnnotation]
	return limited || grouped
}

// The revisions of the clusters, as members of a rollout.
const (
	upToDate = "up to date"
	outdated = "outdated"
)

// rolloutMembers describes the clusters. One is busy while it has the new manifest and is
// not healthy on it. Of those that are not healthy, one that is known to be unhealthy goes
// first, so that a cluster which cannot be reached keeps no fix from it.
func (d *dispatch) rolloutMembers(ctx context.Context, r plan.Reader, x *renderer, deliveries []delivery, p *policy) ([]rollout.Member, error) {
	label := p.stored.GetAnnotations()[policyapi.RolloutByAnnotation]
	members := make([]rollout.Member, len(deliveries))
	for i, dl := range deliveries {
		health := d.healthOf(dl.stored, dl.cluster)
		m := rollout.Member{Name: dl.cluster, Revision: upToDate, Ready: health == bindingapi.ResourceHealthy}
		if dl.changesManifest() && x.revision(dl.stored) != x.revision(dl.next) {
			m.Revision = outdated
		}
		// A cluster whose Work cannot be written has not taken the change, and so holds up the rest.
		m.Ready = m.Ready && dl.next != nil
		m.Busy = m.Revision == upToDate && !m.Ready
		if health == bindingapi.ResourceUnhealthy {
			m.Ordinal = 1
		}
		if label != "" {
			clusters, err := readFleet(ctx, r, dl.cluster, specChanged)
			if err != nil {
				return nil, err
			}
			if target := clusters.target(dl.cluster); target != nil {
				m.Group = target.Labels[label]
			}
		}
		members[i] = m
	}
	if label != "" && !slices.ContainsFunc(members, func(m rollout.Member) bool { return m.Group != "" }) {
		d.out.Warn(p.ref, plan.ReasonNoEffect, "no cluster of %s has the label %s that %s names", d.binding.ref, label, policyapi.RolloutByAnnotation)
	}
	return members, nil
}

// heldClusters returns, with a wait, the outdated clusters that may not go yet.
func (d *dispatch) heldClusters(members []rollout.Member, p *policy) sets.Set[string] {
	held := sets.New[string]()
	var unready []string
	for _, m := range members {
		if m.Revision == outdated {
			held.Insert(m.Name)
		}
		if m.Busy {
			unready = append(unready, m.Name)
		}
	}
	annotations := p.stored.GetAnnotations()
	selection, err := rollout.Select(rollout.SelectInput{Members: members, Revision: upToDate, Pace: paceOf(annotations, len(members))})
	if err != nil || len(policyapi.ValidateRolloutAnnotations(annotations)) > 0 {
		if held.Len() > 0 {
			d.out.WaitOn(d.binding.ref, p.ref, plan.ReasonInvalid, "the change reaches no cluster until the annotations of %s are corrected", p.ref)
		}
		return held
	}
	for _, m := range selection.Picked {
		held.Delete(m.Name)
		unready = append(unready, m.Name)
	}
	switch {
	case held.Len() == 0:
	case len(unready) == 0:
		d.out.WaitOn(d.binding.ref, p.ref, ReasonRolloutHeld, "the change reaches %s once %s allows it", brief.List(held.UnsortedList()), policyapi.MaxUnavailableClustersAnnotation)
	default:
		d.out.Wait(d.binding.ref, ReasonRolloutHeld, "the change reaches %s once it is healthy in %s", brief.List(held.UnsortedList()), brief.List(unready))
	}
	return held
}

func paceOf(annotations map[string]string, clusters int) rollout.Pace {
	_, grouped := annotations[policyapi.RolloutByAnnotation]
	pace := rollout.Pace{OneGroupAtATime: grouped, Order: func(a, b rollout.Member) int {
		return cmp.Or(cmp.Compare(b.Ordinal, a.Ordinal), base.TrueFirst(a.Group != "", b.Group != ""), cmp.Compare(a.Group, b.Group))
	}}
	text, limited := annotations[policyapi.MaxUnavailableClustersAnnotation]
	if !limited {
		return pace
	}
	pace.MaxUnavailable = ptr.To(intstr.Parse(text))
	// Select reports a malformed limit.
	limit, _ := intstr.GetScaledValueFromIntOrPercent(pace.MaxUnavailable, clusters, true)
	// Unhealthy clusters count too: any cluster is so for a while after a scale-up, and still serves.
	pace.Gates = []rollout.Gate{{Name: "limit", Check: func(_ rollout.Member, picked []rollout.Member) (bool, string) {
		return len(picked) < limit, "the change is under way in as many clusters as are allowed"
	}}}
	return pace
}

// withReplicasOnly returns the stored Work with the next one's replicas and switches.
func (d *dispatch) withReplicasOnly(x *renderer, dl delivery) *work {
	w := dl.stored.clone()
	w.copySwitches(d.binding, dl.cluster)
	if !x.countsReplicas() || x.replicasIn(dl.stored) == x.replicasIn(dl.next) {
		return w
	}
	latest, _ := dl.next.decodeManifest() // It has just been encoded.
	if err := x.storeReplicasOnly(w, latest); err != nil {
		d.out.Wait(d.binding.template(), plan.ReasonInvalid, "%s", brief.Message(err.Error()))
		return nil
	}
	return w
}
