// Package nodetest builds valid objects for tests of drains, so that a case shows
// only what matters. Namespaced ones are in the namespace "shop".
package nodetest

import (
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Namespace holds every namespaced object built here.
const Namespace = "shop"

// Now is plantest's start, and a day after the objects were created.
var Now = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// With returns obj after the changes.
func With[T any](obj T, changes ...func(T)) T {
	for _, change := range changes {
		change(obj)
	}
	return obj
}

func meta(kind, namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: namespace, Name: name, UID: types.UID(kind + "-" + name), Generation: 1,
		CreationTimestamp: metav1.NewTime(Now.Add(-24 * time.Hour)),
	}
}

// Node has no limit on resources, and is in the pool "work".
func Node(name string, changes ...func(*corev1.Node)) *corev1.Node {
	node := &corev1.Node{ObjectMeta: meta("node", "", name)}
	node.Labels = map[string]string{corev1.LabelHostname: name, "pool": "work"}
	return With(node, changes...)
}

// Nodes returns a Node for each name.
func Nodes(names ...string) (nodes []*corev1.Node) {
	for _, name := range names {
		nodes = append(nodes, Node(name))
	}
	return nodes
}

// CPUs gives a node this much CPU, and no other resource.
func CPUs(amount string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Status.Allocatable = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
}

// Tainted adds a NoSchedule taint.
func Tainted(key string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Spec.Taints = append(n.Spec.Taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
	}
}

// Condition gives a node this one condition.
func Condition(kind corev1.NodeConditionType, status corev1.ConditionStatus) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Status.Conditions = []corev1.NodeCondition{{Type: kind, Status: status, LastTransitionTime: metav1.NewTime(Now)}}
	}
}

func template(app string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": app}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "example.com/" + app + ":1"}}},
	}
}

// Pod is Running and Ready. One named "web-1" has the label app=web, and belongs to the ReplicaSet web.
func Pod(name, node string, changes ...func(*corev1.Pod)) *corev1.Pod {
	app, _, _ := strings.Cut(name, "-")
	t := template(app)
	pod := &corev1.Pod{ObjectMeta: meta("pod", Namespace, name), Spec: t.Spec, Status: corev1.PodStatus{
		Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
	}}
	pod.Labels, pod.Spec.NodeName = t.Labels, node
	OwnedBy("ReplicaSet", app)(pod)
	return With(pod, changes...)
}

// OwnedBy makes the pod's controller one of apps/v1.
func OwnedBy(kind, name string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: kind, Name: name, UID: types.UID(kind + "-" + name), Controller: ptr.To(true)}}
	}
}

// Unmanaged takes the pod's controller away.
func Unmanaged(p *corev1.Pod) { p.OwnerReferences = nil }

// Unready makes the pod's Ready condition False.
func Unready(p *corev1.Pod) { p.Status.Conditions[0].Status = corev1.ConditionFalse }

// InPhase sets the phase of a pod that is not Ready.
func InPhase(phase corev1.PodPhase) func(*corev1.Pod) {
	return func(p *corev1.Pod) { p.Status = corev1.PodStatus{Phase: phase} }
}

// Annotated gives the pod an annotation.
func Annotated(key, value string) func(*corev1.Pod) {
	return func(p *corev1.Pod) { metav1.SetMetaDataAnnotation(&p.ObjectMeta, key, value) }
}

// Terminating makes the pod's grace period end this long before [Now].
func Terminating(overdue time.Duration, finalizers ...string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.DeletionTimestamp, p.DeletionGracePeriodSeconds, p.Finalizers = ptr.To(metav1.NewTime(Now.Add(-overdue))), ptr.To[int64](30), finalizers
	}
}

// Requesting makes the pod's container request CPU.
func Requesting(cpu string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}
	}
}

// ReplicaSet controls the pods named after app.
func ReplicaSet(app string, replicas int32) *appsv1.ReplicaSet {
	t := template(app)
	return &appsv1.ReplicaSet{
		ObjectMeta: meta("ReplicaSet", Namespace, app),
		Spec:       appsv1.ReplicaSetSpec{Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: t.Labels}, Template: t},
	}
}

// Deployment returns a Deployment, its ReplicaSet and a pod on each node, all named after app.
func Deployment(app string, nodes ...string) (*appsv1.Deployment, *appsv1.ReplicaSet, []*corev1.Pod) {
	plain, set := ReplicaSet(app, int32(len(nodes))), ReplicaSet(app, int32(len(nodes)))
	deployment := &appsv1.Deployment{
		ObjectMeta: meta("Deployment", Namespace, app),
		Spec:       appsv1.DeploymentSpec{Replicas: plain.Spec.Replicas, Selector: plain.Spec.Selector, Template: plain.Spec.Template},
	}
	set.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: app, UID: deployment.UID, Controller: ptr.To(true)}}
	// The selector shares this map.
	set.Spec.Template.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "v1"
	var pods []*corev1.Pod
	for i, node := range nodes {
		pod := Pod(app+"-"+strconv.Itoa(i+1), node)
		pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "v1"
		pods = append(pods, pod)
	}
	return deployment, set, pods
}

// Budget has the minAvailable and the status of one over this many healthy pods
// that allows this many disruptions. One named "web" or "web-too" covers app=web.
func Budget(name string, pods, allowed int32, changes ...func(*policyv1.PodDisruptionBudget)) *policyv1.PodDisruptionBudget {
	app, _, _ := strings.Cut(name, "-")
	return With(&policyv1.PodDisruptionBudget{
		ObjectMeta: meta("pdb", Namespace, name),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}, MinAvailable: ptr.To(intstr.FromInt32(pods - allowed)),
		},
		Status: policyv1.PodDisruptionBudgetStatus{
			ObservedGeneration: 1, ExpectedPods: pods, CurrentHealthy: pods, DesiredHealthy: pods - allowed, DisruptionsAllowed: allowed,
		},
	}, changes...)
}

// NodeBudget selects the pool "work".
func NodeBudget(name string, maxUnavailable uint64, changes ...func(*api.NodeDisruptionBudget)) *api.NodeDisruptionBudget {
	return With(&api.NodeDisruptionBudget{
		ObjectMeta: meta("ndb", "", name),
		Spec:       api.NodeDisruptionBudgetSpec{Selector: map[string]string{"pool": "work"}, MaxUnavailable: &maxUnavailable},
	}, changes...)
}

// Operation has no status, and a Job with the image example.com/job:1.
func Operation(name, node string, changes ...func(*api.NodeOperation)) *api.NodeOperation {
	op := &api.NodeOperation{ObjectMeta: meta("op", "", name), Spec: api.NodeOperationSpec{NodeName: node}}
	job := &op.Spec.JobTemplate
	job.Metadata.Namespace, job.Spec.Template = Namespace, template("job")
	job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return With(op, changes...)
}
