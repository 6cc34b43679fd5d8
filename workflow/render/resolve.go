package render

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Resolver finds definitions: in an Application's namespace, then in the system
// namespace, then among those that have none.
type Resolver struct {
	_ base.Room
	// SystemNamespace defaults to vela-system.
	SystemNamespace string
}

// DefaultSystemNamespace holds the shared definitions unless an option names another.
const DefaultSystemNamespace = "vela-system"

// Missing is a definition that was looked for and not found.
type Missing struct {
	Ref     plan.Ref
	Message string
}

// Reads lists the kinds that [Resolver.Resolve] and [ReadCatalog] read.
func Reads() []plan.KindInfo {
	return []plan.KindInfo{
		oam.ComponentDefinitionKind.KindInfo, oam.WorkloadDefinitionKind.KindInfo, oam.TraitDefinitionKind.KindInfo,
		oam.ScopeDefinitionKind.KindInfo, oam.PolicyDefinitionKind.KindInfo, oam.DefinitionRevisionKind.KindInfo,
		oam.WorkflowStepDefinitionKind.KindInfo, crdKind().KindInfo,
	}
}

// ResolveInput names the definitions that an Application needs.
type ResolveInput struct {
	// Namespace is the Application's.
	Namespace   string
	Components  []oam.ApplicationComponent
	PolicyTypes []string
	StepTypes   []string
}

// Resolution is the definitions that were found, and those that were not.
type Resolution struct {
	Definitions Definitions
	Missing     []Missing
}

// Resolve reads the definitions of the components, of their traits and scopes, and
// of the policy and step types. A type such as "web@v2" is read from its DefinitionRevision.
// The copies keep only name, namespace, labels and spec, and share those with the
// Reader's objects. An error is a failed read.
func (r Resolver) Resolve(ctx context.Context, reader plan.Reader, in ResolveInput) (Resolution, error) {
	componentTypes, traitTypes, scopeTypes := sets.New[string](), sets.New[string](), sets.New[string]()
	for _, component := range in.Components {
		componentTypes.Insert(component.Type)
		scopeTypes.Insert(slices.Collect(maps.Keys(component.Scopes))...)
		for _, trait := range component.Traits {
			traitTypes.Insert(trait.Type)
		}
	}
	s := search{reader: reader, namespaces: slices.Compact([]string{in.Namespace, cmp.Or(r.SystemNamespace, DefaultSystemNamespace)})}
	for _, wanted := range []struct {
		types sets.Set[string]
		kind  plan.KindInfo
		find  func(context.Context, string) (bool, error)
	}{
		{componentTypes, oam.ComponentDefinitionKind.KindInfo, s.component},
		{traitTypes, oam.TraitDefinitionKind.KindInfo, s.trait},
		{scopeTypes, oam.ScopeDefinitionKind.KindInfo, s.scope},
		{sets.New(in.PolicyTypes...), oam.PolicyDefinitionKind.KindInfo, s.policy},
		{sets.New(in.StepTypes...), oam.WorkflowStepDefinitionKind.KindInfo, s.step},
	} {
		for _, typeName := range sets.List(wanted.types.Delete("")) {
			found, err := wanted.find(ctx, typeName)
			if err != nil {
				return Resolution{}, err
			}
			if !found {
				s.miss(wanted.kind, typeName)
			}
		}
	}
	return Resolution{Definitions: s.found, Missing: s.missing}, nil
}

type search struct {
	reader     plan.Reader
	namespaces []string
	found      Definitions
	missing    []Missing
}

func (s *search) miss(kind plan.KindInfo, typeName string) {
	ref := plan.Ref{GVK: kind.GVK, Namespace: s.namespaces[len(s.namespaces)-1], Name: typeName}
	what := fmt.Sprintf("%s %q", kind.GVK.Kind, typeName)
	if strings.Contains(typeName, "@") {
		ref.GVK, ref.Name = oam.DefinitionRevisionKind.GVK, revisionName(typeName)
		what = fmt.Sprintf("DefinitionRevision %q of a %s", ref.Name, kind.GVK.Kind)
	}
	s.missing = append(s.missing, Missing{ref, fmt.Sprintf("there is no %s in namespace %s", what, strings.Join(s.namespaces, " or "))})
}

func (s *search) component(ctx context.Context, typeName string) (bool, error) {
	d, found, err := findPinnable(ctx, s, oam.ComponentDefinitionKind, typeName, func(r *oam.DefinitionRevisionSpec) (*oam.ComponentDefinition, bool) {
		return &r.ComponentDefinition, r.DefinitionType == oam.ComponentType
	})
	if err != nil {
		return false, err
	}
	if !found {
		found, err := s.workload(ctx, typeName)
		return found || typeName == oam.ComponentRefObjects, err
	}
	put(&s.found.Components, typeName, oam.ComponentDefinition{ObjectMeta: essence(d, typeName), Spec: d.Spec})
	if workload := d.Spec.Workload; workload.Definition.Kind == "" && workload.Type != autodetect {
		// Without a WorkloadDefinition the type names a resource.
		_, err = s.workload(ctx, workload.Type)
	}
	return true, err
}

func (s *search) workload(ctx context.Context, typeName string) (bool, error) {
	d, found, err := find(ctx, s, oam.WorkloadDefinitionKind, typeName, nil)
	if found {
		put(&s.found.Workloads, typeName, oam.WorkloadDefinition{ObjectMeta: essence(d, typeName), Spec: d.Spec})
	}
	return found, err
}

func (s *search) trait(ctx context.Context, typeName string) (bool, error) {
	d, found, err := findPinnable(ctx, s, oam.TraitDefinitionKind, typeName, func(r *oam.DefinitionRevisionSpec) (*oam.TraitDefinition, bool) {
		return &r.TraitDefinition, r.DefinitionType == oam.TraitType
	})
	if found {
		put(&s.found.Traits, typeName, oam.TraitDefinition{ObjectMeta: essence(d, typeName), Spec: d.Spec})
	}
	return found, err
}

func (s *search) policy(ctx context.Context, typeName string) (bool, error) {
	d, found, err := findPinnable(ctx, s, oam.PolicyDefinitionKind, typeName, func(r *oam.DefinitionRevisionSpec) (*oam.PolicyDefinition, bool) {
		return &r.PolicyDefinition, r.DefinitionType == oam.PolicyType
	})
	if found {
		put(&s.found.Policies, typeName, oam.PolicyDefinition{ObjectMeta: essence(d, typeName), Spec: d.Spec})
	}
	return found, err
}

func (s *search) step(ctx context.Context, typeName string) (bool, error) {
	d, found, err := findPinnable(ctx, s, oam.WorkflowStepDefinitionKind, typeName, func(r *oam.DefinitionRevisionSpec) (*oam.WorkflowStepDefinition, bool) {
		return &r.WorkflowStepDefinition, r.DefinitionType == oam.WorkflowStepType
	})
	if found {
		put(&s.found.Steps, typeName, oam.WorkflowStepDefinition{ObjectMeta: essence(d, typeName), Spec: d.Spec})
	}
	return found, err
}

func (s *search) scope(ctx context.Context, typeName string) (bool, error) {
	d, found, err := find(ctx, s, oam.ScopeDefinitionKind, typeName, nil)
	if !found {
		return false, err
	}
	put(&s.found.Scopes, typeName, oam.ScopeDefinition{ObjectMeta: essence(d, typeName), Spec: d.Spec})
	gvk, err := readReference(ctx, s.reader, d.Spec.Reference)
	if err == nil && gvk.Empty() {
		s.missing = append(s.missing, Missing{
			Ref:     crdKind().Ref("", d.Spec.Reference.Name),
			Message: fmt.Sprintf("there is no CustomResourceDefinition %q, which ScopeDefinition %q names", d.Spec.Reference.Name, typeName),
		})
	}
	return true, err
}

// findPinnable is find for the kinds that have revisions. inside returns a revision's
// definition, and whether it is of the kind.
func findPinnable[T plan.Object](ctx context.Context, s *search, kind plan.Kind[T], typeName string, inside func(*oam.DefinitionRevisionSpec) (T, bool)) (definition T, found bool, err error) {
	if !strings.Contains(typeName, "@") {
		return find(ctx, s, kind, typeName, nil)
	}
	_, found, err = find(ctx, s, oam.DefinitionRevisionKind, revisionName(typeName), func(revision *oam.DefinitionRevision) (ok bool) {
		definition, ok = inside(&revision.Spec)
		return ok
	})
	return definition, found, err
}

// find returns the first object of that name that fits, if fits is given.
func find[T plan.Object](ctx context.Context, s *search, kind plan.Kind[T], name string, fits func(T) bool) (none T, found bool, err error) {
	if name == "" {
		return none, false, nil
	}
	for _, namespace := range append(slices.Clip(s.namespaces), metav1.NamespaceNone) {
		list, err := kind.List(ctx, s.reader, plan.Query{Namespace: namespace, Name: name})
		if err != nil {
			return none, false, err
		}
		// A query with no namespace reads all of them; those with none sort first.
		if len(list) > 0 && list[0].GetNamespace() == namespace && (fits == nil || fits(list[0])) {
			return list[0], true, nil
		}
	}
	return none, false, nil
}

// essence is the metadata that bears on rendering.
func essence(definition metav1.Object, typeName string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: unpinned(typeName), Namespace: definition.GetNamespace(), Labels: definition.GetLabels()}
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
