package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	nodeapi "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func BenchmarkWhatif(b *testing.B) {
	for _, pods := range []int{500, 5000} {
		b.Run(fmt.Sprint("roll-", pods), func(b *testing.B) {
			want := fmt.Sprintf(`%d of %[1]d in service  updated  \S+  example.com/web:2`, pods)
			measure(b, want, pacedSet(pods), "-f", "-", "--then", "testdata/new-image.yaml")
		})
	}
	for _, nodes := range []int{500, 5000} {
		b.Run(fmt.Sprint("drain-", nodes*30), func(b *testing.B) {
			path, size := writeSnapshot(b, nodes)
			measure(b, fmt.Sprintf("Yes: %d nodes", nodes), "", "-f", path, "--drain-selector", "")
			b.ReportMetric(float64(size)/(1<<20), "file-MiB")
		})
	}
}

// measure runs the whole program, and checks its last output against a pattern.
func measure(b *testing.B, want, input string, args ...string) {
	var stdout, stderr string
	var status int
	peak := watchMemory()
	b.ReportAllocs()
	for b.Loop() {
		stdout, stderr, status = invoke(b, input, args...)
	}
	b.ReportMetric(float64(peak())/(1<<20), "peak-MiB")
	require.Zero(b, status, stderr)
	require.Empty(b, stderr)
	require.Regexp(b, want, stdout)
}

// watchMemory samples what the process holds from the system, until peak is called.
func watchMemory() (peak func() uint64) {
	debug.FreeOSMemory()
	result := make(chan uint64)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for most := uint64(0); ; {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case result <- most:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-result }
}

// pacedSet is a CollaSet of which a rule lets a tenth be out of service.
func pacedSet(pods int) string {
	return fmt.Sprintf(`
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "example.com/web:1"}]}
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodTransitionRule
metadata: {name: pace, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  rules: [{name: tenth, availablePolicy: {maxUnavailableValue: 10%%}}]
`, pods)
}

// writeSnapshot writes a fleet with full-sized pods as kubectl get -o json would.
func writeSnapshot(t testing.TB, nodes int) (path string, size int64) {
	var model corev1.Pod
	text, err := os.ReadFile("testdata/pod.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(text, &model))
	file, err := os.Create(filepath.Join(t.TempDir(), "snapshot.json"))
	require.NoError(t, err)
	defer file.Close()

	out, separator := bufio.NewWriter(file), `{"apiVersion": "v1", "items": [`
	encoder := json.NewEncoder(out)
	encoder.SetIndent("        ", "    ")
	write := func(kind plan.KindInfo, obj plan.Object) {
		obj.GetObjectKind().SetGroupVersionKind(kind.GVK)
		fmt.Fprint(out, separator)
		require.NoError(t, encoder.Encode(obj))
		separator = ","
	}
	fleet := nodetest.Fleet(nodes)
	for _, node := range fleet.Nodes {
		node.Status.Allocatable[corev1.ResourceMemory] = resource.MustParse("64Gi")
		write(kube.NodeKind.KindInfo, node)
	}
	for _, small := range fleet.Pods {
		pod := model
		pod.Namespace, pod.Name, pod.UID = small.Namespace, small.Name, small.UID
		pod.Labels, pod.OwnerReferences, pod.Spec.NodeName = small.Labels, small.OwnerReferences, small.Spec.NodeName
		write(kube.PodKind.KindInfo, &pod)
	}
	for i, budget := range fleet.PodBudgets {
		write(kube.PodDisruptionBudgetKind.KindInfo, budget)
		write(kube.ReplicaSetKind.KindInfo, fleet.Owners[i])
	}
	for _, budget := range fleet.NodeBudgets {
		write(nodeapi.NodeDisruptionBudgetKind.KindInfo, budget)
	}
	fmt.Fprintln(out, `], "kind": "List"}`)
	require.NoError(t, out.Flush())
	info, err := file.Stat()
	require.NoError(t, err)
	return file.Name(), info.Size()
}
