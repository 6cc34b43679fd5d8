package v1beta1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func TestValidateDefinitionsAndRollouts(t *testing.T) {
	component, trait := oam.ComponentDefinitionKind.KindInfo, oam.TraitDefinitionKind.KindInfo
	app := oam.ApplicationKind.KindInfo
	kube := func(parameters string) string {
		return "schematic: {kube: {template: {}, parameters: [" + parameters + "]}}"
	}
	rollout := func(fields string) string { return "components: [{name: a, type: b}], rolloutPlan: {" + fields + "}" }
	tests := map[string]struct {
		kind plan.KindInfo
		spec string
		want []string
	}{
		"both ways to name a workload": {component, "workload: {type: deployments.apps, definition: {apiVersion: apps/v1, kind: Deployment}}", nil},
		"two schematics":               {component, "schematic: {cue: {}, terraform: {configuration: a}}", []string{"spec.schematic"}},
		"kube parameters": {component, kube("{name: a, type: string, fieldPaths: [.a]}, {name: a, type: integer}"), []string{
			"spec.schematic.kube.parameters[0].fieldPaths[0]", "spec.schematic.kube.parameters[1].name",
			"spec.schematic.kube.parameters[1].type", "spec.schematic.kube.parameters[1].fieldPaths",
		}},
		"terraform":       {component, "schematic: {terraform: {type: git}}", []string{"spec.schematic.terraform.type", "spec.schematic.terraform.configuration"}},
		"half a chart":    {component, "schematic: {helm: {release: {}}}", []string{"spec.schematic.helm.repository"}},
		"a bad version":   {component, "version: 1.0+Build", []string{"spec.version"}},
		"helm on a trait": {trait, "schematic: {helm: {release: {}, repository: {}}}", []string{"spec.schematic.helm"}},
		"trait options":   {trait, "stage: Late, workloadRefPath: 'a[', conflictsWith: ['labelSelector:a in']", []string{"spec.stage", "spec.workloadRefPath", "spec.conflictsWith[0]"}},
		"a scope":         {oam.ScopeDefinitionKind.KindInfo, "", []string{"spec.definitionRef.name"}},
		"a revision":      {oam.DefinitionRevisionKind.KindInfo, "revision: -1", []string{"spec.revision", "spec.definitionType"}},
		"a tracker":       {oam.ResourceTrackerKind.KindInfo, "managedResources: [{name: a}]", []string{"spec.managedResources[0]"}},

		"an empty last batch": {app, rollout("rolloutBatches: [{replicas: 10%}, {}]"), nil},
		"no batches":          {app, rollout(""), []string{"spec.rolloutPlan.rolloutBatches"}},
		"zero batches":        {app, rollout("numBatches: 0"), []string{"spec.rolloutPlan.numBatches"}},
		"endless batches":     {app, rollout("numBatches: 2000000000"), []string{"spec.rolloutPlan.numBatches"}},
		"counts that differ":  {app, rollout("numBatches: 2, rolloutBatches: [{}]"), []string{"spec.rolloutPlan.numBatches"}},
		"plan options": {app, rollout("numBatches: 1, rolloutStrategy: Both, targetSize: -1, batchPartition: -1"), []string{
			"spec.rolloutPlan.rolloutStrategy", "spec.rolloutPlan.targetSize", "spec.rolloutPlan.batchPartition",
		}},
		"batch options": {app, rollout("rolloutBatches: [{replicas: -1, maxUnavailable: '3', podList: [a]}]"), []string{
			"spec.rolloutPlan.rolloutBatches[0].replicas", "spec.rolloutPlan.rolloutBatches[0].maxUnavailable", "spec.rolloutPlan.rolloutBatches[0].podList",
		}},
		"a webhook": {app, rollout("numBatches: 1, rolloutWebhooks: [{type: pre-batch-rollout, url: example.com, expectedStatus: [2]}]"), []string{
			"spec.rolloutPlan.rolloutWebhooks[0].type", "spec.rolloutPlan.rolloutWebhooks[0].url", "spec.rolloutPlan.rolloutWebhooks[0].expectedStatus[0]",
		}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			obj := tc.kind.New()
			require.NoError(t, yaml.UnmarshalStrict([]byte("{metadata: {name: a, namespace: shop}, spec: {"+tc.spec+"}}"), obj))
			var got []string
			for _, err := range plan.Validate(tc.kind.GVK, obj, nil) {
				got = append(got, err.Field)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
