package poddecoration

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// maxDetailBytes leaves room for the spec and the metadata.
const maxDetailBytes = status.MaxObjectBytes - 448<<10

// selection is a decoration and the live pods that it selects.
type selection struct {
	view       *decorate.View
	decoration *decorate.Decoration
	ref        plan.Ref
	// selected is sorted by CollaSet and pod name.
	selected []selected
}

// selected is an instance, and what its pod says.
type selected struct {
	*decorate.Instance
	// revision is the decoration's, if it is injected.
	revision string
	injected bool
}

func selectPods(view *decorate.View, object *kusion.PodDecoration) *selection {
	s := &selection{view: view, decoration: decorate.NewDecoration(object), ref: kusion.PodDecorationKind.RefOf(object)}
	label, instances := podrecord.DecorationLabel(object.Name), view.Instances(s.decoration)
	s.selected = make([]selected, 0, len(instances))
	for _, in := range instances {
		if in.Pod != nil && view.Selects(s.decoration, in) {
			revision, injected := in.Pod.Labels[label]
			s.selected = append(s.selected, selected{in, revision, injected})
		}
	}
	return s
}

// count fills in the decoration's status.
func (s *selection) count(p *plan.Plan) {
	status := &s.decoration.Status
	tally := func(counter *int32, holds bool) {
		if holds {
			*counter++
		}
	}
	listPods := !s.decoration.Spec.DisablePodDetail && s.podListFits(p)
	for i, in := range s.selected {
		updated := in.revision == status.UpdatedRevision
		status.MatchedPods++
		tally(&status.InjectedPods, in.injected)
		tally(&status.UpdatedPods, updated)
		tally(&status.UpdatedReadyPods, updated && pods.Ready(in.Pod))
		tally(&status.UpdatedAvailablePods, updated && lifecycle.Available(in.Pod))

		if i == 0 || s.selected[i-1].Set != in.Set {
			status.Details = append(status.Details, kusion.PodDecorationWorkloadDetail{CollaSet: in.Set.Name})
		}
		detail := &status.Details[len(status.Details)-1]
		detail.AffectedReplicas++
		if listPods {
			detail.Pods = append(detail.Pods, kusion.PodDecorationPodInfo{Name: in.Pod.Name, Revision: in.revision, Escaped: !in.injected})
		}
	}
}

// rolledOut reports whether every selected instance has a pod with the updated revision.
func (s *selection) rolledOut() bool {
	outdated := func(in selected) bool { return in.revision != s.decoration.Status.UpdatedRevision }
	return !slices.ContainsFunc(s.selected, outdated) && !s.view.AwaitsPod(s.decoration)
}

func (s *selection) podListFits(p *plan.Plan) bool {
	size := 0
	for _, in := range s.selected {
		size += len(`{"name":"","revision":""},`) + len(in.Pod.Name) + len(s.decoration.Status.UpdatedRevision)
	}
	if size > maxDetailBytes {
		p.Warn(s.ref, plan.ReasonTooLarge, "status.details lists no pods, since so many could not be stored; set spec.disablePodDetail")
	}
	return size <= maxDetailBytes
}

func (s *selection) reportHeld(p *plan.Plan) {
	var held []string
	for _, in := range s.selected {
		if !in.Extra && in.revision != s.decoration.Status.UpdatedRevision && !s.view.Releases(s.decoration, in.Instance, in.Revision) {
			held = append(held, in.Pod.Name)
		}
	}
	switch rolling := s.decoration.Spec.UpdateStrategy.RollingUpdate; {
	case len(held) == 0:
	case rolling.Selector != nil:
		p.Wait(s.ref, ReasonNotInCanary, "rollingUpdate.selector leaves out %s; widen or remove it to go on", brief.List(held))
	default:
		p.Wait(s.ref, rollout.ReasonPartition, "partition %d keeps %s from the update; remove it to update all", *rolling.Partition, brief.List(held))
	}
}

// warn reports what surprises in the pods that have the updated revision. Keeping a
// pod's own value is what some rules are for, so that is left out.
func (s *selection) warn(p *plan.Plan) {
	type version struct{ set, revision, decorations string }
	seen := map[version]bool{}
	for _, in := range s.selected {
		v := version{in.Set.Name, in.Revision, in.Decorations}
		if seen[v] || in.revision != s.decoration.Status.UpdatedRevision {
			continue
		}
		seen[v] = true
		spec := s.view.SetSpec(in.Set, v.revision)
		template := &corev1.PodTemplateSpec{Spec: spec.Template.Spec}
		template.Labels, template.Annotations = spec.Template.Labels, spec.Template.Annotations
		template.Spec.Volumes = slices.Clone(template.Spec.Volumes)
		for _, claim := range spec.VolumeClaimTemplates {
			template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: claim.Name})
		}
		// The CollaSet reports what cannot be rendered.
		merged, _ := s.view.Merge(decoration.Target{Template: template}, v.decorations, decoration.Options{Explain: true})
		for _, note := range merged.Warnings {
			warning := plan.Warning{Ref: s.ref, Reason: note.Reason, Message: "in CollaSet " + v.set + ", " + note.Field + ": " + note.Message}
			if note.Decoration == s.decoration.Name && note.Reason != decoration.ReasonKept && !slices.Contains(p.Warnings, warning) {
				p.Warnings = append(p.Warnings, warning)
			}
		}
	}
}
