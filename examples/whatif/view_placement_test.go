package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlacementView(t *testing.T) {
	const start, scaled = "../samples/schedule/start.yaml", "../samples/schedule/then-1.yaml"
	tests := map[string]struct {
		args []string
		want string
	}{
		"a table for each binding": {[]string{"-f", start}, `
Placement of Deployment shop/web
  CLUSTER  REPLICAS  STATE
  ohio     2         healthy
  paris    6         healthy

`},
		"explain lists every cluster": {[]string{"-f", start, "--explain"}, `
  CLUSTER  REPLICAS  STATE    RANK  ROOM  WHY
  paris    6         healthy  1     18    selected
  ohio     2         healthy  2     6     selected
  milan                       3     10    the spread by cluster allows at most 2
  oregon                                  taints: the workload does not tolerate maintenance
`},
		"and says what would make a failure fit": {[]string{"-f", start, "--then", scaled, "--explain"}, `
  To make it fit, raise the maximum of the spread by cluster from 2 to 3.
  To make it fit, lower the replicas from 30 to 24.
`},
		"an old copy shows why it leaves, and a cluster that is not ready is not healthy": {
			[]string{"-f", "../samples/failover/start.yaml", "--then", "../samples/failover/then-1.yaml", "--fail-image", "web"},
			"  frankfurt  4         cluster not ready  leaving: TaintUntolerated\n",
		},
		"a bad image shows as unhealthy": {[]string{"-f", start, "--fail-image", "web"}, "  ohio     2         unhealthy\n"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			require.Zero(t, run(t.Context(), tc.args, nil, &stdout, &stderr), stderr.String())
			assert.Contains(t, stdout.String(), tc.want)
		})
	}
}
