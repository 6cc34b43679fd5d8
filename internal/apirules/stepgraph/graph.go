// Package stepgraph works out which workflow steps wait for which, and refuses a
// workflow that could never finish. The step engine and the validation of
// Applications share it.
package stepgraph

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// MaxSteps bounds a workflow, sub-steps included, so that its status stays storable.
const MaxSteps = 1000

// Top is the Parent of a step that is in no group.
const Top = -1

// Step is what the graph needs to know of a step. A list of steps has each group
// just before its sub-steps.
type Step struct {
	Name string
	// Path is where the step was written, for errors.
	Path *field.Path
	// Parent is the index of the step's group, or Top.
	Parent int
	// InOrder says that the step and its siblings run one by one.
	InOrder   bool
	DependsOn []string
	// Inputs holds each input's "from", and Outputs each output's name.
	Inputs, Outputs []string
}

// Edge is one thing that a step waits for: all of these steps must finish, and one
// must succeed. Only a variable with several producers makes more than one.
type Edge []int

// Variable returns the variable that an input reads. It is empty for an input
// from the context or the step's own properties.
func Variable(from string) string {
	if end := strings.IndexAny(from, ".["); end > 0 {
		from = from[:end]
	}
	if Reserved(from) {
		return ""
	}
	return from
}

// Reserved reports whether inputs give this name a meaning of its own.
func Reserved(name string) bool { return name == "context" || name == "parameter" }

type graph struct {
	steps     []Step
	byName    map[string]int
	producers map[string]Edge
	edges     [][]Edge
}

// Edges returns the edges of each step, or everything that is wrong with them.
func Edges(steps []Step) ([][]Edge, field.ErrorList) {
	if len(steps) > MaxSteps {
		return nil, field.ErrorList{field.Forbidden(steps[MaxSteps].Path, fmt.Sprintf("there are %d steps; at most %d are allowed", len(steps), MaxSteps))}
	}
	g := graph{steps: steps, byName: make(map[string]int, len(steps)), producers: map[string]Edge{}, edges: make([][]Edge, len(steps))}
	errs := g.index()
	for i := range steps {
		errs = append(errs, g.link(i)...)
	}
	if len(errs) == 0 {
		errs = g.findCycle()
	}
	return g.edges, errs
}

func (g *graph) index() (errs field.ErrorList) {
	for i, step := range g.steps {
		if _, taken := g.byName[step.Name]; step.Name == "" {
			errs = append(errs, field.Required(step.Path.Child("name"), "give the step a name"))
		} else if taken {
			errs = append(errs, field.Invalid(step.Path.Child("name"), step.Name, "another step or sub-step has this name; each needs its own"))
		} else {
			g.byName[step.Name] = i
		}
		for _, name := range step.Outputs {
			if name == "" || Variable(name) != name {
				errs = append(errs, field.Invalid(step.Path.Child("outputs"), name,
					`an output needs a name that has no "." or "[" and is neither "context" nor "parameter"`))
			} else if !slices.Contains(g.producers[name], i) {
				g.producers[name] = append(g.producers[name], i)
			}
		}
	}
	return errs
}

func (g *graph) link(i int) (errs field.ErrorList) {
	step := g.steps[i]
	for _, name := range step.DependsOn {
		if other, known := g.byName[name]; !known {
			errs = append(errs, field.Invalid(step.Path.Child("dependsOn"), name, "must name a step, or something that a step applies"))
		} else if g.runsLater(other, i) {
			errs = append(errs, field.Invalid(step.Path.Child("dependsOn"), name, "that step comes later; move it up, or use mode DAG"))
		} else {
			g.edges[i] = append(g.edges[i], Edge{other})
		}
	}
	for _, from := range step.Inputs {
		variable := Variable(from)
		if variable == "" && from != "" {
			continue
		}
		all := g.producers[variable]
		usable := slices.DeleteFunc(slices.Clone(all), func(other int) bool { return other == i || g.runsLater(other, i) })
		if len(all) == 0 {
			errs = append(errs, field.Invalid(step.Path.Child("inputs"), from, `"from" must start with the name of an output, "context" or "parameter"`))
		} else if len(usable) == 0 {
			errs = append(errs, field.Invalid(step.Path.Child("inputs"), from,
				fmt.Sprintf("it is an output of %q, which cannot finish first; the step dependsOn whatever produces its inputs", g.steps[all[0]].Name)))
		} else {
			g.edges[i] = append(g.edges[i], usable)
		}
	}
	return errs
}

// runsLater reports whether step-by-step order holds a back until b is finished.
func (g *graph) runsLater(a, b int) bool {
	if g.steps[a].Parent != g.steps[b].Parent {
		a, b = g.outermost(a), g.outermost(b)
	}
	return a > b && g.steps[a].InOrder
}

func (g *graph) outermost(i int) int {
	if parent := g.steps[i].Parent; parent != Top {
		return parent
	}
	return i
}
