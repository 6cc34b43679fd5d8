package decorate

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// undecorated is the labels that selectors see on a pod.
type undecorated struct {
	id       int
	revision string
	template map[string]string
	// Where live differs from made, the labels that the pod was rendered with, someone
	// else has been at work. Both are nil without a pod.
	live, made map[string]string
}

// Lookup implements [labels.Labels].
func (u *undecorated) Lookup(key string) (string, bool) {
	switch domain, _, _ := strings.Cut(key, "/"); {
	case key == kusion.PodInstanceIDLabelKey:
		return strconv.Itoa(u.id), u.id >= 0
	case key == appsv1.ControllerRevisionHashLabelKey:
		return u.revision, true
	case key == kusion.ControlledByKusionStackLabelKey:
		return "true", true
	// An update changes the lifecycle's labels, so to select by them would never end.
	case domain == "poddecoration.kusionstack.io", strings.HasSuffix(domain, "podopslifecycle.kusionstack.io"):
		return "", false
	}
	live, isLive := u.live[key]
	if made, wasMade := u.made[key]; isLive != wasMade || live != made {
		return live, isLive
	}
	value, ok := u.template[key]
	return value, ok
}

// Has implements [labels.Labels].
func (u *undecorated) Has(key string) bool {
	_, ok := u.Lookup(key)
	return ok
}

// Get implements [labels.Labels].
func (u *undecorated) Get(key string) string {
	value, _ := u.Lookup(key)
	return value
}

// labelsOf returns what selectors see on an instance once it has this CollaSet
// revision. The result lasts until the next call.
func (v *View) labelsOf(in *Instance, revision string) labels.Labels {
	v.scratch = undecorated{id: in.ID, revision: revision, template: v.renderedLabels(rendering{in.Set, revision, ""})}
	if in.Pod != nil {
		v.scratch.live, v.scratch.made = in.Pod.Labels, v.renderedLabels(rendering{in.Set, in.Revision, in.Decorations})
	}
	return &v.scratch
}

// Selects reports whether the decoration selects the instance as it is.
func (v *View) Selects(d *Decoration, in *Instance) bool {
	return d.selector.Matches(v.labelsOf(in, in.Revision))
}

type rendering struct {
	set                   *kusion.CollaSet
	revision, decorations string
}

func (v *View) renderedLabels(r rendering) map[string]string {
	rendered, ok := v.templates[r]
	if ok {
		return rendered
	}
	template := &corev1.PodTemplateSpec{}
	template.Labels = v.SetSpec(r.set, r.revision).Template.Labels
	// The labels of a revision that is lost or broken pass for someone else's.
	decorations, _ := v.load(r.decorations)
	if merged, err := decoration.Merge(decoration.MergeInput{Target: decoration.Target{Template: template}, Decorations: decorations}); err == nil {
		template = merged.Template
	}
	v.templates[r] = template.Labels
	return template.Labels
}

// SetSpec returns the templates of a CollaSet revision, or the set's own if that is
// not stored: it is either about to be, or lost. The result is shared.
func (v *View) SetSpec(set *kusion.CollaSet, name string) *kusion.CollaSetSpec {
	var stored kusion.CollaSet
	if revision := v.revision(name); revision != nil && decode.JSON(revision.Data.Raw, &stored) == nil {
		return &stored.Spec
	}
	return &set.Spec
}
