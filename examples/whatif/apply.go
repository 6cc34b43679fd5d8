package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// applier changes a cluster as kubectl apply does. It keeps the last manifests itself,
// so that no object gains an annotation.
type applier struct {
	cluster *plantest.Cluster
	// last holds each object's last manifest, under a reference without a version.
	last map[plan.Ref]plan.Object
	// folder holds the objects of the last folder, for --prune.
	folder map[plan.Ref]plan.Object
	warn   func(string)
}

func newApplier(cluster *plantest.Cluster, warn func(string)) *applier {
	return &applier{cluster: cluster, last: map[plan.Ref]plan.Object{}, folder: map[plan.Ref]plan.Object{}, warn: warn}
}

func anyVersion(ref plan.Ref) plan.Ref {
	ref.GVK.Version = ""
	return ref
}

// loaded takes the objects that a person wrote to have been applied.
func (a *applier) loaded(manifests []manifest) {
	for _, m := range manifests {
		if tree, ok := m.object.(*unstructured.Unstructured); ok && tree.GetResourceVersion() == "" {
			ref := anyVersion(refOf("", tree))
			a.last[ref] = tree.DeepCopy() // The cluster takes the object itself, and fills in defaults.
			// These only set the scene: no one applies a Node, or what a controller made.
			if tree.GroupVersionKind() != kube.NodeKind.GVK && len(tree.GetOwnerReferences()) == 0 {
				a.folder[ref] = tree
			}
		}
	}
}

// apply creates or patches each object: all of them or, if one is refused, none.
func (a *applier) apply(ctx context.Context, manifests []manifest, prune bool) error {
	patches := slices.Clone(manifests)
	folder := map[plan.Ref]plan.Object{}
	for i, m := range manifests {
		ref := refOf("", m.object)
		patch, err := a.patchFor(ctx, m)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", m.source, ref, err)
		}
		patches[i].object, folder[anyVersion(ref)] = patch, m.object
	}
	if prune && len(manifests) == 0 {
		return errors.New("--prune: there is no object to apply, which kubectl refuses too; to delete all, use --then-delete")
	}
	if err := inFiles(patches, a.cluster.Apply); err != nil {
		return err
	}
	left := a.leftBehind(folder)
	maps.Copy(a.last, folder)
	a.folder = folder
	if !prune {
		return nil
	}
	return a.cluster.Delete(left...)
}

// leftBehind returns the objects of the last folder that this one lacks. With no last folder
// it goes as kubectl apply --prune --all does: by kubectl's record, in this folder's namespaces.
func (a *applier) leftBehind(folder map[plan.Ref]plan.Object) (left []plan.Object) {
	namespaces := sets.New[string]()
	for ref := range folder {
		namespaces.Insert(ref.Namespace)
	}
	for _, obj := range a.cluster.Objects("") {
		ref := anyVersion(refOf("", obj))
		applied := a.folder[ref] != nil
		if len(a.folder) == 0 {
			applied = ref.Namespace != "" && namespaces.Has(ref.Namespace) && len(obj.GetOwnerReferences()) == 0 &&
				obj.GetAnnotations()[corev1.LastAppliedConfigAnnotation] != ""
		}
		if applied && folder[ref] == nil {
			left = append(left, obj)
		}
	}
	return left
}

// patchFor returns the object to create, or the merge patch that has the effect of kubectl's.
func (a *applier) patchFor(ctx context.Context, m manifest) (plan.Object, error) {
	ref := refOf("", m.object)
	wanted := writable(m.object.(*unstructured.Unstructured))
	live, found, err := plan.Unstructured(ref.GVK).Get(ctx, a.cluster, ref.Namespace, ref.Name)
	if err != nil || !found {
		return wanted, err
	}
	last := []byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	if manifest, ok := a.last[anyVersion(ref)].(*unstructured.Unstructured); ok {
		last = mustEncode(writable(manifest))
	} else if len(last) == 0 {
		a.warn(fmt.Sprintf("%s: %s: kubectl apply has left no record on it, so no field is removed; to see what leaves, give its old manifest to --then-apply first", m.source, ref))
	}
	current := mustEncode(live)
	merged, err := threeWayMerge(ref.GVK, last, mustEncode(wanted), current)
	if err != nil {
		return nil, err
	}
	changes, err := jsonpatch.CreateMergePatch(current, merged)
	if err != nil {
		return nil, err
	}
	patch := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal(changes, &patch.Object); err != nil {
		return nil, err
	}
	patch.SetGroupVersionKind(ref.GVK)
	patch.SetNamespace(ref.Namespace)
	patch.SetName(ref.Name)
	return patch, nil
}

// threeWayMerge merges the lists of Kubernetes' own kinds item by item, and replaces those of others.
func threeWayMerge(gvk schema.GroupVersionKind, last, wanted, current []byte) ([]byte, error) {
	typed, err := scheme.Scheme.New(gvk)
	if err != nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(last, wanted, current)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(current, patch)
	}
	lookup, err := strategicpatch.NewPatchMetaFromStruct(typed)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(last, wanted, current, lookup, true)
	if err != nil {
		// Its message quotes the whole item, which may be a secret.
		return nil, errors.New("kubectl apply cannot merge it: " + strings.SplitN(err.Error(), "map[", 2)[0] + "an item of a list may lack its name, or repeat one")
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, lookup)
}

// writable returns a manifest without its status, and the metadata that a server sets.
func writable(manifest *unstructured.Unstructured) *unstructured.Unstructured {
	manifest = manifest.DeepCopy()
	delete(manifest.Object, "status")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp"} {
		unstructured.RemoveNestedField(manifest.Object, "metadata", key)
	}
	return manifest
}

func mustEncode(tree *unstructured.Unstructured) []byte {
	data, _ := json.Marshal(tree.Object) // It came from JSON.
	return data
}
