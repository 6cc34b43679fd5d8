package statefulset_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

const ns = "shop"

// Database is the custom resource of the tests' operator. Its spec holds the whole desired set.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              DatabaseSpec   `json:"spec"`
	Status            DatabaseStatus `json:"status,omitzero"`
}

type DatabaseSpec struct {
	appsv1.StatefulSetSpec `json:",inline"`
	Paused                 bool   `json:"paused,omitempty"`
	Approved               string `json:"approved,omitempty"`
	Retry                  string `json:"retry,omitempty"`
}

type DatabaseStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Rollout            statefulset.Status `json:"rollout,omitzero"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

func (db *Database) DeepCopyObject() runtime.Object {
	out := *db
	db.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	db.Spec.StatefulSetSpec.DeepCopyInto(&out.Spec.StatefulSetSpec)
	out.Status.Conditions = slices.Clone(db.Status.Conditions)
	return &out
}

var databaseKind = plan.NewKind[*Database](plan.KindInfo{
	GVK: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Database"}, Resource: "databases", StatusSubresource: true,
})

// option sets what an operator's author chooses.
type option func(*statefulset.Input)

// operator is a planner around Plan. configure may read the cluster, as to probe the application.
type operator struct {
	configure func(context.Context, plan.Reader, *statefulset.Input)
}

func (operator) Info() plan.Info {
	return statefulset.Info(plan.Info{Name: "database", For: []plan.KindInfo{databaseKind.KindInfo}, Writes: []plan.Access{databaseKind.Allow(plan.Status)}})
}

func inputFor(db *Database, now time.Time) statefulset.Input {
	return statefulset.Input{
		Owner: db, OwnerKind: databaseKind.GVK, Status: db.Status.Rollout, Conditions: db.Status.Conditions, Now: now,
		Desired: &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: db.Name}, Spec: db.Spec.StatefulSetSpec},
		Paused:  db.Spec.Paused, Approved: db.Spec.Approved, Retry: db.Spec.Retry,
	}
}

func (o operator) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	db, found, err := databaseKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if !found {
		return p, err
	}
	in := inputFor(db, req.Now)
	in.Previous = req.Previous
	if o.configure != nil {
		o.configure(ctx, r, &in)
	}
	result, err := statefulset.Plan(ctx, r, in)
	if err != nil {
		return p, err
	}
	after := *db
	after.Status = DatabaseStatus{ObservedGeneration: db.Generation, Rollout: result.Status, Conditions: result.Conditions}
	p.Add(databaseKind.Status(db, &after))
	p.Append(result.Plan)
	return p, nil
}

// edit changes a database's spec.
type edit func(*DatabaseSpec)

func container(s *DatabaseSpec) *corev1.Container { return &s.Template.Spec.Containers[0] }

func image(tag string) edit {
	return func(s *DatabaseSpec) { container(s).Image = "example.com/db:" + tag }
}
func replicas(n int32) edit { return func(s *DatabaseSpec) { s.Replicas = &n } }
func paused(is bool) edit   { return func(s *DatabaseSpec) { s.Paused = is } }
func parallel(s *DatabaseSpec) {
	s.PodManagementPolicy = appsv1.ParallelPodManagement
}

func cpu(amount string) edit {
	return func(s *DatabaseSpec) {
		container(s).Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse(amount)}
	}
}

func restartsOnResize(s *DatabaseSpec) {
	container(s).ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: "cpu", RestartPolicy: corev1.RestartContainer}}
}

func storage(size string) edit {
	return func(s *DatabaseSpec) {
		s.VolumeClaimTemplates[0].Spec.Resources.Requests = corev1.ResourceList{"storage": resource.MustParse(size)}
	}
}

func class(name string) edit {
	return func(s *DatabaseSpec) { s.VolumeClaimTemplates[0].Spec.StorageClassName = &name }
}

// database has three members of image 1, each on a node of its own, with 100m of CPU and a claim of 1Gi.
func database(edits ...edit) *Database {
	labels := map[string]string{"app": "db"}
	db := &Database{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "db"}}
	db.SetGroupVersionKind(databaseKind.GVK)
	db.Spec.StatefulSetSpec = appsv1.StatefulSetSpec{
		ServiceName: "db", Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "db"}}}},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
			ObjectMeta: metav1.ObjectMeta{Name: "data"},
			Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}},
		}},
	}
	db.Spec.Template.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: db.Spec.Selector, TopologyKey: corev1.LabelHostname}},
	}}
	for _, change := range slices.Concat([]edit{replicas(3), image("1"), cpu("100m"), storage("1Gi"), class("disk")}, edits) {
		change(&db.Spec)
	}
	return db
}

// infrastructure is six nodes of 4 CPUs in three zones, and two storage classes.
func infrastructure() []plan.Object {
	objects := []plan.Object{
		&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, Provisioner: "example.com/disk", AllowVolumeExpansion: ptr.To(true)},
		&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "fixed"}, Provisioner: "example.com/disk"},
	}
	for i := range 6 {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i), Labels: map[string]string{corev1.LabelTopologyZone: fmt.Sprint("zone-", i%3)}}}
		node.Labels[corev1.LabelHostname] = node.Name
		node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("4"), "memory": resource.MustParse("8Gi"), "pods": resource.MustParse("110")}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		objects = append(objects, node)
	}
	return objects
}

func change(c *plantest.Cluster, edits ...edit) error {
	return plantest.Edit(c, databaseKind, ns, "db", func(db *Database) {
		for _, change := range edits {
			change(&db.Spec)
		}
	})
}

func cordonNodeOf(c *plantest.Cluster, pod string) error {
	node := plantest.Get(c, kube.PodKind, ns, pod).Spec.NodeName
	return plantest.Edit(c, kube.NodeKind, "", node, func(n *corev1.Node) { n.Spec.Unschedulable = true })
}

func podsOf(c *plantest.Cluster) []*corev1.Pod {
	return plantest.List(c, kube.PodKind, plan.Query{Namespace: ns})
}

func serving(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && rollout.MemberOf(pod).Ready
}

// world is one database in a cluster in memory.
type world struct {
	*plantest.Cluster
	t       *testing.T
	options []option
	// refuse plays admission.
	refuse func(plan.Step) error
	// acts words the operator's writes since the last edit, but for those of status, and
	// mostDown is the most members that were missing or not Ready at once.
	acts     []string
	mostDown int
	report   plantest.Report
}

// newWorld returns a cluster with no database yet.
func newWorld(t *testing.T, options ...option) *world {
	w := &world{t: t, options: options}
	w.Cluster = plantest.New(plantest.Options{
		ServerDefaults: true, FailImage: "bad", Observe: w.observe,
		Planners: []plan.Planner{operator{configure: func(_ context.Context, _ plan.Reader, in *statefulset.Input) {
			in.Poll = time.Minute
			for _, option := range w.options {
				option(in)
			}
		}}},
		Intercept: func(_ string, step plan.Step) error {
			if w.refuse == nil {
				return nil
			}
			return w.refuse(step)
		},
	})
	require.NoError(t, w.Load(infrastructure()...))
	return w
}

// running returns a world in which the database is at rest. The options hold from then on.
func running(t *testing.T, db *Database, options ...option) *world {
	w := newWorld(t)
	require.NoError(t, w.Load(db))
	w.settle().after(time.Minute).requireCurrent()
	w.options, w.acts, w.mostDown = options, nil, 0
	return w
}

func (w *world) observe(r plantest.Record) {
	if !r.StandIn && r.Step.Verb != plan.Status {
		w.acts = append(w.acts, fmt.Sprintf("%s %s %s", r.Step.Verb, r.Step.Ref.Name, r.Step.Reason))
	}
	if set := w.set(); set != nil && r.Step.Ref.GVK == kube.PodKind.GVK {
		down := 0
		for i := range *set.Spec.Replicas {
			if !serving(w.pod(fmt.Sprint("db-", i))) {
				down++
			}
		}
		w.mostDown = max(w.mostDown, down)
	}
}

func (w *world) edit(edits ...edit) *world {
	w.t.Helper()
	w.acts = nil
	require.NoError(w.t, change(w.Cluster, edits...))
	return w
}

func (w *world) editPod(name string, change func(*corev1.Pod)) *world {
	w.t.Helper()
	require.NoError(w.t, plantest.Edit(w.Cluster, kube.PodKind, ns, name, change))
	return w
}

func (w *world) cordon(pods ...string) *world {
	w.t.Helper()
	for _, pod := range pods {
		require.NoError(w.t, cordonNodeOf(w.Cluster, pod))
	}
	return w
}

func (w *world) settle() *world {
	w.t.Helper()
	var err error
	w.report, err = w.Settle(w.t.Context())
	require.NoError(w.t, err)
	return w
}

// after plans afresh, since a test changes the application unseen, and lets the time pass.
func (w *world) after(d time.Duration) *world {
	w.t.Helper()
	w.Restart()
	var err error
	w.report, err = w.Advance(w.t.Context(), d)
	require.NoError(w.t, err)
	return w
}

func (w *world) db() *Database              { return plantest.Get(w.Cluster, databaseKind, ns, "db") }
func (w *world) status() statefulset.Status { return w.db().Status.Rollout }
func (w *world) set() *appsv1.StatefulSet {
	return plantest.Get(w.Cluster, kube.StatefulSetKind, ns, "db")
}
func (w *world) pod(name string) *corev1.Pod { return plantest.Get(w.Cluster, kube.PodKind, ns, name) }

// tags lists the image tags of the pods, by ordinal.
func (w *world) tags() string {
	var tags []string
	for _, pod := range podsOf(w.Cluster) {
		tags = append(tags, strings.TrimPrefix(pod.Spec.Containers[0].Image, "example.com/db:"))
	}
	return strings.Join(tags, " ")
}

// deleted lists the pods that the operator has deleted, in order.
func (w *world) deleted() (names []string) {
	for _, act := range w.acts {
		if words := strings.Fields(act); words[0] == "delete" && words[1] != "db" {
			names = append(names, words[1])
		}
	}
	return names
}

func (w *world) condition(kind string) metav1.Condition {
	return *meta.FindStatusCondition(w.db().Status.Conditions, kind)
}

// holds lists the conditions that are True, each with its reason if that tells anything.
func (w *world) holds() string {
	var holds []string
	for _, c := range w.db().Status.Conditions {
		if c.Status == metav1.ConditionTrue && c.Type != rollout.ConditionReconciling {
			holds = append(holds, strings.TrimSuffix(c.Type+":"+c.Reason, ":AsExpected"))
		}
	}
	return strings.Join(holds, " ")
}

func (w *world) requireCurrent() *world {
	w.t.Helper()
	require.Empty(w.t, w.report.Waiting)
	require.Equal(w.t, "Available", w.holds())
	require.Equal(w.t, metav1.ConditionFalse, w.condition(rollout.ConditionReconciling).Status)
	return w
}

func (w *world) waits() (reasons []plan.Reason) {
	for _, wait := range w.report.Waiting {
		reasons = append(reasons, wait.Reason)
	}
	return reasons
}

func (w *world) warnings() (reasons []plan.Reason) {
	for _, warning := range w.report.Warnings {
		reasons = append(reasons, warning.Reason)
	}
	return reasons
}

// hook is done for all members but those that wait names, and logs whom it is asked about.
type hook struct {
	wait  []string
	err   error
	asked []string
}

func (h *hook) ask(_ context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
	h.asked = slices.Compact(append(h.asked, in.Name))
	if slices.Contains(h.wait, in.Name) {
		return statefulset.Wait("it is catching up"), h.err
	}
	return statefulset.Done(), nil
}

func (h *hook) healthy(in *statefulset.Input)      { in.Hooks.Healthy = h.ask }
func (h *hook) beforeStop(in *statefulset.Input)   { in.Hooks.BeforeStop = h.ask }
func (h *hook) beforeAdd(in *statefulset.Input)    { in.Hooks.BeforeAdd = h.ask }
func (h *hook) beforeRemove(in *statefulset.Input) { in.Hooks.BeforeRemove = h.ask }
func (h *hook) undoRemove(in *statefulset.Input)   { in.Hooks.UndoRemove = h.ask }

func uncordonAll(c *plantest.Cluster) error {
	for _, node := range plantest.List(c, kube.NodeKind, plan.Query{}) {
		if err := plantest.Edit(c, kube.NodeKind, "", node.Name, func(n *corev1.Node) { n.Spec.Unschedulable = false }); err != nil {
			return err
		}
	}
	return nil
}

func long(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: -short leaves out the tests of many rollouts")
	}
}
