package application

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// round is one look at several components, at one placement after another.
type round struct {
	deployer *deployer
	delivery
	call workflow.StepInput
	// result is the most severe so far.
	result workflow.StepResult
	// outputs holds the components' outputs. Of several placements, the last wins.
	outputs map[string]any
	// unhealthy is the first reason why a component is not healthy.
	unhealthy string
}

// deliverAll applies components at each placement, honouring the edges among them.
func (d *deployer) deliverAll(how delivery, call workflow.StepInput, components []oam.ApplicationComponent, placements ...placement) (*round, error) {
	r := &round{deployer: d, delivery: how, call: call, outputs: map[string]any{}}
	// The step owes a value for every output that it might have produced.
	for _, component := range d.release.spec.Components {
		for _, output := range component.Outputs {
			r.outputs[output.Name] = call.Variables[output.Name]
		}
	}
	r.result = workflow.Succeed(r.outputs)
	ordered, needs := inDependencyOrder(components, how.roll == nil)
	for _, at := range placements {
		if err := r.deliverAt(at, ordered, needs); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// inDependencyOrder keeps spec order where the edges allow it. needs holds the
// edges that stay among these components.
func inDependencyOrder(components []oam.ApplicationComponent, withDependsOn bool) (ordered []oam.ApplicationComponent, needs map[string][]string) {
	byName := make(map[string]oam.ApplicationComponent, len(components))
	for _, component := range components {
		byName[component.Name] = component
	}
	needs = make(map[string][]string, len(components))
	var visit func(oam.ApplicationComponent)
	visit = func(component oam.ApplicationComponent) {
		if _, visited := needs[component.Name]; visited {
			return
		}
		names := producersFor(component, components)
		if withDependsOn {
			names = append(names, component.DependsOn...)
		}
		needs[component.Name] = slices.DeleteFunc(names, func(name string) bool { return byName[name].Name == "" })
		for _, name := range needs[component.Name] {
			visit(byName[name])
		}
		ordered = append(ordered, component)
	}
	for _, component := range components {
		visit(component)
	}
	return ordered, needs
}

func (r *round) deliverAt(at placement, components []oam.ApplicationComponent, needs map[string][]string) error {
	variables, healthy := map[string]any{}, sets.New[string]()
	maps.Copy(variables, r.call.Variables)
	awaited := map[string]workflow.StepResult{}
	for _, component := range components {
		if i := slices.IndexFunc(needs[component.Name], func(name string) bool { return !healthy.Has(name) }); i >= 0 {
			awaited[component.Name] = awaited[needs[component.Name][i]]
			r.include(awaited[component.Name])
			continue
		}
		s, err := r.deliverOne(component, at, variables)
		if err != nil {
			return err
		}
		if s.healthy() {
			healthy.Insert(component.Name)
			continue
		}
		awaited[component.Name] = s.StepResult
		r.unhealthy = cmp.Or(r.unhealthy, s.Message)
		if !r.atOnce || !s.applied || len(component.Outputs) > 0 && r.roll == nil {
			r.include(s.StepResult)
		}
		if r.inOrder || severityOf(s.StepResult) == severityFinal {
			break
		}
	}
	return nil
}

func (r *round) deliverOne(component oam.ApplicationComponent, at placement, variables map[string]any) (componentResult, error) {
	component, err := withInputs(component, component.Inputs, func(from string) (any, error) {
		return r.read(component, variables, from)
	})
	if err != nil {
		return componentResult{StepResult: workflow.Fail(workflow.ReasonInput, "%v", err)}, nil
	}
	s, err := r.deployer.deliverReplicas(r.delivery, component, at)
	if err != nil || !s.healthy() || len(component.Outputs) == 0 {
		return s, err
	}
	// It has rendered, so its properties are a map.
	properties, _ := treeOf(component.Properties)
	scope := mergeMaps(nil, map[string]any{"context": r.call.Context, "parameter": properties})
	maps.Copy(scope, s.Values)
	for _, output := range component.Outputs {
		value, err := r.deployer.evaluator.Evaluate(output.ValueFrom, scope)
		if err != nil {
			return componentResult{StepResult: workflow.Fail(workflow.ReasonOutput, "component %s: output %s: %v", component.Name, output.Name, err)}, nil
		}
		variables[output.Name], r.outputs[output.Name] = value, value
	}
	return s, nil
}

func (r *round) read(component oam.ApplicationComponent, variables map[string]any, from string) (any, error) {
	properties, _ := treeOf(component.Properties)
	sources := map[string]any{"context": r.call.Context, "parameter": properties}
	if name := stepgraph.Variable(from); name != "" {
		sources[name] = variables[name]
	}
	return tree.Lookup(sources, from)
}

// severity orders the results of a step's components. The step takes the most severe.
type severity int

const (
	severityNone severity = iota
	severityWait
	severityOutOfReach
	severityRetry
	severityFinal
)

func severityOf(result workflow.StepResult) severity {
	switch {
	case result.Phase == workflow.PhaseSucceeded:
		return severityNone
	case result.Reason == plan.ReasonOutOfReach:
		return severityOutOfReach
	case result.Phase != workflow.PhaseFailed:
		return severityWait
	case result.Reason == workflow.ReasonExecute:
		return severityRetry
	}
	return severityFinal
}

func (r *round) include(result workflow.StepResult) {
	if severityOf(result) > severityOf(r.result) {
		r.result = result
	}
}

// withInputs returns the component with the values of the inputs in their places.
func withInputs(component oam.ApplicationComponent, inputs oam.StepInputs, read func(from string) (any, error)) (oam.ApplicationComponent, error) {
	if !slices.ContainsFunc(inputs, func(input oam.InputItem) bool { return input.ParameterKey != "" }) {
		return component, nil
	}
	type settable struct {
		Properties map[string]any         `json:"properties"`
		Traits     []oam.ApplicationTrait `json:"traits"`
	}
	fail := func(err error) (oam.ApplicationComponent, error) {
		return component, fmt.Errorf("component %s: %w", component.Name, err)
	}
	var fields map[string]any
	if _, err := decode(map[string]any{"properties": component.Properties, "traits": component.Traits}, &fields); err != nil {
		return fail(err)
	}
	for _, input := range inputs {
		var err error
		fields, err = withInput(fields, input, read)
		if err != nil {
			return fail(err)
		}
	}
	var changed settable
	_, err := decode(fields, &changed)
	if err == nil {
		component.Traits = changed.Traits
		component.Properties, err = rawOf(mergeMaps(nil, changed.Properties))
	}
	if err != nil {
		return fail(fmt.Errorf("with its inputs, %w", err))
	}
	return component, nil
}

func withInput(fields map[string]any, input oam.InputItem, read func(from string) (any, error)) (map[string]any, error) {
	if input.ParameterKey == "" {
		return fields, nil
	}
	value, err := read(input.From)
	if err != nil {
		return nil, fmt.Errorf("input from %q: %w", input.From, err)
	}
	path, err := tree.ParsePath(input.ParameterKey)
	if err == nil {
		if first := path[0].Key; first != "properties" && first != "traits" {
			path = append(tree.Path{{Key: "properties"}}, path...)
		}
		fields, err = path.With(fields, value)
	}
	if err != nil {
		return nil, fmt.Errorf("parameterKey %q: %w", input.ParameterKey, err)
	}
	return fields, nil
}
