package plantest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
)

// InputError is an object that [Cluster.Load], [Cluster.Apply] or
// [Cluster.Delete] refused. Those return one for each such object, joined.
type InputError struct {
	// Index is the object's place among the arguments.
	Index int
	Ref   plan.Ref
	Err   error
}

// Error names the object and what is wrong with it.
func (e *InputError) Error() string { return fmt.Sprintf("%s: %v", e.Ref, e.Err) }

// Unwrap returns the cause.
func (e *InputError) Unwrap() error { return e.Err }

// Load adds new objects, as from a snapshot: all of them or, if one is invalid,
// none. They keep their status, UID and timestamps. A missing UID, creation time,
// generation or namespace is filled in. A pod or claim with a status keeps it until
// its spec or a readiness gate changes.
func (c *Cluster) Load(objects ...plan.Object) error { return c.LoadInto("", objects...) }

// LoadInto is Load for a member cluster.
func (c *Cluster) LoadInto(cluster string, objects ...plan.Object) error {
	return load(c, cluster, objects, copyOf)
}

// LoadShared is Load without the copies, for a large snapshot. The cluster keeps the objects
// themselves, and fills them in even if it refuses one, so the caller must never change them
// afterwards. Objects of a Go type may share maps and lists with each other.
func (c *Cluster) LoadShared(objects ...plan.Object) error {
	return load(c, "", objects, func(obj plan.Object) plan.Object { return obj })
}

func load(c *Cluster, cluster string, objects []plan.Object, own func(plan.Object) plan.Object) error {
	return c.take(cluster, objects, func(ref plan.Ref, obj plan.Object, old *entry) (func(), error) {
		if old != nil {
			return nil, errors.New("it is loaded already")
		}
		return c.prepareLoad(ref, own(obj))
	})
}

func copyOf(obj plan.Object) plan.Object { return obj.DeepCopyObject().(plan.Object) }

// Apply loads each new object, and gives each existing one a JSON merge patch,
// status included: all of them or, if a result is invalid, none. A patch cannot
// unset a typed object's fields; [Edit] can.
func (c *Cluster) Apply(objects ...plan.Object) error {
	return c.take("", objects, func(ref plan.Ref, obj plan.Object, old *entry) (func(), error) {
		if old == nil {
			return c.prepareLoad(ref, copyOf(obj))
		}
		data, err := json.Marshal(obj)
		if err != nil {
			return nil, err
		}
		next, err := patch.Apply(old.obj, data, &unstructured.Unstructured{})
		if err != nil {
			return nil, err
		}
		return c.prepareUpdate(old, next)
	})
}

// Edit changes an object as a user would, status included. An invalid result, or
// a change to an immutable field, is an error and changes nothing. Only a pod may be
// changed in any way, so that a test can put it into any state.
func Edit[T plan.Object](c *Cluster, kind plan.Kind[T], namespace, name string, change func(T)) error {
	ref := kind.Ref(namespace, name)
	s, err := c.store(ref.Cluster)
	if err != nil {
		return err
	}
	old := s.get(ref)
	if old == nil {
		return &InputError{Ref: ref, Err: errNoSuchObject}
	}
	before, err := old.view(ref.GVK, kind.New())
	if err != nil {
		return err
	}
	next := before.DeepCopyObject().(T)
	change(next)
	commit, err := c.prepareUpdate(old, next)
	if err != nil {
		return &InputError{Ref: ref, Err: err}
	}
	commit()
	return nil
}

var errNoSuchObject = errors.New("there is no such object")

// Delete deletes the objects of these kinds and names as a user would, so
// finalizers hold them. It is an error, and deletes nothing, if one does not exist.
func (c *Cluster) Delete(objects ...plan.Object) error {
	return c.take("", objects, func(_ plan.Ref, _ plan.Object, old *entry) (func(), error) {
		if old == nil {
			return nil, errNoSuchObject
		}
		// The errors that remove can meet are ruled out here.
		_, err := podOf(old)
		if err == nil {
			_, err = c.needsProtection(old)
		}
		return func() { _ = c.remove(old, nil, "") }, err
	})
}

// take prepares a change for every object, and makes them only if all are good.
// It makes them in the order of their references, so input order leaves no trace.
func (c *Cluster) take(cluster string, objects []plan.Object, prepare func(plan.Ref, plan.Object, *entry) (func(), error)) error {
	s, err := c.store(cluster)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(objects, check.IsNil); i >= 0 {
		return &InputError{Index: i, Err: fmt.Errorf("object %d is nil", i)}
	}
	for _, obj := range objects {
		if c.kinds.define(c.kinds.kindOf(obj), obj) {
			c.kindsChanged()
		}
	}
	type change struct {
		ref    plan.Ref
		commit func()
	}
	changes := make([]change, 0, len(objects))
	var errs []error
	seen := make(sets.Set[plan.Ref], len(objects))
	for i, obj := range objects {
		ref := c.kinds.refOf(cluster, obj)
		var commit func()
		err := checkIdentity(ref, seen)
		if err == nil {
			commit, err = prepare(ref, obj, s.get(ref))
		}
		if err != nil {
			errs = append(errs, &InputError{Index: i, Ref: ref, Err: err})
		}
		changes = append(changes, change{ref, commit})
	}
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	slices.SortFunc(changes, func(a, b change) int { return a.ref.Compare(b.ref) })
	for _, change := range changes {
		change.commit()
	}
	return nil
}

func checkIdentity(ref plan.Ref, seen sets.Set[plan.Ref]) error {
	switch {
	case ref.GVK.Kind == "":
		return field.Required(field.NewPath("kind"), "state the object's kind")
	case ref.GVK.Version == "":
		return field.Required(field.NewPath("apiVersion"), `state it as "version" or "group/version"`)
	case ref.Name == "":
		return field.Required(field.NewPath("metadata", "name"), "give the object a name")
	}
	ref.GVK.Version = ""
	if seen.Has(ref) {
		return field.Invalid(field.NewPath("metadata", "name"), ref.Name, "this object is given twice; keep one")
	}
	seen.Insert(ref)
	return nil
}

// prepareLoad changes obj, and stores it.
func (c *Cluster) prepareLoad(ref plan.Ref, obj plan.Object) (commit func(), err error) {
	s := c.stores[ref.Cluster]
	obj.GetObjectKind().SetGroupVersionKind(ref.GVK)
	// A malformed field of a tree would be lost to the setters below.
	if _, err := c.kinds.typed(&entry{ref: ref, obj: obj}); err != nil {
		return nil, err
	}
	obj.SetNamespace(ref.Namespace)
	if obj.GetUID() == "" {
		obj.SetUID(s.newUID(ref))
	}
	if obj.GetCreationTimestamp().Time.IsZero() {
		obj.SetCreationTimestamp(c.timestamp(0))
	}
	obj.SetGeneration(max(obj.GetGeneration(), 1))
	obj, err = c.kinds.withDefaults(ref, obj, nil, c.options.ServerDefaults)
	if err != nil {
		return nil, err
	}
	next := &entry{ref: ref, obj: obj}
	if err := c.validate(next, nil); err != nil {
		return nil, err
	}
	return func() {
		c.commit(ref, obj)
		s.pinIfStatusGiven(next, nil)
		c.givens.loaded[obj.GetUID()] = next
	}, nil
}

func (c *Cluster) prepareUpdate(old *entry, given plan.Object) (commit func(), err error) {
	if deleted := old.obj.GetDeletionTimestamp(); deleted != nil {
		given.SetDeletionTimestamp(deleted)
	}
	obj, err := c.revise(old, given)
	if err != nil {
		return nil, err
	}
	next := &entry{ref: old.ref, obj: obj}
	if err := c.validate(next, old); err != nil {
		return nil, err
	}
	return func() {
		c.replace(old, obj)
		c.stores[old.ref.Cluster].pinIfStatusGiven(next, old)
	}, nil
}

// typed returns the entry in its kind's Go type, or nil if the kind has none.
func (t *kindTable) typed(e *entry) (plan.Object, error) {
	if e == nil {
		return nil, nil
	}
	info, _ := t.declared(e.ref.GVK)
	if info.New == nil {
		return nil, nil
	}
	obj, err := e.view(e.ref.GVK, info.New())
	if err != nil {
		return nil, errors.Unwrap(err) // The caller names the object.
	}
	return obj, nil
}

func (c *Cluster) validate(next, old *entry) error {
	obj, err := c.kinds.typed(next)
	if obj == nil {
		return err
	}
	was, err := c.kinds.typed(old)
	if err != nil {
		return err
	}
	if err := admit(c, next, old); err != nil {
		return err
	}
	// Given all planners, Validate would ask each for its Info, for every object.
	var planners []plan.Planner
	for _, target := range c.byKind[next.ref.GVK.GroupKind()] {
		if p := c.planners[target.planner]; !p.standIn {
			planners = append(planners, p.Planner)
		}
	}
	return plan.Validate(next.ref.GVK, obj, was, planners...).ToAggregate()
}
