// Package workflow_test runs Applications on real API servers.
package workflow_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	oamv1alpha1 "github.com/kubeplan/kubeplan/types/oam/v1alpha1"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue"
)

const graph = `
components:
- name: db
  type: server
  properties: {image: "db:1", args: [--old]}
  traits: [{type: exposed}]
  outputs: [{name: address, valueFrom: outputs.service.spec.clusterIP}]
- name: link
  type: settings
  inputs: [{from: address, parameterKey: db}]
- {name: web, type: server, properties: {image: "web:1"}, dependsOn: [link]}
workflow:
  mode: {steps: DAG}
  steps:
  - {name: web, type: apply-component, properties: {component: web}, dependsOn: [approve]}
  - {name: approve, type: suspend, dependsOn: [backend]}
  - name: backend
    type: step-group
    subSteps:
    - {name: link, type: apply-component, properties: {component: link}}
    - {name: db, type: apply-component, properties: {component: db}}
  - name: password
    type: apply-object
    properties:
      value: {apiVersion: v1, kind: Secret, metadata: {name: password, namespace: graph}, stringData: {value: example}}
`

// site is one namespace, with the Application "store" in it.
type site struct {
	client.Client
	t         *testing.T
	namespace string
}

func newSite(t *testing.T, c client.Client, namespace string) site {
	require.NoError(t, c.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	return site{c, t, namespace}
}

func (s site) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s site) app() *oam.Application { return &oam.Application{ObjectMeta: s.meta("store")} }

func (s site) create(spec string) {
	app := s.app()
	require.NoError(s.t, yaml.UnmarshalStrict([]byte(spec), &app.Spec))
	require.NoError(s.t, s.Create(s.t.Context(), app))
}

func (s site) merge(text string) client.Patch {
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(s.t, err)
	return client.RawPatch(types.MergePatchType, data)
}

func (s site) patch(obj client.Object, text string) {
	require.NoError(s.t, s.Patch(s.t.Context(), obj, s.merge(text)))
}

// eventually reads obj until the check passes.
func (s site) eventually(obj client.Object, check func(*assert.CollectT)) {
	s.t.Helper()
	controlplane.Eventually(s.t, func(t *assert.CollectT) {
		require.NoError(t, s.Get(context.Background(), client.ObjectKeyFromObject(obj), obj))
		check(t)
	})
}

func (s site) await(phase oam.ApplicationPhase, revision string) *oam.Application {
	s.t.Helper()
	app := s.app()
	s.eventually(app, func(t *assert.CollectT) {
		require.Equal(t, phase, app.Status.Phase, app.Status.GetCondition(oam.TypeReady).Message)
		require.Equal(t, app.Generation, app.Status.ObservedGeneration)
		require.Equal(t, revision, app.Status.LatestRevision.Name)
	})
	return app
}

// awaitObjects waits until the namespace holds just these, beside the Application
// and what Deployments make. Trackers count as part of their Application's namespace.
func (s site) awaitObjects(want ...string) {
	s.t.Helper()
	controlplane.Eventually(s.t, func(t *assert.CollectT) {
		var got []string
		for _, list := range []client.ObjectList{
			&appsv1.DeploymentList{}, &corev1.ServiceList{}, &corev1.ConfigMapList{}, &corev1.SecretList{},
			&appsv1.ControllerRevisionList{}, &oam.ApplicationRevisionList{}, &oam.ResourceTrackerList{},
		} {
			// A member has none of our CRDs.
			if err := s.List(context.Background(), list); !meta.IsNoMatchError(err) {
				require.NoError(t, err)
			}
			require.NoError(t, meta.EachListItem(list, func(item runtime.Object) error {
				if obj := item.(client.Object); obj.GetNamespace() == s.namespace || obj.GetLabels()[oam.AppNamespaceLabel] == s.namespace {
					_, kind, _ := strings.Cut(fmt.Sprintf("%T", obj), ".")
					got = append(got, kind+"/"+obj.GetName())
				}
				return nil
			}))
		}
		assert.ElementsMatch(t, want, got)
	})
}

func (s site) deleteWithoutTrace() {
	s.t.Helper()
	require.NoError(s.t, s.Delete(s.t.Context(), s.app()))
	controlplane.Eventually(s.t, func(t *assert.CollectT) {
		assert.True(t, apierrors.IsNotFound(s.Get(context.Background(), client.ObjectKeyFromObject(s.app()), s.app())))
	})
	s.awaitObjects()
}

func (s site) requireRest(m *controlplane.Manager) {
	// Labels and annotations would reach the objects, so the poke is a finalizer that comes and goes.
	m.RequireRest(s.t, func() {
		s.patch(s.app(), "metadata: {finalizers: ["+application.Finalizer+", example.com/poke]}")
		s.patch(s.app(), "metadata: {finalizers: ["+application.Finalizer+"]}")
	})
}

func TestApplications(t *testing.T) {
	schemes := []func(*runtime.Scheme) error{oam.AddToScheme, oamv1alpha1.AddToScheme}
	hub := controlplane.Start(t, controlplane.Options{Groups: []string{oam.GroupVersion.Group}, Schemes: schemes, Controllers: "deployment,replicaset,garbagecollector,job,ttl-after-finished"})
	hub.Run(t, driver.Options{}, plantest.Kubelet{})
	definitions, err := os.ReadFile("testdata/definitions.yaml")
	require.NoError(t, err)
	newSite(t, hub.Client, "vela-system")
	for document := range strings.SplitSeq(string(definitions), "\n---\n") {
		definition := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), definition))
		require.NoError(t, hub.Client.Create(t.Context(), definition))
	}
	planner := application.Planner{CUE: cue.New()}

	t.Run("from a graph to deletion", func(t *testing.T) { testLifeOfAGraph(t, hub, planner) })
	t.Run("a batch rollout", func(t *testing.T) { testBatchRollout(t, hub, planner) })
	t.Run("a manifest that the server refuses", func(t *testing.T) { testRefusal(t, hub, planner) })
	t.Run("a tenant", func(t *testing.T) { testTenant(t, hub, planner) })
	t.Run("a Secret", func(t *testing.T) { testSecret(t, hub, planner) })
	t.Run("a large Secret", func(t *testing.T) { testLargeSecret(t, hub, planner) })
	t.Run("an ordinary Job", func(t *testing.T) { testOrdinaryJob(t, hub, planner) })
	t.Run("a Job that is cleaned up", func(t *testing.T) { testJob(t, hub, planner) })
	t.Run("a step's template", func(t *testing.T) { testStepTemplate(t, hub) })
	t.Run("policies", func(t *testing.T) { testPolicies(t, hub, planner) })
	t.Run("a second API server", func(t *testing.T) {
		testMember(t, hub, controlplane.Start(t, controlplane.Options{Schemes: schemes}), planner)
	})
}

func testLifeOfAGraph(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "graph")
	manager := hub.Run(t, driver.Options{}, planner)
	s.create(graph)
	s.await(oam.ApplicationWorkflowSuspending, "store-v1")
	common := []string{"Deployment/db", "ConfigMap/workflow-store-context", "ApplicationRevision/store-v1", "ControllerRevision/db-v1", "ControllerRevision/link-v1", "ControllerRevision/web-v1"}
	s.awaitObjects(append(common, "Service/db", "ConfigMap/link", "Secret/password", "Secret/workflow-store-secrets", "ResourceTracker/store-v1-graph")...)
	service, link := &corev1.Service{ObjectMeta: s.meta("db")}, &corev1.ConfigMap{ObjectMeta: s.meta("link")}
	s.eventually(service, func(t *assert.CollectT) { assert.NotEmpty(t, service.Spec.ClusterIP) })
	s.eventually(link, func(t *assert.CollectT) { assert.Equal(t, service.Spec.ClusterIP, link.Data["db"]) })
	s.requireRest(manager)

	t.Log("resume while no controller runs")
	manager.Stop()
	require.NoError(t, s.Status().Patch(t.Context(), s.app(), s.merge("status: {workflow: {suspend: false}}")))
	manager = hub.Run(t, driver.Options{}, planner)
	assert.Len(t, s.await(oam.ApplicationRunning, "store-v1").Status.Services, 3)
	s.requireRest(manager)
	assert.NotContains(t, strings.Join(manager.Writes(), "\n"), "/deployments/db", "a finished step ran again")

	t.Log("upgrade, and collect the garbage")
	s.patch(s.app(), `spec: {workflow: null, components: [{name: db, type: server, properties: {image: "db:2"}}]}`)
	s.await(oam.ApplicationRunning, "store-v2")
	s.awaitObjects(append(common, "ApplicationRevision/store-v2", "ControllerRevision/db-v2", "ResourceTracker/store-v2-graph")...)
	db := &appsv1.Deployment{ObjectMeta: s.meta("db")}
	s.eventually(db, func(t *assert.CollectT) {
		assert.Equal(t, "db:2", db.Spec.Template.Spec.Containers[0].Image)
		assert.Empty(t, db.Spec.Template.Spec.Containers[0].Args)
	})

	t.Log("repair an edited and a deleted object")
	s.patch(db, "spec: {replicas: 3, minReadySeconds: 1}")
	s.eventually(db, func(t *assert.CollectT) {
		assert.Equal(t, []int32{1, 1}, []int32{*db.Spec.Replicas, db.Spec.MinReadySeconds})
	})
	lost := db.UID
	require.NoError(t, s.Delete(t.Context(), db))
	s.eventually(db, func(t *assert.CollectT) { assert.NotEqual(t, lost, db.UID) })
	s.await(oam.ApplicationRunning, "store-v2")
	s.requireRest(manager)
	s.deleteWithoutTrace()
}

func testBatchRollout(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "batches")
	manager := hub.Run(t, driver.Options{}, planner)
	s.create(`{components: [{name: web, type: server, properties: {image: "web:1"}}], rolloutPlan: {targetSize: 3, numBatches: 2}}`)
	s.await(oam.ApplicationRunning, "store-v1")

	s.patch(s.app(), `spec: {components: [{name: web, type: server, properties: {image: "web:2"}}], rolloutPlan: {batchPartition: 0}}`)
	for name, want := range map[string]int32{"web-v1": 2, "web-v2": 1} {
		workload := &appsv1.Deployment{ObjectMeta: s.meta(name)}
		s.eventually(workload, func(t *assert.CollectT) { assert.Equal(t, want, workload.Status.ReadyReplicas) })
	}
	s.await(oam.ApplicationRollingOut, "store-v2")
	s.requireRest(manager)

	s.patch(s.app(), "spec: {rolloutPlan: {batchPartition: null}}")
	assert.EqualValues(t, 3, s.await(oam.ApplicationRunning, "store-v2").Status.Rollout.UpgradedReadyReplicas)
	s.awaitObjects("Deployment/web-v2", "ResourceTracker/store-v2-batches",
		"ApplicationRevision/store-v1", "ApplicationRevision/store-v2", "ControllerRevision/web-v1", "ControllerRevision/web-v2")
	s.deleteWithoutTrace()
}

func testRefusal(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "refused")
	hub.Run(t, driver.Options{}, planner)
	s.create(`{components: [{name: bad, type: settings, properties: {"not a key": x}}],
  workflow: {steps: [{name: bad, type: apply-component, properties: {component: bad}, retry: {limit: 1}}]}}`)
	step := s.await(oam.ApplicationWorkflowFailed, "store-v1").Status.Workflow.Steps[0]
	assert.Equal(t, "FailedAfterRetries", step.Reason)
	assert.EqualValues(t, 2, step.Attempts)
	assert.Contains(t, step.Message, "data[not a key]")
	s.deleteWithoutTrace()
}

func testMember(t *testing.T, hub, remote *controlplane.ControlPlane, planner application.Planner) {
	s, far := newSite(t, hub.Client, "spread"), newSite(t, remote.Client, "spread")
	east, err := cluster.New(remote.Config, func(o *cluster.Options) { o.Scheme = remote.Client.Scheme() })
	require.NoError(t, err)
	planner.Clusters = func(context.Context, plan.Reader) ([]application.Cluster, error) {
		return []application.Cluster{{Name: "east", Labels: map[string]string{"region": "east"}}}, nil
	}
	manager := hub.Run(t, driver.Options{Members: func(context.Context, string) (cluster.Cluster, error) { return east, nil }}, planner)
	require.NoError(t, manager.Add(east))

	s.create(`
components: [{name: web, type: server, properties: {image: "web:1"}, traits: [{type: exposed}]}]
policies:
- {name: east, type: topology, properties: {clusterLabelSelector: {region: east}}}
- {name: more, type: override, properties: {components: [{name: web, properties: {size: 2}}]}}`)
	app := s.app()
	s.eventually(app, func(t *assert.CollectT) {
		assert.Contains(t, app.Status.GetCondition(oam.TypeReady).Message, "Deployment spread/web in cluster east")
	})
	far.awaitObjects("Deployment/web", "Service/web")
	s.awaitObjects("ConfigMap/workflow-store-context", "ApplicationRevision/store-v1", "ControllerRevision/web-v1", "ResourceTracker/store-v1-spread")

	// The member has no controllers, so the test reports for them.
	web := &appsv1.Deployment{ObjectMeta: far.meta("web")}
	require.NoError(t, far.Status().Patch(t.Context(), web, far.merge("status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}")))
	assert.Equal(t, "east", s.await(oam.ApplicationRunning, "store-v1").Status.Services[0].Cluster)

	require.NoError(t, far.Delete(t.Context(), &corev1.Service{ObjectMeta: far.meta("web")}))
	far.awaitObjects("Deployment/web", "Service/web")
	s.requireRest(manager)
	s.deleteWithoutTrace()
	far.awaitObjects()
}
