package podtransitionrule

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// parametersOf returns the values that a valid webhook rule sends with a pod.
func parametersOf(pod *corev1.Pod, parameters []v1alpha1.Parameter) (values map[string]string, err error) {
	values = make(map[string]string, len(parameters))
	var tree unstructured.Unstructured
	for _, parameter := range parameters {
		if parameter.ValueFrom == nil {
			values[parameter.Key] = parameter.Value
			continue
		}
		path := parameter.ValueFrom.FieldRef.FieldPath
		value, ok := mapField(path, "metadata.labels", pod.Labels)
		if !ok {
			value, ok = mapField(path, "metadata.annotations", pod.Annotations)
		}
		if !ok && tree.Object == nil {
			err = plan.Convert(pod, &tree, kube.PodKind.GVK)
		}
		if !ok && err == nil {
			value, err = treeField(path, tree.Object)
		}
		if err != nil {
			return nil, fmt.Errorf("parameter %s of pod %s: %w", parameter.Key, pod.Name, err)
		}
		values[parameter.Key] = value
	}
	return values, nil
}

// mapField reads a map, or one of its entries, in the forms of the downward API.
func mapField(path, name string, entries map[string]string) (value string, ok bool) {
	if path == name {
		var lines []string
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			lines = append(lines, fmt.Sprintf("%s=%q", key, entries[key]))
		}
		return strings.Join(lines, "\n"), true
	}
	key, opened := strings.CutPrefix(path, name+"['")
	key, closed := strings.CutSuffix(key, "']")
	return entries[key], opened && closed
}

// treeField reads a dotted path. One that leads nowhere gives "".
func treeField(path string, tree map[string]any) (string, error) {
	value, _, _ := unstructured.NestedFieldNoCopy(tree, strings.Split(path, ".")...)
	if text, isText := value.(string); isText || value == nil {
		return text, nil
	}
	data, err := json.Marshal(value)
	return string(data), err
}
