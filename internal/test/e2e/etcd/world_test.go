package etcd_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

const (
	example   = "../../../../examples/dboperator"
	namespace = "default"
)

// world is a control plane with the operator, installed as the tutorial says.
type world struct {
	*controlplane.ControlPlane
	// cache spares the API server the polls of the stand-ins.
	cache   cache.Cache
	network *network
	root    string

	mu       sync.Mutex
	operator *exec.Cmd
	// stopped lists the pods whose running process was stopped, in order.
	stopped []string
	// unguarded holds the clusters that the test itself takes down.
	unguarded map[string]bool
	proxy     string
}

func newWorld(t *testing.T, clusters ...string) *world {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux has all of 127.0.0.0/8 on loopback")
	}
	w := &world{root: t.TempDir(), unguarded: map[string]bool{}}
	// The garbage collector would take half a minute to notice a later CRD.
	crd := &apiextensionsv1.CustomResourceDefinition{}
	definition, err := os.ReadFile(example + "/api/db.example.com_etcdclusters.yaml")
	require.NoError(t, errors.Join(err, yaml.UnmarshalStrict(definition, crd)))
	w.ControlPlane = controlplane.Start(t, controlplane.Options{
		CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}, Controllers: "statefulset,disruption,garbagecollector,pvc-protection", Scheduler: true,
	})
	w.cache, err = cache.New(w.Config, cache.Options{})
	require.NoError(t, err)
	go func() { _ = w.cache.Start(t.Context()) }() // It ends with the test.
	w.network = newNetwork(t, clusters...)
	proxy := httptest.NewServer(w.network)
	t.Cleanup(proxy.Close)
	w.proxy = proxy.URL
	t.Cleanup(func() { w.explainFailure(t) })

	w.addNodes(t, "a", "b", "c", "d")
	w.serveVolumes(t)
	(&kubelet{client: w.Client, pods: w.cache, network: w.network, etcd: controlplane.Program(t, "etcd"), root: w.root, beforeStop: func(pod *corev1.Pod) { w.checkStop(t, pod) }}).start(t)

	w.kubectl(t, "apply", "-f", example+"/operator.yaml")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(w.root, "operator"), example).CombinedOutput()
	require.NoError(t, err, "%s", out)
	config, err := clientcmd.LoadFromFile(w.Kubeconfig)
	require.NoError(t, err)
	for _, user := range config.AuthInfos {
		user.Impersonate = "system:serviceaccount:dboperator:dboperator"
	}
	require.NoError(t, clientcmd.WriteToFile(*config, filepath.Join(w.root, "kubeconfig")))
	w.restartOperator(t)
	t.Cleanup(w.killOperator)
	return w
}

func (w *world) tryKubectl(t *testing.T, args ...string) (string, error) {
	args = append([]string{"--kubeconfig", w.Kubeconfig, "--cache-dir", filepath.Join(w.root, "cache")}, args...)
	out, err := exec.CommandContext(context.WithoutCancel(t.Context()), controlplane.Program(t, "kubectl"), args...).CombinedOutput()
	return string(out), err
}

func (w *world) kubectl(t *testing.T, args ...string) {
	t.Helper()
	out, err := w.tryKubectl(t, args...)
	require.NoError(t, err, "kubectl %s: %s", args, out)
}

func (w *world) addNodes(t *testing.T, names ...string) {
	room := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("110"), corev1.ResourceCPU: resource.MustParse("8"), corev1.ResourceMemory: resource.MustParse("32Gi")}
	for _, name := range names {
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}},
			Status:     corev1.NodeStatus{Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
		}
		require.NoError(t, w.Client.Create(t.Context(), node))
		// A server taints a new node not-ready.
		require.NoError(t, w.Client.Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"taints":null}}`))))
	}
}

// serveVolumes stands in for a driver of network disks, which binds claims and grows them.
func (w *world) serveVolumes(t *testing.T) {
	ctx, c := t.Context(), w.Client
	require.NoError(t, c.Create(ctx, &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "disk", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
		Provisioner: "disk.example.com", AllowVolumeExpansion: ptr.To(true),
	}))
	var done sync.WaitGroup
	t.Cleanup(done.Wait)
	done.Go(func() {
		// A write that fails is made again in the next round.
		every(ctx, syncPeriod, func() bool {
			var claims corev1.PersistentVolumeClaimList
			_ = w.cache.List(ctx, &claims)
			for _, claim := range claims.Items {
				wanted := claim.Spec.Resources.Requests
				if claim.Spec.VolumeName == "" {
					claim.Spec.VolumeName = string(claim.UID)
					metav1.SetMetaDataAnnotation(&claim.ObjectMeta, "pv.kubernetes.io/bind-completed", "yes")
					err := c.Create(ctx, &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: claim.Spec.VolumeName}, Spec: corev1.PersistentVolumeSpec{
						Capacity: wanted, AccessModes: claim.Spec.AccessModes,
						PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "disk.example.com", VolumeHandle: claim.Spec.VolumeName}},
					}})
					if client.IgnoreAlreadyExists(err) == nil {
						_ = c.Update(ctx, &claim)
					}
				} else if !claim.Status.Capacity.Storage().Equal(*wanted.Storage()) {
					claim.Status.Phase, claim.Status.Capacity = corev1.ClaimBound, wanted
					_ = c.Status().Update(ctx, &claim)
				}
			}
			return false
		})
	})
}

func (w *world) killOperator() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.operator != nil {
		_ = w.operator.Process.Kill() // It may have ended by itself.
		_ = w.operator.Wait()
		w.operator = nil
	}
}

// restartOperator kills the operator and starts another, which need not wait for the Lease to run out.
func (w *world) restartOperator(t *testing.T) {
	w.killOperator()
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: "dboperator", Name: "dboperator"}}
	require.NoError(t, client.IgnoreNotFound(w.Client.Delete(t.Context(), lease)))
	log, err := os.OpenFile(filepath.Join(w.root, "operator.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(t, err)
	defer log.Close()
	cmd := exec.Command(filepath.Join(w.root, "operator"), "--kubeconfig", filepath.Join(w.root, "kubeconfig"))
	cmd.Env, cmd.Stderr = []string{"HTTP_PROXY=" + w.proxy}, log
	require.NoError(t, cmd.Start())
	w.mu.Lock()
	defer w.mu.Unlock()
	w.operator = cmd
}

// checkStop asks etcd itself whether it can spare a process that is about to stop.
func (w *world) checkStop(t *testing.T, pod *corev1.Pod) {
	w.mu.Lock()
	w.stopped = append(w.stopped, pod.Name)
	unguarded := w.unguarded[pod.Spec.Subdomain]
	w.mu.Unlock()
	status, err := w.network.call(t.Context(), pod.Name, "maintenance/status", "{}")
	if unguarded || err != nil {
		return // One that does not answer is no loss.
	}
	assert.NotEqual(t, status.Header.ID, status.Leader, "%s is stopped as the leader", pod.Name)
	list, err := w.network.call(t.Context(), pod.Name, "cluster/member/list", "{}")
	if err != nil {
		return // It is a learner, or has been removed.
	}
	var voters, staying []string
	for _, member := range list.Members {
		if member.IsLearner {
			continue
		}
		voters = append(voters, member.Name)
		other := &corev1.Pod{}
		if w.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: member.Name}, other) != nil || other.DeletionTimestamp != nil {
			continue
		}
		if status, err := w.network.call(t.Context(), member.Name, "maintenance/status", "{}"); err == nil && status.Leader != "" {
			staying = append(staying, member.Name)
		}
	}
	assert.Greater(t, 2*len(staying), len(voters), "%s is stopped, and only %v of %v serve", pod.Name, staying, voters)
}

// stops lists the members of one cluster that have been stopped.
func (w *world) stops(cluster string) (names []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range w.stopped {
		if strings.HasPrefix(name, cluster+"-") {
			names = append(names, name)
		}
	}
	return names
}

func (w *world) setGuarded(cluster string, guarded bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unguarded[cluster] = !guarded
}

func (w *world) explainFailure(t *testing.T) {
	if !t.Failed() {
		return
	}
	for _, args := range []string{"get etcdclusters -o yaml", "get pods,statefulsets,pvc -o wide", "get events --sort-by=.lastTimestamp --field-selector=involvedObject.kind=EtcdCluster"} {
		out, _ := w.tryKubectl(t, strings.Fields(args)...)
		t.Log(out)
	}
	logs, _ := filepath.Glob(filepath.Join(w.root, "*.log"))
	for _, path := range logs {
		text, _ := os.ReadFile(path)
		t.Logf("%s ends: %s", filepath.Base(path), text[max(0, len(text)-1000):])
	}
}
