package hub_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// The tenant writes in the namespace shop. What it must not get is in "other", or cluster-scoped.
func TestATenantStaysInItsNamespace(t *testing.T) {
	neighbours := objects{
		"{apiVersion: v1, kind: Namespace, metadata: {name: other}}",
		"{apiVersion: v1, kind: Secret, metadata: {namespace: other, name: key}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: key}}",
		configMap("conf"),
	}
	const (
		secret      = "{apiVersion: v1, kind: Secret, namespace: other, name: key}"
		clusterRole = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: key}"
		conf        = "{apiVersion: v1, kind: ConfigMap, name: conf}"
	)
	legacyBinding := func(name, resource string) string {
		return object("propagationstrategy.karmada.io/v1alpha1", "PropagationBinding", name, "spec: {resource: "+resource+", clusters: [{name: a}]}")
	}
	edits := func(path, value string) objects {
		return objects{policy("p", selectsConf+on("a")), overridePolicy("o", "overriders: {plaintext: [{operator: add, path: "+path+", value: "+value+"}]}")}
	}
	tests := map[string]struct {
		writes objects
		waits  string
	}{
		"a policy selects elsewhere":         {objects{policy("p", "resourceSelectors: ["+secret+"]")}, "p:Invalid"},
		"so does one of v0.2.0":              {objects{legacyPolicy("p", "resourceSelectors: ["+secret+"]")}, "p:Invalid"},
		"a policy selects at cluster scope":  {objects{policy("p", "resourceSelectors: ["+clusterRole+"]")}, ""},
		"a binding points elsewhere":         {objects{resourceBinding("b", "resource: "+secret+", clusters: [{name: a}]")}, "b:Invalid"},
		"or at cluster scope":                {objects{resourceBinding("b", "resource: "+clusterRole+", clusters: [{name: a}]")}, "b:TemplateMissing"},
		"a binding makes up a cluster":       {objects{resourceBinding("b", "resource: "+conf+", clusters: [{name: made-up}]")}, "b:ClusterMissing"},
		"a binding takes a neighbour's name": {objects{legacyBinding("other-deployment-web", conf)}, "other-deployment-web:NameConflict"},
		"an override changes the kind":       {edits("/kind", "Secret"), "conf:OverrideFailed"},
		"an override changes the namespace":  {edits("/metadata/namespace", "other"), "conf:OverrideFailed"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, neighbours...)
			// No webhook stands between the tenant and the planners.
			for _, obj := range parse(t, tc.writes...) {
				ref := plan.Ref{GVK: obj.GetObjectKind().GroupVersionKind(), Namespace: "shop", Name: obj.GetName()}
				require.NoError(t, w.Write(t.Context(), plan.Step{Verb: plan.Create, Ref: ref, After: obj}).Err)
			}
			w.settle()
			assert.Equal(t, tc.waits, w.waits())
			assert.Empty(t, w.works())
			assert.Empty(t, w.inMember("a"))
			assert.Nil(t, plantest.Get(w.Cluster, kube.NamespaceKind, "", "karmada-es-made-up"))
		})
	}
}
