// Package crds embeds the CustomResourceDefinition of every kind under types.
// Install only those that you use: a kind that is not installed reads as none.
package crds

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

//go:embed *.yaml
var files embed.FS

// Load returns the definitions of the given API groups, or of all if none is
// given, sorted by group and resource. A group with no definition is an error.
func Load(groups ...string) ([]*unstructured.Unstructured, error) {
	entries, err := files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	groupOf := func(entry fs.DirEntry) string {
		group, _, _ := strings.Cut(entry.Name(), "_")
		return group
	}
	for _, group := range groups {
		if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return groupOf(entry) == group }) {
			return nil, fmt.Errorf("no CustomResourceDefinition has the API group %q", group)
		}
	}
	var definitions []*unstructured.Unstructured
	for _, entry := range entries {
		if len(groups) > 0 && !slices.Contains(groups, groupOf(entry)) {
			continue
		}
		data, err := files.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		definition := &unstructured.Unstructured{}
		if err := yaml.Unmarshal(data, definition); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		definitions = append(definitions, definition)
	}
	return definitions, nil
}
