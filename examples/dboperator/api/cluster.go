// Package api holds the EtcdCluster kind of the example operator.
//
// +kubebuilder:object:generate=true
// +groupName=db.example.com
// +versionName=v1
package api

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
)

// MaxMembers is the most that etcd advises.
const MaxMembers = 7

// EtcdClusterKind reads EtcdClusters, and builds the steps that write them.
var EtcdClusterKind = plan.NewKind[*EtcdCluster](plan.KindInfo{
	GVK:      schema.GroupVersionKind{Group: "db.example.com", Version: "v1", Kind: "EtcdCluster"},
	Resource: "etcdclusters", StatusSubresource: true,
})

// EtcdCluster is a group of etcd members. Clients reach it at NAME-client:2379.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z][-a-z0-9]{0,51}$')",message="metadata.name also names a Service and a StatefulSet: it must start with a letter, and have no dot and at most 52 characters"
// +kubebuilder:validation:XValidation:rule="self.spec.image == oldSelf.spec.image || !has(self.status) || !has(self.status.version) || !self.spec.image.matches(':v?3[.][0-9]') || int(self.spec.image.find(':v?3[.][0-9]+').split('.')[1]) - int(self.status.version.split('.')[1]) in [0, 1]",fieldPath=".spec.image",message="etcd goes up by one minor version at a time, and never down: give the minor version of status.version, or the next"
// +kubebuilder:printcolumn:name="Members",type=integer,JSONPath=`.spec.members`
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=`.status.rollout.readyReplicas`
// +kubebuilder:printcolumn:name="Updated",type=integer,JSONPath=`.status.rollout.updatedReplicas`
// +kubebuilder:printcolumn:name="Leader",type=string,JSONPath=`.status.leader`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
type EtcdCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EtcdClusterSpec `json:"spec"`
	// +optional
	Status EtcdClusterStatus `json:"status,omitzero"`
}

// EtcdClusterSpec says what to run.
type EtcdClusterSpec struct {
	// Image has etcd 3.4 or later at /usr/local/bin/etcd.
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +kubebuilder:validation:MaxLength=512
	Image string `json:"image"`
	// Members is how many members vote.
	// +kubebuilder:validation:Minimum=3
	// +kubebuilder:validation:Maximum=7
	Members int32 `json:"members"`
	// Storage is the size of each member's volume. It can grow.
	// +kubebuilder:validation:XValidation:rule="type(self) == string && self.matches('^[1-9][0-9.]*[MGT]i?$')",message="must be a size with its unit, such as 4Gi"
	Storage resource.Quantity `json:"storage"`
	// Resources are those of each member's container.
	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// CanarySeconds is how long the first updated member must serve before the others follow.
	// +kubebuilder:validation:Minimum=0
	CanarySeconds int32 `json:"canarySeconds,omitempty"`
	// RollbackAfterSeconds is how long an update may make no progress before it is undone. 0 means never.
	// +kubebuilder:validation:Minimum=0
	RollbackAfterSeconds int32 `json:"rollbackAfterSeconds,omitempty"`
	// Paused holds updates. Members still leave a node that is drained.
	Paused bool `json:"paused,omitempty"`
}

// EtcdClusterStatus is written by the operator.
type EtcdClusterStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Leader is the pod that led when etcd was last asked.
	Leader string `json:"leader,omitempty"`
	// Version is the last one that all members ran.
	// +kubebuilder:validation:MaxLength=64
	Version string `json:"version,omitempty"`
	// +optional
	Rollout statefulset.Status `json:"rollout,omitzero"`
}
