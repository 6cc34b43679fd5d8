package application_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func pausedAs(value string) string { return annotated(oam.PausedAnnotation+": "+value, "spec: {}") }

// pauses are the ways to pause an Application, each with its way back.
var pauses = map[string][2]string{
	"annotation": {pausedAs("'true'"), pausedAs("null")},
	"status":     {store("status: {workflow: {suspend: true}}"), resume},
}

const applyC = "{name: c, type: apply-component, properties: {component: c}}"

func (w *world) after(d time.Duration, changes ...string) *world {
	w.t.Helper()
	for _, change := range changes {
		require.NoError(w.t, w.make(change))
	}
	var err error
	w.Report, err = w.Advance(w.t.Context(), d)
	require.NoError(w.t, err)
	return w
}

func TestPauseStopsTheClocks(t *testing.T) {
	// Each applies c once ten minutes have counted.
	tests := map[string]string{
		"a timed suspend": steps("{name: soak, type: suspend, properties: {duration: 10m}}", applyC),
		"a timeout": steps("{name: ready, type: read-object, timeout: 10m, properties: {name: other, namespace: shop}}",
			"{name: undo, type: apply-component, if: status.ready.timeout, properties: {component: c}}"),
	}
	for way, pause := range pauses {
		for name, workflow := range tests {
			t.Run(name+", by "+way, func(t *testing.T) {
				w := newWorld(t, newPlanner()).after(4*time.Minute, spec(settings("c", ""), workflow)).after(time.Hour, pause[0])
				require.Equal(t, suspending, w.phase())
				require.Empty(t, w.after(5*time.Minute, pause[1]).workloads())
				require.Equal(t, "c=[]", w.after(2*time.Minute).workloads())
			})
		}
	}
}

func TestPausedAnnotation(t *testing.T) {
	c, edited := spec(settings("c", "k: a")), spec(settings("c", "k: b"))
	batches := func(image string) string {
		return spec(server("web", image), "rolloutPlan: {targetSize: 2, numBatches: 1}")
	}
	runScenarios(t, map[string]scenario{
		"holds the next run":           {changes(c, pausedAs("'true'"), edited), suspending, "c=[k:a]", "until the annotation kubeplan.io/paused is removed"},
		"a slip pauses too":            {changes(c, pausedAs("ture"), edited), suspending, "c=[k:a]", "is paused"},
		"false does not":               {changes(c, pausedAs("'false'"), edited), running, "c=[k:b]", ""},
		"leaves a finished run as is":  {changes(c, pausedAs("'true'")), running, "c=[k:a]", ""},
		"holds the batches":            {changes(batches("a"), pausedAs("'true'"), batches("b")), oam.ApplicationRollingOut, "web-v1=a*2", "Paused"},
		"does not hold up a deletion":  {changes(c, pausedAs("'true'"), edited, deleted), gone, "", ""},
		"lets the run go on once gone": {changes(c, pausedAs("'true'"), edited, pausedAs("null")), running, "c=[k:b]", ""},
	})
	w := newWorld(t, newPlanner()).then(c, pausedAs("'false'"), edited)
	require.Empty(t, plantest.Get(w.Cluster, kube.ConfigMapKind, "shop", "c").Annotations, "objects do not inherit it")
}

// A stage lasts a day at most, so the step of 36 hours ends only if more than one counts.
func TestExplorePause(t *testing.T) {
	for way, pause := range pauses {
		t.Run(way, func(t *testing.T) {
			scenario := scenarioOf(t, spec(settings("c", ""), steps("{name: soak, type: suspend, timeout: 40h, properties: {duration: 36h}}", applyC)), pause[0], pause[1])
			pass := func(d time.Duration) func(*plantest.Cluster) error {
				return func(c *plantest.Cluster) error {
					_, err := c.Advance(t.Context(), d)
					return err
				}
			}
			expect := func(phase oam.ApplicationPhase, workloads string) func(*plantest.Cluster) error {
				return func(c *plantest.Cluster) error {
					if w := (&world{t: t, Cluster: c}); w.phase() != phase || w.workloads() != workloads {
						return fmt.Errorf("the phase is %s, with %q", w.phase(), w.workloads())
					}
					return nil
				}
			}
			begin, hold, release := scenario.Stages[0], scenario.Stages[1], scenario.Stages[2]
			scenario.Stages = append(scenario.Stages[:0], begin, hold, pass(100*time.Hour), release, expect(suspending, ""), pass(30*time.Hour), expect(running, "c=[]"))
			exploretest.Run(t, scenario)
		})
	}
}
