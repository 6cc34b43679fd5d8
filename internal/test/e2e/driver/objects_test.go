package driver_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"

	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	unquotedPort = `env: [{name: PORT, value: 8080}]`
	absurdCPU    = `resources: {requests: {cpu: "1e-999999999"}}`
)

func (c cluster) pods(t require.TestingT, set client.Object) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, c.Client.List(c.t.Context(), &pods, client.InNamespace(set.GetNamespace()), client.MatchingLabels{"app": set.GetName()}))
	return pods.Items
}

// runs waits until the set has one pod, in service with this image.
func (c cluster) runs(set client.Object, image string) {
	c.t.Helper()
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		pods := c.pods(t, set)
		require.Len(t, pods, 1)
		assert.Equal(t, image, pods[0].Spec.Containers[0].Image)
		assert.Contains(t, pods[0].Labels, "podopslifecycle.kusionstack.io/service-available")
	})
}

func (c cluster) deletes(obj client.Object) {
	c.t.Helper()
	require.NoError(c.t, c.Client.Delete(c.t.Context(), obj))
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		assert.True(t, apierrors.IsNotFound(c.Client.Get(c.t.Context(), client.ObjectKeyFromObject(obj), obj)))
	})
}

func testUndecodable(c cluster) {
	early, absurd := c.create("shop", set("early", unquotedPort)), c.create("other", set("absurd", absurdCPU))
	neighbour := c.create("shop", set("neighbour", `imagePullPolicyy: Always, args: ["1e-999999999"]`))
	m := c.Run(c.t, driver.Options{}, collaset.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{}, plantest.Kubelet{})
	c.runs(neighbour, "v1")
	c.warns(early, plan.ReasonUndecodable, "spec.template.spec.containers[0].env[0].value: must be text")
	c.warns(absurd, plan.ReasonUndecodable, "resources.requests.cpu: must be a quantity")
	c.warns(neighbour, plan.ReasonUnknownField, "spec.template.spec.containers[0].imagePullPolicyy")
	assert.Empty(c.t, c.pods(c.t, early))

	c.patch(early, withContainer(`image: v1`))
	c.runs(early, "v1")

	// A rule that turns bad holds the pods of its namespace, and no others.
	guarded := c.create("guarded", set("guarded", ""))
	rule := c.create("guarded", `{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodTransitionRule, metadata: {name: budget},
		spec: {selector: {matchLabels: {app: guarded}}, rules: [{name: budget, availablePolicy: {maxUnavailableValue: 1}}]}}`)
	c.runs(guarded, "v1")
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		require.NoError(t, c.Client.Get(c.t.Context(), client.ObjectKeyFromObject(rule), rule))
		assert.NotEmpty(t, rule.GetFinalizers())
	})
	c.patch(rule, `{spec: {rules: [{name: budget, availablePolicy: {maxUnavailableValue: 9999999999}}]}}`)
	c.warns(rule, plan.ReasonUndecodable, "spec.rules[0].availablePolicy.maxUnavailableValue")
	c.patch(guarded, withContainer(`image: v2`))
	c.patch(early, withContainer(`image: v2`))
	c.runs(early, "v2")
	c.warns(guarded, plan.ReasonUndecodable, "PodTransitionRule guarded/budget")
	m.RequireRest(c.t, func() {})
	assert.Equal(c.t, "v1", c.pods(c.t, guarded)[0].Spec.Containers[0].Image)

	// Their finalizers do not keep bad objects.
	c.deletes(rule)
	c.runs(guarded, "v2")
	c.patch(early, withContainer(`image: v2, `+unquotedPort))
	require.NoError(c.t, c.Client.Delete(c.t.Context(), &c.pods(c.t, early)[0]))
	c.deletes(early)
}

func testUndecodableUnderRun(c cluster) {
	c.create("run", set("good", ""))
	c.create("run", set("bad", absurdCPU))
	for _, fresh := range []client.Reader{nil, c.Client} {
		reader := driver.Connect(c.Client, driver.Options{Fresh: fresh})
		_, err := kusion.CollaSetKind.List(c.t.Context(), reader, plan.Query{Namespace: "run", Fresh: true})
		var bad *plan.DecodeError
		require.ErrorAs(c.t, err, &bad)
		assert.Equal(c.t, kusion.CollaSetKind.Ref("run", "bad"), bad.Ref)
	}

	events := record.NewFakeRecorder(10)
	var planned []string
	planner := script{plan.Info{Name: "run"}, func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
		_, found, err := kusion.CollaSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
		if found {
			planned = append(planned, req.Ref.Name)
		}
		return plan.Plan{}, err
	}}
	for name, wantRetry := range map[string]bool{"good": false, "bad": true} {
		result, err := driver.Run(c.t.Context(), c.Client, planner, kusion.CollaSetKind.Ref("run", name), driver.Options{Recorder: events})
		require.NoError(c.t, err)
		assert.Equal(c.t, wantRetry, result.RequeueAfter > 0, name)
	}
	assert.Equal(c.t, []string{"good"}, planned)
	require.Len(c.t, events.Events, 1)
	assert.Contains(c.t, <-events.Events, "Warning Undecodable")
}

// One worker must get past a panic in a plan, one in a query, and a plan that never ends.
func testFaultyPlanners(c cluster) {
	release := make(chan struct{})
	defer close(release)
	var done sync.Map
	info := plan.Info{Name: "faulty", For: []plan.KindInfo{kusion.CollaSetKind.KindInfo}, Reads: []plan.KindInfo{kube.ConfigMapKind.KindInfo}}
	planner := script{info, func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
		if req.Ref.Namespace != "faulty" {
			return plan.Plan{}, nil
		}
		own, found, err := kusion.CollaSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
		switch {
		case !found, own.Spec.Paused:
		case own.Name == "panics":
			panic("out of range")
		case own.Name == "hangs":
			<-release
		case own.Name == "asks":
			_, err = kube.ConfigMapKind.List(ctx, r, plan.Query{Namespace: "faulty", Where: func(plan.Object) bool { panic("in a query") }})
		}
		done.Store(req.Ref.Name, true)
		return plan.Plan{}, err
	}}
	isDone := func(name string) {
		controlplane.Eventually(c.t, func(t *assert.CollectT) {
			_, ok := done.Load(name)
			assert.True(t, ok, name)
		})
	}
	panics, hangs, asks := c.create("faulty", set("panics", "")), c.create("faulty", set("hangs", "")), c.create("faulty", set("asks", ""))
	c.Run(c.t, driver.Options{Workers: 1, PlanTimeout: 2 * time.Second}, planner)
	c.warns(panics, plan.ReasonPlanFailed, "out of range")
	c.warns(hangs, plan.ReasonPlanFailed, "not made in time")
	isDone("asks")
	c.create("faulty", `{apiVersion: v1, kind: ConfigMap, metadata: {name: any}}`)
	c.warns(asks, plan.ReasonPlanFailed, "in a query")
	c.create("faulty", set("sound", ""))
	isDone("sound")
	for _, obj := range []client.Object{panics, hangs} {
		c.patch(obj, `{spec: {paused: true}}`)
		isDone(obj.GetName())
	}
}

func testReadiness(c cluster) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(c.t, err)
	require.NoError(c.t, listener.Close())
	config := rest.CopyConfig(c.Config)
	config.Impersonate.UserName = "newcomer"
	mgr, err := manager.New(config, manager.Options{
		Scheme: c.Client.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}, HealthProbeBindAddress: listener.Addr().String(),
	})
	require.NoError(c.t, err)
	idle := func(context.Context, plan.Reader, plan.Request) (plan.Plan, error) { return plan.Plan{}, nil }
	require.NoError(c.t, driver.Register(mgr, script{plan.Info{Name: "ready", For: []plan.KindInfo{kusion.CollaSetKind.KindInfo}}, idle}, driver.Options{}))
	ctx, stop := context.WithCancel(c.t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(ctx) }()
	defer func() {
		stop()
		assert.NoError(c.t, <-stopped)
	}()
	probe := func(t require.TestingT) (int, string) {
		response, err := http.Get(fmt.Sprint("http://", listener.Addr(), "/readyz/kubeplan-ready"))
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(body)
	}

	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		status, body := probe(t)
		assert.NotEqual(c.t, http.StatusOK, status, "it may not list the kind")
		assert.Contains(t, body, "CollaSet objects has not synced")
	})
	// The undecodable sets of the tests before are still there.
	c.create("default", `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: newcomer},
		subjects: [{kind: User, name: newcomer}], roleRef: {kind: ClusterRole, name: cluster-admin}}`)
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		status, _ := probe(t)
		assert.Equal(t, http.StatusOK, status)
	})
}
