package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

var (
	latency      = flag.Duration("latency", 20*time.Millisecond, "what BenchmarkLatency adds to each request")
	latencyPods  = flag.Int("latency-pods", 1000, "how many pods BenchmarkLatency has")
	otherManager = flag.String("manager", "", "a built manager for BenchmarkLatency to run instead of this one")
)

// BenchmarkLatency creates pods, and then updates them a tenth at a time, through a proxy
// that delays each request. Kubernetes' ReplicaSet controller creates as many. Neither
// has a rate limit.
func BenchmarkLatency(b *testing.B) {
	b.Run("ReplicaSet", func(b *testing.B) {
		c := startCluster(b, controlplane.Options{})
		cmd := exec.CommandContext(b.Context(), controlplane.Program(b, "kube-controller-manager"), "--controllers=replicaset",
			"--kubeconfig="+c.delayedKubeconfig(), "--leader-elect=false", "--secure-port=0", "--kube-api-qps=-1")
		require.NoError(b, cmd.Start())
		b.Cleanup(func() { _ = cmd.Wait() }) // The end of the benchmark kills it.
		set := func(name string, replicas int) {
			c.apply(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %[1]s}, spec: {replicas: %d, selector: {matchLabels: {app: %[1]s}},
				template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: v0}]}}}}`, name, replicas)
		}
		c.timeCreates("started", 1, func() { set("started", 1) })
		b.ReportMetric(c.timeCreates("web", *latencyPods, func() { set("web", *latencyPods) }), "s-to-create")
		b.ReportMetric(0, "ns/op") // It would only tell how long the servers take to start.
	})
	b.Run("CollaSet", func(b *testing.B) {
		c := startCluster(b, controlplane.Options{})
		defer c.startProgram(cmp.Or(*otherManager, os.Args[0]), c.delayedKubeconfig(), "collaset,lifecycle,transition", "0")()
		c.applySet(0, "image: v0")
		require.EventuallyWithT(b, c.rolledOut, controlplane.Patience, 100*time.Millisecond)
		created := c.timeCreates("web", *latencyPods, func() { c.applySet(*latencyPods, "image: v0") })
		c.Run(b, driver.Options{}, plantest.Kubelet{})
		require.EventuallyWithT(b, c.rolledOut, 15*time.Minute, time.Second)
		for version := 1; b.Loop(); version++ {
			c.applySet(*latencyPods, "image: v"+strconv.Itoa(version))
			require.EventuallyWithT(b, c.rolledOut, 15*time.Minute, time.Second)
		}
		b.ReportMetric(created, "s-to-create")
	})
}

// delayedKubeconfig starts the proxy, and returns the path of a kubeconfig for it.
func (c realCluster) delayedKubeconfig() string {
	server, err := url.Parse(c.Config.Host)
	require.NoError(c.t, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // Watches end with errors.
	proxy.Transport, err = rest.TransportFor(c.Config)
	require.NoError(c.t, err)
	delayed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(*latency)
		proxy.ServeHTTP(w, r)
	}))
	c.t.Cleanup(delayed.Close)

	path := filepath.Join(c.t.TempDir(), "kubeconfig")
	require.NoError(c.t, os.WriteFile(path, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c,
  clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}`, delayed.URL), 0o600))
	return path
}

// timeCreates returns the seconds from start until an app has so many pods.
func (c realCluster) timeCreates(app string, count int, start func()) float64 {
	ctx, cancel := context.WithTimeout(c.t.Context(), 15*time.Minute)
	defer cancel()
	pods := &metav1.PartialObjectMetadataList{}
	pods.SetGroupVersionKind(kube.PodKind.GVK)
	seen := sets.New[types.UID]()
	began := time.Now()
	start()
	// The server ends a watch that falls behind. The next one begins with the pods that exist.
	for seen.Len() < count {
		events, err := c.Client.Watch(ctx, pods, client.MatchingLabels{"app": app}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		require.NoError(c.t, err, "%d pods are missing", count-seen.Len())
		for event := range events.ResultChan() {
			if event.Type == watch.Added && seen.Insert(event.Object.(metav1.Object).GetUID()).Len() == count {
				break
			}
		}
		events.Stop()
	}
	return time.Since(began).Seconds()
}
