package collaset

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// annotationSet holds "NAME/UID" of the set that a claim belongs to. Unlike an owner
// reference, it does not let the garbage collector reach the claim. It is stored in clusters.
const annotationSet = "kubeplan.io/collaset"

func setAnnotation(set *kusion.CollaSet) string { return set.Name + "/" + string(set.UID) }

// owns reports whether the set made the claim or has taken it up.
func owns(set *kusion.CollaSet, claim metav1.Object) bool {
	if controller := metav1.GetControllerOfNoCopy(claim); controller != nil {
		return controller.UID == set.UID
	}
	return claim.GetAnnotations()[annotationSet] == setAnnotation(set) && !excluded(claim)
}

// madeFor reports whether an ownerless claim is of a set with this name, which may be an earlier one.
func madeFor(setName string, claim metav1.Object) bool {
	if metav1.GetControllerOfNoCopy(claim) != nil || excluded(claim) {
		return false
	}
	if owner, annotated := claim.GetAnnotations()[annotationSet]; annotated {
		return strings.HasPrefix(owner, setName+"/")
	}
	name := claim.GetName()
	return name == claimName(setName, templateNameOf(setName, claim), name[strings.LastIndex(name, "-")+1:])
}

func excluded(claim metav1.Object) bool {
	return labels.Set(claim.GetLabels()).Has(kusion.PodOrphanedIndicateLabelKey)
}

func claimName(setName, template, suffix string) string {
	return brief.Join(setName+"-"+template, suffix, validation.DNS1123SubdomainMaxLength)
}

// templateNameOf reads the label or, on a claim too old to have it, the name.
func templateNameOf(setName string, claim metav1.Object) string {
	if name, ok := claim.GetLabels()[kusion.PvcTemplateLabelKey]; ok {
		return name
	}
	name := strings.TrimPrefix(claim.GetName(), setName+"-")
	return name[:max(strings.LastIndex(name, "-"), 0)]
}

// claims is what a pass knows of the set's PersistentVolumeClaims.
type claims struct {
	// claimsByID holds the claims that the set owns or may take up, but for those that are terminating.
	claimsByID map[int][]*corev1.PersistentVolumeClaim
	// settled names the claims that this plan includes, excludes or deletes. They are in no list.
	settled         sets.Set[string]
	claimsConfirmed bool
	// mounts gives a pod of the namespace that mounts each claim. It is read when needed.
	mounts map[string]*corev1.Pod
}

func (s *pass) readClaims() {
	s.settled = sets.New[string]()
	name := s.set.Name
	ownerless := plan.Query{
		Labels: labels.SelectorFromSet(labels.Set{kusion.ControlledByKusionStackLabelKey: "true"}),
		Where:  func(claim plan.Object) bool { return madeFor(name, claim) },
	}
	controlled := slices.DeleteFunc(list(s, kube.PersistentVolumeClaimKind, plan.Query{Owner: s.set.UID}), func(claim *corev1.PersistentVolumeClaim) bool {
		return !s.controls(claim)
	})
	s.fileClaims(append(controlled, list(s, kube.PersistentVolumeClaimKind, ownerless)...))
}

// confirmClaims reads the claims past the cache, before one is concluded to be missing.
func (s *pass) confirmClaims() {
	if !s.claimsConfirmed {
		s.claimsConfirmed = true
		s.fileClaims(list(s, kube.PersistentVolumeClaimKind, plan.Query{Fresh: true}))
	}
}

func (s *pass) fileClaims(claims []*corev1.PersistentVolumeClaim) {
	s.claimsByID = map[int][]*corev1.PersistentVolumeClaim{}
	for _, claim := range claims {
		id, ok := parseID(claim.Labels[kusion.PodInstanceIDLabelKey])
		if ok && !s.settled.Has(claim.Name) && claim.DeletionTimestamp == nil && (s.controls(claim) || madeFor(s.set.Name, claim)) {
			s.claimsByID[id] = append(s.claimsByID[id], claim)
		}
	}
}

// settleClaim keeps the rest of the plan away from a claim.
func (s *pass) settleClaim(claim *corev1.PersistentVolumeClaim) {
	s.settled.Insert(claim.Name)
	if id, ok := parseID(claim.Labels[kusion.PodInstanceIDLabelKey]); ok {
		s.claimsByID[id] = slices.DeleteFunc(slices.Clone(s.claimsByID[id]), func(c *corev1.PersistentVolumeClaim) bool { return c.Name == claim.Name })
	}
}

// claimFor returns the ID's claim for a template, or nil. Of several, which format 1 could
// leave, it is the one made from this very template, or else the newest.
func (s *pass) claimFor(id int, template claimTemplate) *corev1.PersistentVolumeClaim {
	found := slices.DeleteFunc(slices.Clone(s.claimsByID[id]), func(c *corev1.PersistentVolumeClaim) bool { return templateNameOf(s.set.Name, c) != template.Name })
	if len(found) == 0 {
		return nil
	}
	if i := slices.IndexFunc(found, template.made); i >= 0 {
		return found[i]
	}
	return slices.MaxFunc(found, func(a, b *corev1.PersistentVolumeClaim) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
}

// mountedBy returns a pod of the namespace that mounts the claim and has not finished, or nil.
// It reads past the cache, since a wrong "none" costs data.
func (s *pass) mountedBy(claim *corev1.PersistentVolumeClaim) *corev1.Pod {
	if s.mounts == nil {
		s.mounts = map[string]*corev1.Pod{}
		for _, pod := range list(s, kube.PodKind, plan.Query{Fresh: true}) {
			for _, volume := range pod.Spec.Volumes {
				if volume.PersistentVolumeClaim != nil && !pods.Finished(pod) {
					s.mounts[volume.PersistentVolumeClaim.ClaimName] = pod
				}
			}
		}
	}
	return s.mounts[claim.Name]
}

// instanceClaims returns the claims that a pod, which may be nil, mounts as its
// own, read afresh. A claim that pods merely share is no part of the set.
func (s *pass) instanceClaims(pod *corev1.Pod) (claims []*corev1.PersistentVolumeClaim) {
	if pod == nil {
		return nil
	}
	for _, volume := range pod.Spec.Volumes {
		claim := get(s, kube.PersistentVolumeClaimKind, plan.Query{Name: mountedAs(pod, volume.Name), Fresh: true})
		if claim != nil && (metav1.HasLabel(claim.ObjectMeta, kusion.PodInstanceIDLabelKey) || hasTemplate(s.claimTemplates(s.history.Updated), volume.Name)) {
			claims = append(claims, claim)
		}
	}
	return claims
}

// provideClaims finds or creates the claims of the unit's next pod, and returns their volumes.
func (s *pass) provideClaims(u *unit, lane string) (volumes []corev1.Volume, ok bool) {
	var creates []plan.Step
	for _, template := range s.claimTemplates(u.data[keyRevision]) {
		s.confirmClaims()
		claim := s.claimFor(u.id, template)
		if claim == nil {
			claim = s.newClaim(u, template)
			if !s.claimNameIsFree(u, claim.Name) {
				return nil, false
			}
			creates = append(creates, kube.PersistentVolumeClaimKind.Create(claim).InLane(lane).Because(ReasonClaimCreated, "the volume %s of instance %d", template.Name, u.id))
		} else if !s.claimIsFree(u, claim) {
			return nil, false
		}
		volumes = append(volumes, corev1.Volume{Name: template.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
		}})
	}
	s.work.Add(creates...)
	return volumes, true
}

// claimIsFree holds an ID while another pod mounts its claim.
func (s *pass) claimIsFree(u *unit, claim *corev1.PersistentVolumeClaim) bool {
	other := s.mountedBy(claim)
	// The ID's own pod may only be missing from the view.
	if other != nil && (other.Name != u.data[keyPodName] || !s.controls(other)) {
		s.trouble(kusion.CollaSetScale, kube.PodKind.RefOf(other), ReasonClaimInUse,
			"instance %d gets no pod while pod %s mounts its claim %s; delete that pod, or list it in podToInclude", u.id, other.Name, claim.Name)
	}
	return other == nil
}

func (s *pass) claimNameIsFree(u *unit, name string) bool {
	other, ref := get(s, kube.PersistentVolumeClaimKind, plan.Query{Name: name}), kube.PersistentVolumeClaimKind.Ref(s.set.Namespace, name)
	switch {
	case other == nil:
	case other.DeletionTimestamp != nil || owns(s.set, other):
		s.work.WaitOn(s.ref, ref, ReasonTerminating, "instance %d gets its next pod once the old claim %s is gone", u.id, name)
	default:
		s.trouble(kusion.CollaSetScale, ref, ReasonNameTaken, "instance %d needs the name %s, which another claim has", u.id, name)
	}
	return other == nil
}

func (s *pass) newClaim(u *unit, template claimTemplate) *corev1.PersistentVolumeClaim {
	source := template.DeepCopy()
	claim := &corev1.PersistentVolumeClaim{Spec: source.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace:   s.set.Namespace,
		Name:        claimName(s.set.Name, template.Name, suffix(u.data[keyPodName], template.hash)),
		Labels:      source.Labels,
		Annotations: source.Annotations,
		Finalizers:  source.Finalizers,
	}}
	labelClaim(s.set, u, template, claim)
	takeUp(s.set, claim)
	return claim
}

// labelClaim ties a claim, which it changes, to an ID and a template.
func labelClaim(set *kusion.CollaSet, u *unit, template claimTemplate, claim *corev1.PersistentVolumeClaim) {
	claim.Labels = labels.Merge(labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels), labels.Set{
		kusion.PodInstanceIDLabelKey:   u.idText(),
		kusion.PvcTemplateLabelKey:     template.Name,
		kusion.PvcTemplateHashLabelKey: template.hash,
	})
}
