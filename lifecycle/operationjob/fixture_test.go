package operationjob_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	namespace        = "default"
	trafficFinalizer = kusion.PodOperationProtectionFinalizerPrefix + "/lb"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func into(value any, text string) {
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		panic(err)
	}
}

func job(name, spec string) *kusion.OperationJob {
	job := &kusion.OperationJob{}
	job.Name, job.Namespace = name, namespace
	into(&job.Spec, spec)
	return job
}

// pod returns a controlled pod with the containers app and log, a sidecar mesh and an
// init container setup.
func pod(name string, finalizers ...string) *corev1.Pod {
	pod := &corev1.Pod{}
	pod.Name, pod.Namespace, pod.Finalizers = name, namespace, finalizers
	into(&pod.Spec, `{containers: [{name: app, image: "app:1"}, {name: log, image: "log:1"}],
	  initContainers: [{name: setup, image: "setup:1"}, {name: mesh, image: "mesh:1", restartPolicy: Always}]}`)
	return lifecycle.OptIn(pod)
}

// running gives a pod a status, which the kubelet then leaves as it is.
func running(pod *corev1.Pod, image, imageID string) *corev1.Pod {
	pod.Spec.InitContainers, pod.Spec.Containers = nil, []corev1.Container{{Name: "app", Image: image}}
	pod.Status.Phase = corev1.PodRunning
	pod.Status.Conditions = []corev1.PodCondition{{Type: kusion.ReadinessGatePodServiceReady, Status: corev1.ConditionTrue}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", Image: image, ImageID: imageID}}
	if imageID != "" {
		pod.Status.ContainerStatuses[0].ContainerID = "containerd://0"
	}
	return pod
}

// webSet has the pods web-0 and web-1.
func webSet(image string) *kusion.CollaSet {
	set := &kusion.CollaSet{}
	set.Name = "web"
	into(&set.Spec, `{replicas: 2, selector: {matchLabels: {app: web}}, namingStrategy: {podNamingSuffixPolicy: PersistentSequence},
	  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: `+image+`}]}}}`)
	return set
}

type world struct {
	*plantest.Cluster
	t *testing.T
}

func newWorld(t *testing.T, options plantest.Options, objects ...plan.Object) world {
	if len(options.Planners) == 0 {
		options.Planners = []plan.Planner{operationjob.Planner{}}
	}
	options.Planners = append(options.Planners, podlifecycle.Planner{}, collaset.Planner{})
	options.FailImage = "broken"
	w := world{plantest.New(options), t}
	w.add(objects...)
	return w
}

// add loads objects, and runs the cluster without moving its clock.
func (w world) add(objects ...plan.Object) plantest.Report {
	w.t.Helper()
	require.NoError(w.t, w.Load(objects...))
	return w.wait(0)
}

func (w world) wait(d time.Duration) plantest.Report {
	w.t.Helper()
	report, err := w.Advance(w.t.Context(), d)
	require.NoError(w.t, err)
	return report
}

func (w world) remove(obj plan.Object) {
	w.t.Helper()
	require.NoError(w.t, w.Delete(obj))
	w.wait(0)
}

func (w world) editPod(name string, change func(*corev1.Pod)) {
	w.t.Helper()
	require.NoError(w.t, plantest.Edit(w.Cluster, kube.PodKind, namespace, name, change))
	w.wait(0)
}

func (w world) pod(name string) *corev1.Pod {
	return plantest.Get(w.Cluster, kube.PodKind, namespace, name)
}

func (w world) podNames() (names []string) {
	for _, pod := range plantest.List(w.Cluster, kube.PodKind, plan.Query{}) {
		names = append(names, pod.Name)
	}
	return names
}

func (w world) job(name string) *kusion.OperationJob {
	return plantest.Get(w.Cluster, kusion.OperationJobKind, namespace, name)
}

// progress lists the job's progress, and then each target's with its reason.
func (w world) progress(name string) string {
	status := w.job(name).Status
	var targets []string
	for _, t := range status.TargetDetails {
		targets = append(targets, strings.TrimSpace(string(t.Progress)+" "+t.Reason))
	}
	return string(status.Progress) + ": " + strings.Join(targets, ", ")
}

// restarts lists a container once for each of its restarts.
func (w world) restarts(name string) (containers []string) {
	status := w.pod(name).Status
	for _, c := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses) {
		containers = append(containers, slices.Repeat([]string{c.Name}, int(c.RestartCount))...)
	}
	return containers
}

func waits(report plantest.Report) (reasons []plan.Reason) {
	for _, wait := range report.Waiting {
		if wait.Planner == "operationjob" {
			reasons = append(reasons, wait.Reason)
		}
	}
	return reasons
}

// planFrom plans a job from another view, and carries that plan out.
func (w world) planFrom(view plan.Reader, name string) []plan.Result {
	w.t.Helper()
	planned, err := operationjob.Planner{}.Plan(w.t.Context(), view, plan.Request{Ref: kusion.OperationJobKind.Ref(namespace, name), Now: w.Now()})
	require.NoError(w.t, err)
	return plan.Execute(w.t.Context(), w, planned)
}
