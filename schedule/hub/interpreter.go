package hub

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
)

// Interpreters teach the planners further kinds. A function that is set takes the
// place of the built-in one for its kind.
type Interpreters map[schema.GroupKind]Interpreter

// Interpreter reads and edits the objects of one kind. Its functions must be pure.
// An error holds the object back as invalid, so it should name the field.
type Interpreter struct {
	// Demand reads a template, which it must not change. Without it, or a scale
	// subresource, the kind has no replicas, and every selected cluster gets the same manifest.
	Demand func(template *unstructured.Unstructured) (Demand, error)
	// SetReplicas writes one cluster's share into a copy of the template. A kind that
	// has Demand needs it.
	SetReplicas func(manifest *unstructured.Unstructured, replicas int32) error
	// Dependencies lists what propagateDeps sends along. It must not change the template.
	Dependencies func(template *unstructured.Unstructured) ([]Dependency, error)
}

// Demand is what a template asks of the fleet.
type Demand struct {
	Replicas int32
	// Request is what one replica needs. [schedule.PodRequest] gives that of a pod.
	Request corev1.ResourceList
}

// Dependency names an object in the namespace of the template that needs it.
type Dependency struct {
	GVK  schema.GroupVersionKind
	Name string
}

func (is Interpreters) of(kind schema.GroupKind) Interpreter {
	interpreter, builtIn := is[kind], builtInInterpreter(kind)
	if interpreter.Demand == nil {
		interpreter.Demand = builtIn.Demand
	}
	if interpreter.SetReplicas == nil {
		interpreter.SetReplicas = builtIn.SetReplicas
	}
	if interpreter.Dependencies == nil {
		interpreter.Dependencies = builtIn.Dependencies
	}
	return interpreter
}

// forTemplate also knows a custom kind by its scale subresource. A custom object that
// leaves its replica count unset has no replicas to divide.
func (is Interpreters) forTemplate(ctx context.Context, r plan.Reader, kind schema.GroupVersionKind, template *unstructured.Unstructured) (Interpreter, error) {
	interpreter := is.of(kind.GroupKind())
	if is[kind.GroupKind()].Demand != nil || !workload.IsCustom(kind.GroupKind()) {
		return interpreter, nil
	}
	path := workload.ReplicasPath(kind.GroupKind())
	if path == nil {
		var err error
		if path, err = readScalePath(ctx, r, kind); err != nil {
			return Interpreter{}, err
		}
		interpreter.Demand = countAt(path)
	}
	if path == nil || tree.At(template.Object, path...) == nil {
		interpreter.Demand = nil
	} else if interpreter.SetReplicas == nil {
		interpreter.SetReplicas = setCount(path...)
	}
	return interpreter, nil
}

// readScalePath returns nil for a kind that has no scale subresource.
func readScalePath(ctx context.Context, r plan.Reader, kind schema.GroupVersionKind) ([]string, error) {
	kinds, err := r.Kinds(ctx, "")
	i := slices.IndexFunc(kinds, func(k plan.KindInfo) bool { return k.GVK == kind })
	if err != nil || i < 0 {
		return nil, err
	}
	definitions, name := plan.Unstructured(workload.DefinitionKind), kinds[i].Resource+"."+kind.Group
	definition, found, err := definitions.Get(ctx, r, "", name)
	if !found && err == nil {
		definition, found, err = definitions.GetFresh(ctx, r, "", name)
	}
	if !found {
		return nil, err
	}
	return workload.ScalePath(definition, kind.Version), nil
}

// demand is zero for a kind without replicas.
func (interpreter Interpreter) demand(kind schema.GroupKind, template *unstructured.Unstructured) (Demand, error) {
	switch {
	case interpreter.Demand == nil:
		return Demand{}, nil
	case interpreter.SetReplicas == nil:
		return Demand{}, fmt.Errorf("the interpreter of %s has Demand, so it needs SetReplicas too", kind)
	}
	demand, err := interpreter.Demand(template)
	if err == nil && demand.Replicas < 0 {
		err = fmt.Errorf("the interpreter of %s found %d replicas; there must be 0 or more", kind, demand.Replicas)
	}
	return demand, err
}

// dependencies are sorted, and each is listed once.
func (is Interpreters) dependencies(ref plan.Ref, template *unstructured.Unstructured) ([]plan.Ref, error) {
	list := is.of(ref.GVK.GroupKind()).Dependencies
	if list == nil {
		return nil, nil
	}
	dependencies, err := list(template)
	if err != nil {
		return nil, err
	}
	var refs []plan.Ref
	for _, d := range dependencies {
		if dependency := (plan.Ref{GVK: d.GVK, Namespace: ref.Namespace, Name: d.Name}); d.Name != "" && dependency != ref {
			refs = append(refs, dependency)
		}
	}
	slices.SortFunc(refs, plan.Ref.Compare)
	return slices.Compact(refs), nil
}
