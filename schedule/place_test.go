package schedule_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/schedule"
)

var now = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// fourTargets ranks a, b, c, d. Only d is not in "eu".
func fourTargets() []schedule.Target {
	targets := []schedule.Target{target("a", "eu", 40), target("b", "eu", 30), target("c", "eu", 20), target("d", "us", 10)}
	for i, group := range []string{"x", "x", "y", "z"} {
		targets[i].Provider, targets[i].Zones, targets[i].Labels = group, []string{group}, map[string]string{"rack": group}
	}
	return targets
}

func TestPlace(t *testing.T) {
	type workload = schedule.Workload
	type spread = []schedule.Spread
	const dynamic, static, aggregated = schedule.DynamicWeights, schedule.StaticWeights, schedule.Aggregated
	terms := []schedule.Affinity{{Name: "first", Names: []string{"a"}}, {Name: "second", Names: []string{"d"}}}
	tests := map[string]struct {
		targets []schedule.Target
		w       workload
		want    shares
	}{
		"duplicated ignores room":       {w: workload{Replicas: 99}, want: shares{"a": 99, "b": 99, "c": 99, "d": 99}},
		"without replicas room is even": {targets: []schedule.Target{target("a", "", 0), target("b", "", 9)}, w: workload{NoReplicas: true, Mode: dynamic, Spread: spread{{Max: 1}}}, want: shares{"a": 0}},
		"a slot is kept for a region":   {w: workload{Replicas: 1, Spread: spread{byRegion(2, 2), {Max: 3}}}, want: shares{"a": 1, "b": 1, "d": 1}},
		"zone spread is enforced":       {w: workload{Replicas: 1, Spread: spread{{Field: schedule.FieldZone, Min: 2}, {Max: 2}}}, want: shares{"a": 1, "c": 1}},
		"provider spread is enforced":   {w: workload{Replicas: 1, Spread: spread{{Field: schedule.FieldProvider, Max: 1}}}, want: shares{"a": 1, "b": 1}},
		"label spread is enforced":      {w: workload{Replicas: 1, Spread: spread{{Label: "rack", Min: 3}, {Max: 3}}}, want: shares{"a": 1, "c": 1, "d": 1}},
		"also under static weights":     {w: workload{Replicas: 4, Mode: static, Spread: spread{{Max: 2}}}, want: shares{"a": 2, "b": 2}},
		"no maximum means no limit":     {w: workload{Replicas: 1, Spread: spread{byRegion(1, 0), {Min: 2}}}, want: shares{"a": 1, "b": 1, "c": 1, "d": 1}},
		"a region is chosen for its room": {
			targets: []schedule.Target{target("a", "eu", 6), target("b", "us", 5), target("c", "us", 5)},
			w:       workload{Replicas: 10, Mode: dynamic, Spread: spread{byRegion(1, 1)}}, want: shares{"b": 5, "c": 5},
		},
		"the heaviest matching weight counts": {
			w:    workload{Replicas: 7, Mode: static, Weights: []schedule.StaticWeight{weigh(1, "a", "b", "c"), weigh(5, "a"), weigh(3, "b", "gone")}},
			want: shares{"a": 4, "b": 2, "c": 1},
		},
		"a weight by label": {
			w:    workload{Replicas: 4, Mode: static, Weights: []schedule.StaticWeight{{Weight: 1, Targets: schedule.Affinity{Labels: labels.Set{"rack": "x"}.AsSelector()}}}},
			want: shares{"a": 2, "b": 2},
		},
		"dynamic weights follow room":        {w: workload{Replicas: 10, Mode: dynamic}, want: shares{"a": 4, "b": 3, "c": 2, "d": 1}},
		"a scale-up only adds":               {w: workload{Replicas: 15, Mode: dynamic, Current: current(shares{"d": 5})}, want: shares{"a": 4, "b": 3, "c": 2, "d": 6}},
		"a scale-down is in proportion":      {w: workload{Replicas: 3, Mode: dynamic, Current: current(shares{"c": 2, "d": 4})}, want: shares{"c": 1, "d": 2}},
		"it weighs only selected targets":    {w: workload{Replicas: 2, Mode: dynamic, Current: current(shares{"gone": 50, "d": 4})}, want: shares{"d": 2}},
		"aggregated takes few targets":       {w: workload{Replicas: 49, Mode: aggregated}, want: shares{"a": 28, "b": 21}},
		"aggregated grows where it is":       {w: workload{Replicas: 9, Mode: aggregated, Current: current(shares{"d": 1})}, want: shares{"d": 9}},
		"aggregated scale-down ties by rank": {w: workload{Replicas: 2, Mode: aggregated, Current: current(shares{"c": 3, "b": 3, "d": 3})}, want: shares{"b": 2}},
		"a minimum holds for real replicas":  {w: workload{Replicas: 5, Mode: aggregated, Spread: spread{byRegion(2, 0)}}, want: shares{"a": 4, "d": 1}},
		"the fullest target gives":           {w: workload{Replicas: 5, Mode: dynamic, Current: current(shares{"a": 2, "b": 3}), Spread: spread{{Min: 4}}}, want: shares{"a": 1, "b": 2, "c": 1, "d": 1}},
		"scaling to zero stays where it is":  {w: workload{Mode: dynamic, Request: resources("cpu", "1"), Current: current(shares{"c": 2})}, want: shares{"c": 0}},
		"starting at zero goes everywhere":   {w: workload{Mode: dynamic}, want: shares{"a": 0, "b": 0, "c": 0, "d": 0}},
		"keep leaves a placement alone":      {w: workload{Replicas: 4, Mode: static, Keep: true, Current: current(shares{"d": 4})}, want: shares{"d": 4}},
		"but not after a scale-up":           {w: workload{Replicas: 8, Mode: static, Keep: true, Current: current(shares{"d": 4})}, want: shares{"a": 2, "b": 2, "c": 2, "d": 2}},
		"nor on a target that is gone":       {w: workload{Replicas: 4, Mode: aggregated, Keep: true, Current: current(shares{"gone": 4})}, want: shares{"a": 4}},
		"nor on one that no longer matches":  {w: workload{Replicas: 4, Mode: dynamic, Keep: true, Current: current(shares{"d": 4}), Affinities: terms[:1]}, want: shares{"a": 4}},
		"nor when duplicated":                {w: workload{Replicas: 1, Keep: true, Current: current(shares{"d": 1}), Spread: spread{{Max: 2}}}, want: shares{"a": 1, "d": 1}},
		"fresh divides by room":              {w: workload{Replicas: 11, Mode: dynamic, Keep: true, Rebalance: true, Current: current(shares{"d": 11})}, want: shares{"a": 4, "b": 3, "c": 2, "d": 2}},
		"the affinity in use stays":          {w: workload{Replicas: 5, Mode: dynamic, Affinities: terms, CurrentAffinity: "second"}, want: shares{"d": 5}},
		"an earlier one is retried":          {w: workload{Replicas: 15, Mode: dynamic, Affinities: terms, CurrentAffinity: "second"}, want: shares{"a": 15}},
		"fresh starts at the first":          {w: workload{Replicas: 5, Mode: dynamic, Affinities: terms, CurrentAffinity: "second", Rebalance: true}, want: shares{"a": 5}},
		"room is the scarcest resource": {
			targets: []schedule.Target{{Name: "a", Free: resources("pods", "9", "cpu", "1700m", "memory", "9Gi")}, {Name: "b", Free: resources("pods", "9", "cpu", "9")}, {Name: "c", Free: resources("pods", "1", "cpu", "9", "memory", "9Gi")}},
			w:       workload{Replicas: 4, Mode: dynamic, Request: resources("cpu", "0.5", "memory", "1Gi", "example.com/gpu", "0")}, want: shares{"a": 3, "c": 1},
		},
		"huge rooms do not overflow": {
			targets: []schedule.Target{{Name: "a", Free: resources("pods", "1e30")}, {Name: "b", Free: resources("pods", "1e30")}, {Name: "c", Free: resources("pods", "-5")}},
			w:       workload{Replicas: math.MaxInt32, Mode: dynamic, Current: current(shares{"a": 1})}, want: shares{"a": 1 << 30, "b": 1<<30 - 1},
		},
		"the caller's estimate": {
			w:    workload{Replicas: 2, Mode: dynamic, Estimate: func(t *schedule.Target) int64 { return map[string]int64{"a": -1, "d": math.MaxInt64}[t.Name] }},
			want: shares{"d": 2},
		},
		"the caller's ranking comes after holding": {
			w:    workload{Replicas: 1, Spread: spread{{Max: 2}}, Current: current(shares{"b": 1}), Order: func(a, b schedule.Candidate) int { return cmp.Compare(a.Room, b.Room) }},
			want: shares{"b": 1, "d": 1},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			if tc.targets == nil {
				tc.targets = fourTargets()
			}
			got := place(t, tc.targets, tc.w)
			assert.Nil(t, got.Failure)
			assert.Nil(t, got.Shortfall)
			assert.Equal(t, tc.want, sharesOf(got))
			assert.Equal(t, got, explain(t, tc.targets, tc.w).Placement)
		})
	}
}

func TestFilters(t *testing.T) {
	type workload = schedule.Workload
	affinity := func(a schedule.Affinity) workload { return workload{Affinities: []schedule.Affinity{a}} }
	fields := func(key string, operator corev1.NodeSelectorOperator, values ...string) workload {
		return affinity(schedule.Affinity{Fields: []corev1.NodeSelectorRequirement{{Key: key, Operator: operator, Values: values}}})
	}
	tolerating := func(tolerations ...corev1.Toleration) workload { return workload{Tolerations: tolerations} }
	forSeconds := func(seconds int64) corev1.Toleration {
		return corev1.Toleration{Operator: corev1.TolerationOpExists, TolerationSeconds: &seconds}
	}
	held := workload{Current: current(shares{"a": 1})}
	onlyInUse := []schedule.Filter{{Name: "API", Check: func(_ *schedule.Target, inUse bool) (bool, string) { return inUse, "it lacks the API" }}}
	tests := map[string]struct {
		w          workload
		taint      corev1.TaintEffect
		wantFailed string
		wantWake   time.Duration
	}{
		"exclude beats names":                {w: affinity(schedule.Affinity{Names: []string{"a"}, Exclude: []string{"a"}}), wantFailed: "affinity"},
		"labels":                             {w: affinity(schedule.Affinity{Labels: labels.Set{"env": "prod"}.AsSelector()}), wantFailed: "affinity"},
		"In needs one zone":                  {w: fields("zone", "In", "z2")},
		"NotIn needs every zone":             {w: fields("zone", "NotIn", "z2"), wantFailed: "affinity"},
		"NotIn passes an unset field":        {w: fields("provider", "NotIn", "", "x")},
		"Exists":                             {w: fields("provider", "Exists"), wantFailed: "affinity"},
		"DoesNotExist":                       {w: fields("region", "DoesNotExist"), wantFailed: "affinity"},
		"NoSchedule":                         {taint: "NoSchedule", wantFailed: "taints"},
		"NoSchedule spares the held":         {taint: "NoSchedule", w: held},
		"NoExecute does not":                 {taint: "NoExecute", w: held, wantFailed: "taints"},
		"PreferNoSchedule does nothing":      {taint: "PreferNoSchedule"},
		"a toleration of key and value":      {taint: "NoSchedule", w: tolerating(corev1.Toleration{Key: "k", Value: "v"})},
		"of another value":                   {taint: "NoSchedule", w: tolerating(corev1.Toleration{Key: "k"}), wantFailed: "taints"},
		"of another effect":                  {taint: "NoSchedule", w: tolerating(corev1.Toleration{Key: "k", Value: "v", Effect: "NoExecute"}), wantFailed: "taints"},
		"the longest toleration counts":      {taint: "NoExecute", w: tolerating(forSeconds(90), forSeconds(70)), wantWake: 30 * time.Second},
		"a toleration lapses":                {taint: "NoExecute", w: tolerating(forSeconds(60)), wantFailed: "taints"},
		"seconds mean nothing to NoSchedule": {taint: "NoSchedule", w: tolerating(forSeconds(1))},
		"the caller's filter":                {w: workload{Filters: onlyInUse}, wantFailed: "API"},
		"which sees what is in use":          {w: workload{Filters: onlyInUse, Current: held.Current}},
		"a spread needs a value":             {w: workload{Spread: []schedule.Spread{{Label: "rack"}}}, wantFailed: "topology"},
		"no room":                            {w: workload{Mode: schedule.Aggregated, Replicas: 1}, wantFailed: "room"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			a := schedule.Target{Name: "a", Region: "eu", Zones: []string{"z1", "z2"}}
			if tc.taint != "" {
				a.Taints = []corev1.Taint{{Key: "k", Value: "v", Effect: tc.taint, TimeAdded: ptr.To(metav1.NewTime(now.Add(-time.Minute)))}}
			}
			tc.w.Now = now
			e := explain(t, []schedule.Target{a}, tc.w)
			assert.Equal(t, tc.wantFailed, e.Targets[0].Failed)
			assert.Equal(t, tc.wantFailed != "", e.Placement.Failure != nil)
			if assert.Equal(t, tc.wantWake == 0, e.Placement.WakeAt.IsZero()) && tc.wantWake > 0 {
				assert.Equal(t, now.Add(tc.wantWake), e.Placement.WakeAt)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	type spread = []schedule.Spread
	tests := map[string]struct {
		targets   []schedule.Target
		w         schedule.Workload
		want      string
		wantRelax []string
	}{
		"an empty fleet": {want: "NoClusterFit: there is no target"},
		"filters are counted": {
			targets: append(fourTargets(), schedule.Target{Name: "e", Unavailable: "it is down"}),
			w:       schedule.Workload{Affinities: []schedule.Affinity{{Names: []string{"e"}}}},
			want:    "NoClusterFit: 0 of 5 targets pass the filters: affinity refuses 4, available refuses 1",
		},
		"a full fleet": {
			targets: []schedule.Target{target("a", "eu", 0)}, w: schedule.Workload{Replicas: 2, Mode: schedule.DynamicWeights, Spread: spread{byRegion(1, 1)}},
			want: "Unschedulable: the candidates have room for 0 of 2 replicas",
		},
		"too few regions": {
			targets: fourTargets(), w: schedule.Workload{Spread: spread{byRegion(3, 0)}},
			want:      "Unschedulable: the spread by region needs 3 groups, and the candidates span 2",
			wantRelax: []string{"lower the minimum of the spread by region from 3 to 2"},
		},
		"more regions than targets allowed": {
			targets: fourTargets(), w: schedule.Workload{Spread: spread{{Max: 1}, byRegion(2, 0)}},
			want:      "Unschedulable: no set of candidates meets the spread by cluster (1 to 1) and region (at least 2)",
			wantRelax: []string{"raise the maximum of the spread by cluster from 1 to 2", "lower the minimum of the spread by region from 2 to 1"},
		},
		"the nearest affinity is the one told": {
			targets: fourTargets(),
			w: schedule.Workload{
				Replicas: 80, Mode: schedule.DynamicWeights, Spread: spread{{Max: 2}},
				Affinities: []schedule.Affinity{{Name: "none", Names: []string{"gone"}}, {Name: "all"}},
			},
			want:      "Unschedulable: none of 2 affinities gives a placement; under all, no set of candidates meets the spread by cluster (1 to 2) and has room for 80 replicas",
			wantRelax: []string{"raise the maximum of the spread by cluster from 2 to 3", "lower the replicas from 80 to 70"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			e := explain(t, tc.targets, tc.w)
			require.NotNil(t, e.Placement.Failure)
			assert.Empty(t, e.Placement.Shares)
			assert.Equal(t, tc.want, fmt.Sprintf("%s: %s", e.Placement.Failure.Reason, e.Placement.Failure.Message))
			var relax []string
			for _, r := range e.Relax {
				relax = append(relax, r.Message)
			}
			assert.Equal(t, tc.wantRelax, relax)
		})
	}
}

func TestRunningOutOfStepsIsNotCalledUnschedulable(t *testing.T) {
	// With five zones in a ring and two to a target, no three targets span only three.
	var targets []schedule.Target
	for i := range 5 {
		targets = append(targets, schedule.Target{Name: fmt.Sprint("t", i), Zones: []string{fmt.Sprint(i), fmt.Sprint((i + 1) % 5)}})
	}
	w := schedule.Workload{Spread: []schedule.Spread{{Min: 3}, {Field: schedule.FieldZone, Max: 3}}}
	assert.Equal(t, schedule.ReasonUnschedulable, place(t, targets, w).Failure.Reason)
	w.SearchSteps = 1
	assert.Equal(t, schedule.ReasonSearchLimit, place(t, targets, w).Failure.Reason)
}

func TestTooFewReplicasForAMinimumIsAShortfall(t *testing.T) {
	w := schedule.Workload{Replicas: 2, Mode: schedule.Aggregated, Spread: []schedule.Spread{{Min: 3}}, Keep: true}
	first := place(t, fourTargets(), w)
	assert.Equal(t, shares{"a": 1, "b": 1}, sharesOf(first))
	require.NotNil(t, first.Shortfall)
	assert.Equal(t, schedule.ReasonSpreadShort, first.Shortfall.Reason)

	w.Current = first.Shares
	second := place(t, fourTargets(), w)
	assert.True(t, second.Kept)
	assert.Equal(t, first.Shortfall, second.Shortfall)
}

func TestInvalidInput(t *testing.T) {
	type workload = schedule.Workload
	spread := func(s ...schedule.Spread) workload { return workload{Spread: s} }
	affinities := func(a ...schedule.Affinity) workload { return workload{Affinities: a} }
	for path, w := range map[string]workload{
		"replicas":                         {Replicas: -1},
		"searchSteps":                      {SearchSteps: -1},
		"mode":                             {Mode: "Weighted"},
		"request[cpu]":                     {Request: resources("cpu", "-1")},
		"weights[0].weight":                {Mode: schedule.StaticWeights, Weights: []schedule.StaticWeight{weigh(0, "a")}},
		"tolerations[0].operator":          {Tolerations: []corev1.Toleration{{Operator: "In"}}},
		"filters[0]":                       {Filters: []schedule.Filter{{Name: "nil"}}},
		"current[0].replicas":              {Current: current(shares{"a": -1})},
		"current[1].name":                  {Current: []schedule.Share{{Name: "a"}, {Name: "a"}}},
		"spread[0].label":                  spread(schedule.Spread{Field: "zone", Label: "rack"}),
		"spread[0].field":                  spread(schedule.Spread{Field: "rack"}),
		"spread[0].min":                    spread(byRegion(-1, 0)),
		"spread[0].max":                    spread(byRegion(3, 2)),
		"spread[1]":                        spread(schedule.Spread{}, schedule.Spread{Field: schedule.FieldTarget}),
		"affinities[1].name":               affinities(schedule.Affinity{}, schedule.Affinity{}),
		"affinities[0].fields[0].key":      affinities(schedule.Affinity{Fields: []corev1.NodeSelectorRequirement{{Key: "rack", Operator: "Exists"}}}),
		"affinities[0].fields[0].operator": affinities(schedule.Affinity{Fields: []corev1.NodeSelectorRequirement{{Key: "zone", Operator: "Gt"}}}),
	} {
		_, err := schedule.Place(schedule.PlaceInput{Targets: fourTargets(), Workload: w})
		require.ErrorContains(t, err, "workload."+path+":")
	}
	for want, targets := range map[string][]schedule.Target{"targets[1].name": {{Name: "a"}, {}}, `two are named "a"`: {{Name: "a"}, {Name: "a"}}} {
		_, err := schedule.NewFleet(targets)
		require.ErrorContains(t, err, want)
	}
	for want, in := range map[string]schedule.DivideInput{
		"replicas:":          {Replicas: -1},
		"weights:":           {Replicas: 1},
		"weights[0].weight:": {Weights: []schedule.Weight{{Name: "a", Weight: -1}}},
		"weights[1].name:":   {Weights: []schedule.Weight{{Name: "a"}, {Name: "a"}}},
	} {
		_, err := schedule.Divide(in)
		require.ErrorContains(t, err, want)
	}
}

func TestBatch(t *testing.T) {
	targets := []schedule.Target{{Name: "a", Free: resources("pods", "99", "cpu", "3")}, {Name: "b", Free: resources("pods", "99", "cpu", "2")}}
	fleet := newFleet(t, targets)
	w := schedule.Workload{Replicas: 4, Mode: schedule.Aggregated, Request: resources("cpu", "500m")}
	standing, byCPU := w, w
	standing.Current = current(shares{"a": 4})
	byCPU.Estimate = func(t *schedule.Target) int64 { return t.Free.Cpu().MilliValue() / 500 }

	batch := fleet.NewBatch()
	for i, step := range []struct {
		w    schedule.Workload
		want shares
	}{{standing, shares{"a": 4}}, {w, shares{"a": 4}}, {byCPU, shares{"b": 4}}, {w, shares{}}} {
		got, err := batch.Place(step.w)
		require.NoError(t, err)
		assert.Equal(t, step.want, sharesOf(got), "workload %d", i)
	}
	again, err := fleet.Place(byCPU)
	require.NoError(t, err)
	assert.Equal(t, shares{"a": 4}, sharesOf(again), "the fleet keeps its room")
	assert.Equal(t, resources("pods", "99", "cpu", "3"), targets[0].Free)
}

func TestPodRequest(t *testing.T) {
	container := func(requests, limits corev1.ResourceList) corev1.Container {
		return corev1.Container{Resources: corev1.ResourceRequirements{Requests: requests, Limits: limits}}
	}
	cpu := func(amount string) corev1.Container { return container(resources("cpu", amount), nil) }
	sidecar := cpu("2")
	sidecar.RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
	tests := map[string]struct {
		spec corev1.PodSpec
		want string
	}{
		"containers add up, with overhead": {corev1.PodSpec{Containers: []corev1.Container{cpu("1"), cpu("2")}, Overhead: resources("cpu", "100m")}, "3100m"},
		"a limit stands in":                {corev1.PodSpec{Containers: []corev1.Container{container(resources("memory", "0"), resources("cpu", "2", "memory", "1Gi"))}}, "2"},
		"a larger init container counts":   {corev1.PodSpec{Containers: []corev1.Container{cpu("1")}, InitContainers: []corev1.Container{cpu("4")}}, "4"},
		"a sidecar is added":               {corev1.PodSpec{Containers: []corev1.Container{cpu("1")}, InitContainers: []corev1.Container{sidecar}}, "3"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			before := tc.spec.DeepCopy()
			got := schedule.PodRequest(&tc.spec)
			assert.Equal(t, *before, tc.spec)
			assert.Len(t, got, 1)
			assert.Equal(t, tc.want, got.Cpu().String())
		})
	}
}

func TestExplainSaysWhyACandidateIsLeftOut(t *testing.T) {
	w := schedule.Workload{Replicas: 1, Mode: schedule.DynamicWeights, Spread: []schedule.Spread{byRegion(1, 1), {Max: 2}}}
	assert.Equal(t, []schedule.Decision{
		{Name: "a", Rank: 1, Room: 40, Selected: true, Replicas: 1},
		{Name: "b", Rank: 2, Room: 30, Selected: true, Message: "its share is 0"},
		{Name: "c", Rank: 3, Room: 20, Message: "the spread by cluster allows at most 2"},
		{Name: "d", Rank: 4, Room: 10, Message: "the spread by region allows at most 1"},
	}, explain(t, fourTargets(), w).Targets)

	w.Keep, w.Current = true, current(shares{"c": 1})
	assert.Equal(t, []schedule.Decision{
		{Name: "c", Rank: 1, InUse: true, Room: 21, Selected: true, Replicas: 1},
		{Name: "a", Rank: 2, Room: 40, Message: "the standing placement is kept"},
	}, explain(t, fourTargets(), w).Targets[:2])
}

func TestAFilterSaysWhy(t *testing.T) {
	for why, want := range map[string]string{"it has no GPU": "it has no GPU", "": "it does not pass the filter gpu"} {
		filter := schedule.Filter{Name: "gpu", Check: func(*schedule.Target, bool) (bool, string) { return false, why }}
		e := explain(t, []schedule.Target{{Name: "a"}}, schedule.Workload{Filters: []schedule.Filter{filter}})
		assert.Equal(t, []schedule.Decision{{Name: "a", Failed: "gpu", Message: want}}, e.Targets)
	}
}
