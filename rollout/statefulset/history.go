package statefulset

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
)

// history holds the pod templates that the StatefulSet controller has stored.
//
// The controller names a revision by its bytes, so the same template can get a new
// name, as when Kubernetes is upgraded. Here revisions compare by meaning, so that
// this restarts no pod and starts no stage.
type history struct {
	templates map[string]*corev1.PodTemplateSpec
	// current is the one name that stands for the set's template, and alike holds all that it has.
	current string
	alike   map[string]bool
}

func newHistory(revisions []*appsv1.ControllerRevision, set *appsv1.StatefulSet, status Status) history {
	h := history{templates: map[string]*corev1.PodTemplateSpec{}, alike: map[string]bool{}}
	for _, revision := range revisions {
		var patch appsv1.StatefulSet
		if decode.JSON(revision.Data.Raw, &patch) == nil && len(patch.Spec.Template.Spec.Containers) > 0 {
			h.templates[revision.Name] = &patch.Spec.Template
		}
	}
	if set == nil {
		return h
	}
	for name, template := range h.templates {
		h.alike[name] = semantic.Same(template, &set.Spec.Template)
	}
	if name := set.Status.UpdateRevision; name != "" && set.Status.ObservedGeneration >= set.Generation {
		h.current, h.alike[name] = name, true
	}
	for _, known := range []string{status.Progress.GoodRevision, status.Progress.Revision} {
		if h.alike[known] {
			h.current = known
		}
	}
	return h
}
