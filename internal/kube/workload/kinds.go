package workload

import "k8s.io/apimachinery/pkg/runtime/schema"

// layout says where a kind keeps things. Callers share its slices, and must not change them.
type layout struct {
	podSpec, replicas, partition []string
	// counters are the status fields that count pods. The next three name some of them.
	counters                  []string
	updated, ready, available string
}

var (
	templateSpec     = []string{"spec", "template", "spec"}
	specReplicas     = []string{"spec", "replicas"}
	rollingPartition = []string{"spec", "updateStrategy", "rollingUpdate", "partition"}

	deployment = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	daemonSet  = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	job        = schema.GroupKind{Group: "batch", Kind: "Job"}
	collaSet   = schema.GroupKind{Group: "apps.kusionstack.io", Kind: "CollaSet"}
	pod        = schema.GroupKind{Kind: "Pod"}
)

var layouts = map[schema.GroupKind]layout{
	deployment: {
		podSpec: templateSpec, replicas: specReplicas,
		counters: []string{"replicas", "updatedReplicas", "readyReplicas", "availableReplicas", "unavailableReplicas"},
		updated:  "updatedReplicas", ready: "readyReplicas", available: "availableReplicas",
	},
	{Group: "apps", Kind: "ReplicaSet"}: {
		podSpec: templateSpec, replicas: specReplicas,
		counters: []string{"replicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas"},
		updated:  "replicas", ready: "readyReplicas", available: "availableReplicas",
	},
	{Group: "apps", Kind: "StatefulSet"}: {
		podSpec: templateSpec, replicas: specReplicas, partition: rollingPartition,
		counters: []string{"replicas", "currentReplicas", "updatedReplicas", "readyReplicas", "availableReplicas"},
		// kubectl rollout status does not wait for a StatefulSet's minReadySeconds.
		updated: "updatedReplicas", ready: "readyReplicas", available: "readyReplicas",
	},
	daemonSet: {
		podSpec: templateSpec,
		counters: []string{
			"currentNumberScheduled", "desiredNumberScheduled", "updatedNumberScheduled",
			"numberMisscheduled", "numberReady", "numberAvailable", "numberUnavailable",
		},
		updated: "updatedNumberScheduled", ready: "numberReady", available: "numberAvailable",
	},
	job: {podSpec: templateSpec, replicas: []string{"spec", "parallelism"}, counters: []string{"active", "succeeded", "failed"}},
	pod: {podSpec: []string{"spec"}},

	collaSet: {
		podSpec: templateSpec, replicas: specReplicas,
		updated: "updatedReplicas", ready: "readyReplicas", available: "readyReplicas",
	},

	{Group: "batch", Kind: "CronJob"}:              {podSpec: []string{"spec", "jobTemplate", "spec", "template", "spec"}},
	{Group: "apps.kruise.io", Kind: "StatefulSet"}: {partition: rollingPartition},
	{Group: "apps.kruise.io", Kind: "CloneSet"}:    {partition: []string{"spec", "updateStrategy", "partition"}},
}

// PodSpecPath returns where one of Kubernetes' own kinds, or a CollaSet, has its pod spec, or nil.
// Like the other lists of this package, the result is read-only.
func PodSpecPath(kind schema.GroupKind) []string { return layouts[kind].podSpec }

// ReplicasPath returns the field that sets how many pods such a kind runs, or nil.
func ReplicasPath(kind schema.GroupKind) []string { return layouts[kind].replicas }

// PartitionPath returns where a kind that is updated in place has its partition, or nil.
func PartitionPath(kind schema.GroupKind) []string { return layouts[kind].partition }

// Counters returns the fields of a kind's status that count pods.
func Counters(kind schema.GroupKind) []string { return layouts[kind].counters }

// IsWorkload reports whether the kind's status has an observed generation and counts replicas.
func IsWorkload(kind schema.GroupKind) bool { return layouts[kind].ready != "" }

// HoldsData reports whether deleting an object of the kind destroys data that no
// manifest brings back. Release it when it only moves to another cluster.
func HoldsData(kind schema.GroupKind) bool {
	switch kind.String() {
	case "PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition.apiextensions.k8s.io":
		return true
	}
	return false
}
