package driver_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func (c cluster) patchStatus(obj client.Object, status string) {
	c.t.Helper()
	require.NoError(c.t, c.Client.Status().Patch(c.t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`))))
}

// The driver's clock stands still unless the test moves it, so the counts are exact.
func testBackoff(c cluster) {
	c.patchStatus(c.create("quota", `{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {configmaps: "0"}}}`),
		`{"hard":{"configmaps":"0"},"used":{"configmaps":"0"}}`)
	child := kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "quota", Name: "child"}}).InLane("child")
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		assert.ErrorContains(t, c.Client.Create(c.t.Context(), child.After.DeepCopyObject().(client.Object), client.DryRunAll), "exceeded quota")
	})
	owner := c.create("quota", set("owner", ""))

	var allowed, seen, elapsed atomic.Int32
	info := plan.Info{Name: "eager", For: []plan.KindInfo{kusion.CollaSetKind.KindInfo}, Writes: []plan.Access{
		kube.ConfigMapKind.Allow(plan.Create), kusion.CollaSetKind.Allow(plan.Status),
	}}
	// It wakes itself with status writes, as many as are allowed.
	planner := script{info, func(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
		if req.Ref.Namespace != "quota" {
			return p, nil
		}
		stored, found, err := kusion.CollaSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
		if !found {
			return p, err
		}
		seen.Store(stored.Status.Replicas)
		after := stored.DeepCopy()
		after.Status.Replicas = min(after.Status.Replicas+1, allowed.Load())
		p.Add(child, kusion.CollaSetKind.Status(stored, after).InLane("status"))
		return p, nil
	}}
	start := time.Now()
	m := c.Run(c.t, driver.Options{Now: func() time.Time { return start.Add(time.Duration(elapsed.Load()) * time.Second) }}, planner)
	createsAfterWakeUps := func() int {
		want := allowed.Add(10)
		c.patch(owner, fmt.Sprintf(`{metadata: {labels: {poke: "%d"}}}`, want))
		controlplane.Eventually(c.t, func(t *assert.CollectT) { assert.Equal(t, want, seen.Load()) })
		return strings.Count(strings.Join(m.Writes(), "\n"), "/configmaps")
	}

	assert.Equal(c.t, 1, createsAfterWakeUps())
	c.warns(owner, plan.ReasonWriteFailed, "exceeded quota")
	for _, step := range []struct{ seconds, creates int }{{4, 1}, {5, 2}, {14, 2}, {15, 3}} {
		elapsed.Store(int32(step.seconds))
		assert.Equal(c.t, step.creates, createsAfterWakeUps(), "after %d s", step.seconds)
	}
	c.patch(owner, `{spec: {replicas: 2}}`)
	assert.Equal(c.t, 4, createsAfterWakeUps(), "an edit is acted on at once")
}

func testEviction(c cluster) {
	created := c.create("evict", `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: v1}]}}`)
	c.patchStatus(created, `{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}`)
	// No controller has given it a status, so the server says to come back in 10 seconds.
	budget := c.create("evict", `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: {selector: {}, minAvailable: 0}}`)
	pod, err := kube.PodKind.From(created)
	require.NoError(c.t, err)
	conn := driver.Connect(c.Client, driver.Options{})

	refused := conn.Write(c.t.Context(), kube.PodKind.Evict(pod))
	require.Equal(c.t, plan.Refused, refused.Outcome, refused.Err)
	seconds, _ := apierrors.SuggestsClientDelay(refused.Err)
	assert.Equal(c.t, 10, seconds)

	require.NoError(c.t, c.Client.Delete(c.t.Context(), budget))
	namesake := pod.DeepCopy()
	namesake.UID = "other"
	assert.Equal(c.t, plan.Stale, conn.Write(c.t.Context(), kube.PodKind.Evict(namesake)).Outcome)
	require.NoError(c.t, c.Client.Get(c.t.Context(), client.ObjectKeyFromObject(pod), pod), "a conflict leaves the pod")

	require.NoError(c.t, conn.Write(c.t.Context(), kube.PodKind.Evict(pod)).Err)
	assert.True(c.t, apierrors.IsNotFound(c.Client.Get(c.t.Context(), client.ObjectKeyFromObject(pod), pod)))
}

func testRefusedWrites(c cluster) {
	kindOf := func(obj *unstructured.Unstructured) plan.Kind[*unstructured.Unstructured] {
		return plan.Unstructured(obj.GroupVersionKind())
	}
	create := func(text string) plan.Step {
		obj := c.parse("tenant", text)
		return kindOf(obj).Create(obj)
	}
	mistype := func(text string) plan.Step {
		before := c.create("tenant", text)
		after := before.DeepCopy()
		after.Object["immutable"] = "yes"
		return kindOf(before).Patch(before, after)
	}
	tests := map[string]struct {
		step         plan.Step
		want, secret string
	}{
		"a cluster-scoped object under a namespace": {
			step: create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: wide}}`), want: "cluster-scoped",
		},
		"a quantity that would hang the server": {
			step: create(`{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ` + absurdCPU + `}]}}`), want: "requests.cpu",
		},
		"a reply that quotes a Secret": {
			step: mistype(`{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {password: sesame}}`), want: "immutable", secret: "c2VzYW1l",
		},
		"a reply that quotes another object": {
			step: mistype(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {note: private}}`), want: "immutable", secret: "private",
		},
	}
	for name, tc := range tests {
		result := driver.Connect(c.Client, driver.Options{}).Write(c.t.Context(), tc.step)
		assert.Equal(c.t, plan.Refused, result.Outcome, name)
		require.ErrorContains(c.t, result.Err, tc.want, name)
		if tc.secret != "" {
			assert.NotContains(c.t, result.Err.Error(), tc.secret, name)
			assert.Contains(c.t, result.Err.Error(), "(hidden)", name)
		}
	}
}
