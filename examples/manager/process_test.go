package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	nodeops "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// asManager makes the test binary run as the program, so that a test can kill it.
const asManager = "KUBEPLAN_TEST_RUN_MANAGER"

func TestMain(m *testing.M) {
	if os.Getenv(asManager) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// realCluster is a control plane for a manager process to work on.
type realCluster struct {
	*controlplane.ControlPlane
	t testing.TB
}

func startCluster(t testing.TB, options controlplane.Options) realCluster {
	options.Groups = []string{kusion.GroupVersion.Group, nodeops.GroupVersion.Group}
	options.Schemes = []func(*runtime.Scheme) error{engines.AddToScheme}
	return realCluster{controlplane.Start(t, options), t}
}

// startManager starts a manager process, and returns the function that kills it.
func (c realCluster) startManager(planners, metrics string) (kill func() *os.ProcessState) {
	return c.startProgram(os.Args[0], c.Kubeconfig, planners, metrics)
}

func (c realCluster) startProgram(program, kubeconfig, planners, metrics string) (kill func() *os.ProcessState) {
	cmd := exec.CommandContext(c.t.Context(), program, "--kubeconfig", kubeconfig, "--planners", planners,
		"--leader-elect=false", "--metrics-bind-address", metrics, "--health-probe-bind-address", "0")
	cmd.Env = append(os.Environ(), asManager+"=1")
	require.NoError(c.t, cmd.Start())
	return func() *os.ProcessState {
		require.NoError(c.t, cmd.Process.Kill())
		_ = cmd.Wait() // It was killed.
		require.False(c.t, cmd.ProcessState.Exited(), "the manager ended by itself")
		return cmd.ProcessState
	}
}

// apply creates an object, or gives it a merge patch.
func (c realCluster) apply(format string, args ...any) {
	c.t.Helper()
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	require.NoError(c.t, err)
	obj := &unstructured.Unstructured{}
	require.NoError(c.t, obj.UnmarshalJSON(data))
	if obj.SetNamespace("default"); c.Client.Patch(c.t.Context(), obj, client.RawPatch(types.MergePatchType, data)) != nil {
		require.NoError(c.t, c.Client.Create(c.t.Context(), obj))
	}
}

// applySet applies the CollaSet "web" under a rule that
// lets a tenth of its pods be out of service.
func (c realCluster) applySet(replicas int, container string) {
	c.apply(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodTransitionRule, metadata: {name: web},
		spec: {selector: {matchLabels: {app: web}}, rules: [{name: budget, availablePolicy: {maxUnavailableValue: 10%%}}]}}`)
	c.apply(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, %s}]}}}}`, replicas, container)
}

// rolledOut checks that every pod of the set is updated, in service and left alone.
func (c realCluster) rolledOut(t *assert.CollectT) {
	var set kusion.CollaSet
	require.NoError(t, c.Client.Get(context.Background(), client.ObjectKey{Namespace: "default", Name: "web"}, &set))
	require.Equal(t, set.Generation, set.Status.ObservedGeneration)
	require.Equal(t, *set.Spec.Replicas, set.Status.UpdatedAvailableReplicas)
	var pods corev1.PodList
	require.NoError(t, c.Client.List(context.Background(), &pods, client.MatchingLabels{"app": "web"}))
	require.Len(t, pods.Items, int(*set.Spec.Replicas))
	for _, pod := range pods.Items {
		require.Empty(t, lifecycle.Operations(&pod), pod.Name)
	}
}
