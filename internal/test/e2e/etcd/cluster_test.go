package etcd_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

// cluster is one EtcdCluster, and a client that keeps writing to it.
type cluster struct {
	*world
	name string

	keysMu sync.Mutex
	// acknowledged lists the keys whose write etcd has confirmed.
	acknowledged []string
	// checked is how many of them an earlier check has seen.
	checked int
}

// create applies the sample under another name, and writes to it until the test ends.
func (w *world) create(t *testing.T, name string) *cluster {
	c := &cluster{world: w, name: name}
	c.apply(t)
	var done sync.WaitGroup
	t.Cleanup(done.Wait)
	done.Go(func() {
		n := 0
		every(t.Context(), 50*time.Millisecond, func() bool {
			n++
			c.put(t.Context(), fmt.Sprint(name, "-", n%maxMembers), fmt.Sprint("key-", n))
			return false
		})
	})
	return c
}

func (c *cluster) apply(t *testing.T) {
	sample, err := os.ReadFile(example + "/cluster.yaml")
	require.NoError(t, err)
	path := filepath.Join(c.root, c.name+".yaml")
	text := strings.NewReplacer("name: orders", "name: "+c.name, "canarySeconds: 60", "canarySeconds: 1").Replace(string(sample))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	c.kubectl(t, "apply", "-f", path)
}

func (c *cluster) put(ctx context.Context, pod, key string) {
	// A member that has no quorum would hold the client up.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	encoded := base64.StdEncoding.EncodeToString([]byte(key))
	if _, err := c.network.call(ctx, pod, "kv/put", fmt.Sprintf(`{"key":%q,"value":%q}`, encoded, encoded)); err == nil {
		c.keysMu.Lock()
		defer c.keysMu.Unlock()
		c.acknowledged = append(c.acknowledged, key)
	}
}

// requireWrites fails unless there are new acknowledged writes, and each member has all.
func (c *cluster) requireWrites(t *testing.T) {
	t.Helper()
	var keys []string
	controlplane.Eventually(t, func(t *assert.CollectT) {
		c.keysMu.Lock()
		defer c.keysMu.Unlock()
		keys = slices.Clone(c.acknowledged)
		require.Greater(t, len(keys), c.checked, "no write is acknowledged")
	})
	c.checked = len(keys)
	for _, pod := range c.pods(t) {
		var all reply
		controlplane.Eventually(t, func(collect *assert.CollectT) {
			var err error
			all, err = c.network.call(t.Context(), pod.Name, "kv/range", `{"key":"AA==","range_end":"AA=="}`)
			require.NoError(collect, err)
		})
		stored := map[string]string{}
		for _, kv := range all.KVs {
			stored[string(kv.Key)] = string(kv.Value)
		}
		lost := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return stored[key] == key })
		require.Empty(t, lost, "%s lacks acknowledged writes", pod.Name)
	}
	t.Logf("%s: all members have the %d acknowledged writes", c.name, len(keys))
}

func (c *cluster) object() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(api.EtcdClusterKind.GVK)
	obj.SetNamespace(namespace)
	obj.SetName(c.name)
	return obj
}

func (c *cluster) edit(t *testing.T, spec string) {
	require.NoError(t, c.Client.Patch(t.Context(), c.object(), client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
}

func (c *cluster) get(t require.TestingT) *api.EtcdCluster {
	obj := c.object()
	require.NoError(t, c.Client.Get(context.Background(), client.ObjectKeyFromObject(obj), obj))
	db, err := api.EtcdClusterKind.From(obj)
	require.NoError(t, err)
	return db
}

func (c *cluster) selector() client.MatchingLabels {
	return client.MatchingLabels{"db.example.com/cluster": c.name}
}

func (c *cluster) pods(t require.TestingT) []corev1.Pod {
	var list corev1.PodList
	require.NoError(t, c.cache.List(context.Background(), &list, c.selector()))
	return list.Items
}

func (c *cluster) claims(t require.TestingT) []corev1.PersistentVolumeClaim {
	var list corev1.PersistentVolumeClaimList
	require.NoError(t, c.cache.List(context.Background(), &list, c.selector()))
	return list.Items
}

// await waits until the status, the pods and etcd itself all agree with the spec, and
// each pod passes the check. It then checks the client's writes.
func (c *cluster) await(t *testing.T, check func(*assert.CollectT, *corev1.Pod)) {
	t.Helper()
	ctx := t.Context()
	// An operation is a chain of many steps, each of which a busy machine slows down.
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		db := c.get(t)
		require.Equal(t, db.Generation, db.Status.ObservedGeneration)
		require.Equal(t, db.Spec.Members, db.Status.Rollout.ReadyReplicas)
		require.True(t, meta.IsStatusConditionTrue(db.Status.Conditions, "Available"))
		require.False(t, meta.IsStatusConditionTrue(db.Status.Conditions, "Reconciling"))
		var names, voters []string
		for _, pod := range c.pods(t) {
			require.True(t, pods.Live(&pod) && pods.Ready(&pod), "%s serves", pod.Name)
			if check != nil {
				check(t, &pod)
			}
			names = append(names, pod.Name)
		}
		require.Len(t, names, int(db.Spec.Members))
		list, err := c.network.call(ctx, names[0], "cluster/member/list", "{}")
		require.NoError(t, err)
		for _, member := range list.Members {
			require.False(t, member.IsLearner)
			voters = append(voters, member.Name)
		}
		require.ElementsMatch(t, names, voters)
	}, 3*controlplane.Patience, 2*syncPeriod)
	c.requireWrites(t)
}

// id returns a member's ID in etcd.
func (c *cluster) id(t *testing.T, pod string) string {
	status, err := c.network.call(t.Context(), pod, "maintenance/status", "{}")
	require.NoError(t, err)
	return status.Header.ID
}

// lead makes one member the leader, and waits until the operator knows.
func (c *cluster) lead(t *testing.T, pod string) {
	ctx, id := t.Context(), c.id(t, pod)
	controlplane.Eventually(t, func(t *assert.CollectT) {
		leader := c.get(t).Status.Leader
		if leader != pod && leader != "" {
			_, _ = c.network.call(ctx, leader, "maintenance/transfer-leadership", fmt.Sprintf(`{"targetID":%q}`, id)) // The status tells.
		}
		// The operator would ask etcd only at its next poll.
		poke := fmt.Appendf(nil, `{"metadata":{"annotations":{"poked":"%d"}}}`, time.Now().Unix())
		require.NoError(t, c.Client.Patch(ctx, c.object(), client.RawPatch(types.MergePatchType, poke)))
		require.Equal(t, pod, leader)
	})
}
