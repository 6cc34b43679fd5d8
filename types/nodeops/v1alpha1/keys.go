package v1alpha1

import corev1 "k8s.io/api/core/v1"

const (
	// OperatingTaintKey is the key of the taint on a node that an active operation names.
	OperatingTaintKey = "nodeops.k8s.preferred.jp/operating"
	// NodeNameAnnotation gives the pods of an operation's Job the name of its node.
	NodeNameAnnotation = "nodeops.k8s.preferred.jp/nodename"
)

// OperatingTaint returns the taint on a node that an active operation names.
func OperatingTaint() corev1.Taint {
	return corev1.Taint{Key: OperatingTaintKey, Effect: corev1.TaintEffectNoSchedule}
}

// IsOperatingTaint reports whether the taint has the key and effect of [OperatingTaint].
func IsOperatingTaint(taint corev1.Taint) bool {
	return taint.Key == OperatingTaintKey && taint.Effect == corev1.TaintEffectNoSchedule
}
