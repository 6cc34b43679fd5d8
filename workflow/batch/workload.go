package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func refOf(obj *unstructured.Unstructured) plan.Ref {
	return plan.Ref{GVK: obj.GroupVersionKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

func kindOf(obj *unstructured.Unstructured) string {
	return obj.GroupVersionKind().GroupKind().String()
}

// partitionPath returns where a workload that is updated in place has its partition, or nil.
func partitionPath(obj *unstructured.Unstructured) []string {
	return workload.PartitionPath(obj.GroupVersionKind().GroupKind())
}

func rollable(obj *unstructured.Unstructured) bool {
	return obj != nil && (kindOf(obj) == "Deployment.apps" || partitionPath(obj) != nil)
}

func checkRollable(obj *unstructured.Unstructured) error {
	if !rollable(obj) {
		return fmt.Errorf("spec.rolloutPlan: the first component is a %s, and must be a Deployment, StatefulSet or CloneSet", kindOf(obj))
	}
	if strategy, _, _ := unstructured.NestedString(obj.Object, "spec", "updateStrategy", "type"); strategy == "OnDelete" {
		return errors.New("spec.rolloutPlan: the workload's spec.updateStrategy.type is OnDelete, which has no partition; use RollingUpdate")
	}
	_, err := sized(obj, 0, 0)
	return err
}

// sized returns a copy of the workload with this size and, if it has one, this partition.
func sized(obj *unstructured.Unstructured, size, partition int32) (*unstructured.Unstructured, error) {
	copied := obj.DeepCopy()
	err := unstructured.SetNestedField(copied.Object, int64(size), "spec", "replicas")
	if path := partitionPath(obj); path != nil && err == nil {
		err = unstructured.SetNestedField(copied.Object, int64(partition), path...)
	}
	if err != nil {
		return nil, fmt.Errorf("spec.rolloutPlan: %s: %w", refOf(obj), err)
	}
	return copied, nil
}

// identify returns what tells one version of a workload from the next. The result is stored in clusters.
func identify(obj *unstructured.Unstructured) string {
	if partitionPath(obj) == nil {
		return obj.GetName()
	}
	template, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "spec", "template")
	data, _ := json.Marshal(template) // a JSON tree
	sum := sha256.Sum256(data)
	return obj.GetName() + "-" + hex.EncodeToString(sum[:8])
}

// replicas returns the size that a workload asks for, which is 0 for none.
func replicas(obj *unstructured.Unstructured) int32 {
	if !rollable(obj) {
		return 0
	}
	size, _ := workload.Replicas(obj) // The server refuses a count that is not valid.
	return size
}

func totalReplicas(workloads []*unstructured.Unstructured) (total int32) {
	for _, obj := range workloads {
		total += replicas(obj)
	}
	return total
}

// readyReplicas returns how many replicas of the newest version are ready.
func readyReplicas(obj *unstructured.Unstructured) int32 {
	if !rollable(obj) {
		return 0
	}
	if partitionPath(obj) == nil {
		return workload.Count(obj, "status", "readyReplicas")
	}
	return workload.UpdatedReadyReplicas(obj)
}

// reflects reports whether the live workload's status is about the wanted one.
func reflects(live, wanted *unstructured.Unstructured) bool {
	if path := partitionPath(wanted); path != nil && workload.Count(live, path...) != workload.Count(wanted, path...) {
		return false
	}
	return workload.Current(live) && replicas(live) == replicas(wanted) &&
		live.GetLabels()[oam.AppRevisionLabel] == wanted.GetLabels()[oam.AppRevisionLabel]
}
