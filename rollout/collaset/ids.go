package collaset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// maxContextBytes leaves room below etcd's 1.5 MiB for metadata and for the marks
// that entries gain on the way.
const maxContextBytes = 1200 << 10

// maxStoredContextBytes leaves room only for metadata.
const maxStoredContextBytes = 1520 << 10

// ids is the set's share of its ResourceContext.
type ids struct {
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
	// nextReplacement is where the search for the ID of a replacing update goes on.
	nextReplacement int
	// room is how many more IDs fit, once reserve has worked it out.
	room *int
}

func (s *pass) readIDs() {
	s.context = get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName()})
	if s.context == nil && len(s.pods) > 0 {
		s.context = get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName(), Fresh: true})
	}
	var entries []kusion.ContextDetail
	if s.context != nil {
		entries = s.context.Spec.Contexts
	}
	s.byID = make(map[int]*unit, len(entries))
	spellings := podrecord.Spellings{}
	for _, entry := range entries {
		if _, repeated := s.byID[entry.ID]; entry.Data[keyOwner] != s.set.Name || entry.ID < 0 || repeated {
			s.others = append(s.others, entry)
			if !repeated {
				s.byID[entry.ID] = nil
			}
			continue
		}
		u := &unit{id: entry.ID, data: entry.Data, spellings: spellings}
		s.units, s.byID[u.id] = append(s.units, u), u
	}
	slices.SortFunc(s.units, byID)
}

func byID(a, b *unit) int { return cmp.Compare(a.id, b.id) }

func (s *pass) isFree(id int) bool {
	_, used := s.byID[id]
	return !used
}

// allocate gives the set the lowest free ID.
func (s *pass) allocate() *unit { return s.claimID(s.lowestFree()) }

func (s *pass) lowestFree() int {
	for !s.isFree(s.lowest) {
		s.lowest++
	}
	return s.lowest
}

func (s *pass) claimID(id int) *unit {
	u := &unit{id: id, data: map[string]string{keyOwner: s.set.Name}, edited: true, isNew: true}
	s.units, s.byID[id] = append(s.units, u), u
	return u
}

// release frees the IDs that drop selects.
func (s *pass) release(drop func(*unit) bool) {
	s.units = slices.DeleteFunc(s.units, func(u *unit) bool {
		if !drop(u) {
			return false
		}
		delete(s.byID, u.id)
		s.lowest, s.released = min(s.lowest, u.id), append(s.released, u.idText())
		return true
	})
}

// reserve reports whether the context could be stored with that many more IDs, and
// if so sets their room aside. It also returns how many there was room for.
func (s *pass) reserve(more int) (ok bool, room int) {
	if s.room == nil {
		used := 0
		for _, entry := range s.others {
			used += entrySize(entry.Data)
		}
		each := entrySize(map[string]string{keyOwner: s.set.Name, keyRevision: s.history.Updated, keyPodName: s.set.Name + "-12345", keyJustCreated: "true"})
		for _, u := range s.units {
			size := entrySize(u.data)
			used, each = used+size, max(each, size)
		}
		s.room = ptr.To(max((maxContextBytes-used)/each, 0))
	}
	if room = *s.room; more <= room {
		*s.room -= more
	}
	return more <= room, room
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

// overflows reports whether the entries have grown past what can be stored. Room is
// reserved for IDs and decorations, but not for marking every entry at once.
func (s *pass) overflows() bool {
	if s.context == nil || !slices.ContainsFunc(s.units, func(u *unit) bool { return u.edited }) {
		return false
	}
	size, stored := 0, 0
	for _, entry := range s.others {
		size += entrySize(entry.Data)
	}
	for _, u := range s.units {
		size += entrySize(u.data)
	}
	if size <= maxStoredContextBytes {
		return false
	}
	for _, entry := range s.context.Spec.Contexts {
		stored += entrySize(entry.Data)
	}
	return size > stored
}

// contextWrite returns the steps that store the entries, if they changed.
func (s *pass) contextWrite() []plan.Step {
	var added, edited []string
	for _, u := range s.units {
		if u.isNew {
			added = append(added, u.idText())
		} else if u.edited {
			edited = append(edited, u.idText())
		}
	}
	var changes []string
	for i, ids := range [][]string{added, edited, s.released} {
		if len(ids) > 0 {
			changes = append(changes, fmt.Sprintf("%s ID %s", []string{"allocate", "update", "release"}[i], brief.List(ids)))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	entries := slices.Grow(slices.Clone(s.others), len(s.units))
	for _, u := range s.units {
		entries = append(entries, kusion.ContextDetail{ID: u.id, Data: u.data})
	}
	slices.SortStableFunc(entries, func(a, b kusion.ContextDetail) int { return cmp.Compare(a.ID, b.ID) })

	var step plan.Step
	if s.context == nil {
		step = kusion.ResourceContextKind.Create(&kusion.ResourceContext{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.set.Namespace, Name: s.set.ContextName()},
			Spec:       kusion.ResourceContextSpec{Contexts: entries},
		})
	} else {
		step = storeEntries(s.context, entries)
	}
	// Edits may cancel out, and the step must then still be the plan's fence.
	return append(s.view.Guard(step), step.AsFence().Because(ReasonIDsRecorded, "%s", strings.Join(changes, "; ")))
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

// contextFence returns the step that fails if the context has changed. A missing
// context cannot be fenced, so its absence is confirmed instead.
func (s *pass) contextFence() []plan.Step {
	context := s.context
	if context == nil {
		if context = get(s, kusion.ResourceContextKind, plan.Query{Name: s.set.ContextName(), Fresh: true}); context == nil {
			return nil
		}
		// The view is behind. Creating what exists is Stale, which stops the plan.
		missed := &kusion.ResourceContext{ObjectMeta: metav1.ObjectMeta{Namespace: context.Namespace, Name: context.Name}, Spec: context.Spec}
		return []plan.Step{kusion.ResourceContextKind.Create(missed).Because(plan.ReasonFence, "make sure that the IDs are current")}
	}
	return []plan.Step{kusion.ResourceContextKind.Patch(context, context).AsFence().Because(plan.ReasonFence, "make sure that the IDs are current")}
}
