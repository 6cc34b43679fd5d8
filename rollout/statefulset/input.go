package statefulset

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// RestartAnnotation on a pod, with any value, asks for it to be replaced under the budget and the hooks.
const RestartAnnotation = "kubeplan.io/restart"

// Input is a set as it should be, and how to get there. The first seven fields
// describe the moment; the zero value of each other one is the safe choice.
type Input struct {
	// Owner is the object that the set belongs to, as it was read, and OwnerKind its kind.
	Owner     plan.Object
	OwnerKind schema.GroupVersionKind
	// Desired is the set as you would apply it. Plan adds the owner reference, the update
	// strategy OnDelete and, if it has none, the owner's namespace. Without replicas, a set
	// keeps those that it has.
	Desired *appsv1.StatefulSet
	// Status and Conditions are as the owner stores them.
	Status     Status
	Conditions []metav1.Condition
	Now        time.Time
	// Previous holds the results of the last plan, as [plan.Request] and [plan.Execute] give
	// them. Without it no condition shows a refused write, and a refused resize is tried for ever.
	Previous []plan.Result

	// Pace is the budget that all disruptions share, and their order. Without
	// MaxUnavailable it is one member. The highest ordinal goes first.
	Pace rollout.Pace
	// GroupBy names a label of the pods or else of their nodes, such as the zone.
	// Members are then disrupted in one group at a time.
	GroupBy string
	Hooks   Hooks
	// Restart says whether a pod should be replaced though its template is current, as
	// [RestartAnnotation] does. It must say no for the pod that takes its place.
	Restart func(*corev1.Pod) bool

	// Stages, Approved, ProgressDeadline, Rollback and Retry are as in [rollout.StagesInput].
	// A rollback restores the last good pod template until Desired has another, or Retry changes.
	Stages           []rollout.Stage
	Approved         string
	ProgressDeadline time.Duration
	Rollback         bool
	Retry            string
	// Paused holds every change of the set, its pods and its claims, and stops every clock.
	// Members still leave cordoned nodes, and lost pods return.
	Paused bool

	// ResizeDeadline is how long a resize may wait for its node before a new pod takes
	// its place. Zero means five minutes.
	ResizeDeadline time.Duration
	// RemountAfter is for storage drivers that cannot grow a file system in use: how long
	// to wait for that before the pod is replaced. Zero means never.
	RemountAfter time.Duration
	// Poll is how often a hook that waits, or a stage's check, is asked again. Zero means [rollout.DefaultPoll].
	Poll time.Duration
	// IgnoreDrains leaves out the PodDisruptionBudget, so that a drain evicts members
	// without regard to the budget and the hooks. No member is moved.
	IgnoreDrains bool
}

// Result is what to do now, and what to store.
type Result struct {
	// Plan has every step in a lane, so that a refused one holds up only what depends on it.
	// Put the write of the owner's status before them.
	Plan plan.Plan
	// Status must come back as [Input.Status]. What must not be forgotten is announced
	// here, and done only by a later call that finds it stored.
	Status Status
	// Conditions are all of the owner's, with those of [rollout.Conditions] set.
	Conditions []metav1.Condition
}

// Info returns a planner's description with the reads and writes of [Plan] added.
func Info(info plan.Info) plan.Info {
	info.Reads = slices.Concat(info.Reads, []plan.KindInfo{
		kube.StatefulSetKind.KindInfo, kube.ControllerRevisionKind.KindInfo, kube.PodKind.KindInfo, kube.NodeKind.KindInfo,
		kube.PersistentVolumeClaimKind.KindInfo, kube.PersistentVolumeKind.KindInfo, kube.StorageClassKind.KindInfo, kube.PodDisruptionBudgetKind.KindInfo,
	})
	info.Writes = slices.Concat(info.Writes, []plan.Access{
		kube.StatefulSetKind.Allow(plan.Create, plan.Patch, plan.Delete),
		kube.PodKind.Allow(plan.Patch, plan.Delete),
		kube.PodKind.Allow(plan.Patch).On("resize"),
		kube.PersistentVolumeClaimKind.Allow(plan.Patch),
		// Some clusters let only those change an object's owners who may delete it.
		kube.ControllerRevisionKind.Allow(plan.Patch, plan.Delete),
		kube.PodDisruptionBudgetKind.Allow(plan.Create, plan.Patch, plan.Delete),
	})
	return info
}

// withDefaults returns the input with a Desired of its own, and no zero that stands for something else.
func (in Input) withDefaults() Input {
	in.Desired = in.Desired.DeepCopy()
	in.Desired.Namespace = cmp.Or(in.Desired.Namespace, in.Owner.GetNamespace())
	in.Pace.MaxUnavailable = cmp.Or(in.Pace.MaxUnavailable, ptr.To(intstr.FromInt32(1)))
	in.Pace.OneGroupAtATime = in.Pace.OneGroupAtATime || in.GroupBy != ""
	in.Poll = cmp.Or(in.Poll, rollout.DefaultPoll)
	in.ResizeDeadline = cmp.Or(in.ResizeDeadline, rollout.DefaultResizeDeadline)
	return in
}

func (in Input) setRef() plan.Ref { return kube.StatefulSetKind.RefOf(in.Desired) }

func (in Input) podRef(name string) plan.Ref { return kube.PodKind.Ref(in.Desired.Namespace, name) }

func (in Input) ownerRef() metav1.OwnerReference {
	return *metav1.NewControllerRef(in.Owner, in.OwnerKind)
}

// lane names the steps for one object, apart from the caller's lanes and those of another set.
func lane(ref plan.Ref) string { return ref.String() }
