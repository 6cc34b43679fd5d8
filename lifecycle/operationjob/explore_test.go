package operationjob_test

import (
	"fmt"
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestExplore(t *testing.T) {
	load := func(objects ...plan.Object) func(*plantest.Cluster) error {
		return func(c *plantest.Cluster) error { return c.Load(objects...) }
	}
	const restartHeld = `{action: Restart, targets: [{name: held}]`
	tests := map[string][]func(*plantest.Cluster) error{
		"jobs that succeed": {
			load(pod("a"), webSet("app")),
			load(job("j", restartA), job("k", restartA), job("l", replaceWeb0)),
		},
		"jobs that are given up": {
			load(pod("held", trafficFinalizer), webSet("broken")),
			load(job("j", restartHeld+`, activeDeadlineSeconds: 3600}`), job("k", `{action: Replace, targets: [{name: web-0}], activeDeadlineSeconds: 3600}`)),
			load(job("l", restartHeld+`}`), job("m", replaceWeb0)),
			func(c *plantest.Cluster) error { return c.Delete(job("l", `{}`), job("m", `{}`)) },
		},
	}
	for name, stages := range tests {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: []plan.Planner{operationjob.Planner{}, podlifecycle.Planner{}, collaset.Planner{}}, FailImage: "broken"},
				Stages:  stages,
				State: func(c *plantest.Cluster) (state string) {
					w := world{c, t}
					for _, job := range plantest.List(c, kusion.OperationJobKind, plan.Query{}) {
						state += fmt.Sprintln(job.Name, w.progress(job.Name))
					}
					for _, pod := range plantest.List(c, kube.PodKind, plan.Query{}) {
						state += fmt.Sprintln(pod.Name, w.restarts(pod.Name), pod.Finalizers, pod.Annotations, lifecycle.Operations(pod))
					}
					return state
				},
			})
		})
	}
}
