package v1alpha1

const (
	// BelongingToLabel on a Node names its NodeGroup.
	BelongingToLabel = "apps.kubeedge.io/belonging-to"
	// NodeGroupFinalizer holds a NodeGroup until its nodes are released.
	NodeGroupFinalizer = "apps.kubeedge.io/nodegroup-controller"
	// ServiceTopologyAnnotation on a Service, with the value
	// ServiceTopologyRangeNodeGroup, keeps traffic inside each node group.
	ServiceTopologyAnnotation = "apps.kubeedge.io/service-topology"
	// ServiceTopologyRangeNodeGroup is the one value of ServiceTopologyAnnotation.
	ServiceTopologyRangeNodeGroup = "range-nodegroup"
	// LastAppliedTemplateAnnotation on a generated object holds its rendering as JSON.
	LastAppliedTemplateAnnotation = "apps.kubeedge.io/last-applied-template"
	// LastContainedResourcesAnnotation on an EdgeApplication lists, as JSON, the
	// objects that it may have generated.
	LastContainedResourcesAnnotation = "apps.kubeedge.io/last-contained-resources"
)
