package main

import (
	"fmt"
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

func explore(t *testing.T, stages ...stage) {
	exploretest.Run(t, plantest.Scenario{Options: options(), Stages: stages, Watch: invariants, State: func(c *plantest.Cluster) string {
		// Which zone goes first follows from who leads, and that from timing.
		status := stored(c).Status
		text := fmt.Sprintf("%s, data %d, %d objects, next leader %q", status.Version, status.DataMajor, len(c.Objects("")), status.NextLeader)
		if status.Version != "16.66" {
			text += fmt.Sprintf("\n%s\n%d settled", describe(c), status.Settled)
		}
		return text
	}})
}

func TestExploreUpdatePastABadVersion(t *testing.T) {
	explore(t, load(5), version("16.66"), version("16.5"))
}

func TestExploreMajorUpgradeDuringDrains(t *testing.T) {
	explore(t, load(3), together(version("17.0"), cordon("a1", "b1", "c1")))
}
