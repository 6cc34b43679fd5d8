package hub

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// status is the binding's, with what its Works report.
func (d *dispatch) status(now time.Time) bindingapi.ResourceBindingStatus {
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
		if old := before[cluster]; old != nil && item.Status != nil && sameJSON(old.Raw, item.Status.Raw) {
			item.Status = old
		}
		if item.Applied && !d.works[cluster].reportsOnOlderSpec() {
			unapplied.Delete(cluster)
		}
		status.AggregatedStatus = append(status.AggregatedStatus, item)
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
	status.Conditions = plannerstatus.WithCondition(status.Conditions, condition, now)
	return status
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

// writeTemplateStatus gives a workload on the hub the sums of its members' counters.
func (d *dispatch) writeTemplateStatus(template *unstructured.Unstructured, targets []string, items []bindingapi.AggregatedStatusItem) {
	ref := d.binding.template()
	keys := slices.Clone(workload.Counters(ref.GVK.GroupKind()))
	if len(keys) == 0 {
		return
	}
	number := func(status map[string]any, key string) int64 {
		value, _ := status[key].(int64)
		return value
	}
	wanted := make(map[string]int64, len(keys)+1)
	behind := sets.New(targets...)
	for _, item := range items {
		var reported map[string]any
		if item.Status != nil && utiljson.Unmarshal(item.Status.Raw, &reported) != nil {
			continue
		}
		for _, key := range keys {
			wanted[key] = min(wanted[key]+min(max(number(reported, key), 0), math.MaxInt32), math.MaxInt32)
		}
		if number(reported, "resourceTemplateGeneration") >= max(template.GetGeneration(), 1) && number(reported, "observedGeneration") >= number(reported, "generation") {
			behind.Delete(item.ClusterName)
		}
	}
	if len(targets) > 0 && behind.Len() == 0 && ref.GVK.GroupKind().String() != jobKind {
		keys, wanted["observedGeneration"] = append(keys, "observedGeneration"), template.GetGeneration()
	}

	old := tree.MapAt(template.Object, "status")
	keys = slices.DeleteFunc(keys, func(key string) bool { return number(old, key) == wanted[key] })
	if len(keys) == 0 {
		return
	}
	status := map[string]any{}
	maps.Copy(status, old)
	for _, key := range keys {
		status[key] = wanted[key]
		if wanted[key] == 0 {
			delete(status, key)
		}
	}
	after := &unstructured.Unstructured{Object: maps.Clone(template.Object)}
	after.Object["status"] = status
	d.out.Add(plan.Unstructured(ref.GVK).Status(template, after).Because(plan.ReasonStatusChanged, "add up the members' counters").InLane("template"))
}
