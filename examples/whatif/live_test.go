package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// viewer is a user with some rights, behind a proxy that notes each request and makes pages small.
type viewer struct {
	kubeconfig string
	mu         sync.Mutex
	requests   []string
}

func newViewer(t *testing.T, cp *controlplane.ControlPlane, name, namespace string, rules ...rbacv1.PolicyRule) *viewer {
	named, subjects := metav1.ObjectMeta{Name: name, Namespace: namespace}, []rbacv1.Subject{{Kind: "User", Name: name}}
	role := rbacv1.RoleRef{Kind: "ClusterRole", Name: name}
	require.NoError(t, cp.Client.Create(t.Context(), &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: rules}))
	var binding client.Object = &rbacv1.ClusterRoleBinding{ObjectMeta: named, Subjects: subjects, RoleRef: role}
	if namespace != "" {
		binding = &rbacv1.RoleBinding{ObjectMeta: named, Subjects: subjects, RoleRef: role}
	}
	require.NoError(t, cp.Client.Create(t.Context(), binding))
	user, err := cp.Env.AddUser(envtest.User{Name: name}, nil)
	require.NoError(t, err)
	transport, err := rest.TransportFor(user.Config())
	require.NoError(t, err)
	target, err := url.Parse(user.Config().Host)
	require.NoError(t, err)

	v := &viewer{kubeconfig: filepath.Join(t.TempDir(), "config")}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.URL.RawQuery = strings.Replace(r.Out.URL.RawQuery, "limit=500", "limit=2", 1)
		v.mu.Lock()
		defer v.mu.Unlock()
		v.requests = append(v.requests, r.In.Method+" "+r.In.URL.String())
	}})
	t.Cleanup(proxy.Close)
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{"test": {Server: proxy.URL}},
		Contexts: map[string]*clientcmdapi.Context{"test": {Cluster: "test"}},
	}, v.kubeconfig))
	return v
}

func (v *viewer) asked(part string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.ContainsFunc(v.requests, func(request string) bool { return strings.Contains(request, part) })
}

func TestOnALiveCluster(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{Groups: []string{kusion.GroupVersion.Group}, Schemes: []func(*runtime.Scheme) error{engines.AddToScheme}})
	create := func(objects ...client.Object) {
		for _, obj := range objects {
			obj.SetUID("")
			require.NoError(t, cp.Client.Create(t.Context(), obj))
		}
	}
	manifest := func(text string) *unstructured.Unstructured {
		tree := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(text), tree))
		record, err := tree.MarshalJSON()
		require.NoError(t, err)
		tree.SetAnnotations(map[string]string{corev1.LastAppliedConfigAnnotation: string(record)})
		return tree
	}
	web := edit(webSet, "priorityClassName: high", "nodeName: node-a\n      hostname: web")
	create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}, nt.Node("node-a"), nt.Node("node-b"), manifest(web),
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "key"}})
	running := cp.Run(t, driver.Options{}, collaset.Planner{}, podlifecycle.Planner{}, plantest.Kubelet{})
	controlplane.Eventually(t, func(c *assert.CollectT) {
		var set kusion.CollaSet
		require.NoError(c, cp.Client.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "web"}, &set))
		assert.EqualValues(c, 4, set.Status.UpdatedAvailableReplicas)
	})
	running.Stop()
	create(nt.Budget("web", 4, 0), manifest(edit(webSet, "namespace: shop", "namespace: default", "matchLabels: {app: web}", "matchLabels: {app: typo}")))

	reads := func(group string, resources ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: []string{"list"}}
	}
	all, tenant := newViewer(t, cp, "all", "", reads("*", "*")), newViewer(t, cp, "tenant", "shop", reads("*", "*"))
	few := newViewer(t, cp, "few", "", reads(kusion.GroupVersion.Group, "*"), reads("apps", "*"))
	change := folderOf(t, edit(web, "\n      hostname: web", ""))
	tests := map[string]struct {
		as             *viewer
		args           []string
		status         int
		stdout, stderr []string
	}{
		"why is it stuck": {
			as: all, stdout: []string{": no object changes, 1 held back.", "CollaSet default/web: spec.", "leaves it out (Invalid)", "4 of 4 in service"},
		},
		"in one namespace": {as: all, args: []string{"-n", "shop"}, stdout: []string{": no object changes.\n"}},
		"a change":         {as: all, args: []string{"--then-apply", change}, stdout: []string{"4 restarted", "4 at the start, 3 at the fewest"}},
		"its first plan": {
			as: all, args: []string{"--then-apply", change, "--once"}, stdout: []string{"create ControllerRevision shop/web-", "The first plan has"},
		},
		"a drain":          {as: all, args: []string{"--drain", "node-a", "--fail-on", "drain"}, status: exitFound, stdout: []string{"PodDisruptionBudget shop/web"}},
		"one with a surge": {as: all, args: []string{"--drain", "node-a", "--drain-surge"}, stdout: []string{"No: node-a"}},
		"a tenant is told of -n": {
			as: tenant, stderr: []string{"you may not read CollaSet objects across the cluster", "name it with -n"},
		},
		"and gets an answer with it": {
			as: tenant, args: []string{"-n", "shop", "--then-apply", change}, stdout: []string{"4 restarted"}, stderr: []string{"you may not read Node objects"},
		},
		"what cannot be read is not taken for absent": {
			as: few, args: []string{"-n", "shop"},
			stdout: []string{": no object changes", "CollaSet shop/web: it cannot be judged, as you may not read"}, stderr: []string{"you may not read Pod objects in namespace shop"},
		},
		"nor in a drain": {as: few, args: []string{"--drain", "node-a"}, status: exitInvalid, stderr: []string{"a drain cannot be judged", "you may not read Node objects"}},
		"a kind that it does not serve": {
			as: all, args: []string{"--then-apply", folderOf(t, objectOf("example.com/v1 Widget", "web"))},
			status: exitInvalid, stderr: []string{`kubectl apply would refuse it: the cluster has no kind "Widget"`},
		},
		"a mistyped context": {as: all, args: []string{"--context", "tset"}, status: exitInvalid, stderr: []string{`context "tset" does not exist`}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, status := invoke(t, "", append([]string{"--cluster", "--kubeconfig", tc.as.kubeconfig, "--context", "test"}, tc.args...)...)
			assert.Equal(t, tc.status, status, stderr)
			for _, want := range tc.stdout {
				assert.Contains(t, stdout, want)
			}
			for _, want := range tc.stderr {
				assert.Contains(t, stderr, want)
			}
			if len(tc.stderr) == 0 && tc.status == 0 {
				assert.Empty(t, stderr)
			}
		})
	}
	assert.True(t, all.asked("/pods?continue="))
	assert.True(t, all.asked("/networkpolicies"), "a surge depends on them")
	assert.False(t, all.asked("/secrets"), "no engine has asked for one")
	for _, request := range slices.Concat(all.requests, tenant.requests, few.requests) {
		assert.True(t, strings.HasPrefix(request, http.MethodGet+" "), request)
	}
}
