package stored

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan/plantest"
)

// migrations lists, by format, all that an upgrade changes in it. Each pattern is matched
// against "FIELD=NEW VALUE", where a field that is removed has no value.
var migrations = map[int][]string{
	1: {
		`^PodDecoration \S+ \.metadata\.annotations\.kubeplan\.io/partition-counts=updated$`,
		`^Cluster \S+ \.spec\.taints\[\d+\]\.timeAdded=\S+$`,
		`^\w*Binding \S+ \.metadata\.annotations\.kubeplan\.io/template=\w+/\S+$`,
		`^PropagationBinding \S+ \.metadata\.ownerReferences\[1\]\.\w+=\S+$`,
		`^CollaSet \S+ \.status\.selector=\S+$`,
		`^CollaSet \S+ \.status\.conditions\[1\]\.(status=False|reason=UpdateFailed|message=pod \S+ is not Ready: .+|lastTransitionTime=\S+)$`,
		`^PersistentVolumeClaim \S+ \.metadata\.ownerReferences\[0\]\.\w+=$`,
		`^PersistentVolumeClaim \S+ \.metadata\.annotations\.kubeplan\.io/collaset=\S+$`,
	},
}

// countsWrites matches the fields that any write moves.
var countsWrites = regexp.MustCompile(`\.(resourceVersion|generation|\w+ObservedGeneration|observedGeneration)$`)

// upgrade runs today's planners on a golden state, with the world held as it was.
func upgrade(t *testing.T, s scenario, golden state) (*plantest.Cluster, []plantest.Record) {
	t.Helper()
	options := s.options(s.held)
	// These would add to the world what the golden files lack: conditions, revisions and volumes.
	options.Without = append(options.Without, plantest.DeploymentController, plantest.StatefulSetController, plantest.VolumeController)
	cluster := golden.open(t, options)
	report, err := cluster.Advance(t.Context(), 0)
	require.NoError(t, err)
	return cluster, report.Steps
}

// changes returns "FIELD=NEW VALUE" for each field that differs.
func changes(before, after state) (lines []string) {
	was, is := before.fields(), after.fields()
	for _, field := range sets.List(sets.KeySet(was).Union(sets.KeySet(is))) {
		if was[field] != is[field] && !countsWrites.MatchString(field) {
			lines = append(lines, field+"="+is[field])
		}
	}
	return lines
}

func TestEveryMigrationIsNeeded(t *testing.T) {
	for _, format := range slices.Sorted(maps.Keys(migrations)) {
		var changed []string
		for _, s := range everyScenario(t) {
			if file := goldenFile(format, s.name); exists(file) {
				golden := readState(t, file)
				cluster, _ := upgrade(t, s, golden)
				changed = append(changed, changes(golden, stateOf(t, cluster))...)
			}
		}
		for _, pattern := range migrations[format] {
			assert.True(t, slices.ContainsFunc(changed, regexp.MustCompile(pattern).MatchString), "format %d: no golden file shows %s", format, pattern)
		}
	}
}
