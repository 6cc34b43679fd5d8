package render

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/internal/lists"
)

// Renderer renders components and judges their health. The zero value knows every
// schematic but CUE.
type Renderer struct {
	_ base.Room
	// CUE runs templates, health policies and custom statuses. Without it, a
	// definition that has any of them does not render.
	CUE Evaluator
	// HelmRepositoryVersion and HelmReleaseVersion are the versions of Flux's two
	// APIs. They default to v1 and v2.
	HelmRepositoryVersion, HelmReleaseVersion string
}

// RenderInput is one component at one place.
type RenderInput struct {
	Component   oam.ApplicationComponent
	Definitions Definitions
	Catalog     Catalog
	Context     Context
	// NameByRevision names a workload that is a Deployment after Context.Revision, so
	// that two revisions can run side by side.
	NameByRevision bool
	// WorkloadStatus is the status of the live, healthy workload; see [Rendered.Deferred].
	// It is nil until then, and empty for a workload that has none.
	WorkloadStatus map[string]any
	// Referred holds the objects of a ref-objects component, which the caller finds.
	Referred []*unstructured.Unstructured
}

// Rendered is a rendered component.
type Rendered struct {
	// Objects is what to apply, ordered by stage. The workload is first in its stage,
	// or left out if a trait manages it.
	Objects []Object
	// Workload is the component's main object.
	Workload Object
	// Deferred is set if a PostDispatch trait reads the workload's status, and so has
	// no objects yet. Once [Health.Admits] that stage, render again with
	// [RenderInput.WorkloadStatus].
	Deferred bool
	// Warnings have no Ref: they are about the Application.
	Warnings []plan.Warning

	// subjects holds the component and then its traits, for Health.
	subjects []subject
	status   oam.ApplicationComponentStatus
	context  Context
}

// Object is a rendered object, named and labelled.
type Object struct {
	_   base.Room
	Ref plan.Ref
	// Manifest belongs to the caller.
	Manifest *unstructured.Unstructured
	// Stage is never empty.
	Stage oam.StageType
	// Trait is the type of the trait that made the object, if one did.
	Trait string
	// Key is the object's name under the template's outputs. The workload has none.
	Key string
}

// ErrUnsupported is wrapped by the error of a definition that only KubeVela can act on.
var ErrUnsupported = errors.New("unsupported")

var errNoCUE = errors.New("CUE is unsupported here: no evaluator is installed")

// Render renders a component. An error is a fault of the component or of a definition,
// unless it wraps [ErrUnavailable]. It names the component, the trait and the field.
// Nothing comes with it.
func (r Renderer) Render(in RenderInput) (Rendered, error) {
	component, err := in.Definitions.componentSpec(in.Component.Type)
	if err != nil {
		return Rendered{}, fmt.Errorf("component %q: %w", in.Component.Name, err)
	}
	return r.render(fmt.Sprintf("component %q", in.Component.Name), in, component)
}

// PolicyInput is a policy that has a PolicyDefinition.
type PolicyInput struct {
	Policy      oam.AppPolicy
	Definitions Definitions
	Catalog     Catalog
	Context     Context
}

// RenderPolicy renders a policy as Render does a component. A definition that
// kubeplan cannot act on gives a warning and no object.
func (r Renderer) RenderPolicy(in PolicyInput) (Rendered, error) {
	policy := in.Policy
	name := fmt.Sprintf("policy %q", policy.Name)
	definition, ok := in.Definitions.Policies[policy.Type]
	if !ok {
		return Rendered{}, fmt.Errorf("%s: type: there is no PolicyDefinition %q", name, policy.Type)
	}
	if err := invalid("PolicyDefinition", policy.Type, definition.Validate(nil).ToAggregate()); err != nil {
		return Rendered{}, fmt.Errorf("%s: %w", name, err)
	}
	if definition.Spec.Schematic == nil || definition.Spec.Scope == oam.ApplicationScope {
		return Rendered{Warnings: []plan.Warning{{
			Reason:  plan.ReasonUnsupported,
			Message: name + " has no effect: its definition needs a schematic, and no scope",
		}}}, nil
	}
	component := oam.ApplicationComponent{Name: policy.Name, Type: policy.Type, Properties: policy.Properties}
	return r.render(name, RenderInput{Component: component, Catalog: in.Catalog, Context: in.Context}, componentSpec{schematic: definition.Spec.Schematic, isPolicy: true})
}

// rendering is the state of one call of Render.
type rendering struct {
	Renderer
	RenderInput
	// name is the component or policy as messages call it.
	name          string
	componentSpec componentSpec
	properties    map[string]any
	workload      *Value
	// chart is set for a Helm component. Traits patch it in place of the workload.
	chart    *chart
	others   []extraObject
	traits   []trait
	warnings []plan.Warning
}

// extraObject is an object other than the workload, before it is named and labelled.
type extraObject struct {
	key   string
	value *Value
	// trait is nil for the component's own.
	trait *trait
}

func (r Renderer) render(name string, in RenderInput, b componentSpec) (Rendered, error) {
	g := rendering{Renderer: r, RenderInput: in, name: name, componentSpec: b}
	if err := g.renderComponent(); err != nil {
		return Rendered{}, fmt.Errorf("%s: %w", name, err)
	}
	if err := g.renderTraits(); err != nil {
		return Rendered{}, fmt.Errorf("%s: %w", name, err)
	}
	result, err := g.finish()
	if err != nil {
		return Rendered{}, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

func (g *rendering) renderComponent() (err error) {
	g.properties, err = decodeProperties(g.Component.Properties)
	if err != nil {
		return err
	}
	schematic := g.componentSpec.schematic
	switch {
	case IsRefObjects(g.Component.Type) && !g.componentSpec.isPolicy:
		return g.renderReferred()
	case schematic == nil:
		return fmt.Errorf("the definition of %q has no spec.schematic", g.Component.Type)
	case g.CUE == nil && (schematic.CUE != nil || usesCUE(g.componentSpec.status)):
		return errNoCUE
	case schematic.CUE != nil:
		return g.renderCUE(schematic.CUE.Template)
	case schematic.KUBE != nil:
		output, err := renderKube(schematic.KUBE, g.properties)
		if err != nil {
			return err
		}
		return g.setWorkload(output)
	case schematic.HELM != nil:
		return g.renderHelm(schematic.HELM)
	default:
		return g.renderTerraform(schematic.Terraform)
	}
}

func decodeProperties(raw *runtime.RawExtension) (map[string]any, error) {
	properties, err := decodeObject(raw)
	if err != nil {
		return nil, fmt.Errorf("properties: %w", err)
	}
	return properties, nil
}

func usesCUE(status *oam.Status) bool {
	return status != nil && (status.HealthPolicy != "" || status.CustomStatus != "")
}

func (g *rendering) renderCUE(source string) error {
	evaluation, err := g.evaluate(g.name, Template{source, g.properties, g.Context.fields(g.Component, g.properties)})
	if err != nil {
		return err
	}
	switch {
	case evaluation.Output == nil && g.componentSpec.isPolicy:
		return fmt.Errorf("the type %q is %w: it is not built in here, and its template makes no object under output", g.Component.Type, ErrUnsupported)
	case evaluation.Output == nil:
		return errors.New("output: the template must have this field, which is the workload")
	}
	if err := g.setWorkload(evaluation.Output); err != nil {
		return err
	}
	return g.addOutputs(evaluation.Outputs, nil)
}

// setWorkload takes the first item of a List for the workload, and the others as outputs.
func (g *rendering) setWorkload(output *Value) error {
	if err := g.addOutput("output", Field{"output", output}, nil); err != nil {
		return err
	}
	if len(g.others) == 0 {
		return errors.New("output: a List needs at least one item")
	}
	g.workload, g.others = g.others[0].value, g.others[1:]
	return nil
}

func (g *rendering) evaluate(who string, template Template) (Evaluation, error) {
	evaluation, err := g.CUE.EvaluateTemplate(template)
	if len(evaluation.Ignored) > 0 {
		g.warn(ReasonUnknownProperty, "%s: the definition has no parameter %s", who, brief.List(evaluation.Ignored))
	}
	return evaluation, err
}

func (g *rendering) addOutputs(outputs []Field, maker *trait) error {
	for _, output := range outputs {
		if err := g.addOutput("outputs."+output.Name, output, maker); err != nil {
			return err
		}
	}
	return nil
}

// addOutput adds an object, or each item of a List.
func (g *rendering) addOutput(field string, output Field, maker *trait) error {
	if err := requireKind(field, output.Value); err != nil {
		return err
	}
	if !lists.IsList(output.Value.text("apiVersion"), output.Value.text("kind")) {
		g.others = append(g.others, extraObject{output.Name, output.Value, maker})
		return nil
	}
	items := output.Value.Fields["items"]
	if items == nil || items.Items == nil {
		return fmt.Errorf("%s: a List needs the list items", field)
	}
	for i, item := range items.Items {
		if err := g.addOutput(fmt.Sprintf("%s.items[%d]", field, i), Field{fmt.Sprintf("%s-%d", output.Name, i), item}, maker); err != nil {
			return err
		}
	}
	return nil
}

func requireKind(field string, object *Value) error {
	if object.text("apiVersion") == "" || object.text("kind") == "" {
		return fmt.Errorf("%s: must be an object with apiVersion and kind", field)
	}
	return nil
}

func (g *rendering) warn(reason plan.Reason, format string, args ...any) {
	g.warnings = append(g.warnings, plan.Warning{Reason: reason, Message: brief.Message(fmt.Sprintf(format, args...))})
}

// declaredKind returns the workload's kind as the definition states it, if it does.
func (g *rendering) declaredKind() oam.WorkloadGVK {
	if g.componentSpec.kind.Kind != "" {
		return g.componentSpec.kind
	}
	apiVersion, kind := g.Catalog.References[g.componentSpec.reference].ToAPIVersionAndKind()
	return oam.WorkloadGVK{APIVersion: apiVersion, Kind: kind}
}

func (g *rendering) workloadKind() oam.WorkloadGVK {
	rendered := oam.WorkloadGVK{APIVersion: g.workload.text("apiVersion"), Kind: g.workload.text("kind")}
	if g.isTerraform() {
		return rendered
	}
	return cmp.Or(g.declaredKind(), rendered)
}

func (g *rendering) scopes() ([]corev1.ObjectReference, error) {
	var scopes []corev1.ObjectReference
	for _, scopeType := range slices.Sorted(maps.Keys(g.Component.Scopes)) {
		definition, ok := g.Definitions.Scopes[scopeType]
		if !ok {
			return nil, fmt.Errorf("scopes: there is no ScopeDefinition %q", scopeType)
		}
		apiVersion, kind := g.Catalog.References[definition.Spec.Reference].ToAPIVersionAndKind()
		if kind == "" {
			return nil, fmt.Errorf("scopes: there is no CustomResourceDefinition %q, which ScopeDefinition %q names", definition.Spec.Reference.Name, scopeType)
		}
		if definition.Spec.WorkloadRefsPath != "" {
			g.warn(plan.ReasonUnsupported, "ScopeDefinition %q: spec.workloadRefsPath has no effect: scope instances are not written", scopeType)
		}
		scopes = append(scopes, corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Name: g.Component.Scopes[scopeType]})
	}
	return scopes, nil
}
