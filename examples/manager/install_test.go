package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

func printed(t *testing.T, args ...string) string {
	var o options
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	o.bind(flags)
	require.NoError(t, flags.Parse(args))
	var out strings.Builder
	require.NoError(t, run(t.Context(), o, &out))
	return out.String()
}

// objectIn returns the one object of a kind among the manifests.
func objectIn[T any](t *testing.T, manifests, kind string) *T {
	documents := strings.Split(manifests, "---\n")
	i := slices.IndexFunc(documents, func(document string) bool { return strings.Contains(document, "\nkind: "+kind+"\n") })
	require.GreaterOrEqual(t, i, 0, kind)
	obj := new(T)
	require.NoError(t, yaml.UnmarshalStrict([]byte(documents[i]), obj))
	return obj
}

func TestEveryResourceIsGrantedOnlyToAPlannerThatWasNamed(t *testing.T) {
	for planners, wantAll := range map[string]bool{"": false, "collaset,nodeoperation": false, "collaset,application": true} {
		manifests := printed(t, "--print", "install", "--image", "manager", "--planners", planners)
		assert.Equal(t, wantAll, strings.Contains(manifests, "  resources:\n  - '*'"), planners)
	}
}

// certManagerKind stands in for a CRD of cert-manager's.
func certManagerKind(kind string) *apiextensionsv1.CustomResourceDefinition {
	plural := strings.ToLower(kind) + "s"
	anything := &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: ptr.To(true)}
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + ".cert-manager.io"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: "cert-manager.io", Scope: apiextensionsv1.NamespaceScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: anything},
			}},
		},
	}
}

// The manager runs with nothing but what it prints for itself.
func TestInstallationOnARealServer(t *testing.T) {
	const namespace = "kubeplan-system"
	manifests := printed(t, "--print", "install", "--image", "example.com/manager:1", "--webhooks", "--pod-hook")
	// No Service leads anywhere here, so copies of the webhooks point at a local port.
	validating := objectIn[admissionv1.ValidatingWebhookConfiguration](t, manifests, "ValidatingWebhookConfiguration")
	mutating := objectIn[admissionv1.MutatingWebhookConfiguration](t, manifests, "MutatingWebhookConfiguration")
	validating.Name, mutating.Name = "local", "local"
	cp := controlplane.Start(t, controlplane.Options{
		CRDs: []*apiextensionsv1.CustomResourceDefinition{certManagerKind("Issuer"), certManagerKind("Certificate")},
		Webhooks: envtest.WebhookInstallOptions{
			ValidatingWebhooks: []*admissionv1.ValidatingWebhookConfiguration{validating}, MutatingWebhooks: []*admissionv1.MutatingWebhookConfiguration{mutating},
		},
	})
	command := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), controlplane.Program(t, "kubectl"), append(args, "--kubeconfig", cp.Kubeconfig, "--cache-dir", t.TempDir())...)
	}
	kubectl := func(input string, args ...string) string {
		cmd := command(args...)
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	kubectl(manifests, "apply", "-f", "-")
	kubectl("", "delete", "validatingwebhookconfiguration/"+appName, "mutatingwebhookconfiguration/"+appName)
	// The server publishes a schema some time after it takes the CRD.
	controlplane.Eventually(t, func(c *assert.CollectT) {
		out, err := command("explain", "collaset.spec.updateStrategy.podUpgradePolicy").CombinedOutput()
		require.NoError(c, err, "%s", out)
		assert.Contains(c, string(out), "says how a pod reaches a new revision")
	})

	var deployment appsv1.Deployment
	require.NoError(t, cp.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: appName}, &deployment))
	kubectl("", "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: appName}, Spec: deployment.Spec.Template.Spec}
	require.NoError(t, cp.Client.Create(t.Context(), pod, client.DryRunAll))

	kubeconfig, err := clientcmd.LoadFromFile(cp.Kubeconfig)
	require.NoError(t, err)
	for _, user := range kubeconfig.AuthInfos {
		user.Impersonate = "system:serviceaccount:" + namespace + ":" + pod.Spec.ServiceAccountName
	}
	require.NoError(t, clientcmd.WriteToFile(*kubeconfig, cp.Kubeconfig+"-manager"))
	serving := cp.Env.WebhookInstallOptions
	start := func(webhooks string) (probes, metrics string) {
		probes, metrics = freeAddress(t), freeAddress(t)
		cmd := exec.CommandContext(t.Context(), os.Args[0], append(slices.Clone(pod.Spec.Containers[0].Args), "--kubeconfig", cp.Kubeconfig+"-manager",
			"--health-probe-bind-address", probes, "--metrics-bind-address", metrics,
			"--webhook-bind-address", webhooks, "--webhook-cert-dir", serving.LocalServingCertDir)...)
		cmd.Env = append(os.Environ(), asManager+"=1")
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // The test's end kills it.
		controlplane.Eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, "ok", fetch(c, probes, pod.Spec.Containers[0].ReadinessProbe.HTTPGet.Path))
			assert.Equal(c, "ok", fetch(c, probes, pod.Spec.Containers[0].LivenessProbe.HTTPGet.Path))
			assert.NoError(c, cp.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: appName}, &coordinationv1.Lease{}))
		})
		return probes, metrics
	}
	_, metrics := start(fmt.Sprint(serving.LocalServingHost, ":", serving.LocalServingPort))
	// The second replica turns ready without the Lease, or no rolling update would end.
	start(freeAddress(t))

	set := func(app string) *unstructured.Unstructured {
		obj := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {namespace: default, name: web},
spec: {replicas: 2, selector: {matchLabels: {app: `+app+`}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}}`), obj))
		return obj
	}
	require.ErrorContains(t, cp.Client.Create(t.Context(), set("typo")), "spec.selector")
	require.NoError(t, cp.Client.Create(t.Context(), set("web")))
	controlplane.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, fetch(c, metrics, "/metrics"), `kubeplan_steps_total{outcome="Done",planner="collaset",reason="ScaleOut",verb="create"} 2`)
	})
	controlled := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "own", Labels: mutating.Webhooks[0].ObjectSelector.MatchLabels},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
	require.NoError(t, cp.Client.Create(t.Context(), controlled, client.DryRunAll))
	assert.NotEmpty(t, controlled.Spec.ReadinessGates)

	kubectl(printed(t, "--print", "rbac", "--namespace", "elsewhere"), "apply", "-f", "-")
}
