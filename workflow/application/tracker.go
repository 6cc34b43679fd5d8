package application

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/planner/apply"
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
	app *oam.Application
	// revision names the latest. It is empty while the Application is being deleted.
	revision string
	// all is in the order in which they were read.
	all []*oam.ResourceTracker
	// current is the latest revision's, or nil. older is newest first.
	current *oam.ResourceTracker
	older   []*oam.ResourceTracker
	// newName is that of a current tracker that does not exist yet.
	newName string

	// entries is what the current tracker must hold before objects are written.
	entries []oam.ManagedResource
	index   map[plan.Ref]int
	// applied holds, by index, the manifests to record after that.
	applied map[int]*runtime.RawExtension
	// dropped lists the entries to take out then.
	dropped []oam.ClusterObjectReference
	// inherited holds each object's manifest in the newest of the older trackers that has it.
	inherited map[plan.Ref]*runtime.RawExtension
	// runs is the record of Jobs and Pods, which the newest tracker holds for all.
	runs apply.Runs
	// finalRuns replaces it once the objects and the status are written.
	finalRuns apply.Runs
	// starting holds the objects that this pass creates.
	starting sets.Set[plan.Ref]
	// secrets has been read if a tracker has a Secret.
	secrets secretStore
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

func ownerLabels(app *oam.Application) labels.Set {
	return labels.Set{oam.AppNameLabel: app.Name, oam.AppNamespaceLabel: app.Namespace}
}

func (v *view) listTrackers(fresh bool) ([]*oam.ResourceTracker, error) {
	return oam.ResourceTrackerKind.List(v.ctx, v.reader, plan.Query{Labels: labels.SelectorFromSet(ownerLabels(v.app)), Fresh: fresh})
}

func (t *trackers) revisionOf(tracker *oam.ResourceTracker) string {
	if revision, found := strings.CutSuffix(tracker.Name, t.secondSuffix()); found {
		return revision
	}
	return strings.TrimSuffix(tracker.Name, "-"+t.app.Namespace)
}

// secondSuffix ends a tracker's name if the usual one is another namespace's, as
// a-v1-b-v1-c can be that of a-v1 in b-v1-c or of a-v1-b-v1 in c. A namespace's name
// has no dot, so nobody else can take this one.
func (t *trackers) secondSuffix() string { return "." + t.app.Namespace + ".tracker" }

// chooseName names the current tracker, if this pass creates it.
func (t *trackers) chooseName(v *view) error {
	if !t.creates() {
		return nil
	}
	t.newName = t.revision + "-" + t.app.Namespace
	other, found, err := oam.ResourceTrackerKind.GetFresh(v.ctx, v.reader, "", t.newName)
	if found && ownerOf(other) != v.ref {
		t.newName = t.revision + t.secondSuffix()
	}
	return err
}

func (t *trackers) creates() bool {
	return t.current == nil && (len(t.entries) > 0 || !maps.Equal(t.runs, t.storedRuns()) || !maps.Equal(t.finalRuns, t.runs))
}

// readTrackers counts all trackers as older if latest is nil.
func readTrackers(v *view, latest *release, fresh bool) (*trackers, error) {
	all, err := v.listTrackers(fresh)
	if err != nil {
		return nil, err
	}
	t := &trackers{app: v.app, all: all, inherited: map[plan.Ref]*runtime.RawExtension{}}
	if latest != nil {
		t.revision = latest.Name
	}
	for _, tracker := range all {
		if t.revisionOf(tracker) == t.revision {
			t.current = tracker
		} else {
			t.older = append(t.older, tracker)
		}
	}
	slices.SortStableFunc(t.older, func(a, b *oam.ResourceTracker) int {
		return cmp.Compare(revisionNumber(t.revisionOf(b)), revisionNumber(t.revisionOf(a)))
	})
	for _, tracker := range slices.Backward(t.older) {
		for _, entry := range tracker.Spec.ManagedResources {
			t.inherited[identity(refOf(entry.ClusterObjectReference))] = entry.Data
		}
	}
	t.reset()
	for range t.newestEntries(holdsSecret) {
		return t, t.secrets.read(v)
	}
	return t, nil
}

// reset forgets what this pass has added.
func (t *trackers) reset() {
	t.entries, t.index, t.applied = nil, map[plan.Ref]int{}, map[int]*runtime.RawExtension{}
	t.runs, t.starting = t.storedRuns(), sets.New[plan.Ref]()
	if t.current != nil {
		t.entries = slices.Clone(t.current.Spec.ManagedResources)
	}
	for i, entry := range t.entries {
		t.index[identity(refOf(entry.ClusterObjectReference))] = i
	}
}

func (t *trackers) storedRuns() apply.Runs {
	if len(t.all) == 0 {
		return apply.Runs{}
	}
	return apply.RunsOf(t.newestFirst()[0])
}

// newestEntries yields each wanted object's entry in the newest tracker that has it.
func (t *trackers) newestEntries(wanted func(oam.ManagedResource) bool) iter.Seq[oam.ManagedResource] {
	return func(yield func(oam.ManagedResource) bool) {
		lists, seen := [][]oam.ManagedResource{t.entries}, sets.New[plan.Ref]()
		for _, tracker := range t.older {
			lists = append(lists, tracker.Spec.ManagedResources)
		}
		for _, entries := range lists {
			for _, entry := range entries {
				if !wanted(entry) || seen.Has(identity(refOf(entry.ClusterObjectReference))) {
					continue
				}
				seen.Insert(identity(refOf(entry.ClusterObjectReference)))
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// lastApplied returns an object's last manifest, and whether the current tracker has the object.
func (t *trackers) lastApplied(id plan.Ref) (manifest *runtime.RawExtension, current bool) {
	if i, ok := t.index[id]; ok {
		return t.entries[i].Data, true
	}
	return t.inherited[id], false
}

// entryOf returns an object's entry in the current tracker.
func (t *trackers) entryOf(ref plan.Ref) (entry oam.ManagedResource, found bool) {
	i, found := t.index[identity(ref)]
	if found {
		entry = t.entries[i]
	}
	return entry, found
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

// steps returns the writes of the current tracker before its objects', after them, and after
// the status. It names the tracker in the status.
func (t *trackers) steps(status *oam.AppStatus) (intent, record, final []plan.Step) {
	if t == nil || t.revision == "" {
		return nil, nil, nil
	}
	status.ResourceTracker = nil
	if t.current == nil && !t.creates() {
		return nil, nil, nil
	}
	var tracker *oam.ResourceTracker
	if t.current == nil {
		tracker = withEntries(t.newTracker(), t.entries)
		t.runs.Store(tracker)
		intent = append(intent, oam.ResourceTrackerKind.Create(tracker).Because(ReasonTracked, "track the objects of %s before they are written", t.revision))
	} else {
		tracker = withEntries(t.current, t.entries)
		t.runs.Store(tracker)
		intent = append(intent, oam.ResourceTrackerKind.Patch(t.current, tracker).Because(ReasonTracked, "update the list of tracked objects"))
	}
	status.ResourceTracker = ptr.To(referenceTo(oam.ResourceTrackerKind.RefOf(tracker)))
	if len(t.applied)+len(t.dropped) > 0 {
		entries := slices.Clone(t.entries)
		for i, manifest := range t.applied {
			entries[i].Data = manifest
		}
		entries = slices.DeleteFunc(entries, func(entry oam.ManagedResource) bool { return slices.Contains(t.dropped, entry.ClusterObjectReference) })
		before := tracker
		tracker = withEntries(before, entries)
		record = append(record, oam.ResourceTrackerKind.Patch(before, tracker).Because(ReasonTracked, "record the manifests that were applied"))
	}
	if !maps.Equal(t.finalRuns, t.runs) {
		after := *tracker
		t.finalRuns.Store(&after)
		final = append(final, oam.ResourceTrackerKind.Patch(tracker, &after).Because(ReasonTracked, "so that no Job or Pod runs twice"))
	}
	return intent, record, final
}

func (t *trackers) newTracker() *oam.ResourceTracker {
	return &oam.ResourceTracker{
		ObjectMeta: metav1.ObjectMeta{Name: t.newName, Labels: labels.Merge(ownerLabels(t.app), labels.Set{oam.AppRevisionLabel: t.revision})},
		Spec:       oam.ResourceTrackerSpec{Type: versionedTracker, ApplicationGeneration: t.app.Generation},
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
