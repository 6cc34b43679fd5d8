package statefulset_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// cpus lists the CPU that each pod runs with.
func (w *world) cpus() (amounts []string) {
	for _, pod := range podsOf(w.Cluster) {
		amounts = append(amounts, pod.Status.ContainerStatuses[0].Resources.Requests.Cpu().String())
	}
	return amounts
}

// crowd leaves the node of a pod 1 CPU to spare.
func (w *world) crowd(pod string) *world {
	require.NoError(w.t, w.Load(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "neighbour"},
		Spec: corev1.PodSpec{NodeName: w.pod(pod).Spec.NodeName, Containers: []corev1.Container{{
			Name: "app", Image: "example.com/app:1", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("3")}},
		}}},
	}))
	return w.settle()
}

func TestResize(t *testing.T) {
	long(t)
	all := []string{"db-2", "db-1", "db-0"}
	guaranteed := func(s *DatabaseSpec) {
		container(s).Resources.Requests["memory"] = resource.MustParse("1Gi")
		container(s).Resources.Limits = container(s).Resources.Requests
	}
	tests := map[string]struct {
		db               *Database
		also             []edit
		options          []option
		stopped, deleted []string
	}{
		"in place, and needs no budget":     {db: database(), options: []option{budget("0")}},
		"a restart takes turns":             {db: database(restartsOnResize), stopped: all},
		"with a new image, by new pods":     {db: database(), also: []edit{image("2")}, stopped: all, deleted: all},
		"to another QoS class, by them too": {db: database(), also: []edit{guaranteed}, stopped: all, deleted: all},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stop := &hook{}
			w := running(t, tc.db, append(tc.options, stop.beforeStop)...).edit(append([]edit{cpu("200m")}, tc.also...)...).settle().requireCurrent()
			assert.Equal(t, []string{"200m", "200m", "200m"}, w.cpus())
			assert.Equal(t, tc.stopped, stop.asked)
			assert.Equal(t, tc.deleted, w.deleted())
			assert.EqualValues(t, 3, w.set().Status.UpdatedReplicas)
		})
	}
}

func TestAResizeGoesThroughTheStages(t *testing.T) {
	w := running(t, database(), canary(rollout.Stage{NeedsApproval: true})).edit(cpu("200m")).settle()
	assert.Equal(t, []string{"100m", "100m", "200m"}, w.cpus())

	w.options = []option{canary(rollout.Stage{Check: failing}), withRollback}
	assert.Equal(t, []string{"100m", "100m", "100m"}, w.after(time.Minute).cpus())
	assert.Empty(t, w.deleted())
}

func TestAResizeFallsBackToANewPod(t *testing.T) {
	long(t)
	t.Run("at once if it is infeasible", func(t *testing.T) {
		w := running(t, database())
		require.NoError(t, plantest.Edit(w.Cluster, kube.NodeKind, "", w.pod("db-1").Spec.NodeName, func(node *corev1.Node) {
			node.Status.Allocatable["cpu"] = resource.MustParse("1")
		}))
		assert.Contains(t, w.edit(cpu("2")).after(0).requireCurrent().acts, "delete db-1 ResizeInfeasible")
		assert.Len(t, w.deleted(), 1)
	})
	t.Run("at the cost of one member if no node is large enough", func(t *testing.T) {
		w := running(t, database()).edit(cpu("100")).settle()
		assert.Len(t, w.deleted(), 1)
		assert.Contains(t, w.condition(rollout.ConditionDegraded).Message, "Unschedulable")
		assert.Len(t, w.edit(cpu("100m")).settle().requireCurrent().deleted(), 1)
		assert.Equal(t, []string{"100m", "100m", "100m"}, w.cpus())
	})
	for name, db := range map[string]*Database{"after the deadline if it is deferred": database(), "also if it restarts": database(restartsOnResize)} {
		t.Run(name, func(t *testing.T) {
			w := running(t, db).crowd("db-1").edit(cpu("2")).after(4 * time.Minute)
			assert.Contains(t, w.waits(), rollout.ReasonResizeDeferred)
			assert.Empty(t, w.edit(paused(true)).after(time.Hour).deleted())
			assert.Empty(t, w.edit(paused(false)).after(30*time.Second).deleted())
			assert.Equal(t, []string{"db-1"}, w.settle().requireCurrent().deleted())
		})
	}
}

func TestAResizeThatMayRestartHoldsTheBudget(t *testing.T) {
	w := running(t, database(restartsOnResize)).crowd("db-1").edit(cpu("2")).after(time.Minute)
	assert.Empty(t, w.edit(replicas(2)).cordon("db-0").after(time.Minute).acts)
	assert.Equal(t, "2 2", strings.Join(w.settle().requireCurrent().cpus(), " "))
}

func TestASupersededResizeStillHoldsTheBudget(t *testing.T) {
	w := running(t, database(restartsOnResize)).crowd("db-2").edit(cpu("2")).after(time.Minute)
	w.refuse = func(step plan.Step) error {
		if step.Subresource != "" {
			return apierrors.NewTooManyRequests("later", 60)
		}
		return nil
	}
	assert.Empty(t, w.edit(cpu("3")).after(time.Second).cordon("db-0").after(time.Minute).deleted())
}

func TestAMemberWithAPendingResizeDoesNotGoForFree(t *testing.T) {
	health := &hook{}
	w := running(t, database(restartsOnResize), health.healthy).crowd("db-2").edit(cpu("2")).after(time.Minute)
	health.wait = []string{"db-0"}
	assert.Equal(t, []string{"db-0"}, w.edit(image("2")).after(time.Minute).deleted())
}

func TestADeferredResizeIsUndoneInPlace(t *testing.T) {
	long(t)
	for _, db := range []*Database{database(), database(restartsOnResize)} {
		w := running(t, db).crowd("db-1").edit(cpu("2")).after(time.Minute)
		assert.Empty(t, w.edit(cpu("100m")).settle().requireCurrent().deleted())
		assert.Equal(t, "100m", w.pod("db-1").Spec.Containers[0].Resources.Requests.Cpu().String())
	}
}

func TestAResizeThatAQuotaRefusesKeepsThePodsAndHoldsNoDrain(t *testing.T) {
	long(t)
	for _, db := range []*Database{database(), database(restartsOnResize)} {
		w := running(t, db)
		w.refuse = func(step plan.Step) error {
			if step.Subresource == "" {
				return nil
			}
			return apierrors.NewForbidden(corev1.Resource("pods"), step.Ref.Name, errors.New("exceeded quota"))
		}
		assert.Empty(t, w.edit(cpu("200m")).after(6*time.Minute).deleted())
		assert.Contains(t, w.condition(rollout.ConditionDegraded).Message, "exceeded quota")
		assert.Equal(t, []string{"db-0"}, w.cordon("db-0").after(time.Minute).deleted())

		w.refuse = nil
		assert.Equal(t, []string{"200m", "200m", "200m"}, w.after(time.Hour).requireCurrent().cpus())
	}
}

func TestALowerLimitReachesMembersWithinTheBudget(t *testing.T) {
	long(t)
	limit := func(amount string) edit {
		return func(s *DatabaseSpec) {
			container(s).Resources.Limits = corev1.ResourceList{"memory": resource.MustParse(amount)}
			container(s).Resources.Requests["memory"] = resource.MustParse("1Mi")
		}
	}
	topFirst := func(in *statefulset.Input) {
		in.Pace.Order = func(a, b rollout.Member) int { return b.Ordinal - a.Ordinal }
	}
	tests := map[string]struct {
		to      string
		options []option
		// reached is the limits while db-2 is unhealthy with the new one.
		reached string
	}{
		"one at a time":            {to: "10Mi", reached: "1Gi 1Gi 10Mi"},
		"more under a larger one":  {to: "10Mi", options: []option{budget("2")}, reached: "10Mi 10Mi 10Mi"},
		"one zone at a time":       {to: "10Mi", options: []option{budget("100%"), byZone, topFirst}, reached: "1Gi 1Gi 10Mi"},
		"a higher one all at once": {to: "2Gi", reached: "2Gi 2Gi 2Gi"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stop, starves := &hook{}, true
			w := running(t, database(limit("1Gi")), append(tc.options, stop.beforeStop, func(in *statefulset.Input) {
				in.Hooks.Healthy = func(_ context.Context, m statefulset.HookInput) (statefulset.HookResult, error) {
					if starves && m.Name == "db-2" && m.Pod.Status.ContainerStatuses[0].Resources.Limits.Memory().String() == tc.to {
						return statefulset.Wait("it is short of memory"), nil
					}
					return statefulset.Done(), nil
				}
			})...)
			limits := func() string {
				var amounts []string
				for _, pod := range podsOf(w.Cluster) {
					amounts = append(amounts, pod.Spec.Containers[0].Resources.Limits.Memory().String())
				}
				return strings.Join(amounts, " ")
			}
			w.edit(limit(tc.to)).after(time.Minute)
			assert.Equal(t, tc.reached, limits())

			starves = false
			assert.Empty(t, w.settle().requireCurrent().deleted())
			assert.Equal(t, tc.to+" "+tc.to+" "+tc.to, limits())
			assert.Empty(t, stop.asked)
		})
	}
}
