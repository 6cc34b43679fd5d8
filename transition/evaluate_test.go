package transition_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/transition"
)

// now is a Thursday.
var now = time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)

// members reads one member from each text: its name, then any of "idle", "down",
// "unbudgeted", "key=value", "has:RULE", "skip:RULE" and "is:CONDITION". Unless idle
// they wait in PreCheck, each since a second after the one before.
func members(texts ...string) (list []transition.Member) {
	for i, text := range texts {
		words := strings.Fields(text)
		m := transition.Member{Name: words[0], Labels: map[string]string{}, Available: true, Stage: transition.PreCheck, Since: now.Add(time.Duration(i) * time.Second)}
		for _, word := range words[1:] {
			switch kind, name, _ := strings.Cut(word, ":"); kind {
			case "idle":
				m.Stage = ""
			case "down":
				m.Available = false
			case "unbudgeted":
				m.Unbudgeted = true
			case "has":
				m.PassedRules = append(m.PassedRules, name)
			case "skip":
				m.Skip = append(m.Skip, name)
			case "is":
				m.Conditions = append(m.Conditions, name)
			default:
				key, value, _ := strings.Cut(word, "=")
				m.Labels[key] = value
			}
		}
		list = append(list, m)
	}
	return list
}

func limit(text string) *intstr.IntOrString {
	if text == "" {
		return nil
	}
	return ptr.To(intstr.Parse(text))
}

func budget(name, maxUnavailable string, changes ...func(*transition.Rule)) transition.Rule {
	rule := transition.Rule{Name: name, Budget: &transition.Budget{MaxUnavailable: limit(maxUnavailable)}}
	for _, change := range changes {
		change(&rule)
	}
	return rule
}

func having(key string) labels.Selector { return labels.SelectorFromSet(labels.Set{key: "y"}) }

func selecting(key string) func(*transition.Rule) {
	return func(r *transition.Rule) { r.Selector = having(key) }
}

// summary words each verdict as its member and then +passed, -rejected and ?undecided rules.
func summary(t *testing.T, evaluation transition.Evaluation) (lines []string) {
	for _, v := range evaluation.Decisions {
		line := v.Name
		for _, rule := range v.PassedRules {
			line += " +" + rule
		}
		for _, rejection := range v.Waiting {
			line += " -" + rejection.Rule
		}
		for _, rule := range v.Undecided {
			line += " ?" + rule
		}
		assert.Equal(t, !strings.ContainsAny(line, "-?"), v.Passed, line)
		lines = append(lines, line)
	}
	return lines
}

func TestEvaluate(t *testing.T) {
	type rules = []transition.Rule
	label := transition.Rule{Name: "label", Requires: having("ok")}
	ask, confirm := transition.Rule{Name: "ask", Approval: true}, transition.Rule{Name: "confirm", Approval: true}
	tests := map[string]struct {
		members []transition.Member
		rules   rules
		want    []string
	}{
		"with no rule all pass":                  {members("a", "b idle"), nil, []string{"a"}},
		"the longest wait goes first":            {members("b", "a"), rules{budget("x", "1")}, []string{"b +x", "a -x"}},
		"a slot goes before that":                {members("a", "b has:x"), rules{budget("x", "1")}, []string{"b +x", "a -x"}},
		"a slot survives a lower limit":          {members("a has:x", "b has:x", "c"), rules{budget("x", "0")}, []string{"a +x", "b +x", "c -x"}},
		"an unavailable member uses budget":      {members("a idle down", "b"), rules{budget("x", "1")}, []string{"b -x"}},
		"and always has room":                    {members("a down", "b down"), rules{budget("x", "0")}, []string{"a +x", "b +x"}},
		"so has an unbudgeted one, which counts": {members("a unbudgeted", "b", "c unbudgeted"), rules{budget("x", "1")}, []string{"a +x", "b -x", "c +x"}},
		"missing members count": {
			members("a", "b", "c"), rules{budget("x", "50%", func(r *transition.Rule) { r.Budget.Missing = 1 })}, []string{"a +x", "b -x", "c -x"},
		},
		"a budget for each label value": {
			members("a zone=1", "b zone=1", "c zone=2", "d", "e"), rules{budget("x", "1", func(r *transition.Rule) { r.Budget.PerLabel = "zone" })},
			[]string{"a +x", "b -x", "c +x", "d +x", "e -x"},
		},
		"labels come before the budget":        {members("a", "b ok=y"), rules{budget("x", "1"), label}, []string{"a -label ?x", "b +x +label"}},
		"a lost label loses slot and approval": {members("a has:x has:ask", "b ok=y"), rules{budget("x", "1"), label, ask}, []string{"a -label ?x ?ask", "b +x +label -ask"}},
		"slots are taken all or nothing": {
			members("a p=y q=y", "b p=y", "c q=y idle down"), rules{budget("p", "1", selecting("p")), budget("q", "1", selecting("q"))}, []string{"a -q ?p", "b +p"},
		},
		"a slot is kept while another budget is full": {members("a has:p", "b"), rules{budget("p", "1"), budget("q", "0")}, []string{"a +p -q", "b -p -q"}},
		"crossed slots do not deadlock":               {members("a has:p", "b has:q"), rules{budget("p", "1"), budget("q", "1")}, []string{"a +p +q", "b -p -q"}},
		"a filtered member is not judged, but counted": {
			members("a", "b f=y"), rules{budget("x", "1", func(r *transition.Rule) { r.Filter = having("f") })}, []string{"a", "b -x"},
		},
		"skipping one rule does not undo another's rejection": {members("a skip:x"), rules{label, budget("x", "0"), ask}, []string{"a -label ?ask"}},
		"any one condition is enough": {
			members("a is:update", "b is:delete"), rules{budget("x", "0", func(r *transition.Rule) { r.Conditions = []string{"delete", "other"} })}, []string{"a", "b -x"},
		},
		"a rule of another stage does not apply": {members("a"), rules{{Name: "late", Stage: transition.PostCheck, Approval: true}}, []string{"a"}},
		"approvals come one after another": {
			members("a", "b has:ask", "c has:ask has:confirm"), rules{ask, confirm}, []string{"a -ask ?confirm", "b +ask -confirm", "c +ask +confirm"},
		},
		"a check of the caller's": {
			members("a", "b"), rules{{Name: "lead", Check: func(m transition.Member) (bool, string) { return m.Name != "a", "it leads" }}}, []string{"a -lead", "b +lead"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			in := transition.EvaluateInput{Members: tc.members, Rules: tc.rules, Now: now}
			got, err := transition.Evaluate(in)
			require.NoError(t, err)
			assert.Equal(t, tc.want, summary(t, got))

			slices.Reverse(in.Members)
			reversed, err := transition.Evaluate(in)
			require.NoError(t, err)
			assert.Equal(t, got, reversed, "the members' order must not matter")
		})
	}
}

func fleet(size int) []transition.Member {
	list := make([]transition.Member, size)
	for i := range list {
		list[i] = transition.Member{Name: fmt.Sprintf("web-%d", i), Available: true, Stage: transition.PreCheck, Since: now.Add(time.Duration(i*7919%size) * time.Second)}
	}
	return list
}

func countPassed(evaluation transition.Evaluation) int {
	return len(slices.DeleteFunc(slices.Clone(evaluation.Decisions), func(v transition.Decision) bool { return !v.Passed }))
}

func TestRounding(t *testing.T) {
	tests := []struct {
		size        int
		most, least string
		want        int
	}{{5, "30%", "", 2}, {3, "50%", "", 2}, {1, "10%", "", 1}, {5, "", "50%", 3}, {7, "", "80%", 2}, {6, "4", "4", 2}, {3, "", "9", 0}, {3, "0%", "", 0}}
	for _, tc := range tests {
		rule := budget("x", tc.most, func(r *transition.Rule) { r.Budget.MinAvailable = limit(tc.least) })
		got, err := transition.Evaluate(transition.EvaluateInput{Members: fleet(tc.size), Rules: []transition.Rule{rule}})
		require.NoError(t, err)
		assert.Equal(t, tc.want, countPassed(got), "%+v", tc)
	}
}

func TestWindows(t *testing.T) {
	const hour = time.Hour
	tests := map[string]struct {
		windows []transition.Window
		open    bool
		change  time.Duration
	}{
		"open from its first instant": {[]transition.Window{{Start: 12 * hour, Length: hour}}, true, hour},
		"closed from its last":        {[]transition.Window{{Start: 11 * hour, Length: hour}}, false, 23 * hour},
		"open since yesterday":        {[]transition.Window{{Days: []time.Weekday{time.Wednesday}, Start: 22 * hour, Length: 16 * hour}}, true, 2 * hour},
		"next week":                   {[]transition.Window{{Days: []time.Weekday{time.Thursday}, Length: hour}}, false, 156 * hour},
		"in a zone where it is Friday": {
			[]transition.Window{{Days: []time.Weekday{time.Friday}, Length: 2 * hour, Location: time.FixedZone("", 13*3600)}}, true, hour,
		},
		"the nearer of two": {[]transition.Window{{Start: 20 * hour, Length: hour}, {Start: 15 * hour, Length: hour}}, false, 3 * hour},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			in := transition.EvaluateInput{Members: members("a"), Rules: []transition.Rule{{Name: "night", Windows: tc.windows}}, Now: now}
			got, err := transition.Evaluate(in)
			require.NoError(t, err)
			assert.Equal(t, tc.open, got.Decisions[0].Passed)
			assert.Equal(t, tc.change, got.WakeAt.Sub(now))

			in.Members = members("a idle")
			got, err = transition.Evaluate(in)
			require.NoError(t, err)
			assert.Zero(t, got.WakeAt, "nobody waits")
		})
	}
}

func TestInvalidInput(t *testing.T) {
	tests := map[string]transition.EvaluateInput{
		"Members[1].Name":                {Members: members("a", "a")},
		"Rules[1].Name":                  {Rules: []transition.Rule{budget("x", "1"), budget("x", "1")}},
		"set exactly one":                {Rules: []transition.Rule{{Name: "x"}}},
		"Rules[0].Budget: Required":      {Rules: []transition.Rule{budget("x", "")}},
		"Rules[0].Budget.MaxUnavailable": {Rules: []transition.Rule{budget("x", "101%")}},
		"Rules[0].Windows[0].Length":     {Rules: []transition.Rule{{Name: "x", Windows: []transition.Window{{}}}}},
	}
	for want, in := range tests {
		_, err := transition.Evaluate(in)
		require.ErrorContains(t, err, want)
		_, err = transition.Gate(in, func(name string) string { return name })
		require.ErrorContains(t, err, want)
	}
}

func TestGate(t *testing.T) {
	admit, err := transition.Gate(transition.EvaluateInput{
		Members: members("a idle zone=1", "b idle zone=1", "c idle zone=2", "d idle zone=2 down", "e idle zone=3", "f zone=3 has:x"),
		Rules:   []transition.Rule{budget("x", "1", func(r *transition.Rule) { r.Budget.PerLabel = "zone" })},
	}, func(name string) string { return name })
	require.NoError(t, err)
	tests := []struct{ candidate, picked, why string }{
		{"a", "d f", ""},
		{"b", "a", `zone="1" is used up: 1 of 2 are unavailable, and the limit is 1`},
		{"c", "", "used up"},
		{"d", "c", ""},
		{"e", "", "used up"},
		{"f", "", ""},
		{"stranger", "", "not among the members"},
	}
	for _, tc := range tests {
		ok, why := admit(tc.candidate, strings.Fields(tc.picked))
		assert.Equal(t, tc.why == "", ok, "%+v", tc)
		assert.Contains(t, why, tc.why)
	}
}

func tenthPassed(size int) transition.EvaluateInput {
	in := transition.EvaluateInput{Members: fleet(size), Rules: []transition.Rule{budget("x", "10%")}, Now: now}
	for i := 0; i < size; i += 10 {
		in.Members[i].PassedRules = []string{"x"}
	}
	return in
}

func TestEvaluateAllocations(t *testing.T) {
	in := tenthPassed(5000)
	assert.Less(t, testing.AllocsPerRun(2, func() { _, _ = transition.Evaluate(in) }), 100.0)
}

func BenchmarkEvaluate(b *testing.B) {
	for _, size := range []int{500, 5000} {
		b.Run(fmt.Sprintf("budget-%d", size), func(b *testing.B) {
			in := tenthPassed(size)
			got, err := transition.Evaluate(in)
			require.NoError(b, err)
			require.Equal(b, size/10, countPassed(got))
			b.ReportAllocs()
			for b.Loop() {
				_, _ = transition.Evaluate(in)
			}
		})
	}
}
