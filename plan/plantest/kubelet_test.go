package plantest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestKubeletOnImages(t *testing.T) {
	const snapshot = `status: {phase: Running, containerStatuses: [{name: app, image: "app:other", imageID: "app@sha256:1", containerID: "c", state: {running: {}}}]}`
	tests := map[string]struct {
		container, status string
		images            []string
		want              string
	}{
		"another image":              {container: "app", images: []string{"app:1", "app:2"}, want: "Running True: running app:2, 1 restarts, 2 IDs, 2 digests"},
		"another spelling":           {container: "app", images: []string{"app", "docker.io/library/app:latest"}, want: "Running True: running app, 1 restarts, 2 IDs, 1 digests"},
		"a later tag of a digest":    {container: "app", images: []string{"app:1", "app:same"}, want: "Running True: running app:1, 1 restarts, 2 IDs, 1 digests"},
		"reports the first":          {container: "app", images: []string{"app:same"}, want: "Running True: running app:1, 0 restarts, 1 IDs, 1 digests"},
		"a bad image at the start":   {container: "app", images: []string{"broken"}, want: "Pending False: ImagePullBackOff broken, 0 restarts, 0 IDs, 0 digests"},
		"a bad image stops the old":  {container: "app", images: []string{"app:1", "broken"}, want: "Running False: ImagePullBackOff app:1, 0 restarts, 1 IDs, 1 digests"},
		"its undoing starts anew":    {container: "app", images: []string{"app:1", "broken", "app:1"}, want: "Running True: running app:1, 1 restarts, 2 IDs, 1 digests"},
		"a sidecar restarts":         {container: "mesh", images: []string{"mesh:1", "mesh:2"}, want: "Running True: running mesh:2, 1 restarts, 2 IDs, 2 digests"},
		"a bad sidecar is not ready": {container: "mesh", images: []string{"mesh:1", "broken"}, want: "Running False: ImagePullBackOff mesh:1, 0 restarts, 1 IDs, 1 digests"},
		"an init container does not": {container: "setup", images: []string{"setup:1", "broken"}, want: "Running True: Completed setup:1, 0 restarts, 1 IDs, 1 digests"},
		"a bad one holds the pod":    {container: "setup", images: []string{"broken"}, want: "Pending False: ImagePullBackOff broken, 0 restarts, 0 IDs, 0 digests"},
		"a snapshot's container, to the tag that it reports": {
			container: "app", status: snapshot, images: []string{"app:1", "app:other"}, want: "Running True: running app:other, 1 restarts, 2 IDs, 1 digests",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			options := plantest.Options{FailImage: "broken", Retags: map[string]string{"app:same": "app:1"}}
			cluster := loaded(t, options, `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:1"}],
  initContainers: [{name: setup, image: "setup:1"}, {name: mesh, image: "mesh:1", restartPolicy: Always}]}, `+tc.status+`}`)
			var pod *corev1.Pod
			ids, digests := map[string]bool{"": true}, map[string]bool{"": true}
			for _, image := range tc.images {
				require.NoError(t, plantest.Edit(cluster, kube.PodKind, "default", "web", func(pod *corev1.Pod) {
					if tc.container == "setup" {
						pod.Spec.InitContainers[0].Image = image
					} else {
						pods.Container(pod, tc.container).Image = image
					}
				}))
				atRest(t, cluster)
				pod = plantest.Get(cluster, kube.PodKind, "default", "web")
				ids[pods.ContainerStatus(pod, tc.container).ContainerID] = true
				digests[pods.ContainerStatus(pod, tc.container).ImageID] = true
			}
			status, state := pods.ContainerStatus(pod, tc.container), "running"
			if status.State.Waiting != nil {
				state = status.State.Waiting.Reason
			} else if status.State.Terminated != nil {
				state = status.State.Terminated.Reason
			}
			assert.Equal(t, tc.want, fmt.Sprintf("%s %s: %s %s, %d restarts, %d IDs, %d digests",
				pod.Status.Phase, pods.Status(pod, corev1.PodReady), state, status.Image, status.RestartCount, len(ids)-1, len(digests)-1))
			assert.Equal(t, pod.Generation, pod.Status.ObservedGeneration)
		})
	}
}

func TestKubeletObservesASpecBeforeItActs(t *testing.T) {
	var writes []string
	cluster := loaded(t, plantest.Options{Observe: func(record plantest.Record) {
		status := record.Step.After.(*corev1.Pod).Status
		writes = append(writes, fmt.Sprint(status.ObservedGeneration, " ", status.ContainerStatuses[0].Image))
	}}, `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:1"}]}}`)
	atRest(t, cluster)
	require.NoError(t, plantest.Edit(cluster, kube.PodKind, "default", "web", func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "app:2" }))
	atRest(t, cluster)
	assert.Equal(t, []string{"1 app:1", "2 app:1", "2 app:2"}, writes)
}

func TestKubeletAnswersAGateThatClosedJustBeforeASnapshot(t *testing.T) {
	cluster := loaded(t, plantest.Options{}, `{apiVersion: v1, kind: Pod, metadata: {name: web},
  spec: {containers: [{name: app, image: app}], readinessGates: [{conditionType: open}]},
  status: {phase: Running, conditions: [{type: open, status: "False"}, {type: Ready, status: "True"}]}}`)
	atRest(t, cluster)
	assert.False(t, pods.Ready(plantest.Get(cluster, kube.PodKind, "default", "web")))
}
