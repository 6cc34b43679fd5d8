package collaset

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// claimTemplate is one of a revision's volumeClaimTemplates.
type claimTemplate struct {
	*corev1.PersistentVolumeClaim
	hash string
	// alike holds the hashes of every spelling of the template in the revisions in
	// use, so that respelling a quantity never costs a volume.
	alike sets.Set[string]
}

// claimTemplates returns those of a revision, or none if it cannot be found.
func (s *pass) claimTemplates(revision string) []claimTemplate {
	templates, known := s.templates[revision]
	if data := s.content(revision); !known && data != nil {
		for i := range data.Spec.VolumeClaimTemplates {
			template := claimTemplate{PersistentVolumeClaim: &data.Spec.VolumeClaimTemplates[i]}
			template.hash = claimHash(template.PersistentVolumeClaim)
			template.alike = s.spellingsOf(template.PersistentVolumeClaim).Insert(template.hash)
			templates = append(templates, template)
		}
		s.templates[revision] = templates
	}
	return templates
}

func (s *pass) spellingsOf(template *corev1.PersistentVolumeClaim) sets.Set[string] {
	hashes := sets.New[string]()
	for _, revision := range append(s.revisionsInUse(), s.history.Updated) {
		if data := s.content(revision); data != nil {
			for i := range data.Spec.VolumeClaimTemplates {
				if other := &data.Spec.VolumeClaimTemplates[i]; semantic.Equal(template, other) {
					hashes.Insert(claimHash(other))
				}
			}
		}
	}
	return hashes
}

// claimHash is stored in clusters. It hashes the template as Kubernetes' types
// encoded it while they still wrote a null creationTimestamp.
func claimHash(template *corev1.PersistentVolumeClaim) string {
	type metadata struct {
		Name              string                  `json:"name,omitempty"`
		GenerateName      string                  `json:"generateName,omitempty"`
		Namespace         string                  `json:"namespace,omitempty"`
		CreationTimestamp metav1.Time             `json:"creationTimestamp"`
		Labels            map[string]string       `json:"labels,omitempty"`
		Annotations       map[string]string       `json:"annotations,omitempty"`
		OwnerReferences   []metav1.OwnerReference `json:"ownerReferences,omitempty"`
		Finalizers        []string                `json:"finalizers,omitempty"`
	}
	t := template
	data, _ := json.Marshal(struct { // The template came from JSON.
		metav1.TypeMeta
		Metadata metadata                           `json:"metadata"`
		Spec     corev1.PersistentVolumeClaimSpec   `json:"spec"`
		Status   corev1.PersistentVolumeClaimStatus `json:"status"`
	}{t.TypeMeta, metadata{t.Name, t.GenerateName, t.Namespace, t.CreationTimestamp, t.Labels, t.Annotations, t.OwnerReferences, t.Finalizers}, t.Spec, t.Status})
	return brief.Hash(data)
}

// madeFrom reports whether the claim's labels say that it came from the template.
func (s *pass) madeFrom(claim *corev1.PersistentVolumeClaim, template claimTemplate) bool {
	return template.alike.Has(claim.Labels[kusion.PvcTemplateHashLabelKey]) && s.templateNameOf(claim) == template.Name
}

// templateNameOf reads the label or, on a claim too old to have it, the name.
func (s *pass) templateNameOf(claim *corev1.PersistentVolumeClaim) string {
	if name, ok := claim.Labels[kusion.PvcTemplateLabelKey]; ok {
		return name
	}
	name := strings.TrimPrefix(claim.Name, s.set.Name+"-")
	return name[:max(strings.LastIndex(name, "-"), 0)]
}

// mountedAs returns the name of the claim behind a pod's volume, or "".
func mountedAs(pod *corev1.Pod, volume string) string {
	for i := range pod.Spec.Volumes {
		if v := &pod.Spec.Volumes[i]; v.Name == volume && v.PersistentVolumeClaim != nil {
			return v.PersistentVolumeClaim.ClaimName
		}
	}
	return ""
}

// mountsClaims reports whether the pod has a claim for each template of a version.
func (s *pass) mountsClaims(pod *corev1.Pod, v version) bool {
	return !slices.ContainsFunc(s.claimTemplates(v.revision), func(t claimTemplate) bool { return mountedAs(pod, t.Name) == "" })
}

// keepsClaims reports whether the unit's pod can go from one version to the other
// with the claims that it has.
func (s *pass) keepsClaims(u *unit, have, wanted version) bool {
	had, wants := s.claimTemplates(have.revision), s.claimTemplates(wanted.revision)
	for _, old := range had {
		if !slices.ContainsFunc(wants, func(t claimTemplate) bool { return t.Name == old.Name }) {
			return false
		}
	}
	for _, template := range wants {
		name := mountedAs(u.pod, template.Name)
		unchanged := slices.ContainsFunc(had, func(old claimTemplate) bool { return template.alike.Has(old.hash) })
		if claim := s.claimOf(u, name); name == "" || !unchanged && (claim == nil || !s.madeFrom(claim, template)) {
			return false
		}
	}
	return true
}
