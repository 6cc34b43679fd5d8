package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const hidden = "(hidden)"

// recordedSecret matches the kind of a Secret in JSON or YAML, at any depth of quoting.
var recordedSecret = regexp.MustCompile(`kind[\\"]*: *[\\"']*Secret\b`)

// fieldChange is one field that a write changes. Old or New is nil if it is absent.
type fieldChange struct {
	Path string `json:"path"`
	Old  any    `json:"old,omitempty"`
	New  any    `json:"new,omitempty"`
}

// changedFields lists the fields that a create, patch or status write changes.
func changedFields(step plan.Step) ([]fieldChange, error) {
	if step.After == nil {
		return nil, nil
	}
	var trees [2]map[string]any
	for i, obj := range []plan.Object{step.Before, step.After} {
		if obj == nil {
			continue
		}
		tree, err := plan.Unstructured(step.Ref.GVK).From(obj.DeepCopyObject().(plan.Object))
		if err != nil {
			return nil, err
		}
		tree.SetResourceVersion("")
		tree.SetUID("")
		trees[i] = tree.Object
	}
	var d differ
	d.compare("", trees[0], trees[1], false)
	return slices.DeleteFunc(d.changes, func(c fieldChange) bool { return c.Path == "apiVersion" || c.Path == "kind" }), nil
}

type differ struct {
	changes []fieldChange
}

// compare walks two trees. The values of a Secret are hidden wherever it stands,
// for it may be a manifest inside another object.
func (d *differ) compare(path string, old, next any, secret bool) {
	if reflect.DeepEqual(old, next) {
		return
	}
	oldMap, wasMap := old.(map[string]any)
	nextMap, isMap := next.(map[string]any)
	oldList, wasList := old.([]any)
	nextList, isList := next.([]any)
	switch {
	case (wasMap || old == nil) && (isMap || next == nil):
		isSecret := oldMap["kind"] == kube.SecretKind.GVK.Kind || nextMap["kind"] == kube.SecretKind.GVK.Kind
		for _, key := range sets.List(sets.KeySet(oldMap).Union(sets.KeySet(nextMap))) {
			d.compare(childPath(path, key), oldMap[key], nextMap[key], secret || isSecret && (key == "data" || key == "stringData"))
		}
	case (wasList || old == nil) && (isList || next == nil):
		for i := range max(len(oldList), len(nextList)) {
			d.compare(fmt.Sprintf("%s[%d]", path, i), itemAt(oldList, i), itemAt(nextList, i), secret)
		}
	default:
		// A template may put any property into a Secret, in a form that no one could recognise.
		secret = secret || isProperty(path)
		d.changes = append(d.changes, fieldChange{Path: path, Old: conceal(old, secret), New: conceal(next, secret)})
	}
}

func itemAt(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

func childPath(path, key string) string {
	if strings.ContainsAny(key, "./ ") {
		return fmt.Sprintf("%s[%q]", path, key)
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

// conceal hides a Secret's value, and any text that records a whole Secret, as
// the annotations of last-applied manifests do.
func conceal(value any, secret bool) any {
	if value != nil && (secret || recordedSecret.MatchString(jsonText(value))) {
		return hidden
	}
	return value
}

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}

func (c fieldChange) String() string {
	switch {
	case c.Old == nil:
		return fmt.Sprintf("+ %s: %s", c.Path, jsonText(c.New))
	case c.New == nil:
		return fmt.Sprintf("- %s: %s", c.Path, jsonText(c.Old))
	default:
		return fmt.Sprintf("~ %s: %s -> %s", c.Path, jsonText(c.Old), jsonText(c.New))
	}
}
