package v1alpha1

import corev1 "k8s.io/api/core/v1"

const (
	// OperatingTaintKey is the key of the taint on a node that an active operation names.
	OperatingTaintKey = "nodeops.k8s.preferred.jp/operating"
	// NodeNameAnnotation gives the pods of an operation's Job the name of its node.
	NodeNameAnnotation = "nodeops.k8s.preferred.jp/nodename"
	// PhaseTimeAnnotationKey holds, in RFC 3339, when an operation entered its phase.
	PhaseTimeAnnotationKey = "nodeops.k8s.preferred.jp/phase-time"
	// AdmittedAnnotationKey holds the operations that a NodeDisruptionBudget has
	// admitted and whose nodes are still out, as a JSON object from UID to node name.
	AdmittedAnnotationKey = "nodeops.k8s.preferred.jp/admitted"
	// RefusedAnnotationKey holds the pods that a NodeOperation put back in service
	// because their removal was refused, as a JSON object from UID to "count" and "until".
	RefusedAnnotationKey = "nodeops.k8s.preferred.jp/refused"
	// ReplacingLabelKey marks a pod whose to-replace label a drain has added.
	ReplacingLabelKey = "nodeops.k8s.preferred.jp/replacing"
)

// OperatingTaint returns the taint on a node that an active operation names.
func OperatingTaint() corev1.Taint {
	return corev1.Taint{Key: OperatingTaintKey, Effect: corev1.TaintEffectNoSchedule}
}

// IsOperatingTaint reports whether the taint has the key and effect of [OperatingTaint].
func IsOperatingTaint(taint corev1.Taint) bool {
	return taint.Key == OperatingTaintKey && taint.Effect == corev1.TaintEffectNoSchedule
}
