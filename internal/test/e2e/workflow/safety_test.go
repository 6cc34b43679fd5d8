package workflow_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

const password = "s3cr3t-value"

var encodedPassword = base64.StdEncoding.EncodeToString([]byte(password))

// asTenant returns the site as a user who may do anything to its Applications, and nothing else.
func (s site) asTenant(hub *controlplane.ControlPlane) site {
	require.NoError(s.t, s.Create(s.t.Context(), &rbacv1.Role{ObjectMeta: s.meta("tenant"), Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{oam.GroupVersion.Group}, Resources: []string{"applications", "applications/status"}, Verbs: []string{"*"}},
	}}))
	require.NoError(s.t, s.Create(s.t.Context(), s.binding("tenant", "Role", "tenant")))
	config := rest.CopyConfig(hub.Config)
	config.Impersonate.UserName = "tenant"
	c, err := client.New(config, client.Options{Scheme: s.Scheme()})
	require.NoError(s.t, err)
	controlplane.Eventually(s.t, func(t *assert.CollectT) {
		assert.NoError(t, c.List(context.Background(), &oam.ApplicationList{}, client.InNamespace(s.namespace)))
	})
	return site{c, s.t, s.namespace}
}

func (s site) binding(name, kind, role string) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{ObjectMeta: s.meta(name), Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "tenant"}}, RoleRef: rbacv1.RoleRef{Kind: kind, Name: role}}
}

// requireNoPassword looks at all the records of an Application but its spec.
func (s site) requireNoPassword() {
	app := s.app()
	require.NoError(s.t, s.Get(s.t.Context(), client.ObjectKeyFromObject(app), app))
	records := []any{app.Status}
	for _, list := range []client.ObjectList{&oam.ResourceTrackerList{}, &corev1.ConfigMapList{}, &corev1.EventList{}, &appsv1.ControllerRevisionList{}} {
		require.NoError(s.t, s.List(s.t.Context(), list, client.InNamespace(s.namespace)))
		records = append(records, list)
	}
	data, err := json.Marshal(records)
	require.NoError(s.t, err)
	require.NotContains(s.t, string(data), password)
	require.NotContains(s.t, string(data), encodedPassword)
}

const escapes = `
components:
- {name: own, type: plain, properties: {apiVersion: v1, kind: Secret, metadata: {name: login}}}
workflow:
  mode: {steps: DAG}
  steps:
  - {name: own, type: apply-component, properties: {component: own}}
  - name: read
    type: read-object
    properties: {apiVersion: v1, kind: Secret, namespace: kube-system, name: login}
    outputs: [{name: stolen, valueFrom: output.value.data.shown}]
  - {name: show, type: print-message-in-status, inputs: [{from: stolen, parameterKey: message}]}
  - {name: write, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {name: planted, namespace: kube-system}}}}
  - name: cluster-admin
    type: apply-object
    properties:
      value:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: planted, namespace: tenant}
        subjects: &tenant [{kind: User, name: tenant}]
        roleRef: &admin {kind: ClusterRole, name: cluster-admin}
  - name: own-namespace-admin
    type: apply-object
    properties:
      value: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: planted, namespace: tenant}, subjects: *tenant, roleRef: *admin}
  - name: viewer
    type: apply-object
    properties:
      value: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: viewer, namespace: tenant}, roleRef: {kind: ClusterRole, name: view}}
`

func testTenant(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	admin := newSite(t, hub.Client, "tenant")
	tenant, system := admin.asTenant(hub), site{hub.Client, t, metav1.NamespaceSystem}
	manager := hub.Run(t, driver.Options{}, planner)
	login := &corev1.Secret{ObjectMeta: system.meta("login"), StringData: map[string]string{"shown": password}}
	require.NoError(t, system.Create(t.Context(), login))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "tenant"}}
	grantAll := tenant.merge("metadata: {annotations: {kubeplan.io/reach: '*'}}")
	require.True(t, apierrors.IsForbidden(tenant.Get(t.Context(), client.ObjectKeyFromObject(login), &corev1.Secret{})))
	require.True(t, apierrors.IsForbidden(tenant.Patch(t.Context(), namespace, grantAll)))
	awaitSteps := func(want map[string]string) {
		app := tenant.app()
		tenant.eventually(app, func(t *assert.CollectT) {
			require.NotNil(t, app.Status.Workflow)
			got := map[string]string{}
			for _, step := range app.Status.Workflow.Steps {
				got[step.Name] = cmp.Or(step.Reason, string(step.Phase))
			}
			assert.Equal(t, want, got)
		})
	}

	t.Log("each way out waits")
	tenant.create(escapes)
	const refused, done = "OutOfReach", "succeeded"
	awaitSteps(map[string]string{"own": done, "viewer": done, "read": refused, "show": "pending", "write": refused, "cluster-admin": refused, "own-namespace-admin": refused})
	admin.requireNoPassword()
	assert.NotContains(t, strings.Join(manager.Writes(), "\n"), "kube-system")
	require.True(t, apierrors.IsForbidden(tenant.Patch(t.Context(), namespace, grantAll)))

	t.Log("a forged status reads nothing")
	tenant.patch(tenant.app(), "spec: {workflow: null}")
	tenant.await(oam.ApplicationRunning, "store-v2")
	require.NoError(t, tenant.Status().Patch(t.Context(), tenant.app(), tenant.merge("status: {services: [{name: own, namespace: kube-system, healthy: true}]}")))
	assert.Contains(t, tenant.await(oam.ApplicationUnhealthy, "store-v2").Status.Services[0].Message, "out of the reach of namespace tenant")
	admin.requireNoPassword()

	t.Log("a grant wakes the Application, and gives what it names")
	tenant.patch(tenant.app(), "spec:"+strings.ReplaceAll(escapes, "\n", "\n  "))
	tenant.await(oam.ApplicationRunningWorkflow, "store-v3")
	admin.patch(namespace, "metadata: {annotations: {kubeplan.io/reach: kube-system}}")
	awaitSteps(map[string]string{"own": done, "viewer": done, "read": done, "show": done, "write": done, "cluster-admin": refused, "own-namespace-admin": refused})

	t.Log("once it is taken away, deletion leaves what is there")
	admin.patch(namespace, "metadata: {annotations: null}")
	manager.Stop()
	hub.Run(t, driver.Options{}, planner) // Its cache has the edit.
	require.NoError(t, tenant.Delete(t.Context(), tenant.app()))
	admin.awaitObjects("ConfigMap/planted")

	t.Log("the RoleBinding that was refused would have let the tenant grant itself everything")
	require.NoError(t, admin.Create(t.Context(), admin.binding("planted", "ClusterRole", "cluster-admin")))
	controlplane.Eventually(t, func(t *assert.CollectT) { assert.NoError(t, tenant.Patch(context.Background(), namespace, grantAll)) })
}

func testSecret(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "secret")
	manager := hub.Run(t, driver.Options{}, planner)
	spec := func(fields string) string {
		return `{components: [{name: login, type: plain, properties: {apiVersion: v1, kind: Secret, ` + fields + `}}],
			workflow: {steps: [{name: login, type: apply-component, properties: {component: login}, retry: {limit: 0}}]}}`
	}
	s.create(spec("stringData: {p: " + password + "}"))
	s.await(oam.ApplicationRunning, "store-v1")
	login := &corev1.Secret{ObjectMeta: s.meta("login")}
	repaired := func(t *assert.CollectT) { assert.Equal(t, password, string(login.Data["p"])) }
	s.patch(login, "stringData: {p: other}")
	s.eventually(login, repaired)
	require.NoError(t, s.Delete(t.Context(), login))
	s.eventually(login, repaired)
	s.requireRest(manager)
	s.requireNoPassword()

	t.Log("the server's refusal of a patch quotes the whole Secret")
	s.patch(s.app(), "spec: "+spec("stringData: {p: "+password+"}, immutable: maybe"))
	assert.Contains(t, s.await(oam.ApplicationWorkflowFailed, "store-v2").Status.Workflow.Message, "cannot be written")
	s.requireNoPassword()
	s.deleteWithoutTrace()
}

// The Secret's manifest, in base64, is more than one Secret can hold.
func testLargeSecret(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "large")
	manager := hub.Run(t, driver.Options{}, planner)
	value := strings.Repeat("x", 800<<10)
	s.create("components: [{name: login, type: plain, properties: {apiVersion: v1, kind: Secret, data: {p: " + base64.StdEncoding.EncodeToString([]byte(value)) + "}}}]")
	s.await(oam.ApplicationRunning, "store-v1")
	login := &corev1.Secret{ObjectMeta: s.meta("login")}
	require.NoError(t, s.Delete(t.Context(), login))
	s.eventually(login, func(t *assert.CollectT) { assert.Len(t, login.Data["p"], len(value)) })
	s.requireRest(manager)
	s.deleteWithoutTrace()
}

func testOrdinaryJob(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "ordinary")
	manager := hub.Run(t, driver.Options{}, planner)
	spec := func(image string) string {
		return `{components: [{name: migrate, type: plain, properties: {apiVersion: batch/v1, kind: Job,
			spec: {ttlSecondsAfterFinished: 600, template: {spec: {restartPolicy: Never, containers: [{name: m, image: "` + image + `"}]}}}}}]}`
	}
	s.create(spec("m:1"))
	s.await(oam.ApplicationRunning, "store-v1")
	s.patch(s.app(), "spec: "+spec("m:2"))
	s.await(oam.ApplicationRunning, "store-v2")
	require.NoError(t, s.Delete(t.Context(), &batchv1.Job{ObjectMeta: s.meta("migrate")}, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	s.requireRest(manager)
	writes := strings.Join(manager.Writes(), "\n")
	assert.Equal(t, 2, strings.Count(writes, "POST /apis/batch/v1/namespaces/ordinary/jobs"))
	assert.NotContains(t, writes, "PATCH /apis/batch/v1/")
	s.deleteWithoutTrace()
}

func testJob(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "job")
	manager := hub.Run(t, driver.Options{}, planner)
	awaitRuns := func(revision string, want int) {
		s.await(oam.ApplicationRunning, revision)
		controlplane.Eventually(t, func(t *assert.CollectT) {
			assert.True(t, apierrors.IsNotFound(s.Get(context.Background(), client.ObjectKey{Namespace: "job", Name: "migrate"}, &batchv1.Job{})))
		})
		s.requireRest(manager)
		s.await(oam.ApplicationRunning, revision)
		assert.Equal(t, want, strings.Count(strings.Join(manager.Writes(), "\n"), "POST /apis/batch/v1/namespaces/job/jobs"))
	}
	s.create(`components: [{name: migrate, type: task, properties: {image: "m:1"}}]`)
	awaitRuns("store-v1", 1)
	s.patch(s.app(), `spec: {components: [{name: migrate, type: task, properties: {image: "m:2"}}]}`)
	awaitRuns("store-v2", 2)
	s.deleteWithoutTrace()
}
