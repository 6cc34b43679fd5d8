package collaset

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// updater decides the version of each ID, and takes its pod there.
type updater struct {
	*snapshot
	ids       *idTable
	revisions *revisionCache
	renderer  *renderer
	out       *work
	// nextReplacement is where the search for the ID of a replacing update goes on.
	nextReplacement int
}

// update takes each unit that is not being scaled in towards the version it should have.
// It reports whether a pod that is due must wait.
func update(snapshot *snapshot, ids *idTable, renderer *renderer) (out *work, heldUp bool) {
	p := &updater{snapshot: snapshot, ids: ids, revisions: renderer.revisions, renderer: renderer, out: newWork(snapshot, ReasonUpdateFailed)}
	units := slices.DeleteFunc(slices.Clone(p.ids.units), func(u *unit) bool { return u.origin != nil || u.marked(keyScaleIn) })
	p.nextReplacement = p.aboveUpdated(units)
	inScope := p.scope(units)
	running := sets.New[string]()
	for _, u := range p.ids.units {
		if u.pod != nil {
			running.Insert(u.running().revision)
		}
	}

	var heldBack []string
	var due []*unit
	pace, resizeStuck := newLimitPace(units), false
	targets := map[*unit]version{}
	for _, u := range units {
		if u.misstamped {
			continue
		}
		revision := u.running().revision
		if u.replacement != nil && committed(u) {
			// There is no way back, so a narrower scope must not roll the new half back.
			revision = cmp.Or(u.replacement.running().revision, revision)
		}
		switch {
		case inScope(u), u.pod == nil && p.neverRan(u, running):
			revision = p.revisions.history.Updated
		case u.pod == nil && p.revisions.content(revision) == nil:
			revision = p.revisions.currentRevision
		}
		if revision != p.revisions.history.Updated && u.pod != nil {
			heldBack = append(heldBack, u.pod.Name)
		}
		wanted, known := p.wantedVersion(u, revision)
		if !known {
			continue
		}
		p.followClaimEdit(u, wanted)
		waits := p.resizeInService(u, wanted, pace)
		resizeStuck = resizeStuck || p.stopsUpdate(u, wanted)
		switch {
		case waits:
			p.windDown(u, "it is to be resized in service")
			p.recordRunning(u)
		case u.replacement != nil:
			p.tendPair(u, wanted)
		case u.pod == nil:
			p.recordNext(u, wanted)
		case p.needsBudget(u, wanted, inScope(u)):
			due, targets[u] = append(due, u), wanted
		default:
			p.updatePod(u, wanted, inScope(u))
		}
	}
	held, why := p.hold(units, due, targets, resizeStuck)
	for _, u := range due {
		if held.Has(u) {
			p.windDown(u, why)
			p.recordRunning(u)
		} else {
			p.updatePod(u, targets[u], inScope(u))
		}
	}
	p.reportHeldBack(heldBack)
	if pace.waitFor != nil {
		p.out.Wait(p.ref, rollout.ReasonBudgetExhausted, "a lower limit reaches %d pods at a time, so the others wait until %s is Ready with it", pace.limit, brief.List(pace.waitFor))
	}
	return p.out, len(held) > 0 || pace.waitFor != nil
}

// hold returns the due units that must wait, and why.
func (p *updater) hold(units, due []*unit, targets map[*unit]version, resizeStuck bool) (held sets.Set[*unit], why string) {
	if refusal := p.recallRefusal(targets); refusal != "" {
		p.out.fail(kusion.CollaSetUpdate, plan.Ref{}, ReasonUpdateRefused, "%s; any edit of the spec tries again", refusal)
		p.out.Warn(p.ref, ReasonUpdateRefused, "%s", refusal)
		return sets.New(due...), "the API server has refused an update"
	}
	if resizeStuck {
		// A pod that an earlier template broke must still be mended.
		serving := slices.DeleteFunc(slices.Clone(due), func(u *unit) bool { return !u.ready() })
		return sets.New(serving...), "another pod cannot be resized"
	}
	return p.heldByBudget(units, due, targets), "no budget has room for it"
}

// recordNext sets the version of the unit's next pod. The entry of a pod that is made
// but not in view yet stays, since checkStamps is to compare the two.
func (p *updater) recordNext(u *unit, wanted version) {
	if u.recorded() != wanted && (u.pod != nil || !u.awaitsNewPod() || p.vacant(u)) {
		u.record(wanted)
	}
}

// followClaimEdit gives a pod its new revision at once if only the claim templates were
// edited. The claims then follow, and the pod is neither drained nor restarted.
func (p *updater) followClaimEdit(u *unit, wanted version) {
	if u.pod == nil || !p.revisions.onlyClaimsDiffer(u.pod, u.running(), wanted) {
		return
	}
	after := withLabel(u.pod, appsv1.ControllerRevisionHashLabelKey, wanted.revision)
	if p.byLabel() {
		after = withoutLabels(after, kusion.CollaSetUpdateIndicateLabelKey)
	}
	u.record(wanted)
	u.mark(keyRecreating, false)
	p.out.patchPod(u, after, ReasonRelabelled, "revision %s changes only its claim templates", wanted.revision)
}

func (p *updater) due(u *unit, wanted version, inScope bool) bool {
	return u.running() != wanted || inScope && !p.revisions.mountsClaims(u.pod, wanted) || p.resizeIsDue(u)
}

// needsBudget reports whether updating the pod would disrupt it. One that is labelled for
// deletion or replacement goes anyway.
func (p *updater) needsBudget(u *unit, wanted version, inScope bool) bool {
	if u.toDelete() || u.toReplace() || !p.due(u, wanted, inScope) {
		return false
	}
	if _, err := p.renderer.render(wanted); err != nil {
		return false
	}
	return p.set.Spec.UpdateStrategy.PodUpdatePolicy != kusion.CollaSetInPlaceOnlyPodUpdateStrategyType || p.renderer.inPlace(u, u.running(), wanted).Possible()
}

// neverRan reports whether an ID awaits a pod of a revision that no pod runs. The
// server may be refusing that template, and editing it must be enough to mend it.
func (p *updater) neverRan(u *unit, running sets.Set[string]) bool {
	revision := u.data[keyRevision]
	return !u.isNew && (u.marked(keyJustCreated) || u.marked(keyRecreating)) &&
		revision != p.revisions.history.Updated && !running.Has(revision) && p.vacant(u)
}

// scope tells the units that are to have the updated revision.
func (p *updater) scope(units []*unit) func(*unit) bool {
	if p.byLabel() {
		return func(u *unit) bool { return hasLabel(u.pod, kusion.CollaSetUpdateIndicateLabelKey) }
	}
	quota := p.updateQuota()
	if quota >= len(units) {
		return func(*unit) bool { return true }
	}
	queue := ordered(units, func(u *unit) []bool {
		hasPod := u.pod != nil
		return []bool{
			p.revisions.onUpdated(u),
			// Of those, the ones with nothing left to do: the others would exceed the quota.
			u.running().revision == p.revisions.history.Updated,
			u.updating() || hasLabel(u.pod, replaceUpdateLabels...),
			hasPod,
			hasPod && !u.ready(),
			u.decorationsDue(),
			hasPod && !u.available(),
		}
	})
	within := sets.New(queue[:quota]...)
	return func(u *unit) bool { return within.Has(u) || p.brokenByUndoneRollout(u) }
}

// brokenByUndoneRollout reports whether the template is back at the current revision, and the
// pod is down or half resized on another. The partition keeps pods on the current revision, so it does not hold this one.
func (p *updater) brokenByUndoneRollout(u *unit) bool {
	updated, revision := p.revisions.history.Updated, u.running().revision
	broken := u.pod != nil && (!u.ready() || rollout.Resizing(u.pod))
	return p.stored.Status.CurrentRevision == updated && broken && revision != updated && p.revisions.content(revision) != nil
}

func (p *updater) reportHeldBack(names []string) {
	switch {
	case len(names) == 0:
	case p.byLabel():
		p.out.Wait(p.ref, ReasonNotLabelled, "only pods labelled %s are updated, which leaves out %s", kusion.CollaSetUpdateIndicateLabelKey, brief.List(names))
	default:
		p.out.Wait(p.ref, rollout.ReasonPartition, "partition %d keeps %s from the update; lower it to go on",
			*p.set.Spec.UpdateStrategy.RollingUpdate.ByPartition.Partition, brief.List(names))
	}
}

// updatePod takes a live pod that is in no pair one step towards the wanted version.
func (p *updater) updatePod(u *unit, wanted version, inScope bool) {
	policy := p.set.Spec.UpdateStrategy.PodUpdatePolicy
	switch {
	case u.toDelete():
		// The lifecycle deletes it, so its successor may as well be up to date.
		u.record(wanted)
		p.windDown(u, "it is being deleted")
	case !p.due(u, wanted, inScope):
		p.windDown(u, "it is no longer due")
		p.recordRunning(u)
		p.beginReplace(u, wanted, false)
	case !p.renderer.renders(wanted, p.out, kusion.CollaSetUpdate):
		p.windDown(u, "its new version cannot be rendered")
	case policy == kusion.CollaSetReplacePodUpdateStrategyType || u.toReplace():
		p.windDown(u, "it is to be replaced")
		p.beginReplace(u, wanted, true)
	default:
		p.out.cancelReplace(u, "the policy is no longer Replace")
		p.changePod(u, u.running(), wanted)
	}
}

// recordRunning takes back an entry that was written ahead of an act that never came.
func (p *updater) recordRunning(u *unit) {
	if running := u.running(); running != u.recorded() && p.current(u.pod) {
		u.record(running)
		u.mark(keyRecreating, false)
	}
}

// changePod updates a pod in place or by recreating it, as the policy says.
func (p *updater) changePod(u *unit, have, wanted version) {
	strategy := p.set.Spec.UpdateStrategy
	change := p.renderer.inPlace(u, have, wanted)
	target := "revision " + wanted.revision
	if have.revision == wanted.revision && have.decorations != wanted.decorations {
		target = "its new decorations"
	}
	why := "the policy is Recreate"
	if strategy.PodUpdatePolicy != kusion.CollaSetRecreatePodUpdateStrategyType && !change.Possible() {
		why = brief.List(change.Blockers) + " cannot change in place"
	}

	switch {
	case strategy.PodUpdatePolicy != kusion.CollaSetRecreatePodUpdateStrategyType && change.Possible():
		if p.out.allowed(u, updateOp, *strategy.OperationDelaySeconds, ReasonUpdateBegun, "begin to drain it for "+target) {
			p.out.patchPod(u, p.takeInPlace(u, change, wanted), ReasonUpdatedInPlace, "it is drained; update it in place to %s", target)
		}
	case strategy.PodUpdatePolicy == kusion.CollaSetInPlaceOnlyPodUpdateStrategyType:
		p.windDown(u, why)
		p.out.fail(kusion.CollaSetUpdate, plan.Ref{}, ReasonUpdateFailed, "podUpgradePolicy is InPlaceOnly, and %s", why)
	default:
		if p.out.allowed(u, recreateOp, *strategy.OperationDelaySeconds, ReasonUpdateBegun, fmt.Sprintf("begin to drain it, to be recreated for %s", target)) {
			u.record(wanted)
			u.mark(keyRecreating, true)
			u.acted = true
			p.out.Add(kube.PodKind.Delete(u.pod).InLane(u.lane()).Because(ReasonRecreated, "it is drained; recreate it, since %s", why))
		}
	}
}

// takeInPlace records the wanted version, and returns the unit's pod as the first write of the change leaves it.
func (p *updater) takeInPlace(u *unit, change rollout.Resize, wanted version) *corev1.Pod {
	u.record(wanted)
	u.mark(keyRecreating, false)
	u.acted = true
	return withoutDecorationOwners(change.Record(change.Rest.Apply(u.pod), p.now), p.renderer.decorations.Marks(wanted.decorations))
}

// windDown ends an update that is no longer due: it is finished if it was acted on
// and has taken effect, and cancelled if it was only begun.
func (p *updater) windDown(u *unit, whyCancelled string) {
	if !u.updating() {
		return
	}
	applied, pending := rollout.InPlaceProgress(u.pod)
	switch {
	case !applied:
		p.out.patchOperation(u, updateOp.Undo(u.pod), ReasonCancelled, "cancel its update: %s", whyCancelled)
	case len(pending) > 0:
		p.out.Wait(kube.PodKind.RefOf(u.pod), ReasonContainersRestarting, "the kubelet has yet to start the new image of %s", brief.List(pending))
	case p.resizeKeepsDrained(u):
	default:
		after := lifecycle.Anticipate(updateOp.Finish(rollout.FinishInPlace(u.pod)), p.now)
		if p.byLabel() && revisionOf(after) == p.revisions.history.Updated {
			after = withoutLabels(after, kusion.CollaSetUpdateIndicateLabelKey)
		}
		p.out.patchOperation(u, after, ReasonUpdateFinished, "the update has taken effect; hand it back to the lifecycle")
	}
}

// pause finishes what was acted on, and takes back what was only begun. A replace
// pair stands still, since either way out of it deletes a pod.
func pause(snapshot *snapshot, ids *idTable, revisions *revisionCache) *work {
	p := &updater{snapshot: snapshot, ids: ids, revisions: revisions, out: newWork(snapshot, ReasonUpdateFailed)}
	const why = "the set is paused"
	pending := len(p.ids.units) != int(*p.set.Spec.Replicas)
	for _, u := range p.ids.units {
		p.out.spare(u, why)
		p.windDown(u, why)
		if !u.paired() && hasLabel(u.pod, replaceUpdateLabels...) {
			p.out.cancelReplace(u, why)
		}
		pending = pending || u.pod == nil || u.running().revision != p.revisions.history.Updated || wantsReplacing(u.pod) ||
			u.origin == nil && u.decorationsDue()
	}
	if pending {
		p.out.Wait(p.ref, ReasonPaused, "no pod is created, deleted or updated until spec.paused is false")
	}
	return p.out
}
