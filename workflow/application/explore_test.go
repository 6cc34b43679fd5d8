package application_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubeplan/kubeplan/internal/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

func TestExploreWorkflow(t *testing.T) {
	gated := steps("{name: db, type: apply-component, properties: {component: db}}", "{name: gate, type: suspend}", "{name: rest, type: apply-remaining, properties: {exceptions: [db]}}")
	explore(t,
		spec(server("db", "a", givesImage)+settings("c", "old: x", takesImage("k"))+settings("dropped", "")),
		spec(server("db", "b", givesImage)+settings("c", "", takesImage("k")), gated),
		resume, remove(configMap("c", "", "")), deleted)
}

func TestExploreMemberClusters(t *testing.T) {
	on := func(clusters, data string) string {
		return spec(settings("c", data), policies(topology("clusters: ["+clusters+"]"), override("components: [{properties: {extra: x}}]")))
	}
	explore(t, on("local, east", "old: x"), on("east, west", "new: x"), on("local, east", "old: x"), deleted)
}

func TestExploreBatchRollout(t *testing.T) {
	explore(t, spec(server("web", "a"), "rolloutPlan: {targetSize: 2, numBatches: 2}"), spec(server("web", "b")), deleted)
}

// explore makes the changes under faults. No object may be written before it is
// tracked, nor deleted while the latest revision has it.
func explore(t *testing.T, story ...string) {
	view := func(c *plantest.Cluster) *world { return &world{t: t, Cluster: c} }
	scenario := plantest.Scenario{
		Options: plantest.Options{Planners: []plan.Planner{newPlanner()}, Members: []string{"east", "west"}},
		State: func(c *plantest.Cluster) string {
			w := view(c)
			return fmt.Sprintln(w.phase(), w.workloads(), names(w, oam.ResourceTrackerKind), names(w, oam.ApplicationRevisionKind), names(w, kube.ControllerRevision))
		},
		Watch: func(c *plantest.Cluster) exploretest.Check { return view(c).checkTracking },
	}
	story[0] = definitions + "\n---\n" + story[0]
	for _, change := range story {
		scenario.Stages = append(scenario.Stages, func(c *plantest.Cluster) error { return view(c).make(change) })
	}
	exploretest.Run(t, scenario)
}

func (w *world) checkTracking(record plantest.Record) error {
	ref := record.Step.Ref
	is := func(applied oam.ClusterObjectReference) bool {
		return applied.Cluster == ref.Cluster && applied.Kind == ref.GVK.Kind && applied.Name == ref.Name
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
