package decoration_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func parse[T any](text string) *T {
	var value T
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		panic(err)
	}
	return &value
}

func decor(name string, weight int32, template string) decoration.Decoration {
	return decoration.Decoration{Name: name, Revision: name + "-1", Weight: weight, Template: *parse[kusion.PodDecorationPodTemplate](template)}
}

// inOrder makes decorations d0, d1, ... of rising weight.
func inOrder(templates ...string) (list []decoration.Decoration) {
	for i, template := range templates {
		list = append(list, decor(fmt.Sprint("d", i), int32(i), template))
	}
	return list
}

func merge(pod *corev1.Pod, decorations ...decoration.Decoration) (decoration.Merged, error) {
	return decoration.Merge(decoration.MergeInput{Target: decoration.Target{Pod: pod}, Decorations: decorations, Options: decoration.Options{Explain: true}})
}

const (
	zoneA = `{matchExpressions: [{key: zone, operator: In, values: [a]}]}`
	zoneB = `{matchExpressions: [{key: zone, operator: In, values: [b]}]}`
)

func required(terms string) string {
	return `{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [` + terms + `]}}}`
}

func TestMergeSpec(t *testing.T) {
	tests := map[string]struct {
		spec        string
		decorations []string
		want        string
	}{
		"sidecars keep list order, and the heavier go outermost": {
			`containers: [{name: app}]`,
			[]string{
				`containers: [{name: a, image: i}, {name: z, image: i, injectPolicy: AfterPrimaryContainer}, {name: b, image: i}]`,
				`containers: [{name: first, image: i}, {name: last, image: i, injectPolicy: AfterPrimaryContainer}]`,
			},
			`containers: [{name: first, image: i}, {name: a, image: i}, {name: b, image: i}, {name: app}, {name: z, image: i}, {name: last, image: i}]`,
		},
		"a container of the same name is replaced whole where it stands": {
			`containers: [{name: app}, {name: log, args: [v]}]`,
			[]string{`containers: [{name: log, image: i}]`},
			`containers: [{name: app}, {name: log, image: i}]`,
		},
		"an init container is kept, and a native sidecar passes intact": {
			`initContainers: [{name: setup, image: own}]`,
			[]string{`initContainers: [{name: setup, image: i}, {name: mesh, image: i, restartPolicy: Always}]`},
			`initContainers: [{name: setup, image: own}, {name: mesh, image: i, restartPolicy: Always}]`,
		},
		"a name decides, whatever the policy": {
			`containers: [{name: a}, {name: b}]`,
			[]string{`primaryContainers: [{name: a, targetPolicy: All, image: i}]`},
			`containers: [{name: a, image: i}, {name: b}]`,
		},
		"All, First and the default Last skip sidecars, and a name reaches them": {
			`containers: [{name: a}, {name: b}]`,
			[]string{
				`containers: [{name: s, image: i}, {name: t, image: i, injectPolicy: AfterPrimaryContainer}]`,
				`primaryContainers: [{targetPolicy: All, env: [{name: E}]}, {targetPolicy: First, image: f}, {image: l}, {name: t, image: named}]`,
			},
			`containers: [{name: s, image: i}, {name: a, image: f, env: [{name: E}]}, {name: b, image: l, env: [{name: E}]}, {name: t, image: named}]`,
		},
		"the last env entry of a name is replaced whole": {
			`containers: [{name: a, env: [{name: E, value: x}, {name: E, value: z}]}]`,
			[]string{`primaryContainers: [{env: [{name: E, valueFrom: {fieldRef: {fieldPath: p}}}]}]`},
			`containers: [{name: a, env: [{name: E, value: x}, {name: E, valueFrom: {fieldRef: {fieldPath: p}}}]}]`,
		},
		"a mount takes over a path, or moves, but two of one volume stay two": {
			`containers: [{name: a, volumeMounts: [{name: u, mountPath: /taken}, {name: v, mountPath: /old}, {name: w, mountPath: /w}]}]`,
			[]string{`primaryContainers: [{volumeMounts: [{name: x, mountPath: /taken}, {name: v, mountPath: /new}, {name: w, mountPath: /w1}, {name: w, mountPath: /w2}]}]`},
			`containers: [{name: a, volumeMounts: [{name: x, mountPath: /taken}, {name: v, mountPath: /new}, {name: w, mountPath: /w}, {name: w, mountPath: /w1}, {name: w, mountPath: /w2}]}]`,
		},
		"volumes are replaced in place or appended in order": {
			`volumes: [{name: v, emptyDir: {}}]`,
			[]string{`volumes: [{name: z}, {name: v, hostPath: {path: /}}, {name: a}]`},
			`volumes: [{name: v, hostPath: {path: /}}, {name: z}, {name: a}]`,
		},
		"tolerations match by key and effect, and keep list order": {
			`tolerations: [{key: k, effect: NoSchedule}]`,
			[]string{`tolerations: [{key: z}, {key: k, effect: NoExecute}, {key: k, effect: NoSchedule, value: v}]`},
			`tolerations: [{key: k, effect: NoSchedule, value: v}, {key: z}, {key: k, effect: NoExecute}]`,
		},
		"an override drops earlier affinity, and terms follow it": {
			`affinity: {podAffinity: {}}`,
			[]string{`affinity: {nodeSelectorTerms: [` + zoneB + `]}`, `affinity: {overrideAffinity: ` + required(zoneA) + `, nodeSelectorTerms: [` + zoneB + `]}`},
			`affinity: ` + required(zoneA+","+zoneB),
		},
		"runtimeClassName is applied": {`runtimeClassName: runc`, []string{`runtimeClassName: kata`}, `runtimeClassName: kata`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := decoration.Merge(decoration.MergeInput{
				Target:      decoration.Target{Template: &corev1.PodTemplateSpec{Spec: *parse[corev1.PodSpec](tc.spec)}},
				Decorations: inOrder(tc.decorations...),
			})
			require.NoError(t, err)
			assert.Equal(t, *parse[corev1.PodSpec](tc.want), got.Template.Spec)
		})
	}
}

func annotate(policy kusion.MetadataPatchPolicy, value string) decoration.Decoration {
	return decoration.Decoration{Name: "d", Revision: "1", Template: kusion.PodDecorationPodTemplate{
		Metadata: []*kusion.PodDecorationPodTemplateMeta{{PatchPolicy: policy, Annotations: map[string]string{"k": value}}},
	}}
}

func annotated(value string) *corev1.Pod {
	pod := &corev1.Pod{}
	pod.Annotations = map[string]string{"k": value}
	return pod
}

func TestMergeAnnotation(t *testing.T) {
	const json = kusion.MergePatchJsonMetadata
	tests := map[string]struct {
		policy           kusion.MetadataPatchPolicy
		old, value, want string
	}{
		"the default keeps even an empty value": {"", "", "new", ""},
		"Overwrite replaces":                    {kusion.OverwriteMetadata, "old", "new", "new"},
		"an empty value gets the patch's text":  {json, "", `{ "a": null }`, `{ "a": null }`},
		"objects merge and null removes":        {json, `{"z":{"a":1,"b":2}, "c":3}`, `{"z":{"b":null,"d":{"e":null}}}`, `{"c":3,"z":{"a":1,"d":{}}}`},
		"an array is replaced":                  {json, `{"a":[1]}`, `{"a":[2,null]}`, `{"a":[2,null]}`},
		"digits and text stay as written":       {json, `{"n":12345678901234567890,"u":"a&b"}`, `{"f":1.50}`, `{"f":1.50,"n":12345678901234567890,"u":"a&b"}`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := merge(annotated(tc.old), annotate(tc.policy, tc.value))
			require.NoError(t, err)
			assert.Equal(t, tc.want, got.Pod.Annotations["k"])
		})
	}
}

func TestMarksAreSortedByName(t *testing.T) {
	first, err := merge(&corev1.Pod{}, decor("z", 1, `{}`), decor("b", 2, `{}`))
	require.NoError(t, err)
	second, err := merge(first.Pod, decor("c", 0, `{}`))
	require.NoError(t, err)
	const stored = `[{"name":"b","revision":"b-1"},{"name":"c","revision":"c-1"},{"name":"z","revision":"z-1"}]`
	assert.Equal(t, map[string]string{"poddecoration.kusionstack.io/revisions": stored}, second.Pod.Annotations)
	assert.Equal(t, "z-1", second.Pod.Labels["poddecoration.kusionstack.io/pd-z"])
}

func TestMergeErrors(t *testing.T) {
	tests := map[string]struct {
		pod, template, want string
	}{
		"an invalid decoration":    {`{}`, `containers: [{name: s}]`, "spec.template.containers[0].image"},
		"a null item":              {`{}`, `metadata: [null]`, "spec.template.metadata[0]"},
		"a value that is not JSON": {`metadata: {annotations: {k: "{} x"}}`, `metadata: [{patchPolicy: MergePatchJson, annotations: {k: "{}"}}]`, "metadata.annotations[k]"},
		"an init container's name": {`spec: {initContainers: [{name: s}]}`, `containers: [{name: s, image: i}]`, "spec.containers[s]"},
		"a container's name":       {`spec: {containers: [{name: s}]}`, `initContainers: [{name: s, image: i}]`, "spec.initContainers[s]"},
		"leaving the selector":     {`metadata: {labels: {app: web}}`, `metadata: [{patchPolicy: Overwrite, labels: {app: db}}]`, "metadata.labels[app]"},
		"another revision on the pod": {
			`metadata: {annotations: {poddecoration.kusionstack.io/revisions: '[{"name":"d0","revision":"old"}]'}}`, `{}`, "undecorated pod",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := decoration.Merge(decoration.MergeInput{
				Target:      decoration.Target{Pod: parse[corev1.Pod](tc.pod), Selector: labels.SelectorFromSet(labels.Set{"app": "web"})},
				Decorations: inOrder(tc.template, `{}`),
			})
			var fault *decoration.Error
			require.ErrorAs(t, err, &fault)
			assert.Equal(t, "d0", fault.Decoration)
			assert.ErrorContains(t, err, tc.want)
		})
	}
	_, err := merge(nil)
	require.ErrorContains(t, err, "exactly one of Pod and Template")
	_, err = merge(&corev1.Pod{}, decor("d", 1, `{}`), decor("d", 2, `{}`))
	require.ErrorContains(t, err, "given twice")
	_, err = merge(&corev1.Pod{}, decoration.Decoration{Name: "d"})
	require.ErrorContains(t, err, "revision: Required")
}

func TestProvenance(t *testing.T) {
	pod := parse[corev1.Pod](`spec: {containers: [{name: app, image: own}]}`)
	got, err := merge(pod, inOrder(
		`{containers: [{name: s, image: a}], primaryContainers: [{image: a, volumeMounts: [{name: v, mountPath: /a}]}]}`,
		`primaryContainers: [{name: s, env: [{name: E}]}, {volumeMounts: [{name: v, mountPath: /b}]}]`,
		`containers: [{name: s, image: c}]`,
	)...)
	require.NoError(t, err)
	assert.Equal(t, []decoration.Change{
		{Field: "spec.containers[app].image", Decoration: "d0", Replaced: true},
		{Field: "spec.containers[app].volumeMounts[/a]", Decoration: "d0"},
		{Field: "spec.containers[s]", Decoration: "d0"},
		{Field: "spec.containers[s].env[E]", Decoration: "d1"},
		{Field: "spec.containers[app].volumeMounts[/b]", Decoration: "d1", Replaced: true, Displaced: []string{"d0"}},
		{Field: "spec.containers[s]", Decoration: "d2", Replaced: true, Displaced: []string{"d0", "d1"}},
	}, got.Changes)
}

func TestNotes(t *testing.T) {
	pod := parse[corev1.Pod](`{metadata: {labels: {own: v}}, spec: {containers: [{name: app}], affinity: ` + required(zoneA) + `}}`)
	const mount = `primaryContainers: [{volumeMounts: [{name: v, mountPath: /v}]}]`
	jsonPatch := func(text string) string {
		return `metadata: [{patchPolicy: MergePatchJson, annotations: {k: '` + text + `'}}]`
	}
	tests := map[string]struct {
		a, b string
		want []plan.Reason
	}{
		"a retained label":             {`metadata: [{labels: {own: x}}]`, `{}`, []plan.Reason{decoration.ReasonKept}},
		"a name that no container has": {`primaryContainers: [{name: typo}]`, `{}`, []plan.Reason{decoration.ReasonNoSuchContainer}},
		"a mount with no volume":       {mount, `{}`, []plan.Reason{decoration.ReasonNoSuchVolume}},
		"a volume that comes later":    {mount, `volumes: [{name: v}]`, nil},
		"a second node term":           {`affinity: {nodeSelectorTerms: [` + zoneB + `]}`, `{}`, []plan.Reason{decoration.ReasonPlacementWidened}},
		"equal weights that disagree":  {`runtimeClassName: a`, `runtimeClassName: b`, []plan.Reason{decoration.ReasonWeightClash}},
		"equal weights that agree":     {`runtimeClassName: a`, `runtimeClassName: a`, nil},
		"equal weights under Retain":   {`metadata: [{labels: {k: a}}]`, `metadata: [{labels: {k: b}}]`, []plan.Reason{decoration.ReasonKept, decoration.ReasonWeightClash}},
		"JSON patches side by side":    {jsonPatch(`{"a":1}`), jsonPatch(`{"b":1}`), nil},
		"JSON patches of one key":      {jsonPatch(`{"a":1}`), jsonPatch(`{"a":2}`), []plan.Reason{decoration.ReasonWeightClash}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := merge(pod, decor("a", 0, tc.a), decor("b", 0, tc.b))
			require.NoError(t, err)
			var reasons []plan.Reason
			for _, note := range got.Warnings {
				reasons = append(reasons, note.Reason)
			}
			assert.Equal(t, tc.want, reasons)
		})
	}
}

// scribble overwrites every string that can be reached from v.
func scribble(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		scribble(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				scribble(v.Field(i))
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case reflect.Map:
		v.Clear()
	case reflect.String:
		v.SetString("scribbled")
	default:
	}
}

func TestMergeIsPureIdempotentAndBlindToInputOrder(t *testing.T) {
	templates := append([]string{
		`affinity: {overrideAffinity: ` + required(zoneA) + `, nodeSelectorTerms: [` + zoneB + `]}`,
		`{runtimeClassName: kata, primaryContainers: [{image: i, env: [{name: E, valueFrom: {fieldRef: {fieldPath: p}}}]}]}`,
		`containers: [{name: app, image: i, args: [a]}]`,
	}, benchmarkTemplates...)
	for seed := range 100 {
		picks := rapid.SliceOfN(rapid.SampledFrom(templates), 1, 5).Example(seed)
		build := func() (list []decoration.Decoration) {
			for i, template := range picks {
				list = append(list, decor(fmt.Sprint("d", i), int32(len(template)%2), template))
			}
			return list
		}
		want, err := merge(benchmarkPod(), build()...)
		require.NoError(t, err)

		pod, decorations := benchmarkPod(), build()
		compiled, err := decoration.Compile(rapid.Permutation(decorations).Example(seed), decoration.Options{})
		require.NoError(t, err)
		for range 2 {
			got, err := compiled.Merge(decoration.Target{Pod: pod})
			require.NoError(t, err)
			require.Equal(t, want.Pod, got.Pod, "seed %d", seed)
			again, err := compiled.Merge(decoration.Target{Pod: got.Pod})
			require.NoError(t, err)
			require.Equal(t, want.Pod, again.Pod, "seed %d: a second merge", seed)
			scribble(reflect.ValueOf(got.Pod))
		}
		require.Equal(t, benchmarkPod(), pod, "seed %d", seed)
		require.Equal(t, build(), decorations, "seed %d", seed)
	}
}

func FuzzMergePatchJSON(f *testing.F) {
	f.Add(`{"a":{"b":1}}`, `{"a":{"b":null,"c":[1e9]}}`)
	f.Add(`[1] x`, `null`)
	f.Fuzz(func(t *testing.T, old, patch string) {
		once, err := merge(annotated(old), annotate(kusion.MergePatchJsonMetadata, patch))
		if err != nil || old == "" {
			return
		}
		twice, err := merge(annotated(once.Pod.Annotations["k"]), annotate(kusion.MergePatchJsonMetadata, patch))
		require.NoError(t, err)
		assert.Equal(t, once.Pod, twice.Pod)
	})
}
