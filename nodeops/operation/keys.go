package operation

// The keys of the planner's own records. They are stored in clusters.
const (
	// phaseTimeAnnotation holds, in RFC 3339, when an operation entered its phase.
	phaseTimeAnnotation = "kubeplan.io/phase-time"
	// admittedAnnotation holds the operations that a NodeDisruptionBudget has
	// admitted and whose nodes are still out, as a JSON object from UID to node name.
	admittedAnnotation = "kubeplan.io/admitted"
	// refusedAnnotation holds the pods that a NodeOperation put back in service
	// because their removal was refused, as a JSON object from UID to "count" and "until".
	refusedAnnotation = "kubeplan.io/refused"
	// jobCompletedAnnotation marks a Running operation whose Job has completed, and that waits for its node's cure.
	jobCompletedAnnotation = "kubeplan.io/job-completed"
	// jobFinalizer keeps a Job until its operation has recorded its end. Without it, a Job that ran and
	// was deleted while the planner was stopped would pass for one that was never created.
	jobFinalizer = "kubeplan.io/node-operation"
	// replacingLabel marks a pod whose to-replace label a drain has added.
	replacingLabel = "kubeplan.io/replacing"
	// surgeLabel holds the pod-template-hash of a pod that a drain has detached from its ReplicaSet.
	surgeLabel = "kubeplan.io/surge"
)
