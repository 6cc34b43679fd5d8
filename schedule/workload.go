package schedule

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base"
)

// Workload is what to place, and the rules for it. The zero value goes to every
// target that is available and has no taint.
type Workload struct {
	Replicas int32
	// NoReplicas marks something that is not counted in replicas, such as a
	// ConfigMap. It is Duplicated whatever Mode says, room plays no part, and its
	// shares are 0, as Replicas must be.
	NoReplicas bool
	// Request is what one replica needs; see [PodRequest].
	Request corev1.ResourceList
	// Mode defaults to Duplicated.
	Mode Mode
	// Weights is for StaticWeights only. A target weighs as much as the heaviest
	// entry that matches it. If no candidate has a weight, all weigh 1.
	Weights []StaticWeight

	// Affinities are tried one at a time, and the first that yields a placement
	// wins. With none, every target passes.
	Affinities  []Affinity
	Tolerations []corev1.Toleration
	Spread      []Spread

	// Current is the placement that stands. Its targets are in use: they rank first
	// and ignore NoSchedule taints. It may name targets that are gone.
	Current []Share
	// CurrentAffinity names the affinity to try first; the rest follow in a circle.
	CurrentAffinity string
	// Keep returns a divided Current as it is, whatever room there is and whoever
	// has joined, as long as it adds up to Replicas and its targets pass the
	// filters. Set it while the rules are those under which Current was made.
	Keep bool
	// Rebalance starts at the first affinity and divides all replicas anew. It beats Keep.
	Rebalance bool
	// TieBreaker is as in [DivideInput].
	TieBreaker string
	// Now is the time against which tolerationSeconds lapse. It is needed if any is set.
	Now time.Time

	// Filters are asked in order, about targets that pass affinity and taints.
	Filters []Filter
	// Order, if set, orders candidates as [slices.SortFunc] would, best first. Targets
	// in use still come before all others, and its ties go by the built-in order:
	// larger weight, larger room, smaller name.
	Order func(a, b Candidate) int
	// Estimate, if set, says how many more replicas a target can take, in place
	// of the estimate from [Target.Free] and Request.
	Estimate func(*Target) int64
	// SearchSteps bounds the search, counted in targets examined. Zero means 25,000 for each
	// of the fleet's, from 5 to 100 million. A spread by target plus one other, in which each target has one
	// group, is always solved.
	SearchSteps int
}

// Mode says how replicas are shared among the selected targets.
type Mode string

const (
	// Duplicated gives every target all replicas. It does not check room.
	Duplicated Mode = "Duplicated"
	// StaticWeights divides by [Workload.Weights], always anew. It does not check room.
	// With no weights it spreads the replicas evenly.
	StaticWeights Mode = "StaticWeights"
	// DynamicWeights adds replicas in proportion to free room, and removes them in
	// proportion to what each target has.
	DynamicWeights Mode = "DynamicWeights"
	// Aggregated is DynamicWeights over as few targets as will do.
	Aggregated Mode = "Aggregated"
)

// Affinity selects targets. One must pass every part that is set.
type Affinity struct {
	// Name tells one of several affinities from the others.
	Name string
	// Names lists the targets that may pass, and Exclude those that may not.
	Names, Exclude []string
	Labels         labels.Selector
	// Fields tests the keys provider, region and zone with In, NotIn, Exists or
	// DoesNotExist. In needs one of a target's zones listed, and NotIn none.
	Fields []corev1.NodeSelectorRequirement
}

// StaticWeight gives a weight of at least 1 to each target that matches.
type StaticWeight struct {
	Targets Affinity
	Weight  int64
}

// Field is a part of a target's topology.
type Field string

// The fields. Under FieldTarget each target is a group of its own.
const (
	FieldTarget   Field = "cluster"
	FieldProvider Field = "provider"
	FieldRegion   Field = "region"
	FieldZone     Field = "zone"
)

// Spread bounds how many groups the selected targets span. A group is one value
// of the field or label, and a target that has none is not a candidate.
type Spread struct {
	_ base.Room
	// Set Field or Label. Neither means FieldTarget.
	Field Field
	Label string
	// Min 0 means 1, and Max 0 means no limit.
	Min, Max int
}

func (s Spread) byTarget() bool {
	return s.Label == "" && cmp.Or(s.Field, FieldTarget) == FieldTarget
}

// subject words what the groups are.
func (s Spread) subject() string {
	if s.Label != "" {
		return "label " + s.Label
	}
	return string(cmp.Or(s.Field, FieldTarget))
}

// Filter is a test of the caller's own.
type Filter struct {
	// Name stands for the filter in messages and in [Decision.Failed].
	Name string
	// Check says whether the workload may run on the target, or why not. inUse tells
	// that [Workload.Current] lists the target, which must not be changed.
	Check func(target *Target, inUse bool) (ok bool, why string)
}

// Candidate is a target that has passed the filters.
type Candidate struct {
	_ base.Room
	// Target must not be changed.
	Target *Target
	// InUse says that [Workload.Current] lists the target, with Current replicas.
	InUse   bool
	Current int32
	// Weight is 0 except under StaticWeights.
	Weight int64
	// Room is Current plus the replicas that the target can still take.
	Room int64
}

// Share is the replicas on one target.
type Share struct {
	Name     string
	Replicas int32
}
