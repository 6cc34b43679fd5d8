package v1alpha1

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (d *PodDecoration) Validate(plan.Object) field.ErrorList {
	var errs field.ErrorList
	if len(d.Name) > brief.MaxLabel-len("pd-") {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), d.Name,
			"must be at most 60 characters, since it becomes part of a label key"))
	}
	spec := field.NewPath("spec")
	errs = append(errs, check.NotNegative(spec.Child("historyLimit"), &d.Spec.HistoryLimit)...)
	errs = append(errs, check.Selector(spec.Child("selector"), d.Spec.Selector)...)
	if rolling := d.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		path := spec.Child("updateStrategy", "rollingUpdate")
		errs = append(errs, check.NotNegative(path.Child("partition"), rolling.Partition)...)
		errs = append(errs, check.Selector(path.Child("selector"), rolling.Selector)...)
	}
	return append(errs, d.Spec.Template.validate(spec.Child("template"))...)
}

func (t *PodDecorationPodTemplate) validate(path *field.Path) field.ErrorList {
	initNames, names, volumes := sets.New[string](), sets.New[string](), sets.New[string]()
	errs := slices.Concat(
		validateItems(path.Child("metadata"), t.Metadata, (*PodDecorationPodTemplateMeta).validate),
		validateItems(path.Child("initContainers"), t.InitContainers, func(c *corev1.Container, at *field.Path) field.ErrorList {
			return validateAddedContainer(at, c, initNames)
		}),
		validateItems(path.Child("containers"), t.Containers, func(c *ContainerPatch, at *field.Path) field.ErrorList {
			return append(validateAddedContainer(at, &c.Container, names),
				check.OneOf(at.Child("injectPolicy"), c.InjectPolicy, BeforePrimaryContainer, AfterPrimaryContainer)...)
		}),
		validateItems(path.Child("primaryContainers"), t.PrimaryContainers, (*PrimaryContainerPatch).validate),
	)
	for i := range t.Volumes {
		errs = append(errs, check.UniqueName(path.Child("volumes").Index(i).Child("name"), t.Volumes[i].Name, volumes)...)
	}
	// A null in these lists decodes as an empty item.
	for i, toleration := range t.Tolerations {
		if toleration == (corev1.Toleration{}) {
			errs = append(errs, emptyItem(path.Child("tolerations").Index(i)))
		}
	}
	for i, term := range ptr.Deref(t.Affinity, PodDecorationAffinity{}).NodeSelectorTerms {
		if len(term.MatchExpressions)+len(term.MatchFields) == 0 {
			errs = append(errs, emptyItem(path.Child("affinity", "nodeSelectorTerms").Index(i)))
		}
	}
	return errs
}

func validateItems[T any](path *field.Path, items []*T, validate func(*T, *field.Path) field.ErrorList) (errs field.ErrorList) {
	for i, item := range items {
		if item == nil {
			errs = append(errs, emptyItem(path.Index(i)))
		} else {
			errs = append(errs, validate(item, path.Index(i))...)
		}
	}
	return errs
}

func emptyItem(path *field.Path) *field.Error {
	return field.Required(path, "the item is empty; fill it in or remove it")
}

func (m *PodDecorationPodTemplateMeta) validate(path *field.Path) field.ErrorList {
	labels, annotations := path.Child("labels"), path.Child("annotations")
	errs := slices.Concat(
		check.OneOf(path.Child("patchPolicy"), m.PatchPolicy, RetainMetadata, OverwriteMetadata, MergePatchJsonMetadata),
		check.Labels(labels, m.Labels),
		check.Sorted(apivalidation.ValidateAnnotations(m.Annotations, annotations)),
		validateUnreserved(labels, m.Labels),
		validateUnreserved(annotations, m.Annotations),
	)
	if m.PatchPolicy != MergePatchJsonMetadata {
		return errs
	}
	if len(m.Labels) > 0 {
		errs = append(errs, field.Forbidden(labels, "MergePatchJson merges annotations only; put labels in an item with Retain or Overwrite"))
	}
	for _, key := range slices.Sorted(maps.Keys(m.Annotations)) {
		if !json.Valid([]byte(m.Annotations[key])) {
			errs = append(errs, field.Invalid(annotations.Key(key), field.OmitValueType{}, "must be JSON under MergePatchJson"))
		}
	}
	return errs
}

// validateUnreserved refuses the keys through which the engines keep track of a pod.
func validateUnreserved(path *field.Path, values map[string]string) (errs field.ErrorList) {
	for key := range values {
		domain, _, qualified := strings.Cut(key, "/")
		if key == appsv1.ControllerRevisionHashLabelKey || key == ControlledByKusionStackLabelKey ||
			qualified && (domain == "collaset.kusionstack.io" || domain == "poddecoration.kusionstack.io" ||
				strings.HasSuffix(domain, "podopslifecycle.kusionstack.io") || strings.HasSuffix("."+domain, ".kubeplan.io")) {
			errs = append(errs, field.Forbidden(path.Key(key), "the engines own this key; use one of your own"))
		}
	}
	return check.Sorted(errs)
}

func (p *PrimaryContainerPatch) validate(path *field.Path) field.ErrorList {
	errs := check.OneOf(path.Child("targetPolicy"), p.TargetPolicy,
		InjectByName, InjectAllContainers, InjectFirstContainer, InjectLastContainer)
	if p.TargetPolicy == InjectByName && ptr.Deref(p.Name, "") == "" {
		errs = append(errs, field.Required(path.Child("name"), "targetPolicy ByName needs the name of a container"))
	}
	if p.Image != nil && *p.Image == "" {
		errs = append(errs, field.Required(path.Child("image"), "name an image, or leave the field out to keep the container's"))
	}
	return append(errs, validateEnvAndMounts(path, p.Env, p.VolumeMounts)...)
}

func validateAddedContainer(path *field.Path, c *corev1.Container, seen sets.Set[string]) field.ErrorList {
	return append(validateContainer(path, c, seen), validateEnvAndMounts(path, c.Env, c.VolumeMounts)...)
}

func validateEnvAndMounts(path *field.Path, env []corev1.EnvVar, mounts []corev1.VolumeMount) (errs field.ErrorList) {
	for i := range env {
		errs = append(errs, check.Required(path.Child("env").Index(i).Child("name"), env[i].Name, "name the variable")...)
	}
	for i, mount := range mounts {
		at := path.Child("volumeMounts").Index(i)
		errs = append(errs, check.Required(at.Child("name"), mount.Name, "name the volume to mount")...)
		errs = append(errs, check.Required(at.Child("mountPath"), mount.MountPath, "say where to mount the volume")...)
		if mount.SubPath != "" && mount.SubPathExpr != "" {
			errs = append(errs, field.Forbidden(at.Child("subPathExpr"), "set either subPath or subPathExpr"))
		}
		errs = append(errs, validateSubPath(at.Child("subPath"), mount.SubPath)...)
		errs = append(errs, validateSubPath(at.Child("subPathExpr"), mount.SubPathExpr)...)
	}
	return errs
}

func validateSubPath(path *field.Path, value string) field.ErrorList {
	if strings.HasPrefix(value, "/") || slices.Contains(strings.Split(value, "/"), "..") {
		return field.ErrorList{field.Invalid(path, value, `must be a relative path with no ".." element`)}
	}
	return nil
}
