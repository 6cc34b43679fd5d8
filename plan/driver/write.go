package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
)

// Write implements [plan.Writer]. It sends patches, never whole objects, so fields
// that the Go types do not know survive.
func (c *Connection) Write(ctx context.Context, step plan.Step) plan.Result {
	if pass.IsOutside(step) {
		return c.outside().Write(ctx, step)
	}
	if err := pass.Check(step); err != nil {
		return plan.ResultOf(step, nil, err)
	}
	if err := checkQuantities(step); err != nil {
		return plan.ResultOf(step, nil, err)
	}
	stored, err := access(ctx, c, step.Ref.Cluster, func(ctx context.Context, t *target) (plan.Object, error) {
		if err := t.checkScope(step.Ref); err != nil {
			return nil, err
		}
		switch step.Verb {
		case plan.Create:
			return t.create(ctx, step)
		case plan.Delete:
			return nil, t.delete(ctx, step)
		case plan.Evict:
			return nil, t.evict(ctx, step)
		default:
			return t.patch(ctx, step)
		}
	})
	if err != nil {
		return plan.ResultOf(step, nil, withoutValues(err, step))
	}
	if stored != nil && isTree(stored) && !isTree(step.After) {
		// The write is done, even if admission has made the object unreadable.
		if typed := emptyLike(step.After); plan.Convert(stored, typed, step.Ref.GVK) == nil {
			stored = typed
		}
	}
	return plan.ResultOf(step, stored, nil)
}

func (t *target) checkScope(ref plan.Ref) error {
	if t.isFake() {
		return nil
	}
	mapping, err := t.mapping(ref.GVK)
	if err != nil {
		return err
	}
	return pass.CheckScope(ref, mapping.Scope.Name() == meta.RESTScopeNameRoot)
}

// checkQuantities refuses a manifest that would hang the API server's own parser.
func checkQuantities(step plan.Step) error {
	like, _ := clientgoscheme.Scheme.New(step.Ref.GVK) // It is nil for a custom kind.
	return pass.CheckQuantities(step, like)
}

// named returns an object with only the step's kind and name, for the client to fill.
func (t *target) named(ref plan.Ref, like plan.Object) client.Object {
	obj := t.empty(ref.GVK, like)
	obj.SetNamespace(ref.Namespace)
	obj.SetName(ref.Name)
	return obj
}

func (t *target) create(ctx context.Context, step plan.Step) (plan.Object, error) {
	obj := t.empty(step.Ref.GVK, step.After)
	if err := plan.Convert(step.After, obj, step.Ref.GVK); err != nil {
		return nil, err
	}
	obj.SetNamespace(step.Ref.Namespace)
	obj.SetName(step.Ref.Name)
	if t.isFake() {
		obj.SetUID(uuid.NewUUID())
	}
	return obj, t.client.Create(ctx, obj)
}

func (t *target) patch(ctx context.Context, step plan.Step) (plan.Object, error) {
	data, err := patch.For(step)
	if err != nil {
		return nil, err
	}
	obj, raw := t.named(step.Ref, step.After), client.RawPatch(patch.TypeFor(step.Before), data)
	switch {
	case step.Verb == plan.Status && !step.NoSubresource:
		err = t.client.Status().Patch(ctx, obj, raw)
	case step.Subresource == patch.Scale:
		obj, err = t.scale(ctx, step, data)
	case step.Subresource != "":
		err = t.client.SubResource(step.Subresource).Patch(ctx, obj, raw)
	default:
		return obj, t.client.Patch(ctx, obj, raw)
	}
	if apierrors.IsNotFound(err) && t.exists(ctx, step) {
		err = pass.NoSubresource(step)
		if t.isFake() {
			err = errNoFakeStatus
		}
	}
	return obj, err
}

// scale returns the object as the write left it, as far as the Scale in the reply tells.
func (t *target) scale(ctx context.Context, step plan.Step, data []byte) (client.Object, error) {
	reply := t.named(step.Ref, nil)
	if err := t.client.SubResource(patch.Scale).Patch(ctx, reply, client.RawPatch(types.MergePatchType, data)); err != nil {
		return nil, err
	}
	scaled, err := patch.Apply(step.Before, data, reply)
	if err != nil {
		return nil, err
	}
	scaled.SetResourceVersion(reply.GetResourceVersion())
	return scaled, nil
}

// exists reports whether the server is known to have the object that a step was planned from.
func (t *target) exists(ctx context.Context, step plan.Step) bool {
	found, err := t.read(ctx, plan.Query{GVK: step.Ref.GVK, Namespace: step.Ref.Namespace, Name: step.Ref.Name, Fresh: true, MetadataOnly: true})
	return err == nil && len(found) == 1 && found[0].GetUID() == step.Before.GetUID()
}

func (t *target) delete(ctx context.Context, step plan.Step) error {
	conditions := uidOf(step.Before)
	if version := step.Before.GetResourceVersion(); version != "" {
		conditions.ResourceVersion = &version
	}
	return t.client.Delete(ctx, t.named(step.Ref, step.Before), &client.DeleteOptions{
		Preconditions:      conditions,
		GracePeriodSeconds: step.GracePeriodSeconds,
		PropagationPolicy:  ptr.To(cmp.Or(step.Propagation, metav1.DeletePropagationBackground)),
	})
}

// sentOnce is a request body that client-go cannot rewind. It would otherwise sleep through
// each Retry-After and ask again, ten times, and a client.Client has no option against that.
type sentOnce struct {
	*unstructured.Unstructured
	io.Reader
}

func (t *target) evict(ctx context.Context, step plan.Step) error {
	eviction := &policyv1.Eviction{
		TypeMeta:      metav1.TypeMeta{APIVersion: policyv1.SchemeGroupVersion.String(), Kind: "Eviction"},
		ObjectMeta:    metav1.ObjectMeta{Namespace: step.Ref.Namespace, Name: step.Ref.Name},
		DeleteOptions: &metav1.DeleteOptions{Preconditions: uidOf(step.Before), GracePeriodSeconds: step.GracePeriodSeconds},
	}
	data, err := json.Marshal(eviction)
	if err != nil {
		return err
	}
	evictions := t.client.SubResource("eviction")
	err = evictions.Create(ctx, t.named(step.Ref, nil), &sentOnce{&unstructured.Unstructured{}, bytes.NewReader(data)})
	if apierrors.IsBadRequest(err) {
		// A fake client, whatever its mapper, takes only the Go types.
		return evictions.Create(ctx, t.named(step.Ref, &corev1.Pod{}), eviction)
	}
	return err
}

func uidOf(obj plan.Object) *metav1.Preconditions {
	if obj.GetUID() == "" {
		return &metav1.Preconditions{}
	}
	return metav1.NewUIDPreconditions(string(obj.GetUID()))
}
