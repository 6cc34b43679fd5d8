package application_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/application"
)

const givesImage = `outputs: [{name: image, valueFrom: "output.spec.template.spec.containers[0].image"}]`

func takesImage(key string) string { return `inputs: [{from: image, parameterKey: "` + key + `"}]` }

func TestSteps(t *testing.T) {
	all, parallel := steps("{name: all, type: apply-application}"), steps("{name: all, type: apply-application-in-parallel}")
	applyDB := "{name: db, type: apply-component, properties: {component: db}}"
	put := func(name, data string) string {
		return "{name: " + name + ", type: apply-object, properties: {value: " + configMap("c", "", data) + "}}"
	}
	gated := spec(server("db", "a", givesImage)+settings("c", "", takesImage("k")), steps(applyDB, "{name: gate, type: suspend}", "{name: rest, type: apply-remaining, properties: {exceptions: [db]}}"))
	afterBase := spec(server("web", "a"), steps("{name: base, type: depends-on-app, properties: {name: base}}", "{name: all, type: apply-application}"))
	const context = "workflow-store-context"
	runScenarios(t, map[string]scenario{
		"one after another":             {changes(spec(server("a", "broken")+server("b", "x"), all)), waiting, "a=broken*1", ""},
		"dependsOn wins over order":     {changes(spec(server("a", "x", "dependsOn: [b]")+server("b", "broken"), all)), waiting, "b=broken*1", ""},
		"in parallel, health is later":  {changes(spec(server("a", "broken")+server("b", "x"), parallel)), oam.ApplicationUnhealthy, "a=broken*1 b=x*1", "Deployment shop/a does not pass"},
		"in parallel, edges still hold": {changes(spec(server("a", "broken")+server("b", "x", "dependsOn: [a]"), parallel)), waiting, "a=broken*1", "component a"},
		"outputs within one step":       {changes(spec(settings("c", "", takesImage("k"))+server("db", "a", givesImage), all)), running, "c=[k:a] db=a*1", ""},
		"a key that starts like properties": {
			changes(spec(server("db", "a", givesImage) + settings("c", "", takesImage("propertiesFile")) + settings("d", "", takesImage("properties.k")))), running, "c=[propertiesFile:a] d=[k:a] db=a*1", "",
		},
		"a skipped producer gives null to several components too": {
			changes(spec(server("a", "x", takesImage("unused")), steps(
				"{name: p, type: suspend, if: 'false', outputs: [{name: image, valueFrom: '1'}]}", "{name: all, type: apply-application, if: always}"))), running, "a=x*1", "",
		},
		"an if that cannot be evaluated skips": {changes(spec(server("a", "x"), steps("{name: all, type: apply-application, if: 'unknown(1)'}"))), running, "", ""},
		"a key into a trait": {
			changes(spec(server("db", "a", givesImage)+settings("c", "", takesImage("traits[0].properties.text"), "traits: [{type: note, properties: {name: memo}}]"), all)), running, "c=[] db=a*1 memo=[text:a]", "",
		},
		"an index out of range":             {changes(spec(server("db", "a", givesImage) + settings("c", "", takesImage("traits[3].type")))), failed, "db=a*1", "step c failed (Input)"},
		"a template at fault fails at once": {changes(spec("{name: a, type: server, traits: [{type: note, properties: {name: memo}}]}")), failed, "", "step a failed (Rendering)"},
		"properties of the wrong type":      {changes(spec("", steps("{name: a, type: deploy, properties: {auto: maybe}}"))), failed, "", "auto must be true or false, not string"},
		"an unknown property":               {changes(spec("", steps("{name: a, type: deploy, properties: {parallelism: 2}}"))), running, "", `Unsupported: step a: the property "parallelism"`},
		"an object without a name":          {changes(spec("", steps("{name: a, type: apply-object, properties: {value: {kind: Pod}}}"))), failed, "", "needs apiVersion, kind and metadata.name"},
		"an object without a namespace":     {changes(spec("", steps("{name: a, type: read-object, properties: {name: base}}"))), waiting, "", "give the object a namespace, or it is in default"},
		"an unknown step type":              {changes(spec(server("a", "x"), steps("{name: a, type: notify}"))), unresolved, "", `there is no WorkflowStepDefinition "notify"`},
		"a trait that reads the status":     {changes(spec(server("a", "x", "traits: [{type: report}]"))), running, "a=x*1 report=[ready:1]", ""},
		"a later step changes an object":    {changes(spec("", steps(put("one", "a: x"), put("two", "b: z")))), running, "c=[b:z]", ""},
		"steps take turns at one object":    {changes(spec("", "workflow: {mode: {steps: DAG}, steps: ["+put("one", "a: x")+", "+put("two", "b: z")+"]}")), running, "c=[b:z]", ""},
		"one step renders an object twice": {
			changes(spec(settings("a", "", "traits: [{type: note, properties: {name: memo, text: one}}]")+settings("b", "", "traits: [{type: note, properties: {name: memo, text: two}}]"), all)),
			running, "a=[] b=[] memo=[text:one]", "RenderedTwice",
		},
		"another Application is awaited": {changes(afterBase), waiting, "", "Application shop/base does not exist yet"},
		"another Application runs": {
			changes(afterBase, "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: base, namespace: shop}, spec: {components: []}}"), running, "web=a*1", "",
		},
		"variables outlast a pause":       {changes(gated, resume), running, "c=[k:a] db=a*1", ""},
		"variables written as CUE":        {changes(gated, configMap(context, "", `vars: 'image: "b" + "c"'`), resume), running, "c=[k:bc] db=a*1", ""},
		"lost variables hold the run":     {changes(gated, remove(configMap(context, "", "")), resume), waiting, "db=a*1", "VariablesLost"},
		"a restart makes them again":      {changes(gated, remove(configMap(context, "", "")), restart, resume), running, "c=[k:a] db=a*1", ""},
		"a status in KubeVela's spelling": {changes(gated, store("status: {workflow: {appRevision: 'store-v1:abc', mode: StepByStep-DAG, suspend: false}}")), running, "c=[k:a] db=a*1", ""},
		"a Workflow is awaited":           {changes(spec(server("db", "a"), "workflow: {ref: main}")), unresolved, "", "Workflow shop/main"},
		"a Workflow is followed":          {changes(spec(server("db", "a")+server("b", "x"), "workflow: {ref: main}"), shared("Workflow", "main", "steps: ["+applyDB+"]")), running, "db=a*1", ""},
		"a Workflow that does not fit":    {changes(spec(server("b", "x"), "workflow: {ref: main}"), shared("Workflow", "main", "steps: ["+applyDB+"]")), unresolved, "", "Invalid: with the steps of Workflow shop/main"},
		"the Application's mode wins": {
			changes(shared("Workflow", "main", "mode: {steps: StepByStep}, steps: [{name: gate, type: suspend}, "+applyDB+"]"), spec(server("db", "a"), "workflow: {ref: main, mode: {steps: DAG}}")), suspending, "db=a*1", "",
		},
	})
}

func TestWaitLeadsToTheUnhealthyObject(t *testing.T) {
	w := newWorld(t, newPlanner()).then(spec(server("web", "a")+server("db", "broken"), policies("{name: far, type: topology, properties: {clusters: [west]}}")))
	want := plan.Wait{
		Ref: oam.ApplicationKind.Ref("shop", "store"), On: kube.DeploymentKind.In("west").Ref("shop", "db"), Reason: workflow.ReasonWait,
		Message: "step deploy-far waits: component db: Deployment shop/db in cluster west does not pass its health policy",
	}
	assert.Equal(t, []plantest.Wait{{Planner: "application", Wait: want}}, w.Waiting)
	assert.Equal(t, want.Message, w.app().Status.GetCondition(oam.TypeReady).Message)
}

func TestRefusedWriteCountsAsAnAttempt(t *testing.T) {
	w := newWorld(t, newPlanner())
	tries := 0
	w.intercept = func(step plan.Step) error {
		if step.Ref.Name != "bad" {
			return nil
		}
		tries++
		return apierrors.NewBadRequest("no such field")
	}
	w.then(spec(settings("bad", "")+settings("good", ""), `workflow: {mode: {steps: DAG}, steps: [
		{name: bad, type: apply-component, properties: {component: bad}, retry: {limit: 2, interval: 1m}}, {name: good, type: apply-component, properties: {component: good}}]}`))
	assert.Equal(t, 3, tries)
	assert.Equal(t, "good=[]", w.workloads())
	assert.Contains(t, w.said(), "step bad failed (FailedAfterRetries): ConfigMap shop/bad cannot be written: no such field")
}

func TestFieldThatTheServerDropsHoldsNoStep(t *testing.T) {
	w := newWorld(t, newPlanner())
	w.intercept = func(step plan.Step) error {
		if obj, ok := step.After.(*unstructured.Unstructured); ok && step.Ref.Name == "c" {
			delete(obj.Object, "typo")
		}
		return nil
	}
	w.then(reaching("default"), spec("", steps("{name: put, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, typo: 1}}}")))
	assert.Equal(t, running, w.phase())
	assert.Equal(t, "default/c=[]", w.workloads())
}

func TestOwnStepType(t *testing.T) {
	planner := newPlanner()
	planner.StepTypes = map[string]application.StepType{"ticket": func(_ context.Context, _ plan.Reader, call application.StepInput) (application.StepResult, error) {
		if !call.Entry.Resumed {
			return application.StepResult{StepResult: workflow.Suspend("sign for %s", call.Application.Name)}, nil
		}
		return application.StepResult{
			StepResult: workflow.Succeed(map[string]any{"number": 7}),
			Objects:    []*unstructured.Unstructured{parse(t, configMap("receipt", "", ""))[0].(*unstructured.Unstructured)},
		}, nil
	}}
	w := newWorld(t, planner).then(spec(settings("c", "", "inputs: [{from: id, parameterKey: k}]"),
		steps(`{name: sign, type: ticket, outputs: [{name: id, valueFrom: '"T-\(number)"'}]}`, "{name: all, type: apply-application}")))
	assert.Contains(t, w.said(), "sign for store")
	assert.Equal(t, "c=[k:T-7] receipt=[]", w.then(resume).workloads())
	assert.Empty(t, w.then(deleted).workloads())
}

func TestWithoutCUE(t *testing.T) {
	put := func(condition string) string {
		return steps("{name: put, type: apply-object, if: '" + condition + "', properties: {value: " + configMap("c", "", "") + "}}")
	}
	tests := map[string]scenario{
		"a path works":   {changes(spec("", put("!status.put.failed"))), running, "c=[]", ""},
		"an expression":  {changes(spec("", put("1 < 2"))), unresolved, "", "Unsupported: spec.workflow.steps[0].if"},
		"a CUE template": {changes(spec(server("a", "x"))), failed, "", "CUE"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, application.Planner{}).then(tc.changes...)
			assert.Equal(t, tc.phase, w.phase())
			assert.Equal(t, tc.workloads, w.workloads())
			assert.Contains(t, w.said(), tc.says)
		})
	}
}

func TestPlannerRefuses(t *testing.T) {
	tests := map[string]struct{ app, want string }{
		"an if":          {spec("", steps("{name: g, type: step-group, subSteps: [{name: a, type: suspend, if: 'a =='}]}")), "spec.workflow.steps[0].subSteps[0].if"},
		"a valueFrom":    {spec(server("a", "x", "outputs: [{name: o, valueFrom: '('}]")), "spec.components[0].outputs[0].valueFrom"},
		"a policy field": {spec("", policies("{type: topology, properties: {clusters: east}}")), "spec.policies[0].properties: Invalid value: clusters must be a list, not string"},
		"a namespace":    {spec("", policies("{type: topology, properties: {namespace: a/b}}")), `namespace must be a namespace's name`},
		"a strategy":     {spec("", policies("{type: garbage-collect, properties: {rules: [{strategy: later}]}}")), "rules[0].strategy must be onAppUpdate"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			require.ErrorContains(t, newWorld(t, newPlanner()).Load(parse(t, tc.app)...), tc.want)
		})
	}
}
