package application

import (
	"bytes"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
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
}

// claim keeps two unfinished steps from writing one object by turns, without end.
type claim struct {
	actor    string
	manifest []byte
	settled  *unstructured.Unstructured
}

// change is what applying one manifest would do.
type change struct {
	ref   plan.Ref
	entry oam.ManagedResource
	// settled is the live object, if it has the manifest already.
	settled *unstructured.Unstructured
	write   *plan.Step
	// supersedes says that the write replaces another manifest, in an object that exists.
	supersedes bool
	// shared says that the object was applied earlier in this pass.
	shared bool
	// hindrance is how the step stands if the object cannot be applied now.
	hindrance *workflow.StepResult
}

func (c change) hindered(result workflow.StepResult) change {
	result.On = c.ref
	c.hindrance = &result
	return c
}

func subjectOf(manifest *unstructured.Unstructured) subject {
	return subject{kind: manifest.GetKind(), name: manifest.GetName(), labels: manifest.GetLabels()}
}

// ownerOf returns the Application that an object's labels name.
func ownerOf(obj *unstructured.Unstructured) (namespace, name string) {
	labels := obj.GetLabels()
	return labels[oam.AppNamespaceLabel], labels[oam.AppNameLabel]
}

func (p *pass) owns(obj *unstructured.Unstructured) bool {
	namespace, name := ownerOf(obj)
	return namespace == p.app.Namespace && name == p.app.Name
}

// inspect works out a change, and plans nothing.
func (p *pass) inspect(from origin, ref plan.Ref, manifest *unstructured.Unstructured) (change, error) {
	c := change{ref: ref}
	data, err := canonical(manifest.Object)
	if err != nil {
		return c, fmt.Errorf("encode %s: %w", ref, err)
	}
	about := subjectOf(manifest)
	c.entry = oam.ManagedResource{
		ClusterObjectReference: oam.ClusterObjectReference{Cluster: ref.Cluster, Creator: from.creator, ObjectReference: referenceTo(ref)},
		Component:              about.labels[oam.ComponentLabel], Trait: about.labels[oam.TraitTypeLabel], Env: from.env,
		Data: &runtime.RawExtension{Raw: data}, SkipGC: strategyFor(p.release.policies, about) == never,
	}
	if earlier, claimed := p.claims[identity(ref)]; claimed {
		return p.share(c, from, earlier), nil
	}
	live, err := p.live(ref)
	if err != nil {
		return c, err
	}
	if live != nil {
		if hindrance := p.mayWrite(ref, live, about); hindrance != nil {
			return c.hindered(*hindrance), nil
		}
	}
	if err := p.compare(&c, from, live); err != nil {
		return c, err
	}
	if cause := p.rejected[identity(ref)]; cause != nil && c.write != nil {
		return c.hindered(workflow.Retry("%s cannot be written: %v", ref, cause)), nil
	}
	return c, nil
}

func (p *pass) share(c change, from origin, earlier claim) change {
	c.shared, c.settled = true, earlier.settled
	switch {
	case bytes.Equal(earlier.manifest, c.entry.Data.Raw):
	case earlier.actor == from.actor || from.creator == oam.WorkflowResourceCreator && earlier.actor == policyActor:
		p.warn(ReasonRenderedTwice, "%s is rendered in two ways; the first, by %s, is applied", c.ref, earlier.actor)
	default:
		c.settled = nil
		return c.hindered(workflow.Wait("%s is still being applied by %s", c.ref, earlier.actor))
	}
	return c
}

// mayWrite returns what keeps the Application from writing an existing object, or nil.
func (p *pass) mayWrite(ref plan.Ref, live *unstructured.Unstructured, about subject) *workflow.StepResult {
	var result workflow.StepResult
	namespace, name := ownerOf(live)
	switch {
	case live.GetDeletionTimestamp() != nil:
		result = workflow.Wait("%s is being deleted, and is made again once it is gone", ref)
	case p.owns(live), name == "" && mayTakeOver(p.release.policies, about):
		return nil
	case name == "":
		result = workflow.Retry("%s exists and belongs to no Application; delete it, or add a take-over policy", ref)
	default:
		result = workflow.Retry("%s belongs to %s", ref, oam.ApplicationKind.Ref(namespace, name))
	}
	return &result
}

func (p *pass) compare(c *change, from origin, live *unstructured.Unstructured) error {
	tree, err := treeOf(c.entry.Data)
	if err != nil {
		return fmt.Errorf("decode %s: %w", c.ref, err)
	}
	manifest := &unstructured.Unstructured{Object: tree}
	record, current := p.trackers.lastApplied(identity(c.ref))
	// A record that cannot be read is no record: nothing is removed on its account.
	last, _ := treeOf(record)
	lastData, err := canonical(last)
	if err != nil {
		return fmt.Errorf("encode the record of %s: %w", c.ref, err)
	}
	onRecord := current && bytes.Equal(lastData, c.entry.Data.Raw)
	if onRecord {
		c.entry.Data = &runtime.RawExtension{Raw: record.Raw}
	}
	if onRecord && from.repairs {
		c.settled, c.write = live, p.repair(c.ref, manifest, live)
		return nil
	}
	if c.write = restore(c.ref, last, manifest, live); c.write != nil {
		*c.write = c.write.Because(ReasonApplied, "applied by %s of %s", from.actor, p.release.Name)
		c.supersedes = live != nil && !onRecord
	}
	// An object that was given this manifest counts as applied even if it differs.
	// Otherwise one field that the server drops or changes would hold the step for ever.
	if c.write == nil || onRecord && live != nil && p.owns(live) {
		c.settled = live
	}
	return nil
}

// restore returns the write that gives an object its manifest, or nil if it needs none.
func restore(ref plan.Ref, last map[string]any, manifest, live *unstructured.Unstructured) *plan.Step {
	var step plan.Step
	if live == nil {
		created := manifest.DeepCopy()
		delete(created.Object, "status")
		step = kindOf(ref).Create(created)
	} else if merged, changed := threeway.Merge(threeway.Restore, last, manifest.Object, live.Object); changed {
		step = kindOf(ref).Patch(live, &unstructured.Unstructured{Object: merged})
	} else {
		return nil
	}
	step.Lane = ref.String()
	return &step
}

// apply plans all of the changes, or none if one is hindered. It returns that hindrance.
func (p *pass) apply(from origin, changes ...change) *workflow.StepResult {
	for _, c := range changes {
		if c.hindrance != nil {
			return c.hindrance
		}
	}
	for _, c := range changes {
		id := identity(c.ref)
		if _, claimed := p.claims[id]; c.shared || claimed {
			continue
		}
		p.claims[id] = claim{actor: from.actor, manifest: c.entry.Data.Raw, settled: c.settled}
		p.trackers.track(c.entry, c.supersedes)
		p.noteApplied(c.entry)
		if c.write != nil {
			p.applies.Add(*c.write)
		} else {
			p.unwritten[from.actor] = append(p.unwritten[from.actor], id)
		}
	}
	return nil
}

// releaseClaims lets later steps of this pass change what a finished one applied,
// unless the pass writes it already.
func (p *pass) releaseClaims(actor string) {
	for _, id := range p.unwritten[actor] {
		delete(p.claims, id)
	}
}

// outstanding reports whether the object has yet to get its manifest.
func (c change) outstanding() bool { return c.settled == nil && (c.write != nil || c.shared) }
