package driver

import (
	"context"
	"fmt"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kubeplan/kubeplan/internal/pass"
	"github.com/kubeplan/kubeplan/plan"
)

// maxEvents bounds the Events of one pass, since each is a write too.
const maxEvents = 10

// ledger holds the metrics, which belong to the process, and the waits and
// warnings that each request last reported, so that only new ones make an Event.
type ledger struct {
	steps   *prometheus.CounterVec
	waiting *prometheus.GaugeVec

	mu       sync.Mutex
	standing map[requestKey]sets.Set[notice]
}

type requestKey struct {
	planner string
	ref     plan.Ref
}

type notice struct {
	ref     plan.Ref
	reason  plan.Reason
	warning bool
}

var processLedger = sync.OnceValue(func() *ledger {
	l := &ledger{
		steps: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "kubeplan_steps_total", Help: "Steps of plans, by how they ended.",
		}, []string{"planner", "verb", "reason", "outcome"}),
		waiting: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "kubeplan_waiting", Help: "Objects that are held back.",
		}, []string{"planner", "reason"}),
		standing: map[requestKey]sets.Set[notice]{},
	}
	metrics.Registry.MustRegister(l.steps, l.waiting)
	return l
})

// swap stores a request's notices, and returns those that are new.
func (l *ledger) swap(key requestKey, notices sets.Set[notice]) sets.Set[notice] {
	l.mu.Lock()
	defer l.mu.Unlock()
	added, removed := notices.Difference(l.standing[key]), l.standing[key].Difference(notices)
	for change, set := range map[float64]sets.Set[notice]{1: added, -1: removed} {
		for n := range set {
			if !n.warning {
				l.waiting.WithLabelValues(key.planner, string(n.reason)).Add(change)
			}
		}
	}
	delete(l.standing, key)
	if len(notices) > 0 {
		l.standing[key] = notices
	}
	return added
}

// announcer turns one pass into Events and metrics.
type announcer struct {
	reads   *catchingUp
	planner string
	request plan.Ref
	events  int
}

func (a *announcer) executed(ctx context.Context, results []plan.Result) {
	for _, result := range results {
		step := result.Step
		processLedger().steps.WithLabelValues(a.planner, string(step.Verb), string(step.Reason), string(result.Outcome)).Inc()
		switch {
		case result.Outcome == plan.Refused, result.Outcome == plan.Failed:
			a.event(ctx, corev1.EventTypeWarning, step.Ref, plan.ReasonWriteFailed, fmt.Sprintf("%s: %v", step.Verb, result.Err))
		case result.Outcome == plan.Done && step.Verb != plan.Status && !step.Fence:
			a.event(ctx, corev1.EventTypeNormal, step.Ref, step.Reason, step.Message)
		}
	}
}

func (a *announcer) ended(ctx context.Context, report pass.Report) {
	if report.Err != nil && len(report.Plan.Waiting) == 0 {
		return // No plan was made, so what was held back still is.
	}
	notices := sets.New[notice]()
	for _, wait := range report.Plan.Waiting {
		notices.Insert(notice{ref: wait.Ref, reason: wait.Reason})
	}
	for _, warning := range report.Plan.Warnings {
		notices.Insert(notice{ref: warning.Ref, reason: warning.Reason, warning: true})
	}
	added := processLedger().swap(requestKey{a.planner, a.request}, notices)
	for _, warning := range report.Plan.Warnings {
		if added.Has(notice{ref: warning.Ref, reason: warning.Reason, warning: true}) {
			a.event(ctx, corev1.EventTypeWarning, warning.Ref, warning.Reason, warning.Message)
		}
	}
	for _, wait := range report.Plan.Waiting {
		if !added.Has(notice{ref: wait.Ref, reason: wait.Reason}) || wait.Reason == plan.ReasonWriteFailed {
			continue
		}
		kind := corev1.EventTypeNormal
		if wait.Reason == plan.ReasonInvalid || wait.Reason == plan.ReasonUnsupported || wait.Reason == plan.ReasonTooLarge {
			kind = corev1.EventTypeWarning
		}
		a.event(ctx, kind, wait.Ref, wait.Reason, wait.Message)
	}
}

// event records an Event on the request's object or, if the request covers many,
// on the one that the message is about.
func (a *announcer) event(ctx context.Context, kind string, about plan.Ref, reason plan.Reason, message string) {
	subject := a.request
	if subject.Name == "" {
		subject = about
	}
	recorder := a.reads.conn.options.Recorder
	if recorder == nil || a.events == maxEvents || subject.Cluster != "" || subject.Name == "" {
		return
	}
	a.events++
	if about != subject {
		message = fmt.Sprintf("%s: %s", about, message)
	}
	apiVersion, subjectKind := subject.GVK.ToAPIVersionAndKind()
	reference := &corev1.ObjectReference{APIVersion: apiVersion, Kind: subjectKind, Namespace: subject.Namespace, Name: subject.Name}
	// kubectl describe finds Events by UID.
	if obj := a.reads.cachedObject(ctx, subject); obj != nil {
		reference.UID = obj.GetUID()
	}
	recorder.Event(reference, kind, string(reason), message)
}
