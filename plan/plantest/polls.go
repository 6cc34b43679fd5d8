package plantest

import (
	"maps"
	"time"

	"github.com/kubeplan/kubeplan/internal/base"
)

// Settle goes on polling for so long after the last event, since an application takes time
// to act. It is more patient for a request that waits, as for a replica that catches up.
const (
	restingPatience = time.Minute
	waitingPatience = 15 * time.Minute
)

// poll is when a request last read a probe, and when it is planned again for that.
type poll struct{ asked, at time.Time }

// nextPoll returns the earliest poll, or the zero time.
func (r *runner) nextPoll() (at time.Time) {
	for p := range maps.Values(r.polls) {
		at = base.Earliest(at, p.at)
	}
	return at
}

// pollsRest reports whether each request has polled long enough after the last event.
func (r *runner) pollsRest() bool {
	for req, p := range r.polls {
		patience := restingPatience
		if len(r.standings[req].waiting) > 0 {
			patience = waitingPatience
		}
		if p.asked.Sub(r.lastEvent) < patience {
			return false
		}
	}
	return true
}

// firePolls queues the requests whose poll is due.
func (r *runner) firePolls(now time.Time) {
	var due []request
	for req, p := range r.polls {
		if !p.at.After(now) {
			due = append(due, req)
		}
	}
	r.enqueue(due...)
}
