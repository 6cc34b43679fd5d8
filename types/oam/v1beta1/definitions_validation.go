package v1beta1

import (
	"bytes"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (d *ComponentDefinition) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := d.Spec.Schematic.validate(spec.Child("schematic"), true)
	errs = append(errs, validateVersion(d, d.Spec.Version)...)
	errs = append(errs, validateWorkload(spec, d.Spec.ChildResourceKinds, d.Spec.RevisionLabel)...)
	if _, err := schema.ParseGroupVersion(d.Spec.Workload.Definition.APIVersion); err != nil {
		errs = append(errs, field.Invalid(spec.Child("workload", "definition", "apiVersion"), d.Spec.Workload.Definition.APIVersion, `must be "version" or "group/version"`))
	}
	return errs
}

// Validate implements [plan.Validatable].
func (d *WorkloadDefinition) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	return append(d.Spec.Schematic.validate(spec.Child("schematic"), true), validateWorkload(spec, d.Spec.ChildResourceKinds, d.Spec.RevisionLabel)...)
}

// Validate implements [plan.Validatable].
func (d *TraitDefinition) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := d.Spec.Schematic.validate(spec.Child("schematic"), false)
	errs = append(errs, validateVersion(d, d.Spec.Version)...)
	errs = append(errs, check.OneOf(spec.Child("stage"), d.Spec.Stage, PreDispatch, DefaultDispatch, PostDispatch)...)
	if d.Spec.WorkloadRefPath != "" {
		errs = append(errs, validateFieldPath(spec.Child("workloadRefPath"), d.Spec.WorkloadRefPath)...)
	}
	for i, entry := range d.Spec.ConflictsWith {
		if selector, ok := strings.CutPrefix(entry, "labelSelector:"); ok {
			if _, err := labels.Parse(selector); err != nil {
				errs = append(errs, field.Invalid(spec.Child("conflictsWith").Index(i), entry, "must hold a label selector: "+err.Error()))
			}
		}
	}
	return errs
}

// Validate implements [plan.Validatable].
func (d *PolicyDefinition) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := d.Spec.Schematic.validate(spec.Child("schematic"), true)
	errs = append(errs, check.OneOf(spec.Child("scope"), d.Spec.Scope, ApplicationScope)...)
	return append(errs, validateVersion(d, d.Spec.Version)...)
}

// Validate implements [plan.Validatable].
func (d *WorkflowStepDefinition) Validate(plan.Object) field.ErrorList {
	return append(d.Spec.Schematic.validate(field.NewPath("spec", "schematic"), false), validateVersion(d, d.Spec.Version)...)
}

// Validate implements [plan.Validatable].
func (d *ScopeDefinition) Validate(plan.Object) field.ErrorList {
	return check.Required(field.NewPath("spec", "definitionRef", "name"), d.Spec.Reference.Name, "name the scope's CRD, as PLURAL.GROUP")
}

// validateVersion checks that the version can be part of a DefinitionRevision's name.
func validateVersion(definition metav1.Object, version string) field.ErrorList {
	path := field.NewPath("spec", "version")
	if version == "" {
		path = field.NewPath("metadata", "annotations").Key(DefinitionRevisionNameAnnotation)
		version = definition.GetAnnotations()[DefinitionRevisionNameAnnotation]
	}
	if version != "" && len(validation.IsDNS1123Subdomain(definition.GetName()+"-v"+version)) > 0 {
		return field.ErrorList{field.Invalid(path, version, "becomes part of a name, so must be like 1.2.0: lower-case letters, digits, dots and dashes")}
	}
	return nil
}

func validateWorkload(spec *field.Path, children []ChildResourceKind, revisionLabel string) field.ErrorList {
	var errs field.ErrorList
	for i, child := range children {
		at := spec.Child("childResourceKinds").Index(i)
		if child.APIVersion == "" || child.Kind == "" {
			errs = append(errs, field.Required(at, "needs apiVersion and kind"))
		}
		errs = append(errs, check.Labels(at.Child("selector"), child.Selector)...)
	}
	if revisionLabel != "" {
		errs = append(errs, check.Labels(spec.Child("revisionLabel"), map[string]string{revisionLabel: ""})...)
	}
	return errs
}

// validate checks a schematic. Helm and Terraform make a workload, so not every definition may use them.
func (s *Schematic) validate(path *field.Path, makesWorkload bool) field.ErrorList {
	if s == nil {
		return nil
	}
	var errs field.ErrorList
	var forms []string
	if s.CUE != nil {
		forms = append(forms, "cue")
	}
	if s.KUBE != nil {
		forms, errs = append(forms, "kube"), append(errs, s.KUBE.validate(path.Child("kube"))...)
	}
	if s.HELM != nil {
		forms = append(forms, "helm")
		errs = append(errs, requireObject(path.Child("helm", "release"), s.HELM.Release)...)
		errs = append(errs, requireObject(path.Child("helm", "repository"), s.HELM.Repository)...)
	}
	if s.Terraform != nil {
		forms = append(forms, "terraform")
		errs = append(errs, check.OneOf(path.Child("terraform", "type"), s.Terraform.Type, "hcl", "json", "remote")...)
		if strings.TrimSpace(s.Terraform.Configuration) == "" {
			errs = append(errs, field.Required(path.Child("terraform", "configuration"), "give the module's text or address"))
		}
	}
	if len(forms) > 1 {
		errs = append(errs, field.Invalid(path, strings.Join(forms, ", "), "must have only one of cue, kube, helm and terraform"))
	}
	for _, form := range forms {
		if !makesWorkload && (form == "helm" || form == "terraform") {
			errs = append(errs, field.Forbidden(path.Child(form), "is for components; use cue or kube"))
		}
	}
	return errs
}

func (k *Kube) validate(path *field.Path) field.ErrorList {
	errs := requireObject(path.Child("template"), k.Template)
	names := sets.New[string]()
	for i, parameter := range k.Parameters {
		at := path.Child("parameters").Index(i)
		errs = append(errs, check.UniqueName(at.Child("name"), parameter.Name, names)...)
		errs = append(errs, check.RequiredOneOf(at.Child("type"), parameter.ValueType, StringType, NumberType, BooleanType)...)
		if len(parameter.FieldPaths) == 0 {
			errs = append(errs, field.Required(at.Child("fieldPaths"), "list where the value goes"))
		}
		for j, text := range parameter.FieldPaths {
			errs = append(errs, validateFieldPath(at.Child("fieldPaths").Index(j), text)...)
		}
	}
	return errs
}

func validateFieldPath(path *field.Path, text string) field.ErrorList {
	if _, err := tree.ParsePath(text); err != nil {
		return field.ErrorList{field.Invalid(path, text, err.Error())}
	}
	return nil
}

func requireObject(path *field.Path, raw runtime.RawExtension) field.ErrorList {
	if raw.Object == nil && !bytes.HasPrefix(bytes.TrimSpace(raw.Raw), []byte("{")) {
		return field.ErrorList{field.Required(path, "must be an object")}
	}
	return nil
}
