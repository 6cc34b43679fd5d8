package lifecycle_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// hooked labels the namespaces that the pod hook covers. The others have no webhook.
var hooked = map[string]string{"hooked": "true"}

func TestOnARealServer(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{
		Groups:   []string{kusion.GroupVersion.Group},
		Schemes:  []func(*runtime.Scheme) error{kusion.AddToScheme},
		Webhooks: envtest.WebhookInstallOptions{LocalServingHost: "127.0.0.1", MutatingWebhooks: []*admissionv1.MutatingWebhookConfiguration{podHookConfiguration()}},
	})
	cp.Run(t, driver.Options{}, plantest.Kubelet{})
	manager := cp.Run(t, driver.Options{}, podlifecycle.Planner{})

	t.Run("a cooperator holds an operation, and its return", func(t *testing.T) { testCooperator(t, cp, manager) })
	t.Run("plantest refuses the same pod updates", func(t *testing.T) { testPodUpdates(t, cp) })
	t.Run("the pod hook", func(t *testing.T) { testPodHook(t, cp) })
	t.Run("a webhook rule's task survives a restart", func(t *testing.T) { testWebhookRule(t, cp) })
	t.Run("pods that are being re-created stay in the budget", func(t *testing.T) { testBudget(t, cp) })
}

func testCooperator(t *testing.T, cp *controlplane.ControlPlane, manager *controlplane.Manager) {
	s := newSpace(t, cp, nil)
	s.serve("web", balancer)
	s.edit("web", func(pod *corev1.Pod) *corev1.Pod {
		pod.Annotations = map[string]string{kusion.PodAvailableConditionsAnnotation: `{"expectedFinalizers":{"Balancer/x/web":"` + balancer + `"}}`}
		return s.begin(pod)
	})
	draining := func(pod *corev1.Pod) bool {
		return lifecycle.PhaseOf(pod) == lifecycle.PhasePreparing && !pods.Ready(pod) && !lifecycle.Available(pod)
	}
	s.await("web", draining)
	manager.RequireRest(t, s.poke("web"))
	s.await("web", draining)

	s.edit("web", release)
	s.await("web", allowed)
	s.edit("web", update.Finish)
	s.await("web", func(pod *corev1.Pod) bool {
		return lifecycle.PhaseOf(pod) == lifecycle.PhaseCompleting && pods.Ready(pod)
	})
	s.edit("web", func(pod *corev1.Pod) *corev1.Pod {
		pod.Finalizers = []string{balancer}
		return pod
	})
	s.await("web", inService)
}

func podHookConfiguration() *admissionv1.MutatingWebhookConfiguration {
	return &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "pods"},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name:                    "pods.kubeplan.example",
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             ptr.To(admissionv1.SideEffectClassNoneOnDryRun),
			TimeoutSeconds:          ptr.To[int32](30),
			NamespaceSelector:       &metav1.LabelSelector{MatchLabels: hooked},
			ClientConfig:            admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Path: ptr.To("mutate-pod")}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update, admissionv1.Delete},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods", "pods/status"}},
			}},
		}},
	}
}

func testPodHook(t *testing.T, cp *controlplane.ControlPlane) {
	options := cp.Env.WebhookInstallOptions
	server := webhook.NewServer(webhook.Options{Host: options.LocalServingHost, Port: options.LocalServingPort, CertDir: options.LocalServingCertDir})
	server.Register("/mutate-pod", &webhook.Admission{Handler: driver.PodHook{
		Admit: lifecycle.Admit, GuardDelete: lifecycle.GuardDelete, Writer: driver.Connect(cp.Client, driver.Options{}),
	}})
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- server.Start(ctx) }()
	defer func() {
		stop()
		assert.NoError(t, <-stopped)
	}()

	s := newSpace(t, cp, hooked)
	controlplane.Eventually(t, func(c *assert.CollectT) {
		bad := ungatedPod("bad")
		bad.Labels[kusion.PodOperatingLabelPrefix] = "1"
		assert.ErrorContains(c, s.Create(ctx, bad, client.DryRunAll), "must end in a slash")
	})
	pod := ungatedPod("web", balancer)
	require.NoError(t, s.Create(ctx, pod))
	assert.Len(t, pod.Spec.ReadinessGates, 1)
	s.await("web", inService)

	assert.Equal(t, lifecycle.PhasePreCheck, lifecycle.PhaseOf(s.edit("web", s.begin)), "advanced inside the operator's own write")
	assert.Empty(t, lifecycle.Operations(s.edit("web", update.Undo)))
	s.await("web", inService)

	require.ErrorContains(t, s.Delete(ctx, pod, client.DryRunAll), balancer)
	require.NoError(t, s.Get(ctx, client.ObjectKeyFromObject(pod), pod))
	require.False(t, lifecycle.MarkedForDeletion(pod), "a dry run patches nothing")
	require.ErrorContains(t, s.Delete(ctx, pod), balancer)
	s.await("web", func(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && !pods.Ready(pod) })
	s.edit("web", release)
	s.awaitGone("web", pod)
}
