package driver_test

import (
	"context"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/store"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

func storeDefinition(t *testing.T) *apiextensionsv1.CustomResourceDefinition {
	data, err := os.ReadFile("../../../../examples/store/crd.yaml")
	require.NoError(t, err)
	definition := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, yaml.UnmarshalStrict(data, definition))
	return definition
}

// admin is a store whose first hand-over fails.
type admin struct {
	mu        sync.Mutex
	state     store.State
	handOvers int
}

func (a *admin) State(context.Context, plan.Ref) (store.State, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.state, nil
}

func (a *admin) HandOver(_ context.Context, _ plan.Ref, to string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.handOvers++; a.handOvers == 1 {
		return errors.New("an election is under way")
	}
	a.state.Leader = to
	return nil
}

// impatient polls every second, and is otherwise the planner of the manual.
type impatient struct{ store.Planner }

func (i impatient) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	if _, err := store.Replication.Every(time.Second).Read(ctx, r, req.Ref); err != nil {
		return plan.Plan{}, err
	}
	return i.Planner.Plan(ctx, r, req)
}

func testProbesAndActions(c cluster) {
	app := &admin{state: store.State{Leader: "db-0"}}
	db := c.create("store", `{apiVersion: example.com/v1, kind: Store, metadata: {name: db}, spec: {image: v1, leader: 2}}`)
	m := c.Run(c.t, driver.Options{
		Probes: []plan.Prober{store.Replication.By(app.State)}, Actions: []plan.Actor{store.HandOver.By(app.HandOver)},
	}, impatient{})
	defer m.Stop()
	leads := func(want string) {
		controlplane.Eventually(c.t, func(t *assert.CollectT) {
			stored, _, err := store.Kind.Get(c.t.Context(), driver.Connect(c.Client, driver.Options{}), "store", "db")
			require.NoError(t, err)
			assert.Equal(t, want, stored.Status.Leader)
		})
	}
	leads("db-0")
	m.RequireRest(c.t, func() { c.patch(db, `{metadata: {labels: {poke: "1"}}}`) })

	// Nothing in the cluster changes, so only a poll can find this.
	app.mu.Lock()
	app.state.InSync = []string{"db-2"}
	app.mu.Unlock()
	leads("db-2")
	c.warns(db, plan.ReasonActionFailed, "action hand-over: an election is under way")
	app.mu.Lock()
	defer app.mu.Unlock()
	assert.Equal(c.t, 2, app.handOvers)
}
