package plantest_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

var (
	leaderProbe = plan.NewProbe[string]("leader")
	electAction = plan.NewAction[string]("elect")
	errNoRoute  = errors.New("no route to host")
)

// election is an application with a leader.
type election struct {
	leader string
	// down fails its probes, and refuses its actions. deaf makes actions succeed with no effect.
	down, refuses, deaf bool
	asked, acted        int
}

func (e *election) options() plantest.Options {
	return plantest.Options{
		Probes: []plan.Prober{leaderProbe.By(func(context.Context, plan.Ref) (string, error) {
			if e.asked++; e.down {
				return "half an answer", errNoRoute
			}
			return e.leader, nil
		})},
		Actions: []plan.Actor{electAction.By(func(_ context.Context, _ plan.Ref, leader string) error {
			if e.acted++; e.refuses {
				return errNoRoute
			}
			if !e.deaf {
				e.leader = leader
			}
			return nil
		})},
	}
}

// noteLeader writes the probe's answer into the ConfigMap.
func noteLeader(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	before, found, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	leader, err := leaderProbe.Read(ctx, r, req.Ref)
	if err != nil {
		return p, err
	}
	after := before.DeepCopy()
	after.Data = map[string]string{"leader": leader}
	p.Add(kube.ConfigMapKind.Patch(before, after))
	return p, nil
}

// electB makes b the leader, and notes who leads.
func electB(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	noted, err := noteLeader(ctx, r, req)
	if leader, _ := leaderProbe.Read(ctx, r, req.Ref); err == nil && leader != "b" {
		p.Add(electAction.Do(req.Ref, "b"))
	}
	p.Append(noted)
	return p, err
}

func notedLeader(c *plantest.Cluster) string {
	return plantest.Get(c, kube.ConfigMapKind, "default", "a").Data["leader"]
}

func refuseConfigMaps(string, plan.Step) error {
	return apierrors.NewForbidden(corev1.Resource("configmaps"), "a", errors.New("over quota"))
}

func TestPollingIsRest(t *testing.T) {
	app := &election{leader: "a"}
	cluster := scriptedCluster(t, app.options(), noteLeader)
	start := cluster.Now()
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	assert.Len(t, report.Steps, 1)
	assert.Equal(t, time.Minute, cluster.Now().Sub(start))

	app.leader = "b"
	_, err = cluster.Settle(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "b", notedLeader(cluster), "only a poll can have seen this")

	app.asked = 0
	report, err = cluster.Advance(t.Context(), time.Hour)
	require.NoError(t, err)
	assert.Empty(t, report.Steps)
	assert.Equal(t, 120, app.asked)
}

func TestSettlePollsLongerForARequestThatWaits(t *testing.T) {
	for takes, wantWaits := range map[time.Duration]int{10 * time.Minute: 0, time.Hour: 1} {
		var cluster *plantest.Cluster
		var ready time.Time
		cluster = scriptedCluster(t, plantest.Options{Probes: []plan.Prober{leaderProbe.By(func(context.Context, plan.Ref) (string, error) {
			if cluster.Now().Before(ready) {
				return "", errNoRoute
			}
			return "a", nil
		})}}, noteLeader)
		ready = cluster.Now().Add(takes)
		report, err := cluster.Settle(t.Context())
		require.NoError(t, err)
		assert.Len(t, report.Waiting, wantWaits, takes)
	}
}

func TestAPassKnowsAnAnswerAndARefusalTogether(t *testing.T) {
	app, together := &election{leader: "a"}, false
	options := app.options()
	options.Intercept = refuseConfigMaps
	cluster := scriptedCluster(t, options, func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
		leader, _ := leaderProbe.Read(ctx, plan.Fresh(r), req.Ref)
		together = together || leader == "a" && len(req.Previous) == 2 && req.Previous[1].Outcome == plan.Refused
		return electB(ctx, r, req)
	})
	_, err := cluster.Advance(t.Context(), 0)
	require.NoError(t, err)
	assert.True(t, together)
	assert.Equal(t, 1, app.asked, "two plans read it three times each")
	assert.Equal(t, 1, app.acted, "two plans asked for it")
}

func TestAStaleWriteIsPlannedAgainWithNewAnswers(t *testing.T) {
	app := &election{leader: "a"}
	options := app.options()
	options.Intercept = func(string, plan.Step) error {
		if app.leader == "a" {
			app.leader = "b"
			return apierrors.NewConflict(corev1.Resource("configmaps"), "a", errors.New("it has changed"))
		}
		return nil
	}
	cluster := scriptedCluster(t, options, noteLeader)
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	assert.Len(t, report.Steps, 1, "the old answer is never written")
	assert.Equal(t, "b", notedLeader(cluster))
}

func TestReadEachKeepsTheOrderAndAsksOnce(t *testing.T) {
	var asked []string
	var got []plan.Reading[string]
	a, b := kube.PodKind.Ref("default", "a"), kube.PodKind.Ref("default", "b")
	cluster := scriptedCluster(t, plantest.Options{Probes: []plan.Prober{leaderProbe.By(func(_ context.Context, ref plan.Ref) (string, error) {
		if asked = append(asked, ref.Name); ref == a {
			return "half an answer", errNoRoute
		}
		return ref.Name, nil
	})}}, func(ctx context.Context, r plan.Reader, _ plan.Request) (plan.Plan, error) {
		got = leaderProbe.ReadEach(ctx, r, []plan.Ref{b, a, b})
		return plan.Plan{}, nil
	})
	_, err := cluster.Preview(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b"}, asked)
	assert.Equal(t, []plan.Reading[string]{
		{Ref: b, Value: "b"}, {Ref: a, Err: &plan.ProbeError{Probe: "leader", Ref: a, Err: errNoRoute}}, {Ref: b, Value: "b"},
	}, got)
}

func TestAFailedProbeIsAWait(t *testing.T) {
	app := &election{leader: "a", down: true}
	cluster := scriptedCluster(t, app.options(), noteLeader)
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	require.Len(t, report.Waiting, 1)
	assert.Equal(t, plan.ReasonProbeFailed, report.Waiting[0].Reason)
	assert.Contains(t, report.Waiting[0].Message, `probe "leader" of ConfigMap default/a: no route to host`)

	app.down = false
	report, err = cluster.Settle(t.Context())
	require.NoError(t, err)
	assert.Empty(t, report.Waiting)
	assert.Equal(t, "a", notedLeader(cluster))
}

func TestActionsArePaced(t *testing.T) {
	tests := map[string]struct {
		app        election
		wantActed  int
		wantLeader string
		wantWaits  []plan.Reason
	}{
		"one that works is done once":                 {election{leader: "a"}, 1, "b", nil},
		"one that fails backs off, and holds a write": {election{leader: "a", refuses: true}, 6, "", []plan.Reason{plan.ReasonActionFailed}},
		"one with no effect is repeated ever later":   {election{leader: "a", deaf: true}, 6, "a", nil},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := scriptedCluster(t, tc.app.options(), electB)
			report, err := cluster.Advance(t.Context(), 59*time.Second)
			require.NoError(t, err)
			var waits []plan.Reason
			for _, wait := range report.Waiting {
				waits = append(waits, wait.Reason)
			}
			assert.Equal(t, tc.wantWaits, waits)
			assert.Equal(t, tc.wantActed, tc.app.acted)
			assert.Equal(t, tc.wantLeader, notedLeader(cluster))
		})
	}
}

func TestMistakesWithProbesAndActionsFailThePass(t *testing.T) {
	reads := func(probe plan.Probe[string]) scripted {
		return func(ctx context.Context, r plan.Reader, _ plan.Request) (p plan.Plan, _ error) {
			if _, err := probe.Read(ctx, r, plan.Ref{}); err != nil {
				p.Add(kube.SecretKind.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "failover"}}))
			}
			return p, nil
		}
	}
	does := func(step plan.Step) scripted {
		return func(context.Context, plan.Reader, plan.Request) (plan.Plan, error) {
			return plan.Plan{Steps: []plan.Step{step}}, nil
		}
	}
	twice, count, broken := plan.NewProbe[string]("twice"), plan.NewProbe[int]("count"), plan.NewProbe[string]("broken")
	crash := plan.NewAction[string]("crash")
	options := new(election).options()
	options.Probes = append(options.Probes, twice.By(nil), twice.By(nil), count.By(nil),
		broken.By(func(context.Context, plan.Ref) (string, error) { panic("a bug") }))
	options.Actions = append(options.Actions, crash.By(func(context.Context, plan.Ref, string) error { panic("a bug") }))
	tests := map[string]struct {
		planner scripted
		want    string
	}{
		"a misspelt probe":        {reads(plan.NewProbe[string]("laeder")), `probe "laeder": nothing serves it; add the result of its By method to Options.Probes`},
		"a probe served twice":    {reads(twice), "in Options.Probes twice"},
		"a probe of other type":   {reads(plan.NewProbe[string]("count")), "read as string, but Options.Probes answers with int"},
		"a zero probe":            {reads(plan.Probe[string]{}), "plan.NewProbe"},
		"no time to answer":       {reads(leaderProbe.Within(0)), "must be positive"},
		"an interval of 30 ns":    {reads(leaderProbe.Every(30)), "must be at least 1s"},
		"a prober that panics":    {reads(broken), "panic: a bug"},
		"a misspelt action":       {does(plan.NewAction[string]("elcet").Do(plan.Ref{}, "b")), "action elcet : nothing serves it"},
		"an action of other type": {does(plan.NewAction[int]("elect").Do(plan.Ref{}, 1)), "planned with int, but Options.Actions takes string"},
		"no time to act":          {does(electAction.Within(-1).Do(plan.Ref{}, "b")), "must be positive"},
		"a step with no action":   {does(plan.Step{Verb: plan.Act}), "plan.NewAction"},
		"an actor that panics":    {does(crash.Do(plan.Ref{}, "")), "panic: a bug"},
		"a reader of one's own": {func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
			return noteLeader(ctx, struct{ plan.Reader }{r}, req)
		}, "pass the Reader that Plan was given"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			report, err := scriptedCluster(t, options, tc.planner).Advance(t.Context(), 0)
			require.ErrorContains(t, err, tc.want)
			assert.Empty(t, report.Steps)
		})
	}
}

func TestARefusedStepNamesWhatItHoldsUp(t *testing.T) {
	const held = "; this holds up create Secret default/other, since a step with no lane"
	tests := map[string]struct {
		refusedLane, otherLane string
		wantNamed              bool
	}{
		"no lanes":        {"", "", true},
		"a later barrier": {"x", "", true},
		"one lane":        {"x", "x", false},
		"two lanes":       {"x", "y", false},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := scriptedCluster(t, plantest.Options{Intercept: refuseConfigMaps}, func(context.Context, plan.Reader, plan.Request) (p plan.Plan, _ error) {
				p.Add(kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "b"}}).InLane(tc.refusedLane),
					kube.SecretKind.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "other"}}).InLane(tc.otherLane))
				return p, nil
			})
			report, err := cluster.Advance(t.Context(), 0)
			require.NoError(t, err)
			assert.Equal(t, tc.wantNamed, strings.Contains(report.Waiting[0].Message, held), report.Waiting[0].Message)
		})
	}
}
