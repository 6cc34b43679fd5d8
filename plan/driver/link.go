package driver

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Together these bound how long a member that falls silent can hold workers.
const (
	probeInterval = 3 * time.Second
	probeTimeout  = 5 * time.Second
)

// link is whether a member answers. Without it, each request for a silent member
// would hold a worker for the whole timeout, and its cache would pass for current.
type link struct {
	probing atomic.Bool

	mu sync.Mutex
	// up ends, with the probe's error as its cause, when the member is found down.
	up   context.Context
	drop context.CancelCauseFunc
}

func newLink() *link {
	l := &link{}
	l.up, l.drop = context.WithCancelCause(context.Background())
	return l
}

func (l *link) state() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.up
}

// report takes a probe's result, and says whether the member went down or came back.
func (l *link) report(err error) (changed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wasUp := l.up.Err() == nil
	if err != nil {
		l.drop(err)
	} else if !wasUp {
		l.up, l.drop = context.WithCancelCause(context.Background())
	}
	return wasUp != (err == nil)
}

// keepProbing asks each member that has been used for its version, until ctx ends,
// and calls changed when one goes down, comes back or is no longer offered.
func (c *Connection) keepProbing(ctx context.Context, changed func(member string)) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		c.mu.Lock()
		members := maps.Clone(c.members)
		c.mu.Unlock()
		for name, t := range members {
			if !t.link.probing.CompareAndSwap(false, true) {
				continue
			}
			go func() {
				defer t.link.probing.Store(false)
				if err := c.probe(ctx, name); ctx.Err() == nil && t.link.report(err) {
					changed(name)
				}
			}()
		}
	}, probeInterval)
}

func (c *Connection) probe(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	t, err := c.member(ctx, name)
	if err != nil {
		return err
	}
	if err := t.catalog.discovery.RESTClient().Get().AbsPath("/version").Do(ctx).Error(); err != nil {
		return fmt.Errorf("member cluster %q does not answer: %w", name, err)
	}
	return nil
}
