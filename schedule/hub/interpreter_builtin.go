package hub

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/schedule"
)

// Kubernetes' kinds, as [schema.GroupKind.String] spells them.
const (
	jobKind     = "Job.batch"
	podKind     = "Pod"
	ingressKind = "Ingress.networking.k8s.io"
)

func builtInInterpreter(kind schema.GroupKind) Interpreter {
	podSpec, replicas := workload.PodSpecPath(kind), workload.ReplicasPath(kind)
	switch {
	case kind.String() == ingressKind:
		return Interpreter{Dependencies: ingressDependencies}
	case podSpec == nil:
		return Interpreter{}
	case kind.String() == podKind:
		unchanged := func(*unstructured.Unstructured, int32) error { return nil }
		return Interpreter{Demand: demandAt(podSpec), SetReplicas: unchanged, Dependencies: podDependenciesAt(podSpec...)}
	case replicas == nil:
		return Interpreter{Dependencies: podDependenciesAt(podSpec...)}
	}
	return Interpreter{Demand: demandAt(podSpec), SetReplicas: setCount(replicas...), Dependencies: podDependenciesAt(podSpec...)}
}

func demandAt(podSpecPath []string) func(*unstructured.Unstructured) (Demand, error) {
	return func(template *unstructured.Unstructured) (Demand, error) {
		replicas, err := workload.Replicas(template)
		if err != nil {
			return Demand{}, err
		}
		spec, err := podSpecAt(template, podSpecPath...)
		if err != nil {
			return Demand{}, err
		}
		return Demand{Replicas: replicas, Request: schedule.PodRequest(spec)}, nil
	}
}

func countAt(path []string) func(*unstructured.Unstructured) (Demand, error) {
	return func(template *unstructured.Unstructured) (Demand, error) {
		replicas, err := workload.ValidCount(template, path...)
		return Demand{Replicas: replicas}, err
	}
}

func setCount(path ...string) func(*unstructured.Unstructured, int32) error {
	return func(manifest *unstructured.Unstructured, number int32) error {
		return unstructured.SetNestedField(manifest.Object, int64(number), path...)
	}
}

func podSpecAt(template *unstructured.Unstructured, path ...string) (*corev1.PodSpec, error) {
	spec := &corev1.PodSpec{}
	if err := decode.Tree(tree.MapAt(template.Object, path...), spec); err != nil {
		return nil, fmt.Errorf("%s must be a pod spec: %w", strings.Join(path, "."), err)
	}
	return spec, nil
}
