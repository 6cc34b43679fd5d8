package plantest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// replacer brings back the pods that a ReplicaSet or StatefulSet loses. It makes
// no others, since a snapshot often leaves pods out, so it must be told of each loss.
type replacer struct {
	// lost holds, for each owner, the lost pods by the name of their replacement.
	lost map[types.UID]map[string]plan.Object
}

// noteLoss tells the replacer of a change to the store.
func (c *Cluster) noteLoss(ref plan.Ref, old, obj plan.Object) {
	if ref.GVK != kube.PodKind.GVK {
		return
	}
	for _, p := range c.planners {
		wrapper, _ := p.Planner.(unlessPropagated)
		if r, ok := wrapper.Planner.(*replacer); ok {
			r.note(old, obj)
		}
	}
}

func (r *replacer) note(old, pod plan.Object) {
	// A ReplicaSet also replaces a pod that it no longer controls.
	gone := pod == nil || old != nil && match.ControlledBy(old, kube.ReplicaSetKind.GVK) && metav1.GetControllerOfNoCopy(pod) == nil
	if gone {
		pod = old
	}
	if pod == nil || old != nil && old.GetDeletionTimestamp() != nil {
		return
	}
	owner, name := metav1.GetControllerOfNoCopy(pod), pod.GetName()
	switch {
	case owner == nil:
		return
	case !gone && pod.GetDeletionTimestamp() == nil:
		delete(r.lost[owner.UID], name)
		return
	case owner.Kind == kube.ReplicaSetKind.GVK.Kind:
		sum := sha256.Sum256([]byte(pod.GetUID()))
		name = brief.Join(owner.Name, fmt.Sprintf("%x", sum[:4]), brief.MaxLabel)
	case owner.Kind != kube.StatefulSetKind.GVK.Kind:
		return
	}
	if r.lost == nil {
		r.lost = map[types.UID]map[string]plan.Object{}
	}
	if r.lost[owner.UID] == nil {
		r.lost[owner.UID] = map[string]plan.Object{}
	}
	r.lost[owner.UID][name] = pod
}

func (*replacer) Info() plan.Info {
	return plan.Info{
		Name:   "replacements",
		For:    []plan.KindInfo{kube.ReplicaSetKind.KindInfo, kube.StatefulSetKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Create)},
	}
}

func (r *replacer) Plan(ctx context.Context, reader plan.Reader, req plan.Request) (p plan.Plan, err error) {
	owner, replicas, template, err := readPodOwner(ctx, reader, req.Ref)
	if err != nil || owner == nil || owner.GetDeletionTimestamp() != nil {
		return p, err
	}
	owned, err := kube.PodKind.List(ctx, reader, plan.Query{Namespace: req.Ref.Namespace, Owner: owner.GetUID()})
	if err != nil {
		return p, err
	}
	missing, taken := ptr.Deref(replicas, 1), map[string]bool{}
	for _, pod := range owned {
		taken[pod.Name] = true
		if pods.Live(pod) && metav1.IsControlledBy(pod, owner) {
			missing--
		}
	}
	lost := r.lost[owner.GetUID()]
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if taken[name] || missing <= 0 {
			continue
		}
		missing--
		pod := &corev1.Pod{Spec: *template.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
			Namespace: req.Ref.Namespace, Name: name,
			Labels: labels.Merge(identityLabels(lost[name]), template.Labels), Annotations: template.Annotations,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, req.Ref.GVK)},
		}}
		p.Add(kube.PodKind.Create(pod).Because(reasonStandIn, "it replaces %s", lost[name].GetName()).InLane(name))
	}
	return p, nil
}

func readPodOwner(ctx context.Context, r plan.Reader, ref plan.Ref) (owner plan.Object, replicas *int32, template *corev1.PodTemplateSpec, err error) {
	if ref.GVK == kube.ReplicaSetKind.GVK {
		set, found, err := kube.ReplicaSetKind.Get(ctx, r, ref.Namespace, ref.Name)
		if !found {
			return nil, nil, nil, err
		}
		return set, set.Spec.Replicas, &set.Spec.Template, nil
	}
	set, found, err := kube.StatefulSetKind.Get(ctx, r, ref.Namespace, ref.Name)
	if !found {
		return nil, nil, nil, err
	}
	return set, set.Spec.Replicas, &set.Spec.Template, nil
}

// identityLabels returns the labels that a StatefulSet adds to its template's.
func identityLabels(pod plan.Object) labels.Set {
	identity := labels.Set{}
	for _, key := range []string{appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel, appsv1.StatefulSetRevisionLabel} {
		if value, ok := pod.GetLabels()[key]; ok {
			identity[key] = value
		}
	}
	return identity
}
