package application

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	// annotationPastLimit, on an ApplicationRevision, is a JSON map from the hash of each
	// input with which CUE went past its time or memory to what was said of that.
	annotationPastLimit = "kubeplan.io/past-limit"
	// maxPastLimit bounds the record, and the time that one revision can waste.
	maxPastLimit = 20
)

// limitedCUE is an [Evaluator] for one pass. It runs nothing that is on record as
// past a limit, and nothing more once the pass is sure to be dropped.
type limitedCUE struct {
	Evaluator
	revision *oam.ApplicationRevision
	record   map[string]string
	// added says that the record has grown. It must be stored before anything else is done.
	added bool
	// unavailable is the error of an evaluator that could not run.
	unavailable error
	// refusal is the error of the last input that was past a limit.
	refusal error
}

// use reads the record of the revision whose templates will be run.
func (l *limitedCUE) use(revision *oam.ApplicationRevision) {
	l.revision = revision
	if text := revision.Annotations[annotationPastLimit]; text != "" {
		_ = json.Unmarshal([]byte(text), &l.record) // One that cannot be read is made again.
	}
}

func (l *limitedCUE) CheckExpression(expression string) error {
	err := l.Evaluator.CheckExpression(expression)
	if errors.Is(err, render.ErrUnavailable) {
		l.unavailable = err
	}
	return err
}

func (l *limitedCUE) CheckStep(source string) ([]render.Unserved, error) {
	unserved, err := l.Evaluator.CheckStep(source)
	if errors.Is(err, render.ErrUnavailable) {
		l.unavailable = err
	}
	return unserved, err
}

func (l *limitedCUE) EvaluateStep(template render.Template, results []render.OperationResult) (render.StepEvaluation, error) {
	// Results change with every write of an object, which is no reason to run the template again.
	return withinLimits(l, func() any { return []any{template, len(results)} }, func() (render.StepEvaluation, error) { return l.Evaluator.EvaluateStep(template, results) })
}

func (l *limitedCUE) EvaluateTemplate(template render.Template) (render.Evaluation, error) {
	return withinLimits(l, func() any { return template }, func() (render.Evaluation, error) { return l.Evaluator.EvaluateTemplate(template) })
}

func (l *limitedCUE) EvaluateField(template render.Template, name string) (any, error) {
	return withinLimits(l, func() any { return []any{template, name} }, func() (any, error) { return l.Evaluator.EvaluateField(template, name) })
}

func (l *limitedCUE) Evaluate(expression string, scope map[string]any) (any, error) {
	return withinLimits(l, func() any { return []any{expression, scope} }, func() (any, error) { return l.Evaluator.Evaluate(expression, scope) })
}

func (l *limitedCUE) ReadVariables(text string) (map[string]any, error) {
	return withinLimits(l, func() any { return text }, func() (map[string]any, error) { return l.Evaluator.ReadVariables(text) })
}

// withinLimits hashes the input only for a revision that has been past a limit.
func withinLimits[T any](l *limitedCUE, input func() any, run func() (T, error)) (result T, err error) {
	if l.added || l.unavailable != nil {
		return result, render.ErrUnavailable
	}
	if len(l.record) > 0 {
		if err := l.check(input()); err != nil {
			return result, err
		}
	}
	result, err = run()
	switch {
	case errors.Is(err, render.ErrUnavailable):
		l.unavailable = err
	case errors.Is(err, render.ErrLimitExceeded):
		hash, _ := hashOf(input()) // It has just been given to CUE as JSON.
		l.record = labels.Merge(l.record, labels.Set{hash: brief.Message(err.Error())})
		l.added = true
	}
	return result, err
}

// check returns the error of an input that is not to be run.
func (l *limitedCUE) check(input any) error {
	hash, err := hashOf(input)
	if err != nil {
		return err
	}
	said, known := l.record[hash]
	remedy := fmt.Sprintf("or the annotation %s is removed from ApplicationRevision %s", annotationPastLimit, l.revision.Name)
	switch {
	case known:
		l.refusal = pastLimit(said + "; it is not run again until its input changes, " + remedy)
	case len(l.record) >= maxPastLimit:
		l.refusal = pastLimit(fmt.Sprintf("CUE went past its limits %d times, so none is run until there is a new revision, %s", len(l.record), remedy))
	default:
		return nil
	}
	return l.refusal
}

// pastLimit is [render.ErrLimitExceeded] in other words.
type pastLimit string

func (p pastLimit) Error() string { return string(p) }
func (pastLimit) Unwrap() error   { return render.ErrLimitExceeded }

// step stores the record.
func (l *limitedCUE) step() plan.Step {
	text, _ := json.Marshal(l.record) // It has only strings.
	after := *l.revision
	after.Annotations = labels.Merge(after.Annotations, labels.Set{annotationPastLimit: string(text)})
	return oam.ApplicationRevisionKind.Patch(l.revision, &after).Because(ReasonPastLimit, "remember the input with which CUE went past a limit")
}
