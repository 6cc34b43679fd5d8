package application

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

const versionedTracker = "versioned"

// trackers is the Application's ResourceTrackers, and what this pass adds to the current one.
//
// An entry is written before its object, so that nothing is ever left untracked. Its
// manifest is always the last one known to be applied, because the next three-way
// merge starts from it: the entry of an existing object gets the new manifest only
// after the object has.
type trackers struct {
	// all is in the order in which they were read.
	all []*oam.ResourceTracker
	// current is the latest revision's, or nil. older is newest first.
	current *oam.ResourceTracker
	older   []*oam.ResourceTracker

	// entries is what the current tracker must hold before objects are written.
	entries []oam.ManagedResource
	index   map[plan.Ref]int
	// applied holds, by index, the manifests to record after that.
	applied map[int]*runtime.RawExtension
	// dropped lists the entries to take out then.
	dropped []oam.ClusterObjectReference
	// inherited holds each object's manifest in the newest of the older trackers that has it.
	inherited map[plan.Ref]*runtime.RawExtension
}

// identity leaves out the version, under any of which an object is the same.
func identity(ref plan.Ref) plan.Ref {
	ref.GVK.Version = ""
	return ref
}

// member returns a cluster's name as a [plan.Ref] has it.
func member(cluster string) string {
	if cluster == LocalCluster {
		return ""
	}
	return cluster
}

func refOf(reference oam.ClusterObjectReference) plan.Ref {
	return plan.Ref{Cluster: member(reference.Cluster), GVK: reference.GroupVersionKind(), Namespace: reference.Namespace, Name: reference.Name}
}

func referenceTo(ref plan.Ref) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: ref.GVK.GroupVersion().String(), Kind: ref.GVK.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

func isWorkload(entry oam.ManagedResource) bool {
	return entry.Component != "" && entry.Trait == "" && entry.Creator != oam.PolicyResourceCreator
}

func (p *pass) ownerLabels() labels.Set {
	return labels.Set{oam.AppNameLabel: p.app.Name, oam.AppNamespaceLabel: p.app.Namespace}
}

func (p *pass) listTrackers(fresh bool) ([]*oam.ResourceTracker, error) {
	return oam.ResourceTrackerKind.List(p.ctx, p.reader, plan.Query{Labels: labels.SelectorFromSet(p.ownerLabels()), Fresh: fresh})
}

func (p *pass) trackerName() string { return p.release.Name + "-" + p.app.Namespace }

func (p *pass) revisionOf(tracker *oam.ResourceTracker) string {
	return strings.TrimSuffix(tracker.Name, "-"+p.app.Namespace)
}

// readTrackers counts all trackers as older while the Application is being deleted.
func (p *pass) readTrackers() error {
	all, err := p.listTrackers(false)
	t := &trackers{all: all, index: map[plan.Ref]int{}, applied: map[int]*runtime.RawExtension{}, inherited: map[plan.Ref]*runtime.RawExtension{}}
	for _, tracker := range all {
		if p.release != nil && tracker.Name == p.trackerName() {
			t.current, t.entries = tracker, slices.Clone(tracker.Spec.ManagedResources)
		} else {
			t.older = append(t.older, tracker)
		}
	}
	slices.SortStableFunc(t.older, func(a, b *oam.ResourceTracker) int {
		return cmp.Compare(revisionNumber(p.revisionOf(b)), revisionNumber(p.revisionOf(a)))
	})
	for i, entry := range t.entries {
		t.index[identity(refOf(entry.ClusterObjectReference))] = i
	}
	for _, tracker := range slices.Backward(t.older) {
		for _, entry := range tracker.Spec.ManagedResources {
			t.inherited[identity(refOf(entry.ClusterObjectReference))] = entry.Data
		}
	}
	p.trackers = t
	return err
}

// lastApplied returns an object's last manifest, and whether the current tracker has the object.
func (t *trackers) lastApplied(id plan.Ref) (manifest *runtime.RawExtension, current bool) {
	if i, ok := t.index[id]; ok {
		return t.entries[i].Data, true
	}
	return t.inherited[id], false
}

// track records an object. With awaitWrite, its last manifest stays on record until the writes are done.
func (t *trackers) track(entry oam.ManagedResource, awaitWrite bool) {
	id, manifest := identity(refOf(entry.ClusterObjectReference)), entry.Data
	if awaitWrite {
		entry.Data, _ = t.lastApplied(id)
	}
	i, known := t.index[id]
	if !known {
		i = len(t.entries)
		t.index[id], t.entries = i, append(t.entries, entry)
	}
	t.entries[i] = entry
	if awaitWrite {
		t.applied[i] = manifest
	}
}

// trackerSteps returns the writes of the current tracker before and after those of its objects.
func (p *pass) trackerSteps() (intent, record []plan.Step) {
	t := p.trackers
	if t == nil || p.release == nil {
		return nil, nil
	}
	if p.status.ResourceTracker = nil; t.current == nil && len(t.entries) == 0 {
		return nil, nil
	}
	reference := referenceTo(oam.ResourceTrackerKind.Ref("", p.trackerName()))
	p.status.ResourceTracker = &reference

	var before, after plan.Plan
	var tracker *oam.ResourceTracker
	if t.current == nil {
		tracker = withEntries(p.newTracker(), t.entries)
		before.Add(oam.ResourceTrackerKind.Create(tracker).Because(ReasonTracked, "track the objects of %s before they are written", p.release.Name))
	} else {
		tracker = withEntries(t.current, t.entries)
		before.Add(oam.ResourceTrackerKind.Patch(t.current, tracker).Because(ReasonTracked, "update the list of tracked objects"))
	}
	if len(t.applied)+len(t.dropped) > 0 {
		entries := slices.Clone(t.entries)
		for i, manifest := range t.applied {
			entries[i].Data = manifest
		}
		entries = slices.DeleteFunc(entries, func(entry oam.ManagedResource) bool { return slices.Contains(t.dropped, entry.ClusterObjectReference) })
		after.Add(oam.ResourceTrackerKind.Patch(tracker, withEntries(tracker, entries)).Because(ReasonTracked, "record the manifests that were applied"))
	}
	return before.Steps, after.Steps
}

func (p *pass) newTracker() *oam.ResourceTracker {
	return &oam.ResourceTracker{
		ObjectMeta: metav1.ObjectMeta{Name: p.trackerName(), Labels: labels.Merge(p.ownerLabels(), labels.Set{oam.AppRevisionLabel: p.release.Name})},
		Spec:       oam.ResourceTrackerSpec{Type: versionedTracker, ApplicationGeneration: p.app.Generation},
	}
}

// withEntries returns a shallow copy.
func withEntries(tracker *oam.ResourceTracker, entries []oam.ManagedResource) *oam.ResourceTracker {
	changed := *tracker
	changed.Spec.ManagedResources = entries
	return &changed
}

func (t *trackers) newestFirst() []*oam.ResourceTracker {
	if t.current == nil {
		return t.older
	}
	return append([]*oam.ResourceTracker{t.current}, t.older...)
}
