package snippets

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// concepts.md
func _(ctx context.Context, reader plan.Reader, db *database) {
	pods, err := kube.PodKind.List(ctx, reader, plan.Query{Namespace: "shop", Owner: db.UID})
	use(pods, err)
}

// concepts.md
func _(p *plan.Plan, pod, resized *corev1.Pod, set, scaled *appsv1.StatefulSet) {
	p.Add(kube.PodKind.Patch(pod, resized).On("resize"))
	p.Add(kube.StatefulSetKind.Patch(set, scaled).On("scale"))

	writes := []plan.Access{kube.PodKind.Allow(plan.Patch).On("resize"), kube.StatefulSetKind.Allow(plan.Patch).On("scale")}
	use(writes)
}

// manifests.md
func _(ctx context.Context, reader plan.Reader, p *plan.Plan, db *database, buildService func(*database) *corev1.Service) {
	live, _, err := kube.ServiceKind.Get(ctx, reader, db.Namespace, db.Name) // nil if there is none
	p.Add(kube.ServiceKind.Apply(live, buildService(db)))
	use(err)
}

// driver.md
func _(mgr ctrlmanager.Manager) error {
	for _, planner := range []plan.Planner{collaset.Planner{}, podlifecycle.Planner{}} {
		if err := driver.Register(mgr, planner, driver.Options{}); err != nil {
			return err
		}
	}
	return nil
}

type adminClient interface {
	Role(context.Context, plan.Ref) (string, error)
	HandOver(context.Context, plan.Ref, string) error
}

// probes.md
func _(ctx context.Context, reader plan.Reader, p *plan.Plan, pod *corev1.Pod, podRef plan.Ref, admin adminClient) {
	var (
		Role     = plan.NewProbe[string]("role")
		HandOver = plan.NewAction[string]("hand-over")
	)

	// In the planner. The pod is deleted only once the action is done.
	role, err := Role.Read(ctx, reader, podRef)
	if role == "leader" {
		p.Add(HandOver.Do(podRef, "db-2"))
	}
	if err == nil {
		p.Add(kube.PodKind.Delete(pod))
	}

	// Where it is run. plantest.Options has the same two fields, for fakes.
	options := driver.Options{
		Probes:  []plan.Prober{Role.By(admin.Role)},
		Actions: []plan.Actor{HandOver.By(admin.HandOver)},
	}
	use(options)
}

// probes.md
func _(ctx context.Context, client ctrlclient.Client, options driver.Options, podRef plan.Ref, p plan.Plan) {
	Role := plan.NewProbe[string]("role")
	conn := driver.Connect(client, options)
	role, err := Role.Read(ctx, conn, podRef)
	results := plan.Execute(ctx, conn, p)
	use(role, err, results)
}

// testing.md
func _(ctx context.Context, t *testing.T, set plan.Object) {
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{collaset.Planner{}, podlifecycle.Planner{}}})
	require.NoError(t, cluster.Load(set))
	report, err := cluster.Settle(ctx)
	require.NoError(t, err)
	assert.Empty(t, report.Waiting)
	assert.Len(t, plantest.List(cluster, kube.PodKind, plan.Query{}), 3)
}

// testing.md
func _(
	ctx context.Context, planners []plan.Planner, load, upgrade, scaleIn func(*plantest.Cluster) error,
	neverBelowQuorum func(*plantest.Cluster) func(plantest.Record) error, describePods func(*plantest.Cluster) string,
) {
	_, err := plantest.Explore(ctx, plantest.Scenario{
		Options: plantest.Options{Planners: planners},
		Stages:  []func(*plantest.Cluster) error{load, upgrade, scaleIn},
		Watch:   neverBelowQuorum,
		State:   describePods,
	}, plantest.Schedules{Count: 500})
	use(err)
}

// standins.md
func _(ctx context.Context, t *testing.T, set *appsv1.StatefulSet) {
	cluster := plantest.New(plantest.Options{ServerDefaults: true})
	require.NoError(t, cluster.Load(set))
	_, err := cluster.Settle(ctx)
	require.NoError(t, err)
	assert.NotNil(t, plantest.Get(cluster, kube.PodKind, "shop", "db-0"))
	assert.NotNil(t, plantest.Get(cluster, kube.PersistentVolumeClaimKind, "shop", "data-db-0"))
}
