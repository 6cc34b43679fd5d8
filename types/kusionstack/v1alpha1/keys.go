package v1alpha1

// Prefixes of the lifecycle labels. A slash and the ID of an operation follow, except
// where noted.
const (
	// PodOperatingLabelPrefix marks an operation as wanted and unfinished.
	PodOperatingLabelPrefix = "operating.podopslifecycle.kusionstack.io"
	// PodOperationTypeLabelPrefix holds its type.
	PodOperationTypeLabelPrefix = "operation-type.podopslifecycle.kusionstack.io"
	// PodUndoOperationTypeLabelPrefix cancels it.
	PodUndoOperationTypeLabelPrefix = "undo-operation-type.podopslifecycle.kusionstack.io"
	// PodPreCheckLabelPrefix marks it as waiting for PreCheck rules.
	PodPreCheckLabelPrefix = "pre-check.podopslifecycle.kusionstack.io"
	// PodPreCheckedLabelPrefix marks it as admitted.
	PodPreCheckedLabelPrefix = "pre-checked.podopslifecycle.kusionstack.io"
	// PodOperationPermissionLabelPrefix is followed by a type that some admitted
	// operation has.
	PodOperationPermissionLabelPrefix = "operation-permission.podopslifecycle.kusionstack.io"
	// PodPreparingLabelPrefix marks that traffic is being taken off.
	PodPreparingLabelPrefix = "preparing.podopslifecycle.kusionstack.io"
	// PodOperateLabelPrefix lets the operator act.
	PodOperateLabelPrefix = "operate.podopslifecycle.kusionstack.io"
	// PodOperatedLabelPrefix marks that every operator is done.
	PodOperatedLabelPrefix = "operated.podopslifecycle.kusionstack.io"
	// PodDoneOperationTypeLabelPrefix holds the type from then on.
	PodDoneOperationTypeLabelPrefix = "done-operation-type.podopslifecycle.kusionstack.io"
	// PodPostCheckLabelPrefix marks the operation as waiting for PostCheck rules.
	PodPostCheckLabelPrefix = "post-check.podopslifecycle.kusionstack.io"
	// PodPostCheckedLabelPrefix marks it as past them.
	PodPostCheckedLabelPrefix = "post-checked.podopslifecycle.kusionstack.io"
	// PodCompletingLabelPrefix marks that traffic is being put back.
	PodCompletingLabelPrefix = "completing.podopslifecycle.kusionstack.io"
)

// WellKnownLabelPrefixesWithID lists the label prefixes that an operation's ID follows.
// It is a variable because KusionStack's callers expect one. Do not change it: no
// engine reads it.
var WellKnownLabelPrefixesWithID = []string{
	PodOperatingLabelPrefix, PodOperationTypeLabelPrefix, PodUndoOperationTypeLabelPrefix,
	PodPreCheckLabelPrefix, PodPreCheckedLabelPrefix, PodPreparingLabelPrefix, PodOperateLabelPrefix,
	PodOperatedLabelPrefix, PodDoneOperationTypeLabelPrefix,
	PodPostCheckLabelPrefix, PodPostCheckedLabelPrefix, PodCompletingLabelPrefix,
}

// Other keys of the lifecycle.
const (
	// ControlledByKusionStackLabelKey puts a pod under the lifecycle when it is
	// "true".
	ControlledByKusionStackLabelKey = "kusionstack.io/control"
	// PodServiceAvailableLabel marks a pod that is in service.
	PodServiceAvailableLabel = "podopslifecycle.kusionstack.io/service-available"
	// PodDeletionIndicationLabelKey asks for a graceful deletion.
	PodDeletionIndicationLabelKey = "podopslifecycle.kusionstack.io/to-delete"
	// PodPreparingDeleteLabel tells cooperators that the pod will not return.
	PodPreparingDeleteLabel = "podopslifecycle.kusionstack.io/preparing-to-delete"
	// PodStayOfflineLabel keeps a pod that is out of service from coming back.
	PodStayOfflineLabel = "podopslifecycle.kusionstack.io/stay-offline"
	// PodCreatingLabel marks an instance ID's first pod until it serves.
	PodCreatingLabel = "podopslifecycle.kusionstack.io/creating"
	// PodCompletingLabel marks a later pod until it serves.
	PodCompletingLabel = "podopslifecycle.kusionstack.io/completing"
	// PodAvailableConditionsAnnotation holds a [PodAvailableConditions] as JSON.
	PodAvailableConditionsAnnotation = "pod.kusionstack.io/available-conditions"
	// AnnotationGraceDeleteTimestamp records when a delete was last turned into a
	// graceful one.
	AnnotationGraceDeleteTimestamp = "gracedelete.kusionstack.io/delete-timestamp"
	// PodOperationProtectionFinalizerPrefix starts the finalizer of a cooperator that
	// still sends traffic.
	PodOperationProtectionFinalizerPrefix = "prot.podopslifecycle.kusionstack.io"
	// ReadinessGatePodServiceReady is the readiness gate that takes traffic off.
	ReadinessGatePodServiceReady = "pod.kusionstack.io/service-ready"
)

// Keys that the API reserves and no engine writes.
const (
	PodPreCheckLabel  = "podopslifecycle.kusionstack.io/pre-checking"
	PodPreparingLabel = "podopslifecycle.kusionstack.io/preparing"
	PodOperatingLabel = "podopslifecycle.kusionstack.io/operating"
	PodPostCheckLabel = "podopslifecycle.kusionstack.io/post-checking"
)

// The checkpoints of the lifecycle.
const (
	PodOpsLifecyclePreCheckStage  = "PreCheck"
	PodOpsLifecyclePostCheckStage = "PostCheck"
)

// Reasons of lifecycle events.
const (
	PodDeletionEvent  = "PodDeletion"
	ServiceReadyEvent = "ServiceReady"
)

// Keys on a CollaSet's pods and claims.
const (
	// PodInstanceIDLabelKey holds the instance ID.
	PodInstanceIDLabelKey = "collaset.kusionstack.io/instance-id"
	// CollaSetUpdateIndicateLabelKey puts a pod in scope under [ByLabel].
	CollaSetUpdateIndicateLabelKey = "collaset.kusionstack.io/update-included"
	// PodReplaceIndicationLabelKey asks for the pod to be replaced.
	PodReplaceIndicationLabelKey = "podopslifecycle.kusionstack.io/to-replace"
	// PodReplaceByReplaceUpdateLabelKey holds the revision that a replacing update
	// aims at.
	PodReplaceByReplaceUpdateLabelKey = "podopslifecycle.kusionstack.io/replaced-by-replace-update"
	// PodReplacePairOriginName names, on a new pod, the pod that it replaces.
	PodReplacePairOriginName = "collaset.kusionstack.io/replace-pair-origin-name"
	// PodReplacePairNewId holds, on a pod being replaced, the new pod's ID.
	PodReplacePairNewId = "collaset.kusionstack.io/replace-pair-new-id"
	// PodExcludeIndicationLabelKey asks for the pod to leave its set and live on.
	PodExcludeIndicationLabelKey = "collaset.kusionstack.io/to-exclude"
	// PodOrphanedIndicateLabelKey marks a pod or claim that has left its set.
	PodOrphanedIndicateLabelKey = "collaset.kusionstack.io/orphaned"
	// PvcTemplateLabelKey names a claim's template.
	PvcTemplateLabelKey = "collaset.kusionstack.io/pvc-template-name"
	// PvcTemplateHashLabelKey holds that template's hash.
	PvcTemplateHashLabelKey = "collaset.kusionstack.io/pvc-template-hash"
	// LastPodStatusAnnotationKey records the containers before an in-place update.
	LastPodStatusAnnotationKey = "collaset.kusionstack.io/last-pod-status"
)

// Newer spellings of three labels. Engines read and clear both spellings, and write
// the older one.
const (
	CollaSetDeletionIndicationLabel     = "collaset.kusionstack.io/to-delete"
	CollaSetReplaceIndicationLabel      = "collaset.kusionstack.io/to-replace"
	CollaSetReplaceByReplaceUpdateLabel = "collaset.kusionstack.io/replaced-by-replace-update"
)

// Keys of decorations and transition rules.
const (
	// PodDecorationLabelPrefix and a decoration's name label a pod with the revision
	// applied.
	PodDecorationLabelPrefix = "poddecoration.kusionstack.io/pd-"
	// AnnotationPodDecorationRevision lists every decoration revision on a pod.
	AnnotationPodDecorationRevision = "poddecoration.kusionstack.io/revisions"
	// AnnotationPodSkipRuleConditions lists the rules that a pod skips.
	AnnotationPodSkipRuleConditions = "podtransitionrule.kusionstack.io/skip-rule-conditions"
	// AnnotationPodTransitionRuleDetailPrefix and a rule object's name annotate a pod
	// with its verdict.
	AnnotationPodTransitionRuleDetailPrefix = "detail.podtransitionrule.kusionstack.io"
)

// Finalizers.
const (
	// ProtectFinalizer is on decorations, transition rules and operation jobs.
	ProtectFinalizer = "finalizer.operating.kusionstack.io/protected"
	// CollaSetFinalizer is on CollaSets.
	CollaSetFinalizer = "apps.kusionstack.io/pre-reclaim"
)

// PodAvailableConditions lists the cooperators that must have registered a pod before
// it is in service.
type PodAvailableConditions struct {
	// ExpectedFinalizers maps a cooperator's key to its finalizer.
	ExpectedFinalizers map[string]string `json:"expectedFinalizers,omitempty"`
}
