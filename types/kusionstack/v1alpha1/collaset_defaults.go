package v1alpha1

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const defaultHistoryLimit = 20

// SetDefaultCollaSet fills in the unset fields of a set's spec. It leaves the pod
// template alone, since a default there would make a new revision, and replicas,
// since a default there would delete the pods of a running set.
func SetDefaultCollaSet(set *CollaSet) {
	spec := &set.Spec
	spec.HistoryLimit = cmp.Or(spec.HistoryLimit, defaultHistoryLimit)
	SetDefaultCollaSetUpdateStrategy(set)

	scale := &spec.ScaleStrategy
	scale.Context = set.ContextName()
	setDefault(&scale.OperationDelaySeconds, 0)
	retention := setDefault(&scale.PersistentVolumeClaimRetentionPolicy, PersistentVolumeClaimRetentionPolicy{})
	retention.WhenDeleted = cmp.Or(retention.WhenDeleted, RetainPersistentVolumeClaimRetentionPolicyType)
	retention.WhenScaled = cmp.Or(retention.WhenScaled, RetainPersistentVolumeClaimRetentionPolicyType)

	naming := setDefault(&spec.NamingStrategy, NamingStrategy{})
	naming.PodNamingSuffixPolicy = cmp.Or(naming.PodNamingSuffixPolicy, PodNamingSuffixPolicyRandom)
}

// SetDefaultCollaSetUpdateStrategy fills in the unset fields of a set's update strategy.
func SetDefaultCollaSetUpdateStrategy(set *CollaSet) {
	update := &set.Spec.UpdateStrategy
	update.PodUpdatePolicy = cmp.Or(update.PodUpdatePolicy, CollaSetInPlaceIfPossiblePodUpdateStrategyType)
	setDefault(&update.OperationDelaySeconds, 0)
	if rolling := setDefault(&update.RollingUpdate, RollingUpdateCollaSetStrategy{}); rolling.ByLabel == nil {
		setDefault(&setDefault(&rolling.ByPartition, ByPartition{}).Partition, 0)
	}
}

// ContextName returns the name of the ResourceContext that holds the set's IDs.
func (s *CollaSet) ContextName() string { return cmp.Or(s.Spec.ScaleStrategy.Context, s.Name) }

// SetDefaultPodSpec writes Kubernetes' documented pod defaults into a set's
// template. No engine calls it: on a running set it makes a new revision.
func SetDefaultPodSpec(set *CollaSet) {
	spec := &set.Spec.Template.Spec
	spec.DNSPolicy = cmp.Or(spec.DNSPolicy, corev1.DNSClusterFirst)
	spec.RestartPolicy = cmp.Or(spec.RestartPolicy, corev1.RestartPolicyAlways)
	spec.SchedulerName = cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName)
	setDefault(&spec.SecurityContext, corev1.PodSecurityContext{})
	setDefault(&spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			setDefaultContainer(&containers[i], spec.HostNetwork)
		}
	}
	for i := range spec.Volumes {
		setDefaultVolume(&spec.Volumes[i].VolumeSource)
	}
}

func setDefaultContainer(c *corev1.Container, hostNetwork bool) {
	c.TerminationMessagePath = cmp.Or(c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	c.TerminationMessagePolicy = cmp.Or(c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	c.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, defaultPullPolicy(c.Image))
	for i := range c.Ports {
		port := &c.Ports[i]
		port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if hostNetwork {
			port.HostPort = cmp.Or(port.HostPort, port.ContainerPort)
		}
	}
	for _, env := range c.Env {
		if env.ValueFrom != nil && env.ValueFrom.FieldRef != nil {
			env.ValueFrom.FieldRef.APIVersion = cmp.Or(env.ValueFrom.FieldRef.APIVersion, "v1")
		}
	}
	for _, probe := range []*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		if probe == nil {
			continue
		}
		probe.TimeoutSeconds = cmp.Or(probe.TimeoutSeconds, 1)
		probe.PeriodSeconds = cmp.Or(probe.PeriodSeconds, 10)
		probe.SuccessThreshold = cmp.Or(probe.SuccessThreshold, 1)
		probe.FailureThreshold = cmp.Or(probe.FailureThreshold, 3)
		if get := probe.HTTPGet; get != nil {
			get.Path, get.Scheme = cmp.Or(get.Path, "/"), cmp.Or(get.Scheme, corev1.URISchemeHTTP)
		}
	}
}

func defaultPullPolicy(image string) corev1.PullPolicy {
	name, _, pinned := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || tag == "" && !pinned {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func setDefaultVolume(v *corev1.VolumeSource) {
	switch {
	case ptr.AllPtrFieldsNil(v):
		v.EmptyDir = &corev1.EmptyDirVolumeSource{}
	case v.Secret != nil:
		setDefault(&v.Secret.DefaultMode, corev1.SecretVolumeSourceDefaultMode)
	case v.ConfigMap != nil:
		setDefault(&v.ConfigMap.DefaultMode, corev1.ConfigMapVolumeSourceDefaultMode)
	case v.DownwardAPI != nil:
		setDefault(&v.DownwardAPI.DefaultMode, corev1.DownwardAPIVolumeSourceDefaultMode)
	case v.Projected != nil:
		setDefault(&v.Projected.DefaultMode, corev1.ProjectedVolumeSourceDefaultMode)
	case v.HostPath != nil:
		setDefault(&v.HostPath.Type, corev1.HostPathUnset)
	}
}

// setDefault points a nil field at value, and returns the field.
func setDefault[T any](field **T, value T) *T {
	if *field == nil {
		*field = &value
	}
	return *field
}
