package v1alpha1

import "github.com/kubeplan/kubeplan/internal/apirules/check"

// ExecutionSpacePrefix and a cluster's name make the namespace of that cluster's Works.
const ExecutionSpacePrefix = check.ExecutionSpacePrefix

// ExecutionFinalizer keeps a Work until its objects have left the member.
const ExecutionFinalizer = "karmada.io/execution-controller"

// The types of a Work's conditions.
const (
	WorkApplied     = "Applied"
	WorkProgressing = "Progressing"
	WorkAvailable   = "Available"
	WorkDegraded    = "Degraded"
)

// ManagedLabel is "true" on every manifest.
const ManagedLabel = "karmada.io/managed"

// Annotations on a manifest that name its Work and its template.
const (
	WorkNameAnnotation           = "work.karmada.io/name"
	WorkNamespaceAnnotation      = "work.karmada.io/namespace"
	TemplateUIDAnnotation        = "resourcetemplate.karmada.io/uid"
	TemplateGenerationAnnotation = "resourcetemplate.karmada.io/generation"
)

// ConflictResolutionAnnotation says, on a Work and its manifest, whether an object
// that the member already has is taken over. On a template it overrules the policy.
const ConflictResolutionAnnotation = "work.karmada.io/conflict-resolution"

// The values of [ConflictResolutionAnnotation].
const (
	ConflictResolutionAbort     = "abort"
	ConflictResolutionOverwrite = "overwrite"
)

// TemplateDeletedAnnotation is kubeplan's own. While it is "true" on a Work, a
// PersistentVolumeClaim, PersistentVolume, Namespace or CustomResourceDefinition
// that leaves the Work is deleted in the member. Otherwise it stays there.
const TemplateDeletedAnnotation = "kubeplan.io/template-deleted"

// PurgeModeAnnotation is kubeplan's own, and says how the objects of a deleted Work go.
// Under "Directly" the Work stays until their dependents, such as pods, are gone too.
// Under "Never" they stay in the member, for a later Work of the same name to take back.
const PurgeModeAnnotation = "kubeplan.io/purge-mode"

// RetainReplicasLabel leaves the replica count of an object that exists to the member,
// while it is "true" on the template.
const RetainReplicasLabel = "resourcetemplate.karmada.io/retain-replicas"
