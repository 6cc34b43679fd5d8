package poddecoration_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// TestExplore takes a decoration through a canary in two sets, a full rollout and its deletion.
func TestExplore(t *testing.T) {
	for _, way := range []string{"InPlaceIfPossible", "Recreate", "Replace"} {
		t.Run(way, func(t *testing.T) {
			scenario := plantest.Scenario{
				Options: plantest.Options{Planners: planners(false)},
				Stages: []func(*plantest.Cluster) error{
					func(c *plantest.Cluster) error {
						return c.Load(set("api", 1, policy(way)), set("web", 2, policy(way)), decor("mesh", proxy("v1"), `historyLimit: 1`))
					},
					func(c *plantest.Cluster) error { return world{c, t}.changeMesh(proxy("v2"), partition(2)) },
					func(c *plantest.Cluster) error { return world{c, t}.changeMesh(proxy("v3"), partition(3)) },
					func(c *plantest.Cluster) error { return c.Delete(decor("mesh")) },
				},
				Watch: func(c *plantest.Cluster) func(plantest.Record) error {
					return func(record plantest.Record) error {
						if record.Step.Ref.GVK != kube.PodKind.GVK {
							return nil
						}
						w := world{c, t}
						if mesh := w.mesh(); mesh != nil && mesh.DeletionTimestamp == nil && strings.Contains(w.proxies(), "-") {
							return fmt.Errorf("a pod lacks the sidecar: %s", w.proxies())
						}
						return nil
					}
				},
				State: func(c *plantest.Cluster) string {
					// Which pods a partition takes may rightly differ.
					serving := map[string]int{}
					for _, pod := range plantest.List(c, kube.PodKind, plan.Query{}) {
						serving[fmt.Sprint(pod.Spec.Containers[0].Image, " ", lifecycle.Available(pod))]++
					}
					return fmt.Sprint(serving, len(plantest.List(c, kusion.PodDecorationKind, plan.Query{})))
				},
			}
			exploretest.Run(t, scenario)
		})
	}
}

func TestExploreALostPodUnderAMistake(t *testing.T) {
	for name, mistake := range mistakes {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: planners(false)},
				Stages: []func(*plantest.Cluster) error{
					func(c *plantest.Cluster) error { return c.Load(set("web", 2), decor("mesh", proxy("v1"))) },
					func(c *plantest.Cluster) error {
						return errors.Join(world{c, t}.spoilMesh(mistake), c.Delete(plantest.List(c, kube.PodKind, plan.Query{})[0]))
					},
					func(c *plantest.Cluster) error {
						if proxies := (world{c, t}).proxies(); proxies != "v1 v1" {
							return fmt.Errorf("the pods have %q", proxies)
						}
						return world{c, t}.changeMesh(`historyLimit: 1`, `template: {metadata: []}`)
					},
				},
				State: func(c *plantest.Cluster) string { return world{c, t}.proxies() },
			})
		})
	}
}

// TestExploreAPartitionOverSets has new sets want the one place in a partition at once.
func TestExploreAPartitionOverSets(t *testing.T) {
	exploretest.Run(t, plantest.Scenario{
		// With no lifecycle no pod is updated, so the place stays free for a new one.
		Options: plantest.Options{Planners: []plan.Planner{collaset.Planner{}, poddecoration.Planner{}}, NoBuiltInStandIns: true},
		Stages: []func(*plantest.Cluster) error{
			func(c *plantest.Cluster) error { return c.Load(decor("mesh", proxy("v1")), set("old", 1)) },
			func(c *plantest.Cluster) error { return world{c, t}.changeMesh(proxy("v2"), partition(1)) },
			func(c *plantest.Cluster) error {
				return c.Load(set("a", 1), set("b", 1), set("c", 1), set("d", 1), set("e", 1))
			},
		},
		Watch: func(c *plantest.Cluster) func(plantest.Record) error {
			return func(record plantest.Record) error {
				if record.Step.Verb != plan.Create || record.Step.Ref.GVK != kube.PodKind.GVK {
					return nil
				}
				if proxies := (world{c, t}).proxies(); strings.Count(proxies, "v2") > 1 {
					return fmt.Errorf("partition 1 is exceeded: %s", proxies)
				}
				return nil
			}
		},
		// An old view may rightly leave the place to the pod that exists.
		State: func(c *plantest.Cluster) string { return fmt.Sprint(len(plantest.List(c, kube.PodKind, plan.Query{}))) },
	})
}
