package plan

import (
	"fmt"
	"time"

	"github.com/kubeplan/kubeplan/internal/base"
)

// Plan is what a planner wants done now. At rest it has no steps.
type Plan struct {
	Steps    []Step
	Waiting  []Wait
	Warnings []Warning
	// WakeAt is when to plan again even if nothing changes. Zero means never.
	WakeAt time.Time
	// Spawn names further objects for the same planner, of kinds that only its
	// input reveals. Each becomes a request of its own unless it already is one.
	Spawn []Ref
}

// Wait is something held back.
type Wait struct {
	// Ref is what waits. On, if set, is the object in its way.
	Ref, On Ref
	Reason  Reason
	// Message says what is in the way and what ends the wait.
	Message string
}

// Warning is something that a person should know, but that holds nothing back.
type Warning struct {
	Ref     Ref
	Reason  Reason
	Message string
}

// Add appends steps, dropping those that change nothing and are not fences. For an
// object that [Kind.Apply] cannot apply, it adds a wait.
func (p *Plan) Add(steps ...Step) {
	for _, step := range steps {
		if step.held != nil {
			p.Waiting = append(p.Waiting, *step.held)
		}
		if !step.idle() {
			p.Steps = append(p.Steps, step)
		}
	}
}

// Wait reports that ref waits, with a message formatted as by [fmt.Sprintf].
func (p *Plan) Wait(ref Ref, reason Reason, format string, args ...any) {
	p.WaitOn(ref, Ref{}, reason, format, args...)
}

// WaitOn is [Plan.Wait] for a wait that another object causes.
func (p *Plan) WaitOn(ref, on Ref, reason Reason, format string, args ...any) {
	p.Waiting = append(p.Waiting, Wait{Ref: ref, On: on, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// Warn adds a warning, with a message formatted as by [fmt.Sprintf].
func (p *Plan) Warn(ref Ref, reason Reason, format string, args ...any) {
	p.Warnings = append(p.Warnings, Warning{Ref: ref, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// WakeBy moves WakeAt to t if that is earlier. It ignores the zero time.
func (p *Plan) WakeBy(t time.Time) { p.WakeAt = base.Earliest(p.WakeAt, t) }

// Append adds all of other to the plan.
func (p *Plan) Append(other Plan) {
	p.Steps = append(p.Steps, other.Steps...)
	p.Waiting = append(p.Waiting, other.Waiting...)
	p.Warnings = append(p.Warnings, other.Warnings...)
	p.Spawn = append(p.Spawn, other.Spawn...)
	p.WakeBy(other.WakeAt)
}
