package application

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// origin is who applies an object.
type origin struct {
	// actor words it for messages, as in "step web". Claims are told apart by it.
	actor   string
	creator oam.ResourceCreatorRole
	env     string
	// repairs treats a manifest that is on record as drift repair does.
	repairs bool
	// inBatches is set for the workload of a rollout, whose updates no policy may hold or replace.
	inBatches bool
	// onlyReads treats the object as a read-only policy does.
	onlyReads bool
	// once is set for a template, which gets no second look at an object that an old view showed as applied.
	once bool
}

// applier turns the manifests of one revision into writes and tracker entries.
type applier struct {
	view     *view
	out      *report
	release  *release
	trackers *trackers
	// rejected holds the server's answers to the writes of the plan before.
	rejected map[plan.Ref]error
	// claims holds the objects that unfinished steps applied in this pass.
	claims map[plan.Ref]claim
	// unwritten lists, by actor, the claimed objects that needed no write.
	unwritten map[string][]plan.Ref
	writes    []plan.Step
}

func newApplier(v *view, out *report, r *release, t *trackers, previous []plan.Result) *applier {
	a := &applier{view: v, out: out, release: r, trackers: t, rejected: map[plan.Ref]error{}, claims: map[plan.Ref]claim{}, unwritten: map[string][]plan.Ref{}}
	for _, result := range previous {
		if result.Outcome == plan.Refused || result.Outcome == plan.Failed {
			a.rejected[identity(result.Step.Ref)] = result.Err
		}
	}
	return a
}

// claim keeps two unfinished steps from writing one object by turns, without end.
type claim struct {
	actor    string
	manifest []byte
	settled  *unstructured.Unstructured
}

// change is what applying one manifest would do.
type change struct {
	ref plan.Ref
	// manifest has a Secret's values, which entry has not.
	manifest []byte
	entry    oam.ManagedResource
	// settled is the live object, if it has the manifest already.
	settled *unstructured.Unstructured
	write   *plan.Step
	// supersedes says that the write replaces another manifest, in an object that exists.
	supersedes bool
	// postponed says that the object of another manifest is in the way for now, and is to go.
	postponed bool
	// gone says that a Job or Pod was created from this manifest, and is there no more.
	gone bool
	// run is what must be on record before write, for a Job or Pod.
	run apply.Run
	// untracked says that the object is only read, and was never the Application's.
	untracked bool
	// shared says that the object was applied earlier in this pass.
	shared bool
	// blocked is how the step stands if the object cannot be applied now.
	blocked *workflow.StepResult
}

func (c change) blockedBy(result workflow.StepResult) change {
	result.On = c.ref
	c.blocked, c.settled = &result, nil
	return c
}

// outstanding reports whether the object has yet to get its manifest.
func (c change) outstanding() bool {
	return c.settled == nil && (c.write != nil || c.shared || c.postponed)
}

// inspect works out a change, and plans nothing.
func (a *applier) inspect(from origin, ref plan.Ref, manifest *unstructured.Unstructured) (change, error) {
	data, err := canonical(manifest.Object)
	if err != nil {
		return change{}, fmt.Errorf("encode %s: %w", ref, err)
	}
	about := subjectOf(manifest)
	c := change{ref: ref, manifest: data, entry: oam.ManagedResource{
		ClusterObjectReference: oam.ClusterObjectReference{Cluster: ref.Cluster, Creator: from.creator, ObjectReference: referenceTo(ref)},
		Component:              about.labels[oam.ComponentLabel], Trait: about.labels[oam.TraitTypeLabel], Env: from.env,
		Data: &runtime.RawExtension{Raw: data}, SkipGC: retentionOf(a.release.policies, about).orphan,
	}}
	if earlier, claimed := a.claims[identity(ref)]; claimed {
		return a.share(c, from, earlier), nil
	}
	if refused, err := a.view.checkReach(ref); err != nil || refused != nil {
		return c.blockedBy(ptr.Deref(refused, workflow.StepResult{})), err
	}
	if from.once || a.trackers.doubtsCache(ref) {
		if _, err := a.view.fresh(ref); err != nil {
			return c, err
		}
	}
	c, err = a.compare(c, from, about)
	if err != nil || c.write == nil {
		return c, err
	}
	if refused, err := a.view.checkWrite(*c.write); err != nil || refused != nil {
		return c.blockedBy(ptr.Deref(refused, workflow.StepResult{})), err
	}
	if cause := a.rejected[identity(ref)]; cause != nil {
		return c.blockedBy(workflow.Retry("%s cannot be written: %v", ref, cause)), nil
	}
	return c, nil
}

func (a *applier) share(c change, from origin, earlier claim) change {
	c.shared, c.settled = true, earlier.settled
	switch {
	case bytes.Equal(earlier.manifest, c.manifest):
	case earlier.actor == from.actor || from.creator == oam.WorkflowResourceCreator && earlier.actor == policyActor:
		a.out.warn(ReasonRenderedTwice, "%s is rendered in two ways; the first, by %s, is applied", c.ref, earlier.actor)
	default:
		return c.blockedBy(workflow.Wait("%s is still being applied by %s", c.ref, earlier.actor))
	}
	return c
}

// compare completes a change from the live object and its last manifest.
func (a *applier) compare(c change, from origin, about subject) (change, error) {
	in, onRecord, err := a.inputFor(c, about)
	if err != nil {
		return c, err
	}
	c.entry.Data = redacted(c.entry)
	if onRecord {
		c.entry.Data, _ = a.trackers.lastApplied(identity(c.ref))
	}
	switch policies := a.release.policies; {
	case from.onlyReads || selects[readOnly](policies, about):
		return a.onlyRead(c, in.Live), nil
	case in.Claim != apply.Owned && mayJoin(policies, about, in.Live):
		if c.write = join(a.view.ref, c.ref, in.Live); c.write == nil {
			c.settled = in.Live
		}
		return c, nil
	case selects[sharedResource](policies, about):
		addSharer(in.Manifest, in.Live, a.view.ref)
	}
	return a.settle(c, from, in, onRecord)
}

// onlyRead completes the change of an object that is never written. If it is the
// Application's own it stays tracked, or it would be garbage.
func (a *applier) onlyRead(c change, live *unstructured.Unstructured) change {
	if live == nil {
		return c.blockedBy(workflow.Wait("%s is read-only, and does not exist yet", c.ref))
	}
	c.settled, c.untracked = live, ownerOf(live) != a.view.ref
	if last, _ := a.trackers.lastApplied(identity(c.ref)); last != nil {
		c.entry.Data = last
	}
	return c
}

// settle completes the change of an object that the Application means to write.
func (a *applier) settle(c change, from origin, in apply.Input, onRecord bool) (change, error) {
	// A Job that is being cleaned up still shows its outcome.
	ending := onRecord && in.Claim == apply.Owned && a.hasRun(c.ref, in.Manifest)
	policies := a.release.policies
	if from.inBatches || onRecord && from.repairs {
		policies = nil
	}
	result, err := decideUpdate(policies, in, !onRecord)
	c.run = result.Run
	switch {
	case err != nil:
		return c, err
	case result.Outcome == apply.Terminating && !ending:
		return c.blockedBy(workflow.Wait("%s %s", c.ref, result.Why)), nil
	case result.Outcome == apply.NotOwned && ownerOf(in.Live).Name == "":
		return c.blockedBy(workflow.Retry("%s exists and belongs to no Application; delete it, or add a take-over policy", c.ref)), nil
	case result.Outcome == apply.NotOwned:
		return c.blockedBy(workflow.Retry("%s belongs to %s; to share it, give both a shared-resource policy", c.ref, ownerOf(in.Live))), nil
	case result.Outcome == apply.Unconfirmed:
		// It has had its turn in this run, so that a restart gives it another.
		a.out.noteApplied(c.entry)
		held := workflow.Wait("%s %s, or remove status.workflow", c.ref, result.Why)
		held.Reason = plan.ReasonRunUnconfirmed
		return c.blockedBy(held), nil
	case result.Outcome == apply.Finished:
		c.settled, c.gone = standIn(in.Manifest, result.Run), true
		return c, nil
	case onRecord && from.repairs:
		c.settled = in.Live
		c.write, err = repair(a.out, a.release, in)
		return c, err
	case result.Outcome == apply.Starting && !onRecord:
		c.write, c.postponed = result.Upkeep, true
		return c, nil
	case result.Step != nil:
		c.write = ptr.To(result.Step.Because(ReasonApplied, "applied by %s of %s", from.actor, a.release.Name))
		c.supersedes, c.postponed = in.Live != nil && !onRecord, result.Outcome == apply.Replace
	}
	// An object that was given this manifest counts as applied even if it differs.
	// Otherwise one field that the server drops or changes would hold the step for ever.
	if c.write == nil || onRecord && in.Claim == apply.Owned {
		c.settled = in.Live
	}
	return c, nil
}

// inputFor also reports whether the current tracker has this very manifest.
func (a *applier) inputFor(c change, about subject) (in apply.Input, onRecord bool, err error) {
	live, err := a.view.live(c.ref)
	if err != nil {
		return in, false, err
	}
	id := identity(c.ref)
	record, current := a.trackers.lastApplied(id)
	in = apply.Input{Cluster: c.ref.Cluster, Manifest: manifestOf(c.entry.Data), Last: manifestOf(record).Object, Live: live, Claim: a.claimTo(live, about)}
	in.Run, in.Now = a.runInput(c.ref, in.Manifest, live), a.out.now
	if holdsSecret(c.entry) {
		err = a.trackers.secrets.read(a.view)
		last := a.trackers.secrets.manifest(oam.ManagedResource{ClusterObjectReference: c.entry.ClusterObjectReference, Data: record})
		in.Changed = last == nil || !threeway.Equal(last.Object, in.Manifest.Object)
		if last != nil {
			in.Last = last.Object // The merge tells items of a list apart by their values.
		}
		return in, current && !in.Changed, err
	}
	return in, current && threeway.Equal(in.Last, in.Manifest.Object), nil
}

func (a *applier) claimTo(live *unstructured.Unstructured, about subject) apply.Claim {
	switch {
	case live == nil || ownerOf(live) == a.view.ref:
		return apply.Owned
	case ownerOf(live).Name == "" && selects[takeOver](a.release.policies, about):
		return apply.Adoptable
	}
	return apply.Foreign
}

// ownerOf returns the Application that an object's labels name.
func ownerOf(obj metav1.Object) plan.Ref {
	labels := obj.GetLabels()
	return oam.ApplicationKind.Ref(labels[oam.AppNamespaceLabel], labels[oam.AppNameLabel])
}

// apply plans all of the changes, or none if one is blocked. It returns how the step then stands.
func (a *applier) apply(from origin, changes ...change) *workflow.StepResult {
	for _, c := range changes {
		if c.blocked != nil {
			return c.blocked
		}
	}
	for _, c := range changes {
		id := identity(c.ref)
		if _, claimed := a.claims[id]; c.shared || c.untracked || claimed {
			continue
		}
		a.claims[id] = claim{actor: from.actor, manifest: c.manifest, settled: c.settled}
		a.track(c)
		a.out.noteApplied(c.entry)
		if c.write != nil {
			a.writes = append(a.writes, *c.write)
		} else {
			a.unwritten[from.actor] = append(a.unwritten[from.actor], id)
		}
	}
	return nil
}

func (a *applier) track(c change) {
	t := a.trackers
	if holdsSecret(c.entry) {
		t.secrets.data[secretKey(c.ref)] = c.manifest
	}
	if c.postponed {
		c.entry.Data, _ = t.lastApplied(identity(c.ref))
	}
	t.track(c.entry, c.supersedes && !c.postponed)
	if c.write != nil && c.write.Verb == plan.Create {
		t.runs.Set(c.ref, apply.Run{Creating: c.run.Creating, Until: c.run.Until, Retry: c.run.Retry})
		t.starting.Insert(identity(c.ref))
	}
}

// releaseClaims lets later steps of this pass change what a finished one applied,
// unless the pass writes it already.
func (a *applier) releaseClaims(actor string) {
	for _, id := range a.unwritten[actor] {
		delete(a.claims, id)
	}
}

// discard takes back the objects that this pass meant to apply.
func (a *applier) discard() {
	a.writes = nil
	a.trackers.reset()
	a.trackers.secrets = secretStore{}
	untracked := func(applied oam.ClusterObjectReference) bool {
		_, tracked := a.trackers.index[identity(refOf(applied))]
		return !tracked
	}
	status := &a.out.status
	status.AppliedResources = slices.DeleteFunc(status.AppliedResources, untracked)
	status.Components = slices.DeleteFunc(status.Components, func(workload corev1.ObjectReference) bool {
		return untracked(oam.ClusterObjectReference{ObjectReference: workload})
	})
}

// retryIfRejected has a write that the server refused tried again, where no step's retries see to that.
func (a *applier) retryIfRejected() {
	if len(a.rejected) > 0 {
		a.out.plan.WakeBy(a.out.now.Add(time.Minute))
	}
}
