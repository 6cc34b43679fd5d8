package member

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// firstStatusWithin is how long a new custom object's controller has to write a status. Some
// never write one, so after that the object is judged without.
const firstStatusWithin = 5 * time.Minute

// entrySize is about what an entry of manifestStatuses takes without its raw status.
const entrySize = 512

// report returns an object's entry in the Work's status, and why it is not healthy.
// done says that its step counts as made.
func (s *pass) report(o *object, done bool) (entry workv1alpha1.ManifestStatus, why string) {
	entry = workv1alpha1.ManifestStatus{Identifier: o.identifier(), Health: workv1alpha1.ResourceUnknown}
	if o.manifest == nil {
		return entry, ""
	}
	if o.finished {
		return s.lastReport(o, entry)
	}
	if o.live != nil {
		entry.Status = s.rawStatus(o.live)
	}
	switch {
	case done && o.renewed && o.step != nil:
		return entry, "it has just been applied"
	case o.live == nil:
		return entry, "it is missing"
	}
	if due := firstStatusDue(s, o.live); due.After(s.request.Now) {
		s.plan.WakeBy(due)
		return entry, "its controller has not reported yet"
	}
	entry.Health, why = s.judge(o.live)
	return entry, why
}

// lastReport fills in the entry of a Job or Pod that is gone. How it ended is known
// only if that was reported in time.
func (s *pass) lastReport(o *object, entry workv1alpha1.ManifestStatus) (_ workv1alpha1.ManifestStatus, why string) {
	why = "it is gone, and was not seen to finish"
	for _, last := range s.work.Status.ManifestStatuses {
		var status map[string]any
		if last.Status == nil || s.recorded(last).identity() != o.identity() || utiljson.Unmarshal(last.Status.Raw, &status) != nil || !workload.HasFinished(status) {
			continue
		}
		ended := &unstructured.Unstructured{Object: map[string]any{"status": status}}
		ended.SetGroupVersionKind(o.ref.GVK)
		entry.Status = last.Status
		entry.Health, why = s.judge(ended)
	}
	return entry, why
}

func (s *pass) judge(live *unstructured.Unstructured) (_ workv1alpha1.ResourceHealth, why string) {
	kind := live.GroupVersionKind().GroupKind()
	rule := s.Health[kind]
	if s.judgesByConvention(kind) {
		rule = conventionalHealth
	}
	switch {
	case rule == nil, live.GetDeletionTimestamp() != nil:
		rule = workload.Health
	case !workload.Current(live):
		return workv1alpha1.ResourceUnhealthy, "its controller has not seen the latest spec"
	}
	if healthy, why := rule(live); !healthy {
		return workv1alpha1.ResourceUnhealthy, cmp.Or(why, "its health rule says so")
	}
	return workv1alpha1.ResourceHealthy, ""
}

// firstStatusDue is zero unless the object lacks a status that its kind can have. kstatus
// takes such an object for current, on which the hub would delete the copy that it replaces.
func firstStatusDue(s *pass, live *unstructured.Unstructured) time.Time {
	kind := live.GroupVersionKind()
	if len(tree.MapAt(live.Object, "status")) > 0 || !s.judgesByConvention(kind.GroupKind()) {
		return time.Time{}
	}
	if info, _ := s.served(kind); !info.StatusSubresource {
		return time.Time{}
	}
	return live.GetCreationTimestamp().Add(firstStatusWithin)
}

func (p Planner) judgesByConvention(kind schema.GroupKind) bool {
	return p.Health[kind] == nil && workload.IsCustom(kind) && !workload.IsWorkload(kind)
}

// conventionalHealth goes by the conditions that most custom kinds have: Ready, Reconciling and Stalled.
func conventionalHealth(obj *unstructured.Unstructured) (healthy bool, why string) {
	result, err := kstatus.Compute(obj)
	if err != nil {
		return false, "its status cannot be read: " + err.Error()
	}
	return result.Status == kstatus.CurrentStatus, result.Message
}

// rawStatus returns the object's status. A workload's also says which generations
// it is about, so that the hub can tell when a change has arrived everywhere.
func (s *pass) rawStatus(live *unstructured.Unstructured) *runtime.RawExtension {
	// A merge patch cannot store a null, so a status with one would never read back the same.
	status := tree.WithoutNulls(tree.MapAt(live.Object, "status"))
	if kind := live.GroupVersionKind().GroupKind(); workload.IsWorkload(kind) || s.Health[kind] != nil {
		status["generation"] = live.GetGeneration()
		// The object's own annotation, not the manifest's, since that may not be applied yet.
		if generation, err := strconv.ParseInt(annotation(live.Object, workv1alpha1.TemplateGenerationAnnotation), 10, 64); err == nil {
			status["resourceTemplateGeneration"] = generation
		}
	}
	if len(status) == 0 {
		return nil
	}
	raw, _ := json.Marshal(status) // It was decoded from JSON.
	return &runtime.RawExtension{Raw: raw}
}

// fitStatuses leaves out the raw statuses that the Work has no space for.
func (s *pass) fitStatuses(entries []workv1alpha1.ManifestStatus) {
	space := plannerstatus.MaxObjectBytes - entrySize*len(entries)
	for _, manifest := range s.work.Spec.Workload.Manifests {
		space -= len(manifest.Raw)
	}
	for i, entry := range entries {
		switch {
		case entry.Status == nil:
		case len(entry.Status.Raw) <= space:
			space -= len(entry.Status.Raw)
		default:
			entries[i].Status = nil
			s.plan.Warn(s.work.ref(), plan.ReasonTooLarge, "the status of %s %s is left out, since the Work would pass etcd's 1.5 MiB", entry.Identifier.Kind, entry.Identifier.Name)
		}
	}
}
