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
	ClusterAffinities []ClusterAffinityTerm `json:"clusterAffinities,omitempty"`
	// ClusterTolerations let the objects go to, and stay on, clusters with these taints.
	ClusterTolerations []corev1.Toleration `json:"clusterTolerations,omitempty"`
	// SpreadConstraints bound how many clusters, regions, zones or other groups are used. All hold
	// together.
	SpreadConstraints []SpreadConstraint `json:"spreadConstraints,omitempty"`
	// ReplicaScheduling, if unset, gives every selected cluster all the replicas.
	ReplicaScheduling *ReplicaSchedulingStrategy `json:"replicaScheduling,omitempty"`
	// WorkloadAffinity would keep workloads together or apart. Not supported: it is reported, and
	// the policy makes and changes no binding.
	WorkloadAffinity *WorkloadAffinity `json:"workloadAffinity,omitempty"`
}

// ClusterAffinity matches the clusters that pass every part that is set.
type ClusterAffinity struct {
	// LabelSelector matches clusters by their labels.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	// FieldSelector matches clusters by provider, region and zone.
	FieldSelector *FieldSelector `json:"fieldSelector,omitempty"`
	// ClusterNames admits only these clusters. Empty admits all.
	ClusterNames []string `json:"clusterNames,omitempty"`
	// ExcludeClusters names clusters to leave out. It wins over clusterNames.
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
	// OverflowAffinities would take what the term has no room for. Not supported: it is reported,
	// and the policy makes and changes no binding.
	OverflowAffinities []OverflowClusterAffinity `json:"overflowAffinities,omitempty"`
}

// OverflowClusterAffinity names clusters that take what a term has no room for.
type OverflowClusterAffinity struct {
	// AffinityName names this group of clusters.
	AffinityName    string `json:"affinityName"`
	ClusterAffinity `json:",inline"`
}

// SpreadConstraint bounds how many groups the selected clusters span.
type SpreadConstraint struct {
	// SpreadByField groups clusters by cluster, region, zone or provider. It excludes
	// spreadByLabel. With neither, each cluster is a group.
	// +kubebuilder:validation:Enum=cluster;region;zone;provider
	SpreadByField SpreadFieldValue `json:"spreadByField,omitempty"`
	// SpreadByLabel groups clusters by their value of this label.
	SpreadByLabel string `json:"spreadByLabel,omitempty"`
	// MaxGroups is the most groups to use. 0 means no limit.
	MaxGroups int `json:"maxGroups,omitempty"`
	// MinGroups is the fewest groups to use. 0 means 1.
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
	// ReplicaSchedulingType is Divided, the default, to give each cluster a share, or Duplicated
	// to give each all the replicas.
	// +kubebuilder:validation:Enum=Duplicated;Divided
	ReplicaSchedulingType ReplicaSchedulingType `json:"replicaSchedulingType,omitempty"`
	// ReplicaDivisionPreference is Weighted, the default, to divide by weights, or Aggregated to
	// fill few clusters.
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
	// DynamicWeight set to AvailableReplicas weighs clusters by their free room, in place of
	// staticWeightList.
	// +kubebuilder:validation:Enum=AvailableReplicas
	DynamicWeight DynamicWeightFactor `json:"dynamicWeight,omitempty"`
}

// StaticClusterWeight is the weight of each cluster that matches.
type StaticClusterWeight struct {
	// TargetCluster picks the clusters that each get this weight.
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
	// Affinity would keep a group of workloads on the same clusters.
	Affinity *WorkloadAffinityTerm `json:"affinity,omitempty"`
	// AntiAffinity would keep a group of workloads on different clusters.
	AntiAffinity *WorkloadAntiAffinityTerm `json:"antiAffinity,omitempty"`
}

// WorkloadAffinityTerm keeps workloads that share a label's value together.
type WorkloadAffinityTerm struct {
	// GroupByLabelKey names the label whose value makes a group.
	GroupByLabelKey string `json:"groupByLabelKey"`
}

// WorkloadAntiAffinityTerm keeps workloads that share a label's value apart.
type WorkloadAntiAffinityTerm struct {
	// GroupByLabelKey names the label whose value makes a group.
	GroupByLabelKey string `json:"groupByLabelKey"`
}
