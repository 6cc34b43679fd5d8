package threeway

import (
	"encoding/base64"
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/decode"
)

// This file holds what the merge knows of the API server's habits.

// Creatable returns a manifest without its status and the metadata that only a
// server sets. The result shares subtrees with manifest.
func Creatable(manifest *unstructured.Unstructured) *unstructured.Unstructured {
	tree := without(manifest.Object, "status")
	if metadata, ok := tree["metadata"].(map[string]any); ok {
		tree["metadata"] = without(metadata, "uid", "resourceVersion", "generation", "selfLink",
			"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields")
	}
	return &unstructured.Unstructured{Object: tree}
}

// writable returns the part of a manifest that a client can write and read back.
func writable(manifest map[string]any) map[string]any {
	if manifest == nil {
		return nil
	}
	tree := Creatable(&unstructured.Unstructured{Object: manifest}).Object
	delete(tree, "apiVersion")
	delete(tree, "kind")
	unstructured.RemoveNestedField(tree, "metadata", "name")
	unstructured.RemoveNestedField(tree, "metadata", "namespace")
	if plain, ok := tree["stringData"].(map[string]any); ok && IsSecret(manifest) {
		given, _ := tree["data"].(map[string]any)
		data := without(given)
		for key, value := range plain {
			if text, ok := value.(string); ok {
				value = base64.StdEncoding.EncodeToString([]byte(text))
			}
			data[key] = value
		}
		tree["data"] = data
		delete(tree, "stringData")
	}
	return tree
}

// without returns a shallow copy, never nil, that lacks the keys.
func without(fields map[string]any, keys ...string) map[string]any {
	rest := make(map[string]any, len(fields))
	maps.Copy(rest, fields)
	for _, key := range keys {
		delete(rest, key)
	}
	return rest
}

func isCore(manifest map[string]any, kind string) bool {
	return manifest["apiVersion"] == "v1" && manifest["kind"] == kind
}

func isBuiltIn(manifest map[string]any) bool {
	apiVersion, _ := manifest["apiVersion"].(string)
	group, _, _ := strings.Cut(apiVersion, "/")
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}

// holdsUserKeys reports whether the map under this key has keys chosen by people.
func holdsUserKeys(key string) bool {
	switch key {
	case "labels", "annotations", "matchLabels", "nodeSelector", "selector", "data", "binaryData", "parameters":
		return true
	}
	return false
}

// hasManyWriters reports whether others put keys of their own into this map.
func hasManyWriters(at place) bool {
	return at.parent == "" || at.parent == "metadata" || at.key == "metadata" || at.key == "nodeSelector"
}

// leftToServer reports whether value is a zero that the server replaces with its own choice.
func leftToServer(at place, value any) bool {
	switch at.key {
	case "clusterIP", "nodePort", "targetPort", "protocol", "imagePullPolicy", "sessionAffinity", "volumeName",
		"dnsPolicy", "restartPolicy", "schedulerName", "terminationMessagePath", "terminationMessagePolicy", "apiGroup":
		return !holdsUserKeys(at.parent) && (value == "" || Equal(value, int64(0)))
	}
	return false
}

// isUnion reports whether a changed map holds alternatives, so that a field left
// over from the old alternative would make it invalid.
func isUnion(at place, merged, live map[string]any) bool {
	switch at.key {
	case "strategy", "updateStrategy":
		return live["type"] != nil && !Equal(merged["type"], live["type"]) && live["rollingUpdate"] != nil
	case "env", "volumes":
		return merged["name"] != nil
	}
	return false
}

// respelled reports whether live is the server's spelling of the quantity want.
// Elsewhere "1.0" and "1" are different texts.
func respelled(at place, want, live any) bool {
	switch at.parent {
	case "limits", "requests", "hard", "capacity", "overhead", "podFixed", "target",
		"max", "min", "default", "defaultRequest", "maxLimitRequestRatio":
	default:
		if at.key != "sizeLimit" && at.key != "divisor" {
			return false
		}
	}
	text := fmt.Sprint(want)
	stored, isText := live.(string)
	if !isText {
		return false
	}
	wanted, err := decode.Quantity(text)
	if err != nil {
		return false
	}
	found, err := decode.Quantity(stored)
	return err == nil && wanted.Cmp(found) == 0
}
