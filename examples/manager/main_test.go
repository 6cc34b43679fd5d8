package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

func printed(t *testing.T, what, planners string) (objects []*unstructured.Unstructured) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), options{print: what, planners: planners, namespace: "default"}, &out))
	for _, document := range strings.Split(out.String(), "---\n")[1:] {
		obj := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), obj))
		objects = append(objects, obj)
	}
	return objects
}

func TestBadFlags(t *testing.T) {
	for want, o := range map[string]options{"choose from": {planners: "collaset,nope"}, "crds or rbac": {print: "all"}} {
		assert.ErrorContains(t, run(t.Context(), o, io.Discard), want)
	}
}

func TestAddresses(t *testing.T) {
	parse := func(args ...string) (o options, err error) {
		flags := flag.NewFlagSet("manager", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		o.bind(flags)
		err = flags.Parse(args)
		return o, err
	}
	o, err := parse("--webhook-bind-address", "[::1]:8443")
	require.NoError(t, err)
	assert.Equal(t, []string{"127.0.0.1:8080", "127.0.0.1:8081"}, []string{o.metrics, o.probes})
	assert.Equal(t, webhook.Options{Host: "::1", Port: 8443}, o.webhook.server)
	for _, address := range []string{"9443", "localhost", ":0", ":70000"} {
		_, err := parse("--webhook-bind-address", address)
		assert.ErrorContains(t, err, "a host and a port", address)
	}
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func fetch(t require.TestingT, address, path string) string {
	response, err := http.Get(fmt.Sprint("http://", address, path))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

// The manager runs with nothing but what it prints for itself.
func TestManagerOnARealServer(t *testing.T) {
	const planners = "collaset,lifecycle"
	cp := controlplane.Start(t, controlplane.Options{})
	for _, obj := range append(printed(t, "crds", planners), printed(t, "rbac", planners)...) {
		require.NoError(t, cp.Client.Create(t.Context(), obj))
	}
	set := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {namespace: default, name: web},
spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}}`), set))
	controlplane.Eventually(t, func(t *assert.CollectT) { assert.NoError(t, cp.Client.Create(context.Background(), set)) })

	kubeconfig, err := clientcmd.LoadFromFile(cp.Kubeconfig)
	require.NoError(t, err)
	for _, user := range kubeconfig.AuthInfos {
		user.Impersonate = "system:serviceaccount:default:" + appName
	}
	require.NoError(t, clientcmd.WriteToFile(*kubeconfig, cp.Kubeconfig))
	require.NoError(t, flag.Set("kubeconfig", cp.Kubeconfig))

	o := options{planners: planners, namespace: "default", leaderElect: true, metrics: freeAddress(t), probes: freeAddress(t)}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- run(ctx, o, io.Discard) }()
	defer func() {
		stop()
		assert.NoError(t, <-stopped)
	}()

	controlplane.Eventually(t, func(t *assert.CollectT) {
		var pods corev1.PodList
		require.NoError(t, cp.Client.List(ctx, &pods))
		assert.Len(t, pods.Items, 2)
		require.NoError(t, cp.Client.Get(ctx, client.ObjectKey{Namespace: "default", Name: appName}, &coordinationv1.Lease{}))
		assert.Equal(t, "ok", fetch(t, o.probes, "/readyz"))
		assert.Contains(t, fetch(t, o.metrics, "/metrics"), `kubeplan_steps_total{outcome="Done",planner="collaset",reason="ScaleOut",verb="create"} 2`)
	})
}
