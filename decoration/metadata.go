package decoration

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// metadataEntry is one label or annotation of a decoration.
type metadataEntry struct {
	policy     kusion.MetadataPatchPolicy
	isLabel    bool
	key, value string
	// patch is the decoded value under MergePatchJson. It is never changed.
	patch any
}

func (e *metadataEntry) field() string {
	if e.isLabel {
		return labelField(e.key)
	}
	return "metadata.annotations[" + e.key + "]"
}

func labelField(key string) string { return "metadata.labels[" + key + "]" }

func parseMetadata(items []*kusion.PodDecorationPodTemplateMeta) (entries []metadataEntry, err error) {
	for _, item := range items {
		for _, key := range slices.Sorted(maps.Keys(item.Labels)) {
			entries = append(entries, metadataEntry{policy: item.PatchPolicy, isLabel: true, key: key, value: item.Labels[key]})
		}
		for _, key := range slices.Sorted(maps.Keys(item.Annotations)) {
			entry := metadataEntry{policy: item.PatchPolicy, key: key, value: item.Annotations[key]}
			if entry.policy == kusion.MergePatchJsonMetadata {
				entry.patch, err = decodeJSON(entry.value)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", entry.field(), err)
				}
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (m *merger) mergeMetadata() error {
	for i := range m.layer.metadata {
		entry := &m.layer.metadata[i]
		values := &m.meta.Annotations
		if entry.isLabel {
			values = &m.meta.Labels
		}
		old, present := (*values)[entry.key]
		value, displaces := entry.value, present && old != entry.value
		switch {
		case present && entry.policy == kusion.RetainMetadata:
			if m.log != nil {
				m.kept(entry.field(), displaces)
			}
			continue
		case old != "" && entry.policy == kusion.MergePatchJsonMetadata:
			var err error
			value, displaces, err = mergeJSON(old, entry.patch)
			if err != nil {
				return fmt.Errorf("%s: MergePatchJson needs the pod's value to be JSON; correct it or use Overwrite: %w", entry.field(), err)
			}
		}
		if *values == nil {
			*values = map[string]string{}
		}
		(*values)[entry.key] = value
		if m.log != nil {
			m.wrote(entry.field(), displaces)
		}
	}
	return nil
}

// blameFor names the decoration that made the labels stop matching the selector.
func (m *merger) blameFor(selector labels.Selector) error {
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		field := labelField(requirement.Key())
		if writer := m.log.lastWriter(field); writer != nil && !requirement.Matches(labels.Set(m.meta.Labels)) {
			return &Error{Decoration: writer.Name, Err: fmt.Errorf("%s: the value %q takes the pod out of its workload's selector, which needs %s",
				field, m.meta.Labels[requirement.Key()], requirement.String())}
		}
	}
	return fmt.Errorf("metadata.labels: the decorations' marks take the pod out of its workload's selector %s", selector)
}

// mergeJSON applies an RFC 7386 patch, and reports whether a value gave way. The
// result is compact, with sorted keys and the digits of numbers as they were.
func mergeJSON(text string, patch any) (merged string, displaced bool, err error) {
	document, err := decodeJSON(text)
	if err != nil {
		return "", false, err
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(tree.Merge(document, patch))
	return strings.TrimSuffix(out.String(), "\n"), overwrites(document, patch), err
}

func decodeJSON(text string) (document any, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	if strings.Trim(text[decoder.InputOffset():], " \t\r\n") != "" {
		return nil, errors.New("text follows the JSON value")
	}
	return document, nil
}

// overwrites reports whether a merge patch changes or removes a value that is there.
func overwrites(document, patch any) bool {
	changes, patchIsObject := patch.(map[string]any)
	object, documentIsObject := document.(map[string]any)
	if !patchIsObject || !documentIsObject {
		return document != nil && !reflect.DeepEqual(document, patch)
	}
	for key, change := range changes {
		if overwrites(object[key], change) {
			return true
		}
	}
	return false
}
