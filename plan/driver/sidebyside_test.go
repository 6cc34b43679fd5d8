package driver_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

// inLanes plans one step on each of 32 pods, each in its own lane.
func inLanes(name string, step func(plan.Ref) plan.Step) script {
	return script{plan.Info{Name: name}, func(context.Context, plan.Reader, plan.Request) (p plan.Plan, _ error) {
		for i := range 32 {
			ref := kube.PodKind.Ref("shop", fmt.Sprint("db-", i))
			p.Add(step(ref).InLane(ref.Name))
		}
		return p, nil
	}}
}

func TestLanesRunSideBySideUpToTheLimit(t *testing.T) {
	for option, want := range map[int]int32{0: 16, 1: 1, 3: 3} {
		var running, done atomic.Int32
		full := make(chan struct{})
		release := sync.OnceFunc(func() { close(full) })
		// No action ends until the wanted number are under way.
		actor := promoteAction.By(func(ctx context.Context, _ plan.Ref, _ int) error {
			defer running.Add(-1)
			now := running.Add(1)
			if assert.LessOrEqual(t, now, want); now == want {
				release()
			}
			select {
			case <-full:
				done.Add(1)
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		planner := inLanes("lanes", func(ref plan.Ref) plan.Step { return promoteAction.Do(ref, 1) })
		_, err := driver.Run(t.Context(), fake.NewFakeClient(), planner, plan.Ref{}, driver.Options{StepsAtOnce: option, Actions: []plan.Actor{actor}})
		require.NoError(t, err)
		assert.EqualValues(t, 32, done.Load())
	}
}

func TestAPanicInALaneReachesTheCaller(t *testing.T) {
	planner := inLanes("panics", func(ref plan.Ref) plan.Step { return plan.Step{Verb: plan.Invoke, Ref: ref, Call: &plan.Call{}} })
	caller := plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) { panic("a bug") })
	assert.Panics(t, func() {
		_, _ = driver.Run(t.Context(), fake.NewFakeClient(), planner, plan.Ref{}, driver.Options{Caller: caller})
	})
}
