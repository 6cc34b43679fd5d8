// Package etcd_test runs the example operator as a process, on the real API server, scheduler
// and controllers, with real etcd processes for its pods.
package etcd_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

func TestEtcd(t *testing.T) {
	w := newWorld(t, "scaled", "updated", "mended")
	scaled, updated, mended := w.create(t, "scaled"), w.create(t, "updated"), w.create(t, "mended")
	// The three run side by side, so each also meets the operator's deaths that another causes.
	var all sync.WaitGroup
	all.Go(func() { t.Run("typos", w.refusesTypos) })
	all.Go(func() { t.Run("scale", scaled.scales) })
	all.Go(func() { t.Run("update", updated.updates) })
	all.Go(func() { t.Run("mend", mended.mends) })
	all.Wait()
	if !t.Failed() {
		t.Run("drain", func(t *testing.T) { w.drains(t, updated, scaled, mended) })
	}
}

func (w *world) refusesTypos(t *testing.T) {
	tests := map[string]struct{ right, wrong, want string }{
		"too few members to spare one": {"members: 3", "members: 2", "spec.members"},
		"too many members":             {"members: 3", "members: 30", "spec.members"},
		"a space in the image":         {"etcd:v3", "etcd v3", "spec.image"},
		"a size in bytes":              {"4Gi", "4", "such as 4Gi"},
		"a size in thousandths":        {"4Gi", "4000m", "such as 4Gi"},
		"an unknown unit":              {"4Gi", "4GB", "spec.storage"},
		"a duration for seconds":       {"canarySeconds: 60", "canarySeconds: 1m", "spec.canarySeconds"},
		"an unknown field":             {"rollbackAfterSeconds", "rollbackAfter", "spec.rollbackAfter"},
		"a name that no Service has":   {"orders", "orders.v2", "metadata.name"},
		"a long name":                  {"orders", strings.Repeat("x", 53), "metadata.name"},
	}
	sample, err := os.ReadFile(example + "/cluster.yaml")
	require.NoError(t, err)
	for name, tc := range tests {
		db := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(strings.Replace(string(sample), tc.right, tc.wrong, 1)), db))
		err := w.Client.Create(t.Context(), db, client.DryRunAll, client.FieldValidation("Strict"))
		require.ErrorContains(t, err, tc.want, name)
	}
}

// keepsToTheNextVersion tries images against the version that the real etcd has reported.
func (c *cluster) keepsToTheNextVersion(t *testing.T) {
	var running *version.Version
	controlplane.Eventually(t, func(collect *assert.CollectT) {
		var err error
		running, err = version.ParseGeneric(c.get(collect).Status.Version)
		require.NoError(collect, err)
	})
	for minors, allowed := range map[int]bool{-1: false, 0: true, 1: true, 2: false, 10: false} {
		for _, form := range []string{"example.com/etcd:v3.%d.1", "example.com:5000/etcd:3.%d-0@sha256:3a"} {
			image := fmt.Sprintf(form, int(running.Minor())+minors)
			err := c.Client.Patch(t.Context(), c.object(), client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"image":%q}}`, image)), client.DryRunAll)
			if allowed {
				require.NoError(t, err, image)
			} else {
				require.ErrorContains(t, err, "one minor version at a time", image)
			}
		}
	}
}

func (c *cluster) scales(t *testing.T) {
	c.await(t, nil)
	c.keepsToTheNextVersion(t)
	c.edit(t, `{"members":5}`)
	c.await(t, nil)
	first := c.id(t, "scaled-3")
	c.lead(t, "scaled-4")

	c.edit(t, `{"members":3}`)
	c.await(t, nil)
	assert.Len(t, c.claims(t), 5, "claims are kept")

	// The claim still has the data of the member that was removed.
	c.edit(t, `{"members":4}`)
	c.await(t, nil)
	assert.NotEqual(t, first, c.id(t, "scaled-3"))
	assert.Subset(t, []string{"scaled-3", "scaled-4"}, c.stops(c.name), "the others never restart")
}

func (c *cluster) updates(t *testing.T) {
	c.await(t, nil)
	c.edit(t, `{"storage":"8Gi","resources":{"requests":{"cpu":"200m"}}}`)
	c.await(t, func(t *assert.CollectT, pod *corev1.Pod) {
		assert.Equal(t, "200m", pod.Spec.Containers[0].Resources.Requests.Cpu().String())
		for _, claim := range c.claims(t) {
			assert.Equal(t, "8Gi", claim.Status.Capacity.Storage().String())
		}
	})
	set := &appsv1.StatefulSet{}
	require.NoError(t, c.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: c.name}, set))
	assert.Equal(t, "8Gi", set.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
	require.Empty(t, c.stops(c.name), "a resize and a larger volume restart nothing")

	// The highest would go first, if it did not lead.
	c.lead(t, "updated-2")
	c.edit(t, `{"image":"example.com/etcd:next"}`)
	for stops := 1; stops <= 3; stops++ {
		controlplane.Eventually(t, func(t *assert.CollectT) { require.GreaterOrEqual(t, len(c.stops(c.name)), stops) })
		c.restartOperator(t)
	}
	c.await(t, runs("example.com/etcd:next"))
	assert.Equal(t, []string{"updated-1", "updated-0", "updated-2"}, c.stops(c.name))

	c.edit(t, `{"image":"example.com/etcd`+brokenTag+`","rollbackAfterSeconds":5}`)
	controlplane.Eventually(t, func(t *assert.CollectT) {
		require.Len(t, c.stops(c.name), 4)
		require.True(t, meta.IsStatusConditionTrue(c.get(t).Status.Conditions, "Degraded"))
	})
	c.await(t, runs("example.com/etcd:next"))
	assert.Len(t, c.stops(c.name), 4, "only the canary has met the bad image")
	c.edit(t, `{"image":"example.com/etcd:next","rollbackAfterSeconds":600}`)
}

func runs(image string) func(*assert.CollectT, *corev1.Pod) {
	return func(t *assert.CollectT, pod *corev1.Pod) { assert.Equal(t, image, pod.Spec.Containers[0].Image) }
}

// mends follows the tutorial's steps for a lost volume, and for a cluster that was deleted.
func (c *cluster) mends(t *testing.T) {
	c.await(t, nil)
	c.lead(t, "mended-1")
	old := c.id(t, "mended-0")
	c.setGuarded(c.name, false)
	controlplane.Eventually(t, func(collect *assert.CollectT) {
		list, err := c.network.call(t.Context(), "mended-1", "cluster/member/list", "{}")
		require.NoError(collect, err)
		if strings.Contains(fmt.Sprint(list.Members), old) {
			_, err = c.network.call(t.Context(), "mended-1", "cluster/member/remove", fmt.Sprintf(`{"ID":%q}`, old))
			require.NoError(collect, err)
		}
	})
	c.kubectl(t, "delete", "pvc/data-mended-0", "pod/mended-0", "--wait=false")
	c.await(t, nil)
	assert.NotEqual(t, old, c.id(t, "mended-0"))

	c.kubectl(t, "delete", "etcdcluster", c.name)
	controlplane.Eventually(t, func(t *assert.CollectT) { require.Empty(t, c.pods(t)) })
	c.setGuarded(c.name, true)
	c.apply(t)
	c.await(t, nil)
}

// drains empties the node of one cluster's leader, and kills the operator on the way.
func (w *world) drains(t *testing.T, led *cluster, others ...*cluster) {
	led.await(t, nil)
	members, leader, before := led.pods(t), led.get(t).Status.Leader, len(led.stops(led.name))
	node := members[slices.IndexFunc(members, func(pod corev1.Pod) bool { return pod.Name == leader })].Spec.NodeName
	var drain sync.WaitGroup
	defer drain.Wait()
	drain.Go(func() {
		out, err := w.tryKubectl(t, "drain", node, "--timeout=3m")
		assert.NoError(t, err, out)
	})
	controlplane.Eventually(t, func(t *assert.CollectT) { require.Contains(t, led.stops(led.name)[before:], leader) })
	w.restartOperator(t)
	for _, c := range append(others, led) {
		c.await(t, func(t *assert.CollectT, pod *corev1.Pod) { assert.NotEqual(t, node, pod.Spec.NodeName) })
	}
}
