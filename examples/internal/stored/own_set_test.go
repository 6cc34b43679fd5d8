package stored

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
)

// Database stands for a user's custom resource.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas int32  `json:"replicas"`
		Image    string `json:"image"`
		Paused   bool   `json:"paused,omitempty"`
		// Busy keeps members from joining and leaving, and Faulty fails the canary.
		Busy   bool `json:"busy,omitempty"`
		Faulty bool `json:"faulty,omitempty"`
		// Storage, if set, gives each member a claim that is deleted with the set.
		Storage string `json:"storage,omitempty"`
	} `json:"spec"`
	Status struct {
		Rollout    statefulset.Status `json:"rollout,omitzero"`
		Conditions []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status,omitzero"`
}

func (db *Database) DeepCopyObject() runtime.Object {
	out := *db
	db.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(db.Status.Conditions)
	return &out
}

var databaseKind = plan.NewKind[*Database](plan.KindInfo{
	GVK: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Database"}, Resource: "databases", StatusSubresource: true,
})

// databasePlanner stands for a user's planner on package statefulset, with a canary that soaks for an hour.
type databasePlanner struct{}

func (databasePlanner) Info() plan.Info {
	return statefulset.Info(plan.Info{Name: "databases", For: []plan.KindInfo{databaseKind.KindInfo}, Writes: []plan.Access{databaseKind.Allow(plan.Status)}})
}

func (databasePlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	db, found, err := databaseKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if !found {
		return p, err
	}
	idle := func(context.Context, statefulset.HookInput) (statefulset.HookResult, error) {
		if db.Spec.Busy {
			return statefulset.Wait("it is busy"), nil
		}
		return statefulset.Done(), nil
	}
	check := func([]rollout.Member) rollout.CheckResult {
		if db.Spec.Faulty {
			return rollout.Fail("it is faulty")
		}
		return rollout.Pass()
	}
	result, err := statefulset.Plan(ctx, r, statefulset.Input{
		Owner: db, OwnerKind: databaseKind.GVK, Status: db.Status.Rollout, Conditions: db.Status.Conditions, Now: req.Now, Paused: db.Spec.Paused,
		Desired:  setOf(db),
		Stages:   []rollout.Stage{{Members: intstr.FromInt32(1), Soak: time.Hour, Check: check}},
		Rollback: true, Poll: time.Hour, Hooks: statefulset.Hooks{BeforeAdd: idle, BeforeRemove: idle},
	})
	if err != nil {
		return p, err
	}
	after := *db
	after.Status.Rollout, after.Status.Conditions = result.Status, result.Conditions
	p.Add(databaseKind.Status(db, &after))
	p.Append(result.Plan)
	return p, nil
}

func setOf(db *Database) *appsv1.StatefulSet {
	labels := map[string]string{"app": db.Name}
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: db.Name}, Spec: appsv1.StatefulSetSpec{
		Replicas: &db.Spec.Replicas, Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: db.Spec.Image}}},
		},
	}}
	if db.Spec.Storage != "" {
		set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: "Delete"}
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse(db.Spec.Storage)}},
		}}}
	}
	return set
}

// refuseLargerSets keeps a set that has gone for the sake of claims of 2Gi from returning.
func refuseLargerSets(options *plantest.Options) {
	options.Intercept = func(_ string, step plan.Step) error {
		if set, ok := step.After.(*appsv1.StatefulSet); ok && set.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String() == "2Gi" {
			return apierrors.NewBadRequest("not now")
		}
		return nil
	}
}
