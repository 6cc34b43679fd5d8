package plantest

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
)

// Write implements [plan.Writer], as an API server with no admission webhook
// would: it checks preconditions and which fields may change, but accepts an
// invalid object of a custom kind. The result's Object is shared: never change it.
func (c *Cluster) Write(ctx context.Context, step plan.Step) plan.Result {
	if pass.IsOutside(step) {
		return c.options.outside().Write(ctx, step)
	}
	stored, err := c.write(step)
	return plan.ResultOf(step, stored, err)
}

func (c *Cluster) write(step plan.Step) (plan.Object, error) {
	if err := pass.Check(step); err != nil {
		return nil, err
	}
	s, err := c.store(step.Ref.Cluster)
	if err != nil {
		return nil, err
	}
	info, declared := c.kinds.declared(step.Ref.GVK)
	if declared {
		if err := pass.CheckScope(step.Ref, info.ClusterScoped); err != nil {
			return nil, err
		}
	}
	if info.New != nil && isTree(step.After) && patch.BuiltIn(info.New()) {
		if err := pass.CheckQuantities(step, info.New()); err != nil {
			return nil, err
		}
	}

	e := s.get(step.Ref)
	switch {
	case step.Verb == plan.Create && e != nil:
		return nil, apierrors.NewAlreadyExists(c.kinds.resourceOf(step.Ref), step.Ref.Name)
	case step.Verb == plan.Create:
		return c.create(step.Ref, step.After)
	case e == nil:
		return nil, apierrors.NewNotFound(c.kinds.resourceOf(step.Ref), step.Ref.Name)
	case step.Verb == plan.Evict:
		return nil, c.evict(e, step)
	}
	uid, version := step.Before.GetUID(), step.Before.GetResourceVersion()
	if uid != "" && uid != e.obj.GetUID() || version != "" && version != e.obj.GetResourceVersion() {
		return nil, c.kinds.conflict(step.Ref)
	}
	if step.Verb == plan.Delete {
		return nil, c.remove(e, step.GracePeriodSeconds, step.Propagation)
	}
	if step.Subresource != "" {
		return c.updateSubresource(e, step)
	}
	return c.update(e, step)
}

func (t *kindTable) resourceOf(ref plan.Ref) schema.GroupResource {
	info, _ := t.declared(ref.GVK)
	return schema.GroupResource{Group: ref.GVK.Group, Resource: info.Resource}
}

func (t *kindTable) conflict(ref plan.Ref) error {
	return apierrors.NewConflict(t.resourceOf(ref), ref.Name, errors.New("it has changed since it was read"))
}

// timestamp is the time after a delay, to the second, as an API server stores it.
func (c *Cluster) timestamp(delay time.Duration) metav1.Time {
	return metav1.NewTime(c.now.Add(delay).Truncate(time.Second))
}

func (c *Cluster) create(ref plan.Ref, given plan.Object) (plan.Object, error) {
	obj := given.DeepCopyObject().(plan.Object)
	if info, declared := c.kinds.declared(ref.GVK); declared && info.StatusSubresource {
		obj = withStatus(obj, nil)
	}
	obj.SetNamespace(ref.Namespace)
	obj.SetUID(c.stores[ref.Cluster].newUID(ref))
	obj.SetCreationTimestamp(c.timestamp(0))
	obj.SetDeletionTimestamp(nil)
	obj.SetGeneration(1)
	obj, err := c.kinds.withDefaults(ref, obj, nil, c.options.ServerDefaults)
	if err != nil {
		return nil, err
	}
	next := &entry{ref: ref, obj: obj}
	if err := cmp.Or(admitPod(next, nil), admit(c, next, nil)); err != nil {
		return nil, err
	}
	c.commit(ref, obj)
	return obj, nil
}

func (c *Cluster) update(e *entry, step plan.Step) (plan.Object, error) {
	info, declared := c.kinds.declared(e.ref.GVK)
	if declared && step.Verb == plan.Status && !step.NoSubresource && !info.StatusSubresource {
		return nil, pass.NoSubresource(step)
	}
	next, err := patched(e, step)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	old, err := e.view(e.ref.GVK, next)
	if err != nil {
		return nil, err
	}
	if step.Verb == plan.Status {
		next = withStatus(old, next)
	} else if info.StatusSubresource {
		next = withStatus(next, old)
	}
	next.SetDeletionTimestamp(old.GetDeletionTimestamp())
	next.SetDeletionGracePeriodSeconds(old.GetDeletionGracePeriodSeconds())
	next, err = c.revise(e, next)
	if err != nil {
		return nil, err
	}
	revised := &entry{ref: e.ref, obj: next}
	if err := cmp.Or(admitPod(revised, e), admit(c, revised, e)); err != nil {
		return nil, err
	}
	stored := c.replace(e, next)
	if c.options.ServerDefaults && step.Verb == plan.Patch && !step.Fence && c.stores[e.ref.Cluster].get(e.ref) == e {
		// The defaults undid the patch. A planner that would send it on every pass must not seem at rest.
		c.changed(e.ref, e.obj, e.obj)
	}
	return stored, nil
}

// patched returns a new object: the stored one with the step's patch applied.
func patched(e *entry, step plan.Step) (plan.Object, error) {
	typed := !isTree(e.obj) && reflect.TypeOf(e.obj) == reflect.TypeOf(step.After)
	if typed && (step.Before == e.obj || agreesOnPart(e.obj, step)) {
		// The patch would only rebuild After, at many times the cost.
		return copyOf(step.After), nil
	}
	if isTree(e.obj) && !isTree(step.After) && slices.Contains(e.views, step.Before) && hasSameFields(e.obj, step.Before) {
		// From here on the object has its Go type, and needs no conversion.
		return copyOf(step.After), nil
	}
	data, err := patch.For(step)
	if err != nil {
		return nil, err
	}
	applied, err := patch.Apply(e.obj, data, step.Before)
	if err != nil || !typed {
		return applied, err
	}
	return (&entry{ref: e.ref, obj: applied}).view(e.ref.GVK, e.obj)
}

// hasSameFields reports whether a stored tree and its typed view have the very same fields.
func hasSameFields(stored, view plan.Object) bool {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(view)
	return err == nil && reflect.DeepEqual(tree.WithoutNulls(fields), stored.(*unstructured.Unstructured).Object)
}

// agreesOnPart reports whether the step starts from the stored state of the part that it writes.
func agreesOnPart(stored plan.Object, step plan.Step) bool {
	if step.Verb == plan.Status {
		return semantic.Same(stored, withStatus(stored, step.Before))
	}
	return semantic.Same(stored, step.Before)
}

// revise gives the next version of an object the fields that only the server sets.
func (c *Cluster) revise(e *entry, next plan.Object) (plan.Object, error) {
	next.GetObjectKind().SetGroupVersionKind(e.ref.GVK)
	next.SetName(e.ref.Name)
	next.SetNamespace(e.ref.Namespace)
	next.SetUID(e.obj.GetUID())
	next.SetCreationTimestamp(e.obj.GetCreationTimestamp())
	next.SetResourceVersion(e.obj.GetResourceVersion())
	next.SetGeneration(e.obj.GetGeneration())
	next, err := c.kinds.withDefaults(e.ref, next, e, c.options.ServerDefaults)
	if err != nil {
		return nil, err
	}
	old, err := e.view(e.ref.GVK, next)
	if err != nil {
		return nil, err
	}
	if info, declared := c.kinds.declared(e.ref.GVK); info.StatusSubresource || !declared {
		old = withStatus(old, next)
	}
	if !sameContent(old, next) {
		next.SetGeneration(old.GetGeneration() + 1)
	}
	return next, nil
}

// replace stores the next version of an object, unless nothing changed. It
// removes an object whose deletion no longer waits for anything.
func (c *Cluster) replace(e *entry, next plan.Object) plan.Object {
	if next.GetDeletionTimestamp() != nil && len(next.GetFinalizers()) == 0 && ptr.Deref(next.GetDeletionGracePeriodSeconds(), 0) == 0 {
		c.commit(e.ref, nil)
		return next
	}
	if old, err := e.view(e.ref.GVK, next); err == nil && semantic.Same(old, next) {
		return old
	}
	c.stores[e.ref.Cluster].noteChange(e, next)
	c.commit(e.ref, next)
	return next
}

// remove begins the deletion of an object, or shortens one under way.
func (c *Cluster) remove(e *entry, grace *int64, propagation metav1.DeletionPropagation) error {
	seconds, err := gracePeriod(e, grace)
	if err != nil {
		return err
	}
	protect, err := c.needsProtection(e)
	if err != nil {
		return err
	}
	next := shallowCopy(e.obj)
	if next.GetDeletionTimestamp() == nil {
		if protect {
			next.SetFinalizers(append([]string{protectionFinalizer}, next.GetFinalizers()...))
		}
		next.SetDeletionTimestamp(ptr.To(c.timestamp(time.Duration(seconds) * time.Second)))
		next.SetGeneration(next.GetGeneration() + 1)
		if finalizer, ok := propagationFinalizers[propagation]; ok {
			next.SetFinalizers(append([]string{finalizer}, next.GetFinalizers()...))
		}
	} else {
		seconds = min(seconds, ptr.Deref(next.GetDeletionGracePeriodSeconds(), seconds))
	}
	next.SetDeletionGracePeriodSeconds(&seconds)
	c.replace(e, next)
	return nil
}
