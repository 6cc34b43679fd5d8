package nodeops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Class is what a pod is to a drain. A pod has the first class that fits it.
type Class string

const (
	// ClassFinished has Succeeded or Failed. It stays, for its logs.
	ClassFinished Class = "Finished"
	// ClassMirror stands for a static pod. It stays.
	ClassMirror Class = "Mirror"
	// ClassDaemon is controlled by a DaemonSet of any API group. It stays.
	ClassDaemon Class = "Daemon"
	// ClassOwnJob is controlled by one of [Target.OwnJobs]. It stays.
	ClassOwnJob Class = "OwnJob"
	// ClassTerminating is being deleted already.
	ClassTerminating Class = "Terminating"
	// ClassOtherJob belongs to the Job of another NodeOperation.
	ClassOtherJob Class = "OtherJob"
	// ClassReturned came to the node in spite of the drain. It stays.
	ClassReturned Class = "Returned"
	// ClassOrdinary is any other pod, in any phase. It is removed.
	ClassOrdinary Class = "Ordinary"
)

// DrainOptions say which pods a drain removes, and in what order. The zero value
// removes every ordinary pod, critical ones last.
type DrainOptions struct {
	// Block lists the flags that block a drain instead of giving a warning:
	// [ReasonUnmanaged], [ReasonLocalData] and [ReasonDoNotEvict].
	Block []plan.Reason
	// Rules give an ordinary pod other treatment. The first that matches wins.
	Rules []Rule
	// Order, if set, goes before the built-in order within a wave: pods that are not
	// Ready first, then by rising priority, namespace and name.
	Order func(a, b *corev1.Pod) int
	// AskOwnedBudgets evicts a pod although its budget is sure to refuse, if that
	// budget has an owner. Some operators lift their budget only on seeing a refusal.
	AskOwnedBudgets bool
	// Replace, if set, picks the pods whose owner starts a successor elsewhere before
	// it removes them. They need no budget, and get the action [Replace].
	Replace func(*corev1.Pod) bool
	// RequireRoom makes it a permanent blocker that a pod fits on no other node.
	// [PlanDrain] does not look at it.
	RequireRoom bool
}

// Rule selects pods and says what becomes of them. A nil selector or filter matches all.
type Rule struct {
	Namespaces, Pods labels.Selector
	Filter           func(*corev1.Pod) bool
	// Action is [Skip], [Wait] until the pod finishes, or empty to remove the pod.
	Action Action
	// Wave is when the pod is removed or waited for. Lower goes first; the default is 0.
	Wave int
}

func (o DrainOptions) validate() error {
	var errs field.ErrorList
	path := field.NewPath("Options")
	for i, flag := range o.Block {
		errs = append(errs, check.OneOf(path.Child("Block").Index(i), flag, ReasonUnmanaged, ReasonLocalData, ReasonDoNotEvict)...)
	}
	for i, rule := range o.Rules {
		errs = append(errs, check.OneOf(path.Child("Rules").Index(i).Child("Action"), rule.Action, Skip, Wait)...)
	}
	return errs.ToAggregate()
}

// Wave is a pod's turn in the drain of its node.
type Wave struct {
	// Number comes from a [Rule].
	Number int
	// Critical pods go after the others of their number.
	Critical bool
}

func (w Wave) compare(other Wave) int {
	return cmp.Or(cmp.Compare(w.Number, other.Number), base.TrueFirst(!w.Critical, !other.Critical))
}

const criticalPriority = 2_000_000_000

func isCritical(pod *corev1.Pod) bool {
	class := pod.Spec.PriorityClassName
	return class == "system-cluster-critical" || class == "system-node-critical" || ptr.Deref(pod.Spec.Priority, 0) >= criticalPriority
}

func (v *view) classOf(pod *corev1.Pod, target Target) Class {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	_, operationJob := pod.Annotations[api.NodeNameAnnotation]
	controller := metav1.GetControllerOfNoCopy(pod)
	switch {
	case pods.Finished(pod):
		return ClassFinished
	case mirror:
		return ClassMirror
	case controller != nil && controller.Kind == kube.DaemonSetKind.GVK.Kind:
		return ClassDaemon
	case controller != nil && slices.Contains(target.OwnJobs, controller.UID):
		return ClassOwnJob
	case pod.DeletionTimestamp != nil:
		return ClassTerminating
	case operationJob:
		return ClassOtherJob
	case v.returned(pod, target.Since):
		return ClassReturned
	}
	return ClassOrdinary
}

func (v *view) returned(pod *corev1.Pod, since time.Time) bool {
	// A server stores creation times to the second.
	if since.IsZero() || pod.CreationTimestamp.Time.Before(since.Truncate(time.Second)) {
		return false
	}
	owner := v.owners.Of(pod)
	return match.Tolerates(pod.Spec.Tolerations, ptr.To(api.OperatingTaint())) || owner != nil && owner.Pinned
}

func (v *view) ruleFor(pod *corev1.Pod, rules []Rule) Rule {
	for _, rule := range rules {
		if (rule.Namespaces == nil || rule.Namespaces.Matches(nodefit.NamespaceLabels(pod.Namespace, v.namespaces[pod.Namespace]))) &&
			(rule.Pods == nil || rule.Pods.Matches(labels.Set(pod.Labels))) && (rule.Filter == nil || rule.Filter(pod)) {
			return rule
		}
	}
	return Rule{}
}

// leaving returns the pods that a drain of the node would remove, sorted by namespace and name.
func (v *view) leaving(node string, options DrainOptions) []*corev1.Pod {
	leaving := make([]*corev1.Pod, 0, len(v.podsOn(node)))
	for _, pod := range v.podsOn(node) {
		if v.classOf(pod, Target{}) == ClassOrdinary && v.ruleFor(pod, options.Rules).Action == "" {
			leaving = append(leaving, pod)
		}
	}
	sortByName(leaving)
	return leaving
}

func compareNames(a, b *corev1.Pod) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func sortByName(list []*corev1.Pod) { slices.SortFunc(list, compareNames) }

// Annotations that autoscalers honour and the API server ignores.
const (
	safeToEvictKey  = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	safeVolumesKey  = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"
	doNotDisruptKey = "karpenter.sh/do-not-disrupt"
	doNotEvictKey   = "karpenter.sh/do-not-evict"
)

// flagsOf returns a finding for each flag of an ordinary pod.
func flagsOf(pod *corev1.Pod, block []plan.Reason) (flags []Finding) {
	flag := func(reason plan.Reason, message, fix string) {
		flags = append(flags, Finding{Ref: kube.PodKind.RefOf(pod), Reason: reason, Message: message, Fix: fix, Permanent: slices.Contains(block, reason)})
	}
	safe := pod.Annotations[safeToEvictKey] == "true"
	if !safe && metav1.GetControllerOfNoCopy(pod) == nil {
		flag(ReasonUnmanaged, "no controller will recreate it", `delete it yourself, or annotate it `+safeToEvictKey+`="true"`)
	}
	if volumes := localVolumes(pod); !safe && len(volumes) > 0 {
		flag(ReasonLocalData, "its emptyDir data is lost with it: "+brief.List(volumes), "name the volumes that may go in the annotation "+safeVolumesKey)
	}
	for _, marker := range [][2]string{{safeToEvictKey, "false"}, {doNotDisruptKey, "true"}, {doNotEvictKey, "true"}} {
		if pod.Annotations[marker[0]] == marker[1] {
			flag(ReasonDoNotEvict, fmt.Sprintf("it is annotated %s=%q", marker[0], marker[1]), "remove the annotation")
			break
		}
	}
	return flags
}

func localVolumes(pod *corev1.Pod) (names []string) {
	for i := range pod.Spec.Volumes {
		volume := &pod.Spec.Volumes[i]
		if volume.EmptyDir != nil && !slices.ContainsFunc(strings.Split(pod.Annotations[safeVolumesKey], ","), func(safe string) bool {
			return strings.TrimSpace(safe) == volume.Name
		}) {
			names = append(names, volume.Name)
		}
	}
	return names
}
