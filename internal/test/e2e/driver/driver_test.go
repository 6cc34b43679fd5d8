// Package driver_test tests the driver on a real API server.
package driver_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestOnARealServer(t *testing.T) {
	definitions := controlplane.Definitions(t, kusion.GroupVersion.Group)
	// As in the original's CRD, and ours in format 1.
	spec := setDefinition(definitions).Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	spec.Properties["template"] = apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: ptr.To(true)}
	cp := controlplane.Start(t, controlplane.Options{CRDs: append(definitions, storeDefinition(t)), Schemes: []func(*runtime.Scheme) error{kusion.AddToScheme}})

	t.Run("undecodable objects", func(t *testing.T) { testUndecodable(cluster{t, cp}) })
	t.Run("under Run", func(t *testing.T) { testUndecodableUnderRun(cluster{t, cp}) })
	t.Run("faulty planners", func(t *testing.T) { testFaultyPlanners(cluster{t, cp}) })
	t.Run("workers", func(t *testing.T) { testWorkers(cluster{t, cp}) })
	t.Run("readiness", func(t *testing.T) { testReadiness(cluster{t, cp}) })
	t.Run("backoff", func(t *testing.T) { testBackoff(cluster{t, cp}) })
	t.Run("eviction", func(t *testing.T) { testEviction(cluster{t, cp}) })
	t.Run("refused writes", func(t *testing.T) { testRefusedWrites(cluster{t, cp}) })
	t.Run("rights to subresources", func(t *testing.T) { testSubresourceRights(cluster{t, cp}) })
	t.Run("writes to subresources", func(t *testing.T) { testSubresourceWrites(cluster{t, cp}) })
	t.Run("probes and actions", func(t *testing.T) { testProbesAndActions(cluster{t, cp}) })
	// It replaces the CRD, so it comes last.
	t.Run("schemas", func(t *testing.T) { testSchemas(cluster{t, cp}) })
}

func setDefinition(definitions []*apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	return definitions[slices.IndexFunc(definitions, func(d *apiextensionsv1.CustomResourceDefinition) bool { return d.Spec.Names.Kind == "CollaSet" })]
}

type cluster struct {
	t *testing.T
	*controlplane.ControlPlane
}

type script struct {
	info plan.Info
	plan func(context.Context, plan.Reader, plan.Request) (plan.Plan, error)
}

func (s script) Info() plan.Info { return s.info }

func (s script) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	return s.plan(ctx, r, req)
}

func (c cluster) parse(namespace, text string) *unstructured.Unstructured {
	c.t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(c.t, yaml.Unmarshal([]byte(text), obj))
	obj.SetNamespace(namespace)
	return obj
}

// create makes an object, and its namespace if need be.
func (c cluster) create(namespace, text string) *unstructured.Unstructured {
	c.t.Helper()
	require.NoError(c.t, client.IgnoreAlreadyExists(c.Client.Create(c.t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})))
	obj := c.parse(namespace, text)
	require.NoError(c.t, c.Client.Create(c.t.Context(), obj))
	return obj
}

func (c cluster) patch(obj client.Object, text string) {
	c.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(c.t, err)
	require.NoError(c.t, c.Client.Patch(c.t.Context(), obj, client.RawPatch(types.MergePatchType, data)))
}

// warns waits for a Warning Event on obj with this reason and text.
func (c cluster) warns(obj client.Object, reason plan.Reason, text string) {
	c.t.Helper()
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		var events corev1.EventList
		require.NoError(t, c.Client.List(c.t.Context(), &events, client.MatchingFields{"involvedObject.uid": string(obj.GetUID()), "type": "Warning", "reason": string(reason)}))
		var messages []string
		for _, event := range events.Items {
			messages = append(messages, event.Message)
		}
		assert.Contains(t, strings.Join(messages, "\n"), text)
	})
}

// set is a CollaSet of one pod, whose container has these further fields.
func set(name, container string) string {
	return fmt.Sprintf(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: %[1]s}, spec: {replicas: 1, selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: v1, %[2]s}]}}}}`, name, container)
}

func withContainer(fields string) string {
	return `{spec: {template: {spec: {containers: [{name: app, ` + fields + `}]}}}}`
}
