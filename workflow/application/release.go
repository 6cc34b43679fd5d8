package application

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	oamv1alpha1 "github.com/kubeplan/kubeplan/types/oam/v1alpha1"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// release is the content of a revision, ready for use.
type release struct {
	oam.Revision
	object *oam.ApplicationRevision
	// spec has the steps of a referenced Workflow as its own.
	spec        oam.ApplicationSpec
	policies    []policy
	definitions render.Definitions
	// index finds a component of the spec by name.
	index map[string]int
	// componentRevisions names each component's revision.
	componentRevisions map[string]string
}

func openRelease(frozen *oam.ApplicationRevisionSpec) (*release, error) {
	spec, err := inlineWorkflow(frozen)
	if err != nil {
		return nil, err
	}
	r := &release{spec: spec, index: make(map[string]int, len(spec.Components)), definitions: render.Definitions{
		Components: frozen.ComponentDefinitions, Workloads: frozen.WorkloadDefinitions,
		Traits: frozen.TraitDefinitions, Scopes: frozen.ScopeDefinitions, Policies: frozen.PolicyDefinitions, Steps: frozen.WorkflowStepDefinitions,
	}}
	for i, component := range spec.Components {
		r.index[component.Name] = i
	}
	written := spec.NamedPolicies()
	for _, name := range slices.Sorted(maps.Keys(frozen.Policies)) {
		// KubeVela freezes the Application's own policies here too.
		if slices.ContainsFunc(written, func(own oam.AppPolicy) bool { return own.Name == name }) {
			continue
		}
		var shared oamv1alpha1.Policy
		if _, err := decode(frozen.Policies[name], &shared); err != nil {
			return nil, fmt.Errorf("policy %s: %w", name, err)
		}
		written = append(written, oam.AppPolicy{Name: name, Type: shared.Type, Properties: shared.Properties})
	}
	for _, each := range written {
		parsed, err := parsePolicy(each)
		if err != nil {
			return nil, fmt.Errorf("policy %s: properties: %w", each.Name, err)
		}
		r.policies = append(r.policies, parsed)
	}
	return r, nil
}

func workflowRef(spec *oam.ApplicationSpec) string {
	if spec.Workflow == nil {
		return ""
	}
	return spec.Workflow.Ref
}

func inlineWorkflow(frozen *oam.ApplicationRevisionSpec) (oam.ApplicationSpec, error) {
	spec := frozen.Application.Spec
	if workflowRef(&spec) == "" {
		return spec, nil
	}
	var shared oamv1alpha1.Workflow
	if _, err := decode(frozen.Workflow, &shared); err != nil {
		return spec, fmt.Errorf("workflow %s: %w", spec.Workflow.Ref, err)
	}
	var mode oam.WorkflowExecuteMode
	for _, given := range []*oam.WorkflowExecuteMode{spec.Workflow.Mode, shared.Mode} {
		if given != nil {
			mode.Steps, mode.SubSteps = cmp.Or(mode.Steps, given.Steps), cmp.Or(mode.SubSteps, given.SubSteps)
		}
	}
	spec.Workflow = &oam.Workflow{Steps: shared.Steps, Mode: &mode}
	return spec, nil
}

// everyStep yields the steps and sub-steps of a workflow, which may be nil.
func everyStep(workflow *oam.Workflow) iter.Seq[oam.WorkflowStepBase] {
	return func(yield func(oam.WorkflowStepBase) bool) {
		if workflow == nil {
			return
		}
		for _, step := range workflow.Steps {
			if !yield(step.WorkflowStepBase) {
				return
			}
			for _, sub := range step.SubSteps {
				if !yield(sub) {
					return
				}
			}
		}
	}
}

func (r *release) policyNamed(name string) (policy, bool) {
	i := slices.IndexFunc(r.policies, func(p policy) bool { return p.Name == name })
	if i < 0 {
		return policy{}, false
	}
	return r.policies[i], true
}

// mentioned returns the spec's components, and then what each override says of
// one. Those of the second sort may lack a name or a type.
func (r *release) mentioned() ([]oam.ApplicationComponent, error) {
	overrides := settingsOf[override](r.policies)
	for _, binding := range settingsOf[envBinding](r.policies) {
		for _, env := range binding.Envs {
			overrides = append(overrides, env.override())
		}
	}
	components := slices.Clone(r.spec.Components)
	for _, override := range overrides {
		for _, patch := range override.Components {
			var base oam.ApplicationComponent
			if patch.namesOne() {
				base.Name = patch.Name
			} else if patch.Name == "" {
				// The type only picks components, and needs no definition.
				patch.Type = ""
			}
			component, err := patch.applyTo(base)
			if err != nil {
				return nil, err
			}
			components = append(components, component)
		}
	}
	return components, nil
}

func (r *release) customPolicies() (custom []oam.AppPolicy) {
	for _, policy := range r.policies {
		if policy.settings == nil {
			custom = append(custom, policy.AppPolicy)
		}
	}
	return custom
}

func (r *release) collects(test func(*garbageCollect) bool) bool {
	return slices.ContainsFunc(settingsOf[garbageCollect](r.policies), test)
}
