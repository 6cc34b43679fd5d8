package poddecoration

import "github.com/kubeplan/kubeplan/plan"

// Reasons of waits. The partition's is [rollout.ReasonPartition], and warnings have
// those of package decoration.
const (
	// ReasonNotInCanary holds the pods that rollingUpdate.selector does not match.
	ReasonNotInCanary plan.Reason = "NotInCanary"
	// ReasonInUse holds a deleted decoration until no pod or instance ID has it.
	ReasonInUse plan.Reason = "InUse"
)

// ReasonPartitionRecorded is that of the patch that says which pods a partition counts.
const ReasonPartitionRecorded plan.Reason = "PartitionRecorded"
