// Package definition_test runs the definition planner on a real API server.
package definition_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	oamv1alpha2 "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

func TestRevisionsOfADefinitionInTheOlderVersion(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{
		Groups:  []string{oam.GroupVersion.Group},
		Schemes: []func(*runtime.Scheme) error{oam.AddToScheme, oamv1alpha2.AddToScheme},
	})
	manager := cp.Run(t, driver.Options{}, definition.Planner{CUE: cue.New(), RevisionLimit: 2})

	web := &oamv1alpha2.ComponentDefinition{ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "default"}}
	web.Spec.Schematic = &oam.Schematic{KUBE: &oam.Kube{Template: runtime.RawExtension{Raw: []byte(`{"kind": "ConfigMap", "apiVersion": "v1"}`)}}}
	require.NoError(t, cp.Client.Create(t.Context(), web))
	patch := func(body string) {
		require.NoError(t, cp.Client.Patch(t.Context(), web, client.RawPatch(types.MergePatchType, []byte(body))))
	}
	for i, want := range [][]string{{"web-v1"}, {"web-v1", "web-v2"}, {"web-v2", "web-v3"}} {
		if i > 0 {
			patch(fmt.Sprintf(`{"spec": {"schematic": {"kube": {"template": {"data": {"edit": "%d"}}}}}}`, i))
		}
		controlplane.Eventually(t, func(c *assert.CollectT) {
			var revisions oam.DefinitionRevisionList
			require.NoError(c, cp.Client.List(t.Context(), &revisions))
			var names []string
			for _, revision := range revisions.Items {
				names = append(names, revision.Name)
			}
			assert.Equal(c, want, names)
		})
	}
	manager.RequireRest(t, func() { patch(`{"metadata": {"annotations": {"note": "nothing"}}}`) })
	assert.Equal(t, "web-v3", web.Status.LatestRevision.Name)
}
