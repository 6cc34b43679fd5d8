package application_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

// plainDefinitions need no CUE, which would take most of the time of a schedule.
const plainDefinitions = `{apiVersion: core.oam.dev/v1beta1, kind: ComponentDefinition, metadata: {name: server, namespace: shop}, spec: {schematic: {kube: {
  template: {apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {containers: [{name: main}]}}}},
  parameters: [{name: image, type: string, fieldPaths: ["spec.template.spec.containers[0].image"]}]}}}}
---
{apiVersion: core.oam.dev/v1beta1, kind: ComponentDefinition, metadata: {name: settings, namespace: shop}, spec: {schematic: {kube: {
  template: {apiVersion: v1, kind: ConfigMap},
  parameters: [{name: old, type: string, fieldPaths: [data.old]}, {name: k, type: string, fieldPaths: [data.k]}]}}}}`

func TestExploreWorkflow(t *testing.T) {
	gated := steps(
		"{name: gate, type: suspend, outputs: [{name: revision, valueFrom: context.appRevision}]}",
		"{name: c, type: apply-component, properties: {component: c}, inputs: [{from: revision, parameterKey: k}]}")
	explore(t, spec(settings("c", "old: x")+settings("dropped", "")), spec(settings("c", ""), gated), resume, remove(configMap("c", "", "")))
}

func TestExploreMemberClusters(t *testing.T) {
	on := func(clusters, data string) string {
		return spec(settings("c", data), policies(topology("clusters: ["+clusters+"]")))
	}
	explore(t, on("local, east", "old: x"), on("east, west", "k: x"), deleted)
}

// A Job is created once for each spec, though it is cleaned up, and whatever write is lost.
func TestExploreJobs(t *testing.T) {
	t.Run("with the finalizer", func(t *testing.T) { exploretest.Run(t, jobScenario(t, "0")) })
	t.Run("without", func(t *testing.T) {
		scenario := jobScenario(t, "3600")
		exploretest.Run(t, scenario)
		// Here a create is lost, and an old view then shows the Job before.
		_, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{FirstSeed: 243, Count: 1})
		require.NoError(t, err)
	})
}

func jobScenario(t *testing.T, ttl string) plantest.Scenario {
	put := func(image string) string {
		return spec("", steps("{name: put, type: apply-object, properties: {value: "+job(image, "ttlSecondsAfterFinished: "+ttl)+"}}"))
	}
	scenario := scenarioOf(t, put("a"), put("b"), remove(job("b", "")))
	scenario.Watch = func(c *plantest.Cluster) exploretest.Check {
		creates := 0
		return func(record plantest.Record) error {
			if record.Step.Verb == plan.Create && record.Step.Ref.GVK.Kind == "Job" {
				creates++
			}
			if creates > 2 {
				return errors.New("a Job was created again")
			}
			return (&world{t: t, Cluster: c}).checkTracking(record)
		}
	}
	return scenario
}

func TestExploreSecrets(t *testing.T) {
	put := func(data string) string {
		return spec("", steps("{name: put, type: apply-object, properties: {value: "+secret("data: {"+data+"}")+"}}"))
	}
	scenario := scenarioOf(t, put("p: YQ==, old: YQ=="), put("p: "+encoded(password)), remove(secret("")))
	scenario.State = func(c *plantest.Cluster) string {
		w := &world{t: t, Cluster: c}
		require.Empty(t, w.holders())
		return fmt.Sprintln(w.phase(), w.login(), names(w, kube.SecretKind))
	}
	exploretest.Run(t, scenario)
}

func TestExploreSecretsInParts(t *testing.T) {
	scenario := scenarioOf(t, bulk("a", "800"), bulk("b", "800"), bulk("c", "1"))
	scenario.Options.Planners = []plan.Planner{application.Planner{StepTypes: map[string]application.StepType{"bulky": bulky}}}
	scenario.State = func(c *plantest.Cluster) string { return (&world{t: t, Cluster: c}).bulks() }
	exploretest.RunCostly(t, scenario)
}

func TestExploreAClusterThatIsNoLongerListed(t *testing.T) {
	scenario := scenarioOf(t, listing("east")+"\n---\n"+placedIn("east"), remove(listing("east")), placedIn("local"), deleted, listing("east"))
	scenario.Options.Planners = []plan.Planner{application.Planner{Clusters: listedClusters}}
	// An old view may still list the cluster, and then rightly deletes the object sooner.
	state := scenario.State
	scenario.State = func(c *plantest.Cluster) string {
		if len(plantest.List(c, kube.SecretKind, plan.Query{Namespace: "clusters"})) == 0 {
			return "not listed"
		}
		require.Equal(t, (&world{t: t, Cluster: c}).phase() == gone, !strings.Contains(state(c), "east:c"))
		return state(c)
	}
	exploretest.Run(t, scenario)
}

func TestExploreReach(t *testing.T) {
	explore(t, spec(settings("c", "k: x"), policies(topology("namespace: prod"))), reaching("prod"), spec(settings("c", "k: x"), policies()))
}

func TestExploreBatchRollout(t *testing.T) {
	explore(t, spec(server("web", "a"), "rolloutPlan: {targetSize: 2, numBatches: 1}"), spec(server("web", "b"), "rolloutPlan: {numBatches: 2}"))
}

func TestExploreRolloutWebhooks(t *testing.T) {
	hook := func(hookType, name string) string {
		return fmt.Sprintf("[{type: %s, name: %s, url: 'https://hooks.invalid/%[2]s'}]", hookType, name)
	}
	tests := map[string]struct {
		plan string
		// allows is how many replicas there may be until the hook has agreed.
		allows int32
	}{
		"before the rollout": {"numBatches: 1, rolloutWebhooks: " + hook("initialize-rollout", "start"), 0},
		"between batches":    {"rolloutBatches: [{replicas: 1, batchRolloutWebhooks: " + hook("post-batch-rollout", "check") + "}, {}]", 1},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			scenario := scenarioOf(t, spec(server("web", "a"), "rolloutPlan: {targetSize: 2, "+tc.plan+"}"))
			var calls int
			scenario.Options.Caller = plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) {
				if calls++; calls == 1 {
					return plan.Answer{StatusCode: http.StatusServiceUnavailable}, nil
				}
				return plan.Answer{StatusCode: http.StatusOK}, nil
			})
			scenario.Watch = func(c *plantest.Cluster) exploretest.Check {
				calls = 0
				return func(record plantest.Record) error {
					if web := plantest.Get(c, kube.DeploymentKind, "shop", "web-v1"); web != nil && *web.Spec.Replicas > tc.allows && calls < 2 {
						return fmt.Errorf("there are %d replicas before the webhook has agreed", *web.Spec.Replicas)
					}
					return (&world{t: t, Cluster: c}).checkTracking(record)
				}
			}
			state := scenario.State
			scenario.State = func(c *plantest.Cluster) string {
				require.Contains(t, state(c), "running web-v1=a*2")
				return state(c)
			}
			exploretest.Run(t, scenario)
		})
	}
}

func explore(t *testing.T, story ...string) { exploretest.Run(t, scenarioOf(t, story...)) }

// scenarioOf makes the changes under faults. No object may be written before it is
// tracked, nor deleted while the latest revision has it.
func scenarioOf(t *testing.T, story ...string) plantest.Scenario {
	view := func(c *plantest.Cluster) *world { return &world{t: t, Cluster: c} }
	scenario := plantest.Scenario{
		Options: plantest.Options{Planners: []plan.Planner{application.Planner{Clusters: members}}, Members: []string{"east", "west"}},
		State: func(c *plantest.Cluster) string {
			w := view(c)
			return fmt.Sprintln(w.phase(), w.workloads(), names(w, oam.ResourceTrackerKind), names(w, oam.ApplicationRevisionKind), names(w, kube.ControllerRevisionKind))
		},
		Watch: func(c *plantest.Cluster) exploretest.Check { return view(c).checkTracking },
	}
	story[0] = plainDefinitions + "\n---\n" + story[0]
	for _, change := range story {
		scenario.Stages = append(scenario.Stages, func(c *plantest.Cluster) error { return view(c).make(change) })
	}
	return scenario
}

func (w *world) checkTracking(record plantest.Record) error {
	ref := record.Step.Ref
	is := func(applied oam.ClusterObjectReference) bool {
		return applied.Cluster == ref.Cluster && applied.Kind == ref.GVK.Kind && applied.Namespace == ref.Namespace && applied.Name == ref.Name
	}
	switch record.Step.Reason {
	case application.ReasonApplied, application.ReasonDriftRepaired:
		for _, tracker := range plantest.List(w.Cluster, oam.ResourceTrackerKind, plan.Query{}) {
			if slices.ContainsFunc(tracker.Spec.ManagedResources, func(entry oam.ManagedResource) bool { return is(entry.ClusterObjectReference) }) {
				return nil
			}
		}
		return fmt.Errorf("%s is written before it is tracked", ref)
	case application.ReasonCollected:
		if app := w.app(); app.DeletionTimestamp == nil && slices.ContainsFunc(app.Status.AppliedResources, is) {
			return fmt.Errorf("%s is deleted while it is in use", ref)
		}
	}
	return nil
}
