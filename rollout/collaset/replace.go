package collaset

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Both spellings of each label are read and cleared. The first is written.
var (
	replaceLabels       = []string{kusion.PodReplaceIndicationLabelKey, kusion.CollaSetReplaceIndicationLabel}
	replaceUpdateLabels = []string{kusion.PodReplaceByReplaceUpdateLabelKey, kusion.CollaSetReplaceByReplaceUpdateLabel}
)

func wantsReplacing(pod *corev1.Pod) bool { return hasLabel(pod, replaceLabels...) }

// committed reports whether the origin of a pair is going, so that there is no way back.
func committed(origin *unit) bool {
	return origin.pod == nil || lifecycle.MarkedForDeletion(origin.pod)
}

func (u *unit) paired() bool { return u.origin != nil || u.replacement != nil }

func pair(origin, replacement *unit) {
	origin.replacement, replacement.origin = replacement, origin
	origin.put(keyNewID, replacement.idText())
	replacement.put(keyOriginID, origin.idText())
}

func (u *unit) unpair() {
	for _, half := range []*unit{u.origin, u.replacement, u} {
		if half != nil {
			half.origin, half.replacement = nil, nil
			half.put(keyNewID, "")
			half.put(keyOriginID, "")
		}
	}
}

// linkPairs finds the pairs. One side's record is enough, and so are the pods'
// labels: another controller may have stopped before it wrote the rest.
func (s *pass) linkPairs() {
	link := func(origin, replacement *unit) {
		if origin != nil && replacement != nil && origin != replacement && !origin.paired() && !replacement.paired() {
			pair(origin, replacement)
		}
	}
	named := func(text string) *unit {
		if id, ok := parseID(text); ok {
			return s.byID[id]
		}
		return nil
	}
	replaced := map[string]*unit{}
	for _, u := range s.units {
		if text := u.data[keyNewID]; text != "" {
			link(u, named(text))
		}
		if u.summary().toReplace {
			replaced[u.pod.Name] = u
		}
	}
	for _, u := range s.units {
		if text := u.data[keyOriginID]; text != "" {
			link(named(text), u)
		}
		if u.summary().singledOut && hasLabel(u.pod, kusion.PodReplacePairOriginName) && !lifecycle.MarkedForDeletion(u.pod) {
			link(replaced[u.pod.Labels[kusion.PodReplacePairOriginName]], u)
		}
	}
	for _, u := range s.units {
		if !u.paired() {
			u.unpair()
		}
	}
}

// clearEndedPairs takes a pair's labels off the pods that are in none, whatever else
// they wait for: others read them to tell that a replace is over.
func (s *pass) clearEndedPairs() {
	for _, u := range s.units {
		if u.summary().singledOut && !u.paired() {
			s.patchPod(u, withoutLabels(u.pod, kusion.PodReplacePairNewId, kusion.PodReplacePairOriginName), ReasonRelabelled, "its replace pair has ended")
		}
	}
}

// beginReplace starts a pair for a pod in none, if it is due for a replacing update
// or someone asked for it. The to-replace label comes a plan before the pair, because
// a pair without it is cancelled.
func (s *pass) beginReplace(u *unit, wanted version, due bool) {
	switch {
	case u.summary().updating, u.summary().scalingIn:
	case !due && !u.summary().singledOut:
	case due && !wantsReplacing(u.pod):
		s.markReplaceUpdate(u, wanted)
	case !due && hasLabel(u.pod, replaceUpdateLabels...):
		s.cancelReplace(u, "it is no longer due")
	case wantsReplacing(u.pod):
		if ok, _ := s.reserve(1); !ok {
			s.work.Wait(kube.PodKind.RefOf(u.pod), plan.ReasonTooLarge, "ResourceContext %s has no room for the ID of its replacement until another replace ends", s.set.ContextName())
			return
		}
		replacement := s.claimID(s.successorID(u))
		replacement.mark(keyJustCreated, true)
		pair(u, replacement)
		s.tendPair(u, wanted)
	}
}

// aboveUpdated returns the first ID past those of the pods that are up to date. A replacing
// update takes its IDs from there on, so that it passes over those that it has just freed.
func (s *pass) aboveUpdated(units []*unit) (id int) {
	for _, u := range units {
		if u.pod != nil && !u.summary().toReplace && u.running().revision == s.history.Updated && !s.decorationsDue(u) {
			id = max(id, u.id+1)
		}
	}
	return id
}

func (s *pass) markReplaceUpdate(u *unit, wanted version) {
	after := u.pod
	if !wantsReplacing(after) {
		after = withLabel(after, replaceLabels[0], "true")
	}
	if !hasLabel(after, replaceUpdateLabels...) {
		after = withLabel(after, replaceUpdateLabels[0], wanted.revision)
	}
	s.patchPod(u, after, ReasonReplacing, "replace it with a pod of revision %s", wanted.revision)
}

// cancelReplace takes the labels of a replace off its origin.
func (s *pass) cancelReplace(origin *unit, why string) {
	after := withoutLabels(withoutLabels(origin.pod, replaceLabels...), replaceUpdateLabels...)
	s.patchPod(origin, withoutLabels(after, kusion.PodReplacePairNewId), ReasonCancelled, "cancel its replacement: %s", why)
}

// tendPair takes a pair one step on. Its IDs are released by releaseIDs.
func (s *pass) tendPair(origin *unit, wanted version) {
	replacement := origin.replacement
	if committed(origin) {
		if replacement.pod == nil {
			replacement.record(wanted)
		}
		return
	}
	s.windDown(origin, "it is being replaced")
	due := versionOf(origin.pod) != wanted || !s.mountsClaims(origin.pod, wanted)
	if !wantsReplacing(origin.pod) || !due && hasLabel(origin.pod, replaceUpdateLabels...) {
		s.cancelReplace(origin, "it is no longer wanted")
		if replacement.unsettled = true; replacement.pod != nil {
			s.requestDeletion(replacement, "the replace of "+origin.pod.Name+" is cancelled")
		}
		return
	}
	if due {
		s.markReplaceUpdate(origin, wanted)
	}
	s.patchPod(origin, withLabel(origin.pod, kusion.PodReplacePairNewId, replacement.idText()), ReasonReplacing, "instance %d takes its place", replacement.id)

	replacement.record(wanted)
	s.followClaimEdit(replacement, wanted)
	switch pod := replacement.pod; {
	case pod != nil && versionOf(pod) != wanted:
		s.requestDeletion(replacement, "the replacement of "+origin.pod.Name+" must now be of another version")
	case pod != nil && lifecycle.Available(pod) && !lifecycle.MarkedForDeletion(pod):
		// An old view of the new pod must not cost the one that serves.
		if s.current(pod) {
			s.requestDeletion(origin, pod.Name+" is in service in its place")
		}
	case pod != nil:
		s.work.WaitOn(kube.PodKind.RefOf(origin.pod), kube.PodKind.RefOf(pod), ReasonReplacementUnavailable, "it serves until its replacement %s is in service", pod.Name)
	}
}
