package edge

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// FilterEndpointsInput is the input of [FilterEndpoints].
type FilterEndpointsInput struct {
	Service *corev1.Service
	// Endpoints are those of one or more of the Service's slices.
	Endpoints []discoveryv1.Endpoint
	// Client is the node that is to see them.
	Client *corev1.Node
	// Nodes holds the known nodes by name.
	Nodes map[string]*corev1.Node
}

// FilterEndpoints returns, in a new slice, the endpoints that the client may use.
// For a Service with the topology annotation those are the ones on a known node of
// the client's group; nodes in no group count as one. Other Services keep all.
func FilterEndpoints(in FilterEndpointsInput) ([]discoveryv1.Endpoint, error) {
	if in.Service == nil || in.Client == nil {
		return nil, errors.New("filter endpoints: Service and Client must both be set")
	}
	endpoints := slices.Clone(in.Endpoints)
	if in.Service.Annotations[kubeedge.ServiceTopologyAnnotation] != kubeedge.ServiceTopologyRangeNodeGroup {
		return endpoints, nil
	}
	return slices.DeleteFunc(endpoints, func(endpoint discoveryv1.Endpoint) bool {
		if endpoint.NodeName == nil {
			return true
		}
		node := in.Nodes[*endpoint.NodeName]
		return node == nil || labelledGroup(node) != labelledGroup(in.Client)
	}), nil
}
