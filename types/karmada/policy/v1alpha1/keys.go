package v1alpha1

// Annotations on a binding that name the policy which claims it. On a template
// that has no binding yet they are honoured too.
const (
	PropagationPolicyNamespaceAnnotation = "propagationpolicy.karmada.io/namespace"
	PropagationPolicyNameAnnotation      = "propagationpolicy.karmada.io/name"
	ClusterPropagationPolicyAnnotation   = "clusterpropagationpolicy.karmada.io/name"
)

// AppliedPlacementAnnotation holds, as JSON, the placement that a binding was last
// scheduled by.
const AppliedPlacementAnnotation = "policy.karmada.io/applied-placement"

// DefaultSchedulerName is the schedulerName of a policy that gives none.
const DefaultSchedulerName = "default-scheduler"

// The keys of a [FieldSelector].
const (
	ProviderField = "provider"
	RegionField   = "region"
	ZoneField     = "zone"
)

// Annotations of kubeplan's own, with which a propagation policy has a changed manifest
// reach one cluster after another.
const (
	// MaxUnavailableClustersAnnotation is how many clusters may be taking the change at
	// once: a number, or a percentage that is rounded up.
	MaxUnavailableClustersAnnotation = "kubeplan.io/max-unavailable-clusters"
	// RolloutByAnnotation names a cluster label whose values, in sorted order, go one
	// after another. Clusters without the label go last.
	RolloutByAnnotation = "kubeplan.io/rollout-by"
)
