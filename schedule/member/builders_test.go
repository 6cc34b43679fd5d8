package member_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

const space = "karmada-es-east"

var (
	configMaps  = kube.ConfigMapKind.In("east")
	deployments = kube.DeploymentKind.In("east")
)

func configMap(name, data string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: %s}, data: {%s}}", name, data)
}

func deployment(image string, templateGeneration int) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment,
  metadata: {namespace: shop, name: web, labels: {app: web, karmada.io/managed: "true"}, annotations: {resourcetemplate.karmada.io/generation: "%d"}},
  spec: {replicas: 2, template: {spec: {containers: [{name: app, image: %q}]}}}}`, templateGeneration, image)
}

func raw(text string) []byte {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		panic(err)
	}
	return data
}

func tree(t testing.TB, text string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, obj.UnmarshalJSON(raw(text)))
	return obj
}

func manifests(texts ...string) (list []workv1alpha1.Manifest) {
	for _, text := range texts {
		list = append(list, workv1alpha1.Manifest{RawExtension: runtime.RawExtension{Raw: raw(text)}})
	}
	return list
}

func newWork(name string, texts ...string) *workv1alpha1.Work {
	w := &workv1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: space, Name: name}}
	w.Spec.Workload.Manifests = manifests(texts...)
	return w
}

func overwriting(w *workv1alpha1.Work) *workv1alpha1.Work {
	w.Annotations = map[string]string{workv1alpha1.ConflictResolutionAnnotation: workv1alpha1.ConflictResolutionOverwrite}
	return w
}

func newLegacyWork(name string, texts ...string) *strategy.PropagationWork {
	w := &strategy.PropagationWork{ObjectMeta: metav1.ObjectMeta{Namespace: space, Name: name}}
	w.Spec.Workload.Manifests = manifests(texts...)
	return w
}

func newCluster(name string) *clusterv1alpha1.Cluster {
	return &clusterv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: clusterv1alpha1.ClusterSpec{SyncMode: clusterv1alpha1.Push}}
}

// hub is a cluster with the member "east".
type hub struct {
	*plantest.Cluster
	t testing.TB
}

func newHub(t testing.TB, options plantest.Options, objects ...plan.Object) hub {
	if options.Planners == nil {
		options.Planners = []plan.Planner{member.Planner{}}
	}
	h := hub{plantest.New(options), t}
	require.NoError(t, h.Load(append(objects, newCluster("east"))...))
	return h
}

// settle also checks that planning every Work once more would write nothing.
func (h hub) settle() plantest.Report {
	report, err := h.Settle(h.t.Context())
	require.NoError(h.t, err)
	for _, obj := range h.Objects("") {
		if gvk := obj.GetObjectKind().GroupVersionKind(); gvk == workv1alpha1.WorkKind.GVK || gvk == strategy.PropagationWorkKind.GVK {
			again, err := member.Planner{}.Plan(h.t.Context(), h, plan.Request{Ref: plan.Ref{GVK: gvk, Namespace: obj.GetNamespace(), Name: obj.GetName()}, Now: h.Now()})
			require.NoError(h.t, err)
			require.Empty(h.t, again.Steps)
		}
	}
	return report
}

func (h hub) work(name string) *workv1alpha1.Work {
	return plantest.Get(h.Cluster, workv1alpha1.WorkKind, space, name)
}

func (h hub) edit(name string, change func(*workv1alpha1.Work)) {
	require.NoError(h.t, plantest.Edit(h.Cluster, workv1alpha1.WorkKind, space, name, change))
}

func (h hub) setManifests(name string, texts ...string) {
	h.edit(name, func(w *workv1alpha1.Work) { w.Spec.Workload.Manifests = manifests(texts...) })
}

func (h hub) condition(name, kind string) string {
	c := meta.FindStatusCondition(h.work(name).Status.Conditions, kind)
	require.NotNil(h.t, c, kind)
	return string(c.Status) + " " + c.Reason
}

// memberSteps lists the writes to members, as "Reason Kind name".
func memberSteps(report plantest.Report) (steps []string) {
	for _, record := range report.Steps {
		if ref := record.Step.Ref; ref.Cluster != "" {
			steps = append(steps, fmt.Sprintf("%s %s %s", record.Step.Reason, ref.GVK.Kind, ref.Name))
		}
	}
	return steps
}

func waits(report plantest.Report) (list []string) {
	for _, wait := range report.Waiting {
		list = append(list, wait.Ref.Name+" "+string(wait.Reason))
	}
	return list
}
