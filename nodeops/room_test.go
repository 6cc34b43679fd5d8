package nodeops_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestFindRoom(t *testing.T) {
	type nodeList = []*corev1.Node
	port := func(ip string) func(*corev1.Pod) {
		return func(p *corev1.Pod) { p.Spec.Containers[0].Ports = []corev1.ContainerPort{{HostPort: 80, HostIP: ip}} }
	}
	withSidecarThenInit := func(p *corev1.Pod) {
		sidecar, setup := p.Spec.Containers[0], nt.Pod("x", "", nt.Requesting("2")).Spec.Containers[0]
		sidecar.RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
		p.Spec.InitContainers = []corev1.Container{sidecar, setup}
	}
	tests := map[string]struct {
		others nodeList
		pods   podList
		want   []string
	}{
		"the largest goes first, and finished pods take no room": {
			others: nodeList{nt.Node("c", nt.CPUs("1")), nt.Node("b", nt.CPUs("3"))},
			pods: podList{
				nt.Pod("small-1", "a", nt.Requesting("1")), nt.Pod("small-2", "a", nt.Requesting("1")), nt.Pod("wide", "a", nt.Requesting("2")), nt.Pod("bare", "a", nt.Unmanaged),
				nt.Pod("there", "b", nt.Requesting("1")), nt.Pod("done", "b", nt.Requesting("3"), nt.InPhase(corev1.PodSucceeded)),
			},
			want: []string{"wide b", "small-1 c", "small-2 being drained: 1, insufficient cpu: 2"},
		},
		"each node is counted under its cause": {
			others: nodeList{
				nt.Node("b", func(n *corev1.Node) { n.Spec.Unschedulable = true }), nt.Node("c", nt.Condition(corev1.NodeReady, corev1.ConditionFalse)),
				nt.Node("d", nt.Tainted("gpu")), nt.Node("e", nt.Tainted(api.OperatingTaintKey)), nt.Node("f", func(n *corev1.Node) { n.Labels = nil }),
			},
			pods: podList{nt.Pod("web", "a", func(p *corev1.Pod) { p.Spec.NodeSelector = map[string]string{"pool": "work"} })},
			want: []string{"web being drained: 2, cordoned: 1, node selector or affinity: 1, not ready: 1, untolerated taint: 1"},
		},
		"a toleration opens a node": {
			others: nodeList{nt.Node("b", nt.Tainted("gpu"))},
			pods:   podList{nt.Pod("web", "a", func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Key: "gpu"}} })},
			want:   []string{"web b"},
		},
		"an init container runs beside the sidecars before it": {
			others: nodeList{nt.Node("b", nt.CPUs("2900m")), nt.Node("c", nt.CPUs("3"))},
			pods:   podList{nt.Pod("web", "a", nt.Requesting("1"), withSidecarThenInit)},
			want:   []string{"web c"},
		},
		"host ports clash on one address, or on all": {
			others: nt.Nodes("b", "c"),
			pods:   podList{nt.Pod("any", "a", port("")), nt.Pod("other", "a", port("10.0.0.2")), nt.Pod("there", "b", port("10.0.0.1"))},
			want:   []string{"any c", "other b"},
		},
		"anti-affinity holds both ways, and among those placed": {
			others: nt.Nodes("b", "c"),
			pods: podList{
				nt.Pod("db-1", "a", nt.Avoiding("db", corev1.LabelHostname)), nt.Pod("db-2", "a", nt.Avoiding("db", corev1.LabelHostname)),
				nt.Pod("db-3", "b", nt.Avoiding("web", corev1.LabelHostname)), nt.Pod("web", "a"),
			},
			want: []string{"db-1 c", "db-2 being drained: 1, pod anti-affinity: 2", "web c"},
		},
		"a pod that leaves does not keep another out of its zone": {
			others: nt.Nodes("b"),
			pods:   podList{nt.Pod("db", "a", nt.Avoiding("bare", "pool")), nt.Pod("bare", "a", nt.Unmanaged)},
			want:   []string{"db b"},
		},
		"what is not judged is named": {
			others: nt.Nodes("b"),
			pods: podList{nt.Pod("db", "a", func(p *corev1.Pod) {
				p.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}}
			})},
			want: []string{"db b[a PersistentVolumeClaim that the snapshot lacks]"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			// An earlier wave must leave no trace.
			waves := [][]string{{tc.others[0].Name}, {"a"}}
			rooms, err := nodeops.FindRoom(nodeops.RoomInput{Snapshot: nodeops.Snapshot{Nodes: append(tc.others, nt.Node("a")), Pods: tc.pods}, Waves: waves})
			require.NoError(t, err)
			var got []string
			for _, l := range rooms[1].Landings {
				text := l.Pod.Name + " " + cmp.Or(l.Node, l.Why())
				if len(l.Unjudged) > 0 {
					text += fmt.Sprint(l.Unjudged)
				}
				got = append(got, text)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
