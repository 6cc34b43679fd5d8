package collaset

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// recallRefusal returns why the update is stopped, or "". A refusal is recorded in the ID's entry,
// since to try again would drain the pod again. It holds until the spec or the pod's target changes.
func (p *updater) recallRefusal(targets map[*unit]version) (message string) {
	units := p.ids.units
	attempt := func(u *unit) string {
		return brief.Hash(fmt.Appendf(nil, "%d %s %q", p.set.Generation, u.pod.UID, targets[u]))
	}
	record := func(u *unit, why string) {
		message = brief.Message(why)
		u.put(keyRefusedUpdate, attempt(u))
		u.put(keyRefusal, message)
	}
	for _, u := range units {
		if u.data[keyRefusedUpdate] == "" {
			continue
		}
		if _, due := targets[u]; due && u.data[keyRefusedUpdate] == attempt(u) {
			message = u.data[keyRefusal]
			continue
		}
		u.put(keyRefusedUpdate, "")
		u.put(keyRefusal, "")
	}
	for _, result := range p.previous {
		// A server that asks for patience has not judged the update.
		if message != "" || result.Outcome != plan.Refused || apierrors.IsTooManyRequests(result.Err) {
			continue
		}
		for _, u := range units {
			// A resize that only a new pod can take stops nothing.
			if wanted, due := targets[u]; due && updates(result.Step, u, wanted) && (result.Step.Subresource == "" || !p.resizeFailed(u)) {
				record(u, fmt.Sprintf("the API server refused to update pod %s: %v", u.pod.Name, result.Err))
			}
		}
	}
	for _, u := range units {
		if wanted, due := targets[u]; due && message == "" && p.lostDecorationRecord(u, wanted) {
			record(u, fmt.Sprintf("admission rewrote the annotation %s in the update of pod %s", kusion.AnnotationPodDecorationRevision, u.pod.Name))
		}
	}
	return message
}

// lostDecorationRecord reports whether a due pod has taken its update in place but for the
// record of its decorations. The labels tell, since every change of version changes one.
func (p *updater) lostDecorationRecord(u *unit, wanted version) bool {
	return u.state().applied && u.updating() && u.recorded() == wanted && p.keepsPod(u, wanted) && u.running().decorations != wanted.decorations &&
		maps.Equal(u.pod.Labels, p.renderer.inPlace(u, u.running(), wanted).Rest.Apply(u.pod).Labels)
}

// updates reports whether a step would have taken the unit's pod to the wanted version.
func updates(step plan.Step, u *unit, wanted version) bool {
	if step.Before == nil || step.Before.GetUID() != u.pod.UID {
		return false
	}
	if after, patched := step.After.(*corev1.Pod); patched {
		return u.versionOf(after) == wanted
	}
	return step.Verb == plan.Delete && u.recorded() == wanted
}
