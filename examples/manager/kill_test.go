package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	nodeops "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

const (
	killedReplicas = 50
	killedBudget   = killedReplicas / 10
	kills          = 20
)

// witness checks the invariants on every event of its watches.
type witness struct {
	mu     sync.Mutex
	pods   map[types.UID]*corev1.Pod
	events int
	// whole is set once every pod has been seen in service.
	whole      bool
	jobs       int
	violations []string
}

// watch goes on from its last event when the server ends it, as a busy one does in a burst of changes.
func (w *witness) watch(t *testing.T, c client.WithWatch, list client.ObjectList) {
	require.NoError(t, c.List(t.Context(), list, &client.ListOptions{Namespace: "default", Raw: &metav1.ListOptions{ResourceVersion: "0"}}))
	watcher, err := watchtools.NewRetryWatcherWithContext(t.Context(), list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return c.Watch(ctx, list, &client.ListOptions{Namespace: "default", Raw: &options})
		},
	})
	require.NoError(t, err)
	go func() {
		for event := range watcher.ResultChan() {
			w.locked(func() { w.see(event) })
		}
		w.locked(func() { w.violated("the watch of %T ended", list) })
	}()
}

func (w *witness) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *witness) violated(format string, args ...any) {
	w.violations = append(w.violations, fmt.Sprintf(format, args...))
}

func (w *witness) see(event watch.Event) {
	switch obj := event.Object.(type) {
	case *batchv1.Job:
		if event.Type == watch.Added {
			w.jobs++
		}
	case *corev1.PersistentVolumeClaim:
		if obj.DeletionTimestamp != nil || event.Type == watch.Deleted {
			w.violated("claim %s was deleted", obj.Name)
		}
	case *corev1.ConfigMap:
		if obj.Labels[exploretest.Bystander] != "" && event.Type != watch.Added {
			w.violated("the bystander was written")
		}
	case *corev1.Pod:
		if obj.Labels["app"] == "web" {
			w.seePod(obj, event.Type == watch.Deleted)
		}
	}
}

func (w *witness) seePod(pod *corev1.Pod, gone bool) {
	w.events++
	was := w.pods[pod.UID]
	disrupted := was != nil && was.DeletionTimestamp == nil && (gone || pod.DeletionTimestamp != nil || pod.Generation != was.Generation && was.Spec.NodeName != "")
	if disrupted && exploretest.Protected(was) {
		w.violated("%s was disrupted while the balancer held it", pod.Name)
	}
	if w.pods[pod.UID] = pod; gone {
		delete(w.pods, pod.UID)
	}
	serving, bearers := 0, 0
	for _, other := range w.pods {
		if pods.Live(other) && lifecycle.Available(other) {
			serving++
		}
		if pods.Live(other) && other.Labels[kusion.PodInstanceIDLabelKey] == pod.Labels[kusion.PodInstanceIDLabelKey] {
			bearers++
		}
	}
	w.whole = w.whole || serving == killedReplicas
	if w.whole && serving < killedReplicas-killedBudget {
		w.violated("only %d pods were in service after a change to %s", serving, pod.Name)
	}
	if bearers > 1 {
		w.violated("%s shares its ID with another live pod", pod.Name)
	}
}

// awaitEvents returns the moment that n more pod events have been seen.
func (w *witness) awaitEvents(t *testing.T, n int) {
	w.locked(func() { n += w.events })
	require.Eventually(t, func() (reached bool) {
		w.locked(func() { reached = w.events >= n })
		return reached
	}, controlplane.Patience, time.Millisecond, "the work stalled, or ended before the last kill")
}

func TestKillingTheManagerHarmsNothing(t *testing.T) {
	const planners = "collaset,lifecycle,transition,nodeoperation"
	c := startCluster(t, controlplane.Options{Controllers: "job,disruption", Scheduler: true})
	c.Run(t, driver.Options{}, plantest.Kubelet{}, exploretest.Balancer{})
	for i := range 5 {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i)}}
		node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("15")}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		require.NoError(t, c.Client.Create(t.Context(), node))
		c.apply(`{apiVersion: v1, kind: Node, metadata: {name: %s}, spec: {taints: null}}`, node.Name) // A new node is tainted not-ready.
	}
	c.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: bystander, labels: {app: web, bystander: "true"}}}`)
	c.apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: spare, labels: {app: web}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	c.apply(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: %d, selector: {matchLabels: {app: web}}}}`, killedReplicas-killedBudget)
	w := &witness{pods: map[types.UID]*corev1.Pod{}}
	for _, list := range []client.ObjectList{&corev1.PodList{}, &batchv1.JobList{}, &corev1.PersistentVolumeClaimList{}, &corev1.ConfigMapList{}} {
		w.watch(t, c.Client, list)
	}

	kill := c.startManager(planners, "0")
	defer func() { kill() }()
	c.applySet(killedReplicas, "image: v1")
	controlplane.Eventually(t, c.rolledOut)

	c.applySet(killedReplicas, "image: v2, args: [--fast]")
	c.apply(`{apiVersion: nodeops.k8s.preferred.jp/v1alpha1, kind: NodeOperation, metadata: {name: reboot}, spec: {nodeName: node-0, jobTemplate:
		{metadata: {namespace: default}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: work, image: work}]}}}}}}`)
	random := rand.New(rand.NewPCG(1, 0))
	for range kills {
		w.awaitEvents(t, 1+random.IntN(60))
		kill()
		kill = c.startManager(planners, "0")
	}

	controlplane.Eventually(t, func(t *assert.CollectT) {
		c.rolledOut(t)
		var operation nodeops.NodeOperation
		require.NoError(t, c.Client.Get(context.Background(), client.ObjectKey{Name: "reboot"}, &operation))
		assert.Equal(t, "Completed", string(operation.Status.Phase), operation.Status.Reason)
		assert.Empty(t, operation.Finalizers)
		var node corev1.Node
		require.NoError(t, c.Client.Get(context.Background(), client.ObjectKey{Name: "node-0"}, &node))
		assert.Empty(t, node.Spec.Taints)
	})
	w.locked(func() {
		assert.True(t, w.whole)
		assert.Equal(t, 1, w.jobs, "Jobs")
		assert.Empty(t, w.violations)
	})
}
