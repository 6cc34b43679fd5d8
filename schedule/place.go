package schedule

import (
	"cmp"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
)

// defaultSearchSteps grows with the fleet, since each branch of the search looks at every candidate.
func defaultSearchSteps(targets int) int { return 25_000 * min(max(targets, 200), 4000) }

// PlaceInput is the input of [Place].
type PlaceInput struct {
	Targets  []Target
	Workload Workload
}

// Placement is where a workload goes, or why it goes nowhere.
type Placement struct {
	// Shares is sorted by name. A divided workload lists no target with 0, except
	// that at 0 replicas it stays on the targets in use.
	Shares []Share
	// Affinity is the name of the affinity that was used.
	Affinity string
	// Kept says that Shares is [Workload.Current], by [Workload.Keep].
	Kept bool
	// Failure, if set, says why there are no Shares: [ReasonNoClusterFit],
	// [ReasonUnschedulable] or [ReasonSearchLimit].
	Failure *Wait
	// Shortfall, if set, is a [ReasonSpreadShort].
	Shortfall *Wait
	// WakeAt is when a candidate's toleration next lapses, so that the answer may
	// change. Zero means never.
	WakeAt time.Time
}

// Wait says why a workload does not run as its rules ask.
type Wait struct {
	Reason plan.Reason
	// Message says what is in the way.
	Message string
}

// Place decides how many replicas each target gets.
//
// It ranks the targets that pass the filters: those in use first, then by static
// weight, room and name. Going down the ranking, it takes each one that some valid
// set contains together with those already taken. A set is valid if it meets every
// spread and, in the modes that check room, has room for all replicas.
//
// An error means invalid input. That nothing fits is a [Placement.Failure].
func Place(in PlaceInput) (Placement, error) {
	fleet, err := NewFleet(in.Targets)
	if err != nil {
		return Placement{}, err
	}
	return fleet.Place(in.Workload)
}

// Place is [Place] on a prepared fleet.
func (f *Fleet) Place(w Workload) (Placement, error) {
	p, err := f.newPlacer(w)
	if err != nil {
		return Placement{}, err
	}
	placement, _ := p.place()
	return placement, nil
}

// placer is a workload compiled against a fleet, for one call.
type placer struct {
	Workload
	fleet *Fleet
	// affinities is never empty, and is in the order in which they are tried.
	affinities []matcher
	bounds     bounds
	demands    []demand
	current    []int32 // by target
	weights    []int64 // by target, under StaticWeights
	wakeAt     time.Time
}

// bounds is what makes a set of targets valid.
type bounds struct {
	targets bound
	groups  []bound
	room    int64
}

func (f *Fleet) newPlacer(w Workload) (*placer, error) {
	path := field.NewPath("workload")
	w.Mode = cmp.Or(w.Mode, Duplicated)
	errs := w.validate(path)
	if w.NoReplicas {
		w.Mode = Duplicated
	}
	w.SearchSteps = cmp.Or(w.SearchSteps, defaultSearchSteps(len(f.targets)))
	p := &placer{Workload: w, fleet: f}
	errs = append(errs, p.compileAffinities(path.Child("affinities"))...)
	if w.Mode == StaticWeights {
		var invalid field.ErrorList
		p.weights, invalid = f.staticWeights(w.Weights, path.Child("weights"))
		errs = append(errs, invalid...)
	}
	if len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	p.bounds, p.demands = f.boundsOf(&w), f.demands(w.Request)
	p.current = slices.Repeat([]int32{notInUse}, len(f.targets))
	for _, share := range w.Current {
		if target, found := f.find(share.Name); found {
			p.current[target] = share.Replicas
		}
	}
	return p, nil
}

func (p *placer) compileAffinities(path *field.Path) field.ErrorList {
	var all field.ErrorList
	p.affinities = make([]matcher, max(len(p.Affinities), 1))
	first := 0
	for i, affinity := range p.Affinities {
		var errs field.ErrorList
		p.affinities[i], errs = compileAffinity(affinity, path.Index(i))
		all = append(all, errs...)
		if slices.ContainsFunc(p.Affinities[:i], func(other Affinity) bool { return other.Name == affinity.Name }) {
			all = append(all, field.Invalid(path.Index(i).Child("name"), affinity.Name, "each of several affinities needs a name of its own"))
		}
		if affinity.Name == p.CurrentAffinity && !p.Rebalance {
			first = i
		}
	}
	p.affinities = slices.Concat(p.affinities[first:], p.affinities[:first])
	return all
}

func (f *Fleet) boundsOf(w *Workload) bounds {
	all := bounds{targets: bound{spread: -1, subject: string(FieldTarget), min: 1, max: math.MaxInt}}
	for i, s := range w.Spread {
		b := bound{spread: i, subject: s.subject(), min: max(s.Min, 1), max: cmp.Or(s.Max, math.MaxInt)}
		if s.byTarget() {
			all.targets = b
		} else {
			b.grouping = f.groupingFor(s)
			all.groups = append(all.groups, b)
		}
	}
	if w.Mode == DynamicWeights || w.Mode == Aggregated {
		all.room = int64(w.Replicas)
	}
	return all
}

// attempt is how far one affinity got.
type attempt struct {
	affinity         *matcher
	ranked, selected []candidate
	// failure is empty if the attempt gave a placement.
	failure plan.Reason
}

// place also returns the attempt that decided the result.
func (p *placer) place() (Placement, attempt) {
	if inUse, ok := p.standing(); ok {
		counts := make([]int32, len(inUse))
		for i, c := range inUse {
			counts[i] = c.current
		}
		return p.placed(&p.affinities[0], inUse, counts, true), attempt{affinity: &p.affinities[0], selected: inUse}
	}
	// A failure is told by the affinity that came nearest to a placement.
	nearness := []plan.Reason{ReasonNoClusterFit, ReasonUnschedulable, ReasonSearchLimit}
	var nearest attempt
	for i := range p.affinities {
		a := p.try(&p.affinities[i])
		if a.failure == "" {
			targets, counts := p.share(a.selected)
			return p.placed(a.affinity, targets, counts, false), a
		}
		if slices.Index(nearness, a.failure) > slices.Index(nearness, nearest.failure) {
			nearest = a
		}
	}
	return Placement{Failure: p.describeFailure(nearest), WakeAt: p.wakeAt}, nearest
}

func (p *placer) try(affinity *matcher) attempt {
	a := attempt{affinity: affinity, failure: ReasonNoClusterFit}
	if list := p.candidates(affinity); len(list) > 0 {
		a.ranked = p.rank(list)
		a.selected, a.failure = choose(a.ranked, p.bounds, p.SearchSteps)
	}
	return a
}

// standing returns the targets in use if Keep applies to them.
func (p *placer) standing() (inUse []candidate, ok bool) {
	if !p.Keep || p.Rebalance || p.Mode == Duplicated || len(p.Current) == 0 {
		return nil, false
	}
	var sum int64
	for _, share := range p.Current {
		target, found := p.fleet.find(share.Name)
		if !found {
			return nil, false
		}
		r, lapse := p.refuse(&p.affinities[0], target)
		if r.filter != "" {
			return nil, false
		}
		p.wakeAt = base.Earliest(p.wakeAt, lapse)
		sum += int64(share.Replicas)
		inUse = append(inUse, candidate{target: int32(target), current: share.Replicas})
	}
	return inUse, sum == int64(p.Replicas)
}

func (p *placer) placed(affinity *matcher, targets []candidate, counts []int32, kept bool) Placement {
	shares := make([]Share, len(targets))
	for i, c := range targets {
		shares[i] = Share{Name: p.fleet.targets[c.target].Name, Replicas: counts[i]}
	}
	slices.SortFunc(shares, byName)
	return Placement{Shares: shares, Affinity: affinity.name, Kept: kept, Shortfall: p.describeShortfall(targets, counts), WakeAt: p.wakeAt}
}

func byName(a, b Share) int { return cmp.Compare(a.Name, b.Name) }
