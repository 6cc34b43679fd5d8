package poddecoration

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// usersOf names the pods of CollaSets and the instance IDs that have the decoration, and their revisions of it.
func usersOf(ctx context.Context, r plan.Reader, d *kusion.PodDecoration, fresh bool) (users, revisions []string, err error) {
	// An entry is written before its pod, so in this order none slips through.
	contexts, err := kusion.ResourceContextKind.List(ctx, r, plan.Query{Namespace: d.Namespace, Fresh: fresh})
	if err != nil {
		return nil, nil, err
	}
	label := podrecord.DecorationLabel(d.Name)
	// A name too long for a label is on no pod.
	if labelled, invalid := labels.Parse(label); invalid == nil {
		pods, err := kube.PodKind.List(ctx, r, plan.Query{Namespace: d.Namespace, Labels: labelled, Fresh: fresh})
		if err != nil {
			return nil, nil, err
		}
		for _, pod := range pods {
			if match.ControlledBy(pod, kusion.CollaSetKind.GVK) {
				users = append(users, "pod "+pod.Name)
				revisions = append(revisions, pod.Labels[label])
			}
		}
	}
	view := decorate.Open(ctx, r, decorate.Options{Namespace: d.Namespace})
	for _, context := range contexts {
		for _, entry := range context.Spec.Contexts {
			if revision := view.Marks(entry.Data[decorate.KeyDecorations]).Get(d.Name); revision != "" {
				users = append(users, fmt.Sprintf("the entry of ID %d in ResourceContext %s", entry.ID, context.Name))
				revisions = append(revisions, revision)
			}
		}
	}
	return users, revisions, nil
}

// finalize lets a deleted decoration go once the CollaSets have taken it off.
func finalize(ctx context.Context, r plan.Reader, stored *kusion.PodDecoration) (p plan.Plan, err error) {
	step, needed := kusion.PodDecorationKind.RemoveFinalizer(stored, kusion.ProtectFinalizer)
	if !needed {
		return p, nil
	}
	for _, fresh := range []bool{false, true} {
		users, _, err := usersOf(ctx, r, stored, fresh)
		if err != nil {
			return p, err
		}
		if len(users) > 0 {
			p.Wait(kusion.PodDecorationKind.RefOf(stored), ReasonInUse, "it is deleted once CollaSets have taken it off %s", brief.List(users))
			return p, nil
		}
	}
	p.Add(step.Because(plan.ReasonFinalizerRemoved, "no pod has it any more"))
	return p, nil
}
