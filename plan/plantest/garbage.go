package plantest

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
)

var propagationFinalizers = map[metav1.DeletionPropagation]string{
	metav1.DeletePropagationOrphan:     metav1.FinalizerOrphanDependents,
	metav1.DeletePropagationForeground: metav1.FinalizerDeleteDependents,
}

// garbage is the state of the garbage collector. An owner counts as gone only if
// it was deleted here: a snapshot often leaves owners out.
type garbage struct {
	gone sets.Set[types.UID]
	// toCheck may have lost an owner.
	toCheck sets.Set[*entry]
	// deleting wait for their dependents to be orphaned or deleted.
	deleting sets.Set[*entry]
}

func (s *store) noteRemoved(e *entry, forGood bool) {
	s.toCheck.Delete(e)
	s.deleting.Delete(e)
	if forGood {
		s.pinned.Delete(e.obj.GetUID())
		s.ownerGone(e.obj.GetUID())
	}
}

func (s *store) ownerGone(uid types.UID) {
	s.gone.Insert(uid)
	maps.Copy(s.toCheck, s.byOwner[uid])
}

func (s *store) noteStored(e *entry) {
	s.gone.Delete(e.obj.GetUID())
	if slices.ContainsFunc(e.obj.GetOwnerReferences(), s.isGone) {
		s.toCheck.Insert(e)
	}
	if e.obj.GetDeletionTimestamp() != nil && slices.ContainsFunc(e.obj.GetFinalizers(), isPropagation) {
		s.deleting.Insert(e)
	}
}

func (s *store) isGone(owner metav1.OwnerReference) bool { return s.gone.Has(owner.UID) }

func isPropagation(finalizer string) bool {
	return finalizer == metav1.FinalizerOrphanDependents || finalizer == metav1.FinalizerDeleteDependents
}

func sorted(set sets.Set[*entry]) []*entry {
	entries := set.UnsortedList()
	sortEntries(entries)
	return entries
}

// collectGarbage does one round of the collector's work in each cluster, and
// reports whether that changed anything.
func (c *Cluster) collectGarbage() (changed bool, err error) {
	if slices.Contains(c.options.Without, GarbageCollector) {
		return false, nil
	}
	for _, name := range slices.Sorted(maps.Keys(c.stores)) {
		s := c.stores[name]
		revision := s.revision
		for _, e := range sorted(s.deleting) {
			c.propagate(s, e)
		}
		for _, e := range sorted(s.toCheck) {
			s.toCheck.Delete(e)
			if kept := slices.DeleteFunc(slices.Clone(e.obj.GetOwnerReferences()), s.isGone); len(kept) > 0 {
				c.edit(s, e, func(obj plan.Object) { obj.SetOwnerReferences(kept) })
			} else if e.obj.GetDeletionTimestamp() == nil {
				if err := c.remove(e, nil, ""); err != nil {
					return false, err
				}
			}
		}
		changed = changed || s.revision != revision
	}
	return changed, nil
}

// propagate carries an orphaning or foreground deletion on to the dependents.
func (c *Cluster) propagate(s *store, owner *entry) {
	uid := owner.obj.GetUID()
	if slices.Contains(owner.obj.GetFinalizers(), metav1.FinalizerOrphanDependents) {
		for _, e := range sorted(s.byOwner[uid]) {
			kept := slices.DeleteFunc(slices.Clone(e.obj.GetOwnerReferences()), func(o metav1.OwnerReference) bool { return o.UID == uid })
			c.edit(s, e, func(obj plan.Object) { obj.SetOwnerReferences(kept) })
		}
	}
	if len(s.byOwner[uid]) > 0 {
		s.ownerGone(uid)
		return
	}
	c.edit(s, owner, func(obj plan.Object) {
		obj.SetFinalizers(slices.DeleteFunc(slices.Clone(obj.GetFinalizers()), isPropagation))
	})
}

// edit replaces metadata fields of an object, unless an earlier edit outdated the entry.
func (c *Cluster) edit(s *store, e *entry, change func(plan.Object)) {
	if s.get(e.ref) == e {
		next := shallowCopy(e.obj)
		change(next)
		c.replace(e, next)
	}
}
