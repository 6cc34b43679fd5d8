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

// claimIndex is what is known of the set's PersistentVolumeClaims.
type claimIndex struct {
	*snapshot
	// claimsByID holds the claims that the set owns or may take up, but for those that are terminating.
	claimsByID map[int][]*corev1.PersistentVolumeClaim
	// settled names the claims that this plan includes, excludes or deletes. They are in no list.
	settled         sets.Set[string]
	claimsConfirmed bool
	// mounts gives a pod of the namespace that mounts each claim. It is read when needed.
	mounts map[string]*corev1.Pod
}

func readClaims(s *snapshot) *claimIndex {
	name := s.set.Name
	ownerless := plan.Query{
		Labels: labels.SelectorFromSet(labels.Set{kusion.ControlledByKusionStackLabelKey: "true"}),
		Where:  func(claim plan.Object) bool { return madeFor(name, claim) },
	}
	controlled := slices.DeleteFunc(list(s, kube.PersistentVolumeClaimKind, plan.Query{Owner: s.set.UID}), func(claim *corev1.PersistentVolumeClaim) bool {
		return !s.controls(claim)
	})
	x := &claimIndex{snapshot: s, settled: sets.New[string]()}
	x.fileClaims(append(controlled, list(s, kube.PersistentVolumeClaimKind, ownerless)...))
	return x
}

// confirmClaims reads the claims past the cache, before one is concluded to be missing.
func (x *claimIndex) confirmClaims() {
	if !x.claimsConfirmed {
		x.claimsConfirmed = true
		x.fileClaims(list(x.snapshot, kube.PersistentVolumeClaimKind, plan.Query{Fresh: true}))
	}
}

func (x *claimIndex) fileClaims(claims []*corev1.PersistentVolumeClaim) {
	x.claimsByID = map[int][]*corev1.PersistentVolumeClaim{}
	for _, claim := range claims {
		id, ok := parseID(claim.Labels[kusion.PodInstanceIDLabelKey])
		if ok && !x.settled.Has(claim.Name) && claim.DeletionTimestamp == nil && (x.controls(claim) || madeFor(x.set.Name, claim)) {
			x.claimsByID[id] = append(x.claimsByID[id], claim)
		}
	}
}

// settleClaim keeps the rest of the plan away from a claim.
func (x *claimIndex) settleClaim(claim *corev1.PersistentVolumeClaim) {
	x.settled.Insert(claim.Name)
	if id, ok := parseID(claim.Labels[kusion.PodInstanceIDLabelKey]); ok {
		x.claimsByID[id] = slices.DeleteFunc(slices.Clone(x.claimsByID[id]), func(c *corev1.PersistentVolumeClaim) bool { return c.Name == claim.Name })
	}
}

// claimFor returns the ID's claim for a template, or nil. Of several, which format 1 could
// leave, it is the one made from this very template, or else the newest.
func (x *claimIndex) claimFor(id int, template claimTemplate) *corev1.PersistentVolumeClaim {
	found := slices.DeleteFunc(slices.Clone(x.claimsByID[id]), func(c *corev1.PersistentVolumeClaim) bool { return templateNameOf(x.set.Name, c) != template.Name })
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
func (x *claimIndex) mountedBy(claim *corev1.PersistentVolumeClaim) *corev1.Pod {
	if x.mounts == nil {
		x.mounts = map[string]*corev1.Pod{}
		for _, pod := range list(x.snapshot, kube.PodKind, plan.Query{Fresh: true}) {
			for _, volume := range pod.Spec.Volumes {
				if volume.PersistentVolumeClaim != nil && !pods.Finished(pod) {
					x.mounts[volume.PersistentVolumeClaim.ClaimName] = pod
				}
			}
		}
	}
	return x.mounts[claim.Name]
}

// labelClaim ties a claim, which it changes, to an ID and a template.
func labelClaim(set *kusion.CollaSet, u *unit, template claimTemplate, claim *corev1.PersistentVolumeClaim) {
	claim.Labels = labels.Merge(labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels), labels.Set{
		kusion.PodInstanceIDLabelKey:   u.idText(),
		kusion.PvcTemplateLabelKey:     template.Name,
		kusion.PvcTemplateHashLabelKey: template.hash,
	})
}
