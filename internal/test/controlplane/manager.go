package controlplane

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

const (
	// Patience is how long a test waits for anything. It is generous, for a busy
	// machine; a passing test does not use it up.
	Patience = 2 * time.Minute
	// quietPeriod is how long a manager must go without a write to be at rest.
	quietPeriod = 2 * time.Second
)

// Manager is a running controller-runtime manager whose writes are logged.
type Manager struct {
	manager.Manager
	// Stop stops the manager before the test ends.
	Stop func()

	mu     sync.Mutex
	writes []string
}

// Run starts a manager with the planners registered. It runs as a user that has
// only the rights of [driver.Rules], so a planner's Info is tested too.
func (cp *ControlPlane) Run(t testing.TB, options driver.Options, planners ...plan.Planner) *Manager {
	t.Helper()
	m := &Manager{}
	restConfig := cp.userWith(t, driver.Rules(planners...))
	restConfig.Wrap(func(next http.RoundTripper) http.RoundTripper { return writeLog{m, next} })
	var err error
	m.Manager, err = manager.New(restConfig, manager.Options{
		Scheme:     cp.Client.Scheme(),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: ptr.To(true)},
	})
	require.NoError(t, err)
	for _, planner := range planners {
		require.NoError(t, driver.Register(m, planner, options))
	}

	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- m.Start(ctx) }()
	m.Stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-stopped)
	})
	t.Cleanup(m.Stop)
	return m
}

func (cp *ControlPlane) userWith(t testing.TB, rules []rbacv1.PolicyRule) *rest.Config {
	t.Helper()
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{GenerateName: "kubeplan-"}, Rules: rules}
	require.NoError(t, cp.Client.Create(t.Context(), role))
	require.NoError(t, cp.Client.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: role.Name}},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
	}))
	restConfig := rest.CopyConfig(cp.Config)
	restConfig.Impersonate.UserName = role.Name
	return restConfig
}

// Writes returns the method and path of each write so far, but for Events.
func (m *Manager) Writes() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.writes)
}

// RequireRest waits until the manager has stopped writing, calls poke, which should
// wake its planners with a change that means nothing, and fails the test if the
// manager then writes.
func (m *Manager) RequireRest(t testing.TB, poke func()) {
	t.Helper()
	var before []string
	Eventually(t, func(t *assert.CollectT) {
		before = m.Writes()
		time.Sleep(quietPeriod)
		assert.Empty(t, m.Writes()[len(before):], "the manager keeps writing")
	})
	poke()
	time.Sleep(quietPeriod)
	require.Empty(t, m.Writes()[len(before):], "writes at rest")
}

// Eventually retries a check until it passes, and fails the test after [Patience].
func Eventually(t testing.TB, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, Patience, 100*time.Millisecond)
}

type writeLog struct {
	manager *Manager
	next    http.RoundTripper
}

func (l writeLog) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodGet && !strings.Contains(req.URL.Path, "/events") {
		l.manager.mu.Lock()
		l.manager.writes = append(l.manager.writes, req.Method+" "+req.URL.Path)
		l.manager.mu.Unlock()
	}
	return l.next.RoundTrip(req)
}
