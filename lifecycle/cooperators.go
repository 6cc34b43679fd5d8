package lifecycle

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// protects reports whether a finalizer belongs to a cooperator that sends traffic.
func protects(finalizer string) bool {
	return strings.HasPrefix(finalizer, v1alpha1.PodOperationProtectionFinalizerPrefix+"/")
}

func protectors(pod *corev1.Pod) []string {
	return slices.DeleteFunc(slices.Clone(pod.Finalizers), func(f string) bool { return !protects(f) })
}

// expectations is what a pod's annotation asks of its cooperators.
type expectations struct {
	// all and unmet map a cooperator's key to its finalizer.
	all, unmet map[string]string
	err        error
}

func readExpectations(pod *corev1.Pod) expectations {
	text := pod.Annotations[v1alpha1.PodAvailableConditionsAnnotation]
	if text == "" {
		return expectations{}
	}
	var conditions v1alpha1.PodAvailableConditions
	if err := json.Unmarshal([]byte(text), &conditions); err != nil {
		return expectations{err: fmt.Errorf(`annotation %s must be JSON such as {"expectedFinalizers":{"KEY":"FINALIZER"}}: %w`,
			v1alpha1.PodAvailableConditionsAnnotation, err)}
	}
	unmet := maps.Clone(conditions.ExpectedFinalizers)
	maps.DeleteFunc(unmet, func(_, finalizer string) bool { return slices.Contains(pod.Finalizers, finalizer) })
	return expectations{all: conditions.ExpectedFinalizers, unmet: unmet}
}

func (e expectations) met() bool { return e.err == nil && len(e.unmet) == 0 }

// AwaitedServices lists, sorted, the Services of the pod's namespace whose finalizers it
// expects and lacks. They are the only ones that [Advance] looks for in its input.
func AwaitedServices(pod *corev1.Pod) []types.NamespacedName {
	var services []types.NamespacedName
	for _, key := range slices.Sorted(maps.Keys(readExpectations(pod).unmet)) {
		if name, ok := serviceOf(key, pod.Namespace); ok {
			services = append(services, name)
		}
	}
	return services
}

// serviceOf passes over a Service of another namespace: to drop its key or not would
// tell the pod's author whether it exists.
func serviceOf(key, namespace string) (types.NamespacedName, bool) {
	parts := strings.Split(key, "/")
	if len(parts) != 3 || parts[0] != "Service" || parts[1] != namespace || parts[2] == "" {
		return types.NamespacedName{}, false
	}
	return types.NamespacedName{Namespace: parts[1], Name: parts[2]}, true
}

// prune drops the unmet expectations of Services that will never register the pod,
// and returns their keys.
func (e expectations) prune(d *draft, services []*corev1.Service) (dropped []string, err error) {
	for key := range e.unmet {
		name, ok := serviceOf(key, d.read.Namespace)
		if ok && !slices.ContainsFunc(services, func(s *corev1.Service) bool {
			return s != nil && s.Namespace == name.Namespace && s.Name == name.Name &&
				labels.SelectorFromValidatedSet(s.Spec.Selector).Matches(labels.Set(d.read.Labels))
		}) {
			dropped = append(dropped, key)
			delete(e.unmet, key)
			delete(e.all, key)
		}
	}
	if dropped == nil {
		return nil, nil
	}
	slices.Sort(dropped)
	text, err := withExpected(d.read.Annotations[v1alpha1.PodAvailableConditionsAnnotation], e.all)
	d.edit().Annotations[v1alpha1.PodAvailableConditionsAnnotation] = text
	return dropped, err
}

// withExpected replaces the expected finalizers in the annotation, and keeps the
// fields that others have put beside them.
func withExpected(annotation string, expected map[string]string) (string, error) {
	const field = "expectedFinalizers"
	var fields map[string]json.RawMessage
	err := json.Unmarshal([]byte(annotation), &fields)
	if err != nil {
		return "", err
	}
	// The decoder took the field in any case, so another spelling must not survive.
	maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return strings.EqualFold(name, field) })
	if len(expected) > 0 {
		fields[field], _ = json.Marshal(expected) // Strings always encode.
	}
	text, err := json.Marshal(fields)
	return string(text), err
}
