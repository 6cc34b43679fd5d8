package driver_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type script struct {
	info plan.Info
	plan func(context.Context, plan.Reader, plan.Request) (plan.Plan, error)
}

func (s script) Info() plan.Info { return s.info }

func (s script) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	return s.plan(ctx, r, req)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

// A newer server has pod fields that our Go types lack. This one stands in for it.
func TestPatchesKeepUnknownFields(t *testing.T) {
	stored := []byte(`{"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"default","name":"a","uid":"u","resourceVersion":"7"},
		"spec":{"futureSpec":1,"containers":[{"name":"app","image":"app:1","futureContainer":2}]},
		"status":{"futureStatus":3,"conditions":[{"type":"Ready","status":"True","futureCondition":4}]}}`)
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, r.Method+" "+r.URL.Path)
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPatch {
			assert.Equal(t, "application/strategic-merge-patch+json", r.Header.Get("Content-Type"))
			assert.Contains(t, string(body), `"resourceVersion":"7","uid":"u"`)
			var err error
			stored, err = strategicpatch.StrategicMergePatch(stored, body, corev1.Pod{})
			assert.NoError(t, err)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(stored)
	}))
	defer server.Close()
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(kube.PodKind.GVK, meta.RESTScopeNamespace)
	c, err := client.New(&rest.Config{Host: server.URL}, client.Options{Mapper: mapper})
	require.NoError(t, err)

	conn := driver.Connect(c, driver.Options{})
	pod, _, err := kube.PodKind.Get(t.Context(), conn, "default", "a")
	require.NoError(t, err)
	after := pod.DeepCopy()
	after.Spec.Containers[0].Image, after.Status.Conditions[0].Status = "app:2", corev1.ConditionFalse
	for _, result := range plan.Execute(t.Context(), conn, plan.Plan{Steps: []plan.Step{kube.PodKind.Patch(pod, after), kube.PodKind.Status(pod, after)}}) {
		require.NoError(t, result.Err)
	}

	const path = "/api/v1/namespaces/default/pods/a"
	assert.Equal(t, []string{"GET " + path, "PATCH " + path, "PATCH " + path + "/status"}, requests)
	assert.JSONEq(t, `{"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"default","name":"a","uid":"u","resourceVersion":"7"},
		"spec":{"futureSpec":1,"containers":[{"name":"app","image":"app:2","futureContainer":2}]},
		"status":{"futureStatus":3,"conditions":[{"type":"Ready","status":"False","futureCondition":4}]}}`, string(stored))
}

func TestAnAPIVersionIsNoPath(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) }))
	defer server.Close()
	c, err := client.New(&rest.Config{Host: server.URL}, client.Options{})
	require.NoError(t, err)
	conn, kind := driver.Connect(c, driver.Options{}), plan.Unstructured(schema.FromAPIVersionAndKind("../metrics", "Any"))
	found, err := kind.List(t.Context(), conn, plan.Query{})
	require.NoError(t, err)
	assert.Empty(t, found)
	manifest := &unstructured.Unstructured{}
	manifest.SetName("a")
	assert.Equal(t, plan.Refused, conn.Write(t.Context(), kind.Create(manifest)).Outcome)
}

func TestOnARealServer(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{})
	conn := driver.Connect(cp.Client, driver.Options{})

	t.Run("writes carry their preconditions", func(t *testing.T) {
		created := conn.Write(t.Context(), kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: named("guarded")}))
		require.NoError(t, created.Err)
		old := created.Object.(*corev1.ConfigMap)
		after := old.DeepCopy()
		after.Data = map[string]string{"a": "b"}
		current := conn.Write(t.Context(), kube.ConfigMapKind.Patch(old, after)).Object.(*corev1.ConfigMap)
		namesake := current.DeepCopy()
		namesake.UID = "other"

		for name, step := range map[string]plan.Step{
			"create": kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: named("guarded")}),
			"fence":  kube.ConfigMapKind.Patch(old, old).AsFence(),
			"delete": kube.ConfigMapKind.Delete(old),
			"UID":    kube.ConfigMapKind.Delete(namesake),
		} {
			assert.Equal(t, plan.Stale, conn.Write(t.Context(), step).Outcome, name)
		}
		fenced := conn.Write(t.Context(), kube.ConfigMapKind.Patch(current, current).AsFence())
		assert.Equal(t, current.ResourceVersion, fenced.Object.GetResourceVersion(), "a fence changes nothing")
	})

	t.Run("a fresh read may ask for metadata alone", func(t *testing.T) {
		large := &corev1.ConfigMap{ObjectMeta: named("large"), Data: map[string]string{"a": "b"}}
		require.NoError(t, cp.Client.Create(t.Context(), large))
		reader := driver.Connect(cp.Client, driver.Options{Fresh: cp.Client})
		for _, q := range []plan.Query{{Namespace: "default", Name: "large"}, {Name: "large"}} {
			q.Fresh, q.MetadataOnly = true, true
			found, err := kube.ConfigMapKind.List(t.Context(), reader, q)
			require.NoError(t, err)
			require.Len(t, found, 1)
			assert.Equal(t, large.ResourceVersion, found[0].ResourceVersion)
			assert.Empty(t, found[0].Data)
		}
	})

	t.Run("what is not served, or not selected, reads as none", func(t *testing.T) {
		sets, err := kusion.CollaSetKind.List(t.Context(), conn, plan.Query{})
		require.NoError(t, err)
		assert.Empty(t, sets)
		objects, err := conn.Read(t.Context(), plan.Query{GVK: kube.NamespaceKind.GVK, Labels: labels.Nothing()})
		require.NoError(t, err)
		assert.Empty(t, objects)
	})

	t.Run("Run reports a wait once, and asks to be woken", func(t *testing.T) {
		now, events := time.Now(), record.NewFakeRecorder(10)
		waiter := script{plan.Info{Name: "waiter"}, func(_ context.Context, _ plan.Reader, req plan.Request) (p plan.Plan, _ error) {
			p.Wait(req.Ref, "Patience", "not yet")
			p.WakeBy(req.Now.Add(time.Minute))
			return p, nil
		}}
		for range 2 {
			result, err := driver.Run(t.Context(), cp.Client, waiter, kube.ConfigMapKind.Ref("default", "a"), driver.Options{Recorder: events, WaitEventDelay: time.Nanosecond, Now: func() time.Time { return now }})
			require.NoError(t, err)
			assert.Equal(t, time.Minute, result.RequeueAfter)
		}
		assert.Equal(t, "Normal Patience not yet", <-events.Events)
		assert.Empty(t, events.Events)
		assert.InDelta(t, 1, gauge(t, "kubeplan_waiting", "Patience"), 0)
	})

	t.Run("a routine write and a passing wait make no Event", func(t *testing.T) {
		events := record.NewFakeRecorder(10)
		routine := kube.ConfigMapKind.Create(&corev1.ConfigMap{ObjectMeta: named("routine")})
		routine.Routine = true
		ref := routine.Ref
		for _, planned := range []plan.Plan{
			{Steps: []plan.Step{routine}, Waiting: []plan.Wait{{Ref: ref, Reason: "Passing"}}},
			{Waiting: []plan.Wait{{Ref: ref, Reason: "Lasting", Message: "still"}}},
		} {
			planner := script{plan.Info{Name: "quiet"}, func(context.Context, plan.Reader, plan.Request) (plan.Plan, error) { return planned, nil }}
			_, err := driver.Run(t.Context(), cp.Client, planner, ref, driver.Options{Recorder: events, WaitEventDelay: time.Second})
			require.NoError(t, err)
		}
		assert.Equal(t, "Normal Lasting still", <-events.Events)
	})

	t.Run("Run returns a planner's error", func(t *testing.T) {
		broken := errors.New("broken")
		_, err := driver.Run(t.Context(), cp.Client, script{plan: func(context.Context, plan.Reader, plan.Request) (plan.Plan, error) {
			return plan.Plan{}, broken
		}}, plan.Ref{}, driver.Options{})
		assert.ErrorIs(t, err, broken)
	})

	t.Run("Register wakes by recorded query, also for a kind installed later", func(t *testing.T) {
		var seen sync.Map // ConfigMap name to whether its namesake ResourceContext existed
		info := plan.Info{Name: "namesake", For: []plan.KindInfo{kube.ConfigMapKind.KindInfo}, Reads: []plan.KindInfo{kusion.ResourceContextKind.KindInfo}}
		cp.Run(t, driver.Options{}, script{info, func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
			_, found, err := kusion.ResourceContextKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
			seen.Store(req.Ref.Name, found)
			return plan.Plan{}, err
		}})
		sees := func(name string, want bool) {
			controlplane.Eventually(t, func(t *assert.CollectT) {
				found, _ := seen.Load(name)
				assert.Equal(t, want, found)
			})
		}
		for _, name := range []string{"left", "right"} {
			require.NoError(t, cp.Client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: named(name)}))
			sees(name, false)
		}
		seen.Delete("right")

		_, err := envtest.InstallCRDs(cp.Config, envtest.CRDInstallOptions{CRDs: controlplane.Definitions(t, kusion.GroupVersion.Group), MaxTime: controlplane.Patience})
		require.NoError(t, err)
		require.NoError(t, conn.Write(t.Context(), kusion.ResourceContextKind.Create(&kusion.ResourceContext{ObjectMeta: named("left")})).Err)
		sees("left", true)
		_, woken := seen.Load("right")
		assert.False(t, woken)
	})
}

func gauge(t *testing.T, name, reason string) float64 {
	families, err := metrics.Registry.Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if family.GetName() == name && metric.GetLabel()[1].GetValue() == reason {
				return metric.GetGauge().GetValue()
			}
		}
	}
	return 0
}

func TestRules(t *testing.T) {
	rule := func(resource string, verbs ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{resource}, Verbs: verbs}
	}
	assert.Equal(t, []rbacv1.PolicyRule{
		rule("events", "create", "patch"),
		rule("nodes", "get", "list", "watch"),
		rule("pods", "delete", "get", "list", "watch"),
		rule("pods/eviction", "create"),
		rule("pods/status", "patch"),
	}, driver.Rules(script{info: plan.Info{
		For:    []plan.KindInfo{kube.NodeKind.KindInfo},
		Reads:  []plan.KindInfo{kube.PodKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Evict, plan.Status, plan.Delete)},
	}}))
}

func TestValidationHandler(t *testing.T) {
	const valid, negative, repeated = `[{"id":0}]`, `[{"id":-1}]`, `[{"id":-1},{"id":-1}]`
	tests := map[string]struct{ old, contexts, wantRefusal string }{
		"a valid object":                      {contexts: valid},
		"an invalid one":                      {contexts: negative, wantRefusal: "spec.contexts[0].id"},
		"an update that brings no new fault":  {old: negative, contexts: negative},
		"an update that brings another fault": {old: negative, contexts: repeated, wantRefusal: "spec.contexts[1].id"},
		"a wrong type that is stored already": {old: `3`, contexts: `3`},
		"a wrong type":                        {contexts: `3`, wantRefusal: "contexts"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			raw := func(contexts string) runtime.RawExtension {
				return runtime.RawExtension{Raw: json.RawMessage(`{"spec":{"contexts":` + contexts + `}}`)}
			}
			req := admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind(kusion.ResourceContextKind.GVK), Operation: admissionv1.Create, Object: raw(tc.contexts)}
			if tc.old != "" {
				req.Operation, req.OldObject = admissionv1.Update, raw(tc.old)
			}
			got := driver.ValidationHandler(kusion.Kinds()).Handle(t.Context(), admission.Request{AdmissionRequest: req})
			assert.Equal(t, tc.wantRefusal == "", got.Allowed)
			assert.Contains(t, got.Result.Message, tc.wantRefusal)
		})
	}
}
