// Whatif is a dry run: it loads manifests, or what it reads from a cluster, into a cluster
// in memory, runs every engine until nothing changes, and tells the net effect of the last
// change, and what is held back.
//
//	whatif (-f PATH | --cluster) [--then-apply PATH | --then PATH | --then-delete PATH]... [-o json|markdown]
//
// Given nodes to drain, it runs no engine, and tells instead whether they can be
// drained, in how many waves, what blocks and what to change.
//
//	whatif (-f PATH | --cluster) (--drain NODE,... | --drain-selector SELECTOR)
//
// It exits with 0 at rest, 1 on invalid input, 2 if the cluster does not come to rest,
// and 3 on a finding that --fail-on names. Installed as kubectl-whatif, it is a kubectl plug-in.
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
	"strings"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
)

const (
	exitInvalid = 1
	exitNoRest  = 2
	exitFound   = 3
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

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
	if options.version {
		fmt.Fprintln(stdout, engines.Version())
		return 0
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
	case options.format == formatMarkdown:
		err = writeMarkdown(ctx, out, result)
	case result.drain != nil && options.format == formatJSON:
		err = encodeJSON(out, result.drain.document())
	case result.drain != nil:
		printer{w: out, secrets: newHider(nil)}.drain(result.drain)
	case options.format == formatJSON:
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
	if found := options.failOn.foundIn(ctx, result); len(found) > 0 {
		return fail(exitFound, errors.New("--fail-on found: "+strings.Join(found, ", ")))
	}
	return 0
}
