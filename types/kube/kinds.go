// Package kube holds a [plan.Kind] for each of Kubernetes' own kinds that the
// engines read or write as Go types.
package kube

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/kubeplan/kubeplan/plan"
)

// The kinds, each named as its Go type.
var (
	ConfigMapKind = plan.NewKind[*corev1.ConfigMap](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("ConfigMap"), Resource: "configmaps",
	})
	NamespaceKind = plan.NewKind[*corev1.Namespace](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("Namespace"), Resource: "namespaces", ClusterScoped: true, StatusSubresource: true,
	})
	NodeKind = plan.NewKind[*corev1.Node](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("Node"), Resource: "nodes", ClusterScoped: true, StatusSubresource: true,
	})
	PersistentVolumeClaimKind = plan.NewKind[*corev1.PersistentVolumeClaim](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), Resource: "persistentvolumeclaims", StatusSubresource: true,
	})
	PersistentVolumeKind = plan.NewKind[*corev1.PersistentVolume](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("PersistentVolume"), Resource: "persistentvolumes", ClusterScoped: true, StatusSubresource: true,
	})
	PodKind = plan.NewKind[*corev1.Pod](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("Pod"), Resource: "pods", StatusSubresource: true,
	})
	SecretKind = plan.NewKind[*corev1.Secret](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("Secret"), Resource: "secrets",
	})
	ServiceKind = plan.NewKind[*corev1.Service](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("Service"), Resource: "services", StatusSubresource: true,
	})
	ServiceAccountKind = plan.NewKind[*corev1.ServiceAccount](plan.KindInfo{
		GVK: corev1.SchemeGroupVersion.WithKind("ServiceAccount"), Resource: "serviceaccounts",
	})
	ControllerRevisionKind = plan.NewKind[*appsv1.ControllerRevision](plan.KindInfo{
		GVK: appsv1.SchemeGroupVersion.WithKind("ControllerRevision"), Resource: "controllerrevisions",
	})
	DaemonSetKind = plan.NewKind[*appsv1.DaemonSet](plan.KindInfo{
		GVK: appsv1.SchemeGroupVersion.WithKind("DaemonSet"), Resource: "daemonsets", StatusSubresource: true,
	})
	DeploymentKind = plan.NewKind[*appsv1.Deployment](plan.KindInfo{
		GVK: appsv1.SchemeGroupVersion.WithKind("Deployment"), Resource: "deployments", StatusSubresource: true,
	})
	ReplicaSetKind = plan.NewKind[*appsv1.ReplicaSet](plan.KindInfo{
		GVK: appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), Resource: "replicasets", StatusSubresource: true,
	})
	StatefulSetKind = plan.NewKind[*appsv1.StatefulSet](plan.KindInfo{
		GVK: appsv1.SchemeGroupVersion.WithKind("StatefulSet"), Resource: "statefulsets", StatusSubresource: true,
	})
	CronJobKind = plan.NewKind[*batchv1.CronJob](plan.KindInfo{
		GVK: batchv1.SchemeGroupVersion.WithKind("CronJob"), Resource: "cronjobs", StatusSubresource: true,
	})
	JobKind = plan.NewKind[*batchv1.Job](plan.KindInfo{
		GVK: batchv1.SchemeGroupVersion.WithKind("Job"), Resource: "jobs", StatusSubresource: true,
	})
	CSINodeKind = plan.NewKind[*storagev1.CSINode](plan.KindInfo{
		GVK: storagev1.SchemeGroupVersion.WithKind("CSINode"), Resource: "csinodes", ClusterScoped: true,
	})
	StorageClassKind = plan.NewKind[*storagev1.StorageClass](plan.KindInfo{
		GVK: storagev1.SchemeGroupVersion.WithKind("StorageClass"), Resource: "storageclasses", ClusterScoped: true,
	})
	PodDisruptionBudgetKind = plan.NewKind[*policyv1.PodDisruptionBudget](plan.KindInfo{
		GVK: policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"), Resource: "poddisruptionbudgets", StatusSubresource: true,
	})
)

// Kinds lists the kinds of this package.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		ConfigMapKind.KindInfo, NamespaceKind.KindInfo, NodeKind.KindInfo, PersistentVolumeClaimKind.KindInfo,
		PodKind.KindInfo, SecretKind.KindInfo, ServiceKind.KindInfo, ServiceAccountKind.KindInfo,
		ControllerRevisionKind.KindInfo, DaemonSetKind.KindInfo, DeploymentKind.KindInfo, ReplicaSetKind.KindInfo,
		StatefulSetKind.KindInfo, CronJobKind.KindInfo, JobKind.KindInfo, PodDisruptionBudgetKind.KindInfo,
		PersistentVolumeKind.KindInfo, CSINodeKind.KindInfo,
		StorageClassKind.KindInfo,
	}
}
