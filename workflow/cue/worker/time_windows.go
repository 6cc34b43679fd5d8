package worker

import (
	"syscall"
	"time"
)

// processorTime returns how long all threads of this process have run.
func processorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	// Neither call fails for a process's own handle.
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return durationOf(kernel) + durationOf(user)
}

func durationOf(t syscall.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 + time.Duration(t.LowDateTime)) * 100 * time.Nanosecond
}
