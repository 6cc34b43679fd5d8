package collaset

import (
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// renderer makes pod templates from revisions and the namespace's PodDecorations. Each
// version is rendered and compared once.
type renderer struct {
	*snapshot
	revisions   *revisionCache
	decorations *decorate.View
	// crowded is set if the context has no room for the records that are wanted.
	crowded    bool
	renderings map[version]rendering
	changes    map[[2]version]comparison
}

// rendering is the template of a version's pods, or why there is none.
type rendering struct {
	template *corev1.PodTemplateSpec
	err      error
}

// readDecorations works out which decorations the units should have. Nothing fences
// an old view of a decoration, so one that would lead to an act is read again afresh.
func readDecorations(s *snapshot, ids *idTable, revisions *revisionCache, partitionHolds bool) *renderer {
	r := &renderer{snapshot: s, revisions: revisions, renderings: map[version]rendering{}, changes: map[[2]version]comparison{}}
	// Scale-in victims count in a partition until they are gone.
	units := slices.DeleteFunc(slices.Clone(ids.units), func(u *unit) bool { return u.origin != nil })
	// The status of the set as read may not know its newest revision yet.
	set := *s.set
	set.Status.UpdatedRevision = revisions.history.Updated
	instances := make([]*decorate.Instance, len(units))
	for i, u := range units {
		running := u.running()
		u.instance = decorate.Instance{Set: &set, ID: u.id, Pod: u.pod, Entry: u.data, Revision: running.revision, Decorations: running.decorations}
		if u.replacement != nil {
			u.instance.Replacement = u.replacement.data
		}
		instances[i] = &u.instance
	}
	acts := func(u *unit) bool {
		return u.pod == nil || u.decorationsDue() || u.updating() || u.toReplace()
	}
	for _, fresh := range []bool{false, true} {
		options := decorate.Options{Namespace: s.set.Namespace, PartitionHolds: partitionHolds, Fresh: fresh}
		r.decorations = decorate.Open(s.ctx, s.reader, options).ForSet(instances)
		for _, u := range units {
			u.want = r.decorations.Want(&u.instance, u.running().revision, u.id)
		}
		if r.decorations.Err != nil || !slices.ContainsFunc(units, acts) {
			break
		}
	}
	r.crowded = ids.outgrowsContext(units)
	return r
}

// decorationsDue reports whether the unit's decorations differ from those wanted.
func (u *unit) decorationsDue() bool {
	return u.want.Pending == nil && u.want.Staying != u.running().decorations
}

// decorate applies decoration revisions to a template, which it may change.
func (r *renderer) decorate(template *corev1.PodTemplateSpec, text string) (*corev1.PodTemplateSpec, error) {
	// A template that was copied from a pod has that pod's marks.
	podrecord.StripDecorations(&template.ObjectMeta)
	if text == "" {
		return template, nil
	}
	merged, err := r.decorations.Merge(decoration.Target{Template: template, Selector: r.selector}, text, decoration.Options{})
	return merged.Template, err
}

// decorationOf names the decoration that a render error is about, if any.
func (r *renderer) decorationOf(err error) plan.Ref {
	if fault := new(*decoration.Error); errors.As(err, fault) {
		return kusion.PodDecorationKind.Ref(r.set.Namespace, (*fault).Decoration)
	}
	return plan.Ref{}
}

// withoutDecorationOwners drops the owner references that Kuperator gives a pod for
// its decorations, but for those to keep. They would keep the pod alive without its set.
func withoutDecorationOwners(pod *corev1.Pod, keep podrecord.Decorations) *corev1.Pod {
	drop := func(owner metav1.OwnerReference) bool {
		return owner.Kind == kusion.PodDecorationKind.GVK.Kind && owner.APIVersion == kusion.GroupVersion.String() && keep.Get(owner.Name) == ""
	}
	if slices.ContainsFunc(pod.OwnerReferences, drop) {
		pod = pod.DeepCopy()
		pod.OwnerReferences = slices.DeleteFunc(pod.OwnerReferences, drop)
	}
	return pod
}

// render returns what all pods of a version have in common. It is shared.
func (r *renderer) render(v version) (*corev1.PodTemplateSpec, error) {
	result, rendered := r.renderings[v]
	if !rendered {
		if data := r.revisions.content(v.revision); data == nil {
			result.err = fmt.Errorf("revision %q cannot be found", v.revision)
		} else {
			source := data.Spec.Template.DeepCopy()
			base := &corev1.PodTemplateSpec{Spec: source.Spec, ObjectMeta: metav1.ObjectMeta{
				Labels: labels.Merge(source.Labels, labels.Set{
					appsv1.ControllerRevisionHashLabelKey:  v.revision,
					kusion.ControlledByKusionStackLabelKey: "true",
				}),
				Annotations: source.Annotations,
				Finalizers:  source.Finalizers,
			}}
			// These are each pod's own, whatever a template that was copied from a pod says.
			delete(base.Labels, kusion.PodInstanceIDLabelKey)
			delete(base.Labels, kusion.CollaSetUpdateIndicateLabelKey)
			result.template, result.err = r.decorate(base, v.decorations)
		}
		r.renderings[v] = result
	}
	return result.template, result.err
}

// renders reports whether a version can be rendered, and why not under the given condition.
func (r *renderer) renders(v version, out *work, condition kusion.CollaSetConditionType) bool {
	_, err := r.render(v)
	if err != nil {
		out.fail(condition, r.decorationOf(err), failureOf(condition), "%v", err)
	}
	return err == nil
}
