package apply

import (
	"encoding/json"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
)

// runsAnnotation holds an owner's [Runs] as JSON.
const runsAnnotation = "kubeplan.io/runs"

// Run is an owner's record of one Job or Pod. It is stored in clusters.
type Run struct {
	// Spec is the hash of the spec that was last created.
	Spec string `json:"spec,omitempty"`
	// Unconfirmed says that Spec may instead never have been created.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Ended and Revision are the owner's own notes on that run, and go with it.
	Ended    string `json:"ended,omitempty"`
	Revision string `json:"revision,omitempty"`

	// Creating is the hash of a spec whose create was planned, and may have been made.
	Creating string `json:"creating,omitempty"`
	// Until is the Unix time before which Kubernetes cannot have removed that Job. Zero means never.
	Until int64 `json:"until,omitempty"`
	// Retry says that such a create was not made.
	Retry bool `json:"retry,omitempty"`
}

// Pending reports whether a create is planned, or was and has no known result.
func (r Run) Pending() bool { return r.Creating != "" }

// Created returns the record to store once a pending create is done. Any other stays as it is.
func (r Run) Created() Run {
	if r.Pending() {
		return Run{Spec: r.Creating}
	}
	return r
}

// Runs is an owner's record of each of its Jobs and Pods.
type Runs map[string]Run

// RunsOf returns the record in an owner's annotation. It is never nil.
func RunsOf(owner metav1.Object) Runs {
	var runs Runs
	if text := owner.GetAnnotations()[runsAnnotation]; text == "" || json.Unmarshal([]byte(text), &runs) != nil || runs == nil {
		return Runs{}
	}
	return runs
}

// Of returns the [Input.Run] of an object.
func (r Runs) Of(ref plan.Ref) Run {
	if !workload.RunsOnce(ref.GVK.GroupKind()) {
		return Run{}
	}
	return r[runKey(ref)]
}

// Set records the [Result.Run] of an object.
func (r Runs) Set(ref plan.Ref, run Run) {
	switch {
	case !workload.RunsOnce(ref.GVK.GroupKind()):
	case run == Run{}:
		delete(r, runKey(ref))
	default:
		r[runKey(ref)] = run
	}
}

// Store gives the owner new annotations, which hold the record. It does not change the old map.
func (r Runs) Store(owner metav1.Object) {
	annotations := map[string]string{}
	maps.Copy(annotations, owner.GetAnnotations())
	delete(annotations, runsAnnotation)
	if len(r) > 0 {
		text, _ := json.Marshal(r) // It has only plain values.
		annotations[runsAnnotation] = string(text)
	}
	owner.SetAnnotations(annotations)
}

func runKey(ref plan.Ref) string {
	return ref.Cluster + "/" + ref.GVK.Kind + "/" + ref.Namespace + "/" + ref.Name
}
