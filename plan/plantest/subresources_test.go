package plantest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	sizedNode = `{apiVersion: v1, kind: Node, metadata: {name: node}, status: {allocatable: {cpu: "4", memory: 8Gi, pods: "9"}}}`
	sizedPod  = `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeName: node, containers: [{name: app, image: "app:1",
  resources: {requests: {cpu: "1", memory: 1Gi}}, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}]}}`
	neighbour = `{apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {nodeName: node, containers: [{name: app, image: "app:1", resources: {limits: {cpu: "2"}}}]}}`
)

// resizeTo also changes a label and the image, which the subresource must drop.
func resizeTo(t *testing.T, c *plantest.Cluster, resources string) plan.Result {
	t.Helper()
	pod := plantest.Get(c, kube.PodKind, "default", "a")
	after := pod.DeepCopy()
	after.Labels, after.Spec.Containers[0].Image = map[string]string{"dropped": "yes"}, "dropped"
	after.Spec.Containers[0].Resources = corev1.ResourceRequirements{}
	require.NoError(t, yaml.Unmarshal([]byte(resources), &after.Spec.Containers[0].Resources))
	return c.Write(t.Context(), kube.PodKind.Patch(pod, after).On("resize"))
}

func resizeState(c *plantest.Cluster) string {
	pod := plantest.Get(c, kube.PodKind, "default", "a")
	status := pod.Status.ContainerStatuses[0]
	state := fmt.Sprintf("granted %s, in force %s and %s, %d restarts",
		status.AllocatedResources.Cpu(), status.Resources.Requests.Cpu(), status.Resources.Requests.Memory(), status.RestartCount)
	for _, condition := range pod.Status.Conditions {
		if strings.HasPrefix(string(condition.Type), "PodResize") {
			state += strings.TrimRight(fmt.Sprint(", ", condition.Type, " ", condition.Reason), " ")
		}
	}
	return state
}

func TestResize(t *testing.T) {
	const unchanged = "granted 1, in force 1 and 1Gi, 0 restarts"
	tests := map[string]struct{ resources, refusal, want string }{
		"in place":           {"requests: {cpu: 2, memory: 1Gi}", "", "granted 2, in force 2 and 1Gi, 0 restarts"},
		"with a restart":     {"requests: {cpu: 1, memory: 2Gi}", "", "granted 1, in force 1 and 2Gi, 1 restarts"},
		"no room now":        {"requests: {cpu: 3, memory: 2Gi}", "", unchanged + ", PodResizePending Deferred"},
		"no room ever":       {"requests: {cpu: 3, memory: 9Gi}", "", unchanged + ", PodResizePending Infeasible"},
		"another QoS class":  {"limits: {cpu: 1, memory: 1Gi}", "QoS class", unchanged},
		"a request removed":  {"requests: {cpu: 1}", "requests[memory]: Forbidden", unchanged},
		"another resource":   {"requests: {cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi}", "only cpu and memory", unchanged},
		"above its limit":    {"{requests: {cpu: 2, memory: 1Gi}, limits: {cpu: 1}}", "at most the limit", unchanged},
		"a negative request": {"requests: {cpu: -1, memory: 1Gi}", "0 or more", unchanged},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := loaded(t, plantest.Options{}, sizedNode, sizedPod, neighbour)
			atRest(t, cluster)
			result := resizeTo(t, cluster, tc.resources)
			if tc.refusal == "" {
				require.NoError(t, result.Err)
			} else {
				assert.Equal(t, plan.Refused, result.Outcome)
				require.ErrorContains(t, result.Err, tc.refusal)
			}
			atRest(t, cluster)
			assert.Equal(t, tc.want, resizeState(cluster))
			pod := plantest.Get(cluster, kube.PodKind, "default", "a")
			assert.Empty(t, pod.Labels)
			assert.Equal(t, "app:1", pod.Spec.Containers[0].Image)
			assert.Equal(t, pod.Generation, pod.Status.ObservedGeneration)
		})
	}
}

func TestADeferredResizeEnds(t *testing.T) {
	tests := map[string]struct {
		change change
		want   []string
	}{
		"when there is room": {deleting(neighbour), []string{
			"granted 3, in force 1 and 1Gi, 0 restarts, PodResizeInProgress",
			"granted 3, in force 3 and 1Gi, 0 restarts",
		}},
		"when it is undone": {func(t *testing.T, c *plantest.Cluster) {
			require.NoError(t, resizeTo(t, c, "requests: {cpu: 1, memory: 1Gi}").Err)
		}, []string{
			"granted 1, in force 1 and 1Gi, 0 restarts, PodResizePending Deferred",
			"granted 1, in force 1 and 1Gi, 0 restarts",
		}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var cluster *plantest.Cluster
			var states []string
			cluster = loaded(t, plantest.Options{Observe: func(r plantest.Record) {
				if r.Step.Ref.Name == "a" {
					states = append(states, resizeState(cluster))
				}
			}}, sizedNode, sizedPod, neighbour)
			atRest(t, cluster)
			require.NoError(t, resizeTo(t, cluster, "requests: {cpu: 3, memory: 1Gi}").Err)
			atRest(t, cluster)
			states = nil
			tc.change(t, cluster)
			atRest(t, cluster)
			assert.Equal(t, tc.want, states)
		})
	}
}

func TestScale(t *testing.T) {
	widgets := func(subresources string) string {
		return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.x.io},
  spec: {group: x.io, names: {kind: Widget, plural: widgets}, versions: [{name: v1, subresources: {` + subresources + `}}]}}`
	}
	tests := map[string]struct {
		apiVersion, kind string
		others           []string
		replicas         int64
		want             plan.Outcome
		spec             string
	}{
		"a workload":           {"apps/v1", "Deployment", nil, 2, plan.Done, "map[replicas:2]"},
		"below zero":           {"apps/v1", "Deployment", nil, -1, plan.Refused, "map[replicas:1]"},
		"a workload with none": {"apps/v1", "DaemonSet", nil, 2, plan.Refused, "map[replicas:1]"},
		"a kind with no CRD":   {"x.io/v1", "Widget", nil, 2, plan.Done, "map[replicas:2]"},
		"a CRD with none":      {"x.io/v1", "Widget", []string{widgets("")}, 2, plan.Refused, "map[replicas:1]"},
		"a CRD's own field":    {"x.io/v1", "Widget", []string{widgets("scale: {specReplicasPath: .spec.size}")}, 2, plan.Done, "map[replicas:1 size:2]"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: default, name: a}, spec: {replicas: 1}}", tc.apiVersion, tc.kind)
			cluster := loaded(t, plantest.Options{}, append(tc.others, text)...)
			kind := plan.Unstructured(manifest(t, text).GroupVersionKind())
			before := plantest.Get(cluster, kind, "default", "a")
			after := before.DeepCopy()
			require.NoError(t, unstructured.SetNestedMap(after.Object, map[string]any{"replicas": tc.replicas, "paused": true}, "spec"))
			result := cluster.Write(t.Context(), kind.Patch(before, after).On("scale"))
			assert.Equal(t, tc.want, result.Outcome, result.Err)
			assert.Equal(t, tc.spec, fmt.Sprint(tree.At(plantest.Get(cluster, kind, "default", "a").Object, "spec")))
		})
	}
}
