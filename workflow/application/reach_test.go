package application_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/application"
)

// watchedReader notes the reads that could return an object of the namespace prod.
type watchedReader struct {
	plan.Reader
	reads *[]string
}

func (r watchedReader) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.Namespace == "prod" || q.GVK.Kind == "Node" {
		*r.reads = append(*r.reads, q.GVK.Kind+"/"+q.Name)
	}
	return r.Reader.Read(ctx, q)
}

func definition(kind, name, fields, template string) string {
	return fmt.Sprintf("{apiVersion: core.oam.dev/v1beta1, kind: %s, metadata: {name: %s, namespace: shop}, spec: {schematic: {cue: {template: '%s'}}, %s}}", kind, name, template, fields)
}

func TestEveryRouteOutOfTheNamespaceWaits(t *testing.T) {
	const (
		far     = "{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: prod}}"
		farCUE  = `{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "far", namespace: "prod"}}`
		node    = "{apiVersion: v1, kind: Node, metadata: {name: far, namespace: shop}}"
		binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}}"
	)
	planner := newPlanner()
	planner.StepTypes = map[string]application.StepType{
		"objects": func(context.Context, plan.Reader, application.StepInput) (application.StepResult, error) {
			return application.StepResult{StepResult: workflow.Succeed(nil), Objects: []*unstructured.Unstructured{parse(t, far)[0].(*unstructured.Unstructured)}}, nil
		},
		"writes": func(context.Context, plan.Reader, application.StepInput) (application.StepResult, error) {
			create := kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "far"}})
			return application.StepResult{StepResult: workflow.Succeed(nil).With(create)}, nil
		},
		"reads": func(ctx context.Context, r plan.Reader, _ application.StepInput) (application.StepResult, error) {
			_, _, _ = kube.SecretKind.Get(ctx, r, "prod", "password") // Even a step that drops the error waits.
			return application.StepResult{StepResult: workflow.Succeed(nil)}, nil
		},
	}
	step := func(fields string) string { return steps("{name: s, " + fields + "}") }
	c := settings("c", "")
	tests := map[string]struct{ objects, grant string }{
		"a component":                  {spec(plain("c", far)), "prod"},
		"a cluster-scoped kind":        {spec(plain("c", node)), "*"},
		"a right to the Namespace":     {spec(plain("c", binding)), "*"},
		"a late trait":                 {definition("TraitDefinition", "t", "stage: PostDispatch", "outputs: o: "+farCUE) + "\n---\n" + spec(settings("c", "", "traits: [{type: t}]")), "prod"},
		"a trait that patches":         {definition("TraitDefinition", "t", "", `patch: metadata: namespace: "prod"`) + "\n---\n" + spec(settings("c", "", "traits: [{type: t}]")), "prod"},
		"a workload that is only read": {definition("TraitDefinition", "t", "manageWorkload: true", "parameter: {}") + "\n---\n" + spec(plain("c", far, "traits: [{type: t}]")), "prod"},
		"a policy":                     {definition("PolicyDefinition", "p", "", "output: "+farCUE) + "\n---\n" + spec(c, policies("{name: p, type: p}")), "prod"},
		"a topology":                   {spec(c, policies(topology("clusters: [east], namespace: prod"))), "prod"},
		"a Policy object":              {shared("Policy", "where", "type: topology, properties: {namespace: prod}") + "\n---\n" + spec(c, step("type: deploy, properties: {policies: [where]}")), "prod"},
		"an environment":               {spec(c, policies("{type: env-binding, properties: {envs: [{name: e, placement: {namespaceSelector: {name: prod}}}]}}")), "prod"},
		"an override":                  {spec(plain("c", "{apiVersion: v1, kind: ConfigMap}"), policies(override("components: [{properties: {metadata: {namespace: prod}}}]"))), "prod"},
		"a Workflow object":            {shared("Workflow", "main", "steps: [{name: s, type: apply-object, properties: {value: "+far+"}}]") + "\n---\n" + spec("", "workflow: {ref: main}"), "prod"},
		"apply-component":              {spec(c, step("type: apply-component, properties: {component: c, namespace: prod}")), "prod"},
		"in parallel":                  {spec(plain("c", far), step("type: apply-application-in-parallel")), "prod"},
		"apply-object in a member":     {spec("", step("type: apply-object, properties: {cluster: west, value: "+far+"}")), "prod"},
		"read-object":                  {spec("", step("type: read-object, properties: {apiVersion: v1, kind: ConfigMap, namespace: prod, name: there}")), "prod"},
		"depends-on-app":               {spec("", step("type: depends-on-app, properties: {namespace: prod, name: base}")), "prod"},
		"a rollout":                    {spec(server("web", "a")+plain("c", far), "rolloutPlan: {numBatches: 1}"), "prod"},
		"the objects of a step in Go":  {spec("", step("type: objects")), "prod"},
		"the writes of a step in Go":   {spec("", step("type: writes")), "prod"},
		"the reads of a step in Go":    {spec("", step("type: reads")), "prod"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, planner).then(reaching("staging"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: there, namespace: prod}}\n---\n"+
				"{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: base, namespace: prod}, spec: {components: []}}", tc.objects)
			require.Len(t, w.Waiting, 1)
			assert.Equal(t, plan.ReasonOutOfReach, w.Waiting[0].Reason)
			grant := strings.Replace(tc.grant, "prod", "staging,prod", 1)
			assert.Contains(t, w.app().Status.GetCondition(oam.TypeReady).Message, "kubectl annotate namespace shop --overwrite 'kubeplan.io/reach="+grant+"'")
			assert.Empty(t, w.written(application.ReasonApplied))
			assert.Equal(t, "prod/there=[]", w.workloads())
			assert.Empty(t, foreignReads(w, planner))

			assert.Equal(t, running, w.then(reaching(grant)).phase(), w.said())
		})
	}
}

func foreignReads(w *world, planner application.Planner) (reads []string) {
	_, err := planner.Plan(w.t.Context(), watchedReader{w, &reads}, w.request())
	require.NoError(w.t, err)
	return reads
}

func TestReachThatIsTakenAway(t *testing.T) {
	far := spec(settings("c", "k: ours"), policies(topology("namespace: prod")))
	granted := changes(reaching("prod"), far, reaching(""))
	edit := "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: prod}, data: {k: theirs}}"
	then := func(more ...string) []string { return slices.Concat(granted, more) }
	runScenarios(t, map[string]scenario{
		"no repair":                   {then(edit), oam.ApplicationUnhealthy, "prod/c=[k:theirs]", "OutOfReach: drift is not repaired"},
		"until it is given back":      {then(edit, reaching("prod")), running, "prod/c=[k:ours]", ""},
		"no garbage collection":       {then(spec("", policies())), running, "prod/c=[k:ours]", "OutOfReach: it is left as it is"},
		"garbage is remembered":       {then(spec("", policies()), reaching("prod")), running, "", ""},
		"deletion goes on without it": {then(deleted), gone, "prod/c=[k:ours]", "OutOfReach"},
	})
}

func TestForgedRecordsReachNoFurther(t *testing.T) {
	const victim = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: prod, labels: {app.oam.dev/name: store, app.oam.dev/namespace: shop}}, data: {k: theirs}}"
	tracker := func(name, entryNamespace, manifestNamespace string) string {
		return fmt.Sprintf(`{apiVersion: core.oam.dev/v1beta1, kind: ResourceTracker, metadata: {name: %s, labels: {app.oam.dev/name: store, app.oam.dev/namespace: shop}},
			spec: {applicationGeneration: 1, managedResources: [{apiVersion: v1, kind: ConfigMap, namespace: %s, name: d, raw: {apiVersion: v1, kind: ConfigMap, metadata: {name: d, namespace: %s}}},
			{apiVersion: v1, kind: ConfigMap, namespace: prod, name: c, raw: {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: prod}, data: {k: ours}}}]}}`, name, entryNamespace, manifestNamespace)
	}
	for name, forged := range map[string]string{
		"a service":                          store("status: {services: [{name: c, namespace: prod, healthy: false}]}"),
		"an applied object":                  store("status: {appliedResources: [{apiVersion: v1, kind: ConfigMap, namespace: prod, name: c}]}"),
		"the run's ConfigMap":                configMap("workflow-store-context", "", `appliedComponents: '{"c//shop/": {"component": {"name": "c", "type": "settings"}, "namespace": "prod"}}'`),
		"the current tracker":                tracker("store-v1-shop", "prod", "prod"),
		"a manifest that is not its entry's": tracker("store-v1-shop", "shop", "prod"),
		"an older tracker":                   tracker("store-v0-shop", "prod", "prod"),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, newPlanner()).then(victim, spec(settings("c", "")), forged)
			assert.Empty(t, foreignReads(w, newPlanner()))
			assert.Equal(t, "c=[] prod/c=[k:theirs]", w.workloads())
			assert.Contains(t, w.then(deleted).workloads(), "prod/c=[k:theirs]")
		})
	}
}

func TestReachWithoutTheAnnotation(t *testing.T) {
	app := func(namespace string) string {
		return strings.Replace(spec(settings("c", ""), policies(topology("namespace: prod"))), "namespace: shop", "namespace: "+namespace, 1)
	}
	option := func(reach string) application.Planner {
		planner := newPlanner()
		planner.Reach = func(context.Context, plan.Reader, string) (string, bool, error) { return reach, true, nil }
		return planner
	}
	assert.Equal(t, "prod/c=[]", newWorld(t, newPlanner()).then(app("vela-system")).workloads())
	assert.Equal(t, "prod/c=[]", newWorld(t, option("prod")).then(app("shop")).workloads())
	assert.Empty(t, newWorld(t, option("")).then(reaching("*"), app("shop")).workloads())
	assert.Empty(t, newWorld(t, newPlanner()).then(annotated("kubeplan.io/reach: '*'", "spec: {components: []}"), app("shop")).workloads())
}

func TestAnotherTenantsDefinitionIsNotFound(t *testing.T) {
	theirs := strings.Replace(definition("ComponentDefinition", "own", "workload: {type: autodetects.core.oam.dev}", `output: {apiVersion: "v1", kind: "ConfigMap"}`), "shop", "prod", 1)
	assert.Equal(t, unresolved, newWorld(t, newPlanner()).then(theirs, spec("{name: c, type: own}")).phase())
}

func TestATenantCannotTakeAnothersTrackerName(t *testing.T) {
	app := func(namespace, name, data string) string {
		return fmt.Sprintf("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {namespace: %s, name: %s}, spec: {components: [%s]}}", namespace, name, settings("c", data))
	}
	w := newWorld(t, newPlanner()).then(app("prod", "web-v1-api", ""), app("api-v1-prod", "web", "k: a"))
	assert.Equal(t, "api-v1-prod/c=[k:a] prod/c=[]", w.workloads())
	assert.Equal(t, []string{"web-v1-api-v1-prod", "web-v1.api-v1-prod.tracker"}, names(w, oam.ResourceTrackerKind))

	w.then(app("api-v1-prod", "web", "k: b"))
	assert.Equal(t, []string{"web-v1-api-v1-prod", "web-v2-api-v1-prod"}, names(w, oam.ResourceTrackerKind))
}
