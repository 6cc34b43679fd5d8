package threeway

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// IsSecretKind reports whether a kind is Secret, a slip for it, or a list, whose items may
// be Secrets. None must put values into a record. No custom kind has a group without a dot.
func IsSecretKind(gvk schema.GroupVersionKind) bool {
	kind := strings.ToLower(gvk.Kind)
	return (kind == "secret" || strings.HasSuffix(kind, "list")) && !strings.Contains(gvk.Group, ".")
}

// IsSecret is [IsSecretKind] for a manifest.
func IsSecret(manifest map[string]any) bool {
	return IsSecretKind((&unstructured.Unstructured{Object: manifest}).GroupVersionKind())
}

// HasSecretValues reports whether a manifest has values that [Redact] takes out, or has taken out.
func HasSecretValues(manifest map[string]any) (found bool) {
	EachSecretValue(manifest, func(string, any) { found = true })
	return found
}

// EachSecretValue calls visit, in any order, with each value of a Secret, or of the Secrets
// that a manifest of another kind carries. field is where the Secret has it, such as "data".
func EachSecretValue(manifest map[string]any, visit func(field string, value any)) {
	mapSecrets(manifest, func(_ map[string]any, field, _ string, value any) any {
		visit(field, value)
		return value
	})
}

// Redact returns a manifest with the keys of each Secret in it, and none of the values.
// The result is enough for last in a [Merge] under [Restore].
func Redact(manifest map[string]any) map[string]any {
	return mapSecrets(withoutKubectlRecord(manifest), blank)
}

// replacer returns what takes the place of one value of a ConfigMap or Secret.
type replacer func(holder map[string]any, field, key string, value any) any

func blank(map[string]any, string, string, any) any { return "" }

// mapSecrets returns a manifest with each value of each Secret replaced. It copies only what leads to one.
func mapSecrets(manifest map[string]any, replace replacer) map[string]any {
	if IsSecret(manifest) {
		// A misspelt or malformed stringData has values too.
		return mapFields(manifest, slices.Collect(maps.Keys(without(manifest, "apiVersion", "kind", "metadata", "type", "immutable"))), replace)
	}
	hasValues := false
	mapped, _ := mapCarried(manifest, func(secret map[string]any, field, key string, value any) any {
		hasValues = true
		return replace(secret, field, key, value)
	})
	if !hasValues {
		return manifest
	}
	return mapKubectlRecord(mapped.(map[string]any), replace)
}

// mapCarried is mapSecrets for any part of a manifest of another kind, such as one that
// hands objects to another cluster. It reports whether there was a Secret.
func mapCarried(node any, replace replacer) (_ any, found bool) {
	switch node := node.(type) {
	case []any:
		items := node
		for i, item := range node {
			if mapped, has := mapCarried(item, replace); has {
				if !found {
					items, found = slices.Clone(node), true
				}
				items[i] = mapped
			}
		}
		if found {
			return items, true
		}
	case map[string]any:
		if kind, _ := node["kind"].(string); strings.EqualFold(kind, "Secret") && IsSecret(node) {
			return mapCarriedSecret(node, replace), true
		}
		fields := node
		for key, value := range node {
			if mapped, has := mapCarried(value, replace); has {
				if !found {
					fields, found = maps.Clone(node), true
				}
				fields[key] = mapped
			}
		}
		return fields, found
	}
	return node, false
}

// mapCarriedSecret knows its fields by name, as a mere reference to a Secret has that kind too.
func mapCarriedSecret(secret map[string]any, replace replacer) map[string]any {
	fields := slices.DeleteFunc(slices.Collect(maps.Keys(secret)), func(field string) bool {
		return !strings.EqualFold(field, "data") && !strings.EqualFold(field, "stringData")
	})
	return mapKubectlRecord(mapFields(secret, fields, replace), replace)
}

// mapKubectlRecord replaces the annotation in which kubectl repeats all of an object.
func mapKubectlRecord(object map[string]any, replace replacer) map[string]any {
	if annotationsOf(object)[kubectlRecord] == nil {
		return object
	}
	annotations := without(annotationsOf(object))
	annotations[kubectlRecord] = replace(object, "metadata", kubectlRecord, annotations[kubectlRecord])
	return withAnnotations(object, annotations)
}

// mapFields returns a shallow copy with each value in these fields replaced, or the whole of one that is no map.
func mapFields(holder map[string]any, fields []string, replace replacer) map[string]any {
	object := without(holder)
	for _, field := range fields {
		if values, ok := object[field].(map[string]any); ok {
			replaced := make(map[string]any, len(values))
			for key, value := range values {
				replaced[key] = replace(holder, field, key, value)
			}
			object[field] = replaced
		} else if object[field] != nil {
			object[field] = replace(holder, field, "", object[field])
		}
	}
	return object
}

// withoutKubectlRecord drops from a Secret the annotation in which kubectl repeats its values.
func withoutKubectlRecord(manifest map[string]any) map[string]any {
	if annotations := annotationsOf(manifest); IsSecret(manifest) && annotations[kubectlRecord] != nil {
		return withAnnotations(manifest, without(annotations, kubectlRecord))
	}
	return manifest
}

// digest stands for a Secret's value in a record under [ChangesOnly], which
// has to know whether the value has changed. Equal values of two Secrets differ in it.
func digest(secret map[string]any, _, key string, value any) any {
	obj := unstructured.Unstructured{Object: secret}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "%s/%s/%s=%v", obj.GetNamespace(), obj.GetName(), key, value)))
}

// withKnownValues returns a record with the values that manifest still has in place of their digests.
func withKnownValues(last, manifest map[string]any) map[string]any {
	known := map[string]any{}
	mapSecrets(manifest, func(secret map[string]any, field, key string, value any) any {
		known[digest(secret, field, key, value).(string)] = value
		return value
	})
	return mapSecrets(last, func(_ map[string]any, _, _ string, stored any) any {
		if text, _ := stored.(string); known[text] != nil {
			return known[text]
		}
		return stored
	})
}
