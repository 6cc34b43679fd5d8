package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// failure is a finding that --fail-on turns into an exit status.
type failure string

const (
	failHeld      failure = "held"
	failUnhealthy failure = "unhealthy"
	failDataLoss  failure = "data-loss"
	failOutage    failure = "outage"
	failDrain     failure = "drain"
)

const failureNames = "held, unhealthy, data-loss, outage or drain"

type failures []failure

func (f *failures) add(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		asked := failure(strings.TrimSpace(name))
		if !slices.Contains(failures{failHeld, failUnhealthy, failDataLoss, failOutage, failDrain}, asked) {
			return errors.New("each must be " + failureNames)
		}
		*f = append(*f, asked)
	}
	return nil
}

// check refuses a list that could never fail.
func (f failures) check(o options) error {
	switch {
	case len(f) > 0 && o.drain.asked() && !slices.Contains(f, failDrain):
		return errors.New("a question about a drain runs no engine: give --fail-on drain")
	case o.once && slices.ContainsFunc(f, func(asked failure) bool { return asked != failHeld && asked != failDrain }):
		return errors.New("--once carries nothing out, so it can fail only on held and drain")
	}
	return nil
}

// foundIn returns those of the failures that the dry run met.
func (f failures) foundIn(ctx context.Context, result *outcome) (found []string) {
	if len(f) == 0 {
		return nil
	}
	met := map[failure]bool{}
	if result.drain != nil {
		met[failDrain] = !result.drain.Drainable()
	} else {
		s, waiting := result.summary(ctx), result.last().Waiting
		met = map[failure]bool{
			failHeld: len(waiting) > 0, failUnhealthy: len(s.unhealthy) > 0, failDataLoss: len(s.effect.deletedData) > 0, failOutage: s.outage,
			failDrain: slices.ContainsFunc(waiting, func(w plantest.Wait) bool {
				return w.Reason == nodeops.ReasonDrainBlocked || w.Reason == nodeops.ReasonDraining && !result.options.once
			}),
		}
	}
	for _, asked := range f {
		if met[asked] && !slices.Contains(found, string(asked)) {
			found = append(found, string(asked))
		}
	}
	return found
}
