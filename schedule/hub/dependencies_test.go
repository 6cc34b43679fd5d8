package hub_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/schedule/hub"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

func TestDependencies(t *testing.T) {
	const deps, association = "propagateDeps: true, ", "association: true, "
	conf, web, api := configMap("conf"), deployment("web", 1, mounts("conf")), deployment("api", 1, mounts("conf"))
	webPolicy, confPolicy := policy("web", selectsWeb+on("a")+deps), policy("conf", selectsConf+on("c"))
	legacyWeb, legacyAPI := legacyPolicy("web", selectsWeb+on("a")+association), legacyPolicy("api", selectsAPI+on("b")+association)
	runScenarios(t, map[string]scenario{
		"a missing one blocks nothing":              {start: objects{web, webPolicy}, works: "a/web=1", waits: "web-deployment:DependencyMissing"},
		"it follows when it appears":                {start: objects{web, webPolicy}, then: objects{conf}, works: "a/conf a/web=1"},
		"it moves with its dependant":               {start: objects{conf, web, webPolicy}, then: objects{policy("web", on("b"))}, works: "b/conf b/web=1"},
		"its binding does not outlive the workload": {start: objects{conf, web, webPolicy}, remove: objects{web}, bindings: "none"},
		"its deletion is reported":                  {start: objects{conf, web, legacyWeb}, remove: objects{conf}, works: "a/web=1", waits: "shop-deployment-web:DependencyMissing"},
		"turning the field off withdraws it":        {start: objects{conf, web, webPolicy}, then: objects{policy("web", "propagateDeps: false")}, works: "a/web=1"},
		"one that has a status comes to rest": {
			start: objects{
				object("v1", "PersistentVolumeClaim", "data", "status: {phase: Bound}"), webPolicy,
				deployment("web", 1, "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"),
			},
			works: "a/data a/web=1",
		},
		"it goes to the union, across dialects": {
			start: objects{conf, web, api, webPolicy, legacyAPI, confPolicy}, works: "a/conf a/web=1 b/api=1 b/conf c/conf",
		},
		"v0.2.0 recomputes the union": {start: objects{conf, web, api, legacyWeb, legacyAPI}, remove: objects{legacyWeb}, works: "b/api=1 b/conf"},
		"v0.2.0 keeps a policy's own clusters apart from the union": {
			start: objects{conf, web, legacyWeb, legacyPolicy("conf", selectsConf+on("c"))}, then: objects{legacyPolicy("web", on("b"))}, works: "b/conf b/web=1 c/conf",
		},
		"v0.2.0 keeps it for dependants when its own policy goes": {
			start: objects{conf, web, legacyWeb, legacyPolicy("conf", selectsConf+on("c"))}, remove: objects{legacyPolicy("conf", "")}, works: "a/conf a/web=1",
		},
		"a policy of the other dialect takes the dependants along": {
			start: objects{conf, web, legacyWeb}, then: objects{confPolicy}, works: "a/conf a/web=1 c/conf", bindings: "conf-configmap shop-deployment-web",
		},
		"one that had a policy of its own stays": {
			start: objects{conf, web, webPolicy, confPolicy}, remove: objects{confPolicy, web}, works: "c/conf",
		},
		"a released workload keeps what its Works still refer to": {
			start: objects{conf, web, webPolicy}, remove: objects{webPolicy}, last: objects{deployment("web", 1, "volumes: null")}, works: "a/conf a/web=1",
		},
		"an Ingress needs its certificates": {
			start: objects{
				object("networking.k8s.io/v1", "Ingress", "door", "spec: {tls: [{secretName: cert}]}"), object("v1", "Secret", "cert", ""),
				policy("p", "resourceSelectors: [{apiVersion: networking.k8s.io/v1, kind: Ingress}], "+on("a")+deps),
			},
			works: "a/cert a/door",
		},
		"a StatefulSet's own claims are none": {
			start: objects{
				object("apps/v1", "StatefulSet", "db", `spec: {volumeClaimTemplates: [{metadata: {name: data}}],
					template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}}`),
				policy("p", "resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet}], "+on("a")+deps),
			},
			works: "a/db=1",
		},
		"those of a ServiceImport are reported": {
			start: objects{
				object("multicluster.x-k8s.io/v1alpha1", "ServiceImport", "s", ""),
				policy("p", "resourceSelectors: [{apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport}], "+on("a")+deps),
			},
			works: "a/s", waits: "s-serviceimport:Unsupported",
		},
	})
}

func TestADependencyTakesItsSettingsFromDependants(t *testing.T) {
	w := start(t, configMap("conf"), deployment("web", 1, mounts("conf")), deployment("api", 1, mounts("conf")),
		policy("web", selectsWeb+on("a")+"propagateDeps: true, conflictResolution: Overwrite"),
		policy("api", selectsAPI+on("b")+"association: true, preserveResourcesOnDeletion: true"))
	spec := w.binding("conf-configmap").Spec
	assert.Equal(t, []bindingapi.BindingSnapshot{
		{Namespace: "shop", Name: "api-deployment", Clusters: []bindingapi.TargetCluster{{Name: "b", Replicas: 1}}},
		{Namespace: "shop", Name: "web-deployment", Clusters: []bindingapi.TargetCluster{{Name: "a", Replicas: 1}}},
	}, spec.RequiredBy)
	assert.Equal(t, policyapi.ConflictOverwrite, spec.ConflictResolution)
	assert.Equal(t, ptr.To(true), spec.PreserveResourcesOnDeletion)
	assert.Nil(t, spec.Placement)
	assert.Empty(t, spec.Clusters)

	w.apply(policy("web", "conflictResolution: Abort"))
	assert.Equal(t, policyapi.ConflictAbort, w.binding("conf-configmap").Spec.ConflictResolution)
}

func TestPodDependencies(t *testing.T) {
	var spec corev1.PodSpec
	require.NoError(t, yaml.UnmarshalStrict([]byte(`{
		serviceAccountName: account, imagePullSecrets: [{name: pull}],
		initContainers: [{env: [{valueFrom: {configMapKeyRef: {name: init}}}, {value: plain}]}],
		containers: [{env: [{valueFrom: {secretKeyRef: {name: env, optional: true}}}], envFrom: [{configMapRef: {name: init}}]}],
		ephemeralContainers: [{envFrom: [{secretRef: {name: debug}}]}],
		volumes: [
			{configMap: {name: mounted}}, {secret: {secretName: mounted}}, {persistentVolumeClaim: {claimName: data}}, {emptyDir: {}},
			{projected: {sources: [{configMap: {name: projected}}, {secret: {name: projected}}]}},
			{azureFile: {secretName: azure}}, {csi: {nodePublishSecretRef: {name: csi}}}, {csi: {}}, {cephfs: {secretRef: {name: ceph}}},
			{cinder: {secretRef: {name: cinder}}}, {flexVolume: {secretRef: {name: flex}}}, {iscsi: {secretRef: {name: iscsi}}},
			{rbd: {secretRef: {name: rbd}}}, {scaleIO: {secretRef: {name: scale}}}, {storageos: {secretRef: {name: os}}}]}`), &spec))
	got := map[string][]string{}
	for _, d := range hub.PodDependencies(&spec) {
		got[d.GVK.Kind] = append(got[d.GVK.Kind], d.Name)
	}
	assert.Equal(t, map[string][]string{
		"ConfigMap":             {"init", "mounted", "projected"},
		"Secret":                {"env", "debug", "mounted", "projected", "azure", "csi", "ceph", "cinder", "flex", "iscsi", "rbd", "scale", "os", "pull"},
		"PersistentVolumeClaim": {"data"},
		"ServiceAccount":        {"account"},
	}, got)
	assert.Empty(t, hub.PodDependencies(&corev1.PodSpec{ServiceAccountName: "default"}))
}

func TestAStalledPolicyDoesNotHoldADependency(t *testing.T) {
	start := objects{deployment("web", 1, mounts("conf")), configMap("conf"), policy("p", selectsWeb+on("a")+"propagateDeps: true")}
	own, stall := policy("q", selectsConf+on("b")), policy("q", selectsConf+on("c")+"activationPreference: Lazy")
	runScenarios(t, map[string]scenario{
		"it is sent":  {start: append(objects{stall}, start...), works: "a/conf a/web=1", waits: "q:Unsupported"},
		"and removed": {start: append(objects{stall}, start...), remove: start[:1], waits: "q:Unsupported", bindings: "none"},
		"it moves, and keeps its own clusters": {
			start: append(objects{own}, start...), then: objects{stall}, last: objects{policy("p", on("b"))},
			works: "b/conf b/web=1", waits: "q:Unsupported",
		},
		"the policy claims it once it can": {
			start: append(objects{stall}, start...), then: objects{policy("q", "activationPreference: null")}, works: "a/conf a/web=1 c/conf",
		},
	})
}
