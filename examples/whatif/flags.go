package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubeplan/kubeplan/examples/samples"
)

// changeKind is the flag that asked for a change.
type changeKind string

const (
	load       changeKind = "f"
	then       changeKind = "then"
	thenDelete changeKind = "then-delete"
)

type change struct {
	kind  changeKind
	paths []string
	// builtIn is set if the paths are those of a sample.
	builtIn bool
}

type options struct {
	// changes starts with the one load.
	changes                   []change
	now                       time.Time
	failImage                 string
	json, diff, once, explain bool
	drain                     drainQuestion
}

func parseFlags(args []string, usage io.Writer) (options, error) {
	o := options{changes: []change{{kind: load}}, now: time.Now().UTC().Truncate(time.Second)}
	flags := flag.NewFlagSet("whatif", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	later := func(kind changeKind) func(string) error {
		return func(path string) error {
			o.changes = append(o.changes, change{kind: kind, paths: []string{path}})
			return nil
		}
	}
	flags.Func(string(load), "load the YAML or JSON at this `path`: a file, a folder, or - for standard input (repeatable)", func(path string) error {
		o.changes[0].paths = append(o.changes[0].paths, path)
		return nil
	})
	flags.Func(string(then), "once at rest, create or merge-patch the objects at this `path`, and run again (repeatable)", later(then))
	flags.Func(string(thenDelete), "once at rest, delete the objects at this `path`, and run again (repeatable)", later(thenDelete))
	var sample string
	flags.StringVar(&sample, "sample", "", "in place of -f, run the built-in sample of this `name`: "+strings.Join(sampleNames(), ", "))
	flags.Func("now", "start the clock at this `time`, such as 2026-01-01T00:00:00Z (default: the present)", func(text string) (err error) {
		o.now, err = time.Parse(time.RFC3339, text)
		if err != nil {
			return errors.New("write it as in 2026-01-01T00:00:00Z")
		}
		return nil
	})
	flags.Func("o", "print in this `format`: text (the default) or json", func(format string) error {
		o.json = format == "json"
		if !o.json && format != "text" {
			return errors.New("it must be text or json")
		}
		return nil
	})
	flags.StringVar(&o.failImage, "fail-image", "", "a pod or workload with this `text` in an image never turns ready")
	flags.BoolVar(&o.diff, "diff", false, "show the fields that each write changes")
	flags.BoolVar(&o.explain, "explain", false, "say why each placement is as it is")
	flags.BoolVar(&o.once, "once", false, "print only the first plan after the last change, and carry none of it out")
	o.drain.addFlags(flags)

	err := flags.Parse(args)
	if err == nil && sample != "" {
		err = o.useSample(sample)
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(usage, "Usage: whatif -f PATH [--then PATH | --then-delete PATH]... [flags]")
		fmt.Fprintln(usage, "       whatif -f PATH (--drain NODE,... | --drain-selector SELECTOR) [flags]")
		flags.SetOutput(usage)
		flags.PrintDefaults()
	case err != nil:
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q: put -f before each path", flags.Arg(0))
	case len(o.changes[0].paths) == 0:
		err = errors.New("nothing to load: give -f PATH, or -h for help")
	case o.explain && o.json:
		err = errors.New("--explain is for the text output; leave out -o json")
	default:
		err = o.drain.check(o)
	}
	return o, err
}

func sampleNames() []string {
	starts, _ := fs.Glob(samples.Files, "*/start.yaml") // The pattern is well formed.
	for i, start := range starts {
		starts[i] = path.Dir(start)
	}
	return starts
}

// useSample puts a sample's changes ahead of any that flags asked for.
func (o *options) useSample(name string) error {
	if !slices.Contains(sampleNames(), name) {
		return fmt.Errorf("--sample: there is no sample %q; choose from %s", name, strings.Join(sampleNames(), ", "))
	}
	if len(o.changes[0].paths) > 0 {
		return errors.New("give either --sample or -f")
	}
	changes := []change{{kind: load, paths: []string{name + "/start.yaml"}, builtIn: true}}
	later, _ := fs.Glob(samples.Files, name+"/then-*.yaml")
	for _, file := range later {
		changes = append(changes, change{kind: then, paths: []string{file}, builtIn: true})
	}
	o.changes = append(changes, o.changes[1:]...)
	return nil
}
