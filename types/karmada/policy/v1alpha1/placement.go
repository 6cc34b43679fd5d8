package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Placement says which clusters get an object, and how its replicas are shared.
type Placement struct {
	// ClusterAffinity limits the candidates. It excludes ClusterAffinities.
	ClusterAffinity *ClusterAffinity `json:"clusterAffinity,omitempty"`
	// ClusterAffinities are tried one at a time, until one yields a placement.
	ClusterAffinities  []ClusterAffinityTerm `json:"clusterAffinities,omitempty"`
	ClusterTolerations []corev1.Toleration   `json:"clusterTolerations,omitempty"`
	// SpreadConstraints all hold together.
	SpreadConstraints []SpreadConstraint `json:"spreadConstraints,omitempty"`
	// ReplicaScheduling, if unset, gives every selected cluster all the replicas.
	ReplicaScheduling *ReplicaSchedulingStrategy `json:"replicaScheduling,omitempty"`
	// WorkloadAffinity is reported as unsupported.
	WorkloadAffinity *WorkloadAffinity `json:"workloadAffinity,omitempty"`
}

// ClusterAffinity matches the clusters that pass every part that is set.
type ClusterAffinity struct {
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	FieldSelector *FieldSelector        `json:"fieldSelector,omitempty"`
	ClusterNames  []string              `json:"clusterNames,omitempty"`
	// ExcludeClusters wins over ClusterNames.
	ExcludeClusters []string `json:"exclude,omitempty"`
}

// FieldSelector matches a cluster's provider, region and zone.
type FieldSelector struct {
	// MatchExpressions take the operators In, NotIn, Exists and DoesNotExist.
	MatchExpressions []corev1.NodeSelectorRequirement `json:"matchExpressions,omitempty"`
}

// ClusterAffinityTerm is one named alternative among a placement's affinities.
type ClusterAffinityTerm struct {
	// AffinityName is a label key of at most 32 characters, unique in the list.
	AffinityName    string `json:"affinityName"`
	ClusterAffinity `json:",inline"`
	// OverflowAffinities is reported as unsupported.
	OverflowAffinities []OverflowClusterAffinity `json:"overflowAffinities,omitempty"`
}

// OverflowClusterAffinity names clusters that take what a term has no room for.
type OverflowClusterAffinity struct {
	AffinityName    string `json:"affinityName"`
	ClusterAffinity `json:",inline"`
}

// SpreadConstraint bounds how many groups the selected clusters span.
type SpreadConstraint struct {
	// SpreadByField excludes SpreadByLabel. With neither, each cluster is a group.
	// +kubebuilder:validation:Enum=cluster;region;zone;provider
	SpreadByField SpreadFieldValue `json:"spreadByField,omitempty"`
	SpreadByLabel string           `json:"spreadByLabel,omitempty"`
	// MaxGroups of 0 means no limit.
	MaxGroups int `json:"maxGroups,omitempty"`
	// MinGroups of 0 means 1.
	MinGroups int `json:"minGroups,omitempty"`
}

// SpreadFieldValue is a property by which clusters are grouped.
type SpreadFieldValue string

// The values of SpreadFieldValue.
const (
	SpreadByFieldCluster  SpreadFieldValue = "cluster"
	SpreadByFieldRegion   SpreadFieldValue = "region"
	SpreadByFieldZone     SpreadFieldValue = "zone"
	SpreadByFieldProvider SpreadFieldValue = "provider"
)

// ReplicaSchedulingStrategy says how replicas are shared among the selected clusters.
type ReplicaSchedulingStrategy struct {
	// ReplicaSchedulingType defaults to Divided.
	// +kubebuilder:validation:Enum=Duplicated;Divided
	ReplicaSchedulingType ReplicaSchedulingType `json:"replicaSchedulingType,omitempty"`
	// ReplicaDivisionPreference defaults to Weighted.
	// +kubebuilder:validation:Enum=Aggregated;Weighted
	ReplicaDivisionPreference ReplicaDivisionPreference `json:"replicaDivisionPreference,omitempty"`
	// WeightPreference, if unset, weighs all clusters alike.
	WeightPreference *ClusterPreferences `json:"weightPreference,omitempty"`
}

// ReplicaSchedulingType says whether each cluster gets all the replicas or a share.
type ReplicaSchedulingType string

// The values of ReplicaSchedulingType.
const (
	ReplicaSchedulingTypeDuplicated ReplicaSchedulingType = "Duplicated"
	ReplicaSchedulingTypeDivided    ReplicaSchedulingType = "Divided"
)

// ReplicaDivisionPreference says whether shares follow weights or fill few clusters.
type ReplicaDivisionPreference string

// The values of ReplicaDivisionPreference.
const (
	ReplicaDivisionPreferenceAggregated ReplicaDivisionPreference = "Aggregated"
	ReplicaDivisionPreferenceWeighted   ReplicaDivisionPreference = "Weighted"
)

// ClusterPreferences gives the weights of a division.
type ClusterPreferences struct {
	// StaticWeightList gives a cluster the largest weight among the entries that match it.
	StaticWeightList []StaticClusterWeight `json:"staticWeightList,omitempty"`
	// DynamicWeight takes the place of StaticWeightList.
	// +kubebuilder:validation:Enum=AvailableReplicas
	DynamicWeight DynamicWeightFactor `json:"dynamicWeight,omitempty"`
}

// StaticClusterWeight is the weight of each cluster that matches.
type StaticClusterWeight struct {
	// +optional
	TargetCluster ClusterAffinity `json:"targetCluster"`
	// Weight is at least 1.
	Weight int64 `json:"weight"`
}

// DynamicWeightFactor is the measure that clusters are weighed by.
type DynamicWeightFactor string

// The values of DynamicWeightFactor.
const (
	DynamicWeightByAvailableReplicas DynamicWeightFactor = "AvailableReplicas"
)

// WorkloadAffinity keeps groups of workloads together or apart.
type WorkloadAffinity struct {
	Affinity     *WorkloadAffinityTerm     `json:"affinity,omitempty"`
	AntiAffinity *WorkloadAntiAffinityTerm `json:"antiAffinity,omitempty"`
}

// WorkloadAffinityTerm keeps workloads that share a label's value together.
type WorkloadAffinityTerm struct {
	GroupByLabelKey string `json:"groupByLabelKey"`
}

// WorkloadAntiAffinityTerm keeps workloads that share a label's value apart.
type WorkloadAntiAffinityTerm struct {
	GroupByLabelKey string `json:"groupByLabelKey"`
}
