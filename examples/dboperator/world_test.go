package main

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

const namespace, name = "default", "orders"

//go:embed database.yaml
var sample []byte

func orders() *api.Database {
	db := &api.Database{}
	utilruntime.Must(yaml.UnmarshalStrict(sample, db))
	return db
}

// nodes returns a1, a2, b1, b2, c1 and c2, each in the zone of its letter.
func nodes() (all []plan.Object) {
	for _, name := range []string{"a1", "a2", "b1", "b2", "c1", "c2"} {
		all = append(all, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelTopologyZone: name[:1]}},
			Status: corev1.NodeStatus{
				Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
				Allocatable: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("110")},
			},
		})
	}
	return all
}

func serves(pod *corev1.Pod) bool { return pods.Live(pod) && pods.Ready(pod) }

func zoneOf(pod *corev1.Pod) string { return pod.Spec.NodeSelector[corev1.LabelTopologyZone] }

// election stands in for the database: it hands the lead over when asked to, and
// otherwise elects the first member that serves if the leader does not.
type election struct{}

func (election) Info() plan.Info {
	return plan.Info{
		Name: "election", For: []plan.KindInfo{api.DatabaseKind.KindInfo}, Reads: []plan.KindInfo{kube.PodKind.KindInfo},
		Writes: []plan.Access{api.DatabaseKind.Allow(plan.Status)},
	}
}

func (election) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	db, found, err := api.DatabaseKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	members, err := kube.PodKind.List(ctx, plan.Fresh(r), ownedBy(db))
	for _, wanted := range []string{db.Status.NextLeader, db.Status.Leader, "anyone"} {
		if i := slices.IndexFunc(members, func(pod *corev1.Pod) bool { return serves(pod) && (pod.Name == wanted || wanted == "anyone") }); i >= 0 {
			after := db.DeepCopy()
			after.Status.Leader = members[i].Name
			p.Add(api.DatabaseKind.Status(db, after).Because("Elected", "%s leads", members[i].Name))
			break
		}
	}
	return p, err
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

func options() plantest.Options {
	return plantest.Options{
		Planners: []plan.Planner{planner{}, podlifecycle.Planner{}},
		StandIns: []plan.Planner{election{}, drain{}, exploretest.Balancer{}},
		// Under a version such as 16.66, members never turn ready and Jobs fail.
		FailImage: ".66",
	}
}

type stage = func(*plantest.Cluster) error

func load(members int32) stage {
	return func(c *plantest.Cluster) error {
		db := orders()
		db.Spec.Members = members
		return c.Load(append(nodes(), db)...)
	}
}

func edit(change func(*api.Database)) stage {
	return func(c *plantest.Cluster) error { return plantest.Edit(c, api.DatabaseKind, namespace, name, change) }
}

func version(v api.Version) stage { return edit(func(db *api.Database) { db.Spec.Version = v }) }

func cordon(names ...string) stage {
	return func(c *plantest.Cluster) error {
		for _, name := range names {
			if err := plantest.Edit(c, kube.NodeKind, "", name, func(node *corev1.Node) { node.Spec.Unschedulable = true }); err != nil {
				return err
			}
		}
		return nil
	}
}

func together(first, second stage) stage {
	return func(c *plantest.Cluster) error {
		if err := first(c); err != nil {
			return err
		}
		return second(c)
	}
}

func stored(c *plantest.Cluster) *api.Database {
	return plantest.Get(c, api.DatabaseKind, namespace, name)
}

// describe words each pod as "node:tag".
func describe(c *plantest.Cluster) string {
	var words []string
	for _, pod := range plantest.List(c, kube.PodKind, ownedBy(stored(c))) {
		_, tag, _ := strings.Cut(pod.Spec.Containers[0].Image, ":")
		words = append(words, pod.Spec.NodeName+":"+tag)
	}
	return strings.Join(words, " ")
}

// checkMembers fails unless most members serve, those that do not share a zone, and
// the leader is not among them. A member that is marked for deletion is as good as down.
func checkMembers(db *api.Database, all []*corev1.Pod) error {
	down, zones := []string{}, sets.New[string]()
	for _, m := range db.Status.Members {
		if !slices.ContainsFunc(all, func(pod *corev1.Pod) bool {
			return pod.Name == m.Name && serves(pod) && !lifecycle.MarkedForDeletion(pod)
		}) {
			down, zones = append(down, m.Name), zones.Insert(m.Zone)
		}
	}
	switch {
	case 2*len(down) >= len(db.Status.Members):
		return fmt.Errorf("the quorum is lost: %v are down", down)
	case len(zones) > 1:
		return fmt.Errorf("more than one zone has members down: %v", down)
	case slices.Contains(down, db.Status.Leader):
		return fmt.Errorf("%s is down and still leads", db.Status.Leader)
	}
	return nil
}

// invariants runs checkMembers after every write, from when all members first serve.
func invariants(c *plantest.Cluster) exploretest.Check {
	formed := false
	return func(plantest.Record) error {
		db := stored(c)
		formed = formed || db.Status.Ready == db.Spec.Members
		if !formed {
			return nil
		}
		return checkMembers(db, plantest.List(c, kube.PodKind, ownedBy(db)))
	}
}
