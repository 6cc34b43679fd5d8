package node_test

import (
	"cmp"
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/realnode"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// setOperator runs the StatefulSet in a ConfigMap's key "set", and keeps its status under "status".
type setOperator struct{}

func (setOperator) Info() plan.Info {
	return statefulset.Info(plan.Info{Name: "sets", For: []plan.KindInfo{kube.ConfigMapKind.KindInfo}, Writes: []plan.Access{kube.ConfigMapKind.Allow(plan.Patch)}})
}

func (setOperator) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	owner, found, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if !found || owner.Data["set"] == "" {
		return p, err
	}
	in := statefulset.Input{Owner: owner, OwnerKind: kube.ConfigMapKind.GVK, Now: req.Now, Previous: req.Previous, ResizeDeadline: realnode.Patience}
	if err := cmp.Or(json.Unmarshal([]byte(owner.Data["set"]), &in.Desired), json.Unmarshal([]byte(cmp.Or(owner.Data["status"], "{}")), &in.Status)); err != nil {
		return p, err
	}
	result, err := statefulset.Plan(ctx, r, in)
	if err != nil {
		return p, err
	}
	status, err := json.Marshal(result.Status)
	after := owner.DeepCopy()
	after.Data["status"] = string(status)
	p.Add(kube.ConfigMapKind.Patch(owner, after).Because(plan.ReasonStatusChanged, "store the status"))
	p.Append(result.Plan)
	return p, err
}

func resizeStatefulSet(t *testing.T, c cluster) {
	// The CollaSet is never created. It lends its template, and the watch on pods like it.
	like := c.newSet(t, "store", 1, "node-b", realnode.App1)
	run := func(size string) *change {
		desired := appsv1.StatefulSet{
			ObjectMeta: metav1.ObjectMeta{Name: "store"},
			Spec:       appsv1.StatefulSetSpec{Replicas: like.Spec.Replicas, Selector: like.Spec.Selector, Template: like.Spec.Template},
		}
		desired.Spec.Template.Spec.Containers[0].Resources = resources(t, size)
		text, err := json.Marshal(desired)
		require.NoError(t, err)
		change := like.watch(t)
		c.apply(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: store}, data: {set: %q}}`, text)
		eventually(t, func(t *assert.CollectT) {
			set, pod := get[appsv1.StatefulSet](t, c, "store"), get[corev1.Pod](t, c, "store-0")
			assert.Equal(t, desired.Spec.Template.Spec.Containers[0].Resources.String(), pod.Spec.Containers[0].Resources.String())
			assert.Equal(t, set.Status.UpdateRevision, pod.Labels[appsv1.ControllerRevisionHashLabelKey])
			assert.True(t, pods.Ready(pod) && !rollout.Resizing(pod), "%+v", pod.Status)
			assert.NotEmpty(t, c.reports.Of("store-"))
		})
		assertInForce(t, get[corev1.Pod](t, c, "store-0"), 0, size)
		return change
	}

	run(small)
	first := get[corev1.Pod](t, c, "store-0")
	for _, size := range []string{large, small} {
		change := run(size)
		assert.Empty(t, change.reports(), "starts and stops of containers")
		assert.Zero(t, change.history.mostUnready())
	}
	last := get[corev1.Pod](t, c, "store-0")
	assert.Equal(t, first.UID, last.UID)
	assert.Equal(t, first.Status.ContainerStatuses[0].ContainerID, last.Status.ContainerStatuses[0].ContainerID)
}
