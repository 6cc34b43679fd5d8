package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

var errPlanTimeout = errors.New("the plan was not made in time")

// timeLimited gives up on a plan that takes too long, so that it holds no worker. Go cannot
// stop a planner that ignores its context, so such a one is left running.
type timeLimited struct {
	plan.Planner
	limit  time.Duration
	memory *memory
}

// overduePlan is a plan that was given up.
type overduePlan struct {
	ended chan struct{}
	// specs is what the request's objects were at. It is read only for a second try.
	specs pass.Generations
}

func (p timeLimited) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	timeout := fmt.Errorf("%w: the limit is %s", errPlanTimeout, p.limit)
	attempt := &overduePlan{ended: make(chan struct{})}
	if last := p.memory.overdue; last != nil {
		attempt.specs = pass.GenerationsOf(ctx, r, p.Info(), req.Ref)
		// Each further try on the same input would tie up one more processor for good.
		if last.running() && len(attempt.specs) > 0 && !attempt.specs.EditedSince(last.specs) {
			return plan.Plan{}, timeout
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.limit, timeout)
	defer cancel()
	var planned plan.Plan
	var err error
	go func() {
		defer close(attempt.ended)
		planned, err = pass.Plan(ctx, p.Planner, r, req)
	}()
	select {
	case <-attempt.ended:
		p.memory.overdue = nil
		return planned, err
	case <-ctx.Done():
		p.memory.overdue = attempt
		return plan.Plan{}, context.Cause(ctx)
	}
}

func (o *overduePlan) running() bool {
	select {
	case <-o.ended:
		return false
	default:
		return true
	}
}
