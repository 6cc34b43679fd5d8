package nodeops

import (
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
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
	// Node is empty if the pod fits nowhere. Refusals then counts the nodes by
	// cause, such as "insufficient cpu". The causes are for people.
	Node     string
	Refusals map[string]int
	// Unjudged names the pod's constraints that were not checked, such as "volume
	// topology". With any, it is not known that Node would admit the pod.
	Unjudged []string
}

// Why words the refusals, as in "cordoned: 1, insufficient cpu: 2".
func (l Landing) Why() string { return nodefit.Refusals(l.Refusals).String() }

// FindRoom places the pods of each wave, largest first, on the first node by name
// that admits them. Nodes that an operation has tainted take none.
func FindRoom(in RoomInput) ([]Room, error) {
	v, err := checkedView(in.Snapshot, "Waves", slices.Concat(in.Waves...), in.Options)
	if err != nil {
		return nil, err
	}
	rooms := make([]Room, len(in.Waves))
	for i, wave := range in.Waves {
		for landing := range v.land(wave, in.Options) {
			landing.Refusals, landing.Unjudged = maps.Clone(landing.Refusals), nodefit.Unjudged(landing.Pod)
			rooms[i].Landings = append(rooms[i].Landings, landing)
		}
	}
	return rooms, nil
}

// without returns the cluster as in the snapshot, but with these nodes closed. It
// is good until the next call.
func (v *view) without(nodes []string) *nodefit.Cluster {
	if v.fit == nil {
		v.fit = nodefit.New(v.Nodes, v.Pods, v.Namespaces)
		for _, node := range v.Nodes {
			if slices.ContainsFunc(node.Spec.Taints, api.IsOperatingTaint) {
				v.fit.Close(node.Name)
			}
		}
		v.fit.Keep()
	}
	v.fit.Reset()
	for _, node := range nodes {
		v.fit.Close(node)
	}
	return v.fit
}

func (v *view) land(nodes []string, options DrainOptions) iter.Seq[Landing] {
	return func(yield func(Landing) bool) {
		cluster := v.without(nodes)
		var moving []*nodefit.Pod
		for _, node := range nodes {
			for _, pod := range v.leaving(node, options) {
				prepared := cluster.Prepare(pod)
				cluster.Lift(prepared)
				if metav1.GetControllerOfNoCopy(pod) != nil {
					moving = append(moving, prepared)
				}
			}
		}
		slices.SortFunc(moving, nodefit.LargestFirst)
		for _, pod := range moving {
			node, refusals := cluster.Place(pod)
			if !yield(Landing{Pod: pod.Pod, Node: node, Refusals: refusals}) {
				return
			}
		}
	}
}

// hasRoom reports whether the pods of these nodes all fit on the others.
func (v *view) hasRoom(nodes []string, options DrainOptions) bool {
	for landing := range v.land(nodes, options) {
		if landing.Node == "" {
			return false
		}
	}
	return true
}
