package clusters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
)

const defaultThreshold = 30 * time.Second

// Health asks a member's API server how it is, every 10 seconds. The reference is that of its
// Cluster. An error means that the member cannot be reached.
var Health = plan.NewProbe[HealthReport]("cluster-health").Every(10 * time.Second)

// HealthReport is what a member says of itself.
type HealthReport struct {
	// Ready is what its /readyz says.
	Ready bool
	// Version is its Kubernetes version. If empty, the last one stands.
	Version string
}

// ErrNoConnection is for a prober of [Health] to wrap if it was given no way to reach a
// member. That says nothing of the member, so its status stays as it is.
var ErrNoConnection = errors.New("there is no connection to it")

// StatusPlanner keeps the status of each Cluster that does not pull its Works: the condition
// Ready, the version, the APIs, and the totals of its nodes and pods. It needs a prober for
// [Health], and to list and watch the members' nodes and pods. Its zero value works.
type StatusPlanner struct {
	_ base.Room
	// Threshold is how long a member must give the same answer before Ready turns. Zero means
	// 30 seconds. A Cluster's first answer counts at once.
	Threshold time.Duration
}

// Info implements [plan.Planner]. It describes the access to the hub.
func (StatusPlanner) Info() plan.Info {
	return plan.Info{
		Name:   "clusterstatus",
		For:    []plan.KindInfo{clusterapi.ClusterKind.KindInfo},
		Writes: []plan.Access{clusterapi.ClusterKind.Allow(plan.Status)},
	}
}

// Plan implements [plan.Planner].
func (p StatusPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (out plan.Plan, err error) {
	cluster, found, err := clusterapi.ClusterKind.Get(ctx, r, "", req.Ref.Name)
	if !found || cluster.Spec.SyncMode == clusterapi.Pull {
		return out, err
	}
	answer, silence := Health.Read(ctx, r, req.Ref)
	var failed *plan.ProbeError
	switch {
	case errors.Is(silence, ErrNoConnection):
		out.Wait(req.Ref, ReasonNoConnection, "its status is left as it is: %v", silence)
		return out, nil
	case silence != nil && !errors.As(silence, &failed), ctx.Err() != nil:
		return out, cmp.Or(ctx.Err(), silence)
	}

	after := cluster.DeepCopy()
	latest := conditionOf(answer, failed, cluster.Status.Conditions)
	after.Status.Conditions, out.WakeAt = p.withAnswer(cluster.Status.Conditions, latest, req.Now)
	after.Status.KubernetesVersion = cmp.Or(answer.Version, cluster.Status.KubernetesVersion)
	if answer.Ready {
		if err := readContents(ctx, r, cluster.Name, &after.Status); err != nil {
			out.Wait(req.Ref, ReasonUnreachable, "its APIs and resources stay as they were last seen: %v", err)
		}
	}
	if !equality.Semantic.DeepEqual(cluster.Status, after.Status) {
		step := clusterapi.ClusterKind.Status(cluster, after).Because(plan.ReasonStatusChanged, "%s", latest.Message)
		step.Routine = slices.Equal(cluster.Status.Conditions, after.Status.Conditions)
		plannerstatus.AddIfFits(&out, step)
	}
	return out, nil
}

// conditionOf words an answer, or the lack of one.
func conditionOf(answer HealthReport, failed *plan.ProbeError, old []metav1.Condition) metav1.Condition {
	c := metav1.Condition{Type: clusterapi.ClusterConditionAnswering, Status: metav1.ConditionFalse}
	switch {
	case failed != nil:
		c.Reason, c.Message = string(ReasonClusterNotReachable), fmt.Sprintf("its API server cannot be reached: %v", failed.Err)
	case answer.Ready:
		c.Status, c.Reason, c.Message = metav1.ConditionTrue, string(ReasonClusterReady), "its API server is ready"
	default:
		c.Reason, c.Message = string(ReasonClusterNotReady), "its API server answers that it is not ready"
	}
	// An error can differ at each try, and would be written each time.
	if last := meta.FindStatusCondition(old, c.Type); last != nil && last.Reason == c.Reason {
		c.Message = last.Message
	}
	return c
}

// withAnswer records the latest answer, and has Ready follow it once it has stood for the
// threshold. Until then it returns when that will be.
func (p StatusPlanner) withAnswer(old []metav1.Condition, latest metav1.Condition, now time.Time) (conditions []metav1.Condition, wakeAt time.Time) {
	conditions = plannerstatus.WithCondition(old, latest, now)
	due := meta.FindStatusCondition(conditions, latest.Type).LastTransitionTime.Add(cmp.Or(p.Threshold, defaultThreshold))
	if ready := meta.FindStatusCondition(old, clusterapi.ClusterConditionReady); ready != nil && ready.Status != latest.Status && due.After(now) {
		return conditions, due
	}
	latest.Type = clusterapi.ClusterConditionReady
	return plannerstatus.WithCondition(conditions, latest, now), time.Time{}
}
