package hub

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

// This file converts v0.2.0's objects to today's form and back, so that the
// planners have one code path.

func upgradePolicy(stored *legacyapi.PropagationPolicy) policy {
	return policy{ref: legacyapi.PropagationPolicyKind.RefOf(stored), stored: stored, spec: &policyapi.PropagationSpec{
		ResourceSelectors: stored.Spec.ResourceSelectors,
		Association:       stored.Spec.Association,
		Placement:         stored.Spec.Placement.Upgrade(),
		SchedulerName:     stored.Spec.SchedulerName,
	}}
}

func upgradeBinding(stored *legacyapi.PropagationBinding) *binding {
	b := &binding{ref: legacyapi.PropagationBindingKind.RefOf(stored), stored: stored}
	b.ObjectMeta = stored.ObjectMeta
	resource := stored.Spec.Resource
	b.Spec.Resource = bindingapi.ObjectReference{
		APIVersion: resource.APIVersion, Kind: resource.Kind, Namespace: resource.Namespace, Name: resource.Name, ResourceVersion: resource.ResourceVersion,
	}
	var record dependencyRecord
	if json.Unmarshal([]byte(stored.Annotations[requiredByAnnotation]), &record) != nil {
		// Each dependant enters itself again.
		record = dependencyRecord{}
	}
	b.Spec.RequiredBy = record.RequiredBy
	for _, cluster := range stored.Spec.Clusters {
		if !slices.Contains(record.Borrowed, cluster.Name) {
			b.Spec.Clusters = append(b.Spec.Clusters, bindingapi.TargetCluster{Name: cluster.Name})
		}
	}
	b.Status.Conditions = stored.Status.Conditions
	for _, item := range stored.Status.AggregatedStatus {
		upgraded := bindingapi.AggregatedStatusItem{ClusterName: item.ClusterName}
		if counters := item.ResourceStatus.Deployment; counters != nil {
			upgraded.Status = &runtime.RawExtension{Raw: []byte(jsonOf(counters))}
		}
		b.Status.AggregatedStatus = append(b.Status.AggregatedStatus, upgraded)
	}
	return b
}

func downgradeSpec(b *binding) *legacyapi.PropagationBinding {
	after := &legacyapi.PropagationBinding{}
	if stored, ok := b.stored.(*legacyapi.PropagationBinding); ok {
		*after = *stored
	}
	after.ObjectMeta = *b.ObjectMeta.DeepCopy()
	resource := b.Spec.Resource
	after.Spec = legacyapi.PropagationBindingSpec{Resource: legacyapi.ObjectReference{
		APIVersion: resource.APIVersion, Kind: resource.Kind, Namespace: resource.Namespace, Name: resource.Name, ResourceVersion: resource.ResourceVersion,
	}}
	names := clusterNames(b.Spec.Clusters)
	delete(after.Annotations, requiredByAnnotation)
	if len(b.Spec.RequiredBy) > 0 {
		own := sets.New(names...)
		names = b.targets()
		record := dependencyRecord{RequiredBy: b.Spec.RequiredBy, Borrowed: slices.DeleteFunc(slices.Clone(names), own.Has)}
		metav1.SetMetaDataAnnotation(&after.ObjectMeta, requiredByAnnotation, jsonOf(record))
	}
	for _, name := range names {
		after.Spec.Clusters = append(after.Spec.Clusters, legacyapi.TargetCluster{Name: name})
	}
	return after
}

func downgradeStatus(b *binding, status bindingapi.ResourceBindingStatus) *legacyapi.PropagationBinding {
	after := *b.stored.(*legacyapi.PropagationBinding)
	after.Status = legacyapi.PropagationBindingStatus{Conditions: status.Conditions}
	isDeployment := b.template().GVK.GroupKind() == kube.DeploymentKind.GVK.GroupKind()
	for _, item := range status.AggregatedStatus {
		downgraded := legacyapi.AggregatedStatusItem{ClusterName: item.ClusterName}
		var counters legacyapi.DeploymentStatus
		if isDeployment && item.Status != nil && json.Unmarshal(item.Status.Raw, &counters) == nil {
			downgraded.ResourceStatus.Deployment = &counters
		}
		after.Status.AggregatedStatus = append(after.Status.AggregatedStatus, downgraded)
	}
	return &after
}

func upgradeWork(stored *legacyapi.PropagationWork) *work {
	w := &work{ref: legacyapi.PropagationWorkKind.RefOf(stored), stored: stored}
	w.ObjectMeta, w.Spec.Workload, w.Status.Conditions = stored.ObjectMeta, stored.Spec.Workload, stored.Status.Conditions
	for _, reported := range stored.Status.ManifestStatuses {
		upgraded := workapi.ManifestStatus{Identifier: reported.Identifier}
		if len(reported.Status.Raw) > 0 {
			upgraded.Status = &reported.Status
		}
		w.Status.ManifestStatuses = append(w.Status.ManifestStatuses, upgraded)
	}
	return w
}

func downgradeWork(w *work) *legacyapi.PropagationWork {
	after := &legacyapi.PropagationWork{}
	if stored, ok := w.stored.(*legacyapi.PropagationWork); ok {
		*after = *stored
	}
	after.ObjectMeta, after.Spec.Workload = w.ObjectMeta, w.Spec.Workload
	return after
}

func upgradeCluster(m *memberapi.MemberCluster) *clusterapi.Cluster {
	c := &clusterapi.Cluster{
		ObjectMeta: m.ObjectMeta,
		Spec:       clusterapi.ClusterSpec{Provider: m.Spec.Provider, Region: m.Spec.Region, Zone: m.Spec.Zone, Taints: m.Spec.Taints},
		Status: clusterapi.ClusterStatus{
			Conditions:      m.Status.Conditions,
			ResourceSummary: &clusterapi.ResourceSummary{Allocatable: m.Status.NodeSummary.Allocatable, Allocated: m.Status.NodeSummary.Used},
		},
	}
	// A MemberCluster lists plurals, from which the kinds cannot be told.
	anyKind := []clusterapi.APIResource{{}}
	for _, api := range m.Status.APIEnablements {
		c.Status.APIEnablements = append(c.Status.APIEnablements, clusterapi.APIEnablement{GroupVersion: api.GroupVersion, Resources: anyKind})
	}
	return c
}
