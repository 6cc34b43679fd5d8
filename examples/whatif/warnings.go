package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func (l *loader) warn(ref plan.Ref, format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf("%s: %s: %s", l.source, ref, fmt.Sprintf(format, args...)))
}

// refuse tells of what a server is sure to refuse. Under --then-apply that is an error, as it is
// for kubectl: taken for another object, it would have --prune delete the one that was meant.
func (l *loader) refuse(ref plan.Ref, format string, args ...any) {
	if l.change != thenApply {
		l.warn(ref, format, args...)
		return
	}
	l.refusals = append(l.refusals, fmt.Errorf("%s: %s: kubectl apply would refuse it: %s", l.source, ref, fmt.Sprintf(format, args...)))
}

// checkName tells of a name or namespace that a cluster would refuse. A budget may have any name.
func (l *loader) checkName(ref plan.Ref) {
	info := l.kinds[ref.GVK]
	if info.New != nil && ref.GVK != kube.PodDisruptionBudgetKind.GVK && len(validation.IsDNS1123Subdomain(ref.Name)) > 0 {
		l.refuse(ref, "metadata.name: an API server takes only lower-case letters, digits, - and ., and at most 253")
	}
	if ref.Namespace != "" && !info.ClusterScoped && len(validation.IsDNS1123Label(ref.Namespace)) > 0 {
		l.refuse(ref, "metadata.namespace: an API server takes only lower-case letters, digits and -, and at most 63")
	}
}

// checkKeys tells of the keys that decoding dropped. A newer server may know them, but for those
// of the metadata. Of a kind that the engines do not know, only the metadata was decoded.
func (l *loader) checkKeys(ref plan.Ref, dropped []error) {
	for _, key := range dropped {
		if field := strictjson.FieldError(nil); errors.As(key, &field) && strings.HasPrefix(field.FieldPath(), "metadata.") {
			l.refuse(ref, "%v", key)
		} else if l.kinds[ref.GVK].New != nil {
			l.warn(ref, "%v, which no engine reads", key)
		}
	}
}

// warnOfKind tells of a kind that the engines pass over, if it is like one of theirs or has a fault.
func (l *loader) warnOfKind(ref plan.Ref, fault string) {
	if alike := l.kindsLike(ref.GVK); len(alike) > 0 {
		l.warn(ref, "the engines know no kind %q in apiVersion %q; they know %s", ref.GVK.Kind, ref.GVK.GroupVersion(), strings.Join(alike, ", "))
	} else if fault != "" {
		l.warn(ref, "%s", fault)
	}
}

// kindsLike lists the known kinds of the same name, or else the engines' kinds of the same group.
func (l *loader) kindsLike(gvk schema.GroupVersionKind) []string {
	alike := sets.New[string]()
	for known, info := range l.kinds {
		if info.New != nil && strings.EqualFold(known.Kind, gvk.Kind) {
			alike.Insert(known.Kind + " in " + known.GroupVersion().String())
		}
	}
	if alike.Len() > 0 {
		return sets.List(alike)
	}
	for _, info := range engines.Kinds() {
		if info.GVK.Group == gvk.Group {
			alike.Insert(info.GVK.Kind)
		}
	}
	return sets.List(alike)
}

// warnOfListKeys tells of the keys that a list without items has in their place.
func (l *loader) warnOfListKeys(data []byte, ref plan.Ref) {
	var fields map[string]span
	_ = json.Unmarshal(data, &fields) // It was decoded as a mapping before.
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "items"}, key) {
			l.warn(ref, "unknown field %q; a list holds its objects in items", key)
		}
	}
}

// warnOfManifests checks the manifests of known kinds that stand anywhere in a value. A
// wrong type in one is no error, since a server stores the object around it.
func (l *loader) warnOfManifests(ref plan.Ref, path string, value any) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			l.warnOfManifests(ref, fmt.Sprintf("%s[%d]", path, i), item)
		}
	case map[string]any:
		manifest := unstructured.Unstructured{Object: value}
		if value["metadata"] == nil || l.kinds[manifest.GroupVersionKind()].New == nil {
			for _, key := range slices.Sorted(maps.Keys(value)) {
				l.warnOfManifests(ref, childPath(path, key), value[key])
			}
			return
		}
		newTyped := l.kinds[manifest.GroupVersionKind()].New
		data, _ := json.Marshal(value) // It came from JSON.
		unknown, err := plan.Decode(data, newTyped())
		if err != nil {
			l.warn(ref, "%s: an API server would refuse this %s: %v", path, manifest.GetKind(), err)
		}
		for _, key := range unknown {
			l.warn(ref, "%s: %v in this %s", path, key, manifest.GetKind())
		}
	}
}
