package application_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

const allConfigMaps = "selector: {resourceTypes: [ConfigMap]}"

func ruled(policyType string, rule ...string) string {
	return "{type: " + policyType + ", properties: {rules: [{" + strings.Join(append(rule, allConfigMaps), ", ") + "}]}}"
}

// renamed makes a document of shop/store one of another Application.
func renamed(name, document string) string {
	return strings.Replace(document, "name: store", "name: "+name, 1)
}

func TestApplyOnceOnARelease(t *testing.T) {
	story := func(strategy, second string) []string {
		once := policies("{type: apply-once, properties: {enable: true, rules: [{" + allConfigMaps + ", strategy: {" + strategy + "}}]}}")
		return changes(spec(settings("c", "a: v1, b: v1"), once), configMap("c", "", "a: theirs"), spec(settings("c", second), once))
	}
	const v2 = "a: v2, b: v2"
	runScenarios(t, map[string]scenario{
		"by default":                 {story("path: [data.a]", v2), running, "c=[a:theirs b:v2]", ""},
		"always":                     {story("path: [data.a], affect: always", v2), running, "c=[a:theirs b:v2]", ""},
		"only in drift repair":       {story("path: [data.a], affect: onStateKeep", v2), running, "c=[a:v2 b:v2]", ""},
		"only on releases":           {story("path: [data.a], affect: onUpdate", "a: v1, b: v2")[:2], running, "c=[a:v1 b:v1]", ""},
		"the whole object":           {story("path: ['*']", v2), running, "c=[a:theirs b:v1]", ""},
		"a field that leaves":        {story("path: [data.a]", "b: v2"), running, "c=[a:theirs b:v2]", ""},
		"a field that is not there":  {story("path: [data.n]", v2+", 'n': v2"), running, "c=[a:v2 b:v2]", ""},
		"no rules hold back nothing": {changes(spec(settings("c", "a: v1"), policies("{type: apply-once, properties: {enable: true}}")), spec(settings("c", "a: v2"))), running, "c=[a:v2]", ""},
	})
	w := newWorld(t, newPlanner()).then(story("path: [data.a], affect: onUpdate", v2)...)
	assert.Equal(t, []string{"c"}, w.written(application.ReasonDriftRepaired), "the release leaves the field to drift repair")
	assert.ErrorContains(t, w.make(story("path: [data.a], affect: onupdate", v2)[0]), "affect must be onUpdate, onStateKeep or always")
}

func TestSharedResource(t *testing.T) {
	sharing := func(name, data string, more ...string) string {
		return renamed(name, spec(settings("c", data), policies(append(more, ruled("shared-resource"))...)))
	}
	first, second, third := sharing("first", "k: a"), sharing("store", "k: b"), sharing("third", "k: c")
	runScenarios(t, map[string]scenario{
		"the owner's content counts":    {changes(first, second), running, "c=[k:a]", ""},
		"the next takes over":           {changes(first, second, third, remove(first)), running, "c=[k:b]", ""},
		"also after an edit":            {changes(first, second, renamed("first", spec(""))), running, "c=[k:b]", ""},
		"a sharer leaves it":            {changes(first, second, deleted), gone, "c=[k:a]", ""},
		"the last deletes it":           {changes(first, second, remove(first), deleted), gone, "", ""},
		"in the other order too":        {changes(first, second, deleted, remove(first)), gone, "", ""},
		"the owner's release keeps all": {changes(first, second, sharing("first", "k: z"), remove(first)), running, "c=[k:b]", ""},
		"made again, it is shared":      {changes(first, second, remove(configMap("c", "", "")), remove(first)), running, "c=[k:b]", ""},
		"the owner must agree":          {changes(renamed("first", spec(settings("c", "k: a"))), second), failed, "c=[k:a]", "give both a shared-resource policy"},
		"and so must the other":         {changes(first, spec(settings("c", "k: b"))), failed, "c=[k:a]", "belongs to Application shop/first"},
		"an owner's never holds":        {changes(sharing("first", "k: a", ruled("garbage-collect", "strategy: never")), second, remove(first), deleted), gone, "c=[k:a]", ""},
	})
	w := newWorld(t, newPlanner()).then(first, second, third, deleted)
	assert.Equal(t, "shop/first,shop/third", plantest.Get(w.Cluster, kube.ConfigMapKind, "shop", "c").Annotations[oam.SharedByAnnotation])
}

func TestExploreSharing(t *testing.T) {
	sharing := spec(settings("c", "k: x"), policies(ruled("shared-resource")))
	scenario := scenarioOf(t, renamed("first", sharing), sharing, remove(renamed("first", sharing)), deleted)
	scenario.Watch = nil // Each stage's State tells whether the object is there.
	exploretest.Run(t, scenario)
}

func TestReadOnly(t *testing.T) {
	theirs, reads := configMap("c", "", "k: theirs"), spec(settings("c", "k: new"), policies(ruled("read-only")))
	owned := spec(settings("c", "k: old"))
	runScenarios(t, map[string]scenario{
		"is used":                       {changes(theirs, reads), running, "c=[k:theirs]", ""},
		"is not created":                {changes(reads), waiting, "", "ConfigMap shop/c is read-only, and does not exist yet"},
		"is waited for":                 {changes(reads, theirs), running, "c=[k:theirs]", ""},
		"is not put back":               {changes(theirs, reads, remove(theirs)), oam.ApplicationUnhealthy, "", ""},
		"is not deleted":                {changes(theirs, reads, deleted), gone, "c=[k:theirs]", ""},
		"our own is not written":        {changes(owned, reads), running, "c=[k:old]", ""},
		"nor repaired":                  {changes(owned, reads, theirs), running, "c=[k:theirs]", ""},
		"nor deleted":                   {changes(owned, reads, deleted), gone, "c=[k:old]", ""},
		"nor collected":                 {changes(owned, spec("", policies(ruled("read-only")))), running, "c=[k:old]", ""},
		"an empty selector is reported": {changes(spec("", policies("{type: read-only, properties: {rules: [{selector: {}}]}}"))), running, "", "rules[0] protects nothing"},
		"until the policy goes":         {changes(owned, reads, spec(settings("c", "k: new"), policies())), running, "c=[k:new]", ""},
		"a slip holds every deletion":   {changes(owned, spec("", policies("{type: read-only, properties: {rule: []}}"))), oam.ApplicationWorkflowFinished, "c=[k:old]", "DeletionHeld"},
	})
	w := newWorld(t, newPlanner()).then(theirs, reads)
	assert.Empty(t, plantest.Get(w.Cluster, kube.ConfigMapKind, "shop", "c").Labels)
	assert.Empty(t, w.said())
}

func TestResourceUpdate(t *testing.T) {
	tests := map[string]struct {
		strategy, second, want string
		verbs                  []plan.Verb
	}{
		"patch keeps others' fields": {"op: patch", "a: v2", "c=[a:v2 z:theirs]", []plan.Verb{plan.Patch}},
		"replace removes them":       {"op: replace", "a: v2", "c=[a:v2]", []plan.Verb{plan.Patch}},
		"a field that recreates":     {"recreateFields: [data.a]", "a: v2", "c=[a:v2]", []plan.Verb{plan.Delete, plan.Create}},
		"one that is unchanged":      {"recreateFields: [data.a]", "a: v1, b: v2", "c=[a:v1 b:v2 z:theirs]", []plan.Verb{plan.Patch}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			update := policies(ruled("resource-update", "strategy: {"+tc.strategy+"}"))
			w := newWorld(t, newPlanner()).then(spec(settings("c", "a: v1"), update), configMap("c", "", "z: theirs"), spec(settings("c", tc.second), update))
			require.Equal(t, running, w.phase(), w.said())
			assert.Equal(t, tc.want, w.workloads())
			var verbs []plan.Verb
			for _, record := range w.Steps {
				if record.Step.Ref.Name == "c" {
					verbs = append(verbs, record.Step.Verb)
				}
			}
			assert.Equal(t, tc.verbs, verbs)
		})
	}
	for _, field := range []string{"data.p", "stringData"} {
		t.Run("a Secret by its "+field, func(t *testing.T) {
			app := func(value string) string {
				return spec(plain("login", secret("immutable: true, stringData: {p: "+value+"}")),
					policies("{type: resource-update, properties: {rules: [{selector: {resourceTypes: [Secret]}, strategy: {recreateFields: ["+field+"]}}]}}"))
			}
			w := newWorld(t, newPlanner()).then(app("a"))
			before := plantest.Get(w.Cluster, kube.SecretKind, "shop", "login").UID
			assert.Equal(t, "map[p:b]", w.then(app("b")).login())
			assert.NotEqual(t, before, plantest.Get(w.Cluster, kube.SecretKind, "shop", "login").UID)
		})
	}
}

func TestExploreRecreate(t *testing.T) {
	update := policies(ruled("resource-update", "strategy: {recreateFields: [data.k]}"))
	explore(t, spec(settings("c", "k: a"), update), spec(settings("c", "k: b"), update))
}

func TestReplication(t *testing.T) {
	replicated := func(image, properties string) string {
		return spec(server("web", image)+settings("c", ""), policies("{name: copies, type: replication, properties: {"+properties+"}}"),
			steps("{name: go, type: deploy, properties: {policies: [copies]}}"))
	}
	two := replicated("a", "keys: [blue, green], selector: [web]")
	runScenarios(t, map[string]scenario{
		"the selected":        {changes(two), running, "c=[] web-blue=a*1 web-green=a*1", ""},
		"all":                 {changes(replicated("a", "keys: [blue]")), running, "c-blue=[] web-blue=a*1", ""},
		"a key less":          {changes(two, replicated("a", "keys: [green], selector: [web]")), running, "c=[] web-green=a*1", ""},
		"each must be ready":  {changes(replicated("broken", "keys: [blue], selector: [web]")), waiting, "c=[] web-blue=broken*1", "Deployment shop/web-blue"},
		"a misspelt selector": {changes(two, replicated("a", "keys: [blue], selector: [wbe]")), failed, "c=[] web-blue=a*1 web-green=a*1", `there is no component "wbe"`},
		"in no step":          {changes(spec(settings("c", ""), policies("{name: copies, type: replication, properties: {keys: [a]}}"))), running, "c=[]", "policy copies has no effect"},
		"each counts for health later": {
			changes(two, spec(server("web", "a")+settings("c", ""), policies("{name: copies, type: replication, properties: {keys: [blue, green], selector: [web]}}", "{type: apply-once, properties: {enable: true}}")),
				remove("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web-green, namespace: shop}}")),
			oam.ApplicationUnhealthy, "c=[] web-blue=a*1", "Deployment shop/web-green is not there",
		},
	})
	w := newWorld(t, newPlanner()).then(two)
	assert.Equal(t, "green", plantest.Get(w.Cluster, kube.DeploymentKind, "shop", "web-green").Labels[oam.ReplicaKeyLabel])
	assert.ErrorContains(t, w.make(replicated("a", "keys: []")), "keys must name at least one replica")
}

func TestRefObjects(t *testing.T) {
	a, b := configMap("a", "team: x", "k: a"), configMap("b", "team: x", "k: b")
	refers := func(properties string, more ...string) string {
		return spec("{name: a, type: ref-objects, properties: {"+properties+"}}", more...)
	}
	east := policies(topology("clusters: [east]"))
	byLabel := refers("objects: [{resource: configmaps, labelSelector: {team: x}}]", east)
	const patcher = `{apiVersion: core.oam.dev/v1beta1, kind: TraitDefinition, metadata: {name: more, namespace: shop}, spec: {schematic: {cue: {template: 'patch: data: more: "yes"'}}}}`
	patched := func(more ...string) string {
		return spec("{name: a, type: ref-objects, properties: {objects: [{resource: configmap}]}, traits: [{type: more}]}", more...)
	}
	runScenarios(t, map[string]scenario{
		"by name":                    {changes(b, refers("objects: [{resource: configmap, name: b}]", east)), running, "b=[k:b] east:b=[k:b]", ""},
		"by the component's name":    {changes(a, refers("objects: [{apiVersion: v1, kind: ConfigMap}]", east)), running, "a=[k:a] east:a=[k:a]", ""},
		"by label":                   {changes(a, b, byLabel), running, "a=[k:a] b=[k:b] east:a=[k:a] east:b=[k:b]", ""},
		"a later one needs a run":    {changes(a, byLabel, b), running, "a=[k:a] b=[k:b] east:a=[k:a]", ""},
		"the originals outlive it":   {changes(a, b, byLabel, deleted), gone, "a=[k:a] b=[k:b]", ""},
		"in place, it is only read":  {changes(a, refers("objects: [{resource: configmap}]")), running, "a=[k:a]", ""},
		"and not deleted":            {changes(a, refers("objects: [{resource: configmap}]"), deleted), gone, "a=[k:a]", ""},
		"a trait patches the copy":   {changes(a, patcher, patched(east)), running, "a=[k:a] east:a=[k:a more:yes]", ""},
		"but not the original":       {changes(a, patcher, patched()), failed, "a=[k:a]", "add a take-over policy"},
		"unless that is taken over":  {changes(a, patcher, patched(policies(ruled("take-over")))), running, "a=[k:a more:yes]", ""},
		"one that is missing":        {changes(refers("objects: [{resource: configmap}]", east)), waiting, "", "ConfigMap shop/a, which is referred to, does not exist"},
		"labels that nothing has":    {changes(byLabel), waiting, "", "no ConfigMap has the labels team=x"},
		"another namespace":          {changes(refers("objects: [{resource: secret, namespace: bank}]")), waiting, "", "OutOfReach"},
		"another namespace by label": {changes(refers("objects: [{resource: secret, namespace: bank, labelSelector: {}}]")), waiting, "", "OutOfReach"},
		"a misspelt resource":        {changes(refers("objects: [{resource: confgmap}]")), waiting, "", `serves no resource "confgmap"`},
		"a misspelt property":        {changes(a, refers("objects: [{resource: configmap, nme: b}]")), failed, "a=[k:a]", `the property "nme" is not known`},
		"a URL":                      {changes(refers("urls: ['https://example.invalid/a.yaml']")), failed, "", "urls is unsupported"},
	})
	t.Run("a Secret is in no record", func(t *testing.T) {
		w := newWorld(t, newPlanner()).then(secret("data: {p: "+encoded(password)+"}"), refers("objects: [{resource: secret, name: login}]", east))
		require.Equal(t, running, w.phase(), w.said())
		assert.Equal(t, password, string(plantest.Get(w.Cluster, kube.SecretKind.In("east"), "shop", "login").Data["p"]))
		assert.Empty(t, w.holders())
	})
}
