// Package plantest is a cluster in memory, for table tests and dry runs.
//
// Make a [Cluster] with some planners, [Cluster.Load] objects into it, and
// [Cluster.Settle] it. The clock is virtual, and a run is the same every time.
// Planners are woken by their recorded queries, exactly as the driver wakes them,
// so a missed wake-up shows in a unit test.
//
// Stand-ins play the rest of Kubernetes. They move only while the planners rest.
package plantest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/plan"
)

// Options configure a [Cluster].
type Options struct {
	Planners []plan.Planner
	// Kinds adds to those of Kubernetes and of the planners' Info. Objects of any
	// other kind are kept as they are.
	Kinds []plan.KindInfo
	// Now is the time at the start. Zero means 2026-01-01T00:00:00Z.
	Now time.Time
	// FailImage keeps a pod or workload with this text in an image from turning ready.
	FailImage string
	// Retags says which images are tags of one digest: see [Kubelet].
	Retags map[string]string
	// Caller makes the planners' calls. Without one they stay waiting.
	Caller plan.Caller
	// Probes and Actions play the application. They run on the caller's goroutine, and may
	// read and change the cluster. Their time limits are in real time.
	Probes  []plan.Prober
	Actions []plan.Actor
	// Members names member clusters, beside those that Cluster and MemberCluster
	// objects bring into being.
	Members []string
	// StandIns are further planners that play the outside world, such as a load
	// balancer. NoBuiltInStandIns leaves out the kubelet and the controllers.
	StandIns          []plan.Planner
	NoBuiltInStandIns bool
	// Without leaves out single stand-ins, so that a test can play their part.
	Without []StandIn
	// ServerDefaults fills in what an API server usually does: in pods and pod templates,
	// workloads, Services and claims. A planner that patches those defaults away on every
	// pass then fails with [ErrNoRest]. Without it, objects stay as they were written.
	ServerDefaults bool
	// Intercept sees each write of a planner or stand-in first. An error that it
	// returns is the server's reply, and nothing is written.
	Intercept func(planner string, step plan.Step) error
	// Observe is called after each step that is done, the stand-ins' too. It may
	// read the cluster, to check an invariant.
	Observe func(Record)
	// OmitObjects leaves Before and After out of the steps that Settle and Advance report,
	// which would keep every version of every object in memory. Observe still gets them.
	OmitObjects bool
}

// Cluster is an API server and its members. It is a [plan.Reader] and a
// [plan.Writer]. It is not safe for concurrent use.
type Cluster struct {
	options Options
	now     time.Time
	kinds   *kindTable
	stores  map[string]*store // by cluster name; "" is the cluster itself
	givens  givens
	// faults is set only under Explore.
	faults *faults
	// checksMutation is set in its run without faults only, since it copies all that is read.
	checksMutation bool
	runner
}

// New returns an empty cluster.
func New(options Options) *Cluster {
	c := &Cluster{options: options, now: options.Now, stores: map[string]*store{}}
	c.givens = givens{stores: c.stores, loaded: map[types.UID]*entry{}}
	if c.now.IsZero() {
		c.now = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	c.runner = newRunner(options.Planners, options.standIns(c.givens))
	c.unusable = errors.Join(c.unusable, options.checkWithout())
	kinds := slices.Clone(options.Kinds)
	for _, planner := range c.planners {
		kinds = append(kinds, planner.info.Kinds()...)
	}
	c.kinds = newKindTable(kinds)
	for _, name := range append([]string{""}, options.Members...) {
		c.addStore(name)
	}
	return c
}

// Now returns the virtual time.
func (c *Cluster) Now() time.Time { return c.now }

// Read implements [plan.Reader]. Its answer is always fresh, and in no order. It
// leaves the query's Where to [plan.Kind.List].
func (c *Cluster) Read(_ context.Context, q plan.Query) ([]plan.Object, error) {
	s, err := c.store(q.Cluster)
	if err != nil {
		return nil, err
	}
	return c.kinds.views(s.match(q), q)
}

// views returns entries in the version and Go type that a query asks for.
func (t *kindTable) views(entries []*entry, q plan.Query) ([]plan.Object, error) {
	objects := make([]plan.Object, 0, len(entries))
	for _, e := range entries {
		if e.ref.GVK != q.GVK && !t.converts(q.GVK) {
			continue
		}
		obj, err := e.view(q.GVK, q.As)
		if err != nil {
			obj, err = e.view(q.GVK, nil)
		}
		if err != nil {
			return nil, err
		}
		// As the driver does, so that a planner which needs more fails here too.
		if q.MetadataOnly && q.Fresh {
			obj = meta.AsPartialObjectMetadata(obj)
			obj.GetObjectKind().SetGroupVersionKind(q.GVK)
		}
		objects = append(objects, obj)
	}
	return objects, nil
}

// Kinds implements [plan.Reader]. Members serve the same kinds as the cluster.
func (c *Cluster) Kinds(_ context.Context, cluster string) ([]plan.KindInfo, error) {
	if _, err := c.store(cluster); err != nil {
		return nil, err
	}
	return c.kinds.list(), nil
}

// Objects returns every object of a cluster ("" or a member's name), sorted by
// reference. They are shared: never change them.
func (c *Cluster) Objects(cluster string) []plan.Object {
	s, ok := c.stores[cluster]
	if !ok {
		return nil
	}
	var entries []*entry
	for kind := range s.objects {
		entries = append(entries, s.match(plan.Query{GVK: kind.WithVersion("")})...)
	}
	sortEntries(entries)
	objects := make([]plan.Object, len(entries))
	for i, e := range entries {
		objects[i] = e.obj
	}
	return objects
}

// Get returns a copy of one object, or a nil T if there is none. It panics if the
// stored object is not a valid T.
func Get[T plan.Object](c *Cluster, kind plan.Kind[T], namespace, name string) (obj T) {
	if list := List(c, kind, plan.Query{Namespace: namespace, Name: name}); len(list) > 0 && name != "" {
		obj = list[0]
	}
	return obj
}

// List returns copies of the objects that match, sorted by namespace and name. It
// panics if the cluster is unknown or a stored object is not a valid T.
func List[T plan.Object](c *Cluster, kind plan.Kind[T], q plan.Query) []T {
	list, err := kind.List(context.Background(), c, q)
	if err != nil {
		panic(err)
	}
	for i, obj := range list {
		list[i] = obj.DeepCopyObject().(T)
	}
	return list
}

func (c *Cluster) store(name string) (*store, error) {
	s, ok := c.stores[name]
	if !ok {
		return nil, fmt.Errorf("there is no member cluster %q", name)
	}
	return s, nil
}

func (c *Cluster) addStore(name string) {
	if _, ok := c.stores[name]; !ok {
		c.stores[name] = newStore()
		c.startIn(name)
	}
}

// commit stores obj under ref, or removes what is there if obj is nil, and wakes
// whoever read it. The store owns obj from here on.
func (c *Cluster) commit(ref plan.Ref, obj plan.Object) {
	s := c.stores[ref.Cluster]
	if c.faults != nil {
		c.faults.remember(ref, s.get(ref))
	}
	old := s.put(ref, obj)
	if obj != nil {
		if c.kinds.learn(ref.GVK, obj) {
			c.kindsChanged()
		}
		if ref.Cluster == "" && isMemberKind(ref.GVK.GroupKind()) {
			c.addStore(ref.Name)
		}
	}
	c.noteLoss(ref, old, obj)
	c.changed(ref, old, obj)
}

func isMemberKind(kind schema.GroupKind) bool {
	return kind == schema.GroupKind{Group: "cluster.karmada.io", Kind: "Cluster"} ||
		kind == schema.GroupKind{Group: "membercluster.karmada.io", Kind: "MemberCluster"}
}

// refOf names an object that a caller handed in, with its namespace settled.
func (t *kindTable) refOf(cluster string, obj plan.Object) plan.Ref {
	ref := plan.Ref{Cluster: cluster, GVK: t.kindOf(obj), Namespace: obj.GetNamespace(), Name: obj.GetName()}
	if info, known := t.declared(ref.GVK); known && info.ClusterScoped {
		ref.Namespace = ""
	} else if known {
		ref.Namespace = cmp.Or(ref.Namespace, "default")
	}
	return ref
}
