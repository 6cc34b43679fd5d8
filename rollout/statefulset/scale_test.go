package statefulset_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

func (w *world) replicas() int { return int(*w.set().Spec.Replicas) }

func TestScale(t *testing.T) {
	long(t)
	tests := map[string]struct {
		from, to int32
		hooked   bool
		options  []option
		writes   int
		asked    []string
	}{
		"out at once":                  {from: 3, to: 6, writes: 1},
		"in by the budget":             {from: 5, to: 2, writes: 3},
		"in by a larger budget":        {from: 5, to: 1, options: []option{budget("2")}, writes: 2},
		"in by zones":                  {from: 5, to: 2, options: []option{budget("2"), byZone}, writes: 3},
		"to none at once":              {from: 3, to: 0, writes: 1},
		"out one by one under a hook":  {from: 3, to: 5, hooked: true, options: []option{budget("100%")}, writes: 2, asked: []string{"db-3", "db-4"}},
		"in one by one under a hook":   {from: 5, to: 3, hooked: true, options: []option{budget("100%")}, writes: 2, asked: []string{"db-4", "db-3"}},
		"to none under a hook":         {from: 2, to: 0, hooked: true, writes: 2, asked: []string{"db-1", "db-0"}},
		"and from none, under another": {from: 0, to: 2, hooked: true, writes: 2, asked: []string{"db-0", "db-1"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := &hook{}
			if tc.hooked {
				tc.options = append(tc.options, h.beforeAdd, h.beforeRemove)
			}
			w := running(t, database(replicas(tc.from), parallel), tc.options...).edit(replicas(tc.to)).settle().requireCurrent()
			assert.Len(t, w.acts, tc.writes)
			assert.Equal(t, tc.asked, h.asked)
			assert.Len(t, podsOf(w.Cluster), int(tc.to))
			assert.Len(t, plantest.List(w.Cluster, kube.PersistentVolumeClaimKind, plan.Query{}), int(max(tc.from, tc.to)), "claims stay")
			assert.Empty(t, w.status().Joining+w.status().Leaving)
		})
	}
}

func TestASetIsCreatedWithoutHooks(t *testing.T) {
	add := &hook{}
	w := newWorld(t, add.beforeAdd)
	require.NoError(t, w.Load(database()))
	assert.Equal(t, "1 1 1", w.settle().requireCurrent().tags())
	assert.Empty(t, add.asked)
}

func TestALeavingMemberHoldsTheBudget(t *testing.T) {
	remove := &hook{wait: []string{"db-2"}}
	w := running(t, database(), remove.beforeRemove).edit(replicas(2), image("2")).cordon("db-0").after(time.Minute)
	assert.Equal(t, []string{"patch db Applied"}, w.acts)
	assert.Equal(t, "db-2", w.status().Leaving)
	remove.wait = nil
	assert.Equal(t, []string{"db-0", "db-1"}, w.settle().requireCurrent().deleted())
}

func TestScalingWaitsForAMemberThatIsDown(t *testing.T) {
	long(t)
	for to, reason := range map[int32]plan.Reason{2: rollout.ReasonBudgetExhausted, 4: statefulset.ReasonScaling} {
		health, h := &hook{wait: []string{"db-0"}}, &hook{}
		w := running(t, database(), health.healthy, h.beforeAdd, h.beforeRemove).edit(replicas(to)).after(time.Minute)
		assert.Empty(t, h.asked)
		assert.Contains(t, w.waits(), reason)
		health.wait = nil
		assert.EqualValues(t, to, w.settle().requireCurrent().replicas())
	}
}

func TestTheNextMemberJoinsOnceTheLastIsHealthy(t *testing.T) {
	health, add := &hook{wait: []string{"db-3"}}, &hook{}
	w := running(t, database(), health.healthy, add.beforeAdd, budget("3")).edit(replicas(5)).after(time.Minute)
	assert.Equal(t, 4, w.replicas())
}

func TestAnAdditionThatCostsTheQuorumIsFinished(t *testing.T) {
	health, add := &hook{}, &hook{wait: []string{"db-1"}}
	w := running(t, database(replicas(1)), health.healthy, add.beforeAdd).edit(replicas(2)).after(time.Minute)
	health.wait, add.wait = []string{"db-0"}, nil
	assert.Equal(t, 2, w.after(time.Minute).replicas())
}

func TestMembersThatNeverStartedCanBeRemoved(t *testing.T) {
	long(t)
	for _, options := range [][]option{nil, {(&hook{}).beforeRemove}} {
		w := running(t, database(), append(options, func(in *statefulset.Input) { in.Stages = []rollout.Stage{{NeedsApproval: true}} })...)
		assert.Equal(t, "1 1 1 bad", w.edit(replicas(5), image("bad")).settle().tags())
		assert.Equal(t, "1 1 1", w.edit(replicas(3)).settle().tags())
	}
}

func TestALeavingMemberThatIsBrokenIsMended(t *testing.T) {
	remove := &hook{wait: []string{"db-2"}}
	w := running(t, database(), remove.beforeRemove).edit(image("bad")).settle().edit(replicas(2)).after(time.Minute)
	assert.Equal(t, "1 1 1", w.edit(image("1")).after(time.Minute).tags())
}

func TestCallingOff(t *testing.T) {
	long(t)
	tests := map[string]struct {
		to     int32
		member string
		begin  func(*hook) option
		undo   func(*hook) option
	}{
		"a scale-in is undone":            {2, "db-2", func(h *hook) option { return h.beforeRemove }, func(h *hook) option { return h.undoRemove }},
		"by BeforeAdd, for lack of other": {2, "db-2", func(h *hook) option { return h.beforeRemove }, func(h *hook) option { return h.beforeAdd }},
		"a scale-out by BeforeRemove":     {4, "db-3", func(h *hook) option { return h.beforeAdd }, func(h *hook) option { return h.beforeRemove }},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			begin, undo := &hook{wait: []string{tc.member}}, &hook{wait: []string{tc.member}}
			w := running(t, database(), tc.begin(begin), tc.undo(undo)).edit(replicas(tc.to)).after(time.Minute)
			w.edit(replicas(3), image("2")).after(time.Minute)
			assert.Equal(t, []string{tc.member}, undo.asked)
			assert.Contains(t, w.warnings(), statefulset.ReasonCalledOff)
			assert.Equal(t, "1 1 1", w.tags(), "it holds the budget")

			undo.wait = nil
			assert.Equal(t, "2 2 2", w.settle().requireCurrent().tags())
		})
	}
}

func TestReplicasThatOthersSet(t *testing.T) {
	remove := &hook{}
	scaleTo5 := func(w *world) *world {
		require.NoError(t, plantest.Edit(w.Cluster, kube.StatefulSetKind, ns, "db", func(set *appsv1.StatefulSet) { set.Spec.Replicas = ptr.To[int32](5) }))
		return w.settle().requireCurrent()
	}
	w := scaleTo5(running(t, database(), remove.beforeRemove))
	assert.Equal(t, []string{"db-4", "db-3"}, remove.asked, "they are removed under the hook")

	w.edit(func(s *DatabaseSpec) { s.Replicas = nil })
	assert.Equal(t, 5, scaleTo5(w).replicas(), "they stay if Desired gives none")
}

func TestADeletedSetReturnsWithTheMembersThatItHad(t *testing.T) {
	add := &hook{wait: []string{"db-3"}}
	w := running(t, database(), add.beforeAdd).edit(replicas(5)).after(time.Minute)
	require.NoError(t, w.Delete(w.set()))
	assert.Equal(t, "1 1 1", w.after(time.Minute).tags())
}

func TestAScaleInAsksBeforeStopForLackOfBeforeRemove(t *testing.T) {
	long(t)
	tests := map[string]struct {
		to      int32
		options []option
		asked   []string
		held    int
	}{
		"one member at a time":           {to: 1, options: []option{budget("100%")}, asked: []string{"db-3", "db-2"}, held: 3},
		"not if BeforeRemove is there":   {to: 1, options: []option{(&hook{}).beforeRemove}, held: 1},
		"not if none stays to take over": {to: 0},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stop := &hook{wait: []string{"db-2"}}
			w := running(t, database(replicas(4)), append(tc.options, stop.beforeStop)...).edit(replicas(tc.to)).after(time.Minute)
			assert.Equal(t, tc.asked, stop.asked)
			assert.Equal(t, tc.held, w.replicas())
			stop.wait = nil
			assert.EqualValues(t, tc.to, w.settle().requireCurrent().replicas())
		})
	}
	t.Run("not of a pod that never ran", func(t *testing.T) {
		stop := &hook{wait: []string{"db-2"}}
		w := running(t, database()).edit(image("bad")).settle()
		w.options = []option{stop.beforeStop, func(in *statefulset.Input) { in.Stages = []rollout.Stage{{NeedsApproval: true}} }}
		assert.Equal(t, 2, w.edit(replicas(2)).after(time.Minute).replicas())
		assert.NotContains(t, stop.asked, "db-2")
	})
}
