package driver

import (
	"sync"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

type requestKey struct {
	planner string
	ref     plan.Ref
}

// memory is what a request keeps from one pass to the next. Losing it costs only an early retry.
type memory struct {
	backoff pass.Backoff
	// overdue is the last plan, if that ran out of time.
	overdue *overduePlan
}

// memories holds the memory of each request that has one.
type memories struct{ byRequest sync.Map }

// runMemories serves [Run], whose caller has nowhere to keep them.
var runMemories memories

func (m *memories) take(key requestKey) *memory {
	if kept, ok := m.byRequest.LoadAndDelete(key); ok {
		return kept.(*memory)
	}
	return &memory{}
}

func (m *memories) put(key requestKey, kept *memory) {
	if !kept.backoff.Empty() || kept.overdue != nil {
		m.byRequest.Store(key, kept)
	}
}
