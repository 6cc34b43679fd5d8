//go:build linux

package main

import (
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

var sentSteps = regexp.MustCompile(`kubeplan_steps_total\{outcome="(?:Done|Stale|Refused|Failed)".*\} (\S+)`)

// BenchmarkRoll updates 1,000 pods in place on a real API server, a tenth at a time.
func BenchmarkRoll(b *testing.B) {
	const replicas = 1000
	c := startCluster(b, controlplane.Options{})
	c.Run(b, driver.Options{}, plantest.Kubelet{})
	metrics := freeAddress(b)
	kill := c.startManager("collaset,lifecycle,transition", metrics)
	roll := func(version int) (writes float64) {
		c.applySet(replicas, "image: v"+strconv.Itoa(version))
		require.EventuallyWithT(b, c.rolledOut, 15*time.Minute, time.Second)
		for _, found := range sentSteps.FindAllStringSubmatch(fetch(b, metrics, "/metrics"), -1) {
			count, err := strconv.ParseFloat(found[1], 64)
			require.NoError(b, err)
			writes += count
		}
		return writes
	}
	created := roll(0)
	rolls, writes := 0, created
	for b.Loop() {
		rolls++
		writes = roll(rolls)
	}
	b.ReportMetric(created, "writes-to-create")
	b.ReportMetric((writes-created)/float64(rolls), "writes/op")
	b.ReportMetric(float64(kill().SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
}
