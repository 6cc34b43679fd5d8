package podtransitionrule

import (
	"context"
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// maxConfirmations is how many pods are read one by one before a list is cheaper.
const maxConfirmations = 10

// grantsSlot reports whether the verdicts give a pod a slot that is not on record.
func (s *survey) grantsSlot() bool {
	return slices.ContainsFunc(s.pods, func(p pod) bool {
		return p.verdict != nil && slices.ContainsFunc(p.verdict.PassedRules, func(id string) bool {
			return s.origins[id].budget && !slices.Contains(p.member.PassedRules, id)
		})
	})
}

// outdated reports whether the verdicts may rest on a view of pods that is older than
// the stored slots.
//
// A new slot always may: a pod that gave its own back is no longer on record, and only
// its current state shows that it is out of service.
//
// A slot is normally given back while its pod is out of service, and so still counted.
// One whose pod looks available and idle frees room. That is right if the operation is
// over, and overspends the budget if the view is from before it began.
func (s *survey) outdated(ctx context.Context, r plan.Reader) (bool, error) {
	if s.grantsSlot() {
		return true, nil
	}
	var doubted []*pod
	for _, o := range s.objects {
		for _, detail := range o.Status.Details {
			if detail == nil {
				continue
			}
			target := s.byName[detail.Name]
			if target != nil && target.member.Available && !target.waiting() &&
				slices.ContainsFunc(detail.PassedRules, func(name string) bool { return s.origins[ruleID(o.Name, name)].budget }) {
				doubted = append(doubted, target)
			}
		}
	}
	if len(doubted) > maxConfirmations {
		return true, nil
	}
	for _, target := range doubted {
		latest, found, err := kube.PodKind.GetFresh(ctx, r, target.Namespace, target.Name)
		if err != nil {
			return false, err
		}
		if !found || latest.ResourceVersion != target.ResourceVersion {
			return true, nil
		}
	}
	return false, nil
}
