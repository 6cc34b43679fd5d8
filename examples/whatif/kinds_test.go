package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// objectOf returns an object of a kind that is written as "apiVersion kind".
func objectOf(kind, name string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("{apiVersion: %q, kind: %q, metadata: {name: %s, namespace: shop}}", apiVersion, kind, name)
}

const gadgetDefinition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.org},
  spec: {group: example.org, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1}]}}`

func TestApplyRefusesAMistypedKind(t *testing.T) {
	const deployment, set = "Deployment in apps/v1", "CollaSet in apps.kusionstack.io/v1alpha1"
	before := folderOf(t, objectOf("shop.example.com/v1 Widget", "web"), gadgetDefinition)
	for kind, want := range map[string]string{
		"apps/v1 Deploymnet":                         deployment,
		"apps/v1 deployment":                         deployment,
		"apps/v1 Deployments":                        deployment,
		"apps/v1 Deployment ":                        deployment,
		"app/v1 Deployment":                          deployment,
		"Apps/v1 Deployment":                         deployment,
		"apps/V1 Deployment":                         deployment,
		"apps/v2 Deployment":                         deployment,
		"apps Deployment":                            deployment,
		"v1 Deployment":                              deployment,
		"apps.k8s.io/v1 Deployment":                  deployment,
		"extensions/v1beta1 Deployment":              deployment,
		"apps/v1 Deploy":                             `Kubernetes has no kind "Deploy" in apiVersion "apps/v1"`,
		"core/v1 Service":                            "Service in v1",
		"policy/v1beta1 PodDisruptionBudget":         "PodDisruptionBudget in policy/v1",
		"networking.k8s.io/v1 Ingres":                "Ingress in networking.k8s.io/v1",
		"networking.k8s.io/v1beta1 Ingress":          "Ingress in networking.k8s.io/v1",
		"networking.io/v1 Ingress":                   "Ingress in networking.k8s.io/v1",
		"networking.k8s.io/v1 NetworkPolicies":       "NetworkPolicy in networking.k8s.io/v1",
		"rbac.authorization.k8s.org/v1 Role":         "Role in rbac.authorization.k8s.io/v1",
		"rbac.authorization.k8s.io/v1alpha1 Role":    "Role in rbac.authorization.k8s.io/v1",
		"node.k8s.io/v1alpha1 RuntimeClass":          "RuntimeClass in node.k8s.io/v1",
		"rbac.k8s.io/v1 Role":                        "Role in rbac.authorization.k8s.io/v1",
		"apps.kusionstack.io/v1alpha1 Collaset":      set,
		"apps.kusionstack.io/v1alpha1 ColaSet":       set,
		"apps.kusionstack.io/v1 CollaSet":            set,
		"apps.kusionstack.com/v1alpha1 CollaSet":     set,
		"apps.kusionstak.io/v1alpha1 CollaSet":       set,
		"apps/v1 CollaSet":                           set,
		"work.karmada.io/v1alpha1 PropagationPolicy": "PropagationPolicy in policy.karmada.io/v1alpha1",
		"shop.example.com/v1 Widgte":                 "Widget in shop.example.com/v1",
		"shop.example.com/v1 widget":                 "Widget in shop.example.com/v1",
		"shop.exmaple.com/v1 Widget":                 "Widget in shop.example.com/v1",
		"shop.example.io/v1 Widget":                  "Widget in shop.example.com/v1",
		"shop.example.com/1 Widget":                  `no kind "Widget" in apiVersion "shop.example.com/1"`,
		"example.org/v2 Gadget":                      "Gadget in example.org/v1",
		"example.org/v1 Gagdet":                      "Gadget in example.org/v1",
	} {
		t.Run(kind, func(t *testing.T) {
			stdout, stderr, status := invoke(t, objectOf(kind, "web"), "-f", before, "--then-apply", "-", "--prune")
			assert.Equal(t, exitInvalid, status)
			assert.Regexp(t, `^whatif: standard input: .* shop/web: kubectl apply would refuse it: .*`+want, stderr)
			assert.Empty(t, stdout)
		})
	}
}

func TestApplyTakesWhatAClusterMayServe(t *testing.T) {
	widget := objectOf("shop.example.com/v1 Widget", "web")
	before := folderOf(t, widget, objectOf("apps.kusionstack.io/v1alpha1 CollaSets", "old"))
	tests := map[string][]string{
		"a kind that the files before had":  {objectOf("apps.kusionstack.io/v1alpha1 CollaSets", "new")},
		"a kind with its definition":        {edit(gadgetDefinition, "example.org", "apps.kusionstack.io", "Gadget", "ColaSet"), objectOf("apps.kusionstack.io/v1 ColaSet", "web")},
		"a like kind beside the old object": {widget, objectOf("shop.example.com/v1 Midget", "web")},
		"a like kind of another name":       {objectOf("shop.example.com/v1 Midget", "other")},
	}
	for _, kind := range []string{
		"shop.example.com/v2 Widget", "shop.example.com/v1 Basket", "serving.knative.dev/v1 Service", "apps.kruise.io/v1beta1 StatefulSet",
		"argoproj.io/v1alpha1 Application", "postgresql.cnpg.io/v1 Cluster", "cluster.x-k8s.io/v1beta1 Cluster", "config.openshift.io/v1 Ingress",
		"gateway.networking.k8s.io/v1 Gateway", "policy.karmada.io/v1alpha1 FederatedResourceQuota", "resource.k8s.io/v1 ResourceClaim",
		"admissionregistration.k8s.io/v1 MutatingAdmissionPolicy", "scheduling.k8s.io/v1alpha1 Workload", "autoscaling.k8s.io/v1 VerticalPodAutoscaler",
		"migration.k8s.io/v1alpha1 StorageVersionMigration",
		"iam.services.k8s.aws/v1alpha1 Role", "secretsmanager.services.k8s.aws/v1alpha1 Secret", "ecs.services.k8s.aws/v1alpha1 Service",
	} {
		tests[kind] = []string{objectOf(kind, "web")}
	}
	for name, after := range tests {
		t.Run(name, func(t *testing.T) {
			_, stderr, status := invoke(t, "", "-f", before, "--then-apply", folderOf(t, after...), "--prune")
			assert.Zero(t, status, stderr)
		})
	}
}

func TestApplyRefusesMistypedMetadata(t *testing.T) {
	for _, kind := range []string{"v1 ConfigMap", "example.com/v1 Widget"} {
		object := objectOf(kind, "web")
		tests := map[string]string{
			`unknown field "metadata.namespce"`:  edit(object, "namespace", "namespce"),
			`unknown field "metadata.Namespace"`: edit(object, "namespace", "Namespace"),
			"metadata.namespace: an API server":  edit(object, "shop", "Shop"),
		}
		if kind == "v1 ConfigMap" {
			tests["metadata.name: an API server"] = edit(object, "web", "Web")
		}
		for want, mistyped := range tests {
			t.Run(kind+": "+want, func(t *testing.T) {
				_, stderr, status := invoke(t, mistyped, "-f", folderOf(t, object), "--then-apply", "-", "--prune")
				assert.Equal(t, exitInvalid, status)
				assert.Contains(t, stderr, "kubectl apply would refuse it: "+want)

				_, stderr, status = invoke(t, mistyped, "-f", "-")
				assert.Zero(t, status)
				assert.Contains(t, stderr, want)
			})
		}
	}
}
