package driver

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
)

const (
	defaultTimeout     = 30 * time.Second
	defaultPlanTimeout = 2 * time.Minute
	defaultStepsAtOnce = 16
)

// Connection is a [plan.Reader], [plan.Asker] and [plan.Writer] for a cluster and its members.
// It is safe for concurrent use.
type Connection struct {
	options Options
	own     *target
	// planned lists the kinds whose unknown fields are reported.
	planned []plan.KindInfo

	mu      sync.Mutex
	members map[string]*target
}

// target is one cluster.
type target struct {
	client client.Client
	// fresh and cache may be nil; the client then serves in their place.
	fresh   client.Reader
	cache   cache.Cache
	catalog *catalog
	// indexed holds the informerKeys whose informers have the owner and node indexes.
	indexed sync.Map
	// decoded maps a decodedKey to the latest version of a cached object. Only watches
	// write to it, so that a deleted object leaves nothing behind.
	decoded sync.Map
	lists   sharedLists
	// link is nil for the caller's own cluster.
	link *link
}

// Connect returns a Connection that reads and writes through c.
func Connect(c client.Client, options Options) *Connection {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.PlanTimeout = cmp.Or(options.PlanTimeout, defaultPlanTimeout)
	options.StepsAtOnce = max(cmp.Or(options.StepsAtOnce, defaultStepsAtOnce), 1)
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Connection{
		options: options,
		own:     &target{client: c, fresh: options.Fresh, catalog: newCatalog(options.Discovery)},
		members: map[string]*target{},
	}
}

// target fails at once for a member that is known to be down.
func (c *Connection) target(ctx context.Context, name string) (*target, error) {
	if name == "" {
		return c.own, nil
	}
	t, err := c.member(ctx, name)
	if err != nil {
		return nil, err
	}
	return t, context.Cause(t.link.state())
}

// access runs do within the time limit. For a member it also returns as soon as
// that is found to be down, even from discovery, which takes no context.
func access[T any](ctx context.Context, c *Connection, cluster string, do func(context.Context, *target) (T, error)) (none T, _ error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	t, err := c.target(ctx, cluster)
	if err != nil {
		return none, err
	}
	if t.link == nil {
		return do(ctx, t)
	}
	var result T
	up, done := t.link.state(), make(chan error, 1)
	go func() {
		var err error
		result, err = do(ctx, t)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-up.Done():
		return none, context.Cause(up)
	case <-ctx.Done():
		return none, fmt.Errorf("member cluster %q: %w", cluster, ctx.Err())
	}
}

func (c *Connection) member(ctx context.Context, name string) (*target, error) {
	if c.options.Members == nil {
		return nil, fmt.Errorf("member cluster %q: driver.Options.Members is not set", name)
	}
	member, err := c.options.Members(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("member cluster %q: %w", name, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.members[name]; known != nil && known.cache == member.GetCache() {
		return known, nil
	}
	kinds, err := discoveryOf(member)
	if err != nil {
		return nil, fmt.Errorf("member cluster %q: %w", name, err)
	}
	c.members[name] = &target{
		client: member.GetClient(), fresh: member.GetAPIReader(), cache: member.GetCache(),
		catalog: newCatalog(kinds), link: newLink(),
	}
	return c.members[name], nil
}

func discoveryOf(c cluster.Cluster) (discovery.DiscoveryInterface, error) {
	return discovery.NewDiscoveryClientForConfigAndClient(c.GetConfig(), c.GetHTTPClient())
}

// empty returns the object to fetch a kind into: of like's Go type if that is Kubernetes'
// own and the client's scheme knows it as that kind, and otherwise unstructured.
func (t *target) empty(gvk schema.GroupVersionKind, like plan.Object) client.Object {
	if like != nil && patch.BuiltIn(like) {
		if obj, err := t.client.Scheme().New(gvk); err == nil && reflect.TypeOf(obj) == reflect.TypeOf(like) {
			obj.GetObjectKind().SetGroupVersionKind(gvk)
			return obj.(client.Object)
		}
	}
	tree := &unstructured.Unstructured{}
	tree.SetGroupVersionKind(gvk)
	return tree
}

func isTree(obj plan.Object) bool {
	_, ok := obj.(*unstructured.Unstructured)
	return ok
}
