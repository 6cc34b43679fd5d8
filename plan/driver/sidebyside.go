package driver

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"k8s.io/client-go/util/workqueue"
)

// sideBySide calls do with every number below n, up to limit at a time. A panic is raised
// again on the caller's goroutine, where a controller recovers from it.
func sideBySide(limit, n int, do func(int)) {
	var panicked atomic.Value
	// Every call is made, so that each step and probe has a result: if only its context's error.
	workqueue.ParallelizeUntil(context.Background(), limit, n, func(i int) {
		defer func() {
			if value := recover(); value != nil {
				panicked.Store(fmt.Sprintf("%v\n\n%s", value, debug.Stack()))
			}
		}()
		do(i)
	})
	if value := panicked.Load(); value != nil {
		panic(value)
	}
}
