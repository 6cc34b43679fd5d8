// Package cue evaluates the CUE in definitions and workflows. It is the only package
// of this module that imports CUE, so a program that leaves it out does not link it.
//
// One [Evaluator] serves package render, which runs templates with it, and the
// workflow engine, which evaluates if and valueFrom with it.
//
// Neither kind of CUE can do I/O. A template comes from whoever may write
// definitions, and may use the whole language. An expression comes from whoever may
// write an Application, so its cost is bounded before it runs.
package cue

import (
	"fmt"
	"sync"

	cuelang "cuelang.org/go/cue"
	"k8s.io/utils/lru"
)

const (
	// maxPrograms is how many parsed sources an Evaluator keeps.
	maxPrograms = 256
	// maxSource is the longest template or file of variables, in bytes.
	maxSource = 128 << 10
	// maxDepth is how deep syntax and values may nest.
	maxDepth = 200
)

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
