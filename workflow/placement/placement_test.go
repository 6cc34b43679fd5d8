package placement_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/placement"
)

var clusters = []placement.Cluster{
	{Name: "west", Labels: map[string]string{"env": "prod"}},
	{Name: "lab", Labels: map[string]string{"env": "dev"}},
	{Name: "east", Labels: map[string]string{"env": "prod", "gpu": "yes"}},
}

func TestResolve(t *testing.T) {
	tests := map[string]struct{ placement, want, wantErr string }{
		"no selector is the host":       {placement: "[{distribution: {replicas: 2}}]", want: "[{v1  2}]"},
		"a name":                        {placement: "[{clusterSelector: {name: lab}}]", want: "[{v1 lab 0}]"},
		"labels give each the replicas": {placement: "[{clusterSelector: {labels: {env: prod}}, distribution: {replicas: 3}}]", want: "[{v1 east 3} {v1 west 3}]"},
		"every label must match":        {placement: "[{clusterSelector: {labels: {env: prod, gpu: 'yes'}}}]", want: "[{v1 east 0}]"},
		"name and labels must both":     {placement: "[{clusterSelector: {name: lab, labels: {env: prod}}}]", want: "[]"},
		"an empty selector":             {placement: "[{clusterSelector: {}}]", wantErr: "revisions[v1].placement[0].clusterSelector: Required"},
		"an unknown name":               {placement: "[{clusterSelector: {name: moon}}]", wantErr: `clusterSelector.name: Not found: "moon"`},
		"negative replicas":             {placement: "[{distribution: {replicas: -1}}]", wantErr: "distribution.replicas"},
		"one cluster twice":             {placement: "[{clusterSelector: {name: east}}, {clusterSelector: {labels: {env: prod}}}]", wantErr: "selected twice"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			revision := placement.Revision{Name: "v1"}
			require.NoError(t, yaml.UnmarshalStrict([]byte(tc.placement), &revision.Placement))
			got, err := placement.Resolve(placement.ResolveInput{Clusters: clusters, Revisions: []placement.Revision{revision}})
			if tc.wantErr != "" {
				assert.ErrorContains(t, err, tc.wantErr)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, tc.want, fmt.Sprint(got))
		})
	}
}

func Example() {
	previous := []placement.Assignment{
		{Revision: "web-v1", Cluster: "lab", Replicas: 1},
		{Revision: "web-v1", Cluster: "east", Replicas: 5},
		{Revision: "web-v1", Cluster: "west", Replicas: 3},
	}
	next, err := placement.Resolve(placement.ResolveInput{Clusters: clusters, Revisions: []placement.Revision{
		{Name: "web-v1", Placement: []oam.ClusterPlacement{{
			ClusterSelector: &oam.ClusterSelector{Labels: map[string]string{"env": "prod"}}, Distribution: oam.Distribution{Replicas: 3},
		}}},
		{Name: "web-v2", Placement: []oam.ClusterPlacement{{
			ClusterSelector: &oam.ClusterSelector{Name: "lab"}, Distribution: oam.Distribution{Replicas: 1},
		}}},
	}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range placement.Changes(previous, next) {
		fmt.Println(change.Action, change.Assignment)
	}
	// Output:
	// add {web-v2 lab 1}
	// resize {web-v1 east 3}
	// remove {web-v1 lab 1}
}
