package rollout_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
)

var stagesBegan = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// moment is one call. Its members are written as their revisions, each with a "!" if it is not ready.
type moment struct {
	minute  int
	members string
	// change edits the input, for this call and the later ones.
	change func(*rollout.StagesInput)

	kept   int
	reason plan.Reason
	// wake is the minute of WakeAt, or 0.
	wake int
}

func membersOf(text string) (members []rollout.Member) {
	for i, word := range strings.Fields(text) {
		revision, broken := strings.CutSuffix(word, "!")
		members = append(members, rollout.Member{Name: fmt.Sprint("db-", i), Revision: revision, Ready: !broken})
	}
	return members
}

func TestAdvanceStages(t *testing.T) {
	const updating, soaking, approval = rollout.ReasonUpdating, rollout.ReasonSoaking, rollout.ReasonNeedsApproval
	const late, paused = rollout.ReasonDeadlineExceeded, rollout.ReasonPaused
	one, half := intstr.FromInt32(1), intstr.FromString("50%")
	soak := []rollout.Stage{{Members: one, Soak: 30 * time.Minute}}
	pause := func(is bool) func(*rollout.StagesInput) { return func(in *rollout.StagesInput) { in.Paused = is } }
	approve := func(text string) func(*rollout.StagesInput) {
		return func(in *rollout.StagesInput) { in.Approved = text }
	}
	check := func(verdict rollout.CheckResult) func(*rollout.StagesInput) {
		return func(in *rollout.StagesInput) {
			in.Stages = []rollout.Stage{{Members: one, Soak: 30 * time.Minute, Check: func([]rollout.Member) rollout.CheckResult { return verdict }}}
		}
	}
	restartedAt := func(minute time.Duration) func(*rollout.StagesInput) {
		return func(in *rollout.StagesInput) { in.Members[0].Health.ReadySince = stagesBegan.Add(minute * time.Minute) }
	}
	// Each rollout goes to revision b, with a deadline of 10 minutes and a poll each minute.
	tests := map[string]struct {
		stages  []rollout.Stage
		moments []moment
	}{
		"a count, a percentage rounded up, and the rest": {[]rollout.Stage{{Members: one}, {Members: half}}, []moment{
			{0, "a a a a a", nil, 4, updating, 10}, {1, "b! a a a a", nil, 4, updating, 10}, {2, "b a a a a", nil, 2, updating, 12},
			{3, "b b b a a", nil, 0, updating, 13}, {4, "b b b b b", nil, 0, "", 0},
		}},
		"a stage larger than the set":      {[]rollout.Stage{{Members: intstr.FromInt32(9)}}, []moment{{0, "a a", nil, 0, updating, 10}, {1, "b b", nil, 0, "", 0}}},
		"the first revision has no stages": {soak, []moment{{0, "b! b!", nil, 0, updating, 10}, {1, "b b", nil, 0, "", 0}}},
		"a return to the good one has neither stages nor deadline": {soak, []moment{
			{0, "b a", nil, 1, soaking, 30}, {1, "b a", func(in *rollout.StagesInput) { in.Revision = "a" }, 0, updating, 0}, {99, "a! a", nil, 0, "", 0},
		}},
		"a new revision starts again": {soak, []moment{
			{0, "b a", nil, 1, soaking, 30}, {30, "b a", nil, 0, updating, 40}, {31, "b a", func(in *rollout.StagesInput) { in.Revision = "c" }, 1, updating, 41},
		}},
		"a single member still soaks": {soak, []moment{{0, "a", nil, 0, updating, 10}, {1, "b", nil, 0, soaking, 31}, {31, "b", nil, 0, "", 0}}},
		"a soak starts again, and only the time down counts against the deadline": {soak, []moment{
			{0, "b a", nil, 1, soaking, 30}, {20, "b! a", nil, 1, updating, 30}, {26, "b a", nil, 1, soaking, 56},
			{50, "b! a", nil, 1, updating, 54}, {54, "b! a", nil, 2, late, 0},
		}},
		"a restart between two calls is noticed": {soak, []moment{{0, "b a", nil, 1, soaking, 30}, {30, "b a", restartedAt(20), 1, soaking, 50}}},
		"and so is one in a pause": {soak, []moment{
			{0, "b a", nil, 1, soaking, 30}, {20, "b a", pause(true), 2, paused, 0},
			{90, "b a", func(in *rollout.StagesInput) { in.Paused = false; restartedAt(25)(in) }, 1, soaking, 120},
		}},
		"a pause stops the soak": {soak, []moment{
			{0, "b a", nil, 1, soaking, 30}, {20, "b a", pause(true), 2, paused, 0}, {80, "b a", nil, 2, paused, 0}, {90, "b a", pause(false), 1, soaking, 100},
		}},
		"and the deadline":              {nil, []moment{{0, "b! a", nil, 0, updating, 10}, {4, "b! a", pause(true), 2, paused, 0}, {90, "b! a", pause(false), 0, updating, 96}}},
		"a pause at rest holds nothing": {nil, []moment{{0, "b b", nil, 0, "", 0}, {1, "b b", pause(true), 2, "", 0}}},
		"a check fails in mid-soak, for good": {nil, []moment{
			{0, "b a", check(rollout.Pass()), 1, soaking, 1}, {5, "b a", check(rollout.Fail("slow")), 2, rollout.ReasonCheckFailed, 0},
			{40, "b a", check(rollout.Pass()), 2, rollout.ReasonCheckFailed, 0},
			{41, "b a", func(in *rollout.StagesInput) { in.Retry = "again" }, 1, soaking, 42},
		}},
		"an undecided check meets the deadline": {nil, []moment{
			{0, "b a", check(rollout.CheckResult{}), 1, soaking, 1}, {30, "b a", nil, 1, rollout.ReasonCheckPending, 31},
			{39, "b a", nil, 1, rollout.ReasonCheckPending, 40}, {40, "b a", nil, 2, late, 0},
		}},
		"an approval is for one revision, and covers earlier stages": {[]rollout.Stage{{NeedsApproval: true}, {Members: one, NeedsApproval: true}}, []moment{
			{0, "a a", approve("c/2"), 2, approval, 0}, {99, "a a", approve("b/1"), 1, updating, 109}, {100, "b a", nil, 1, approval, 0},
			{101, "b a", func(in *rollout.StagesInput) { in.Revision, in.Approved = "c", "c/2" }, 1, updating, 111},
		}},
		"a passed deadline stays":      {nil, []moment{{0, "b! a", nil, 0, updating, 10}, {10, "b! a", nil, 2, late, 0}, {11, "b a", nil, 2, late, 0}}},
		"unless nothing is left to do": {nil, []moment{{0, "b! b", nil, 0, updating, 10}, {10, "b! b", nil, 2, late, 0}, {11, "b b", nil, 0, "", 0}}},
		"a rollback may be asked for afterwards, but waits for a pause": {nil, []moment{
			{0, "b! a", nil, 0, updating, 10}, {10, "b! a", nil, 2, late, 0},
			{11, "b! a", func(in *rollout.StagesInput) { in.Rollback, in.Paused = true, true }, 2, late, 0},
			{12, "b! a", pause(false), 0, rollout.ReasonRolledBack, 0}, {13, "a a", nil, 0, rollout.ReasonRolledBack, 0},
		}},
		"no member proves nothing": {soak, []moment{{0, "a", nil, 0, updating, 10}, {1, "", nil, 0, "", 0}, {60, "b! b!", nil, 1, updating, 70}}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			in := rollout.StagesInput{Revision: "b", Stages: tc.stages, ProgressDeadline: 10 * time.Minute, Poll: time.Minute}
			for _, m := range tc.moments {
				in.Now, in.Members = stagesBegan.Add(time.Duration(m.minute)*time.Minute), membersOf(m.members)
				if m.change != nil {
					m.change(&in)
				}
				got, err := rollout.AdvanceStages(in)
				require.NoError(t, err)
				wake := 0
				if !got.WakeAt.IsZero() {
					wake = int(got.WakeAt.Sub(stagesBegan).Minutes())
				}
				assert.Equal(t, fmt.Sprint(m.kept, m.reason, m.wake), fmt.Sprint(got.Partition.IntValue(), got.Reason, wake), "minute %d", m.minute)
				assert.Equal(t, got.Reason == rollout.ReasonRolledBack, got.Revision != in.Revision)

				stored, err := json.Marshal(got.Progress)
				require.NoError(t, err)
				in.Progress = rollout.Progress{}
				require.NoError(t, json.Unmarshal(stored, &in.Progress))
				again, err := rollout.AdvanceStages(in)
				require.NoError(t, err)
				restored, err := json.Marshal(again.Progress)
				require.NoError(t, err)
				assert.JSONEq(t, string(stored), string(restored), "minute %d: a second call changes nothing", m.minute)
			}
		})
	}
}

func TestAdvanceStagesRefusesInvalidInput(t *testing.T) {
	_, err := rollout.AdvanceStages(rollout.StagesInput{ProgressDeadline: -1, Poll: -1, Stages: []rollout.Stage{
		{Members: intstr.FromInt32(3), Soak: -1}, {Members: intstr.FromInt32(2)}, {Members: intstr.FromString("ten")}, {Members: intstr.FromString("101%")}, {},
	}})
	for _, want := range []string{
		"Revision", "Now", "ProgressDeadline", "Poll", "Stages[0].Soak", "must be at least 3", "Stages[2].Members", "Stages[3].Members", "Stages[4].Members: Required",
	} {
		assert.ErrorContains(t, err, want)
	}
}
