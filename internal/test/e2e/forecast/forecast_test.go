package forecast_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/nodeops"
)

var (
	clusters  = flag.Int("clusters", 20, "how many seeded clusters to drain")
	firstSeed = flag.Int("first-seed", 1, "the seed of the first")
)

const (
	sideBySide = 40
	// hung is how long nothing must change for a drain to count as stuck. The scheduler's longest backoff is 10 s.
	hung = 12 * time.Second
)

// result is a forecast, and what the real drain came to.
type result struct {
	verdict  nodeops.Assessment
	finished bool
	// story is for the reader of a failure.
	story string
}

func (c *cluster) run(ctx context.Context) (r result, err error) {
	for _, step := range []func(context.Context) error{c.create, c.settle, c.resize, c.settleBriefly} {
		if err := step(ctx); err != nil {
			return r, err
		}
	}
	snapshot, err := c.snapshot(ctx)
	if err != nil {
		return r, err
	}
	forecast, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: snapshot, Nodes: c.drain})
	if err != nil {
		return r, err
	}
	waves := [][]string{c.drain}
	if r.verdict = forecast.AtOnce; !c.atOnce {
		r.verdict, waves = forecast.InWaves, wavesOf(forecast)
	}
	r.story = fmt.Sprintf("%s\nbefore: %s\nwaves: %v\nobstacles: %v\nunknowns: %v", c.scenario, c, waves, r.verdict.Obstacles, r.verdict.Unknowns)
	// A slow machine must not make a Yes look wrong.
	quiet := hung
	if r.verdict.Answer == nodeops.Yes {
		quiet *= 5
	}
	original := sets.New[types.UID]()
	for _, pod := range snapshot.Pods {
		original.Insert(pod.UID)
	}
	for i, wave := range waves {
		if r.finished, err = c.drainWave(ctx, wave, quiet, original); err != nil || !r.finished {
			break
		}
		if i < len(waves)-1 {
			if err = c.cordon(ctx, wave, false); err != nil {
				break
			}
		}
	}
	r.story += "\nafter: " + c.String()
	return r, err
}

// wavesOf returns the waves, and then each node that they leave out, so that its drain is tried too.
func wavesOf(forecast nodeops.Forecast) (waves [][]string) {
	for _, wave := range forecast.Waves {
		waves = append(waves, wave.Nodes)
	}
	for _, node := range forecast.Nodes {
		if node.LeftOut != "" {
			waves = append(waves, []string{node.Node})
		}
	}
	return waves
}

func TestForecastAgreesWithRealDrains(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{
		Scheduler: true, Controllers: "deployment,replicaset,statefulset,disruption,nodelifecycle",
		// No kubelet sends heartbeats.
		ControllerFlags: []string{"--node-monitor-grace-period=24h", "--node-startup-grace-period=24h"},
	})
	ctx := t.Context()
	for name, value := range map[string]int32{lowPriority: -10, highPriority: 10} {
		require.NoError(t, cp.Client.Create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Value: value}))
	}
	cached, err := cache.New(cp.Config, cache.Options{Scheme: cp.Client.Scheme(), DefaultUnsafeDisableDeepCopy: ptr.To(true)})
	require.NoError(t, err)
	go func() { _ = cached.Start(ctx) }() // It ends with the test.
	require.True(t, cached.WaitForCacheSync(ctx))

	var (
		group sync.WaitGroup
		mu    sync.Mutex
	)
	counts, answers := map[string]int{}, map[nodeops.Verdict]int{}
	slots := make(chan struct{}, sideBySide)
	for seed := *firstSeed; seed < *firstSeed+*clusters; seed++ {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			c := &cluster{scenario: newScenario(seed), api: cp.Client, cached: cached, written: map[types.UID]string{}, preempted: sets.New[types.UID]()}
			r, err := c.run(ctx)
			if err := errors.Join(err, c.remove(ctx)); err != nil {
				t.Errorf("%s: %v", c.scenario, err)
				return
			}
			outcome := fmt.Sprintf("%s, finished %t, tight %t", r.verdict.Answer, r.finished, c.tight)
			t.Logf("%s: %s", c.name, outcome)
			if r.verdict.Answer == nodeops.Unknown {
				t.Log(r.story)
			} else {
				assert.Equal(t, r.verdict.Answer == nodeops.Yes, r.finished, "a wrong %s: %s", r.verdict.Answer, r.story)
			}
			mu.Lock()
			defer mu.Unlock()
			counts[outcome]++
			answers[r.verdict.Answer]++
		})
	}
	group.Wait()

	for _, key := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d %s", counts[key], key)
	}
	assert.LessOrEqual(t, answers[nodeops.Unknown], *clusters/10, "Unknown")
	assert.GreaterOrEqual(t, min(answers[nodeops.Yes], answers[nodeops.No]), *clusters/10, "the clusters must test both answers")
}
