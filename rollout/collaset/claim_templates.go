package collaset

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// claimTemplate is one of a revision's volumeClaimTemplates.
type claimTemplate struct {
	*corev1.PersistentVolumeClaim
	hash string
}

// made reports whether the claim's label says that it was made from the template, or has followed it.
func (t claimTemplate) made(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Labels[kusion.PvcTemplateHashLabelKey] == t.hash
}

func hasTemplate(templates []claimTemplate, name string) bool {
	return slices.ContainsFunc(templates, func(t claimTemplate) bool { return t.Name == name })
}

// claimTemplates returns those of a revision, or none if it cannot be found.
func (r *revisionCache) claimTemplates(revision string) []claimTemplate {
	templates, known := r.templates[revision]
	if data := r.content(revision); !known && data != nil {
		for i := range data.Spec.VolumeClaimTemplates {
			template := claimTemplate{PersistentVolumeClaim: &data.Spec.VolumeClaimTemplates[i]}
			template.hash = claimHash(template.PersistentVolumeClaim)
			templates = append(templates, template)
		}
		r.templates[revision] = templates
	}
	return templates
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
func (r *revisionCache) mountsClaims(pod *corev1.Pod, v version) bool {
	return !slices.ContainsFunc(r.claimTemplates(v.revision), func(t claimTemplate) bool { return mountedAs(pod, t.Name) == "" })
}

// keepsClaims reports whether the pod can go from one version to the other with the volumes that it has.
func (r *revisionCache) keepsClaims(pod *corev1.Pod, have, wanted version) bool {
	wants := r.claimTemplates(wanted.revision)
	return r.mountsClaims(pod, wanted) &&
		!slices.ContainsFunc(r.claimTemplates(have.revision), func(t claimTemplate) bool { return !hasTemplate(wants, t.Name) })
}
