package remediation_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/nodeops/remediation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

const deadlock = "KernelDeadlock"

func rule() api.NodeRemediationSpecTemplate {
	return api.NodeRemediationSpecTemplate{NodeOperationTemplateName: "repair", Rule: api.NodeRemediationRule{
		Conditions: []api.NodeConditionMatcher{{Type: deadlock, Status: corev1.ConditionTrue}},
	}}
}

func watching(name, node string) *api.NodeRemediation {
	return &api.NodeRemediation{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: api.NodeRemediationSpec{NodeName: node, NodeRemediationSpecTemplate: rule()}}
}

func repair(changes ...func(*api.NodeOperationTemplateTemplateSpec)) *api.NodeOperationTemplate {
	template := &api.NodeOperationTemplate{ObjectMeta: metav1.ObjectMeta{Name: "repair"}}
	template.Spec.Template.Spec = nt.Operation("", "").Spec.NodeOperationSpecTemplate
	nt.With(&template.Spec.Template, changes...)
	return template
}

func endless(t *api.NodeOperationTemplateTemplateSpec) {
	t.Spec.JobTemplate.Spec.Suspend = ptr.To(true)
}

func start(t *testing.T, planner remediation.Planner, failImage string, objects ...plan.Object) *plantest.Cluster {
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{operation.Planner{}, planner, remediation.TemplatePlanner{}}, FailImage: failImage})
	require.NoError(t, cluster.Load(objects...))
	return cluster
}

// settle returns the reasons of the waits that are left.
func settle(t *testing.T, cluster *plantest.Cluster) (waits []plan.Reason) {
	t.Helper()
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	for _, wait := range report.Waiting {
		waits = append(waits, wait.Reason)
	}
	return waits
}

func TestRemediation(t *testing.T) {
	type template = api.NodeOperationTemplateTemplateSpec
	type statuses = []corev1.ConditionStatus
	tests := map[string]struct {
		planner    remediation.Planner
		repair     *api.NodeOperationTemplate
		failImage  string
		conditions statuses
		phases     []api.NodeOperationPhase
		count      int64
		waits      []plan.Reason
		takes      time.Duration
	}{
		"an uncured node stays out":       {repair: repair(), conditions: statuses{"True"}, phases: []api.NodeOperationPhase{"Running"}, count: 1, waits: []plan.Reason{"NotRemediated"}},
		"a successful repair is kept":     {repair: repair(), conditions: statuses{"True", "False"}, phases: []api.NodeOperationPhase{"Completed"}},
		"a running Job is left to finish": {repair: repair(endless), conditions: statuses{"True", "False"}, phases: []api.NodeOperationPhase{"Running"}, waits: []plan.Reason{"JobRunning"}},
		"a repair with no Job yet is cancelled": {
			repair: repair(func(t *template) { t.Spec.EvictionStrategy = "None" }), conditions: statuses{"True", "False"},
		},
		"Unknown does not arm it again": {
			repair: repair(), failImage: "job", conditions: statuses{"True", "Unknown", "True"},
			phases: []api.NodeOperationPhase{"Failed"}, count: 1, waits: []plan.Reason{"NotRemediated"},
		},
		"OK does": {
			repair: repair(), failImage: "job", conditions: statuses{"True", "False", "True"},
			phases: []api.NodeOperationPhase{"Failed", "Failed"}, count: 1, waits: []plan.Reason{"NotRemediated"},
		},
		"a fixed name serves one episode": {
			repair: repair(func(t *template) { t.Metadata.Name = "once" }), conditions: statuses{"True", "False", "True"},
			phases: []api.NodeOperationPhase{"Completed"}, waits: []plan.Reason{"NameTaken"},
		},
		"a missing template is waited for": {repair: nt.With(repair(), func(t *api.NodeOperationTemplate) { t.Name = "other" }), conditions: statuses{"True"}, waits: []plan.Reason{"TemplateNotFound"}},
		"the condition must last": {
			planner: remediation.Planner{MinDuration: time.Hour}, repair: repair(), conditions: statuses{"True", "False"},
			phases: []api.NodeOperationPhase{"Completed"}, takes: time.Hour,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := start(t, tc.planner, tc.failImage, nt.Node("a"), nt.Pod("web-1", "a"), watching("kernel", "a"), tc.repair)
			var waits []plan.Reason
			for _, status := range tc.conditions {
				require.NoError(t, plantest.Edit(cluster, kube.NodeKind, "", "a", nt.Condition(deadlock, status)))
				waits = settle(t, cluster)
			}
			var phases []api.NodeOperationPhase
			for _, op := range plantest.List(cluster, api.NodeOperationKind, plan.Query{}) {
				phases = append(phases, op.Status.Phase)
			}
			assert.Equal(t, tc.phases, phases)
			assert.Equal(t, tc.waits, waits)
			assert.Equal(t, tc.count, plantest.Get(cluster, api.NodeRemediationKind, "", "kernel").Status.OperationsCount)
			assert.Equal(t, tc.takes, cluster.Now().Sub(nt.Now))
		})
	}
}

// lagging serves remediations from an old cluster, except in fresh reads.
type lagging struct {
	*plantest.Cluster
	old *plantest.Cluster
}

func (l lagging) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK == api.NodeRemediationKind.GVK && !q.Fresh {
		return l.old.Read(ctx, q)
	}
	return l.Cluster.Read(ctx, q)
}

func TestOldViewStartsNoSecondRepair(t *testing.T) {
	objects := []plan.Object{nt.Node("a", nt.Condition(deadlock, "True")), watching("kernel", "a"), repair()}
	objects[1].SetUID("kernel")
	view := lagging{start(t, remediation.Planner{}, "job", objects...), start(t, remediation.Planner{}, "job", objects...)}
	settle(t, view.Cluster)
	assert.NotNil(t, plantest.Get(view.Cluster, api.NodeOperationKind, "", "kernel-6923dd1bc0"), "names are stored, and must not change")
	p, err := remediation.Planner{}.Plan(t.Context(), view, plan.Request{Ref: api.NodeRemediationKind.Ref("", "kernel"), Now: nt.Now})
	require.NoError(t, err)
	assert.Empty(t, p.Steps)
}

func TestRepairThatWasOnlyCounted(t *testing.T) {
	tests := map[string]struct {
		counted corev1.ObjectReference
		want    int
	}{
		"is created":                      {counted: corev1.ObjectReference{Name: "lost"}, want: 1},
		"unless it was seen, and deleted": {counted: corev1.ObjectReference{Name: "lost", UID: "lost"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			kernel := watching("kernel", "a")
			kernel.Status = api.NodeRemediationStatus{NodeStatus: api.NodeStatusBad, OperationsCount: 1, ActiveNodeOperation: tc.counted}
			cluster := start(t, remediation.Planner{}, "job", nt.Node("a", nt.Condition(deadlock, "True")), kernel, repair())
			assert.Equal(t, []plan.Reason{"NotRemediated"}, settle(t, cluster))
			assert.Len(t, plantest.List(cluster, api.NodeOperationKind, plan.Query{}), tc.want)
		})
	}
}

func TestTemplate(t *testing.T) {
	template := &api.NodeRemediationTemplate{ObjectMeta: metav1.ObjectMeta{Name: "kernel", UID: "kernel"}}
	template.Spec.NodeSelector, template.Spec.Template.Spec, template.Spec.Template.Metadata.Name = map[string]string{"pool": "work"}, rule(), "first"
	cluster := start(t, remediation.Planner{}, "", template, repair(endless), nt.Node("a"), nt.Node("b", nt.Condition(deadlock, "True")), nt.Node("c"))
	expect := func(waits []plan.Reason, want ...string) {
		t.Helper()
		assert.Equal(t, waits, settle(t, cluster))
		var got []string
		for _, r := range plantest.List(cluster, api.NodeRemediationKind, plan.Query{}) {
			got = append(got, fmt.Sprint(r.Name, " on ", r.Spec.NodeName))
		}
		assert.Equal(t, want, got)
	}
	const onB, onC = "kernel-b-19ba1ef2d5 on b", "kernel-c-e531571df8 on c"
	running := []plan.Reason{"JobRunning"}
	expect(running, "first on a", onB, onC)

	require.NoError(t, cluster.Delete(nt.Node("a")))
	expect(running, onB, onC)

	_, err := cluster.Advance(t.Context(), time.Minute)
	require.NoError(t, err)
	duplicate := watching("a-duplicate", "c")
	duplicate.OwnerReferences = []metav1.OwnerReference{api.NodeRemediationTemplateKind.ControllerRef(template)}
	require.NoError(t, cluster.Load(duplicate))
	expect(running, onB, onC)

	require.NoError(t, plantest.Edit(cluster, kube.NodeKind, "", "b", func(n *corev1.Node) { n.Labels, n.Status.Conditions = nil, nil }))
	expect([]plan.Reason{"JobRunning", "JobRunning"}, onB, onC)

	job := plantest.List(cluster, kube.JobKind, plan.Query{})[0]
	job.Spec.Suspend = ptr.To(false)
	require.NoError(t, cluster.Apply(job))
	expect(nil, onC)

	name := plantest.List(cluster, api.NodeRemediationKind, plan.Query{})[0].Name
	require.NoError(t, plantest.Edit(cluster, api.NodeRemediationKind, "", name, func(r *api.NodeRemediation) { r.Labels = map[string]string{"mine": "kept"} }))
	require.NoError(t, plantest.Edit(cluster, api.NodeRemediationTemplateKind, "", "kernel", func(t *api.NodeRemediationTemplate) {
		t.Spec.Template.Metadata.Labels, t.Spec.Template.Spec.NodeOperationTemplateName = map[string]string{"team": "infra"}, "reboot"
	}))
	expect(nil, onC)
	updated := plantest.Get(cluster, api.NodeRemediationKind, "", name)
	assert.Equal(t, map[string]string{"mine": "kept", "team": "infra"}, updated.Labels)
	assert.Equal(t, "reboot", updated.Spec.NodeOperationTemplateName)
}
