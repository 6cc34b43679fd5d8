package plantest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const revisionHashLabel = "controller.kubernetes.io/hash"

// claimRevisions returns the set's history, and the steps that adopt more of it.
func claimRevisions(ctx context.Context, r plan.Reader, set *appsv1.StatefulSet) (history []*appsv1.ControllerRevision, steps []plan.Step, err error) {
	history, orphans, err := dependents(ctx, r, kube.ControllerRevisionKind, set)
	for _, orphan := range orphans {
		steps = append(steps, adopt(kube.ControllerRevisionKind, orphan, set))
	}
	slices.SortStableFunc(history, func(a, b *appsv1.ControllerRevision) int { return cmp.Compare(a.Revision, b.Revision) })
	return history, steps, err
}

// updateRevision returns the revision of the set's template, or the step that makes it the newest.
func updateRevision(ctx context.Context, r plan.Reader, v setView) (*appsv1.ControllerRevision, []plan.Step, error) {
	number := int64(1)
	if len(v.history) > 0 {
		number = v.history[len(v.history)-1].Revision + 1
	}
	if known := findRevision(v.history, &v.set.Spec.Template); known != nil {
		if known == v.history[len(v.history)-1] {
			return known, nil, nil
		}
		after := known.DeepCopy()
		after.Revision = number
		return nil, []plan.Step{kube.ControllerRevisionKind.Patch(known, after).Because(reasonStandIn, "its template is back")}, nil
	}
	for collisions := ptr.Deref(v.set.Status.CollisionCount, 0); ; collisions++ {
		revision, err := newRevision(v.set, number, collisions)
		if err != nil {
			return nil, nil, err
		}
		other, taken, err := kube.ControllerRevisionKind.Get(ctx, r, revision.Namespace, revision.Name)
		switch {
		case err != nil:
			return nil, nil, err
		case !taken:
			return nil, []plan.Step{kube.ControllerRevisionKind.Create(revision).Because(reasonStandIn, "the template is new")}, nil
		case holdsTemplate(other, &v.set.Spec.Template):
			return other, nil, nil
		}
	}
}

// findRevision returns the newest revision of a template, or nil.
func findRevision(history []*appsv1.ControllerRevision, template *corev1.PodTemplateSpec) *appsv1.ControllerRevision {
	for _, revision := range slices.Backward(history) {
		if holdsTemplate(revision, template) {
			return revision
		}
	}
	return nil
}

// holdsTemplate takes a default that is spelled out for no change, as a server would.
func holdsTemplate(revision *appsv1.ControllerRevision, template *corev1.PodTemplateSpec) bool {
	held, err := templateOf(revision)
	return err == nil && (semantic.Same(held, template) || semantic.Same(defaultedTemplate(held), defaultedTemplate(template)))
}

func templateOf(revision *appsv1.ControllerRevision) (*corev1.PodTemplateSpec, error) {
	var set appsv1.StatefulSet
	if err := decode.JSON(revision.Data.Raw, &set); err != nil {
		return nil, fmt.Errorf("%s: data: %w", kube.ControllerRevisionKind.RefOf(revision), err)
	}
	return &set.Spec.Template, nil
}

// newRevision hashes the template with its defaults, which gives the name that Kubernetes would.
func newRevision(set *appsv1.StatefulSet, number int64, collisions int32) (*appsv1.ControllerRevision, error) {
	data, err := revisionData(&set.Spec.Template)
	if err != nil {
		return nil, err
	}
	hashed, err := revisionData(defaultedTemplate(&set.Spec.Template))
	if err != nil {
		return nil, err
	}
	hash := brief.Hash(hashed, []byte(strconv.Itoa(int(collisions))))
	return &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       set.Namespace,
			Name:            set.Name + "-" + hash,
			Labels:          labels.Merge(set.Spec.Template.Labels, labels.Set{revisionHashLabel: hash}),
			Annotations:     set.Annotations,
			OwnerReferences: []metav1.OwnerReference{kube.StatefulSetKind.ControllerRef(set)},
		},
		Data:     runtime.RawExtension{Raw: data},
		Revision: number,
	}, nil
}

// revisionData is the strategic merge patch that gives a set this template.
func revisionData(template *corev1.PodTemplateSpec) ([]byte, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
	if err != nil {
		return nil, err
	}
	fields["$patch"] = "replace"
	return json.Marshal(map[string]any{"spec": map[string]any{"template": fields}})
}

// truncateHistory deletes the oldest revisions that nothing uses, down to the set's limit.
func (v setView) truncateHistory() (steps []plan.Step) {
	used := sets.New(v.current.Name, v.update.Name)
	for _, pod := range v.pods {
		used.Insert(revisionOf(pod))
	}
	unused := slices.DeleteFunc(slices.Clone(v.history), func(revision *appsv1.ControllerRevision) bool { return used.Has(revision.Name) })
	limit := int(*v.set.Spec.RevisionHistoryLimit)
	if limit < 0 || len(unused) <= limit {
		return nil
	}
	for _, revision := range unused[:len(unused)-limit] {
		steps = append(steps, kube.ControllerRevisionKind.Delete(revision).Because(reasonStandIn, "the history is full").InLane("history"))
	}
	return steps
}

// completeSnapshot supplies what a snapshot of a running set left out: the revision of
// the template that it was loaded with, and that revision's label on its pods. Without
// them every pod would be replaced.
func (v setView) completeSnapshot() (steps []plan.Step, err error) {
	loaded, err := typedAs(v.loaded(v.set.UID), kube.StatefulSetKind)
	if loaded == nil || len(v.pods) == 0 {
		return nil, err
	}
	if len(v.history) == 0 && v.set.Status.ObservedGeneration == loaded.Status.ObservedGeneration {
		revision, err := newRevision(loaded, 1, 0)
		if err != nil {
			return nil, err
		}
		if observed := loaded.Status.ObservedGeneration; observed == 0 || observed >= loaded.Generation {
			revision.Name = cmp.Or(loaded.Status.UpdateRevision, revision.Name)
		}
		return []plan.Step{kube.ControllerRevisionKind.Create(revision).Because(reasonStandIn, "the snapshot leaves it out")}, nil
	}
	for _, ordinal := range slices.Sorted(maps.Keys(v.pods)) {
		pod := v.pods[ordinal]
		if revisionOf(pod) != "" || v.loaded(pod.UID) == nil {
			continue
		}
		if revision := findRevision(v.history, &loaded.Spec.Template); revision != nil {
			after := pod.DeepCopy()
			metav1.SetMetaDataLabel(&after.ObjectMeta, appsv1.StatefulSetRevisionLabel, revision.Name)
			steps = append(steps, kube.PodKind.Patch(pod, after).Because(reasonStandIn, "the snapshot leaves out its revision"))
		}
	}
	return steps, nil
}
