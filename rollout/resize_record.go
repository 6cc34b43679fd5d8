package rollout

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// annotationResize holds a pod's resizeRecord, from before the resize is written until it is in force.
const annotationResize = "kubeplan.io/resize"

// resizeRecord is stored on pods.
type resizeRecord struct {
	// Containers holds the requests and limits to set, and no others.
	Containers map[string]corev1.ResourceRequirements `json:"containers,omitempty"`
	Restarts   []string                               `json:"restarts,omitempty"`
	// Before is the fingerprint of the spec that the resize replaces. Once the spec differs, the resize
	// counts as written, so admission or an autoscaler that sets other amounts starts no contest.
	Before string      `json:"before,omitempty"`
	Since  metav1.Time `json:"since"`
	// Refusal is the API server's reply to the resize. NeedsNewPod is set if that would not meet it.
	Refusal     string `json:"refusal,omitempty"`
	NeedsNewPod bool   `json:"needsNewPod,omitempty"`
}

// Resizing reports whether the pod has a resize that [AdvanceResize] has yet to end.
// Such a pod does not have its new revision in full.
func Resizing(pod *corev1.Pod) bool {
	_, recorded := pod.Annotations[annotationResize]
	return recorded
}

// readResize takes an unreadable record as an empty one, or it would hold the pod for good.
func readResize(pod *corev1.Pod) (record resizeRecord, ok bool) {
	text, ok := pod.Annotations[annotationResize]
	if !ok || json.Unmarshal([]byte(text), &record) != nil {
		return resizeRecord{}, ok
	}
	return record, true
}

func (r resizeRecord) writtenTo(pod *corev1.Pod) *corev1.Pod {
	text, _ := json.Marshal(r) // Strings, quantities and a time always encode.
	pod = pod.DeepCopy()
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, annotationResize, string(text))
	return pod
}

func (r resizeRecord) wanted() amounts {
	wanted := amounts{}
	for name, resources := range r.Containers {
		wanted.add(name, &resources)
	}
	return wanted
}

// unwritten reports whether the pod's spec has yet to take the resize.
func (r resizeRecord) unwritten(pod *corev1.Pod) bool {
	wanted := r.wanted()
	return wanted.fingerprint(pod) == r.Before && !wanted.specifiedBy(pod)
}
