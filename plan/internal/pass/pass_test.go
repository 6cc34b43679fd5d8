package pass_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

var leader = plan.NewProbe[string]("leader")

// creator plans a create, perhaps after a probe, and notes the time of each request.
type creator struct {
	asks  bool
	times *[]time.Time
}

func (creator) Info() plan.Info {
	return plan.Info{Name: "creator", For: []plan.KindInfo{kube.ConfigMapKind.KindInfo}}
}

func (c creator) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	*c.times = append(*c.times, req.Now)
	if c.asks {
		_, err = leader.Read(ctx, r, req.Ref)
	}
	p.Add(kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "a"}}).Because("Created", "it is missing"))
	return p, err
}

func TestNoAnswerIsOlderThanNow(t *testing.T) {
	for asks, want := range map[bool]time.Duration{true: 0, false: time.Minute} {
		cluster := plantest.New(plantest.Options{Probes: []plan.Prober{leader.By(func(context.Context, plan.Ref) (string, error) { return "a", nil })}})
		now := cluster.Now()
		var times []time.Time
		pass.Pass{
			Planner: creator{asks, &times}, Reader: cluster, Asker: cluster, Backoff: &pass.Backoff{}, Now: func() time.Time { return now },
			Writer: plan.WriterFunc(func(context.Context, plan.Step) plan.Result {
				now = now.Add(time.Minute)
				return plan.Result{Outcome: plan.Refused, Err: errors.New("no")}
			}),
		}.Run(t.Context(), kube.ConfigMapKind.Ref("shop", "a"))
		require.Greater(t, len(times), 1)
		assert.Equal(t, want, times[1].Sub(times[0]), "with a probe: %v", asks)
	}
}
