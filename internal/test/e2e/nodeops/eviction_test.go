package nodeops_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

const mixes = 150

// reply is what a client can tell from the answer to an eviction.
type reply struct {
	Code, RetryAfter int32
	Cause            metav1.CauseType
}

func replyOf(t *testing.T, err error) reply {
	if err == nil {
		return reply{Code: http.StatusCreated}
	}
	var refusal apierrors.APIStatus
	require.ErrorAs(t, err, &refusal)
	r := reply{Code: refusal.Status().Code}
	if details := refusal.Status().Details; details != nil {
		if r.RetryAfter = details.RetryAfterSeconds; len(details.Causes) > 0 {
			r.Cause = details.Causes[0].Type
		}
	}
	return r
}

// store creates an object as if new, and then gives it the status that it had.
func store(t *testing.T, c client.Client, namespace string, obj client.Object) {
	t.Helper()
	obj.SetNamespace(namespace)
	obj.SetUID("")
	created := obj.DeepCopyObject().(client.Object)
	require.NoError(t, c.Create(t.Context(), created))
	switch created := created.(type) {
	case *corev1.Pod:
		wanted := obj.(*corev1.Pod).Status
		created.Status.Phase, created.Status.Conditions = wanted.Phase, wanted.Conditions
	case *policyv1.PodDisruptionBudget:
		created.Status = obj.(*policyv1.PodDisruptionBudget).Status
	}
	require.NoError(t, c.Status().Update(t.Context(), created))
}

// storeMix fills a namespace with three pods on node a, and up to two budgets.
func storeMix(t *testing.T, c client.Client, name string, random *rand.Rand) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	require.NoError(t, c.Create(t.Context(), namespace))
	same := func(*corev1.Pod) {}
	states := []func(*corev1.Pod){
		same, same, same, same, same, nt.Unready, nt.Unready, nt.Unready, func(p *corev1.Pod) { p.Labels["app"] = "other" },
		nt.InPhase(corev1.PodPending), nt.InPhase(corev1.PodSucceeded), nt.InPhase(corev1.PodFailed), nt.InPhase(corev1.PodUnknown),
	}
	for i := range 3 {
		pod := nt.Pod(fmt.Sprint("web-", i), "a", states[random.IntN(len(states))])
		if store(t, c, name, pod); random.IntN(12) == 0 {
			require.NoError(t, c.Delete(t.Context(), pod))
		}
	}
	for i := range []int{0, 1, 1, 1, 1, 1, 1, 1, 2, 2}[random.IntN(10)] {
		budget := nt.Budget(fmt.Sprint("web-", i), 3, random.Int32N(4))
		status := &budget.Status
		status.CurrentHealthy = random.Int32N(4)
		status.DisruptionsAllowed = max(0, status.CurrentHealthy-status.DesiredHealthy)
		switch random.IntN(12) {
		case 0:
			budget.Spec.Selector = nil
		case 1:
			budget.Spec.Selector = &metav1.LabelSelector{}
		case 2, 3:
			status.ObservedGeneration = 0
		case 4:
			// One more eviction, or none, passes the server's limit.
			status.DisruptedPods = map[string]metav1.Time{}
			for j := range 2000 + random.IntN(2) {
				status.DisruptedPods[fmt.Sprint("gone-", j)] = metav1.NewTime(nt.Now)
			}
		}
		if random.IntN(4) == 0 {
			budget.Spec.UnhealthyPodEvictionPolicy = ptr.To(policyv1.AlwaysAllow)
		}
		store(t, c, name, budget)
	}
	if random.IntN(25) == 0 {
		require.NoError(t, c.Delete(t.Context(), namespace))
	}
}

func readMix(t *testing.T, c client.Client, name string) nodeops.Snapshot {
	s := nodeops.Snapshot{Nodes: nt.Nodes("a"), Namespaces: []*corev1.Namespace{{}}}
	require.NoError(t, c.Get(t.Context(), client.ObjectKey{Name: name}, s.Namespaces[0]))
	var podList corev1.PodList
	require.NoError(t, c.List(t.Context(), &podList, client.InNamespace(name)))
	for i := range podList.Items {
		s.Pods = append(s.Pods, &podList.Items[i])
	}
	var budgets policyv1.PodDisruptionBudgetList
	require.NoError(t, c.List(t.Context(), &budgets, client.InNamespace(name)))
	for i := range budgets.Items {
		s.PodBudgets = append(s.PodBudgets, &budgets.Items[i])
	}
	return s
}

func loadMix(t *testing.T, s nodeops.Snapshot) *plantest.Cluster {
	cluster := plantest.New(plantest.Options{})
	require.NoError(t, cluster.Load(s.Namespaces[0]))
	for _, pod := range s.Pods {
		require.NoError(t, cluster.Load(pod))
	}
	for _, budget := range s.PodBudgets {
		require.NoError(t, cluster.Load(budget))
	}
	return cluster
}

// effects words what evictions leave behind on pods and budgets.
func effects(list []*corev1.Pod, budgets []*policyv1.PodDisruptionBudget) (lines []string) {
	for _, pod := range list {
		lines = append(lines, fmt.Sprint(pod.Name, " terminating=", pod.DeletionTimestamp != nil, " target=", pods.Status(pod, corev1.DisruptionTarget)))
	}
	for _, budget := range budgets {
		lines = append(lines, fmt.Sprint(budget.Name, " allows=", budget.Status.DisruptionsAllowed, " lists=", len(budget.Status.DisruptedPods)))
	}
	return lines
}

// predicted returns the status codes that a decision stands for.
func predicted(d nodeops.Decision, s nodeops.Snapshot) []int32 {
	switch {
	case eviction.NamespaceClosed(s.Namespaces[0]) && d.Action != nodeops.Evict:
		return []int32{http.StatusForbidden}
	case d.Action == nodeops.Evict, d.Class != nodeops.ClassOrdinary:
		return []int32{http.StatusCreated}
	case d.Reason == nodeops.ReasonMultipleBudgets:
		return []int32{http.StatusInternalServerError}
	case d.Reason == nodeops.ReasonBudgetStale:
		return []int32{http.StatusTooManyRequests, http.StatusForbidden}
	}
	return []int32{http.StatusTooManyRequests}
}

// No controller runs, so each budget's status is just what its mix made it.
func TestEvictionsAgreeWithTheServer(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{})
	clientset := kubernetes.NewForConfigOrDie(cp.Config)
	// The client would otherwise sleep through each Retry-After.
	evict := func(pod *corev1.Pod) error {
		return clientset.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("eviction").MaxRetries(0).
			Body(&policyv1.Eviction{
				TypeMeta:      metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
				ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
				DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))},
			}).Do(t.Context()).Error()
	}
	for seed := range uint64(mixes) {
		storeMix(t, cp.Client, fmt.Sprint("mix-", seed), rand.New(rand.NewPCG(seed, 0)))
	}
	seen := map[reply]int{}
	for seed := range mixes {
		name := fmt.Sprint("mix-", seed)
		s := readMix(t, cp.Client, name)
		cluster := loadMix(t, s)
		drain, err := nodeops.PlanDrain(nodeops.DrainInput{Snapshot: s, Targets: []nodeops.Target{{Node: "a"}}, Now: nt.Now})
		require.NoError(t, err)
		for i, d := range drain.Nodes[0].Pods {
			pod := d.Pod.DeepCopy()
			// The drain cannot know of a wrong UID, so one comes only after its last prediction.
			wrongUID := seed%5 == 0 && i == len(s.Pods)-1
			if wrongUID {
				pod.UID = "an-earlier-pod"
			}
			got := replyOf(t, evict(pod))
			seen[got]++
			assert.Equal(t, got, replyOf(t, cluster.Write(t.Context(), kube.PodKind.Evict(pod)).Err), "plantest on %s/%s", name, pod.Name)
			if !wrongUID {
				assert.Contains(t, predicted(d, s), got.Code, "the drain on %s/%s: %s %s", name, pod.Name, d.Action, d.Reason)
				assert.Equal(t, d.Reason == nodeops.ReasonBudgetStale, got.RetryAfter > 0 || got == reply{Code: http.StatusForbidden}, "%s/%s", name, pod.Name)
			}
		}
		after := readMix(t, cp.Client, name)
		assert.Equal(t, effects(after.Pods, after.PodBudgets),
			effects(plantest.List(cluster, kube.PodKind, plan.Query{}), plantest.List(cluster, kube.PodDisruptionBudgetKind, plan.Query{})), name)
	}
	t.Logf("replies: %v", seen)
	for _, kind := range []reply{
		{Code: 201}, {Code: 403}, {Code: 403, Cause: corev1.NamespaceTerminatingCause}, {Code: 409}, {Code: 500},
		{Code: 429, Cause: policyv1.DisruptionBudgetCause}, {Code: 429, Cause: policyv1.DisruptionBudgetCause, RetryAfter: 10},
	} {
		assert.Positive(t, seen[kind], "no mix gave %+v", kind)
	}
}
