package main

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const validatePath, podHookPath = "/validate", "/mutate-pod"

// certificate asks cert-manager for the webhooks' certificate, so that no key is ever printed.
func certificate(o options) []plan.Object {
	object := func(kind string, spec map[string]any) plan.Object {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "cert-manager.io/v1", "kind": kind, "metadata": map[string]any{"namespace": o.namespace, "name": appName}, "spec": spec,
		}}
	}
	return []plan.Object{
		object("Issuer", map[string]any{"selfSigned": map[string]any{}}),
		object("Certificate", map[string]any{
			"secretName": appName, "issuerRef": map[string]any{"name": appName}, "dnsNames": []any{appName + "." + o.namespace + ".svc"},
		}),
	}
}

func service(o options) plan.Object {
	return &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: metav1.ObjectMeta{Namespace: o.namespace, Name: appName},
		Spec: corev1.ServiceSpec{Selector: appLabels(), Ports: []corev1.ServicePort{{Port: 443, TargetPort: intstr.FromString("webhooks")}}},
	}
}

// webhooks returns their configurations. A manager that is down blocks no write: the
// planners hold back what is invalid, and make the pod hook's moves too.
func webhooks(o options, planners []plan.Planner) (objects []plan.Object) {
	named := metav1.ObjectMeta{Name: appName, Annotations: map[string]string{"cert-manager.io/inject-ca-from": o.namespace + "/" + appName}}
	kind := func(name string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: name}
	}
	at := func(path string) admissionv1.WebhookClientConfig {
		return admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: o.namespace, Name: appName, Path: &path}}
	}
	if rules := validationRules(planners); len(rules) > 0 {
		objects = append(objects, &admissionv1.ValidatingWebhookConfiguration{
			TypeMeta: kind("ValidatingWebhookConfiguration"), ObjectMeta: named,
			Webhooks: []admissionv1.ValidatingWebhook{{
				Name: "validate." + webhookDomain, ClientConfig: at(validatePath), Rules: rules, AdmissionReviewVersions: []string{"v1"},
				FailurePolicy: ptr.To(admissionv1.Ignore), SideEffects: ptr.To(admissionv1.SideEffectClassNone),
			}},
		})
	}
	var operations []admissionv1.OperationType
	if o.podHook {
		operations = append(operations, admissionv1.Create, admissionv1.Update)
	}
	if o.graceDelete {
		operations = append(operations, admissionv1.Delete)
	}
	if len(operations) == 0 {
		return objects
	}
	pods := admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods", "pods/status"}}
	return append(objects, &admissionv1.MutatingWebhookConfiguration{
		TypeMeta: kind("MutatingWebhookConfiguration"), ObjectMeta: named,
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "pods." + webhookDomain, ClientConfig: at(podHookPath), Rules: []admissionv1.RuleWithOperations{{Operations: operations, Rule: pods}},
			ObjectSelector:          &metav1.LabelSelector{MatchLabels: map[string]string{kusion.ControlledByKusionStackLabelKey: "true"}},
			AdmissionReviewVersions: []string{"v1"}, FailurePolicy: ptr.To(admissionv1.Ignore), SideEffects: ptr.To(admissionv1.SideEffectClassNoneOnDryRun),
		}},
	})
}

const webhookDomain = "kubeplan.io"

// validationRules covers those of the engines' kinds that the planners name.
func validationRules(planners []plan.Planner) (rules []admissionv1.RuleWithOperations) {
	var named []plan.KindInfo
	for _, planner := range planners {
		named = append(named, planner.Info().Kinds()...)
	}
	for _, kind := range engines.Kinds() {
		if slices.ContainsFunc(named, func(other plan.KindInfo) bool { return other.GVK == kind.GVK }) {
			rules = append(rules, admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{kind.GVK.Group}, APIVersions: []string{kind.GVK.Version}, Resources: []string{kind.Resource}},
			})
		}
	}
	return rules
}
