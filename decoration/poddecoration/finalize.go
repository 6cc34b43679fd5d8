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

// user is a pod or an instance ID that has a revision of the decoration.
type user struct {
	name, revision string
}

// usersOf lists the pods of CollaSets and the instance IDs that have the decoration.
func usersOf(ctx context.Context, r plan.Reader, d *kusion.PodDecoration, fresh bool) (users []user, err error) {
	// An entry is written before its pod, so in this order none slips through.
	contexts, err := kusion.ResourceContextKind.List(ctx, r, plan.Query{Namespace: d.Namespace, Fresh: fresh})
	if err != nil {
		return nil, err
	}
	label := podrecord.DecorationLabel(d.Name)
	// A name too long for a label is on no pod.
	if labelled, invalid := labels.Parse(label); invalid == nil {
		pods, err := kube.PodKind.List(ctx, r, plan.Query{Namespace: d.Namespace, Labels: labelled, Fresh: fresh})
		if err != nil {
			return nil, err
		}
		for _, pod := range pods {
			if match.ControlledBy(pod, kusion.CollaSetKind.GVK) {
				users = append(users, user{"pod " + pod.Name, pod.Labels[label]})
			}
		}
	}
	view := decorate.Open(ctx, r, decorate.Options{Namespace: d.Namespace})
	for _, context := range contexts {
		for _, entry := range context.Spec.Contexts {
			if revision := view.Marks(entry.Data[decorate.KeyDecorations]).Get(d.Name); revision != "" {
				users = append(users, user{fmt.Sprintf("the entry of ID %d in ResourceContext %s", entry.ID, context.Name), revision})
			}
		}
	}
	return users, nil
}

// finalize lets a deleted decoration go once the CollaSets have taken it off.
func finalize(ctx context.Context, r plan.Reader, stored *kusion.PodDecoration) (p plan.Plan, err error) {
	step, needed := kusion.PodDecorationKind.RemoveFinalizer(stored, kusion.ProtectFinalizer)
	if !needed {
		return p, nil
	}
	for _, fresh := range []bool{false, true} {
		users, err := usersOf(ctx, r, stored, fresh)
		if err != nil {
			return p, err
		}
		if len(users) > 0 {
			names := make([]string, len(users))
			for i, user := range users {
				names[i] = user.name
			}
			p.Wait(kusion.PodDecorationKind.RefOf(stored), ReasonInUse, "it is deleted once CollaSets have taken it off %s", brief.List(names))
			return p, nil
		}
	}
	p.Add(step.Because(plan.ReasonFinalizerRemoved, "no pod has it any more"))
	return p, nil
}
