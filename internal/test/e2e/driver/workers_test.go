package driver_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

func testWorkers(c cluster) {
	const requests = 20
	for i := range requests {
		c.create("workers", fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: job-%d}}`, i))
	}
	tests := map[string]struct{ info, option, want int }{
		"by default":                    {want: 16},
		"as the planner asks":           {info: 2, want: 2},
		"the option before the planner": {info: 2, option: 5, want: 5},
	}
	for name, tc := range tests {
		c.t.Run(name, func(t *testing.T) {
			var running, done atomic.Int64
			held, release := context.WithCancel(t.Context())
			defer release()
			info := plan.Info{Name: "workers", For: []plan.KindInfo{kube.ConfigMapKind.KindInfo}, Workers: tc.info}
			c.Run(t, driver.Options{Workers: tc.option}, script{info, func(_ context.Context, _ plan.Reader, req plan.Request) (plan.Plan, error) {
				if req.Ref.Namespace == "workers" {
					assert.LessOrEqual(t, running.Add(1), int64(tc.want))
					<-held.Done()
					running.Add(-1)
					done.Add(1)
				}
				return plan.Plan{}, nil
			}})
			controlplane.Eventually(t, func(t *assert.CollectT) { assert.EqualValues(t, tc.want, running.Load()) })
			release()
			controlplane.Eventually(t, func(t *assert.CollectT) { assert.GreaterOrEqual(t, done.Load(), int64(requests)) })
		})
	}
}
