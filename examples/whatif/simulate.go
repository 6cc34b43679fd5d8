package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// simulation is what a dry run works with.
type simulation struct {
	options  options
	planners []plan.Planner
	files    *loader
	work     *progress
	// input returns the objects of a change.
	input func(i int) ([]manifest, error)
	// live is set under --cluster, and gives the objects of the first change.
	live *liveCluster
}

// simulate runs the stages in order. Its error is one of the input, and comes with the outcome so far.
func simulate(ctx context.Context, options options, stdin io.Reader, work *progress) (*outcome, error) {
	s := simulation{options: options, planners: engines.ForSnapshot(engines.Planners()), work: work}
	kinds, err := plantest.New(plantest.Options{Planners: s.planners, Kinds: engines.Kinds()}).Kinds(ctx, "")
	if err != nil {
		return &outcome{}, err
	}
	s.files = newLoader(kinds, stdin, work)
	s.files.namespace = options.cluster.namespace
	s.files.onlyTyped = options.drain.asked() && !options.applies()
	if options.cluster.asked {
		return simulateLive(ctx, s)
	}
	s.input = func(i int) ([]manifest, error) { return s.files.load(options.changes[i]) }
	return s.run(ctx)
}

func (s simulation) run(ctx context.Context) (result *outcome, err error) {
	result = &outcome{options: s.options, members: sets.New[string]()}
	result.cluster = plantest.New(plantest.Options{
		Planners:  s.planners,
		Kinds:     slices.Concat(s.files.served, engines.Kinds()),
		Now:       s.options.now,
		FailImage: s.options.failImage,
		// A question about a drain runs nothing.
		NoBuiltInStandIns: s.options.drain.asked(),
		// Only a list of the writes shows their objects.
		OmitObjects: !s.options.writes && !s.options.diff,
		Observe: func(record plantest.Record) {
			s.work.writes.Add(1)
			result.observe(ctx, record)
		},
	})
	defer func() { result.warnings = slices.Concat(s.files.warnings, result.warnings) }()
	applier := newApplier(result.cluster, func(text string) { result.warnings = append(result.warnings, text) })
	for i, change := range s.options.changes {
		last := i == len(s.options.changes)-1
		summarised := last && !s.options.drain.asked() && !s.options.once
		if summarised && i > 0 {
			result.beginLastChange(ctx)
		}
		if err := s.change(ctx, i, result, applier); err != nil {
			return result, err
		}
		if s.options.drain.asked() {
			continue
		}
		if summarised && i == 0 {
			result.beginLastChange(ctx)
		} else if summarised {
			result.service.observeAll(ctx, result.cluster)
		}
		settle := result.cluster.Settle
		if s.options.once && last {
			settle = result.cluster.Preview
		}
		var report plantest.Report
		report, result.unsettled = settle(ctx)
		if s.live != nil {
			report.Waiting = append(s.live.waits(), report.Waiting...)
		}
		result.stages = append(result.stages, stage{change, report})
		if result.unsettled != nil {
			break
		}
	}
	if s.options.drain.asked() {
		if s.live != nil {
			err = s.live.checkForDrain()
		}
		if err == nil {
			result.drain, err = answerDrain(ctx, result.cluster, s.options, s.work)
		}
	}
	return result, err
}

// change makes one of the changes that the flags ask for.
func (s simulation) change(ctx context.Context, i int, result *outcome, applier *applier) error {
	if i == 0 && s.live != nil {
		return s.live.loadInto(result.cluster)
	}
	manifests, err := s.input(i)
	if err != nil {
		return err
	}
	for _, m := range manifests {
		result.secrets.note(m.object)
	}
	switch s.options.changes[i].kind {
	case load:
		if s.options.applies() {
			applier.loaded(manifests)
		}
		return inFiles(manifests, result.cluster.LoadShared)
	case thenApply:
		return applier.apply(ctx, manifests, s.options.prune)
	case thenDelete:
		return inFiles(manifests, result.cluster.Delete)
	default:
		return inFiles(manifests, result.cluster.Apply)
	}
}

// inFiles makes a change, and names the file of each object that is refused.
func inFiles(manifests []manifest, change func(...plan.Object) error) error {
	objects := make([]plan.Object, len(manifests))
	for i, m := range manifests {
		objects[i] = m.object
	}
	err := change(objects...)
	var errs []error
	for _, refusal := range refusalsIn(err) {
		errs = append(errs, fmt.Errorf("%s: %w", manifests[refusal.Index].source, refusal))
	}
	if len(errs) == 0 {
		return err
	}
	return errors.Join(errs...)
}

func refusalsIn(err error) (refusals []*plantest.InputError) {
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) {
		return nil
	}
	for _, err := range joined.Unwrap() {
		if refusal := (*plantest.InputError)(nil); errors.As(err, &refusal) {
			refusals = append(refusals, refusal)
		}
	}
	return refusals
}
