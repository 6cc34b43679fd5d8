package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	"github.com/kubeplan/kubeplan/schedule/hub"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	work "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// placement is where one binding's template stands.
type placement struct {
	binding, template plan.Ref
	rows              map[string]placementRow
}

// placementRow is one cluster of a placement, as text.
type placementRow struct {
	replicas, state string
	// neededBy lists the bindings that bring a dependency here.
	neededBy []string
	// leaving is the reason for which the cluster has left the binding.
	leaving string
}

func placementView(ctx context.Context, p printer, result *outcome) error {
	placements, err := listPlacements(ctx, result.cluster)
	if err != nil {
		return err
	}
	fleet, err := clusterapi.ClusterKind.List(ctx, result.cluster, plan.Query{})
	if err != nil {
		return err
	}
	for _, placed := range placements {
		placed.markUnready(fleet)
		var explanation schedule.Explanation
		explained := result.options.explain
		if explained {
			explanation, explained, err = (hub.PlacementPlanner{}).Explain(ctx, result.cluster, placed.binding, result.cluster.Now())
			if err != nil {
				return err
			}
		}
		p.line("Placement of %s", placed.template)
		if explained {
			p.explainedPlacement(placed, explanation)
		} else {
			p.plainPlacement(placed)
		}
		p.line("")
	}
	return nil
}

// markUnready overrules what a cluster that is not ready last reported.
func (p placement) markUnready(fleet []*clusterapi.Cluster) {
	for _, c := range fleet {
		ready := meta.FindStatusCondition(c.Status.Conditions, clusterapi.ClusterConditionReady)
		if row, listed := p.rows[c.Name]; listed && ready != nil && ready.Status != metav1.ConditionTrue {
			row.state = "cluster not ready"
			p.rows[c.Name] = row
		}
	}
}

func listPlacements(ctx context.Context, r plan.Reader) ([]placement, error) {
	var list []placement
	namespaced, err := work.ResourceBindingKind.List(ctx, r, plan.Query{})
	if err != nil {
		return nil, err
	}
	for _, b := range namespaced {
		list = append(list, placementOf(work.ResourceBindingKind.RefOf(b), b.Spec, b.Status))
	}
	clusterScoped, err := work.ClusterResourceBindingKind.List(ctx, r, plan.Query{})
	if err != nil {
		return nil, err
	}
	for _, b := range clusterScoped {
		list = append(list, placementOf(work.ClusterResourceBindingKind.RefOf(b), b.Spec, b.Status))
	}
	legacy, err := strategy.PropagationBindingKind.List(ctx, r, plan.Query{})
	for _, b := range legacy {
		list = append(list, legacyPlacementOf(b))
	}
	return list, err
}

func placementOf(binding plan.Ref, spec work.ResourceBindingSpec, status work.ResourceBindingStatus) placement {
	rows := map[string]placementRow{}
	for _, cluster := range spec.Clusters {
		var row placementRow
		if cluster.Replicas > 0 || spec.ReplicaRequirements != nil {
			row.replicas = strconv.Itoa(int(cluster.Replicas))
		}
		rows[cluster.Name] = row
	}
	for _, task := range spec.GracefulEvictionTasks {
		row := placementRow{leaving: task.Reason}
		if task.Replicas != nil {
			row.replicas = strconv.Itoa(int(*task.Replicas))
		}
		rows[task.FromCluster] = row
	}
	for _, dependant := range spec.RequiredBy {
		for _, cluster := range dependant.Clusters {
			row := rows[cluster.Name]
			row.neededBy = append(row.neededBy, dependant.Name)
			rows[cluster.Name] = row
		}
	}
	for _, item := range status.AggregatedStatus {
		row := rows[item.ClusterName]
		row.state = "not applied"
		if item.Applied {
			row.state = strings.ToLower(string(item.Health))
		}
		rows[item.ClusterName] = row
	}
	resource := spec.Resource
	return placement{binding, plan.Ref{GVK: schema.FromAPIVersionAndKind(resource.APIVersion, resource.Kind), Namespace: resource.Namespace, Name: resource.Name}, rows}
}

func legacyPlacementOf(b *strategy.PropagationBinding) placement {
	rows := map[string]placementRow{}
	for _, cluster := range b.Spec.Clusters {
		rows[cluster.Name] = placementRow{}
	}
	for _, item := range b.Status.AggregatedStatus {
		if counts := item.ResourceStatus.Deployment; counts != nil {
			rows[item.ClusterName] = placementRow{replicas: strconv.Itoa(int(counts.Replicas)), state: fmt.Sprintf("%d ready", counts.ReadyReplicas)}
		}
	}
	resource := b.Spec.Resource
	template := plan.Ref{GVK: schema.FromAPIVersionAndKind(resource.APIVersion, resource.Kind), Namespace: resource.Namespace, Name: resource.Name}
	return placement{strategy.PropagationBindingKind.RefOf(b), template, rows}
}

func (r placementRow) note() string {
	var notes []string
	if r.leaving != "" {
		notes = append(notes, "leaving: "+r.leaving)
	}
	if len(r.neededBy) > 0 {
		notes = append(notes, "needed by "+strings.Join(r.neededBy, ", "))
	}
	return strings.Join(notes, "; ")
}

func (p printer) plainPlacement(placed placement) {
	if len(placed.rows) == 0 {
		p.line("  on no cluster")
		return
	}
	table := [][]string{{"CLUSTER", "REPLICAS", "STATE", ""}}
	for _, name := range slices.Sorted(maps.Keys(placed.rows)) {
		row := placed.rows[name]
		table = append(table, []string{name, row.replicas, row.state, row.note()})
	}
	p.placementTable(table)
}

func (p printer) explainedPlacement(placed placement, e schedule.Explanation) {
	table := [][]string{{"CLUSTER", "REPLICAS", "STATE", "RANK", "WEIGHT", "ROOM", "WHY"}}
	for _, decision := range e.Targets {
		row := placed.rows[decision.Name]
		why := whyPlaced(decision)
		if note := row.note(); note != "" {
			why += "; " + note
		}
		table = append(table, []string{decision.Name, row.replicas, row.state, ifPositive(int64(decision.Rank)), ifPositive(decision.Weight), ifPositive(decision.Room), why})
	}
	p.placementTable(table)
	if e.Affinity != "" {
		p.line("  The affinity is %s.", e.Affinity)
	}
	for _, wait := range []*schedule.Wait{e.Placement.Failure, e.Placement.Shortfall} {
		if wait != nil {
			p.line("  %s: %s.", wait.Reason, wait.Message)
		}
	}
	for _, relaxation := range e.Relax {
		p.line("  To make it fit, %s.", relaxation.Message)
	}
}

func whyPlaced(v schedule.Decision) string {
	switch {
	case v.Failed != "":
		return v.Failed + ": " + v.Message
	case v.Message != "":
		return v.Message
	case v.Selected:
		return "selected"
	default:
		return "a candidate"
	}
}

func ifPositive(n int64) string {
	if n <= 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

// placementTable leaves out the columns that have nothing below their heading.
func (p printer) placementTable(table [][]string) {
	var columns []int
	for column := range table[0] {
		if slices.ContainsFunc(table[1:], func(row []string) bool { return row[column] != "" }) {
			columns = append(columns, column)
		}
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range table {
		for _, column := range columns {
			fmt.Fprint(w, printable(row[column]), "\t")
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush() // A Builder takes every write.
	for line := range strings.Lines(text.String()) {
		line = strings.TrimSpace(line)
		if line != "" {
			p.line("  %s", line)
		}
	}
}
