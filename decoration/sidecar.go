package decoration

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/brief"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Sidecar returns the decoration that adds one container after the pod's own. It has
// the container's name, and a hash of the container as its revision.
func Sidecar(container corev1.Container) Decoration {
	data, _ := json.Marshal(container) // Every Container encodes.
	patch := &kusion.ContainerPatch{InjectPolicy: kusion.AfterPrimaryContainer, Container: *container.DeepCopy()}
	return Decoration{
		Name: container.Name, Revision: brief.Hash(data),
		Template: kusion.PodDecorationPodTemplate{Containers: []*kusion.ContainerPatch{patch}},
	}
}
