// Api holds a module's exported API against a baseline, with apidiff.
//
//	api [-write [-force]] MODULE_DIR BASELINE
//
// It fails on any difference, so that an addition is recorded, and from then on
// protected. With -write it records additions, but refuses an incompatible change
// unless forced.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

var (
	errIncompatible = errors.New("these changes would break programs written against the baseline")
	errBehind       = errors.New("the baseline lacks these additions; run make api-baseline and commit the result")
)

type options struct {
	dir, baseline string
	write, force  bool
}

func main() {
	var o options
	flag.BoolVar(&o.write, "write", false, "record the present API as the baseline")
	flag.BoolVar(&o.force, "force", false, "with -write, accept incompatible changes")
	flag.Parse()
	o.dir, o.baseline = flag.Arg(0), flag.Arg(1)
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: api [-write [-force]] MODULE_DIR BASELINE")
		os.Exit(2)
	}
	if err := run(o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "api:", err)
		os.Exit(1)
	}
}

func run(o options, out io.Writer) error {
	present, err := load(o.dir)
	if err != nil {
		return err
	}
	forced := o.write && o.force
	recorded, err := readBaseline(o.baseline)
	if err != nil && (!forced || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	var added, broken []string
	for _, change := range apidiff.ModuleChanges(&apidiff.Module{Path: present.Path, Packages: recorded}, present).Changes {
		if change.Compatible {
			added = append(added, change.Message)
		} else {
			broken = append(broken, change.Message)
		}
	}
	switch {
	case len(broken) > 0 && !forced:
		return fmt.Errorf("%w:%s", errIncompatible, listed(broken))
	case len(added)+len(broken) == 0:
		return nil
	case !o.write:
		return fmt.Errorf("%w:%s", errBehind, listed(added))
	}
	if err := writeBaseline(o.baseline, present.Packages); err != nil {
		return err
	}
	// The baseline is binary, so this list is what a commit's message can show.
	_, err = fmt.Fprintf(out, "recorded:%s\n", listed(slices.Concat(added, broken)))
	return err
}

func listed(lines []string) string {
	return "\n  " + strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n  ")
}
