package application_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func topology(properties string) string {
	return "{name: where, type: topology, properties: {" + properties + "}}"
}
func override(properties string) string {
	return "{name: how, type: override, properties: {" + properties + "}}"
}

func TestPlacements(t *testing.T) {
	on := func(properties string) string { return spec(server("web", "a"), policies(topology(properties))) }
	manual := spec(server("web", "a"), steps("{name: go, type: deploy, properties: {auto: false, policies: [where]}}"))
	east := shared("Policy", "where", "type: topology, properties: {clusters: [east]}")
	env := func(placement string) string {
		return spec(server("web", "a")+server("db", "a"), policies(`{name: e, type: env-binding, properties: {envs: [{name: qa, placement: {`+placement+`},
			selector: {components: [web]}, patch: {components: [{name: web, properties: {image: b}}]}}]}}`))
	}
	runScenarios(t, map[string]scenario{
		"by name":                     {changes(reaching("far"), on("clusters: [local, west, west], namespace: far")), running, "far/web=a*1 west:far/web=a*1", ""},
		"by label":                    {changes(on("clusterLabelSelector: {tier: prod}")), running, "east:web=a*1 west:web=a*1", ""},
		"by the old name of that":     {changes(on("clusterSelector: {canary: 'yes'}")), running, "east:web=a*1", ""},
		"no match":                    {changes(on("clusterLabelSelector: {tier: dev}")), failed, "", "no cluster has the labels tier=dev"},
		"no match, allowed":           {changes(on("clusterLabelSelector: {tier: dev}, allowEmpty: true")), running, "", ""},
		"an unknown cluster":          {changes(on("clusters: [east, north]")), failed, "", "cluster north is not known"},
		"a cluster that is left":      {changes(on("clusters: [east, west]"), on("clusters: [west]")), running, "west:web=a*1", ""},
		"members are cleaned up":      {changes(on("clusters: [east, west]"), deleted), gone, "", ""},
		"a named Policy is awaited":   {changes(manual), unresolved, "", "Policy shop/where"},
		"approval comes first":        {changes(manual, east), suspending, "", "needs approval"},
		"approved":                    {changes(manual, east, resume), running, "east:web=a*1", ""},
		"an environment":              {changes(reaching("qa"), env("clusterSelector: {name: east}, namespaceSelector: {name: qa}")), running, "east:qa/web=b*1", ""},
		"an environment by label":     {changes(env("clusterSelector: {labels: {tier: prod}}")), running, "east:web=b*1 west:web=b*1", ""},
		"name and labels both count":  {changes(env("clusterSelector: {name: west, labels: {canary: 'yes'}}")), failed, "", "does not have the labels"},
		"one component, in a cluster": {changes(reaching("far"), spec(server("web", "a"), steps("{name: s, type: apply-component, properties: {component: web, cluster: east, namespace: far}}"))), running, "east:far/web=a*1", ""},
		"outputs stay in their placement": {
			changes(reaching("a,b"), spec(settings("c", "", "inputs: [{from: ns, parameterKey: k}]")+settings("p", "", "outputs: [{name: ns, valueFrom: output.metadata.namespace}]"),
				policies("{name: a, type: topology, properties: {namespace: a}}", "{name: b, type: topology, properties: {namespace: b}}"), steps("{name: go, type: deploy, properties: {policies: [a, b]}}"))),
			running, "a/c=[k:a] a/p=[] b/c=[k:b] b/p=[]", "",
		},
	})
}

func TestOverrides(t *testing.T) {
	two := func(properties string) []string {
		return changes(spec(server("web", "a")+server("web-api", "a"), policies(override(properties))))
	}
	notes := func(patch string) []string {
		return changes(spec(settings("c", "", "traits: [{type: note, properties: {name: one}}, {type: note, properties: {name: two}}]"), policies(override("components: [{traits: ["+patch+"]}]"))))
	}
	runScenarios(t, map[string]scenario{
		"a name is the whole name":   {two("components: [{name: web, properties: {size: 2}}]"), running, "web-api=a*1 web=a*2", ""},
		"a type that nothing has":    {two("components: [{type: worker, properties: {size: 2}}]"), running, "web-api=a*1 web=a*1", ""},
		"a wildcard":                 {two("components: [{name: 'w*-*i', properties: {size: 2}}, {name: 'w.b*', properties: {size: 9}}]"), running, "web-api=a*2 web=a*1", ""},
		"by type":                    {two("components: [{type: server, properties: {size: 2}}, {type: settings, properties: {size: 9}}]"), running, "web-api=a*2 web=a*2", ""},
		"a new name adds":            {two("components: [{name: c, type: settings, properties: {k: v}}]"), running, "c=[k:v] web-api=a*1 web=a*1", ""},
		"a new name needs a type":    {two("components: [{name: wbe}]"), failed, "", `there is no component "wbe"`},
		"another type replaces":      {two("components: [{name: web, type: settings, properties: {k: v}}]"), running, "web-api=a*1 web=[k:v]", ""},
		"a selector":                 {two("selector: [web]"), running, "web=a*1", ""},
		"an empty selector":          {two("selector: []"), running, "", ""},
		"a new trait":                {two("components: [{name: web, traits: [{type: note, properties: {name: memo}}]}]"), running, "memo=[text:] web-api=a*1 web=a*1", ""},
		"its definition is awaited":  {two("components: [{traits: [{type: absent}]}]"), unresolved, "", "absent"},
		"every trait of the type":    {notes("{type: note, properties: {text: x}}"), running, "c=[] one=[text:x] two=[text:x]", ""},
		"a trait that is turned off": {notes("{type: note, disable: true}"), running, "c=[]", ""},
	})
}

func TestServicesAreJudgedAsTheyWereApplied(t *testing.T) {
	w := newWorld(t, newPlanner()).then(spec(server("web", "a")+server("db", "a"),
		policies(topology("clusters: [west, local]"), override("components: [{name: web, properties: {image: b}}]"))))
	services := func() (all []string) {
		for _, s := range w.app().Status.Services {
			all = append(all, fmt.Sprint(s.Name, "@", s.Cluster, " ", s.Message, " ", s.Healthy))
		}
		return all
	}
	assert.Equal(t, []string{"web@west b true", "web@ b true", "db@west a true", "db@ a true"}, services())
	assert.Equal(t, "True", string(w.app().Status.GetCondition(oam.TypeReady).Status))
}
