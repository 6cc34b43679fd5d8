package decorate

import "github.com/kubeplan/kubeplan/internal/planner/podrecord"

// Want is the decorations that an instance should have, as canonical records.
type Want struct {
	// Staying is for the pod as it is, and Successor for a new pod in its place.
	Staying, Successor string
	// Fragile names a decoration that selects only one of the two. Cautious is Staying
	// with every such decoration left as the pod has it.
	Fragile, Cautious string
	// Pending is a decoration whose spec is not recorded yet. It voids the rest.
	Pending *Decoration
}

// Want works out an instance's decorations for a CollaSet revision. A new pod in its
// place would have the ID successorID.
func (v *View) Want(in *Instance, revision string, successorID int) (want Want) {
	has := in.Decorations
	for _, d := range v.decorations {
		successor := d.selector.Matches(v.labelsOf(&Instance{Set: in.Set, ID: successorID}, revision))
		staying := d.selector.Matches(v.labelsOf(in, revision))
		own := v.Marks(has).Get(d.Name)
		// A mistake in a spec must not take the decoration off.
		if !successor && !staying && (own == "" || !d.invalid) {
			continue
		}
		if !v.isRecorded(d) {
			return Want{Pending: d}
		}
		given := d.Status.UpdatedRevision
		if own != given && !v.Releases(d, in, revision) {
			given = own
			if own == "" && v.revision(d.Status.CurrentRevision) != nil {
				given = d.Status.CurrentRevision
			}
		}
		if staying {
			want.Staying = v.with(want.Staying, d.Name, given)
		}
		if successor {
			want.Successor = v.with(want.Successor, d.Name, given)
		}
		if staying != successor && (staying && given != own || !staying && own != "") {
			want.Fragile, given = d.Name, own
		} else if !staying {
			given = ""
		}
		want.Cautious = v.with(want.Cautious, d.Name, given)
	}
	// A lost revision is no cause for an update, but none can be made with it.
	want.Successor = v.mend(want.Successor)
	for _, text := range []*string{&want.Staying, &want.Cautious} {
		if in.Pod == nil || *text != has || revision != in.Revision {
			*text = v.mend(*text)
		}
	}
	return want
}

// mend puts the current revision, or else the updated one, in the place of each that is lost.
func (v *View) mend(text string) string {
	for _, d := range v.decorations {
		if name := v.Marks(text).Get(d.Name); name == "" || v.revision(name) != nil {
			continue
		}
		if v.revision(d.Status.CurrentRevision) != nil {
			text = v.with(text, d.Name, d.Status.CurrentRevision)
		} else {
			text = v.with(text, d.Name, d.Status.UpdatedRevision)
		}
	}
	return text
}

type edit struct {
	text string
	mark podrecord.Decoration
}

// with returns a record with a revision added, unless that is empty.
func (v *View) with(text, name, revision string) string {
	if revision == "" {
		return text
	}
	key := edit{text, podrecord.Decoration{Name: name, Revision: revision}}
	if v.edits[key] == "" {
		v.edits[key] = v.Marks(text).With(name, revision).String()
	}
	return v.edits[key]
}

// Releases reports whether the decoration's strategy gives an instance, on this
// CollaSet revision, the updated revision.
func (v *View) Releases(d *Decoration, in *Instance, revision string) bool {
	switch {
	case d.canary != nil:
		return d.canary.Matches(v.labelsOf(in, revision))
	case d.partition == nil:
		return true
	case d.released == nil:
		d.released = v.withinPartition(d)
	}
	return d.released[in]
}
