package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

var storeAs = flag.String("store-as", "", "write what the planners store for each sample into testdata/stored/`FORMAT`")

// stored is what the planners left in a cluster and its members, at rest.
type stored struct {
	Now     time.Time                               `json:"now"`
	Objects []*unstructured.Unstructured            `json:"objects"`
	Members map[string][]*unstructured.Unstructured `json:"members,omitempty"`
}

func storeSample(t *testing.T, name, folder string) {
	o := options{changes: []change{{kind: load}}, now: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)}
	require.NoError(t, o.useSample(name))
	result, err := simulate(t.Context(), o, nil, &progress{})
	require.NoError(t, err)
	treesOf := func(cluster string) (trees []*unstructured.Unstructured) {
		for _, obj := range result.cluster.Objects(cluster) {
			tree, err := plan.Unstructured(obj.GetObjectKind().GroupVersionKind()).From(obj)
			require.NoError(t, err)
			trees = append(trees, tree)
		}
		return trees
	}
	state := stored{Now: result.cluster.Now(), Objects: treesOf(""), Members: map[string][]*unstructured.Unstructured{}}
	for _, obj := range state.Objects {
		if objects := treesOf(obj.GetName()); len(objects) > 0 {
			state.Members[obj.GetName()] = objects
		}
	}
	data, err := json.MarshalIndent(state, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, name+".json"), append(data, '\n'), 0o644))
}

// An upgrade must find nothing to do in what any earlier release stored. So a
// released format's files are never rewritten: a new format gets a new folder.
func TestStoredStateNeedsNoStep(t *testing.T) {
	if *storeAs != "" {
		for _, name := range sampleNames() {
			storeSample(t, name, filepath.Join("testdata", "stored", *storeAs))
		}
	}
	files, err := filepath.Glob(filepath.Join("testdata", "stored", "*", "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			var state stored
			require.NoError(t, json.Unmarshal(data, &state))
			cluster := plantest.New(plantest.Options{Planners: engines.Planners(), Kinds: engines.Kinds(), Now: state.Now.Add(time.Second)})
			loadInto := func(member string, trees []*unstructured.Unstructured) {
				objects := make([]plan.Object, len(trees))
				for i, tree := range trees {
					objects[i] = tree
				}
				require.NoError(t, cluster.LoadInto(member, objects...))
			}
			loadInto("", state.Objects)
			for member, trees := range state.Members {
				loadInto(member, trees)
			}
			report, err := cluster.Advance(t.Context(), 0)
			require.NoError(t, err)
			for _, record := range report.Steps {
				assert.Fail(t, "a step was planned", record.String())
			}
		})
	}
}
