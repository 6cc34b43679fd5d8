package plantest

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

// unlessPropagated keeps a stand-in off objects that have a Karmada binding. Those
// are templates: they run in member clusters, and their status comes from there.
type unlessPropagated struct {
	plan.Planner
}

func (u unlessPropagated) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	p, err := u.Planner.Plan(ctx, r, req)
	if err != nil {
		return p, err
	}
	steps := p.Steps
	p.Steps = nil
	for _, step := range steps {
		subject := step.Ref
		if step.Verb == plan.Create {
			subject = req.Ref
		}
		if bound, err := hasBinding(ctx, r, subject); err != nil {
			return p, err
		} else if !bound {
			p.Steps = append(p.Steps, step)
		}
	}
	return p, nil
}

// hasBinding looks under the name that each of Karmada's two APIs gives a namespaced object's
// binding. Only then does it search the namespace, for one that was written by hand.
func hasBinding(ctx context.Context, r plan.Reader, ref plan.Ref) (bool, error) {
	if ref.Namespace == "" {
		return false, nil
	}
	name := func(parts ...string) string {
		return strings.ReplaceAll(strings.ToLower(strings.Join(parts, "-")), ":", ".")
	}
	today := schema.FromAPIVersionAndKind("work.karmada.io/v1alpha2", "ResourceBinding")
	legacy := schema.FromAPIVersionAndKind("propagationstrategy.karmada.io/v1alpha1", "PropagationBinding")
	for _, q := range []plan.Query{
		{GVK: today, Name: name(ref.Name, ref.GVK.Kind)}, {GVK: legacy, Name: name(ref.Namespace, ref.GVK.Kind, ref.Name)}, {GVK: today}, {GVK: legacy},
	} {
		kind := plan.Unstructured(q.GVK)
		q.Namespace, q.Where = ref.Namespace, kind.Where(func(binding *unstructured.Unstructured) bool {
			resource := tree.MapAt(binding.Object, "spec", "resource")
			return resource["name"] == ref.Name && resource["kind"] == ref.GVK.Kind
		})
		if bindings, err := kind.List(ctx, r, q); err != nil || len(bindings) > 0 {
			return len(bindings) > 0, err
		}
	}
	return false, nil
}
