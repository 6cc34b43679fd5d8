package main

import (
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
)

// No admission webhook is assumed, so a planner may meet anything that decodes.
// An error is a fair answer; a panic is not.

// rounds returns how often a random test repeats.
func rounds(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func skipIfShort(t testing.TB) {
	if testing.Short() {
		t.Skip("it runs every sample first")
	}
}

// mutate changes one random field of a tree, to a value that its type allows.
func mutate(random *rand.Rand, value any) any {
	pick := func(choices ...any) any { return choices[random.IntN(len(choices))] }
	switch value := value.(type) {
	case map[string]any:
		if keys := slices.Sorted(maps.Keys(value)); len(keys) > 0 {
			if key := keys[random.IntN(len(keys))]; random.IntN(6) == 0 {
				delete(value, key)
			} else {
				value[key] = mutate(random, value[key])
			}
		}
		return value
	case []any:
		if len(value) == 0 || random.IntN(6) == 0 {
			return pick([]any{}, append(value, nil), append(value, value...))
		}
		i := random.IntN(len(value))
		value[i] = mutate(random, value[i])
		return value
	case string:
		return pick("", "0", "-1", "{", "null", "[null]", "a/b", value+value)
	case int64:
		return pick(int64(0), int64(-1), value+1, int64(math.MaxInt32))
	case bool:
		return !value
	}
	return value
}

func TestNoPlannerPanicsOnCorruptObjects(t *testing.T) {
	all := sampleMoments(t)
	mutationsPerPlanner := rounds(300, 20)
	for _, planner := range engines.Planners() {
		name := planner.Info().Name
		t.Run(name, func(t *testing.T) {
			moments := slices.DeleteFunc(slices.Clone(all), func(m moment) bool { return m.planner.Info().Name != name })
			require.NotEmpty(t, moments, "no sample gives this planner work")
			planned := 0
			for seed := range uint64(mutationsPerPlanner) {
				random := rand.New(rand.NewPCG(seed, 0))
				m := moments[random.IntN(len(moments))]
				for range 1 + random.IntN(3) {
					m = m.edited(t, random.Uint(), func(tree *unstructured.Unstructured) { mutate(random, tree.Object) })
				}
				require.NotPanics(t, func() {
					if _, err := m.plan(t); err == nil {
						planned++
					}
				}, "seed %d", seed)
			}
			assert.Greater(t, planned, mutationsPerPlanner/2, "most corrupt objects get past decoding")
		})
	}
}

func TestNoPlannerPanicsOnRandomObjects(t *testing.T) {
	for _, planner := range engines.Planners() {
		info := planner.Info()
		t.Run(info.Name, func(t *testing.T) {
			for seed := range int64(rounds(6, 1)) {
				m := moment{planner: planner, kinds: info.Kinds()}
				for _, kind := range m.kinds {
					if kind.New == nil || isTree(kind.New()) {
						continue
					}
					obj := apitest.Random(kind, seed)
					obj.SetName("random")
					obj.SetNamespace("shop")
					if kind.ClusterScoped {
						obj.SetNamespace("")
					}
					m.seen = append(m.seen, seenObject{gvk: kind.GVK, object: obj})
				}
				require.NotEmpty(t, m.seen)
				for _, seen := range m.seen {
					if slices.ContainsFunc(info.For, func(kind plan.KindInfo) bool { return kind.GVK == seen.gvk }) {
						m.request.Ref = info.RequestFor(plan.Ref{GVK: seen.gvk, Namespace: seen.object.GetNamespace(), Name: "random"})
						require.NotPanics(t, func() { _, _ = m.plan(t) }, "seed %d", seed)
					}
				}
			}
		})
	}
}

func isTree(obj plan.Object) bool {
	_, tree := obj.(*unstructured.Unstructured)
	return tree
}

// textsOf returns a setter for each text in a tree.
func textsOf(value any, set func(any)) (setters []func(any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range sets.List(sets.KeySet(value)) {
			setters = append(setters, textsOf(value[key], func(to any) { value[key] = to })...)
		}
	case []any:
		for i := range value {
			setters = append(setters, textsOf(value[i], func(to any) { value[i] = to })...)
		}
	case string:
		setters = append(setters, set)
	}
	return setters
}

// FuzzTextFields puts a text into any one field that a planner read.
func FuzzTextFields(f *testing.F) {
	skipIfShort(f)
	moments := sampleMoments(f)
	for i, text := range []string{"", "50%", "-1", "1h", "a*b", "a.b[0]", "/a/-", "web@v1", "a:1@sha256:0", `{"a":[null]}`, "output: {}"} {
		f.Add(uint(i*37), uint(i), uint(i*5), text)
	}
	f.Fuzz(func(t *testing.T, when, object, field uint, text string) {
		m := moments[when%uint(len(moments))].edited(t, object, func(tree *unstructured.Unstructured) {
			texts := textsOf(tree.Object, nil)
			texts[field%uint(len(texts))](text)
		})
		m.requireRepeatable(t)
	})
}

// keysInSource returns the label and annotation keys that the module spells out.
func keysInSource(t testing.TB) []string {
	qualified := regexp.MustCompile(`= "([a-z0-9.-]+\.[a-z]+/[\w.-]+)"`)
	keys, module := sets.New[string](), os.DirFS("../..")
	require.NoError(t, fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if path == ".bin" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(module, path)
		for _, found := range qualified.FindAllSubmatch(source, -1) {
			keys.Insert(string(found[1]))
		}
		return err
	}))
	require.Contains(t, keys, "pod.kusionstack.io/available-conditions")
	return sets.List(keys)
}

// FuzzRecords puts a text under a key that planners parse, as an annotation and as a label.
func FuzzRecords(f *testing.F) {
	skipIfShort(f)
	moments, keys := sampleMoments(f), sets.New(keysInSource(f)...)
	// Some keys are computed.
	for _, m := range moments {
		for _, seen := range m.seen {
			keys = keys.Union(sets.KeySet(labels.Merge(seen.object.GetAnnotations(), seen.object.GetLabels())))
		}
	}
	sorted := sets.List(keys)
	for key := range uint(len(sorted)) {
		for i, text := range []string{"null", "[null]", `{"a":null}`, "-1"} {
			f.Add(key*31+uint(i)*101, uint(i), key, text)
		}
	}
	f.Fuzz(func(t *testing.T, when, object, key uint, text string) {
		m := moments[when%uint(len(moments))].edited(t, object, func(tree *unstructured.Unstructured) {
			entry := map[string]string{sorted[key%uint(len(sorted))]: text}
			tree.SetAnnotations(labels.Merge(tree.GetAnnotations(), entry))
			tree.SetLabels(labels.Merge(tree.GetLabels(), entry))
		})
		m.requireRepeatable(t)
	})
}
