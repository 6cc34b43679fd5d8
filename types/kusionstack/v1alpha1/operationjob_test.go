package v1alpha1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestOperationJobValidation(t *testing.T) {
	// Each case's old and new spec are laid over a Restart of pods a and b.
	tests := map[string]struct {
		old, spec string
		want      []string
	}{
		"an action of the caller's": {spec: `action: Flush`},
		"an unknown action":         {spec: `action: Reboot`, want: []string{"spec.action"}},
		"nothing":                   {spec: `{action: "", targets: []}`, want: []string{"spec.action", "spec.targets"}},
		"repeated names":            {spec: `targets: [{name: a, containers: [c, c]}, {name: a}]`, want: []string{"spec.targets[0].containers[1]", "spec.targets[1].name"}},
		"numbers out of range": {
			spec: `{partition: -1, operationDelaySeconds: -1, TTLSecondsAfterFinished: -1, activeDeadlineSeconds: 0}`,
			want: []string{"spec.partition", "spec.operationDelaySeconds", "spec.TTLSecondsAfterFinished", "spec.activeDeadlineSeconds"},
		},
		"a changed action and target": {old: `{}`, spec: `{action: Replace, targets: [{name: a}]}`, want: []string{"spec.action", "spec.targets"}},
		"a partition where none was":  {old: `{}`, spec: `partition: 1`, want: []string{"spec.partition"}},
		"a raised partition":          {old: `partition: 1`, spec: `{}`},
	}
	job := func(text string) *kusion.OperationJob {
		job := &kusion.OperationJob{Spec: kusion.OperationJobSpec{Action: "Restart", Targets: []kusion.PodOpsTarget{{Name: "a"}, {Name: "b"}}}}
		require.NoError(t, yaml.UnmarshalStrict([]byte(text), &job.Spec))
		return job
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var old *kusion.OperationJob
			if tc.old != "" {
				old = job(tc.old)
			}
			var got []string
			for _, err := range job(tc.spec).ValidateWithActions(old, "Flush") {
				got = append(got, err.Field)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
