package edge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func TestTheStatusOf5000NodesFitsOrIsHeld(t *testing.T) {
	const nodes = 5000
	tests := map[string]struct {
		groups, nameLength int
		held               bool
	}{
		"in 100 groups, with the longest names":    {groups: 100, nameLength: 253},
		"in one group, with host names":            {groups: 1, nameLength: 63},
		"with no room for what the server adds":    {groups: 1, nameLength: 235, held: true},
		"in one group, and with the longest names": {groups: 1, nameLength: 253, held: true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := load(t, alone())
			for g := range tc.groups {
				site := fmt.Sprint("site-", g)
				require.NoError(t, c.Load(objects(t, group(site, 2020, "matchLabels: {site: "+site+"}"))...))
				for n := g; n < nodes; n += tc.groups {
					labels := map[string]string{"site": site, kubeedge.BelongingToLabel: site}
					require.NoError(t, c.Load(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%0*d", tc.nameLength, n), Labels: labels}}))
				}
			}
			report := settle(t, c)
			apitest.RequireStorable(t, c.Objects(""))
			listed := 0
			for _, g := range plantest.List(c, kubeedge.NodeGroupKind, plan.Query{}) {
				listed += len(g.Status.NodeStatuses)
			}
			if tc.held {
				assert.Equal(t, []string{"TooLarge site-0"}, waits(report))
				assert.Zero(t, listed)
			} else {
				assert.Empty(t, report.Waiting)
				assert.Equal(t, nodes, listed)
			}
		})
	}
}
