package decorate

import (
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Content is the data of a decoration's revision. It is stored in clusters.
type Content struct {
	Spec struct {
		Template struct {
			Patch string `json:"$patch"`
			kusion.PodDecorationPodTemplate
		} `json:"template"`
		Weight int32 `json:"weight"`
	} `json:"spec"`
	// ClearsAffinity tells an empty overrideAffinity from none, which would compare as equal.
	ClearsAffinity bool `json:"clearsAffinity,omitempty"`
}

// UnmarshalJSON fills in defaults, so that a revision recorded without them still
// equals its spec.
func (c *Content) UnmarshalJSON(data []byte) error {
	var stored kusion.PodDecoration
	if err := decode.JSON(data, &stored); err != nil {
		return err
	}
	c.fill(&stored)
	return nil
}

// fill takes the content of a decoration, which it changes and keeps.
func (c *Content) fill(from *kusion.PodDecoration) {
	kusion.SetDefaultPodDecoration(from)
	c.Spec.Template.Patch, c.Spec.Template.PodDecorationPodTemplate, c.Spec.Weight = "replace", from.Spec.Template, *from.Spec.Weight
	if affinity := from.Spec.Template.Affinity; affinity != nil && affinity.OverrideAffinity != nil {
		c.ClearsAffinity = semantic.Equal(affinity.OverrideAffinity, nil)
	}
}

// ReviseInput describes the revision that a decoration's spec should have.
func ReviseInput(object *kusion.PodDecoration) rollout.ReviseInput[Content] {
	in := rollout.ReviseInput[Content]{
		Owner:          object,
		OwnerKind:      kusion.PodDecorationKind.GVK,
		Updated:        object.Status.UpdatedRevision,
		CollisionCount: object.Status.CollisionCount,
	}
	in.Content.fill(&kusion.PodDecoration{Spec: *object.Spec.DeepCopy()})
	if selector := object.Spec.Selector; selector != nil {
		in.Labels = selector.MatchLabels
	}
	return in
}

// revision returns a ControllerRevision, or nil once a fresh read has not found it either.
func (v *View) revision(name string) *appsv1.ControllerRevision {
	revision, read := v.revisions[name]
	if read || name == "" {
		return revision
	}
	for _, fresh := range []bool{false, true} {
		if found := list(v, kube.ControllerRevisionKind, plan.Query{Name: name, Fresh: fresh}); len(found) > 0 {
			revision = found[0]
			break
		}
	}
	v.revisions[name] = revision
	return revision
}

// isRecorded reports whether the decoration's status speaks of its present spec.
func (v *View) isRecorded(d *Decoration) bool {
	if d.recorded != nil {
		return *d.recorded
	}
	d.recorded = new(bool)
	if d.invalid || d.Status.ObservedGeneration != d.Generation || v.revision(d.Status.UpdatedRevision) == nil {
		return false
	}
	// To guess could release the very pods that the partition is to hold.
	if d.HasPartition() && v.counts(d) == "" {
		return false
	}
	in := ReviseInput(d.PodDecoration)
	in.Revisions = append(in.Revisions, v.revision(d.Status.UpdatedRevision))
	history, err := rollout.Revise(in)
	*d.recorded = err == nil && history.Updated == d.Status.UpdatedRevision
	return *d.recorded
}

// Marks parses a record of decoration revisions.
func (v *View) Marks(text string) podrecord.Decorations {
	set, parsed := v.parsed[text]
	if !parsed {
		set = podrecord.ParseDecorations(text)
		v.parsed[text] = set
	}
	return set
}

// load returns those of a record's revisions that can be read, and an error for the others.
func (v *View) load(text string) (found []decoration.Decoration, err error) {
	for _, mark := range v.Marks(text) {
		var content Content
		if revision := v.revision(mark.Revision); revision == nil || json.Unmarshal(revision.Data.Raw, &content) != nil {
			err = errors.Join(err, &decoration.Error{Decoration: mark.Name, Err: fmt.Errorf("its revision %q is missing or unreadable", mark.Revision)})
			continue
		}
		found = append(found, decoration.Decoration{
			Name: mark.Name, Revision: mark.Revision, Weight: content.Spec.Weight, Template: content.Spec.Template.PodDecorationPodTemplate,
		})
	}
	return found, err
}

// Merge applies the revisions of a record. Its error is a [*decoration.Error].
func (v *View) Merge(target decoration.Target, text string, options decoration.Options) (decoration.Merged, error) {
	decorations, err := v.load(text)
	if err != nil {
		return decoration.Merged{}, err
	}
	return decoration.Merge(decoration.MergeInput{Target: target, Decorations: decorations, Options: options})
}
