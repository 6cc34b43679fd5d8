package definition_test

import (
	"fmt"
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

func TestExplore(t *testing.T) {
	manifest := func(kind, name, spec string) string {
		return fmt.Sprintf(`{apiVersion: core.oam.dev/v1beta1, kind: %s, metadata: {name: %s, namespace: shop}, spec: {%s}}`, kind, name, spec)
	}
	edit := func(template, version string) string {
		return manifest("ComponentDefinition", "web", fmt.Sprintf(`version: %q, schematic: {cue: {template: %q}}`, version, template))
	}
	pin := manifest("Application", "store", "components: [{name: front, type: web@v1}]")
	apply, remove := exploretest.Apply, exploretest.Delete
	scenarios := map[string][]exploretest.Stage{
		"edits and a revert pass the limit, with a pin": {
			apply(edit("a: 1", "")), apply(edit("a: 2", "")), apply(pin, edit("a: 1", "")), apply(edit("a: 3", "")), remove(pin),
		},
		"a version is taken, and a revision is lost": {
			apply(edit("a: 1", "1.0.0")), apply(edit("a: 2", "1.0.0")), apply(edit("a: 2", "1.1.0")),
			remove(manifest("DefinitionRevision", "web-v1.1.0", "")), apply(edit("a: 3", "")),
		},
	}
	for name, stages := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: []plan.Planner{definition.Planner{RevisionLimit: 2}}, Kinds: oam.Kinds()},
				Stages:  stages, Watch: pinnedRevisionsStay,
				State: func(c *plantest.Cluster) string {
					state := fmt.Sprintln(latest(c))
					for _, revision := range plantest.List(c, oam.DefinitionRevisionKind, plan.Query{}) {
						state += fmt.Sprintln(revision.Name, revision.Spec.Revision, revision.Spec.ComponentDefinition.Spec.Schematic.CUE.Template)
					}
					return state
				},
			})
		})
	}
}

func pinnedRevisionsStay(c *plantest.Cluster) exploretest.Check {
	return func(record plantest.Record) error {
		name, pinned := record.Step.Ref.Name, plantest.Get(c, oam.ApplicationKind, "shop", "store") != nil
		if record.Step.Reason == definition.ReasonRevisionPruned && (name == latest(c).Name || pinned && name == "web-v1") {
			return fmt.Errorf("%s is deleted while it is in use", name)
		}
		return nil
	}
}
