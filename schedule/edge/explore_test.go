package edge_test

import (
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/edge"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

const belongingLabel = "apps.kubeedge.io/belonging-to"

func TestExplore(t *testing.T) {
	box := func(name, shop string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {shop: %s}}}`, name, shop)
	}
	shop := func(name, selects string) string {
		return fmt.Sprintf(`{apiVersion: apps.kubeedge.io/v1alpha1, kind: NodeGroup, metadata: {name: %s}, spec: {matchLabels: {shop: %s}, topologyEnabled: true}}`, name, selects)
	}
	pinned := func(node, group string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: on-%s}, spec: {nodeName: %[1]s, nodeSelector: {%s: %s}}}`, node, belongingLabel, group)
	}
	till := func(targets, more string) string {
		return fmt.Sprintf(`{apiVersion: apps.kubeedge.io/v1alpha1, kind: EdgeApplication, metadata: {name: till}, spec: {workloadScope: {targetNodeGroups: %s},
			workloadTemplate: {manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: till}, spec: {template: {spec: {containers: [{name: app, image: app}]}}}}%s]}}}`, targets, more)
	}
	const settings = `, {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`
	const migration = `, {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: m}]}}}}`
	apply, remove := exploretest.Apply, exploretest.Delete
	scenarios := map[string][]exploretest.Stage{
		"a node moves with its pod, and a group closes": {
			apply(box("a", "east"), box("b", "east"), box("c", "west"), shop("east", "east"), shop("west", "west")),
			apply(pinned("a", "east"), pinned("b", "east"), pinned("c", "west"), till(`[{name: east}, {name: west}]`, settings)),
			apply(box("b", "west"), till(`[{name: west, overriders: {replicas: 2}}]`, "")),
			remove(shop("east", "east")),
		},
		"a Job runs once, and leaves no finalizer": {
			apply(till(`[]`, migration)),
			func(c *plantest.Cluster) error {
				if job := plantest.Get(c, kube.JobKind, "default", "migrate"); job != nil {
					return c.Delete(job)
				}
				return nil
			},
			apply(till(`[{name: east}]`, migration)),
			remove(till(`[]`, "")),
		},
		"a contested node, a name that is taken, and a lost object": {
			apply(box("a", "east"), shop("first", "east"), `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {bystander: "true"}}}`),
			apply(shop("second", "east"), pinned("a", "first"), till(`[{name: first}]`, settings)),
			remove(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: till-first}}`, shop("first", "east")),
			apply(till(`[{name: second}]`, "")),
			remove(till(`[]`, ""), shop("second", "east")),
		},
	}
	for name, stages := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: []plan.Planner{edge.NodeGroupPlanner{}, edge.ApplicationPlanner{}}},
				Stages:  stages,
				Watch: func(c *plantest.Cluster) exploretest.Check {
					return func(record plantest.Record) error {
						return errors.Join(onlyStrandedPodsGo(c, record), writesFollowTheStoredSpec(c, record))
					}
				},
				State: func(c *plantest.Cluster) string {
					state := exploretest.Metadata(c)
					for _, node := range plantest.List(c, kube.NodeKind, plan.Query{}) {
						state += fmt.Sprint("\n", node.Name, node.Labels)
					}
					for _, deployment := range plantest.List(c, kube.DeploymentKind, plan.Query{}) {
						state += fmt.Sprint("\n", deployment.Name, *deployment.Spec.Replicas, deployment.Spec.Template.Spec.NodeSelector)
					}
					return state
				},
			})
		})
	}
}

func onlyStrandedPodsGo(c *plantest.Cluster, record plantest.Record) error {
	if pod, ok := record.Step.Before.(*corev1.Pod); ok && !record.StandIn && record.Step.After == nil &&
		plantest.Get(c, kube.NodeKind, "", pod.Spec.NodeName).Labels[belongingLabel] == pod.Spec.NodeSelector[belongingLabel] {
		return fmt.Errorf("%s was removed from a node of its own group", pod.Name)
	}
	return nil
}

// writesFollowTheStoredSpec fails when an old view of the application prunes,
// reverts or brings back one of its objects.
func writesFollowTheStoredSpec(c *plantest.Cluster, record plantest.Record) error {
	ref := record.Step.Ref
	if record.StandIn || ref.GVK != kube.DeploymentKind.GVK && ref.GVK != kube.ConfigMapKind.GVK {
		return nil
	}
	wanted := map[string]int32{} // Replicas, by name.
	if app := plantest.Get(c, kubeedge.EdgeApplicationKind, "default", "till"); app != nil {
		for _, target := range app.Spec.WorkloadScope.TargetNodeGroups {
			wanted["till-"+target.Name] = int32(ptr.Deref(target.Overriders.Replicas, 1))
		}
		if len(app.Spec.WorkloadTemplate.Manifests) > 1 {
			wanted["settings"] = 0
		}
	}
	replicas, isWanted := wanted[ref.Name]
	if isWanted == (record.Step.Verb == plan.Delete) {
		return fmt.Errorf("%s %s goes against the stored spec", record.Step.Verb, ref)
	}
	if d := plantest.Get(c, kube.DeploymentKind, ref.Namespace, ref.Name); d != nil && *d.Spec.Replicas != replicas {
		return fmt.Errorf("%s was given %d replicas, not %d", ref, *d.Spec.Replicas, replicas)
	}
	return nil
}
