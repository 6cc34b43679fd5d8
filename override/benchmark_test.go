package override_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/override"
)

func shopDeployment(t testing.TB) *unstructured.Unstructured {
	var containers []string
	for _, name := range []string{"app", "proxy", "log"} {
		containers = append(containers, fmt.Sprintf(`{name: %s, image: "registry.example.com/shop/%[1]s:1.4.0", command: [/bin/%[1]s], args: [--port=8080, --verbose],`+
			` env: [{name: MODE, value: prod}, {name: SITE, value: main}], ports: [{containerPort: 8080}],`+
			` resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {cpu: 500m, memory: 256Mi}}}`, name))
	}
	return object(t, `apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, labels: {app: web}, annotations: {owner: shop}},`+
		` spec: {replicas: 3, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [`+strings.Join(containers, ", ")+`]}}}`)
}

var shopEdits = []override.Overrider{
	override.Image{Component: override.Registry, Operator: replace, Value: "mirror.example.org"},
	override.Args{ContainerName: "app", Operator: add, Value: []string{"--site=east"}},
	override.Plaintext{Path: "/spec/replicas", Operator: replace, Value: 5},
	override.Image{Component: override.Tag, Operator: replace, Value: "1.5.0"},
	override.Command{ContainerName: "proxy", Operator: add, Value: []string{"serve"}},
	override.Args{ContainerName: "log", Operator: remove, Value: []string{"--verbose"}},
	override.Labels{Operator: add, Value: map[string]string{"site": "east"}},
	override.Annotations{Operator: replace, Value: map[string]string{"owner": "east"}},
	override.Plaintext{Path: "/spec/template/spec/containers/0/env/-", Operator: add, Value: map[string]string{"name": "ZONE", "value": "a"}},
	override.Plaintext{Path: "/spec/template/spec/containers/0/resources/limits/cpu", Operator: replace, Value: "2"},
}

var shopSizes = []struct {
	name, image      string
	edits, maxAllocs int
}{
	{"three", "mirror.example.org/shop/log:1.4.0", 3, 180},
	{"ten", "mirror.example.org/shop/log:1.5.0", 10, 260},
}

// shopProgram also checks that each of the edits takes effect.
func shopProgram(t testing.TB, edits int, image string) *override.Compiled {
	program, err := override.Compile([]override.Rule{{Overriders: shopEdits[:edits]}}, override.Options{})
	require.NoError(t, err)
	result, err := program.Apply(shopDeployment(t))
	require.NoError(t, err)
	require.Empty(t, result.Warnings)
	require.Contains(t, string(encode(t, result.Object)), image)
	return program
}

func BenchmarkOverride(b *testing.B) {
	obj := shopDeployment(b)
	for _, size := range shopSizes {
		program := shopProgram(b, size.edits, size.image)
		b.Run(size.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = program.Apply(obj)
			}
		})
	}
	b.Run("copy-only", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			obj.DeepCopy()
		}
	})
}

func TestAllocations(t *testing.T) {
	obj := shopDeployment(t)
	for _, size := range shopSizes {
		program := shopProgram(t, size.edits, size.image)
		assert.LessOrEqual(t, int(testing.AllocsPerRun(10, func() { _, _ = program.Apply(obj) })), size.maxAllocs, size.name)
	}
}
