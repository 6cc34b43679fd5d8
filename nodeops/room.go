package nodeops

import (
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// RoomInput asks where the pods of some nodes would go.
type RoomInput struct {
	Snapshot Snapshot
	// Waves are the sets of nodes that are drained together. Each is judged by
	// itself, against the snapshot as it is.
	Waves   [][]string
	Options DrainOptions
}

// Room is an estimate for one wave: the scheduler scores nodes and may choose others.
type Room struct {
	// Landings has an entry for each pod to be removed that has a controller, largest first.
	Landings []Landing
}

// Landing is where one pod's replacement would go.
type Landing struct {
	Pod *corev1.Pod
	// From is the node that it leaves: in a forecast, an earlier wave may have moved it there.
	From string
	// Node is empty if the pod fits nowhere. Refusals then counts the nodes by
	// cause, such as "insufficient cpu". The causes are for people.
	Node     string
	Refusals map[string]int
	// Unjudged names the pod's constraints that were not checked, such as "resource
	// claims". With any, it is not known that Node would admit the pod.
	Unjudged []string
}

// Why words the refusals, as in "cordoned: 1, insufficient cpu: 2".
func (l Landing) Why() string { return nodefit.Refusals(l.Refusals).String() }

// FindRoom places the pods of each wave, largest first, on the first node by name
// that admits them. Nodes that an operation has tainted take none. It asks no budget
// and preempts no pod; [ForecastDrain] does.
func FindRoom(in RoomInput) ([]Room, error) {
	v, err := checkedView(in.Snapshot, "Waves", slices.Concat(in.Waves...), in.Options)
	if err != nil {
		return nil, err
	}
	rooms := make([]Room, len(in.Waves))
	for i, wave := range in.Waves {
		for pod := range v.land(wave, in.Options) {
			rooms[i].Landings = append(rooms[i].Landings, v.landing(pod, pod.Spec.NodeName))
		}
	}
	return rooms, nil
}

func (v *view) landing(pod *nodefit.Pod, from string) Landing {
	l := Landing{Pod: pod.Pod, From: from, Node: pod.Node(), Unjudged: slices.Clone(pod.Unjudged())}
	if l.Node == "" {
		l.Refusals = maps.Clone(v.fit.Explain(pod).Nodes)
	}
	return l
}

// without returns the cluster as in the snapshot, but with these nodes closed, and the
// terminating pods gone. It is good until the next call.
func (v *view) without(nodes []string) *nodefit.Cluster {
	if v.fit == nil {
		v.fit = nodefit.New(nodefit.Objects{Nodes: v.Nodes, Pods: v.Pods, Namespaces: v.Namespaces, Claims: v.Claims, Volumes: v.Volumes, CSINodes: v.CSINodes})
		for _, node := range v.Nodes {
			if slices.ContainsFunc(node.Spec.Taints, api.IsOperatingTaint) {
				v.fit.Close(node.Name, true)
			}
		}
		for _, pod := range v.Pods {
			if pod.DeletionTimestamp != nil && !pods.Finished(pod) {
				v.fit.Lift(v.fit.Pod(pod))
			}
		}
		v.fit.Keep()
	}
	v.fit.Undo(0)
	v.close(nodes)
	return v.fit
}

func (v *view) close(nodes []string) {
	for _, node := range nodes {
		v.fit.Close(node, cordonTaints(v.nodes[node]))
	}
}

// cordonTaints reports whether cordoning the node gives it a taint. That is the work of the
// node lifecycle controller, which lets no node stay Ready that has never sent a heartbeat.
// Such a node thus shows a control plane without that controller, as in a test.
func cordonTaints(node *corev1.Node) bool {
	return !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue && c.LastHeartbeatTime.IsZero()
	})
}

// renewed returns the cluster's pod, set to be replaced from its controller's template.
func (v *view) renewed(pod *corev1.Pod) *nodefit.Pod {
	var template *corev1.PodSpec
	if owner := v.owners.Of(pod); owner != nil && (pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil) {
		template = owner.Template
	}
	v.fit.Renew(v.fit.Pod(pod), template)
	return v.fit.Pod(pod)
}

// land yields each pod to be removed that has a controller, once it has tried to place it.
func (v *view) land(nodes []string, options DrainOptions) iter.Seq[*nodefit.Pod] {
	return func(yield func(*nodefit.Pod) bool) {
		cluster := v.without(nodes)
		var moving []*nodefit.Pod
		for _, node := range nodes {
			for _, pod := range v.leaving(node, options) {
				cluster.Lift(cluster.Pod(pod))
				if metav1.GetControllerOfNoCopy(pod) != nil {
					moving = append(moving, v.renewed(pod))
				}
			}
		}
		slices.SortFunc(moving, nodefit.LargestFirst)
		for _, pod := range moving {
			if node := cluster.First(pod); node != "" {
				cluster.Bind(pod, node)
			}
			if !yield(pod) {
				return
			}
		}
	}
}

// hasRoom reports whether the pods of these nodes all fit on the others.
func (v *view) hasRoom(nodes []string, options DrainOptions) bool {
	for pod := range v.land(nodes, options) {
		if pod.Node() == "" {
			return false
		}
	}
	return true
}
