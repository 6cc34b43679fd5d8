package schedule

import (
	"cmp"
	"container/heap"
	"hash/fnv"
	"math/bits"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// DivideInput is the input of [Divide].
type DivideInput struct {
	Replicas int32
	Weights  []Weight
	// TieBreaker decides whether ties go to the smaller name or the larger, so that
	// not every workload's odd replica lands in one place. Give it the workload's
	// UID. If it is empty, the smaller name wins.
	TieBreaker string
}

// Weight is one party's claim in a division. It must not be negative.
type Weight struct {
	Name   string
	Weight int64
}

// Divide shares replicas in proportion to weights, by Webster's (Sainte-Laguë)
// method and in exact arithmetic: one more replica never takes any from a party.
// It returns a share for each weight, sorted by name. If all weights are 0 they
// count as equal. The cost does not depend on the number of replicas.
func Divide(in DivideInput) ([]Share, error) {
	if errs := in.validate(); len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	weights := slices.SortedFunc(slices.Values(in.Weights), func(a, b Weight) int { return cmp.Compare(a.Name, b.Name) })
	parties, shares := make([]party, len(weights)), make([]Share, len(weights))
	for i, w := range weights {
		parties[i] = party{weight: w.Weight, name: int32(i), index: int32(i)}
	}
	apportion(in.Replicas, parties, in.TieBreaker)
	for _, p := range parties {
		shares[p.index] = Share{Name: weights[p.index].Name, Replicas: p.count}
	}
	return shares, nil
}

func (in DivideInput) validate() field.ErrorList {
	var errs field.ErrorList
	path := field.NewPath("weights")
	if in.Replicas < 0 {
		errs = append(errs, field.Invalid(field.NewPath("replicas"), in.Replicas, notNegative))
	}
	if in.Replicas > 0 && len(in.Weights) == 0 {
		errs = append(errs, field.Required(path, "there must be someone to take the replicas"))
	}
	seen := make(map[string]bool, len(in.Weights))
	for i, w := range in.Weights {
		if w.Weight < 0 {
			errs = append(errs, field.Invalid(path.Index(i).Child("weight"), w.Weight, notNegative))
		}
		if seen[w.Name] {
			errs = append(errs, field.Duplicate(path.Index(i).Child("name"), w.Name))
		}
		seen[w.Name] = true
	}
	return errs
}

type party struct {
	weight int64
	count  int32
	// name sorts as the party's name does, and index is the caller's.
	name, index int32
}

// apportion sets the parties' counts, and reorders them.
func apportion(replicas int32, parties []party, tieBreaker string) {
	var total float64
	for _, p := range parties {
		total += float64(p.weight)
	}
	// Rounding adds at most half a replica a party, so each is sure of its quota of
	// what is left without those halves. The margin keeps float error on the safe side.
	sure := max(float64(replicas)-float64(len(parties))/2-1, 0) * (1 - 1e-9)
	for i := range parties {
		p := &parties[i]
		quota := 1 / float64(len(parties))
		if total == 0 {
			p.weight = 1
		} else {
			quota = float64(p.weight) / total
		}
		p.count = int32(sure * quota)
		replicas -= p.count
	}
	direction := tieDirection(tieBreaker)
	next := newQueue(parties, func(a, b *party) bool {
		aHigh, aLow := bits.Mul64(uint64(a.weight), 2*uint64(b.count)+1)
		bHigh, bLow := bits.Mul64(uint64(b.weight), 2*uint64(a.count)+1)
		switch {
		case aHigh != bHigh:
			return aHigh > bHigh
		case aLow != bLow:
			return aLow > bLow
		case a.count != b.count:
			return a.count < b.count
		default:
			return a.name*direction < b.name*direction
		}
	})
	for range replicas {
		parties[0].count++
		heap.Fix(next, 0)
	}
}

// tieDirection is -1 if ties go to the larger name. Placements in clusters depend on it.
func tieDirection(tieBreaker string) int32 {
	hash := fnv.New32a()
	hash.Write([]byte(tieBreaker))
	if tieBreaker != "" && hash.Sum32()%2 == 1 {
		return -1
	}
	return 1
}

// queue is a heap of a fixed set of parties.
type queue struct {
	heap.Interface // Push and Pop are never called.
	parties        []party
	before         func(a, b *party) bool
}

func newQueue(parties []party, before func(a, b *party) bool) *queue {
	q := &queue{parties: parties, before: before}
	heap.Init(q)
	return q
}

func (q *queue) Len() int           { return len(q.parties) }
func (q *queue) Less(i, j int) bool { return q.before(&q.parties[i], &q.parties[j]) }
func (q *queue) Swap(i, j int)      { q.parties[i], q.parties[j] = q.parties[j], q.parties[i] }
