package forecast_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/nodeops"
)

const (
	tick = 400 * time.Millisecond
	// limit bounds every wait, on the busiest machine.
	limit = 6 * time.Minute
)

// cluster runs one scenario. It is its nodes' kubelet, and drains them as kubectl does.
type cluster struct {
	*scenario
	api    client.Client
	cached client.Reader

	pods    []corev1.Pod
	budgets []policyv1.PodDisruptionBudget
	// written holds the version of each pod that was last written to, since the cache lags.
	written map[types.UID]string
	// preempted holds the pods that the scheduler has taken away.
	preempted sets.Set[types.UID]
}

func (c *cluster) create(ctx context.Context) error {
	if err := c.api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.name}}); err != nil {
		return err
	}
	for _, obj := range c.objects {
		if err := c.api.Create(ctx, obj); err != nil {
			return err
		}
		// A new node is tainted as not ready, until the node lifecycle controller has seen it.
		if node, is := obj.(*corev1.Node); is {
			if err := c.api.Patch(ctx, node, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"taints": null}}`))); err != nil {
				return err
			}
		}
	}
	return nil
}

// remove deletes what would keep the control plane busy: each new node has the scheduler try all Pending pods again.
func (c *cluster) remove(ctx context.Context) (err error) {
	for _, kind := range []client.Object{&appsv1.Deployment{}, &appsv1.ReplicaSet{}, &appsv1.StatefulSet{}, &policyv1.PodDisruptionBudget{}} {
		err = errors.Join(err, c.api.DeleteAllOf(ctx, kind, client.InNamespace(c.name)))
	}
	return errors.Join(err,
		c.api.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(c.name), client.MatchingFields{"spec.nodeName": ""}),
		c.api.DeleteAllOf(ctx, &corev1.Node{}, client.MatchingLabels{clusterLabel: c.name}))
}

// look reads the pods and budgets, and does the kubelet's work on them.
func (c *cluster) look(ctx context.Context) error {
	var (
		podList    corev1.PodList
		budgetList policyv1.PodDisruptionBudgetList
	)
	if err := errors.Join(c.cached.List(ctx, &podList, client.InNamespace(c.name)), c.cached.List(ctx, &budgetList, client.InNamespace(c.name))); err != nil {
		return err
	}
	c.pods, c.budgets = podList.Items, budgetList.Items
	for i := range c.pods {
		var err error
		switch pod := c.pods[i].DeepCopy(); {
		case pod.Spec.NodeName == "", c.written[pod.UID] == pod.ResourceVersion:
		case pod.DeletionTimestamp != nil:
			if target := pods.Condition(pod, corev1.DisruptionTarget); target != nil && target.Reason == corev1.PodReasonPreemptionByScheduler {
				c.preempted.Insert(pod.UID)
			}
			c.written[pod.UID] = pod.ResourceVersion
			err = c.api.Delete(ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
		case pod.Status.Phase != corev1.PodRunning:
			c.written[pod.UID] = pod.ResourceVersion
			err = c.api.Status().Update(ctx, started(pod))
		}
		if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
			return err
		}
	}
	return nil
}

func started(pod *corev1.Pod) *corev1.Pod {
	app, ready := pod.Spec.Containers[0], corev1.ConditionTrue
	if app.Image == crashImage {
		ready = corev1.ConditionFalse
	}
	pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, ptr.To(metav1.Now())
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: ready})
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: app.Name, Image: app.Image, Resources: &app.Resources, AllocatedResources: app.Resources.Requests,
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
	}}
	return pod
}

func (c *cluster) count(app string, is func(*corev1.Pod) bool) (count int32) {
	for i := range c.pods {
		if pod := &c.pods[i]; pod.Labels["app"] == app && pod.DeletionTimestamp == nil && is(pod) {
			count++
		}
	}
	return count
}

func running(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }

// idle reports whether the controllers and the scheduler have answered all that is to be seen.
func (c *cluster) idle() bool {
	for i := range c.pods {
		pod := &c.pods[i]
		refused := pod.Spec.NodeName == "" && pods.Status(pod, corev1.PodScheduled) == corev1.ConditionFalse && pod.Status.NominatedNodeName == ""
		if pod.DeletionTimestamp != nil || !running(pod) && !refused {
			return false
		}
	}
	for _, w := range c.workloads {
		// An ordered StatefulSet stops at a pod that is not Ready.
		all := c.count(w.name, func(*corev1.Pod) bool { return true })
		if all != w.replicas && (!w.stateful || c.count(w.name, pods.Ready) == all) {
			return false
		}
	}
	return !slices.ContainsFunc(c.budgets, func(b policyv1.PodDisruptionBudget) bool {
		return b.Status.ObservedGeneration < b.Generation || b.Status.CurrentHealthy != c.count(b.Name, pods.Ready) || b.Status.ExpectedPods == 0
	})
}

func (c *cluster) String() string {
	var lines []string
	for i := range c.pods {
		pod := &c.pods[i]
		line := fmt.Sprintf("%s on %q %s", pod.Name, pod.Spec.NodeName, pod.Status.Phase)
		if pod.DeletionTimestamp != nil {
			line += " terminating"
		}
		lines = append(lines, line)
	}
	for _, b := range c.budgets {
		lines = append(lines, fmt.Sprintf("budget %s allows %d", b.Name, b.Status.DisruptionsAllowed))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

// until calls step until that reports success, or the cluster has been idle and unchanged for a quiet time.
func (c *cluster) until(ctx context.Context, quiet time.Duration, step func() (bool, error)) (bool, error) {
	// Time counts in ticks, so that it passes more slowly on a busy machine.
	var last string
	for unchanged, deadline := time.Duration(0), time.Now().Add(limit); time.Now().Before(deadline); unchanged += tick {
		if err := c.look(ctx); err != nil {
			return false, err
		}
		if done, err := step(); done || err != nil {
			return done, err
		}
		if now := c.String(); now != last || !c.idle() {
			last, unchanged = now, 0
		} else if unchanged >= quiet {
			return false, nil
		}
		time.Sleep(tick)
	}
	return false, fmt.Errorf("it does not come to rest: %s", c)
}

// settle waits until every pod runs, or the scheduler has had time to try the others again.
func (c *cluster) settle(ctx context.Context) error {
	_, err := c.until(ctx, hung, func() (bool, error) {
		return c.idle() && !slices.ContainsFunc(c.pods, func(pod corev1.Pod) bool { return !running(&pod) }), nil
	})
	return err
}

// resize asks for a whole node's CPU for a pod of each workload that has the trait, and holds that back as a kubelet does.
func (c *cluster) resize(ctx context.Context) error {
	for _, w := range c.workloads {
		i := slices.IndexFunc(c.pods, func(pod corev1.Pod) bool { return pod.Labels["app"] == w.name && running(&pod) })
		if w.resize == "" || i < 0 {
			continue
		}
		pod := c.pods[i].DeepCopy()
		held := fmt.Sprintf(`{"status": {"conditions": [{"type": %q, "status": "True", "reason": %q}]}}`, corev1.PodResizePending, w.resize)
		larger := fmt.Sprintf(`{"spec": {"containers": [{"name": "app", "resources": {"requests": {"cpu": "%dm"}}}]}}`, nodeCPU)
		if err := errors.Join(
			c.api.Status().Patch(ctx, pod, client.RawPatch(types.StrategicMergePatchType, []byte(held))),
			c.api.SubResource("resize").Patch(ctx, pod, client.RawPatch(types.StrategicMergePatchType, []byte(larger))),
		); err != nil {
			return err
		}
	}
	return nil
}

func pointers[T any](items []T) []*T {
	list := make([]*T, len(items))
	for i := range items {
		list[i] = &items[i]
	}
	return list
}

func (c *cluster) snapshot(ctx context.Context) (s nodeops.Snapshot, err error) {
	var (
		nodes        corev1.NodeList
		podList      corev1.PodList
		budgets      policyv1.PodDisruptionBudgetList
		claims       corev1.PersistentVolumeClaimList
		volumes      corev1.PersistentVolumeList
		csiNodes     storagev1.CSINodeList
		replicaSets  appsv1.ReplicaSetList
		deployments  appsv1.DeploymentList
		statefulSets appsv1.StatefulSetList
	)
	for _, list := range []client.ObjectList{&nodes, &volumes, &csiNodes} {
		err = errors.Join(err, c.api.List(ctx, list, client.MatchingLabels{clusterLabel: c.name}))
	}
	for _, list := range []client.ObjectList{&podList, &budgets, &claims, &replicaSets, &deployments, &statefulSets} {
		err = errors.Join(err, c.api.List(ctx, list, client.InNamespace(c.name)))
	}
	s = nodeops.Snapshot{
		Nodes: pointers(nodes.Items), Pods: pointers(podList.Items), PodBudgets: pointers(budgets.Items),
		Claims: pointers(claims.Items), Volumes: pointers(volumes.Items), CSINodes: pointers(csiNodes.Items),
	}
	for i := range replicaSets.Items {
		s.Owners = append(s.Owners, &replicaSets.Items[i])
	}
	for i := range deployments.Items {
		s.Owners = append(s.Owners, &deployments.Items[i])
	}
	for i := range statefulSets.Items {
		s.Owners = append(s.Owners, &statefulSets.Items[i])
	}
	return s, err
}

// cordon sets or clears spec.unschedulable, and waits for the taint that follows it.
func (c *cluster) cordon(ctx context.Context, nodes []string, on bool) error {
	for _, name := range nodes {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if err := c.api.Patch(ctx, node, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"unschedulable": %t}}`, on))); err != nil {
			return err
		}
		if _, err := c.until(ctx, limit, func() (bool, error) {
			err := c.api.Get(ctx, client.ObjectKeyFromObject(node), node)
			return (len(node.Spec.Taints) > 0) == on, err
		}); err != nil {
			return err
		}
	}
	return nil
}

// drainWave reports whether the nodes become empty, with every evicted pod running again.
func (c *cluster) drainWave(ctx context.Context, nodes []string, quiet time.Duration, original sets.Set[types.UID]) (bool, error) {
	if err := errors.Join(c.cordon(ctx, nodes, true), c.settleBriefly(ctx)); err != nil {
		return false, err
	}
	onNodes := func(pod corev1.Pod) bool { return slices.Contains(nodes, pod.Spec.NodeName) }
	before, leaving := slices.Clone(c.pods), sets.New[types.UID]()
	evicted := sets.New[string]()
	for _, pod := range before {
		if onNodes(pod) {
			leaving.Insert(pod.UID)
			evicted.Insert(pod.Labels["app"])
		}
	}
	asked := ""
	return c.until(ctx, quiet, func() (bool, error) {
		// The answers change only with the cluster.
		if now := c.String() + c.budgetVersions(); now != asked {
			asked = now
			if err := c.evict(ctx, leaving); err != nil {
				return false, err
			}
		}
		// A pod that no drain evicted need not run again if it is preempted.
		owed := map[string]int32{}
		for _, pod := range before {
			if running(&pod) && (leaving.Has(pod.UID) || !original.Has(pod.UID) || !c.preempted.Has(pod.UID)) {
				owed[pod.Labels["app"]]++
			}
		}
		return c.idle() && !slices.ContainsFunc(c.pods, onNodes) &&
			!slices.ContainsFunc(evicted.UnsortedList(), func(app string) bool { return c.count(app, running) < owed[app] }), nil
	})
}

func (c *cluster) settleBriefly(ctx context.Context) error {
	_, err := c.until(ctx, 2*tick, func() (bool, error) { return false, nil })
	return err
}

func (c *cluster) budgetVersions() (versions string) {
	for _, w := range c.workloads {
		if i := slices.IndexFunc(c.budgets, func(b policyv1.PodDisruptionBudget) bool { return b.Name == w.name }); i >= 0 {
			versions += " " + c.budgets[i].ResourceVersion
		}
	}
	return versions
}

// evict asks for all these pods at once.
func (c *cluster) evict(ctx context.Context, leaving sets.Set[types.UID]) error {
	var group sync.WaitGroup
	errs := make([]error, len(c.pods))
	for i := range c.pods {
		if pod := c.pods[i].DeepCopy(); leaving.Has(pod.UID) && pod.DeletionTimestamp == nil {
			group.Go(func() {
				err := c.api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{DeleteOptions: metav1.NewPreconditionDeleteOptions(string(pod.UID))})
				if !apierrors.IsTooManyRequests(err) && !apierrors.IsConflict(err) {
					errs[i] = client.IgnoreNotFound(err)
				}
			})
		}
	}
	group.Wait()
	return errors.Join(errs...)
}
