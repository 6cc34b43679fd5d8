package podtransitionrule

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	// askPause is the time between a refusal and the next request about the same pod.
	askPause        = 5 * time.Second
	historyLifetime = 10 * time.Minute
	maxHistory      = 20
	// failurePrefix starts a task's stored message if its last call was an error.
	failurePrefix = "call failed: "
	// maxReason bounds a server's words where they are stored once for each pod.
	maxReason = 200
)

// webhook is one webhook rule with its tasks, which this plan changes.
type webhook struct {
	v1alpha1.WebhookStatus
	snapshot *snapshot
	object   *ruleObject
	rule     *v1alpha1.TransitionRule
	id       string
	// latest holds, for each pod, the running task or else the last ended one that did
	// not approve it. It is set by settle, like running.
	latest  map[string]*v1alpha1.TaskInfo
	running sets.Set[string]
}

func newWebhook(s *snapshot, o *ruleObject, rule *v1alpha1.TransitionRule) *webhook {
	w := &webhook{snapshot: s, object: o, rule: rule, id: ruleID(o.Name, rule.Name)}
	for _, state := range o.Status.RuleStates {
		if state != nil && state.Name == rule.Name && state.WebhookStatus != nil {
			state.WebhookStatus.DeepCopyInto(&w.WebhookStatus)
		}
	}
	return w
}

// forgetEarlierWaits takes out of the tasks each name that now stands for another pod
// or operation, so that it inherits no approval.
func (w *webhook) forgetEarlierWaits() {
	earlier := func(name string) bool {
		target := w.snapshot.byName[name]
		return !w.object.remembers(target) || target.member.Stage != stageOf(w.rule)
	}
	for i := range w.TaskStates {
		task := &w.TaskStates[i]
		task.Processing, task.Approved = slices.DeleteFunc(task.Processing, earlier), slices.DeleteFunc(task.Approved, earlier)
		w.grant(task.Approved)
	}
}

func (w *webhook) grant(names []string) {
	for _, name := range names {
		member := w.snapshot.byName[name].member
		member.PassedRules = append(member.PassedRules, w.id)
	}
}

// approve moves those of the names that the task is processing to its approved ones.
func (w *webhook) approve(task *v1alpha1.TaskInfo, names []string) {
	processing := sets.New(task.Processing...)
	approved := sets.List(processing.Intersection(sets.New(names...)))
	w.grant(approved)
	task.Processing, task.Approved = sets.List(processing.Delete(approved...)), append(task.Approved, approved...)
}

// applyFailurePolicy deals with the pods of a task whose last call was an error.
func (w *webhook) applyFailurePolicy(task *v1alpha1.TaskInfo) {
	if ignoresFailure(w.rule.Webhook) && len(task.Processing) > 0 {
		w.snapshot.plan.Warn(w.object.ref(), ReasonFailureIgnored, "rule %s approved %s, since its failurePolicy is Ignore: %s",
			w.rule.Name, brief.List(task.Processing), task.Message)
		w.approve(task, task.Processing)
	}
}

// end moves the running tasks for which over is true to the history.
func (w *webhook) end(over func(*v1alpha1.TaskInfo) bool) {
	var running []v1alpha1.TaskInfo
	for _, task := range w.TaskStates {
		if over(&task) {
			w.record(task)
		} else {
			running = append(running, task)
		}
	}
	w.TaskStates = running
}

func (w *webhook) record(task v1alpha1.TaskInfo) {
	task.LastTime = wholeSeconds(w.snapshot.now)
	w.History = append(w.History, task)
}

// expire ends the tasks whose time is up, and those that can no longer be polled.
func (w *webhook) expire() {
	poll := w.rule.Webhook.ClientConfig.Poll
	w.end(func(task *v1alpha1.TaskInfo) bool {
		switch {
		case poll == nil:
			task.Message = "the rule no longer says where to poll"
		case w.snapshot.now.Before(timeOf(task.BeginTime).Add(timeoutOf(poll))):
			return false
		case strings.HasPrefix(task.Message, failurePrefix):
			w.applyFailurePolicy(task)
		default:
			task.Message = brief.Message(strings.TrimSuffix("the task timed out: "+task.Message, ": "))
		}
		return true
	})
}

// settle drops from the tasks the pods that the rule is no longer due to judge, and
// puts the lists in their stored form.
func (w *webhook) settle() {
	w.end(func(task *v1alpha1.TaskInfo) bool {
		task.Processing = slices.DeleteFunc(task.Processing, func(name string) bool { return !w.due(w.snapshot.byName[name]) })
		task.Approved = slices.DeleteFunc(task.Approved, func(name string) bool {
			return !slices.Contains(w.snapshot.byName[name].verdict.PassedRules, w.id)
		})
		return len(task.Processing) == 0
	})
	w.History = slices.DeleteFunc(w.History, func(task v1alpha1.TaskInfo) bool {
		return !w.snapshot.now.Before(timeOf(task.LastTime).Add(historyLifetime))
	})
	slices.SortStableFunc(w.History, func(a, b v1alpha1.TaskInfo) int { return timeOf(a.LastTime).Compare(timeOf(b.LastTime)) })
	w.History = w.History[max(len(w.History)-maxHistory, 0):]

	w.latest, w.running = map[string]*v1alpha1.TaskInfo{}, sets.New[string]()
	for _, task := range w.History {
		w.snapshot.plan.WakeBy(task.LastTime.Add(historyLifetime))
		for _, name := range task.Processing {
			w.latest[name] = &task
		}
	}
	for _, task := range w.TaskStates {
		w.running.Insert(task.Processing...)
		for _, name := range task.Processing {
			w.latest[name] = &task
		}
	}
	sortTasks(w.TaskStates)
	sortTasks(w.History)
}

func sortTasks(tasks []v1alpha1.TaskInfo) {
	for i := range tasks {
		tasks[i].Processing = slices.Compact(slices.Sorted(slices.Values(tasks[i].Processing)))
		tasks[i].Approved = slices.Compact(slices.Sorted(slices.Values(tasks[i].Approved)))
	}
	slices.SortStableFunc(tasks, func(a, b v1alpha1.TaskInfo) int {
		return cmp.Or(timeOf(a.BeginTime).Compare(timeOf(b.BeginTime)), strings.Compare(a.TaskId, b.TaskId))
	})
}

// due reports whether this rule's approval is the next thing that the pod needs.
func (w *webhook) due(target *pod) bool {
	return target.verdict != nil && slices.ContainsFunc(target.verdict.Waiting, func(r transition.Wait) bool { return r.Rule == w.id })
}

// explain says why a pod that is due is not approved. A refusal stays the reason while
// the pod is asked about again, or each try would rewrite its annotation.
func (w *webhook) explain(target *pod) string {
	task := w.latest[target.Name]
	switch {
	case w.running.Has(target.Name):
		return "the webhook is working on it"
	case task == nil || task.LastTime.Time.Before(target.arrived.Truncate(time.Second)):
		return "the webhook has not answered yet"
	case len(task.Message) > maxReason:
		return strings.ToValidUTF8(task.Message[:maxReason], "") + "..."
	}
	return cmp.Or(task.Message, "the webhook refused")
}

func timeOf(t *metav1.Time) time.Time { return ptr.Deref(t, metav1.Time{}).Time }
