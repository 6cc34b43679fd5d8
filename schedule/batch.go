package schedule

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Batch places workloads one after another, each in the room that the earlier
// ones left. It is not safe for concurrent use.
type Batch struct {
	fleet Fleet
}

// NewBatch starts a batch with all of the fleet's room. The fleet does not change.
func (f *Fleet) NewBatch() *Batch {
	b := &Batch{fleet: *f}
	b.fleet.targets, b.fleet.free = slices.Clone(f.targets), maps.Clone(f.free)
	for name, free := range f.free {
		b.fleet.free[name] = slices.Clone(free)
	}
	return b
}

// Place is [Fleet.Place], and then takes the replicas that the placement adds
// from [Target.Free], which is also what a later Estimate sees. Replicas that it
// removes free nothing, since their pods still run.
func (b *Batch) Place(w Workload) (Placement, error) {
	p, err := b.fleet.newPlacer(w)
	if err != nil {
		return Placement{}, err
	}
	placement, _ := p.place()
	for _, share := range placement.Shares {
		target, _ := b.fleet.find(share.Name)
		if added := share.Replicas - max(p.current[target], 0); added > 0 {
			b.take(target, int64(added), p.demands)
		}
	}
	return placement, nil
}

func (b *Batch) take(target int, replicas int64, demands []demand) {
	free := maps.Clone(b.fleet.targets[target].Free)
	for _, d := range demands {
		if _, has := free[d.name]; !has {
			continue
		}
		if replicas > d.free[target]/d.amount {
			d.free[target] = 0
		} else {
			d.free[target] -= replicas * d.amount
		}
		free[d.name] = *resource.NewScaledQuantity(d.free[target], scaleOf(d.name))
	}
	b.fleet.targets[target].Free = free
}
