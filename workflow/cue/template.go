package cue

import (
	"errors"
	"fmt"
	"strings"

	cuelang "cuelang.org/go/cue"

	"github.com/kubeplan/kubeplan/workflow/render"
)

// CheckTemplate reports whether a template, health policy or custom status parses,
// and is within the limits of 128 KiB and 200 levels.
func (e *Evaluator) CheckTemplate(source string) error {
	_, err := e.program(source, pure)
	return err
}

// EvaluateTemplate implements [render.Evaluator].
func (e *Evaluator) EvaluateTemplate(t render.Template) (render.Evaluation, error) {
	var evaluation render.Evaluation
	err := e.run(t.Source, pure, inputsOf(t), func(p *program, root cuelang.Value) (err error) {
		if err := checkTemplate(root); err != nil {
			return err
		}
		evaluation, err = readTemplate(root)
		evaluation.Ignored = p.ignored(t.Parameter)
		return err
	})
	if err != nil {
		return render.Evaluation{}, err
	}
	return evaluation, nil
}

// EvaluateField implements [render.Evaluator].
func (e *Evaluator) EvaluateField(t render.Template, name string) (any, error) {
	return e.evaluateField(t.Source, inputsOf(t), name)
}

func (e *Evaluator) evaluateField(source string, inputs map[string]any, name string) (result any, err error) {
	err = e.run(source, pure, inputs, func(_ *program, root cuelang.Value) error {
		field := lookup(root, name)
		if !field.Exists() && root.Err() != nil {
			return root.Err()
		}
		value, err := reader{}.read(field)
		if err == nil {
			result = value.Tree()
		}
		return err
	})
	return result, err
}

func inputsOf(t render.Template) map[string]any {
	inputs := map[string]any{"parameter": map[string]any{}, "context": t.Context}
	if t.Parameter != nil {
		inputs["parameter"] = t.Parameter
	}
	return inputs
}

// checkTemplate finds the faults that are not in any one object, the likeliest cause first.
func checkTemplate(root cuelang.Value) error {
	if lookup(root, "processing").Exists() {
		return errors.New("processing is unsupported: a template can make no HTTP call")
	}
	if parameter := lookup(root, "parameter"); parameter.Exists() {
		if err := parameter.Validate(); err != nil {
			return err
		}
	}
	if err := checkErrs(lookup(root, "errs")); err != nil {
		return err
	}
	return root.Err()
}

// checkErrs returns the faults that the template itself reports.
func checkErrs(list cuelang.Value) error {
	if !list.Exists() {
		return nil
	}
	value, err := reader{}.read(list)
	if err != nil {
		return err
	}
	if value.Items == nil {
		return errors.New("errs: must be a list of strings")
	}
	var problems []string
	for _, item := range value.Items {
		problems = append(problems, fmt.Sprint(item.Tree()))
	}
	if len(problems) > 0 {
		return errors.New("errs: " + strings.Join(problems, "; "))
	}
	return nil
}

func readTemplate(root cuelang.Value) (evaluation render.Evaluation, err error) {
	objects, patches := reader{}, reader{patch: true}
	evaluation.Output, err = objects.readOptional(lookup(root, "output"))
	if err != nil {
		return evaluation, err
	}
	evaluation.Outputs, err = objects.readFields(lookup(root, "outputs"))
	if err != nil {
		return evaluation, err
	}
	evaluation.Patch, err = patches.readOptional(lookup(root, "patch"))
	if err != nil {
		return evaluation, err
	}
	evaluation.PatchOutputs, err = patches.readFields(lookup(root, "patchOutputs"))
	return evaluation, err
}
