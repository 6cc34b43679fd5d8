package statefulset_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
	nodeopsapi "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func (w *world) evict(pod string) plan.Outcome {
	return w.Write(w.t.Context(), kube.PodKind.Evict(w.pod(pod))).Outcome
}

func TestADrainEvictsAMemberOnlyInItsTurn(t *testing.T) {
	stop := &hook{wait: []string{"db-1"}}
	w := running(t, database(), stop.beforeStop).cordon("db-0", "db-1").after(time.Minute)
	assert.Equal(t, []plan.Outcome{plan.Refused, plan.Refused}, []plan.Outcome{w.evict("db-0"), w.evict("db-1")})

	stop.wait = nil
	w.after(5 * time.Second)
	assert.Equal(t, []plan.Outcome{plan.Refused, plan.Done}, []plan.Outcome{w.evict("db-0"), w.evict("db-1")})
	w.after(5 * time.Second)
	assert.Equal(t, []plan.Outcome{plan.Refused, plan.Done}, []plan.Outcome{w.evict("db-1"), w.evict("db-0")})
	assert.Empty(t, w.settle().requireCurrent().deleted())
	assert.Equal(t, 1, w.mostDown)
}

func TestACordonAloneMovesAMemberAtEveryStage(t *testing.T) {
	long(t)
	for name, stage := range map[string]rollout.Stage{"approval": {NeedsApproval: true}, "soak": {Soak: time.Hour}, "failure": {Check: failing}} {
		w := running(t, database(), canary(stage)).edit(image("2")).after(time.Minute)
		node := w.pod("db-0").Spec.NodeName
		assert.Equal(t, "2 1 2", w.cordon("db-0").after(time.Minute).tags(), name)
		assert.NotEqual(t, node, w.pod("db-0").Spec.NodeName, name)
	}
}

func TestAReleasedMemberIsProtectedAgain(t *testing.T) {
	long(t)
	tests := map[string]func(w *world, health, stop *hook){
		"another goes down": func(_ *world, health, _ *hook) { health.wait = []string{"db-2"} },
		"the hook objects":  func(_ *world, _, stop *hook) { stop.wait = []string{"db-0"} },
		"the cordon ends": func(w *world, _, _ *hook) {
			require.NoError(t, uncordonAll(w.Cluster))
		},
	}
	for name, happen := range tests {
		t.Run(name, func(t *testing.T) {
			health, stop := &hook{}, &hook{}
			w := running(t, database(), health.healthy, stop.beforeStop).cordon("db-0").after(time.Second)
			require.Equal(t, []string{"patch db-0 NodeCordoned"}, w.acts)
			happen(w, health, stop)
			assert.Empty(t, w.after(time.Minute).deleted())
			assert.Equal(t, plan.Refused, w.evict("db-0"))
		})
	}
}

func TestAMemberThatWouldReturnIsNotMoved(t *testing.T) {
	w := running(t, database(func(s *DatabaseSpec) {
		s.Template.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	}))
	assert.Empty(t, w.cordon("db-0").settle().acts)
	assert.Equal(t, []plan.Reason{statefulset.ReasonPinned}, w.warnings())
}

func TestTheTaintOfANodeOperationIsACordon(t *testing.T) {
	tests := map[string]struct {
		taint, tolerated string
		deleted          []string
	}{
		"it moves a member":                 {taint: nodeopsapi.OperatingTaintKey, deleted: []string{"db-0"}},
		"even one that tolerates kubectl's": {taint: nodeopsapi.OperatingTaintKey, tolerated: corev1.TaintNodeUnschedulable, deleted: []string{"db-0"}},
		"but not one that tolerates it":     {taint: nodeopsapi.OperatingTaintKey, tolerated: nodeopsapi.OperatingTaintKey},
		"another taint moves none":          {taint: "example.com/gpu"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, database(func(s *DatabaseSpec) {
				s.Template.Spec.Tolerations = []corev1.Toleration{{Key: cmp.Or(tc.tolerated, "example.com/other"), Operator: corev1.TolerationOpExists}}
			}))
			require.NoError(t, plantest.Edit(w.Cluster, kube.NodeKind, "", w.pod("db-0").Spec.NodeName, func(node *corev1.Node) {
				node.Spec.Taints = []corev1.Taint{{Key: tc.taint, Effect: corev1.TaintEffectNoSchedule}}
			}))
			assert.Equal(t, tc.deleted, w.settle().deleted())
		})
	}
}

func TestAnotherBudgetIsReported(t *testing.T) {
	w := running(t, database())
	require.NoError(t, w.Load(&policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "db"},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: w.set().Spec.Selector, MinAvailable: ptr.To(intstr.FromInt32(2))},
	}))
	assert.Equal(t, []plan.Reason{statefulset.ReasonOtherBudget}, w.settle().warnings())
}

func TestIgnoreDrains(t *testing.T) {
	w := running(t, database(), func(in *statefulset.Input) { in.IgnoreDrains = true }).cordon("db-0").settle().requireCurrent()
	assert.Equal(t, []string{"delete db-drain Applied"}, w.acts)
	assert.Equal(t, plan.Done, w.evict("db-0"))
}

func TestACordonAloneLeavesTheLastMemberThatServes(t *testing.T) {
	long(t)
	t.Run("a drain evicts it", func(t *testing.T) {
		w := running(t, database(replicas(1))).cordon("db-0").after(time.Hour)
		assert.Empty(t, w.deleted())
		assert.Equal(t, "Available Progressing:NodeCordoned", w.holds())
		assert.Equal(t, plan.Done, w.evict("db-0"))
		w.settle().requireCurrent()
	})
	t.Run("whatever the budget", func(t *testing.T) {
		w := running(t, database(replicas(2), parallel), budget("100%")).cordon("db-0", "db-1").settle().requireCurrent()
		assert.Len(t, w.deleted(), 2)
		assert.Equal(t, 1, w.mostDown)
	})
}

// tied gives a member's claim a volume that only nodes like its own can mount.
func tied(member, label string) func(*plantest.Cluster) error {
	return func(c *plantest.Cluster) error {
		node := plantest.Get(c, kube.NodeKind, "", plantest.Get(c, kube.PodKind, ns, member).Spec.NodeName)
		claim := plantest.Get(c, kube.PersistentVolumeClaimKind, ns, "data-"+member)
		_, volume := nodetest.Volume(claim.Spec.VolumeName, nodetest.Reaching(label, node.Labels[label]))
		return c.Load(volume)
	}
}

func TestACordonAloneLeavesAMemberThatCouldNotReturn(t *testing.T) {
	tests := map[string]struct {
		label   string
		deleted []string
		holds   string
	}{
		"a volume on its node":            {label: corev1.LabelHostname, holds: "Available Progressing:NodeCordoned"},
		"one in a zone with another node": {label: corev1.LabelTopologyZone, deleted: []string{"db-0"}, holds: "Available"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, database())
			require.NoError(t, tied("db-0", tc.label)(w.Cluster))
			assert.Equal(t, tc.deleted, w.cordon("db-0").after(time.Hour).deleted())
			assert.Equal(t, tc.holds, w.holds())
			assert.True(t, serving(w.pod("db-0")))
			assert.Equal(t, tc.deleted == nil, w.evict("db-0") == plan.Done, "whether a drain may evict it")
		})
	}
}
