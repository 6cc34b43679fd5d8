package v1alpha1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestPodTransitionRuleValidation(t *testing.T) {
	const config = `clientConfig: {url: "https://127.0.0.1/ask"}`
	rule := func(text string) string { return `{selector: {}, rules: [{name: x, ` + text + `}]}` }
	tests := map[string][]string{
		rule(`webhook: {` + config + `, parameters: [{key: a}]}`):                  nil,
		rule(`availablePolicy: {maxUnavailableValue: 0, minAvailableValue: 100%}`): nil,
		`{}`: {"spec.selector"},
		`{selector: {matchExpressions: [{key: a, operator: Is}]}}`:                                  {"spec.selector.matchExpressions[0].operator"},
		`{selector: {}, rules: [{name: x, labelCheck: {requires: {}}}, {name: x, labelCheck: {}}]}`: {"spec.rules[1].name", "spec.rules[1].labelCheck.requires"},
		rule(`disabled: true`): {"spec.rules[0]"},
		rule(`labelCheck: {requires: {}}, webhook: {` + config + `}`):                          {"spec.rules[0]"},
		rule(`stage: Precheck, labelCheck: {requires: {}}`):                                    {"spec.rules[0].stage"},
		rule(`filter: {labelSelector: {matchLabels: {a: "b c"}}}, labelCheck: {requires: {}}`): {"spec.rules[0].filter.labelSelector.matchLabels"},
		rule(`availablePolicy: {}`):                                                            {"spec.rules[0].availablePolicy"},
		rule(`availablePolicy: {maxUnavailableValue: -1, minAvailableValue: "2"}`): {
			"spec.rules[0].availablePolicy.maxUnavailableValue", "spec.rules[0].availablePolicy.minAvailableValue",
		},
		rule(`availablePolicy: {maxUnavailablePolicy: {expFunc: {pow: NaN}}, minAvailablePolicy: {}}`): {
			"spec.rules[0].availablePolicy.maxUnavailablePolicy.expFunc", "spec.rules[0].availablePolicy.minAvailablePolicy.expFunc",
		},
		rule(`webhook: {failurePolicy: fail, clientConfig: {url: /ask, caBundle: "?", poll: {url: "ftp://127.0.0.1", intervalSeconds: 0}}}`): {
			"spec.rules[0].webhook.clientConfig.url", "spec.rules[0].webhook.clientConfig.caBundle", "spec.rules[0].webhook.clientConfig.poll.url",
			"spec.rules[0].webhook.clientConfig.poll.intervalSeconds", "spec.rules[0].webhook.failurePolicy",
		},
		rule(`webhook: {` + config + `, parameters: [{key: a, valueFrom: {}}, {key: a, value: b, valueFrom: {}}]}`): {
			"spec.rules[0].webhook.parameters[0].valueFrom.fieldRef", "spec.rules[0].webhook.parameters[1].key", "spec.rules[0].webhook.parameters[1].valueFrom",
		},
	}
	for spec, want := range tests {
		var object kusion.PodTransitionRule
		require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &object.Spec), spec)
		var fields []string
		for _, err := range object.Validate(nil) {
			fields = append(fields, err.Field)
		}
		assert.Equal(t, want, fields, spec)
	}
}
