package hub_test

import (
	"fmt"
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// In each story cluster a stays a target until the workload is deleted, so no fault
// may take an object from it before then.
func TestExplore(t *testing.T) {
	apply := exploretest.Apply
	web := deployment("web", 6, mounts("conf"))
	load := apply(cluster("a", ""), cluster("b", ""), cluster("c", ""), configMap("conf"), web)
	deleteWeb := exploretest.Delete(web)
	stories := map[string][]exploretest.Stage{
		"divided, scaled and moved": {
			load, apply(policy("p", selectsWeb+dividedOn("a, b")+"propagateDeps: true")),
			apply(deployment("web", 8, mounts("conf"))), apply(policy("p", dividedOn("a, c"))), deleteWeb,
		},
		"handed from v0.2.0 to today's API": {
			load, apply(legacyPolicy("p", selectsWeb+on("a, b")+"association: true")), apply(legacyPolicy("p", on("a, c"))),
			apply(policy("q", selectsWeb+on("a, b")+"propagateDeps: true, priority: 1, preemption: Always")), deleteWeb,
		},
	}
	for name, stages := range stories {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: append(planners(nil), member.Planner{})},
				Stages:  stages,
				Watch: func(c *plantest.Cluster) func(plantest.Record) error {
					return func(record plantest.Record) error {
						if step := record.Step; step.Verb == plan.Delete && step.Ref.Cluster == "a" && plantest.Get(c, kube.DeploymentKind, "shop", "web") != nil {
							return fmt.Errorf("%s was deleted while it was wanted", step.Ref)
						}
						return nil
					}
				},
				State: func(c *plantest.Cluster) string {
					// A division may rightly miss a cluster that has only just joined.
					manifests := (&world{Cluster: c, t: t}).manifests()
					var replicas, unpaired int64
					for _, name := range []string{"a", "b", "c"} {
						web := manifests[name+"/web"]
						if web != nil {
							replicas += at(web.Object, "spec.replicas").(int64)
						}
						if (web == nil) != (manifests[name+"/conf"] == nil) {
							unpaired++
						}
					}
					return fmt.Sprintf("%d replicas; %d clusters with only one of web and conf", replicas, unpaired)
				},
			})
		})
	}
}

// No fault may delete anything in cluster a while that is suspended, nor ever its claim.
func TestExploreSuspendedMove(t *testing.T) {
	apply := exploretest.Apply
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(nil), member.Planner{})},
		Stages: []exploretest.Stage{
			apply(cluster("a", ""), cluster("b", ""), configMap("conf"), claim, withVolumes, policy("p", selectsWeb+on("a")+"propagateDeps: true")),
			apply(policy("p", on("typo"))), apply(policy("p", on("b")+suspendA)),
			apply(policy("p", "suspension: null")),
		},
		Watch: func(c *plantest.Cluster) func(plantest.Record) error {
			return func(record plantest.Record) error {
				step := record.Step
				if step.Verb != plan.Delete || step.Ref.Cluster != "a" {
					return nil
				}
				if step.Ref.Name == "data" || plantest.Get(c, policyapi.PropagationPolicyKind, "shop", "p").Spec.Suspension != nil {
					return fmt.Errorf("%s was deleted", step.Ref)
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string { return (&world{Cluster: c, t: t}).inMember("b") },
	})
}
