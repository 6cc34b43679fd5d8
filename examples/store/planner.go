package store

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const members = 3

// State is what a store says of its members, by the names of their pods.
type State struct {
	Leader string
	// InSync lists those that have all the data.
	InSync []string
}

// The planner's questions and orders to a store.
var (
	Replication = plan.NewProbe[State]("replication")
	HandOver    = plan.NewAction[string]("hand-over")
)

// Planner plans Stores.
type Planner struct{}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name:  "store",
		For:   []plan.KindInfo{Kind.KindInfo},
		Reads: []plan.KindInfo{kube.StatefulSetKind.KindInfo},
		Writes: []plan.Access{
			kube.StatefulSetKind.Allow(plan.Create, plan.Patch),
			Kind.Allow(plan.Status),
		},
	}
}

// Plan implements [plan.Planner].
func (Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
	store, found, err := Kind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || store.DeletionTimestamp != nil {
		return p, err
	}
	if store.Spec.Leader < 0 || store.Spec.Leader >= members {
		p.Wait(req.Ref, plan.ReasonInvalid, "spec.leader is %d, and must be 0, 1 or 2", store.Spec.Leader)
		return p, nil
	}

	live, _, err := kube.StatefulSetKind.Get(ctx, r, store.Namespace, store.Name)
	if err != nil {
		return p, err
	}
	p.Add(kube.StatefulSetKind.Apply(live, statefulSet(store)).InLane("pods"))

	p.Append(lead(ctx, r, store))
	return p, nil
}

func statefulSet(store *Store) *appsv1.StatefulSet {
	labels := map[string]string{"example.com/store": store.Name}
	return &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: store.Namespace, Name: store.Name,
			OwnerReferences: []metav1.OwnerReference{Kind.ControllerRef(store)},
		},
		Spec: appsv1.StatefulSetSpec{
			Replicas: ptr.To[int32](members),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "store", Image: store.Spec.Image}}},
			},
		},
	}
}

// lead moves the lead to where the spec wants it, and reports where it is.
func lead(ctx context.Context, r plan.Reader, store *Store) (p plan.Plan) {
	ref := Kind.RefOf(store)
	state, err := Replication.Read(ctx, r, ref)
	if err != nil {
		p.Wait(ref, plan.ReasonProbeFailed, "%v", err)
		return p
	}

	switch wanted := fmt.Sprintf("%s-%d", store.Name, store.Spec.Leader); {
	case state.Leader == wanted:
	case slices.Contains(state.InSync, wanted):
		p.Add(HandOver.Do(ref, wanted).InLane("lead").Because("HandedOver", "%s should lead", wanted))
	default:
		p.Wait(ref, "CatchingUp", "%s leads once it has all the data", wanted)
	}

	after := store.DeepCopy()
	after.Status.Leader = state.Leader
	p.Add(Kind.Status(store, after).InLane("status").Because(plan.ReasonStatusChanged, "%s leads", state.Leader))
	return p
}
