package batch

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// runningSums splits an amount over the batches of a valid plan, and returns how much
// has moved after each.
func runningSums(p oam.RolloutPlan, amount int32) ([]int32, error) {
	if len(p.RolloutBatches) == 0 {
		return evenSums(*p.NumBatches, amount), nil
	}
	sums := make([]int32, len(p.RolloutBatches))
	var sum, whole int64
	exact := p.RolloutBatches[len(sums)-1].Replicas.IntVal > 0
	for i, batch := range p.RolloutBatches {
		size := scaled(&batch.Replicas, amount)
		if batch.Replicas.Type == intstr.Int {
			whole += int64(size)
		} else {
			exact = false
		}
		sum += int64(size)
		sums[i] = int32(min(sum, int64(amount)))
	}
	if whole > int64(amount) || (exact && whole < int64(amount)) {
		return nil, fmt.Errorf("spec.rolloutPlan.rolloutBatches: the replicas add up to %d, but %d are to move; leave the last batch empty to take the rest", whole, amount)
	}
	sums[len(sums)-1] = amount
	return sums, nil
}

// evenSums gives the remainder to the last batches, so the first stay the smallest.
func evenSums(batches, amount int32) []int32 {
	sums := make([]int32, batches)
	for i := range batches {
		sums[i] = (i+1)*(amount/batches) + max(0, i+1-(batches-amount%batches))
	}
	return sums
}

// scaled returns a valid number or percentage, rounded up. Unset is 0.
func scaled(amount *intstr.IntOrString, total int32) int32 {
	value, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(amount, intstr.FromInt32(0)), int(total), true)
	return int32(value)
}
