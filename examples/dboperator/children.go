package main

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func labelsOf(db *api.Database) labels.Set { return labels.Set{"db.example.com/database": db.Name} }

func childOf(db *api.Database, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: db.Namespace, Name: name, Labels: labelsOf(db),
		OwnerReferences: []metav1.OwnerReference{api.DatabaseKind.ControllerRef(db)},
	}
}

// ownedBy has the labels too, since an API server cannot select by owner.
func ownedBy(db *api.Database) plan.Query {
	return plan.Query{Namespace: db.Namespace, Owner: db.UID, Labels: labelsOf(db).AsSelector()}
}

func createMissing(ctx context.Context, r plan.Reader, db *api.Database, members []member) (p plan.Plan, err error) {
	budgets, budgetErr := kube.PodDisruptionBudgetKind.List(ctx, r, ownedBy(db))
	claims, claimErr := kube.PersistentVolumeClaimKind.List(ctx, r, ownedBy(db))
	if len(budgets) == 0 {
		// A budget that is never met. A drain then waits while the operator moves the
		// members itself, within the same quorum as an update.
		budget := &policyv1.PodDisruptionBudget{ObjectMeta: childOf(db, db.Name), Spec: policyv1.PodDisruptionBudgetSpec{
			Selector: metav1.SetAsLabelSelector(labelsOf(db)), MinAvailable: ptr.To(intstr.FromInt32(api.MaxMembers + 1)),
		}}
		p.Add(kube.PodDisruptionBudgetKind.Create(budget).InLane("budget").Because(reasonCreated, "refuse evictions"))
	}
	for _, m := range members {
		if !slices.ContainsFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool { return claim.Name == m.Name }) {
			claim := &corev1.PersistentVolumeClaim{ObjectMeta: childOf(db, m.Name), Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: db.Spec.Storage}},
			}}
			p.Add(kube.PersistentVolumeClaimKind.Create(claim).InLane(m.Name).Because(reasonCreated, "hold a member's data"))
		}
		if m.pod == nil {
			p.Add(kube.PodKind.Create(m.want).InLane(m.Name).Because(reasonCreated, "run %s in zone %s", db.Status.Version, m.Group))
		}
	}
	return p, errors.Join(budgetErr, claimErr)
}
