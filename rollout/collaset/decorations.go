package collaset

import corev1 "k8s.io/api/core/v1"

// decorations is what a pass knows of the namespace's PodDecorations.
type decorations struct{}

// canonicalDecorations returns one spelling for a set of decoration revisions, "" for none.
func canonicalDecorations(text string) string {
	if text == "[]" {
		return ""
	}
	return text
}

// readDecorations works out which decorations the units should have.
func (s *pass) readDecorations([]*unit) {}

// decorationsDue reports whether the unit's decorations differ from those wanted.
func (s *pass) decorationsDue(*unit) bool { return false }

// wantedVersion returns the version that a unit should have, given its revision.
func (s *pass) wantedVersion(u *unit, revision string) version {
	return version{revision: revision, decorations: u.running().decorations}
}

// decorate applies decoration revisions to a template, which it may change.
func (s *pass) decorate(template *corev1.PodTemplateSpec, _ string) (*corev1.PodTemplateSpec, error) {
	return template, nil
}
