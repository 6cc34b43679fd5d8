package operationjob_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestPartitionFollowsSpecOrder(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a"), pod("b"))
	report := w.add(job("j", `{action: Restart, targets: [{name: gone}, {name: b}, {name: a}, {name: absent}], partition: 2}`))
	assert.Equal(t, "Processing: Failed PodNotFound, Succeeded, Pending, Pending", w.progress("j"))
	assert.Equal(t, []plan.Reason{operationjob.ReasonPartition}, waits(report))

	require.NoError(t, plantest.Edit(w.Cluster, kusion.OperationJobKind, namespace, "j", func(j *kusion.OperationJob) { j.Spec.Partition = nil }))
	w.wait(0)
	assert.Equal(t, "Failed: Failed PodNotFound, Succeeded, Succeeded, Failed PodNotFound", w.progress("j"))
	assert.EqualValues(t, 2, w.job("j").Status.ObservedGeneration)
}

func TestDeadlineAndTTL(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a", trafficFinalizer), pod("b"))
	w.add(job("j", `{action: Restart, targets: [{name: a}, {name: b}], partition: 1, activeDeadlineSeconds: 60, TTLSecondsAfterFinished: 30}`))
	w.wait(59 * time.Second)
	assert.Equal(t, "Processing: Processing, Pending", w.progress("j"))
	w.wait(30 * time.Second)
	assert.Equal(t, "Failed: Failed DeadlineExceeded, Failed DeadlineExceeded", w.progress("j"))
	assert.True(t, lifecycle.Available(w.pod("a")))
	w.wait(time.Second)
	assert.Nil(t, w.job("j"))
}

func TestAFinishedJobWithNoEndTimeExpiresFromNow(t *testing.T) {
	finished := job("j", `{action: Restart, targets: [{name: a}], TTLSecondsAfterFinished: 30}`)
	finished.Status.Progress = kusion.OperationProgressSucceeded
	w := newWorld(t, plantest.Options{}, pod("a"), finished)
	assert.True(t, w.Now().Equal(w.job("j").Status.EndTimestamp.Time))
	w.wait(30 * time.Second)
	assert.Nil(t, w.job("j"))
	assert.Empty(t, w.restarts("a"))
}

func TestEitherSpellingOfTheStatusIsAtRest(t *testing.T) {
	tests := map[string]string{
		"the older CRD's": `startTimestamp: "2025-01-01T00:00:00Z", targetDetails: [
		  {name: gone, progress: Failed, reason: PodNotFound}, {name: old, progress: Processing, reason: ReplacedByNewPod, message: web-0}]`,
		"the newer CRD's": `startTime: "2025-01-01T00:00:00Z", targetDetails: [
		  {name: gone, progress: Failed, error: {reason: PodNotFound}}, {name: old, progress: Processing, extraInfo: {NewPod: web-0}}]`,
	}
	for name, status := range tests {
		t.Run(name, func(t *testing.T) {
			stored := job("j", `{action: Replace, targets: [{name: gone}, {name: old}]}`)
			stored.Finalizers = []string{kusion.ProtectFinalizer}
			into(&stored.Status, `{observedGeneration: 1, progress: Processing, totalPodCount: 2, failedPodCount: 1, `+status+`}`)
			w := newWorld(t, plantest.Options{}, webSet("broken"))
			assert.Empty(t, w.add(stored).Steps)

			w.editPod("web-0", func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "app" })
			assert.Equal(t, "Failed: Failed PodNotFound, Succeeded ReplacedByNewPod", w.progress("j"))
			assert.Equal(t, 2025, w.job("j").Status.StartTime.UTC().Year())
		})
	}
}

func TestOwnAction(t *testing.T) {
	// It makes a ConfigMap for each pod once, and is done when that can be read.
	dump := operationjob.ActionFunc(func(ctx context.Context, r plan.Reader, in operationjob.ActionInput) (operationjob.ActionResult, error) {
		assert.False(t, lifecycle.Available(in.Pod))
		if in.Pod.Name == "b" {
			return operationjob.ActionResult{State: operationjob.Failed, Reason: "NoHeap", Message: "nothing to dump"}, nil
		}
		_, found, err := kube.ConfigMapKind.Get(ctx, r, namespace, in.Pod.Name)
		if found {
			assert.JSONEq(t, `"asked"`, string(in.Record))
			return operationjob.ActionResult{State: operationjob.Done}, err
		}
		request := &corev1.ConfigMap{}
		request.Namespace, request.Name = namespace, in.Pod.Name
		return operationjob.ActionResult{Record: []byte(`"asked"`), Steps: []plan.Step{kube.ConfigMapKind.Create(request)}}, err
	})
	for _, action := range []string{"Dump", "Restart", "Replace"} {
		planner := operationjob.Planner{
			Actions: map[string]operationjob.Action{action: dump},
			Reads:   []plan.KindInfo{kube.ConfigMapKind.KindInfo}, Writes: []plan.Access{kube.ConfigMapKind.Allow(plan.Create)},
		}
		w := newWorld(t, plantest.Options{Planners: []plan.Planner{planner}}, pod("a"), pod("b"))
		w.add(job("j", `{action: `+action+`, targets: [{name: a}, {name: b}]}`))
		assert.Equal(t, "Failed: Succeeded, Failed NoHeap", w.progress("j"), action)
		assert.Empty(t, w.restarts("a"))
		assert.True(t, lifecycle.Available(w.pod("a")) && lifecycle.Available(w.pod("b")))
	}
}

func TestAnUnknownActionIsHeldAndCanBeDeleted(t *testing.T) {
	never := operationjob.ActionFunc(func(context.Context, plan.Reader, operationjob.ActionInput) (operationjob.ActionResult, error) {
		return operationjob.ActionResult{}, nil
	})
	planner := operationjob.Planner{Actions: map[string]operationjob.Action{"Dump": never}}
	w := newWorld(t, plantest.Options{Planners: []plan.Planner{planner}}, pod("a"), job("j", `{action: Dump, targets: [{name: a}]}`))

	// The planner is started again without the action.
	delete(planner.Actions, "Dump")
	w.editPod("a", func(pod *corev1.Pod) { pod.Labels["poke"] = "1" })
	assert.Equal(t, []plan.Reason{plan.ReasonInvalid}, waits(w.wait(0)))
	w.remove(w.job("j"))
	assert.Nil(t, w.job("j"))
	assert.True(t, lifecycle.Available(w.pod("a")))
}

func jobOfSize(targets int) *kusion.OperationJob {
	big := job("j", `action: Restart`)
	for i := range targets {
		big.Spec.Targets = append(big.Spec.Targets, kusion.PodOpsTarget{Name: fmt.Sprint("web-", i)})
	}
	return big
}

func TestAJobTooLargeToStoreDoesNotStart(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("web-0"))
	report := w.add(jobOfSize(3000))
	assert.Equal(t, []plan.Reason{plan.ReasonTooLarge}, waits(report))
	assert.Empty(t, report.Steps)
}

func TestRandomJobsCauseNoPanic(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a"))
	for seed := range int64(60) {
		random := apitest.Random(kusion.OperationJobKind.KindInfo, seed).(*kusion.OperationJob)
		if seed%3 > 0 {
			random.Spec = job("", `{action: `+[]string{"Restart", "Replace"}[seed%3-1]+`, targets: [{name: a}]}`).Spec
		}
		random.Name, random.Namespace = "j", namespace
		w.planFrom(exploretest.OldView(w, "OperationJob", random), "j")
		require.Empty(t, lifecycle.Operations(w.pod("a")), "seed %d: a job that is not stored touches no pod", seed)
	}
}
