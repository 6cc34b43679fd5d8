package hub

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// clean removes what belongs to the hub's copy of an object, and would be wrong or
// refused in a member.
func clean(kind schema.GroupKind, manifest *unstructured.Unstructured) {
	tree := manifest.Object
	delete(tree, "status")
	drop(mapAt(tree, "metadata"), "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "selfLink", "managedFields", "ownerReferences", "finalizers")
	annotations, spec := mapAt(tree, "metadata", "annotations"), mapAt(tree, "spec")

	switch kind.String() {
	case deploymentKind:
		drop(annotations, "deployment.kubernetes.io/revision", "deployment.kubernetes.io/revision-history")
	case "Service":
		if textAt(spec, "clusterIP") != corev1.ClusterIPNone {
			drop(spec, "clusterIP", "clusterIPs")
		}
	case jobKind:
		drop(spec, "ttlSecondsAfterFinished")
		if manual, _ := spec["manualSelector"].(bool); !manual {
			drop(mapAt(spec, "selector", "matchLabels"), "controller-uid", "batch.kubernetes.io/controller-uid")
			drop(mapAt(spec, "template", "metadata", "labels"),
				"controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name")
		}
	case "ServiceAccount":
		if secrets, ok := tree["secrets"].([]any); ok {
			tree["secrets"] = slices.DeleteFunc(secrets, func(item any) bool {
				secret, _ := item.(map[string]any)
				return strings.HasPrefix(textAt(secret, "name"), manifest.GetName()+"-token-")
			})
		}
	case "Secret":
		if textAt(tree, "type") == string(corev1.SecretTypeServiceAccountToken) {
			drop(tree, "data")
			drop(annotations, corev1.ServiceAccountUIDKey)
		}
	case "PersistentVolumeClaim":
		drop(annotations, "volume.kubernetes.io/selected-node")
	}
}

func drop(entries map[string]any, keys ...string) {
	for _, key := range keys {
		delete(entries, key)
	}
}
