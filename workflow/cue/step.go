package cue

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	cuelang "cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// doneMark is the definition that an operation with a result is given. A field that only
// refers to that operation has it too, and so is not run a second time.
const doneMark = "done"

// CheckStep implements [render.StepEvaluator].
func (e *Evaluator) CheckStep(source string) (unserved []render.Unserved, err error) {
	p, err := e.program(source, stepTemplate)
	if err != nil {
		return nil, err
	}
	for _, use := range p.uses {
		if !isServed(use.Package, use.Selector) {
			unserved = append(unserved, render.Unserved{Name: use.Package + "." + use.Selector, Needs: slices.Clone(use.Needs)})
		}
	}
	return unserved, p.refusal
}

// EvaluateStep implements [render.StepEvaluator].
func (e *Evaluator) EvaluateStep(t render.Template, results []render.OperationResult) (evaluation render.StepEvaluation, err error) {
	err = e.run(t.Source, stepTemplate, inputsOf(t), func(p *program, root cuelang.Value) error {
		root, err := withResults(p.context, root, results)
		if err != nil {
			return err
		}
		evaluation, err = readStep(p, root)
		if len(results) == 0 {
			evaluation.Ignored = p.ignored(t.Parameter)
		}
		return err
	})
	if err != nil {
		return render.StepEvaluation{}, err
	}
	return evaluation, nil
}

// buildStep compiles a step's template with the vela packages that it uses.
func (p *program) buildStep() cuelang.Value {
	used := map[string]map[string]bool{}
	for _, use := range p.uses {
		if used[use.Package] == nil {
			used[use.Package] = map[string]bool{}
		}
		used[use.Package][use.Selector] = true
	}
	instance := build.NewContext().NewInstance("", nil)
	for _, pkg := range slices.Sorted(maps.Keys(used)) {
		name := path.Base(pkg)
		file, err := syntax.ParseFile("package " + name + "\n" + packageSource(pkg, used[pkg]))
		if err != nil {
			continue // Its name is no identifier, which CUE reports of the import.
		}
		instance.Imports = append(instance.Imports, &build.Instance{ImportPath: pkg, PkgName: name, Files: []*ast.File{file}})
	}
	// Its error is the value's too.
	_ = instance.AddSyntax(p.file)
	return p.context.BuildInstance(instance)
}

// withResults writes the results out as one source. Filling them in one by one would evaluate all again for each.
func withResults(context *cuelang.Context, root cuelang.Value, results []render.OperationResult) (cuelang.Value, error) {
	var source strings.Builder
	for _, result := range results {
		if err := checkInputs(map[string]any{result.Path.String(): result.Fields}); err != nil {
			return root, err
		}
		value := "{#" + doneMark + ": true}"
		if len(result.Fields) > 0 {
			fields, err := json.Marshal(result.Fields)
			if err != nil {
				return root, err
			}
			// JSON is CUE, but for a byte order mark in a string.
			value += " & " + strings.ReplaceAll(string(fields), "\ufeff", `\ufeff`)
		}
		for _, label := range slices.Backward(result.Path) {
			if index, err := strconv.ParseUint(label, 10, 16); err == nil {
				value = "[" + strings.Repeat("_, ", int(index)) + value + ", ...]"
			} else {
				value = "{" + label + ": " + value + "}"
			}
		}
		source.WriteString(value + "\n")
	}
	return root.Unify(context.CompileString(source.String())), nil
}

func selectorOf(label string) cuelang.Selector {
	if index, err := strconv.Atoi(label); err == nil {
		return cuelang.Index(index)
	}
	if strings.HasPrefix(label, "_") {
		return cuelang.Hid(label, "_")
	}
	if selectors := cuelang.ParsePath(label).Selectors(); len(selectors) == 1 {
		return selectors[0]
	}
	return cuelang.Str(label)
}

func readStep(p *program, root cuelang.Value) (evaluation render.StepEvaluation, err error) {
	// A fault in a field that holds no operation matters only to what reads that field.
	for _, fault := range cueerrors.Errors(root.Validate()) {
		if at := fault.Path(); len(at) == 0 || at[0] == "parameter" || !lookupLabel(root, at[0]).Exists() {
			return evaluation, fault
		}
	}
	s := search{source: p.source}
	if evaluation.Next, err = s.within(root, nil); err != nil || evaluation.Next != nil {
		return evaluation, err
	}
	if err := root.Err(); cuelang.IsIncomplete(err) {
		return evaluation, err
	}
	evaluation.Undecided = s.undecided
	evaluation.Values, _ = concreteParts(root, 0).(map[string]any)
	return evaluation, nil
}

func lookupLabel(v cuelang.Value, label string) cuelang.Value {
	return v.LookupPath(cuelang.MakePath(selectorOf(label)))
}

// search looks for the first operation without a result.
type search struct {
	source    string
	undecided []string
}

func (s *search) at(v cuelang.Value, at render.OperationPath) (*render.Operation, error) {
	if len(at) > syntax.MaxDepth {
		return nil, fmt.Errorf("a value nests more than %d levels deep", syntax.MaxDepth)
	}
	if name := v.LookupPath(cuelang.MakePath(cuelang.Def("do"))); name.Exists() {
		if v.LookupPath(cuelang.MakePath(cuelang.Def(doneMark))).Exists() {
			return nil, nil
		}
		return readOperation(v, name, at, s.source)
	}
	if next, err := s.within(v, at); err != nil || next != nil {
		return next, err
	}
	if err := v.Err(); cuelang.IsIncomplete(err) {
		s.undecided = append(s.undecided, oneLine(err, s.source).Error())
	}
	// It may be why an operation is not there, such as the one that would have failed the step.
	return nil, v.Validate()
}

func (s *search) within(v cuelang.Value, at render.OperationPath) (*render.Operation, error) {
	v, _ = v.Default()
	for _, label := range holdersOf(v) {
		if next, err := s.at(lookupLabel(v, label), append(slices.Clip(at), label)); err != nil || next != nil {
			return next, err
		}
	}
	return nil, nil
}

// holdersOf returns the labels of the fields or items that may hold operations, in source order.
func holdersOf(v cuelang.Value) (labels []string) {
	places, notes := map[string]string{}, lookupLabel(v, syntax.PlacesField)
	fields, err := v.Fields(cuelang.Hidden(true))
	for err == nil && fields.Next() {
		selector, field := fields.Selector(), fields.Value()
		label := selector.String()
		switch selector.LabelType() {
		case cuelang.StringLabel:
			places[label] = firstPlace(lookup(notes, selector.Unquoted()))
		case cuelang.HiddenLabel:
			places[label] = firstPlace(lookup(notes, label))
		case cuelang.IndexLabel:
			places[label] = label
		default:
			continue
		}
		// A pattern can give operations to a field that names none.
		if places[label] == "" && (field.LookupPath(cuelang.MakePath(cuelang.Def("do"))).Exists() || lookupLabel(field, syntax.PlacesField).Exists()) {
			places[label] = strconv.Itoa(field.Pos().Offset())
		}
		if places[label] != "" {
			labels = append(labels, label)
		}
	}
	slices.Sort(labels)
	slices.SortStableFunc(labels, func(a, b string) int { return syntax.ComparePlaces(places[a], places[b]) })
	return labels
}

func firstPlace(note cuelang.Value) (first string) {
	places, err := note.Fields()
	for err == nil && places.Next() {
		if place := places.Selector().Unquoted(); first == "" || syntax.ComparePlaces(place, first) < 0 {
			first = place
		}
	}
	return first
}

func readOperation(v, nameValue cuelang.Value, at render.OperationPath, source string) (*render.Operation, error) {
	name, _ := nameValue.String()
	schema, served := operations[name]
	if !served {
		return nil, fmt.Errorf("%s: the operation %s is not served", at, name)
	}
	if err := v.Validate(); err != nil {
		return nil, err
	}
	op := &render.Operation{Path: at, Name: name, Params: map[string]any{}, Flat: v.LookupPath(cuelang.MakePath(cuelang.Def("flat"))).Exists()}
	if schema.as != "" {
		op.Name = schema.as
	}
	params, optional := lookup(v, "$params"), schema.optional()
	if op.Flat {
		params = v
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(optional)) {
		field := lookup(params, name)
		if !field.Exists() {
			continue
		}
		value, err := reader{patch: name == "patch"}.read(field)
		switch {
		// A parameter that only hands on one of the step's is unset with it.
		case err != nil && optional[name] && field.IncompleteKind() != cuelang.StructKind && isUnsetOptional(field.Err()):
		case err != nil:
			faults = append(faults, err)
		case name == "patch":
			op.Patch = value
		default:
			op.Params[name] = value.Tree()
		}
	}
	for _, fault := range append(faults, params.Err(), v.Err()) {
		if fault != nil {
			op.Incomplete = oneLine(fault, source).Error()
			break
		}
	}
	op.Ignored = ignoredFields(v, op.Flat, optional)
	return op, nil
}

func isUnsetOptional(err error) bool {
	var fault cueerrors.Error
	return errors.As(err, &fault) && strings.Contains(cueerrors.String(fault), "cannot reference optional field")
}

// ignoredFields lists the scalars of an operation that are none of its parameters.
func ignoredFields(v cuelang.Value, flat bool, params map[string]bool) (names []string) {
	fields, err := v.Fields()
	for err == nil && fields.Next() {
		name := fields.Selector().Unquoted()
		_, isParam := params[name]
		if kind := fields.Value().Kind(); isParam && !flat || !isParam && kind&(cuelang.StringKind|cuelang.BoolKind|cuelang.NumberKind) != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// concreteParts returns a value as a JSON tree, without the fields that have none. It is nil if nothing is left.
func concreteParts(v cuelang.Value, depth int) any {
	if value, err := (reader{depth: depth}).read(v); err == nil {
		return value.Tree()
	}
	v, _ = v.Default()
	var parts map[string]any
	fields, err := v.Fields(cuelang.Hidden(true))
	for err == nil && depth < syntax.MaxDepth && fields.Next() {
		if fields.Selector().LabelType() != cuelang.StringLabel {
			continue
		}
		if part := concreteParts(fields.Value(), depth+1); part != nil {
			if parts == nil {
				parts = map[string]any{}
			}
			parts[fields.Selector().Unquoted()] = part
		}
	}
	if parts == nil {
		return nil
	}
	return parts
}
