package collaset

import (
	"slices"

	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// wantedVersion returns the version that a unit should have, given its revision. If
// that is not known yet, the unit is held, and the answer is false.
func (p *updater) wantedVersion(u *unit, revision string) (version, bool) {
	have, want := u.running(), u.want
	if successor := p.successorID(u); revision != have.revision || successor != u.id {
		want = p.renderer.decorations.Want(&u.instance, revision, successor)
	}
	if want.Pending != nil {
		p.awaitDecoration(u, want.Pending)
		return version{}, false
	}
	wanted := p.chooseDecorations(u, revision, want)
	if wanted != have && (lostItsPod(u) || u.replacement == nil && u.toDelete()) {
		// A decoration that cannot be merged must not keep the next pod away.
		if _, err := p.renderer.render(have); err == nil && !p.renderer.renders(wanted, p.out, kusion.CollaSetUpdate) {
			wanted = have
		}
	}
	if p.renderer.crowded && len(wanted.decorations) > len(have.decorations) {
		p.out.fail(kusion.CollaSetUpdate, plan.Ref{}, plan.ReasonTooLarge,
			"ResourceContext %s could not be stored with the decorations of every instance ID; use fewer decorations or smaller sets", p.set.ContextName())
		wanted.decorations = have.decorations
		if u.pod == nil && u.marked(keyJustCreated) {
			u.unsettled = true
			return version{}, false
		}
	}
	return wanted, true
}

// lostItsPod reports whether the ID has had a pod, and is to get another.
func lostItsPod(u *unit) bool {
	return u.pod == nil && u.replacement == nil && !u.marked(keyJustCreated)
}

// successorID returns the ID that a new pod in the unit's place would have.
func (p *updater) successorID(u *unit) int {
	switch {
	case u.replacement != nil:
		return u.replacement.id
	case u.pod == nil || u.toDelete():
		return u.id
	case u.toReplace() && !hasLabel(u.pod, replaceUpdateLabels...):
		return p.ids.lowestFree()
	case u.toReplace() || p.set.Spec.UpdateStrategy.PodUpdatePolicy == kusion.CollaSetReplacePodUpdateStrategyType:
		for !p.ids.isFree(p.nextReplacement) {
			p.nextReplacement++
		}
		return p.nextReplacement
	}
	return u.id
}

// chooseDecorations sees to it that no pod is given up for a change that its
// successor would not have.
func (p *updater) chooseDecorations(u *unit, revision string, want decorate.Want) version {
	staying, cautious, successor := version{revision, want.Staying}, version{revision, want.Cautious}, version{revision, want.Successor}
	switch {
	case u.pod == nil, u.replacement != nil, u.toReplace(), u.toDelete():
		return successor
	case staying == successor, p.keepsPod(u, staying):
		return staying
	case want.Fragile != "" && p.keepsPod(u, cautious):
		p.out.WaitOn(kube.PodKind.RefOf(u.pod), kusion.PodDecorationKind.Ref(p.set.Namespace, want.Fragile), ReasonSuccessorDiffers,
			"the change by decoration %s needs a new pod, on which its selector would decide otherwise; select by a label of the template", want.Fragile)
		return cautious
	}
	return successor
}

// keepsPod reports whether the unit's pod would reach a version without being deleted.
func (p *updater) keepsPod(u *unit, v version) bool {
	have, policy := u.running(), p.set.Spec.UpdateStrategy.PodUpdatePolicy
	return v == have || policy != kusion.CollaSetRecreatePodUpdateStrategyType &&
		policy != kusion.CollaSetReplacePodUpdateStrategyType && p.renderer.inPlace(u, have, v).Possible()
}

// awaitDecoration holds a unit. A pod that still serves keeps its place in the queue,
// since the wait is usually a moment; one that is drained is handed back. A mistake may
// last, so meanwhile a lost pod returns as it was.
func (p *updater) awaitDecoration(u *unit, d *decorate.Decoration) {
	wait := plan.Wait{
		Ref: p.ref, On: kusion.PodDecorationKind.RefOf(d.PodDecoration), Reason: ReasonDecorationPending,
		Message: "no pod that decoration " + d.Name + " selects is added or updated until its spec is valid and has a revision",
	}
	if !slices.Contains(p.out.Waiting, wait) {
		p.out.Waiting = append(p.out.Waiting, wait)
	}
	for _, half := range []*unit{u, u.replacement} {
		if half != nil && half.pod == nil && (!d.Invalid() || !lostItsPod(u)) {
			half.unsettled = true
		}
	}
	if u.pod != nil && !lifecycle.Available(u.pod) {
		p.windDown(u, "decoration "+d.Name+" has no revision of its spec yet")
	}
}
