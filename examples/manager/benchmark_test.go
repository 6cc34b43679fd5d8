//go:build linux

package main

import (
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// counters maps each figure to the manager's metrics that add up to it. Writes are the
// plans' steps, and requests those and the Events.
var counters = map[string]*regexp.Regexp{
	"writes":         regexp.MustCompile(`kubeplan_steps_total\{outcome="(?:Done|Stale|Refused|Failed)".*\} (\S+)`),
	"stale-writes":   regexp.MustCompile(`kubeplan_steps_total\{outcome="Stale".*\} (\S+)`),
	"write-requests": regexp.MustCompile(`rest_client_requests_total\{.*method="(?:POST|PATCH|PUT|DELETE)"\} (\S+)`),
}

// BenchmarkRoll updates 1,000 pods in place on a real API server, a tenth at a time.
func BenchmarkRoll(b *testing.B) {
	const replicas = 1000
	c := startCluster(b, controlplane.Options{})
	c.Run(b, driver.Options{}, plantest.Kubelet{})
	metrics := freeAddress(b)
	kill := c.startManager("collaset,lifecycle,transition", metrics)
	roll := func(version int) map[string]float64 {
		c.applySet(replicas, "image: v"+strconv.Itoa(version))
		require.EventuallyWithT(b, c.rolledOut, 15*time.Minute, time.Second)
		page, totals := fetch(b, metrics, "/metrics"), map[string]float64{}
		for name, counter := range counters {
			for _, found := range counter.FindAllStringSubmatch(page, -1) {
				count, err := strconv.ParseFloat(found[1], 64)
				require.NoError(b, err)
				totals[name] += count
			}
		}
		return totals
	}
	created := roll(0)
	rolls, totals := 0, created
	for b.Loop() {
		rolls++
		totals = roll(rolls)
	}
	b.ReportMetric(created["writes"], "writes-to-create")
	for name := range counters {
		b.ReportMetric((totals[name]-created[name])/float64(rolls), name+"/op")
	}
	b.ReportMetric(float64(kill().SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
}
