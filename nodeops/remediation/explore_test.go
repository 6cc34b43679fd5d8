package remediation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/nodeops/remediation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func editNode(name string, change func(*corev1.Node)) exploretest.Stage {
	return func(c *plantest.Cluster) error { return plantest.Edit(c, kube.NodeKind, "", name, change) }
}

func explore(t *testing.T, name, failImage string, stages ...exploretest.Stage) {
	t.Run(name, func(t *testing.T) {
		planners := []plan.Planner{operation.Planner{}, remediation.Planner{}, remediation.TemplatePlanner{}}
		exploretest.RunNodeOperations(t, plantest.Options{Planners: planners, FailImage: failImage}, repairs, stages...)
	})
}

// repairs words the remediations and operations by node, as names depend on UIDs.
func repairs(c *plantest.Cluster) string {
	lines := []string{fmt.Sprint("jobs ", len(plantest.List(c, kube.JobKind, plan.Query{})))}
	for _, r := range plantest.List(c, api.NodeRemediationKind, plan.Query{}) {
		lines = append(lines, fmt.Sprintln(r.Spec.NodeName, r.Labels, r.Status.NodeStatus, r.Status.OperationsCount, r.Status.ActiveNodeOperation.UID != ""))
	}
	for _, op := range plantest.List(c, api.NodeOperationKind, plan.Query{}) {
		lines = append(lines, fmt.Sprintln(op.Spec.NodeName, op.Status.Phase))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func TestExploreRemediation(t *testing.T) {
	bad, cured := nt.Condition(deadlock, "True"), nt.Condition(deadlock, "False")
	explore(t, "an uncured node keeps its slot, and a queued repair is cancelled", "",
		exploretest.Load(nt.Node("a", bad), nt.Node("b"), nt.NodeBudget("work", 1), repair(), watching("on-a", "a"), watching("on-b", "b")),
		editNode("b", bad), editNode("b", cured), editNode("b", bad), editNode("a", cured), editNode("b", cured))
	explore(t, "a failed repair is tried once for each episode", "job",
		exploretest.Load(nt.Node("a", bad), nt.NodeBudget("work", 1), repair(), watching("on-a", "a")),
		editNode("a", nt.Condition(deadlock, "Unknown")), editNode("a", bad), editNode("a", cured), editNode("a", bad))
}

func TestExploreTemplate(t *testing.T) {
	template := &api.NodeRemediationTemplate{ObjectMeta: metav1.ObjectMeta{Name: "kernel"}}
	template.Spec.NodeSelector, template.Spec.Template.Spec = map[string]string{"pool": "work"}, rule()
	named := template.DeepCopy()
	named.Spec.Template.Metadata.Name = "first"
	leave := func(n *corev1.Node) { n.Labels = nil }
	explore(t, "nodes come and go under a fixed name", "",
		exploretest.Load(named, nt.Node("b"), nt.Node("c")),
		exploretest.Load(nt.Node("a")), editNode("b", leave),
		exploretest.Apply(`{apiVersion: nodeops.k8s.preferred.jp/v1alpha1, kind: NodeRemediationTemplate, metadata: {name: kernel}, spec: {template: {metadata: {labels: {team: infra}}}}}`),
		func(c *plantest.Cluster) error { return c.Delete(nt.Node("a")) })
	explore(t, "a node leaves the pool while its Job runs", "",
		exploretest.Load(template, repair(endless), nt.NodeBudget("work", 1), nt.Node("a", nt.Condition(deadlock, "True")), nt.Node("b")),
		editNode("a", leave),
		func(c *plantest.Cluster) error {
			jobs := plantest.List(c, kube.JobKind, plan.Query{})
			if len(jobs) != 1 {
				return fmt.Errorf("the Job must outlast the node's label, and there are %d", len(jobs))
			}
			return c.Delete(jobs[0])
		})
}
