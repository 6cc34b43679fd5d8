package edge_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/schedule/edge"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func memberOf(group string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{kubeedge.BelongingToLabel: group}}}
}

func ExampleFilterEndpoints() {
	nodes := map[string]*corev1.Node{"n1": memberOf("north"), "n2": memberOf("north"), "s1": memberOf("south")}
	endpoints, err := edge.FilterEndpoints(edge.FilterEndpointsInput{
		Service: &corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{
			kubeedge.ServiceTopologyAnnotation: kubeedge.ServiceTopologyRangeNodeGroup,
		}}},
		Endpoints: []discoveryv1.Endpoint{{NodeName: ptr.To("n2")}, {NodeName: ptr.To("s1")}},
		Client:    nodes["n1"],
		Nodes:     nodes,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, endpoint := range endpoints {
		fmt.Println(*endpoint.NodeName)
	}
	// Output: n2
}

func TestFilterEndpoints(t *testing.T) {
	nodes := map[string]*corev1.Node{"north": memberOf("north"), "cloud": {}}
	all := []discoveryv1.Endpoint{{NodeName: ptr.To("north")}, {NodeName: ptr.To("cloud")}, {NodeName: ptr.To("unknown")}, {}}
	for name, tc := range map[string]struct {
		topology string
		client   *corev1.Node
		want     []discoveryv1.Endpoint
	}{
		"a member sees its group":          {"range-nodegroup", memberOf("north"), all[:1]},
		"nodes in no group see each other": {"range-nodegroup", &corev1.Node{}, all[1:2]},
		"other Services are not filtered":  {"", memberOf("north"), all},
	} {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{kubeedge.ServiceTopologyAnnotation: tc.topology}}}
		got, err := edge.FilterEndpoints(edge.FilterEndpointsInput{Service: service, Endpoints: all, Client: tc.client, Nodes: nodes})
		require.NoError(t, err)
		assert.Equal(t, tc.want, got, name)
	}
	_, err := edge.FilterEndpoints(edge.FilterEndpointsInput{})
	assert.ErrorContains(t, err, "Service and Client")
}
