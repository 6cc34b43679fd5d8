package nodeops_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/nodeops/remediation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// world is a control plane with the scheduler, the controllers and the planners running.
type world struct {
	client.WithWatch
	manager *controlplane.Manager
}

func TestOnARealControlPlane(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{
		Groups: []string{api.GroupVersion.Group}, Schemes: []func(*runtime.Scheme) error{api.AddToScheme},
		Controllers: "deployment,replicaset,job,disruption,garbagecollector", Scheduler: true,
	})
	cp.Run(t, driver.Options{}, plantest.Kubelet{})
	w := world{cp.Client, cp.Run(t, driver.Options{}, operation.Planner{Surge: true}, remediation.Planner{}, remediation.TemplatePlanner{})}
	w.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: nt.Namespace}})

	t.Run("an operation drains under a budget, runs its Job and lifts its taint", w.drainsUnderABudget)
	t.Run("ten operations under maxUnavailable 2 never have three nodes out", w.neverOverspends)
	t.Run("a remediation holds its node until it is cured", w.remediates)
	t.Run("budget status agrees with the controller", w.budgetStatusAgrees)
	t.Run("a single replica moves with no outage", w.surges)
	t.Run("at rest nothing is written", func(t *testing.T) {
		w.manager.RequireRest(t, func() { w.merge(t, nt.Node("a"), `{"metadata":{"annotations":{"poke":"1"}}}`) })
	})
	t.Run("a surge that is called off or cut short leaves nothing", w.surgeLeavesNothing)
}

func (w world) create(t *testing.T, objects ...client.Object) {
	t.Helper()
	for _, obj := range objects {
		obj.SetUID("")
		require.NoError(t, w.Create(t.Context(), obj))
	}
}

func (w world) merge(t *testing.T, obj client.Object, patch string) {
	t.Helper()
	require.NoError(t, w.Patch(t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (w world) addNode(t *testing.T, name, pool string) {
	node := nt.Node(name, nt.Condition(corev1.NodeReady, corev1.ConditionTrue))
	node.Labels["pool"], node.Status.Allocatable = pool, corev1.ResourceList{corev1.ResourcePods: resource.MustParse("110")}
	w.create(t, node)
	w.merge(t, node, `{"spec":{"taints":null}}`) // A server taints a new node not-ready.
}

func (w world) awaitPhase(t *testing.T, name string, phase api.NodeOperationPhase) (op api.NodeOperation) {
	t.Helper()
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, w.Get(t.Context(), client.ObjectKey{Name: name}, &op))
		assert.Equal(c, phase, op.Status.Phase, op.Status.Reason)
	})
	return op
}

func (w world) awaitTaints(t *testing.T, name string, want ...corev1.Taint) {
	t.Helper()
	controlplane.Eventually(t, func(c *assert.CollectT) {
		var node corev1.Node
		require.NoError(c, w.Get(t.Context(), client.ObjectKey{Name: name}, &node))
		assert.ElementsMatch(c, want, node.Spec.Taints)
	})
}

// tally watches a kind, from its present state. The function returned gives how many
// objects pass the test now, and the most and fewest that did since it was last called.
func tally[T client.Object](t *testing.T, w world, list client.ObjectList, passes func(T) bool) func() (now, most, fewest int) {
	watcher, err := w.Watch(t.Context(), list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	require.NoError(t, err)
	t.Cleanup(watcher.Stop)
	var mu sync.Mutex
	passing, seen := map[types.UID]bool{}, []int{0}
	go func() {
		for event := range watcher.ResultChan() {
			if obj, ok := event.Object.(T); ok {
				mu.Lock()
				if delete(passing, obj.GetUID()); event.Type != "DELETED" && passes(obj) {
					passing[obj.GetUID()] = true
				}
				seen = append(seen, len(passing))
				mu.Unlock()
			}
		}
	}()
	return func() (now, most, fewest int) {
		mu.Lock()
		defer mu.Unlock()
		now, most, fewest = len(passing), slices.Max(seen), slices.Min(seen)
		seen = []int{now}
		return now, most, fewest
	}
}

func (w world) drainsUnderABudget(t *testing.T) {
	serving := tally(t, w, &corev1.PodList{}, func(pod *corev1.Pod) bool { return pod.Labels["app"] == "web" && pods.Live(pod) && pods.Ready(pod) })
	w.addNode(t, "a", "web")
	budget := nt.Budget("web", 3, 0)
	w.create(t, nt.ReplicaSet("web", 3), budget)
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, w.Get(t.Context(), client.ObjectKeyFromObject(budget), budget))
		now, _, _ := serving()
		assert.Equal(c, 3, now)
		assert.EqualValues(c, 3, budget.Status.CurrentHealthy)
	})
	w.addNode(t, "b", "web")

	// As in a manifest, the operation comes with no status at all.
	manifest := &unstructured.Unstructured{}
	require.NoError(t, plan.Convert(nt.Operation("patch", "a"), manifest, api.NodeOperationKind.GVK))
	delete(manifest.Object, "status")
	w.create(t, manifest)
	assert.Equal(t, "The drain could never finish", w.awaitPhase(t, "patch", api.NodeOperationPhasePending).Status.Reason)
	w.awaitTaints(t, "a")

	serving()
	w.merge(t, budget, `{"spec":{"minAvailable":2}}`)
	op := w.awaitPhase(t, "patch", api.NodeOperationPhaseCompleted)
	w.awaitTaints(t, "a")
	_, _, fewest := serving()
	assert.Equal(t, 2, fewest, "the fewest Ready pods")

	var left corev1.PodList
	require.NoError(t, w.List(t.Context(), &left, client.MatchingFields{"spec.nodeName": "a"}))
	assert.Empty(t, left.Items)
	var job batchv1.Job
	require.NoError(t, w.Get(t.Context(), client.ObjectKey{Namespace: nt.Namespace, Name: op.Status.JobReference.Name}, &job))
	assert.EqualValues(t, 1, job.Status.Succeeded)
	assert.Equal(t, job.UID, op.Status.JobReference.UID)
}

func (w world) neverOverspends(t *testing.T) {
	const count = 10
	tainted := tally(t, w, &corev1.NodeList{}, func(n *corev1.Node) bool { return slices.ContainsFunc(n.Spec.Taints, api.IsOperatingTaint) })
	active := tally(t, w, &api.NodeOperationList{}, func(op *api.NodeOperation) bool { return op.Status.Phase.Active() })
	budget := nt.NodeBudget("work", 2)
	w.create(t, budget)
	for i := range count {
		w.addNode(t, fmt.Sprint("n", i), "work")
	}
	var creating sync.WaitGroup
	for i := range count {
		op := nt.Operation(fmt.Sprint("op", i), fmt.Sprint("n", i))
		op.UID, op.Spec.JobTemplate.Spec.Suspend = "", ptr.To(true)
		op.Spec.JobTemplate.Spec.Template.Spec.NodeSelector = map[string]string{"pool": "web"}
		creating.Go(func() { assert.NoError(t, w.Create(t.Context(), op)) })
	}
	creating.Wait()

	// The Jobs start suspended, so that the budget is sure to fill.
	var suspended []batchv1.Job
	for released := 0; released < count; released += len(suspended) {
		controlplane.Eventually(t, func(c *assert.CollectT) {
			var jobs batchv1.JobList
			require.NoError(c, w.List(t.Context(), &jobs))
			suspended = slices.DeleteFunc(jobs.Items, func(job batchv1.Job) bool { return !ptr.Deref(job.Spec.Suspend, false) })
			assert.GreaterOrEqual(c, len(suspended), 2)
		})
		for i := range suspended {
			w.merge(t, &suspended[i], `{"spec":{"suspend":false}}`)
		}
	}
	for i := range count {
		w.awaitPhase(t, fmt.Sprint("op", i), api.NodeOperationPhaseCompleted)
		w.awaitTaints(t, fmt.Sprint("n", i))
	}
	_, mostTainted, _ := tainted()
	_, mostActive, _ := active()
	assert.Equal(t, 2, mostTainted, "the most tainted nodes")
	assert.Equal(t, 2, mostActive, "the most active operations")
	controlplane.Eventually(t, func(c *assert.CollectT) {
		var stored api.NodeDisruptionBudget
		require.NoError(c, w.Get(t.Context(), client.ObjectKeyFromObject(budget), &stored))
		assert.Empty(c, stored.Annotations)
	})
}

func (w world) remediates(t *testing.T) {
	w.addNode(t, "sick", "watched")
	report := func(status corev1.ConditionStatus) {
		patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":"KernelDeadlock","status":%q}]}}`, status)
		require.NoError(t, w.Status().Patch(t.Context(), nt.Node("sick"), client.RawPatch(types.StrategicMergePatchType, patch)))
	}
	repair := &api.NodeOperationTemplate{ObjectMeta: metav1.ObjectMeta{Name: "repair"}}
	repair.Spec.Template.Metadata.Name, repair.Spec.Template.Spec = "repair", nt.Operation("", "").Spec.NodeOperationSpecTemplate
	template := &api.NodeRemediationTemplate{ObjectMeta: metav1.ObjectMeta{Name: "kernel"}}
	template.Spec.NodeSelector = map[string]string{"pool": "watched"}
	template.Spec.Template.Spec = api.NodeRemediationSpecTemplate{NodeOperationTemplateName: "repair", Rule: api.NodeRemediationRule{
		Conditions: []api.NodeConditionMatcher{{Type: "KernelDeadlock", Status: corev1.ConditionTrue}},
	}}
	report(corev1.ConditionTrue)
	w.create(t, repair, template)

	op := w.awaitPhase(t, "repair", api.NodeOperationPhaseRunning)
	w.awaitTaints(t, "sick", api.OperatingTaint())
	report(corev1.ConditionFalse)
	w.awaitPhase(t, "repair", api.NodeOperationPhaseCompleted)
	w.awaitTaints(t, "sick")
	controlplane.Eventually(t, func(c *assert.CollectT) {
		var stored api.NodeRemediation
		require.NoError(c, w.Get(t.Context(), client.ObjectKey{Name: op.NodeRemediationName()}, &stored))
		assert.Equal(c, api.NodeRemediationStatus{NodeStatus: api.NodeStatusOK}, stored.Status)
	})
}

func (w world) budgetStatusAgrees(t *testing.T) {
	set := nt.ReplicaSet("api", 7)
	w.create(t, set, nt.Pod("bare", "b", nt.Unmanaged), nt.Pod("logs", "b", nt.OwnedBy("DaemonSet", "logs")))
	owners := eviction.Owners{}
	require.NoError(t, owners.Add(set))
	var budgets []*policyv1.PodDisruptionBudget
	for _, app := range []string{"api", "bare", "logs", "none"} {
		for _, limit := range []string{"0", "1", "9", "30%", "90%"} {
			value := ptr.To(intstr.Parse(limit))
			for _, limits := range [][2]*intstr.IntOrString{{value, nil}, {nil, value}} {
				budget := nt.Budget(fmt.Sprint(app, "-", len(budgets)), 0, 0)
				budget.Spec.MinAvailable, budget.Spec.MaxUnavailable = limits[0], limits[1]
				w.create(t, budget)
				budgets = append(budgets, budget)
			}
		}
	}
	summary := func(s policyv1.PodDisruptionBudgetStatus) string {
		if eviction.SyncFailure(&policyv1.PodDisruptionBudget{Status: s}) != nil {
			return fmt.Sprint("failed ", s.DisruptionsAllowed)
		}
		return fmt.Sprint(s.ObservedGeneration, s.ExpectedPods, s.DesiredHealthy, s.CurrentHealthy, s.DisruptionsAllowed)
	}
	controlplane.Eventually(t, func(c *assert.CollectT) {
		var all corev1.PodList
		require.NoError(c, w.List(t.Context(), &all))
		byApp := map[string][]*corev1.Pod{}
		for i, pod := range all.Items {
			require.True(c, pods.Ready(&pod) || pods.Finished(&pod))
			byApp[pod.Labels["app"]] = append(byApp[pod.Labels["app"]], &all.Items[i])
		}
		require.Len(c, byApp["api"], 7)
		for _, budget := range budgets {
			var stored policyv1.PodDisruptionBudget
			require.NoError(c, w.Get(t.Context(), client.ObjectKeyFromObject(budget), &stored))
			ours, _ := eviction.Status(budget, byApp[budget.Spec.Selector.MatchLabels["app"]], owners, nt.Now)
			if !assert.Equal(c, summary(stored.Status), summary(ours), "%s: %v", budget.Name, budget.Spec) {
				// A pod's change makes the controller look at only one of its budgets, and these overlap.
				poke := fmt.Appendf(nil, `{"metadata":{"annotations":{"poke":%q}}}`, stored.ResourceVersion)
				require.NoError(c, w.Patch(t.Context(), &stored, client.RawPatch(types.MergePatchType, poke)))
			}
		}
	})
}
