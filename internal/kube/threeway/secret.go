package threeway

import (
	"crypto/sha256"
	"fmt"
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
	if IsSecret(manifest) {
		mapData(manifest, func(string, string, any) any {
			found = true
			return nil
		})
	}
	return found
}

// Redact returns a Secret's manifest with its keys and none of its values, and any
// other manifest as it is. The result is enough for last in a [Merge] under [Restore].
func Redact(manifest map[string]any) map[string]any {
	if !IsSecret(manifest) {
		return manifest
	}
	return mapData(withoutKubectlRecord(manifest), func(string, string, any) any { return "" })
}

// withoutKubectlRecord drops from a Secret the annotation in which kubectl repeats its values.
func withoutKubectlRecord(manifest map[string]any) map[string]any {
	if annotations := annotationsOf(manifest); IsSecret(manifest) && annotations[kubectlRecord] != nil {
		return withAnnotations(manifest, without(annotations, kubectlRecord))
	}
	return manifest
}

// digest stands for a Secret's value in its own record under [ChangesOnly], which
// has to know whether the value has changed. Equal values of two Secrets differ in it.
func digest(secret map[string]any, key string, value any) any {
	obj := unstructured.Unstructured{Object: secret}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "%s/%s/%s=%v", obj.GetNamespace(), obj.GetName(), key, value)))
}

// withKnownValues returns a Secret's record with the values that manifest still has
// in place of their digests.
func withKnownValues(last, manifest map[string]any) map[string]any {
	return mapData(last, func(field, key string, stored any) any {
		value, _, _ := unstructured.NestedFieldNoCopy(manifest, field, key)
		if stored == digest(manifest, key, value) {
			return value
		}
		return stored
	})
}
