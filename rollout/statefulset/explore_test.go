package statefulset_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// ring is an application with a list of members and a leader.
type ring struct {
	members []string
	leader  string
}

var (
	ringProbe = plan.NewProbe[ring]("ring").Every(4 * time.Minute)
	join      = plan.NewAction[string]("join")
	leave     = plan.NewAction[string]("leave")
	lead      = plan.NewAction[string]("lead")
)

// withRing gives the input the hooks of the ring, a canary that fails on image "slow", and a rollback.
func withRing(ctx context.Context, r plan.Reader, in *statefulset.Input) {
	ref := databaseKind.Ref(ns, "db")
	state, err := ringProbe.Read(ctx, r, ref)
	when := func(needed func(statefulset.HookInput) bool, step func(statefulset.HookInput) statefulset.HookResult) statefulset.Hook {
		return func(_ context.Context, m statefulset.HookInput) (statefulset.HookResult, error) {
			if err != nil || !needed(m) {
				return statefulset.Done(), err
			}
			return step(m), nil
		}
	}
	listed := func(m statefulset.HookInput) bool { return slices.Contains(state.members, m.Name) }
	unlisted := func(m statefulset.HookInput) bool { return !listed(m) }
	leads := func(m statefulset.HookInput) bool { return m.Name == state.leader }
	handOver := func(m statefulset.HookInput) statefulset.HookResult {
		i := slices.IndexFunc(m.Members, func(other statefulset.Member) bool { return other.Name != m.Name && other.Ready && !other.Busy })
		if i < 0 {
			return statefulset.Wait("no member can lead")
		}
		return statefulset.First(lead.Do(ref, m.Members[i].Name))
	}
	in.Hooks = statefulset.Hooks{
		Healthy:    when(unlisted, func(statefulset.HookInput) statefulset.HookResult { return statefulset.Wait("it is no member") }),
		BeforeStop: when(leads, handOver),
		BeforeAdd:  when(unlisted, func(m statefulset.HookInput) statefulset.HookResult { return statefulset.First(join.Do(ref, m.Name)) }),
		BeforeRemove: when(listed, func(m statefulset.HookInput) statefulset.HookResult {
			if leads(m) {
				return handOver(m)
			}
			return statefulset.First(leave.Do(ref, m.Name))
		}),
	}
	slow := strings.HasSuffix(in.Desired.Spec.Template.Spec.Containers[0].Image, "slow")
	in.Stages = []rollout.Stage{{Members: intstr.FromInt32(1), Soak: 20 * time.Second, Check: func([]rollout.Member) rollout.CheckResult {
		if slow {
			return rollout.Fail("it is slow")
		}
		return rollout.Pass()
	}}}
	in.Rollback, in.ProgressDeadline, in.Poll = true, 14*time.Minute, time.Minute
}

// story is a scenario on the ring. A stage may arm an edit that comes in mid-work.
type story struct {
	ring
	cluster *plantest.Cluster
	// interrupt is made at the first write of the operator that trigger matches.
	trigger   func(plan.Step) bool
	interrupt exploretest.Stage
	// keepsPods forbids the deletion of any pod.
	keepsPods bool
	// restarting holds the pods whose restart by a resize the kubelet has yet to report.
	restarting map[types.UID]int32
}

func (s *story) options() plantest.Options {
	return plantest.Options{
		Planners: []plan.Planner{operator{configure: withRing}}, FailImage: "bad",
		Probes: []plan.Prober{ringProbe.By(func(context.Context, plan.Ref) (ring, error) {
			return ring{members: slices.Clone(s.members), leader: s.leader}, nil
		})},
		Actions: []plan.Actor{
			lead.By(func(_ context.Context, _ plan.Ref, name string) error { s.leader = name; return nil }),
			join.By(func(_ context.Context, _ plan.Ref, name string) error {
				s.members = sets.List(sets.New(s.members...).Insert(name))
				return nil
			}),
			leave.By(func(_ context.Context, _ plan.Ref, name string) error {
				s.members = sets.List(sets.New(s.members...).Delete(name))
				return nil
			}),
		},
	}
}

// watch starts the story afresh on a cluster.
func (s *story) watch(c *plantest.Cluster) exploretest.Check {
	s.ring, s.cluster = ring{members: []string{"db-0", "db-1", "db-2"}, leader: "db-2"}, c
	s.trigger, s.restarting = nil, map[types.UID]int32{}
	return s.check
}

func (s *story) run(t *testing.T, db *Database, stages ...exploretest.Stage) {
	t.Parallel()
	load := exploretest.Load(append(infrastructure(), db)...)
	exploretest.Run(t, plantest.Scenario{Options: s.options(), Stages: slices.Insert(stages, 0, load), Watch: s.watch, State: s.describe})
}

func edited(edits ...edit) exploretest.Stage {
	return func(c *plantest.Cluster) error { return change(c, edits...) }
}

func cordoned(pod string) exploretest.Stage {
	return func(c *plantest.Cluster) error { return cordonNodeOf(c, pod) }
}

func together(stages ...exploretest.Stage) exploretest.Stage {
	return func(c *plantest.Cluster) (err error) {
		for _, stage := range stages {
			err = errors.Join(err, stage(c))
		}
		return err
	}
}

// at arms an interruption, for when the operator has first done this to an object of this name.
func (s *story) at(verb plan.Verb, name string, interrupt exploretest.Stage) exploretest.Stage {
	return func(*plantest.Cluster) error {
		s.trigger, s.interrupt = func(step plan.Step) bool { return step.Verb == verb && step.Ref.Name == name }, interrupt
		return nil
	}
}

func (s *story) check(r plantest.Record) error {
	if r.Step.Verb == plan.Delete && (r.Step.Ref.GVK == kube.PersistentVolumeClaimKind.GVK || r.Step.Ref.GVK == kube.PodKind.GVK && s.keepsPods) {
		return fmt.Errorf("%s was deleted", r.Step.Ref)
	}
	if r.StandIn {
		return nil
	}
	err := s.judge(r.Step)
	if s.trigger != nil && s.trigger(r.Step) {
		s.trigger = nil
		err = errors.Join(err, s.interrupt(s.cluster))
	}
	return err
}

// judge fails a step that stops the leader, or a member while another is down, or that drops a listed member.
func (s *story) judge(step plan.Step) error {
	victim, leaves := leave.Of(step)
	switch before := step.Before.(type) {
	case *appsv1.StatefulSet:
		if after, ok := step.After.(*appsv1.StatefulSet); ok && *after.Spec.Replicas != *before.Spec.Replicas && len(s.members) != int(*after.Spec.Replicas) {
			return fmt.Errorf("replicas became %d while the members are %v", *after.Spec.Replicas, s.members)
		}
		return nil
	case *corev1.Pod:
		after, patched := step.After.(*corev1.Pod)
		restarts := step.Subresource != "" && len(before.Spec.Containers[0].ResizePolicy) > 0
		if restarts {
			s.restarting[before.UID] = before.Status.ContainerStatuses[0].RestartCount
		}
		if patched && !restarts && (after.Labels["kubeplan.io/evictable"] == "" || before.Labels["kubeplan.io/evictable"] != "") || !serving(before) {
			return nil
		}
		victim = before.Name
	default:
		if !leaves || !serving(plantest.Get(s.cluster, kube.PodKind, ns, victim)) {
			return nil
		}
	}
	if victim == s.leader {
		return fmt.Errorf("%s was stopped as the leader", victim)
	}
	for _, name := range s.members {
		if pod := plantest.Get(s.cluster, kube.PodKind, ns, name); name != victim && (!serving(pod) || s.aboutToStop(pod)) {
			return fmt.Errorf("%s was stopped while %s was down", victim, name)
		}
	}
	return nil
}

func (s *story) aboutToStop(pod *corev1.Pod) bool {
	count, asked := s.restarting[pod.UID]
	status := pod.Status.ContainerStatuses[0]
	pending := asked && status.RestartCount == count && !status.Resources.Requests.Cpu().Equal(*pod.Spec.Containers[0].Resources.Requests.Cpu())
	return pending || pod.Labels["kubeplan.io/evictable"] != ""
}

func (s *story) describe(c *plantest.Cluster) string {
	w := &world{Cluster: c}
	cordons := 0
	for _, pod := range podsOf(c) {
		if plantest.Get(c, kube.NodeKind, "", pod.Spec.NodeName).Spec.Unschedulable {
			cordons++
		}
	}
	status := w.status()
	return fmt.Sprint(w.tags(), w.cpus(), w.capacities()[:w.replicas()], w.templateSize(), s.members, w.holds(), cordons, status.Joining, status.Leaving, s.trigger == nil)
}

func TestExploreAnUpdateThatADrainAndAnEditInterrupt(t *testing.T) {
	s := &story{}
	s.run(t, database(), together(edited(image("2")), s.at(plan.Delete, "db-2", together(cordoned("db-0"), edited(image("3"))))))
}

func TestExploreRollbacks(t *testing.T) {
	s := &story{}
	s.run(t, database(), edited(image("slow")), edited(image("bad")))
}

func TestExploreScalingThatIsCalledOff(t *testing.T) {
	s := &story{}
	s.run(t, database(parallel),
		together(edited(replicas(5)), s.at(plan.Act, "db", edited(replicas(3)))),
		edited(replicas(4)),
		together(edited(replicas(3)), s.at(plan.Act, "db", edited(replicas(4)))),
		together(edited(replicas(2)), cordoned("db-0")),
	)
}

func TestExploreGrowthAndResizeRestartNoPod(t *testing.T) {
	s := &story{keepsPods: true}
	s.run(t, database(), together(edited(storage("2Gi")), s.at(plan.Delete, "db", edited(cpu("200m"), storage("3Gi")))))
}

func TestExploreAnOwnerThatIsDeletedWithItsOldSet(t *testing.T) {
	t.Parallel()
	s := &story{}
	deleteOwner := func(c *plantest.Cluster) error { return c.Delete(plantest.Get(c, databaseKind, ns, "db")) }
	exploretest.Run(t, plantest.Scenario{Options: s.options(), Watch: s.watch, State: left, Stages: []exploretest.Stage{
		exploretest.Load(append(infrastructure(), database(whenDeleted("Delete")))...),
		together(edited(storage("2Gi")), s.at(plan.Delete, "db", deleteOwner)),
		func(c *plantest.Cluster) error {
			if got := left(c); got != "0 pods, 0 revisions, 0 claims" {
				return errors.New("it has left " + got)
			}
			return nil
		},
	}})
}

func TestExploreACordonOfALocalVolumesNode(t *testing.T) {
	s := &story{keepsPods: true}
	s.run(t, database(), tied("db-2", corev1.LabelHostname), cordoned("db-2"), uncordonAll)
}

func TestExploreARestartingResizeAmongOtherWork(t *testing.T) {
	s := &story{}
	s.run(t, database(restartsOnResize), together(edited(cpu("200m")), s.at(plan.Patch, "db-1", together(edited(replicas(2), cpu("300m")), cordoned("db-0")))))
}
