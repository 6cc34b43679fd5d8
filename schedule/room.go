package schedule

import (
	"maps"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
)

// maxAmount leaves space to add a target's replicas without overflow.
const maxAmount = math.MaxInt64 - math.MaxInt32

// PodRequest returns what one pod needs, as Kubernetes counts it: with sidecars,
// init containers and overhead, and a container's limit where it has no request.
// Requests of 0 are left out.
func PodRequest(spec *corev1.PodSpec) corev1.ResourceList {
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: withDefaultRequests(spec.InitContainers),
		Containers:     withDefaultRequests(spec.Containers),
		Overhead:       spec.Overhead,
		Resources:      spec.Resources,
	}}
	request := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	maps.DeleteFunc(request, func(_ corev1.ResourceName, amount resource.Quantity) bool { return amount.IsZero() })
	return request
}

// withDefaultRequests does for a template what the API server does for a pod.
func withDefaultRequests(containers []corev1.Container) []corev1.Container {
	defaulted := make([]corev1.Container, len(containers))
	for i, container := range containers {
		requests := corev1.ResourceList{}
		maps.Copy(requests, container.Resources.Limits)
		maps.Copy(requests, container.Resources.Requests)
		defaulted[i] = corev1.Container{Name: container.Name, RestartPolicy: container.RestartPolicy, Resources: corev1.ResourceRequirements{Requests: requests}}
	}
	return defaulted
}

func scaleOf(name corev1.ResourceName) resource.Scale {
	if name == corev1.ResourceCPU {
		return resource.Milli
	}
	return 0
}

// amountOf returns a quantity in millicores or whole units, within 0 and maxAmount.
func amountOf(name corev1.ResourceName, quantity resource.Quantity) int64 {
	scale := scaleOf(name)
	switch {
	case quantity.Sign() <= 0:
		return 0
	case quantity.AsApproximateFloat64()*math.Pow10(-int(scale)) >= maxAmount:
		return maxAmount
	default:
		return quantity.ScaledValue(scale)
	}
}

// demand is what one replica takes of one resource.
type demand struct {
	name   corev1.ResourceName
	amount int64
	// free is by target, and nil if none has the resource.
	free []int64
}

func (f *Fleet) demands(request corev1.ResourceList) []demand {
	pods := max(amountOf(corev1.ResourcePods, request[corev1.ResourcePods]), 1)
	demands := append(make([]demand, 0, len(request)+1), demand{corev1.ResourcePods, pods, f.free[corev1.ResourcePods]})
	for name, quantity := range request {
		if amount := amountOf(name, quantity); amount > 0 && name != corev1.ResourcePods {
			demands = append(demands, demand{name, amount, f.free[name]})
		}
	}
	return demands
}

// available says how many more replicas a target can take.
func (p *placer) available(target int) int64 {
	if p.Estimate != nil {
		return min(max(p.Estimate(&p.fleet.targets[target]), 0), maxAmount)
	}
	available := int64(maxAmount)
	for _, d := range p.demands {
		if d.free == nil {
			return 0
		}
		available = min(available, d.free[target]/d.amount)
	}
	return available
}
