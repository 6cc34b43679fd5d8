package worker

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/kubeplan/kubeplan/workflow/render"
)

// pool gives each evaluation a process to itself.
type pool struct {
	limits limits
	// timeout ends the wait for a worker that gets no processor, or is stopped.
	timeout time.Duration
	// busy has an item for each evaluation under way.
	busy chan struct{}
	// open is held for reading by each evaluation, so that close can wait for them.
	open sync.RWMutex

	mu   sync.Mutex
	idle []*process
}

func newPool(size int, l limits) *pool {
	return &pool{limits: l, timeout: time.Minute + 2*l.Time, busy: make(chan struct{}, size)}
}

// exchange has a worker answer a request. Its error wraps one of render's two.
func (p *pool) exchange(message []byte) (response, error) {
	p.open.RLock()
	defer p.open.RUnlock()
	p.busy <- struct{}{}
	defer func() { <-p.busy }()

	result, err := p.try(p.takeIdle(), message)
	if errors.Is(err, errEnded) {
		// Something else ended it, perhaps while it was idle.
		result, err = p.try(nil, message)
	}
	if err != nil && !errors.Is(err, render.ErrLimitExceeded) {
		return response{}, fmt.Errorf("%w: %w", render.ErrUnavailable, err)
	}
	return result, err
}

// try uses the given worker, or a new one in place of nil.
func (p *pool) try(worker *process, message []byte) (response, error) {
	if worker == nil {
		started, err := start(p.limits)
		if err != nil {
			return response{}, fmt.Errorf("start a worker process: %w", err)
		}
		worker = started
	}
	result, err := worker.exchange(message, p.timeout)
	if err != nil {
		return response{}, err
	}
	if result.Full {
		worker.end()
		return result, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, worker)
	return result, nil
}

// takeIdle returns the worker used last, which is the likeliest to have parsed the source, or nil.
func (p *pool) takeIdle() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	last := len(p.idle) - 1
	worker := p.idle[last]
	p.idle = p.idle[:last]
	return worker
}

func (p *pool) close() {
	p.open.Lock()
	defer p.open.Unlock()
	for _, worker := range p.idle {
		worker.end()
	}
	p.idle = nil
}
