package v1beta1_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func applicationWith(t *testing.T, spec string) *oam.Application {
	app := &oam.Application{}
	app.Name = "store"
	if !strings.Contains(spec, "components:") {
		spec = "components: [{name: db, type: x}, {name: web, type: x}], " + spec
	}
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+spec+"}"), &app.Spec))
	return app
}

func TestApplicationValidation(t *testing.T) {
	steps := func(list string) string { return "workflow: {steps: [" + list + "]}" }
	tests := map[string]struct{ spec, field string }{
		"a plain one":                  {"policies: []", ""},
		"a component twice":            {"components: [{name: a, type: x}, {name: a, type: x}]", "spec.components[1].name"},
		"a name that is no label":      {"components: [{name: a b, type: x}]", "spec.components[0].name"},
		"no room for the revision":     {"components: [{name: " + strings.Repeat("a", 59) + ", type: x}]", "spec.components[0].name"},
		"no type":                      {"components: [{name: a}]", "spec.components[0].type"},
		"a misspelt dependsOn":         {"components: [{name: a, type: x, dependsOn: [b]}]", "spec.components[0].dependsOn"},
		"a cycle under a deploy step":  {"components: [{name: a, type: x, dependsOn: [a]}], policies: [{type: topology}]", "spec.components[0].dependsOn"},
		"an input with no producer":    {"components: [{name: a, type: x, inputs: [{from: z}]}]", "spec.components[0].inputs"},
		"an input from the context":    {"components: [{name: a, type: x, inputs: [{from: context.name}]}]", ""},
		"an output with no value":      {"components: [{name: a, type: x, outputs: [{name: z}]}]", "spec.components[0].outputs[0].valueFrom"},
		"an input that a ref may give": {"components: [{name: a, type: x, inputs: [{from: z}]}], workflow: {ref: shared}", ""},
		"edges within one step": {
			"components: [{name: a, type: x, inputs: [{from: z}]}, {name: b, type: x, outputs: [{name: z, valueFrom: output}]}], " + steps("{name: all, type: apply-application}"), "",
		},
		"steps and ref":               {"workflow: {ref: shared, steps: [{name: a, type: suspend}]}", "spec.workflow.steps"},
		"an unknown mode":             {"workflow: {mode: {subSteps: dag}}", "spec.workflow.mode.subSteps"},
		"a sub-step's name twice":     {steps("{name: a, type: step-group, subSteps: [{name: a, type: suspend}]}"), "spec.workflow.steps[0].subSteps[0].name"},
		"sub-steps outside a group":   {steps("{name: a, type: suspend, subSteps: [{name: b, type: suspend}]}"), "spec.workflow.steps[0].subSteps"},
		"a group in a group":          {steps("{name: a, type: step-group, subSteps: [{name: b, type: step-group}]}"), "spec.workflow.steps[0].subSteps[0].type"},
		"a sub-step's timeout":        {steps("{name: a, type: step-group, subSteps: [{name: b, type: suspend, timeout: soon}]}"), "spec.workflow.steps[0].subSteps[0].timeout"},
		"a duration with no unit":     {steps("{name: a, type: suspend, properties: {duration: 30}}"), "spec.workflow.steps[0].properties.duration"},
		"properties that are no map":  {steps("{name: a, type: suspend, properties: [1]}"), "spec.workflow.steps[0].properties"},
		"a negative retry limit":      {steps("{name: a, type: suspend, retry: {limit: -1}}"), "spec.workflow.steps[0].retry.limit"},
		"an unknown component":        {steps("{name: a, type: apply-component, properties: {component: api}}"), "spec.workflow.steps[0].properties.component"},
		"a later step":                {steps("{name: a, type: suspend, dependsOn: [b]}, {name: b, type: suspend}"), "spec.workflow.steps[0].dependsOn"},
		"a component by its name":     {steps("{name: a, type: apply-component, properties: {component: db}}, {name: b, type: suspend, dependsOn: [db]}"), ""},
		"a component nobody applies":  {steps("{name: b, type: suspend, dependsOn: [db]}"), "spec.workflow.steps[0].dependsOn"},
		"a rollout beside a workflow": {"workflow: {}, rolloutPlan: {numBatches: 1}", "spec.rolloutPlan"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			app := applicationWith(t, tc.spec)
			var fields []string
			for _, err := range app.Validate(nil) {
				fields = append(fields, err.Field)
			}
			assert.Equal(t, tc.field, strings.Join(fields, " "))
			assert.Empty(t, app.Validate(app.DeepCopy()), "an update that leaves the spec alone")
		})
	}
}

func TestEffectiveWorkflow(t *testing.T) {
	const dependent = "components: [{name: db, type: x}, {name: web, type: x, dependsOn: [db]}], "
	tests := map[string]struct{ spec, want string }{
		"a step for each component": {dependent + "policies: []", `DAG db{"component":"db"} web{"component":"web"}<db`},
		"an empty workflow":         {"workflow: {}", `StepByStep db{"component":"db"} web{"component":"web"}`},
		"topologies":                {"policies: [{name: t, type: topology}, {type: override}]", `DAG deploy-t{"policies":["override-auto-gen-1","t"]}`},
		"overrides alone":           {"policies: [{name: o, type: override}]", `DAG deploy{"policies":["o"]}`},
		"environments":              {"policies: [{name: e, type: env-binding, properties: {envs: [{name: qa}]}}]", `DAG deploy-e-qa{"policy":"e","env":"qa"}`},
		"a component applied in stages": {
			dependent + `workflow: {steps: [{name: a, type: apply-component, properties: {component: db}},
				{name: b, type: apply-component, properties: {component: web}}, {name: c, type: apply-component, properties: {component: db}}]}`,
			`StepByStep a{"component":"db"} b{"component":"web"}<a c{"component":"db"}`,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			app := applicationWith(t, tc.spec)
			before := app.DeepCopy()
			workflow := app.Spec.EffectiveWorkflow()
			got := string(workflow.Mode.Steps)
			for _, step := range workflow.Steps {
				got += strings.Join(append([]string{" " + step.Name + string(step.Properties.Raw)}, step.DependsOn...), "<")
			}
			assert.Equal(t, tc.want, got)
			assert.Equal(t, before, app)
		})
	}
}
