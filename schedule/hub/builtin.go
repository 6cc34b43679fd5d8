package hub

import (
	"fmt"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/schedule"
)

// Kubernetes' kinds, as [schema.GroupKind.String] spells them.
const (
	deploymentKind  = "Deployment.apps"
	replicaSetKind  = "ReplicaSet.apps"
	statefulSetKind = "StatefulSet.apps"
	daemonSetKind   = "DaemonSet.apps"
	jobKind         = "Job.batch"
	cronJobKind     = "CronJob.batch"
	podKind         = "Pod"
	ingressKind     = "Ingress.networking.k8s.io"
)

func builtInInterpreter(kind schema.GroupKind) Interpreter {
	switch kind.String() {
	case deploymentKind, replicaSetKind, statefulSetKind:
		return Interpreter{Demand: replicatedDemand, SetReplicas: setCount("replicas"), Dependencies: podDependenciesAt("spec", "template", "spec")}
	case jobKind:
		return Interpreter{Demand: jobDemand, SetReplicas: setCount("parallelism"), Dependencies: podDependenciesAt("spec", "template", "spec")}
	case podKind:
		unchanged := func(*unstructured.Unstructured, int32) error { return nil }
		return Interpreter{Demand: podDemand, SetReplicas: unchanged, Dependencies: podDependenciesAt("spec")}
	case daemonSetKind:
		return Interpreter{Dependencies: podDependenciesAt("spec", "template", "spec")}
	case cronJobKind:
		return Interpreter{Dependencies: podDependenciesAt("spec", "jobTemplate", "spec", "template", "spec")}
	case ingressKind:
		return Interpreter{Dependencies: ingressDependencies}
	}
	return Interpreter{}
}

func replicatedDemand(template *unstructured.Unstructured) (Demand, error) {
	replicas, err := count(template, "replicas", 1)
	if err != nil {
		return Demand{}, err
	}
	return demandOf(template, replicas, "spec", "template", "spec")
}

func jobDemand(template *unstructured.Unstructured) (Demand, error) {
	parallelism, err := count(template, "parallelism", 1)
	if err != nil {
		return Demand{}, err
	}
	completions, err := count(template, "completions", parallelism)
	if err != nil {
		return Demand{}, err
	}
	return demandOf(template, min(parallelism, completions), "spec", "template", "spec")
}

func podDemand(template *unstructured.Unstructured) (Demand, error) {
	return demandOf(template, 1, "spec")
}

func demandOf(template *unstructured.Unstructured, replicas int32, podSpecPath ...string) (Demand, error) {
	spec, err := podSpecAt(template, podSpecPath...)
	if err != nil {
		return Demand{}, err
	}
	return Demand{Replicas: replicas, Request: schedule.PodRequest(spec)}, nil
}

// count reads a number under spec.
func count(obj *unstructured.Unstructured, key string, ifUnset int32) (int32, error) {
	value := valueAt(obj.Object, "spec", key)
	if value == nil {
		return ifUnset, nil
	}
	number, ok := value.(int64)
	if !ok || number < 0 || number > math.MaxInt32 {
		return 0, field.Invalid(field.NewPath("spec", key), value, fmt.Sprintf("must be a whole number from 0 to %d", math.MaxInt32))
	}
	return int32(number), nil
}

func setCount(key string) func(*unstructured.Unstructured, int32) error {
	return func(manifest *unstructured.Unstructured, number int32) error {
		return unstructured.SetNestedField(manifest.Object, int64(number), "spec", key)
	}
}

func podSpecAt(template *unstructured.Unstructured, path ...string) (*corev1.PodSpec, error) {
	spec := &corev1.PodSpec{}
	if err := decode.Tree(mapAt(template.Object, path...), spec); err != nil {
		return nil, fmt.Errorf("%s must be a pod spec: %w", strings.Join(path, "."), err)
	}
	return spec, nil
}

// valueAt returns nil if nothing is there. It makes no copy, nor do mapAt and mapsAt.
func valueAt(tree map[string]any, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(tree, path...)
	return value
}

func mapAt(tree map[string]any, path ...string) map[string]any {
	found, _ := valueAt(tree, path...).(map[string]any)
	return found
}

func textAt(tree map[string]any, path ...string) string {
	text, _ := valueAt(tree, path...).(string)
	return text
}

// mapsAt returns the maps in a list.
func mapsAt(tree map[string]any, path ...string) []map[string]any {
	list, _ := valueAt(tree, path...).([]any)
	var found []map[string]any
	for _, item := range list {
		if item, ok := item.(map[string]any); ok {
			found = append(found, item)
		}
	}
	return found
}
