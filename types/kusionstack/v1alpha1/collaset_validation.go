package v1alpha1

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (s *CollaSet) Validate(old plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := check.NotNegative(spec.Child("replicas"), s.Spec.Replicas)
	errs = append(errs, check.NotNegative(spec.Child("historyLimit"), &s.Spec.HistoryLimit)...)
	errs = append(errs, s.Spec.validateSelector(spec.Child("selector"))...)
	errs = append(errs, validatePodTemplate(spec.Child("template"), &s.Spec.Template)...)
	errs = append(errs, s.Spec.UpdateStrategy.validate(spec.Child("updateStrategy"))...)

	claims := sets.New[string]()
	for i, claim := range s.Spec.VolumeClaimTemplates {
		errs = append(errs, validateClaimTemplate(spec.Child("volumeClaimTemplates").Index(i).Child("metadata"), &claim.ObjectMeta, claims)...)
	}

	var naming PodNamingSuffixPolicy
	if s.Spec.NamingStrategy != nil {
		naming = s.Spec.NamingStrategy.PodNamingSuffixPolicy
	}
	errs = append(errs, check.OneOf(spec.Child("namingStrategy", "podNamingSuffixPolicy"), naming,
		PodNamingSuffixPolicyRandom, PodNamingSuffixPolicyPersistentSequence)...)
	errs = append(errs, s.Spec.ScaleStrategy.validate(spec.Child("scaleStrategy"), naming)...)

	if old, ok := old.(*CollaSet); ok && old != nil && old.ContextName() != s.ContextName() {
		errs = append(errs, field.Invalid(spec.Child("scaleStrategy", "context"), s.ContextName(),
			fmt.Sprintf("must stay %q, which holds the set's instance IDs", old.ContextName())))
	}
	return errs
}

func (s *CollaSetSpec) validateSelector(path *field.Path) field.ErrorList {
	if s.Selector == nil || len(s.Selector.MatchLabels)+len(s.Selector.MatchExpressions) == 0 {
		return field.ErrorList{field.Required(path, "must select at least one of the template's labels")}
	}
	if errs := check.Selector(path, s.Selector); len(errs) > 0 {
		return errs
	}
	selector, err := metav1.LabelSelectorAsSelector(s.Selector)
	if err != nil {
		return field.ErrorList{field.Invalid(path, s.Selector, err.Error())}
	}
	if template := labels.Set(s.Template.Labels); !selector.Matches(template) {
		return field.ErrorList{field.Invalid(path, selector.String(),
			fmt.Sprintf("must match spec.template.metadata.labels {%s}", template))}
	}
	return nil
}

func validateTemplateKeys(path *field.Path, meta *metav1.ObjectMeta) field.ErrorList {
	return append(check.Labels(path.Child("labels"), meta.Labels), check.Sorted(apivalidation.ValidateAnnotations(meta.Annotations, path.Child("annotations")))...)
}

func validateClaimTemplate(path *field.Path, meta *metav1.ObjectMeta, seen sets.Set[string]) field.ErrorList {
	errs := check.UniqueName(path.Child("name"), meta.Name, seen)
	if problems := validation.IsDNS1123Label(meta.Name); len(errs) == 0 && len(problems) > 0 {
		errs = append(errs, field.Invalid(path.Child("name"), meta.Name, "it names a volume of the pod: "+problems[0]))
	}
	return append(errs, validateTemplateKeys(path, meta)...)
}

func validatePodTemplate(path *field.Path, template *corev1.PodTemplateSpec) field.ErrorList {
	errs := validateTemplateKeys(path.Child("metadata"), &template.ObjectMeta)
	if len(template.Spec.Containers) == 0 {
		errs = append(errs, field.Required(path.Child("spec", "containers"), "a pod needs at least one container"))
	}
	names := sets.New[string]()
	validate := func(list *field.Path, containers []corev1.Container) {
		for i := range containers {
			errs = append(errs, validateContainer(list.Index(i), &containers[i], names)...)
		}
	}
	validate(path.Child("spec", "initContainers"), template.Spec.InitContainers)
	validate(path.Child("spec", "containers"), template.Spec.Containers)
	return errs
}

func validateContainer(path *field.Path, c *corev1.Container, seen sets.Set[string]) field.ErrorList {
	return append(check.UniqueName(path.Child("name"), c.Name, seen), check.Required(path.Child("image"), c.Image, "name the image to run")...)
}

func (u *UpdateStrategy) validate(path *field.Path) field.ErrorList {
	errs := check.OneOf(path.Child("podUpgradePolicy"), u.PodUpdatePolicy,
		CollaSetInPlaceIfPossiblePodUpdateStrategyType, CollaSetInPlaceOnlyPodUpdateStrategyType,
		CollaSetRecreatePodUpdateStrategyType, CollaSetReplacePodUpdateStrategyType)
	errs = append(errs, check.NotNegative(path.Child("operationDelaySeconds"), u.OperationDelaySeconds)...)
	if u.RollingUpdate != nil && u.RollingUpdate.ByPartition != nil {
		errs = append(errs, check.NotNegative(path.Child("rollingUpdate", "byPartition", "partition"), u.RollingUpdate.ByPartition.Partition)...)
	}
	return errs
}

func (s *ScaleStrategy) validate(path *field.Path, naming PodNamingSuffixPolicy) field.ErrorList {
	errs := check.NotNegative(path.Child("operationDelaySeconds"), s.OperationDelaySeconds)
	if s.Context != "" {
		for _, problem := range validation.IsDNS1123Subdomain(s.Context) {
			errs = append(errs, field.Invalid(path.Child("context"), s.Context, problem))
		}
	}
	if policy := s.PersistentVolumeClaimRetentionPolicy; policy != nil {
		const keep, drop = RetainPersistentVolumeClaimRetentionPolicyType, DeletePersistentVolumeClaimRetentionPolicyType
		at := path.Child("persistentVolumeClaimRetentionPolicy")
		errs = append(errs, check.OneOf(at.Child("whenDeleted"), policy.WhenDeleted, keep, drop)...)
		errs = append(errs, check.OneOf(at.Child("whenScaled"), policy.WhenScaled, keep, drop)...)
	}

	listedIn := map[string]string{}
	validate := func(list string, names []string, movesPods bool) {
		if movesPods && len(names) > 0 && naming == PodNamingSuffixPolicyPersistentSequence {
			errs = append(errs, field.Forbidden(path.Child(list),
				"needs podNamingSuffixPolicy Random: under PersistentSequence a pod's name belongs to its instance ID"))
		}
		for i, name := range names {
			if other, listed := listedIn[name]; listed && other != list {
				errs = append(errs, field.Invalid(path.Child(list).Index(i), name,
					fmt.Sprintf("is also in %s; list a pod in only one of them", path.Child(other))))
			}
			listedIn[name] = list
		}
	}
	validate("podToDelete", s.PodToDelete, false)
	validate("podToExclude", s.PodToExclude, true)
	validate("podToInclude", s.PodToInclude, true)
	return errs
}

// Validate implements [plan.Validatable].
func (c *ResourceContext) Validate(plan.Object) field.ErrorList {
	var errs field.ErrorList
	seen := sets.New[int]()
	for i, entry := range c.Spec.Contexts {
		path := field.NewPath("spec", "contexts").Index(i).Child("id")
		errs = append(errs, check.NotNegative(path, &entry.ID)...)
		if seen.Has(entry.ID) {
			errs = append(errs, field.Duplicate(path, entry.ID))
		}
		seen.Insert(entry.ID)
	}
	return errs
}
