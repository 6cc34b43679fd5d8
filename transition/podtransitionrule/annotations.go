package podtransitionrule

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// annotate shows each object's verdict on its targets, in one patch a pod, and takes it
// off all other pods.
func (s *snapshot) annotate() {
	changed := map[*pod]map[string]string{}
	edit := func(target *pod) map[string]string {
		if changed[target] == nil {
			changed[target] = labels.Merge(target.Annotations, nil)
		}
		return changed[target]
	}
	for _, o := range s.objects {
		if s.objectOfNote(o.noteKey) != o {
			continue
		}
		adds := false
		o.eachNote(func(target *pod, note string) {
			if had := target.Annotations[o.noteKey]; had != note && target.DeletionTimestamp == nil {
				edit(target)[o.noteKey], adds = note, adds || had == ""
			}
		})
		if adds && !slices.ContainsFunc(s.plan.Steps, func(step plan.Step) bool { return step.Ref == o.ref() }) {
			// Nothing would take off an annotation of an object that is already gone.
			s.plan.Add(v1alpha1.PodTransitionRuleKind.Patch(o.PodTransitionRule, o.PodTransitionRule).AsFence().Because(plan.ReasonFence, "make sure that it still exists"))
		}
	}
	for i := range s.pods {
		target := &s.pods[i]
		for _, key := range target.strayNotes {
			delete(edit(target), key)
		}
		if annotations, ok := changed[target]; ok {
			after := *target.Pod
			after.Annotations = annotations
			step := kube.PodKind.Patch(target.Pod, &after).Because(plan.ReasonStatusChanged, "show the verdict of its transition rules")
			step.Routine = true
			// The step is known to change something, so Add need not compare whole pods.
			s.plan.Steps = append(s.plan.Steps, step.InLane("pod/"+target.Name))
		}
	}
}

// eachNote visits the targets with the annotation that they should have. It leaves out
// a pod that the lifecycle is about to let through: the note would hold for a moment,
// and its write would conflict with the lifecycle's.
func (o *ruleObject) eachNote(visit func(target *pod, note string)) {
	if o.unstored {
		return
	}
	details, last, note := o.next.Details, &v1alpha1.PodTransitionDetail{}, ""
	for _, target := range o.targets {
		if !target.waiting() {
			visit(target, podrecord.VerdictNotWaiting)
			continue
		}
		detail := details[0]
		details = details[1:]
		if target.atCheckpoint && target.verdict.Passed {
			continue
		}
		if detail.Stage != last.Stage || detail.Passed != last.Passed || !slices.Equal(detail.RejectInfo, last.RejectInfo) {
			data, _ := json.Marshal(v1alpha1.PodTransitionDetail{Stage: detail.Stage, Passed: detail.Passed, RejectInfo: detail.RejectInfo}) // Strings always encode.
			last, note = detail, string(data)
		}
		visit(target, note)
	}
}
