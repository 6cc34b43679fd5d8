package poddecoration_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const namespace = "default"

// overlay lays YAML over a value.
func overlay(value any, texts ...string) {
	for _, text := range texts {
		if err := yaml.Unmarshal([]byte(text), value); err != nil {
			panic(err)
		}
	}
}

// set returns a CollaSet whose pods are labelled app=web and named by their IDs.
func set(name string, replicas int, changes ...string) *kusion.CollaSet {
	set := &kusion.CollaSet{}
	set.Name, set.Namespace = name, namespace
	overlay(&set.Spec, fmt.Sprintf(`{replicas: %d, selector: {matchLabels: {app: web}}, namingStrategy: {podNamingSuffixPolicy: PersistentSequence},
	  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}`, replicas))
	overlay(&set.Spec, changes...)
	return set
}

func proxy(image string) string {
	return `template: {containers: [{name: proxy, image: ` + image + `}]}`
}

func partition(n int) string {
	return fmt.Sprintf(`updateStrategy: {rollingUpdate: {partition: %d}}`, n)
}

func policy(name string) string { return `updateStrategy: {podUpgradePolicy: ` + name + `}` }

// decor returns a decoration that selects app=web.
func decor(name string, changes ...string) *kusion.PodDecoration {
	d := &kusion.PodDecoration{}
	d.Name, d.Namespace = name, namespace
	overlay(&d.Spec, `selector: {matchLabels: {app: web}}`)
	overlay(&d.Spec, changes...)
	return d
}

type world struct {
	*plantest.Cluster
	t testing.TB
}

func planners(holds bool) []plan.Planner {
	return []plan.Planner{collaset.Planner{}, poddecoration.Planner{PartitionHolds: holds}, podlifecycle.Planner{}}
}

func newWorld(t testing.TB, objects ...plan.Object) world {
	return newWorldWith(t, plantest.Options{Planners: planners(false)}, objects...)
}

func newWorldWith(t testing.TB, options plantest.Options, objects ...plan.Object) world {
	options.FailImage = "broken"
	w := world{plantest.New(options), t}
	w.add(objects...)
	return w
}

func (w world) settle(err error) plantest.Report {
	w.t.Helper()
	require.NoError(w.t, err)
	report, err := w.Settle(w.t.Context())
	require.NoError(w.t, err)
	return report
}

func (w world) add(objects ...plan.Object) plantest.Report { return w.settle(w.Load(objects...)) }
func (w world) remove(obj plan.Object) plantest.Report     { return w.settle(w.Delete(obj)) }

func (w world) changeMesh(changes ...string) error {
	return plantest.Edit(w.Cluster, kusion.PodDecorationKind, namespace, "mesh", func(d *kusion.PodDecoration) { overlay(&d.Spec, changes...) })
}

func (w world) changeWeb(changes ...string) error {
	return plantest.Edit(w.Cluster, kusion.CollaSetKind, namespace, "web", func(s *kusion.CollaSet) { overlay(&s.Spec, changes...) })
}

func (w world) editMesh(changes ...string) plantest.Report { return w.settle(w.changeMesh(changes...)) }
func (w world) editWeb(changes ...string) plantest.Report  { return w.settle(w.changeWeb(changes...)) }

func (w world) editPod(name, changes string) plantest.Report {
	return w.settle(plantest.Edit(w.Cluster, kube.PodKind, namespace, name, func(pod *corev1.Pod) { overlay(pod, changes) }))
}

func (w world) pod(name string) *corev1.Pod {
	return plantest.Get(w.Cluster, kube.PodKind, namespace, name)
}

func (w world) mesh() *kusion.PodDecoration {
	return plantest.Get(w.Cluster, kusion.PodDecorationKind, namespace, "mesh")
}

func (w world) revisions() []*appsv1.ControllerRevision {
	return plantest.List(w.Cluster, kube.ControllerRevisionKind, plan.Query{Owner: w.mesh().UID})
}

// proxies lists each pod's proxy image, or "-", in the order of the pods' names.
func (w world) proxies() string {
	var images []string
	for _, pod := range plantest.List(w.Cluster, kube.PodKind, plan.Query{}) {
		image := ""
		if at := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == "proxy" }); at >= 0 {
			image = pod.Spec.Containers[at].Image
		}
		images = append(images, cmp.Or(image, "-"))
	}
	return strings.Join(images, " ")
}

func created(report plantest.Report) (pods int) {
	for _, record := range report.Steps {
		if record.Step.Verb == plan.Create && record.Step.Ref.GVK == kube.PodKind.GVK {
			pods++
		}
	}
	return pods
}

func waits(report plantest.Report) (reasons []plan.Reason) {
	for _, wait := range report.Waiting {
		reasons = append(reasons, wait.Reason)
	}
	return slices.Compact(reasons)
}

// oldView shows other objects of one kind: to cached reads, or to all.
type oldView struct {
	plan.Reader
	kind   plan.KindInfo
	old    []plan.Object
	always bool
}

func (v oldView) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK == v.kind.GVK && (v.always || !q.Fresh) {
		return v.old, nil
	}
	return v.Reader.Read(ctx, q)
}

func (w world) planFrom(view plan.Reader, planner plan.Planner, name string) plan.Plan {
	w.t.Helper()
	ref := plan.Ref{GVK: planner.Info().For[0].GVK, Namespace: namespace, Name: name}
	planned, err := planner.Plan(w.t.Context(), view, plan.Request{Ref: ref, Now: w.Now()})
	require.NoError(w.t, err)
	return planned
}

// breakPod makes a pod unready behind its set's back.
func (w world) breakPod(name string) {
	w.settle(plantest.Edit(w.Cluster, kube.PodKind, namespace, name, func(pod *corev1.Pod) {
		pod.Spec.Containers[len(pod.Spec.Containers)-1].Image = "broken"
	}))
}
