package workload

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Current reports whether the status may be believed: it is false only if the
// object has an observed generation, and that is behind.
func Current(obj *unstructured.Unstructured) bool {
	observed, found := number(obj, "status", "observedGeneration")
	return !found || int64(observed) >= obj.GetGeneration()
}

// Health judges an object, and says why if it is not healthy. A workload is healthy
// when its rollout is complete, as kubectl rollout status has it. A Job is healthy
// unless it has failed, and a Pod when it is ready or has succeeded. Any other
// object is healthy unless it is being deleted.
func Health(obj *unstructured.Unstructured) (healthy bool, why string) {
	kind := obj.GroupVersionKind().GroupKind()
	switch {
	case obj.GetDeletionTimestamp() != nil:
		why = "it is being deleted"
	case IsWorkload(kind):
		why = rolloutFault(obj, layouts[kind])
	case kind == job && hasCondition(obj, string(batchv1.JobFailed)):
		why = "it has failed"
	case kind == pod && tree.TextAt(obj.Object, "status", "phase") != string(corev1.PodSucceeded) && !hasCondition(obj, string(corev1.PodReady)):
		why = "it is not ready"
	}
	return why == "", why
}

func rolloutFault(obj *unstructured.Unstructured, fields layout) string {
	desired, err := Replicas(obj)
	if err != nil {
		return err.Error()
	}
	observed, _ := number(obj, "status", "observedGeneration")
	total := Count(obj, "status", "replicas")
	updated := Count(obj, "status", fields.updated)
	ready := Count(obj, "status", fields.ready)
	available := Count(obj, "status", fields.available)
	switch {
	case int64(observed) < obj.GetGeneration():
		return "its controller has not seen the latest spec"
	case updated < desiredUpdates(obj, desired):
		return fmt.Sprintf("%d of %d replicas are updated", updated, desired)
	case ready < desired:
		return fmt.Sprintf("%d of %d replicas are ready", ready, desired)
	case obj.GetKind() == deployment.Kind && total > desired:
		// While a Deployment surges, the ready replicas may be the old ones.
		return fmt.Sprintf("it still has %d replicas, not %d", total, desired)
	case Count(obj, "spec", "minReadySeconds") > 0 && available < desired:
		return fmt.Sprintf("%d of %d replicas are available", available, desired)
	}
	return ""
}

// desiredUpdates leaves out the replicas that the spec keeps at their revision.
func desiredUpdates(obj *unstructured.Unstructured, desired int32) int32 {
	if tree.TextAt(obj.Object, "spec", "updateStrategy", "type") == string(appsv1.OnDeleteStatefulSetStrategyType) {
		return 0
	}
	if obj.GroupVersionKind().GroupKind() == collaSet {
		if tree.At(obj.Object, "spec", "updateStrategy", "rollingUpdate", "byLabel") != nil {
			return 0
		}
		return desired - Count(obj, "spec", "updateStrategy", "rollingUpdate", "byPartition", "partition")
	}
	return desired - Count(obj, rollingPartition...)
}

func hasCondition(obj *unstructured.Unstructured, conditionType string) bool {
	for _, condition := range tree.MapsAt(obj.Object, "status", "conditions") {
		if condition["type"] == conditionType {
			return condition["status"] == string(corev1.ConditionTrue)
		}
	}
	return false
}
