package application

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// kubeVelaTrackerFinalizer is on the trackers that KubeVela made, and nobody else would remove it.
const kubeVelaTrackerFinalizer = "resourcetracker.core.oam.dev/finalizer"

// leftover is a tracked object that is to go, and is still there.
type leftover struct {
	ref       plan.Ref
	live      *unstructured.Unstructured
	component string
	// needs names the components that its own depends on.
	needs []string
	// release leaves the object in place, without its owner labels.
	release bool
	// shared says that the Application only leaves the object, which is another's too.
	shared bool
}

// collection is one look at what older trackers hold.
type collection struct {
	view     *view
	out      *report
	history  history
	trackers *trackers
	deleting bool
	// policies are the latest revision's, or the spec's once the Application is being deleted.
	policies []policy
	// seen holds the objects that a newer tracker has answered for.
	seen      sets.Set[plan.Ref]
	leftovers []leftover
	// stranded is an object that is to go, in a cluster that is not listed.
	stranded plan.Ref
}

// collectGarbage plans the end of what the latest revision no longer has, or of
// everything once the Application is deleted. It reports whether nothing is left to go.
func collectGarbage(v *view, out *report, h history, t *trackers) (steps []plan.Step, done bool, err error) {
	c := collection{view: v, out: out, history: h, trackers: t, deleting: h.latest == nil, seen: sets.KeySet(t.index)}
	c.policies = currentPolicies(v.app, h.latest)
	if err := c.sortOutCurrent(); err != nil {
		return nil, false, err
	}
	for _, tracker := range t.older {
		kept, err := c.sortOut(tracker)
		if err != nil {
			return nil, false, err
		}
		// Oldest first, so that no stop leaves an object to an outdated entry.
		steps = append(trim(tracker, kept), steps...)
	}
	if len(c.leftovers) > 0 {
		return c.remove(), false, nil
	}
	if c.deleting && c.stranded != (plan.Ref{}) {
		out.plan.WaitOn(out.ref, c.stranded, ReasonUnknownCluster, "%s", whyStranded(c.stranded.Cluster))
		return steps, false, nil
	}
	return steps, true, nil
}

func currentPolicies(app *oam.Application, latest *release) (policies []policy) {
	if latest != nil {
		return latest.policies
	}
	for _, written := range app.Spec.NamedPolicies() {
		parsed, err := parsePolicy(written)
		parsed.invalid = err
		policies = append(policies, parsed)
	}
	return policies
}

// superseded reports whether an entry of the current tracker is a workload under
// its former name. Adding or removing a rollout plan renames a Deployment, and
// makes no revision.
func (t *trackers) superseded(entry oam.ManagedResource, appliedInRun sets.Set[plan.Ref]) bool {
	applied := func(e oam.ManagedResource) bool { return appliedInRun.Has(identity(refOf(e.ClusterObjectReference))) }
	return isWorkload(entry) && !applied(entry) && slices.ContainsFunc(t.entries, func(other oam.ManagedResource) bool {
		return isWorkload(other) && other.Component == entry.Component && other.Cluster == entry.Cluster && other.Namespace == entry.Namespace && applied(other)
	})
}

func (c *collection) sortOutCurrent() error {
	for _, entry := range c.trackers.entries {
		if !c.trackers.superseded(entry, c.out.appliedInRun()) {
			continue
		}
		before := len(c.leftovers)
		keep, err := c.judge(entry, c.history.latest, false)
		if err != nil {
			return err
		}
		if !keep && len(c.leftovers) == before {
			c.trackers.dropped = append(c.trackers.dropped, entry.ClusterObjectReference)
		}
	}
	return nil
}

// sortOut returns the entries that a tracker must keep once its leftovers are gone.
func (c *collection) sortOut(tracker *oam.ResourceTracker) (kept []oam.ManagedResource, err error) {
	// Without its revision, an object comes under the current policies.
	madeBy := &release{policies: c.policies}
	if i := slices.IndexFunc(c.history.revisions, func(r *oam.ApplicationRevision) bool { return r.Name == c.trackers.revisionOf(tracker) }); i >= 0 {
		if opened, err := openRelease(&c.history.revisions[i].Spec); err == nil {
			madeBy = opened
		}
	}
	// KubeVela keeps what outlives revisions in trackers of other types.
	lasting := tracker.Spec.Type != "" && tracker.Spec.Type != versionedTracker
	for _, entry := range slices.Backward(tracker.Spec.ManagedResources) {
		id := identity(refOf(entry.ClusterObjectReference))
		if c.seen.Has(id) {
			continue
		}
		c.seen.Insert(id)
		if keep, err := c.judge(entry, madeBy, lasting); err != nil {
			return nil, err
		} else if keep {
			kept = append(kept, entry)
		}
	}
	slices.Reverse(kept)
	return kept, nil
}

// judge reports whether an object stays tracked, and otherwise adds it to the leftovers if it is still ours.
func (c *collection) judge(entry oam.ManagedResource, madeBy *release, lasting bool) (keep bool, err error) {
	ref := refOf(entry.ClusterObjectReference)
	rules := c.retention(entry, madeBy)
	if !c.deleting && (rules.untilDeletion || lasting || c.history.latest.collects(func(g *garbageCollect) bool { return g.KeepLegacyResource })) {
		return true, nil
	}
	stays := rules.orphan || entry.SkipGC || c.deleting && slices.Contains(c.view.app.Finalizers, OrphanFinalizer)
	_, known, err := c.view.cluster(ref.Cluster)
	if err != nil {
		return false, err
	}
	if !known {
		return !stays && c.strand(ref), nil
	}
	refused, err := c.view.checkReach(ref)
	if refused != nil {
		c.out.warn(plan.ReasonOutOfReach, "it is left as it is: %s", refused.Message)
		return !c.deleting, nil
	}
	if err != nil {
		return false, err
	}
	live, err := c.view.owned(ref)
	if err != nil || live == nil {
		return false, err
	}
	shared := ownerOf(live) != c.view.ref || len(otherSharers(c.view.ref, live)) > 0
	if !c.deleting && !rules.orphan && !shared && workload.HoldsData(ref.GVK.GroupKind()) && c.moved(entry) {
		c.out.warn(ReasonDataKept, "%s is no longer placed there, but holds data; it stays until it is deleted by hand, or leaves the Application", ref)
		return true, nil
	}
	c.leftovers = append(c.leftovers, leftover{
		ref: ref, live: live, component: entry.Component, needs: madeBy.needs(entry.Component), shared: shared, release: stays,
	})
	return false, nil
}

// strand reports whether an object stays tracked, to be deleted once its cluster is listed again.
func (c *collection) strand(ref plan.Ref) (keep bool) {
	if isForgotten(c.view.app, ref.Cluster) {
		return false
	}
	c.stranded = cmp.Or(c.stranded, ref)
	if !c.deleting {
		c.out.warn(ReasonUnknownCluster, "%s", whyStranded(ref.Cluster))
	}
	return true
}

func isForgotten(app *oam.Application, cluster string) bool {
	return slices.ContainsFunc(strings.Split(app.Annotations[oam.ForgetClustersAnnotation], ","), func(name string) bool { return strings.TrimSpace(name) == cluster })
}

func whyStranded(cluster string) string {
	return fmt.Sprintf("cluster %s is no longer known, and the objects there are deleted once it is again; if it is gone for good, add its name to the Application's annotation %s",
		cluster, oam.ForgetClustersAnnotation)
}

// moved reports whether an object has lost only its placement, and not its place in the spec.
func (c *collection) moved(entry oam.ManagedResource) bool {
	ref, placedHere := refOf(entry.ClusterObjectReference), false
	for _, other := range c.trackers.entries {
		otherRef := refOf(other.ClusterObjectReference)
		if otherRef.GVK.GroupKind() == ref.GVK.GroupKind() && otherRef.Name == ref.Name {
			return true
		}
		here := otherRef.Cluster == ref.Cluster && (ref.Namespace == "" || otherRef.Namespace == ref.Namespace)
		placedHere = placedHere || here && other.Component == entry.Component
	}
	return !placedHere && c.history.latest.inSpec(entry.Component)
}

// retention follows the rules of the revision that applied an object. The current ones
// count too if they may correct an unknown property of those, or if the Application is
// deleted before it could apply them. Their propagation always does, as does read-only: both are about the delete.
func (c *collection) retention(entry oam.ManagedResource, madeBy *release) retention {
	about := subjectOfEntry(entry)
	rules := retentionOf(madeBy.policies, about)
	if !c.deleting && unclear(madeBy.policies, oam.PolicyGarbageCollect) == "" {
		rules.orphan = rules.orphan || ruleFor(c.policies, about).Propagation == propagationOrphan || selects[readOnly](c.policies, about)
		return rules
	}
	current := retentionOf(c.policies, about)
	return retention{untilDeletion: rules.untilDeletion || current.untilDeletion, orphan: rules.orphan || current.orphan}
}

// whyHeld is empty if objects may be deleted. A slip in what places them moves them, and
// one in an if skips the step that has them, either of which would make them garbage.
func (c *collection) whyHeld() string {
	if c.deleting {
		return unclear(c.policies, oam.PolicyGarbageCollect, oam.PolicyReadOnly)
	}
	return cmp.Or(
		unclear(c.policies, oam.PolicyGarbageCollect, oam.PolicyReadOnly, oam.PolicyTopology, oam.PolicyEnvBinding, oam.PolicyReplication),
		c.history.latest.unclearStep(),
		c.out.status.GetCondition(conditionEvaluated).Message,
	)
}

// unclearStep names a step whose unknown property may be a slip for the one that places its objects.
func (r *release) unclearStep() string {
	for step := range everyStep(r.spec.Workflow) {
		// Properties that do not decode fail their step.
		var unknown string
		switch step.Type {
		case oam.StepApplyComponent:
			unknown, _ = decode(step.Properties, &componentProperties{})
		case oam.StepApplyObject:
			unknown, _ = decode(step.Properties, &applyProperties{})
		case oam.StepDeploy:
			var properties deployProperties
			unknown, _ = decode(step.Properties, &properties)
			if len(properties.Policies) > 0 {
				continue
			}
		}
		if unknown != "" {
			return fmt.Sprintf("step %s has the unknown property %s", step.Name, unknown)
		}
	}
	return ""
}

func (r *release) needs(component string) []string {
	i, found := r.index[component]
	if !found {
		return nil
	}
	return append(producersFor(r.spec.Components[i], r.spec.Components), r.spec.Components[i].DependsOn...)
}

// producersFor names the other components whose outputs a component reads.
func producersFor(component oam.ApplicationComponent, all []oam.ApplicationComponent) (names []string) {
	for _, input := range component.Inputs {
		variable := stepgraph.Variable(input.From)
		for _, other := range all {
			if other.Name != component.Name && slices.ContainsFunc(other.Outputs, func(o oam.OutputItem) bool { return o.Name == variable }) {
				names = append(names, other.Name)
			}
		}
	}
	return names
}

// remove deletes the leftovers that no other one depends on.
func (c *collection) remove() (steps []plan.Step) {
	if i := slices.IndexFunc(c.leftovers, func(each leftover) bool { return !each.release }); i >= 0 && c.whyHeld() != "" {
		ref := c.leftovers[i].ref
		c.out.plan.WaitOn(c.out.ref, ref, plan.ReasonDeletionHeld, "%s is not deleted, nor is anything else, while %s; correct or remove that", ref, c.whyHeld())
		return nil
	}
	needed := sets.New[string]()
	for _, each := range c.leftovers {
		needed.Insert(each.needs...)
	}
	free := slices.DeleteFunc(slices.Clone(c.leftovers), func(each leftover) bool { return needed.Has(each.component) })
	if len(free) == 0 {
		// Revisions disagree on who depends on whom.
		free = c.leftovers
	}
	why := "its Application is deleted"
	if !c.deleting {
		why = c.history.latest.Name + " no longer has it"
	}
	var names []string
	for _, each := range free {
		names = append(names, each.ref.String())
		if each.shared {
			steps = append(steps, leave(c.view.ref, each.ref, each.live, each.release).Because(ReasonShared, "%s; it stays for the others that share it", why))
		} else if each.release {
			marks := apply.Marks{Labels: []string{oam.AppNameLabel, oam.AppNamespaceLabel}, Annotations: []string{oam.SharedByAnnotation}}
			steps = append(steps, apply.Release(each.ref.Cluster, each.live, marks).Because(ReasonReleased, "%s; it stays, without an owner", why))
		} else if step := apply.Delete(each.ref.Cluster, each.live); step != nil {
			steps = append(steps, step.Because(ReasonCollected, "%s", why))
		}
	}
	c.out.plan.WaitOn(c.out.ref, free[0].ref, ReasonCollecting, "waits for %s to be gone", brief.List(names))
	return steps
}

// laneTrackers orders the writes of older trackers.
const laneTrackers = "trackers"

func trim(tracker *oam.ResourceTracker, kept []oam.ManagedResource) (steps []plan.Step) {
	if len(kept) > 0 {
		return append(steps, oam.ResourceTrackerKind.Patch(tracker, withEntries(tracker, kept)).Because(ReasonTracked, "keep only the objects that outlive their revision").InLane(laneTrackers))
	}
	if step, needed := oam.ResourceTrackerKind.RemoveFinalizer(tracker, kubeVelaTrackerFinalizer); needed {
		steps = append(steps, step.InLane(laneTrackers))
	}
	if tracker.DeletionTimestamp == nil {
		steps = append(steps, oam.ResourceTrackerKind.Delete(tracker).Because(ReasonTracked, "it tracks nothing any more").InLane(laneTrackers))
	}
	return steps
}
