package collaset

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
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

// revisions is the set's history, and what has been worked out from it. Thousands
// of pods share a few versions, so each is decoded, rendered and compared once.
type revisions struct {
	// podRevisions names those that the pods have.
	podRevisions    sets.Set[string]
	history         rollout.History[content]
	currentRevision string
	contents        map[string]*content
	templates       map[string][]claimTemplate
	// samePods tells, for two revisions, whether their pod templates are equal.
	samePods   map[[2]string]bool
	renderings map[version]rendering
	changes    map[[2]version]rollout.InPlace
}

// rendering is the template of a version's pods, or why there is none.
type rendering struct {
	template *corev1.PodTemplateSpec
	err      error
}

func (s *pass) readRevisions() {
	if s.err != nil {
		return
	}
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
	s.currentRevision, s.podRevisions = s.set.Status.CurrentRevision, sets.New[string]()
	for _, pod := range s.pods {
		s.podRevisions.Insert(pod.version.revision)
	}
	s.history, s.err = rollout.ReadHistory(s.ctx, s.reader, in, s.revisionsInUse()...)

	s.contents, s.renderings, s.changes = map[string]*content{}, map[version]rendering{}, map[[2]version]rollout.InPlace{}
	s.templates, s.samePods = map[string][]claimTemplate{}, map[[2]string]bool{}
	if s.content(s.currentRevision) == nil {
		s.currentRevision = s.history.Updated
	}
}

func (s *pass) revisionsInUse() []string {
	names := s.podRevisions.Clone().Insert(s.currentRevision)
	for _, u := range s.units {
		names.Insert(u.data[keyRevision])
	}
	return sets.List(names.Delete(""))
}

// content returns the data of a revision, or nil if it cannot be found.
func (s *pass) content(revision string) *content {
	if _, decoded := s.contents[revision]; !decoded {
		s.contents[revision] = nil
		if data, ok := s.history.Content(revision); ok {
			s.contents[revision] = &data
		}
	}
	return s.contents[revision]
}

// render returns what all pods of a version have in common. It is shared.
func (s *pass) render(v version) (*corev1.PodTemplateSpec, error) {
	r, rendered := s.renderings[v]
	if !rendered {
		if data := s.content(v.revision); data == nil {
			r.err = fmt.Errorf("revision %q cannot be found", v.revision)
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
			r.template, r.err = s.decorate(base, v.decorations)
		}
		s.renderings[v] = r
	}
	return r.template, r.err
}

// renders reports whether a version can be rendered, and why not under the given condition.
func (s *pass) renders(v version, condition kusion.CollaSetConditionType) bool {
	_, err := s.render(v)
	if err != nil {
		s.trouble(condition, s.decorationOf(err), failureOf(condition), "%v", err)
	}
	return err == nil
}

// inPlace compares the two renderings of a pod, and then its claims.
func (s *pass) inPlace(u *unit, have, wanted version) rollout.InPlace {
	change, compared := s.changes[[2]version{have, wanted}]
	if !compared {
		from, fromErr := s.render(have)
		to, toErr := s.render(wanted)
		if cmp.Or(fromErr, toErr) != nil {
			change.Blockers = []string{"a pod whose revision cannot be found"}
		} else {
			change = rollout.PlanInPlace(from, to)
		}
		s.changes[[2]version{have, wanted}] = change
	}
	if change.Possible() && !s.keepsClaims(u.pod, have, wanted) {
		change.Blockers = []string{"volumeClaimTemplates"}
	}
	return change
}

// onlyClaimsDiffer reports whether a pod is of the wanted version but for the contents of its claim templates.
func (s *pass) onlyClaimsDiffer(pod *corev1.Pod, have, wanted version) bool {
	if have == wanted || have.decorations != wanted.decorations || len(s.claimTemplates(wanted.revision)) == 0 {
		return false
	}
	pair := [2]string{have.revision, wanted.revision}
	same, compared := s.samePods[pair]
	if !compared {
		from := s.content(have.revision)
		same = from != nil && semantic.Equal(from.Spec.Template.PodTemplateSpec, s.content(wanted.revision).Spec.Template.PodTemplateSpec)
		s.samePods[pair] = same
	}
	return same && s.keepsClaims(pod, have, wanted)
}
