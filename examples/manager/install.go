package main

import (
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
)

const (
	metricsPort, probePort, webhookPort = 8080, 8081, 9443
	certificateFolder                   = "/etc/kubeplan/tls"
	// nobody is the user that the Dockerfile sets.
	nobody = 65532
)

// installOptions are the flags of --print install.
type installOptions struct {
	image    string
	webhooks bool
}

// installation returns all that runs the planners in a cluster, each object after those that it needs.
func installation(o options, planners []plan.Planner) ([]plan.Object, error) {
	switch {
	case o.install.image == "" || strings.ContainsAny(o.install.image, " \t\r\n"):
		return nil, errors.New("--print install needs --image, with the name of an image built from the Dockerfile")
	case o.members.keepStatus:
		return nil, errors.New("--cluster-status needs --member: add both to the printed Deployment, and take the roles from --print rbac --cluster-status")
	case len(o.members.kubeconfigs) > 0 || o.webhook.server.CertDir != "":
		return nil, errors.New("--member and --webhook-cert-dir name files of this machine: leave them out, and mount such files in the printed Deployment")
	case (o.podHook || o.graceDelete) && !o.install.webhooks:
		return nil, errors.New("--pod-hook and --grace-delete need --webhooks")
	}
	crds, err := definitions(planners)
	objects := slices.Concat(namespaceOf(o), crds, roles(o.namespace, planners))
	if !o.install.webhooks {
		return append(objects, deployment(o, planners)), err
	}
	return slices.Concat(objects, certificate(o), []plan.Object{service(o), deployment(o, planners)}, webhooks(o, planners)), err
}

func namespaceOf(o options) []plan.Object {
	// These exist, and kubectl delete must not be given them.
	if o.namespace == metav1.NamespaceDefault || o.namespace == metav1.NamespaceSystem {
		return nil
	}
	return []plan.Object{&corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: o.namespace}}}
}

func appLabels() map[string]string { return map[string]string{"app.kubernetes.io/name": appName} }

// arguments repeats the flags that shape the manager, so that it runs just what its role allows.
func arguments(o options, planners []plan.Planner) []string {
	args := []string{
		"--planners=" + strings.Join(names(planners), ","), "--namespace=" + o.namespace,
		"--health-probe-bind-address=:8081", "--metrics-bind-address=:8080",
	}
	for _, flag := range []struct {
		set  bool
		text string
	}{
		{o.install.webhooks, "--webhook-cert-dir=" + certificateFolder}, {o.podHook, "--pod-hook"}, {o.graceDelete, "--grace-delete"},
		{o.drainSurge, "--drain-surge"}, {o.callHosts != "", "--call-hosts=" + o.callHosts},
	} {
		if flag.set {
			args = append(args, flag.text)
		}
	}
	return args
}

func deployment(o options, planners []plan.Planner) plan.Object {
	probe := func(path string) *corev1.Probe {
		return &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString("probes")}}, TimeoutSeconds: 5}
	}
	container := corev1.Container{
		Name: "manager", Image: o.install.image, Args: arguments(o, planners),
		Ports:         []corev1.ContainerPort{{Name: "metrics", ContainerPort: metricsPort}, {Name: "probes", ContainerPort: probePort}},
		LivenessProbe: probe("/healthz"), ReadinessProbe: probe("/readyz"),
		// There is no limit, as its cache grows with the cluster.
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("256Mi"),
		}},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: ptr.To(false), ReadOnlyRootFilesystem: ptr.To(true), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
	pod := corev1.PodSpec{ServiceAccountName: appName, SecurityContext: &corev1.PodSecurityContext{
		RunAsNonRoot: ptr.To(true), RunAsUser: ptr.To[int64](nobody), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}}
	if o.install.webhooks {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: "webhooks", ContainerPort: webhookPort})
		container.VolumeMounts = []corev1.VolumeMount{{Name: "tls", MountPath: certificateFolder, ReadOnly: true}}
		pod.Volumes = []corev1.Volume{{Name: "tls", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: appName}}}}
	}
	pod.Containers = []corev1.Container{container}
	// The second replica carries on when a NodeOperation drains the leader's node.
	pod.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
		MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: &metav1.LabelSelector{MatchLabels: appLabels()},
	}}
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Namespace: o.namespace, Name: appName, Labels: appLabels()},
		Spec: appsv1.DeploymentSpec{
			Replicas: ptr.To[int32](2), Selector: &metav1.LabelSelector{MatchLabels: appLabels()},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: appLabels()}, Spec: pod},
		},
	}
}
