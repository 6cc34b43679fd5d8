package etcd_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

const (
	syncPeriod   = 250 * time.Millisecond
	restartDelay = time.Second
	// brokenTag marks an image that cannot be pulled. Any other runs the control plane's etcd.
	brokenTag = ":broken"
	// slowElections keeps a busy machine from causing any.
	slowElections = "heartbeat-interval: 200\nelection-timeout: 4000\n"
)

// kubelet stands in for every node's. It runs an etcd process for each bound pod, with a
// folder for each volume, and reports the pod Ready by its probe.
type kubelet struct {
	client client.Client
	// pods is a cache, as a real kubelet has.
	pods    client.Reader
	network *network
	etcd    string
	root    string
	// beforeStop is called before a deleted pod's process is told to stop.
	beforeStop func(*corev1.Pod)
}

// start runs the kubelet until the test ends.
func (k *kubelet) start(t *testing.T) {
	var workers sync.WaitGroup
	t.Cleanup(workers.Wait)
	seen := map[types.UID]bool{}
	workers.Go(func() {
		every(t.Context(), syncPeriod, func() (done bool) {
			var list corev1.PodList
			_ = k.pods.List(t.Context(), &list) // The next round tries again.
			for _, pod := range list.Items {
				if pod.Spec.NodeName != "" && !seen[pod.UID] {
					seen[pod.UID] = true
					workers.Go(func() { k.run(t, &pod) })
				}
			}
			return false
		})
	})
}

// every calls a function at intervals, until it is done or the context ends.
func every(ctx context.Context, interval time.Duration, do func() (done bool)) {
	for ctx.Err() == nil && !do() {
		time.Sleep(interval)
	}
}

// process is one run of a container.
type process struct {
	cmd     *exec.Cmd
	started metav1.Time
	exited  chan struct{}
	ready   atomic.Bool
}

func (p *process) running() bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) stop(signal os.Signal) {
	if p.running() {
		_ = p.cmd.Process.Signal(signal) // It may just have ended.
		<-p.exited
	}
}

// run looks after one pod until it is gone.
func (k *kubelet) run(t *testing.T, first *corev1.Pod) {
	ctx := t.Context()
	var current *process
	var starts int32
	defer func() { current.stop(syscall.SIGKILL) }()
	every(ctx, syncPeriod, func() (done bool) {
		pod := &corev1.Pod{}
		if err := k.pods.Get(ctx, client.ObjectKeyFromObject(first), pod); err != nil || pod.UID != first.UID {
			return client.IgnoreNotFound(err) == nil
		}
		if pod.DeletionTimestamp != nil {
			if current.running() {
				k.beforeStop(pod)
			}
			current.stop(syscall.SIGTERM)
			_ = k.client.Delete(ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID}) // The next round tries again.
			return false
		}
		due := current == nil || !current.running() && time.Since(current.started.Time) > restartDelay
		if due && !strings.HasSuffix(pod.Spec.Containers[0].Image, brokenTag) {
			if next, err := k.startContainer(ctx, pod); err == nil {
				current = next
				starts++
			} else if ctx.Err() == nil {
				assert.NoError(t, err, "start %s", pod.Name)
			}
		}
		if after := k.withStatus(pod, current, starts); !equality.Semantic.DeepEqual(after.Status, pod.Status) {
			_ = k.client.Status().Update(ctx, after) // The next round tries again.
		}
		return false
	})
}

func (k *kubelet) startContainer(ctx context.Context, pod *corev1.Pod) (*process, error) {
	container, address := pod.Spec.Containers[0], k.network.addresses[pod.Name]
	folder := filepath.Join(k.root, string(pod.UID))
	// What a container's own file system, network and environment would give it.
	pairs := []string{"0.0.0.0", address, "/usr/local/bin/etcd", k.etcd}
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef.FieldPath == "metadata.name" {
			pairs = append(pairs, "$("+variable.Name+")", pod.Name)
		}
	}
	folders, files, err := k.volumes(ctx, pod, folder)
	if err != nil {
		return nil, err
	}
	for _, mount := range container.VolumeMounts {
		pairs = append(pairs, mount.MountPath+"/", folders[mount.Name]+"/")
	}
	inside := strings.NewReplacer(pairs...)
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700), k.checkDNS(ctx, pod)); err != nil {
		return nil, err
	}
	for name, text := range files {
		text = inside.Replace(k.network.toAddresses.Replace(text))
		if strings.Contains(text, ".svc") {
			return nil, fmt.Errorf("file %s has a name that is no pod's: %s", name, text)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text+slowElections), 0o600); err != nil {
			return nil, err
		}
	}

	var args []string
	for _, arg := range container.Command {
		args = append(args, inside.Replace(arg))
	}
	log, err := os.OpenFile(filepath.Join(k.root, pod.Name+".log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &process{cmd: exec.Command(args[0], args[1:]...), started: metav1.Now(), exited: make(chan struct{})}
	p.cmd.Env, p.cmd.Stderr = []string{}, log
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // Any end is followed by a restart.
		close(p.exited)
	}()
	go p.probe(ctx, "http://"+address+":"+container.ReadinessProbe.HTTPGet.Port.String()+container.ReadinessProbe.HTTPGet.Path)
	return p, nil
}

// probe goes by the default thresholds: one success, or three failures.
func (p *process) probe(ctx context.Context, url string) {
	failures := 0
	every(ctx, time.Second, func() (done bool) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		if status, _, err := send(ctx, http.MethodGet, url, nil); err == nil && status == http.StatusOK {
			failures = 0
			p.ready.Store(true)
		} else if failures++; failures >= 3 {
			p.ready.Store(false)
		}
		return !p.running()
	})
}

// volumes returns each volume's folder, and the files that belong in the pod's own.
func (k *kubelet) volumes(ctx context.Context, pod *corev1.Pod, own string) (folders, files map[string]string, err error) {
	folders = map[string]string{}
	for _, volume := range pod.Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil {
			claim := &corev1.PersistentVolumeClaim{}
			err = errors.Join(err, k.client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: source.ClaimName}, claim))
			folders[volume.Name] = filepath.Join(k.root, string(claim.UID))
		} else if source := volume.ConfigMap; source != nil {
			config := &corev1.ConfigMap{}
			err = errors.Join(err, k.client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: source.Name}, config))
			folders[volume.Name], files = own, config.Data
		}
	}
	return folders, files, err
}

// checkDNS fails unless a real cluster would give the pod its name before it is Ready.
func (k *kubelet) checkDNS(ctx context.Context, pod *corev1.Pod) error {
	service := &corev1.Service{}
	if err := k.client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: pod.Spec.Subdomain}, service); err != nil {
		return err
	}
	for key, value := range service.Spec.Selector {
		if pod.Labels[key] == value && service.Spec.ClusterIP == corev1.ClusterIPNone && service.Spec.PublishNotReadyAddresses {
			return nil
		}
	}
	return fmt.Errorf("the Service %s gives %s no name", service.Name, pod.Name)
}

// withStatus reports any resize as done at once.
func (k *kubelet) withStatus(pod *corev1.Pod, p *process, starts int32) *corev1.Pod {
	pod = pod.DeepCopy()
	container := pod.Spec.Containers[0]
	status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, RestartCount: max(starts-1, 0), Started: ptr.To(p.running())}
	pod.Status.Phase, pod.Status.ObservedGeneration = corev1.PodRunning, pod.Generation
	switch {
	case p == nil:
		pod.Status.Phase = corev1.PodPending
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}
	case !p.running():
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}
	default:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: p.started.Rfc3339Copy()}
		status.ContainerID, status.Ready = fmt.Sprint("process://", p.cmd.Process.Pid), p.ready.Load()
		status.Resources, status.AllocatedResources = &container.Resources, container.Resources.Requests
	}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{status}
	if pods.Condition(pod, corev1.PodReady) == nil {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady})
	}
	wanted := corev1.ConditionFalse
	if status.Ready {
		wanted = corev1.ConditionTrue
	}
	if ready := pods.Condition(pod, corev1.PodReady); ready.Status != wanted {
		ready.Status, ready.LastTransitionTime = wanted, metav1.Now()
	}
	return pod
}
