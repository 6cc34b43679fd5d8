package override

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation/path"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// scope is the part of a manifest that decides what a controller writes to, with its own
// rights. A tenant may write namespaced policies, so those must leave it as it is.
type scope struct {
	kind      schema.GroupKind
	namespace string
	// reserved holds the labels and annotations of [isReserved], by their path.
	reserved map[string]any
	// items are those of a list. kubectl applies them in place of any object that has some.
	items []scope
}

func (e *Editor) scopeOf(manifest map[string]any) scope {
	e.work += visitWork
	object := unstructured.Unstructured{Object: manifest}
	s := scope{kind: object.GroupVersionKind().GroupKind(), namespace: object.GetNamespace(), reserved: map[string]any{}}
	for _, field := range []string{"labels", "annotations"} {
		for key, value := range tree.MapAt(manifest, "metadata", field) {
			e.work += visitWork
			if isReserved(key) {
				s.reserved[tree.Pointer{"metadata", field, key}.String()] = clone(value)
			}
		}
	}
	for _, item := range tree.MapsAt(manifest, "items") {
		s.items = append(s.items, e.scopeOf(item))
	}
	return s
}

// isReserved reports whether planners trust a key to say who owns an object, what was
// applied to it, or that it may take over another.
func isReserved(key string) bool {
	domain, _, hasDomain := strings.Cut(key, "/")
	switch domain {
	case "kubeplan.io", "karmada.io", "work.karmada.io", "resourcetemplate.karmada.io",
		"resourcebinding.karmada.io", "clusterresourcebinding.karmada.io":
		return hasDomain
	}
	return hasDomain && strings.HasSuffix(domain, ".kubeplan.io")
}

// changedIn names the first part of the scope that differs in another, or returns "".
func (s scope) changedIn(other scope) string {
	switch {
	case s.kind.Kind != other.kind.Kind:
		return "/kind"
	case s.kind.Group != other.kind.Group:
		return "the group in /apiVersion"
	case s.namespace != other.namespace:
		return "/metadata/namespace"
	case !reflect.DeepEqual(s.items, other.items):
		return "which objects /items lists"
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(s.reserved)), slices.Sorted(maps.Keys(other.reserved))) {
		before, had := s.reserved[key]
		after, has := other.reserved[key]
		if had != has || !reflect.DeepEqual(before, after) {
			return key
		}
	}
	return ""
}

// checkScope says why a namespaced policy may not leave the object as it is now.
func (e *Editor) checkScope(given scope) error {
	if changed := given.changedIn(e.scopeOf(e.tree())); changed != "" {
		return fmt.Errorf("an OverridePolicy may not change %s; only a ClusterOverridePolicy may", changed)
	}
	// Both become segments of a URL, where ../ would lead to another object.
	if len(path.IsValidPathSegmentName(e.object.GetName())) > 0 {
		return errors.New(`/metadata/name may not be "." or "..", nor hold "/" or "%"`)
	}
	if len(path.IsValidPathSegmentName(e.object.GroupVersionKind().Version)) > 0 {
		return errors.New(`the version in /apiVersion may not be "." or "..", nor hold "%"`)
	}
	return nil
}

// runWithinScope runs a namespace's rules. Only their result is judged, since one edit may
// put back what another removed. The error names the edit that brought its cause.
func (e *Editor) runWithinScope(rules []*policyRule) error {
	given := e.scopeOf(e.tree())
	var fault Error
	for _, rule := range rules {
		for i, edit := range rule.edits {
			if err := e.run(rule.edits[i : i+1]); err != nil {
				return err
			}
			err := e.checkScope(given)
			if err == nil || fault.Err == nil || fault.Err.Error() != err.Error() {
				fault = Error{Source: edit.source, Err: err}
			}
		}
	}
	if fault.Err != nil {
		return &fault
	}
	return nil
}
