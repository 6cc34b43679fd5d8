package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// explore runs the stages under faults and the fake's checks, and compares the members at the end.
func explore(t *testing.T, want string, stages ...stage) {
	t.Parallel()
	w := &world{}
	scenario := plantest.Scenario{Options: w.options(), Watch: w.watch, Horizon: 10 * time.Minute, State: func(*plantest.Cluster) string {
		// Which member is the canary follows from who leads, and that from timing.
		return strings.Join(slices.Sorted(strings.FieldsSeq(w.describe())), " ")
	}}
	for _, stage := range stages {
		scenario.Stages = append(scenario.Stages, func(*plantest.Cluster) error { return stage(w) })
	}
	exploretest.RunCostly(t, scenario)
	assert.Equal(t, want, w.describe())
}

func each(n int, word string) string { return strings.Join(slices.Repeat([]string{word}, n), " ") }

func TestExploreEditsWhileItForms(t *testing.T) {
	explore(t, each(3, "v2/100m/4Gi"), midway(create, 25, together(image("v2"), drainNodeOf("0"))))
}

func TestExploreUpdateAndDrain(t *testing.T) {
	explore(t, each(3, "v3/100m/4Gi"), midway(together(three, lose("leader"), image("v2")), 15, together(image("v3"), drainNodeOf("leader"))))
}

func TestExploreScaleOutCalledOff(t *testing.T) {
	explore(t, each(3, "v1/100m/4Gi"), midway(together(three, members(5)), 8, members(3)))
}

func TestExploreScaleInCalledOff(t *testing.T) {
	explore(t, each(4, "v1/100m/4Gi"), midway(together(four, lead("3"), members(3)), 4, members(4)))
}

func TestExploreScaleInDuringAnUpdate(t *testing.T) {
	explore(t, each(3, "v2/100m/4Gi"), midway(together(five, lead("4"), image("v2"), drainNodeOf("1")), 10, members(3)))
}

func TestExploreGrowthAndResize(t *testing.T) {
	explore(t, each(4, "v1/300m/8Gi"), midway(together(three, storage("8Gi"), cpu("200m")), 15, together(cpu("300m"), members(4))))
}

func TestExploreRollback(t *testing.T) {
	explore(t, each(3, "v1/100m/4Gi"), midway(together(three, rollbackAfter(30), image("broken")), 8, drainNodeOf("leader")))
}
