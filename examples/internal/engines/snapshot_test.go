package engines_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

func TestReachInASnapshot(t *testing.T) {
	app := func(namespace string) string {
		return `
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {namespace: shop, name: store}
spec:
  components: []
  workflow: {steps: [{name: put, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: ` + namespace + `}}}}]}
`
	}
	tests := map[string]struct {
		input        []string
		waits, warns bool
	}{
		"its own namespace needs nothing":  {input: []string{app("shop")}},
		"no Namespace is given everything": {input: []string{app("prod")}, warns: true},
		"a Namespace is taken as it is":    {input: []string{app("prod"), "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}"}, waits: true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := plantest.New(plantest.Options{Planners: engines.ForSnapshot(engines.Planners()), Kinds: engines.Kinds()})
			report := applyAndSettle(t, c, tc.input...)
			assert.Equal(t, tc.waits, len(report.Waiting) > 0, report.Waiting)
			assert.Equal(t, tc.warns, len(report.Warnings) > 0, report.Warnings)
		})
	}
}
