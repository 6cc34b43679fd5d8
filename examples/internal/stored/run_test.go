package stored

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/examples/samples"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// scenario leads to a state that is kept as a golden file. Its folder has
// start.yaml, to load, and then-1.yaml and so on, to apply in order.
type scenario struct {
	name string
	// sample says that the folder is among the samples, and not in testdata/scenarios.
	sample bool
	// planner runs too, in the place of any default one of its name.
	planner plan.Planner
	// held and lifted set up the outside world, up to the golden state and after it.
	held, lifted func(*plantest.Options)
	// stopsAfter is how far the clock moves after the last file. Zero means until rest.
	stopsAfter time.Duration

	// effects lists all that is created, removed, restarted or called once
	// lift.yaml is applied to the golden state, and when.
	effects []string
	// ends holds some of the [state.fields] after that. An absent one is "".
	ends map[string]string
}

// everyScenario adds the samples to the table.
func everyScenario(t *testing.T) []scenario {
	t.Helper()
	starts, err := fs.Glob(samples.Files, "*/start.yaml")
	require.NoError(t, err)
	all := slices.Clone(scenarios)
	for _, start := range starts {
		all = append(all, scenario{name: path.Dir(start), sample: true})
	}
	return all
}

func (s scenario) files() fs.FS {
	if s.sample {
		return samples.Files
	}
	return os.DirFS("testdata/scenarios")
}

func (s scenario) options(world func(*plantest.Options)) plantest.Options {
	options := plantest.Options{Planners: engines.ForSnapshot(engines.Planners()), Kinds: engines.Kinds()}
	if s.planner != nil {
		if i := slices.IndexFunc(options.Planners, func(p plan.Planner) bool { return p.Info().Name == s.planner.Info().Name }); i >= 0 {
			options.Planners[i] = s.planner
		} else {
			options.Planners = append(options.Planners, s.planner)
		}
	}
	if world != nil {
		world(&options)
	}
	return options
}

// run returns what today's planners store, and the steps that they took.
func (s scenario) run(t *testing.T) (state, []plantest.Record) {
	t.Helper()
	files, err := fs.Glob(s.files(), s.name+"/then-*.yaml")
	require.NoError(t, err)
	files = slices.Insert(files, 0, s.name+"/start.yaml")
	cluster := plantest.New(s.options(s.held))
	var steps []plantest.Record
	for i, file := range files {
		require.NoError(t, cluster.Apply(s.manifests(t, file)...), file)
		var report plantest.Report
		if i == len(files)-1 && s.stopsAfter > 0 {
			report, err = cluster.Advance(t.Context(), s.stopsAfter)
		} else {
			report, err = cluster.Settle(t.Context())
		}
		require.NoError(t, err, file)
		steps = append(steps, report.Steps...)
	}
	return stateOf(t, cluster), steps
}

func (s scenario) manifests(t *testing.T, file string) (objects []plan.Object) {
	t.Helper()
	data, err := fs.ReadFile(s.files(), file)
	require.NoError(t, err)
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data))
	for {
		tree := &unstructured.Unstructured{}
		err := decoder.Decode(tree)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err, file)
		objects = append(objects, tree)
	}
}
