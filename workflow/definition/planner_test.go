package definition_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	oamv1alpha2 "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

func object(t *testing.T, kind, name, fields string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: core.oam.dev/v1beta1, kind: "+kind+", "+fields+"}"), obj))
	obj.SetName(name)
	obj.SetNamespace("shop")
	return obj
}

func web(t *testing.T, template string) *unstructured.Unstructured {
	return object(t, "ComponentDefinition", "web", "spec: {schematic: {cue: {template: '"+template+"'}}}")
}

func newCluster(planner definition.Planner) *plantest.Cluster {
	return plantest.New(plantest.Options{Planners: []plan.Planner{planner}, Kinds: oamv1alpha2.Kinds()})
}

func apply(t *testing.T, c *plantest.Cluster, objects ...plan.Object) plantest.Report {
	t.Helper()
	require.NoError(t, c.Apply(objects...))
	report, err := c.Settle(t.Context())
	require.NoError(t, err)
	return report
}

func revisions(c *plantest.Cluster) (names []string) {
	for _, revision := range plantest.List(c, oam.DefinitionRevisionKind, plan.Query{}) {
		names = append(names, revision.Name)
	}
	return names
}

func latest(c *plantest.Cluster) *oam.Revision {
	return plantest.Get(c, oam.ComponentDefinitionKind, "shop", "web").Status.LatestRevision
}

func TestNumbersOnlyGrow(t *testing.T) {
	c := newCluster(definition.Planner{})
	for _, template := range []string{"a: 1", "a: 2", "a: 2", "a: 1"} {
		apply(t, c, web(t, template))
	}
	assert.Equal(t, []string{"web-v1", "web-v2", "web-v3"}, revisions(c))
	// The hash is stored in clusters, and may never change.
	assert.Equal(t, &oam.Revision{Name: "web-v3", Revision: 3, RevisionHash: "8d0e4b6c865dc4e7"}, latest(c))
	assert.Equal(t, "a: 2", plantest.Get(c, oam.DefinitionRevisionKind, "shop", "web-v2").Spec.ComponentDefinition.Spec.Schematic.CUE.Template)
	assert.Empty(t, apply(t, c, object(t, "ComponentDefinition", "web", "metadata: {labels: {a: b}}")).Steps, "labels make no revision")

	require.NoError(t, c.Delete(object(t, "DefinitionRevision", "web-v3", "spec: {}")))
	apply(t, c)
	assert.Equal(t, []string{"web-v1", "web-v2", "web-v3"}, revisions(c), "the latest comes back")
}

func TestKindsThatShareAName(t *testing.T) {
	c := newCluster(definition.Planner{})
	apply(t, c, web(t, ""), object(t, "TraitDefinition", "web", "spec: {}"), object(t, "PolicyDefinition", "web", "spec: {}"), object(t, "WorkflowStepDefinition", "web", "spec: {}"))
	var types []oam.DefinitionType
	for _, revision := range plantest.List(c, oam.DefinitionRevisionKind, plan.Query{}) {
		types = append(types, revision.Spec.DefinitionType)
	}
	assert.ElementsMatch(t, []oam.DefinitionType{oam.ComponentType, oam.TraitType, oam.PolicyType, oam.WorkflowStepType}, types)
}

func TestANamedVersionIsNeverRewritten(t *testing.T) {
	for _, naming := range []string{"spec: {version: %s}", "metadata: {annotations: {definitionrevision.oam.dev/name: %s}}"} {
		t.Run(naming, func(t *testing.T) {
			c := newCluster(definition.Planner{})
			apply(t, c, object(t, "ComponentDefinition", "web", fmt.Sprintf(naming, "1.2.0")))
			report := apply(t, c, web(t, "a: 2"))
			require.Len(t, report.Waiting, 1)
			assert.Equal(t, definition.ReasonVersionTaken, report.Waiting[0].Reason)
			assert.Nil(t, plantest.Get(c, oam.DefinitionRevisionKind, "shop", "web-v1.2.0").Spec.ComponentDefinition.Spec.Schematic)

			assert.Empty(t, apply(t, c, object(t, "ComponentDefinition", "web", fmt.Sprintf(naming, "1.3.0"))).Waiting)
			assert.Equal(t, []string{"web-v1.2.0", "web-v1.3.0"}, revisions(c))
			assert.Equal(t, int64(2), latest(c).Revision)
		})
	}
}

func TestPruningKeepsWhatIsPinned(t *testing.T) {
	c := newCluster(definition.Planner{RevisionLimit: 2})
	app := object(t, "Application", "store", "spec: {components: [{name: a, type: web@v1}]}")
	apply(t, c, app, object(t, "ApplicationRevision", "other-v1", "spec: {componentDefinitions: {web@v2: {}}}"))
	for i := range 6 {
		apply(t, c, web(t, fmt.Sprint("a: ", i)))
	}
	assert.Equal(t, []string{"web-v1", "web-v2", "web-v5", "web-v6"}, revisions(c))
	require.NoError(t, c.Delete(app))
	apply(t, c)
	assert.Equal(t, []string{"web-v2", "web-v5", "web-v6"}, revisions(c))
}

func TestAnotherControllersRevisionIsKept(t *testing.T) {
	c := newCluster(definition.Planner{})
	apply(t, c,
		object(t, "ComponentDefinition", "web", "spec: {podSpecPath: a}, status: {latestRevision: {name: web-v7, revision: 7, revisionHash: theirs}}"),
		object(t, "DefinitionRevision", "web-v7", `metadata: {labels: {componentdefinition.oam.dev/name: web}},
  spec: {revision: 7, revisionHash: theirs, definitionType: Component, componentDefinition: {spec: {podSpecPath: a}}}`))
	assert.Equal(t, []string{"web-v7"}, revisions(c))
	apply(t, c, web(t, "a: 1"))
	assert.Equal(t, "web-v8", latest(c).Name)
}

// oldView serves one definition as it was.
type oldView struct {
	plan.Reader
	definition plan.Object
}

func (v oldView) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK == oam.ComponentDefinitionKind.GVK {
		return []plan.Object{v.definition}, nil
	}
	return v.Reader.Read(ctx, q)
}

func TestAnOldViewMakesNoRevision(t *testing.T) {
	c := newCluster(definition.Planner{})
	require.NoError(t, c.Load(web(t, "a: 1")))
	old := plantest.Get(c, oam.ComponentDefinitionKind, "shop", "web")
	apply(t, c)
	apply(t, c, web(t, "a: 2"))
	planned, err := definition.Planner{}.Plan(t.Context(), oldView{c, old}, plan.Request{Ref: oam.ComponentDefinitionKind.RefOf(old)})
	require.NoError(t, err)
	assert.Equal(t, plan.Stale, plan.Execute(t.Context(), c, planned)[0].Outcome)
	assert.Equal(t, []string{"web-v1", "web-v2"}, revisions(c))
}

func TestCUEMustParse(t *testing.T) {
	for field, spec := range map[string]string{
		"spec.schematic.cue.template": "schematic: {cue: {template: 'a: {'}}",
		"spec.extension.template":     "extension: {template: 'a: {'}",
		"spec.status.healthPolicy":    "status: {healthPolicy: 'a: {'}",
		"spec.status.customStatus":    "status: {customStatus: 'a: {'}",
	} {
		for _, kind := range []string{"ComponentDefinition", "TraitDefinition", "WorkloadDefinition"} {
			for _, version := range []string{"v1beta1", "v1alpha2"} {
				obj := object(t, kind, "web", "spec: {"+spec+"}")
				obj.SetAPIVersion("core.oam.dev/" + version)
				assert.ErrorContains(t, newCluster(definition.Planner{CUE: cue.New()}).Load(obj), field+": Invalid value: does not parse", "%s %s", version, kind)
			}
		}
	}
}

func TestAnInvalidDefinitionGetsNoRevision(t *testing.T) {
	c := newCluster(definition.Planner{})
	require.NoError(t, c.Load(web(t, "a: {")))
	planned, err := definition.Planner{CUE: cue.New()}.Plan(t.Context(), c, plan.Request{Ref: oam.ComponentDefinitionKind.Ref("shop", "web")})
	require.NoError(t, err)
	plan.Execute(t.Context(), c, planned)
	require.Len(t, planned.Waiting, 1)
	assert.Equal(t, plan.ReasonInvalid, planned.Waiting[0].Reason)
	assert.Empty(t, revisions(c))
	assert.Contains(t, plantest.Get(c, oam.ComponentDefinitionKind, "shop", "web").Status.GetCondition(oam.TypeSynced).Message, "does not parse")
}

func TestUnsupportedFieldsAreReported(t *testing.T) {
	report := apply(t, newCluster(definition.Planner{}), object(t, "TraitDefinition", "t", "spec: {revisionEnabled: true, status: {details: 'a: 1'}}"))
	require.Len(t, report.Warnings, 1)
	assert.Contains(t, report.Warnings[0].Message, "spec.revisionEnabled, spec.status.details")
}
