// Package decorate decides which PodDecoration revisions each instance ID of a
// CollaSet gets. The planners of both kinds ask it, so that they cannot disagree.
package decorate

import (
	"cmp"
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Options say what a [View] is of.
type Options struct {
	Namespace string
	// PartitionHolds reads every partition as the number of pods to hold back, whatever is recorded.
	PartitionHolds bool
	// Fresh reads decorations, CollaSets and instance IDs past the cache.
	Fresh bool
	// FreshPods does so for pods.
	FreshPods bool
}

// View is a namespace's decorations during one pass. It reads only what a question
// needs, and works out once what many pods share.
type View struct {
	// Err is the first read error. It voids every answer.
	Err error

	options     Options
	ctx         context.Context
	reader      plan.Reader
	decorations []*Decoration
	// own holds the instances of the set being planned, which are newer than any stored.
	own []*Instance
	// instances is by set. A context that was read and does not exist is nil.
	instances map[string][]*Instance
	contexts  map[string]*kusion.ResourceContext

	revisions map[string]*appsv1.ControllerRevision
	parsed    map[string]podrecord.Decorations
	spellings podrecord.Spellings
	edits     map[edit]string
	templates map[rendering]map[string]string
	scratch   undecorated
}

// Open returns a view that has read nothing yet.
func Open(ctx context.Context, r plan.Reader, options Options) *View {
	return &View{
		options: options, ctx: ctx, reader: r,
		instances: map[string][]*Instance{}, contexts: map[string]*kusion.ResourceContext{},
		revisions: map[string]*appsv1.ControllerRevision{}, parsed: map[string]podrecord.Decorations{},
		spellings: podrecord.Spellings{}, edits: map[edit]string{}, templates: map[rendering]map[string]string{},
	}
}

// ForSet reads the decorations, for [View.Want] to be asked about these instances: all
// those of one set.
func (v *View) ForSet(own []*Instance) *View {
	v.own = own
	for _, object := range list(v, kusion.PodDecorationKind, plan.Query{Fresh: v.options.Fresh}) {
		v.decorations = append(v.decorations, NewDecoration(object))
	}
	return v
}

func list[T plan.Object](v *View, kind plan.Kind[T], q plan.Query) []T {
	if v.Err != nil {
		return nil
	}
	q.Namespace = v.options.Namespace
	objects, err := kind.List(v.ctx, v.reader, q)
	v.Err = cmp.Or(v.Err, err)
	return objects
}

// Decoration is a PodDecoration with its selectors parsed.
type Decoration struct {
	*kusion.PodDecoration
	invalid  bool
	selector labels.Selector
	// At most one of canary and partition is set.
	canary    labels.Selector
	partition *int32

	// These are worked out on first use.
	recorded *bool
	released map[*Instance]bool
	// surveyed is set once the sets in reach, and their instances, have been read.
	surveyed  bool
	sets      []*kusion.CollaSet
	instances []*Instance
}

// Invalid reports whether its spec is.
func (d *Decoration) Invalid() bool { return d.invalid }

// NewDecoration prepares a decoration for use with one view.
func NewDecoration(object *kusion.PodDecoration) *Decoration {
	d := &Decoration{PodDecoration: object, selector: labels.Nothing()}
	if object.DeletionTimestamp != nil {
		return d
	}
	d.invalid, d.selector = len(object.Validate(nil)) > 0, match.Selector(object.Spec.Selector)
	if rolling := object.Spec.UpdateStrategy.RollingUpdate; rolling != nil && rolling.Selector != nil {
		d.canary = match.Selector(rolling.Selector)
	} else if rolling != nil {
		d.partition = rolling.Partition
	}
	return d
}
