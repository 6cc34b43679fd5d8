// Whatif is a dry run: it loads manifests into a cluster in memory, runs every
// engine until nothing changes, and tells what happened and what is held back.
//
//	whatif -f FILE [--then FILE | --then-delete FILE]... [-o json]
//
// Given nodes to drain, it runs no engine, and tells instead whether they can be
// drained, in how many waves, what blocks and what to change.
//
//	whatif -f FILE (--drain NODE,... | --drain-selector SELECTOR) [-o json]
//
// It exits with 0 at rest, 1 on invalid input, and 2 if the cluster does not come to rest.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

const (
	exitInvalid = 1
	exitNoRest  = 2
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// outcome is what a dry run found.
type outcome struct {
	options options
	cluster *plantest.Cluster
	stages  []stage
	// warnings are about the input files.
	warnings []string
	// secrets holds the values of the Secrets in the input files.
	secrets sets.Set[string]
	// unsettled says why the last stage did not come to rest.
	unsettled error
	// drain is the answer, if the question was about a drain.
	drain *drainAnswer
}

// stage is one change to the cluster, and what the engines made of it.
type stage struct {
	change
	plantest.Report
}

func (o *outcome) last() stage { return o.stages[len(o.stages)-1] }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	fail := func(status int, err error) int {
		fmt.Fprintln(stderr, printableLines("whatif: "+err.Error()))
		return status
	}
	options, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return fail(exitInvalid, err)
	}
	if options.drain.asked() {
		// A snapshot can take gigabytes, which by default would double between collections.
		defer debug.SetGCPercent(debug.SetGCPercent(50))
	}
	var work progress
	stop := work.showOn(stderr)
	result, err := simulate(ctx, options, stdin, &work)
	stop()
	// A misspelt key is often why the input is refused.
	for _, warning := range result.warnings {
		fmt.Fprintln(stderr, "whatif: warning:", printable(warning))
	}
	if err != nil {
		return fail(exitInvalid, secretsOf(result).hideIn(err))
	}

	out := bufio.NewWriter(stdout)
	switch {
	case result.drain != nil && options.json:
		err = encodeJSON(out, result.drain.document())
	case result.drain != nil:
		printer{w: out, secrets: newHider(nil)}.drain(result.drain)
	case options.json:
		err = writeJSON(ctx, out, result)
	default:
		err = writeText(ctx, out, result)
	}
	if err := errors.Join(err, out.Flush()); err != nil {
		return fail(exitInvalid, err)
	}
	if result.unsettled != nil {
		return fail(exitNoRest, secretsOf(result).hideIn(result.unsettled))
	}
	return 0
}

// simulate runs the stages in order. Its error is one of the input, and comes with the outcome so far.
func simulate(ctx context.Context, options options, stdin io.Reader, work *progress) (*outcome, error) {
	result := &outcome{options: options, secrets: sets.New[string](), cluster: plantest.New(plantest.Options{
		Planners:  engines.ForSnapshot(engines.Planners()),
		Kinds:     engines.Kinds(),
		Now:       options.now,
		FailImage: options.failImage,
		Observe:   func(plantest.Record) { work.writes.Add(1) },
	})}
	kinds, err := result.cluster.Kinds(ctx, "")
	if err != nil {
		return result, err
	}
	files := newLoader(kinds, stdin, work)
	for i, change := range options.changes {
		manifests, err := files.load(change)
		result.warnings = files.warnings
		if err != nil {
			return result, err
		}
		for _, m := range manifests {
			result.secrets.Insert(secretValues(m.object)...)
		}
		if err := change.apply(result.cluster, manifests); err != nil {
			return result, err
		}
		if options.drain.asked() {
			continue
		}
		settle := result.cluster.Settle
		if options.once && i == len(options.changes)-1 {
			settle = result.cluster.Preview
		}
		var report plantest.Report
		report, result.unsettled = settle(ctx)
		result.stages = append(result.stages, stage{change, report})
		if result.unsettled != nil {
			break
		}
	}
	if options.drain.asked() {
		result.drain, err = answerDrain(ctx, result.cluster, options, work)
	}
	return result, err
}

// apply makes the change, and names the file of each object that is refused.
func (c change) apply(cluster *plantest.Cluster, manifests []manifest) error {
	objects := make([]plan.Object, len(manifests))
	for i, m := range manifests {
		objects[i] = m.object
	}
	do := map[changeKind]func(...plan.Object) error{load: cluster.Load, then: cluster.Apply, thenDelete: cluster.Delete}[c.kind]
	err := do(objects...)
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) {
		return err
	}
	var errs []error
	for _, err := range joined.Unwrap() {
		if refused := (*plantest.InputError)(nil); errors.As(err, &refused) {
			err = fmt.Errorf("%s: %w", manifests[refused.Index].source, err)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// shown returns the stages to print: under --once, only the last.
func (o *outcome) shown() []stage {
	if o.options.once {
		return o.stages[len(o.stages)-1:]
	}
	return o.stages
}

func (o *outcome) steps() []plantest.Record {
	var steps []plantest.Record
	for _, s := range o.shown() {
		steps = append(steps, s.Steps...)
	}
	return steps
}

// engineWarnings returns the warnings of all stages, each once.
func (o *outcome) engineWarnings() []plantest.Warning {
	var warnings []plantest.Warning
	seen := map[plantest.Warning]bool{}
	for _, s := range o.shown() {
		for _, warning := range s.Warnings {
			if !seen[warning] {
				seen[warning] = true
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
