package schedule_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

// The tenant may write ConfigMaps, policies, bindings and Works, all in its own namespace.
func (f *fleet) testTenant(t *testing.T) {
	f.create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: team}}")
	f.create(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {namespace: team, name: tenant}, rules: [
  {apiGroups: [""], resources: [configmaps], verbs: ["*"]}, {apiGroups: [policy.karmada.io, work.karmada.io], resources: ["*"], verbs: ["*"]}]}`)
	f.create(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: team, name: tenant},
  subjects: [{kind: User, name: tenant}], roleRef: {kind: Role, name: tenant}}`)
	config := rest.CopyConfig(f.hub.Config)
	config.Impersonate.UserName = "tenant"
	tenant, err := client.New(config, client.Options{Scheme: f.hub.Client.Scheme()})
	require.NoError(t, err)
	write := func(format string, args ...any) client.Object {
		obj := object(t, format, args...)
		controlplane.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, tenant.Create(t.Context(), obj)) })
		return obj
	}
	const (
		system = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: system}, data: {by: %s}}"
		work   = "{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {namespace: %s, name: forged}, spec: {workload: {manifests: [" + system + "]}}}"
	)
	require.NoError(t, f.east.Client.Create(t.Context(), object(t, system, "administrator")))

	for name, edits := range map[string]string{
		"admin": `{path: /apiVersion, operator: add, value: rbac.authorization.k8s.io/v1}, {path: /kind, operator: add, value: ClusterRoleBinding},
  {path: /subjects, operator: add, value: [{kind: User, name: tenant}]}, {path: /roleRef, operator: add, value: {kind: ClusterRole, name: cluster-admin}}`,
		"system": "{path: /metadata/namespace, operator: add, value: kube-system}",
	} {
		write(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {namespace: team, name: %[1]s},
  spec: {resourceSelectors: [{apiVersion: v1, kind: ConfigMap, name: %[1]s}], overrideRules: [{overriders: {plaintext: [%s]}}]}}`, name, edits)
	}
	write(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: team, name: all}, spec: {conflictResolution: Overwrite,
  dependentOverrides: [admin, system], resourceSelectors: [{apiVersion: v1, kind: ConfigMap}], placement: {clusterAffinity: {clusterNames: [east]}}}}`)
	var templates []client.Object
	for _, name := range []string{"admin", "system", "honest"} {
		templates = append(templates, write("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: team, name: %s}, data: {by: tenant}}", name))
	}
	write(work, "team", "tenant")
	assert.True(t, apierrors.IsForbidden(tenant.Create(t.Context(), object(t, work, "karmada-es-east", "tenant"))))

	f.awaitEvent(t, "OverrideFailed", 2)
	f.awaitEvent(t, "ClusterMissing", 1)
	inEast := func(namespace, name string, into client.Object) error {
		return f.east.Client.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: name}, into)
	}
	controlplane.Eventually(t, func(t *assert.CollectT) { assert.NoError(t, inEast("team", "honest", &corev1.ConfigMap{})) })
	assert.True(t, apierrors.IsNotFound(inEast("", "admin", &rbacv1.ClusterRoleBinding{})))
	var kept corev1.ConfigMap
	require.NoError(t, inEast("kube-system", "system", &kept))
	assert.Equal(t, "administrator", kept.Data["by"])

	for _, template := range templates {
		remove(t, tenant, template)
	}
}
