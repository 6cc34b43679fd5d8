package decoration

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func containerField(name string) string     { return "spec.containers[" + name + "]" }
func initContainerField(name string) string { return "spec.initContainers[" + name + "]" }

func indexOfContainer(containers []corev1.Container, name string) int {
	return slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name })
}

func (m *merger) addInitContainers(containers []*corev1.Container) error {
	for _, c := range containers {
		if at := indexOfContainer(m.spec.InitContainers, c.Name); at >= 0 {
			if m.log != nil {
				m.kept(initContainerField(c.Name), !equality.Semantic.DeepEqual(&m.spec.InitContainers[at], c))
			}
			continue
		}
		if indexOfContainer(m.spec.Containers, c.Name) >= 0 {
			return fmt.Errorf("%s: the pod has a container of this name; rename one of them", initContainerField(c.Name))
		}
		put(m, &m.spec.InitContainers, -1, c, func() string { return initContainerField(c.Name) })
	}
	return nil
}

func (m *merger) addContainers(patches []*kusion.ContainerPatch) error {
	front := 0
	for _, patch := range patches {
		if indexOfContainer(m.spec.InitContainers, patch.Name) >= 0 {
			return fmt.Errorf("%s: the pod has an init container of this name; rename one of them", containerField(patch.Name))
		}
		at := indexOfContainer(m.spec.Containers, patch.Name)
		put(m, &m.spec.Containers, at, &patch.Container, func() string { return containerField(patch.Name) })
		if at < 0 && patch.InjectPolicy == kusion.BeforePrimaryContainer {
			last := len(m.spec.Containers) - 1
			m.spec.Containers = slices.Insert(m.spec.Containers[:last], front, m.spec.Containers[last])
			front++
			m.firstPrimary++
		}
	}
	return nil
}

func (m *merger) patchPrimary(patch *kusion.PrimaryContainerPatch) {
	targets := m.spec.Containers[m.firstPrimary:][:m.primaries]
	name := ptr.Deref(patch.Name, "")
	switch {
	case name != "":
		targets = nil
		if at := indexOfContainer(m.spec.Containers, name); at >= 0 {
			targets = m.spec.Containers[at : at+1]
		}
	case len(targets) == 0:
	case patch.TargetPolicy == kusion.InjectFirstContainer:
		targets = targets[:1]
	case patch.TargetPolicy == kusion.InjectLastContainer:
		targets = targets[len(targets)-1:]
	}
	if len(targets) == 0 && m.log != nil {
		m.warn(m.layer, containerField(name), ReasonNoSuchContainer, "there is no such container to patch")
	}
	for i := range targets {
		m.patchContainer(&targets[i], patch)
	}
}

func (m *merger) patchContainer(c *corev1.Container, patch *kusion.PrimaryContainerPatch) {
	if patch.Image != nil {
		if m.log != nil {
			m.wrote(containerField(c.Name)+".image", c.Image != "" && c.Image != *patch.Image)
		}
		c.Image = *patch.Image
	}
	c.Env = slices.Grow(c.Env, len(patch.Env))
	for i := range patch.Env {
		env := &patch.Env[i]
		at := len(c.Env) - 1 // Of repeated names, the last is the one that takes effect.
		for at >= 0 && c.Env[at].Name != env.Name {
			at--
		}
		put(m, &c.Env, at, env, func() string { return containerField(c.Name) + ".env[" + env.Name + "]" })
	}
	for i := range patch.VolumeMounts {
		mount := &patch.VolumeMounts[i]
		at := slices.IndexFunc(c.VolumeMounts, func(old corev1.VolumeMount) bool { return old.MountPath == mount.MountPath })
		if at < 0 && onlyMountOf(patch.VolumeMounts, mount.Name) >= 0 {
			at = onlyMountOf(c.VolumeMounts, mount.Name)
		}
		if at >= 0 && m.log != nil && c.VolumeMounts[at].MountPath != mount.MountPath {
			m.log.movedFrom = mountField(containerField(c.Name), &c.VolumeMounts[at])
		}
		put(m, &c.VolumeMounts, at, mount, func() string { return mountField(containerField(c.Name), mount) })
	}
}

func mountField(container string, mount *corev1.VolumeMount) string {
	return container + ".volumeMounts[" + mount.MountPath + "]"
}

// onlyMountOf returns the index of the volume's mount if it has exactly one, else -1.
func onlyMountOf(mounts []corev1.VolumeMount, volume string) int {
	ofVolume := func(mount corev1.VolumeMount) bool { return mount.Name == volume }
	at := slices.IndexFunc(mounts, ofVolume)
	if slices.ContainsFunc(mounts[at+1:], ofVolume) {
		return -1
	}
	return at
}
