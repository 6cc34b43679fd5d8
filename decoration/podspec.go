package decoration

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const nodeTermsField = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

// copyable is a pointer to an API type.
type copyable[T any] interface {
	*T
	DeepCopyInto(*T)
}

// put stores a copy of item at an index of the list, or appends it if that is negative.
func put[T any, P copyable[T]](m *merger, list *[]T, at int, item P, field func() string) {
	if m.log != nil {
		m.wrote(field(), at >= 0 && !equality.Semantic.DeepEqual((*list)[at], *item))
	}
	if at < 0 {
		at = len(*list)
		*list = append(*list, *item)
	}
	item.DeepCopyInto(&(*list)[at])
}

func (m *merger) indexOfVolume(name string) int {
	return slices.IndexFunc(m.spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == name })
}

func (m *merger) mergeVolumes(volumes []corev1.Volume) {
	for i := range volumes {
		volume := &volumes[i]
		put(m, &m.spec.Volumes, m.indexOfVolume(volume.Name), volume, func() string { return "spec.volumes[" + volume.Name + "]" })
	}
}

func (m *merger) mergeTolerations(tolerations []corev1.Toleration) {
	for i := range tolerations {
		t := &tolerations[i]
		at := slices.IndexFunc(m.spec.Tolerations, func(old corev1.Toleration) bool { return old.Key == t.Key && old.Effect == t.Effect })
		put(m, &m.spec.Tolerations, at, t, func() string { return "spec.tolerations[" + t.Key + ":" + string(t.Effect) + "]" })
	}
}

func (m *merger) mergeAffinity(affinity *kusion.PodDecorationAffinity) {
	if affinity == nil {
		return
	}
	if override := affinity.OverrideAffinity; override != nil {
		if m.log != nil {
			m.wrote("spec.affinity", m.spec.Affinity != nil && !equality.Semantic.DeepEqual(m.spec.Affinity, override))
		}
		m.spec.Affinity = override.DeepCopy()
	}
	if len(affinity.NodeSelectorTerms) == 0 {
		return
	}
	nodeAffinity := orNew(&orNew(&m.spec.Affinity).NodeAffinity)
	terms := &orNew(&nodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution).NodeSelectorTerms
	if len(*terms) > 0 && m.log != nil {
		m.warn(m.layer, nodeTermsField, ReasonPlacementWidened,
			"the pod already has a node term, and any one term admits a node; use overrideAffinity to narrow placement")
	}
	for i := range affinity.NodeSelectorTerms {
		put(m, terms, -1, &affinity.NodeSelectorTerms[i], func() string { return nodeTermsField + "[" + strconv.Itoa(len(*terms)) + "]" })
	}
}

func (m *merger) setRuntimeClass(name *string) {
	if name == nil {
		return
	}
	if m.log != nil {
		m.wrote("spec.runtimeClassName", ptr.Deref(m.spec.RuntimeClassName, *name) != *name)
	}
	m.spec.RuntimeClassName = ptr.To(*name)
}

func orNew[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
