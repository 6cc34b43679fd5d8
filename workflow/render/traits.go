package render

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// trait is one entry of a component's traits, with its definition.
type trait struct {
	typeName string
	// index is its place in the list, and position its place among those of its definition.
	index, position int
	oam.TraitDefinitionSpec
	labels     labels.Set
	properties map[string]any
}

func (t *trait) String() string { return fmt.Sprintf("trait %q (traits[%d])", t.typeName, t.index) }

func (t *trait) stage() oam.StageType { return cmp.Or(t.Stage, oam.DefaultDispatch) }

var (
	commentLine = regexp.MustCompile(`(?m)^\s*//.*$`)
	// statusOrWhole matches a read of the workload's status, or of all of the workload.
	statusOrWhole = regexp.MustCompile(`context\.output(\.status\b|[^.\w]|$)`)
)

// needsStatus reports whether the trait can only be rendered from the live workload.
// It goes by the text, since a template may test for the status and not fail without it.
func (t *trait) needsStatus() bool {
	if t.Stage != oam.PostDispatch || t.Schematic.CUE == nil {
		return false
	}
	source := strings.NewReplacer(`["`, ".", `"]`, "").Replace(commentLine.ReplaceAllString(t.Schematic.CUE.Template, ""))
	return strings.Contains(source, ".status") && statusOrWhole.MatchString(source)
}

func (g *rendering) renderTraits() error {
	g.traits = make([]trait, len(g.Component.Traits))
	positions := map[string]int{}
	for i, entry := range g.Component.Traits {
		name := unpinned(entry.Type)
		g.traits[i] = trait{typeName: entry.Type, index: i, position: positions[name]}
		positions[name]++
		if err := g.loadTrait(&g.traits[i], entry); err != nil {
			return fmt.Errorf("%s: %w", &g.traits[i], err)
		}
	}
	if err := g.checkConflicts(); err != nil {
		return err
	}
	// Those that need the status run last, so no other object depends on whether it is known.
	for _, late := range []bool{false, true} {
		for i := range g.traits {
			t := &g.traits[i]
			if t.needsStatus() != late || (late && g.WorkloadStatus == nil) {
				continue
			}
			if err := g.renderTrait(t, late); err != nil {
				return fmt.Errorf("%s: %w", t, err)
			}
		}
	}
	return nil
}

func (g *rendering) loadTrait(t *trait, entry oam.ApplicationTrait) (err error) {
	definition, ok := g.Definitions.Traits[entry.Type]
	if !ok {
		return errors.New("there is no such TraitDefinition")
	}
	if err := invalid("TraitDefinition", entry.Type, definition.Validate(nil).ToAggregate()); err != nil {
		return err
	}
	t.TraitDefinitionSpec, t.labels = definition.Spec, definition.Labels
	t.Schematic = schematicOf(t.Schematic, t.Extension)
	switch {
	case t.Schematic == nil:
		return errors.New("its definition has no spec.schematic")
	case g.CUE == nil && (t.Schematic.CUE != nil || usesCUE(t.Status)):
		return errNoCUE
	}
	if kind := g.workloadKind(); !g.appliesTo(t.AppliesToWorkloads, kind) {
		g.warn(ReasonUnexpectedWorkload, "%s: %s is meant for %s, not for a %s", g.name, t, strings.Join(t.AppliesToWorkloads, ", "), kind.Kind)
	}
	t.properties, err = decodeProperties(entry.Properties)
	return err
}

func (g *rendering) appliesTo(entries []string, kind oam.WorkloadGVK) bool {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind))
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry string) bool {
		return entry == g.componentSpec.reference.Name || matches(entry, unpinned(g.Component.Type), resource.GroupResource())
	})
}

// matches reports whether an entry of conflictsWith or appliesToWorkloads covers a definition.
func matches(entry, definition string, resource schema.GroupResource) bool {
	return entry == "*" || entry == definition || (!resource.Empty() && (entry == resource.String() || entry == "*."+resource.Group))
}

func (g *rendering) checkConflicts() error {
	for i := range g.traits {
		for _, entry := range g.traits[i].ConflictsWith {
			selector := labels.Nothing()
			if text, ok := strings.CutPrefix(entry, "labelSelector:"); ok {
				selector, _ = labels.Parse(text) // the definition is valid
			}
			for j := range g.traits {
				other := &g.traits[j]
				if i != j && (selector.Matches(other.labels) || matches(entry, unpinned(other.typeName), schema.ParseGroupResource(other.Reference.Name))) {
					return fmt.Errorf("%s: conflictsWith %q rules out %s; keep one of them", &g.traits[i], entry, other)
				}
			}
		}
	}
	return nil
}

func (g *rendering) renderTrait(t *trait, withStatus bool) error {
	if t.Schematic.KUBE != nil {
		object, err := renderKube(t.Schematic.KUBE, t.properties)
		if err != nil {
			return err
		}
		return g.addOutput("template", Field{unpinned(t.typeName), object}, t)
	}
	who := g.name + ": " + t.String()
	evaluation, err := g.evaluate(who, Template{t.Schematic.CUE.Template, t.properties, g.traitContext(withStatus)})
	if err != nil {
		return err
	}
	if evaluation.Output != nil {
		g.warn(plan.ReasonUnsupported, "%s: output has no effect in a trait; put the object under outputs", who)
	}
	if err := g.addOutputs(evaluation.Outputs, t); err != nil {
		return err
	}
	if withStatus && (evaluation.Patch != nil || len(evaluation.PatchOutputs) > 0) {
		// The patch would be undone each time that it made the workload unhealthy.
		g.warn(plan.ReasonUnsupported, "%s: patches have no effect in a trait that reads the workload's status", who)
		return nil
	}
	if err := g.patchWorkload(evaluation.Patch); err != nil {
		return fmt.Errorf("patch: %w", err)
	}
	return g.patchOutputs(evaluation.PatchOutputs)
}

func (g *rendering) traitContext(withStatus bool) map[string]any {
	var output map[string]any
	if g.chart != nil {
		output = g.chart.outline()
	} else {
		output = g.workload.Tree().(map[string]any)
	}
	if withStatus {
		output["status"] = g.WorkloadStatus
	}
	outputs := make(map[string]any, len(g.others))
	for _, other := range g.others {
		outputs[other.key] = other.value.Tree()
	}
	context := g.Context.fields(g.Component, g.properties)
	context["componentType"], context["output"], context["outputs"] = g.Component.Type, output, outputs
	return context
}

func (g *rendering) patchWorkload(patch *Value) (err error) {
	switch {
	case patch == nil:
	case g.isTerraform():
		err = errors.New("a Terraform component cannot be patched; its traits may only add objects")
	case g.chart != nil:
		err = g.chart.apply(patch)
	default:
		g.workload, err = applyPatch(g.workload, patch)
	}
	return err
}

func (g *rendering) patchOutputs(patches []Field) (err error) {
	for _, patch := range patches {
		for i, other := range g.others {
			if other.key != patch.Name {
				continue
			}
			g.others[i].value, err = applyPatch(other.value, patch.Value)
			if err != nil {
				return fmt.Errorf("patchOutputs.%s: %w", patch.Name, err)
			}
		}
	}
	return nil
}
