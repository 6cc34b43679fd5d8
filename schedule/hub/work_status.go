package hub

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// status is the binding's, with what its Works report.
func (d *dispatch) status() bindingapi.ResourceBindingStatus {
	b := d.binding
	before := make(map[string]*runtime.RawExtension, len(b.Status.AggregatedStatus))
	for _, item := range b.Status.AggregatedStatus {
		before[item.ClusterName] = item.Status
	}
	targets := b.targets()
	unapplied := sets.New(targets...)
	status := b.Status
	status.AggregatedStatus = nil
	for _, cluster := range slices.Sorted(maps.Keys(d.works)) {
		if d.works[cluster].deleting() {
			continue
		}
		item := statusItem(b, d.works[cluster], cluster)
		if d.down.Has(cluster) {
			item.Health = bindingapi.ResourceUnknown
		}
		if old := before[cluster]; old != nil && item.Status != nil && sameJSON(old.Raw, item.Status.Raw) {
			item.Status = old
		}
		if item.Applied && !d.works[cluster].reportsOnOlderSpec() {
			unapplied.Delete(cluster)
		}
		status.AggregatedStatus = append(status.AggregatedStatus, item)
	}
	if b.runsOnce() {
		status.AggregatedStatus = withEndedRuns(b, status.AggregatedStatus, unapplied)
	}

	condition := metav1.Condition{Type: bindingapi.BindingFullyApplied, Status: metav1.ConditionFalse, Reason: string(ReasonFullyAppliedFailed), ObservedGeneration: b.Generation}
	switch {
	case len(targets) == 0:
		condition.Message = "there is no target cluster"
	case unapplied.Len() > 0:
		condition.Message = "not applied in " + brief.List(unapplied.UnsortedList())
	default:
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, string(ReasonFullyAppliedSuccess), "applied in every target cluster"
	}
	status.Conditions = plannerstatus.WithCondition(status.Conditions, condition, d.now)
	return status
}

// withEndedRuns keeps the item of each target in which the run has finished, though its
// Work is gone or silent. It takes those clusters from the unapplied.
func withEndedRuns(b *binding, items []bindingapi.AggregatedStatusItem, unapplied sets.Set[string]) []bindingapi.AggregatedStatusItem {
	for _, cluster := range b.targets() {
		ended, finished := finishedIn(b, cluster)
		i, listed := slices.BinarySearchFunc(items, cluster, func(item bindingapi.AggregatedStatusItem, name string) int {
			return cmp.Compare(item.ClusterName, name)
		})
		switch {
		case finished && !listed:
			items = slices.Insert(items, i, ended)
			unapplied.Delete(cluster)
		case finished && items[i].Status == nil:
			items[i].Status = ended.Status
		}
	}
	return items
}

// healthOf is that of a Work, which may be nil, on the spec that it has now.
func (d *dispatch) healthOf(w *work, cluster string) bindingapi.ResourceHealth {
	if w == nil || w.reportsOnOlderSpec() || d.down.Has(cluster) || d.missing.Has(cluster) {
		return bindingapi.ResourceUnknown
	}
	item := statusItem(d.binding, w, cluster)
	switch {
	case d.binding.legacy():
	case reportsOnOlderTemplate(w, item):
		return bindingapi.ResourceUnknown
	default:
		return item.Health
	}
	// A PropagationWork has its health only in conditions, which that release's agents do not set.
	isNot := func(kind string, status metav1.ConditionStatus) bool {
		c := meta.FindStatusCondition(w.Status.Conditions, kind)
		return c != nil && c.Status != status
	}
	switch {
	case !item.Applied || isNot(workapi.WorkAvailable, metav1.ConditionTrue):
		return bindingapi.ResourceUnknown
	case isNot(workapi.WorkDegraded, metav1.ConditionFalse):
		return bindingapi.ResourceUnhealthy
	}
	return bindingapi.ResourceHealthy
}

// reportsOnOlderTemplate is for agents that do not say which generation of the Work they
// report on, as Karmada's do not. They do say which of the template.
func reportsOnOlderTemplate(w *work, item bindingapi.AggregatedStatusItem) bool {
	if applied := meta.FindStatusCondition(w.Status.Conditions, workapi.WorkApplied); applied == nil || applied.ObservedGeneration != 0 {
		return false
	}
	reported, says := reportOf(item)["resourceTemplateGeneration"].(int64)
	sent, _ := w.decodeManifest()
	return says && strconv.FormatInt(reported, 10) != sent.GetAnnotations()[workapi.TemplateGenerationAnnotation]
}

// healthAfter is a cluster's health once its delivery is made.
func (d *dispatch) healthAfter(dl delivery) bindingapi.ResourceHealth {
	if dl.next == nil || dl.changesManifest() {
		return bindingapi.ResourceUnknown
	}
	return d.healthOf(dl.stored, dl.cluster)
}

func statusItem(b *binding, w *work, cluster string) bindingapi.AggregatedStatusItem {
	item := bindingapi.AggregatedStatusItem{ClusterName: cluster, Health: bindingapi.ResourceUnknown}
	if applied := meta.FindStatusCondition(w.Status.Conditions, workapi.WorkApplied); applied != nil {
		item.Applied = applied.Status == metav1.ConditionTrue
		if !item.Applied {
			item.AppliedMessage = applied.Message
		}
	}
	// An override may have renamed the object, so it is known by its place and kind.
	i := slices.IndexFunc(w.Status.ManifestStatuses, func(s workapi.ManifestStatus) bool {
		return s.Identifier.Ordinal == 0 && s.Identifier.Kind == b.Spec.Resource.Kind
	})
	if i >= 0 && (item.Applied || b.legacy()) {
		reported := w.Status.ManifestStatuses[i]
		item.Status, item.Health = reported.Status, cmp.Or(reported.Health, item.Health)
	}
	return item
}

// writeStatus leaves out the members' own status if the binding cannot hold it all.
func (d *dispatch) writeStatus(status bindingapi.ResourceBindingStatus) {
	if plannerstatus.AddIfFits(&d.out, d.binding.writeStatus(status).InLane("status")) {
		return
	}
	d.out.Waiting[len(d.out.Waiting)-1].Message += "; status.aggregatedStatus[].status is left out"
	status.AggregatedStatus = slices.Clone(status.AggregatedStatus)
	for i := range status.AggregatedStatus {
		status.AggregatedStatus[i].Status = nil
	}
	plannerstatus.AddIfFits(&d.out, d.binding.writeStatus(status).InLane("status"))
}
