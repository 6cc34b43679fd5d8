package workflow

import (
	"errors"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Evaluator is the language of [Step.If] and [Output.ValueFrom]. Package cue has
// one; [Paths] is the default.
type Evaluator interface {
	// CheckExpression reports an expression that does not parse.
	CheckExpression(expression string) error
	// Evaluate returns the concrete value of an expression, in which each key of
	// scope is a name. Both are JSON trees, and scope is read-only.
	Evaluate(expression string, scope map[string]any) (any, error)
}

// Paths is the [Evaluator] of two kinds of expression: a path, such as
// status["db"].failed or job.status.succeeded, and "true" or "false". A "!" in
// front negates a boolean.
type Paths struct{}

var (
	// pathSyntax is the part of the paths' syntax that means the same in CUE.
	pathSyntax  = regexp.MustCompile(`^!?[\pL$][\pL\d_$]*(\.[\pL$][\pL\d_$]*|\[\d+\]|\["[^"\\]*"\])*$`)
	errNotAPath = errors.New(`without CUE only a path is supported, such as status["db"].failed or !parameter.dryRun`)
)

// CheckExpression implements [Evaluator].
func (Paths) CheckExpression(expression string) error {
	if !pathSyntax.MatchString(strings.TrimSpace(expression)) {
		return errNotAPath
	}
	return nil
}

// Evaluate implements [Evaluator].
func (p Paths) Evaluate(expression string, scope map[string]any) (any, error) {
	if err := p.CheckExpression(expression); err != nil {
		return nil, err
	}
	path, negated := strings.CutPrefix(strings.TrimSpace(expression), "!")
	if path == "true" || path == "false" {
		return (path == "true") != negated, nil
	}
	value, err := tree.Lookup(scope, path)
	if err != nil || !negated {
		return value, err
	}
	truth, ok := value.(bool)
	if !ok {
		return nil, errors.New(`"!" needs a boolean`)
	}
	return !truth, nil
}

// asTree returns the JSON tree of values that may hold any Go type, as it will be
// read back from a status.
func asTree(values map[string]any) (map[string]any, error) {
	fields := map[string]any{}
	if len(values) == 0 {
		return fields, nil
	}
	data, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	return fields, json.Unmarshal(data, &fields)
}
