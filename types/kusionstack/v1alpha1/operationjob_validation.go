package v1alpha1

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable]. It accepts the built-in actions only.
func (j *OperationJob) Validate(old plan.Object) field.ErrorList { return j.ValidateWithActions(old) }

// ValidateWithActions is Validate for a cluster whose planner has these further actions.
func (j *OperationJob) ValidateWithActions(old plan.Object, actions ...string) field.ErrorList {
	spec := field.NewPath("spec")
	actions = sets.List(sets.New(actions...).Insert(OpsActionReplace, OpsActionRestart))
	errs := slices.Concat(
		check.RequiredOneOf(spec.Child("action"), j.Spec.Action, actions...),
		j.Spec.validateTargets(spec.Child("targets")),
		check.NotNegative(spec.Child("partition"), j.Spec.Partition),
		check.NotNegative(spec.Child("operationDelaySeconds"), j.Spec.OperationDelaySeconds),
		check.NotNegative(spec.Child("TTLSecondsAfterFinished"), j.Spec.TTLSecondsAfterFinished),
	)
	if deadline := j.Spec.ActiveDeadlineSeconds; deadline != nil && *deadline <= 0 {
		errs = append(errs, field.Invalid(spec.Child("activeDeadlineSeconds"), *deadline, "must be 1 or more; leave it out for no deadline"))
	}
	if old, ok := old.(*OperationJob); ok && old != nil {
		errs = append(errs, j.Spec.validateChange(spec, &old.Spec)...)
	}
	return errs
}

// Released returns how many targets, counted from the first, the partition lets start.
func (s *OperationJobSpec) Released() int {
	if s.Partition == nil {
		return len(s.Targets)
	}
	return min(max(int(*s.Partition), 0), len(s.Targets))
}

func (s *OperationJobSpec) validateTargets(path *field.Path) (errs field.ErrorList) {
	if len(s.Targets) == 0 {
		return field.ErrorList{field.Required(path, "name at least one pod")}
	}
	pods := sets.New[string]()
	for i, target := range s.Targets {
		errs = append(errs, check.UniqueName(path.Index(i).Child("name"), target.Name, pods)...)
		containers := sets.New[string]()
		for k, name := range target.Containers {
			errs = append(errs, check.UniqueName(path.Index(i).Child("containers").Index(k), name, containers)...)
		}
	}
	return errs
}

func (s *OperationJobSpec) validateChange(path *field.Path, old *OperationJobSpec) (errs field.ErrorList) {
	if s.Action != old.Action {
		errs = append(errs, field.Invalid(path.Child("action"), s.Action, fmt.Sprintf("must stay %q; make a new job for another action", old.Action)))
	}
	if !equality.Semantic.DeepEqual(s.Targets, old.Targets) {
		errs = append(errs, field.Forbidden(path.Child("targets"), "cannot change; make a new job for other pods"))
	} else if s.Released() < old.Released() {
		errs = append(errs, field.Invalid(path.Child("partition"), *s.Partition,
			fmt.Sprintf("must be at least %d, the number of targets already released", old.Released())))
	}
	return errs
}
