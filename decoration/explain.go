package decoration

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
)

// Change is one field that a decoration set.
type Change struct {
	// Field names list items by their key, as in "spec.containers[app].env[MODE]".
	Field      string
	Decoration string
	// Replaced is set if a different value gave way.
	Replaced bool
	// Displaced names the decorations that had written that value, or part of it. It is
	// empty if the value was the pod's own.
	Displaced []string
}

// Warning is a part of a decoration that had no effect, or may not do what was meant.
type Warning struct {
	// Field is spelt as in a [Change].
	Field      string
	Decoration string
	Reason     plan.Reason
	Message    string
}

// log records who wrote what.
type log struct {
	changes  []Change
	warnings []Warning
	// standing holds the writes that no later one has covered, oldest first.
	standing []authorship
	// movedFrom is the field that the next write replaces, if that is not its own.
	movedFrom string
}

type authorship struct {
	field string
	layer *layer
}

// within reports whether field is parent or a part of it.
func within(field, parent string) bool {
	rest, ok := strings.CutPrefix(field, parent)
	return ok && (rest == "" || rest[0] == '.')
}

// lastWriter returns the layer that last wrote the field or something around it.
func (l *log) lastWriter(field string) *layer {
	for _, a := range slices.Backward(l.standing) {
		if within(field, a.field) {
			return a.layer
		}
	}
	return nil
}

// writersOf returns the layers that have a share in the field's present value.
func (l *log) writersOf(field string) (layers []*layer) {
	if last := l.lastWriter(field); last != nil {
		layers = append(layers, last)
	}
	for _, a := range l.standing {
		if within(a.field, field) && !slices.Contains(layers, a.layer) {
			layers = append(layers, a.layer)
		}
	}
	return layers
}

func (m *merger) wrote(field string, replaced bool) {
	l := m.log
	old := cmp.Or(l.movedFrom, field)
	write := Change{Field: field, Decoration: m.layer.Name, Replaced: replaced}
	if replaced {
		for _, other := range l.writersOf(old) {
			write.Displaced = append(write.Displaced, other.Name)
			m.warnOfClash(field, other)
		}
	}
	l.standing = slices.DeleteFunc(l.standing, func(a authorship) bool { return within(a.field, old) })
	l.standing = append(l.standing, authorship{field, m.layer})
	l.changes, l.movedFrom = append(l.changes, write), ""
}

func (m *merger) kept(field string, differs bool) {
	writer := m.log.lastWriter(field)
	if writer == nil {
		m.warn(m.layer, field, ReasonKept, "the pod's own value stays")
		return
	}
	m.warn(m.layer, field, ReasonKept, fmt.Sprintf("the value from decoration %s stays", writer.Name))
	if differs {
		m.warnOfClash(field, writer)
	}
}

func (m *merger) warnOfClash(field string, other *layer) {
	if other != m.layer && other.Weight == m.layer.Weight {
		m.warn(m.layer, field, ReasonWeightClash,
			fmt.Sprintf("decoration %s has the same weight and another value, so the names decide; give them different weights", other.Name))
	}
}

func (m *merger) warn(by *layer, field string, reason plan.Reason, message string) {
	m.log.warnings = append(m.log.warnings, Warning{Field: field, Decoration: by.Name, Reason: reason, Message: message})
}

// warnOfMissingVolumes runs last, since any later decoration may bring the volume.
func (m *merger) warnOfMissingVolumes() {
	check := func(containers []corev1.Container, fieldOf func(string) string) {
		for _, c := range containers {
			for _, mount := range c.VolumeMounts {
				field := mountField(fieldOf(c.Name), &mount)
				if writer := m.log.lastWriter(field); writer != nil && m.indexOfVolume(mount.Name) < 0 {
					m.warn(writer, field, ReasonNoSuchVolume, fmt.Sprintf("neither the pod nor a decoration has the volume %q", mount.Name))
				}
			}
		}
	}
	check(m.spec.InitContainers, initContainerField)
	check(m.spec.Containers, containerField)
}
