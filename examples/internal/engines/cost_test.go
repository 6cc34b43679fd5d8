package engines_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/examples/samples"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func collaSet(namespace, name, image string, replicas int) string {
	return fmt.Sprintf(`
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {namespace: %s, name: %s}
spec:
  replicas: %d
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec: {containers: [{name: app, image: %[4]q}]}
`, namespace, name, replicas, image)
}

func tenthAtATime(namespace, app string) string {
	return fmt.Sprintf(`
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodTransitionRule
metadata: {namespace: %s, name: %s}
spec:
  selector: {matchLabels: {app: %[2]s}}
  rules: [{name: tenth, availablePolicy: {maxUnavailableValue: 10%%}}]
`, namespace, app)
}

func sidecar(namespace, app string) string {
	return fmt.Sprintf(`
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata: {namespace: %s, name: %s}
spec:
  selector: {matchLabels: {app: %[2]s}}
  template: {containers: [{name: proxy, image: "proxy:1"}]}
`, namespace, app)
}

func applyAndSettle(t *testing.T, c *plantest.Cluster, texts ...string) plantest.Report {
	var objects []plan.Object
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(strings.Join(texts, "\n---\n"))); ; {
		obj := &unstructured.Unstructured{}
		err := decoder.Decode(obj)
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		if obj.Object != nil {
			objects = append(objects, obj)
		}
	}
	require.NoError(t, c.Apply(objects...))
	report, err := c.Settle(t.Context())
	require.NoError(t, err)
	return report
}

// cost counts the writes that were sent, those that met a conflict too.
type cost struct {
	// eachPod is the mean of the writes to a pod. shared counts those to other objects.
	eachPod float64
	shared  int
}

func TestWritesOfACollaSet(t *testing.T) {
	tests := map[string]struct {
		beside         []string
		create, update cost
	}{
		"alone":        {create: cost{3, 8}, update: cost{10, 11}},
		"under a rule": {beside: []string{tenthAtATime("shop", "web")}, create: cost{4, 10}, update: cost{17, 160}},
	}
	for name, tc := range tests {
		for _, pods := range []int{10, 50} {
			t.Run(fmt.Sprint(name, "/", pods), func(t *testing.T) {
				var toPods, shared int
				c := plantest.New(plantest.Options{Planners: engines.Planners(), Kinds: engines.Kinds(), Intercept: func(planner string, step plan.Step) error {
					if step.Ref.GVK != kube.PodKind.GVK {
						shared++
					} else if planner != (plantest.Kubelet{}).Info().Name {
						toPods++
					}
					return nil
				}})
				check := func(change, image string, most cost) {
					toPods, shared = 0, 0
					report := applyAndSettle(t, c, append([]string{collaSet("shop", "web", image, pods)}, tc.beside...)...)
					require.Empty(t, report.Waiting)
					running := plantest.List(c, kube.PodKind, plan.Query{})
					require.Len(t, running, pods)
					for _, pod := range running {
						require.Equal(t, image, pod.Status.ContainerStatuses[0].Image)
					}
					got := cost{float64(toPods) / float64(pods), shared}
					t.Logf("%s: %+v, %d landed", change, got, len(report.Steps))
					assert.LessOrEqual(t, got.eachPod, most.eachPod, "%s: writes to each pod", change)
					assert.LessOrEqual(t, got.shared, most.shared, "%s: writes to other objects", change)
				}
				check("create", "web:1", tc.create)
				check("update", "web:2", tc.update)
			})
		}
	}
}

// watched notes the requests that a planner is asked to plan.
type watched struct {
	plan.Planner
	woken sets.Set[string]
}

func (w watched) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	w.woken.Insert(w.Info().Name + " " + path.Join(req.Ref.Namespace, req.Ref.Name))
	return w.Planner.Plan(ctx, r, req)
}

// Each sample gives some of the engines objects of their own, beside those of the pod.
func TestAPodWakesOnlyWhatItCouldAffect(t *testing.T) {
	// A decoration surveys every set of its namespace, since it selects by labels that it may itself change.
	always := []string{"collaset here/web", "lifecycle here/web-0", "transition here", "poddecoration here/web", "poddecoration here/api"}
	also := map[string][]string{
		// The pod lands on the node whose operation waits for its pods.
		"nodeops": {"nodeoperation "},
	}
	starts, err := fs.Glob(samples.Files, "*/start.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, starts)
	for _, start := range starts {
		t.Run(path.Dir(start), func(t *testing.T) {
			sample, err := samples.Files.ReadFile(start)
			require.NoError(t, err)
			woken := sets.New[string]()
			options := plantest.Options{Kinds: engines.Kinds()}
			for _, planner := range engines.Planners() {
				options.Planners = append(options.Planners, watched{planner, woken})
			}
			c := plantest.New(options)
			texts := []string{string(sample)}
			for _, namespace := range []string{"here", "there"} {
				texts = append(texts, tenthAtATime(namespace, "web"))
				for _, app := range []string{"web", "api"} {
					texts = append(texts, collaSet(namespace, app, "app:1", 2), sidecar(namespace, app))
				}
			}
			applyAndSettle(t, c, texts...)

			if path.Dir(start) == "nodeops" {
				require.Equal(t, "node-c", plantest.Get(c, kube.PodKind, "here", "web-0").Spec.NodeName)
			}
			clear(woken)
			require.NoError(t, plantest.Edit(c, kube.PodKind, "here", "web-0", func(pod *corev1.Pod) {
				metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "example.com/note", "changed")
			}))
			_, err = c.Advance(t.Context(), 0)
			require.NoError(t, err)
			assert.ElementsMatch(t, slices.Concat(always, also[path.Dir(start)]), sets.List(woken))
		})
	}
}
