package v1beta1

// AppRolloutStatus is the state of an Application's rollout.
type AppRolloutStatus struct {
	RolloutStatus `json:",inline"`

	// LastUpgradedTargetAppRevision is the Application revision being rolled out.
	LastUpgradedTargetAppRevision string `json:"lastTargetAppRevision"`
	// LastSourceAppRevision is the revision that served before it.
	LastSourceAppRevision string `json:"LastSourceAppRevision,omitempty"`
}

// RolloutStatus is the progress of a rollout.
type RolloutStatus struct {
	ConditionedStatus `json:",inline"`

	// RolloutOriginalSize is the number of replicas at the start.
	RolloutOriginalSize int32 `json:"rolloutOriginalSize,omitempty"`
	// RolloutTargetSize is the number of replicas at the end.
	RolloutTargetSize int32 `json:"rolloutTargetSize,omitempty"`
	// NewPodTemplateIdentifier identifies the workload being rolled out.
	NewPodTemplateIdentifier string `json:"targetGeneration,omitempty"`
	// LastAppliedPodTemplateIdentifier identifies the one that last succeeded.
	LastAppliedPodTemplateIdentifier string `json:"lastAppliedPodTemplateIdentifier,omitempty"`
	// RollingState says where the rollout stands, such as rollingInBatches, rolloutSucceed or
	// rolloutFailed.
	RollingState RollingState `json:"rollingState"`
	// BatchRollingState says where the current batch stands, such as batchInRolling or batchReady.
	BatchRollingState BatchRollingState `json:"batchRollingState"`
	// CurrentBatch counts from 0.
	CurrentBatch int32 `json:"currentBatch"`
	// UpgradedReplicas is the number last asked of the target.
	UpgradedReplicas int32 `json:"upgradedReplicas"`
	// UpgradedReadyReplicas counts the new replicas that are ready.
	UpgradedReadyReplicas int32 `json:"upgradedReadyReplicas"`
}

// RollingState says where a rollout stands.
type RollingState string

// The values of RollingState.
const (
	LocatingTargetAppState RollingState = "locatingTargetApp"
	VerifyingSpecState     RollingState = "verifyingSpec"
	InitializingState      RollingState = "initializing"
	RollingInBatchesState  RollingState = "rollingInBatches"
	FinalisingState        RollingState = "finalising"
	RolloutFailingState    RollingState = "rolloutFailing"
	RolloutSucceedState    RollingState = "rolloutSucceed"
	RolloutAbandoningState RollingState = "rolloutAbandoning"
	RolloutDeletingState   RollingState = "RolloutDeletingState"
	RolloutFailedState     RollingState = "rolloutFailed"
)

// BatchRollingState says where the current batch stands.
type BatchRollingState string

// The values of BatchRollingState.
const (
	BatchInitializingState  BatchRollingState = "batchInitializing"
	BatchInRollingState     BatchRollingState = "batchInRolling"
	BatchVerifyingState     BatchRollingState = "batchVerifying"
	BatchRolloutFailedState BatchRollingState = "batchVerifyFailed"
	BatchFinalizingState    BatchRollingState = "batchFinalizing"
	BatchReadyState         BatchRollingState = "batchReady"
)
