package v1alpha1_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestPodDecorationValidation(t *testing.T) {
	const item = "spec.template.primaryContainers[0]"
	// Each spec is listed with the fields that are refused.
	tests := map[string][]string{
		`{weight: -1, selector: {}, template: {primaryContainers: [{volumeMounts: [{name: undeclared, mountPath: /a, subPath: a..b}]}]}}`: nil,
		`{historyLimit: -1, selector: {matchExpressions: [{key: a, operator: Near}]}}`:                                                    {"spec.historyLimit", "spec.selector.matchExpressions[0].operator"},
		`updateStrategy: {rollingUpdate: {partition: -1, selector: {matchLabels: {a: "?"}}}}`:                                             {"spec.updateStrategy.rollingUpdate.partition", "spec.updateStrategy.rollingUpdate.selector.matchLabels"},
		`template: {containers: [null], tolerations: [null]}`:                                                                             {"spec.template.containers[0]", "spec.template.tolerations[0]"},
		`template: {metadata: [{patchPolicy: Mix, annotations: {"a b": c}}]}`:                                                             {"spec.template.metadata[0].patchPolicy", "spec.template.metadata[0].annotations"},
		`template: {metadata: [{patchPolicy: MergePatchJson, labels: {a: b}, annotations: {k: text}}]}`:                                   {"spec.template.metadata[0].labels", "spec.template.metadata[0].annotations[k]"},
		`template: {metadata: [{labels: {controller-revision-hash: a}, annotations: {x.podopslifecycle.kusionstack.io/a: b}}]}`:           {"spec.template.metadata[0].labels[controller-revision-hash]", "spec.template.metadata[0].annotations[x.podopslifecycle.kusionstack.io/a]"},
		`template: {metadata: [{labels: {kubeplan.io/a: b, mykubeplan.io/a: b}, annotations: {x.kubeplan.io/a: b}}]}`:                     {"spec.template.metadata[0].labels[kubeplan.io/a]", "spec.template.metadata[0].annotations[x.kubeplan.io/a]"},
		`template: {primaryContainers: [{targetPolicy: ByName, image: "", env: [{value: v}]}]}`:                                           {item + ".name", item + ".image", item + ".env[0].name"},
		`template: {primaryContainers: [{volumeMounts: [{subPath: a/../b}]}]}`:                                                            {item + ".volumeMounts[0].name", item + ".volumeMounts[0].mountPath", item + ".volumeMounts[0].subPath"},
		`template: {primaryContainers: [{volumeMounts: [{name: v, mountPath: /v, subPath: a, subPathExpr: b}]}]}`:                         {item + ".volumeMounts[0].subPathExpr"},
		`template: {initContainers: [{name: a, image: i}, {name: a}], volumes: [{}]}`:                                                     {"spec.template.initContainers[1].name", "spec.template.initContainers[1].image", "spec.template.volumes[0].name"},
	}
	for spec, want := range tests {
		var decoration kusion.PodDecoration
		require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &decoration.Spec))
		var got []string
		for _, err := range decoration.Validate(nil) {
			got = append(got, err.Field)
		}
		assert.Equal(t, want, got, spec)
	}

	var decoration kusion.PodDecoration
	decoration.Name = strings.Repeat("a", 60)
	assert.Empty(t, decoration.Validate(nil))
	decoration.Name += "a"
	assert.ErrorContains(t, decoration.Validate(nil).ToAggregate(), "metadata.name")
}

func TestPodDecorationDefaults(t *testing.T) {
	var got, want kusion.PodDecoration
	require.NoError(t, yaml.Unmarshal([]byte(`template: {metadata: [{}, null], containers: [{}], primaryContainers: [{}, {name: a}, {targetPolicy: All}]}`), &got.Spec))
	require.NoError(t, yaml.Unmarshal([]byte(`{weight: 0, historyLimit: 20, template: {
  metadata: [{patchPolicy: Retain}, null], containers: [{injectPolicy: BeforePrimaryContainer}],
  primaryContainers: [{targetPolicy: Last}, {name: a, targetPolicy: ByName}, {targetPolicy: All}]}}`), &want.Spec))
	kusion.SetDefaultPodDecoration(&got)
	assert.Equal(t, want, got)
}
