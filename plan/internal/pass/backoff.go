package pass

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
)

const (
	// refusedDelay is the first pause after a refusal that suggests none.
	refusedDelay = 5 * time.Second
	// maxDelay ends the doubling of the pauses.
	maxDelay = 5 * time.Minute
	// triesPerPause is how many plans may send a new variant of a rejected write within one
	// pause. So a mended write goes out at once, and one with a new time in it cannot loop.
	triesPerPause = 2
)

// Backoff remembers the writes and actions of one request that were rejected. Until its pause is
// over, such a write is answered with the same error and not sent, however often the
// request is woken. Its other writes go on. The zero value is empty.
type Backoff struct {
	pauses map[writeKey]*pause
	// specs is what the request's objects were at when a write was first rejected.
	specs    Generations
	followUp followUp
}

// writeKey groups the variants of one write. That of a create has no name, since a
// planner may compute another for each try.
type writeKey struct {
	verb   string
	ref    plan.Ref
	reason plan.Reason
}

func keyOf(step plan.Step) writeKey {
	if step.Verb == plan.Create {
		step.Ref.Name = ""
	}
	return writeKey{VerbOf(step), step.Ref, step.Reason}
}

// variant is a hash of what a write would change.
type variant [sha256.Size]byte

func variantOf(step plan.Step) variant {
	var content any
	switch {
	case step.Action != nil:
		content = step.Action.Argument
	case Check(step) != nil:
	case step.Verb == plan.Create:
		content = step.After
	case step.Verb == plan.Delete, step.Verb == plan.Evict:
		content = step.Before.GetUID()
	default:
		content, _ = patch.Diff(step.Before, step.After) // The Writer reports the error.
	}
	data, _ := json.Marshal(content)
	return sha256.Sum256(data)
}

type pause struct {
	// earlier counts the pauses before this one.
	earlier  int
	until    time.Time
	tries    int
	rejected map[variant]rejection
	last     rejection
}

type rejection struct {
	ref     plan.Ref
	outcome plan.Outcome
	err     error
}

// Empty reports whether there is nothing to remember.
func (b *Backoff) Empty() bool { return !b.paused() && b.followUp.delay == 0 }

func (b *Backoff) paused() bool { return len(b.pauses) > 0 }

// isRejection reports whether the server answered a write with an error that a new view
// does not mend. A webhook that is down makes such an error, and so does a quota.
// An action that failed is treated alike.
func isRejection(r plan.Result) bool {
	var status apierrors.APIStatus
	return ActionFailed(r) || !IsOutside(r.Step) && (r.Outcome == plan.Refused || r.Outcome == plan.Failed && errors.As(r.Err, &status))
}

// recall returns the result of a write that must not be sent yet.
func (b *Backoff) recall(step plan.Step, now time.Time) (plan.Result, bool) {
	p := b.pauses[keyOf(step)]
	if p == nil || !now.Before(p.until) {
		return plan.Result{}, false
	}
	answer, known := p.rejected[variantOf(step)]
	if !known && p.tries < triesPerPause {
		return plan.Result{}, false
	}
	if !known {
		answer = p.last
	}
	if answer.ref != step.Ref {
		answer.err = fmt.Errorf("it is put off after the reply for %s: %w", answer.ref, answer.err)
	}
	return plan.Result{Step: step, Outcome: answer.outcome, Err: answer.err}, true
}

// execute carries out a plan but for the writes that are paused. It returns every result,
// and those of the steps that it handed to w.
func (b *Backoff) execute(ctx context.Context, p Pass, w plan.Writer, planned plan.Plan) (all, sent []plan.Result) {
	start := p.Now()
	all = p.execute(ctx, plan.WriterFunc(func(ctx context.Context, step plan.Step) plan.Result {
		result, paused := b.recall(step, start)
		if !paused {
			result = w.Write(ctx, step)
		}
		return result
	}), planned)
	sent = all
	if b.paused() {
		sent = b.withoutRecalled(all, start)
	}
	b.forgetSucceeded(all)
	b.remember(sent, start, p.Now())
	return all, sent
}

func (b *Backoff) withoutRecalled(results []plan.Result, at time.Time) (sent []plan.Result) {
	for _, result := range results {
		if _, recalled := b.recall(result.Step, at); !recalled {
			sent = append(sent, result)
		}
	}
	return sent
}

// forgetSucceeded ends the pause of each write that was done, and not also rejected.
func (b *Backoff) forgetSucceeded(results []plan.Result) {
	if !b.paused() {
		return
	}
	rejected := map[writeKey]bool{}
	for _, result := range results {
		if isRejection(result) {
			rejected[keyOf(result.Step)] = true
		}
	}
	for _, result := range results {
		if result.Outcome == plan.Done && !rejected[keyOf(result.Step)] {
			delete(b.pauses, keyOf(result.Step))
		}
		// The planner's own write is no edit, but must not hide one that came before it.
		if before := result.Step.Before; result.Object != nil && before != nil {
			if known, ok := b.specs[before.GetUID()]; ok && known == before.GetGeneration() {
				b.specs[before.GetUID()] = result.Object.GetGeneration()
			}
		}
	}
}

// remember notes the rejections of a plan that was carried out from start to end.
func (b *Backoff) remember(sent []plan.Result, start, end time.Time) {
	var counted map[writeKey]bool
	for _, result := range sent {
		if !isRejection(result) {
			continue
		}
		if b.pauses == nil {
			b.pauses = map[writeKey]*pause{}
		}
		if counted == nil {
			counted = map[writeKey]bool{}
		}
		key := keyOf(result.Step)
		p := b.pauses[key]
		if p == nil || !start.Before(p.until) {
			p = nextPause(p, result, end)
			b.pauses[key] = p
		}
		if !counted[key] {
			counted[key] = true
			p.tries++
		}
		p.last = rejection{result.Step.Ref, result.Outcome, result.Err}
		p.rejected[variantOf(result.Step)] = p.last
	}
	maps.DeleteFunc(b.pauses, func(_ writeKey, p *pause) bool { return start.Sub(p.until) > maxDelay })
}

// nextPause starts the pause that follows previous, which may be nil.
func nextPause(previous *pause, cause plan.Result, now time.Time) *pause {
	next := &pause{rejected: map[variant]rejection{}}
	if previous != nil {
		next.earlier = previous.earlier + 1
	}
	delay := refusedDelay
	if seconds, ok := apierrors.SuggestsClientDelay(cause.Err); ok && seconds > 0 {
		delay = time.Duration(seconds) * time.Second
	} else if cause.Outcome == plan.Failed {
		delay = shortDelay
	}
	for i := 0; i < next.earlier && delay < maxDelay; i++ {
		delay *= 2
	}
	next.until = now.Add(min(delay, maxDelay))
	return next
}

// retryAt returns when a write may be sent again. It is zero if it is not paused.
func (b *Backoff) retryAt(step plan.Step) time.Time {
	if p := b.pauses[keyOf(step)]; p != nil {
		return p.until
	}
	return time.Time{}
}
