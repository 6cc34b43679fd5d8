package operation_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// jobDeleter deletes each Job as soon as it says so.
type jobDeleter func(*batchv1.Job) bool

func (jobDeleter) Info() plan.Info {
	return plan.Info{Name: "job-deleter", For: []plan.KindInfo{kube.JobKind.KindInfo}, Writes: []plan.Access{kube.JobKind.Allow(plan.Delete)}}
}

func (due jobDeleter) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	job, found, err := kube.JobKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if found && job.DeletionTimestamp == nil && due(job) {
		p.Add(kube.JobKind.Delete(job).Because("Due", "its time has come"))
	}
	return p, err
}

func jobDeletions() map[string]jobDeletion {
	return map[string]jobDeletion{
		"by its TTL": {func(job *batchv1.Job) bool { return !workload.JobUnfinished(job) }, nt.Operation("op", "a"), "op Completed, jobs 0"},
		"by hand":    {func(*batchv1.Job) bool { return true }, nt.Operation("op", "a", suspended), "op Failed, jobs 0"},
	}
}

type jobDeletion struct {
	deleter   jobDeleter
	operation *api.NodeOperation
	want      string
}

func TestJobDeletedBeforeItIsRecordedRunsOnce(t *testing.T) {
	for name, tc := range jobDeletions() {
		t.Run(name, func(t *testing.T) {
			var cluster *plantest.Cluster
			created := 0
			cluster = load(t, plantest.Options{
				StandIns: []plan.Planner{tc.deleter},
				Intercept: func(planner string, step plan.Step) error {
					if stopped := created > 0 && cluster.Now().Before(nt.Now.Add(time.Minute)); stopped && planner == "nodeoperation" {
						return errors.New("the planner has stopped")
					}
					if step.Verb == plan.Create && step.Ref.GVK == kube.JobKind.GVK {
						created++
					}
					return nil
				},
			}, nt.Node("a"), tc.operation)
			settle(t, cluster)
			assert.Equal(t, 1, created)
			assert.Equal(t, tc.want, state(cluster))
		})
	}
}

func TestExploreJobDeletion(t *testing.T) {
	for name, tc := range jobDeletions() {
		t.Run(name, func(t *testing.T) {
			// As a planner, the deleter also moves between any two passes of the other.
			options := plantest.Options{Planners: []plan.Planner{operation.Planner{}, tc.deleter}}
			exploretest.RunNodeOperations(t, options, state, exploretest.Load(nt.Node("a"), tc.operation))
		})
	}
}

func uncured(op *api.NodeOperation) {
	op.OwnerReferences = []metav1.OwnerReference{{APIVersion: api.GroupVersion.String(), Kind: "NodeRemediation", Name: "fix", UID: "fix"}}
}

func repair() *api.NodeRemediation {
	remediation := &api.NodeRemediation{ObjectMeta: metav1.ObjectMeta{Name: "fix", UID: "fix"}}
	remediation.Spec.NodeName, remediation.Spec.NodeOperationTemplateName = "a", "reboot"
	remediation.Spec.Rule.Conditions = []api.NodeConditionMatcher{{Type: "Broken", Status: corev1.ConditionTrue}}
	return remediation
}

func TestExploreACureAfterTheJobIsGone(t *testing.T) {
	options := plantest.Options{Planners: []plan.Planner{operation.Planner{}, jobDeletions()["by its TTL"].deleter}}
	then := func(want string) exploretest.Stage {
		return func(c *plantest.Cluster) error {
			if got := state(c); got != want {
				return fmt.Errorf("the state is %q, not %q", got, want)
			}
			return nil
		}
	}
	exploretest.RunNodeOperations(t, options, state,
		exploretest.Load(nt.Node("a", nt.Condition("Broken", corev1.ConditionTrue)), repair(), nt.Operation("op", "a", uncured)),
		then("op Running, a tainted, jobs 0"),
		func(c *plantest.Cluster) error {
			return plantest.Edit(c, kube.NodeKind, "", "a", func(node *corev1.Node) {
				node.Status = nt.Node("a", nt.Condition("Broken", corev1.ConditionFalse)).Status
			})
		},
		then("op Completed, jobs 0"),
	)
}

func TestJobFinalizer(t *testing.T) {
	const finalizer = "kubeplan.io/node-operation"
	tests := map[string]struct {
		operation *api.NodeOperation
		delete    plan.Object
		want      string
		kept      bool
	}{
		"stays while the Job runs":        {operation: nt.Operation("op", "a", suspended), want: "op Running, a tainted, jobs 1", kept: true},
		"goes when the operation ends":    {operation: nt.Operation("op", "a"), want: "op Completed, jobs 1"},
		"goes when the operation is gone": {operation: nt.Operation("op", "a", suspended), delete: nt.Operation("op", "a"), want: "jobs 0"},
		"goes when the operation is being deleted": {
			operation: nt.Operation("op", "a", suspended, func(op *api.NodeOperation) { op.Finalizers = []string{"example.com/hold"} }),
			delete:    nt.Operation("op", "a"), want: "op Running, a tainted, jobs 1",
		},
		"goes when the Job has completed, though the node is not cured": {operation: nt.Operation("op", "a", uncured), want: "op Running, a tainted, jobs 1"},
		"is not needed to keep that node out": {
			operation: nt.Operation("op", "a", uncured), delete: jobOf("nodeops-op-ba006822c6", false), want: "op Running, a tainted, jobs 0",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := load(t, plantest.Options{}, nt.Node("a", nt.Condition("Broken", corev1.ConditionTrue)), repair(), tc.operation)
			settle(t, cluster)
			if tc.delete != nil {
				require.NoError(t, cluster.Delete(tc.delete))
				settle(t, cluster)
			}
			assert.Equal(t, tc.want, state(cluster))
			kept := slices.ContainsFunc(plantest.List(cluster, kube.JobKind, plan.Query{}), func(job *batchv1.Job) bool {
				return slices.Contains(job.Finalizers, finalizer)
			})
			assert.Equal(t, tc.kept, kept)
		})
	}
}
