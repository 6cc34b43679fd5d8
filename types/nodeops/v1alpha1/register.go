// Package v1alpha1 holds the nodeops.k8s.preferred.jp/v1alpha1 API: NodeOperation,
// NodeDisruptionBudget, NodeRemediation and the two templates. All are cluster-scoped.
//
// +kubebuilder:object:generate=true
// +groupName=nodeops.k8s.preferred.jp
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "nodeops.k8s.preferred.jp", Version: "v1alpha1"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	NodeDisruptionBudgetKind = plan.NewKind[*NodeDisruptionBudget](plan.KindInfo{
		GVK: GroupVersion.WithKind("NodeDisruptionBudget"), Resource: "nodedisruptionbudgets", ClusterScoped: true,
	})
	NodeOperationKind = plan.NewKind[*NodeOperation](plan.KindInfo{
		GVK: GroupVersion.WithKind("NodeOperation"), Resource: "nodeoperations", ClusterScoped: true,
	})
	NodeOperationTemplateKind = plan.NewKind[*NodeOperationTemplate](plan.KindInfo{
		GVK: GroupVersion.WithKind("NodeOperationTemplate"), Resource: "nodeoperationtemplates", ClusterScoped: true,
	})
	NodeRemediationKind = plan.NewKind[*NodeRemediation](plan.KindInfo{
		GVK: GroupVersion.WithKind("NodeRemediation"), Resource: "noderemediations", ClusterScoped: true, StatusSubresource: true,
	})
	NodeRemediationTemplateKind = plan.NewKind[*NodeRemediationTemplate](plan.KindInfo{
		GVK: GroupVersion.WithKind("NodeRemediationTemplate"), Resource: "noderemediationtemplates", ClusterScoped: true,
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		NodeDisruptionBudgetKind.KindInfo,
		NodeOperationKind.KindInfo,
		NodeOperationTemplateKind.KindInfo,
		NodeRemediationKind.KindInfo,
		NodeRemediationTemplateKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&NodeDisruptionBudget{}, &NodeDisruptionBudgetList{},
		&NodeOperation{}, &NodeOperationList{},
		&NodeOperationTemplate{}, &NodeOperationTemplateList{},
		&NodeRemediation{}, &NodeRemediationList{},
		&NodeRemediationTemplate{}, &NodeRemediationTemplateList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
