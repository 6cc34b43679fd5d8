package peers

import (
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/override"
)

// entry is one edit, as an overrider and as the JSON patch with the same effect.
type entry struct {
	overrider override.Overrider
	patch     []string
}

const containers = "/spec/template/spec/containers/"

var containerNames = []string{"app", "proxy", "log"}

func op(verb, path, value string) []string {
	return []string{fmt.Sprintf(`{"op": %q, "path": %q, "value": %s}`, verb, path, value)}
}

func setImages(tag string) (patch []string) {
	for i, name := range containerNames {
		patch = append(patch, op("replace", fmt.Sprint(containers, i, "/image"), fmt.Sprintf(`"mirror.example.org/shop/%s:%s"`, name, tag))...)
	}
	return patch
}

var entries = []entry{
	{override.Image{Component: override.Registry, Operator: override.Replace, Value: "mirror.example.org"}, setImages("1.4.0")},
	{override.Args{ContainerName: "app", Operator: override.Add, Value: []string{"--site=east"}}, op("add", containers+"0/args/-", `"--site=east"`)},
	{override.Plaintext{Path: "/spec/replicas", Operator: override.Replace, Value: 5}, op("replace", "/spec/replicas", "5")},
	{override.Image{Component: override.Tag, Operator: override.Replace, Value: "1.5.0"}, setImages("1.5.0")},
	{override.Command{ContainerName: "proxy", Operator: override.Add, Value: []string{"serve"}}, op("add", containers+"1/command/-", `"serve"`)},
	{override.Args{ContainerName: "log", Operator: override.Remove, Value: []string{"--verbose"}}, op("replace", containers+"2/args", `["--port=8080"]`)},
	{override.Labels{Operator: override.Add, Value: map[string]string{"site": "east"}}, op("add", "/metadata/labels/site", `"east"`)},
	{override.Annotations{Operator: override.Replace, Value: map[string]string{"owner": "east"}}, op("replace", "/metadata/annotations/owner", `"east"`)},
	{
		override.Plaintext{Path: containers + "0/env/-", Operator: override.Add, Value: map[string]string{"name": "ZONE", "value": "a"}},
		op("add", containers+"0/env/-", `{"name": "ZONE", "value": "a"}`),
	},
	{override.Plaintext{Path: containers + "0/resources/limits/cpu", Operator: override.Replace, Value: "2"}, op("replace", containers+"0/resources/limits/cpu", `"2"`)},
}

func deployment(b *testing.B) *unstructured.Unstructured {
	var list []string
	for _, name := range containerNames {
		list = append(list, fmt.Sprintf(`{"name": %q, "image": "registry.example.com/shop/%[1]s:1.4.0", "command": ["/bin/%[1]s"],
			"args": ["--port=8080", "--verbose"], "env": [{"name": "MODE", "value": "prod"}, {"name": "SITE", "value": "main"}],
			"ports": [{"containerPort": 8080}],
			"resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"cpu": "500m", "memory": "256Mi"}}}`, name))
	}
	obj := &unstructured.Unstructured{}
	require.NoError(b, obj.UnmarshalJSON(fmt.Appendf(nil, `{"apiVersion": "apps/v1", "kind": "Deployment",
		"metadata": {"name": "web", "namespace": "shop", "labels": {"app": "web"}, "annotations": {"owner": "shop"}},
		"spec": {"replicas": 3, "selector": {"matchLabels": {"app": "web"}},
			"template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [%s]}}}}`, strings.Join(list, ","))))
	return obj
}

// patchEach encodes, patches and decodes the object once for each patch.
func patchEach(obj *unstructured.Unstructured, patches []jsonpatch.Patch) (*unstructured.Unstructured, error) {
	for _, patch := range patches {
		data, err := obj.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if data, err = patch.Apply(data); err != nil {
			return nil, err
		}
		obj = &unstructured.Unstructured{}
		if err := obj.UnmarshalJSON(data); err != nil {
			return nil, err
		}
	}
	return obj, nil
}

// BenchmarkOverride times neither compiling the rules nor working out the patches.
func BenchmarkOverride(b *testing.B) {
	obj := deployment(b)
	run(b, "copy-only", func() { obj.DeepCopy() })
	for _, size := range []struct {
		name    string
		entries int
	}{{"three", 3}, {"ten", 10}} {
		var rule override.Rule
		var patches []jsonpatch.Patch
		for _, e := range entries[:size.entries] {
			patch, err := jsonpatch.DecodePatch([]byte("[" + strings.Join(e.patch, ",") + "]"))
			require.NoError(b, err)
			rule.Overriders, patches = append(rule.Overriders, e.overrider), append(patches, patch)
		}
		program, err := override.Compile([]override.Rule{rule}, override.Options{})
		require.NoError(b, err)

		ours, err := program.Apply(obj)
		require.NoError(b, err)
		theirs, err := patchEach(obj, patches)
		require.NoError(b, err)
		require.Equal(b, theirs, ours.Object)

		run(b, size.name+"/kubeplan", func() { _, _ = program.Apply(obj) })
		run(b, size.name+"/json-patch", func() { _, _ = patchEach(obj, patches) })
	}
}
