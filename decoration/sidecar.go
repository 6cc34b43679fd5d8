package decoration

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Sidecar returns the decoration that adds one container after the pod's own. It has
// the container's name, and as its revision a hash of the container that no upgrade changes.
func Sidecar(container corev1.Container) Decoration {
	revision, _ := semantic.Hash(container) // Every Container encodes.
	patch := &kusion.ContainerPatch{InjectPolicy: kusion.AfterPrimaryContainer, Container: *container.DeepCopy()}
	return Decoration{
		Name: container.Name, Revision: revision,
		Template: kusion.PodDecorationPodTemplate{Containers: []*kusion.ContainerPatch{patch}},
	}
}
