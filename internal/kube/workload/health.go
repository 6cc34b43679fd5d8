package workload

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// counters names the status fields in which a workload counts its replicas.
type counters struct{ updated, ready string }

var workloads = map[schema.GroupKind]counters{
	{Group: appsv1.GroupName, Kind: "Deployment"}:  {"updatedReplicas", "readyReplicas"},
	{Group: appsv1.GroupName, Kind: "StatefulSet"}: {"updatedReplicas", "readyReplicas"},
	{Group: appsv1.GroupName, Kind: "ReplicaSet"}:  {"replicas", "readyReplicas"},
	{Group: appsv1.GroupName, Kind: "DaemonSet"}:   {"updatedNumberScheduled", "numberReady"},
}

// IsWorkload reports whether the kind's status has an observed generation and
// counts replicas.
func IsWorkload(kind schema.GroupKind) bool {
	_, ok := workloads[kind]
	return ok
}

// Current reports whether the status may be believed: it is false only if the
// object has an observed generation, and that is behind.
func Current(obj *unstructured.Unstructured) bool {
	observed, found := number(obj, "status", "observedGeneration")
	return !found || observed >= obj.GetGeneration()
}

// Health judges an object, and says why if it is not healthy. A workload is healthy
// when its generation is observed and its replicas are updated and ready, a Job
// unless it has failed, and a Pod when it is ready or has succeeded. Any other
// object is healthy unless it is being deleted.
func Health(obj *unstructured.Unstructured) (healthy bool, why string) {
	kind := obj.GroupVersionKind().GroupKind()
	switch {
	case obj.GetDeletionTimestamp() != nil:
		why = "it is being deleted"
	case IsWorkload(kind):
		why = workloadFault(obj, workloads[kind])
	case kind == schema.GroupKind{Group: batchv1.GroupName, Kind: "Job"}:
		if hasCondition(obj, string(batchv1.JobFailed)) {
			why = "it has failed"
		}
	case kind == schema.GroupKind{Kind: "Pod"}:
		phase, _, _ := unstructured.NestedString(obj.Object, "status", "phase")
		if phase != string(corev1.PodSucceeded) && !hasCondition(obj, string(corev1.PodReady)) {
			why = "it is not ready"
		}
	}
	return why == "", why
}

func workloadFault(obj *unstructured.Unstructured, fields counters) string {
	if observed, _ := number(obj, "status", "observedGeneration"); observed < obj.GetGeneration() {
		return "its controller has not seen the latest spec"
	}
	desired := desiredReplicas(obj)
	if updated, _ := number(obj, "status", fields.updated); updated < desiredUpdates(obj, desired) {
		return fmt.Sprintf("%d of %d replicas are updated", updated, desired)
	}
	if ready, _ := number(obj, "status", fields.ready); ready < desired {
		return fmt.Sprintf("%d of %d replicas are ready", ready, desired)
	}
	// While a Deployment surges, the ready replicas may be the old ones.
	if total, _ := number(obj, "status", "replicas"); obj.GetKind() == "Deployment" && total > desired {
		return fmt.Sprintf("it still has %d replicas, not %d", total, desired)
	}
	return ""
}

func desiredReplicas(obj *unstructured.Unstructured) int64 {
	if obj.GetKind() == "DaemonSet" {
		desired, _ := number(obj, "status", "desiredNumberScheduled")
		return desired
	}
	if desired, found := number(obj, "spec", "replicas"); found {
		return desired
	}
	return 1
}

// desiredUpdates leaves out the replicas that the spec keeps at their revision.
func desiredUpdates(obj *unstructured.Unstructured, desired int64) int64 {
	if strategy, _, _ := unstructured.NestedString(obj.Object, "spec", "updateStrategy", "type"); strategy == string(appsv1.OnDeleteStatefulSetStrategyType) {
		return 0
	}
	partition, _ := number(obj, "spec", "updateStrategy", "rollingUpdate", "partition")
	return desired - partition
}

func hasCondition(obj *unstructured.Unstructured, conditionType string) bool {
	value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "status", "conditions")
	conditions, _ := value.([]any)
	for _, item := range conditions {
		if condition, _ := item.(map[string]any); condition["type"] == conditionType {
			return condition["status"] == string(corev1.ConditionTrue)
		}
	}
	return false
}

// number reads a count, which encoding/json decodes as a float and apimachinery as an integer.
func number(obj *unstructured.Unstructured, path ...string) (int64, bool) {
	value, found, _ := unstructured.NestedNumberAsFloat64(obj.Object, path...)
	return int64(value), found
}
