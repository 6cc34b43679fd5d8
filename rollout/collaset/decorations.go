package collaset

import (
	"cmp"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// maxDecoratedContextBytes is how far decoration records may grow a context.
const maxDecoratedContextBytes = 1400 << 10

// decorations is what a pass knows of the namespace's PodDecorations.
type decorations struct {
	// view is nil until readDecorations has run.
	view *decorate.View
	// crowded is set if the context has no room for the records that are wanted.
	crowded bool
}

// decorated is a unit's share of that.
type decorated struct {
	instance decorate.Instance
	// want holds for the revision that the unit runs.
	want decorate.Want
}

// readDecorations works out which decorations the units should have. Nothing fences
// an old view of a decoration, so one that would lead to an act is read again afresh.
func (s *pass) readDecorations() {
	// Scale-in victims count in a partition until they are gone.
	units := slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return u.origin != nil })
	// The status of the set as read may not know its newest revision yet.
	set := *s.set
	set.Status.UpdatedRevision = s.history.Updated
	instances := make([]*decorate.Instance, len(units))
	for i, u := range units {
		u.instance = decorate.Instance{Set: &set, ID: u.id, Pod: u.pod, Entry: u.data}
		if u.replacement != nil {
			u.instance.Replacement = u.replacement.data
		}
		instances[i] = &u.instance
	}
	acts := func(u *unit) bool {
		return u.pod == nil || s.decorationsDue(u) || u.summary().updating || u.summary().toReplace
	}
	for _, fresh := range []bool{false, true} {
		options := decorate.Options{Namespace: s.set.Namespace, PartitionHolds: s.DecorationPartitionHolds, Fresh: fresh}
		s.view = decorate.Open(s.ctx, s.reader, options).ForSet(instances)
		for _, u := range units {
			u.want = s.view.Want(&u.instance, u.running().revision, u.id)
		}
		if s.err = cmp.Or(s.err, s.view.Err); s.err != nil || !slices.ContainsFunc(units, acts) {
			break
		}
	}
	s.crowded = s.outgrowsContext(units)
}

func (s *pass) outgrowsContext(units []*unit) bool {
	size := 0
	for _, u := range units {
		if u.want.Pending == nil {
			size += recordSize(u.want.Staying) - recordSize(u.data[keyDecorations])
		}
	}
	if size <= 0 {
		return false
	}
	for _, entry := range s.others {
		size += entrySize(entry.Data)
	}
	for _, u := range s.units {
		if size += entrySize(u.data); u.data[keyPodName] == "" {
			size += pairSize(keyPodName, s.set.Name+"-12345")
		}
	}
	return size > maxDecoratedContextBytes
}

func recordSize(text string) int {
	if text == "" {
		return 0
	}
	return pairSize(keyDecorations, text)
}

// decorationsDue reports whether the unit's decorations differ from those wanted.
func (s *pass) decorationsDue(u *unit) bool {
	return u.want.Pending == nil && u.want.Staying != u.running().decorations
}

// wantedVersion returns the version that a unit should have, given its revision. If
// that is not known yet, the unit is held, and the answer is false.
func (s *pass) wantedVersion(u *unit, revision string) (version, bool) {
	have, want := u.running(), u.want
	if successor := s.successorID(u); revision != have.revision || successor != u.id {
		want = s.view.Want(&u.instance, revision, successor)
	}
	if want.Pending != nil {
		s.awaitDecoration(u, want.Pending)
		return version{}, false
	}
	wanted := s.chooseDecorations(u, revision, want)
	if s.crowded && len(wanted.decorations) > len(have.decorations) {
		s.trouble(kusion.CollaSetUpdate, plan.Ref{}, plan.ReasonTooLarge,
			"ResourceContext %s could not be stored with the decorations of every instance ID; use fewer decorations or smaller sets", s.set.ContextName())
		if wanted.decorations = have.decorations; u.pod == nil && u.marked(keyJustCreated) {
			u.unsettled = true
			return version{}, false
		}
	}
	return wanted, true
}

// successorID returns the ID that a new pod in the unit's place would have.
func (s *pass) successorID(u *unit) int {
	switch {
	case u.replacement != nil:
		return u.replacement.id
	case u.pod == nil || u.summary().toDelete:
		return u.id
	case u.summary().toReplace && !hasLabel(u.pod, replaceUpdateLabels...):
		return s.lowestFree()
	case u.summary().toReplace || s.set.Spec.UpdateStrategy.PodUpdatePolicy == kusion.CollaSetReplacePodUpdateStrategyType:
		for !s.isFree(s.nextReplacement) {
			s.nextReplacement++
		}
		return s.nextReplacement
	}
	return u.id
}

// chooseDecorations sees to it that no pod is given up for a change that its
// successor would not have.
func (s *pass) chooseDecorations(u *unit, revision string, want decorate.Want) version {
	have := u.running()
	staying, cautious, successor := version{revision, want.Staying}, version{revision, want.Cautious}, version{revision, want.Successor}
	policy := s.set.Spec.UpdateStrategy.PodUpdatePolicy
	keepsPod := func(v version) bool {
		return v == have || policy != kusion.CollaSetRecreatePodUpdateStrategyType &&
			policy != kusion.CollaSetReplacePodUpdateStrategyType && s.inPlace(u, have, v).Possible()
	}
	switch {
	case u.pod == nil, u.replacement != nil, u.summary().toReplace, u.summary().toDelete:
		return successor
	case staying == successor, keepsPod(staying):
		return staying
	case want.Fragile != "" && keepsPod(cautious):
		s.work.WaitOn(kube.PodKind.RefOf(u.pod), kusion.PodDecorationKind.Ref(s.set.Namespace, want.Fragile), ReasonSuccessorDiffers,
			"the change by decoration %s needs a new pod, on which its selector would decide otherwise; select by a label of the template", want.Fragile)
		return cautious
	}
	return successor
}

// awaitDecoration holds a unit. A pod that still serves keeps its place in the queue,
// since the wait is usually a moment; one that is drained is handed back.
func (s *pass) awaitDecoration(u *unit, d *decorate.Decoration) {
	wait := plan.Wait{
		Ref: s.ref, On: kusion.PodDecorationKind.RefOf(d.PodDecoration), Reason: ReasonDecorationPending,
		Message: "no pod that decoration " + d.Name + " selects is created or updated until its spec is valid and has a revision",
	}
	if !slices.Contains(s.work.Waiting, wait) {
		s.work.Waiting = append(s.work.Waiting, wait)
	}
	for _, half := range []*unit{u, u.replacement} {
		if half != nil && half.pod == nil {
			half.unsettled = true
		}
	}
	if u.pod != nil && !lifecycle.Available(u.pod) {
		s.windDown(u, "decoration "+d.Name+" has no revision of its spec yet")
	}
}

// decorate applies decoration revisions to a template, which it may change.
func (s *pass) decorate(template *corev1.PodTemplateSpec, text string) (*corev1.PodTemplateSpec, error) {
	// A template that was copied from a pod has that pod's marks.
	podrecord.StripDecorations(&template.ObjectMeta)
	if text == "" {
		return template, nil
	}
	merged, err := s.view.Merge(decoration.Target{Template: template, Selector: s.selector()}, text, decoration.Options{})
	return merged.Template, err
}

// decorationOf names the decoration that a render error is about, if any.
func (s *pass) decorationOf(err error) plan.Ref {
	if fault := new(*decoration.Error); errors.As(err, fault) {
		return kusion.PodDecorationKind.Ref(s.set.Namespace, (*fault).Decoration)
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
