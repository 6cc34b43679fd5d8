package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation/path"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// notInherited lists the Application's keys that its objects never get.
var notInherited = []string{
	oam.FilterLabelKeysAnnotation, oam.FilterAnnotationKeysAnnotation, corev1.LastAppliedConfigAnnotation, "app.oam.dev/inplace-upgrade",
	oam.PausedAnnotation,
	oam.ForgetClustersAnnotation,
}

// identify gives an object its name, namespace, labels and annotations. labels holds
// those of its role. onHost overrides the placement.
func (g *rendering) identify(value *Value, defaultName string, labels map[string]string, onHost bool) (Object, error) {
	version, err := schema.ParseGroupVersion(value.text("apiVersion"))
	if err != nil || version.Version == "" || value.text("kind") == "" {
		return Object{}, fmt.Errorf(`needs a kind, and an apiVersion like "v1" or "apps/v1"; it has %q and %q`, value.text("kind"), value.text("apiVersion"))
	}
	manifest := value.Tree().(map[string]any)
	metadata, err := mapAt(manifest, "", "metadata")
	if err != nil {
		return Object{}, err
	}
	ref := plan.Ref{Cluster: memberName(g.Context.Cluster), GVK: version.WithKind(value.text("kind"))}
	ref.Name, err = nameAt(metadata, "name", defaultName)
	if err != nil {
		return Object{}, err
	}
	ref.Namespace, err = nameAt(metadata, "namespace", g.Context.AppNamespace)
	if err != nil {
		return Object{}, err
	}
	if onHost {
		ref.Cluster, ref.Namespace = "", g.Context.AppNamespace
	} else {
		ref.Namespace = cmp.Or(g.Context.Namespace, ref.Namespace)
	}
	if g.Catalog.ClusterScoped(ref.GVK.GroupKind()) {
		ref.Namespace = ""
	}
	if err := g.stamp(metadata, labels); err != nil {
		return Object{}, err
	}
	object := Object{Ref: ref, Manifest: &unstructured.Unstructured{Object: manifest}}
	object.Manifest.SetName(ref.Name)
	object.Manifest.SetNamespace(ref.Namespace)
	return object, nil
}

// stamp adds the Application's labels and annotations, and over them those that say whose object this is.
func (g *rendering) stamp(metadata map[string]any, own map[string]string) error {
	c := g.Context
	labels, err := inherit(metadata, "labels", c.AppLabels, c.AppAnnotations[oam.FilterLabelKeysAnnotation])
	if err != nil {
		return err
	}
	own[oam.ComponentLabel], own[oam.ComponentRevisionLabel] = g.Component.Name, c.Revision
	own[oam.AppRevisionLabel], own[oam.AppRevisionHashLabel] = c.AppRevision, c.AppRevisionHash
	if key := g.Component.ReplicaKey; key != "" {
		own[oam.ReplicaKeyLabel] = key
	}
	for key, value := range own {
		// An output's key, for one, may be any text.
		if len(validation.IsValidLabelValue(value)) > 0 {
			value = shortHash(value)
		}
		labels[key] = value
	}
	labels[oam.AppNameLabel], labels[oam.AppNamespaceLabel] = c.AppName, c.AppNamespace

	annotations, err := inherit(metadata, "annotations", c.AppAnnotations, c.AppAnnotations[oam.FilterAnnotationKeysAnnotation])
	if len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	return err
}

// inherit copies the Application's entries, but for those filtered, into the named map, which it returns.
func inherit(metadata map[string]any, field string, entries map[string]string, filter string) (map[string]any, error) {
	merged, err := mapAt(metadata, "metadata.", field)
	if err != nil {
		return nil, err
	}
	filtered := strings.Split(strings.Join(strings.Fields(filter), ""), ",")
	for key, value := range entries {
		if !slices.Contains(notInherited, key) && !slices.Contains(filtered, key) {
			merged[key] = value
		}
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		if _, ok := merged[key].(string); !ok {
			return nil, fmt.Errorf("metadata.%s[%s]: must be a string, not a %s", field, key, typeOf(merged[key]))
		}
	}
	return merged, nil
}

// mapAt returns the map in a field, making it if the field is unset.
func mapAt(parent map[string]any, prefix, field string) (map[string]any, error) {
	if parent[field] == nil {
		parent[field] = map[string]any{}
	}
	child, ok := parent[field].(map[string]any)
	if !ok {
		return nil, fmt.Errorf("%s%s: must be a map, not a %s", prefix, field, typeOf(parent[field]))
	}
	return child, nil
}

// nameAt returns a field that becomes part of the object's URL.
func nameAt(metadata map[string]any, field, fallback string) (string, error) {
	name, ok := metadata[field].(string)
	if !ok && metadata[field] != nil {
		return "", fmt.Errorf("metadata.%s: must be a string, not a %s", field, typeOf(metadata[field]))
	}
	name = cmp.Or(name, fallback)
	if problems := path.IsValidPathSegmentName(name); len(problems) > 0 {
		return "", fmt.Errorf("metadata.%s: %q %s", field, name, problems[0])
	}
	return name, nil
}

// shortHash returns ten hex digits. The result is stored in clusters.
func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}
