// Package controlplane starts a real Kubernetes control plane on loopback, for tests.
package controlplane

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/crds"
)

// Options say what a control plane has beside etcd and the API server.
type Options struct {
	// Groups lists the API groups whose CRDs are installed.
	Groups []string
	// CRDs lists further definitions.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// Schemes add Go types to Kubernetes' own.
	Schemes []func(*runtime.Scheme) error
	// Controllers, if set, starts the controller manager with these, comma-separated.
	Controllers string
	// ControllerFlags are further flags of the controller manager.
	ControllerFlags []string
	Scheduler       bool
	// Webhooks lists the admission webhooks to install.
	Webhooks envtest.WebhookInstallOptions
}

// ControlPlane is a running control plane.
type ControlPlane struct {
	Env    *envtest.Environment
	Config *rest.Config
	// Client has no cache.
	Client client.WithWatch
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string
	// Stop stops the API server before the test ends.
	Stop func()
}

var silenceLogs = sync.OnceFunc(func() { log.SetLogger(logr.Discard()) })

// Start starts a control plane that ends with the test. If its programs are not in
// KUBEBUILDER_ASSETS it skips the test, or fails it under CI=true.
func Start(t testing.TB, options Options) *ControlPlane {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped: -short starts no control plane")
	}
	silenceLogs()
	Program(t, "kube-apiserver")
	Program(t, "etcd")

	scheme := runtime.NewScheme()
	for _, add := range append(options.Schemes, clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme) {
		require.NoError(t, add(scheme))
	}
	env := &envtest.Environment{
		Scheme:                   scheme,
		CRDs:                     append(Definitions(t, options.Groups...), options.CRDs...),
		WebhookInstallOptions:    options.Webhooks,
		UseExistingCluster:       new(bool),
		ControlPlaneStartTimeout: Patience,
		ControlPlaneStopTimeout:  Patience,
	}
	env.CRDInstallOptions.MaxTime = Patience
	// With certificates that outlast it, a test can stop the API server and start it again.
	env.ControlPlane.GetAPIServer().CertDir = t.TempDir()
	env.ControlPlane.GetAPIServer().Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("shutdown-watch-termination-grace-period", "1s")
	config, err := env.Start()
	require.NoError(t, err)
	cp := &ControlPlane{Env: env, Config: config, Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	cp.Stop = sync.OnceFunc(func() {
		if err := env.Stop(); err != nil {
			t.Logf("stop the control plane: %v", err)
		}
	})
	t.Cleanup(cp.Stop)

	cp.Client, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(cp.Kubeconfig, env.KubeConfig, 0o600))
	if options.Controllers != "" {
		cp.run(t, "kube-controller-manager", append(options.ControllerFlags, "--controllers="+options.Controllers)...)
	}
	if options.Scheduler {
		cp.run(t, "kube-scheduler")
	}
	return cp
}

// Definitions returns the CRDs of these API groups.
func Definitions(t testing.TB, groups ...string) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	if len(groups) == 0 {
		return nil
	}
	trees, err := crds.Load(groups...)
	require.NoError(t, err)
	definitions := make([]*apiextensionsv1.CustomResourceDefinition, len(trees))
	for i, tree := range trees {
		definitions[i] = &apiextensionsv1.CustomResourceDefinition{}
		require.NoError(t, plan.Convert(tree, definitions[i], tree.GroupVersionKind()))
	}
	return definitions
}

// Program returns the path of one of the control plane's programs, or ends the test as [Start] does.
func Program(t testing.TB, name string) string {
	t.Helper()
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	path := filepath.Join(assets, name)
	if _, err := os.Stat(path); assets == "" || err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is not in KUBEBUILDER_ASSETS; make test installs it", name)
		}
		t.Skipf("skipped: %s is not in KUBEBUILDER_ASSETS; make test installs it", name)
	}
	return path
}

// run starts a program beside the API server, until the test ends.
func (cp *ControlPlane) run(t testing.TB, name string, args ...string) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	args = append(args, "--kubeconfig="+cp.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400")
	cmd := exec.CommandContext(ctx, Program(t, name), args...)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // It was killed.
	})
}
