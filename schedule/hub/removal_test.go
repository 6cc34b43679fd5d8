package hub_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/types/kube"
)

const suspendA = "suspension: {dispatchingOnClusters: {clusterNames: [a]}}, "

var (
	claim       = object("v1", "PersistentVolumeClaim", "data", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
	withVolumes = deployment("web", 2, "volumes: [{name: c, configMap: {name: conf}}, {name: d, persistentVolumeClaim: {claimName: data}}]")
)

// inMember names the objects of a member that a Work could have carried there.
func (w *world) inMember(cluster string) string {
	var names []string
	for _, obj := range w.Objects(cluster) {
		if !slices.Contains([]string{"shop", "default"}, obj.GetName()) && len(obj.GetOwnerReferences()) == 0 {
			names = append(names, obj.GetName())
		}
	}
	return sentence(names)
}

func TestSuspendedDispatchingDeletesNothing(t *testing.T) {
	tests := map[string]struct {
		apply, remove objects
		afterwards    string
	}{
		"the workload moves":           {apply: objects{policy("p", on("b"))}, afterwards: "data"},
		"it drops its volumes":         {apply: objects{deployment("web", 2, "volumes: []")}, afterwards: "data web"},
		"its policy drops them":        {apply: objects{policy("p", "propagateDeps: false")}, afterwards: "data web"},
		"its template is deleted":      {remove: objects{withVolumes}, afterwards: "data"},
		"its dependencies are deleted": {remove: objects{configMap("conf"), claim}, afterwards: "web"},
		"all of them are deleted":      {remove: objects{withVolumes, configMap("conf"), claim}},
	}
	for name, tc := range tests {
		for _, suspension := range []string{suspendA, "suspension: {dispatching: true}"} {
			t.Run(name, func(t *testing.T) {
				w := start(t, configMap("conf"), claim, withVolumes, policy("p", selectsWeb+on("a")+"propagateDeps: true"))
				w.apply(policy("p", suspension))
				w.apply(tc.apply...)
				w.remove(tc.remove...)
				assert.Equal(t, "conf data web", w.inMember("a"))
				w.requireRest()

				w.apply(policy("p", "suspension: null"))
				assert.Equal(t, tc.afterwards, w.inMember("a"))
				assert.NotContains(t, w.waits(), "Suspended")
				w.requireRest()
			})
		}
	}
}

func TestAMistakeThatIsUndoneRestartsNothing(t *testing.T) {
	for name, mistake := range map[string]string{"a mistyped cluster": on("typo"), "a move under suspension": on("b") + suspendA} {
		t.Run(name, func(t *testing.T) {
			w := start(t, configMap("conf"), claim, withVolumes, policy("p", selectsWeb+on("a")+"propagateDeps: true"))
			before := plantest.Get(w.Cluster, kube.DeploymentKind.In("a"), "shop", "web")
			conf := plantest.Get(w.Cluster, kube.ConfigMapKind.In("a"), "shop", "conf")
			w.apply(policy("p", mistake))
			assert.NotEmpty(t, w.waits())
			w.apply(policy("p", on("a")+"suspension: null"))
			assert.Equal(t, before, plantest.Get(w.Cluster, kube.DeploymentKind.In("a"), "shop", "web"))
			assert.Equal(t, conf, plantest.Get(w.Cluster, kube.ConfigMapKind.In("a"), "shop", "conf"))
			assert.Equal(t, "a/conf a/data a/web=2", w.works())
		})
	}
}

func TestDataIsDeletedOnlyWithItsTemplate(t *testing.T) {
	tests := map[string]struct {
		apiVersion, kind string
		policy           func(metadata, spec string) string
	}{
		"a claim":           {"v1", "PersistentVolumeClaim", policy},
		"a claim in v0.2.0": {"v1", "PersistentVolumeClaim", legacyPolicy},
		"a volume":          {"v1", "PersistentVolume", clusterPolicy},
		"a namespace":       {"v1", "Namespace", clusterPolicy},
		"a CRD":             {"apiextensions.k8s.io/v1", "CustomResourceDefinition", clusterPolicy},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			template := object(tc.apiVersion, tc.kind, "data", "")
			selects := fmt.Sprintf("resourceSelectors: [{apiVersion: %s, kind: %s, name: data}], ", tc.apiVersion, tc.kind)
			w := start(t, template, tc.policy("p", selects+on("a")))

			w.apply(tc.policy("p", on("b")))
			assert.Equal(t, "b/data", w.works())
			assert.Equal(t, "data", w.inMember("a"))
			assert.True(t, slices.ContainsFunc(w.report.Warnings, func(warning plantest.Warning) bool { return warning.Reason == hub.ReasonLeftInCluster }))

			w.apply(tc.policy("p", on("a")))
			assert.Empty(t, w.report.Waiting, "it is taken back")

			w.remove(template)
			assert.Empty(t, w.inMember("a"))
			assert.Equal(t, "data", w.inMember("b"), "what was released is no longer the hub's")
		})
	}
}

func TestABindingIsNoTemplate(t *testing.T) {
	binding := func(apiVersion string) string {
		return resourceBinding("mine", "resource: {apiVersion: "+apiVersion+", kind: PersistentVolumeClaim, name: data}, clusters: [{name: a}]")
	}
	for name, lose := range map[string]func(*world){
		"it is deleted":              func(w *world) { w.remove(binding("v1")) },
		"its apiVersion is mistyped": func(w *world) { w.apply(binding("core/v1")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, claim, binding("v1"))
			lose(w)
			require.Empty(t, w.works())
			assert.Equal(t, "data", w.inMember("a"))
		})
	}
}
