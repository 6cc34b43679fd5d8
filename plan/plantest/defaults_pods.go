package plantest

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// This file holds the defaults that an API server gives to pods and their templates.

// fill sets a field that is unset.
func fill[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }

func defaultedTemplate(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template = template.DeepCopy()
	defaultPodSpec(&template.Spec)
	return template
}

// defaultPod adds to those of a template the defaults that only a pod gets.
func defaultPod(spec *corev1.PodSpec) {
	defaultPodSpec(spec)
	defaultRequests(spec)
	fill(&spec.EnableServiceLinks, ptr.To(corev1.DefaultEnableServiceLinks))
	for _, c := range containersOf(spec) {
		for i := range c.Ports {
			if spec.HostNetwork {
				fill(&c.Ports[i].HostPort, c.Ports[i].ContainerPort)
			}
		}
	}
}

func defaultRequests(spec *corev1.PodSpec) {
	for _, c := range containersOf(spec) {
		c.Resources = pods.Resources(c)
	}
}

// containersOf returns the init containers and then the others, to be changed in place.
func containersOf(spec *corev1.PodSpec) []*corev1.Container {
	var all []*corev1.Container
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			all = append(all, &containers[i])
		}
	}
	return all
}

func defaultPodSpec(spec *corev1.PodSpec) {
	fill(&spec.DNSPolicy, corev1.DNSClusterFirst)
	fill(&spec.RestartPolicy, corev1.RestartPolicyAlways)
	fill(&spec.SchedulerName, corev1.DefaultSchedulerName)
	fill(&spec.SecurityContext, &corev1.PodSecurityContext{})
	fill(&spec.TerminationGracePeriodSeconds, ptr.To[int64](corev1.DefaultTerminationGracePeriodSeconds))
	fill(&spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
	for _, c := range containersOf(spec) {
		defaultContainer(c)
	}
	for i := range spec.Volumes {
		defaultVolume(&spec.Volumes[i].VolumeSource)
	}
}

func defaultContainer(c *corev1.Container) {
	fill(&c.ImagePullPolicy, pullPolicyFor(c.Image))
	fill(&c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	fill(&c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	for i := range c.Ports {
		fill(&c.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, env := range c.Env {
		if env.ValueFrom != nil {
			defaultFieldRef(env.ValueFrom.FieldRef)
		}
	}
	for _, probe := range []*corev1.Probe{c.StartupProbe, c.LivenessProbe, c.ReadinessProbe} {
		defaultProbe(probe)
	}
	hooks := ptr.Deref(c.Lifecycle, corev1.Lifecycle{})
	for _, hook := range []*corev1.LifecycleHandler{hooks.PostStart, hooks.PreStop} {
		if hook != nil {
			defaultHTTPGet(hook.HTTPGet)
		}
	}
	for _, amounts := range []corev1.ResourceList{c.Resources.Requests, c.Resources.Limits} {
		for name, amount := range amounts {
			amount.RoundUp(resource.Milli)
			amounts[name] = amount
		}
	}
}

func pullPolicyFor(text string) corev1.PullPolicy {
	image, err := imageref.Parse(text)
	if err == nil && (image.Tag == "latest" || image.Tag == "" && image.Digest == "") {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func defaultFieldRef(ref *corev1.ObjectFieldSelector) {
	if ref != nil {
		fill(&ref.APIVersion, "v1")
	}
}

func defaultProbe(probe *corev1.Probe) {
	if probe == nil {
		return
	}
	fill(&probe.TimeoutSeconds, 1)
	fill(&probe.PeriodSeconds, 10)
	fill(&probe.SuccessThreshold, 1)
	fill(&probe.FailureThreshold, 3)
	defaultHTTPGet(probe.HTTPGet)
	if probe.GRPC != nil {
		fill(&probe.GRPC.Service, ptr.To(""))
	}
}

func defaultHTTPGet(get *corev1.HTTPGetAction) {
	if get != nil {
		fill(&get.Path, "/")
		fill(&get.Scheme, corev1.URISchemeHTTP)
	}
}

func defaultVolume(source *corev1.VolumeSource) {
	var files []corev1.DownwardAPIVolumeFile
	switch {
	case *source == corev1.VolumeSource{}:
		source.EmptyDir = &corev1.EmptyDirVolumeSource{}
	case source.HostPath != nil:
		fill(&source.HostPath.Type, ptr.To(corev1.HostPathUnset))
	case source.ConfigMap != nil:
		fill(&source.ConfigMap.DefaultMode, ptr.To(corev1.ConfigMapVolumeSourceDefaultMode))
	case source.Secret != nil:
		fill(&source.Secret.DefaultMode, ptr.To(corev1.SecretVolumeSourceDefaultMode))
	case source.Ephemeral != nil && source.Ephemeral.VolumeClaimTemplate != nil:
		defaultClaim(&source.Ephemeral.VolumeClaimTemplate.Spec)
	case source.DownwardAPI != nil:
		fill(&source.DownwardAPI.DefaultMode, ptr.To(corev1.DownwardAPIVolumeSourceDefaultMode))
		files = source.DownwardAPI.Items
	case source.Projected != nil:
		fill(&source.Projected.DefaultMode, ptr.To(corev1.ProjectedVolumeSourceDefaultMode))
		for _, part := range source.Projected.Sources {
			if part.ServiceAccountToken != nil {
				fill(&part.ServiceAccountToken.ExpirationSeconds, ptr.To[int64](3600))
			}
			if part.DownwardAPI != nil {
				files = slices.Concat(files, part.DownwardAPI.Items)
			}
		}
	}
	for _, file := range files {
		defaultFieldRef(file.FieldRef)
	}
}
