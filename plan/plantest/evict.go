package plantest

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// retrySeconds is the Retry-After of a refusal that only needs the status to catch up.
const retrySeconds = 10

// evict answers as the Eviction API does.
func (c *Cluster) evict(e *entry, step plan.Step) error {
	pod, err := podOf(e)
	if err != nil {
		return err
	} else if pod == nil {
		return apierrors.NewMethodNotSupported(c.kinds.resourceOf(e.ref), string(plan.Evict))
	}
	// A server looks at the UID last, when the budget is spent already.
	uid := step.Before.GetUID()
	wrongPod := uid != "" && uid != pod.UID
	if err := c.chargeEviction(e.ref, pod, wrongPod); err != nil {
		return err
	}
	if wrongPod {
		return c.kinds.conflict(e.ref)
	}
	if pods.Condition(pod, corev1.DisruptionTarget) == nil {
		marked := pod.DeepCopy()
		marked.Status.Conditions = append(marked.Status.Conditions, corev1.PodCondition{
			Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: "EvictionByEvictionAPI", LastTransitionTime: c.timestamp(0),
		})
		if _, err := c.write(kube.PodKind.In(e.ref.Cluster).Status(pod, marked)); err != nil {
			return err
		}
	}
	e = c.stores[e.ref.Cluster].get(e.ref)
	if e == nil {
		return nil
	}
	return c.remove(e, step.GracePeriodSeconds, step.Propagation)
}

// chargeEviction returns the refusal, or else takes from the pod's budget what the eviction costs.
func (c *Cluster) chargeEviction(ref plan.Ref, pod *corev1.Pod, wrongPod bool) error {
	ctx, kind := context.Background(), kube.PodDisruptionBudgetKind.In(ref.Cluster)
	namespace, _, err := kube.NamespaceKind.In(ref.Cluster).Get(ctx, c, "", ref.Namespace)
	if err != nil {
		return err
	}
	if eviction.NamespaceClosed(namespace) {
		return withCause(apierrors.NewForbidden(c.kinds.resourceOf(ref), ref.Name, errors.New("its namespace is being deleted")), corev1.NamespaceTerminatingCause)
	}
	budgets, err := kind.List(ctx, c, plan.Query{Namespace: ref.Namespace})
	if err != nil {
		return err
	}
	index := eviction.Index{}
	index.Add(budgets...)
	covering := index.Covering(pod)
	refuse := func(why string, seconds int) error {
		return withCause(apierrors.NewTooManyRequests(fmt.Sprintf("%s %s", kind.RefOf(covering[0]), why), seconds), policyv1.DisruptionBudgetCause)
	}
	switch eviction.Judge(pod, covering) {
	case eviction.Overlap:
		return &apierrors.StatusError{ErrStatus: metav1.Status{
			Status: metav1.StatusFailure, Code: http.StatusInternalServerError, Message: "several PodDisruptionBudgets cover the pod",
		}}
	case eviction.Stale:
		return refuse("has a status older than its spec", retrySeconds)
	case eviction.Backlog:
		return apierrors.NewForbidden(c.kinds.resourceOf(kind.RefOf(covering[0])), covering[0].Name, errors.New("it lists too many unconfirmed evictions"))
	case eviction.Exhausted:
		return refuse("allows no disruption now", 0)
	case eviction.Unhealthy:
		if wrongPod {
			return refuse("was checked against another pod of this name", retrySeconds)
		}
	case eviction.Spends:
		spent := covering[0].DeepCopy()
		eviction.Spend(&spent.Status, pod.Name, c.now)
		_, err = c.write(kind.Status(covering[0], spent))
	}
	return err
}

func withCause(err *apierrors.StatusError, cause metav1.CauseType) error {
	err.ErrStatus.Details.Causes = append(err.ErrStatus.Details.Causes, metav1.StatusCause{Type: cause, Message: err.ErrStatus.Message})
	return err
}
