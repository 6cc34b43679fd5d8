package worker

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// A worker's exit status tells which limit it went past. No signal gives one of these.
const (
	exitTime = 70 + iota
	exitMemory
	exitResult
)

const (
	// maxResult bounds what one evaluation can make its parent hold, in encoded bytes.
	maxResult = 16 << 20
	// watchInterval is how often a worker looks at what it has used.
	watchInterval = 5 * time.Millisecond
)

// limits are those that a worker holds itself to.
type limits struct {
	Time   time.Duration
	Memory int64
}

// confine sets up the process for a life within the limit of memory.
func (l limits) confine() error {
	// Garbage is collected before it can count against a template.
	debug.SetMemoryLimit(l.Memory / 8 * 7)
	debug.SetTraceback("none")
	return capMemory(l.Memory)
}

// watch ends the process if it goes past a limit before stop is called.
func (l limits) watch() (stop func()) {
	started := processorTime()
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if memoryInUse() > l.Memory {
				os.Exit(exitMemory)
			}
			if processorTime()-started > l.Time {
				os.Exit(exitTime)
			}
		}
	}()
	// The send waits for the watcher, so that the next evaluation is never blamed for this one.
	return func() { done <- struct{}{} }
}

// full reports whether earlier evaluations have left too much behind: garbage, parsed
// sources, and every field name, which CUE keeps for good.
func (l limits) full() bool { return memoryInUse() > l.Memory/4 }

// memoryInUse returns the bytes that the Go runtime holds of the system's.
func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
