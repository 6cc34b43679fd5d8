package driver_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

var (
	roleProbe     = plan.NewProbe[string]("role")
	promoteAction = plan.NewAction[int]("promote")
)

func TestTimeLimitsHoldEvenIfTheContextIsIgnored(t *testing.T) {
	released := make(chan struct{})
	defer close(released)
	conn := driver.Connect(fake.NewFakeClient(), driver.Options{
		Probes:  []plan.Prober{roleProbe.By(func(context.Context, plan.Ref) (string, error) { <-released; return "late", nil })},
		Actions: []plan.Actor{promoteAction.By(func(context.Context, plan.Ref, int) error { <-released; return nil })},
	})
	ref := kube.PodKind.Ref("shop", "db-0")

	_, err := roleProbe.Within(time.Millisecond).Read(t.Context(), conn, ref)
	var failed *plan.ProbeError
	require.ErrorAs(t, err, &failed)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.ErrorContains(t, err, `probe "role" of Pod shop/db-0: no answer within 1ms`)

	result := conn.Write(t.Context(), promoteAction.Within(time.Millisecond).Do(ref, 1))
	assert.Equal(t, plan.Failed, result.Outcome)
	assert.ErrorIs(t, result.Err, context.DeadlineExceeded)
}

func TestReadEachAsksSideBySide(t *testing.T) {
	var refs []plan.Ref
	var want []plan.Reading[string]
	var arrived sync.WaitGroup
	for i := range 5 {
		ref := kube.PodKind.Ref("shop", fmt.Sprint("db-", i))
		refs, want = append(refs, ref), append(want, plan.Reading[string]{Ref: ref, Value: ref.Name})
		arrived.Add(1)
	}
	// None answers until all have been asked.
	conn := driver.Connect(fake.NewFakeClient(), driver.Options{Probes: []plan.Prober{roleProbe.By(func(_ context.Context, ref plan.Ref) (string, error) {
		arrived.Done()
		arrived.Wait()
		return ref.Name, nil
	})}})
	assert.Equal(t, want, roleProbe.Within(time.Minute).ReadEach(t.Context(), conn, refs))
}

func TestRunAsksToBeCalledAgain(t *testing.T) {
	down := errors.New("connection refused")
	tests := map[string]struct {
		role               string
		probeErr, actorErr error
		want               []time.Duration
	}{
		"at rest, to poll":            {role: "leader", want: []time.Duration{3 * time.Second, 3 * time.Second}},
		"after a failed probe":        {probeErr: down, want: []time.Duration{3 * time.Second}},
		"to see an action's effect":   {role: "follower", want: []time.Duration{time.Second, 2 * time.Second, 3 * time.Second}},
		"to try a failed action anew": {role: "follower", actorErr: down, want: []time.Duration{time.Second, 2 * time.Second}},
	}
	planner := script{plan.Info{Name: "promoter"}, func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
		role, err := roleProbe.Every(3*time.Second).Read(ctx, r, req.Ref)
		if role == "follower" {
			p.Add(promoteAction.Do(req.Ref, 1))
		}
		return p, err
	}}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c, now := fake.NewFakeClient(), time.Now()
			options := driver.Options{
				Now:     func() time.Time { return now },
				Probes:  []plan.Prober{roleProbe.By(func(context.Context, plan.Ref) (string, error) { return tc.role, tc.probeErr })},
				Actions: []plan.Actor{promoteAction.By(func(context.Context, plan.Ref, int) error { return tc.actorErr })},
			}
			for _, want := range tc.want {
				result, err := driver.Run(t.Context(), c, planner, kube.PodKind.Ref("shop", name), options)
				require.NoError(t, err)
				assert.Equal(t, want, result.RequeueAfter)
				now = now.Add(result.RequeueAfter)
			}
		})
	}
}

func TestAFailedStepSaysWhatItHoldsUp(t *testing.T) {
	const want = "action promote: no quorum; this holds up create ConfigMap default/other"
	var logged string
	ctx := log.IntoContext(t.Context(), funcr.New(func(_, line string) { logged += line }, funcr.Options{}))
	events := record.NewFakeRecorder(10)
	planner := script{plan.Info{Name: "holder"}, func(_ context.Context, _ plan.Reader, req plan.Request) (p plan.Plan, _ error) {
		p.Add(promoteAction.Do(req.Ref, 1), kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: named("other")}))
		return p, nil
	}}
	_, err := driver.Run(ctx, fake.NewFakeClient(), planner, kube.PodKind.Ref("shop", "db-0"), driver.Options{
		Recorder: events,
		Actions:  []plan.Actor{promoteAction.By(func(context.Context, plan.Ref, int) error { return errors.New("no quorum") })},
	})
	require.NoError(t, err)
	require.NotEmpty(t, events.Events)
	assert.Contains(t, <-events.Events, "Warning ActionFailed "+want)
	assert.Contains(t, logged, want)
}
