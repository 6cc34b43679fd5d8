package node_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/internal/test/realnode"
	"github.com/kubeplan/kubeplan/plan/driver"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	nodeops "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// cluster has the nodes node-a and node-b, and a running manager.
type cluster struct {
	client.WithWatch
	reports *realnode.Reports
}

func startCluster(t *testing.T) cluster {
	realnode.Require(t)
	cp := controlplane.Start(t, controlplane.Options{
		Groups:      []string{kusion.GroupVersion.Group, nodeops.GroupVersion.Group},
		Schemes:     []func(*runtime.Scheme) error{kusion.AddToScheme, nodeops.AddToScheme},
		Controllers: "disruption,job,ttl-after-finished,garbagecollector,persistentvolume-binder,pvc-protection,statefulset",
		Scheduler:   true,
	})
	startManager(t, cp)
	cp.Run(t, driver.Options{}, setOperator{})
	return cluster{cp.Client, realnode.Start(t, cp, "node-a", "node-b")}
}

func startManager(t *testing.T, cp *controlplane.ControlPlane) {
	program := filepath.Join(t.TempDir(), "manager")
	output, err := exec.Command("go", "build", "-o", program, "github.com/kubeplan/kubeplan/examples/manager").CombinedOutput()
	require.NoError(t, err, "%s", output)

	log, err := os.Create(program + ".log")
	require.NoError(t, err)
	manager := exec.CommandContext(t.Context(), program, "--kubeconfig", cp.Kubeconfig,
		"--planners", "collaset,lifecycle,transition,poddecoration,operationjob,nodeoperation",
		"--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=0")
	manager.Stderr = log
	require.NoError(t, manager.Start())
	t.Cleanup(func() {
		_ = manager.Wait() // It was killed.
		assert.False(t, manager.ProcessState.Exited(), "the manager ended by itself")
		assert.NoError(t, log.Close())
		if text, err := os.ReadFile(log.Name()); t.Failed() && assert.NoError(t, err) {
			t.Logf("the manager's log ends:\n%s", text[max(0, len(text)-4<<10):])
		}
	})
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, realnode.Patience, 500*time.Millisecond)
}

func decode[T any](t *testing.T, format string, args ...any) (value T) {
	t.Helper()
	require.NoError(t, yaml.UnmarshalStrict(fmt.Appendf(nil, format, args...), &value))
	return value
}

// apply creates or changes an object in the default namespace.
func (c cluster) apply(t *testing.T, format string, args ...any) {
	t.Helper()
	obj := decode[unstructured.Unstructured](t, format, args...)
	obj.SetNamespace(metav1.NamespaceDefault)
	require.NoError(t, c.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(&obj), client.FieldOwner("test"), client.ForceOwnership))
}

func get[T any, P interface {
	*T
	client.Object
}](t require.TestingT, c cluster, name string) P {
	obj := P(new(T))
	require.NoError(t, c.Get(context.Background(), client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: name}, obj))
	return obj
}

// set is a CollaSet whose pods are named after their IDs.
type set struct {
	kusion.CollaSet
	cluster cluster
}

// newSet returns a set, not yet created, whose pods run on the node while that takes pods.
func (c cluster) newSet(t *testing.T, name string, replicas int, node, image string) *set {
	s := &set{cluster: c, CollaSet: decode[kusion.CollaSet](t, `{metadata: {namespace: default, name: %s}, spec: {
		replicas: %d, selector: {matchLabels: {app: %[1]s}}, namingStrategy: {podNamingSuffixPolicy: PersistentSequence},
		template: {metadata: {labels: {app: %[1]s}}, spec: {
			terminationGracePeriodSeconds: 600,
			affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
				{weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [%[3]s]}]}}]}},
			volumes: [{name: reports, hostPath: {path: %q}}]}}}}`, name, replicas, node, realnode.ReportsPath)}
	app := container("app", image)
	// A slow guest must not make a pod unready.
	probe := decode[corev1.Probe](t, `{tcpSocket: {port: 8080}, periodSeconds: 3, timeoutSeconds: 60, failureThreshold: 100}`)
	app.ReadinessProbe = &probe
	s.Spec.Template.Spec.Containers = []corev1.Container{app}
	return s
}

func container(name, image string) corev1.Container {
	return corev1.Container{Name: name, Image: image, VolumeMounts: []corev1.VolumeMount{{Name: "reports", MountPath: realnode.ReportsPath}}}
}

// create waits until the pods serve.
func (s *set) create(t *testing.T, want starts) {
	t.Helper()
	creation := s.watch(t)
	require.NoError(t, s.cluster.Create(t.Context(), &s.CollaSet))
	creation.await(t, want)
}

func (s *set) edit(t *testing.T, change func(*kusion.CollaSetSpec)) {
	t.Helper()
	before := s.DeepCopy()
	change(&s.Spec)
	require.NoError(t, s.cluster.Patch(t.Context(), &s.CollaSet, client.MergeFrom(before)))
}

func (s *set) setImage(t *testing.T, image string) {
	t.Helper()
	s.edit(t, func(spec *kusion.CollaSetSpec) { spec.Template.Spec.Containers[0].Image = image })
}
