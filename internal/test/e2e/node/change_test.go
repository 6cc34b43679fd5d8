package node_test

import (
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/realnode"
	"github.com/kubeplan/kubeplan/lifecycle"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// starts counts the starts of containers by program and version, as in "app 2".
type starts map[string]int

// change follows a set's pods and containers through one change.
type change struct {
	set     *set
	history *history
	// before holds the pods at the start, and skip counts the reports until then.
	before []*corev1.Pod
	skip   int
}

// watch begins to follow the set.
func (s *set) watch(t *testing.T) *change {
	t.Helper()
	selector := client.MatchingLabels(s.Spec.Selector.MatchLabels)
	var list corev1.PodList
	require.NoError(t, s.cluster.List(t.Context(), &list, selector))
	watcher, err := s.cluster.Watch(t.Context(), &list, selector, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
	require.NoError(t, err)

	h := newHistory(list.Items)
	c := &change{set: s, history: h, before: h.latest(), skip: len(s.cluster.reports.Of(s.Name + "-"))}
	var watching sync.WaitGroup
	watching.Go(func() {
		for event := range watcher.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				h.add(pod, event.Type == watch.Deleted)
			}
		}
		assert.Error(t, t.Context().Err(), "the watch ended before the test")
	})
	t.Cleanup(watching.Wait)
	return c
}

func (c *change) reports() []realnode.Report {
	return c.set.cluster.reports.Of(c.set.Name + "-")[c.skip:]
}

func (c *change) starts() starts {
	counts := starts{}
	for _, report := range c.reports() {
		if report.Running {
			counts[report.Program+" "+report.Version]++
		}
	}
	return counts
}

// await waits until at least these containers have started, and the set is at rest.
func (c *change) await(t *testing.T, want starts) {
	t.Helper()
	eventually(t, func(t *assert.CollectT) {
		started := c.starts()
		for program, count := range want {
			require.GreaterOrEqual(t, started[program], count, "starts of %s", program)
		}
		set := get[kusion.CollaSet](t, c.set.cluster, c.set.Name)
		require.Equal(t, set.Generation, set.Status.ObservedGeneration)
		require.Equal(t, *set.Spec.Replicas, set.Status.UpdatedAvailableReplicas, "%+v", set.Status)
		pods := c.history.latest()
		require.Len(t, pods, int(*set.Spec.Replicas))
		for _, pod := range pods {
			require.True(t, lifecycle.Available(pod) && len(lifecycle.Operations(pod)) == 0, "%s is not at rest: %v", pod.Name, pod.Labels)
		}
		require.Empty(t, c.history.restarting(), "containers that the kubelet has yet to report anew")
	})
}

// ends waits for the end of the change. Exactly these containers must have started, one
// pod at a time, and each while its pod was out of service.
func (c *change) ends(t *testing.T, want starts) {
	t.Helper()
	c.await(t, want)
	assert.Equal(t, want, c.starts())
	assert.Empty(t, c.history.faults(), "in the watch on the pods")
	assert.LessOrEqual(t, mostPodsDown(c.reports()), 1, "pods with a stopped container, by these reports: %v", c.reports())
}

// endsInPlace is ends for a change that keeps every pod.
func (c *change) endsInPlace(t *testing.T, want starts) {
	t.Helper()
	c.ends(t, want)
	assert.Equal(t, uids(c.before), uids(c.history.latest()))
}

func uids(pods []*corev1.Pod) map[string]types.UID {
	byName := map[string]types.UID{}
	for _, pod := range pods {
		byName[pod.Name] = pod.UID
	}
	return byName
}

// mostPodsDown returns the most pods that had a stopped container at one time.
func mostPodsDown(reports []realnode.Report) (most int) {
	stopped := map[string]int{}
	for _, report := range reports {
		if report.Running {
			stopped[report.Pod]--
		} else {
			stopped[report.Pod]++
		}
		down := slices.DeleteFunc(slices.Collect(maps.Values(stopped)), func(containers int) bool { return containers <= 0 })
		most = max(most, len(down))
	}
	return most
}
