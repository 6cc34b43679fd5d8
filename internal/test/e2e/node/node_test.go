// Package node_test runs the manager against real kubelets and containers. It judges
// from a watch on the pods, and from what the containers report. Run it with make test-node.
package node_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/realnode"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	nodeops "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Containers are slow to start under emulation, so the steps of a scenario share their pods.
func TestRealNodes(t *testing.T) {
	c := startCluster(t)
	for name, scenario := range map[string]func(*testing.T, cluster){
		"under a rule":           underARule,
		"with no rule":           withNoRule,
		"sidecars":               sidecars,
		"claims":                 claims,
		"resizing a CollaSet":    resizeCollaSet,
		"resizing a StatefulSet": resizeStatefulSet,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, c)
		})
	}
}

// underARule has node-a to itself, as it ends by draining it.
func underARule(t *testing.T, c cluster) {
	c.apply(t, `{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodTransitionRule, metadata: {name: web},
		spec: {selector: {matchLabels: {app: web}}, rules: [{name: budget, availablePolicy: {maxUnavailableValue: 1}}]}}`)
	web := c.newSet(t, "web", 3, "node-a", realnode.App2)
	web.create(t, starts{"app 2": 3})

	t.Run("an update", func(t *testing.T) {
		change := web.watch(t)
		web.setImage(t, realnode.App1Retagged)
		change.endsInPlace(t, starts{"app 1": 3})
	})
	t.Run("another tag of the same digest", func(t *testing.T) {
		// The hard case is a change to the tag that the node reports for the digest already.
		for _, image := range []string{realnode.App1, realnode.App1Retagged} {
			change := web.watch(t)
			web.setImage(t, image)
			change.endsInPlace(t, starts{"app 1": 3})
			if change.before[0].Status.ContainerStatuses[0].Image == image {
				return
			}
		}
		t.Error("the node reported neither tag")
	})
	t.Run("Restart", func(t *testing.T) {
		change := web.watch(t)
		restart(t, c, "web", `[{name: web-0}, {name: web-1}, {name: web-2}]`)
		change.endsInPlace(t, starts{"app 1": 3})
	})
	t.Run("a drain", func(t *testing.T) { drain(t, c, web) })
}

// restart runs an OperationJob to its end.
func restart(t *testing.T, c cluster, name, targets string) {
	c.apply(t, `{apiVersion: apps.kusionstack.io/v1alpha1, kind: OperationJob, metadata: {name: %s}, spec: {action: Restart, targets: %s}}`, name, targets)
	eventually(t, func(t *assert.CollectT) {
		assert.EqualValues(t, "Succeeded", get[kusion.OperationJob](t, c, name).Status.Progress)
	})
}

func drain(t *testing.T, c cluster, web *set) {
	change := web.watch(t)
	c.apply(t, `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}}`)
	c.apply(t, `{apiVersion: nodeops.k8s.preferred.jp/v1alpha1, kind: NodeOperation, metadata: {name: repair}, spec: {nodeName: node-a, jobTemplate: {
		metadata: {namespace: default}, spec: {ttlSecondsAfterFinished: 0, template: {spec: {nodeName: node-a, restartPolicy: Never,
			containers: [{name: work, image: %q, command: [/bin/sh, -c, "echo repair work 1 start - >%s/pipe"], volumeMounts: [{name: reports, mountPath: %[2]q}]}],
			volumes: [{name: reports, hostPath: {path: %[2]q}}]}}}}}}`, realnode.Agent1, realnode.ReportsPath)
	eventually(t, func(t *assert.CollectT) {
		assert.True(t, get[nodeops.NodeOperation](t, c, "repair").Status.Phase.Final())
		assert.Empty(t, get[corev1.Node](t, c, "node-a").Spec.Taints)
	})
	assert.Equal(t, nodeops.NodeOperationPhaseCompleted, get[nodeops.NodeOperation](t, c, "repair").Status.Phase)
	change.ends(t, starts{"app 1": 3})

	running, jobs := 0, 0
	for _, report := range c.reports.Of("") {
		switch {
		case report.Node != "node-a":
		case report.Pod == "repair":
			assert.Zero(t, running, "containers that ran on the node beside the Job")
			jobs++
		case report.Running:
			running++
		default:
			running--
		}
	}
	assert.Equal(t, 1, jobs, "runs of the Job")
}

func withNoRule(t *testing.T, c cluster) {
	api := c.newSet(t, "api", 3, "node-b", realnode.App1)
	api.create(t, starts{"app 1": 3})

	change := api.watch(t)
	api.setImage(t, "localhost/app:typo")
	eventually(t, func(t *assert.CollectT) {
		pods := change.history.latest()
		stuck := slices.IndexFunc(pods, cannotPull)
		require.GreaterOrEqual(t, stuck, 0, "no pod has failed to pull the image")
		var messages []string
		for _, condition := range get[kusion.CollaSet](t, c, "api").Status.Conditions {
			messages = append(messages, condition.Message)
		}
		assert.Regexp(t, pods[stuck].Name+".*(ErrImagePull|ImagePullBackOff)", strings.Join(messages, "\n"))
	})
	api.setImage(t, realnode.App1)
	change.endsInPlace(t, starts{"app 1": 1})
}

func cannotPull(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Waiting != nil && strings.Contains(status.State.Waiting.Reason, "ImagePull")
	})
}

func sidecars(t *testing.T, c cluster) {
	decorate := func(t *testing.T, image string) {
		c.apply(t, `{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodDecoration, metadata: {name: proxy}, spec: {selector: {matchLabels: {app: mesh}},
			template: {containers: [{name: proxy, image: %q, volumeMounts: [{name: reports, mountPath: %q}]}]}}}`, image, realnode.ReportsPath)
	}
	decorate(t, realnode.Proxy1)
	eventually(t, func(t *assert.CollectT) {
		assert.NotEmpty(t, get[kusion.PodDecoration](t, c, "proxy").Status.UpdatedRevision)
	})
	mesh := c.newSet(t, "mesh", 2, "node-b", realnode.App1)
	agent := container("agent", realnode.Agent1)
	always := corev1.ContainerRestartPolicyAlways
	agent.RestartPolicy = &always
	mesh.Spec.Template.Spec.InitContainers = []corev1.Container{agent}
	mesh.create(t, starts{"app 1": 2, "proxy 1": 2, "agent 1": 2})

	t.Run("a decoration's sidecar", func(t *testing.T) {
		change := mesh.watch(t)
		decorate(t, realnode.Proxy2)
		change.endsInPlace(t, starts{"proxy 2": 2})
	})
	t.Run("Restart of a native sidecar", func(t *testing.T) {
		change := mesh.watch(t)
		restart(t, c, "agent", `[{name: mesh-0, containers: [agent]}]`)
		change.endsInPlace(t, starts{"agent 1": 1})
	})
	t.Run("a native sidecar's new image, which takes new pods", func(t *testing.T) {
		change := mesh.watch(t)
		mesh.edit(t, func(spec *kusion.CollaSetSpec) { spec.Template.Spec.InitContainers[0].Image = realnode.Agent2 })
		change.ends(t, starts{"app 1": 2, "proxy 2": 2, "agent 2": 2})
	})
}

func claims(t *testing.T, c cluster) {
	// With spare volumes, a claim that is made anew binds to an empty one and does not hang.
	for i := range 3 {
		c.apply(t, `{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk-%d},
			spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /disks/%[1]d, type: DirectoryOrCreate}}}`, i)
	}
	db := c.newSet(t, "db", 1, "node-b", realnode.App1)
	db.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{decode[corev1.PersistentVolumeClaim](t,
		`{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)}
	app := &db.Spec.Template.Spec.Containers[0]
	app.VolumeMounts = append(app.VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data"})
	db.create(t, starts{"app 1": 1})

	change := db.watch(t)
	db.edit(t, func(spec *kusion.CollaSetSpec) {
		metav1.SetMetaDataLabel(&spec.VolumeClaimTemplates[0].ObjectMeta, "backup", "daily")
		// This cannot change in place, so a new pod mounts the claim.
		spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "MODE", Value: "fast"}}
	})
	change.ends(t, starts{"app 1": 1})

	change = db.watch(t)
	db.edit(t, func(spec *kusion.CollaSetSpec) { *spec.Replicas = 0 })
	eventually(t, func(t *assert.CollectT) { assert.Empty(t, change.history.latest()) })
	db.edit(t, func(spec *kusion.CollaSetSpec) { *spec.Replicas = 1 })
	change.ends(t, starts{"app 1": 1})

	reports := c.reports.Of("db-")
	require.NotEqual(t, "-", reports[0].Data)
	for i, report := range reports {
		assert.Equal(t, reports[0].Data, report.Data, "the data in report %d", i)
	}
}
