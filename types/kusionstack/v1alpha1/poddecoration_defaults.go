package v1alpha1

import (
	"cmp"

	"k8s.io/utils/ptr"
)

// SetDefaultPodDecoration fills in the unset fields of a decoration's spec.
func SetDefaultPodDecoration(decoration *PodDecoration) {
	spec := &decoration.Spec
	setDefault(&spec.Weight, 0)
	spec.HistoryLimit = cmp.Or(spec.HistoryLimit, defaultHistoryLimit)
	for _, meta := range spec.Template.Metadata {
		if meta != nil {
			meta.PatchPolicy = cmp.Or(meta.PatchPolicy, RetainMetadata)
		}
	}
	for _, container := range spec.Template.Containers {
		if container != nil {
			container.InjectPolicy = cmp.Or(container.InjectPolicy, BeforePrimaryContainer)
		}
	}
	for _, patch := range spec.Template.PrimaryContainers {
		switch {
		case patch == nil, patch.TargetPolicy != "":
		case ptr.Deref(patch.Name, "") != "":
			patch.TargetPolicy = InjectByName
		default:
			patch.TargetPolicy = InjectLastContainer
		}
	}
}
