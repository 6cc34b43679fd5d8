package schedule_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/schedule/member"
	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	policyv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// fleet is a hub that runs no workload controllers, and two members that do.
type fleet struct {
	hub        *controlplane.ControlPlane
	east, west *memberCluster
	manager    *controlplane.Manager
}

// memberCluster is a member, and the hub's connection to it.
type memberCluster struct {
	*controlplane.ControlPlane
	writes atomic.Int64
	// silent makes the hub's requests hang, as a lost network does.
	silent atomic.Bool
}

func startFleet(t *testing.T) *fleet {
	f := &fleet{hub: controlplane.Start(t, controlplane.Options{
		Groups:  []string{"cluster.karmada.io", "policy.karmada.io", "work.karmada.io"},
		Schemes: []func(*runtime.Scheme) error{clusterv1alpha1.AddToScheme, policyv1alpha1.AddToScheme, workv1alpha1.AddToScheme, workv1alpha2.AddToScheme},
	})}
	f.east, f.west = startMember(t), startMember(t)
	f.join(t, "east")
	f.join(t, "west")
	members := map[string]cluster.Cluster{"east": f.east.connect(t, ""), "west": f.west.connect(t, ""), "locked": f.east.connect(t, "nobody")}

	// With one worker and no timeout to speak of, a member that held a worker would hold everything.
	f.manager = f.hub.Run(t, driver.Options{
		Workers: 1, Timeout: time.Hour,
		Members: func(_ context.Context, name string) (cluster.Cluster, error) { return members[name], nil },
	}, hub.BindingPlanner{}, hub.PlacementPlanner{}, hub.WorkPlanner{}, member.Planner{})
	return f
}

func startMember(t *testing.T) *memberCluster {
	m := &memberCluster{ControlPlane: controlplane.Start(t, controlplane.Options{Controllers: "deployment,replicaset,ttl-after-finished-controller,garbage-collector-controller"})}
	m.Run(t, driver.Options{}, plantest.Kubelet{})
	return m
}

func (f *fleet) join(t *testing.T, name string) {
	c := &clusterv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: clusterv1alpha1.ClusterSpec{SyncMode: clusterv1alpha1.Push}}
	require.NoError(t, f.hub.Client.Create(t.Context(), c))
	c.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Ready", LastTransitionTime: metav1.Now()}}
	c.Status.ResourceSummary = &clusterv1alpha1.ResourceSummary{Allocatable: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("100")}}
	require.NoError(t, f.hub.Client.Status().Update(t.Context(), c))
}

// connect returns a running connection, as this user or else as an administrator.
func (m *memberCluster) connect(t *testing.T, user string) cluster.Cluster {
	config := rest.CopyConfig(m.Config)
	config.Impersonate.UserName = user
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return network{m, next} })
	c, err := cluster.New(config)
	require.NoError(t, err)
	stopped := make(chan error, 1)
	go func() { stopped <- c.Start(t.Context()) }()
	t.Cleanup(func() {
		m.silent.Store(false)
		assert.NoError(t, <-stopped)
	})
	require.True(t, c.GetCache().WaitForCacheSync(t.Context()))
	return c
}

type network struct {
	member *memberCluster
	next   http.RoundTripper
}

func (n network) RoundTrip(req *http.Request) (*http.Response, error) {
	for n.member.silent.Load() {
		select {
		case <-req.Context().Done():
			return nil, req.Context().Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	if req.Method != http.MethodGet {
		n.member.writes.Add(1)
	}
	return n.next.RoundTrip(req)
}

func object(t *testing.T, format string, args ...any) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, format, args...), obj))
	return obj
}

func (f *fleet) create(t *testing.T, format string, args ...any) *unstructured.Unstructured {
	obj := object(t, format, args...)
	require.NoError(t, f.hub.Client.Create(t.Context(), obj))
	return obj
}

func patch(t *testing.T, c client.Client, obj client.Object, format string, args ...any) {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	require.NoError(t, err)
	require.NoError(t, c.Patch(t.Context(), obj, client.RawPatch(types.MergePatchType, data)))
}

// get reads an object of the namespace "shop".
func get[T client.Object](t require.TestingT, c client.Client, name string, into T) T {
	require.NoError(t, c.Get(context.Background(), client.ObjectKey{Namespace: "shop", Name: name}, into))
	return into
}

func (f *fleet) works(t require.TestingT, cluster string) []workv1alpha1.Work {
	var list workv1alpha1.WorkList
	require.NoError(t, f.hub.Client.List(context.Background(), &list, client.InNamespace(workv1alpha1.ExecutionSpacePrefix+cluster)))
	return list.Items
}

// runManager runs the example program on the hub and both members, until the test ends.
func (f *fleet) runManager(t *testing.T, args ...string) {
	program := filepath.Join(t.TempDir(), "manager")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../../../examples/manager").CombinedOutput()
	require.NoError(t, err, string(output))
	manager := exec.CommandContext(t.Context(), program, append(args, "--kubeconfig", f.hub.Kubeconfig,
		"--member", "east="+f.east.Kubeconfig, "--member", "west="+f.west.Kubeconfig,
		"--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=0")...)
	var log bytes.Buffer
	manager.Stderr = &log
	require.NoError(t, manager.Start())
	t.Cleanup(func() {
		_ = manager.Wait() // The end of the test kills it.
		if t.Failed() {
			t.Log(log.String())
		}
	})
}
