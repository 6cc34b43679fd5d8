// Package mixed_test runs several engines on the same pods, in memory and under faults.
package mixed_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

const app, drainedNode = "web", "a"

type setEdit = func(*kusion.CollaSet)

func replicas(n int32) setEdit { return func(s *kusion.CollaSet) { s.Spec.Replicas = &n } }

func newImage(s *kusion.CollaSet) { s.Spec.Template.Spec.Containers[0].Image = "example.com/web:2" }

func recreating(s *kusion.CollaSet) {
	s.Spec.UpdateStrategy.PodUpdatePolicy = kusion.CollaSetRecreatePodUpdateStrategyType
}

// sameNames gives a successor the name of its pod, which a verdict or an eviction could confuse.
func sameNames(s *kusion.CollaSet) {
	s.Spec.NamingStrategy = &kusion.NamingStrategy{PodNamingSuffixPolicy: kusion.PodNamingSuffixPolicyPersistentSequence}
}

func sidecar(version string) *kusion.PodDecoration {
	d := &kusion.PodDecoration{ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "logs"}}
	d.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
	d.Spec.Template.Containers = []*kusion.ContainerPatch{{
		InjectPolicy: kusion.AfterPrimaryContainer, Container: corev1.Container{Name: "logs", Image: "example.com/logs:" + version},
	}}
	return d
}

// canceller plays a person who deletes every operation once it has taken a pod out of traffic.
type canceller struct{}

func (canceller) Info() plan.Info {
	return plan.Info{
		Name: "canceller", For: []plan.KindInfo{api.NodeOperationKind.KindInfo},
		Reads: []plan.KindInfo{kube.PodKind.KindInfo}, Writes: []plan.Access{api.NodeOperationKind.Allow(plan.Delete)},
	}
}

func (canceller) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	op, found, err := api.NodeOperationKind.Get(ctx, r, "", req.Ref.Name)
	if !found {
		return p, err
	}
	onNode, err := kube.PodKind.List(ctx, r, plan.Query{Node: op.Spec.NodeName})
	if op.Status.Phase.Final() || slices.ContainsFunc(onNode, func(pod *corev1.Pod) bool {
		return lifecycle.Out(pod) && slices.Contains(lifecycle.Operations(pod), lifecycle.Operation{ID: "node-drain", Type: "delete"})
	}) {
		p.Add(api.NodeOperationKind.Delete(op).Because("Cancelled", "a person cancels it"))
	}
	return p, err
}

// story starts with a set whose first two pods are on the node to drain, and then makes all its changes at once.
type story struct {
	drainer  operation.Planner
	limits   limits
	standIns []plan.Planner
	set      *kusion.CollaSet
	with     []plan.Object

	edits []setEdit
	apply []plan.Object
	want  string
}

func (s story) scenario() plantest.Scenario {
	small := nt.Node(drainedNode, func(n *corev1.Node) {
		n.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("2")}
	})
	objects := append([]plan.Object{small, nt.Node("b"), s.set, nt.TransitionRule(app, s.limits.rule), nt.PodBudget(app, s.limits.budget)}, s.with...)
	return plantest.Scenario{
		Options: plantest.Options{
			Planners: []plan.Planner{s.drainer, collaset.Planner{}, poddecoration.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{}},
			StandIns: append([]plan.Planner{exploretest.Balancer{}}, s.standIns...),
		},
		Stages: []exploretest.Stage{
			func(c *plantest.Cluster) error { return c.Load(objects...) },
			func(c *plantest.Cluster) error {
				edit := func(set *kusion.CollaSet) { nt.With(set, s.edits...) }
				return errors.Join(plantest.Edit(c, kusion.CollaSetKind, nt.Namespace, app, edit), c.Apply(s.apply...), c.Load(nt.Operation("op", drainedNode)))
			},
			func(c *plantest.Cluster) error {
				if got := state(c); got != s.want {
					return fmt.Errorf("the cluster rests as %q, not as %q", got, s.want)
				}
				return nil
			},
		},
		Watch: s.limits.watch,
		State: state,
	}
}

func TestExploreMixed(t *testing.T) {
	one := limits{rule: 1, budget: 1, short: 1}
	stories := map[string]story{
		"rollout, decoration, drain and scale-in": {
			limits: one, set: nt.CollaSet(app, 4), with: []plan.Object{sidecar("1")},
			edits: []setEdit{newImage, replicas(3)}, apply: []plan.Object{sidecar("2")},
			want: "web:2+logs:2, web:2+logs:2, web:2+logs:2, op Completed",
		},
		"the same, recreating under the same names": {
			limits: one, set: nt.CollaSet(app, 3, recreating, sameNames),
			edits: []setEdit{newImage, replicas(2)}, apply: []plan.Object{sidecar("1")},
			want: "web:2+logs:1, web:2+logs:1, op Completed",
		},
		"a rollout and a drain under a rule looser than the budget": {
			limits: limits{rule: 2, budget: 1, short: 2}, set: nt.CollaSet(app, 3), edits: []setEdit{newImage},
			want: "web:2, web:2, web:2, op Completed",
		},
		"a drain that only the budget paces": {
			limits: limits{rule: 3, budget: 1, short: 1}, set: nt.CollaSet(app, 3),
			want: "web:1, web:1, web:1, op Completed",
		},
		"a drain cancelled in the middle of a rollout": {
			limits: one, standIns: []plan.Planner{canceller{}}, set: nt.CollaSet(app, 3), edits: []setEdit{newImage},
			want: "web:2, web:2, web:2",
		},
		"moving by Replace, with a rollout and a scale-in": {
			drainer: operation.Planner{Replace: true}, limits: one, set: nt.CollaSet(app, 3), edits: []setEdit{newImage, replicas(2)},
			want: "web:2, web:2, op Completed",
		},
		"moving a single replica with no downtime": {
			drainer: operation.Planner{Replace: true}, limits: limits{rule: 1}, set: nt.CollaSet(app, 1),
			want: "web:1, op Completed",
		},
	}
	for name, s := range stories {
		t.Run(name, func(t *testing.T) { exploretest.Run(t, s.scenario()) })
	}
}

func TestChecksCanFail(t *testing.T) {
	tests := map[string]struct {
		drainer          operation.Planner
		applied, watched limits
	}{
		"evicted while a cooperator held it": {operation.Planner{IgnoreLifecycle: true}, limits{1, 1, 1}, limits{1, 1, 1}},
		"a pod was left on its node":         {operation.Planner{Drain: nodeops.DrainOptions{Rules: []nodeops.Rule{{Action: nodeops.Skip}}}}, limits{1, 1, 1}, limits{1, 1, 1}},
		"taken out of service at once":       {applied: limits{2, 2, 2}, watched: limits{1, 2, 2}},
		"pods stay Ready":                    {applied: limits{2, 2, 2}, watched: limits{2, 2, 1}},
		"an eviction left":                   {applied: limits{2, 2, 2}, watched: limits{2, 1, 2}},
	}
	for message, test := range tests {
		t.Run(message, func(t *testing.T) {
			scenario := story{drainer: test.drainer, limits: test.applied, set: nt.CollaSet(app, 3)}.scenario()
			scenario.Watch = test.watched.watch
			_, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{Count: 1})
			require.ErrorContains(t, err, message)
		})
	}
}
