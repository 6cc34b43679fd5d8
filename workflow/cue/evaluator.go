// Package cue evaluates the CUE in definitions and workflows, in the calling process.
// Only it and the packages below it import CUE, so a program that leaves them out does not link it.
//
// One [Evaluator] serves package render, which runs templates with it, and the
// workflow engine, which evaluates if and valueFrom with it.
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

// program returns the parsed source.
func (e *Evaluator) program(source string) (*program, error) {
	e.parsing.Lock()
	defer e.parsing.Unlock()
	if cached, ok := e.programs.Get(source); ok {
		return cached.(*program), nil
	}
	p, err := newProgram(source)
	if err == nil {
		e.programs.Add(source, p)
	}
	return p, err
}

// run evaluates the source with the inputs as its free names, and lets read look at
// the result. A value must not outlive read. The error is one line.
func (e *Evaluator) run(source string, inputs map[string]any, read func(*program, cuelang.Value) error) error {
	for range maxListRewrites {
		p, err := e.program(source)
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
