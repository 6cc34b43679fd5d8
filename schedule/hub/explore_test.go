package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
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
			apply(deployment("web", 8, mounts("conf"))), apply(cluster("d", ""), policy("p", dividedOn("a, d"))), deleteWeb,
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
				State: func(c *plantest.Cluster) string { return (&world{Cluster: c, t: t}).works() },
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

var webRef = kube.DeploymentKind.Ref("shop", "web")

func TestExploreMoves(t *testing.T) {
	apply := exploretest.Apply
	load := apply(cluster("a", ""), cluster("b", ""), configMap("conf"), deployment("web", 2, mounts("conf")), tagIn("b", "broken"))
	story := func(spec string) []exploretest.Stage {
		return []exploretest.Stage{
			load, apply(policy("p", selectsWeb+inTurn+spec)), apply(tainted("a")), apply(tagIn("b", "mended")),
			apply(untainted("a")), apply(resourceBinding("web-deployment", rebalances)),
		}
	}
	keepsHealthy := func(c *plantest.Cluster) exploretest.Check {
		return exploretest.MovesKeepHealthyCopies(c, webRef, "web-deployment")
	}
	neverTwo := func(c *plantest.Cluster) exploretest.Check { return exploretest.NeverTwoCopies(c, webRef) }
	byHand := func(spec string) []exploretest.Stage {
		return []exploretest.Stage{
			load, apply(resourceBinding("web-deployment", bindsWeb+spec+"clusters: [{name: a}]")),
			apply(resourceBinding("web-deployment", "clusters: [{name: b}]")), apply(tagIn("b", "mended")),
		}
	}
	tests := map[string]struct {
		stages []exploretest.Stage
		// holds is the invariant of the story, and fails that of the other purge mode.
		holds, fails func(*plantest.Cluster) exploretest.Check
	}{
		"gracefully":         {story("propagateDeps: true"), keepsHealthy, neverTwo},
		"directly":           {story(directly), neverTwo, keepsHealthy},
		"gracefully by hand": {byHand(""), keepsHealthy, neverTwo},
		"directly by hand":   {byHand(directly), neverTwo, keepsHealthy},
		"after a failure": {[]exploretest.Stage{
			load, apply(tagIn("a", "broken")), apply(policy("p", selectsWeb+inTurn+"failover: {application: {}}")),
			apply(resourceBinding("web-deployment", rebalances)),
		}, keepsHealthy, neverTwo},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			scenario := plantest.Scenario{
				Options: plantest.Options{Planners: append(planners(nil), member.Planner{}), FailImage: "broken"},
				Stages:  tc.stages, Watch: tc.holds,
				State: func(c *plantest.Cluster) string {
					if plantest.Get(c, bindingapi.ResourceBindingKind, "shop", "web-deployment") == nil {
						return ""
					}
					w := &world{Cluster: c, t: t}
					return fmt.Sprint(w.works(), "; a: ", w.inMember("a"), "; b: ", w.inMember("b"), "; ", w.tasks())
				},
			}
			exploretest.Run(t, scenario)
			scenario.Watch = tc.fails
			_, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{Count: 1})
			require.ErrorContains(t, err, "copies")
		})
	}
}

func TestExploreOneClusterAfterAnother(t *testing.T) {
	apply := exploretest.Apply
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(nil), member.Planner{}), FailImage: "broken"},
		Stages: []exploretest.Stage{
			apply(cluster("a", ""), cluster("b", ""), cluster("c", ""), webAt("1", 2, ""), policy(paced(oneAtATime), selectsWeb)),
			apply(webAt("broken", 3, "")), apply(webAt("broken", 4, "")), apply(webAt("2", 4, "")),
		},
		Watch: func(c *plantest.Cluster) exploretest.Check {
			return func(plantest.Record) error {
				if tags := (&world{Cluster: c, t: t}).tags(); strings.Count(tags, "broken") > 1 {
					return fmt.Errorf("the bad image has reached more than one cluster: %s", tags)
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string {
			w := &world{Cluster: c, t: t}
			return fmt.Sprint(w.works(), strings.Count(w.tags(), ":broken"), strings.Count(w.tags(), ":2"))
		},
	})
}

func TestExploreAJobRunsOnce(t *testing.T) {
	apply := exploretest.Apply
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(nil), member.Planner{})},
		Stages: []exploretest.Stage{
			apply(cluster("a", ""), cluster("b", ""), cluster("c", "")),
			apply(job("parallelism: 4, completions: 12, suspend: true"), policy("p", selectsJobs+weighing(3, 1))),
			apply(job("parallelism: 6"), policy("p", weighing(1, 3))), apply(job("suspend: false"), tainted("a")),
			exploretest.Delete(resourceBinding("load-job", "")),
		},
		Watch: func(*plantest.Cluster) exploretest.Check {
			started := sets.New[string]()
			return func(record plantest.Record) error {
				if step := record.Step; step.Verb == plan.Create && step.Ref.GVK == kube.JobKind.GVK {
					if started.Has(step.Ref.Cluster) || started.Len() == 2 {
						return fmt.Errorf("%s runs again", step.Ref)
					}
					started.Insert(step.Ref.Cluster)
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string {
			var succeeded int32
			if job := plantest.Get(c, kube.JobKind, "shop", "load"); job != nil {
				succeeded = job.Status.Succeeded
			}
			return fmt.Sprint(succeeded, " succeeded; Works: ", len((&world{Cluster: c, t: t}).manifests()))
		},
	})
}
