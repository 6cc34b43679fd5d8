package operationjob_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const restartA = `{action: Restart, targets: [{name: a}]}`

func TestRestartChoosesContainers(t *testing.T) {
	tests := map[string]struct {
		containers, want string
		restarted        []string
	}{
		"all containers by default":  {`[]`, "Succeeded: Succeeded", []string{"app", "log"}},
		"a native sidecar":           {`[mesh, log]`, "Succeeded: Succeeded", []string{"mesh", "log"}},
		"an init container that ran": {`[app, setup]`, "Failed: Failed ContainerNotFound", nil},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, plantest.Options{}, pod("a"))
			w.add(job("j", `{action: Restart, targets: [{name: a, containers: `+tc.containers+`}]}`))
			assert.Equal(t, tc.want, w.progress("j"))
			assert.Equal(t, tc.restarted, w.restarts("a"))
			assert.True(t, lifecycle.Available(w.pod("a")))
			assert.Empty(t, w.pod("a").Annotations)
		})
	}
}

func TestRestartRespellsTheImage(t *testing.T) {
	at := "@" + digest
	tests := map[string]struct{ image, imageID, want string }{
		"a tag is pinned":              {"r.test/app:1", "r.test/app" + at, "r.test/app:1" + at},
		"a short name, under Docker":   {"nginx", "docker-pullable://docker.io/library/nginx" + at, "nginx" + at},
		"a tag beside a digest goes":   {"r.test:5000/app:1" + at, "r.test:5000/app" + at, "r.test:5000/app" + at},
		"a digest alone gets a tag":    {"r.test:5000/app" + at, digest, "r.test:5000/app:restart" + at},
		"a local image cannot":         {"app:1", digest, ""},
		"another repository's cannot":  {"r.test/app:1", "mirror.test/app" + at, ""},
		"a malformed digest is no use": {"r.test/app:1", "r.test/app@sha256:12", ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, plantest.Options{}, running(pod("a"), tc.image, tc.imageID), job("j", restartA))
			if tc.want == "" {
				assert.Equal(t, "Failed: Failed RestartUnsupported", w.progress("j"))
				tc.want = tc.image
			}
			assert.Equal(t, tc.want, w.pod("a").Spec.Containers[0].Image)
		})
	}
}

func TestRestartThatTheKubeletWillNotMake(t *testing.T) {
	t.Run("admission puts the image back", func(t *testing.T) {
		w := newWorld(t, plantest.Options{Intercept: func(_ string, step plan.Step) error {
			if after, ok := step.After.(*corev1.Pod); ok && step.Reason == operationjob.ReasonActing {
				after.Spec.Containers[0].Image = "app:1"
			}
			return nil
		}}, pod("a"))
		w.add(job("j", restartA))
		assert.Equal(t, "Failed: Failed RestartUnsupported", w.progress("j"))
		assert.True(t, lifecycle.Available(w.pod("a")))
	})
	t.Run("the container has exited for good", func(t *testing.T) {
		exited := running(pod("a"), "r.test/app:1", "r.test/app@"+digest)
		exited.Spec.RestartPolicy = corev1.RestartPolicyNever
		exited.Status.ContainerStatuses[0].State.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1}
		w := newWorld(t, plantest.Options{}, exited, job("j", restartA))
		assert.Equal(t, "Failed: Failed RestartUnsupported", w.progress("j"))
		assert.Empty(t, lifecycle.Operations(w.pod("a")))
	})
}

func TestRestartWaits(t *testing.T) {
	busy, err := lifecycle.Operation{ID: "j", Type: "tune"}.Begin(pod("a"), time.Now())
	require.NoError(t, err)
	updating := pod("a")
	updating.Annotations = map[string]string{kusion.LastPodStatusAnnotationKey: "{}"}
	tests := map[string]struct {
		pod      *corev1.Pod
		progress string
		reason   plan.Reason
	}{
		"for another operation, even of its ID": {busy, "Pending: Pending", operationjob.ReasonPodBusy},
		"for an imageID":                        {running(pod("a"), "app:1", ""), "Pending: Pending", operationjob.ReasonNotStarted},
		"for a cooperator":                      {pod("a", trafficFinalizer), "Processing: Processing", operationjob.ReasonDraining},
		"for an in-place update to take effect": {updating, "Processing: Processing", operationjob.ReasonPodBusy},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, plantest.Options{}, tc.pod)
			assert.Equal(t, []plan.Reason{tc.reason}, waits(w.add(job("j", restartA))))
			assert.Equal(t, tc.progress, w.progress("j"))

			w.remove(w.job("j"))
			assert.Nil(t, w.job("j"))
			assert.Empty(t, w.restarts("a"))
			assert.Equal(t, lifecycle.Operations(tc.pod), lifecycle.Operations(w.pod("a")), "only its own operation is undone")
		})
	}
}

func TestRestartKeepsTheDelay(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a"), job("j", `{action: Restart, targets: [{name: a}], operationDelaySeconds: 30}`))
	assert.Equal(t, []plan.Reason{operationjob.ReasonDelay}, waits(w.wait(29*time.Second)))
	assert.Empty(t, w.restarts("a"))
	w.wait(time.Second)
	assert.Equal(t, "Succeeded: Succeeded", w.progress("j"))
}

func TestJobsOnOnePodGoOldestFirst(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a"))
	jobs := []plan.Object{job("a", restartA), job("b", restartA), job("z", restartA)}
	jobs[2].SetCreationTimestamp(w.pod("a").CreationTimestamp)
	w.wait(time.Minute)
	var order []string
	for _, record := range w.add(jobs...).Steps {
		if record.Step.Reason == operationjob.ReasonJobFinished {
			order = append(order, record.Step.Ref.Name)
		}
	}
	assert.Equal(t, []string{"z", "a", "b"}, order)
	assert.Equal(t, []string{"app", "app", "app", "log", "log", "log"}, w.restarts("a"))
}

func TestRestartFailsOnAPodThatChangedUID(t *testing.T) {
	w := newWorld(t, plantest.Options{}, webSet("app"))
	w.add(job("j", `{action: Restart, targets: [{name: web-0}], operationDelaySeconds: 30}`))
	earlier := w.job("j")
	w.remove(w.pod("web-0"))
	require.NotNil(t, w.pod("web-0"))

	// A planner that missed the gap between the two pods.
	require.NoError(t, plantest.Edit(w.Cluster, kusion.OperationJobKind, namespace, "j", func(j *kusion.OperationJob) { j.Status = earlier.Status }))
	w.wait(time.Minute)
	assert.Equal(t, "Failed: Failed PodNotFound", w.progress("j"))
	assert.Empty(t, w.restarts("web-0"))
}

func TestOldViewsDoNoHarm(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a"))
	untouched := w.pod("a")
	require.NoError(t, w.Load(job("j", `{action: Restart, targets: [{name: a}], operationDelaySeconds: 30}`)))
	w.planFrom(exploretest.OldView(w, "Pod"), "j")
	require.Equal(t, "Processing: Processing", w.progress("j"), "a pod that the cache lacks is not missing")

	processing := w.job("j")
	w.wait(time.Minute)
	w.planFrom(exploretest.OldView(w, "OperationJob", processing), "j")
	assert.Empty(t, lifecycle.Operations(w.pod("a")), "an old view of the job begins nothing")

	w.add(job("k", `{action: Restart, targets: [{name: a}], operationDelaySeconds: 30}`))
	require.NoError(t, w.Delete(w.job("k")))
	w.planFrom(exploretest.OldView(w, "Pod", untouched), "k")
	w.wait(0)
	assert.Empty(t, lifecycle.Operations(w.pod("a")), "an old view of the pod leaves no operation behind")
}

func TestAFailureOfAnyWriteChangesNothingInTheEnd(t *testing.T) {
	for failing, writes := 1, 1; failing <= writes; failing++ {
		writes = 0
		w := newWorld(t, plantest.Options{Intercept: func(planner string, _ plan.Step) error {
			if planner == "operationjob" {
				if writes++; writes == failing {
					return errors.New("stopped")
				}
			}
			return nil
		}}, pod("a"), webSet("app"))
		require.NoError(t, w.Load(job("j", restartA), job("k", `{action: Replace, targets: [{name: web-0}]}`)))
		w.wait(time.Minute)
		require.Equal(t, "Succeeded: Succeeded", w.progress("j"), "write %d", failing)
		require.Equal(t, "Succeeded: Succeeded ReplacedByNewPod", w.progress("k"), "write %d", failing)
		require.Equal(t, []string{"app", "log"}, w.restarts("a"), "write %d", failing)
		require.Equal(t, []string{"a", "web-1", "web-2"}, w.podNames(), "write %d", failing)
	}
}

func TestAnUndecodableJobHoldsNoOther(t *testing.T) {
	w := newWorld(t, plantest.Options{}, pod("a"))
	trees, bad := plan.Unstructured(kusion.OperationJobKind.GVK), &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"targets": "a"}}}
	bad.SetNamespace(namespace)
	bad.SetName("bad")
	require.NoError(t, w.Write(t.Context(), trees.Create(bad)).Err)
	w.add(job("j", restartA))
	assert.Equal(t, "Succeeded: Succeeded", w.progress("j"))
}
