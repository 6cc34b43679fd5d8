package lifecycle_test

import (
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
)

func ExampleAdvance() {
	now := time.Now()
	pod := lifecycle.OptIn(&corev1.Pod{})
	pod.Finalizers = []string{"prot.podopslifecycle.kusionstack.io/balancer"}

	restart := lifecycle.Operation{ID: "my-operator", Type: "restart"}
	pod, err := restart.Begin(pod, now)
	if err != nil {
		log.Fatal(err)
	}
	reconcile := func() {
		progress, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: pod, Now: now})
		if err != nil {
			log.Fatal(err)
		}
		pod = progress.Pod // A controller patches the metadata, and then the gate.
		if progress.Gate != nil {
			pod.Status.Conditions = []corev1.PodCondition{*progress.Gate}
		}
		allowed, _ := restart.Allowed(pod, 0, now)
		fmt.Println(lifecycle.PhaseOf(pod), "allowed:", allowed)
		for _, wait := range progress.Waiting {
			fmt.Println(" ", wait.Message)
		}
	}

	reconcile()
	pod.Finalizers = nil // The load balancer has let go.
	reconcile()
	pod = restart.Finish(pod)
	reconcile()
	reconcile()
	// Output:
	// Preparing allowed: false
	//   operation my-operator waits until traffic is off and finalizer prot.podopslifecycle.kusionstack.io/balancer is removed
	// Operating allowed: true
	// Completing allowed: false
	// Idle allowed: false
}

func ExampleOperation() {
	now := time.Now()
	reconcile := func(pod *corev1.Pod) (*corev1.Pod, time.Time, error) {
		restart := lifecycle.Operation{ID: "my-operator", Type: "restart"}
		next, err := restart.Begin(pod, now)
		if err != nil {
			return nil, time.Time{}, err
		}
		allowed, wakeAt := restart.Allowed(next, 10*time.Second, now)
		if allowed {
			fmt.Println("restarting")
			next = restart.Finish(next)
		}
		return next, wakeAt, nil
	}

	pod := lifecycle.OptIn(&corev1.Pod{})
	for range 3 {
		next, wakeAt, err := reconcile(pod)
		if err != nil {
			log.Fatal(err)
		}
		if !wakeAt.IsZero() {
			fmt.Println("drained; look again in", wakeAt.Sub(now))
			now = wakeAt
		}
		pod = drain(next, now)
	}
	// Output:
	// drained; look again in 10s
	// restarting
}

// drain plays the lifecycle's planner, which closes the gate and then allows the operation.
func drain(pod *corev1.Pod, now time.Time) *corev1.Pod {
	for range 2 {
		progress, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: pod, Now: now})
		if err != nil {
			log.Fatal(err)
		}
		pod = progress.Pod
		if progress.Gate != nil {
			pod.Status.Conditions = []corev1.PodCondition{*progress.Gate}
		}
	}
	return pod
}
