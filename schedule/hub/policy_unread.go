package hub

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

// unreadKinds lists Karmada's kinds that no planner acts on.
func unreadKinds() []plan.KindInfo {
	kind := func(group, name, resource string, clusterScoped bool) plan.KindInfo {
		gvk := schema.GroupVersionKind{Group: group + ".karmada.io", Version: "v1alpha1", Kind: name}
		return plan.KindInfo{GVK: gvk, Resource: resource, ClusterScoped: clusterScoped}
	}
	return []plan.KindInfo{
		kind("autoscaling", "CronFederatedHPA", "cronfederatedhpas", false),
		kind("autoscaling", "FederatedHPA", "federatedhpas", false),
		kind("config", "ResourceInterpreterCustomization", "resourceinterpretercustomizations", true),
		kind("config", "ResourceInterpreterWebhookConfiguration", "resourceinterpreterwebhookconfigurations", true),
		kind("networking", "MultiClusterIngress", "multiclusteringresses", false),
		kind("networking", "MultiClusterService", "multiclusterservices", false),
		kind("policy", "FederatedResourceQuota", "federatedresourcequotas", false),
		kind("remedy", "Remedy", "remedies", true),
		kind("search", "ResourceRegistry", "resourceregistries", true),
	}
}

// reportUnread serves the request of an object of such a kind.
func reportUnread(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	_, found, err := plan.Unstructured(ref.GVK).Get(ctx, r, ref.Namespace, ref.Name)
	if !found {
		return err
	}
	instead := "it has an effect only if another controller serves it"
	if ref.GVK.Group == "config.karmada.io" {
		instead = "give the kind a scale subresource, or give the planners an interpreter"
	}
	out.Warn(ref, plan.ReasonUnsupported, "no planner reads a %s; %s", ref.GVK.Kind, instead)
	return nil
}
