package worker

import (
	"crypto/sha256"
	"errors"
	"time"

	"k8s.io/utils/lru"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	defaultTime      = 3 * time.Second
	defaultMemory    = 512 << 20
	defaultProcesses = 2

	maxSources  = 256
	maxRefusals = 4096
)

// Options sets the limits. A field that is not positive takes its default.
type Options struct {
	_ base.Room
	// Time is the processor time of one evaluation, 3 s by default. Waiting for a
	// processor does not count, so a busy machine refuses no more than an idle one.
	Time time.Duration
	// Memory is the bytes that one worker may use, 512 MiB by default. Up to a
	// quarter of them may hold the templates that it has parsed before.
	Memory int64
	// Processes is how many workers may run at once, 2 by default.
	Processes int
}

// Evaluator has the methods and results of package cue's. An evaluation that goes past
// a limit gives an error that wraps [render.ErrLimitExceeded], and the same source with
// the same input is then refused at once. If no worker could finish it for any other
// reason, the error wraps [render.ErrUnavailable].
//
// It is safe for concurrent use. Make one with [New], and keep it.
type Evaluator struct {
	pool *pool
	// reads holds, by source, the parts of its input that a worker needs.
	reads *lru.Cache
	// refusals holds errors by the hash of their request.
	refusals *lru.Cache
}

// New returns an Evaluator, which starts workers as it needs them.
func New(options Options) *Evaluator {
	return &Evaluator{
		pool: newPool(positiveOr(options.Processes, defaultProcesses), limits{
			Time:   positiveOr(options.Time, defaultTime),
			Memory: positiveOr(options.Memory, defaultMemory),
		}),
		reads:    lru.New(maxSources),
		refusals: lru.New(maxRefusals),
	}
}

func positiveOr[N ~int | ~int64](given, otherwise N) N {
	if given > 0 {
		return given
	}
	return otherwise
}

// Close waits for the evaluations under way, and ends the workers. A later evaluation
// starts new ones. A program that is about to exit need not call it.
func (e *Evaluator) Close() { e.pool.close() }

// CheckTemplate reports whether a template, health policy or custom status parses, and is
// within the limits of 128 KiB and 200 levels.
func (e *Evaluator) CheckTemplate(source string) error {
	_, err := e.readsOfTemplate(source)
	return err
}

// CheckExpression reports whether an expression parses, and has at most 8 KiB.
// So short a text needs no worker, and the error is always the expression's.
func (e *Evaluator) CheckExpression(expression string) error {
	_, err := syntax.ParseExpression(expression)
	return err
}

// EvaluateTemplate implements [render.Evaluator].
func (e *Evaluator) EvaluateTemplate(t render.Template) (render.Evaluation, error) {
	result, err := e.evaluateTemplate(request{Method: evaluateTemplate}, t)
	return result.Evaluation, err
}

// EvaluateField implements [render.Evaluator].
func (e *Evaluator) EvaluateField(t render.Template, name string) (any, error) {
	result, err := e.evaluateTemplate(request{Method: evaluateField, Field: name}, t)
	return result.Value, err
}

// CheckStep implements [render.StepEvaluator].
func (e *Evaluator) CheckStep(source string) ([]render.Unserved, error) {
	result, err := e.send(request{Method: checkStep, Source: source}, nil)
	return result.Unserved, err
}

// EvaluateStep implements [render.StepEvaluator].
func (e *Evaluator) EvaluateStep(t render.Template, results []render.OperationResult) (render.StepEvaluation, error) {
	result, err := e.evaluateTemplate(request{Method: evaluateStep, Results: results}, t)
	return result.Step, err
}

// Evaluate returns the concrete value of an expression, in which each key of scope is a name.
func (e *Evaluator) Evaluate(expression string, scope map[string]any) (any, error) {
	file, err := syntax.ParseExpression(expression)
	if err != nil {
		return nil, err
	}
	result, err := e.send(request{Method: evaluate, Source: expression}, syntax.ReadsOf(file).Trim(scope))
	return result.Value, err
}

// ReadVariables returns a concrete CUE file of at most 128 KiB as a JSON tree.
func (e *Evaluator) ReadVariables(text string) (map[string]any, error) {
	result, err := e.send(request{Method: readVariables, Source: text}, nil)
	variables, _ := result.Value.(map[string]any)
	return variables, err
}

func (e *Evaluator) evaluateTemplate(r request, t render.Template) (response, error) {
	reads, err := e.readsOfTemplate(t.Source)
	if err != nil {
		return response{}, err
	}
	r.Source = t.Source
	return e.send(r, reads.Trim(map[string]any{"parameter": t.Parameter, "context": t.Context}))
}

func (e *Evaluator) readsOfTemplate(source string) (*syntax.Reads, error) {
	if cached, ok := e.reads.Get(source); ok {
		return cached.(*syntax.Reads), nil
	}
	// Even parsing is a worker's job: its time can grow with the square of a template's length.
	result, err := e.send(request{Method: parseTemplate, Source: source}, nil)
	if err != nil {
		return nil, err
	}
	e.reads.Add(source, result.Reads)
	return result.Reads, nil
}

func (e *Evaluator) send(r request, inputs map[string]any) (response, error) {
	message, err := r.encode(inputs)
	if err != nil {
		return response{}, err
	}
	key := sha256.Sum256(message)
	if refusal, ok := e.refusals.Get(key); ok {
		return response{}, refusal.(error)
	}
	result, err := e.pool.exchange(message)
	if errors.Is(err, render.ErrLimitExceeded) {
		e.refusals.Add(key, err)
	}
	if err == nil && result.Error != "" {
		return response{}, errors.New(result.Error)
	}
	return result, err
}
