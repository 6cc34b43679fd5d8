// Package v1alpha1 holds the policy.karmada.io/v1alpha1 API: the policies that say
// where an object goes, how it is edited for each cluster, and when a cluster is tainted.
//
// +kubebuilder:object:generate=true
// +groupName=policy.karmada.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "policy.karmada.io", Version: "v1alpha1"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	ClusterOverridePolicyKind = plan.NewKind[*ClusterOverridePolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("ClusterOverridePolicy"), Resource: "clusteroverridepolicies", ClusterScoped: true,
	})
	ClusterPropagationPolicyKind = plan.NewKind[*ClusterPropagationPolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("ClusterPropagationPolicy"), Resource: "clusterpropagationpolicies", ClusterScoped: true,
	})
	ClusterTaintPolicyKind = plan.NewKind[*ClusterTaintPolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("ClusterTaintPolicy"), Resource: "clustertaintpolicies", ClusterScoped: true,
	})
	OverridePolicyKind = plan.NewKind[*OverridePolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("OverridePolicy"), Resource: "overridepolicies",
	})
	PropagationPolicyKind = plan.NewKind[*PropagationPolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("PropagationPolicy"), Resource: "propagationpolicies",
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		ClusterOverridePolicyKind.KindInfo,
		ClusterPropagationPolicyKind.KindInfo,
		ClusterTaintPolicyKind.KindInfo,
		OverridePolicyKind.KindInfo,
		PropagationPolicyKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&ClusterOverridePolicy{}, &ClusterOverridePolicyList{},
		&ClusterPropagationPolicy{}, &ClusterPropagationPolicyList{},
		&ClusterTaintPolicy{}, &ClusterTaintPolicyList{},
		&OverridePolicy{}, &OverridePolicyList{},
		&PropagationPolicy{}, &PropagationPolicyList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
