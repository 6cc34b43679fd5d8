package hub

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// A cluster that leaves a binding gets an eviction task, in the same write, and keeps its
// Work. The work planner deletes that when [schedule.Retire] says so, and ends the task
// once it sees the Work go.

// defaultGraceSeconds bounds how long a copy that has itself failed is kept.
const defaultGraceSeconds = 600

func purgesDirectly(b *binding) bool {
	f := b.Spec.Failover
	return f != nil && f.Cluster != nil && f.Cluster.PurgeMode.Normalized() == policyapi.PurgeModeDirectly
}

func newTask(b *binding, from bindingapi.TargetCluster, reason string, now time.Time) bindingapi.GracefulEvictionTask {
	task := bindingapi.GracefulEvictionTask{
		FromCluster: from.Name, Reason: reason, Producer: bindingapi.EvictionProducerKubeplan,
		PurgeMode: policyapi.PurgeModeGracefully, CreationTimestamp: ptr.To(metav1.NewTime(now.Truncate(time.Second))),
	}
	if from.Replicas > 0 {
		task.Replicas = &from.Replicas
	}
	// What must never run twice must not do so on its way back either.
	if purgesDirectly(b) {
		task.PurgeMode = policyapi.PurgeModeDirectly
	}
	switch reason {
	case bindingapi.EvictionReasonTaintUntolerated:
		task.Producer, task.Message = bindingapi.EvictionProducerTaintManager, "the cluster has a NoExecute taint that the placement does not tolerate"
	case bindingapi.EvictionReasonApplicationFailure:
		application := b.Spec.Failover.Application
		task.Message, task.PurgeMode = "the workload has been unhealthy there for too long", cmp.Or(application.PurgeMode, task.PurgeMode).Normalized()
		switch task.PurgeMode {
		case policyapi.Never:
			task.SuppressDeletion = ptr.To(true)
		case policyapi.PurgeModeGracefully:
			task.GracePeriodSeconds = cmp.Or(application.GracePeriodSeconds, ptr.To[int32](defaultGraceSeconds))
		}
	case bindingapi.EvictionReasonRebalanced:
		task.Message = "the workload was placed from scratch"
	default:
		task.Message = "the cluster is no longer in the placement"
	}
	return task
}

// taskFor returns nil if the cluster has no task.
func taskFor(tasks []bindingapi.GracefulEvictionTask, cluster string) *bindingapi.GracefulEvictionTask {
	if i := slices.IndexFunc(tasks, func(task bindingapi.GracefulEvictionTask) bool { return task.FromCluster == cluster }); i >= 0 {
		return &tasks[i]
	}
	return nil
}

// move is how a binding's old copies stand.
type move struct {
	schedule.Retirement
	// tasks are those that go on.
	tasks []bindingapi.GracefulEvictionTask
}

func (d *dispatch) planMove(deliveries []delivery, targets []string) (move, error) {
	tasks := d.allTasks(targets)
	if len(tasks) == 0 {
		return move{}, nil
	}
	in, held := schedule.RetireInput{Now: d.now}, sets.New(clusterNames(d.binding.Spec.Clusters)...)
	needsStatus := oldCopyHasStatus(d, tasks)
	for _, dl := range deliveries {
		if held.Has(dl.cluster) {
			_, finished := finishedIn(d.binding, dl.cluster)
			healthy := d.healthAfter(dl) == bindingapi.ResourceHealthy && (!needsStatus || statusItem(d.binding, dl.stored, dl.cluster).Status != nil)
			in.Current = append(in.Current, schedule.Copy{Name: dl.cluster, Healthy: finished || healthy})
		}
	}
	for _, task := range tasks {
		in.Old = append(in.Old, d.oldCopy(task, targets))
	}
	retirement, err := schedule.Retire(in)
	tasks = slices.DeleteFunc(tasks, func(task bindingapi.GracefulEvictionTask) bool {
		return slices.Contains(retirement.Done, task.FromCluster)
	})
	return move{retirement, tasks}, err
}

// oldCopyHasStatus reports whether a custom kind is known to have a controller that writes a status.
// A member takes a copy without one for healthy in the end, though it may lack that controller.
func oldCopyHasStatus(d *dispatch, tasks []bindingapi.GracefulEvictionTask) bool {
	return workload.IsCustom(d.binding.template().GVK.GroupKind()) && slices.ContainsFunc(tasks, func(task bindingapi.GracefulEvictionTask) bool {
		old := d.works[task.FromCluster]
		return old != nil && statusItem(d.binding, old, task.FromCluster).Status != nil
	})
}

// allTasks adds to the binding's tasks those that nobody has written: whoever else sets
// its clusters writes none, and a v0.2.0 binding has no place for them.
func (d *dispatch) allTasks(targets []string) []bindingapi.GracefulEvictionTask {
	b := d.binding
	tasks := slices.Clone(b.Spec.GracefulEvictionTasks)
	for i := range tasks {
		tasks[i].CreationTimestamp = cmp.Or(tasks[i].CreationTimestamp, ptr.To(metav1.NewTime(d.now.Truncate(time.Second))))
	}
	if len(b.Spec.Clusters) == 0 || schedulable(b, &plan.Plan{}) {
		return tasks
	}
	for _, cluster := range without(slices.Sorted(maps.Keys(d.works)), targets) {
		if taskFor(tasks, cluster) == nil {
			tasks = append(tasks, newTask(b, bindingapi.TargetCluster{Name: cluster}, bindingapi.EvictionReasonPlacementChanged, d.now))
		}
	}
	return tasks
}

func (d *dispatch) oldCopy(task bindingapi.GracefulEvictionTask, targets []string) schedule.OldCopy {
	cluster, mode := task.FromCluster, task.PurgeMode.Normalized()
	w := d.works[cluster]
	old := schedule.OldCopy{Name: cluster, Exclusive: mode == policyapi.PurgeModeDirectly, Held: ptr.Deref(task.SuppressDeletion, mode == policyapi.Never)}
	// A cluster that a dependant needs keeps the object in any case.
	old.Gone = w == nil || w.deleting() && !old.Exclusive || d.missing.Has(cluster) || slices.Contains(targets, cluster)
	switch {
	case task.SuppressDeletion != nil:
		old.Deadline = d.now
	case task.GracePeriodSeconds != nil:
		old.Deadline = task.CreationTimestamp.Add(time.Duration(*task.GracePeriodSeconds) * time.Second)
	}
	return old
}

// carryOut deletes the Works that are not wanted and not kept, and then writes the binding's records.
func (d *dispatch) carryOut(ctx context.Context, r plan.Reader, m move, targets []string, unhealthy unhealthyRecord) error {
	b, keep := d.binding, slices.Clone(targets)
	for _, kept := range m.Keep {
		keep = append(keep, kept.Name)
		w := d.works[kept.Name].clone()
		w.copySwitches(b, kept.Name)
		d.out.Add(w.write().Because(ReasonWorkChanged, "follow a change of its binding"))
		shortcut := "set suppressDeletion to false in its entry of spec.gracefulEvictionTasks"
		if b.legacy() {
			shortcut = "delete " + w.ref.String()
		}
		d.out.WaitOn(b.ref, w.ref, kept.Reason, "it stays in cluster %s while %s; to remove it now, %s", kept.Name, kept.Message, shortcut)
	}
	for _, task := range m.tasks {
		reportIgnored(&d.out, b.ref, "spec.gracefulEvictionTasks[].preservedLabelState", len(task.PreservedLabelState) > 0)
	}
	d.out.WakeBy(m.WakeAt)
	slices.Sort(keep)
	before := len(d.out.Steps)
	if _, err := d.removeWorksExcept(ctx, r, keep, removal{reason: ReasonClusterRemoved, why: "the cluster is no longer a target", direct: m.Blocking}); err != nil {
		return err
	}
	d.needsFreshRead = d.needsFreshRead || len(m.Remove) > 0 && len(d.out.Steps) > before
	d.writeRecords(m.tasks, unhealthy)
	return nil
}

func (d *dispatch) writeRecords(tasks []bindingapi.GracefulEvictionTask, unhealthy unhealthyRecord) {
	old := d.binding
	if old.legacy() || len(tasks)+len(old.Spec.GracefulEvictionTasks)+len(unhealthy) == 0 && old.Annotations[unhealthyAnnotation] == "" {
		return
	}
	b := old.clone()
	b.Spec.GracefulEvictionTasks = append([]bindingapi.GracefulEvictionTask(nil), tasks...)
	unhealthy.storeIn(b)
	step := b.write().InLane("records")
	switch {
	case !equality.Semantic.DeepEqual(old.Spec.GracefulEvictionTasks, b.Spec.GracefulEvictionTasks):
		step = step.Because(ReasonEvictionChanged, "%s", describeTasks(tasks))
	case old.Annotations[unhealthyAnnotation] != b.Annotations[unhealthyAnnotation]:
		step = step.Because(ReasonHealthRecorded, "it is on record as unhealthy in %s", cmp.Or(brief.List(slices.Collect(maps.Keys(unhealthy))), "no cluster"))
	default:
		return
	}
	d.needsFreshRead = true
	plannerstatus.AddIfFits(&d.out, step)
}

func describeTasks(tasks []bindingapi.GracefulEvictionTask) string {
	if len(tasks) == 0 {
		return "the move is over"
	}
	names := make([]string, len(tasks))
	for i, task := range tasks {
		names[i] = task.FromCluster
	}
	return "it has yet to leave " + brief.List(names)
}
