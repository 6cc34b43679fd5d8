package stored

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

var storeAs = flag.Int("store-as", 0, "first write what the planners store into testdata/format/`NUMBER`")

const formats = "testdata/format"

func goldenFile(format int, name string) string {
	return filepath.Join(formats, strconv.Itoa(format), name+".json")
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// newestFormat relies on the folders being numbered from 1.
func newestFormat(t *testing.T) int {
	t.Helper()
	folders, err := os.ReadDir(formats)
	require.NoError(t, err)
	return len(folders)
}

// eachGolden tests the files of these scenarios, in every format.
func eachGolden(t *testing.T, all []scenario, test func(t *testing.T, s scenario, format int, golden state)) {
	for _, s := range all {
		files, err := filepath.Glob(filepath.Join(formats, "*", s.name+".json"))
		require.NoError(t, err)
		assert.NotEmpty(t, files, "%s has no golden file", s.name)
		for _, file := range files {
			format, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			require.NoError(t, err)
			t.Run(fmt.Sprint(format, "/", s.name), func(t *testing.T) { test(t, s, format, readState(t, file)) })
		}
	}
}

// An upgrade must find nothing to do in what any earlier release stored, but for its
// migrations. So a released format's files are never rewritten: a new format gets a
// new folder.
func TestStoredStateNeedsNoStep(t *testing.T) {
	all := everyScenario(t)
	if *storeAs > 0 {
		for _, s := range all {
			today, _ := s.run(t)
			today.write(t, goldenFile(*storeAs, s.name))
		}
	}
	files, err := filepath.Glob(filepath.Join(formats, "*", "*.json"))
	require.NoError(t, err)
	for _, file := range files {
		known := slices.ContainsFunc(all, func(s scenario) bool { return s.name+".json" == filepath.Base(file) })
		assert.True(t, known, "%s has lost its scenario or sample", file)
	}
	eachGolden(t, all, func(t *testing.T, s scenario, format int, golden state) {
		cluster, steps := upgrade(t, s, golden)
		assert.Empty(t, effects(steps, golden.Now))
		changed := changes(golden, stateOf(t, cluster))
		for _, change := range changed {
			listed := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(change) }
			assert.True(t, slices.ContainsFunc(migrations[format], listed), "no migration changes %s", change)
		}
		if len(changed) > 0 {
			cluster.Restart()
			report, err := cluster.Advance(t.Context(), 0)
			require.NoError(t, err)
			steps = report.Steps
		}
		for _, record := range steps {
			// A write that the scenario refuses is tried again, behind fences that change nothing.
			if s.held == nil || record.Step.Before != record.Step.After {
				assert.Fail(t, "a step was planned", record.String())
			}
		}
	})
}

// A planner that ignores a record may well rest, and then do its work twice.
func TestStoredWorkGoesOn(t *testing.T) {
	eachGolden(t, scenarios, func(t *testing.T, s scenario, _ int, golden state) {
		options := s.options(s.lifted)
		options.StandIns = []plan.Planner{kubeletOfLoadedPods{}}
		for _, tree := range golden.Objects {
			// The scheduler binds no pod that came with a status.
			if phase, _, _ := unstructured.NestedString(tree.Object, "status", "phase"); tree.GetKind() == "Pod" && phase != "Running" {
				delete(tree.Object, "status")
			}
		}
		cluster := golden.open(t, options)
		require.NoError(t, cluster.Apply(s.manifests(t, s.name+"/lift.yaml")...))
		report, err := cluster.Settle(t.Context())
		require.NoError(t, err)

		assert.Empty(t, report.Waiting)
		assert.ElementsMatch(t, s.effects, effects(report.Steps, golden.Now))
		fields := stateOf(t, cluster).fields()
		for field, want := range s.ends {
			assert.Equal(t, want, fields[field], field)
		}
	})
}

// kubeletOfLoadedPods runs the pods that came with a status, which the built-in one leaves alone.
type kubeletOfLoadedPods struct{ plantest.Kubelet }

func (k kubeletOfLoadedPods) Info() plan.Info {
	info := k.Kubelet.Info()
	info.Name += "-of-loaded-pods"
	return info
}

// effects words the steps that do more than keep records.
func effects(steps []plantest.Record, since time.Time) (lines []string) {
	for _, record := range steps {
		step, after := record.Step, record.Time.Sub(since)
		was, _ := step.Before.(*corev1.Pod)
		is, _ := step.After.(*corev1.Pod)
		switch {
		case step.Verb == plan.Invoke:
			lines = append(lines, fmt.Sprintf("%s: %s %s", after, step.Call.Method, step.Call.URL))
		case step.Before == nil || step.After == nil:
			lines = append(lines, fmt.Sprintf("%s: %s %s", after, step.Verb, step.Ref))
		case was != nil && !slices.EqualFunc(was.Spec.Containers, is.Spec.Containers, func(a, b corev1.Container) bool { return a.Image == b.Image }):
			lines = append(lines, fmt.Sprintf("%s: restart %s", after, step.Ref))
		}
	}
	return lines
}

// Planners adopt revisions and objects by their content, so only this test sees a
// changed hash. Fields may be added. The samples are left out, to stay free to change.
func TestStoredFieldsAreStillWritten(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			today, _ := s.run(t)
			migrated, _ := upgrade(t, s, readState(t, goldenFile(newestFormat(t), s.name)))
			got, want := today.fields(), stateOf(t, migrated).fields()
			for _, field := range slices.Sorted(maps.Keys(want)) {
				if got[field] != want[field] && !countsWrites.MatchString(field) {
					t.Errorf("%s is %q, and was %q", field, got[field], want[field])
				}
			}
		})
	}
}
