//go:build !linux || race

package worker

import "os"

func executable() (string, error) { return os.Executable() }

// capMemory leaves the limit to the watcher. Only Linux caps an address space, and
// the race detector needs several times the heap's.
func capMemory(int64) error { return nil }
