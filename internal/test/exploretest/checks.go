package exploretest

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Bystander is a label for objects that no planner owns, and so none may write.
const Bystander = "bystander"

func oneLivePodForEachID(c *plantest.Cluster) Check {
	return func(record plantest.Record) error {
		pod, ok := record.Step.After.(*corev1.Pod)
		if !ok || record.StandIn || pod.Labels[kusion.PodInstanceIDLabelKey] == "" || metav1.GetControllerOf(pod) == nil {
			return nil
		}
		id := labels.Set{kusion.PodInstanceIDLabelKey: pod.Labels[kusion.PodInstanceIDLabelKey]}
		bearers := plantest.List(c, kube.PodKind, plan.Query{Namespace: pod.Namespace, Owner: metav1.GetControllerOf(pod).UID, Labels: id.AsSelector()})
		bearers = slices.DeleteFunc(bearers, func(p *corev1.Pod) bool { return !pods.Live(p) })
		if len(bearers) > 1 {
			return fmt.Errorf("%s and %s are both live with %s", bearers[0].Name, bearers[1].Name, id)
		}
		return nil
	}
}

// cooperatorsAreHeeded fails when a planner restarts or removes a live pod that a
// cooperator still sends traffic to. A write that was done had the stored pod as
// its Before, but for an eviction, whose scenario must check the stored one.
func cooperatorsAreHeeded() Check {
	return func(record plantest.Record) error {
		before, ok := record.Step.Before.(*corev1.Pod)
		if !ok || record.StandIn || !pods.Live(before) || !Protected(before) {
			return nil
		}
		if after, patched := record.Step.After.(*corev1.Pod); !patched || restarts(before, after) {
			return fmt.Errorf("%s was disrupted while a cooperator held it", before.Name)
		}
		return nil
	}
}

// theKubeletIsAwaited fails when a planner restarts or deletes a pod that is still Ready
// behind a gate that has only just closed.
func theKubeletIsAwaited() Check {
	return func(record plantest.Record) error {
		before, ok := record.Step.Before.(*corev1.Pod)
		if !ok || record.StandIn || record.Step.Verb == plan.Evict || !pods.Live(before) || !pods.Ready(before) {
			return nil
		}
		gate := pods.Condition(before, kusion.ReadinessGatePodServiceReady)
		if gate == nil || gate.Status != corev1.ConditionFalse || record.Time.Sub(gate.LastTransitionTime.Time) >= lifecycle.KubeletTimeout {
			return nil
		}
		if after, patched := record.Step.After.(*corev1.Pod); !patched || restarts(before, after) {
			return fmt.Errorf("%s was disrupted while it was Ready", before.Name)
		}
		return nil
	}
}

// restarts reports whether a patch gives a container another image, or a resize that its policy restarts it for.
func restarts(before, after *corev1.Pod) bool {
	keepsRunning := func(a, b corev1.Container) bool {
		return a.Image == b.Image && !slices.ContainsFunc(a.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
			name := policy.ResourceName
			same := a.Resources.Requests[name].Equal(b.Resources.Requests[name]) && a.Resources.Limits[name].Equal(b.Resources.Limits[name])
			return !same && policy.RestartPolicy == corev1.RestartContainer
		})
	}
	return !slices.EqualFunc(before.Spec.Containers, after.Spec.Containers, keepsRunning) ||
		!slices.EqualFunc(before.Spec.InitContainers, after.Spec.InitContainers, keepsRunning)
}

// Protected reports whether a cooperator holds the pod.
func Protected(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Finalizers, func(f string) bool { return strings.HasPrefix(f, kusion.PodOperationProtectionFinalizerPrefix) })
}

// jobsRunOnce allows an owner one Job, or one for each value of the component label.
func jobsRunOnce() Check {
	owners := sets.New[string]()
	return func(record plantest.Record) error {
		if record.Step.Verb != plan.Create || record.Step.Ref.GVK != kube.JobKind.GVK || metav1.GetControllerOf(record.Step.After) == nil {
			return nil
		}
		owner := metav1.GetControllerOf(record.Step.After)
		task := string(owner.UID) + "/" + record.Step.After.GetLabels()["app.kubernetes.io/component"]
		if owners.Has(task) {
			return fmt.Errorf("%s %s ran a second Job", owner.Kind, owner.Name)
		}
		owners.Insert(task)
		return nil
	}
}

func bystandersAreLeftAlone() Check {
	return func(record plantest.Record) error {
		if before := record.Step.Before; before != nil && !record.StandIn && before.GetLabels()[Bystander] != "" {
			return fmt.Errorf("%s is not %s's to write", record.Step.Ref, record.Planner)
		}
		return nil
	}
}
