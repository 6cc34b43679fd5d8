package v1alpha1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

func TestSetDefault(t *testing.T) {
	tests := map[string]struct{ namespace, given, want string }{
		"a bare spec": {
			namespace: "shop",
			given:     `{resourceSelectors: [{kind: Pod}]}`,
			want: `{resourceSelectors: [{kind: Pod, namespace: shop}], priority: 0, preemption: Never, conflictResolution: Abort,
				schedulerName: default-scheduler, placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}`,
		},
		"empty parts of a placement, beside values that stay": {
			given: `{priority: 3, preemption: Always, conflictResolution: Overwrite, schedulerName: mine,
				placement: {replicaScheduling: {}, spreadConstraints: [{}, {spreadByLabel: rack, minGroups: 2}]}}`,
			want: `{priority: 3, preemption: Always, conflictResolution: Overwrite, schedulerName: mine,
				placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted},
				spreadConstraints: [{spreadByField: cluster, minGroups: 1}, {spreadByLabel: rack, minGroups: 2}]}}`,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var given, want policyapi.PropagationSpec
			require.NoError(t, yaml.UnmarshalStrict([]byte(tc.given), &given))
			require.NoError(t, yaml.UnmarshalStrict([]byte(tc.want), &want))
			if tc.namespace == "" {
				policy := &policyapi.ClusterPropagationPolicy{Spec: given}
				policyapi.SetDefaultClusterPropagationPolicy(policy)
				assert.Equal(t, want, policy.Spec)
				return
			}
			policy := &policyapi.PropagationPolicy{Spec: given}
			policy.Namespace = tc.namespace
			policyapi.SetDefaultPropagationPolicy(policy)
			assert.Equal(t, want, policy.Spec)
		})
	}
}
