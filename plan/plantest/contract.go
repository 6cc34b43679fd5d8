package plantest

import (
	"fmt"
	"path"
	"slices"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

// mayRead refuses what the RBAC rules that come from the planner's Info would. Those
// say nothing of member clusters.
func (p planner) mayRead(q plan.Query) error {
	named := func(kind plan.KindInfo) bool { return kind.GVK.GroupKind() == q.GVK.GroupKind() }
	if p.standIn || p.info.AnyKind || q.Cluster != "" || slices.ContainsFunc(p.info.For, named) || slices.ContainsFunc(p.info.Reads, named) {
		return nil
	}
	return fmt.Errorf("the planner would have no right to; add %s to its Info.Reads", q.GVK.Kind)
}

// mayWrite is mayRead for a step.
func (p planner) mayWrite(step plan.Step) error {
	allows := func(access plan.Access) bool {
		return access.Kind.GVK.GroupKind() == step.Ref.GVK.GroupKind() && access.Subresource == step.Subresource && slices.Contains(access.Verbs, step.Verb)
	}
	if p.standIn || p.info.AnyKind || step.Ref.Cluster != "" || pass.IsOutside(step) || slices.ContainsFunc(p.info.Writes, allows) {
		return nil
	}
	if step.Subresource != "" {
		return fmt.Errorf("the planner would have no right to; add Allow(plan.Patch).On(%q) for %s to its Info.Writes", step.Subresource, step.Ref.GVK.Kind)
	}
	return fmt.Errorf("the planner would have no right to; allow %s on %s in its Info.Writes", step.Verb, step.Ref.GVK.Kind)
}

// sharedObjects holds the shared objects that a planner was given, each with a copy.
type sharedObjects map[plan.Object]plan.Object

func (s sharedObjects) add(objects []plan.Object) {
	for _, obj := range objects {
		if s[obj] == nil {
			s[obj] = obj.DeepCopyObject().(plan.Object)
		}
	}
}

// check finds an object that the planner changed. In a controller it would have
// changed the cache, and not the cluster.
func (s sharedObjects) check(planner string) error {
	var changed []string
	for obj, original := range s {
		if !semantic.Same(obj, original) {
			changed = append(changed, fmt.Sprintf("%T %s", original, path.Join(original.GetNamespace(), original.GetName())))
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return fmt.Errorf("%s changed the %s that it read, which is shared; change a DeepCopy", planner, slices.Min(changed))
}
