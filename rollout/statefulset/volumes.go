package statefulset

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// volumePlan is the growth of the members' claims.
type volumePlan struct {
	plan plan.Plan
	// grown is set if the claims have their size, and only the set's claim templates lack it.
	grown bool
	// remount names the members whose file system grows only in a new pod.
	remount sets.Set[string]
}

func planVolumes(in Input, v view, all members) volumePlan {
	p := volumePlan{remount: sets.New[string]()}
	larger := false
	for _, live := range v.set.Spec.VolumeClaimTemplates {
		i := slices.IndexFunc(in.Desired.Spec.VolumeClaimTemplates, func(t corev1.PersistentVolumeClaim) bool { return t.Name == live.Name })
		if i < 0 {
			continue
		}
		desired := in.Desired.Spec.VolumeClaimTemplates[i]
		if !p.canTake(in, &live, &desired) {
			continue
		}
		size := desired.Spec.Resources.Requests.Storage()
		larger = larger || size.Cmp(*live.Spec.Resources.Requests.Storage()) > 0
		for _, m := range all {
			if claim := v.claims[claimName(live.Name, m.Name)]; claim != nil && claim.DeletionTimestamp == nil && !m.surplus {
				p.grow(in, v, m, claim, *size)
			}
		}
	}
	p.grown = larger && len(p.plan.Waiting) == 0
	return p
}

// canTake reports whether a claim template has changed only as it can. The set is deleted
// to take it, so nothing may have changed that the API server could then refuse.
func (p *volumePlan) canTake(in Input, live, desired *corev1.PersistentVolumeClaim) bool {
	fixed := func(template *corev1.PersistentVolumeClaim) corev1.PersistentVolumeClaimSpec {
		spec := *template.Spec.DeepCopy()
		spec.VolumeMode = cmp.Or(spec.VolumeMode, ptr.To(corev1.PersistentVolumeFilesystem))
		delete(spec.Resources.Requests, corev1.ResourceStorage)
		return spec
	}
	was, is := live.Spec.Resources.Requests.Storage(), desired.Spec.Resources.Requests.Storage()
	switch fields := semantic.Differences("spec", fixed(live), fixed(desired)); {
	case len(fields) > 0:
		p.plan.Wait(in.setRef(), ReasonImmutable, "%s of claim template %s cannot change: put that back", strings.Join(fields, " and "), live.Name)
		return false
	case is.Cmp(*was) < 0:
		p.plan.Wait(in.setRef(), ReasonImmutable, "claim template %s cannot shrink to %s: ask for at least %s", live.Name, is, was)
		return false
	case !semantic.Same(live.Labels, desired.Labels) || !semantic.Same(live.Annotations, desired.Annotations):
		p.plan.Warn(in.setRef(), rollout.ReasonClaimDiffers, "claim template %s takes other labels and annotations only when it next grows, and no existing claim does", live.Name)
	}
	return true
}

func (p *volumePlan) grow(in Input, v view, m member, claim *corev1.PersistentVolumeClaim, size resource.Quantity) {
	input := rollout.ClaimGrowthInput{Claim: claim, Size: size, Classes: v.classes, Now: in.Now}
	spared, until := in.spared(in.RemountAfter)
	if m.runs() && !spared {
		input.Pod, input.RemountAfter = m.Pod, in.RemountAfter
	}
	growth, ref := rollout.PlanClaimGrowth(input), kube.PersistentVolumeClaimKind.RefOf(claim)
	switch {
	case growth.State == rollout.ClaimGrown && growth.Reason != "":
		p.plan.Warn(ref, growth.Reason, "%s", growth.Message)
	case growth.State == rollout.ClaimGrown:
	case growth.Next != nil && in.Paused:
		p.plan.Wait(ref, rollout.ReasonPaused, "it grows once the pause ends")
	default:
		p.plan.Wait(ref, growth.Reason, "%s", growth.Message)
		p.plan.WakeBy(until)
		if growth.Next != nil {
			p.plan.Add(kube.PersistentVolumeClaimKind.Patch(claim, growth.Next).InLane(lane(ref)).Because(growth.Reason, "%s", growth.Message))
		}
	}
	if growth.Remount {
		p.remount.Insert(m.Name)
	}
	p.plan.WakeBy(growth.WakeAt)
}
