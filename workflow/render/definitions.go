package render

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/internal/oldcue"
)

// Definitions holds definitions by type as an Application writes it, such as "web"
// or "web@v2". An ApplicationRevision stores the same maps.
type Definitions struct {
	Components map[string]oam.ComponentDefinition
	// Workloads serves the component types that Components lacks, and the
	// spec.workload.type of those that it has.
	Workloads map[string]oam.WorkloadDefinition
	Traits    map[string]oam.TraitDefinition
	Scopes    map[string]oam.ScopeDefinition
	Policies  map[string]oam.PolicyDefinition
	Steps     map[string]oam.WorkflowStepDefinition
}

// autodetect is the workload type that stands for whatever is rendered.
const autodetect = "autodetects.core.oam.dev"

// componentSpec is what component, workload and policy definitions have in common.
type componentSpec struct {
	schematic     *oam.Schematic
	status        *oam.Status
	revisionLabel string
	isPolicy      bool
	// kind, or else reference, is the workload's. Neither is set if it is to be detected.
	kind      oam.WorkloadGVK
	reference oam.DefinitionReference
}

func (d Definitions) componentSpec(componentType string) (componentSpec, error) {
	if definition, ok := d.Components[componentType]; ok {
		spec := definition.Spec
		return componentSpec{
			schematic: schematicOf(spec.Schematic, spec.Extension), status: spec.Status, revisionLabel: spec.RevisionLabel,
			kind: spec.Workload.Definition, reference: d.workloadReference(spec.Workload),
		}, invalid("ComponentDefinition", componentType, definition.Validate(nil).ToAggregate())
	}
	if definition, ok := d.Workloads[componentType]; ok {
		spec := definition.Spec
		return componentSpec{
			schematic: schematicOf(spec.Schematic, spec.Extension), status: spec.Status, revisionLabel: spec.RevisionLabel,
			reference: spec.Reference,
		}, invalid("WorkloadDefinition", componentType, definition.Validate(nil).ToAggregate())
	}
	if componentType == oam.ComponentRefObjects {
		return componentSpec{}, nil
	}
	return componentSpec{}, fmt.Errorf("type: there is no ComponentDefinition or WorkloadDefinition %q", componentType)
}

// workloadReference returns the resource that a descriptor names, if that decides the kind.
func (d Definitions) workloadReference(workload oam.WorkloadTypeDescriptor) oam.DefinitionReference {
	if workload.Definition.Kind != "" || workload.Type == autodetect {
		return oam.DefinitionReference{}
	}
	return cmp.Or(d.Workloads[workload.Type].Spec.Reference, oam.DefinitionReference{Name: workload.Type})
}

func invalid(kind, name string, problems error) error {
	if problems == nil {
		return nil
	}
	return fmt.Errorf("%s %q is invalid: %w", kind, name, problems)
}

// schematicOf returns the schematic, which old definitions hold in their extension, or nil.
func schematicOf(schematic *oam.Schematic, extension *runtime.RawExtension) *oam.Schematic {
	if schematic != nil && *schematic != (oam.Schematic{}) {
		return schematic
	}
	if template := oldcue.Template(extension); template != "" {
		return &oam.Schematic{CUE: &oam.CUE{Template: template}}
	}
	return nil
}

// unpinned returns the definition's name in a type such as "web@v2".
func unpinned(typeName string) string {
	name, _, _ := strings.Cut(typeName, "@")
	return name
}

// revisionName returns the DefinitionRevision's name for a type such as "web@v2".
func revisionName(typeName string) string { return strings.Replace(typeName, "@", "-", 1) }
