package statefulset

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// recreate deletes the set and leaves its pods, since claim templates are immutable. The
// next call finds no set, and creates it with what the status has noted of this one.
func recreate(in Input, v view, status Status, others plan.Plan) (p plan.Plan) {
	stored := in.Status
	switch {
	case in.Paused:
		p.Wait(in.setRef(), rollout.ReasonPaused, "it takes the larger claim templates once the pause ends")
	// While there is no set, no pod that is stopped comes back.
	case slices.ContainsFunc(others.Steps, func(step plan.Step) bool {
		return step.Ref.GVK == kube.PodKind.GVK || step.Ref.GVK == kube.StatefulSetKind.GVK
	}), v.history.templates[status.Revision] == nil:
		p.Wait(in.setRef(), ReasonRecreating, "it takes the larger claim templates between two other steps")
	case stored.Replicas != status.Replicas, stored.Revision != status.Revision, stored.Template != status.Template,
		stored.OtherFields != status.OtherFields, turn(stored.Progress) != turn(status.Progress):
		awaitRecord(&p, in, "the set is created again")
	default:
		if p = ownDependents(in, v); len(p.Steps) > 0 {
			return p
		}
		step := kube.StatefulSetKind.Delete(v.set).InLane(lane(in.setRef())).Because(ReasonRecreating, "create it again with larger claim templates; its pods run on")
		step.Propagation = metav1.DeletePropagationOrphan
		p.Add(step)
	}
	return p
}

// otherFields is what a set has beyond Desired, outside its pod template. It is stored.
type otherFields struct {
	Labels               map[string]string                                       `json:"labels,omitempty"`
	Annotations          map[string]string                                       `json:"annotations,omitempty"`
	OwnerReferences      []metav1.OwnerReference                                 `json:"ownerReferences,omitempty"`
	MinReadySeconds      int32                                                   `json:"minReadySeconds,omitempty"`
	RevisionHistoryLimit *int32                                                  `json:"revisionHistoryLimit,omitempty"`
	Retention            *appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
}

// otherFieldsOf returns them as JSON.
func otherFieldsOf(live *appsv1.StatefulSet, in Input) string {
	// This has the annotation in which Apply keeps its record, too.
	own := kube.StatefulSetKind.Apply(nil, manifestOf(in)).After.(*appsv1.StatefulSet)
	beyond := func(all, own map[string]string) map[string]string {
		rest := maps.Clone(all)
		maps.DeleteFunc(rest, func(key, _ string) bool { return labels.Set(own).Has(key) })
		return rest
	}
	fields := otherFields{Labels: beyond(live.Labels, own.Labels), Annotations: beyond(live.Annotations, own.Annotations)}
	fields.OwnerReferences = withoutOwners(live.OwnerReferences, own.OwnerReferences...)
	if own.Spec.MinReadySeconds == 0 {
		fields.MinReadySeconds = live.Spec.MinReadySeconds
	}
	if own.Spec.RevisionHistoryLimit == nil {
		fields.RevisionHistoryLimit = live.Spec.RevisionHistoryLimit
	}
	if own.Spec.PersistentVolumeClaimRetentionPolicy == nil {
		fields.Retention = live.Spec.PersistentVolumeClaimRetentionPolicy
	}
	text, _ := json.Marshal(fields) // It holds only texts and numbers.
	return string(text)
}

// storedOtherFields returns none if the status has none that can be read.
func storedOtherFields(status Status) (fields otherFields) {
	if json.Unmarshal([]byte(status.OtherFields), &fields) != nil {
		return otherFields{}
	}
	return fields
}

// restoreOtherFields gives a new set those that it does not set itself.
func restoreOtherFields(set *appsv1.StatefulSet, fields otherFields) {
	set.Labels, set.Annotations = labels.Merge(fields.Labels, set.Labels), labels.Merge(fields.Annotations, set.Annotations)
	set.OwnerReferences = append(set.OwnerReferences, withoutOwners(fields.OwnerReferences, set.OwnerReferences...)...)
	set.Spec.MinReadySeconds = cmp.Or(set.Spec.MinReadySeconds, fields.MinReadySeconds)
	set.Spec.RevisionHistoryLimit = cmp.Or(set.Spec.RevisionHistoryLimit, fields.RevisionHistoryLimit)
	set.Spec.PersistentVolumeClaimRetentionPolicy = cmp.Or(set.Spec.PersistentVolumeClaimRetentionPolicy, fields.Retention)
}
