package threeway_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
)

func tree(t *testing.T, text string) map[string]any {
	t.Helper()
	if text == "" {
		return nil
	}
	var fields map[string]any
	require.NoError(t, yaml.Unmarshal([]byte("# flow style\n{"+text+"}"), &fields))
	return fields
}

func TestMerge(t *testing.T) {
	const same = "=" // as last: the manifest has not changed
	tests := map[string]struct {
		mode                 threeway.Mode
		last, manifest, live string
		want                 string // empty: no change
	}{
		"an outside edit is undone":          {last: same, manifest: `spec: {a: 1}`, live: `spec: {a: 2, b: 3}`, want: `spec: {a: 1, b: 3}`},
		"or stays, if only changes count":    {mode: threeway.ChangesOnly, last: `spec: {a: 1, b: 1}`, manifest: `spec: {a: 1, b: 2}`, live: `spec: {a: 9, b: 1}`, want: `spec: {a: 9, b: 2}`},
		"with no record all is a change":     {mode: threeway.ChangesOnly, manifest: `spec: {a: 1}`, live: `spec: {a: 9, b: 1}`, want: `spec: {a: 1, b: 1}`},
		"a changed list is replaced whole":   {mode: threeway.ChangesOnly, last: `l: [{name: a}]`, manifest: `l: [{name: b}]`, live: `l: [{name: a}, {name: x}]`, want: `l: [{name: b}]`},
		"a dropped field takes its defaults": {last: `spec: {probe: {path: /}}`, manifest: `spec: {}`, live: `spec: {probe: {path: /, period: 10}, b: 1}`, want: `spec: {b: 1}`},
		"dropped labels leave others' alone": {last: `metadata: {labels: {a: b}}`, manifest: `metadata: {}`, live: `metadata: {labels: {a: b, c: d}}`, want: `metadata: {labels: {c: d}}`},
		"so do dropped finalizers":           {last: `metadata: {finalizers: [a]}`, manifest: `metadata: {}`, live: `metadata: {finalizers: [a, b]}`, want: `metadata: {finalizers: [b]}`},
		"status and server metadata":         {manifest: `status: {a: 1}, metadata: {uid: a, creationTimestamp: null}`, live: `status: {a: 2}, metadata: {uid: b}`},
		"defaults inside list items":         {last: same, manifest: `ports: [{port: 80, targetPort: 0}]`, live: `ports: [{port: 80, targetPort: 80, protocol: TCP}]`},
		"an injected item":                   {last: same, manifest: `l: [{name: a}]`, live: `l: [{name: x}, {name: a}]`},
		"an injected item outlives an edit":  {last: `l: [{name: a, v: 1}, {name: b}]`, manifest: `l: [{name: a, v: 2}]`, live: `l: [{name: x}, {name: a, v: 1, d: 1}, {name: b}]`, want: `l: [{name: x}, {name: a, v: 2, d: 1}]`},
		"a list taken over is ours alone":    {manifest: `l: [{name: a}]`, live: `l: [{name: x}]`, want: `l: [{name: a}]`},
		"order is restored":                  {last: same, manifest: `l: [{name: a}, {name: b}]`, live: `l: [{name: b}, {name: a}]`, want: `l: [{name: a}, {name: b}]`},
		"an extra argument is drift":         {last: same, manifest: `args: [a]`, live: `args: [a, b]`, want: `args: [a]`},
		"a field dropped from an item":       {last: `l: [{a: 1, b: 1}]`, manifest: `l: [{a: 1}]`, live: `l: [{a: 1, b: 1}]`, want: `l: [{a: 1}]`},
		"appended tolerations":               {last: same, manifest: `tolerations: [{key: a}]`, live: `tolerations: [{key: a}, {key: not-ready}]`},
		"respelt quantities":                 {last: same, manifest: `limits: {cpu: 0.5, memory: 2048Mi, gpu: 2}`, live: `limits: {cpu: 500m, memory: 2Gi, gpu: "2"}`},
		"other text is no quantity":          {last: same, manifest: `data: {v: "1.0"}`, live: `data: {v: "1"}`, want: `data: {v: "1.0"}`},
		"metadata drops its zeros":           {last: same, manifest: `apiVersion: a.io/v1, metadata: {labels: {}, generateName: ""}`, live: `metadata: {}`},
		"a new zero is written":              {last: `spec: {}`, manifest: `spec: {suspend: false}`, live: `spec: {}`, want: `spec: {suspend: false}`},
		"a custom kind keeps its zeros":      {last: same, manifest: `apiVersion: a.io/v1, spec: {open: false}`, live: `spec: {}`, want: `spec: {open: false}`},
		"stringData is stored as data":       {last: same, manifest: `apiVersion: v1, kind: Secret, stringData: {a: b}`, live: `data: {a: Yg==}`},
		"a new strategy drops the old one":   {manifest: `strategy: {type: Recreate}`, live: `strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}`, want: `strategy: {type: Recreate}`},
		"a variable has one source":          {last: same, manifest: `env: [{name: a, value: b}]`, live: `env: [{name: a, valueFrom: {}}]`, want: `env: [{name: a, value: b}]`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			if tc.last == same {
				tc.last = tc.manifest
			}
			last, manifest, live := tree(t, tc.last), tree(t, tc.manifest), tree(t, tc.live)
			merged, changed := threeway.Merge(tc.mode, last, manifest, live)
			assert.Equal(t, tc.want != "", changed)
			assert.Equal(t, tree(t, cmp.Or(tc.want, tc.live)), merged)
			assert.Equal(t, tree(t, tc.live), live)
			assert.Equal(t, tree(t, tc.manifest), manifest)

			_, changed = threeway.Merge(tc.mode, manifest, manifest, merged)
			assert.False(t, changed, "a second merge")
		})
	}
}

func TestZeros(t *testing.T) {
	const (
		pod    = "apiVersion: v1, kind: Pod, "
		policy = "apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, "
	)
	tests := map[string]struct {
		kind, manifest, live string
		restored             bool
	}{
		"a retry limit":       {"apiVersion: batch/v1, kind: CronJob, ", `spec: {jobTemplate: {spec: {backoffLimit: 0}}}`, `spec: {jobTemplate: {spec: {}}}`, true},
		"a budget":            {"apiVersion: policy/v1, kind: PodDisruptionBudget, ", `spec: {maxUnavailable: 0}`, `spec: {}`, true},
		"every namespace":     {policy, `spec: {ingress: [{from: [{namespaceSelector: {}, podSelector: {}}]}]}`, `spec: {ingress: [{from: [{podSelector: {}}]}]}`, true},
		"no grace":            {pod, `spec: {terminationGracePeriodSeconds: 0}`, `spec: {}`, true},
		"not privileged":      {pod, `spec: {containers: [{name: a, securityContext: {privileged: false}}]}`, `spec: {containers: [{name: a, securityContext: {}}]}`, true},
		"an inlined source":   {pod, `spec: {volumes: [{name: a, emptyDir: {}}]}`, `spec: {volumes: [{name: a}]}`, true},
		"an empty label":      {pod, `metadata: {labels: {a: ""}}`, `metadata: {labels: {}}`, true},
		"a CRD under k8s.io":  {"apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, ", `spec: {weight: 0}`, `spec: {}`, true},
		"a plain zero, unset": {pod, `spec: {hostNetwork: false}`, `spec: {hostNetwork: true}`, true},
		"plain zeros":         {pod, `spec: {hostNetwork: false, hostname: "", nodeSelector: {}, volumes: []}`, `spec: {}`, false},
		"in a list":           {pod, `spec: {containers: [{name: a, tty: false, args: []}]}`, `spec: {containers: [{name: a}]}`, false},
		"in another group":    {"apiVersion: rbac.authorization.k8s.io/v1, kind: Role, ", `rules: [{verbs: [get], resourceNames: []}]`, `rules: [{verbs: [get]}]`, false},
		"in a map of types": {
			"apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, ",
			`spec: {versions: [{schema: {openAPIV3Schema: {properties: {a: {nullable: false}}}}}]}`, `spec: {versions: [{schema: {openAPIV3Schema: {properties: {a: {}}}}}]}`, false,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			manifest := tree(t, tc.kind+tc.manifest)
			merged, changed := threeway.Merge(threeway.Restore, manifest, manifest, tree(t, tc.kind+tc.live))
			assert.Equal(t, tc.restored, changed)
			if tc.restored {
				assert.Equal(t, manifest, merged)
			}
		})
	}
}

func TestRecord(t *testing.T) {
	const record = threeway.Record("example.com/last")
	object := func(text string) *unstructured.Unstructured { return &unstructured.Unstructured{Object: tree(t, text)} }
	first := object(`metadata: {name: a}, data: {a: b, c: d}`)
	live, err := record.Stamp(first)
	require.NoError(t, err)
	assert.Empty(t, first.GetAnnotations())
	assert.Equal(t, first.Object, record.Last(live))

	for _, mode := range []threeway.Mode{threeway.Restore, threeway.ChangesOnly} {
		respelt := live.DeepCopy()
		respelt.SetAnnotations(map[string]string{string(record): live.GetAnnotations()[string(record)] + "\n"})
		_, changed, err := record.Apply(mode, first, respelt)
		require.NoError(t, err)
		assert.False(t, changed)

		second := object(`metadata: {name: a}, data: {a: b}`)
		after, changed, err := record.Apply(mode, second, live)
		require.NoError(t, err)
		assert.True(t, changed)
		assert.Equal(t, second.Object["data"], after.Object["data"])
		assert.Equal(t, second.Object, record.Last(after))
	}

	_, err = record.Stamp(object(`data: {a: ` + strings.Repeat("x", 256<<10) + `}`))
	assert.ErrorIs(t, err, threeway.ErrTooLarge)
}
