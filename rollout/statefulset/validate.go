package statefulset

import (
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/rollout"
)

const (
	// maxReplicas keeps a mistyped size from filling the planner's memory.
	maxReplicas = 10000
	// maxName leaves room for the hash in the pods' label controller-revision-hash.
	// The API server takes a longer name, and the controller can then create no pod.
	maxName = 52
)

// mistake returns what no edit of the owner could mend.
func (in Input) mistake() error {
	switch {
	case check.IsNil(in.Owner) || in.Owner.GetUID() == "":
		return errors.New("field Owner must be a stored object, with a UID")
	case in.OwnerKind.Kind == "" || in.OwnerKind.Version == "":
		return errors.New("field OwnerKind must give the owner's group, version and kind")
	case in.Desired == nil:
		return errors.New("field Desired must be the StatefulSet to reach")
	case in.Now.IsZero():
		return errors.New("field Now must be the current time")
	}
	return nil
}

// validateMeans lists the invalid values without which not even a drain can be served.
func (in Input) validateMeans() (errs field.ErrorList) {
	set, metadata := in.Desired, field.NewPath("Desired", "metadata")
	if len(validation.IsDNS1123Label(set.Name)) > 0 || len(set.Name) > maxName {
		errs = append(errs, field.Invalid(metadata.Child("name"), set.Name, fmt.Sprintf("must be a lower-case DNS label of at most %d characters", maxName)))
	}
	if own := in.Owner.GetNamespace(); set.Namespace == "" || own != "" && own != set.Namespace {
		errs = append(errs, field.Invalid(metadata.Child("namespace"), set.Namespace, "must be the owner's namespace, or be given if the owner has none"))
	}
	errs = append(errs, check.BudgetLimit(field.NewPath("Pace", "MaxUnavailable"), in.Pace.MaxUnavailable)...)
	for i, gate := range in.Pace.Gates {
		if gate.Name == "" || gate.Check == nil {
			errs = append(errs, field.Required(field.NewPath("Pace", "Gates").Index(i), "a gate needs a Name and a Check function"))
		}
	}
	if in.GroupBy != "" {
		errs = append(errs, metavalidation.ValidateLabelName(in.GroupBy, field.NewPath("GroupBy"))...)
	} else if in.Pace.OneGroupAtATime {
		errs = append(errs, field.Required(field.NewPath("GroupBy"), "Pace.OneGroupAtATime needs the label that gives a member's group"))
	}
	return slices.Concat(errs, notNegative("Poll", in.Poll), notNegative("ResizeDeadline", in.ResizeDeadline))
}

// validateGoal lists the invalid values of what is to be reached.
func (in Input) validateGoal() field.ErrorList {
	return check.Sorted(slices.Concat(
		in.validateSpec(field.NewPath("Desired", "spec")), rollout.ValidateStages(field.NewPath("Stages"), in.Stages),
		notNegative("ProgressDeadline", in.ProgressDeadline), notNegative("RemountAfter", in.RemountAfter),
	))
}

func notNegative(name string, value time.Duration) field.ErrorList {
	if value >= 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(name), value.String(), "must not be negative")}
}

func (in Input) validateSpec(spec *field.Path) (errs field.ErrorList) {
	set := in.Desired
	if replicas := ptr.Deref(set.Spec.Replicas, 0); replicas < 0 || replicas > maxReplicas {
		errs = append(errs, field.Invalid(spec.Child("replicas"), replicas, fmt.Sprintf("must be from 0 to %d", maxReplicas)))
	}
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil && ptr.Deref(rolling.Partition, 0) != 0 {
		errs = append(errs, field.Forbidden(spec.Child("updateStrategy", "rollingUpdate", "partition"), "the set runs under OnDelete; use Stages to hold members back"))
	}
	if in.Rollback && ptr.Deref(set.Spec.RevisionHistoryLimit, 1) == 0 {
		errs = append(errs, field.Invalid(spec.Child("revisionHistoryLimit"), 0, "Rollback needs the set's history: leave it unset"))
	}
	errs = append(errs, validateTemplate(spec, &set.Spec)...)

	names := sets.New[string]()
	for i, claim := range set.Spec.VolumeClaimTemplates {
		at := spec.Child("volumeClaimTemplates").Index(i)
		errs = append(errs, check.UniqueName(at.Child("metadata", "name"), claim.Name, names)...)
		errs = append(errs, check.Labels(at.Child("metadata", "labels"), claim.Labels)...)
		if size := claim.Spec.Resources.Requests.Storage(); size.Sign() <= 0 {
			errs = append(errs, field.Invalid(at.Child("spec", "resources", "requests", "storage"), size.String(), "must be a size above 0, such as 10Gi"))
		}
	}
	return errs
}

func validateTemplate(path *field.Path, spec *appsv1.StatefulSetSpec) field.ErrorList {
	errs := check.Selector(path.Child("selector"), spec.Selector)
	metadata := path.Child("template", "metadata")
	switch selector := match.Selector(spec.Selector); {
	case len(errs) > 0:
	case spec.Selector == nil || selector.Empty():
		errs = append(errs, field.Required(path.Child("selector"), "select the set's pods by their labels"))
	case !selector.Matches(labels.Set(spec.Template.Labels)):
		errs = append(errs, field.Invalid(metadata.Child("labels"), labels.Set(spec.Template.Labels).String(), "must match the selector "+selector.String()))
	}
	if _, asks := spec.Template.Annotations[RestartAnnotation]; asks {
		errs = append(errs, field.Forbidden(metadata.Child("annotations").Key(RestartAnnotation), "every new pod would ask to be replaced; put it on a pod"))
	}
	if _, has := spec.Template.Labels[labelEvictable]; has {
		errs = append(errs, field.Forbidden(metadata.Child("labels").Key(labelEvictable), "a drain could evict every pod; use IgnoreDrains for that"))
	}
	return errs
}
