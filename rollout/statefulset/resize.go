package statefulset

import (
	"math"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// watchResize finds how far the member's resize has come. While the kubelet may
// stop a container for it at any moment, the member counts as down.
func (m *member) watchResize(in Input) {
	input := rollout.ResizeInput{Pod: m.Pod, Now: in.Now, Deadline: in.ResizeDeadline, Previous: in.Previous}
	spared, until := in.spared(in.ResizeDeadline)
	if spared {
		input.Deadline = math.MaxInt64
	}
	m.resize = rollout.AdvanceResize(input)
	if spared {
		m.resize.WakeAt = until
	}
	switch state := m.resize.State; {
	case !m.resize.Restarts, state == rollout.ResizeDone:
	case m.resize.Subresource != "":
		// This resize is not asked for yet, but one that it supersedes may be.
		m.Ready = m.Ready && runsAsSpecified(m.Pod)
	case state == rollout.ResizeUnderWay:
		// One that fails, or has a cause to be replaced, must stay open to that.
		m.Ready, m.Busy = false, m.Busy || m.Updated && m.podReady && !m.Restart
	case state == rollout.ResizeFailed && m.resize.Reason != rollout.ReasonResizeInfeasible:
		m.Ready = false
	}
}

// runsAsSpecified reports whether the kubelet has no resize of the pod left to apply.
func runsAsSpecified(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), func(c corev1.Container) bool {
		status := pods.ContainerStatus(pod, c.Name)
		return status.State.Running != nil && status.Resources != nil && !semantic.Equal(*status.Resources, c.Resources)
	})
}

func (m *member) resizing() bool { return m.resize.State != rollout.ResizeNone }

// resizePlan is the part of the resizes that stops no member.
type resizePlan struct {
	plan plan.Plan
	// queued are the waits of the members whose turn for a lower limit has not come.
	queued []plan.Wait
	// members are as the budget must see them now. One whose resize needs a turn has Restart.
	members members
}

func planResizes(in Input, v view, all members, stage stagePlan) resizePlan {
	r := resizePlan{members: slices.Clone(all)}
	othersAsk := all.count(func(m *member) bool { return m.Restart && !m.Busy }) > 0
	for i := range r.members {
		if m := &r.members[i]; m.resizing() && m.Updated && !m.Restart {
			// A write that keeps being refused must not keep a drain from its turn.
			yields := m.resize.State == rollout.ResizeRefused && m.resize.Restarts && othersAsk
			r.follow(in, m, stage.open && !yields)
		}
	}
	if stage.open {
		r.beginHarmless(in, v, stage.kept)
	}
	return r
}

// follow takes a recorded resize further. If it is not to go on, it is only watched.
func (r *resizePlan) follow(in Input, m *member, goOn bool) {
	if m.resize.State != rollout.ResizeDone {
		r.plan.Wait(in.podRef(m.Name), m.resize.Reason, "%s", m.resize.Message)
	}
	r.plan.WakeBy(m.resize.WakeAt)
	switch unwritten := m.resize.Subresource != ""; {
	case unwritten && !goOn:
	case unwritten && m.resize.Restarts:
		m.Restart = true
	case m.resize.Next != nil:
		r.plan.Add(resizeStep(m.Pod, m.resize).InLane(lane(in.podRef(m.Name))))
	case m.resize.State == rollout.ResizeFailed:
		m.Restart = goOn
	}
}

// beginHarmless resizes the members that the stage lets through, if that restarts no container.
func (r *resizePlan) beginHarmless(in Input, v view, kept int) {
	staying := slices.DeleteFunc(slices.Clone(r.members), func(m member) bool { return m.surplus })
	// What differs between two templates is the same for every pod.
	replaced := sets.New[string]()
	lowering := map[string]rollout.Resize{}
	for _, due := range staying.selectAt(rollout.Pace{Order: in.Pace.Order}, v, kept).Picked {
		m := &r.members[due.Ordinal-v.first]
		if m.Restart || !m.podReady || replaced.Has(m.Revision) {
			continue
		}
		resize, ok := resizeOf(v, *m)
		if !resize.Only {
			replaced.Insert(m.Revision)
		}
		switch {
		case !ok || len(resize.Restarts) > 0:
		case resize.LowersLimit:
			lowering[m.Name] = resize
		default:
			r.begin(in, v, m, resize)
		}
	}
	if len(lowering) > 0 {
		r.beginLowering(in, v, lowering)
	}
}

// beginLowering paces the resizes that lower a limit, by the members' names. A mistyped
// limit starves a container without restarting it, so it must not reach all members at once.
func (r *resizePlan) beginLowering(in Input, v view, resizes map[string]rollout.Resize) {
	paced := slices.Clone(r.members)
	for i := range paced {
		m := &paced[i]
		m.Busy = m.Busy || m.Updated && m.resizing()
	}
	due := func(m *member) bool { _, is := resizes[m.Name]; return is }
	selection := paced.pickOnly(in, v, due)
	for _, picked := range selection.Picked {
		r.begin(in, v, &r.members[picked.Ordinal-v.first], resizes[picked.Name])
	}
	r.queued = selection.Waits(in.podRef)
	pollGates(&r.plan, in, selection)
	// Those that wait need no stop either.
	for i := range r.members {
		m := &r.members[i]
		m.Updated = m.Updated || due(m)
	}
}

func (r *resizePlan) begin(in Input, v view, m *member, resize rollout.Resize) {
	for _, step := range beginResize(in, v, m.Pod, resize) {
		r.plan.Add(step.InLane(lane(step.Ref)))
	}
	m.Updated = true
}

// resizeOf returns the resize that gives an outdated member the set's template, if there is one.
// A pod that is not Ready has nothing to lose, and a new one is also scheduled anew.
func resizeOf(v view, m member) (rollout.Resize, bool) {
	from := v.history.templates[m.Revision]
	if from == nil || m.Updated || !m.podReady {
		return rollout.Resize{}, false
	}
	resize := rollout.PlanResize(m.Pod, from, &v.set.Spec.Template)
	return resize, resize.Only && resize.Possible() && len(resize.Containers) > 0
}

// beginResize records the resize together with the pod's new revision, and then asks for it.
func beginResize(in Input, v view, pod *corev1.Pod, resize rollout.Resize) []plan.Step {
	recorded := resize.Record(pod, in.Now)
	metav1.SetMetaDataLabel(&recorded.ObjectMeta, appsv1.ControllerRevisionHashLabelKey, v.set.Status.UpdateRevision)
	steps := []plan.Step{kube.PodKind.Patch(pod, recorded).Because(rollout.ReasonResizing, "take revision %s by a resize in place", v.history.current)}
	if progress := rollout.AdvanceResize(rollout.ResizeInput{Pod: recorded, Now: in.Now}); progress.Subresource != "" {
		steps = append(steps, resizeStep(recorded, progress))
	}
	return steps
}

func resizeStep(pod *corev1.Pod, progress rollout.ResizeProgress) plan.Step {
	return kube.PodKind.Patch(pod, progress.Next).On(progress.Subresource).Because(progress.Reason, "%s", progress.Message)
}
