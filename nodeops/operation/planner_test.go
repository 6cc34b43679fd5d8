package operation_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

type objects = []plan.Object

func in(phase api.NodeOperationPhase) func(*api.NodeOperation) {
	return func(op *api.NodeOperation) {
		op.Status.Phase, op.Annotations = phase, map[string]string{"kubeplan.io/phase-time": nt.Now.Format(time.RFC3339)}
	}
}

func suspended(op *api.NodeOperation) { op.Spec.JobTemplate.Spec.Suspend = ptr.To(true) }

func deleted(op *api.NodeOperation) {
	op.DeletionTimestamp, op.Finalizers = ptr.To(metav1.NewTime(nt.Now)), []string{"example.com/hold"}
}

// jobOf is a Job of the operation "op", which ends by itself unless it is suspended.
func jobOf(name string, suspend bool) *batchv1.Job {
	return &batchv1.Job{Spec: batchv1.JobSpec{Suspend: &suspend}, ObjectMeta: metav1.ObjectMeta{
		Namespace: nt.Namespace, Name: name, OwnerReferences: []metav1.OwnerReference{api.NodeOperationKind.ControllerRef(nt.Operation("op", ""))},
	}}
}

func load(t testing.TB, options plantest.Options, all ...plan.Object) *plantest.Cluster {
	t.Helper()
	if options.Planners == nil {
		options.Planners = []plan.Planner{operation.Planner{}}
	}
	cluster := plantest.New(options)
	require.NoError(t, cluster.Load(all...))
	return cluster
}

func settle(t testing.TB, cluster *plantest.Cluster) plantest.Report {
	t.Helper()
	report, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	return report
}

// state words the operations' phases, the tainted nodes and the number of Jobs.
func state(cluster *plantest.Cluster) string {
	var parts []string
	for _, op := range plantest.List(cluster, api.NodeOperationKind, plan.Query{}) {
		parts = append(parts, op.Name+" "+string(op.Status.Phase))
	}
	for _, node := range plantest.List(cluster, kube.NodeKind, plan.Query{}) {
		if slices.ContainsFunc(node.Spec.Taints, api.IsOperatingTaint) {
			parts = append(parts, node.Name+" tainted")
		}
	}
	return strings.Join(append(parts, fmt.Sprint("jobs ", len(plantest.List(cluster, kube.JobKind, plan.Query{})))), ", ")
}

func waits(report plantest.Report) (list []string) {
	for _, wait := range report.Waiting {
		list = append(list, wait.Ref.Name+" "+string(wait.Reason))
	}
	return list
}

func TestOperation(t *testing.T) {
	tainted := nt.Node("a", nt.Tainted(api.OperatingTaintKey))
	hopeless := objects{nt.Node("a"), nt.Pod("db-1", "a"), nt.Operation("op", "a")}
	tests := map[string]struct {
		planner   operation.Planner
		failImage string
		objects   objects
		want      string
		waits     []string
		reason    string
		takes     time.Duration
	}{
		"a hopeless drain touches nothing": {
			objects: append(objects{nt.Budget("db", 1, 0), nt.Pod("web-1", "a")}, hopeless...),
			want:    "op Pending, jobs 0", waits: []string{"db-1 BudgetNeverAllows", "op DrainBlocked"}, reason: "The drain could never finish",
		},
		"also before its budget has a status": {
			objects: append(objects{nt.Budget("db", 1, 0, func(b *policyv1.PodDisruptionBudget) { b.Status = policyv1.PodDisruptionBudgetStatus{} })}, hopeless...),
			want:    "op Pending, jobs 0", waits: []string{"db-1 BudgetNeverAllows", "op DrainBlocked"}, reason: "The drain could never finish",
		},
		"unless preflight is off": {
			planner: operation.Planner{SkipPreflight: true}, objects: append(objects{nt.Budget("db", 1, 0)}, hopeless...),
			want: "op Draining, a tainted, jobs 0", waits: []string{"db-1 BudgetNeverAllows", "op Draining"},
		},
		"or the budget has an owner": {
			objects: append(objects{nt.Budget("db", 1, 0, func(b *policyv1.PodDisruptionBudget) { b.OwnerReferences = jobOf("", false).OwnerReferences })}, hopeless...),
			want:    "op Draining, a tainted, jobs 0", waits: []string{"db-1 BudgetNeverAllows", "op Draining"},
		},
		"a failed Job hands the node back": {
			failImage: "job", objects: objects{nt.Node("a"), nt.Operation("op", "a")}, want: "op Failed, jobs 1", reason: "Job has failed",
		},
		"no Job runs for a deleted node": {objects: objects{nt.Operation("op", "a", in("Drained"))}, want: "op Failed, jobs 0", reason: "Node has been deleted"},
		"but a Job that runs outlives its node": {
			objects: objects{nt.Operation("op", "a", in("Running")), jobOf("work", false)}, want: "op Completed, jobs 1", reason: "Job has completed",
		},
		"a Job that never appears is not made again": {
			objects: objects{tainted, nt.Operation("op", "a", in("JobCreating"))}, want: "op Failed, jobs 0", reason: "Job has been deleted", takes: time.Minute,
		},
		"a deleted Job fails its operation": {objects: objects{tainted, nt.Operation("op", "a", in("Running"))}, want: "op Failed, jobs 0", reason: "Job has been deleted"},
		"two Jobs fail it and leave no taint": {
			objects: objects{tainted, nt.Operation("op", "a", in("Running")), jobOf("one", false), jobOf("two", false)}, want: "op Failed, jobs 2", reason: "More than one Job has run",
		},
		"but only once both have ended": {
			objects: objects{tainted, nt.Operation("op", "a", in("Running")), jobOf("one", false), jobOf("two", true)},
			want:    "op Running, a tainted, jobs 2", waits: []string{"op JobRunning"},
		},
		"a missing remediation does not hold it": {
			objects: objects{nt.Node("a"), nt.Operation("op", "a", func(op *api.NodeOperation) {
				op.OwnerReferences = []metav1.OwnerReference{{APIVersion: api.GroupVersion.String(), Kind: "NodeRemediation", Name: "gone", UID: "gone"}}
			})},
			want: "op Completed, jobs 1", reason: "Job has completed",
		},
		"someone else's Job has the name": {
			objects: objects{
				nt.Node("a"), nt.Operation("op", "a", func(op *api.NodeOperation) { op.Spec.JobTemplate.Metadata.Name = "work" }),
				&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "work"}},
			},
			want: "op Drained, a tainted, jobs 1", waits: []string{"op JobNameTaken"},
		},
		"a deleted operation starts nothing": {objects: objects{tainted, nt.Operation("op", "a", in("Drained"), deleted)}, want: "op Drained, jobs 0"},
		"but holds its node while its Job runs": {
			objects: objects{tainted, nt.Operation("op", "a", in("Running"), deleted), jobOf("work", true), nt.Operation("other", "a", deleted)},
			want:    "op Running, other , a tainted, jobs 1",
		},
		"a pod on a dead node is waited for a minute past its grace": {
			objects: objects{nt.Node("a", nt.Condition(corev1.NodeReady, corev1.ConditionUnknown)), nt.Pod("web-1", "a"), nt.Operation("op", "a")},
			want:    "op Completed, jobs 1", reason: "Job has completed", takes: 91 * time.Second,
		},
		"a finalizer on a live node is waited for": {
			objects: objects{nt.Node("a"), nt.Pod("web-1", "a", nt.Terminating(time.Hour, "example.com/hold")), nt.Operation("op", "a")},
			want:    "op Draining, a tainted, jobs 0", waits: []string{"web-1 StuckTerminating", "op Draining"},
		},
		"it starts when the window opens": {
			planner: operation.Planner{Windows: transition.Windows{{Start: 2 * time.Hour, Length: time.Hour}}},
			objects: objects{nt.Node("a"), nt.Operation("op", "a")}, want: "op Completed, jobs 1", reason: "Job has completed", takes: 2 * time.Hour,
		},
		"a budget whose annotations are full admits no more": {
			objects: objects{nt.Node("a"), nt.Operation("op", "a"), nt.NodeBudget("work", 1, func(b *api.NodeDisruptionBudget) {
				b.Annotations = map[string]string{"note": strings.Repeat("x", 256<<10-10)}
			})},
			want: "op Pending, jobs 0", waits: []string{"op TooLarge"}, reason: "Due to NodeDisruptionBudget violation",
		},
		"a recorded admission keeps its slot from an older operation": {
			objects: objects{
				nt.Node("a"), nt.Node("b"), nt.Operation("op", "a"), nt.Operation("second", "b", suspended),
				nt.NodeBudget("work", 1, func(b *api.NodeDisruptionBudget) {
					b.Annotations = map[string]string{"kubeplan.io/admitted": `{"op-second":"b","op-gone":"a"}`}
				}),
			},
			want:  "op Pending, second Running, b tainted, jobs 1",
			waits: []string{"op NodeBudgetExhausted", "second JobRunning"}, reason: "Due to NodeDisruptionBudget violation",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := load(t, plantest.Options{Planners: []plan.Planner{tc.planner}, FailImage: tc.failImage}, tc.objects...)
			report := settle(t, cluster)
			assert.Equal(t, tc.want, state(cluster))
			assert.Equal(t, tc.waits, waits(report))
			assert.Equal(t, tc.reason, plantest.Get(cluster, api.NodeOperationKind, "", "op").Status.Reason)
			assert.Equal(t, tc.takes, cluster.Now().Sub(nt.Now))
		})
	}
}

func TestJob(t *testing.T) {
	for name, want := range map[string]string{"op": "nodeops-op-ba006822c6", strings.Repeat("x", 100): "nodeops-" + strings.Repeat("x", 45) + "2bb0d741a3"} {
		cluster := load(t, plantest.Options{Planners: []plan.Planner{operation.Planner{PinJob: true}}}, nt.Node("a"), nt.Operation(name, "a"))
		settle(t, cluster)
		job := plantest.List(cluster, kube.JobKind, plan.Query{})[0]
		assert.Equal(t, want, job.Name, "names are stored, and must not change")
		assert.Equal(t, "a", job.Spec.Template.Spec.NodeName)
		assert.Equal(t, []corev1.Toleration{{Key: api.OperatingTaintKey, Operator: "Exists", Effect: "NoSchedule"}}, job.Spec.Template.Spec.Tolerations)
	}
}

func TestInvalidObjectsHoldOnlyWhatTheyApplyTo(t *testing.T) {
	cluster := load(t, plantest.Options{}, nt.Node("a"), nt.Node("b"), nt.Node("c"), nt.Operation("fine", "a"), nt.Operation("held", "b"))
	for _, step := range []plan.Step{
		api.NodeOperationKind.Create(nt.Operation("bad", "c", func(op *api.NodeOperation) { op.Spec.JobTemplate.Metadata.Namespace = "" })),
		api.NodeDisruptionBudgetKind.Create(nt.NodeBudget("typo", 5, func(b *api.NodeDisruptionBudget) {
			b.Spec.Selector, b.Spec.TaintTargets = map[string]string{corev1.LabelHostname: "b"}, []api.TaintTarget{{Operator: "In"}}
		})),
	} {
		require.NoError(t, cluster.Write(t.Context(), step).Err)
	}
	assert.Equal(t, []string{"typo Invalid", "bad Invalid", "held NodeBudgetExhausted"}, waits(settle(t, cluster)))
	assert.Equal(t, "bad Pending, fine Completed, held Pending, jobs 1", state(cluster))
}

func TestRefusedEvictionStopsNoOtherAndIsNeverADelete(t *testing.T) {
	refuseFirst := func(_ string, step plan.Step) error {
		if step.Verb == plan.Evict && step.Ref.Name == "web-1" {
			return apierrors.NewInternalError(errors.New("a webhook is down"))
		}
		return nil
	}
	cluster := load(t, plantest.Options{Intercept: refuseFirst}, nt.Node("a"), nt.Pod("web-1", "a"), nt.Pod("web-2", "a"), nt.Operation("op", "a"))
	_, err := cluster.Advance(t.Context(), time.Minute)
	require.NoError(t, err)
	assert.Equal(t, "op Draining, a tainted, jobs 0", state(cluster))
	assert.Nil(t, plantest.Get(cluster, kube.PodKind, nt.Namespace, "web-1").DeletionTimestamp)
	assert.Nil(t, plantest.Get(cluster, kube.PodKind, nt.Namespace, "web-2"))
}

func threeDrains() objects {
	all := objects{nt.Node("spare"), nt.NodeBudget("work", 2), nt.ReplicaSet("web", 3), nt.Budget("web", 3, 1)}
	for _, node := range []string{"a", "b", "c"} {
		all = append(all, nt.Node(node), nt.Pod("web-"+node, node), nt.Operation("op-"+node, node))
	}
	return all
}

func TestAnyOneWriteMayFail(t *testing.T) {
	for failing, writes := 1, 1; writes >= failing-1; failing++ {
		writes = 0
		var cluster *plantest.Cluster
		cluster = load(t, plantest.Options{
			Intercept: func(planner string, _ plan.Step) error {
				if planner == "nodeoperation" {
					if writes++; writes == failing {
						return errors.New("the connection broke")
					}
				}
				return nil
			},
			Observe: func(plantest.Record) { require.LessOrEqual(t, strings.Count(state(cluster), "tainted"), 2) },
		}, threeDrains()...)
		settle(t, cluster)
		require.Equal(t, "op-a Completed, op-b Completed, op-c Completed, jobs 3", state(cluster), "write %d fails", failing)
		require.Empty(t, plantest.Get(cluster, api.NodeDisruptionBudgetKind, "", "work").Annotations)
	}
}

func TestWritesOfADrain(t *testing.T) {
	cluster := load(t, plantest.Options{}, nt.Node("a"), nt.NodeBudget("work", 1), nt.Pod("web-1", "a"), nt.Pod("web-2", "a"), nt.Operation("op", "a"))
	var got []string
	for _, record := range settle(t, cluster).Steps {
		got = append(got, fmt.Sprint(record.Step.Verb, " ", record.Step.Ref.GVK.Kind))
	}
	const phase = "patch NodeOperation"
	assert.Equal(t, []string{
		"patch NodeDisruptionBudget", "status NodeOperation", phase, "patch Node", "evict Pod", "evict Pod",
		phase, "create Job", phase, phase, phase, "patch Node", "patch NodeDisruptionBudget", "patch Job",
	}, got)
}

// lagging serves one kind from an old cluster, except in fresh reads.
type lagging struct {
	*plantest.Cluster
	kind string
	old  *plantest.Cluster
}

func (l lagging) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK.Kind == l.kind && !q.Fresh {
		return l.old.Read(ctx, q)
	}
	return l.Cluster.Read(ctx, q)
}

func TestOldViewDoesNoHarm(t *testing.T) {
	tainted := nt.Node("a", nt.Tainted(api.OperatingTaintKey))
	tests := map[string]struct {
		kind     string
		old, now objects
	}{
		"the taint of an operation not seen yet stays": {"NodeOperation", nil, objects{tainted, nt.Operation("op", "a", in("Running")), jobOf("work", true)}},
		"a Job that has run and gone is not made again": {
			"NodeOperation", objects{nt.Operation("op", "a", in("Drained"))}, objects{nt.Node("a"), nt.Operation("op", "a", in("Completed"))},
		},
		"a deleted operation evicts no pod":  {"NodeOperation", objects{nt.Operation("op", "a", in("Draining"))}, objects{nt.Node("a"), nt.Pod("web-1", "a")}},
		"a pod not seen yet holds the drain": {"Pod", nil, objects{tainted, nt.Pod("web-1", "a"), nt.Operation("op", "a", in("Draining"))}},
		"a Job not seen yet is not missing":  {"Job", nil, objects{tainted, nt.Operation("op", "a", in("Running")), jobOf("work", true)}},
		"a node not seen yet is not deleted": {"Node", nil, objects{tainted, nt.Operation("op", "a", in("Draining"))}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			view := lagging{load(t, plantest.Options{}, tc.now...), tc.kind, load(t, plantest.Options{}, tc.old...)}
			p, err := operation.Planner{}.Plan(t.Context(), view, plan.Request{Now: nt.Now})
			require.NoError(t, err)
			assert.Empty(t, p.Steps)
		})
	}
}

func TestRandomOperations(t *testing.T) {
	phases := []api.NodeOperationPhase{"", "Pending", "Draining", "Drained", "JobCreating", "Running", "Sleeping"}
	for seed := range int64(14) {
		op := apitest.Random(api.NodeOperationKind.KindInfo, seed).(*api.NodeOperation)
		op.Name, op.Spec.NodeName, op.Status.Phase = "op", "a", phases[seed%7]
		cluster := load(t, plantest.Options{}, nt.Node("a"))
		require.NoError(t, cluster.Write(t.Context(), api.NodeOperationKind.Create(op)).Err)
		settle(t, cluster)
		assert.Contains(t, state(cluster), "jobs 0")
	}
}

// BenchmarkPlan plans for a fleet with a fifth of its nodes waiting for their turn.
func BenchmarkPlan(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		for name, phase := range map[string]api.NodeOperationPhase{"rest": "Completed", "change": "Pending"} {
			b.Run(fmt.Sprint(name, "-", nodes), func(b *testing.B) {
				s := nt.Fleet(nodes)
				all := slices.Concat(s.Owners, asObjects(s.Pods), asObjects(s.PodBudgets), asObjects(s.NodeBudgets), asObjects(s.Nodes))
				for i, node := range s.Nodes[:nodes/5] {
					op := nt.Operation(node.Name, node.Name, in(phase))
					if all = append(all, op); phase == "Pending" && i < nodes/20 {
						op.Status.Phase = "Draining"
						nt.Tainted(api.OperatingTaintKey)(node)
					}
				}
				cluster := load(b, plantest.Options{NoBuiltInStandIns: true}, all...)
				p, err := operation.Planner{}.Plan(b.Context(), cluster, plan.Request{Now: nt.Now})
				require.NoError(b, err)
				require.Equal(b, name == "rest", len(p.Steps) == 0)
				b.ReportAllocs()
				for b.Loop() {
					_, _ = operation.Planner{}.Plan(b.Context(), cluster, plan.Request{Now: nt.Now})
				}
			})
		}
	}
}

func asObjects[T plan.Object](list []T) (all objects) {
	for _, obj := range list {
		all = append(all, obj)
	}
	return all
}

func TestAnInvalidWindowIsAnError(t *testing.T) {
	planner := operation.Planner{Windows: transition.Windows{{Start: time.Hour}}}
	_, err := planner.Plan(t.Context(), plantest.New(plantest.Options{}), plan.Request{Now: nt.Now})
	assert.ErrorContains(t, err, "Planner.Windows[0].Length")
}
