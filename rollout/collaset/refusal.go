package collaset

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
)

// recallRefusal returns why the update is stopped, or "". A refusal is recorded in the ID's entry,
// since to try again would drain the pod again. It holds until the spec or the pod's target changes.
func recallRefusal(units []*unit, targets map[*unit]version, generation int64, previous []plan.Result) (message string) {
	attempt := func(u *unit) string {
		return brief.Hash(fmt.Appendf(nil, "%d %s %q", generation, u.pod.UID, targets[u]))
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
	for _, result := range previous {
		// A server that asks for patience has not judged the update.
		if message != "" || result.Outcome != plan.Refused || apierrors.IsTooManyRequests(result.Err) {
			continue
		}
		for _, u := range units {
			if wanted, due := targets[u]; due && updates(result.Step, u, wanted) {
				message = brief.Message(fmt.Sprintf("the API server refused to update pod %s: %v", u.pod.Name, result.Err))
				u.put(keyRefusedUpdate, attempt(u))
				u.put(keyRefusal, message)
			}
		}
	}
	return message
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
