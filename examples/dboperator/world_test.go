package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

const namespace, name = "default", "orders"

var start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

//go:embed cluster.yaml
var sample []byte

func orders() *api.EtcdCluster {
	db := &api.EtcdCluster{}
	utilruntime.Must(yaml.UnmarshalStrict(sample, db))
	db.Spec.Image, db.Spec.CanarySeconds, db.Spec.RollbackAfterSeconds = "etcd:v1", 10, 0
	return db
}

// world is a plantest cluster with a fake etcd, and a user.
type world struct {
	*fakeEtcd
	// history sums up the run so far, and so differs between fault schedules.
	history   uint64
	lastWrite time.Time
	// pending is the user's next change. At each write it falls due with a chance of one in odds.
	pending stage
	odds    uint64
	due     bool
}

// stage is a change that the user makes, or a failure.
type stage func(*world) error

// watch starts the world afresh, and returns the check to make after every write.
func (w *world) watch(c *plantest.Cluster) func(plantest.Record) error {
	*w = world{fakeEtcd: newFakeEtcd(c)}
	return func(record plantest.Record) error {
		w.history, w.lastWrite = rand.NewPCG(w.history, uint64(len(record.Step.Message))).Uint64(), c.Now()
		w.due = w.due || w.pending != nil && w.history%w.odds == 0
		return w.check(record)
	}
}

func (w *world) options() plantest.Options {
	change := func(action plan.Action[member], do func(*fakeEtcd, member) error) plan.Actor {
		return action.By(func(_ context.Context, pod plan.Ref, m member) error {
			w.interrupt()
			return w.change(pod.Name, func() error { return do(w.fakeEtcd, m) })
		})
	}
	return plantest.Options{
		Planners: []plan.Planner{planner{}}, StandIns: []plan.Planner{drain{}}, FailImage: "broken", Now: start,
		Probes: []plan.Prober{reports.By(func(_ context.Context, pod plan.Ref) (report, error) {
			w.interrupt()
			return w.report(pod.Name)
		})},
		Actions: []plan.Actor{
			change(addLearner, (*fakeEtcd).addLearner), change(promote, (*fakeEtcd).promote), change(remove, (*fakeEtcd).remove),
			handOver.By(func(_ context.Context, pod plan.Ref, to transfer) error {
				return w.change(pod.Name, func() error { return w.handOver(pod.Name, to) })
			}),
		},
	}
}

// interrupt makes the pending change in the middle of a pass, at the latest before the cluster rests.
func (w *world) interrupt() {
	w.history++
	if change := w.pending; change != nil && (w.due || w.cluster.Now().Sub(w.lastWrite) > 20*time.Second) {
		w.pending, w.due = nil, false
		w.harm = errors.Join(w.harm, change(w))
	}
}

// midway makes the second change while the first is being carried out, after so many writes on average.
func midway(first stage, writes uint64, second stage) stage {
	return func(w *world) error {
		w.pending, w.odds, w.lastWrite = second, writes, w.cluster.Now()
		return first(w)
	}
}

// formed returns the stage that loads a cluster of so many members at rest, led by member 0.
// It is formed only once, since that takes more writes than most operations.
func formed(size int32) stage {
	model := sync.OnceValues(func() (*world, error) {
		w := &world{}
		options := w.options()
		options.Now = start.Add(-time.Hour)
		options.Observe = func(plantest.Record) { w.suffer() }
		w.watch(plantest.New(options))
		if err := together(create, members(size))(w); err != nil {
			return nil, err
		}
		_, err := w.cluster.Settle(context.Background())
		return w, err
	})
	return func(w *world) error {
		from, err := model()
		if err != nil {
			return err
		}
		w.members, w.folders = maps.Clone(from.members), maps.Clone(from.folders)
		w.leader, w.term, w.lastID = from.leader, from.term, from.lastID
		for name, p := range from.processes {
			w.processes[name] = ptr.To(*p)
		}
		var objects []plan.Object
		for _, obj := range from.cluster.Objects("") {
			// Load gives each the same UID again, and then knows not to give it to a successor.
			obj = obj.DeepCopyObject().(plan.Object)
			obj.SetUID("")
			objects = append(objects, obj)
		}
		return errors.Join(w.cluster.Load(objects...), w.check(plantest.Record{}))
	}
}

var three, four, five = formed(3), formed(4), formed(5)

func together(stages ...stage) stage {
	return func(w *world) (err error) {
		for _, stage := range stages {
			err = errors.Join(err, stage(w))
		}
		return err
	}
}

// create loads the sample, with nodes a to f for one pod each, and a default class whose volumes can grow.
func create(w *world) error {
	class := &storagev1.StorageClass{Provisioner: "disk.example.com", AllowVolumeExpansion: ptr.To(true), ObjectMeta: metav1.ObjectMeta{
		Name: "disk", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
	}}
	objects := []plan.Object{class, orders()}
	for _, node := range nodetest.Nodes("a", "b", "c", "d", "e", "f") {
		node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1"), corev1.ResourceCPU: resource.MustParse("8"), corev1.ResourceMemory: resource.MustParse("8Gi")}
		objects = append(objects, node)
	}
	return w.cluster.Load(objects...)
}

func edit(change func(*api.EtcdClusterSpec)) stage {
	return func(w *world) error {
		return plantest.Edit(w.cluster, api.EtcdClusterKind, namespace, name, func(db *api.EtcdCluster) { change(&db.Spec) })
	}
}

func image(tag string) stage { return edit(func(s *api.EtcdClusterSpec) { s.Image = "etcd:" + tag }) }
func members(n int32) stage  { return edit(func(s *api.EtcdClusterSpec) { s.Members = n }) }
func paused(is bool) stage   { return edit(func(s *api.EtcdClusterSpec) { s.Paused = is }) }

func rollbackAfter(seconds int32) stage {
	return edit(func(s *api.EtcdClusterSpec) { s.RollbackAfterSeconds = seconds })
}

func storage(size string) stage {
	return edit(func(s *api.EtcdClusterSpec) { s.Storage = resource.MustParse(size) })
}

func cpu(amount string) stage {
	return edit(func(s *api.EtcdClusterSpec) { s.Resources.Requests[corev1.ResourceCPU] = resource.MustParse(amount) })
}

// podOf takes a member's ordinal, or "leader".
func (w *world) podOf(who string) *corev1.Pod {
	pod := name + "-" + who
	if who == "leader" {
		pod = w.leader
	}
	return plantest.Get(w.cluster, kube.PodKind, namespace, pod)
}

func drainNodeOf(who string) stage {
	return func(w *world) error {
		// In mid-way the member may be between two pods.
		node := "a"
		if pod := w.podOf(who); pod != nil && pod.Spec.NodeName != "" {
			node = pod.Spec.NodeName
		}
		return plantest.Edit(w.cluster, kube.NodeKind, "", node, func(node *corev1.Node) { node.Spec.Unschedulable = true })
	}
}

func lose(who string) stage {
	return func(w *world) error {
		defer w.suffer()
		return w.cluster.Delete(w.podOf(who))
	}
}

// hang silences a member until its container is replaced. Its pod stays Ready.
func hang(who string) stage {
	return func(w *world) error {
		w.processes[w.podOf(who).Name].hung = true
		w.suffer()
		return nil
	}
}

func lead(who string) stage {
	return func(w *world) error { return w.handOver(w.leader, transfer{To: w.members[name+"-"+who].ID}) }
}

func cutOff(is bool) stage {
	return func(w *world) error {
		w.cutOff = is
		return nil
	}
}

func deleteCluster(w *world) error {
	// What then stops is no harm, but the claims must stay.
	for p := range maps.Values(w.processes) {
		p.hung = true
	}
	w.suffer()
	return w.cluster.Delete(w.stored())
}

func createAgain(w *world) error { return w.cluster.Load(orders()) }

func (w *world) stored() *api.EtcdCluster {
	return plantest.Get(w.cluster, api.EtcdClusterKind, namespace, name)
}

// describe words each pod as "tag/cpu/storage", and marks it unless it votes, serves and
// is on an open node. It ends with the members that have no pod.
func (w *world) describe() string {
	var words []string
	for _, pod := range shared(w.cluster, kube.PodKind) {
		container := pod.Spec.Containers[0]
		claim := plantest.Get(w.cluster, kube.PersistentVolumeClaimKind, namespace, "data-"+pod.Name)
		word := fmt.Sprint(strings.TrimPrefix(container.Image, "etcd:"), "/", container.Resources.Requests.Cpu(), "/", claim.Status.Capacity.Storage())
		if !w.up(pod.Name) || w.members[pod.Name].Learner {
			word += "(down)"
		}
		if node := plantest.Get(w.cluster, kube.NodeKind, "", pod.Spec.NodeName); node != nil && node.Spec.Unschedulable {
			word += "(cordoned)"
		}
		words = append(words, word)
	}
	if extra := len(w.members) - len(words); extra != 0 {
		words = append(words, fmt.Sprintf("%+d in etcd", extra))
	}
	return strings.Join(words, " ")
}

// drain stands in for kubectl drain: it keeps evicting the pods of unschedulable nodes.
type drain struct{}

func (drain) Info() plan.Info {
	return plan.Info{Name: "drain", For: []plan.KindInfo{kube.NodeKind.KindInfo}, Reads: []plan.KindInfo{kube.PodKind.KindInfo}, Writes: []plan.Access{kube.PodKind.Allow(plan.Evict)}}
}

func (drain) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	node, found, err := kube.NodeKind.Get(ctx, r, "", req.Ref.Name)
	if err != nil || !found || !node.Spec.Unschedulable {
		return p, err
	}
	bound, err := kube.PodKind.List(ctx, r, plan.Query{Node: node.Name})
	for _, pod := range bound {
		if pods.Live(pod) {
			p.Add(kube.PodKind.Evict(pod).InLane(pod.Name).Because("Drained", "its node is cordoned"))
		}
	}
	return p, err
}
