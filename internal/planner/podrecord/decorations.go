package podrecord

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Decoration is one revision of one decoration. Its JSON is stored in clusters.
type Decoration struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
}

// Decorations holds one revision for each decoration, sorted by name. It is never changed.
type Decorations []Decoration

// DecorationLabel returns the key of the label that holds a decoration's revision.
func DecorationLabel(decoration string) string { return kusion.PodDecorationLabelPrefix + decoration }

// ParseDecorations reads a record in any order. One that is unreadable records nothing.
func ParseDecorations(text string) (set Decorations) {
	if text == "" {
		return nil
	}
	var list []Decoration
	if json.Unmarshal([]byte(text), &list) != nil {
		return nil
	}
	list = slices.DeleteFunc(list, func(m Decoration) bool { return m.Name == "" || m.Revision == "" })
	slices.SortStableFunc(list, func(a, b Decoration) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(list, func(a, b Decoration) bool { return a.Name == b.Name })
}

func (s Decorations) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s, name, func(m Decoration, name string) int { return strings.Compare(m.Name, name) })
}

// Get returns a decoration's revision, or "".
func (s Decorations) Get(name string) string {
	if at, found := s.find(name); found {
		return s[at].Revision
	}
	return ""
}

// With returns a set in which the decoration has this revision.
func (s Decorations) With(name, revision string) Decorations {
	at, found := s.find(name)
	rest := s[at:]
	if found {
		rest = rest[1:]
	}
	return slices.Concat(s[:at], Decorations{{Name: name, Revision: revision}}, rest)
}

// String returns the record as it is stored.
func (s Decorations) String() string {
	if len(s) == 0 {
		return "[]"
	}
	text, _ := json.Marshal([]Decoration(s)) // Strings always encode.
	return string(text)
}

// Spellings remembers the records that a pass has parsed, since most pods share one.
type Spellings map[string]string

// Canonical returns the one spelling of a record, which is "" for none.
func (s Spellings) Canonical(text string) string {
	if text == "" {
		return ""
	}
	canonical, known := s[text]
	if !known {
		if set := ParseDecorations(text); len(set) > 0 {
			canonical = set.String()
		}
		s[text] = canonical
	}
	return canonical
}

// StripDecorations takes every mark off a pod or template, which it changes.
func StripDecorations(pod *metav1.ObjectMeta) {
	delete(pod.Annotations, kusion.AnnotationPodDecorationRevision)
	maps.DeleteFunc(pod.Labels, func(key, _ string) bool { return strings.HasPrefix(key, kusion.PodDecorationLabelPrefix) })
}
