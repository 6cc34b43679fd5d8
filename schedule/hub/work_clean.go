package hub

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// clean removes what belongs to the hub's copy of an object, and would be wrong or
// refused in a member.
func clean(kind schema.GroupKind, manifest *unstructured.Unstructured) {
	fields := manifest.Object
	delete(fields, "status")
	drop(tree.MapAt(fields, "metadata"), "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "selfLink", "managedFields", "ownerReferences", "finalizers")
	annotations, spec := tree.MapAt(fields, "metadata", "annotations"), tree.MapAt(fields, "spec")

	switch kind.String() {
	case "Deployment.apps":
		drop(annotations, "deployment.kubernetes.io/revision", "deployment.kubernetes.io/revision-history")
	case "EdgeApplication.apps.kubeedge.io":
		// These record what it made on the hub. In a member they would keep its Jobs from running.
		drop(annotations, "apps.kubeedge.io/last-contained-resources", "kubeplan.io/runs")
	case "Service":
		if tree.TextAt(spec, "clusterIP") != corev1.ClusterIPNone {
			drop(spec, "clusterIP", "clusterIPs")
		}
	case jobKind:
		drop(spec, "ttlSecondsAfterFinished")
		if manual, _ := spec["manualSelector"].(bool); !manual {
			drop(tree.MapAt(spec, "selector", "matchLabels"), "controller-uid", "batch.kubernetes.io/controller-uid")
			drop(tree.MapAt(spec, "template", "metadata", "labels"),
				"controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name")
		}
	case "ServiceAccount":
		if secrets, ok := fields["secrets"].([]any); ok {
			fields["secrets"] = slices.DeleteFunc(secrets, func(item any) bool {
				return strings.HasPrefix(tree.TextAt(item, "name"), manifest.GetName()+"-token-")
			})
		}
	case "Secret":
		if tree.TextAt(fields, "type") == string(corev1.SecretTypeServiceAccountToken) {
			drop(fields, "data")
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
