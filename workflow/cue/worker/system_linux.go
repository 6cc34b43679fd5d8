//go:build !race

package worker

import (
	"fmt"
	"os"
	"syscall"
)

// executable names the running program even after its file is replaced or deleted.
func executable() (string, error) { return "/proc/self/exe", nil }

// capMemory has the kernel refuse what the watcher would see too late, such as one huge allocation.
func capMemory(bytes int64) error {
	// If the machine runs out first, the kernel is to kill the worker and not its parent.
	// A sandbox may forbid this, and the limits hold without it.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)

	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil {
		return err
	}
	// Go reserves its heap 64 MiB at a time, and each new thread reserves a stack.
	const reserved = 192 << 20
	limit.Cur = min(limit.Cur, pages*uint64(os.Getpagesize())+uint64(bytes)+reserved)
	return syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
}
