package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func refOf(workload *unstructured.Unstructured) plan.Ref {
	return plan.Ref{GVK: workload.GroupVersionKind(), Namespace: workload.GetNamespace(), Name: workload.GetName()}
}

func kindOf(workload *unstructured.Unstructured) string {
	return workload.GroupVersionKind().GroupKind().String()
}

// partitionPath returns where a workload that is updated in place has its partition, or nil.
func partitionPath(workload *unstructured.Unstructured) []string {
	switch kindOf(workload) {
	case "StatefulSet.apps", "StatefulSet.apps.kruise.io":
		return []string{"spec", "updateStrategy", "rollingUpdate", "partition"}
	case "CloneSet.apps.kruise.io":
		return []string{"spec", "updateStrategy", "partition"}
	default:
		return nil
	}
}

func rollable(workload *unstructured.Unstructured) bool {
	return workload != nil && (kindOf(workload) == "Deployment.apps" || partitionPath(workload) != nil)
}

func checkRollable(workload *unstructured.Unstructured) error {
	if !rollable(workload) {
		return fmt.Errorf("spec.rolloutPlan: the first component is a %s, and must be a Deployment, StatefulSet or CloneSet", kindOf(workload))
	}
	if strategy, _, _ := unstructured.NestedString(workload.Object, "spec", "updateStrategy", "type"); strategy == "OnDelete" {
		return errors.New("spec.rolloutPlan: the workload's spec.updateStrategy.type is OnDelete, which has no partition; use RollingUpdate")
	}
	_, err := sized(workload, 0, 0)
	return err
}

// sized returns a copy of the workload with this size and, if it has one, this partition.
func sized(workload *unstructured.Unstructured, size, partition int32) (*unstructured.Unstructured, error) {
	copied := workload.DeepCopy()
	err := unstructured.SetNestedField(copied.Object, int64(size), "spec", "replicas")
	if path := partitionPath(workload); path != nil && err == nil {
		err = unstructured.SetNestedField(copied.Object, int64(partition), path...)
	}
	if err != nil {
		return nil, fmt.Errorf("spec.rolloutPlan: %s: %w", refOf(workload), err)
	}
	return copied, nil
}

// identify returns what tells one version of a workload from the next. The result is stored in clusters.
func identify(workload *unstructured.Unstructured) string {
	if partitionPath(workload) == nil {
		return workload.GetName()
	}
	template, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "template")
	data, _ := json.Marshal(template) // a JSON tree
	sum := sha256.Sum256(data)
	return workload.GetName() + "-" + hex.EncodeToString(sum[:8])
}

// number returns a count in a workload, or 0.
func number(workload *unstructured.Unstructured, path ...string) int32 {
	n, _, _ := unstructured.NestedNumberAsFloat64(workload.Object, path...)
	return int32(min(max(n, 0), math.MaxInt32))
}

// replicas returns the size that a workload asks for, which is 0 for none.
func replicas(workload *unstructured.Unstructured) int32 {
	if !rollable(workload) {
		return 0
	}
	if size, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "replicas"); size == nil {
		return 1
	}
	return number(workload, "spec", "replicas")
}

func totalReplicas(workloads []*unstructured.Unstructured) (total int32) {
	for _, workload := range workloads {
		total += replicas(workload)
	}
	return total
}

// readyReplicas returns how many replicas of the newest version are ready.
func readyReplicas(workload *unstructured.Unstructured) int32 {
	if !rollable(workload) {
		return 0
	}
	ready := number(workload, "status", "readyReplicas")
	if partitionPath(workload) == nil {
		return ready
	}
	if _, counted, _ := unstructured.NestedFieldNoCopy(workload.Object, "status", "updatedReadyReplicas"); counted {
		return number(workload, "status", "updatedReadyReplicas")
	}
	// The status does not say which pods are unready, so take them to be the new ones.
	unready := max(number(workload, "status", "replicas")-ready, 0)
	return min(max(number(workload, "status", "updatedReplicas")-unready, 0), ready)
}

// observed reports whether the status is not that of an earlier spec.
func observed(workload *unstructured.Unstructured) bool {
	generation, has, _ := unstructured.NestedNumberAsFloat64(workload.Object, "status", "observedGeneration")
	return !has || generation >= float64(workload.GetGeneration())
}

// reflects reports whether the live workload's status is about the wanted one.
func reflects(live, wanted *unstructured.Unstructured) bool {
	if path := partitionPath(wanted); path != nil && number(live, path...) != number(wanted, path...) {
		return false
	}
	return observed(live) && replicas(live) == replicas(wanted) &&
		live.GetLabels()[oam.AppRevisionLabel] == wanted.GetLabels()[oam.AppRevisionLabel]
}
