package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	nodeopsapi "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
	"github.com/kubeplan/kubeplan/workflow"
)

// play loads the sample and settles after each stage, checking the invariants after
// every write. It returns the report of the last stage.
func play(t *testing.T, stages ...stage) (c *plantest.Cluster, report plantest.Report) {
	var check func(plantest.Record) error
	o := options()
	o.Observe = func(record plantest.Record) { require.NoError(t, check(record), "after %s", record) }
	c = plantest.New(o)
	check = invariants(c)
	for _, change := range append([]stage{load(5)}, stages...) {
		err := change(c)
		require.NoError(t, err)
		report, err = c.Settle(t.Context())
		require.NoError(t, err)
	}
	return c, report
}

// story lists the members replaced, the switchovers and the Jobs run, in order.
func story(report plantest.Report) string {
	var words []string
	for _, record := range report.Steps {
		switch step := record.Step; step.Reason {
		case reasonReplaced, workflow.ReasonJobCreated:
			words = append(words, strings.TrimPrefix(step.Ref.Name, name+"-"))
		case reasonSwitchover:
			words = append(words, "lead:"+strings.TrimPrefix(step.After.(*api.Database).Status.NextLeader, name+"-"))
		}
	}
	return strings.Join(words, " ")
}

func waits(report plantest.Report) (reasons []plan.Reason) {
	for _, wait := range report.Waiting {
		reasons = append(reasons, wait.Reason)
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

func TestPlanner(t *testing.T) {
	taint := func(c *plantest.Cluster) error {
		return plantest.Edit(c, kube.NodeKind, "", "c1", func(node *corev1.Node) { node.Spec.Taints = []corev1.Taint{nodeopsapi.OperatingTaint()} })
	}
	lose := func(c *plantest.Cluster) error { return c.Delete(plantest.Get(c, kube.PodKind, namespace, "orders-3")) }
	end := func(c *plantest.Cluster) error {
		return plantest.Edit(c, kube.PodKind, namespace, "orders-3", func(pod *corev1.Pod) { pod.Status = corev1.PodStatus{Phase: corev1.PodFailed} })
	}
	const unchanged = "a1:16.4 a1:16.4 b1:16.4 b1:16.4 c1:16.4"
	// Members 0 and 1 are in zone a, 2 and 3 in b, and 4 in c. Member 0 leads at first.
	tests := map[string]struct {
		stages      []stage
		story, pods string
		waits       []plan.Reason
	}{
		"members are spread over the zones": {pods: unchanged},
		"an update goes zone by zone, with the leader last and after a switchover": {
			stages: []stage{version("16.5")}, story: "2 3 4 1 lead:1 0", pods: "a1:16.5 a1:16.5 b1:16.5 b1:16.5 c1:16.5",
		},
		"an override replaces only its zone's members": {
			stages: []stage{edit(func(db *api.Database) { db.Spec.Zones[1].Env = nil })}, story: "2 3", pods: unchanged,
		},
		"a bad version stops in the first zone": {
			stages: []stage{version("16.66")}, story: "2 3", pods: "a1:16.4 a1:16.4 b1:16.66 b1:16.66 c1:16.4", waits: []plan.Reason{"OtherGroup"},
		},
		"going back from a bad version replaces only the broken": {stages: []stage{version("16.66"), version("16.4")}, story: "2 3", pods: unchanged},
		"a lost pod comes back":                                  {stages: []stage{lose}, pods: unchanged},
		"a pod that has ended is replaced":                       {stages: []stage{end}, story: "3", pods: unchanged},
		"the leader hands over before it leaves a drained node": {
			stages: []stage{cordon("a1")}, story: "lead:2 1 0", pods: "a2:16.4 a2:16.4 b1:16.4 b1:16.4 c1:16.4",
		},
		"a node operation moves members too": {stages: []stage{taint}, story: "4", pods: "a1:16.4 a1:16.4 b1:16.4 b1:16.4 c2:16.4"},
		"a move waits while another zone is down": {
			stages: []stage{version("16.66"), taint}, pods: "a1:16.4 a1:16.4 b1:16.66 b1:16.66 c1:16.4", waits: []plan.Reason{"OtherGroup"},
		},
		"a major upgrade backs up, rolls and migrates": {
			stages: []stage{version("17.0")}, story: "backup-17 2 3 4 1 lead:1 0 migrate-17", pods: "a1:17.0 a1:17.0 b1:17.0 b1:17.0 c1:17.0",
		},
		"members that run the new major do not go back": {
			stages: []stage{version("17.66"), version("16.4")}, pods: "a1:16.4 a1:16.4 b1:17.66 b1:17.66 c1:16.4", waits: []plan.Reason{"Invalid", "OtherGroup"},
		},
		"a stuck upgrade goes on with a good minor": {
			stages: []stage{version("17.66"), version("17.1")}, story: "2 3 4 1 lead:1 0 migrate-17", pods: "a1:17.1 a1:17.1 b1:17.1 b1:17.1 c1:17.1",
		},
		"a major cannot be skipped": {stages: []stage{version("18.0")}, pods: unchanged, waits: []plan.Reason{"Invalid"}},
		"a bad override is held": {
			stages: []stage{edit(func(db *api.Database) { db.Spec.Zones[0].Registry = "no spaces" })}, pods: unchanged, waits: []plan.Reason{"Invalid"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c, report := play(t, tc.stages...)
			assert.Equal(t, tc.story, story(report))
			assert.Equal(t, tc.pods, describe(c))
			assert.Equal(t, tc.waits, waits(report))
		})
	}
}

func TestPodsHaveTheSidecarAndTheirZonesOverrides(t *testing.T) {
	c, _ := play(t)
	for pod, want := range map[string]string{
		"orders-0": "registry.example.com/db:16.4 DATABASE registry.example.com/exporter:1",
		"orders-2": "registry.example.com/db:16.4 DATABASE CACHE_SIZE registry.example.com/exporter:1",
		"orders-4": "mirror.example.com/db:16.4 DATABASE mirror.example.com/exporter:1",
	} {
		var words []string
		for _, container := range plantest.Get(c, kube.PodKind, namespace, pod).Spec.Containers {
			words = append(words, container.Image)
			for _, variable := range container.Env {
				words = append(words, variable.Name)
			}
		}
		assert.Equal(t, want, strings.Join(words, " "))
		assert.NotNil(t, plantest.Get(c, kube.PersistentVolumeClaimKind, namespace, pod))
	}
}

func TestAFailedBackup(t *testing.T) {
	failed := buildJob(orders(), "backup")
	failed.Name = "orders-backup-17"
	failed.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
	fail := together(version("17.0"), func(c *plantest.Cluster) error {
		job := failed.DeepCopy()
		job.ObjectMeta = childOf(stored(c), job.Name)
		return c.Load(job)
	})
	t.Run("stops the upgrade", func(t *testing.T) {
		c, report := play(t, fail)
		assert.Empty(t, story(report))
		assert.Contains(t, waits(report), workflow.ReasonJobFailed)
		assert.EqualValues(t, "16.4", stored(c).Status.Version)
	})
	t.Run("can be tried again", func(t *testing.T) {
		c, _ := play(t, fail, func(c *plantest.Cluster) error {
			return errors.Join(c.Delete(failed), edit(func(db *api.Database) { db.Status.Upgrade = nil })(c))
		})
		assert.EqualValues(t, 17, stored(c).Status.DataMajor)
	})
	t.Run("leaves nothing once the upgrade is called off", func(t *testing.T) {
		c, report := play(t, fail, version("16.4"))
		assert.Empty(t, report.Waiting)
		assert.Nil(t, stored(c).Status.Upgrade)
		assert.Empty(t, plantest.List(c, kube.JobKind, plan.Query{}))
	})
}

func TestValidate(t *testing.T) {
	for field, change := range map[string]func(*api.Database){
		"metadata.name":      func(db *api.Database) { db.Name = strings.Repeat("x", 49) },
		"spec.repository":    func(db *api.Database) { db.Spec.Repository = "" },
		"spec.version":       func(db *api.Database) { db.Spec.Version = "latest" },
		"spec.members":       func(db *api.Database) { db.Spec.Members = 7 },
		"spec.storage":       func(db *api.Database) { db.Spec.Storage.Set(1) },
		"spec.zones:":        func(db *api.Database) { db.Spec.Zones[0].Name = "d" },
		"spec.zones[1].name": func(db *api.Database) { db.Spec.Zones[1].Name = "a" },
	} {
		db := orders()
		change(db)
		require.ErrorContains(t, db.Validate(orders()).ToAggregate(), field)
	}
}

// lagging answers from cache, but for fresh reads.
type lagging struct {
	plan.Reader
	cache plan.Reader
}

func (l lagging) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.Fresh {
		return l.Reader.Read(ctx, q)
	}
	return l.cache.Read(ctx, q)
}

func TestAnOldViewTakesNoSecondZoneDown(t *testing.T) {
	cache, _ := play(t)
	require.NoError(t, version("16.5")(cache))
	server := plantest.New(options())
	require.NoError(t, server.Load(cache.Objects("")...))
	require.NoError(t, server.Delete(plantest.Get(server, kube.PodKind, namespace, "orders-4")))

	replaces := func(r plan.Reader) bool {
		p, err := planner{}.Plan(t.Context(), r, plan.Request{Ref: api.DatabaseKind.Ref(namespace, name), Now: cache.Now()})
		require.NoError(t, err)
		return slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return step.Reason == reasonReplaced })
	}
	assert.True(t, replaces(cache), "with all members up, the update begins")
	assert.False(t, replaces(lagging{server, cache}))
}
