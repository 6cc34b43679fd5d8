package v1alpha2

// BindingFinalizer keeps a binding until its Works are deleted.
const BindingFinalizer = "karmada.io/binding-controller"

// The types of a binding's conditions.
const (
	// BindingScheduled is True while the binding's clusters satisfy its placement.
	BindingScheduled = "Scheduled"
	// BindingFullyApplied is True when there is a target, and every target's Work is applied.
	BindingFullyApplied = "FullyApplied"
)

// Annotations on a Work and its manifest that name the binding.
const (
	ResourceBindingNamespaceAnnotation = "resourcebinding.karmada.io/namespace"
	ResourceBindingNameAnnotation      = "resourcebinding.karmada.io/name"
	ClusterResourceBindingAnnotation   = "clusterresourcebinding.karmada.io/name"
)

// Labels that a binding shares with its Works and their manifests.
const (
	ResourceBindingPermanentIDLabel        = "resourcebinding.karmada.io/permanent-id"
	ClusterResourceBindingPermanentIDLabel = "clusterresourcebinding.karmada.io/permanent-id"
)

// The reasons of a [GracefulEvictionTask]. The last two are kubeplan's own.
const (
	EvictionReasonTaintUntolerated   = "TaintUntolerated"
	EvictionReasonApplicationFailure = "ApplicationFailure"
	EvictionReasonRebalanced         = "Rebalanced"
	EvictionReasonPlacementChanged   = "PlacementChanged"
)

// The producers of a [GracefulEvictionTask]: the first for a taint, and the second for all else.
const (
	EvictionProducerTaintManager = "TaintManager"
	EvictionProducerKubeplan     = "kubeplan"
)
