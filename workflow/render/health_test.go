package render_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// live returns the observed objects whose kinds are keys of the YAML, with the fields under those keys.
func live(result render.Rendered, byKind string) map[plan.Ref]*unstructured.Unstructured {
	objects := map[plan.Ref]*unstructured.Unstructured{}
	for _, ref := range result.Observes() {
		if fields, ok := parse[map[string]map[string]any](byKind)[ref.GVK.Kind]; ok {
			objects[ref] = &unstructured.Unstructured{Object: maps.Clone(fields)}
		}
	}
	return objects
}

func TestHealth(t *testing.T) {
	const policy = `status: {healthPolicy: 'isHealth: context.output.status.up', customStatus: 'message: "\(context.name) \(parameter.size) \(context.output.status.up) \(context.status.healthy)"'}`
	judged := template(plainWidget, policy).properties("{size: 2}")
	released := func(ready string) string {
		return "{HelmRepository: {}, HelmRelease: {metadata: {generation: 2}, status: {conditions: [{type: Ready, " + ready + "}]}}"
	}
	tests := map[string]struct {
		in                 input
		live, why, message string
	}{
		"no policy":                       {in: template(plainWidget), live: "Widget: {}"},
		"a missing workload":              {in: judged, why: "Widget shop/web is not there yet"},
		"a missing auxiliary object":      {in: template(plainWidget + oneOutput), live: "Widget: {}", why: "^ConfigMap .* is not there yet"},
		"a policy that passes":            {in: judged, live: "Widget: {status: {up: true}}", message: "web 2 true true"},
		"a policy that does not":          {in: judged, live: "Widget: {status: {up: false}}", why: "does not pass its health policy", message: "web 2 false false"},
		"a policy that has no status yet": {in: judged, live: "Widget: {}", why: "cannot be judged"},
		"the status of the generation before": {
			in: judged, live: "Widget: {metadata: {generation: 2}, status: {up: true, observedGeneration: 1}}", why: "no status for generation 2", message: "web 2 true false",
		},
		"a managed workload": {in: template(plainWidget, policy).trait("t", cueSpec("", "manageWorkload: true"))},
		"a trait's policy and message": {
			in:   template(plainWidget).trait("t", cueSpec(oneOutput, `status: {healthPolicy: 'isHealth: context.outputs.extra.data.ok == parameter.ok', customStatus: 'message: "trait"'}`), "{ok: a}"),
			live: "{Widget: {}, ConfigMap: {data: {ok: b}}}", why: `^ConfigMap .* health policy of trait "t"`, message: "trait",
		},
		"terraform at work":     {in: definedBy(terraformSpec), live: "Configuration: {status: {apply: {state: Running, message: busy}}}", why: "not Available", message: "busy"},
		"terraform done":        {in: definedBy(terraformSpec), live: "Configuration: {status: {apply: {state: Available}}}"},
		"helm with no policy":   {in: definedBy(helmSpec), live: released("status: 'True'") + "}"},
		"a release that is new": {in: definedBy(helmSpec), live: "{HelmRelease: {}, HelmRepository: {}}", why: "^HelmRelease .* is not Ready yet"},
		"a release that failed": {
			in: definedBy(helmSpec + "\n" + policy), live: released("status: 'False', reason: InstallFailed, message: no such chart") + "}",
			why: `^HelmRelease .* is not Ready \(InstallFailed\): no such chart`, message: "no such chart",
		},
		"a release that was Ready before its edit": {in: definedBy(helmSpec), live: released("status: 'True', observedGeneration: 1") + "}", why: "is not Ready yet"},
		"a helm policy reads the chart's workload": {
			in: definedBy(helmSpec + "\n" + policy), live: released("status: 'True'") + ", Deployment: {status: {up: false}}}", why: "^Deployment shop/store-web-cart does not pass",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			result := tc.in.render(t)
			health := renderer.Health(result, live(result, tc.live))
			assert.Equal(t, tc.why == "", health.Status.Healthy, health.Why)
			assert.Regexp(t, tc.why, health.Blocker.String()+" "+health.Why)
			assert.Equal(t, tc.message, health.Status.Message)
		})
	}
}

func TestStages(t *testing.T) {
	result := template(plainWidget).
		trait("late", cueSpec(`outputs: o: {apiVersion: "v1", kind: "Service"}`, "stage: PostDispatch")).
		trait("early", cueSpec(oneOutput, "stage: PreDispatch")).render(t)
	tests := []struct {
		live         string
		main, last   bool
		traitsInSpec string
	}{
		{"Widget: {}", false, false, "[{type: late, pending: true}, {type: early}]"},
		{"ConfigMap: {}", true, false, "[{type: late, pending: true}, {type: early, healthy: true}]"},
		{"{ConfigMap: {}, Widget: {}}", true, true, "[{type: late}, {type: early, healthy: true}]"},
		{"{ConfigMap: {}, Widget: {}, Service: {}}", true, true, "[{type: late, healthy: true}, {type: early, healthy: true}]"},
	}
	for _, tc := range tests {
		t.Run(tc.live, func(t *testing.T) {
			health := renderer.Health(result, live(result, tc.live))
			assert.True(t, health.Admits(oam.PreDispatch))
			assert.Equal(t, tc.main, health.Admits(oam.DefaultDispatch))
			assert.Equal(t, tc.last, health.Admits(oam.PostDispatch))
			assert.Equal(t, parse[[]oam.ApplicationTraitStatus](tc.traitsInSpec), health.Status.Traits)
		})
	}
}

func TestWhichTraitsAreDeferred(t *testing.T) {
	for source, want := range map[string]bool{
		"_ip: context.output.status.ip":                           true,
		"let live = context.output\n_ip: live.status.ip":          true,
		"// not context.output.status\n_k: 1":                     false,
		"_k: context.output.kind\n_s: *parameter.status | 1":      false,
		"_k: len(context.outputs)\n_s: *parameter.statusCode | 1": false,
	} {
		assert.Equal(t, want, template(plainWidget).trait("late", cueSpec(source, "stage: PostDispatch")).render(t).Deferred, source)
	}
}

func TestATraitThatReadsTheStatusIsDeferred(t *testing.T) {
	in := template(plainWidget).trait("late", cueSpec(oneOutput+`outputs: extra: data: ip: *context.output["status"].ip | "none"`, "stage: PostDispatch"))
	result := in.render(t)
	require.True(t, result.Deferred)
	require.Len(t, result.Objects, 1)
	health := renderer.Health(result, live(result, "Widget: {}"))
	assert.False(t, health.Status.Healthy)
	assert.True(t, health.Admits(oam.PostDispatch))

	in.WorkloadStatus = map[string]any{"ip": "10.0.0.1"}
	result = in.render(t)
	assert.False(t, result.Deferred)
	assert.Equal(t, "10.0.0.1", at(result.Objects[1], "data.ip"))
	assert.Nil(t, at(result.Workload, "status"))
}

// failingPolicies is an evaluator whose templates work, and whose policies give an error.
type failingPolicies struct {
	render.Evaluator
	err error
}

func (f failingPolicies) EvaluateField(render.Template, string) (any, error) { return nil, f.err }

func TestHealthTellsOfAPolicyThatWasStopped(t *testing.T) {
	result := service(t).render(t)
	live := map[plan.Ref]*unstructured.Unstructured{}
	for _, object := range result.Objects {
		live[object.Ref] = object.Manifest
	}
	for given, want := range map[error]error{
		render.ErrLimitExceeded: render.ErrLimitExceeded,
		render.ErrUnavailable:   render.ErrUnavailable,
		assert.AnError:          nil,
	} {
		health := render.Renderer{CUE: failingPolicies{renderer.CUE, given}}.Health(result, live)
		assert.False(t, health.Status.Healthy)
		assert.ErrorIs(t, health.Err, want)
	}
}
