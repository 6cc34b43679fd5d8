package driver

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

// sharedLists lets passes that want the same fresh list at once share a request. Each of a
// rollout's pods confirms the same rules, which the server would have to read once for each.
//
// A list serves only those who asked before it was sent, so it is as fresh as their own would be.
type sharedLists struct {
	mu    sync.Mutex
	byKey map[listKey]*sharedList
}

// listKey holds all that the server is told of a query.
type listKey struct {
	gvk                           schema.GroupVersionKind
	goType                        reflect.Type
	namespace, name, labels, node string
}

type sharedList struct {
	// askers counts who is waiting or listing, and sent the requests. The mutex guards both.
	askers, sent int
	// turn is held by the one who lists, and guards the rest.
	turn chan struct{}
	// answered is the number of the request that gave objects.
	answered int
	objects  []plan.Object
}

func listKeyOf(q plan.Query, item plan.Object) listKey {
	key := listKey{gvk: q.GVK, goType: reflect.TypeOf(item), namespace: q.Namespace, name: q.Name, node: q.Node}
	if q.Labels != nil {
		key.labels = q.Labels.String()
	}
	return key
}

// get returns what list does, or what it did for another after this call began. An error is not shared.
func (s *sharedLists) get(ctx context.Context, key listKey, list func() ([]plan.Object, error)) ([]plan.Object, error) {
	shared, sentBefore := s.join(key)
	defer s.leave(key, shared)
	select {
	case shared.turn <- struct{}{}:
		defer func() { <-shared.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if shared.answered <= sentBefore {
		number := s.nextRequest(shared)
		objects, err := list()
		if err != nil {
			return nil, err
		}
		shared.answered, shared.objects = number, objects
	}
	return slices.Clone(shared.objects), nil
}

func (s *sharedLists) join(key listKey) (shared *sharedList, sentBefore int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = map[listKey]*sharedList{}
	}
	if s.byKey[key] == nil {
		s.byKey[key] = &sharedList{turn: make(chan struct{}, 1)}
	}
	shared = s.byKey[key]
	shared.askers++
	return shared, shared.sent
}

func (s *sharedLists) nextRequest(shared *sharedList) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared.sent++
	return shared.sent
}

func (s *sharedLists) leave(key listKey, shared *sharedList) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared.askers--
	if shared.askers == 0 {
		delete(s.byKey, key)
	}
}
