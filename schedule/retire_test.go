package schedule_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
)

func TestRetire(t *testing.T) {
	now := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	healthy, broken := []schedule.Copy{{Name: "new", Healthy: true}}, []schedule.Copy{{Name: "new", Healthy: true}, {Name: "other"}}
	old := []string{"old"}
	kept := func(reason plan.Reason, message string) []schedule.KeptCopy {
		return []schedule.KeptCopy{{Name: "old", Wait: schedule.Wait{Reason: reason, Message: message}}}
	}
	unreplaced := kept(schedule.ReasonReplacementUnhealthy, "the workload is not healthy in other")
	suppressed := kept(schedule.ReasonDeletionSuppressed, "its deletion is suppressed")
	tests := map[string]struct {
		current []schedule.Copy
		old     schedule.OldCopy
		want    schedule.Retirement
	}{
		"it goes when all are healthy":  {current: healthy, want: schedule.Retirement{Remove: old}},
		"it stays while one is not":     {current: broken, want: schedule.Retirement{Keep: unreplaced}},
		"it stays while there is none":  {want: schedule.Retirement{Keep: kept(schedule.ReasonReplacementUnhealthy, "the workload has no other place")}},
		"one that has returned is done": {[]schedule.Copy{{Name: "old"}}, schedule.OldCopy{Exclusive: true}, schedule.Retirement{Done: old}},
		"one that is gone is done":      {broken, schedule.OldCopy{Gone: true, Exclusive: true, Held: true}, schedule.Retirement{Done: old}},
		"a deadline wakes":              {broken, schedule.OldCopy{Deadline: now.Add(time.Second)}, schedule.Retirement{Keep: unreplaced, WakeAt: now.Add(time.Second)}},
		"and ends the wait":             {broken, schedule.OldCopy{Deadline: now}, schedule.Retirement{Remove: old}},
		"an exclusive one goes first":   {broken, schedule.OldCopy{Exclusive: true}, schedule.Retirement{Remove: old, Blocking: old}},
		"a held one stays":              {healthy, schedule.OldCopy{Held: true, Deadline: now}, schedule.Retirement{Keep: suppressed}},
		"and blocks if it is exclusive": {healthy, schedule.OldCopy{Held: true, Exclusive: true}, schedule.Retirement{Keep: suppressed, Blocking: old}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			tc.old.Name = "old"
			got, err := schedule.Retire(schedule.RetireInput{Current: tc.current, Old: []schedule.OldCopy{tc.old}, Now: now})
			require.NoError(t, err)
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestRetireRefusesInvalidInput(t *testing.T) {
	for want, in := range map[string]schedule.RetireInput{
		"Current[0].Name": {Current: []schedule.Copy{{}}},
		"Old[1].Name":     {Old: []schedule.OldCopy{{Name: "a"}, {Name: "a"}}},
		"Now":             {Old: []schedule.OldCopy{{Name: "a", Deadline: time.Unix(1, 0)}}},
	} {
		_, err := schedule.Retire(in)
		assert.ErrorContains(t, err, want)
	}
}
