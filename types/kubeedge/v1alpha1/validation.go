package v1alpha1

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/plan"
)

// maxGenerated bounds the work for one application. It is more than the
// last-contained annotation can list.
const maxGenerated = 5000

// Validate implements [plan.Validatable].
func (g *NodeGroup) Validate(plan.Object) field.ErrorList {
	path := field.NewPath("spec", "matchLabels")
	errs := append(validateGroupName(field.NewPath("metadata", "name"), g.Name), check.Labels(path, g.Spec.MatchLabels)...)
	if _, circular := g.Spec.MatchLabels[BelongingToLabel]; circular {
		errs = append(errs, field.Forbidden(path.Key(BelongingToLabel), "groups set this label; select by another"))
	}
	return errs
}

func validateGroupName(path *field.Path, name string) field.ErrorList {
	if problems := validation.IsValidLabelValue(name); len(problems) > 0 {
		return field.ErrorList{field.Invalid(path, name, "a group's name is the value of a label: "+strings.Join(problems, "; "))}
	}
	return nil
}

// Validate implements [plan.Validatable].
func (a *EdgeApplication) Validate(plan.Object) field.ErrorList {
	errs := a.Spec.WorkloadScope.validate(field.NewPath("spec", "workloadScope"))
	// A bad target would show again in the name of each copy.
	namesKnown := len(errs) == 0
	generated := map[identity]int{}
	for i, manifest := range a.Spec.WorkloadTemplate.Manifests {
		path := field.NewPath("spec", "workloadTemplate", "manifests").Index(i)
		head, invalid := a.validateManifest(path, manifest)
		errs = append(errs, invalid...)
		if len(invalid) == 0 && namesKnown {
			errs = append(errs, a.validateNames(path, i, head, generated)...)
		}
		if len(generated) > maxGenerated || len(errs) > maxGenerated {
			return field.ErrorList{field.Forbidden(path, fmt.Sprintf("an application may give %d objects at most; split it", maxGenerated))}
		}
	}
	return errs
}

func (s *WorkloadScope) validate(path *field.Path) (errs field.ErrorList) {
	groups := sets.New[string]()
	for i, target := range s.TargetNodeGroups {
		path := path.Child("targetNodeGroups").Index(i)
		errs = append(errs, check.UniqueName(path.Child("name"), target.Name, groups)...)
		errs = append(errs, validateGroupName(path.Child("name"), target.Name)...)
		errs = append(errs, target.Overriders.validate(path.Child("overriders"))...)
	}
	suffixes := map[string]int{}
	for i, target := range s.TargetNodeLabels {
		path := path.Child("targetNodeLabels").Index(i)
		selector, suffix := path.Child("labelSelector"), target.CopyName("")
		if len(target.LabelSelector.MatchLabels)+len(target.LabelSelector.MatchExpressions) == 0 {
			errs = append(errs, field.Required(selector, "give matchLabels or matchExpressions"))
		} else if earlier, taken := suffixes[suffix]; taken {
			errs = append(errs, field.Invalid(selector, suffix, fmt.Sprintf("gives the same name suffix as targetNodeLabels[%d]; change or drop one", earlier)))
		}
		suffixes[suffix] = i
		errs = append(errs, check.Selector(selector, &target.LabelSelector)...)
		errs = append(errs, target.Overriders.validate(path.Child("overriders"))...)
	}
	return errs
}

func (o *Overriders) validate(path *field.Path) (errs field.ErrorList) {
	if o.Replicas != nil {
		errs = editcheck.Replicas(path.Child("replicas"), *o.Replicas)
	}
	for i, image := range o.ImageOverriders {
		path := path.Child("imageOverriders").Index(i)
		if image.Predicate != nil {
			errs = append(errs, editcheck.Pointer(path.Child("predicate", "path"), image.Predicate.Path)...)
		}
		errs = append(errs, editcheck.Image(path, image.Component, image.Operator, image.Value)...)
	}
	for i, command := range o.CommandOverriders {
		errs = append(errs, editcheck.Words(path.Child("commandOverriders").Index(i), command.ContainerName, command.Operator)...)
	}
	for i, args := range o.ArgsOverriders {
		errs = append(errs, editcheck.Words(path.Child("argsOverriders").Index(i), args.ContainerName, args.Operator)...)
	}
	for i, env := range o.EnvOverriders {
		errs = append(errs, editcheck.Env(path.Child("envOverriders").Index(i), env.ContainerName, env.Operator, env.Value)...)
	}
	for i, resources := range o.ResourcesOverriders {
		errs = append(errs, editcheck.Resources(path.Child("resourcesOverriders").Index(i), resources.ContainerName, resources.Value)...)
	}
	return errs
}

// validateManifest also returns the manifest's kind and metadata.
func (a *EdgeApplication) validateManifest(path *field.Path, manifest Manifest) (head metav1.PartialObjectMetadata, errs field.ErrorList) {
	data, err := manifest.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, &head)
	}
	if err != nil {
		return head, field.ErrorList{field.Invalid(path, field.OmitValueType{}, "must be an object with apiVersion, kind and metadata: "+err.Error())}
	}
	errs = check.Kind(path, head.APIVersion, head.Kind)
	path = path.Child("metadata")
	errs = append(errs, check.Required(path.Child("name"), head.Name, "give the object a name")...)
	if head.Namespace != "" && head.Namespace != a.Namespace {
		errs = append(errs, field.Invalid(path.Child("namespace"), head.Namespace, fmt.Sprintf("must be empty or the application's own, %q", a.Namespace)))
	}
	for i, owner := range head.OwnerReferences {
		if owner.Controller != nil && *owner.Controller && !match.NamesOwner(owner, EdgeApplicationKind.GVK, a.Name) {
			errs = append(errs, field.Forbidden(path.Child("ownerReferences").Index(i), "the application controls what it generates; drop this reference or its controller flag"))
		}
	}
	return head, errs
}

// identity tells the generated objects of one application apart.
//
// +kubebuilder:object:generate=false
type identity struct {
	kind schema.GroupKind
	name string
}

// validateNames checks the objects that one manifest gives, and notes their ordinal in generated.
func (a *EdgeApplication) validateNames(path *field.Path, ordinal int, head metav1.PartialObjectMetadata, generated map[identity]int) (errs field.ErrorList) {
	path = path.Child("metadata", "name")
	names, copied := []string{head.Name}, head.APIVersion == "apps/v1" && head.Kind == "Deployment"
	if copied {
		names = nil
		for _, target := range a.Spec.WorkloadScope.TargetNodeGroups {
			names = append(names, target.CopyName(head.Name))
		}
		for _, target := range a.Spec.WorkloadScope.TargetNodeLabels {
			names = append(names, target.CopyName(head.Name))
		}
	}
	for _, name := range names {
		id := identity{head.GroupVersionKind().GroupKind(), name}
		switch earlier, taken := generated[id]; {
		case taken:
			errs = append(errs, field.Invalid(path, head.Name, fmt.Sprintf("manifests[%d] also gives a %s named %q; rename one", earlier, head.Kind, name)))
		case len(name) > validation.DNS1123SubdomainMaxLength:
			errs = append(errs, field.Invalid(path, head.Name, fmt.Sprintf("gives a name of %d characters; the limit is 253", len(name))))
		case copied && len(validation.IsDNS1123Subdomain(name)) > 0:
			errs = append(errs, field.Invalid(path, head.Name, fmt.Sprintf(`gives the name %q, which must be of a-z, 0-9, "-" and "."`, name)))
		case name == "." || name == ".." || strings.ContainsAny(name, "/%"):
			errs = append(errs, field.Invalid(path, head.Name, `may not be "." or "..", or have "/" or "%"`))
		}
		generated[id] = ordinal
	}
	return errs
}
