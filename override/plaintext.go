package override

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Plaintext is a JSON Patch operation (RFC 6902). Beyond the RFC, a negative index
// counts from the end of a list, and Add makes a missing labels or annotations map
// under any metadata. Any other missing parent is a failure.
type Plaintext struct {
	_ base.Room
	// Path is a JSON Pointer.
	Path     string
	Operator Operator
	// Value is anything that encodes as JSON; nil is null. Remove ignores it.
	Value any
}

func (o Plaintext) compile(path *field.Path) (string, action, field.ErrorList) {
	errs := append(editcheck.Pointer(path.Child("path"), o.Path), editcheck.Operator(path, o.Operator)...)
	value, err := toTree(o.Value)
	if err != nil {
		errs = append(errs, notJSON(path, err))
	}
	target, op := checked(o.Path), tree.Op(o.Operator)
	return "plaintext", func(e *Editor) (bool, error) {
		root := any(e.tree())
		if op != tree.Remove && holds(root, op, target, value) {
			return false, nil
		}
		if _, err := tree.Edit(tree.JSON(), root, op, target, clone(value)); err != nil {
			return false, fmt.Errorf("%s %s: %w", op, target, err)
		}
		return true, nil
	}, errs
}

// holds reports whether an add or replace would only write the value that is there.
func holds(root any, op tree.Op, target tree.Pointer, value any) bool {
	if op == tree.Add {
		parent, _ := tree.Get(tree.JSON(), root, target[:len(target)-1])
		fields, _ := parent.(map[string]any)
		old, found := fields[target[len(target)-1]]
		return found && reflect.DeepEqual(old, value)
	}
	old, err := tree.Get(tree.JSON(), root, target)
	return err == nil && reflect.DeepEqual(old, value)
}

func notJSON(path *field.Path, err error) *field.Error {
	return field.Invalid(path.Child("value"), field.OmitValueType{}, "must encode as JSON: "+err.Error())
}

// editText replaces the string at target with what rewrite makes of it.
func (e *Editor) editText(target tree.Pointer, rewrite func(string) (string, error)) (changed bool, err error) {
	node, err := tree.Get(tree.JSON(), any(e.tree()), target)
	if err != nil {
		return false, fmt.Errorf("%s: %w", target, err)
	}
	old, isText := node.(string)
	if !isText {
		return false, fmt.Errorf("%s is not a string", target)
	}
	text, err := rewrite(old)
	if err != nil {
		return false, fmt.Errorf("%s: %w", target, err)
	}
	e.work += len(old) + len(text)
	_, err = tree.Edit(tree.JSON(), any(e.tree()), tree.Replace, target, any(text))
	return text != old, err
}
