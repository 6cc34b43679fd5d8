package override

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

// Overrider is one edit: a [Plaintext], [Image], [Command], [Args], [Env],
// [Resources], [Replicas], [Labels], [Annotations], [Field] or [Func].
type Overrider interface {
	// compile checks the overrider, and returns its name and what it does.
	compile(*field.Path) (string, action, field.ErrorList)
}

// action makes an edit, and reports whether it changed anything. It shares nothing
// with the overrider that it came from, and puts only copies into the object.
type action func(*Editor) (changed bool, err error)

// Operator is what an overrider does.
type Operator string

// The operators. Each overrider says what they mean for it.
const (
	Add     Operator = "add"
	Replace Operator = "replace"
	Remove  Operator = "remove"
)

// Rule is a list of edits. Each sees the result of the one before.
type Rule struct {
	// Name stands for the rule in errors, warnings and changes. It defaults to its index.
	Name       string
	Overriders []Overrider
}

// Options widen what the overriders do. The zero value is what Karmada and KubeEdge do today.
type Options struct {
	// InitContainers makes container edits reach init containers too.
	InitContainers bool
	// CronJobs makes container edits reach the job template of a CronJob.
	CronJobs bool
	// PodSpecPaths gives a JSON Pointer to the pod spec of further kinds, or
	// another one for a known kind.
	PodSpecPaths map[schema.GroupKind]string
	// ReplaceResources makes [Resources] replace a container's whole resources
	// block, as KubeEdge v1.19 did.
	ReplaceResources bool
	// Explain fills in [Overridden.Changes], at the cost of a copy for each edit.
	Explain bool
}

// Source names an edit.
type Source struct {
	// Policy is set only by [Policies].
	Policy    plan.Ref
	Rule      string
	Overrider string
}

// String words the source for people.
func (s Source) String() string {
	parts := []string{s.Policy.String(), s.Rule, s.Overrider}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// Warning tells of an edit that did nothing, or not all that it might seem to.
type Warning struct {
	Source  Source
	Reason  plan.Reason
	Message string
}

// String gives the source and the message.
func (w Warning) String() string { return w.Source.String() + ": " + w.Message }

// Error is the failure of one edit. Its text holds no value of a Secret.
type Error struct {
	Source Source
	Err    error
}

// Error names the edit, the path and the cause.
func (e *Error) Error() string { return fmt.Sprintf("%s: %v", e.Source, e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Overridden is an overridden object.
type Overridden struct {
	// Object is the caller's own: it shares nothing with the input or the rules.
	Object   *unstructured.Unstructured
	Warnings []Warning
	// Changes lists every write in order, if [Options.Explain] is set.
	Changes []Change
	// Record is set only by [Policies]. It holds the annotations that tell which rules
	// matched: [AppliedClusterOverridesAnnotation] and [AppliedOverridesAnnotation],
	// each only if one did.
	Record map[string]string
}

// Into stores the result in a typed object. Fields that its type lacks are dropped.
// It is an error if obj is one of Kubernetes' own types, and of another kind.
func (r Overridden) Into(obj plan.Object) error {
	if r.Object == nil || check.IsNil(obj) {
		return errors.New("store an overridden object: there is none, or nothing to store it in")
	}
	if t := reflect.Indirect(reflect.ValueOf(obj)).Type(); strings.HasPrefix(t.PkgPath(), "k8s.io/api/") && t.Name() != r.Object.GetKind() {
		return fmt.Errorf("store %s %s: a %T cannot hold it", r.Object.GetKind(), r.Object.GetName(), obj)
	}
	return decode.Tree(r.Object.Object, obj)
}

// ApplyInput is the input of [Apply].
type ApplyInput struct {
	Object  plan.Object
	Rules   []Rule
	Options Options
}

// Apply is [Compile] and [Compiled.Apply] in one.
func Apply(in ApplyInput) (Overridden, error) {
	compiled, err := Compile(in.Rules, in.Options)
	if err != nil {
		return Overridden{}, err
	}
	return compiled.Apply(in.Object)
}

// Compiled is a list of rules, checked and ready to run.
type Compiled struct {
	settings settings
	edits    []edit
}

type edit struct {
	source Source
	action action
}

// settings are checked Options.
type settings struct {
	Options
	podSpecs map[schema.GroupKind]tree.Pointer
}

// Compile checks the rules and options, and names every invalid field. The
// compiled is not affected by later changes to either.
func Compile(rules []Rule, options Options) (*Compiled, error) {
	settings, errs := options.compile()
	compiled := &Compiled{settings: settings}
	for i, rule := range rules {
		path := field.NewPath("rules").Index(i)
		if rule.Name == "" {
			rule.Name = path.String()
		}
		edits, invalid := rule.compile(path, plan.Ref{})
		compiled.edits, errs = append(compiled.edits, edits...), append(errs, invalid...)
	}
	if len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	return compiled, nil
}

func (o Options) compile() (s settings, errs field.ErrorList) {
	o.PodSpecPaths = maps.Clone(o.PodSpecPaths)
	s = settings{Options: o, podSpecs: map[schema.GroupKind]tree.Pointer{}}
	for kind, text := range o.PodSpecPaths {
		errs = append(errs, editcheck.Pointer(field.NewPath("options", "podSpecPaths").Key(kind.String()), text)...)
		s.podSpecs[kind] = checked(text)
	}
	return s, check.Sorted(errs)
}

func (r Rule) compile(path *field.Path, policy plan.Ref) (edits []edit, errs field.ErrorList) {
	counts := map[string]int{}
	for i, overrider := range r.Overriders {
		path := path.Child("overriders").Index(i)
		if check.IsNil(overrider) {
			errs = append(errs, field.Required(path, "give an overrider"))
			continue
		}
		name, action, invalid := overrider.compile(path)
		// Counting within each sort gives an entry the index that it has in a manifest.
		source := Source{Policy: policy, Rule: r.Name, Overrider: fmt.Sprintf("%s[%d]", name, counts[name])}
		counts[name]++
		edits, errs = append(edits, edit{source, action}), append(errs, invalid...)
	}
	return edits, errs
}

// checked parses a pointer whose faults are reported by editcheck.
func checked(text string) tree.Pointer {
	parsed, _ := tree.ParsePointer(text)
	return parsed
}

// Apply returns obj with all edits made. A failed edit gives an [*Error]. A typed
// object must state its apiVersion and kind, unless it is one of package kube's.
func (p *Compiled) Apply(obj plan.Object) (Overridden, error) {
	editor, err := newEditor(obj, &p.settings)
	if err != nil {
		return Overridden{}, err
	}
	if err := editor.run(p.edits); err != nil {
		return Overridden{}, err
	}
	return editor.finish()
}
