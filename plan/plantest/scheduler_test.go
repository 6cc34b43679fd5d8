package plantest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestSchedulerAppliesTheFilters(t *testing.T) {
	fresh := func(name string, changes ...func(*corev1.Pod)) *corev1.Pod {
		pod := nt.Pod(name, "", changes...)
		pod.Status = corev1.PodStatus{}
		return pod
	}
	spread := nt.Spread(corev1.LabelTopologyZone)
	claim, volume := nt.Volume("data", nt.Reaching(corev1.LabelTopologyZone, "z2"), func(v *corev1.PersistentVolume) {
		v.Spec.AccessModes[0] = corev1.ReadWriteOncePod
	})
	tests := map[string]struct {
		objects []plan.Object
		want    map[string]string
	}{
		"topology spread": {
			objects: []plan.Object{fresh("web-1", spread), fresh("web-2", spread), fresh("web-3", spread)},
			want:    map[string]string{"web-1": "a", "web-2": "b", "web-3": "a"},
		},
		"pod affinity": {
			objects: []plan.Object{nt.Pod("cache", "b"), fresh("web", nt.Joining("cache", corev1.LabelHostname)), fresh("lone", nt.Joining("none", corev1.LabelHostname))},
			want:    map[string]string{"cache": "b", "web": "b", "lone": ""},
		},
		"a volume's zone, and its one user": {
			objects: []plan.Object{claim, volume, fresh("db-1", nt.Mounting("data")), fresh("db-2", nt.Mounting("data"))},
			want:    map[string]string{"db-1": "b", "db-2": ""},
		},
		"a claim whose volume is absent is usable anywhere": {
			objects: []plan.Object{claim, fresh("db", nt.Mounting("data"))}, want: map[string]string{"db": "a"},
		},
		"the fewest pods of the lowest priority make way": {
			objects: []plan.Object{
				nt.Pod("low", "a", nt.Requesting("2"), nt.Priority(-1)),
				nt.Pod("lowest-1", "b", nt.Requesting("1"), nt.Priority(-2)), nt.Pod("lowest-2", "b", nt.Requesting("1"), nt.Priority(-2)),
				fresh("web", nt.Requesting("1")),
			},
			want: map[string]string{"low": "a", "lowest-1": "b", "web": "b"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := plantest.New(plantest.Options{})
			require.NoError(t, cluster.Load(append(tc.objects, nt.Node("a", nt.CPUs("2"), nt.InZone("z1")), nt.Node("b", nt.CPUs("2"), nt.InZone("z2")))...))
			_, err := cluster.Settle(t.Context())
			require.NoError(t, err)
			got := map[string]string{}
			for _, pod := range plantest.List(cluster, kube.PodKind, plan.Query{}) {
				got[pod.Name] = pod.Spec.NodeName
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
