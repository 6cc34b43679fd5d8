package v1beta1

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// Validate lists the invalid fields of a workflow that stands at path. Nil is valid.
// The edges between steps, and the components that steps name, are left to
// [Application.Validate].
func (w *Workflow) Validate(path *field.Path) field.ErrorList {
	return w.validate(path, func(string) bool { return true })
}

func (w *Workflow) validate(path *field.Path, isComponent func(string) bool) (errs field.ErrorList) {
	if w == nil {
		return nil
	}
	if w.Ref != "" && len(w.Steps) > 0 {
		errs = append(errs, field.Forbidden(path.Child("steps"), "they cannot be combined with ref; keep one"))
	}
	if mode := w.Mode; mode != nil {
		errs = slices.Concat(errs, validateMode(path.Child("mode", "steps"), mode.Steps), validateMode(path.Child("mode", "subSteps"), mode.SubSteps))
	}
	names := sets.New[string]()
	for i, step := range w.Steps {
		at := path.Child("steps").Index(i)
		errs = append(errs, step.validate(at, names, isComponent)...)
		errs = append(errs, validateMode(at.Child("mode"), step.Mode)...)
		if len(step.SubSteps) > 0 && step.Type != StepGroup {
			errs = append(errs, field.Forbidden(at.Child("subSteps"), "only a step of type "+StepGroup+" has sub-steps"))
		}
		for j, sub := range step.SubSteps {
			errs = append(errs, sub.validate(at.Child("subSteps").Index(j), names, isComponent)...)
			if sub.Type == StepGroup {
				errs = append(errs, field.Forbidden(at.Child("subSteps").Index(j).Child("type"), "a group cannot hold a group"))
			}
		}
	}
	return errs
}

func validateMode(path *field.Path, mode WorkflowMode) field.ErrorList {
	return check.OneOf(path, mode, WorkflowModeDAG, WorkflowModeStep)
}

func (step *WorkflowStepBase) validate(path *field.Path, names sets.Set[string], isComponent func(string) bool) field.ErrorList {
	errs := slices.Concat(check.UniqueName(path.Child("name"), step.Name, names), requireType(path, step.Type), validateOutputs(path, step.Outputs))
	if data, _ := json.Marshal(step.Properties); string(data) != "null" && !bytes.HasPrefix(data, []byte("{")) {
		errs = append(errs, field.Invalid(path.Child("properties"), field.OmitValueType{}, "must be a map"))
	}
	if step.Timeout != "" {
		errs = append(errs, validateDuration(path.Child("timeout"), step.Timeout)...)
	}
	if retry := step.Retry; retry != nil {
		errs = append(errs, check.NotNegative(path.Child("retry", "limit"), retry.Limit)...)
		if retry.Interval != "" {
			errs = append(errs, validateDuration(path.Child("retry", "interval"), retry.Interval)...)
		}
	}
	switch step.Type {
	case StepSuspend:
		if duration := peek[struct{ Duration any }](step.Properties).Duration; duration != nil {
			errs = append(errs, validateDuration(path.Child("properties", "duration"), fmt.Sprint(duration))...)
		}
	case StepApplyComponent:
		if name := peek[stepProperties](step.Properties).Component; !isComponent(name) {
			errs = append(errs, field.Invalid(path.Child("properties", "component"), name, "must name one of spec.components"))
		}
	}
	return errs
}

func validateDuration(path *field.Path, text string) field.ErrorList {
	if duration, err := time.ParseDuration(text); err != nil || duration <= 0 {
		return field.ErrorList{field.Invalid(path, text, `must be a positive duration, such as "90s" or "1h30m"`)}
	}
	return nil
}
