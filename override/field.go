package override

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/override/internal/embedded"
)

// Field edits a JSON or YAML document that the object holds as a string, such as a
// file in a ConfigMap. Keys keep their order, untouched values their spelling, and
// YAML its comments. JSON is written compactly.
type Field struct {
	// FieldPath is a JSON Pointer to the string.
	FieldPath string
	// Exactly one of JSON and YAML must have operations.
	JSON, YAML []FieldOperation
}

// FieldOperation is a [Plaintext] edit inside the document of a [Field].
type FieldOperation struct {
	_ base.Room
	// SubPath is a JSON Pointer. Empty means the whole document.
	SubPath  string
	Operator Operator
	// Value is needed by Add and Replace, and must be nil for Remove. For null,
	// give json.RawMessage("null").
	Value any
}

func (o Field) compile(path *field.Path) (string, action, field.ErrorList) {
	errs := editcheck.Field(path, o.FieldPath, len(o.JSON), len(o.YAML))
	format, given, patch := "json", o.JSON, embedded.PatchJSON
	if len(o.YAML) > 0 {
		format, given, patch = "yaml", o.YAML, embedded.PatchYAML
	}
	operations := make([]embedded.Operation, len(given))
	for i, operation := range given {
		path := path.Child(format).Index(i)
		errs = append(errs, editcheck.FieldOperation(path, operation.SubPath, operation.Operator, operation.Value != nil)...)
		value, err := embedded.Canonical(operation.Value)
		if err != nil {
			errs = append(errs, notJSON(path, err))
		}
		operations[i] = embedded.Operation{Op: tree.Op(operation.Operator), Path: checked(operation.SubPath), Value: value}
	}
	target := checked(o.FieldPath)
	return "field", func(e *Editor) (bool, error) {
		return e.editText(target, func(text string) (string, error) {
			patched, err := patch(text, operations)
			if err != nil {
				return "", fmt.Errorf("%s: %w", format, err)
			}
			return patched, nil
		})
	}, errs
}
