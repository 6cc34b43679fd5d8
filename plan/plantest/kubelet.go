package plantest

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Kubelet stands in for every node's kubelet. A [Cluster] has one built in;
// register another with the driver to run pods on an API server that has none.
//
// It starts a pod that is bound, or any pod while there is no Node. In a write of its
// own after a readiness gate changes, it reports the pod Ready or not. It ends the pods
// of Jobs, and completes graceful deletions. It does none of this on a node whose Ready
// condition is Unknown.
//
// It first reports a new spec as observed, and then restarts each container or sidecar
// whose image has another text. An init container that has completed is left. Containers
// stop, start and turn ready in one write: there are no probes.
//
// It reports each container's resources, and takes a resize by way of PodResizeInProgress,
// restarting a container whose resizePolicy asks for that. A request above the node's
// status.allocatable is Infeasible, and one above what the other pods leave is Deferred.
type Kubelet struct {
	// FailImage is text in the images that cannot be pulled. Their containers wait in
	// ImagePullBackOff, a new pod stays Pending, and a Job's pod fails.
	FailImage string
	// Retags maps an image to an earlier tag of the same digest. A container that runs
	// the image reports that tag in status.image, as under containerd.
	Retags map[string]string

	keepsStatus func(*corev1.Pod) bool
	startedFrom func(pod *corev1.Pod, container string) (image string, known bool)
}

// Info implements [plan.Planner].
func (Kubelet) Info() plan.Info {
	return plan.Info{
		Name:   string(KubeletStandIn),
		For:    []plan.KindInfo{kube.PodKind.KindInfo},
		Reads:  []plan.KindInfo{kube.NodeKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Status, plan.Delete)},
	}
}

// Plan implements [plan.Planner].
func (k Kubelet) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	pod, found, err := kube.PodKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	if pod.DeletionTimestamp != nil {
		if ptr.Deref(pod.DeletionGracePeriodSeconds, 1) > 0 || len(pod.Finalizers) == 0 {
			step := kube.PodKind.Delete(pod).Because(reasonStandIn, "its containers have stopped")
			step.GracePeriodSeconds = ptr.To[int64](0)
			p.Add(step)
		}
	} else if !pods.Finished(pod) && !k.leavesAlone(pod) {
		after := *pod
		after.Status = *pod.Status.DeepCopy()
		if err := k.run(ctx, r, &after, metav1.NewTime(req.Now.Truncate(time.Second))); err != nil {
			return p, err
		}
		p.Add(kube.PodKind.Status(pod, &after).Because(reasonStandIn, "it is %s", after.Status.Phase))
	}
	if len(p.Steps) == 0 {
		return p, nil
	}
	if served, err := hasKubelet(ctx, r, pod); err != nil || !served {
		return plan.Plan{}, err
	}
	return p, nil
}

// hasKubelet reports whether any kubelet looks after the pod.
func hasKubelet(ctx context.Context, r plan.Reader, pod *corev1.Pod) (bool, error) {
	switch {
	case pod.Spec.NodeName != "":
		node, _, err := kube.NodeKind.Get(ctx, r, "", pod.Spec.NodeName)
		return nodefit.Readiness(node) != corev1.ConditionUnknown, err
	case pod.Status.Phase == corev1.PodRunning, pod.DeletionTimestamp != nil:
		return true, nil
	}
	nodes, err := r.Read(ctx, plan.Query{GVK: kube.NodeKind.GVK, As: &corev1.Node{}})
	return len(nodes) == 0 && len(pod.Spec.SchedulingGates) == 0, err
}

// leavesAlone reports whether the pod's status was given from outside, and is to stay.
// A snapshot that was taken just after a gate closed does not stay.
func (k Kubelet) leavesAlone(pod *corev1.Pod) bool {
	unanswered := pods.Ready(pod) && slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return pods.Status(pod, gate.ConditionType) == corev1.ConditionFalse
	})
	return k.keepsStatus != nil && k.keepsStatus(pod) && !unanswered
}

// run brings the pod's status in line with its spec.
func (k Kubelet) run(ctx context.Context, r plan.Reader, pod *corev1.Pod, now metav1.Time) error {
	status := &pod.Status
	if pods.KubeletIsBehind(pod) {
		// A kubelet reports that it has seen a spec before it acts on it.
		status.ObservedGeneration = pod.Generation
		return nil
	}
	if granted, err := takeResize(ctx, r, pod, now); err != nil || granted {
		return err
	}
	initialized := k.syncContainers(pod, now)
	reportResources(pod)
	status.ObservedGeneration = pod.Generation
	if status.QOSClass == "" {
		status.QOSClass = pods.QOSClass(&pod.Spec)
	}
	if status.StartTime == nil {
		status.StartTime = &now
	}
	status.Phase = phaseOf(pod)
	unready := func(s corev1.ContainerStatus) bool {
		return !s.Ready && (s.State.Terminated == nil || pods.Container(pod, s.Name) != nil)
	}
	ready := !pods.Finished(pod) && !slices.ContainsFunc(slices.Concat(status.InitContainerStatuses, status.ContainerStatuses), unready)
	gatesOpen := !slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return pods.Status(pod, gate.ConditionType) != corev1.ConditionTrue
	})
	report := func(kind corev1.PodConditionType, holds bool) {
		setCondition(pod, kind, holds, now)
		pods.Condition(pod, kind).ObservedGeneration = pod.Generation
	}
	report(corev1.PodScheduled, true)
	report(corev1.PodInitialized, initialized)
	report(corev1.ContainersReady, ready)
	report(corev1.PodReady, ready && gatesOpen)
	return nil
}

// phaseOf is Pending until every container has started once.
func phaseOf(pod *corev1.Pod) corev1.PodPhase {
	pending := slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Waiting != nil && s.ContainerID == "" })
	owner := metav1.GetControllerOfNoCopy(pod)
	ofJob := owner != nil && owner.Kind == kube.JobKind.GVK.Kind
	switch {
	case ofJob && slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return !s.Ready }):
		return corev1.PodFailed
	case ofJob:
		return corev1.PodSucceeded
	case pending && pod.Status.Phase != corev1.PodRunning:
		return corev1.PodPending
	default:
		return corev1.PodRunning
	}
}

func setCondition(pod *corev1.Pod, kind corev1.PodConditionType, holds bool, now metav1.Time) {
	wanted := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: now}
	if holds {
		wanted.Status = corev1.ConditionTrue
	}
	if condition := pods.Condition(pod, kind); condition == nil {
		pod.Status.Conditions = append(pod.Status.Conditions, wanted)
	} else if condition.Status != wanted.Status {
		*condition = wanted
	}
}
