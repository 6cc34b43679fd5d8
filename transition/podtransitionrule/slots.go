package podtransitionrule

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// maxConfirmations is how many pods are read one by one before a list is cheaper.
const maxConfirmations = 10

// unconfirmed returns the objects whose verdicts may rest on a view of their pods that is
// older than their stored slots.
//
// A new slot always may: a pod that gave its own back is no longer on record, and only
// its current state shows that it is out of service.
func (s *snapshot) unconfirmed(ctx context.Context, v *view) (objects []*ruleObject, err error) {
	for _, o := range s.objects {
		if v.isConfirmed(o.selector) {
			continue
		}
		unsure := s.grantsSlot(o)
		if !unsure {
			unsure, err = s.freesRoomUnsurely(ctx, v.reader, o)
			if err != nil {
				return nil, err
			}
		}
		if unsure {
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// mixesViewsOfASet reports whether a confirmed object's CollaSets have pods in view that
// were not listed with its own. One of those that is gone would hide a missing pod.
func (s *snapshot) mixesViewsOfASet(v *view) bool {
	if v.isConfirmed(labels.Everything()) {
		return false
	}
	return slices.ContainsFunc(s.objects, func(o *ruleObject) bool {
		if !v.isConfirmed(o.selector) {
			return false
		}
		owners := sets.New[*owner]()
		for _, target := range o.targets {
			owners.Insert(target.owner)
		}
		return slices.ContainsFunc(s.pods, func(p pod) bool {
			return p.owner != nil && owners.Has(p.owner) && !o.selector.Matches(labels.Set(p.Labels))
		})
	})
}

// coverOf returns a selector by which one list has the pods of all the objects.
func coverOf(objects []*ruleObject) labels.Selector {
	if slices.ContainsFunc(objects, func(o *ruleObject) bool { return o.selector.String() != objects[0].selector.String() }) {
		return labels.Everything()
	}
	return objects[0].selector
}

// grantsSlot reports whether the object gives a pod a slot that is not on record.
func (s *snapshot) grantsSlot(o *ruleObject) bool {
	return slices.ContainsFunc(o.targets, func(p *pod) bool {
		return p.verdict != nil && slices.ContainsFunc(p.verdict.PassedRules, func(id string) bool {
			return s.origins[id].object == o && s.origins[id].budget && !slices.Contains(p.member.PassedRules, id)
		})
	})
}

// freesRoomUnsurely reports whether the object takes back a slot for a reason that the
// server does not confirm.
//
// A slot is normally given back while its pod is out of service, and so still counted.
// One whose pod looks available and idle, or is not in view, frees room. That is right
// if the operation is over, and overspends the budget if the view is from before it began.
func (s *snapshot) freesRoomUnsurely(ctx context.Context, r plan.Reader, o *ruleObject) (bool, error) {
	var names []string
	for _, detail := range o.Status.Details {
		if detail == nil || !slices.ContainsFunc(detail.PassedRules, func(name string) bool { return s.origins[ruleID(o.Name, name)].budget }) {
			continue
		}
		if target := s.byName[detail.Name]; target == nil || target.member.Available && !target.waiting() {
			names = append(names, detail.Name)
		}
	}
	if len(names) > maxConfirmations {
		return true, nil
	}
	for _, name := range names {
		latest, found, err := kube.PodKind.GetFresh(ctx, r, o.Namespace, name)
		if target := s.byName[name]; err != nil || found != (target != nil) || found && latest.ResourceVersion != target.ResourceVersion {
			return true, err
		}
	}
	return false, nil
}
