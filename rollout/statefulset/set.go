package statefulset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// setPlan is the write of the set itself, but for its replicas and claim templates.
type setPlan struct {
	plan plan.Plan
	// hash names the desired pod template, and rolledBack is set while the good one takes its place.
	hash       string
	rolledBack bool
	// current is set if the set has the pod template that it should have, and settled if it has all else too.
	current, settled bool
	// rejected is set if the set cannot take Desired. It then takes no part of it.
	rejected bool
}

func planSet(in Input, v view, faults field.ErrorList) (s setPlan) {
	if len(faults) > 0 {
		s.plan.Wait(in.setRef(), plan.ReasonInvalid, "%v", faults.ToAggregate())
		s.rejected = true
		return s
	}
	s.hash, _ = rollout.RevisionOf(in.Desired.Spec.Template) // A pod template always encodes.
	progress := in.Status.Progress
	good := v.history.templates[progress.GoodRevision]
	s.rolledBack = progress.RolledBack && s.hash == in.Status.Template && in.Retry == progress.Retry && good != nil

	// An apply leaves fields that others have put into the template, and a new set
	// lacks them. So a template that pods still run is restored exactly.
	var exact *corev1.PodTemplateSpec
	manifest := manifestOf(in)
	switch last := v.history.templates[in.Status.Revision]; {
	case s.rolledBack:
		exact, manifest.Spec.Template = good, *good
	case v.set == nil && last != nil && in.Paused && s.hash != in.Status.Template:
		exact, manifest.Spec.Template = last, *last
	case v.set == nil && s.hash == in.Status.Template && !progress.RolledBack:
		exact = last
	case s.hash == in.Status.GoodTemplate && s.hash != in.Status.Template:
		exact = good
	}
	if strategy := in.Desired.Spec.UpdateStrategy; strategy.Type != "" && strategy.Type != appsv1.OnDeleteStatefulSetStrategyType || strategy.RollingUpdate != nil {
		s.plan.Warn(in.setRef(), plan.ReasonUnsupported, "Desired.spec.updateStrategy has no effect: the set runs under OnDelete, at the given Pace")
	}

	if v.set == nil {
		s.create(in, v, manifest, exact)
		return s
	}
	s.update(in, v, manifest, exact)
	if v.running() && !v.observed() {
		s.plan.Wait(in.setRef(), ReasonNotObserved, "the StatefulSet controller has yet to see its spec")
	}
	return s
}

// manifestOf returns what is applied. Replicas and claim templates change by rules of their own.
func manifestOf(in Input) *appsv1.StatefulSet {
	set := *in.Desired
	set.OwnerReferences = append(withoutOwners(set.OwnerReferences, in.ownerRef()), in.ownerRef())
	set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
	set.Spec.Replicas, set.Spec.VolumeClaimTemplates = nil, nil
	return &set
}

func (s *setPlan) create(in Input, v view, manifest *appsv1.StatefulSet, exact *corev1.PodTemplateSpec) {
	if in.Paused && in.Status.Revision == "" {
		s.plan.Wait(in.setRef(), rollout.ReasonPaused, "it is created once the pause ends")
		return
	}
	step := kube.StatefulSetKind.Apply(nil, manifest)
	if step.Verb == plan.Create {
		set := step.After.(*appsv1.StatefulSet)
		set.Spec.Replicas, set.Spec.VolumeClaimTemplates = ptr.To(int32(v.replicas)), in.Desired.Spec.VolumeClaimTemplates
		set.Spec.Template = *cmp.Or(exact, &set.Spec.Template)
		restoreOtherFields(set, storedOtherFields(in.Status))
	}
	s.plan.Add(step.InLane(lane(step.Ref)))
}

func (s *setPlan) update(in Input, v view, manifest *appsv1.StatefulSet, exact *corev1.PodTemplateSpec) {
	live, step := v.set, kube.StatefulSetKind.Apply(v.set, manifest)
	// Apply words the wait for a set that is terminating or another's, or that it cannot record.
	if step.Before != plan.Object(live) {
		s.plan.Add(step)
		s.rejected = true
		return
	}
	if fields := immutableChanges(&live.Spec, &in.Desired.Spec); len(fields) > 0 {
		s.plan.Wait(in.setRef(), ReasonImmutable, "%s cannot change, so no edit is applied: put that back", strings.Join(fields, " and "))
		s.rejected = true
		return
	}
	// An earlier apply may have recorded these fields, and this one would then remove them.
	set := *step.After.(*appsv1.StatefulSet)
	set.Spec.Replicas, set.Spec.VolumeClaimTemplates = live.Spec.Replicas, live.Spec.VolumeClaimTemplates
	set.Spec.PodManagementPolicy, set.Spec.UpdateStrategy = live.Spec.PodManagementPolicy, manifest.Spec.UpdateStrategy
	set.Spec.Template = *cmp.Or(exact, &set.Spec.Template)
	step.After = &set
	if s.rolledBack {
		step = step.Because(rollout.ReasonRolledBack, "restore the pod template of revision %s", in.Status.Progress.GoodRevision)
	}

	s.settled = semantic.Same(live, &set)
	s.current = semantic.Same(live.Spec.Template, set.Spec.Template) && live.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	if in.Paused && !s.settled {
		s.plan.Wait(in.setRef(), rollout.ReasonPaused, "its edit is applied once the pause ends")
		return
	}
	s.plan.Add(step.InLane(lane(step.Ref)))
}

// immutableChanges names what the API server would refuse, and the first
// ordinal, for whose change the controller would remove members unasked.
func immutableChanges(live, desired *appsv1.StatefulSetSpec) (fields []string) {
	policy := func(spec *appsv1.StatefulSetSpec) appsv1.PodManagementPolicyType {
		return cmp.Or(spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	}
	names := func(spec *appsv1.StatefulSetSpec) (names []string) {
		for _, template := range spec.VolumeClaimTemplates {
			names = append(names, template.Name)
		}
		return slices.Sorted(slices.Values(names))
	}
	compare := func(same bool, name, was string) {
		if !same {
			fields = append(fields, name+" (now "+cmp.Or(was, "unset")+")")
		}
	}
	compare(semantic.Same(live.Selector, desired.Selector), "spec.selector", metav1.FormatLabelSelector(live.Selector))
	compare(live.ServiceName == desired.ServiceName, "spec.serviceName", live.ServiceName)
	compare(policy(live) == policy(desired), "spec.podManagementPolicy", string(policy(live)))
	compare(firstOrdinal(live) == firstOrdinal(desired), "spec.ordinals.start", strconv.Itoa(firstOrdinal(live)))
	compare(slices.Equal(names(live), names(desired)), "the names of spec.volumeClaimTemplates", strings.Join(names(live), ", "))
	return fields
}

// recordedIn returns the status with the template that the set has.
func (s setPlan) recordedIn(status Status, v view) Status {
	status.Revision = v.set.Status.UpdateRevision
	if !s.current {
		return status
	}
	// A failure belongs to one desired template, even if the next gives the same revision.
	if status.Progress.Failure != "" && s.hash != status.Template || status.Progress.RolledBack && !s.rolledBack {
		status.Progress = rollout.Progress{GoodRevision: status.Progress.GoodRevision}
	}
	status.Template = s.hash
	return status
}
