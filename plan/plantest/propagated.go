package plantest

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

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

// hasBinding looks under the name that each of Karmada's two APIs gives a namespaced object's binding.
func hasBinding(ctx context.Context, r plan.Reader, ref plan.Ref) (bool, error) {
	name := func(parts ...string) string {
		return strings.ReplaceAll(strings.ToLower(strings.Join(parts, "-")), ":", ".")
	}
	for _, q := range []plan.Query{
		{GVK: schema.FromAPIVersionAndKind("work.karmada.io/v1alpha2", "ResourceBinding"), Namespace: ref.Namespace, Name: name(ref.Name, ref.GVK.Kind)},
		{GVK: schema.FromAPIVersionAndKind("propagationstrategy.karmada.io/v1alpha1", "PropagationBinding"), Name: name(ref.Namespace, ref.GVK.Kind, ref.Name)},
	} {
		bindings, err := plan.Unstructured(q.GVK).List(ctx, r, q)
		if err != nil {
			return false, err
		}
		for _, binding := range bindings {
			if bound, _, _ := unstructured.NestedString(binding.Object, "spec", "resource", "name"); bound == ref.Name {
				return true, nil
			}
		}
	}
	return false, nil
}
