package definition

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	oamv1alpha2 "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/internal/oldcue"
)

// definition is a view of any of the five kinds. Its pointers lead into the object.
type definition struct {
	schematic   *oam.Schematic
	extension   *runtime.RawExtension
	status      *oam.Status
	unsupported []string

	// The rest is unset for a WorkloadDefinition, which has no revisions.
	frozen oam.DefinitionRevisionSpec
	// label is the key under which its revisions carry its name.
	label      string
	version    string
	latest     **oam.Revision
	conditions *oam.ConditionedStatus
}

func (d definition) revisioned() bool { return d.latest != nil }

func describe(obj plan.Object) (d definition) {
	unsupported := func(set bool, field string) {
		if set {
			d.unsupported = append(d.unsupported, "spec."+field)
		}
	}
	meta := metav1.ObjectMeta{Name: obj.GetName(), Namespace: obj.GetNamespace(), Labels: obj.GetLabels()}
	switch o := asV1beta1(obj).(type) {
	case *oam.ComponentDefinition:
		d.schematic, d.extension, d.status, d.version = o.Spec.Schematic, o.Spec.Extension, o.Spec.Status, o.Spec.Version
		d.label, d.latest, d.conditions = "componentdefinition.oam.dev/name", &o.Status.LatestRevision, &o.Status.ConditionedStatus
		d.frozen.DefinitionType, d.frozen.ComponentDefinition = oam.ComponentType, oam.ComponentDefinition{ObjectMeta: meta, Spec: o.Spec}
	case *oam.TraitDefinition:
		d.schematic, d.extension, d.status, d.version = o.Spec.Schematic, o.Spec.Extension, o.Spec.Status, o.Spec.Version
		d.label, d.latest, d.conditions = "trait.oam.dev/name", &o.Status.LatestRevision, &o.Status.ConditionedStatus
		d.frozen.DefinitionType, d.frozen.TraitDefinition = oam.TraitType, oam.TraitDefinition{ObjectMeta: meta, Spec: o.Spec}
		unsupported(o.Spec.RevisionEnabled, "revisionEnabled")
		unsupported(o.Spec.SkipRevisionAffect, "skipRevisionAffect")
	case *oam.PolicyDefinition:
		d.schematic, d.version = o.Spec.Schematic, o.Spec.Version
		d.label, d.latest, d.conditions = "policydefinition.oam.dev/name", &o.Status.LatestRevision, &o.Status.ConditionedStatus
		d.frozen.DefinitionType, d.frozen.PolicyDefinition = oam.PolicyType, oam.PolicyDefinition{ObjectMeta: meta, Spec: o.Spec}
		unsupported(o.Spec.ManageHealthCheck, "manageHealthCheck")
		unsupported(o.Spec.Scope != oam.DefaultScope, "scope")
		unsupported(o.Spec.Global, "global")
		unsupported(o.Spec.Priority != 0, "priority")
	case *oam.WorkflowStepDefinition:
		d.schematic, d.version = o.Spec.Schematic, o.Spec.Version
		d.label, d.latest, d.conditions = "workflowstepdefinition.oam.dev/name", &o.Status.LatestRevision, &o.Status.ConditionedStatus
		d.frozen.DefinitionType, d.frozen.WorkflowStepDefinition = oam.WorkflowStepType, oam.WorkflowStepDefinition{ObjectMeta: meta, Spec: o.Spec}
		unsupported(o.Spec.Schematic != nil && o.Spec.Schematic.CUE == nil, "schematic")
	case *oam.WorkloadDefinition:
		d.schematic, d.extension, d.status = o.Spec.Schematic, o.Spec.Extension, o.Spec.Status
	}
	unsupported(d.schematic != nil && d.schematic.Terraform != nil && d.schematic.Terraform.Type == "json", "schematic.terraform.type: json")
	unsupported(d.status != nil && d.status.Details != "", "status.details")
	d.version = cmp.Or(d.version, obj.GetAnnotations()[oam.DefinitionRevisionNameAnnotation])
	return d
}

// asV1beta1 lets validation take either spelling of a definition.
func asV1beta1(obj plan.Object) plan.Object {
	switch o := obj.(type) {
	case *oamv1alpha2.ComponentDefinition:
		return (*oam.ComponentDefinition)(o)
	case *oamv1alpha2.TraitDefinition:
		return (*oam.TraitDefinition)(o)
	case *oamv1alpha2.PolicyDefinition:
		return (*oam.PolicyDefinition)(o)
	case *oamv1alpha2.WorkflowStepDefinition:
		return (*oam.WorkflowStepDefinition)(o)
	case *oamv1alpha2.WorkloadDefinition:
		return (*oam.WorkloadDefinition)(o)
	default:
		return obj
	}
}

// source is a field that holds CUE.
type source struct {
	path *field.Path
	text string
}

func (d definition) sources() []source {
	spec := field.NewPath("spec")
	var all []source
	if d.schematic == nil || *d.schematic == (oam.Schematic{}) {
		all = append(all, source{spec.Child("extension", "template"), oldcue.Template(d.extension)})
	} else if d.schematic.CUE != nil {
		all = append(all, source{spec.Child("schematic", "cue", "template"), d.schematic.CUE.Template})
	}
	if d.status != nil {
		all = append(all, source{spec.Child("status", "healthPolicy"), d.status.HealthPolicy}, source{spec.Child("status", "customStatus"), d.status.CustomStatus})
	}
	return slices.DeleteFunc(all, func(s source) bool { return s.text == "" })
}
