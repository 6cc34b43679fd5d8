package nodeops_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

func TestAQuotaMayRefuseAReplacement(t *testing.T) {
	tests := map[string]struct {
		name        corev1.ResourceName
		used, hard  string
		startsFirst bool
		want        nodeops.Verdict
	}{
		"a full quota takes a replacement":  {name: "requests.cpu", used: "2", hard: "2", want: nodeops.Yes},
		"an exceeded one does not":          {name: "requests.cpu", used: "3", hard: "2", want: nodeops.Unknown},
		"under its short name":              {name: "cpu", used: "3", hard: "2", want: nodeops.Unknown},
		"or by the number of pods":          {name: "pods", used: "3", hard: "2", want: nodeops.Unknown},
		"unless the pod takes none of that": {name: "services", used: "3", hard: "2", want: nodeops.Yes},
		"a successor needs room of its own": {name: "requests.cpu", used: "1500m", hard: "2", startsFirst: true, want: nodeops.Unknown},
		"and may take the last of it":       {name: "requests.cpu", used: "1", hard: "2", startsFirst: true, want: nodeops.Yes},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			quota := &corev1.ResourceQuota{Status: corev1.ResourceQuotaStatus{
				Used: corev1.ResourceList{tc.name: resource.MustParse(tc.used)}, Hard: corev1.ResourceList{tc.name: resource.MustParse(tc.hard)},
			}}
			quota.APIVersion, quota.Kind, quota.Namespace, quota.Name = "v1", "ResourceQuota", nt.Namespace, "team"
			cluster := plantest.New(plantest.Options{})
			require.NoError(t, cluster.Load(zoned("a b", quota, nt.Pod("web-0", "a", nt.Requesting("1")))...))
			snapshot, err := nodeops.ReadSnapshot(t.Context(), cluster)
			require.NoError(t, err)

			options := nodeops.DrainOptions{Replace: func(*corev1.Pod) bool { return tc.startsFirst }}
			forecast, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: snapshot, Nodes: []string{"a"}, Options: options})
			require.NoError(t, err)
			require.Equal(t, tc.want, forecast.InWaves.Answer)
			for _, unknown := range forecast.InWaves.Unknowns {
				assert.Contains(t, unknown.Message, "ResourceQuota team")
			}
		})
	}
}
