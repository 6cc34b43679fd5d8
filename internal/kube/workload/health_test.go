package workload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
)

func object(t *testing.T, apiVersion, kind, body string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+body+"}"), &obj.Object))
	obj.SetAPIVersion(apiVersion)
	obj.SetKind(kind)
	obj.SetGeneration(2)
	return obj
}

func TestHealth(t *testing.T) {
	const three = "spec: {replicas: 3}, status: {observedGeneration: 2, "
	tests := map[string]struct{ apiVersion, kind, body, wantWhy string }{
		"updated and ready":                  {"apps/v1", "Deployment", three + "replicas: 3, updatedReplicas: 3, readyReplicas: 3}", ""},
		"no status yet":                      {"apps/v1", "Deployment", "spec: {replicas: 0}", "its controller has not seen the latest spec"},
		"not updated":                        {"apps/v1", "Deployment", three + "updatedReplicas: 1, readyReplicas: 3}", "1 of 3 replicas are updated"},
		"not ready":                          {"apps/v1", "StatefulSet", three + "updatedReplicas: 3, readyReplicas: 2}", "2 of 3 replicas are ready"},
		"only old replicas ready":            {"apps/v1", "Deployment", three + "replicas: 6, updatedReplicas: 3, readyReplicas: 3}", "it still has 6 replicas, not 3"},
		"a surge whose new pod is not ready": {"apps/v1", "Deployment", "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}", "it still has 2 replicas, not 1"},
		"ready, but not for long enough":     {"apps/v1", "Deployment", "spec: {minReadySeconds: 30}, status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: 1}", "0 of 1 replicas are available"},
		"one replica by default":             {"apps/v1", "ReplicaSet", "status: {observedGeneration: 2, replicas: 1}", "0 of 1 replicas are ready"},
		"a partition holds some":             {"apps/v1", "StatefulSet", "spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 3}", ""},
		"OnDelete holds all":                 {"apps/v1", "StatefulSet", "spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, readyReplicas: 1}", ""},
		"a DaemonSet counts nodes":           {"apps/v1", "DaemonSet", "status: {observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 1}", "1 of 2 replicas are ready"},
		"a running Job":                      {"batch/v1", "Job", "status: {active: 1}", ""},
		"a failed Job":                       {"batch/v1", "Job", "status: {conditions: [{type: Failed, status: 'True'}]}", "it has failed"},
		"a ready Pod":                        {"v1", "Pod", "status: {conditions: [7, {type: Ready, status: 'True'}]}", ""},
		"a finished Pod":                     {"v1", "Pod", "status: {phase: Succeeded}", ""},
		"a pending Pod":                      {"v1", "Pod", "status: {phase: Pending}", "it is not ready"},
		"a namesake in other group":          {"example.com/v1", "Deployment", "", ""},
		"being deleted":                      {"v1", "ConfigMap", "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}", "it is being deleted"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			healthy, why := workload.Health(object(t, tc.apiVersion, tc.kind, tc.body))
			assert.Equal(t, tc.wantWhy, why)
			assert.Equal(t, tc.wantWhy == "", healthy)
		})
	}
}

func TestCurrent(t *testing.T) {
	for body, want := range map[string]bool{
		"":                                true,
		"status: {observedGeneration: 1}": false,
		"status: {observedGeneration: 2}": true,
	} {
		assert.Equal(t, want, workload.Current(object(t, "example.com/v1", "Thing", body)), body)
	}
}

func TestReplicas(t *testing.T) {
	tests := map[string]struct {
		apiVersion, kind, body string
		want                   int32
		wantErr                string
	}{
		"unset":                      {"apps/v1", "Deployment", "spec: {replicas: null}", 1, ""},
		"none":                       {"apps/v1", "StatefulSet", "spec: {replicas: 0}", 0, ""},
		"a Job with few completions": {"batch/v1", "Job", "spec: {parallelism: 5, completions: 2}", 2, ""},
		"a Job without completions":  {"batch/v1", "Job", "spec: {parallelism: 5}", 5, ""},
		"a DaemonSet":                {"apps/v1", "DaemonSet", "status: {desiredNumberScheduled: 4}", 4, ""},
		"text":                       {"apps/v1", "Deployment", "spec: {replicas: '3'}", 0, "spec.replicas"},
		"a fraction":                 {"apps/v1", "Deployment", "spec: {replicas: 1.5}", 0, "spec.replicas"},
		"negative":                   {"batch/v1", "Job", "spec: {completions: -1}", 0, "spec.completions"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := workload.Replicas(object(t, tc.apiVersion, tc.kind, tc.body))
			if tc.wantErr != "" {
				require.ErrorContains(t, err, tc.wantErr)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestUpdatedReadyReplicas(t *testing.T) {
	for body, want := range map[string]int32{
		"status: {replicas: 4, readyReplicas: 3, updatedReplicas: 2}":                          1,
		"status: {replicas: 4, readyReplicas: 3, updatedReplicas: 2, updatedReadyReplicas: 2}": 2,
	} {
		assert.Equal(t, want, workload.UpdatedReadyReplicas(object(t, "apps/v1", "StatefulSet", body)), body)
	}
}
