package stored

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
)

func TestStoredScenariosRunEveryPlanner(t *testing.T) {
	wrote := sets.New[string]()
	for _, s := range scenarios {
		_, steps := s.run(t)
		for _, record := range steps {
			if record.Step.After != nil {
				wrote.Insert(record.Planner)
			}
		}
	}
	for _, planner := range engines.Planners() {
		assert.Contains(t, sets.List(wrote), planner.Info().Name, "add a scenario in which it writes")
	}
}

// otherRows stands for the rows of docs/stored.md that name no kubeplan.io key. Each
// pattern is matched against "FIELD=VALUE".
var otherRows = []string{
	`^CollaSet .*\.status\.terminatingReplicas=1`,
	`^Database .*\.rollout\.leaving=`,
	`^Database .*\.rollout\.progress\.soakTime=`,
	`^PodDisruptionBudget \S+-drain `,
	`^ResourceContext .*\.PodName=`,
	`^CollaSet .*\.status\.selector=`,
	`^ResourceContext .*\.PodUnseen=true`,
	`^ResourceContext .*\.RefusedUpdate=`,
	`^ResourceContext .*\.RefusalMessage=`,
	`^ControllerRevision .*\.clearsAffinity=true`,
	`^OperationJob .*\.extraInfo\.PodUID=`,
	`^PodTransitionRule .*\.arrivalTime=`,
	`^PodTransitionRule .*\.message=call failed: `,
	`^Pod .*last-pod-status=.*lastImage`,
	`^Application .*\.attempts=`,
	`^Application .*\.nextAttemptTime=`,
	`^Application .*\.resumed=true`,
	`^Application .*\.pauseTime=`,
	`^Secret \S+-secrets \.data\.steps=`,
	`^ConfigMap \S+-context \.data\.appliedComponents=.*"referred".*"replicaKeys"`,
	`^ConfigMap shop/shard-a `,
	`^Application .*\.pausedSeconds=`,
	`^Application .*\.resumeTime=`,
	`^ConfigMap \S+-context \.data\.appliedComponents=`,
	`^Pod .*\.controller-revision-hash=\w+-\w+$`,
	`^Pod .*\.poddecoration\.kusionstack\.io/pd-\w+=\w+-\w+$`,
	`^PersistentVolumeClaim .*template-hash=`,
	`^Pod .*\.podopslifecycle\.kusionstack\.io/0x\w+=`,
	`^Pod .*\.operation-job\.kubeplan\.io/0x\w+=`,
	`^Pod .*\.detail\.podtransitionrule\.kusionstack\.io/0x\w+=`,
	`^DefinitionRevision .*\.labels\..*=0x\w+$`,
	`^Pod .*/pod-delete=`,
	`^Pod .*/node-drain=`,
	`^Job \S+[0-9a-f]{10} `,
	`^NodeOperation \S+[0-9a-f]{10} `,
	`^NodeRemediation \S+[0-9a-f]{10} `,
	`^ConfigMap kube-system/kubeplan-reservations \.data\.reservations.*lastGrant`,
	`^ResourceBinding \S{200,}[0-9a-f]{8} `,
	`^PropagationBinding \S{200,}[0-9a-f]{8} `,
	`^Work \S{200,}[0-9a-f]{8} `,
	`^PropagationWork .*/created-by=\S{50,}[0-9a-f]{8}$`,
	`^Deployment \S+-ls-[0-9a-f]{8} .*\.operator=NotIn`,
	`^Application .*\.steps\[0\]\.id=`,
	`^Application .*\.latestRevision\.revisionHash=`,
	`^ControllerRevision .*component-revision-hash=`,
	`^ConfigMap shop/db-notes-\w+ `,
	`^ConfigMap .*\.trait\.oam\.dev/resource=[0-9a-f]{10}$`,
	`^Application .*\.targetGeneration=`,
	`^Application .*\.lastAppliedPodTemplateIdentifier=`,
	`^DefinitionRevision .*\.revisionHash=`,
}

func TestStoredFilesHoldAllThatIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/stored.md")
	require.NoError(t, err)
	keys := regexp.MustCompile("`(kubeplan\\.io/[a-z-]+|[a-z-]+\\.kubeplan\\.io/)").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, keys)
	patterns := slices.Clone(otherRows)
	for _, key := range keys {
		pattern := `\.metadata\.(labels|annotations)\.` + regexp.QuoteMeta(key[1])
		if !strings.HasSuffix(pattern, "/") {
			pattern += `=|\.metadata\.finalizers\[\d+\]=` + regexp.QuoteMeta(key[1]) + "$"
		}
		patterns = append(patterns, pattern)
	}

	var lines []string
	for _, s := range scenarios {
		migrated, _ := upgrade(t, s, readState(t, goldenFile(newestFormat(t), s.name)))
		for field, value := range stateOf(t, migrated).fields() {
			lines = append(lines, field+"="+value)
		}
	}
	for _, pattern := range patterns {
		assert.True(t, slices.ContainsFunc(lines, regexp.MustCompile(pattern).MatchString), "no golden file holds %s: add a scenario", pattern)
	}
}
