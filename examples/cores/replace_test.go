package cores_test

import (
	"fmt"
	"log"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// replace marks the pods that may go now. podlifecycle.Planner then takes their traffic
// off and deletes them. Give it fresh pods: a cache may show one as up that the last pass
// took down.
func replace(store *Store, revision string, pods map[string]*corev1.Pod, nodes map[string]*corev1.Node, now time.Time) (p plan.Plan, err error) {
	leader := store.Status.Leader
	in := rollout.SelectInput{Revision: revision, Pace: rollout.Pace{
		MaxUnavailable:  ptr.To(intstr.FromInt32((store.Spec.Members - 1) / 2)),
		OneGroupAtATime: true,
		Order:           rollout.Last(leader),
		Gates: []rollout.Gate{{Name: "leader", Check: func(m rollout.Member, _ []rollout.Member) (bool, string) {
			return m.Name != leader || !m.Ready, "it leads, until a switchover"
		}}},
	}}
	for ordinal, zone := range store.Status.Zones {
		// A member without a pod is listed as not ready, so that it counts against the quorum.
		member := rollout.Member{Name: fmt.Sprint(store.Name, "-", ordinal), Revision: revision}
		if pod := pods[member.Name]; pod != nil {
			member = rollout.MemberOf(pod)
			member.Busy = lifecycle.Busy(pod)
			// As an outdated member, one on a cordoned node shares the update's budget.
			if node := nodes[pod.Spec.NodeName]; node != nil && nodeops.Cordoned(node) {
				member.Revision = "cordoned"
			}
		}
		member.Group = zone
		in.Members = append(in.Members, member)
	}
	selection, err := rollout.Select(in)
	for _, picked := range selection.Picked {
		pod := pods[picked.Name]
		p.Add(kube.PodKind.Patch(pod, lifecycle.MarkForDeletion(pod, now)).InLane(pod.Name).Because("Replaced", "it is outdated, or its node is cordoned"))
	}
	for _, held := range selection.Waiting {
		p.Wait(kube.PodKind.Ref(store.Namespace, held.Name), held.Reason, "%s", held.Message)
	}
	return p, err
}

// Bare pods are replaced a zone at a time, within the quorum, and the leader last.
func Example_replacePods() {
	store := orders()
	store.Status = StoreStatus{Zones: []string{"a", "a", "b", "b", "c"}, Leader: "orders-0"}
	pods := map[string]*corev1.Pod{}
	for ordinal, revision := range []string{"v1", "v2", "v1", "v1", "v2"} {
		pod := lifecycle.OptIn(&corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: fmt.Sprint("orders-", ordinal), Labels: map[string]string{appsv1.ControllerRevisionHashLabelKey: revision}},
			Spec:       corev1.PodSpec{NodeName: store.Status.Zones[ordinal] + "1"},
			Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		})
		pods[pod.Name] = pod
	}
	nodes := map[string]*corev1.Node{"c1": {Spec: corev1.NodeSpec{Unschedulable: true}}}

	p, err := replace(store, "v2", pods, nodes, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range p.Steps {
		fmt.Println("replace", step.Ref.Name)
	}
	for _, wait := range p.Waiting {
		fmt.Println(wait.Ref.Name, "waits:", wait.Reason)
	}
	// Output:
	// replace orders-2
	// replace orders-3
	// orders-4 waits: OtherGroup
	// orders-0 waits: OtherGroup
}
