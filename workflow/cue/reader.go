package cue

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"

	cuelang "cuelang.org/go/cue"

	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// maxConstraintDepth ends the reading of element constraints that refer to themselves.
const maxConstraintDepth = 3

// reader copies a CUE value into a plain tree. Each level works on its own copy of the reader.
type reader struct {
	// patch asks for directives and element constraints too.
	patch bool
	// inDefault is set below a value that is only a default.
	inDefault bool
	depth     int
	// constraints counts the element constraints around the value. Within one, what is
	// not concrete is a mere type, and is left out.
	constraints int
}

func (r reader) readOptional(v cuelang.Value) (*render.Value, error) {
	if !v.Exists() {
		return nil, nil
	}
	return r.read(v)
}

// readFields reads a struct's regular fields in order. An absent struct has none.
func (r reader) readFields(v cuelang.Value) ([]render.Field, error) {
	if !v.Exists() {
		return nil, nil
	}
	v, _ = v.Default()
	if err := v.Err(); err != nil {
		return nil, err
	}
	var fields []render.Field
	err := r.eachField(v, func(name string, value *render.Value) {
		fields = append(fields, render.Field{Name: name, Value: value})
	})
	return fields, err
}

func (r reader) read(field cuelang.Value) (*render.Value, error) {
	r.depth++
	if r.depth > syntax.MaxDepth {
		return nil, fmt.Errorf("a value nests more than %d levels deep", syntax.MaxDepth)
	}
	v := field
	if v.Kind() == cuelang.BottomKind {
		v, _ = v.Default()
		r.inDefault = true
	}
	value := &render.Value{Default: r.inDefault}
	if r.patch {
		value.PatchKey, value.PatchStrategy = directives(field)
	}
	var err error
	switch v.Kind() {
	case cuelang.StructKind:
		value.Fields = map[string]*render.Value{}
		err = r.eachField(v, func(name string, child *render.Value) { value.Fields[name] = child })
	case cuelang.ListKind:
		err = r.readList(v, value)
	case cuelang.BottomKind:
		err = notConcrete(v)
	default:
		value.Scalar, err = scalar(v)
	}
	return value, err
}

func (r reader) eachField(v cuelang.Value, use func(string, *render.Value)) error {
	// With optional fields come the required ones that nobody gave.
	fields, err := v.Fields(cuelang.Optional(true))
	if err != nil {
		return err
	}
	for fields.Next() {
		label := fields.Selector()
		if label.ConstraintType() == cuelang.RequiredConstraint && r.constraints == 0 {
			return fmt.Errorf("%s: is required", fields.Value().Path())
		}
		if label.IsConstraint() {
			continue
		}
		child, err := r.read(fields.Value())
		if err == nil {
			use(label.Unquoted(), child)
		} else if r.constraints == 0 || fields.Value().Err() != nil {
			return err
		}
	}
	return nil
}

func (r reader) readList(v cuelang.Value, list *render.Value) error {
	items, err := v.List()
	if err != nil {
		return err
	}
	list.Items = []*render.Value{}
	for items.Next() {
		item, err := r.read(items.Value())
		if err != nil {
			return err
		}
		list.Items = append(list.Items, item)
	}
	if !r.patch || r.constraints == maxConstraintDepth {
		return nil
	}
	constraint := v.LookupPath(cuelang.MakePath(cuelang.AnyIndex))
	if !constraint.Exists() {
		return nil
	}
	r.constraints++
	every, err := r.read(constraint)
	switch {
	case err == nil:
		list.EveryItem = every
	case len(list.Items) == 0 && constraint.IncompleteKind() == cuelang.StructKind && isWrittenOut(v):
		// The constraint is all that this list says, so its fault is the patch's.
		return err
	}
	return nil
}

// isWrittenOut tells a list in the patch itself from one that it takes from a schema.
func isWrittenOut(list cuelang.Value) bool {
	root, _ := list.ReferencePath()
	return !root.Exists() && strings.HasPrefix(list.Path().String(), "patch")
}

func scalar(v cuelang.Value) (any, error) {
	switch v.Kind() {
	case cuelang.StringKind:
		return v.String()
	case cuelang.BoolKind:
		return v.Bool()
	case cuelang.BytesKind:
		data, err := v.Bytes()
		return base64.StdEncoding.EncodeToString(data), err
	case cuelang.IntKind:
		if n, err := v.Int64(); err == nil {
			return n, nil
		}
	case cuelang.FloatKind:
		f, err := v.Float64()
		if err == nil && f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
			return int64(f), nil // as it will come back from an API server
		} else if err == nil {
			return f, nil
		}
	default:
		return nil, nil
	}
	return nil, fmt.Errorf("%s: the number must fit in 64 bits", v.Path())
}

func notConcrete(v cuelang.Value) error {
	if err := v.Err(); err != nil {
		return err
	}
	return fmt.Errorf("%s: has no value; give it one of type %s", v.Path(), v.IncompleteKind())
}

// directives reads the comments +patchKey=... and +patchStrategy=... above a field.
func directives(field cuelang.Value) (key, strategy string) {
	for _, group := range field.Doc() {
		for _, comment := range group.List {
			name, value, _ := strings.Cut(strings.TrimPrefix(comment.Text, "//"), "=")
			switch strings.TrimSpace(name) {
			case "+patchKey":
				key = strings.TrimSpace(value)
			case "+patchStrategy":
				strategy = strings.TrimSpace(value)
			}
		}
	}
	return key, strategy
}
