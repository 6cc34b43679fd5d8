package nodeops_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func noStatus(b *policyv1.PodDisruptionBudget) { b.Status = policyv1.PodDisruptionBudgetStatus{} }

func TestPreflight(t *testing.T) {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "store", UID: "store"}}
	set := nt.ReplicaSet("db", 1)
	set.OwnerReferences = []metav1.OwnerReference{kube.DeploymentKind.ControllerRef(deployment)}
	limits := func(minAvailable, maxUnavailable *intstr.IntOrString) func(*policyv1.PodDisruptionBudget) {
		return func(b *policyv1.PodDisruptionBudget) {
			b.Spec.MinAvailable, b.Spec.MaxUnavailable = minAvailable, maxUnavailable
		}
	}
	value := func(text string) *intstr.IntOrString { return ptr.To(intstr.Parse(text)) }
	syncFailed := func(b *policyv1.PodDisruptionBudget) {
		b.Status.Conditions = []metav1.Condition{{Type: policyv1.DisruptionAllowedCondition, Reason: policyv1.SyncFailedReason}}
	}

	tests := map[string]struct {
		pod       func(*corev1.Pod)
		budgets   budgetList
		owners    []plan.Object
		options   nodeops.DrainOptions
		reason    plan.Reason
		permanent bool
		fix       string
	}{
		"a single replica names its Deployment and the count that works": {
			budgets: budgetList{nt.Budget("db", 1, 0)}, owners: []plan.Object{set, deployment},
			reason: nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "scale Deployment shop/store to 2 replicas for the drain, or set minAvailable to 0",
		},
		"but no owner of another namespace": {
			budgets: budgetList{nt.Budget("db", 1, 0)}, owners: []plan.Object{nt.With(nt.ReplicaSet("db", 1), func(set *appsv1.ReplicaSet) { set.Namespace = "other" })},
			reason: nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "run 2 replicas for the drain, or set minAvailable to 0",
		},
		"90% of 3 needs 10 replicas": {
			budgets: budgetList{nt.Budget("db", 3, 0, limits(value("90%"), nil))},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "run 10 replicas for the drain, or set minAvailable to 2",
		},
		"no count cures 100%": {
			budgets: budgetList{nt.Budget("db", 3, 0, limits(value("100%"), nil))},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "set minAvailable to 2",
		},
		"maxUnavailable 0 blocks a pod of the last wave too": {
			pod: critical, budgets: budgetList{nt.Budget("db", 3, 0, limits(nil, value("0")))},
			reason: nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "set maxUnavailable to 1",
		},
		"a budget with no limit never allows": {
			budgets: budgetList{nt.Budget("db", 0, 0, limits(nil, nil))}, owners: []plan.Object{nt.ReplicaSet("db", 3)},
			reason: nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "set minAvailable or maxUnavailable",
		},
		"one that has yet to count its pods will": {
			budgets: budgetList{nt.Budget("db", 0, 0, limits(nil, value("1")))}, owners: []plan.Object{nt.ReplicaSet("db", 3)}, reason: nodeops.ReasonBudgetExhausted,
		},
		"but not if no owner gives a scale": {
			budgets: budgetList{nt.Budget("db", 0, 0, limits(nil, value("1")))},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "use an integer minAvailable below the number of its pods",
		},
		"a status that cannot be computed": {
			budgets: budgetList{nt.Budget("db", 3, 1, spent, stale, syncFailed)},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "use an integer minAvailable below the number of its pods",
		},
		"a budget with no status is judged by its spec": {
			budgets: budgetList{nt.Budget("db", 1, 0, noStatus)},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "run 2 replicas for the drain, or set minAvailable to 0",
		},
		"also if it has never been stored": {
			budgets: budgetList{nt.Budget("db", 3, 1, noStatus, limits(nil, value("0%")), func(b *policyv1.PodDisruptionBudget) { b.Generation = 0 })},
			owners:  []plan.Object{nt.ReplicaSet("db", 3)},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "set maxUnavailable to 1",
		},
		"or was just made stricter": {
			budgets: budgetList{nt.Budget("db", 3, 1, stale, limits(value("100%"), nil))}, owners: []plan.Object{nt.ReplicaSet("db", 3)},
			reason: nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "set minAvailable to 2",
		},
		"one that was just loosened does not block": {
			budgets: budgetList{nt.Budget("db", 3, 0, stale, limits(nil, value("1")))}, owners: []plan.Object{nt.ReplicaSet("db", 3)},
			reason: nodeops.ReasonBudgetExhausted,
		},
		"one with no status and no known scale does": {
			budgets: budgetList{nt.Budget("db", 3, 1, noStatus, limits(nil, value("1")))},
			reason:  nodeops.ReasonBudgetNeverAllows, permanent: true, fix: "use an integer minAvailable below the number of its pods",
		},
		"replicas still to come make it temporary": {
			budgets: budgetList{nt.Budget("db", 1, 0)}, owners: []plan.Object{nt.ReplicaSet("db", 2)}, reason: nodeops.ReasonBudgetExhausted,
		},
		"an owned budget is reported and does not block": {
			budgets: budgetList{nt.Budget("db", 1, 0, owned)}, reason: nodeops.ReasonBudgetNeverAllows, fix: "wait for its owner, Database main, to lift it",
		},
		"an unready pod is told of AlwaysAllow": {
			pod: nt.Unready, budgets: budgetList{nt.Budget("db", 3, 1, spent, func(b *policyv1.PodDisruptionBudget) { b.Status.CurrentHealthy = 1 })},
			reason: nodeops.ReasonBudgetExhausted, fix: "set unhealthyPodEvictionPolicy to AlwaysAllow, as this pod is not Ready",
		},
		"two budgets": {
			budgets: budgetList{nt.Budget("db", 3, 1), nt.Budget("db-too", 3, 1)},
			reason:  nodeops.ReasonMultipleBudgets, permanent: true, fix: "make their selectors disjoint",
		},
		"two budgets block if one has no owner": {
			budgets: budgetList{nt.Budget("db", 3, 1, owned), nt.Budget("db-too", 3, 1)},
			reason:  nodeops.ReasonMultipleBudgets, permanent: true, fix: "make their selectors disjoint",
		},
		"but not if both have one": {
			budgets: budgetList{nt.Budget("db", 3, 1, owned), nt.Budget("db-too", 3, 1, owned)},
			reason:  nodeops.ReasonMultipleBudgets, fix: "make their selectors disjoint",
		},
		"lack of room blocks on request": {
			options: nodeops.DrainOptions{RequireRoom: true},
			reason:  nodeops.ReasonNoRoomForReplacement, permanent: true, fix: "add 1 node like a (pool=work)",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pod := nt.Pod("db-1", "a")
			if tc.pod != nil {
				tc.pod(pod)
			}
			s := nodeops.Snapshot{Nodes: nt.Nodes("a"), Pods: podList{pod, nt.Pod("logs", "a", nt.OwnedBy("DaemonSet", "logs"))}, PodBudgets: tc.budgets, Owners: tc.owners}
			outlooks, err := nodeops.Preflight(nodeops.PreflightInput{Snapshot: s, Nodes: []string{"a"}, Options: tc.options})
			require.NoError(t, err)
			require.Len(t, outlooks[0].Findings, 1)
			got := outlooks[0].Findings[0]
			assert.Equal(t, tc.reason, got.Reason)
			assert.Equal(t, tc.permanent, got.Permanent)
			assert.Equal(t, tc.fix, got.Fix)
		})
	}
}

func TestAuditBudgets(t *testing.T) {
	findings, err := nodeops.AuditBudgets(nodeops.Snapshot{
		Pods: podList{nt.Pod("api-1", "a"), nt.Pod("api-2", "a"), nt.Pod("db-1", "a"), nt.Pod("web-1", "a"), nt.Pod("new-1", "a")},
		PodBudgets: budgetList{
			nt.Budget("web", 2, 1, spent), nt.Budget("typo", 0, 0), nt.Budget("db", 1, 0), nt.Budget("api-too", 2, 1), nt.Budget("api", 2, 1), nt.Budget("new", 1, 0, noStatus),
		},
	})
	require.NoError(t, err)
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Ref.Name, " ", f.Reason, " ", f.On.Name))
	}
	assert.Equal(t, []string{"api MultipleBudgets api-too", "api-too MultipleBudgets api", "db BudgetNeverAllows db", "new BudgetNeverAllows new", "typo CoversNothing "}, got)
}
