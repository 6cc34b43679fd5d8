package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// fake plays the store. It answers once it has a StatefulSet, and db-2 needs five minutes to catch up.
type fake struct {
	cluster  *plantest.Cluster
	syncedAt time.Time
	leader   string
}

func (f *fake) start(c *plantest.Cluster) {
	*f = fake{cluster: c, syncedAt: c.Now().Add(5 * time.Minute), leader: "db-0"}
}

func (f *fake) inSync() []string {
	if f.cluster.Now().Before(f.syncedAt) {
		return []string{"db-0", "db-1"}
	}
	return []string{"db-0", "db-1", "db-2"}
}

func (f *fake) State(context.Context, plan.Ref) (State, error) {
	if plantest.Get(f.cluster, kube.StatefulSetKind, "shop", "db") == nil {
		return State{}, errors.New("no such host")
	}
	return State{Leader: f.leader, InSync: f.inSync()}, nil
}

func (f *fake) HandOver(_ context.Context, _ plan.Ref, to string) error {
	f.leader = to
	return nil
}

func (f *fake) options() plantest.Options {
	return plantest.Options{
		Planners: []plan.Planner{Planner{}},
		Probes:   []plan.Prober{Replication.By(f.State)},
		Actions:  []plan.Actor{HandOver.By(f.HandOver)},
	}
}

func db(image string, leader int) *Store {
	return &Store{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"}, Spec: Spec{Image: image, Leader: leader}}
}

func TestTheLeadMoves(t *testing.T) {
	app := &fake{}
	cluster := plantest.New(app.options())
	app.start(cluster)
	require.NoError(t, cluster.Load(db("store:1", 2)))

	report, err := cluster.Advance(t.Context(), time.Minute)
	require.NoError(t, err)
	require.Len(t, report.Waiting, 1)
	assert.EqualValues(t, "CatchingUp", report.Waiting[0].Reason)

	_, err = cluster.Settle(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "db-2", plantest.Get(cluster, Kind, "shop", "db").Status.Leader)
}

func scenario() plantest.Scenario {
	app := &fake{}
	return plantest.Scenario{
		Options: app.options(),
		Stages: []func(*plantest.Cluster) error{
			func(c *plantest.Cluster) error { return c.Load(db("store:1", 2)) },
			func(c *plantest.Cluster) error { return c.Apply(db("store:2", 1)) },
		},
		Watch: func(c *plantest.Cluster) func(plantest.Record) error {
			app.start(c)
			return func(plantest.Record) error {
				if !slices.Contains(app.inSync(), app.leader) {
					return fmt.Errorf("%s leads, and lacks data", app.leader)
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string {
			set := plantest.Get(c, kube.StatefulSetKind, "shop", "db")
			return fmt.Sprintln(set.Spec.Template.Spec.Containers[0].Image, app.leader, plantest.Get(c, Kind, "shop", "db").Status)
		},
	}
}

func TestExplore(t *testing.T) {
	_, err := plantest.Explore(t.Context(), scenario(), plantest.Schedules{Count: 100})
	require.NoError(t, err)
}

// hasty takes a running store that does not answer for one that has lost its leader.
type hasty struct{ Planner }

func (h hasty) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	p, err := h.Planner.Plan(ctx, r, req)
	if _, silent := Replication.Read(ctx, r, req.Ref); silent != nil && len(p.Steps) == 0 {
		p.Add(HandOver.Do(req.Ref, "db-2"))
	}
	return p, err
}

func TestExploreFindsAHastyHandOver(t *testing.T) {
	broken := scenario()
	broken.Options.Planners = []plan.Planner{hasty{}}
	_, err := plantest.Explore(t.Context(), broken, plantest.Schedules{Count: 100})
	var failure *plantest.ExploreError
	require.ErrorAs(t, err, &failure)
	assert.NotZero(t, failure.Seed, "it passes without faults")
	require.ErrorContains(t, failure.Err, "db-2 leads, and lacks data")
	t.Log(err)
}

func TestALeaderOutOfRangeWaits(t *testing.T) {
	cluster := plantest.New(new(fake).options())
	require.NoError(t, cluster.Load(db("store:1", 3)))
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	assert.Empty(t, report.Steps)
	require.Len(t, report.Waiting, 1)
	assert.Equal(t, plan.ReasonInvalid, report.Waiting[0].Reason)
}
