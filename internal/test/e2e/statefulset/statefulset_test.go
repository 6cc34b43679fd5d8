// Package statefulset_test runs statefulset.Plan from a plain Reconcile, against the real controllers.
package statefulset_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// operator keeps its status in a ConfigMap, which stands for a custom resource. Its spec is in.
type operator struct {
	cluster *driver.Connection
	in      statefulset.Input
	// result is the last one, and deleted names the pods and sets that were deleted.
	result  statefulset.Result
	deleted []string
}

type stored struct {
	Status     statefulset.Status
	Conditions []metav1.Condition
}

// reconcile plans once, and once more if a step was not done.
func (o *operator) reconcile(ctx context.Context, previous []plan.Result) error {
	owner, _, err := kube.ConfigMapKind.Get(ctx, o.cluster, "default", o.in.Desired.Name)
	if err != nil {
		return err
	}
	var last stored
	if err := json.Unmarshal([]byte(owner.Data["status"]), &last); err != nil {
		return err
	}
	in := o.in
	in.Owner, in.OwnerKind, in.Now = owner, kube.ConfigMapKind.GVK, cmp.Or(in.Now, time.Now())
	in.Status, in.Conditions, in.Previous = last.Status, last.Conditions, previous
	if o.result, err = statefulset.Plan(ctx, o.cluster, in); err != nil {
		return err
	}
	status, err := json.Marshal(stored{o.result.Status, o.result.Conditions})
	if err != nil {
		return err
	}
	after := owner.DeepCopy()
	after.Data["status"] = string(status)
	var p plan.Plan
	p.Add(kube.ConfigMapKind.Patch(owner, after))
	p.Append(o.result.Plan)

	results := plan.Execute(ctx, o.cluster, p)
	for _, r := range results {
		if r.Outcome == plan.Done && r.Step.Verb == plan.Delete {
			o.deleted = append(o.deleted, r.Step.Ref.Name)
		}
	}
	if previous == nil && slices.ContainsFunc(results, func(r plan.Result) bool { return r.Outcome == plan.Refused }) {
		return o.reconcile(ctx, results)
	}
	return nil
}

// until reconciles until no step is left but a refused one, and Progressing has this reason.
func (o *operator) until(t *testing.T, reason plan.Reason) {
	t.Helper()
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, o.reconcile(t.Context(), nil))
		progressing := meta.FindStatusCondition(o.result.Conditions, rollout.ConditionProgressing)
		require.NotNil(c, progressing)
		require.EqualValues(c, reason, progressing.Reason, progressing.Message)
		if reason != plan.ReasonWriteFailed {
			require.Empty(c, o.result.Plan.Steps)
			require.Equal(c, *o.in.Desired.Spec.Replicas, o.result.Status.ReadyReplicas)
			require.Equal(c, reason == rollout.ReasonNeedsApproval, o.result.Status.UpdatedReplicas < o.result.Status.Replicas)
		}
	})
}

func (o *operator) container() *corev1.Container {
	return &o.in.Desired.Spec.Template.Spec.Containers[0]
}

func (o *operator) pods(t *testing.T) []*corev1.Pod {
	pods, err := kube.PodKind.List(t.Context(), o.cluster, plan.Query{Labels: labels.SelectorFromSet(o.in.Desired.Spec.Selector.MatchLabels)})
	require.NoError(t, err)
	return pods
}

func (o *operator) set(t *testing.T) *appsv1.StatefulSet {
	set, found, err := kube.StatefulSetKind.Get(t.Context(), o.cluster, "default", o.in.Desired.Name)
	require.NoError(t, err)
	require.True(t, found)
	return set
}

func uids(pods []*corev1.Pod) (uids []string) {
	for _, pod := range pods {
		uids = append(uids, string(pod.UID))
	}
	return uids
}

func amount(name corev1.ResourceName, value string) corev1.ResourceList {
	return corev1.ResourceList{name: resource.MustParse(value)}
}

// newOperator returns one for a set of three, whose pods go to the nodes with the label of its name.
func newOperator(t *testing.T, cp *controlplane.ControlPlane, name string) *operator {
	app := map[string]string{"app": name}
	for i := range 2 {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(name, "-node-", i), Labels: app}}
		node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("8"), "pods": resource.MustParse("10")}
		require.NoError(t, cp.Client.Create(t.Context(), node))
		// No controller lifts the taint that a new node gets.
		require.NoError(t, cp.Client.Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"taints":null}}`))))
	}
	require.NoError(t, cp.Client.Create(t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: map[string]string{"status": "{}"},
	}))
	return &operator{cluster: driver.Connect(cp.Client, driver.Options{Timeout: controlplane.Patience}), in: statefulset.Input{Desired: &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
		Spec: appsv1.StatefulSetSpec{
			Replicas: ptr.To[int32](3), Selector: &metav1.LabelSelector{MatchLabels: app},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: app}, Spec: corev1.PodSpec{
				NodeSelector: app,
				Containers:   []corev1.Container{{Name: "db", Image: "example.com/db:1", Resources: corev1.ResourceRequirements{Requests: amount("cpu", "0.1")}}},
			}},
		},
	}}}
}

func TestPlanOnTheRealControllers(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{Controllers: "statefulset,disruption,garbagecollector", Scheduler: true})
	cp.Run(t, driver.Options{Recorder: &record.FakeRecorder{}}, plantest.Kubelet{FailImage: "bad"}, plantest.Volumes{})
	var all sync.WaitGroup
	for name, test := range map[string]func(*testing.T, *controlplane.ControlPlane, *operator){
		"grown": takesOverAndGrows, "staged": resizesAndRollsBack, "drained": letsKubectlDrain,
	} {
		all.Go(func() { t.Run(name, func(t *testing.T) { test(t, cp, newOperator(t, cp, name)) }) })
	}
	all.Wait()
}

func takesOverAndGrows(t *testing.T, cp *controlplane.ControlPlane, o *operator) {
	require.NoError(t, cp.Client.Create(t.Context(), &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: "disk"}, Provisioner: "example.com/disk", AllowVolumeExpansion: ptr.To(true),
	}))
	spec := &o.in.Desired.Spec
	// The scheduler would wait for volumes that do not exist.
	spec.Template.Spec.NodeName = "grown-node-0"
	spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: "Delete"}
	spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
		StorageClassName: ptr.To("disk"), AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources: corev1.VolumeResourceRequirements{Requests: amount("storage", "1Gi")},
	}}}
	old := o.in.Desired.DeepCopy()
	old.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "yesterday"}
	require.NoError(t, cp.Client.Create(t.Context(), old))
	controlplane.Eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, 3, o.set(t).Status.ReadyReplicas) })
	before := uids(o.pods(t))
	o.until(t, rollout.ReasonAsExpected)

	spec.VolumeClaimTemplates[0].Spec.Resources.Requests = amount("storage", "2Gi")
	o.until(t, rollout.ReasonAsExpected)
	assert.Equal(t, []string{"grown"}, o.deleted)
	assert.Equal(t, "2Gi", o.set(t).Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
	assert.EqualValues(t, 3, o.set(t).Status.UpdatedReplicas)
	assert.Equal(t, before, uids(o.pods(t)))
	revisions, err := kube.ControllerRevisionKind.List(t.Context(), o.cluster, plan.Query{Owner: o.set(t).UID})
	require.NoError(t, err)
	require.NotEmpty(t, revisions)
	for _, revision := range revisions {
		assert.Len(t, revision.OwnerReferences, 1)
	}
	claims, err := kube.PersistentVolumeClaimKind.List(t.Context(), o.cluster, plan.Query{})
	require.NoError(t, err)
	require.Len(t, claims, 3)
	for _, claim := range claims {
		assert.Equal(t, "2Gi", claim.Status.Capacity.Storage().String())
		assert.Nil(t, claim.DeletionTimestamp)
		assert.Len(t, claim.OwnerReferences, 1)
		assert.True(t, metav1.IsControlledBy(claim, o.set(t)))
	}
}

func resizesAndRollsBack(t *testing.T, _ *controlplane.ControlPlane, o *operator) {
	o.in.Stages, o.in.Rollback = []rollout.Stage{{Members: intstr.FromInt32(1), NeedsApproval: true}}, true
	o.until(t, rollout.ReasonAsExpected)

	o.container().Resources.Requests = amount("cpu", "0.2")
	o.until(t, rollout.ReasonNeedsApproval)
	o.in.Approved = o.result.Status.Progress.Approval
	o.until(t, rollout.ReasonAsExpected)
	assert.Empty(t, o.deleted)
	for _, pod := range o.pods(t) {
		assert.Equal(t, "200m", pod.Status.ContainerStatuses[0].Resources.Requests.Cpu().String())
	}

	o.container().Name = "no such name"
	o.until(t, plan.ReasonWriteFailed)
	assert.Contains(t, meta.FindStatusCondition(o.result.Conditions, rollout.ConditionDegraded).Message, "no such name")

	good := o.set(t).Spec.Template
	o.container().Name, o.container().Image, o.container().Env = "db", "example.com/db:bad", []corev1.EnvVar{{Name: "MODE", Value: "new"}}
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, o.reconcile(t.Context(), nil))
		assert.Contains(c, meta.FindStatusCondition(o.result.Conditions, rollout.ConditionDegraded).Message, "ImagePullBackOff")
	})
	o.in.ProgressDeadline = time.Second
	o.until(t, rollout.ReasonRolledBack)
	assert.Equal(t, good, o.set(t).Spec.Template)

	o.container().Image, o.container().Env = "example.com/db:1", nil
	o.until(t, rollout.ReasonAsExpected)
	assert.Equal(t, []string{"staged-2", "staged-2"}, o.deleted)
}

func letsKubectlDrain(t *testing.T, cp *controlplane.ControlPlane, o *operator) {
	o.in.Desired.Spec.Replicas = ptr.To[int32](2)
	o.until(t, rollout.ReasonAsExpected)
	// With the clock stopped, only kubectl removes a pod.
	o.in.Now = time.Now()
	node := o.pods(t)[0].Spec.NodeName
	drain := exec.CommandContext(t.Context(), controlplane.Program(t, "kubectl"), "--kubeconfig", cp.Kubeconfig, "--cache-dir", t.TempDir(), "drain", node)
	// The hook waits until the drain has been refused.
	refused := &refusals{}
	drain.Stderr = refused
	o.in.Hooks.BeforeStop = func(context.Context, statefulset.HookInput) (statefulset.HookResult, error) {
		if refused.seen.Load() {
			return statefulset.Done(), nil
		}
		return statefulset.Wait("it is busy"), nil
	}
	require.NoError(t, drain.Start())
	done := make(chan error, 1)
	go func() { done <- drain.Wait() }()
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, o.reconcile(t.Context(), nil))
		assert.Positive(t, o.result.Status.ReadyReplicas)
		assert.Len(c, done, 1)
	})
	require.NoError(t, <-done)
	assert.True(t, refused.seen.Load())
	o.until(t, rollout.ReasonAsExpected)
	for _, pod := range o.pods(t) {
		assert.NotEqual(t, node, pod.Spec.NodeName)
	}
}

// refusals notes that kubectl has reported a refused eviction.
type refusals struct{ seen atomic.Bool }

func (r *refusals) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("disruption budget")) {
		r.seen.Store(true)
	}
	return len(text), nil
}
