package workflow_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue/worker"
)

// releaseStep uses vela/op for what the server respells and fills in, since there a result meets its manifest.
const releaseStep = `
import ("vela/op", "vela/kube", "vela/http")
parameter: url: string
#in: namespace: context.namespace
#Job: {apiVersion: "batch/v1", kind: "Job", metadata: {name: "seed", #in}}
load: op.#Load
web: op.#ApplyComponent & {value: load.value.web}
job: op.#Apply & {value: {
	apiVersion: #Job.apiVersion, kind: #Job.kind, metadata: {name: "seed", namespace: context.namespace}
	spec: {suspend: true, template: spec: {restartPolicy: "Never", containers: [{name: "main", image: "seed", resources: limits: cpu: "1000m"}]}}
}}
seen: op.#ConditionalWait & {continue: job.value.status.conditions[0].type == "Suspended"}
clean: kube.#Delete & {$params: value: #Job}
call: http.#HTTPPost & {$params: url: parameter.url}
gate: op.#Suspend
note: kube.#Patch & {$params: {value: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: "theirs", #in}}, patch: data: answer: call.$returns.body}}
`

func testStepTemplate(t *testing.T, hub *controlplane.ControlPlane) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "answer ", calls.Add(1)) }))
	defer server.Close()
	evaluator := worker.New(worker.Options{})
	defer evaluator.Close()
	options, planner := driver.Options{Caller: driver.HTTPCaller{Hosts: []string{"127.0.0.1"}}}, application.Planner{CUE: evaluator}

	s := newSite(t, hub.Client, "templated")
	theirs := &corev1.ConfigMap{ObjectMeta: s.meta("theirs")}
	require.NoError(t, s.Create(t.Context(), theirs))
	require.NoError(t, s.Create(t.Context(), &oam.WorkflowStepDefinition{
		ObjectMeta: s.meta("release"), Spec: oam.WorkflowStepDefinitionSpec{Schematic: &oam.Schematic{CUE: &oam.CUE{Template: releaseStep}}},
	}))
	manager := hub.Run(t, options, planner)
	s.create(`{components: [{name: web, type: server, properties: {image: "web:1"}}], workflow: {steps: [{name: go, type: release, properties: {url: "` + server.URL + `"}}]}}`)
	s.await(oam.ApplicationWorkflowSuspending, "store-v1")
	s.requireRest(manager)

	t.Log("a pause outlasts the approval, and another controller goes on")
	s.patch(s.app(), "metadata: {annotations: {"+oam.PausedAnnotation+": 'true'}}")
	app := s.app()
	s.eventually(app, func(t *assert.CollectT) { assert.NotNil(t, app.Status.Workflow.PauseTime) })
	require.NoError(t, s.Status().Patch(t.Context(), s.app(), s.merge("status: {workflow: {suspend: false}}")))
	s.requireRest(manager)
	s.eventually(theirs, func(t *assert.CollectT) { assert.Empty(t, theirs.Data) })
	manager.Stop()
	s.patch(s.app(), "metadata: {annotations: null}")
	manager = hub.Run(t, options, planner)
	s.await(oam.ApplicationRunning, "store-v1")
	s.eventually(theirs, func(t *assert.CollectT) { assert.Equal(t, map[string]string{"answer": "answer 1"}, theirs.Data) })
	s.awaitObjects("Deployment/web", "ConfigMap/theirs", "ConfigMap/workflow-store-context", "ApplicationRevision/store-v1", "ControllerRevision/web-v1", "ResourceTracker/store-v1-templated")
	s.requireRest(manager)
	jobs := &batchv1.JobList{}
	require.NoError(t, s.List(t.Context(), jobs, client.InNamespace(s.namespace)))
	assert.Empty(t, jobs.Items)
	assert.EqualValues(t, 1, calls.Load())
	require.NoError(t, s.Delete(t.Context(), theirs))
	s.deleteWithoutTrace()
}

func withPolicies(version int) string {
	return fmt.Sprintf(`
components:
- {name: web, type: server, properties: {image: "web:%d"}}
- {name: frozen, type: plain, properties: {apiVersion: v1, kind: Secret, immutable: true, stringData: {v: "%[1]d"}}}
- {name: front, type: plain, properties: {apiVersion: v1, kind: Service, spec: {ports: [{port: 8%[1]d}]}}}
- {name: common, type: settings}
policies:
- {type: apply-once, properties: {enable: true, rules: [{selector: {componentNames: [web]}, strategy: {path: [spec.replicas]}}]}}
- {type: shared-resource, properties: {rules: [{selector: {componentNames: [common]}}]}}
- type: resource-update
  properties:
    rules:
    - {selector: {resourceTypes: [Secret]}, strategy: {recreateFields: [data]}}
    - {selector: {resourceTypes: [Service]}, strategy: {op: replace}}
`, version)
}

func testPolicies(t *testing.T, hub *controlplane.ControlPlane, planner application.Planner) {
	s := newSite(t, hub.Client, "policies")
	manager := hub.Run(t, driver.Options{}, planner)
	s.create(withPolicies(1))
	s.await(oam.ApplicationRunning, "store-v1")
	web, front, frozen := &appsv1.Deployment{ObjectMeta: s.meta("web")}, &corev1.Service{ObjectMeta: s.meta("front")}, &corev1.Secret{ObjectMeta: s.meta("frozen")}
	s.patch(web, "spec: {replicas: 3}")
	s.patch(front, "spec: {selector: {added: later}}")
	address := front.Spec.ClusterIP

	s.patch(s.app(), "spec: "+asJSON(t, withPolicies(2)))
	s.await(oam.ApplicationRunning, "store-v2")
	s.eventually(web, func(t *assert.CollectT) {
		assert.Equal(t, "web:2", web.Spec.Template.Spec.Containers[0].Image)
		assert.Equal(t, ptr.To[int32](3), web.Spec.Replicas)
	})
	s.eventually(frozen, func(t *assert.CollectT) { assert.Equal(t, "2", string(frozen.Data["v"])) })
	front = &corev1.Service{ObjectMeta: s.meta("front")}
	s.eventually(front, func(t *assert.CollectT) {
		assert.Empty(t, front.Spec.Selector)
		assert.Equal(t, address, front.Spec.ClusterIP)
	})
	s.requireRest(manager)

	t.Log("a shared object goes with the last Application")
	second, common := &oam.Application{ObjectMeta: s.meta("second")}, &corev1.ConfigMap{ObjectMeta: s.meta("common")}
	require.NoError(t, yaml.Unmarshal([]byte(withPolicies(2)), &second.Spec))
	second.Spec.Components = second.Spec.Components[3:]
	require.NoError(t, s.Create(t.Context(), second))
	s.eventually(second, func(t *assert.CollectT) { assert.Equal(t, oam.ApplicationRunning, second.Status.Phase) })
	require.NoError(t, s.Delete(t.Context(), s.app()))
	s.eventually(common, func(t *assert.CollectT) { assert.Equal(t, "second", common.Labels[oam.AppNameLabel]) })
	require.NoError(t, s.Delete(t.Context(), second))
	s.awaitObjects()
}

func asJSON(t *testing.T, text string) string {
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	return string(data)
}
