package operation

import (
	"context"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// networkPolicyKind is not in package kube, which would add its import to every engine.
var networkPolicyKind = plan.NewKind[*networkingv1.NetworkPolicy](plan.KindInfo{
	GVK: networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy"), Resource: "networkpolicies",
})

func withoutHash(pod *corev1.Pod) labels.Set {
	left := maps.Clone(pod.Labels)
	delete(left, appsv1.DefaultDeploymentUniqueLabelKey)
	return left
}

// trafficObstacle names a Service or NetworkPolicy that would treat the pod otherwise once it is detached, or is empty.
func trafficObstacle(ctx context.Context, r plan.Reader, pod *corev1.Pod) (string, error) {
	left := withoutHash(pod)
	changes := func(selector labels.Selector) bool {
		return selector.Matches(labels.Set(pod.Labels)) != selector.Matches(left)
	}
	services, err := kube.ServiceKind.List(ctx, r, plan.Query{Namespace: pod.Namespace})
	if err != nil {
		return "", err
	}
	for _, service := range services {
		if changes(labels.SelectorFromValidatedSet(service.Spec.Selector)) {
			return "Service " + service.Name + " selects by pod-template-hash", nil
		}
	}
	namespace, _, err := kube.NamespaceKind.Get(ctx, r, "", pod.Namespace)
	if err != nil {
		return "", err
	}
	namespaceLabels := nodefit.NamespaceLabels(pod.Namespace, namespace)
	policies, err := networkPolicyKind.List(ctx, r, plan.Query{})
	for _, policy := range policies {
		if slices.ContainsFunc(selectorsOver(policy, pod.Namespace, namespaceLabels), changes) {
			return networkPolicyKind.RefOf(policy).String() + " selects by pod-template-hash", nil
		}
	}
	return "", err
}

// selectorsOver returns those of the policy's pod selectors that apply in a namespace: its own, and its peers'.
func selectorsOver(policy *networkingv1.NetworkPolicy, namespace string, namespaceLabels labels.Labels) (selectors []labels.Selector) {
	peers := []networkingv1.NetworkPolicyPeer{{PodSelector: &policy.Spec.PodSelector}}
	for _, rule := range policy.Spec.Ingress {
		peers = append(peers, rule.From...)
	}
	for _, rule := range policy.Spec.Egress {
		peers = append(peers, rule.To...)
	}
	for _, peer := range peers {
		if peer.NamespaceSelector == nil && policy.Namespace == namespace || match.Selector(peer.NamespaceSelector).Matches(namespaceLabels) {
			selectors = append(selectors, match.Selector(peer.PodSelector))
		}
	}
	return selectors
}
