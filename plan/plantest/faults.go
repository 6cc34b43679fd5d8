package plantest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

const (
	// faultsPerStage bounds the faults of one stage, so that it can come to rest.
	faultsPerStage = 30
	// maxLag is how many changes to its kind a view may be behind.
	maxLag = 40
	// maxOvertakers is how many passes may run between two reads or writes of a slow one.
	maxOvertakers = 12
)

var (
	errStopped = errors.New("the planner's process has stopped")
	errLost    = errors.New("no reply came")
)

// faults is one seeded schedule of faults.
type faults struct {
	random *rand.Rand
	// stopAfter is the number of the write after which the planners stop, or 0.
	stopAfter int
	// These are the chances of a fault at each write, each kind that a pass reads, or each pass.
	stopChance, lossChance, lagChance, slowChance float64
	shuffles                                      bool
	// outsideChance is that of a fault at each probe, action or call. Polls never end, so
	// these faults end at outsideUntil, in time for the stage to recover before its horizon.
	outsideChance float64
	outsideUntil  time.Time

	left    int // faults that this stage may still have
	writes  int
	stopped bool
	// past holds, for each kind of each cluster, what each change replaced.
	past map[plan.Ref][]pastVersion
	passFaults

	counts *Exploration
	trace  func(string)
}

// passFaults are the faults of the pass that is running.
type passFaults struct {
	// views holds, for each kind that the pass read, how many of its changes it sees;
	// or -1 if it sees all.
	views map[plan.Ref]int
	// behind lists the kinds with an old view, in the order read.
	behind []plan.Ref
	// accesses counts its reads and writes.
	accesses int
	// slow is set if other passes run between those, and overtaking if it is such another.
	slow, overtaking bool
}

type pastVersion struct {
	ref plan.Ref
	// entry is nil if the change created the object.
	entry *entry
}

// newFaults derives a schedule from its seed. Seed 0 has no fault. Every fourth
// seed has one stop, a write later each time; the others mix all faults at random.
func newFaults(seed uint64, writes int, counts *Exploration, trace func(string)) *faults {
	f := &faults{random: rand.New(rand.NewPCG(seed, 0)), past: map[plan.Ref][]pastVersion{}, counts: counts, trace: trace}
	chance := func(choices ...float64) float64 { return choices[f.random.IntN(len(choices))] }
	switch {
	case seed == 0:
	case seed%4 == 1:
		f.stopAfter = 1 + int(seed/4%uint64(max(writes, 1)))
	default:
		f.stopChance, f.lossChance, f.lagChance = chance(0, 0.02, 0.15), chance(0, 0.02, 0.15), chance(0.02, 0.1, 0.3)
		f.slowChance = chance(0, 0.05, 0.3)
		f.shuffles = f.random.IntN(4) > 0
		f.outsideChance = []float64{0.05, 0.2, 0.5}[seed%3]
	}
	return f
}

func (f *faults) strikes(chance float64) bool {
	if f.left == 0 || f.random.Float64() >= chance {
		return false
	}
	f.left--
	return true
}

func kindOf(ref plan.Ref) plan.Ref {
	return plan.Ref{Cluster: ref.Cluster, GVK: ref.GVK.GroupKind().WithVersion("")}
}

func (f *faults) remember(ref plan.Ref, replaced *entry) {
	f.past[kindOf(ref)] = append(f.past[kindOf(ref)], pastVersion{ref, replaced})
}

// shuffle brings a random request, of either queue, to the head of its queue, and
// returns that queue. In a schedule that does not shuffle it returns due.
func (f *faults) shuffle(due, engines, standIns *[]request) *[]request {
	if !f.shuffles {
		return due
	}
	queue, i := engines, f.random.IntN(len(*engines)+len(*standIns))
	if i >= len(*engines) {
		queue, i = standIns, i-len(*engines)
	}
	(*queue)[0], (*queue)[i] = (*queue)[i], (*queue)[0]
	return queue
}

// write carries out a step, unless the process has stopped or the request is lost.
func (f *faults) write(step plan.Step, do func() plan.Result) plan.Result {
	if f.stopped {
		return plan.Result{Outcome: plan.Skipped}
	}
	// Actions and calls have faults of their own.
	lost := !pass.IsOutside(step) && f.strikes(f.lossChance)
	result := plan.Result{Outcome: plan.Failed, Err: errLost}
	if !lost || f.random.IntN(4) > 0 {
		result = do()
	}
	if result.Outcome == plan.Done {
		if f.writes++; f.writes == f.stopAfter || f.strikes(f.stopChance) {
			f.stopped = true
			f.counts.Stops++
			f.trace("fault: the planners stop, and start afresh")
		}
	}
	if lost {
		f.counts.LostReplies++
		f.trace(fmt.Sprintf("fault: no reply to %s %s", pass.VerbOf(step), step.Ref))
		return plan.Result{Outcome: plan.Failed, Err: errLost}
	}
	return result
}

// readWithFaults answers from the view that this pass has of the query's kind.
func (r *run) readWithFaults(q plan.Query) ([]plan.Object, error) {
	f := r.faults
	s, err := r.store(q.Cluster)
	if err != nil {
		return nil, err
	}
	if f.stopped {
		return nil, errStopped
	}
	entries := s.match(q)
	if kind := kindOf(plan.Ref{Cluster: q.Cluster, GVK: q.GVK}); !q.Fresh && f.viewOf(kind) >= 0 {
		for _, missed := range slices.Backward(f.past[kind][f.views[kind]:]) {
			entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.ref.Namespace == missed.ref.Namespace && e.ref.Name == missed.ref.Name })
			if missed.entry != nil && q.Matches(missed.entry.obj) {
				entries = append(entries, missed.entry)
			}
		}
	}
	sortEntries(entries)
	if f.shuffles {
		f.random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	}
	return r.kinds.views(entries, q)
}

// viewOf decides, once a pass, how old its view of a kind is. Views may go back in
// time from one pass to the next, as they can across a restart.
func (f *faults) viewOf(kind plan.Ref) int {
	if _, decided := f.views[kind]; !decided {
		f.views[kind] = -1
		if changes := len(f.past[kind]); changes > 0 && f.strikes(f.lagChance) {
			// Short lags are the likelier.
			lag := 1 + f.random.IntN(1+f.random.IntN(min(changes, maxLag)))
			f.views[kind], f.behind = changes-lag, append(f.behind, kind)
			f.counts.OldViews++
			f.trace(fmt.Sprintf("fault: the next pass misses the last %d changes to any %s", lag, kind))
		}
	}
	return f.views[kind]
}

// planWithFaults runs a pass, and then delivers the changes that its views missed.
func (r *run) planWithFaults(ctx context.Context, req request, overtaking bool) {
	f := r.faults
	f.passFaults = passFaults{views: map[plan.Ref]int{}, overtaking: overtaking}
	r.plan(ctx, req)
	for _, kind := range f.behind {
		for _, missed := range f.past[kind][f.views[kind]:] {
			r.changed(missed.ref, objectOf(missed.entry), objectOf(r.stores[kind.Cluster].get(missed.ref)))
		}
	}
	if f.stopped && !overtaking {
		f.stopped = false
		r.Restart()
	}
}

// overtake comes before each read and write of a pass. If the pass is a slow one, it
// lets other requests run, as other controllers and workers would.
func (r *run) overtake(ctx context.Context, slow request) {
	f := r.faults
	if f.accesses++; f.accesses == 2 && !f.overtaking && f.strikes(f.slowChance) {
		f.slow = true
		f.counts.SlowPasses++
	}
	if f.slow && f.random.IntN(2) > 0 {
		r.letOthersRun(ctx, slow)
	}
}

// letOthersRun pauses a pass for some others, unless it runs in another's pause itself.
func (r *run) letOthersRun(ctx context.Context, slow request) {
	f := r.faults
	if f.overtaking {
		return
	}
	paused, overtaken := f.passFaults, false
	for range 1 + f.random.IntN(1+f.random.IntN(maxOvertakers)) {
		others := slices.DeleteFunc(slices.Concat(r.engineQueue, r.standInQueue), func(req request) bool { return req == slow })
		if len(others) == 0 || f.stopped || ctx.Err() != nil {
			break
		}
		if !overtaken {
			overtaken = true
			f.trace(fmt.Sprintf("fault: the pass of %s for %s pauses", r.planners[slow.planner].info.Name, slow.ref))
		}
		next := others[f.random.IntN(len(others))]
		r.dequeue(next)
		r.planWithFaults(ctx, next, true)
	}
	f.passFaults = paused
	if overtaken {
		f.trace("the paused pass goes on")
	}
}

func objectOf(e *entry) plan.Object {
	if e == nil {
		return nil
	}
	return e.obj
}
