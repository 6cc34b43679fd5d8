package poddecoration_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// These go by what the kubelet does, and not by the planners' labels.
func TestNoContainerStopsWhileItsPodIsReady(t *testing.T) {
	app := func(image string) string {
		return `template: {spec: {containers: [{name: app, image: "` + image + `"}]}}`
	}
	mirror := func(image string) string { return "mirror.test/" + strings.TrimPrefix(image, "mirror.test/") }
	tests := map[string]struct {
		admit             func(image string) string
		change            func(world)
		restarts, creates int32
	}{
		"an image":                         {change: func(w world) { w.editWeb(app("app:2")) }, restarts: 2},
		"to the tag that the node reports": {change: func(w world) { w.editWeb(app("app:first")) }, restarts: 2},
		"a sidecar, to such a tag":         {change: func(w world) { w.editMesh(proxy("first")) }, restarts: 2},
		"an image that admission rewrites": {admit: mirror, change: func(w world) { w.editWeb(app("app:2")) }, restarts: 2},
		"one that it rewrites to the old":  {admit: func(string) string { return "pinned" }, change: func(w world) { w.editWeb(app("app:2")) }},
		"a native sidecar needs a new pod": {change: func(w world) {
			w.editMesh(`template: {initContainers: [{name: agent, image: a, restartPolicy: Always}]}`)
		}, creates: 2},
		"so does an AppArmor annotation": {change: func(w world) {
			w.editMesh(`template: {metadata: [{annotations: {` + corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + `app: unconfined}}]}`)
		}, creates: 2},
		"a scale-in": {change: func(w world) { w.editWeb(`replicas: 1`) }},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var creates, restarts int32
			w := newWorldWith(t, plantest.Options{
				Planners: planners(false),
				Retags:   map[string]string{"app": "app:first", "v1": "first"},
				Intercept: func(planner string, step plan.Step) error {
					if pod, ok := step.After.(*corev1.Pod); ok && planner == "collaset" && tc.admit != nil {
						pod.Spec.Containers[len(pod.Spec.Containers)-1].Image = tc.admit(pod.Spec.Containers[len(pod.Spec.Containers)-1].Image)
					}
					return nil
				},
				Observe: func(record plantest.Record) {
					before, _ := record.Step.Before.(*corev1.Pod)
					after, _ := record.Step.After.(*corev1.Pod)
					sameID := func(a, b corev1.ContainerStatus) bool { return a.ContainerID == b.ContainerID }
					switch {
					case before == nil && after != nil:
						creates++
					case before == nil, len(before.Status.ContainerStatuses) == 0:
					case after == nil, !slices.EqualFunc(before.Status.ContainerStatuses, after.Status.ContainerStatuses, sameID):
						assert.False(t, pods.Ready(before), "%s", record)
						assert.Equal(t, lifecycle.PhaseOperating, lifecycle.PhaseOf(before), "%s", record)
					}
				},
			}, set("web", 2), decor("mesh", proxy("v1")))
			tc.change(w)
			for _, pod := range plantest.List(w.Cluster, kube.PodKind, plan.Query{}) {
				assert.True(t, lifecycle.Available(pod), pod.Name)
				restarts += pods.ContainerStatus(pod, "app").RestartCount + pods.ContainerStatus(pod, "proxy").RestartCount
			}
			assert.Equal(t, tc.restarts, restarts, "restarts")
			assert.Equal(t, tc.creates, creates-2, "new pods")
		})
	}
}
