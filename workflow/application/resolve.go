package application

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oamv1alpha1 "github.com/kubeplan/kubeplan/types/oam/v1alpha1"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// freezeSources gathers the spec with the Workflow and the Policy objects that it names.
func freezeSources(v *view) (*oam.ApplicationRevisionSpec, *obstacle, error) {
	frozen := &oam.ApplicationRevisionSpec{Application: oam.Application{
		TypeMeta:   metav1.TypeMeta{APIVersion: oam.GroupVersion.String(), Kind: oam.ApplicationKind.GVK.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: v.app.Name, Namespace: v.app.Namespace},
		Spec:       v.app.Spec,
	}}
	frozen.Application.Spec.RolloutPlan = nil
	if version := publishVersion(v.app); version != "" {
		frozen.Application.Annotations = map[string]string{oam.PublishVersionAnnotation: version}
	}
	if name := workflowRef(&v.app.Spec); name != "" {
		shared, found, err := oamv1alpha1.WorkflowKind.Get(v.ctx, v.reader, v.app.Namespace, name)
		if ref := oamv1alpha1.WorkflowKind.Ref(v.app.Namespace, name); err != nil || !found {
			return nil, obstruct(ReasonUnresolved, ref, "spec.workflow.ref waits for %s to be created", ref), err
		}
		frozen.Workflow, err = rawOf(oamv1alpha1.Workflow{
			TypeMeta: sharedKind("Workflow"), ObjectMeta: metav1.ObjectMeta{Name: name}, Mode: shared.Mode, Steps: shared.Steps,
		})
		if err != nil {
			return nil, nil, err
		}
	}
	blocked, err := freezePolicies(v, frozen)
	return frozen, blocked, err
}

func sharedKind(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: oamv1alpha1.GroupVersion.String(), Kind: kind}
}

func freezePolicies(v *view, frozen *oam.ApplicationRevisionSpec) (*obstacle, error) {
	spec, err := inlineWorkflow(frozen)
	if err != nil {
		return nil, err
	}
	own := spec.NamedPolicies()
	for step := range everyStep(spec.Workflow) {
		for _, name := range policiesNamedBy(step) {
			if slices.ContainsFunc(own, func(policy oam.AppPolicy) bool { return policy.Name == name }) {
				continue
			}
			shared, found, err := oamv1alpha1.PolicyKind.Get(v.ctx, v.reader, v.app.Namespace, name)
			if ref := oamv1alpha1.PolicyKind.Ref(v.app.Namespace, name); err != nil || !found {
				return obstruct(ReasonUnresolved, ref, "step %s names policy %q; add it to spec.policies, or create %s", step.Name, name, ref), err
			}
			raw, err := rawOf(oamv1alpha1.Policy{
				TypeMeta: sharedKind("Policy"), ObjectMeta: metav1.ObjectMeta{Name: name}, Type: shared.Type, Properties: shared.Properties,
			})
			if err != nil {
				return nil, err
			}
			if frozen.Policies == nil {
				frozen.Policies = map[string]runtime.RawExtension{}
			}
			frozen.Policies[name] = *raw
		}
	}
	return nil, nil
}

// policiesNamedBy is empty for properties that do not decode; the step reports those when it runs.
func policiesNamedBy(step oam.WorkflowStepBase) []string {
	var deploy deployProperties
	var toEnv envProperties
	switch step.Type {
	case oam.StepDeploy:
		if _, err := decode(step.Properties, &deploy); err == nil {
			return deploy.Policies
		}
	case oam.StepDeployToEnv:
		if _, err := decode(step.Properties, &toEnv); err == nil && toEnv.Policy != "" {
			return []string{toEnv.Policy}
		}
	}
	return nil
}

// open parses what is frozen, and makes sure that this planner can run it.
func (p Planner) open(v *view, frozen *oam.ApplicationRevisionSpec) (*release, *obstacle) {
	r, err := openRelease(frozen)
	if err != nil {
		return nil, obstruct(plan.ReasonInvalid, plan.Ref{}, "%v", err)
	}
	if name := workflowRef(&frozen.Application.Spec); name != "" {
		if errs := p.Validate(&oam.Application{Spec: r.spec}, nil); len(errs) > 0 {
			ref := oamv1alpha1.WorkflowKind.Ref(v.app.Namespace, name)
			return nil, obstruct(plan.ReasonInvalid, ref, "with the steps of %s: %v", ref, errs.ToAggregate())
		}
	}
	if p.CUE == nil {
		if errs := checkExpressions(&r.spec, p.evaluator()); len(errs) > 0 {
			return nil, obstruct(plan.ReasonUnsupported, plan.Ref{}, "%v", errs.ToAggregate())
		}
	}
	return r, nil
}

// freezeDefinitions adds the definitions as they are now.
func (p Planner) freezeDefinitions(v *view, frozen *oam.ApplicationRevisionSpec, r *release) (*obstacle, error) {
	components, err := r.mentioned()
	if err != nil {
		return nil, err
	}
	var policyTypes []string
	for _, policy := range r.customPolicies() {
		policyTypes = append(policyTypes, policy.Type)
	}
	var stepTypes []string
	for _, step := range p.templatedSteps(r) {
		stepTypes = append(stepTypes, step.Type)
	}
	resolved, err := render.Resolver{SystemNamespace: p.SystemNamespace}.Resolve(v.ctx, v.reader,
		render.ResolveInput{Namespace: v.app.Namespace, Components: components, PolicyTypes: policyTypes, StepTypes: stepTypes})
	if err != nil {
		return nil, err
	}
	found, missing := resolved.Definitions, resolved.Missing
	if len(missing) > 0 {
		messages := make([]string, len(missing))
		for i, each := range missing {
			messages[i] = each.Message
		}
		return obstruct(ReasonUnresolved, missing[0].Ref, "%s", brief.List(messages)), nil
	}
	r.definitions = found
	frozen.ComponentDefinitions, frozen.WorkloadDefinitions = found.Components, found.Workloads
	frozen.TraitDefinitions, frozen.ScopeDefinitions, frozen.PolicyDefinitions = found.Traits, found.Scopes, found.Policies
	frozen.WorkflowStepDefinitions = found.Steps
	return p.checkTemplates(r), nil
}
