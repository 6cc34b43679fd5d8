package decoration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/decoration"
)

var benchmarkTemplates = []string{
	`{containers: [{name: mesh, image: "mesh:1"}], initContainers: [{name: routes, image: "routes:1"}],
	  metadata: [{patchPolicy: MergePatchJson, annotations: {config: '{"mesh":{"port":15001}}'}}]}`,
	`{containers: [{name: ship, image: "ship:1", injectPolicy: AfterPrimaryContainer}], volumes: [{name: logs, emptyDir: {}}],
	  primaryContainers: [{targetPolicy: All, env: [{name: LOG_DIR, value: /logs}, {name: B, value: z}], volumeMounts: [{name: logs, mountPath: /logs}]}]}`,
	`{metadata: [{labels: {team: shop, tier: web}}], affinity: {nodeSelectorTerms: [` + zoneA + `]}, tolerations: [{key: spot, operator: Exists}]}`,
}

func benchmarkPod() *corev1.Pod {
	pod := parse[corev1.Pod](`{metadata: {labels: {app: web}, annotations: {config: '{"level":"info"}'}}, spec: {volumes: [{name: data, emptyDir: {}}]}}`)
	for _, name := range []string{"app", "proxy", "log"} {
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{
			Name: name, Image: name + ":1",
			Env:          []corev1.EnvVar{{Name: "A", Value: "a"}, {Name: "B", Value: "b"}, {Name: "C", Value: "c"}},
			VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
		})
	}
	return pod
}

func BenchmarkMerge(b *testing.B) {
	in := decoration.MergeInput{Target: decoration.Target{Pod: benchmarkPod()}, Decorations: inOrder(benchmarkTemplates...)}
	compiled, err := decoration.Compile(in.Decorations, in.Options)
	require.NoError(b, err)
	result, err := compiled.Merge(in.Target)
	require.NoError(b, err)
	require.Len(b, result.Pod.Spec.Containers, 5)
	require.JSONEq(b, `{"level":"info","mesh":{"port":15001}}`, result.Pod.Annotations["config"])

	run := func(name string, once func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				once()
			}
		})
	}
	run("three", func() { _, _ = compiled.Merge(in.Target) })
	run("three-with-compiling", func() { _, _ = decoration.Merge(in) })
	run("copy-of-the-result", func() { result.Pod = result.Pod.DeepCopy() })
}

func TestMergeAllocations(t *testing.T) {
	compiled, err := decoration.Compile(inOrder(benchmarkTemplates...), decoration.Options{})
	require.NoError(t, err)
	target := decoration.Target{Pod: benchmarkPod()}
	allocations := testing.AllocsPerRun(100, func() { _, err = compiled.Merge(target) })
	require.NoError(t, err)
	assert.LessOrEqual(t, allocations, 60.0)
}
