package plantest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// replacer brings back the pods that a ReplicaSet loses. It makes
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
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind != kube.ReplicaSetKind.GVK.Kind {
		return
	}
	if !gone && pod.GetDeletionTimestamp() == nil {
		delete(r.lost[owner.UID], pod.GetName())
		return
	}
	sum := sha256.Sum256([]byte(pod.GetUID()))
	name := brief.Join(owner.Name, fmt.Sprintf("%x", sum[:4]), brief.MaxLabel)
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
		Name:   string(ReplicaSetController),
		For:    []plan.KindInfo{kube.ReplicaSetKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Create)},
	}
}

func (r *replacer) Plan(ctx context.Context, reader plan.Reader, req plan.Request) (p plan.Plan, err error) {
	owner, found, err := kube.ReplicaSetKind.Get(ctx, reader, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || owner.GetDeletionTimestamp() != nil {
		return p, err
	}
	owned, err := kube.PodKind.List(ctx, reader, plan.Query{Namespace: req.Ref.Namespace, Owner: owner.GetUID()})
	if err != nil {
		return p, err
	}
	missing, taken := ptr.Deref(owner.Spec.Replicas, 1), map[string]bool{}
	for _, pod := range owned {
		taken[pod.Name] = true
		if pods.Live(pod) && metav1.IsControlledBy(pod, owner) {
			missing--
		}
	}
	lost, template := r.lost[owner.GetUID()], &owner.Spec.Template
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if taken[name] || missing <= 0 {
			continue
		}
		missing--
		pod := &corev1.Pod{Spec: *template.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
			Namespace: req.Ref.Namespace, Name: name,
			Labels: template.Labels, Annotations: template.Annotations,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, req.Ref.GVK)},
		}}
		p.Add(kube.PodKind.Create(pod).Because(reasonStandIn, "it replaces %s", lost[name].GetName()).InLane(name))
	}
	return p, nil
}
