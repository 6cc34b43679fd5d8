package main

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const progressInterval = time.Second

// progress is how far a run has come.
type progress struct {
	objects, writes atomic.Int64
	// draining is the number of nodes, once their drain is being played.
	draining atomic.Int64
}

func (p *progress) String() string {
	if nodes := p.draining.Load(); nodes > 0 {
		return "planning the drain of " + counted(int(nodes), "node")
	}
	if writes := p.writes.Load(); writes > 0 {
		return fmt.Sprintf("running: %s so far", counted(int(writes), "write"))
	}
	return fmt.Sprintf("working: %s read", counted(int(p.objects.Load()), "object"))
}

// showOn keeps one line up to date while work takes long, if w is a terminal. Call
// stop to wipe it.
func (p *progress) showOn(w io.Writer) (stop func()) {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func() {}
	}
	ticker := time.NewTicker(progressInterval)
	stopShowing := p.show(w, ticker.C)
	return func() {
		ticker.Stop()
		stopShowing()
	}
}

func (p *progress) show(w io.Writer, ticks <-chan time.Time) (stop func()) {
	const wipe = "\r\x1b[K"
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for last := ""; ; last = wipe {
			select {
			case <-ticks:
				fmt.Fprint(w, wipe, p)
			case <-quit:
				fmt.Fprint(w, last)
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}
