package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
)

// Validate lists everything for which [Advance] would refuse the workflow: names
// that are missing, repeated or dangling, cycles, unknown types, and expressions
// that do not parse. It calls no step type, and looks at neither Status nor Now.
// The errors' paths start at root, which may be nil.
func Validate(in AdvanceInput, root *field.Path) field.ErrorList {
	_, errs := layOut(in, root)
	return errs
}

// node is a step or sub-step in a run.
type node struct {
	*Step
	parent   *node
	siblings *sequence
	// children is nil unless the step is a group.
	children *sequence
	// edges index the run's nodes.
	edges []stepgraph.Edge

	entry Entry
	// called says that the step has had its turn in this pass.
	called bool
	// sound caches the answer of [layout.sound].
	sound *bool
}

// sequence is the steps of a workflow or of a group.
type sequence struct {
	mode  Mode
	nodes []*node
}

// layout is a valid workflow.
type layout struct {
	top *sequence
	// nodes has each group just before its sub-steps.
	nodes []*node
}

type layoutBuilder struct {
	layout
	in    AdvanceInput
	graph []stepgraph.Step
	errs  field.ErrorList
}

func layOut(in AdvanceInput, root *field.Path) (layout, field.ErrorList) {
	b := layoutBuilder{in: in, graph: make([]stepgraph.Step, 0, len(in.Steps))}
	b.errs = append(checkMode(root.Child("mode"), in.Mode), checkMode(root.Child("subStepMode"), in.SubStepMode)...)
	b.top = b.add(in.Steps, root.Child("steps"), cmp.Or(in.Mode, StepByStep), stepgraph.Top)
	edges, errs := stepgraph.Edges(b.graph)
	for i := range edges {
		b.nodes[i].edges = edges[i]
	}
	return b.layout, append(b.errs, errs...)
}

func (b *layoutBuilder) add(steps []Step, path *field.Path, mode Mode, parent int) *sequence {
	siblings := &sequence{mode: mode}
	for i := range steps {
		step, at := &steps[i], path.Index(i)
		n := &node{Step: step, siblings: siblings}
		siblings.nodes, b.nodes = append(siblings.nodes, n), append(b.nodes, n)
		b.graph = append(b.graph, graphStep(step, at, mode, parent))
		b.errs = append(b.errs, b.checkStep(step, at)...)
		if parent != stepgraph.Top {
			n.parent = b.nodes[parent]
		}
		switch {
		case step.Type == TypeGroup && n.parent != nil:
			b.errs = append(b.errs, field.Forbidden(at.Child("type"), "a group cannot hold a group"))
		case step.Type == TypeGroup:
			n.children = b.add(step.SubSteps, at.Child("subSteps"), cmp.Or(step.Mode, b.in.SubStepMode, DAG), len(b.nodes)-1)
		case len(step.SubSteps) > 0:
			b.errs = append(b.errs, field.Forbidden(at.Child("subSteps"), "only a step of type "+TypeGroup+" has sub-steps"))
		}
	}
	return siblings
}

func graphStep(step *Step, path *field.Path, mode Mode, parent int) stepgraph.Step {
	linked := stepgraph.Step{Name: step.Name, Path: path, Parent: parent, InOrder: mode == StepByStep, DependsOn: step.DependsOn}
	for _, input := range step.Inputs {
		linked.Inputs = append(linked.Inputs, input.From)
	}
	for _, output := range step.Outputs {
		linked.Outputs = append(linked.Outputs, output.Name)
	}
	return linked
}

func (b *layoutBuilder) checkStep(step *Step, path *field.Path) field.ErrorList {
	errs := checkMode(path.Child("mode"), step.Mode)
	if step.Type != TypeGroup && step.Type != TypeSuspend && b.in.Types[step.Type] == nil {
		errs = append(errs, field.NotSupported(path.Child("type"), step.Type, append(slices.Sorted(maps.Keys(b.in.Types)), TypeGroup, TypeSuspend)))
	}
	if step.Timeout < 0 {
		errs = append(errs, field.Invalid(path.Child("timeout"), step.Timeout.String(), "must not be negative"))
	}
	if step.Retry != (RetryPolicy{}) {
		errs = append(errs, check.NotNegative(path.Child("retry", "limit"), step.Retry.Limit)...)
		errs = append(errs, check.NotNegative(path.Child("retry", "interval"), &step.Retry.Interval)...)
	}
	if step.Type == TypeSuspend {
		if _, err := pauseOf(step.Properties); err != nil {
			errs = append(errs, field.Invalid(path.Child("properties", "duration"), field.OmitValueType{}, err.Error()))
		}
	}
	if step.If != "" && step.If != Always {
		errs = append(errs, b.checkExpression(path.Child("if"), step.If)...)
	}
	for i, output := range step.Outputs {
		if output.ValueFrom != "" {
			errs = append(errs, b.checkExpression(path.Child("outputs").Index(i).Child("valueFrom"), output.ValueFrom)...)
		}
	}
	return errs
}

func (b *layoutBuilder) checkExpression(path *field.Path, expression string) field.ErrorList {
	if err := b.in.evaluator().CheckExpression(expression); err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return nil
}

func checkMode(path *field.Path, mode Mode) field.ErrorList {
	return check.OneOf(path, mode, DAG, StepByStep)
}

// pauseOf returns the duration of a suspend step, or zero if it has none.
func pauseOf(properties map[string]any) (time.Duration, error) {
	value := properties["duration"]
	if value == nil {
		return 0, nil
	}
	text, _ := value.(string)
	pause, err := time.ParseDuration(text)
	if err != nil || pause <= 0 {
		return 0, fmt.Errorf(`%#v is not a positive duration such as "90s"`, value)
	}
	return pause, nil
}
