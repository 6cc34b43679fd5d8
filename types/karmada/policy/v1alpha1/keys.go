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
