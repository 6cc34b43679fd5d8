package lifecycle_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const verdictNote = kusion.AnnotationPodTransitionRuleDetailPrefix + "/guard"

// guard creates a rule object for all pods, and waits until the pod shows it.
func (s space) guard(rules, pod string) *kusion.PodTransitionRule {
	object := &kusion.PodTransitionRule{}
	s.create(object, `{metadata: {name: guard}, spec: {selector: {}, rules: `+rules+`}}`)
	s.await(pod, func(pod *corev1.Pod) bool { return pod.Annotations[verdictNote] != "" })
	return object
}

func testWebhookRule(t *testing.T, cp *controlplane.ControlPlane) {
	var asks atomic.Int32
	var finished atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			asks.Add(1)
			fmt.Fprint(w, `{"success":true,"poll":true,"taskId":"t-1"}`)
			return
		}
		fmt.Fprintf(w, `{"success":true,"message":"polled","finished":%t}`, finished.Load() && r.URL.Query().Get("task-id") == "t-1")
	}))
	defer server.Close()
	options := driver.Options{Caller: driver.HTTPCaller{Hosts: []string{server.Listener.Addr().String()}}}
	first := cp.Run(t, options, podtransitionrule.Planner{})

	s := newSpace(t, cp, nil)
	s.serve("web")
	endpoint := fmt.Sprintf("url: %q, caBundle: %q", server.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	object := s.guard(fmt.Sprintf(`[{name: ask, webhook: {failurePolicy: Fail, clientConfig: {%s, poll: {%[1]s, intervalSeconds: 1, timeoutSeconds: 600}}}}]`, endpoint), "web")
	first.RequireRest(t, s.poke("web"))
	s.edit("web", s.begin)
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, s.Get(t.Context(), client.ObjectKeyFromObject(object), object))
		require.Len(c, object.Status.RuleStates, 1)
		require.Len(c, object.Status.RuleStates[0].WebhookStatus.TaskStates, 1)
		assert.Equal(c, "polled", object.Status.RuleStates[0].WebhookStatus.TaskStates[0].Message)
	})
	first.Stop()
	asked := asks.Load()
	s.await("web", func(pod *corev1.Pod) bool { return lifecycle.Available(pod) && !allowed(pod) })

	finished.Store(true)
	cp.Run(t, options, podtransitionrule.Planner{})
	s.await("web", allowed)
	assert.Equal(t, asked, asks.Load(), "the stored task is polled, and not asked for again")

	require.NoError(t, s.Delete(t.Context(), object))
	s.awaitGone("guard", object)
	s.await("web", func(pod *corev1.Pod) bool { return pod.Annotations[verdictNote] == "" })
}

func testBudget(t *testing.T, cp *controlplane.ControlPlane) {
	const replicas, budget = 8, 2
	manager := cp.Run(t, driver.Options{}, podtransitionrule.Planner{}, collaset.Planner{})
	s := newSpace(t, cp, nil)
	set := &kusion.CollaSet{}
	s.create(set, fmt.Sprintf(`{metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}}}`, replicas))
	var list corev1.PodList
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, s.List(t.Context(), &list))
		assert.Equal(c, replicas, census(list.Items).count(inService))
	})
	s.guard(`[{name: budget, availablePolicy: {maxUnavailableValue: 25%}}]`, list.Items[0].Name)
	manager.RequireRest(t, s.poke(list.Items[0].Name))

	const needsNewPods = `[{"op":"add","path":"/spec/template/spec/containers/0/args","value":["--new"]}]`
	fewest := s.fewestInService(cp, func() {
		require.NoError(t, s.Patch(t.Context(), set, client.RawPatch(types.JSONPatchType, []byte(needsNewPods))))
	}, func(all census) bool {
		list.Items = all
		return len(all) == replicas && all.count(func(pod *corev1.Pod) bool { return inService(pod) && len(pod.Spec.Containers[0].Args) > 0 }) == replicas
	})
	assert.LessOrEqual(t, replicas-fewest, budget)
	assert.Less(t, fewest, replicas, "the watch must see pods go")
	manager.RequireRest(t, s.poke(list.Items[0].Name))
}

type census []corev1.Pod

func (c census) count(holds func(*corev1.Pod) bool) (n int) {
	for i := range c {
		if holds(&c[i]) {
			n++
		}
	}
	return n
}

// fewestInService makes a change, follows every version of every pod until done, and
// returns the lowest number that served at once.
func (s space) fewestInService(cp *controlplane.ControlPlane, change func(), done func(census) bool) int {
	var list corev1.PodList
	require.NoError(s.t, s.List(s.t.Context(), &list))
	watcher, err := cp.Client.Watch(s.t.Context(), &corev1.PodList{}, &client.ListOptions{Namespace: s.name, Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
	require.NoError(s.t, err)
	defer watcher.Stop()
	change()

	all, fewest := census(list.Items), len(list.Items)
	for !done(all) {
		select {
		case event := <-watcher.ResultChan():
			pod, ok := event.Object.(*corev1.Pod)
			require.True(s.t, ok, "the watch ended: %v", event.Object)
			all = slices.DeleteFunc(all, func(p corev1.Pod) bool { return p.Name == pod.Name })
			if event.Type != watch.Deleted {
				all = append(all, *pod)
			}
		case <-time.After(controlplane.Patience):
			require.FailNow(s.t, "the rollout stands still")
		}
		fewest = min(fewest, all.count(func(pod *corev1.Pod) bool { return pods.Live(pod) && pods.Ready(pod) && lifecycle.Available(pod) }))
	}
	return fewest
}
