package apply_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
)

const record = threeway.Record("example.com/last")

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("# flow style\n{"+text+"}"), &obj.Object))
	return obj
}

func thing(t *testing.T, metadata, rest string) *unstructured.Unstructured {
	return object(t, "apiVersion: example.com/v1, kind: Thing, metadata: {namespace: shop, name: a, "+metadata+"}, "+rest)
}

func decide(t *testing.T, in apply.Input) apply.Result {
	t.Helper()
	manifest, live := in.Manifest.DeepCopy(), in.Live.DeepCopy()
	result, err := apply.Decide(in)
	require.NoError(t, err)
	require.Equal(t, manifest, in.Manifest, "the input is unchanged")
	require.Equal(t, live, in.Live, "the input is unchanged")
	return result
}

func written(result apply.Result) *unstructured.Unstructured {
	return result.Step.After.(*unstructured.Unstructured).DeepCopy()
}

func TestDecide(t *testing.T) {
	one, two := thing(t, "", "spec: {a: 1}"), thing(t, "", "spec: {a: 2}")
	deleted := thing(t, "deletionTimestamp: '2026-01-01T00:00:00Z'", "")
	tests := map[string]struct {
		in   apply.Input
		want apply.Outcome
		verb plan.Verb
	}{
		"a missing object":                {apply.Input{}, apply.Create, plan.Create},
		"nothing differs":                 {apply.Input{Live: one, Claim: apply.Owned, Last: one.Object}, apply.InSync, ""},
		"a new manifest":                  {apply.Input{Live: two, Claim: apply.Owned, Last: two.Object}, apply.Update, plan.Patch},
		"one that the owner knows is new": {apply.Input{Live: two, Claim: apply.Owned, Last: one.Object, Changed: true}, apply.Update, plan.Patch},
		"drift":                           {apply.Input{Live: two, Claim: apply.Owned, Last: one.Object}, apply.Repair, plan.Patch},
		"drift that may stay":             {apply.Input{Live: two, Claim: apply.Owned, Last: one.Object, Mode: threeway.ChangesOnly}, apply.InSync, ""},
		"an adoptable object":             {apply.Input{Live: two, Claim: apply.Adoptable}, apply.Adopt, plan.Patch},
		"no claim is no right":            {apply.Input{Live: two}, apply.NotOwned, ""},
		"our object is being deleted":     {apply.Input{Live: deleted, Claim: apply.Owned}, apply.Terminating, ""},
		"another's needs no one's action": {apply.Input{Live: deleted}, apply.Terminating, ""},
		"too large for its record":        {apply.Input{Manifest: thing(t, "", "spec: "+strings.Repeat("x", 256<<10)), Record: record}, apply.TooLarge, ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			if tc.in.Manifest == nil {
				tc.in.Manifest = one
			}
			tc.in.Cluster = "east"
			result := decide(t, tc.in)
			assert.Equal(t, tc.want, result.Outcome)
			if tc.verb == "" {
				assert.Nil(t, result.Step)
				return
			}
			assert.Equal(t, tc.verb, result.Step.Verb)
			assert.Equal(t, "Thing shop/a in cluster east", result.Step.Ref.String())
			assert.Equal(t, one.Object["spec"], written(result).Object["spec"])
		})
	}
}

func TestWhatOnlyAServerSetsIsNotCreated(t *testing.T) {
	exported := thing(t, "uid: a, resourceVersion: '7', generation: 3, managedFields: [{manager: kubectl}]", "status: {a: b}")
	assert.Equal(t, thing(t, "", ""), written(decide(t, apply.Input{Manifest: exported})))
}

func TestKindsOfOneNameHaveTheirOwnLanes(t *testing.T) {
	other := thing(t, "", "")
	other.SetAPIVersion("example.org/v1")
	assert.NotEqual(t, apply.Delete("", thing(t, "", "")).Lane, apply.Delete("", other).Lane)
}

func TestLettingGo(t *testing.T) {
	assert.Equal(t, plan.Delete, apply.Delete("", thing(t, "", "")).Verb)
	assert.Nil(t, apply.Delete("", thing(t, "deletionTimestamp: '2026-01-01T00:00:00Z'", "")))

	step := apply.Release("", thing(t, "labels: {ours: a, app: b}, annotations: {ours: a, note: b}", ""), apply.Marks{Labels: []string{"ours"}, Annotations: []string{"ours"}})
	assert.Equal(t, thing(t, "labels: {app: b}, annotations: {note: b}", ""), step.After)
}
