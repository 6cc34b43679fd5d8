package decorate

import (
	"cmp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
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

	// Revision is the CollaSet revision of the pod, or else of the next one, and Decorations
	// the record of its decorations, in canonical form.
	Revision, Decorations string
}

func (v *View) readVersions(instances []*Instance) {
	for _, in := range instances {
		revision, decorations := in.Entry[KeyRevision], in.Entry[KeyDecorations]
		if in.Pod != nil {
			revision, decorations = in.Pod.Labels[appsv1.ControllerRevisionHashLabelKey], in.Pod.Annotations[kusion.AnnotationPodDecorationRevision]
		}
		in.Revision, in.Decorations = revision, v.spellings.Canonical(decorations)
	}
}

// Instances returns the instances of every CollaSet in the decoration's reach: one for
// each live pod, and one for each ID without. Those that were read, and not given to
// [View.ForSet], are in the order of their sets' and pods' names.
func (v *View) Instances(d *Decoration) []*Instance {
	if d.surveyed {
		return d.instances
	}
	d.surveyed, d.sets, d.instances = true, v.setsInReach(d), slices.Clone(v.own)
	for _, set := range d.sets {
		if len(v.own) > 0 && set.Name == v.own[0].Set.Name {
			continue
		}
		if v.instances[set.Name] == nil {
			v.instances[set.Name] = v.readInstances(set)
		}
		d.instances = append(d.instances, v.instances[set.Name]...)
	}
	return d.instances
}

// entriesOf returns the entries of a set's context, whoever owns them.
func (v *View) entriesOf(set *kusion.CollaSet) []kusion.ContextDetail {
	name := set.ContextName()
	context, read := v.contexts[name]
	if !read {
		if found := list(v, kusion.ResourceContextKind, plan.Query{Name: name, Fresh: v.options.Fresh}); len(found) > 0 {
			context = found[0]
		}
		v.contexts[name] = context
	}
	if context == nil {
		return nil
	}
	return context.Spec.Contexts
}

func (v *View) readInstances(set *kusion.CollaSet) []*Instance {
	entries := v.entriesOf(set)
	byID := make(map[string]*Instance, len(entries))
	var ids []*Instance
	for _, entry := range entries {
		if entry.Data[KeyOwner] != set.Name {
			continue
		}
		in := &Instance{Set: set, ID: entry.ID, Entry: entry.Data}
		ids = append(ids, in)
		byID[strconv.Itoa(in.ID)] = in
	}
	for _, in := range ids {
		if origin := byID[in.Entry[KeyOriginID]]; origin != nil && origin != in {
			origin.Replacement, in.Extra = in.Entry, true
		}
	}
	instances := make([]*Instance, 0, len(ids))
	for _, pod := range list(v, kube.PodKind, plan.Query{Owner: set.UID, Fresh: v.options.FreshPods}) {
		if !pods.Live(pod) || !metav1.IsControlledBy(pod, set) {
			continue
		}
		label := pod.Labels[kusion.PodInstanceIDLabelKey]
		in := byID[label]
		if in == nil || in.Pod != nil {
			id, err := strconv.Atoi(label)
			if err != nil {
				id = -1
			}
			in = &Instance{Set: set, ID: id, Extra: in != nil}
		}
		in.Pod, instances = pod, append(instances, in)
	}
	for _, in := range ids {
		if in.Pod == nil {
			instances = append(instances, in)
		}
	}
	v.readVersions(instances)
	return instances
}

// AwaitsPod reports whether the decoration selects an ID that is still to get a pod,
// allocated or not.
func (v *View) AwaitsPod(d *Decoration) bool {
	units := map[string]int{}
	for _, in := range v.Instances(d) {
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
	for _, set := range d.sets {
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
	for _, entry := range v.entriesOf(set) {
		used[entry.ID] = true
	}
	next := &Instance{Set: set}
	// The status names the revision of the present template only once it is observed.
	var revision string
	if set.Status.ObservedGeneration == set.Generation {
		revision = set.Status.UpdatedRevision
	}
	count = min(count, maxLookAhead)
	for ; count > 0; next.ID++ {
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
