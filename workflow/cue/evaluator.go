// Package cue evaluates the CUE in definitions and workflows, in the calling process.
// Only it and the packages below it import CUE, so a program that leaves them out does not link it.
//
// One [Evaluator] serves package render, which runs templates with it, the
// workflow engine, which evaluates if and valueFrom with it, and the steps of an
// Application that have a template.
//
// CUE can do no I/O, but neither can it be stopped, and a few lines can take any
// time and memory. Use this package only where you trust every template, property
// and expression. A controller uses package worker, which runs it within limits.
package cue

import (
	"fmt"
	"sync"

	cuelang "cuelang.org/go/cue"
	"k8s.io/utils/lru"
)

// maxPrograms is how many parsed sources an Evaluator keeps.
const maxPrograms = 256

// Evaluator evaluates CUE, and keeps the sources that it used last in parsed form.
// It is safe for concurrent use. Make one with [New].
type Evaluator struct {
	// parsing makes two callers of one new source share a program.
	parsing  sync.Mutex
	programs *lru.Cache
}

// New returns an Evaluator with an empty cache.
func New() *Evaluator { return &Evaluator{programs: lru.New(maxPrograms)} }

// dialect says what a source may import.
type dialect int

const (
	// pure has CUE's standard packages.
	pure dialect = iota
	// stepTemplate has the vela packages too.
	stepTemplate
)

type programKey struct {
	source  string
	dialect dialect
}

// program returns the parsed source.
func (e *Evaluator) program(source string, d dialect) (*program, error) {
	e.parsing.Lock()
	defer e.parsing.Unlock()
	if cached, ok := e.programs.Get(programKey{source, d}); ok {
		return cached.(*program), nil
	}
	p, err := newProgram(source, d)
	if err == nil {
		e.programs.Add(programKey{source, d}, p)
	}
	return p, err
}

// run evaluates the source with the inputs as its free names, and lets read look at
// the result. A value must not outlive read. The error is one line.
func (e *Evaluator) run(source string, d dialect, inputs map[string]any, read func(*program, cuelang.Value) error) error {
	for range maxListRewrites {
		p, err := e.program(source, d)
		if err != nil {
			return err
		}
		rewritten, err := p.run(inputs, read)
		if rewritten == "" {
			return err
		}
		source = rewritten
	}
	return fmt.Errorf("lists are joined or repeated with + or * in %d places or more; use list.Concat and list.Repeat", maxListRewrites)
}
