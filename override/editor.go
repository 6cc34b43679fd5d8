package override

import (
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Func is an overrider of your own. It edits [Editor.Object] in place, and an error
// fails the whole override. It must be safe for concurrent use. Its changes are
// explained and its lack of any is warned of, which costs a copy of the object.
type Func func(*Editor) error

func (f Func) compile(path *field.Path) (string, action, field.ErrorList) {
	if f == nil {
		return "func", nil, field.ErrorList{field.Required(path, "give a function")}
	}
	return "func", func(e *Editor) (bool, error) {
		before := e.tree()
		// The function works on a copy, and the next edit on a copy of that, so that
		// nothing which the function keeps or shares is ever written to.
		e.object.Object = clone(before).(map[string]any)
		if err := f(e); err != nil {
			return false, err
		}
		after, err := importTree(e.tree())
		e.object.Object = after
		return !reflect.DeepEqual(before, after), err
	}, nil
}

// Editor is the copy of an object that is being overridden. It is valid only
// during the call of a [Func].
type Editor struct {
	object   unstructured.Unstructured
	settings *settings
	// source is the edit under way, and nameless the one that left the object without an identity.
	source, nameless Source
	warnings         []Warning
	history          history
	// work is about the bytes that the edits have made or gone through.
	work int
}

// Object returns the object as the edits so far have left it.
func (e *Editor) Object() *unstructured.Unstructured { return &e.object }

// Warn adds a warning about this edit, with a message formatted as by [fmt.Sprintf].
func (e *Editor) Warn(reason plan.Reason, format string, args ...any) {
	e.warnings = append(e.warnings, Warning{Source: e.source, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

func (e *Editor) tree() map[string]any { return e.object.Object }

const (
	// maxWork bounds what edits multiply: values by containers, and documents by the edits
	// that write them anew. A policy of a few KiB could otherwise make gigabytes.
	maxWork = 64 << 20
	// visitWork is the work of looking at one container, label or listed object.
	visitWork = 16
)

var errTooMuchWork = fmt.Errorf("the edits of one object may make or rewrite at most %d MiB; use fewer or smaller ones", maxWork>>20)

// spend counts work that is about to be done.
func (e *Editor) spend(work int) error {
	e.work += work
	if e.work > maxWork {
		return errTooMuchWork
	}
	return nil
}

var errNoObject = errors.New("the object is nil")

func newEditor(obj plan.Object, settings *settings) (*Editor, error) {
	if check.IsNil(obj) {
		return nil, errNoObject
	}
	e := &Editor{settings: settings}
	var err error
	if content, ok := obj.(runtime.Unstructured); ok {
		e.object.Object, err = importTree(content.UnstructuredContent())
	} else {
		e.object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	}
	if err != nil {
		return nil, fmt.Errorf("copy %s: %w", obj.GetName(), err)
	}
	if e.object.GetKind() == "" {
		// Clients hand out typed objects without their kind.
		for _, kind := range kube.Kinds() {
			if reflect.TypeOf(kind.New()) == reflect.TypeOf(obj) {
				e.object.SetGroupVersionKind(kind.GVK)
			}
		}
	}
	if missing := e.missingIdentity(); missing != "" {
		return nil, fmt.Errorf("the %T named %q has no %s; set it before overriding", obj, obj.GetName(), missing)
	}
	return e, nil
}

func (e *Editor) run(edits []edit) error {
	for _, edit := range edits {
		e.source = edit.source
		var before any
		if e.settings.Explain {
			before = clone(e.tree())
		}
		warned := len(e.warnings)
		changed, err := edit.action(e)
		if err == nil && e.work > maxWork {
			err = errTooMuchWork
		}
		switch {
		case err != nil:
			return &Error{Source: edit.source, Err: err}
		case !changed && len(e.warnings) == warned:
			e.Warn(ReasonNoEffect, "changes nothing")
		case e.settings.Explain:
			e.history.compare(edit.source, nil, before, e.tree())
		}
		// A later edit may still put back a name that this one removed.
		if e.missingIdentity() == "" {
			e.nameless = Source{}
		} else if e.nameless == (Source{}) {
			e.nameless = edit.source
		}
	}
	return nil
}

func (e *Editor) finish() (Overridden, error) {
	if missing := e.missingIdentity(); missing != "" {
		return Overridden{}, &Error{Source: e.nameless, Err: fmt.Errorf("the result has no %s, which every object needs", missing)}
	}
	return Overridden{Object: &e.object, Warnings: e.warnings, Changes: e.history.changes}, nil
}

func (e *Editor) missingIdentity() string {
	switch {
	case e.object.GetAPIVersion() == "":
		return "/apiVersion"
	case e.object.GetKind() == "":
		return "/kind"
	case e.object.GetName() == "":
		return "/metadata/name"
	}
	return ""
}
