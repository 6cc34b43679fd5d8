package main

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan/driver"
)

type reconciler struct {
	client  client.Client
	options driver.Options
}

func (r reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return driver.Run(ctx, r.client, planner{}, api.DatabaseKind.Ref(req.Namespace, req.Name), r.options)
}

func setUp(mgr ctrl.Manager) error {
	if err := driver.Register(mgr, podlifecycle.Planner{}, driver.Options{}); err != nil {
		return err
	}
	r := reconciler{mgr.GetClient(), driver.Options{Fresh: mgr.GetAPIReader(), Recorder: mgr.GetEventRecorderFor("dboperator")}}
	// A typed watch would stop for all databases if one of them could not be decoded.
	return ctrl.NewControllerManagedBy(mgr).For(&api.Database{}, builder.OnlyMetadata).
		Owns(&corev1.Pod{}).Owns(&corev1.PersistentVolumeClaim{}).Owns(&batchv1.Job{}).Owns(&policyv1.PodDisruptionBudget{}).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(r.wakeAllIfCordoned)).
		Complete(r)
}

// wakeAllIfCordoned sees both versions of a changed node, so an uncordon wakes too.
func (r reconciler) wakeAllIfCordoned(ctx context.Context, node client.Object) (requests []ctrl.Request) {
	if !nodeops.Cordoned(node.(*corev1.Node)) {
		return nil
	}
	var databases metav1.PartialObjectMetadataList
	databases.SetGroupVersionKind(api.DatabaseKind.GVK.GroupVersion().WithKind("DatabaseList"))
	if err := r.client.List(ctx, &databases); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "list databases")
	}
	for _, db := range databases.Items {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&db)})
	}
	return requests
}
