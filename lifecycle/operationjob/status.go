package operationjob

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	// podUIDKey, in a target's extraInfo, tells its pod from a later one of that name.
	podUIDKey = "PodUID"
	// maxMessage and maxEntry bound a target's message and, beside its name, its entry.
	maxMessage = 160
	maxEntry   = 2*maxMessage + 280
)

// jobStatus is the meaning of a job's status, whichever spelling its CRD keeps.
type jobStatus struct {
	progress   kusion.OperationProgress
	start, end time.Time
	// targets follows the spec.
	targets []target
}

type target struct {
	name            string
	containers      []string
	progress        kusion.OperationProgress
	reason, message string
	newPod          string
	podUID          types.UID
	start, end      *metav1.Time
}

func isFinal(progress kusion.OperationProgress) bool {
	return progress == kusion.OperationProgressSucceeded || progress == kusion.OperationProgressFailed
}

func readStatus(job *kusion.OperationJob) jobStatus {
	stored := &job.Status
	s := jobStatus{
		progress: stored.Progress,
		start:    ptr.Deref(cmp.Or(stored.StartTimestamp, stored.StartTime), metav1.Time{}).Time,
		end:      ptr.Deref(cmp.Or(stored.EndTimestamp, stored.EndTime), metav1.Time{}).Time,
		targets:  make([]target, len(job.Spec.Targets)),
	}
	entries := make(map[string]*kusion.OpsStatus, len(stored.TargetDetails))
	for i := range stored.TargetDetails {
		entries[stored.TargetDetails[i].Name] = &stored.TargetDetails[i]
	}
	for i, spec := range job.Spec.Targets {
		s.targets[i] = readTarget(spec, ptr.Deref(entries[spec.Name], kusion.OpsStatus{}))
	}
	return s
}

func readTarget(spec kusion.PodOpsTarget, entry kusion.OpsStatus) target {
	t := target{
		name: spec.Name, containers: spec.Containers, progress: entry.Progress, start: entry.StartTime, end: entry.EndTime,
		newPod: entry.ExtraInfo[kusion.ExtraInfoReplacedNewPodKey], podUID: types.UID(entry.ExtraInfo[podUIDKey]),
	}
	if !isFinal(t.progress) && t.progress != kusion.OperationProgressProcessing {
		t.progress = kusion.OperationProgressPending
	}
	if t.progress == kusion.OperationProgressFailed {
		failure := ptr.Deref(entry.Error, kusion.ErrorReasonMessage{})
		t.reason, t.message = cmp.Or(entry.Reason, failure.Reason), cmp.Or(entry.Message, failure.Message)
	} else if entry.Reason == kusion.ReasonReplacedByNewPod {
		t.newPod = cmp.Or(t.newPod, entry.Message)
	}
	return t
}

func stamp(now time.Time) *metav1.Time {
	if now.IsZero() {
		return nil
	}
	return &metav1.Time{Time: now.Truncate(time.Second)}
}

// is reports whether pod is the one that the target means.
func (t *target) is(pod *corev1.Pod) bool {
	return pod != nil && (t.podUID == "" || t.podUID == pod.UID)
}

func (t *target) begin(now time.Time, pod *corev1.Pod) {
	if t.progress == kusion.OperationProgressPending {
		t.progress, t.start, t.podUID = kusion.OperationProgressProcessing, stamp(now), pod.UID
	}
}

func (t *target) succeed(now time.Time) {
	t.progress, t.end = kusion.OperationProgressSucceeded, stamp(now)
}

func (t *target) fail(now time.Time, reason plan.Reason, format string, args ...any) {
	t.progress, t.end = kusion.OperationProgressFailed, stamp(now)
	t.reason, t.message = string(reason), fmt.Sprintf(format, args...)
	if len(t.message) > maxMessage {
		t.message = strings.ToValidUTF8(t.message[:maxMessage-3], "") + "..."
	}
}

func (s *jobStatus) begin(now time.Time) {
	if s.start.IsZero() {
		s.start = now.Truncate(time.Second)
	}
}

func (s *jobStatus) count(progress kusion.OperationProgress) (n int32) {
	for i := range s.targets {
		if s.targets[i].progress == progress {
			n++
		}
	}
	return n
}

// conclude derives the job's progress from that of its targets.
func (s *jobStatus) conclude(now time.Time) {
	all, failed := int32(len(s.targets)), s.count(kusion.OperationProgressFailed)
	switch {
	case isFinal(s.progress):
	case s.count(kusion.OperationProgressPending) == all:
		s.progress = kusion.OperationProgressPending
	case failed+s.count(kusion.OperationProgressSucceeded) < all:
		s.progress = kusion.OperationProgressProcessing
	case failed > 0:
		s.progress = kusion.OperationProgressFailed
	default:
		s.progress = kusion.OperationProgressSucceeded
	}
	if isFinal(s.progress) && s.end.IsZero() {
		s.end = now.Truncate(time.Second)
	}
}

func (s *jobStatus) summary() string {
	return fmt.Sprintf("%s: %d of %d targets succeeded, %d failed", s.progress,
		s.count(kusion.OperationProgressSucceeded), len(s.targets), s.count(kusion.OperationProgressFailed))
}

// differsFrom compares only what every CRD keeps in some spelling. To compare more
// would rewrite, on every pass, the fields that the server prunes.
func (s *jobStatus) differsFrom(job *kusion.OperationJob) bool {
	old, stored := readStatus(job), &job.Status
	return stored.ObservedGeneration != job.Generation || old.progress != s.progress ||
		!old.start.Equal(s.start) || !old.end.Equal(s.end) ||
		int(stored.TotalPodCount) != len(s.targets) ||
		stored.SucceededPodCount != s.count(kusion.OperationProgressSucceeded) ||
		stored.FailedPodCount != s.count(kusion.OperationProgressFailed) ||
		!slices.EqualFunc(stored.TargetDetails, s.targets, func(entry kusion.OpsStatus, t target) bool {
			return entry.Name == t.name && entry.Progress == t.progress
		}) ||
		!slices.EqualFunc(old.targets, s.targets, func(a, b target) bool { return a.newPod == b.newPod })
}

// wire returns the status in both spellings.
func (s *jobStatus) wire(generation int64) kusion.OperationJobStatus {
	wire := kusion.OperationJobStatus{
		ObservedGeneration: generation,
		Progress:           s.progress,
		StartTimestamp:     stamp(s.start),
		StartTime:          stamp(s.start),
		EndTimestamp:       stamp(s.end),
		EndTime:            stamp(s.end),
		TotalPodCount:      int32(len(s.targets)),
		SucceededPodCount:  s.count(kusion.OperationProgressSucceeded),
		FailedPodCount:     s.count(kusion.OperationProgressFailed),
		TargetDetails:      make([]kusion.OpsStatus, len(s.targets)),
	}
	for i := range s.targets {
		wire.TargetDetails[i] = s.targets[i].wire()
	}
	return wire
}

func (t *target) wire() kusion.OpsStatus {
	entry := kusion.OpsStatus{Name: t.name, Progress: t.progress, StartTime: t.start, EndTime: t.end}
	extra := map[string]string{}
	if t.newPod != "" {
		entry.Reason, entry.Message = kusion.ReasonReplacedByNewPod, t.newPod
		extra[kusion.ExtraInfoReplacedNewPodKey] = t.newPod
	}
	switch {
	case t.progress == kusion.OperationProgressFailed:
		entry.Reason, entry.Message = t.reason, t.message
		entry.Error = &kusion.ErrorReasonMessage{Reason: t.reason, Message: t.message}
	case t.progress == kusion.OperationProgressProcessing && t.podUID != "":
		extra[podUIDKey] = string(t.podUID)
	}
	if len(extra) > 0 {
		entry.ExtraInfo = extra
	}
	return entry
}

// statusFits reports whether the job could still be stored if every target failed.
func statusFits(job *kusion.OperationJob) bool {
	data, _ := json.Marshal(job) // It was decoded from JSON.
	size := len(data)
	for _, t := range job.Spec.Targets {
		size += 2*len(t.Name) + maxEntry // A replacement's name is about as long.
	}
	return size <= status.MaxObjectBytes
}
