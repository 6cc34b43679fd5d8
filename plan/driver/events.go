package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

const (
	// maxEvents bounds the Events of one pass, since each is a write too.
	maxEvents             = 10
	defaultWaitEventDelay = 10 * time.Second
)

// noticeSet holds the metrics, which belong to the process, and the waits and
// warnings that each request last reported, so that only new ones make an Event.
type noticeSet struct {
	steps   *prometheus.CounterVec
	waiting *prometheus.GaugeVec

	mu sync.Mutex
	// standing holds the timer of each notice whose Event was put off, and nil for the others.
	standing map[requestKey]map[notice]*time.Timer
}

type notice struct {
	ref     plan.Ref
	reason  plan.Reason
	warning bool
}

var processNotices = sync.OnceValue(func() *noticeSet {
	s := &noticeSet{
		steps: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "kubeplan_steps_total", Help: "Steps of plans, by how they ended.",
		}, []string{"planner", "verb", "reason", "outcome"}),
		waiting: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "kubeplan_waiting", Help: "Objects that are held back.",
		}, []string{"planner", "reason"}),
		standing: map[requestKey]map[notice]*time.Timer{},
	}
	metrics.Registry.MustRegister(s.steps, s.waiting)
	return s
})

// swap stores a request's notices, and returns those that are new. The Event of one
// that has ended is called off, if it is still to come.
func (s *noticeSet) swap(key requestKey, notices sets.Set[notice]) (added sets.Set[notice]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	standing, added := s.standing[key], sets.New[notice]()
	count := func(n notice, change float64) {
		if !n.warning {
			s.waiting.WithLabelValues(key.planner, string(n.reason)).Add(change)
		}
	}
	for n, timer := range standing {
		if !notices.Has(n) {
			if timer != nil {
				timer.Stop()
			}
			delete(standing, n)
			count(n, -1)
		}
	}
	if standing == nil {
		standing = map[notice]*time.Timer{}
	}
	for n := range notices {
		if _, stands := standing[n]; !stands {
			standing[n] = nil
			added.Insert(n)
			count(n, 1)
		}
	}
	s.standing[key] = standing
	if len(standing) == 0 {
		delete(s.standing, key)
	}
	return added
}

// add stores one more notice of a request, and reports whether it is new.
func (s *noticeSet) add(key requestKey, n notice) bool {
	s.mu.Lock()
	notices := sets.KeySet(s.standing[key]).Insert(n)
	s.mu.Unlock()
	return s.swap(key, notices).Has(n)
}

// ifItStands calls record after the delay, unless the notice ends before.
func (s *noticeSet) ifItStands(key requestKey, n notice, delay time.Duration, record func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if timer, stands := s.standing[key][n]; stands && timer == nil {
		s.standing[key][n] = time.AfterFunc(delay, record)
	}
}

// eventReporter turns one pass into Events and metrics.
type eventReporter struct {
	reads   *catchingUp
	info    plan.Info
	request plan.Ref
	events  int
}

func (a *eventReporter) executed(ctx context.Context, results []plan.Result) {
	// Failures go first, so that the writes of a large plan do not use up the Events.
	for _, wait := range pass.Undone(slices.DeleteFunc(slices.Clone(results), func(r plan.Result) bool { return r.Outcome == plan.Stale })) {
		log.FromContext(ctx).Info("a step was not done", "planner", a.info.Name, "object", wait.Ref.String(), "reason", wait.Reason, "cause", wait.Message)
		a.event(ctx, corev1.EventTypeWarning, wait.Ref, wait.Reason, wait.Message)
	}
	for _, result := range results {
		step := result.Step
		processNotices().steps.WithLabelValues(a.info.Name, string(step.Verb), string(step.Reason), string(result.Outcome)).Inc()
		if result.Outcome == plan.Done && step.Verb != plan.Status && !step.Fence && !step.Routine {
			a.event(ctx, corev1.EventTypeNormal, step.Ref, step.Reason, step.Message)
		}
	}
}

func (a *eventReporter) ended(ctx context.Context, report pass.Report) {
	key := requestKey{a.info.Name, a.request}
	if report.Unplanned {
		a.planFailed(ctx, key, report.Err)
		return
	}
	notices := sets.New[notice]()
	for _, wait := range report.Plan.Waiting {
		notices.Insert(notice{ref: wait.Ref, reason: wait.Reason})
	}
	for _, warning := range report.Plan.Warnings {
		notices.Insert(notice{ref: warning.Ref, reason: warning.Reason, warning: true})
	}
	added := processNotices().swap(key, notices)
	for _, warning := range report.Plan.Warnings {
		if added.Has(notice{ref: warning.Ref, reason: warning.Reason, warning: true}) {
			a.event(ctx, corev1.EventTypeWarning, warning.Ref, warning.Reason, warning.Message)
		}
	}
	for _, wait := range report.Plan.Waiting {
		n := notice{ref: wait.Ref, reason: wait.Reason}
		switch {
		case !added.Has(n), wait.Reason == plan.ReasonWriteFailed, wait.Reason == plan.ReasonActionFailed:
		case wait.Reason == plan.ReasonUndecodable && wait.On == a.request:
			// Decoding it made the Event.
		case wait.Reason == plan.ReasonUndecodable, wait.Reason == plan.ReasonInvalid, wait.Reason == plan.ReasonUnsupported, wait.Reason == plan.ReasonTooLarge:
			a.event(ctx, corev1.EventTypeWarning, wait.Ref, wait.Reason, wait.Message)
		default:
			if record := a.prepare(ctx, corev1.EventTypeNormal, wait.Ref, wait.Reason, wait.Message); record != nil {
				processNotices().ifItStands(key, n, a.waitDelay(), record)
			}
		}
	}
}

// planFailed reports a planner's error on the objects that the request is for. No plan was
// made, so what was held back still is.
func (a *eventReporter) planFailed(ctx context.Context, key requestKey, err error) {
	n := notice{ref: a.request, reason: plan.ReasonPlanFailed}
	if ctx.Err() != nil || !processNotices().add(key, n) {
		return
	}
	// A failed read is mostly over in a moment.
	message, delay := err.Error(), a.waitDelay()
	if panicked := (*pass.PanicError)(nil); errors.As(err, &panicked) {
		message, delay = fmt.Sprintf("the planner %s panicked; its log has the stack: %s", a.info.Name, panicked.Value), 0
	} else if errors.Is(err, errPlanTimeout) {
		delay = 0
	}
	var records []func()
	for _, ref := range slices.SortedFunc(maps.Keys(pass.Objects(ctx, a.reads, a.info, a.request)), plan.Ref.Compare) {
		if record := a.prepare(ctx, corev1.EventTypeWarning, ref, plan.ReasonPlanFailed, message); record != nil {
			records = append(records, record)
		}
	}
	processNotices().ifItStands(key, n, delay, func() {
		for _, record := range records {
			record()
		}
	})
}

func (a *eventReporter) waitDelay() time.Duration {
	return cmp.Or(a.reads.conn.options.WaitEventDelay, defaultWaitEventDelay)
}

func (a *eventReporter) event(ctx context.Context, kind string, about plan.Ref, reason plan.Reason, message string) {
	if record := a.prepare(ctx, kind, about, reason, message); record != nil {
		record()
	}
}

// prepare returns what records an Event on the request's object or, if the request
// covers many, on the one that the message is about. It is nil if there is to be none.
func (a *eventReporter) prepare(ctx context.Context, kind string, about plan.Ref, reason plan.Reason, message string) (record func()) {
	subject := a.request
	if subject.Name == "" {
		subject = about
	}
	recorder := a.reads.conn.options.Recorder
	if recorder == nil || a.events == maxEvents || subject.Cluster != "" || subject.Name == "" {
		return nil
	}
	a.events++
	if about != subject {
		message = fmt.Sprintf("%s: %s", about, message)
	}
	reference := referenceTo(subject, a.reads.cachedObject(ctx, subject))
	return func() { recorder.Event(reference, kind, string(reason), brief.Message(message)) }
}

// referenceTo names the object of an Event. That may be nil, but kubectl describe finds Events by UID.
func referenceTo(ref plan.Ref, obj plan.Object) *corev1.ObjectReference {
	apiVersion, kind := ref.GVK.ToAPIVersionAndKind()
	reference := &corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: ref.Namespace, Name: ref.Name}
	if obj != nil {
		reference.UID = obj.GetUID()
	}
	return reference
}
