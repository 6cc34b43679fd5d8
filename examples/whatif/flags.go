package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/examples/samples"
)

// changeKind is the flag that asked for a change.
type changeKind string

const (
	load       changeKind = "f"
	then       changeKind = "then"
	thenApply  changeKind = "then-apply"
	thenDelete changeKind = "then-delete"
)

type format string

const (
	formatText     format = "text"
	formatJSON     format = "json"
	formatMarkdown format = "markdown"
)

type change struct {
	kind  changeKind
	paths []string
	// builtIn is set if the paths are those of a sample.
	builtIn bool
}

func (c change) title() string {
	verb := map[changeKind]string{load: "Load", then: "Patch", thenApply: "Apply", thenDelete: "Delete"}[c.kind]
	return verb + " " + strings.Join(c.paths, ", ")
}

type options struct {
	// changes starts with the one load.
	changes                                     []change
	now                                         time.Time
	failImage                                   string
	format                                      format
	writes, diff, once, explain, prune, version bool
	cluster                                     clusterOptions
	drain                                       drainQuestion
	failOn                                      failures
}

func (o *options) applies() bool {
	return slices.ContainsFunc(o.changes, func(c change) bool { return c.kind == thenApply })
}

func parseFlags(args []string, usage io.Writer) (options, error) {
	o := options{changes: []change{{kind: load}}, format: formatText, now: time.Now().UTC().Truncate(time.Second)}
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
	flags.Func(string(thenApply), "once at rest, apply the objects at this `path` as kubectl apply would, and run again (repeatable)", later(thenApply))
	flags.BoolVar(&o.prune, "prune", false, "with --then-apply, delete the objects that the files before it had and it lacks")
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
	flags.Func("o", "print in this `format`: text (the default), markdown or json", func(name string) error {
		o.format = format(name)
		if !slices.Contains([]format{formatText, formatJSON, formatMarkdown}, o.format) {
			return errors.New("it must be text, markdown or json")
		}
		return nil
	})
	flags.Func("fail-on", "exit with 3 on any of these `findings`, comma-separated: "+failureNames, o.failOn.add)
	flags.BoolVar(&o.writes, "writes", false, "list every write of every change")
	flags.StringVar(&o.failImage, "fail-image", "", "a pod or workload with this `text` in an image never turns ready")
	flags.BoolVar(&o.diff, "diff", false, "show the fields that the last change ends up changing; with --writes, those of each write")
	flags.BoolVar(&o.explain, "explain", false, "say why each placement is as it is")
	flags.BoolVar(&o.once, "once", false, "print only the first plan after the last change, and carry none of it out")
	flags.BoolVar(&o.version, "version", false, "print the version, and exit")
	o.drain.addFlags(flags)
	o.cluster.addFlags(flags)

	err := flags.Parse(args)
	if err == nil && sample != "" {
		err = o.useSample(sample)
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(usage, "Usage: whatif (-f PATH | --cluster) [--then-apply PATH | --then PATH | --then-delete PATH]... [flags]")
		fmt.Fprintln(usage, "       whatif (-f PATH | --cluster) (--drain NODE,... | --drain-selector SELECTOR) [flags]")
		flags.SetOutput(usage)
		flags.PrintDefaults()
	case err != nil, o.version:
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q: put -f before each path", flags.Arg(0))
	default:
		err = o.check()
	}
	return o, err
}

// check refuses flags that do not go together.
func (o *options) check() error {
	switch loads := len(o.changes[0].paths) > 0; {
	case !loads && !o.cluster.asked:
		return errors.New("nothing to load: give -f PATH or --cluster, or -h for help")
	case loads && o.cluster.asked:
		return errors.New("give either --cluster or -f; to try files on a cluster, use --then-apply PATH")
	case !o.cluster.asked && o.cluster.kubeconfig+o.cluster.context != "":
		return errors.New("--kubeconfig and --context need --cluster")
	case o.cluster.namespace != "" && len(validation.IsDNS1123Label(o.cluster.namespace)) > 0:
		return fmt.Errorf("-n: %q is no namespace's name: use lower-case letters, digits and -", o.cluster.namespace)
	case o.prune && !o.applies():
		return errors.New("--prune needs --then-apply")
	case o.explain && o.format != formatText:
		return fmt.Errorf("--explain is for the text output; leave out -o %s", o.format)
	case o.format == formatMarkdown && (o.writes || o.once):
		return errors.New("-o markdown prints only the summary; leave out --writes and --once")
	case o.writes && o.drain.asked():
		return errors.New("a question about a drain runs no engine: leave out --writes")
	}
	return cmp.Or(o.drain.check(*o), o.failOn.check(*o))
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
