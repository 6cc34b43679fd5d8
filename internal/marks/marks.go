// Package marks reads and writes the record of which decoration revisions a pod has.
package marks

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Mark is one revision of one decoration. Its JSON is stored in clusters.
type Mark struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
}

// Set holds one revision for each decoration, sorted by name. It is never changed.
type Set []Mark

// Label returns the key of the label that holds a decoration's revision.
func Label(decoration string) string { return kusion.PodDecorationLabelPrefix + decoration }

// Of returns the revisions that a pod's annotation records.
func Of(pod *metav1.ObjectMeta) Set {
	return Parse(pod.Annotations[kusion.AnnotationPodDecorationRevision])
}

// Parse reads a record in any order. One that is unreadable records nothing.
func Parse(text string) (set Set) {
	if text == "" {
		return nil
	}
	var list []Mark
	if json.Unmarshal([]byte(text), &list) != nil {
		return nil
	}
	list = slices.DeleteFunc(list, func(m Mark) bool { return m.Name == "" || m.Revision == "" })
	slices.SortStableFunc(list, func(a, b Mark) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(list, func(a, b Mark) bool { return a.Name == b.Name })
}

func (s Set) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s, name, func(m Mark, name string) int { return strings.Compare(m.Name, name) })
}

// Get returns a decoration's revision, or "".
func (s Set) Get(name string) string {
	if at, found := s.find(name); found {
		return s[at].Revision
	}
	return ""
}

// With returns a set in which the decoration has this revision.
func (s Set) With(name, revision string) Set {
	at, found := s.find(name)
	rest := s[at:]
	if found {
		rest = rest[1:]
	}
	return slices.Concat(s[:at], Set{{Name: name, Revision: revision}}, rest)
}

// String returns the record as it is stored.
func (s Set) String() string {
	if len(s) == 0 {
		return "[]"
	}
	text, _ := json.Marshal([]Mark(s)) // Strings always encode.
	return string(text)
}

// Canonical returns the one spelling of a record, which is "" for none. It does not
// allocate for a record that is spelt so already, as that of nearly every pod is.
func Canonical(text string) string {
	if text == "" || isCanonical(text) {
		return text
	}
	if set := Parse(text); len(set) > 0 {
		return set.String()
	}
	return ""
}

func isCanonical(text string) bool {
	var last string
	for opening := `[{"name":"`; text != `"}]` || last == ""; opening = `"},{"name":"` {
		name, rest := wordAfter(text, opening)
		revision, rest := wordAfter(rest, `","revision":"`)
		if name <= last || revision == "" {
			return false
		}
		last, text = name, rest
	}
	return true
}

// wordAfter returns the name that follows prefix at the start of text, or "".
func wordAfter(text, prefix string) (word, rest string) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok {
		return "", ""
	}
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '.' })
	return text[:len(text)-len(rest)], rest
}

// Strip takes every mark off a pod or template, which it changes.
func Strip(pod *metav1.ObjectMeta) {
	delete(pod.Annotations, kusion.AnnotationPodDecorationRevision)
	maps.DeleteFunc(pod.Labels, func(key, _ string) bool { return strings.HasPrefix(key, kusion.PodDecorationLabelPrefix) })
}
