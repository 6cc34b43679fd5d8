package collaset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// How far new IDs, and then decoration records, may grow a context. The rest is
// for the marks that entries gain on the way.
const (
	maxContextBytes          = maxDecoratedContextBytes - 200<<10
	maxDecoratedContextBytes = status.MaxObjectBytes - 72<<10
)

// idTable is the set's share of its ResourceContext.
type idTable struct {
	set       *kusion.CollaSet
	spellings podrecord.Spellings
	// context is the stored object, or nil.
	context *kusion.ResourceContext
	// others holds the entries of other owners.
	others []kusion.ContextDetail
	// units holds the set's IDs in rising order, but for those added in this pass.
	units []*unit
	// byID holds every ID in use; another owner's maps to nil.
	byID     map[int]*unit
	lowest   int // no ID below it is free
	released []string
	// room is how many more IDs fit, once reserve has worked it out.
	room *int
}

func readIDs(s *snapshot) *idTable {
	t := &idTable{set: s.set, spellings: podrecord.Spellings{}}
	t.context = get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName()})
	if t.context == nil && len(s.pods) > 0 {
		t.context = get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName(), Fresh: true})
	}
	var entries []kusion.ContextDetail
	if t.context != nil {
		entries = t.context.Spec.Contexts
	}
	t.byID = make(map[int]*unit, len(entries))
	units := make([]unit, len(entries))
	for i, entry := range entries {
		if _, repeated := t.byID[entry.ID]; entry.Data[keyOwner] != s.set.Name || entry.ID < 0 || repeated {
			t.others = append(t.others, entry)
			if !repeated {
				t.byID[entry.ID] = nil
			}
			continue
		}
		u := &units[i]
		u.id, u.data, u.spellings = entry.ID, entry.Data, t.spellings
		t.units, t.byID[u.id] = append(t.units, u), u
	}
	slices.SortFunc(t.units, byID)
	return t
}

func byID(a, b *unit) int { return cmp.Compare(a.id, b.id) }

func (t *idTable) isFree(id int) bool {
	_, used := t.byID[id]
	return !used
}

// named returns the set's unit with this ID, or nil.
func (t *idTable) named(text string) *unit {
	if id, ok := parseID(text); ok {
		return t.byID[id]
	}
	return nil
}

func (t *idTable) labelledUnit(pod *corev1.Pod) *unit {
	return t.named(pod.Labels[kusion.PodInstanceIDLabelKey])
}

// allocate gives the set the lowest free ID.
func (t *idTable) allocate() *unit { return t.claimID(t.lowestFree()) }

func (t *idTable) lowestFree() int {
	for !t.isFree(t.lowest) {
		t.lowest++
	}
	return t.lowest
}

func (t *idTable) claimID(id int) *unit {
	u := &unit{id: id, data: map[string]string{keyOwner: t.set.Name}, edited: true, isNew: true, spellings: t.spellings}
	t.units, t.byID[id] = append(t.units, u), u
	return u
}

// release frees the IDs that drop selects.
func (t *idTable) release(drop func(*unit) bool) {
	t.units = slices.DeleteFunc(t.units, func(u *unit) bool {
		if !drop(u) {
			return false
		}
		delete(t.byID, u.id)
		t.lowest, t.released = min(t.lowest, u.id), append(t.released, u.idText())
		return true
	})
}

// reserve reports whether the context could be stored with that many more IDs, and
// if so sets their room aside. It also returns how many there was room for.
func (t *idTable) reserve(more int, revision string) (ok bool, room int) {
	if t.room == nil {
		each := entrySize(map[string]string{keyOwner: t.set.Name, keyRevision: revision, keyPodName: t.set.Name + "-12345", keyJustCreated: "true"})
		for _, u := range t.units {
			each = max(each, entrySize(u.data))
		}
		t.room = ptr.To(max((maxContextBytes-t.size())/each, 0))
	}
	room = *t.room
	if more <= room {
		*t.room -= more
	}
	return more <= room, room
}

// size is the length of all entries as JSON.
func (t *idTable) size() (size int) {
	for _, entry := range t.others {
		size += entrySize(entry.Data)
	}
	for _, u := range t.units {
		size += entrySize(u.data)
	}
	return size
}

// entrySize is the length of an entry as JSON.
func entrySize(data map[string]string) int {
	size := len(`{"id":10000,"data":{}},`)
	for key, value := range data {
		size += pairSize(key, value)
	}
	return size
}

func pairSize(key, value string) int {
	return len(`"":"",`) + len(key) + len(value) + strings.Count(value, `"`)
}

// contextWrite returns the steps that store the entries, if they changed.
func (t *idTable) contextWrite(decorations *decorate.View) []plan.Step {
	var added, edited []string
	for _, u := range t.units {
		if u.isNew {
			added = append(added, u.idText())
		} else if u.edited {
			edited = append(edited, u.idText())
		}
	}
	var changes []string
	for i, ids := range [][]string{added, edited, t.released} {
		if len(ids) > 0 {
			changes = append(changes, fmt.Sprintf("%s ID %s", []string{"allocate", "update", "release"}[i], brief.List(ids)))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	entries := slices.Grow(slices.Clone(t.others), len(t.units))
	for _, u := range t.units {
		entries = append(entries, kusion.ContextDetail{ID: u.id, Data: u.data})
	}
	slices.SortStableFunc(entries, func(a, b kusion.ContextDetail) int { return cmp.Compare(a.ID, b.ID) })

	var step plan.Step
	if t.context == nil {
		step = kusion.ResourceContextKind.Create(&kusion.ResourceContext{
			ObjectMeta: metav1.ObjectMeta{Namespace: t.set.Namespace, Name: t.set.ContextName()},
			Spec:       kusion.ResourceContextSpec{Contexts: entries},
		})
	} else {
		step = storeEntries(t.context, entries)
	}
	// Edits may cancel out, and the step must then still be the plan's fence.
	return append(decorations.Guard(step), step.AsFence().Because(ReasonIDsRecorded, "%s", strings.Join(changes, "; ")))
}

// storeEntries returns the step that leaves a context with these entries. One with
// none is deleted.
func storeEntries(context *kusion.ResourceContext, entries []kusion.ContextDetail) plan.Step {
	if len(entries) == 0 {
		return kusion.ResourceContextKind.Delete(context)
	}
	after := *context
	after.Spec.Contexts = entries
	return kusion.ResourceContextKind.Patch(context, &after)
}

func (t *idTable) outgrowsContext(units []*unit) bool {
	size := 0
	for _, u := range units {
		if u.want.Pending == nil {
			size += recordSize(u.want.Staying) - recordSize(u.data[keyDecorations])
		}
	}
	if size <= 0 {
		return false
	}
	size += t.size()
	for _, u := range t.units {
		if u.data[keyPodName] == "" {
			size += pairSize(keyPodName, t.set.Name+"-12345")
		}
	}
	return size > maxDecoratedContextBytes
}

func recordSize(text string) int {
	if text == "" {
		return 0
	}
	return pairSize(keyDecorations, text)
}

// contextFence returns the step that fails if the context has changed. A missing
// context cannot be fenced, so its absence is confirmed instead.
func contextFence(s *snapshot, context *kusion.ResourceContext) []plan.Step {
	if context == nil {
		context = get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName(), Fresh: true})
		if context == nil {
			return nil
		}
		// The view is behind. Creating what exists is Stale, which stops the plan.
		missed := &kusion.ResourceContext{ObjectMeta: metav1.ObjectMeta{Namespace: context.Namespace, Name: context.Name}, Spec: context.Spec}
		return []plan.Step{kusion.ResourceContextKind.Create(missed).Because(plan.ReasonFence, "make sure that the IDs are current")}
	}
	return []plan.Step{kusion.ResourceContextKind.Patch(context, context).AsFence().Because(plan.ReasonFence, "make sure that the IDs are current")}
}
