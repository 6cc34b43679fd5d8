package plantest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func manifest(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), obj))
	return obj
}

func loaded(t *testing.T, options plantest.Options, manifests ...string) *plantest.Cluster {
	t.Helper()
	cluster := plantest.New(options)
	for _, text := range manifests {
		require.NoError(t, cluster.Load(manifest(t, text)))
	}
	return cluster
}

func atRest(t *testing.T, cluster *plantest.Cluster) plantest.Report {
	t.Helper()
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	return report
}

const plainPod = `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: app, image: "app:1", futureField: kept}]}}`

func TestWrite(t *testing.T) {
	edited := func(pod *corev1.Pod, edit func(*corev1.Pod)) *corev1.Pod {
		pod = pod.DeepCopy()
		edit(pod)
		return pod
	}
	everything := func(p *corev1.Pod) { p.Spec.Containers[0].Image, p.Status.Phase = "app:2", corev1.PodFailed }
	tests := map[string]struct {
		step           func(*corev1.Pod) plan.Step
		want           plan.Outcome
		wantState      string
		wantGeneration int64
	}{
		"a patch leaves the status": {
			func(p *corev1.Pod) plan.Step { return kube.PodKind.Patch(p, edited(p, everything)) }, plan.Done, "app:2 ", 2,
		},
		"a status write leaves the spec": {
			func(p *corev1.Pod) plan.Step { return kube.PodKind.Status(p, edited(p, everything)) }, plan.Done, "app:1 Failed", 1,
		},
		"an old resourceVersion": {
			func(p *corev1.Pod) plan.Step {
				return kube.PodKind.Delete(edited(p, func(p *corev1.Pod) { p.ResourceVersion = "0" }))
			}, plan.Stale, "app:1 ", 1,
		},
		"another UID": {
			func(p *corev1.Pod) plan.Step {
				return kube.PodKind.Evict(edited(p, func(p *corev1.Pod) { p.UID = "other" }))
			}, plan.Stale, "app:1 ", 1,
		},
		"a name in use": {kube.PodKind.Create, plan.Stale, "app:1 ", 1},
		"no name": {
			func(p *corev1.Pod) plan.Step {
				return kube.PodKind.Create(edited(p, func(p *corev1.Pod) { p.Name = "" }))
			}, plan.Failed, "app:1 ", 1,
		},
		"a field that is fixed on a pod": {
			func(p *corev1.Pod) plan.Step {
				return kube.PodKind.Patch(p, edited(p, func(p *corev1.Pod) { p.Spec.Hostname = "x" }))
			}, plan.Refused, "app:1 ", 1,
		},
		"a malformed label": {
			func(p *corev1.Pod) plan.Step {
				return kube.PodKind.Patch(p, edited(p, func(p *corev1.Pod) { p.Labels = map[string]string{"a": "b c"} }))
			}, plan.Refused, "app:1 ", 1,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := loaded(t, plantest.Options{}, plainPod)
			result := cluster.Write(t.Context(), tc.step(plantest.Get(cluster, kube.PodKind, "default", "a")))
			assert.Equal(t, tc.want, result.Outcome, result.Err)

			pod := plantest.Get(cluster, kube.PodKind, "default", "a")
			assert.Equal(t, tc.wantState, pod.Spec.Containers[0].Image+" "+string(pod.Status.Phase))
			assert.Equal(t, tc.wantGeneration, pod.Generation)
			text, err := yaml.Marshal(cluster.Objects("")[0])
			require.NoError(t, err)
			assert.Contains(t, string(text), "futureField: kept")
		})
	}
}

func TestLoadIsAllOrNothing(t *testing.T) {
	tests := map[string]string{
		"given twice":     plainPod,
		"metadata.name":   `{apiVersion: v1, kind: Pod}`,
		"apiVersion":      `{kind: Pod, metadata: {name: b}}`,
		"spec.containers": `{apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: 3}}`,
	}
	for want, text := range tests {
		t.Run(want, func(t *testing.T) {
			cluster := plantest.New(plantest.Options{})
			err := cluster.Load(manifest(t, plainPod), manifest(t, text))
			var refused *plantest.InputError
			require.ErrorAs(t, err, &refused)
			assert.Equal(t, 1, refused.Index)
			require.ErrorContains(t, err, want)
			assert.Empty(t, cluster.Objects(""))
		})
	}
}

func TestLoadFillsInWhatAServerWould(t *testing.T) {
	tests := map[string]struct {
		manifest string
		path     []string
		want     any
	}{
		"a namespace":            {plainPod, []string{"metadata", "namespace"}, "default"},
		"none if cluster-scoped": {`{apiVersion: v1, kind: Node, metadata: {name: a, namespace: x}}`, []string{"metadata", "namespace"}, nil},
		"none if unknown":        {`{apiVersion: x.io/v1, kind: Widget, metadata: {name: a}}`, []string{"metadata", "namespace"}, nil},
		"replicas":               {`{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}`, []string{"spec", "replicas"}, int64(1)},
		"no IP if headless":      {`{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None}}`, []string{"spec", "clusterIP"}, "None"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stored := loaded(t, plantest.Options{}, tc.manifest).Objects("")[0].(*unstructured.Unstructured)
			got, _, _ := unstructured.NestedFieldNoCopy(stored.Object, tc.path...)
			assert.Equal(t, tc.want, got)
			assert.NotEmpty(t, stored.GetUID())
		})
	}
}

func TestGarbageCollection(t *testing.T) {
	tests := map[metav1.DeletionPropagation][]string{
		metav1.DeletePropagationBackground: {"held", "shared", "stray"},
		metav1.DeletePropagationForeground: {"held", "owner", "shared", "stray"},
		metav1.DeletePropagationOrphan:     {"child", "grandchild", "held", "shared", "stray"},
	}
	for propagation, want := range tests {
		t.Run(string(propagation), func(t *testing.T) {
			cluster := loaded(t, plantest.Options{},
				`{apiVersion: v1, kind: ConfigMap, metadata: {name: owner, uid: o}}`,
				`{apiVersion: v1, kind: ConfigMap, metadata: {name: child, uid: c, ownerReferences: [{uid: o}]}}`,
				`{apiVersion: v1, kind: ConfigMap, metadata: {name: grandchild, ownerReferences: [{uid: c}]}}`,
				`{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [a/b], ownerReferences: [{uid: o}]}}`,
				`{apiVersion: v1, kind: ConfigMap, metadata: {name: shared, ownerReferences: [{uid: o}, {uid: unloaded}]}}`,
				`{apiVersion: v1, kind: ConfigMap, metadata: {name: stray, ownerReferences: [{uid: unloaded}]}}`)
			step := kube.ConfigMapKind.Delete(plantest.Get(cluster, kube.ConfigMapKind, "default", "owner"))
			step.Propagation = propagation
			require.NoError(t, cluster.Write(t.Context(), step).Err)
			atRest(t, cluster)
			var got []string
			for _, obj := range cluster.Objects("") {
				got = append(got, obj.GetName())
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestKubeletFollowsGatesAndImages(t *testing.T) {
	cluster := loaded(t, plantest.Options{FailImage: "bad"},
		`{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {readinessGates: [{conditionType: lb}], containers: [{name: app, image: "app:1"}]}}`)
	after := func(edit func(*corev1.Pod)) *corev1.Pod {
		require.NoError(t, plantest.Edit(cluster, kube.PodKind, "default", "a", edit))
		atRest(t, cluster)
		return plantest.Get(cluster, kube.PodKind, "default", "a")
	}
	started := after(func(*corev1.Pod) {})
	assert.False(t, pods.Ready(started), "the gate is not True")
	assert.True(t, pods.Ready(after(func(p *corev1.Pod) {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: "lb", Status: corev1.ConditionTrue})
	})))
	assert.False(t, pods.Ready(after(func(p *corev1.Pod) { pods.Condition(p, corev1.PodReady).Status = corev1.ConditionFalse })), "a given status stays")

	restarted := after(func(p *corev1.Pod) { p.Spec.Containers[0].Image = "app:2" })
	assert.True(t, pods.Ready(restarted))
	assert.EqualValues(t, 1, restarted.Status.ContainerStatuses[0].RestartCount)
	assert.NotEqual(t, started.Status.ContainerStatuses[0].ContainerID, restarted.Status.ContainerStatuses[0].ContainerID)
	assert.False(t, pods.Ready(after(func(p *corev1.Pod) { p.Spec.Containers[0].Image = "app:bad" })))
}

func TestMetadataOnly(t *testing.T) {
	c := plantest.New(plantest.Options{})
	require.NoError(t, c.Load(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: corev1.PodSpec{NodeName: "n1"}}))
	tests := map[string]struct {
		query    plan.Query
		wantNode string
	}{
		"it leaves out the spec": {plan.Query{}, ""},
		"but not beside Node":    {plan.Query{Node: "n1"}, "n1"},
		"nor beside Where":       {plan.Query{Where: kube.PodKind.Where(func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "n1" })}, "n1"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			tc.query.Fresh, tc.query.MetadataOnly = true, true
			found := plantest.List(c, kube.PodKind, tc.query)
			require.Len(t, found, 1)
			assert.Equal(t, tc.wantNode, found[0].Spec.NodeName)
		})
	}
}
