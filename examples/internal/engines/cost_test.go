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
	always := []string{"collaset here/web", "lifecycle here/web-0", "transition here", "poddecoration here/web"}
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

func TestAVerdictWakesOnlyItsPod(t *testing.T) {
	woken := sets.New[string]()
	options := plantest.Options{Kinds: engines.Kinds()}
	for _, planner := range engines.Planners() {
		options.Planners = append(options.Planners, watched{planner, woken})
	}
	c := plantest.New(options)
	approval := `{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodTransitionRule, metadata: {namespace: here, name: approval},
  spec: {selector: {matchLabels: {app: web}}, rules: [{name: approved, labelCheck: {requires: {matchLabels: {approved: "yes"}}}}]}}`
	applyAndSettle(t, c, collaSet("here", "web", "app:1", 3), tenthAtATime("here", "web"), approval)
	applyAndSettle(t, c, collaSet("here", "web", "app:2", 3))

	clear(woken)
	require.NoError(t, plantest.Edit(c, kube.PodKind, "here", "web-0", func(pod *corev1.Pod) { pod.Labels["approved"] = "yes" }))
	applyAndSettle(t, c)
	assert.Equal(t, "app:2", plantest.Get(c, kube.PodKind, "here", "web-0").Spec.Containers[0].Image)
	assert.ElementsMatch(t, []string{"collaset here/web", "lifecycle here/web-0", "transition here"}, sets.List(woken))
}
