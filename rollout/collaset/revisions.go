package collaset

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// content is the data of a revision. It is stored in clusters.
type content struct {
	Spec struct {
		Template struct {
			Patch string `json:"$patch"`
			corev1.PodTemplateSpec
		} `json:"template"`
		VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
	} `json:"spec"`
}

// revisionCache is the set's history. Thousands of pods share a few revisions, so each is
// decoded and compared once.
type revisionCache struct {
	history         rollout.History[content]
	currentRevision string
	// contents holds nil for a revision that cannot be found.
	contents  map[string]*content
	templates map[string][]claimTemplate
	// samePods tells, for two revisions, whether their pod templates are equal.
	samePods map[[2]string]bool
}

func readRevisions(s *snapshot, units []*unit) *revisionCache {
	in := rollout.ReviseInput[content]{
		Owner:          s.stored,
		OwnerKind:      kusion.CollaSetKind.GVK,
		Labels:         s.set.Spec.Selector.MatchLabels,
		Updated:        s.set.Status.UpdatedRevision,
		CollisionCount: ptr.Deref(s.set.Status.CollisionCount, 0),
	}
	in.Content.Spec.Template.Patch = "replace"
	in.Content.Spec.Template.PodTemplateSpec = s.set.Spec.Template
	in.Content.Spec.VolumeClaimTemplates = s.set.Spec.VolumeClaimTemplates
	history, err := rollout.ReadHistory(s.ctx, s.reader, in, revisionsInUse(s.set.Status.CurrentRevision, s.states, units)...)
	s.err = cmp.Or(s.err, err)

	r := &revisionCache{history: history, contents: map[string]*content{}, templates: map[string][]claimTemplate{}, samePods: map[[2]string]bool{}}
	r.currentRevision = history.Updated
	if r.content(s.set.Status.CurrentRevision) != nil {
		r.currentRevision = s.set.Status.CurrentRevision
	}
	return r
}

func revisionsInUse(current string, own []podState, units []*unit) []string {
	names := sets.New(current)
	for _, pod := range own {
		names.Insert(pod.revision)
	}
	for _, u := range units {
		names.Insert(u.data[keyRevision])
	}
	return sets.List(names.Delete(""))
}

// content returns the data of a revision, or nil if it cannot be found.
func (r *revisionCache) content(revision string) *content {
	if _, decoded := r.contents[revision]; !decoded {
		r.contents[revision] = nil
		if data, ok := r.history.Content(revision); ok {
			r.contents[revision] = &data
		}
	}
	return r.contents[revision]
}

// onlyClaimsDiffer reports whether a pod is of the wanted version but for the contents of its claim templates.
func (r *revisionCache) onlyClaimsDiffer(pod *corev1.Pod, have, wanted version) bool {
	if have == wanted || have.decorations != wanted.decorations || len(r.claimTemplates(wanted.revision)) == 0 {
		return false
	}
	pair := [2]string{have.revision, wanted.revision}
	same, compared := r.samePods[pair]
	if !compared {
		from := r.content(have.revision)
		same = from != nil && semantic.Equal(from.Spec.Template.PodTemplateSpec, r.content(wanted.revision).Spec.Template.PodTemplateSpec)
		r.samePods[pair] = same
	}
	return same && r.keepsClaims(pod, have, wanted)
}

// onUpdated reports whether a unit has the updated revision, by its pod or its
// entry. Once its origin is going, a pair has that of its new half.
func (r *revisionCache) onUpdated(u *unit) bool {
	if u.replacement != nil && committed(u) {
		u = u.replacement
	}
	return u.running().revision == r.history.Updated || u.data[keyRevision] == r.history.Updated
}
