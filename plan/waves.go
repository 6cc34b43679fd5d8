package plan

import (
	"context"

	"github.com/kubeplan/kubeplan/internal/base"
)

// carryOutInWaves lets steps overlap if they stand together in the plan, are on different
// objects of one kind, and are in different lanes or [Step.Unordered]. So a ConfigMap is
// still written before the Deployment that follows it, whatever their lanes.
func (x *execution) carryOutInWaves(ctx context.Context, o base.Overlapper) {
	for _, chains := range wavesOf(x.results) {
		o.Overlap(len(chains), func(chain int) {
			for _, i := range chains[chain] {
				x.carryOut(ctx, i)
			}
		})
	}
}

// wave holds chains that may run side by side. A chain numbers steps that run in order.
type wave [][]int

// wavesOf cuts the steps into waves, of which each must end before the next begins.
func wavesOf(results []Result) (waves []wave) {
	var (
		previous       Step
		chainOfLane    map[string]int
		chainOfRef     map[Ref]int
		lanesWithSteps = map[string]bool{}
	)
	for i, result := range results {
		step := result.Step
		// A lane's first step goes ahead, so that a refusal which all would meet is met once.
		step.Unordered = step.Unordered && lanesWithSteps[step.Lane]
		lanesWithSteps[step.Lane] = true

		chain, follows := chainOfRef[step.Ref]
		joinsTwo := false
		if ofLane, ok := chainOfLane[step.Lane]; ok && !step.Unordered {
			joinsTwo = follows && chain != ofLane
			chain, follows = ofLane, true
		}
		if joinsTwo || !mayOverlap(previous, step) {
			waves, chainOfLane, chainOfRef, follows = append(waves, nil), map[string]int{}, map[Ref]int{}, false
		}
		current := &waves[len(waves)-1]
		if !follows {
			chain, *current = len(*current), append(*current, nil)
		}
		(*current)[chain] = append((*current)[chain], i)
		previous, chainOfLane[step.Lane], chainOfRef[step.Ref] = step, chain, chain
	}
	return waves
}

func mayOverlap(a, b Step) bool {
	return a.Lane != "" && b.Lane != "" && a.Ref.GVK == b.Ref.GVK && a.Unordered == b.Unordered
}
