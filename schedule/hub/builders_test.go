package hub_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/schedule/member"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// Objects are written as flow-style YAML, and live in the namespace shop.

type objects = []string

func object(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: shop, name: %s}, %s}", apiVersion, kind, metadata, rest)
}

func cluster(name, spec string) string {
	return object("cluster.karmada.io/v1alpha1", "Cluster", name, "spec: {"+spec+`},
		status: {conditions: [{type: Ready, status: "True"}], resourceSummary: {allocatable: {pods: 100, cpu: 100}}}`)
}

func deployment(metadata string, replicas int, podSpec string) string {
	return object("apps/v1", "Deployment", metadata,
		fmt.Sprintf("spec: {replicas: %d, template: {spec: {containers: [{name: app, image: 'web:1'}], %s}}}", replicas, podSpec))
}

func configMap(metadata string) string { return object("v1", "ConfigMap", metadata, "data: {k: v}") }

func mounts(name string) string { return "volumes: [{name: v, configMap: {name: " + name + "}}]" }

func policy(metadata, spec string) string {
	return object("policy.karmada.io/v1alpha1", "PropagationPolicy", metadata, "spec: {"+spec+"}")
}

func clusterPolicy(metadata, spec string) string {
	return object("policy.karmada.io/v1alpha1", "ClusterPropagationPolicy", metadata, "spec: {"+spec+"}")
}

func legacyPolicy(metadata, spec string) string {
	return object("propagationstrategy.karmada.io/v1alpha1", "PropagationPolicy", metadata, "spec: {"+spec+"}")
}

func overridePolicy(name, rule string) string {
	return object("policy.karmada.io/v1alpha1", "OverridePolicy", name, "spec: {overrideRules: [{"+rule+"}]}")
}

func resourceBinding(name, spec string) string {
	return object("work.karmada.io/v1alpha2", "ResourceBinding", name, "spec: {"+spec+"}")
}

const (
	selectsWeb         = "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], "
	selectsAPI         = "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}], "
	selectsDeployments = "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], "
	selectsLabelled    = "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {send: 'yes'}}}], "
	selectsConf        = "resourceSelectors: [{apiVersion: v1, kind: ConfigMap, name: conf}], "
	bindsWeb           = "resource: {apiVersion: apps/v1, kind: Deployment, name: web}, "
	dynamic            = "replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}, "
)

func on(clusters string) string {
	return "placement: {clusterAffinity: {clusterNames: [" + clusters + "]}}, "
}

func dividedOn(clusters string) string {
	return "placement: {replicaScheduling: {}, clusterAffinity: {clusterNames: [" + clusters + "]}}, "
}

func parse(t testing.TB, texts ...string) []plan.Object {
	t.Helper()
	parsed := make([]plan.Object, len(texts))
	for i, text := range texts {
		data, err := yaml.YAMLToJSON([]byte(text))
		require.NoError(t, err, text)
		obj := &unstructured.Unstructured{}
		require.NoError(t, obj.UnmarshalJSON(data), text)
		parsed[i] = obj
	}
	return parsed
}

func planners(interpreters hub.Interpreters) []plan.Planner {
	return []plan.Planner{
		hub.BindingPlanner{Interpreters: interpreters}, hub.PlacementPlanner{Interpreters: interpreters}, hub.WorkPlanner{Interpreters: interpreters},
	}
}

// world is a hub with the clusters a, b and c, and the member side.
type world struct {
	*plantest.Cluster
	t        *testing.T
	planners []plan.Planner
	report   plantest.Report
}

func newWorld(t *testing.T, options plantest.Options, texts ...string) *world {
	t.Helper()
	if options.Planners == nil {
		options.Planners = planners(nil)
	}
	w := &world{t: t, planners: options.Planners}
	options.Planners = append(slices.Clip(options.Planners), member.Planner{})
	options.Kinds = workapi.Kinds()
	w.Cluster = plantest.New(options)
	require.NoError(t, w.Load(parse(t, cluster("a", ""), cluster("b", ""), cluster("c", ""))...))
	w.apply(texts...)
	return w
}

func start(t *testing.T, texts ...string) *world {
	t.Helper()
	return newWorld(t, plantest.Options{}, texts...)
}

func (w *world) apply(texts ...string) {
	w.t.Helper()
	require.NoError(w.t, w.Apply(parse(w.t, texts...)...))
	w.settle()
}

func (w *world) remove(texts ...string) {
	w.t.Helper()
	require.NoError(w.t, w.Delete(parse(w.t, texts...)...))
	w.settle()
}

func (w *world) settle() {
	w.t.Helper()
	var err error
	w.report, err = w.Settle(w.t.Context())
	require.NoError(w.t, err)
}

// requireRest plans for every object, woken or not, and so finds a missed wake-up.
func (w *world) requireRest() {
	w.t.Helper()
	w.requireRestWith(w)
}

func (w *world) requireRestWith(r plan.Reader) {
	w.t.Helper()
	for _, obj := range w.Objects("") {
		ref := plan.Ref{GVK: obj.GetObjectKind().GroupVersionKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
		for i, planner := range w.planners {
			takesTemplates := i == 0
			if takesTemplates || slices.ContainsFunc(planner.Info().For, func(k plan.KindInfo) bool { return k.GVK == ref.GVK }) {
				planned, err := planner.Plan(w.t.Context(), r, plan.Request{Ref: ref, Now: w.Now()})
				require.NoError(w.t, err)
				for _, step := range planned.Steps {
					w.t.Fatalf("%s still plans to %s %s: %s", planner.Info().Name, step.Verb, step.Ref, step.Message)
				}
			}
		}
	}
}

// manifests returns those of all Works, by "cluster/name".
func (w *world) manifests() map[string]*unstructured.Unstructured {
	found := map[string]*unstructured.Unstructured{}
	add := func(namespace string, workload workapi.WorkloadTemplate) {
		manifest := parse(w.t, string(workload.Manifests[0].Raw))[0].(*unstructured.Unstructured)
		key := strings.TrimPrefix(namespace, workapi.ExecutionSpacePrefix) + "/" + manifest.GetName()
		require.NotContains(w.t, found, key, "one Work for each object and cluster")
		found[key] = manifest
	}
	for _, work := range plantest.List(w.Cluster, workapi.WorkKind, plan.Query{}) {
		add(work.Namespace, work.Spec.Workload)
	}
	for _, work := range plantest.List(w.Cluster, legacyapi.PropagationWorkKind, plan.Query{}) {
		add(work.Namespace, work.Spec.Workload)
	}
	return found
}

// works sums up the Works, as in "a/conf a/web=2".
func (w *world) works() string {
	var words []string
	for key, manifest := range w.manifests() {
		if replicas := at(manifest.Object, "spec.replicas"); replicas != nil {
			key += fmt.Sprint("=", replicas)
		}
		words = append(words, key)
	}
	return sentence(words)
}

func (w *world) bindings() string {
	var names []string
	for _, obj := range w.Objects("") {
		if gvk := obj.GetObjectKind().GroupVersionKind(); strings.HasSuffix(gvk.Kind, "Binding") {
			names = append(names, obj.GetName())
		}
	}
	return sentence(names)
}

// waits sums up what the hub holds back, as in "web:Invalid".
func (w *world) waits() string {
	var words []string
	for _, wait := range w.report.Waiting {
		if wait.Planner != "member" {
			words = append(words, wait.Ref.Name+":"+string(wait.Reason))
		}
	}
	return sentence(words)
}

func (w *world) binding(name string) *bindingapi.ResourceBinding {
	w.t.Helper()
	b := plantest.Get(w.Cluster, bindingapi.ResourceBindingKind, "shop", name)
	require.NotNil(w.t, b, name)
	return b
}

func sentence(words []string) string { return strings.Join(slices.Sorted(slices.Values(words)), " ") }

func at(tree map[string]any, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(tree, strings.Split(path, ".")...)
	return value
}

// scenario applies start, applies then, deletes remove, and applies last.
type scenario struct {
	start, then, remove, last objects
	works, waits              string
	// bindings is checked if it is set. "none" means that there is none.
	bindings string
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			w := start(t, s.start...)
			w.apply(s.then...)
			w.remove(s.remove...)
			w.apply(s.last...)
			assert.Equal(t, s.works, w.works())
			assert.Equal(t, s.waits, w.waits())
			if s.bindings != "" {
				assert.Equal(t, s.bindings, cmp.Or(w.bindings(), "none"))
			}
			w.requireRest()
		})
	}
}
