package hub

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// A Job or Pod runs once. A new Work would run it again, and so would another share of a
// Job's completions. So it keeps the clusters and the shares that it has.

// isOfEarlierRun reports a binding of a Job or Pod that has since been deleted and made again.
func isOfEarlierRun(b *binding, template plan.Object) bool {
	return b.runsOnce() && b.Spec.Resource.UID != "" && b.Spec.Resource.UID != template.GetUID()
}

func isIndexedJob(ref plan.Ref, template *unstructured.Unstructured) bool {
	return ref.GVK.GroupKind().String() == jobKind && tree.TextAt(template.Object, "spec", "completionMode") == string(batchv1.IndexedCompletion)
}

// hasFinished reports whether a member's Job or Pod has succeeded or failed.
func hasFinished(item bindingapi.AggregatedStatusItem) bool {
	return workload.HasFinished(reportOf(item))
}

// finishedIn returns what a cluster last reported, if the run has ended there.
func finishedIn(b *binding, cluster string) (bindingapi.AggregatedStatusItem, bool) {
	for _, item := range b.Status.AggregatedStatus {
		if item.ClusterName == cluster {
			return item, b.runsOnce() && hasFinished(item)
		}
	}
	return bindingapi.AggregatedStatusItem{}, false
}

// finishedEverywhere goes by the template's status, which outlasts the binding.
func finishedEverywhere(template *unstructured.Unstructured) bool {
	status := tree.MapAt(template.Object, "status")
	return workload.HasFinished(status) && (status["reason"] == string(ReasonFinishedInMembers) ||
		slices.ContainsFunc(tree.MapsAt(status, "conditions"), func(c map[string]any) bool { return c["reason"] == string(ReasonFinishedInMembers) }))
}

// isPinned reports a Job that has been placed, or a Pod that has finished.
func (t *placementTask) isPinned() bool {
	b := t.binding
	return b.runsOnce() && len(b.Spec.Clusters) > 0 &&
		(b.Spec.Resource.Kind != podKind || finishedEverywhere(t.template) || slices.ContainsFunc(b.Status.AggregatedStatus, hasFinished))
}

// keepRun places a pinned workload. Only an unfinished share whose cluster is lost moves:
// that cluster is deleted, or it is not ready and has a taint that evicts.
func (t *placementTask) keepRun(out *plan.Plan) (schedule.Placement, error) {
	b := t.binding
	shares, err := resized(t.workload.Current, t.workload.Replicas, !dividesRun(b))
	placement := schedule.Placement{Shares: shares, Affinity: t.workload.CurrentAffinity, Kept: true}
	if err != nil || finishedEverywhere(t.template) {
		return placement, err
	}
	if !placementStands(b) || t.workload.Rebalance {
		out.Warn(b.ref, ReasonRunPinned, "%s keeps the clusters that it started with; to place it anew, delete it and create it again", b.template())
	}
	var tainted []string
	if tainted, placement.WakeAt, err = t.taintedOut(); err != nil {
		return placement, err
	}
	for i, share := range shares {
		target := t.clusters.target(share.Name)
		if _, finished := finishedIn(b, share.Name); finished || target != nil && !slices.Contains(tainted, share.Name) {
			continue
		}
		if target != nil && !slices.ContainsFunc(target.Taints, isReadinessTaint) {
			out.Wait(b.ref, ReasonRunPinned, "%s stays in cluster %s in spite of its taint, since it would run again elsewhere", b.template(), share.Name)
			continue
		}
		spare, err := t.try(t.oneShare(share, slices.Concat(shareNames(shares), shareNames(t.workload.Current))))
		switch {
		case err != nil:
			return placement, err
		case spare.Failure != nil:
			out.Wait(b.ref, spare.Failure.Reason, "cluster %s is lost, and no other can take its share of %s: %s", share.Name, b.template(), spare.Failure.Message)
		default:
			shares[i].Name = spare.Shares[0].Name
		}
	}
	slices.SortFunc(shares, func(a, b schedule.Share) int { return cmp.Compare(a.Name, b.Name) })
	return placement, nil
}

func isReadinessTaint(taint corev1.Taint) bool {
	return taint.Key == clusterapi.NotReadyTaintKey || taint.Key == clusterapi.UnreachableTaintKey
}

// oneShare is the workload that takes a share, whole, to a cluster that is not among those taken.
func (t *placementTask) oneShare(share schedule.Share, taken []string) schedule.Workload {
	w := t.workload
	w.Replicas, w.Current, w.Spread = share.Replicas, nil, []schedule.Spread{{Max: 1}}
	w.Filters = append(slices.Clip(w.Filters), schedule.Filter{Name: "run", Check: func(target *schedule.Target, _ bool) (bool, string) {
		return !slices.Contains(taken, target.Name), "it has a share already"
	}})
	return w
}

// dividesRun goes by the placement that the run started with.
func dividesRun(b *binding) bool {
	if applied, found := appliedPlacement(b); found {
		return modeOf(applied.ReplicaScheduling) != schedule.Duplicated
	}
	return b.Spec.Placement != nil && modeOf(b.Spec.Placement.ReplicaScheduling) != schedule.Duplicated
}

// resized follows a change of a Job's parallelism. Each cluster keeps at least one pod,
// or its completions would never be made.
func resized(current []schedule.Share, replicas int32, duplicated bool) ([]schedule.Share, error) {
	shares := slices.Clone(current)
	in := schedule.DivideInput{Replicas: max(replicas-int32(len(shares)), 0)}
	var sum int64
	for i, share := range shares {
		in.Weights = append(in.Weights, schedule.Weight{Name: share.Name, Weight: int64(max(share.Replicas, 1))})
		sum, shares[i].Replicas = sum+int64(share.Replicas), replicas
	}
	switch {
	case duplicated || replicas == 0:
		return shares, nil
	case sum == int64(replicas):
		return slices.Clone(current), nil
	}
	extra, err := divide(in)
	for i, share := range shares {
		shares[i].Replicas = 1 + extra[share.Name]
	}
	return shares, err
}

// divide returns the shares by name.
func divide(in schedule.DivideInput) (map[string]int32, error) {
	shares, err := schedule.Divide(in)
	counts := make(map[string]int32, len(shares))
	for _, share := range shares {
		counts[share.Name] = share.Replicas
	}
	return counts, err
}

// divideCompletions returns each cluster's completions. One that has started keeps its own,
// unless the Job's total has changed.
func divideCompletions(b *binding, job *unstructured.Unstructured, works map[string]*work) (map[string]int32, error) {
	total := workload.Count(job, "spec", "completions")
	if total == 0 || len(b.Spec.Clusters) == 0 {
		return nil, nil
	}
	if isIndexedJob(b.template(), job) && len(b.Spec.Clusters) > 1 {
		return nil, errors.New("an Indexed Job cannot be divided, since each part would number its indexes from 0; give its binding one cluster")
	}
	all := schedule.DivideInput{Replicas: total, TieBreaker: string(job.GetUID())}
	rest, started := all, map[string]int32{}
	for _, cluster := range b.Spec.Clusters {
		weight := schedule.Weight{Name: cluster.Name, Weight: int64(max(cluster.Replicas, 1))}
		all.Weights = append(all.Weights, weight)
		if count, found := startedCompletions(b, works[cluster.Name], cluster.Name); found {
			started[cluster.Name], rest.Replicas = count, max(rest.Replicas-count, -1)
		} else {
			rest.Weights = append(rest.Weights, weight)
		}
	}
	anew, err := divide(all)
	agrees := !slices.ContainsFunc(b.Spec.Clusters, func(c bindingapi.TargetCluster) bool {
		count, found := started[c.Name]
		return found && count != anew[c.Name]
	})
	if err != nil || agrees || rest.Replicas < 0 || len(rest.Weights) == 0 && rest.Replicas > 0 {
		return anew, err
	}
	if len(rest.Weights) > 0 {
		var others map[string]int32
		others, err = divide(rest)
		maps.Copy(started, others)
	}
	return started, err
}

// startedCompletions reads a cluster's share from its Work or, if that is gone, from its last report.
func startedCompletions(b *binding, w *work, cluster string) (count int32, found bool) {
	if w != nil {
		sent, err := w.decodeManifest()
		return workload.Count(sent, "spec", "completions"), err == nil
	}
	item, finished := finishedIn(b, cluster)
	return int32(countIn(reportOf(item), "succeeded")), finished
}
