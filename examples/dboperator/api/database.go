// Package api holds the Database kind of the example operator.
//
// +kubebuilder:object:generate=true
// +groupName=db.example.com
// +versionName=v1
package api

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow"
)

// GroupVersion is the API group and version of this package.
var GroupVersion = schema.GroupVersion{Group: "db.example.com", Version: "v1"}

// DatabaseKind reads Databases, and builds the steps that write them.
var DatabaseKind = plan.NewKind[*Database](plan.KindInfo{
	GVK: GroupVersion.WithKind("Database"), Resource: "databases", StatusSubresource: true,
})

// AddToScheme adds the package's types to a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Database{}, &DatabaseList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Database is a group of members that elect a leader, and serve while most are up.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Members",type=integer,JSONPath=`.spec.members`
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="Settled",type=integer,JSONPath=`.status.settled`
// +kubebuilder:printcolumn:name="Leader",type=string,JSONPath=`.status.leader`
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   DatabaseSpec   `json:"spec"`
	Status DatabaseStatus `json:"status,omitempty"`
}

// DatabaseList is a list of Database objects.
//
// +kubebuilder:object:root=true
type DatabaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Database `json:"items"`
}

// DatabaseSpec says what to run, and where.
type DatabaseSpec struct {
	// Repository is the database's image, without a tag.
	Repository string `json:"repository"`
	// Version is the image's tag. Its major may rise by one at a time.
	Version Version `json:"version"`
	// Exporter, if set, is the image of a metrics sidecar.
	Exporter string `json:"exporter,omitempty"`
	// Members is how many members vote.
	// +kubebuilder:validation:Minimum=3
	// +kubebuilder:validation:Maximum=9
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change"
	Members int32 `json:"members"`
	// Storage is the size of each member's volume.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change"
	Storage resource.Quantity `json:"storage"`
	// Zones share the members evenly. With fewer than three, one would hold the quorum.
	// +kubebuilder:validation:MinItems=3
	// +kubebuilder:validation:MaxItems=9
	// +kubebuilder:validation:XValidation:rule="self.map(z, z.name) == oldSelf.map(z, z.name)",message="the names cannot change"
	Zones []Zone `json:"zones"`
}

// Version is MAJOR.MINOR, such as "16.4".
//
// +kubebuilder:validation:Pattern=`^[1-9][0-9]{0,3}\.[0-9]{1,4}$`
type Version string

// Zone is a value of the label topology.kubernetes.io/zone, and what differs there.
type Zone struct {
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Registry, if set, serves the images of the zone's members.
	Registry string `json:"registry,omitempty"`
	// Env is set in the database's container.
	Env []corev1.EnvVar `json:"env,omitempty"`
}

// DatabaseStatus is written by the operator, but for Leader.
type DatabaseStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Members says which member lives in which zone. It is decided once.
	Members []Member `json:"members,omitempty"`
	// Ready counts the members that serve, and Settled those that also need no replacing.
	Ready   int32 `json:"ready,omitempty"`
	Settled int32 `json:"settled,omitempty"`
	// Leader is written by the database itself, whenever a member takes the lead.
	Leader string `json:"leader,omitempty"`
	// NextLeader asks the database to hand the lead to this member.
	NextLeader string `json:"nextLeader,omitempty"`
	// Version is what members are made with. It follows the spec's once that is safe.
	Version Version `json:"version,omitempty"`
	// DataMajor is the major version whose format the data has.
	DataMajor int32 `json:"dataMajor,omitempty"`
	// Upgrade is the major upgrade under way.
	Upgrade *workflow.Status `json:"upgrade,omitempty"`
}

// Member names a pod and its claim.
type Member struct {
	Name string `json:"name"`
	Zone string `json:"zone"`
}
