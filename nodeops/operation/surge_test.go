package operation_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// pinned is a Deployment whose budget lets no pod go, with all its pods on node a.
type pinned struct {
	deployment *appsv1.Deployment
	set        *appsv1.ReplicaSet
	pods       []*corev1.Pod
	budget     *policyv1.PodDisruptionBudget
	others     objects
}

func newPinned(replicas int, changes ...func(*pinned)) objects {
	w := &pinned{budget: nt.Budget("web", int32(replicas), 0), others: objects{nt.Node("a"), nt.Node("b")}}
	w.deployment, w.set, w.pods = nt.Deployment("web", slices.Repeat([]string{"a"}, replicas)...)
	nt.With(w, changes...)
	all := append(w.others, w.deployment, w.set, w.budget)
	for _, pod := range w.pods {
		all = append(all, pod)
	}
	return all
}

func mounting(mode corev1.PersistentVolumeAccessMode) func(*pinned) {
	return func(w *pinned) {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}
		w.pods[0].Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: source}}
		w.others = append(w.others, &corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "data"},
			Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: []corev1.PersistentVolumeAccessMode{mode}, VolumeName: "data"},
		}, &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "data"}})
	}
}

var byHash = &metav1.LabelSelector{MatchLabels: map[string]string{"pod-template-hash": "v1"}}

func networkPolicy(namespace string, spec networkingv1.NetworkPolicySpec) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "guard"}, Spec: spec}
}

func guarded(namespace string, spec networkingv1.NetworkPolicySpec) func(*pinned) {
	return func(w *pinned) { w.others = append(w.others, networkPolicy(namespace, spec)) }
}

// admitting lets in the pods of this hash, from the namespace if one is named.
func admitting(namespace string) networkingv1.NetworkPolicySpec {
	peer := networkingv1.NetworkPolicyPeer{PodSelector: byHash}
	if namespace != "" {
		peer.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
	}
	return networkingv1.NetworkPolicySpec{Ingress: []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{peer}}}}
}

func neverReady(w *pinned) { w.set.Spec.Template.Spec.Containers[0].Image = "broken" }

func surgeOptions(planner operation.Planner) plantest.Options {
	planner.Surge = true
	return plantest.Options{Planners: []plan.Planner{planner}, FailImage: "broken"}
}

// webPods counts the Deployment's pods that serve, and those that are detached.
func webPods(c *plantest.Cluster) (serving, detached int) {
	for _, pod := range plantest.List(c, kube.PodKind, plan.Query{}) {
		if pod.Labels["app"] != "web" || !pods.Live(pod) {
			continue
		}
		if pods.Ready(pod) {
			serving++
		}
		if pod.Labels["kubeplan.io/surge"] != "" || pod.Labels["pod-template-hash"] != "v1" || metav1.GetControllerOf(pod) == nil {
			detached++
		}
	}
	return serving, detached
}

func TestSurge(t *testing.T) {
	tests := map[string]struct {
		planner  operation.Planner
		replicas int
		change   func(*pinned)
		// blockedBy is part of the message on a pod that is not moved.
		blockedBy string
		takes     time.Duration
	}{
		"one replica under minAvailable 1": {},
		"three replicas, one at a time":    {replicas: 3},
		"under maxUnavailable 0": {change: func(w *pinned) {
			w.budget.Spec.MinAvailable, w.budget.Spec.MaxUnavailable = nil, ptr.To(intstr.FromInt32(0))
		}},
		"a detached pod is not taken for an unmanaged one": {
			planner: operation.Planner{Drain: nodeops.DrainOptions{Block: []plan.Reason{nodeops.ReasonUnmanaged}}},
		},
		"after minReadySeconds":       {change: func(w *pinned) { w.set.Spec.MinReadySeconds = 600 }, takes: 10 * time.Minute},
		"with a claim that is shared": {change: mounting(corev1.ReadWriteMany)},
		"not with one that is not":    {change: mounting(corev1.ReadWriteOnce), blockedBy: "claim data cannot be mounted on two nodes"},
		"not under Recreate": {
			change: func(w *pinned) { w.deployment.Spec.Strategy.Type = "Recreate" }, blockedBy: "has the strategy Recreate",
		},
		"not under maxSurge 0": {
			change: func(w *pinned) {
				w.deployment.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: ptr.To(intstr.FromString("0%"))}
			},
			blockedBy: "has maxSurge 0",
		},
		"not if one more is too few": {
			change: func(w *pinned) { w.budget.Spec.MinAvailable = ptr.To(intstr.FromInt32(2)) }, blockedBy: "one more pod would not meet its budget",
		},
		"not if it would leave its budget": {
			change:    func(w *pinned) { w.budget.Spec.Selector.MatchLabels["pod-template-hash"] = "v1" },
			blockedBy: "its budget selects by pod-template-hash",
		},
		"not if it would lose its traffic": {
			change: func(w *pinned) {
				w.others = append(w.others, &corev1.Service{
					ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "blue"}, Spec: corev1.ServiceSpec{Selector: w.set.Spec.Template.Labels},
				})
			},
			blockedBy: "Service blue selects by pod-template-hash",
		},
		"not if it would leave a NetworkPolicy": {
			change: guarded(nt.Namespace, networkingv1.NetworkPolicySpec{PodSelector: *byHash}), blockedBy: "NetworkPolicy shop/guard selects by pod-template-hash",
		},
		"not if it would come under one": {
			change: guarded(nt.Namespace, networkingv1.NetworkPolicySpec{PodSelector: metav1.LabelSelector{
				MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "pod-template-hash", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"v1"}}},
			}}),
			blockedBy: "NetworkPolicy shop/guard",
		},
		"not if others could no longer reach it": {
			change: guarded(nt.Namespace, networkingv1.NetworkPolicySpec{
				Egress: []networkingv1.NetworkPolicyEgressRule{{To: []networkingv1.NetworkPolicyPeer{{PodSelector: byHash}}}},
			}),
			blockedBy: "NetworkPolicy shop/guard",
		},
		"not if another namespace would shut it out":      {change: guarded("db", admitting(nt.Namespace)), blockedBy: "NetworkPolicy db/guard"},
		"under a NetworkPolicy that goes on selecting it": {change: guarded(nt.Namespace, networkingv1.NetworkPolicySpec{})},
		"beside one for another namespace's own pods":     {change: guarded("db", admitting(""))},
		"beside one for a third namespace's pods":         {change: guarded(nt.Namespace, admitting("db"))},
		"not a bare ReplicaSet's":                         {change: func(w *pinned) { w.set.OwnerReferences = nil }, blockedBy: "can never allow an eviction"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			replicas := max(tc.replicas, 1)
			var changes []func(*pinned)
			if tc.change != nil {
				changes = append(changes, tc.change)
			}
			cluster := load(t, surgeOptions(tc.planner), append(newPinned(replicas, changes...), nt.Operation("op", "a"))...)
			report := settle(t, cluster)

			serving, detached := webPods(cluster)
			assert.Equal(t, replicas, serving)
			assert.Zero(t, detached)
			if tc.blockedBy != "" {
				assert.Equal(t, "op Pending, jobs 0", state(cluster))
				require.Equal(t, []string{"web-1 BudgetNeverAllows", "op DrainBlocked"}, waits(report))
				assert.Contains(t, report.Waiting[0].Message, tc.blockedBy)
				return
			}
			assert.Equal(t, "op Completed, jobs 1", state(cluster))
			assert.Empty(t, report.Warnings)
			var moves []string
			for _, record := range report.Steps {
				if record.Planner == "nodeoperation" && record.Step.Ref.GVK == kube.PodKind.GVK {
					moves = append(moves, string(record.Step.Verb))
					assert.True(t, record.Step.Verb != plan.Evict || record.Time.Sub(nt.Now) >= tc.takes, "evicted at %s", record.Time)
				}
			}
			assert.Equal(t, slices.Repeat([]string{"patch", "evict"}, replicas), moves)
		})
	}
}

func TestSurgeKeepsThePodWhileItsSuccessorIsNotReady(t *testing.T) {
	tests := map[string]func(*plantest.Cluster) error{
		"until the operation is deleted":            func(c *plantest.Cluster) error { return c.Delete(nt.Operation("op", "a")) },
		"until a NetworkPolicy selects by its hash": func(c *plantest.Cluster) error { return c.Load(networkPolicy(nt.Namespace, admitting(""))) },
		"until the ReplicaSet is scaled to zero": func(c *plantest.Cluster) error {
			set := plantest.List(c, kube.ReplicaSetKind, plan.Query{})[0].DeepCopy()
			set.Spec.Replicas = ptr.To[int32](0)
			return c.Apply(set)
		},
	}
	for name, end := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := load(t, surgeOptions(operation.Planner{}), append(newPinned(1, neverReady), nt.Operation("op", "a"))...)
			report := settle(t, cluster)
			require.Equal(t, []string{"web-1 Surging", "op Draining"}, waits(report))
			assert.Regexp(t, `ReplicaSet web has 1 available without it, and it has 0; web-\w+ is not: container \w+: ImagePullBackOff`, report.Waiting[0].Message)

			require.NoError(t, end(cluster))
			report = settle(t, cluster)
			assert.True(t, slices.ContainsFunc(report.Steps, func(r plantest.Record) bool { return r.Step.Reason == operation.ReasonReleased }))
			_, detached := webPods(cluster)
			assert.Zero(t, detached)
		})
	}
}

func TestExploreSurge(t *testing.T) {
	operate := exploretest.Load(nt.Operation("op", "a"))
	tests := map[string]struct {
		replicas int
		stages   []exploretest.Stage
	}{
		"two pods move": {2, []exploretest.Stage{exploretest.Load(newPinned(2)...), operate}},
		"a NetworkPolicy comes in mid-way": {1, []exploretest.Stage{
			exploretest.Load(newPinned(1, neverReady)...), operate, exploretest.Load(networkPolicy(nt.Namespace, admitting(""))),
		}},
		"the operation is deleted in mid-way": {1, []exploretest.Stage{
			exploretest.Load(newPinned(1, neverReady)...), operate,
			func(c *plantest.Cluster) error { return c.Delete(nt.Operation("op", "a")) },
		}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			scenario := plantest.Scenario{
				Options: surgeOptions(operation.Planner{}),
				State: func(c *plantest.Cluster) string {
					serving, detached := webPods(c)
					return fmt.Sprintf("%s, %d serving, %d detached", state(c), serving, detached)
				},
				Watch: func(c *plantest.Cluster) exploretest.Check {
					return func(plantest.Record) error {
						if serving, _ := webPods(c); serving < tc.replicas {
							return fmt.Errorf("only %d pods serve", serving)
						}
						return nil
					}
				},
			}
			scenario.Stages = append(scenario.Stages, tc.stages...)
			scenario.Stages = append(scenario.Stages, func(c *plantest.Cluster) error {
				if _, detached := webPods(c); detached > 0 {
					return errors.New("a pod is left detached")
				}
				return nil
			})
			exploretest.Run(t, scenario)
		})
	}
}
