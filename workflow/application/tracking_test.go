package application_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

func collect(properties string) string {
	return policies("{type: garbage-collect, properties: {" + properties + "}}")
}

func TestOwnership(t *testing.T) {
	const theirs = "app.oam.dev/name: other, app.oam.dev/namespace: shop"
	takeOver := func(selector string) string {
		return spec(settings("c", "k: ours"), policies("{type: take-over, properties: {rules: [{selector: {"+selector+"}}]}}"))
	}
	quota := policies("{name: limits, type: quota, properties: {pods: ten}}")
	runScenarios(t, map[string]scenario{
		"taken over":                     {changes(configMap("c", "", "j: theirs"), takeOver("resourceTypes: [ConfigMap]")), running, "c=[j:theirs k:ours]", ""},
		"every list must match":          {changes(configMap("c", "", ""), takeOver("resourceTypes: [ConfigMap], resourceNames: [d]")), failed, "c=[]", "belongs to no Application"},
		"an empty selector takes none":   {changes(configMap("c", "", ""), takeOver("")), failed, "c=[]", ""},
		"never from another Application": {changes(configMap("c", theirs, ""), takeOver("resourceTypes: [ConfigMap]")), failed, "c=[]", "belongs to Application shop/other"},
		"no half of a component":         {changes(configMap("memo", "", ""), spec(settings("c", "", "traits: [{type: note, properties: {name: memo}}]"))), failed, "memo=[]", ""},
		"given away, so not repaired":    {changes(spec(settings("c", "k: v")), configMap("c", theirs, "k: w")), running, "c=[k:w]", "NotOwned"},
		"given away, so not deleted":     {changes(spec(settings("c", "k: v")), configMap("c", theirs, ""), deleted), gone, "c=[k:v]", ""},
		"a policy's object":              {changes(spec(settings("c", ""), quota)), running, "c=[] limits=[pods:ten]", ""},
		"a policy's object is collected": {changes(spec(settings("c", ""), quota), spec(settings("c", ""), policies())), running, "c=[]", ""},
		"a policy that does not render":  {changes(spec(settings("c", ""), policies("{name: limits, type: quota}"))), oam.ApplicationPolicyGenerating, "", "PolicyFailed"},
	})
}

func TestGarbage(t *testing.T) {
	both, one := settings("a", "")+settings("b", ""), settings("a", "")
	rule := func(strategy string) string {
		return collect("rules: [{selector: {componentNames: [b]}, strategy: " + strategy + "}, {selector: {componentNames: [b]}, strategy: onAppUpdate}]")
	}
	const unrenderable = "{name: bad, type: server}"
	orphan := "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: store, namespace: shop, finalizers: [" + application.Finalizer + ", " + application.OrphanFinalizer + "]}}"
	held := "{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: shop, finalizers: [example.com/hold]}}"
	runScenarios(t, map[string]scenario{
		"not after a failure":            {changes(spec(both), spec(one+unrenderable)), failed, "a=[] b=[]", ""},
		"after a failure, if asked":      {changes(spec(both), spec(one+unrenderable, collect("continueOnFailure: true"))), failed, "a=[]", ""},
		"not while suspended":            {changes(spec(both), spec(one, steps("{name: s, type: suspend}"))), suspending, "a=[] b=[]", ""},
		"from two revisions back":        {changes(spec(both), spec(one+unrenderable), spec(one)), running, "a=[]", ""},
		"legacy objects stay":            {changes(spec(both), spec(one, collect("keepLegacyResource: true"))), running, "a=[] b=[]", ""},
		"until the Application goes":     {changes(spec(both), spec(one, collect("keepLegacyResource: true")), deleted), gone, "", ""},
		"the rule of its own revision":   {changes(spec(both, rule("onAppDelete")), spec(one, policies())), running, "a=[] b=[]", ""},
		"not that of a later one":        {changes(spec(both), spec(one, rule("onAppDelete"))), running, "a=[]", ""},
		"onAppDelete goes in the end":    {changes(spec(both, rule("onAppDelete")), spec(one), deleted), gone, "", ""},
		"the newest revision decides":    {changes(spec(both, rule("never")), spec(both+unrenderable, policies()), spec(one)), running, "a=[]", ""},
		"never":                          {changes(spec(both, rule("never")), deleted), gone, "b=[]", ""},
		"never gives up its labels":      {changes(spec(both, rule("never")), spec(one), spec(both)), failed, "a=[] b=[]", "belongs to no Application"},
		"orphaned":                       {changes(spec(both), orphan, deleted), gone, "a=[] b=[]", ""},
		"a finalizer holds the phase":    {changes(spec(both), held, spec(one)), oam.ApplicationWorkflowFinished, "a=[] b=[]", "Collecting: waits for ConfigMap shop/b"},
		"a dependency outlasts its user": {changes(spec(one+settings("b", "", "dependsOn: [a]")), held, deleted), oam.ApplicationDeleting, "a=[] b=[]", "ConfigMap shop/b"},
	})
}

func TestProtectionFromGarbageCollection(t *testing.T) {
	both, one := settings("a", "")+settings("b", ""), settings("a", "")
	rule := func(fields string) string {
		return collect("rules: [{selector: {componentNames: [b]}, " + fields + "}]")
	}
	on := func(properties string) string { return spec(one, policies(topology(properties))) }
	onlyIf := func(expression string) string {
		return spec(one, steps("{name: all, type: apply-application, if: '"+expression+"'}"))
	}
	inEnv := func(placement string) string {
		return spec(one, policies("{name: envs, type: env-binding, properties: {envs: [{name: e, "+placement+": {clusterSelector: {name: east}}}]}}"))
	}
	by := func(stepType, properties string) string {
		return spec(one, policies("{name: east, type: topology, properties: {clusters: [east]}}"), steps("{name: s, type: "+stepType+", properties: {"+properties+"}}"))
	}
	const collecting, deleting = oam.ApplicationWorkflowFinished, oam.ApplicationDeleting
	firstRevision := remove("{apiVersion: core.oam.dev/v1beta1, kind: ApplicationRevision, metadata: {name: store-v1, namespace: shop}}")
	runScenarios(t, map[string]scenario{
		"orphan outlives the Application":    {changes(spec(both, rule("propagation: orphan")), deleted), gone, "b=[]", ""},
		"orphan outlives its component":      {changes(spec(both, rule("propagation: orphan")), spec(one, policies()), deleted), gone, "b=[]", ""},
		"orphan, once the Application goes":  {changes(spec(both, rule("strategy: onAppDelete, propagation: orphan")), spec(one), deleted), gone, "b=[]", ""},
		"cascading deletes":                  {changes(spec(both, rule("propagation: cascading")), deleted), gone, "", ""},
		"the usual order may be named":       {changes(spec(both, collect("order: dependency")), spec(one)), running, "a=[]", ""},
		"a slip holds an update's deletes":   {changes(spec(both), spec(one, collect("keepLegacyResources: true"))), collecting, "a=[] b=[]", "DeletionHeld: ConfigMap shop/b"},
		"until it is removed":                {changes(spec(both), spec(one, collect("keepLegacyResources: true")), spec(one, policies())), running, "a=[]", ""},
		"a slip holds the deletion":          {changes(spec(both, rule("stratgy: never")), deleted), deleting, "a=[] b=[]", `unknown property "stratgy"`},
		"a slip in the policy's type":        {changes(spec(both), spec(both, policies("{name: keep, type: garbage-colect, properties: {rules: [{propagation: orphan}]}}")), deleted), deleting, "a=[] b=[]", `but the type "garbage-colect"`},
		"a policy of another type":           {changes(spec(both), spec(both, policies("{name: own, type: custom, properties: {rules: [{level: 1}]}}")), deleted), gone, "", ""},
		"a slip in a selector":               {changes(spec(both, collect("rules: [{selector: {componentName: [b]}, strategy: never}]")), deleted), deleting, "a=[] b=[]", "componentName"},
		"corrected during deletion":          {changes(spec(both, rule("stratgy: never")), deleted, spec(both, rule("strategy: never"))), gone, "b=[]", ""},
		"corrected as the object leaves":     {changes(spec(both, rule("stratgy: never")), spec(one, rule("strategy: never"))), running, "a=[] b=[]", ""},
		"nothing to delete, nothing held":    {changes(spec("", rule("stratgy: never")), deleted), gone, "", ""},
		"a rule outlives its revision":       {changes(spec(both, rule("strategy: onAppDelete")), spec(one), firstRevision), running, "a=[] b=[]", ""},
		"a slip in an if":                    {changes(spec(one), onlyIf("contxt.name != null")), collecting, "a=[]", "the if of step all is neither"},
		"an if that is false":                {changes(spec(one), onlyIf("contxt.name != null"), onlyIf("false")), running, "", ""},
		"a slip in a topology":               {changes(on("clusters: [east]"), on("cluster: [east]")), collecting, "a=[] east:a=[]", `unknown property "cluster"`},
		"a slip in an env-binding":           {changes(inEnv("placement"), inEnv("placment")), collecting, "a=[] east:a=[]", `unknown property "placment"`},
		"a slip in a deploy step":            {changes(by("deploy", "policies: [east]"), by("deploy", "polices: [east]")), collecting, "a=[] east:a=[]", `step s has the unknown property "polices"`},
		"no slip for its policies":           {changes(spec(one), by("deploy", "policies: [east], parallelism: 2")), running, "east:a=[]", ""},
		"a slip in a step's cluster":         {changes(by("apply-component", "component: a, cluster: east"), by("apply-component", "component: a, clustr: east")), collecting, "a=[] east:a=[]", `step s has the unknown property "clustr"`},
		"orphan, added as the object leaves": {changes(spec(both), spec(one, rule("propagation: orphan"))), running, "a=[] b=[]", ""},
		"orphan, after another rule":         {changes(spec(both, rule("strategy: onAppDelete}, {selector: {resourceNames: [b]}, propagation: orphan")), deleted), gone, "b=[]", ""},
		"a rule that no run has applied":     {changes(spec(both), spec(both, rule("strategy: never"), steps("{name: s, type: suspend}")), deleted), gone, "b=[]", ""},
		"a rule without a selector":          {changes(spec(both, collect("rules: [{propagation: orphan}]"))), running, "a=[] b=[]", "rules[0] protects nothing"},
	})
}

func TestDataStaysWhenItsPlacementMoves(t *testing.T) {
	claim := plain("data", "{apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
	on := func(components, properties string) string {
		return spec(components+settings("c", ""), policies(topology(properties)))
	}
	east, west := on(claim, "clusters: [east]"), on(claim, "clusters: [west]")
	tests := map[string]struct {
		changes      []string
		stays, warns bool
	}{
		"to another cluster":         {changes(east, west), true, true},
		"to no cluster":              {changes(east, on(claim, "clusterLabelSelector: {tier: dev}, allowEmpty: true")), true, true},
		"to another namespace":       {changes(reaching("far"), east, on(claim, "clusters: [east], namespace: far")), true, true},
		"and back":                   {changes(east, west, east), true, true},
		"until its component leaves": {changes(east, west, on("", "clusters: [west]")), false, false},
		"until the Application goes": {changes(east, west, deleted), false, false},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, newPlanner()).then(tc.changes...)
			assert.Contains(t, []oam.ApplicationPhase{running, gone}, w.phase())
			assert.Equal(t, tc.stays, plantest.Get(w.Cluster, kube.PersistentVolumeClaimKind.In("east"), "shop", "data") != nil)
			assert.Equal(t, tc.warns, strings.Contains(w.said(), "DataKept"), w.said())
		})
	}
}

func TestDeletionLeavesNothing(t *testing.T) {
	w := newWorld(t, newPlanner())
	before := len(w.Objects(""))
	w.then(spec(server("web", "a", "dependsOn: [db]")+server("db", "a")), spec(server("web", "broken", "dependsOn: [db]")+server("db", "b")), deleted)
	assert.Equal(t, []string{"web", "db"}, w.written(application.ReasonCollected))
	assert.Len(t, w.Objects(""), before)
}

func TestDrift(t *testing.T) {
	c := settings("c", "a: ours, b: ours")
	once := func(properties string) string {
		return spec(c, policies("{type: apply-once, properties: {"+properties+"}}"))
	}
	edit := configMap("c", "", "a: theirs, b: theirs, c: theirs")
	runScenarios(t, map[string]scenario{
		"edited":             {changes(spec(c), edit), running, "c=[a:ours b:ours c:theirs]", ""},
		"deleted":            {changes(spec(c), remove(edit)), running, "c=[a:ours b:ours]", ""},
		"not while paused":   {changes(spec(c), store("status: {workflow: {suspend: true}}"), edit), suspending, "c=[a:theirs b:theirs c:theirs]", ""},
		"applied once":       {changes(once("enable: true"), remove(edit)), oam.ApplicationUnhealthy, "", "ConfigMap shop/c is not there"},
		"not enabled":        {changes(once("enable: false"), edit), running, "c=[a:ours b:ours c:theirs]", ""},
		"one field, once":    {changes(once("enable: true, rules: [{selector: {componentTypes: [settings]}, strategy: {path: [data.a]}}]"), edit), running, "c=[a:theirs b:ours c:theirs]", ""},
		"that field removed": {changes(once("enable: true, rules: [{selector: {oamTypes: [WORKLOAD]}, strategy: {path: [data.a]}}]"), configMap("c", "", "a: null, b: null")), running, "c=[b:ours]", ""},
		"another object's":   {changes(once("enable: true, rules: [{selector: {resourceNames: [d]}, strategy: {path: ['*']}}]"), edit), running, "c=[a:ours b:ours c:theirs]", ""},
	})
}

func TestWhatOthersAddOrTheServerDropsIsNoDrift(t *testing.T) {
	pod := func(containers string) string {
		return "{apiVersion: v1, kind: PodTemplate, metadata: {name: p, namespace: shop}, template: {spec: {containers: [" + containers + "]}}}"
	}
	w := newWorld(t, newPlanner()).then(
		spec("", steps("{name: put, type: apply-object, properties: {value: "+pod("{name: main, stdin: false}")+"}}")), pod("{name: main}, {name: injected}"))
	assert.Equal(t, running, w.phase())
	assert.Empty(t, w.Steps)
}

func TestRevisions(t *testing.T) {
	published := func(version, image string) string {
		return annotated("app.oam.dev/publishVersion: "+version, "spec: {components: ["+server("web", image)+"]}")
	}
	definition := "{apiVersion: core.oam.dev/v1beta1, kind: ComponentDefinition, metadata: {name: server, namespace: vela-system}, spec: {status: {customStatus: 'message: \"new\"'}}}"
	viaRef := func(message string) string {
		return shared("Workflow", "main", "steps: [{name: a, type: apply-application}, {name: b, type: print-message-in-status, properties: {message: "+message+"}}]")
	}
	web := spec(server("web", "a"))
	tests := map[string]struct {
		changes       []string
		app, run, web string
	}{
		"going back makes a new number": {changes(web, spec(server("web", "b")), web), "store-v3", "store-v3", "web-v3"},
		"a restart makes none":          {changes(web, restart), "store-v1", "store-v1", "web-v1"},
		"a trait is not the component":  {changes(web, spec(server("web", "a", "traits: [{type: report}]"))), "store-v2", "store-v2", "web-v1"},
		"a component that comes back":   {changes(web, spec(""), spec(server("web", "b"))), "store-v3", "store-v3", "web-v2"},
		"a name of one's own":           {changes(spec(server("web", "a", "externalRevision: blue"))), "store-v1", "store-v1", "blue"},
		"a definition is frozen":        {changes(web, definition, remove(definition), restart), "store-v1", "store-v1", "web-v1"},
		"unless it is followed":         {changes(web, definition, annotated("app.oam.dev/autoUpdate: 'true'", "spec: {}")), "store-v2", "store-v2", "web-v2"},
		"edits wait to be published":    {changes(published("one", "a"), published("one", "b")), "store-v1", "one", "web-v1"},
		"publishing needs no edit":      {changes(published("'one:1'", "a"), published("one", "a")), "store-v2", "one", "web-v1"},
		"an edited Workflow":            {changes(viaRef("a"), spec(server("web", "a"), "workflow: {ref: main}"), viaRef("b")), "store-v2", "store-v2", "web-v1"},
		"a deleted revision comes back": {
			changes(web, remove("{apiVersion: core.oam.dev/v1beta1, kind: ApplicationRevision, metadata: {name: store-v1, namespace: shop}}")), "store-v1", "store-v1", "web-v1",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, newPlanner()).then(tc.changes...)
			require.Equal(t, running, w.phase(), w.said())
			assert.Equal(t, tc.app, w.app().Status.LatestRevision.Name)
			assert.Equal(t, tc.run, w.app().Status.Workflow.AppRevision)
			assert.Equal(t, tc.web, plantest.Get(w.Cluster, kube.DeploymentKind, "shop", "web").Labels[oam.ComponentRevisionLabel])
			assert.Contains(t, names(w, kube.ControllerRevisionKind), tc.web)
			assert.True(t, plantest.Get(w.Cluster, oam.ApplicationRevisionKind, "shop", tc.app).Status.Succeeded)
		})
	}
}

func TestHashesArePinned(t *testing.T) {
	w := newWorld(t, newPlanner()).then(spec(settings("c", "b: two, a: one")))
	assert.Equal(t, "c2e44596a5a53808", w.app().Status.LatestRevision.RevisionHash)
	assert.Equal(t, "399a7b3d90eae639", plantest.Get(w.Cluster, kube.ControllerRevisionKind, "shop", "c-v1").Labels["app.oam.dev/component-revision-hash"])
}

func TestOldRevisionsArePruned(t *testing.T) {
	w := newWorld(t, newPlanner()).then(spec(settings("kept", ""), collect("rules: [{selector: {componentNames: [kept]}, strategy: onAppDelete}]")))
	for i := range 4 {
		w.then(spec(settings("c", fmt.Sprint("k: v", i)), collect("applicationRevisionLimit: 1")))
	}
	assert.Equal(t, []string{"store-v1", "store-v4", "store-v5"}, names(w, oam.ApplicationRevisionKind))
	assert.Equal(t, []string{"c-v3", "c-v4", "kept-v1"}, names(w, kube.ControllerRevisionKind))
	assert.Equal(t, []string{"store-v1-shop", "store-v5-shop"}, names(w, oam.ResourceTrackerKind))
}

func TestTooLargeIsSaidBeforeAnyWrite(t *testing.T) {
	w := newWorld(t, newPlanner()).then(spec(settings("c", "k: "+strings.Repeat("x", 520_000)), policies(topology("clusters: [local, east, west]"))))
	require.Len(t, w.Waiting, 1)
	assert.Equal(t, plan.ReasonTooLarge, w.Waiting[0].Reason)
	assert.Equal(t, oam.ResourceTrackerKind.Ref("", "store-v1-shop"), w.Waiting[0].On)
	assert.Empty(t, w.workloads())
}

func TestBatchRollout(t *testing.T) {
	const inTwo = "rolloutPlan: {targetSize: 4, numBatches: 2}"
	first := spec(server("web", "a")+settings("c", ""), inTwo)
	scaled := "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web-v1, namespace: shop}, spec: {replicas: 7}}"
	runScenarios(t, map[string]scenario{
		"a first deployment":          {changes(first), running, "c=[] web-v1=a*4", ""},
		"the source is collected":     {changes(first, spec(server("web", "b"))), running, "web-v2=b*4", ""},
		"nothing goes before success": {changes(first, spec(server("web", "b"), "rolloutPlan: {batchPartition: 0}")), oam.ApplicationRollingOut, "c=[] web-v1=a*2 web-v2=b*2", "batchPartition"},
		"a stuck one is given up":     {changes(first, spec(server("web", "broken")), spec(server("web", "c"))), running, "web-v3=c*4", ""},
		"a template at fault":         {changes(first, spec(server("web", "b")+"{name: bad, type: server}")), oam.ApplicationRollingOut, "c=[] web-v1=a*4", "Rendering"},
		"a bad plan writes nothing":   {changes(spec(server("web", "a")+server("db", "a"), "rolloutPlan: {targetSize: 4, rolloutBatches: [{replicas: 9}]}")), oam.ApplicationRollingOut, "", "the rollout failed"},
		"the count is left alone":     {changes(first, scaled, remove(configMap("c", "", ""))), running, "c=[] web-v1=a*7", ""},
		"a plan is added":             {changes(spec(server("web", "a")), store("spec: {"+inTwo+"}")), running, "web-v1=a*4", ""},
		"a plan is removed":           {changes(first, store("spec: {rolloutPlan: null}")), running, "c=[] web=a*1", ""},
		"deleted half way":            {changes(first, spec(server("web", "broken")), deleted), gone, "", ""},
	})
}
