package hub

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// PodDependencies lists the ConfigMaps, Secrets, PersistentVolumeClaims and
// ServiceAccount that a pod refers to, optional ones included, for use in an
// [Interpreter]. It leaves out the ServiceAccount "default".
func PodDependencies(spec *corev1.PodSpec) []Dependency {
	var found references
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		found.addEnvironment(c.Env, c.EnvFrom)
	}
	for _, c := range spec.EphemeralContainers {
		found.addEnvironment(c.Env, c.EnvFrom)
	}
	for i := range spec.Volumes {
		found.addVolume(&spec.Volumes[i].VolumeSource)
	}
	for _, secret := range spec.ImagePullSecrets {
		found.add("Secret", secret.Name)
	}
	if spec.ServiceAccountName != "default" {
		found.add("ServiceAccount", spec.ServiceAccountName)
	}
	return found
}

func podDependenciesAt(path ...string) func(*unstructured.Unstructured) ([]Dependency, error) {
	return func(template *unstructured.Unstructured) ([]Dependency, error) {
		spec, err := podSpecAt(template, path...)
		if err != nil {
			return nil, err
		}
		// A StatefulSet's controller makes these claims in the member.
		var made references
		for _, claim := range tree.MapsAt(template.Object, "spec", "volumeClaimTemplates") {
			made.add("PersistentVolumeClaim", tree.TextAt(claim, "metadata", "name"))
		}
		return slices.DeleteFunc(PodDependencies(spec), func(d Dependency) bool { return slices.Contains(made, d) }), nil
	}
}

func ingressDependencies(template *unstructured.Unstructured) ([]Dependency, error) {
	var found references
	for _, tls := range tree.MapsAt(template.Object, "spec", "tls") {
		found.add("Secret", tree.TextAt(tls, "secretName"))
	}
	return found, nil
}

// references collects dependencies of the core API group, each once.
type references []Dependency

func (r *references) add(kind, name string) {
	if d := (Dependency{GVK: corev1.SchemeGroupVersion.WithKind(kind), Name: name}); name != "" && !slices.Contains(*r, d) {
		*r = append(*r, d)
	}
}

func (r *references) addSecret(secret *corev1.LocalObjectReference) {
	if secret != nil {
		r.add("Secret", secret.Name)
	}
}

func (r *references) addEnvironment(variables []corev1.EnvVar, sources []corev1.EnvFromSource) {
	for _, variable := range variables {
		from := variable.ValueFrom
		if from != nil && from.ConfigMapKeyRef != nil {
			r.add("ConfigMap", from.ConfigMapKeyRef.Name)
		}
		if from != nil && from.SecretKeyRef != nil {
			r.add("Secret", from.SecretKeyRef.Name)
		}
	}
	for _, source := range sources {
		if source.ConfigMapRef != nil {
			r.add("ConfigMap", source.ConfigMapRef.Name)
		}
		if source.SecretRef != nil {
			r.add("Secret", source.SecretRef.Name)
		}
	}
}

func (r *references) addVolume(v *corev1.VolumeSource) {
	switch {
	case v.ConfigMap != nil:
		r.add("ConfigMap", v.ConfigMap.Name)
	case v.Secret != nil:
		r.add("Secret", v.Secret.SecretName)
	case v.PersistentVolumeClaim != nil:
		r.add("PersistentVolumeClaim", v.PersistentVolumeClaim.ClaimName)
	case v.Projected != nil:
		for _, source := range v.Projected.Sources {
			if source.ConfigMap != nil {
				r.add("ConfigMap", source.ConfigMap.Name)
			}
			if source.Secret != nil {
				r.add("Secret", source.Secret.Name)
			}
		}
	case v.AzureFile != nil:
		r.add("Secret", v.AzureFile.SecretName)
	case v.CSI != nil:
		r.addSecret(v.CSI.NodePublishSecretRef)
	case v.CephFS != nil:
		r.addSecret(v.CephFS.SecretRef)
	case v.Cinder != nil:
		r.addSecret(v.Cinder.SecretRef)
	case v.FlexVolume != nil:
		r.addSecret(v.FlexVolume.SecretRef)
	case v.ISCSI != nil:
		r.addSecret(v.ISCSI.SecretRef)
	case v.RBD != nil:
		r.addSecret(v.RBD.SecretRef)
	case v.ScaleIO != nil:
		r.addSecret(v.ScaleIO.SecretRef)
	case v.StorageOS != nil:
		r.addSecret(v.StorageOS.SecretRef)
	}
}
