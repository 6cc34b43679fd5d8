package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// A timeline has at most this many pods and moments.
const (
	timelineRows    = 12
	timelineColumns = 40
)

// podState is how a pod stands at one moment. Its value is what a timeline draws.
type podState rune

const (
	absent       podState = ' '
	outOfService podState = '·'
	servesOld    podState = '─'
	servesNew    podState = '█'
)

func (s podState) serves() bool { return s == servesOld || s == servesNew }

// serviceLog follows the pods of each controller through the last change.
type serviceLog struct {
	clusters  []string
	pods      map[plan.Ref]*podLog
	workloads map[plan.Ref]*workloadLog
}

type podLog struct {
	workload *workloadLog
	name     string
	// first is the pod at the start, or nil.
	first *corev1.Pod
	state podState
}

// workloadLog is what befell the pods of one controller.
type workloadLog struct {
	atStart, fewest, serving int
	pods                     []*podLog
	initial                  map[*podLog]podState
	changes                  []stateChange
}

type stateChange struct {
	pod   *podLog
	state podState
}

func newServiceLog(ctx context.Context, r plan.Reader, clusters []string) *serviceLog {
	l := &serviceLog{clusters: clusters, pods: map[plan.Ref]*podLog{}, workloads: map[plan.Ref]*workloadLog{}}
	for _, cluster := range clusters {
		kind := kube.PodKind.In(cluster)
		pods, _ := kind.List(ctx, r, plan.Query{}) // The cluster in memory takes only valid pods.
		for _, pod := range pods {
			if log := l.logOf(kind.RefOf(pod), pod); log != nil {
				log.first = pod
				log.state = log.stateOf(pod)
				log.workload.initial[log] = log.state
				if log.state.serves() {
					log.workload.serving++
					log.workload.atStart++
					log.workload.fewest++
				}
			}
		}
	}
	return l
}

// logOf returns nil for a pod that no workload keeps in service.
func (l *serviceLog) logOf(ref plan.Ref, pod *corev1.Pod) *podLog {
	if log := l.pods[ref]; log != nil || pod == nil {
		return log
	}
	owner := controllerOf(ref, pod)
	if owner.Name == "" || owner.GVK == kube.JobKind.GVK {
		return nil
	}
	if l.workloads[owner] == nil {
		l.workloads[owner] = &workloadLog{initial: map[*podLog]podState{}}
	}
	log := &podLog{workload: l.workloads[owner], name: ref.Name, state: absent}
	l.pods[ref], log.workload.pods = log, append(log.workload.pods, log)
	return log
}

func controllerOf(ref plan.Ref, obj plan.Object) plan.Ref {
	owner := metav1.GetControllerOfNoCopy(obj)
	if owner == nil {
		return plan.Ref{}
	}
	return plan.Ref{Cluster: ref.Cluster, GVK: schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind), Namespace: ref.Namespace, Name: owner.Name}
}

func (l *serviceLog) observe(ctx context.Context, r plan.Reader, ref plan.Ref) {
	pod, _, _ := kube.PodKind.In(ref.Cluster).Get(ctx, r, ref.Namespace, ref.Name) // As above.
	log := l.logOf(ref, pod)
	if log == nil || log.stateOf(pod) == log.state {
		return
	}
	w, state := log.workload, log.stateOf(pod)
	if log.state.serves() {
		w.serving--
	}
	if state.serves() {
		w.serving++
	}
	log.state, w.fewest, w.changes = state, min(w.fewest, w.serving), append(w.changes, stateChange{log, state})
}

// observeAll catches up with what no step did: the user's own change, and garbage collection.
func (l *serviceLog) observeAll(ctx context.Context, r plan.Reader) {
	for _, ref := range slices.SortedFunc(maps.Keys(l.pods), plan.Ref.Compare) {
		l.observe(ctx, r, ref)
	}
}

func (p *podLog) stateOf(pod *corev1.Pod) podState {
	switch {
	case pod == nil:
		return absent
	case !inService(pod):
		return outOfService
	case p.first == nil || hasRestarted(p.first, pod):
		return servesNew
	}
	return servesOld
}

func inService(pod *corev1.Pod) bool {
	if lifecycle.Controlled(pod) && !lifecycle.Available(pod) {
		return false
	}
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// hasRestarted reports whether now is another pod than first, or has had a container restarted.
func hasRestarted(first, now *corev1.Pod) bool {
	type run struct {
		uid      types.UID
		restarts int32
		images   string
	}
	runOf := func(pod *corev1.Pod) run {
		r := run{uid: pod.UID}
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			r.restarts += status.RestartCount
		}
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			r.images += container.Image + " "
		}
		return r
	}
	return first != now && runOf(first) != runOf(now)
}

// timeline draws a row for each pod that changed, and a column for each change. Where
// changes share a column, it shows a pod out of service if it ever was.
func (w *workloadLog) timeline() (lines []string) {
	var shown []*podLog
	for _, change := range w.changes {
		if !slices.Contains(shown, change.pod) && len(shown) < timelineRows {
			shown = append(shown, change.pod)
		}
	}
	if len(w.pods) <= timelineRows {
		shown = slices.Clone(w.pods)
	}
	slices.SortFunc(shown, func(a, b *podLog) int { return strings.Compare(a.name, b.name) })
	width := 0
	for _, pod := range shown {
		width = max(width, len(pod.name))
	}
	columns := min(len(w.changes), timelineColumns)
	for _, pod := range shown {
		state, known := w.initial[pod]
		if !known {
			state = absent
		}
		row := []rune{rune(state)}
		for column := range columns {
			wasOut := false
			for _, change := range w.changes[column*len(w.changes)/columns : (column+1)*len(w.changes)/columns] {
				if change.pod == pod {
					state, wasOut = change.state, wasOut || change.state == outOfService
				}
			}
			if wasOut {
				row = append(row, rune(outOfService))
			} else {
				row = append(row, rune(state))
			}
		}
		var drawn strings.Builder
		for _, cell := range append(row, rune(state)) {
			drawn.WriteString(strings.Repeat(string(cell), max(1, min(3, timelineColumns/len(row)))))
		}
		lines = append(lines, fmt.Sprintf("%-*s  %s", width, pod.name, drawn.String()))
	}
	if more := len(w.pods) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}
