package collaset

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/rollout"
)

// comparison is the difference between the renderings of two versions, whatever the pod.
type comparison struct {
	from, to *corev1.PodTemplateSpec
	change   rollout.Resize
	// onlyResizes is set if CPU or memory differ, and nothing else but the marks of the versions.
	onlyResizes bool
}

func (r *renderer) compare(have, wanted version) comparison {
	c, compared := r.changes[[2]version{have, wanted}]
	if compared {
		return c
	}
	from, fromErr := r.render(have)
	to, toErr := r.render(wanted)
	if cmp.Or(fromErr, toErr) != nil {
		c.change.Blockers = []string{"a pod whose revision cannot be found"}
	} else {
		pod := &corev1.Pod{Spec: from.Spec}
		c = comparison{from: from, to: to, change: rollout.PlanResize(pod, from, to)}
		c.onlyResizes = len(c.change.Containers) > 0 && rollout.PlanResize(pod, withoutMarks(from), withoutMarks(to)).Only
	}
	r.changes[[2]version{have, wanted}] = c
	return c
}

func withoutMarks(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template = template.DeepCopy()
	podrecord.StripDecorations(&template.ObjectMeta)
	delete(template.Labels, appsv1.ControllerRevisionHashLabelKey)
	return template
}

// inPlace says how the unit's pod would get from one version to another, or what forbids it.
func (r *renderer) inPlace(u *unit, have, wanted version) rollout.Resize {
	c := r.compare(have, wanted)
	change := c.change
	switch {
	case !change.Rest.Possible():
	case len(change.Containers) > 0:
		// What a pod can be resized to depends on what admission gave it, and on its kubelet.
		change = rollout.PlanResize(u.pod, c.from, c.to)
	case r.resizeFailed(u):
		change.Blockers = []string{"resources (" + r.resizeOf(u).Message + ")"}
	}
	if change.Possible() && !r.revisions.keepsClaims(u.pod, have, wanted) {
		change.Blockers = []string{"volumeClaimTemplates"}
	}
	return change
}
