package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	nodeapi "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// unhealthyIn lists the objects that do not work, each with its cause.
func unhealthyIn(objects map[plan.Ref]plan.Object) (unhealthy []entry) {
	for _, ref := range slices.SortedFunc(maps.Keys(objects), plan.Ref.Compare) {
		if cause := faultOf(ref, objects[ref]); cause != "" && objects[ref].GetDeletionTimestamp() == nil {
			unhealthy = append(unhealthy, entry{ref, cause})
		}
	}
	return unhealthy
}

// faultOf ignores the error of each conversion: the cluster in memory takes only objects that fit their type.
func faultOf(ref plan.Ref, obj plan.Object) string {
	switch ref.GVK {
	case kube.PodKind.GVK:
		return podFault(asPod(obj))
	case kube.DeploymentKind.GVK:
		d, _ := kube.DeploymentKind.From(obj)
		// On a hub, only the members' copies have a controller.
		if d.Status.ObservedGeneration > 0 {
			return shortfall(d.Status.AvailableReplicas, ptr.Deref(d.Spec.Replicas, 1))
		}
	case kube.DaemonSetKind.GVK:
		d, _ := kube.DaemonSetKind.From(obj)
		return shortfall(d.Status.NumberAvailable, d.Status.DesiredNumberScheduled)
	case kube.JobKind.GVK:
		job, _ := kube.JobKind.From(obj)
		for _, c := range job.Status.Conditions {
			if c.Type == batchv1.JobFailed && c.Status == corev1.ConditionTrue {
				return withDetail("it has failed", cmp.Or(c.Message, c.Reason))
			}
		}
	case nodeapi.NodeOperationKind.GVK:
		if op, _ := nodeapi.NodeOperationKind.From(obj); op.Status.Phase == nodeapi.NodeOperationPhaseFailed {
			return withDetail("it has failed", op.Status.Reason)
		}
	case oam.ApplicationKind.GVK:
		app, _ := oam.ApplicationKind.From(obj)
		return applicationFault(app)
	}
	return ""
}

func shortfall(available, wanted int32) string {
	if available >= wanted {
		return ""
	}
	return fmt.Sprintf("%d of %d pods are available", available, wanted)
}

func withDetail(text, detail string) string { return strings.TrimSuffix(text+": "+detail, ": ") }

func podFault(pod *corev1.Pod) string {
	// A finished pod is its Job's concern, and a pod with no status is a hub's template.
	if phase := pod.Status.Phase; phase == "" || phase == corev1.PodSucceeded || phase == corev1.PodFailed || inService(pod) {
		return ""
	}
	return cmp.Or(rollout.WhyUnready(pod), "it is not in service")
}

func applicationFault(app *oam.Application) string {
	phase := app.Status.Phase
	if phase != oam.ApplicationUnhealthy && phase != oam.ApplicationWorkflowFailed && phase != oam.ApplicationWorkflowTerminated {
		return ""
	}
	if run := app.Status.Workflow; run != nil {
		for _, step := range run.Steps {
			if step.Phase == oam.WorkflowStepPhaseFailed {
				return withDetail("step "+step.Name+" has failed", step.Message)
			}
		}
	}
	return "its phase is " + string(phase)
}
