package render_test

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/cue/worker"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// service returns the sample's web service, with a scaler and a sidecar.
func service(t testing.TB) input {
	t.Helper()
	data, err := os.ReadFile("../../examples/samples/workflow/start.yaml")
	require.NoError(t, err)
	in := definedBy("{}")
	for document := range strings.SplitSeq(string(data), "\n---\n") {
		switch app := parse[oam.Application](document); app.Kind {
		case "Application":
			in.Component = app.Spec.Components[1]
		case "ComponentDefinition":
			in.Definitions.Components[app.Name] = parse[oam.ComponentDefinition](document)
		case "TraitDefinition":
			in.Definitions.Traits[app.Name] = parse[oam.TraitDefinition](document)
		}
	}
	result := in.render(t)
	require.Equal(t, []string{"Deployment shop/web", "Service shop/web"}, refs(result))
	require.Equal(t, int64(3), at(result.Workload, "spec.replicas"))
	require.Len(t, at(result.Workload, "spec.template.spec.containers"), 2)
	return in
}

func BenchmarkRender(b *testing.B) {
	in := service(b)
	run := func(r render.Renderer) func(*testing.B) {
		return func(b *testing.B) {
			got, err := r.Render(in.RenderInput)
			require.NoError(b, err)
			require.Equal(b, in.render(b), got)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := r.Render(in.RenderInput); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	evaluator := worker.New(worker.Options{})
	b.Cleanup(evaluator.Close)
	b.Run("service", run(renderer))
	b.Run("service-in-worker", run(render.Renderer{CUE: evaluator}))
}

func TestRenderAllocations(t *testing.T) {
	in := service(t)
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { in.render(t) }), 12_000.0)
}

func TestRenderIsRepeatableAndSafeForConcurrentUse(t *testing.T) {
	in := service(t)
	want := in.render(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 5 {
				if got, err := renderer.Render(in.RenderInput); assert.NoError(t, err) {
					assert.Equal(t, want, got)
				}
			}
		})
	}
	group.Wait()
	assert.Equal(t, service(t), in, "the input is unchanged")
}

func TestSampleServiceWithEveryParameter(t *testing.T) {
	result := service(t).properties(`{image: web, pullPolicy: Never, pullSecrets: [pull], command: [run], args: [-v], serviceType: NodePort,
  ports: [{port: 8080, expose: true, servicePort: 80, name: http}, {port: 53, protocol: UDP}],
  env: [{name: A, secret: {name: s, key: k}}, {name: B, field: spec.nodeName}], requests: {cpu: "1", storage: 1Gi},
  ready: {path: /ok, headers: {Host: shop}}, live: {port: 8080}, startup: {command: [check]},
  claims: [{name: data, path: /data, claim: data}], secrets: [{name: keys, path: /keys, secret: keys, readOnly: true}],
  configMaps: [{name: conf, path: /conf, configMap: conf}], scratch: [{name: tmp, path: /tmp, inMemory: true}],
  podLabels: {tier: front}, spreadOver: [zone], runAsUser: 1000, serviceAccount: web}`).render(t)
	assert.Empty(t, result.Warnings)
	assert.Len(t, at(result.Workload, "spec.template.spec.volumes"), 4)
	container := at(result.Workload, "spec.template.spec.containers").([]any)[0].(map[string]any)
	assert.Equal(t, parse[any]("{path: /ok, port: 8080, httpHeaders: [{name: Host, value: shop}]}"), container["readinessProbe"].(map[string]any)["httpGet"])
	assert.Equal(t, parse[any]("{requests: {cpu: '1', ephemeral-storage: 1Gi}}"), container["resources"])
	assert.Equal(t, parse[any]("[{name: http, protocol: TCP, port: 80, targetPort: 8080}]"), at(result.Objects[1], "spec.ports"))
}
