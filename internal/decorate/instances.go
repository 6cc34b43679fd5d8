package decorate

import (
	"cmp"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/marks"
	"github.com/kubeplan/kubeplan/internal/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// The keys of an ID's entry that both planners read. They are stored in clusters.
const (
	KeyOwner       = "Owner"
	KeyRevision    = "Revision"
	KeyDecorations = "PodDecorationRevisions"
	KeyScaleIn     = "ScaleIn"
	KeyOriginID    = "ReplaceOriginPodID"
)

// maxLookAhead bounds the IDs still to be allocated that are examined. No
// ResourceContext could store more.
const maxLookAhead = 1 << 14

// Instance is one instance ID of a CollaSet.
type Instance struct {
	Set *kusion.CollaSet
	// ID is negative for a pod that has none.
	ID int
	// Pod is the live pod, or nil.
	Pod *corev1.Pod
	// Entry is the ID's data in the ResourceContext, or nil.
	Entry map[string]string
	// Replacement is the entry of the new half, if this is the origin of a replace pair.
	Replacement map[string]string
	// Extra is set for a pod that another instance stands for, such as that new half.
	Extra bool

	// examined is set once revision and decorations have been read.
	examined              bool
	revision, decorations string
}

// Revision returns the CollaSet revision of the pod, or else of the next one.
func (in *Instance) Revision() string {
	in.examine()
	return in.revision
}

// Decorations returns the record of the pod's decorations, or else of the next one's.
func (in *Instance) Decorations() string {
	in.examine()
	return in.decorations
}

func (in *Instance) examine() {
	switch {
	case in.examined:
	case in.Pod != nil:
		in.revision = in.Pod.Labels[appsv1.ControllerRevisionHashLabelKey]
		in.decorations = marks.Canonical(in.Pod.Annotations[kusion.AnnotationPodDecorationRevision])
	default:
		in.revision, in.decorations = in.Entry[KeyRevision], marks.Canonical(in.Entry[KeyDecorations])
	}
	in.examined = true
}

// Instances returns the instances of every CollaSet in the namespace: one for each
// live pod, and one for each ID without.
func (v *View) Instances() []*Instance {
	if v.instances != nil {
		return v.instances
	}
	v.instances = append([]*Instance{}, v.own...)
	for _, set := range list(v, kusion.CollaSetKind, plan.Query{}) {
		if len(v.own) == 0 || set.Name != v.own[0].Set.Name {
			v.instances = append(v.instances, v.readInstances(set)...)
		}
	}
	return v.instances
}

func (v *View) readInstances(set *kusion.CollaSet) (instances []*Instance) {
	byID := map[string]*Instance{}
	for _, context := range list(v, kusion.ResourceContextKind, plan.Query{Name: set.ContextName(), Fresh: v.options.Fresh}) {
		for _, entry := range context.Spec.Contexts {
			if entry.Data[KeyOwner] == set.Name {
				in := &Instance{Set: set, ID: entry.ID, Entry: entry.Data}
				instances, byID[strconv.Itoa(in.ID)] = append(instances, in), in
			}
		}
	}
	for _, in := range instances {
		if origin := byID[in.Entry[KeyOriginID]]; origin != nil && origin != in {
			origin.Replacement, in.Extra = in.Entry, true
		}
	}
	for _, pod := range list(v, kube.PodKind, plan.Query{Owner: set.UID}) {
		if !pods.Live(pod) || !metav1.IsControlledBy(pod, set) {
			continue
		}
		label := pod.Labels[kusion.PodInstanceIDLabelKey]
		if in := byID[label]; in != nil && in.Pod == nil {
			in.Pod = pod
			continue
		}
		id, err := strconv.Atoi(label)
		if err != nil {
			id = -1
		}
		instances = append(instances, &Instance{Set: set, ID: id, Pod: pod, Extra: byID[label] != nil})
	}
	return instances
}

// AwaitsPod reports whether the decoration selects an ID that is still to get a pod,
// allocated or not.
func (v *View) AwaitsPod(d *Decoration) bool {
	units := map[string]int{}
	for _, in := range v.Instances() {
		if in.Entry[KeyScaleIn] == "true" || in.Set.DeletionTimestamp != nil {
			continue
		}
		if in.Pod == nil && in.Replacement == nil && v.Selects(d, in) {
			return true
		}
		if !in.Extra {
			units[in.Set.Name]++
		}
	}
	for _, set := range list(v, kusion.CollaSetKind, plan.Query{}) {
		if set.Spec.Replicas != nil && set.DeletionTimestamp == nil && v.selectsNextIDs(d, set, int(*set.Spec.Replicas)-units[set.Name]) {
			return true
		}
	}
	return false
}

// selectsNextIDs reports whether the decoration selects any of a set's next IDs.
func (v *View) selectsNextIDs(d *Decoration, set *kusion.CollaSet, count int) bool {
	if count <= 0 {
		return false
	}
	used := map[int]bool{}
	for _, context := range list(v, kusion.ResourceContextKind, plan.Query{Name: set.ContextName()}) {
		for _, entry := range context.Spec.Contexts {
			used[entry.ID] = true
		}
	}
	next := &Instance{Set: set}
	// The status names the revision of the present template only once it is observed.
	var revision string
	if set.Status.ObservedGeneration == set.Generation {
		revision = set.Status.UpdatedRevision
	}
	for count = min(count, maxLookAhead); count > 0; next.ID++ {
		if used[next.ID] {
			continue
		}
		count--
		if d.selector.Matches(v.labelsOf(next, revision)) || d.selector.Matches(v.labelsOf(next, cmp.Or(set.Status.CurrentRevision, revision))) {
			return true
		}
	}
	return false
}
