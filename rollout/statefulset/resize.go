package statefulset

import (
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// resizePlan is the part of the resizes that needs no turn in the budget.
type resizePlan struct {
	plan plan.Plan
	// members are as the budget must see them now. One whose resize needs a turn has Restart.
	members  members
	progress map[string]rollout.ResizeProgress
}

func planResizes(in Input, v view, all members, stage stagePlan, status Status) resizePlan {
	r := resizePlan{members: slices.Clone(all), progress: map[string]rollout.ResizeProgress{}}
	deadline := in.ResizeDeadline
	if end := status.ResizeResumeTime.Add(deadline); in.Paused {
		deadline = math.MaxInt64
	} else if in.Now.Before(end) {
		deadline = math.MaxInt64
		r.plan.WakeBy(end)
	}
	othersAsk := all.count(func(m *member) bool { return m.Restart && !m.Busy }) > 0
	for i := range r.members {
		if m := &r.members[i]; m.resizing && !m.Busy {
			progress := rollout.AdvanceResize(rollout.ResizeInput{Pod: m.Pod, Now: in.Now, Deadline: deadline, Previous: in.Previous})
			r.progress[m.Name] = progress
			// A write that keeps being refused must not keep a drain from its turn.
			r.follow(in, m, progress, stage.open && (progress.State != rollout.ResizeRefused || !progress.Restarts || !othersAsk))
			if deadline == in.ResizeDeadline {
				r.plan.WakeBy(progress.WakeAt)
			}
		}
	}
	if stage.open {
		r.beginHarmless(in, v, stage.kept)
	}
	return r
}

// follow takes a recorded resize further. If it is not to go on, it is only watched.
func (r *resizePlan) follow(in Input, m *member, progress rollout.ResizeProgress, goOn bool) {
	unwritten := progress.Subresource != ""
	if progress.Restarts && progress.State == rollout.ResizeUnderWay && !unwritten {
		// The kubelet may stop the container at any moment. One that then fails must stay open to an update.
		m.Ready, m.Busy = false, m.Updated && m.podReady
	}
	if !m.Updated || m.Restart && !m.Busy {
		return
	}
	if progress.State != rollout.ResizeDone {
		r.plan.Wait(in.podRef(m.Name), progress.Reason, "%s", progress.Message)
	}
	switch {
	case unwritten && !goOn:
	case unwritten && progress.Restarts:
		m.Restart = true
	case progress.Next != nil:
		r.plan.Add(resizeStep(m.Pod, progress).InLane(lane(in.podRef(m.Name))))
	case progress.State == rollout.ResizeFailed:
		m.Restart = goOn
	}
}

// beginHarmless resizes the members that the stage lets through, if that restarts no container.
func (r *resizePlan) beginHarmless(in Input, v view, kept int) {
	staying := slices.DeleteFunc(slices.Clone(r.members), func(m member) bool { return m.surplus })
	for _, due := range staying.selectAt(rollout.Pace{Order: in.Pace.Order}, v, kept).Picked {
		m := &r.members[due.Ordinal-v.first]
		if m.Restart {
			continue
		}
		if resize, ok := resizeOf(v, *m); ok && len(resize.Restarts) == 0 {
			for _, step := range beginResize(in, v, m.Pod, resize) {
				r.plan.Add(step.InLane(lane(step.Ref)))
			}
			m.Updated = true
		}
	}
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

// resizeClock returns the status with the pause that the deadlines of resizes must leave out.
func resizeClock(in Input, all members, status Status) Status {
	switch {
	case all.count(func(m *member) bool { return m.resizing }) == 0:
		status.ResizePaused, status.ResizeResumeTime = false, metav1.Time{}
	case in.Paused:
		status.ResizePaused = true
	case status.ResizePaused:
		status.ResizePaused, status.ResizeResumeTime = false, metav1.NewTime(in.Now.Truncate(time.Second))
	}
	return status
}
