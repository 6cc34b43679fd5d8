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
