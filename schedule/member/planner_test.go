package member_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestAppliesAndReports(t *testing.T) {
	h := newHub(t, plantest.Options{}, newWork("w", deployment("web:1", 4), configMap("conf", "a: b")))
	report := h.settle()

	assert.Equal(t, []string{"NamespaceCreated Namespace shop", "Created Deployment web", "Created ConfigMap conf"}, memberSteps(report))
	assert.Len(t, report.Steps, 8, "a finalizer, three creates and four status writes")
	assert.Nil(t, plantest.Get(h.Cluster, kube.DeploymentKind, "shop", "web"), "nothing is made on the hub")
	for kind, want := range map[string]string{"Applied": "True AppliedSuccessful", "Progressing": "False AppliedSuccessful", "Available": "True Present", "Degraded": "False Healthy"} {
		assert.Equal(t, want, h.condition("w", kind))
	}
	statuses := h.work("w").Status.ManifestStatuses
	require.Len(t, statuses, 2)
	assert.Equal(t, workv1alpha1.ResourceIdentifier{Group: "apps", Version: "v1", Kind: "Deployment", Resource: "deployments", Namespace: "shop", Name: "web"}, statuses[0].Identifier)
	assert.Equal(t, workv1alpha1.ResourceHealthy, statuses[0].Health)
	conditions, err := json.Marshal(plantest.Get(h.Cluster, kube.DeploymentKind.In("east"), "shop", "web").Status.Conditions)
	require.NoError(t, err)
	assert.JSONEq(t, `{"generation":1,"observedGeneration":1,"resourceTemplateGeneration":4,"replicas":2,"updatedReplicas":2,"readyReplicas":2,"availableReplicas":2,"conditions":`+string(conditions)+`}`, string(statuses[0].Status.Raw))
	assert.Equal(t, workv1alpha1.ManifestStatus{
		Identifier: workv1alpha1.ResourceIdentifier{Ordinal: 1, Version: "v1", Kind: "ConfigMap", Resource: "configmaps", Namespace: "shop", Name: "conf"},
		Health:     workv1alpha1.ResourceHealthy,
	}, statuses[1])
}

// These annotations are stored in member clusters, so they may never change.
func TestMarksAndRecord(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {token: c2VjcmV0}}"
	h := newHub(t, plantest.Options{}, newWork("w", secret), newLegacyWork("old", configMap("conf", "a: b")))
	h.settle()

	stored := plantest.Get(h.Cluster, kube.SecretKind.In("east"), "default", "key")
	assert.Equal(t, "secret", string(stored.Data["token"]))
	assert.Equal(t, map[string]string{
		"work.karmada.io/name": "w", "work.karmada.io/namespace": space,
		"kubeplan.io/last-work-manifest": `{"apiVersion":"v1","data":{"token":""},"kind":"Secret","metadata":{"annotations":{"work.karmada.io/name":"w","work.karmada.io/namespace":"karmada-es-east"},"name":"key","namespace":"default"}}`,
	}, stored.Annotations)
	assert.Equal(t, "old", plantest.Get(h.Cluster, configMaps, "shop", "conf").Annotations["kubeplan.io/propagation-work"])
	assert.Equal(t, map[string]string{"kubeplan.io/created-for-works": "true"}, plantest.Get(h.Cluster, kube.NamespaceKind.In("east"), "", "shop").Annotations)
}

func TestKubectlsRecordIsAppliedButNotRecordedAgain(t *testing.T) {
	large := strings.Repeat("x", 200<<10)
	h := newHub(t, plantest.Options{}, newWork("w", fmt.Sprintf(
		"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: conf, annotations: {%s: %s}}}", corev1.LastAppliedConfigAnnotation, large)))
	require.Empty(t, h.settle().Waiting)
	assert.Len(t, plantest.Get(h.Cluster, configMaps, "shop", "conf").Annotations[corev1.LastAppliedConfigAnnotation], len(large))

	h.setManifests("w", configMap("conf", ""))
	h.settle()
	assert.NotContains(t, plantest.Get(h.Cluster, configMaps, "shop", "conf").Annotations, corev1.LastAppliedConfigAnnotation)
}

func TestChanges(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {namespace: shop, name: web}, spec: {ports: [{port: %d}]}}"
	editConf := func(h hub, change func(*corev1.ConfigMap)) {
		require.NoError(h.t, plantest.Edit(h.Cluster, configMaps, "shop", "conf", change))
	}
	start := configMap("conf", "a: b, c: d")
	tests := map[string]struct {
		change    func(hub)
		wantSteps []string
		wantData  map[string]string
	}{
		"a changed value is written and a dropped key removed, but the member's own key stays": {
			change: func(h hub) {
				editConf(h, func(c *corev1.ConfigMap) { c.Data["own"] = "x" })
				h.setManifests("w", configMap("conf", "a: z"), fmt.Sprintf(service, 80))
			},
			wantSteps: []string{"Updated ConfigMap conf"},
			wantData:  map[string]string{"a": "z", "own": "x"},
		},
		"drift is undone": {
			change:    func(h hub) { editConf(h, func(c *corev1.ConfigMap) { c.Data = map[string]string{"a": "drift"} }) },
			wantSteps: []string{"Updated ConfigMap conf"},
			wantData:  map[string]string{"a": "b", "c": "d"},
		},
		"a removed mark is put back from the record": {
			change: func(h hub) {
				editConf(h, func(c *corev1.ConfigMap) { delete(c.Annotations, workv1alpha1.WorkNameAnnotation) })
			},
			wantSteps: []string{"Updated ConfigMap conf"},
			wantData:  map[string]string{"a": "b", "c": "d"},
		},
		"a deleted object comes back": {
			change: func(h hub) {
				require.NoError(h.t, h.Write(h.t.Context(), configMaps.Delete(plantest.Get(h.Cluster, configMaps, "shop", "conf"))).Err)
			},
			wantSteps: []string{"Created ConfigMap conf"},
			wantData:  map[string]string{"a": "b", "c": "d"},
		},
		"a Service keeps the address that the member gave it": {
			change:    func(h hub) { h.setManifests("w", start, fmt.Sprintf(service, 81)) },
			wantSteps: []string{"Updated Service web"},
			wantData:  map[string]string{"a": "b", "c": "d"},
		},
		"a manifest that leaves takes its object along, after its successor is made": {
			change:    func(h hub) { h.setManifests("w", configMap("next", ""), fmt.Sprintf(service, 80)) },
			wantSteps: []string{"Created ConfigMap next", "Deleted ConfigMap conf"},
		},
		"data larger than an annotation is applied": {
			change: func(h hub) {
				h.setManifests("w", configMap("conf", "a: "+strings.Repeat("x", 300<<10)), fmt.Sprintf(service, 80))
			},
			wantSteps: []string{"Updated ConfigMap conf"},
			wantData:  map[string]string{"a": strings.Repeat("x", 300<<10)},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{}, newWork("w", start, fmt.Sprintf(service, 80)))
			h.settle()
			address := plantest.Get(h.Cluster, kube.ServiceKind.In("east"), "shop", "web").Spec.ClusterIP
			require.NotEmpty(t, address)

			tc.change(h)
			assert.Equal(t, tc.wantSteps, memberSteps(h.settle()))
			assert.Equal(t, tc.wantData, ptr.Deref(plantest.Get(h.Cluster, configMaps, "shop", "conf"), corev1.ConfigMap{}).Data)
			assert.Equal(t, address, plantest.Get(h.Cluster, kube.ServiceKind.In("east"), "shop", "web").Spec.ClusterIP)
			assert.Len(t, h.work("w").Status.ManifestStatuses, 2)
			assert.Equal(t, "False Healthy", h.condition("w", "Degraded"))
		})
	}
}

func TestOwnership(t *testing.T) {
	theirs, ours := configMap("conf", "by: member"), configMap("conf", "by: w")
	tests := map[string]struct {
		existing  string
		works     []plan.Object
		wantBy    string
		wantWaits []string
	}{
		"an object without marks is left alone": {theirs, []plan.Object{newWork("w", ours)}, "member", []string{"w NotOwned"}},
		"also by a PropagationWork":             {theirs, []plan.Object{newLegacyWork("w", ours)}, "member", []string{"w NotOwned"}},
		"overwrite takes it":                    {theirs, []plan.Object{overwriting(newWork("w", ours))}, "w", nil},
		"one that Karmada applied for this Work is the Work's": {
			"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: conf, annotations: {work.karmada.io/name: w, work.karmada.io/namespace: " + space + "}}}",
			[]plan.Object{newWork("w", ours)}, "w", nil,
		},
		"of two Works the first keeps it": {"", []plan.Object{newWork("a", configMap("conf", "by: a")), newWork("w", ours)}, "a", []string{"w NotOwned"}},
		"unless the second overwrites":    {"", []plan.Object{newWork("a", configMap("conf", "by: a")), overwriting(newWork("w", ours))}, "w", []string{"a NotOwned"}},
		"two that overwrite do not fight": {"", []plan.Object{overwriting(newWork("a", configMap("conf", "by: a"))), overwriting(newWork("w", ours))}, "a", []string{"w NotOwned"}},
		"a namespace made for objects goes to the Work that carries it": {
			"", []plan.Object{newWork("w", ours), newWork("z", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")}, "w", nil,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{}, tc.works...)
			if tc.existing != "" {
				require.NoError(t, h.LoadInto("east", tree(t, tc.existing)))
			}
			assert.Equal(t, tc.wantWaits, waits(h.settle()))
			assert.Equal(t, tc.wantBy, plantest.Get(h.Cluster, configMaps, "shop", "conf").Data["by"])

			require.NoError(t, h.Delete(tc.works...))
			h.settle()
			assert.Len(t, h.Objects(""), 1, "only the Cluster is left")
			assert.Equal(t, tc.wantBy == "member", plantest.Get(h.Cluster, configMaps, "shop", "conf") != nil)
		})
	}
}

func TestAWorkloadMovesBetweenTheAPIsWithoutBeingDeleted(t *testing.T) {
	old, next := newLegacyWork("old", deployment("web:1", 1)), newWork("w", deployment("web:1", 1))
	for name, works := range map[string][2]plan.Object{"to today's": {old, next}, "to v0.2.0": {next, old}} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{}, works[0])
			h.settle()
			require.NoError(t, h.Load(works[1]))
			require.NoError(t, h.Delete(works[0]))
			report := h.settle()
			assert.Equal(t, []string{"Adopted Deployment web"}, memberSteps(report))
			assert.Empty(t, report.Waiting)
			assert.Len(t, h.Objects(""), 2)
		})
	}
}

func TestPropagationWorkHasOneConditionOfEachType(t *testing.T) {
	h := newHub(t, plantest.Options{}, newLegacyWork("old", deployment("web:1", 1)))
	h.settle()
	require.NoError(t, h.Apply(newLegacyWork("old", deployment("web:2", 2))))
	h.settle()

	status := plantest.Get(h.Cluster, strategy.PropagationWorkKind, space, "old").Status
	assert.Len(t, status.Conditions, 4)
	assert.True(t, meta.IsStatusConditionTrue(status.Conditions, "Applied"))
	assert.Contains(t, string(status.ManifestStatuses[0].Status.Raw), `"observedGeneration":2`)
}

func TestRemoval(t *testing.T) {
	tests := map[string]struct {
		before    func(hub)
		wantSteps []string
		wantWaits []string
	}{
		"the objects go, and then the Work": {before: func(hub) {}, wantSteps: []string{"Deleted Deployment web"}},
		"suspension holds it": {
			before:    func(h hub) { h.edit("w", func(w *workv1alpha1.Work) { w.Spec.SuspendDispatching = ptr.To(true) }) },
			wantWaits: []string{"w Suspended"},
		},
		"a manifest that left unseen goes too": {before: func(h hub) { h.setManifests("w") }, wantSteps: []string{"Deleted Deployment web"}},
		"the member's finalizer holds the Work": {
			before: func(h hub) {
				require.NoError(h.t, plantest.Edit(h.Cluster, deployments, "shop", "web", func(d *appsv1.Deployment) { d.Finalizers = []string{"example.com/hold"} }))
			},
			wantSteps: []string{"Deleted Deployment web"}, wantWaits: []string{"w Terminating"},
		},
		"with its cluster gone the Work goes at once": {before: func(h hub) { require.NoError(h.t, h.Delete(newCluster("east"))) }},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{}, newWork("w", deployment("web:1", 1)))
			h.settle()
			tc.before(h)
			require.NoError(t, h.Delete(newWork("w")))
			report := h.settle()
			assert.Equal(t, tc.wantSteps, memberSteps(report))
			assert.Equal(t, tc.wantWaits, waits(report))
			assert.Equal(t, tc.wantWaits != nil, h.work("w") != nil)
		})
	}
}

func TestPreservingRemovesOnlyTheMarks(t *testing.T) {
	w := newWork("w", deployment("web:1", 1))
	w.Spec.PreserveResourcesOnDeletion = ptr.To(true)
	h := newHub(t, plantest.Options{}, w)
	h.settle()
	require.NoError(t, h.Delete(w))
	h.settle()

	assert.Nil(t, h.work("w"))
	kept := plantest.Get(h.Cluster, deployments, "shop", "web")
	assert.Equal(t, map[string]string{"app": "web"}, kept.Labels)
	assert.Empty(t, kept.Annotations)
}

func TestSuspensionWritesNothingToTheMember(t *testing.T) {
	h := newHub(t, plantest.Options{}, newWork("w", deployment("web:1", 1), configMap("conf", "")))
	h.settle()
	h.edit("w", func(w *workv1alpha1.Work) { w.Spec.SuspendDispatching = ptr.To(true) })
	assert.Empty(t, h.settle().Waiting, "nothing waits while nothing has changed")

	h.setManifests("w", deployment("web:2", 2))
	report := h.settle()
	assert.Empty(t, memberSteps(report))
	assert.Equal(t, []string{"w Suspended", "w Suspended"}, waits(report))
	assert.Equal(t, "True Suspended", h.condition("w", "Progressing"))
	assert.Contains(t, string(h.work("w").Status.ManifestStatuses[0].Status.Raw), `"resourceTemplateGeneration":1`)

	h.edit("w", func(w *workv1alpha1.Work) { w.Spec.SuspendDispatching = nil })
	assert.Equal(t, []string{"Updated Deployment web", "Deleted ConfigMap conf"}, memberSteps(h.settle()))
}

func TestDegradedAfterASetTime(t *testing.T) {
	for after, wait := range map[time.Duration]time.Duration{0: 5 * time.Minute, time.Minute: time.Minute} {
		h := newHub(t, plantest.Options{FailImage: "bad", Planners: []plan.Planner{member.Planner{DegradedAfter: after}}}, newWork("w", deployment("bad:1", 1)))
		_, err := h.Advance(t.Context(), wait-time.Second)
		require.NoError(t, err)
		assert.Equal(t, "Unknown Unhealthy", h.condition("w", "Degraded"))
		assert.Equal(t, workv1alpha1.ResourceUnhealthy, h.work("w").Status.ManifestStatuses[0].Health)

		_, err = h.Advance(t.Context(), time.Second)
		require.NoError(t, err)
		assert.Equal(t, "True Unhealthy", h.condition("w", "Degraded"))

		h.setManifests("w", deployment("web:2", 2))
		h.settle()
		assert.Equal(t, "False Healthy", h.condition("w", "Degraded"))
	}
}

func TestTheCallersHealthRule(t *testing.T) {
	gvk := schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Database"}
	planner := member.Planner{Health: map[schema.GroupKind]member.HealthRule{gvk.GroupKind(): func(obj *unstructured.Unstructured) (bool, string) {
		leader, _, _ := unstructured.NestedString(obj.Object, "status", "leader")
		return leader != "", "it has no leader"
	}}}
	tests := map[string]workv1alpha1.ResourceHealth{
		"{leader: a, observedGeneration: 1, note: null}": workv1alpha1.ResourceHealthy,
		"{leader: a, observedGeneration: 0}":             workv1alpha1.ResourceUnhealthy,
		"{observedGeneration: 1}":                        workv1alpha1.ResourceUnhealthy,
	}
	for status, want := range tests {
		const database = "{apiVersion: example.com/v1, kind: Database, metadata: {namespace: shop, name: db}, status: %s}"
		h := newHub(t, plantest.Options{Planners: []plan.Planner{planner}}, overwriting(newWork("w", fmt.Sprintf(database, "{leader: hub}"))))
		require.NoError(t, h.LoadInto("east", tree(t, fmt.Sprintf(database, status))))
		_, err := h.Settle(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, h.work("w").Status.ManifestStatuses[0].Health, status)
	}
}

func TestARefusedWriteIsReportedOnceAndHoldsNoOther(t *testing.T) {
	tries, refuse := 0, true
	h := newHub(t, plantest.Options{Intercept: func(_ string, step plan.Step) error {
		if refuse && step.Ref.GVK == kube.SecretKind.GVK {
			tries++
			return apierrors.NewBadRequest(fmt.Sprintf("hunter2 is too short (request %d)", tries))
		}
		return nil
	}}, newWork("w", "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: hunter2}}", configMap("conf", "")))
	report, err := h.Advance(t.Context(), time.Hour)
	require.NoError(t, err)
	assert.Contains(t, memberSteps(report), "Created ConfigMap conf")
	assert.Equal(t, "False WriteFailed", h.condition("w", "Applied"))
	assert.Equal(t, "True Unhealthy", h.condition("w", "Degraded"))
	assert.NotContains(t, fmt.Sprint(h.work("w").Status.Conditions), "hunter2")
	assert.Less(t, len(report.Steps), 10)

	refuse = false
	h.settle()
	assert.Equal(t, "True AppliedSuccessful", h.condition("w", "Applied"))
}

func TestAStopAtAnyWriteLeavesNothingBehind(t *testing.T) {
	for allowed := range 7 {
		left := allowed
		h := newHub(t, plantest.Options{Intercept: func(string, plan.Step) error {
			if left--; left < 0 {
				return errors.New("stopped")
			}
			return nil
		}}, newWork("w", configMap("a", ""), configMap("b", "")))
		_, err := h.Advance(t.Context(), 0)
		require.Error(t, err)

		left = 1000
		h.setManifests("w", configMap("c", ""))
		h.settle()
		list := plantest.List(h.Cluster, configMaps, plan.Query{})
		require.Len(t, list, 1, "stopped after %d writes", allowed)
		assert.Equal(t, "c", list[0].Name)
	}
}

// view is a Reader that answers some queries itself.
type view struct {
	plan.Reader
	answer func(plan.Query) (objects []plan.Object, answered bool, err error)
}

func (v view) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if objects, answered, err := v.answer(q); answered {
		return objects, err
	}
	return v.Reader.Read(ctx, q)
}

func (h hub) planThrough(answer func(plan.Query) ([]plan.Object, bool, error)) plan.Plan {
	p, err := member.Planner{}.Plan(h.t.Context(), view{h, answer}, plan.Request{Ref: workv1alpha1.WorkKind.Ref(space, "w"), Now: h.Now()})
	require.NoError(h.t, err)
	return p
}

func TestAnOldViewDoesNoHarm(t *testing.T) {
	h := newHub(t, plantest.Options{}, newWork("w", configMap("conf", "")))
	h.settle()
	alive := h.work("w")
	require.NoError(t, h.Delete(alive))

	for _, missing := range []schema.GroupVersionKind{kube.ConfigMapKind.GVK, clusterv1alpha1.ClusterKind.GVK} {
		p := h.planThrough(func(q plan.Query) ([]plan.Object, bool, error) { return nil, q.GVK == missing && !q.Fresh, nil })
		require.Len(t, p.Steps, 1)
		assert.Equal(t, member.ReasonDeleted, p.Steps[0].Reason, "the cache lacks the %s", missing.Kind)
	}

	h.settle()
	p := h.planThrough(func(q plan.Query) ([]plan.Object, bool, error) {
		return []plan.Object{alive}, q.GVK == workv1alpha1.WorkKind.GVK && !q.Fresh, nil
	})
	assert.Empty(t, p.Steps, "a Work that is gone brings nothing back")
}

func TestAnUnreachableMember(t *testing.T) {
	down := func(q plan.Query) ([]plan.Object, bool, error) { return nil, q.Cluster != "", errors.New("no route") }
	tests := map[string]struct {
		before                     func(hub)
		wantApplied, wantAvailable string
	}{
		"what was applied stays applied": {func(hub) {}, "True AppliedSuccessful", "Unknown Unreachable"},
		"a change is not":                {func(h hub) { h.setManifests("w", configMap("next", "")) }, "False Unreachable", "Unknown Unreachable"},
		"a deleted Work stays":           {func(h hub) { require.NoError(h.t, h.Delete(newWork("w"))) }, "False Unreachable", "Unknown Unreachable"},
		"the status of a cluster that pulls is its agent's": {func(h hub) {
			require.NoError(h.t, plantest.Edit(h.Cluster, clusterv1alpha1.ClusterKind, "", "east", func(c *clusterv1alpha1.Cluster) { c.Spec.SyncMode = clusterv1alpha1.Pull }))
		}, "True AppliedSuccessful", "True Present"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{}, newWork("w", configMap("conf", "")))
			h.settle()
			tc.before(h)
			p := h.planThrough(down)
			require.Len(t, p.Waiting, 1)
			assert.Equal(t, member.ReasonUnreachable, p.Waiting[0].Reason)
			assert.False(t, p.WakeAt.IsZero())
			plan.Execute(t.Context(), h, p)
			assert.Equal(t, tc.wantApplied, h.condition("w", "Applied"))
			assert.Equal(t, tc.wantAvailable, h.condition("w", "Available"))
			assert.Equal(t, "conf", h.work("w").Status.ManifestStatuses[0].Identifier.Name)
			assert.Empty(t, h.planThrough(down).Steps)
		})
	}
}

func TestWorksThatCannotBeApplied(t *testing.T) {
	in := func(namespace string) *workv1alpha1.Work {
		w := newWork("w", configMap("conf", ""))
		w.Namespace = namespace
		return w
	}
	tests := map[string]struct {
		work        *workv1alpha1.Work
		wantReason  plan.Reason
		wantMessage string
	}{
		"an unknown cluster":   {in("karmada-es-west"), member.ReasonClusterMissing, "MemberCluster west"},
		"another namespace":    {in("shop"), member.ReasonClusterMissing, "metadata.namespace"},
		"no name":              {newWork("w", configMap("a", ""), "{apiVersion: v1, kind: ConfigMap}"), plan.ReasonInvalid, "manifests[1]"},
		"not an object":        {newWork("w", "[1]"), plan.ReasonInvalid, "manifests[0]"},
		"null":                 {newWork("w", "null"), plan.ReasonInvalid, "manifests[0]"},
		"a malformed version":  {newWork("w", "{apiVersion: a/b/c, kind: X, metadata: {name: x}}"), plan.ReasonInvalid, "manifests[0]"},
		"a number as a label":  {newWork("w", "{apiVersion: v1, kind: X, metadata: {name: x, labels: {a: 1}}}"), plan.ReasonInvalid, "manifests[0]"},
		"one object twice":     {newWork("w", configMap("a", ""), configMap("a", "")), plan.ReasonInvalid, "manifests[1]: Duplicate"},
		"too large for record": {newWork("w", deployment(strings.Repeat("x", 300<<10), 1)), plan.ReasonTooLarge, "256 KiB"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{})
			require.NoError(t, h.Write(t.Context(), workv1alpha1.WorkKind.Create(tc.work)).Err)
			report := h.settle()
			assert.Empty(t, memberSteps(report))
			require.Len(t, report.Waiting, 1)
			assert.Equal(t, tc.wantReason, report.Waiting[0].Reason)
			assert.Contains(t, report.Waiting[0].Message, tc.wantMessage)
			conditions := plantest.Get(h.Cluster, workv1alpha1.WorkKind, tc.work.Namespace, "w").Status.Conditions
			assert.Equal(t, string(tc.wantReason), meta.FindStatusCondition(conditions, "Applied").Reason)
		})
	}
}

func TestAStatusTooLargeForTheWorkIsLeftOut(t *testing.T) {
	const thing = "{apiVersion: example.com/v1, kind: Thing, metadata: {namespace: shop, name: a}, status: {log: %s}}"
	h := newHub(t, plantest.Options{}, overwriting(newWork("w", fmt.Sprintf(thing, "x"))))
	require.NoError(t, h.LoadInto("east", tree(t, fmt.Sprintf(thing, strings.Repeat("x", 1500<<10)))))
	report := h.settle()
	assert.True(t, slices.ContainsFunc(report.Warnings, func(w plantest.Warning) bool { return w.Reason == plan.ReasonTooLarge }))
	assert.Nil(t, h.work("w").Status.ManifestStatuses[0].Status)
	assert.Equal(t, "True AppliedSuccessful", h.condition("w", "Applied"))
}

// BenchmarkWorks plans every Work once, over 100 members.
func BenchmarkWorks(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		var objects []plan.Object
		var works []*workv1alpha1.Work
		for i := range size {
			w := newWork(fmt.Sprint("w", i), strings.Replace(deployment("web:1", 1), "name: web", fmt.Sprint("name: web", i), 1))
			w.Namespace = fmt.Sprint("karmada-es-c", i%100)
			objects, works = append(objects, w), append(works, w)
			if i < 100 {
				objects = append(objects, newCluster(fmt.Sprint("c", i)))
			}
		}
		h := newHub(b, plantest.Options{}, objects...)
		run := func(atRest bool) func(*testing.B) {
			return func(b *testing.B) {
				b.ReportAllocs()
				var p plan.Plan
				var err error
				for b.Loop() {
					for _, w := range works {
						p, err = member.Planner{}.Plan(b.Context(), h, plan.Request{Ref: workv1alpha1.WorkKind.RefOf(w), Now: h.Now()})
					}
				}
				require.NoError(b, err)
				require.Equal(b, atRest, len(p.Steps) == 0)
			}
		}
		b.Run(fmt.Sprint("changing-", size), run(false))
		h.settle()
		b.Run(fmt.Sprint("at-rest-", size), run(true))
	}
}
