package application_test

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue"
)

//go:embed testdata/definitions.yaml
var definitions string

var evaluator = cue.New()

func members(context.Context, plan.Reader) ([]application.Cluster, error) {
	return []application.Cluster{
		{Name: "west", Labels: map[string]string{"tier": "prod"}},
		{Name: "east", Labels: map[string]string{"tier": "prod", "canary": "yes"}},
	}, nil
}

func newPlanner() application.Planner { return application.Planner{CUE: evaluator, Clusters: members} }

// world is a cluster with the test definitions. Images with "broken" never turn ready.
type world struct {
	t testing.TB
	*plantest.Cluster
	plantest.Report
	// intercept, if set, answers the planner's writes in the server's place.
	intercept func(plan.Step) error
}

func newWorld(t testing.TB, planner application.Planner) *world {
	w := &world{t: t}
	w.Cluster = plantest.New(plantest.Options{
		Planners: []plan.Planner{planner}, Members: []string{"east", "west"}, FailImage: "broken",
		Intercept: func(name string, step plan.Step) error {
			if w.intercept == nil || name != planner.Info().Name {
				return nil
			}
			return w.intercept(step)
		},
	})
	require.NoError(t, w.Load(parse(t, definitions)...))
	return w
}

func parse(t testing.TB, documents string) (objects []plan.Object) {
	for document := range strings.SplitSeq(documents, "\n---\n") {
		obj := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), obj), document)
		objects = append(objects, obj)
	}
	return objects
}

// store is the Application shop/store, or a merge patch of it.
func store(fields string) string { return annotated("", fields) }

func annotated(annotations, fields string) string {
	return fmt.Sprintf("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: store, namespace: shop, annotations: {%s}}, %s}", annotations, fields)
}

func spec(components string, more ...string) string {
	return store("spec: {" + strings.Join(append(more, "components: ["+components+"]"), ", ") + "}")
}

func steps(list ...string) string    { return "workflow: {steps: [" + strings.Join(list, ", ") + "]}" }
func policies(list ...string) string { return "policies: [" + strings.Join(list, ", ") + "]" }

func server(name, image string, more ...string) string {
	return fmt.Sprintf("{name: %s, type: server, properties: {image: %s}, %s},", name, image, strings.Join(more, ", "))
}

func settings(name, data string, more ...string) string {
	return fmt.Sprintf("{name: %s, type: settings, properties: {%s}, %s},", name, data, strings.Join(more, ", "))
}

// plain is a component whose one object is the manifest.
func plain(name, manifest string, more ...string) string {
	return fmt.Sprintf("{name: %s, type: plain, properties: %s, %s},", name, manifest, strings.Join(more, ", "))
}

// reaching is the Namespace shop with this reach.
func reaching(reach string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {%s: %q}}}", application.ReachAnnotation, reach)
}

func configMap(name, labels, data string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: shop, labels: {%s}}, data: {%s}}", name, labels, data)
}

func shared(kind, name, fields string) string {
	return fmt.Sprintf("{apiVersion: core.oam.dev/v1alpha1, kind: %s, metadata: {name: %s, namespace: shop}, %s}", kind, name, fields)
}

// remove marks an object for [world.then] to delete.
func remove(document string) string { return "delete " + document }

func (w *world) make(change string) error {
	if document, deletes := strings.CutPrefix(change, "delete "); deletes {
		return w.Delete(parse(w.t, document)...)
	}
	return w.Apply(parse(w.t, change)...)
}

// then makes each change, and lets the cluster come to rest after it.
func (w *world) then(changes ...string) *world {
	w.t.Helper()
	for _, change := range changes {
		require.NoError(w.t, w.make(change))
		var err error
		w.Report, err = w.Settle(w.t.Context())
		require.NoError(w.t, err)
	}
	return w
}

func (w *world) app() *oam.Application {
	return plantest.Get(w.Cluster, oam.ApplicationKind, "shop", "store")
}

// phase is empty once the Application is gone.
func (w *world) phase() oam.ApplicationPhase {
	if app := w.app(); app != nil {
		return app.Status.Phase
	}
	return ""
}

// workloads words every Deployment and ConfigMap but the run's own, as
// cluster:namespace/name=content. The usual cluster and namespace are left out.
func (w *world) workloads() string {
	var words []string
	for _, cluster := range []string{"", "east", "west"} {
		name := func(obj plan.Object) string {
			return strings.TrimPrefix(cluster+":"+strings.TrimPrefix(obj.GetNamespace()+"/", "shop/")+obj.GetName(), ":")
		}
		for _, d := range plantest.List(w.Cluster, kube.DeploymentKind.In(cluster), plan.Query{}) {
			words = append(words, fmt.Sprintf("%s=%s*%d", name(d), d.Spec.Template.Spec.Containers[0].Image, *d.Spec.Replicas))
		}
		for _, c := range plantest.List(w.Cluster, kube.ConfigMapKind.In(cluster), plan.Query{}) {
			if !strings.HasPrefix(c.Name, "workflow-") {
				words = append(words, name(c)+"="+strings.TrimPrefix(fmt.Sprint(c.Data), "map"))
			}
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// said joins the waits and warnings of the last change.
func (w *world) said() string {
	var lines []string
	for _, wait := range w.Waiting {
		lines = append(lines, fmt.Sprintf("%s: %s", wait.Reason, wait.Message))
	}
	for _, warning := range w.Warnings {
		lines = append(lines, fmt.Sprintf("%s: %s", warning.Reason, warning.Message))
	}
	return strings.Join(lines, "\n")
}

// written lists the names that the last change wrote for this reason, in order.
func (w *world) written(reason plan.Reason) (names []string) {
	for _, record := range w.Steps {
		if record.Step.Reason == reason {
			names = append(names, record.Step.Ref.Name)
		}
	}
	return names
}

func names[T plan.Object](w *world, kind plan.Kind[T]) (all []string) {
	for _, obj := range plantest.List(w.Cluster, kind, plan.Query{}) {
		all = append(all, obj.GetName())
	}
	return all
}

func (w *world) request() plan.Request {
	return plan.Request{Ref: oam.ApplicationKind.Ref("shop", "store"), Now: w.Now()}
}

// scenario is changes to a cluster, and how it stands after the last.
type scenario struct {
	changes   []string
	phase     oam.ApplicationPhase
	workloads string
	// says is part of a wait or a warning.
	says string
}

func changes(list ...string) []string { return list }

func runScenarios(t *testing.T, tests map[string]scenario) {
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, newPlanner()).then(tc.changes...)
			require.Equal(t, tc.phase, w.phase(), w.said())
			require.Equal(t, tc.workloads, w.workloads())
			require.Contains(t, w.said(), tc.says)
			atRest, err := newPlanner().Plan(t.Context(), w, w.request())
			require.NoError(t, err)
			require.Empty(t, atRest.Steps)
		})
	}
}

const (
	running    = oam.ApplicationRunning
	waiting    = oam.ApplicationRunningWorkflow
	failed     = oam.ApplicationWorkflowFailed
	unresolved = oam.ApplicationRendering
	suspending = oam.ApplicationWorkflowSuspending
	gone       = oam.ApplicationPhase("")
)

var (
	resume  = store("status: {workflow: {suspend: false}}")
	restart = store("status: {workflow: null}")
	deleted = remove(store("spec: {}"))
)
