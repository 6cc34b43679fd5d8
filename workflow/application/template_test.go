package application_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

// stepPreamble has #Map for a ConfigMap of the Application's namespace.
const stepPreamble = `import (
	"vela/builtin"
	"vela/email"
	"vela/http"
	"vela/kube"
	"vela/metrics"
	"vela/op"
	"vela/util"
	"encoding/base64"
	"encoding/json"
)
#Map: {#name: string, apiVersion: "v1", kind: "ConfigMap", metadata: {name: #name, namespace: context.namespace, ...}, ...}
`

// stepDefinition is the WorkflowStepDefinition "own".
func stepDefinition(lines ...string) string {
	return fmt.Sprintf("{apiVersion: core.oam.dev/v1beta1, kind: WorkflowStepDefinition, metadata: {name: own, namespace: vela-system}, spec: {schematic: {cue: {template: %q}}}}",
		stepPreamble+strings.Join(lines, "\n"))
}

const ownStep = "{name: own, type: own}"

// templated is an Application whose one step has the template.
func templated(lines ...string) string {
	return stepDefinition(lines...) + "\n---\n" + spec("", steps(ownStep))
}

func mapNamed(name string, fields ...string) string {
	return fmt.Sprintf("#Map & {#name: %q, %s}", name, strings.Join(fields, ", "))
}

func applies(field, name, data string) string {
	return field + ": kube.#Apply & {$params: value: " + mapNamed(name, "data: {"+data+"}") + "}"
}

func reads(field, name string) string {
	return field + ": kube.#Read & {$params: value: " + mapNamed(name) + "}"
}

func waitsFor(field, condition string) string {
	return field + ": builtin.#ConditionalWait & {$params: continue: " + condition + "}"
}

func deletes(field, name string) string {
	return field + ": kube.#Delete & {$params: value: " + mapNamed(name) + "}"
}

func patches(field, name, patch string) string {
	return field + ": kube.#Patch & {$params: {value: " + mapNamed(name) + ", patch: " + patch + "}}"
}

func TestTemplatesWriteObjects(t *testing.T) {
	theirs := configMap("c", "", "k: theirs")
	others := configMap("c", "app.oam.dev/name: other, app.oam.dev/namespace: shop, team: x", "k: other")
	byTeam := `d: kube.#Delete & {$params: {value: {apiVersion: "v1", kind: "configmap"}, filter: {namespace: "shop", matchingLabels: team: "x"}}}`
	gate := reads("gate", "gate") + "\n" + waitsFor("open", "gate.$returns.err == _|_")
	runScenarios(t, map[string]scenario{
		"one from another":        {changes(templated(applies("z", "z", `k: "1"`), applies("a", "a", "k: z.$returns.value.metadata.name"))), running, "a=[k:z] z=[k:1]", ""},
		"what it applied is kept": {changes(templated(applies("a", "c", `k: "1"`)), theirs), running, "c=[k:1]", ""},
		"and collected":           {changes(templated(applies("a", "c", "")), spec("", "workflow: null")), running, "", ""},
		"one object twice":        {changes(templated(applies("a", "c", `k: "1", old: ""`), applies("b", "c", `k: "2"`), gate), configMap("gate", "", "")), running, "c=[k:2] gate=[]", ""},
		"put back while it waits": {changes(templated(applies("a", "c", `k: "1"`), gate), remove(theirs)), waiting, "c=[k:1]", ""},
		"not another's":           {changes(theirs, templated(applies("a", "c", ""))), failed, "c=[k:theirs]", "add a take-over policy"},
		"in a member":             {changes(templated(`a: op.#Apply & {cluster: "east", value: ` + mapNamed("c") + "}")), running, "east:c=[]", ""},
		"in parallel":             {changes(templated("a: op.#ApplyInParallel & {value: ["+mapNamed("a")+", "+mapNamed("b")+"]}", waitsFor("w", "a.value[1].metadata.uid != _|_"))), running, "a=[] b=[]", ""},
		"with a patch":            {changes(templated("a: op.#Apply & {value: " + mapNamed("c", `data: k: "1"`) + `, patch: data: k: "2"}`)), running, "c=[k:2]", ""},
		"without a name":          {changes(templated(`a: op.#Apply & {value: kind: "ConfigMap"}`)), failed, "", "needs apiVersion, kind and metadata.name"},
		"a write does not undo its own condition": {
			changes(templated(reads("r", "c"), "if r.$returns.err != _|_ {", applies("a", "c", ""), applies("b", "new", ""), "}", "if r.$returns.err == _|_ {", applies("e", "old", ""), "}")),
			running, "c=[] new=[]", "",
		},
		"read, change and write is done once": {
			changes(theirs, templated(reads("r", "c"), patches("p", "c", `data: k: r.$returns.value.data.k + "!"`), gate), configMap("gate", "", "")), running, "c=[k:theirs!] gate=[]", "",
		},

		"a patch adopts nothing":  {changes(theirs, templated(patches("p", "c", `data: more: "1"`)), deleted), gone, "c=[k:theirs more:1]", ""},
		"a patch of ours is kept": {changes(templated(applies("a", "c", `k: "1"`), patches("p", "c", `data: k: "2"`)), theirs), running, "c=[k:2]", ""},
		"a patch has a result":    {changes(theirs, templated(patches("p", "c", `data: k: "2"`), applies("a", "a", "k: p.$returns.result.data.k"))), running, "a=[k:2] c=[k:2]", ""},
		"a patch of another's":    {changes(others, templated(patches("p", "c", `data: k: "2"`))), failed, "c=[k:other]", "belongs to Application shop/other, and is not patched"},
		"a patch of nothing":      {changes(templated(patches("p", "c", "{}"))), failed, "", "does not exist"},
		"a patch that moves":      {changes(theirs, templated(patches("p", "c", `metadata: namespace: "bank"`))), failed, "c=[k:theirs]", "a patch cannot change"},
		"a delete":                {changes(theirs, templated(deletes("d", "c"), deletes("again", "c"))), running, "", ""},
		"a delete of another's":   {changes(others, templated(deletes("d", "c"))), failed, "c=[k:other]", "belongs to Application shop/other, and is not deleted"},
		"a delete by labels":      {changes(others, configMap("a", "team: x", ""), configMap("b", "team: z", ""), templated(byTeam)), running, "b=[] c=[k:other]", "ConfigMap shop/c belongs to"},
		"a delete of everything":  {changes(theirs, templated(strings.Replace(byTeam, `, matchingLabels: team: "x"`, "", 1))), failed, "c=[k:theirs]", "would delete every object"},
		"a delete, then an apply": {changes(theirs, templated(deletes("d", "c"), applies("a", "c", `k: "1"`), gate), configMap("gate", "", "")), running, "c=[k:1] gate=[]", ""},
		"an apply, then a delete": {
			changes(templated(applies("a", "c", ""), waitsFor("w", "a.$returns.value.metadata.uid != _|_"), deletes("d", "c"), gate), configMap("gate", "", "")), running, "gate=[]", "",
		},
		"a list": {
			changes(configMap("a", "team: x", ""), configMap("b", "team: x", ""), theirs, templated(
				`l: kube.#List & {$params: {resource: {apiVersion: "v1", kind: "ConfigMap"}, filter: {namespace: "shop", matchingLabels: team: "x"}}}`,
				`old: op.#List & {resource: l.$params.resource, filter: l.$params.filter}`,
				applies("a", "sum", `k: "\(len(l.$returns.values.items)) \(old.list.items[1].metadata.name)"`))),
			running, "a=[] b=[] c=[k:theirs] sum=[k:2 b]", "",
		},
	})
}

func TestTemplatesStayWithinReach(t *testing.T) {
	const far = `{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "c", namespace: "bank"}}`
	vault := "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: bank, labels: {a: b}}}"
	tests := map[string]scenario{}
	for name, operation := range map[string]string{
		"apply":            "op.#Apply & {value: " + strings.Replace(far, `"c"`, `"new"`, 1) + "}",
		"read":             "op.#Read & {value: " + far + "}",
		"patch":            "op.#Patch & {value: " + far + `, patch: data: k: "1"}`,
		"delete":           "op.#Delete & {value: " + far + "}",
		"delete by labels": "op.#Delete & {value: " + mapNamed("c") + `, filter: {namespace: "bank", matchingLabels: a: "b"}}`,
		"list":             `op.#List & {resource: {apiVersion: "v1", kind: "ConfigMap"}, filter: namespace: "bank"}`,
		"list all":         `op.#List & {resource: {apiVersion: "v1", kind: "ConfigMap"}}`,
		"a CA":             `op.#HTTPGet & {url: "https://hooks.invalid", tls_config: {secret: "ca", namespace: "bank"}}`,
		"a component":      `op.#ApplyComponent & {namespace: "bank", value: {name: "new", type: "settings"}}`,
	} {
		app := stepDefinition("a: "+operation) + "\n---\n" + spec(settings("unused", ""), steps(ownStep))
		tests[name] = scenario{changes(vault, app), waiting, "bank/c=[]", "OutOfReach"}
	}
	runScenarios(t, tests)
}

func TestTemplatesSteerTheRun(t *testing.T) {
	after := applies("after", "after", "")
	twoSteps := func(lines ...string) string {
		return stepDefinition(lines...) + "\n---\n" + spec(settings("c", ""), steps(ownStep, applyC))
	}
	polls := templated(reads("r", "c"), applies("a", "a", ""), waitsFor("w", `r.$returns.value.data.k == "go"`), after)
	gates := templated("first: builtin.#Suspend", applies("a", "a", ""), `second: op.#Suspend & {message: "ask again"}`, after)
	withSecret := templated(`s: op.#Read & {value: {apiVersion: "v1", kind: "Secret", metadata: {name: "login", namespace: "shop"}}}`,
		"text: util.#ConvertString & {$params: bt: base64.Decode(null, s.value.data.p)}", applies("a", "a", "k: text.$returns.str"))
	runScenarios(t, map[string]scenario{
		"a wait holds what follows":  {changes(polls), waiting, "a=[]", "undefined field: data"},
		"and reads again":            {changes(polls, configMap("c", "", "k: stop"), configMap("c", "", "k: go")), running, "a=[] after=[] c=[k:go]", ""},
		"a wait has a message":       {changes(templated(`w: op.#ConditionalWait & {message: "not yet"}`)), waiting, "", "step own waits: not yet"},
		"a suspend":                  {changes(gates), suspending, "", "at first"},
		"each needs its own resume":  {changes(gates, resume), suspending, "a=[]", "ask again"},
		"and then it goes on":        {changes(gates, resume, resume), running, "a=[] after=[]", ""},
		"a fresh run suspends again": {changes(gates, resume, resume, restart), suspending, "a=[] after=[]", "at first"},
		"a misspelt duration":        {changes(templated(`s: op.#Suspend & {duration: "5"}`)), failed, "", "s: duration must be a positive duration"},
		"fail":                       {changes(twoSteps(`f: builtin.#Fail & {$params: message: "no good"}`, after)), failed, "", "step own failed (Action): no good"},
		"break":                      {changes(twoSteps("b: op.#Break", after)), oam.ApplicationWorkflowTerminated, "", ""},
		"a text from a Secret":       {changes(secret("data: {p: YQ==}"), withSecret), running, "a=[k:a]", ""},
		"a Secret that is missing":   {changes(withSecret), failed, "", "FailedAfterRetries"},
		"a patched value":            {changes(templated(`p: util.#PatchK8sObject & {$params: {value: data: a: "1", patch: data: b: "2"}}`, "l: op.#Log", applies("a", "a", "p.$returns.result.data"))), running, "a=[a:1 b:2]", "Unsupported: step own: l: Log writes to no log"},
		"a patch of a component":     {changes(templated(`c: op.#ApplyComponent & {value: {name: "c", type: "settings"}, patch: workload: data: a: "1"}`)), failed, "", "c: patch is unsupported here"},
		"a missing property":         {changes(templated("parameter: k: string", applies("a", "a", "k: parameter.k"))), failed, "", "(Rendering): parameter.k: has no value"},
		"an undecided condition":     {changes(templated("x: {if context.nope {" + after + "}}")), running, "", "Undecided: step own: what is under a condition was not run"},
		"a variable that is not set": {changes(templated(`v: op.#DoVar & {path: "nope"}`)), failed, "", "there is no variable nope"},
		"another's Secret is in the way": {
			changes("{apiVersion: v1, kind: Secret, metadata: {name: workflow-store-secrets, namespace: shop}}", templated(after)), failed, "", "is not this Application's",
		},
	})
	t.Run("a timed suspend stops in a pause", func(t *testing.T) {
		w := newWorld(t, newPlanner()).after(4*time.Minute, templated(`s: op.#Suspend & {duration: "10m"}`, after))
		require.Empty(t, w.after(time.Hour, pauses["status"][0]).after(5*time.Minute, resume).workloads())
		assert.Equal(t, "after=[]", w.after(2*time.Minute).workloads())
	})
	t.Run("too many operations", func(t *testing.T) {
		if testing.Short() {
			t.Skip("it takes 200 evaluations")
		}
		w := newWorld(t, newPlanner()).then(templated("for j, _ in [" + strings.Repeat("0,", 201) + `] {"m\(j)": op.#Log}`))
		assert.Contains(t, w.said(), "more than 200 operations")
	})
	t.Run("a message", func(t *testing.T) {
		w := newWorld(t, newPlanner()).then(templated(`m: builtin.#Message & {$params: message: "in \(context.stepName)"}`, after))
		assert.Equal(t, "in own", w.app().Status.Workflow.Steps[0].Message)
		assert.Empty(t, names(w, kube.SecretKind), "nothing is left of the step's progress")
	})
}

func TestTemplatesPassValuesOn(t *testing.T) {
	definition := stepDefinition(`parameter: {put: *false | bool, k: *"default" | string}`,
		`if parameter.put {p: builtin.#DoVar & {$params: {method: "Put", path: "db.host", value: "here"}}}`,
		`g: op.#DoVar & {path: "db.host"}`,
		`a: op.#Apply & {value: #Map & {#name: context.stepName, data: {host: g.value, k: parameter.k}}}`)
	app := spec("", steps(
		`{name: one, type: own, properties: {put: true, typo: 1}, outputs: [{name: out, valueFrom: 'parameter.k + "-" + a.value.metadata.name'}]}`,
		"{name: two, type: own, inputs: [{from: out, parameterKey: k}]}"))
	runScenarios(t, map[string]scenario{
		"outputs and variables": {changes(definition, app), running, "one=[host:here k:default] two=[host:here k:default-one]", "step one: the definition has no parameter typo"},
	})
}

func TestTemplatesApplyComponents(t *testing.T) {
	each := func(more string, components string) string {
		return stepDefinition("load: op.#Load", `all: op.#Steps & {for name, c in load.value {(name): op.#ApplyComponent & {value: c, `+more+"}}}",
			applies("a", "sum", "k: all.db.output.kind")) + "\n---\n" + spec(components, steps(ownStep))
	}
	both, broken := server("db", "a")+server("web", "a"), server("db", "a")+server("web", "broken")
	placed := stepDefinition(`where: op.#GetPlacementsFromTopologyPolicies & {policies: ["where"]}`,
		"for p in where.placements {(p.cluster): op.#Apply & {cluster: p.cluster, value: "+mapNamed("c")+"}}")
	runScenarios(t, map[string]scenario{
		"each in turn":       {changes(each("", both)), running, "db=a*1 sum=[k:Deployment] web=a*1", ""},
		"once it is healthy": {changes(each("", broken)), waiting, "db=a*1 web=broken*1", "Deployment shop/web does not pass"},
		"or without that":    {changes(each("waitHealthy: false", broken)), oam.ApplicationUnhealthy, "db=a*1 sum=[k:Deployment] web=broken*1", ""},
		"in a member":        {changes(each(`cluster: "west"`, both)), running, "sum=[k:Deployment] west:db=a*1 west:web=a*1", ""},
		"every cluster": {
			changes(templated("all: op.#ListClusters", "for c in all.outputs.clusters {(c): op.#Apply & {cluster: c, value: "+mapNamed("c")+"}}")), running, "c=[] east:c=[] west:c=[]", "",
		},
		"a topology's placements": {changes(placed, spec("", steps(ownStep), policies(topology("clusterLabelSelector: {tier: prod}")))), running, "east:c=[] west:c=[]", ""},
	})
}

func TestStepDefinitionsAreResolvedFirst(t *testing.T) {
	first := func(step string) string { return spec(settings("c", ""), steps(applyC, step)) }
	mails := stepDefinition("parameter: mail?: string", "if parameter.mail != _|_ {m: email.#SendEmail}")
	runScenarios(t, map[string]scenario{
		"one that is missing":             {changes(first(ownStep)), unresolved, "", `there is no WorkflowStepDefinition "own"`},
		"is waited for":                   {changes(first(ownStep), stepDefinition()), running, "c=[]", ""},
		"an operation that is not served": {changes(stepDefinition("d: op.#Deploy"), first(ownStep)), unresolved, "", "Unsupported: step own: the type \"own\" is unsupported, as it needs vela/op.#Deploy"},
		"one that a property needs":       {changes(mails, first("{name: own, type: own, properties: {mail: a}}")), unresolved, "", "vela/email.#SendEmail"},
		"or an input":                     {changes(mails, first("{name: own, type: own, inputs: [{from: context.name, parameterKey: mail}]}")), unresolved, "", "vela/email.#SendEmail"},
		"but not one out of its way":      {changes(mails, first(ownStep)), running, "c=[]", ""},
		"a template that does not parse":  {changes(stepDefinition("a: {"), first(ownStep)), unresolved, "", "does not parse as CUE"},
		"a restart by annotation":         {changes(annotated("app.oam.dev/restart-workflow: 5m", "spec: {components: []}")), running, "", "restart-workflow has no effect"},
		"the revision's template is run":  {changes(templated(applies("a", "old", "")), stepDefinition(applies("a", "new", "")), restart), running, "old=[]", ""},
	})
	w := newWorld(t, application.Planner{}).then(templated())
	assert.Contains(t, w.said(), "step own has a CUE template, and no evaluator is installed")
}

func TestAJobThatATemplateDeletesRunsAgain(t *testing.T) {
	const manifest = `#Job: {apiVersion: "batch/v1", kind: "Job", metadata: {name: "j", namespace: "shop"}, spec: template: spec: {restartPolicy: "Never", containers: [{name: "c", image: "a"}]}}`
	w := newWorld(t, newPlanner()).then(templated(manifest, "j: kube.#Apply & {$params: value: #Job}", waitsFor("w", "j.$returns.value.status.succeeded > 0"), "d: op.#Delete & {value: #Job}"))
	for range 2 {
		require.Equal(t, running, w.phase(), w.said())
		assert.Equal(t, []string{"j"}, w.written(application.ReasonApplied))
		assert.Empty(t, names(w, kube.JobKind))
		w.then(restart)
	}
}

// withCUE is a scenario whose planner evaluates CUE.
func withCUE(t *testing.T, story ...string) plantest.Scenario {
	scenario := scenarioOf(t, story...)
	scenario.Options.Planners = []plan.Planner{newPlanner()}
	state := scenario.State
	scenario.State = func(c *plantest.Cluster) string {
		return fmt.Sprint(state(c), names(&world{t: t, Cluster: c}, kube.SecretKind))
	}
	return scenario
}

func TestExploreTemplates(t *testing.T) {
	t.Run("writes", func(t *testing.T) {
		exploretest.Run(t, withCUE(t, templated(applies("a", "c", `k: "1", old: ""`), applies("b", "c", `k: "2"`), applies("tmp", "tmp", ""), deletes("d", "tmp")), remove(configMap("c", "", ""))))
	})
	t.Run("approvals", func(t *testing.T) {
		exploretest.Run(t, withCUE(t, templated("first: op.#Suspend", "second: op.#Suspend", applies("a", "c", "")), resume, resume))
	})
	t.Run("components", func(t *testing.T) {
		app := spec(settings("c", "k: x", "traits: [{type: note, properties: {name: memo}}]"), steps(ownStep))
		exploretest.Run(t, withCUE(t, definitions+"\n---\n"+stepDefinition("load: op.#Load", "c: op.#ApplyComponent & {value: load.value.c}")+"\n---\n"+app, deleted))
	})
}
