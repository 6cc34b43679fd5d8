package decoration

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Decoration is one named set of changes to a pod.
type Decoration struct {
	// Name is a DNS subdomain of at most 60 characters.
	Name string
	// Revision is a label value that changes whenever Weight or Template does. The
	// result records it, which is what makes a second merge do nothing.
	Revision string
	// Weight orders decorations, and then Name does. The last wins wherever a rule
	// overwrites.
	Weight   int32
	Template kusion.PodDecorationPodTemplate
}

// Target is what to decorate. Set either Pod or Template. Its containers are the
// primary ones.
type Target struct {
	_        base.Room
	Pod      *corev1.Pod
	Template *corev1.PodTemplateSpec
	// Selector, if set, is that of the pod's workload. Decorations that make the
	// labels stop matching it are an error.
	Selector labels.Selector
}

// Options say what a merge reports. The zero value works.
type Options struct {
	_ base.Room
	// Explain fills in [Merged.Changes] and [Merged.Warnings].
	Explain bool
}

// MergeInput is the input of [Merge].
type MergeInput struct {
	Target Target
	// Decorations may be in any order.
	Decorations []Decoration
	Options     Options
}

// Merged is a decorated copy of a [Target].
type Merged struct {
	// Pod or Template is set, as in the target.
	Pod      *corev1.Pod
	Template *corev1.PodTemplateSpec
	// Changes lists what was written, in order.
	Changes []Change
	// Warnings lists what had no effect or may surprise.
	Warnings []Warning
}

// Error is a decoration that is invalid, or that cannot be applied to the target.
type Error struct {
	Decoration string
	// Err names the field and what would be right.
	Err error
}

// Error names the decoration and the field.
func (e *Error) Error() string { return fmt.Sprintf("decoration %q: %v", e.Decoration, e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Merge returns a copy of the target with the decorations applied, and marked with
// their revisions. A fault of a decoration is an [*Error].
//
// A decoration that the target's marks already record is skipped. A merge cannot be
// undone, so it is an error if they record another revision of it: start again from
// the undecorated pod.
func Merge(in MergeInput) (Merged, error) {
	compiled, err := Compile(in.Decorations, in.Options)
	if err != nil {
		return Merged{}, err
	}
	return compiled.Merge(in.Target)
}

// Compiled is a checked and ordered list of decorations, for use on many pods.
type Compiled struct {
	layers []layer
	// annotation records all layers.
	annotation string
	options    Options
}

// layer is a decoration with its defaults filled in and its metadata parsed.
type layer struct {
	Decoration
	label    string
	metadata []metadataEntry
}

// Compile checks and copies decorations. Its error joins an [*Error] for each that
// is invalid.
func Compile(decorations []Decoration, options Options) (*Compiled, error) {
	decorations = slices.Clone(decorations)
	slices.SortStableFunc(decorations, func(a, b Decoration) int {
		return cmp.Or(cmp.Compare(a.Weight, b.Weight), cmp.Compare(a.Name, b.Name))
	})
	compiled := &Compiled{layers: make([]layer, 0, len(decorations)), options: options}
	var (
		revisions podrecord.Decorations
		errs      []error
	)
	for _, d := range decorations {
		l, err := newLayer(d)
		if err == nil && revisions.Get(d.Name) != "" {
			err = field.Invalid(field.NewPath("metadata", "name"), d.Name, "is given twice; keep one")
		}
		if err != nil {
			errs = append(errs, &Error{Decoration: d.Name, Err: err})
		}
		revisions = revisions.With(d.Name, d.Revision)
		compiled.layers = append(compiled.layers, l)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	compiled.annotation = revisions.String()
	return compiled, nil
}

func newLayer(d Decoration) (layer, error) {
	object := kusion.PodDecoration{ObjectMeta: metav1.ObjectMeta{Name: d.Name}}
	d.Template.DeepCopyInto(&object.Spec.Template)
	errs := object.Validate(nil)
	for _, problem := range validation.IsDNS1123Subdomain(d.Name) {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), d.Name, problem))
	}
	if d.Revision == "" {
		errs = append(errs, field.Required(field.NewPath("revision"), "give a label value that changes with the template"))
	} else if problems := validation.IsValidLabelValue(d.Revision); len(problems) > 0 {
		errs = append(errs, field.Invalid(field.NewPath("revision"), d.Revision, strings.Join(problems, "; ")))
	}
	if len(errs) > 0 {
		return layer{}, errs.ToAggregate()
	}
	kusion.SetDefaultPodDecoration(&object)
	d.Template = object.Spec.Template
	metadata, err := parseMetadata(d.Template.Metadata)
	return layer{Decoration: d, label: podrecord.DecorationLabel(d.Name), metadata: metadata}, err
}

// Merge is [Merge] with the compiled decorations.
func (c *Compiled) Merge(target Target) (Merged, error) {
	return c.merge(target, c.options.Explain)
}

func (c *Compiled) merge(target Target, explain bool) (Merged, error) {
	var (
		result Merged
		m      merger
	)
	switch {
	case (target.Pod == nil) == (target.Template == nil):
		return Merged{}, errors.New("decoration target: set exactly one of Pod and Template")
	case target.Pod != nil:
		result.Pod = target.Pod.DeepCopy()
		m.meta, m.spec = &result.Pod.ObjectMeta, &result.Pod.Spec
	default:
		result.Template = target.Template.DeepCopy()
		m.meta, m.spec = &result.Template.ObjectMeta, &result.Template.Spec
	}
	m.primaries = len(m.spec.Containers)
	if explain {
		m.log = &log{}
	}
	selected := target.Selector != nil && target.Selector.Matches(labels.Set(m.meta.Labels))
	if err := c.applyAll(&m); err != nil {
		return Merged{}, err
	}
	if selected && !target.Selector.Matches(labels.Set(m.meta.Labels)) {
		if !explain { // Only the log knows which decoration is to blame.
			return c.merge(target, true)
		}
		return Merged{}, m.blameFor(target.Selector)
	}
	if explain {
		m.warnOfMissingVolumes()
		result.Changes, result.Warnings = m.log.changes, m.log.warnings
	}
	return result, nil
}

func (c *Compiled) applyAll(m *merger) error {
	recorded := podrecord.ParseDecorations(m.meta.Annotations[kusion.AnnotationPodDecorationRevision])
	fresh, changed := len(recorded) == 0, false
	for i := range c.layers {
		m.layer = &c.layers[i]
		name, revision := m.layer.Name, m.layer.Revision
		if has := recorded.Get(name); has == revision {
			continue
		} else if has != "" {
			return &Error{Decoration: name, Err: fmt.Errorf("metadata.annotations[%s] records its revision %q; apply %q to the undecorated pod",
				kusion.AnnotationPodDecorationRevision, has, revision)}
		}
		if err := m.apply(); err != nil {
			return &Error{Decoration: name, Err: err}
		}
		metav1.SetMetaDataLabel(m.meta, m.layer.label, revision)
		changed = true
		if !fresh {
			recorded = recorded.With(name, revision)
		}
	}
	if changed && fresh {
		metav1.SetMetaDataAnnotation(m.meta, kusion.AnnotationPodDecorationRevision, c.annotation)
	} else if changed {
		metav1.SetMetaDataAnnotation(m.meta, kusion.AnnotationPodDecorationRevision, recorded.String())
	}
	return nil
}

// merger is one pod on its way through the layers.
type merger struct {
	meta *metav1.ObjectMeta
	spec *corev1.PodSpec
	// Sidecars join at either end, so the primary containers stay together.
	firstPrimary, primaries int
	layer                   *layer
	// log is nil unless an explanation is wanted.
	log *log
}

func (m *merger) apply() error {
	template := &m.layer.Template
	if err := m.mergeMetadata(); err != nil {
		return err
	}
	if err := m.addInitContainers(template.InitContainers); err != nil {
		return err
	}
	for _, patch := range template.PrimaryContainers {
		m.patchPrimary(patch)
	}
	if err := m.addContainers(template.Containers); err != nil {
		return err
	}
	m.mergeVolumes(template.Volumes)
	m.mergeAffinity(template.Affinity)
	m.mergeTolerations(template.Tolerations)
	m.setRuntimeClass(template.RuntimeClassName)
	return nil
}
