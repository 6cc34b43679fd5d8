package status

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/kubeplan/kubeplan/plan"
)

// MaxObjectBytes bounds an object's JSON. It is etcd's 1.5 MiB, less room for what
// the server adds, such as managed fields.
const MaxObjectBytes = 1536<<10 - 64<<10

// CheckSize says why a step's result could not be stored, or returns nil. An object that
// is over [MaxObjectBytes] already may be written if it does not grow, so that it can be mended.
func CheckSize(step plan.Step) error {
	if step.After == nil {
		return nil
	}
	if err := apivalidation.ValidateAnnotationsSize(step.After.GetAnnotations()); err != nil {
		return err
	}
	if configMap, ok := step.After.(*corev1.ConfigMap); ok {
		return checkBytes(dataBytes(configMap), corev1.MaxSecretSize)
	}
	after, err := json.Marshal(step.After)
	if err != nil || len(after) <= MaxObjectBytes {
		return err
	}
	before, err := json.Marshal(step.Before)
	if err != nil || len(after) <= len(before) {
		return err
	}
	return checkBytes(len(after), MaxObjectBytes)
}

// dataBytes counts as the API server does, which holds a ConfigMap to a Secret's limit.
func dataBytes(configMap *corev1.ConfigMap) (size int) {
	for _, value := range configMap.Data {
		size += len(value)
	}
	for _, value := range configMap.BinaryData {
		size += len(value)
	}
	return size
}

func checkBytes(size, limit int) error {
	if size > limit {
		return fmt.Errorf("it would take %d KiB, and the limit is %d KiB", (size+1023)>>10, limit>>10)
	}
	return nil
}

// AddIfFits adds a step to the plan, or else a wait with the reason TooLarge. It
// reports whether the step fits, as one that changes nothing does.
func AddIfFits(p *plan.Plan, step plan.Step) bool {
	var alone plan.Plan
	alone.Add(step)
	if len(alone.Steps) == 0 {
		return true
	}
	if err := CheckSize(step); err != nil {
		p.Wait(step.Ref, plan.ReasonTooLarge, "the %s step is not made: %v", step.Verb, err)
		return false
	}
	p.Steps = append(p.Steps, alone.Steps...)
	return true
}
