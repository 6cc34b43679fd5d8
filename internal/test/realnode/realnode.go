// Package realnode gives a test's control plane nodes with a real kubelet and containerd.
// Each is a QEMU guest under software emulation, so it needs no privilege and changes
// nothing on the host. It can reach its API server and nothing else.
package realnode

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

const (
	// Patience is how long a test waits for a guest. An emulator on a busy machine is
	// slow; a passing test does not use it up.
	Patience = 10 * time.Minute

	qemu = "qemu-system-x86_64"
	// apiAddress is where a guest finds the API server.
	apiAddress = "10.0.2.4:443"
	// The emulator keeps code that it has translated only while addresses stay the same
	// (norandmaps), and is slow at timers and at any clock but the TSC.
	kernelArgs = "console=ttyS0 quiet panic=-1 norandmaps tsc=reliable highres=off mitigations=off init_on_alloc=0 apparmor=0 audit=0 nosoftlockup"
)

// Require skips the test unless make test-node runs it. If a program is missing it
// skips the test too, or fails it under CI=true.
func Require(t *testing.T) {
	t.Helper()
	if testing.Short() || os.Getenv("NODE_ASSETS") == "" {
		t.Skip("skipped: only make test-node starts real nodes")
	}
	for _, needed := range []struct{ program, remedy string }{
		{qemu, "install Debian's qemu-system-x86"},
		{asset("usr/bin/containerd"), "make test-node unpacks it from Debian's packages, with apt-get"},
		{kubelet(), "make test-node installs it with micromamba, if KUBEBUILDER_ASSETS is not set"},
	} {
		if _, err := exec.LookPath(needed.program); err != nil {
			if os.Getenv("CI") == "true" {
				t.Fatalf("%s is missing; %s", needed.program, needed.remedy)
			}
			t.Skipf("skipped: %s is missing; %s", needed.program, needed.remedy)
		}
	}
}

func asset(path string) string { return filepath.Join(os.Getenv("NODE_ASSETS"), path) }

func kubelet() string { return filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubelet") }

// Start boots a node for each name, and returns once all take pods. They end with
// the test, which must have called [Require].
func Start(t *testing.T, cp *controlplane.ControlPlane, names ...string) *Reports {
	t.Helper()
	server, err := url.Parse(cp.Config.Host)
	require.NoError(t, err)
	initramfs, reports := buildInitramfs(t, cp.Config), &Reports{}
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	for _, name := range names {
		boot(t, name, initramfs, server, reports, cancel)
	}
	for _, name := range names {
		awaitReady(ctx, t, cp.Client, name)
	}
	return reports
}

// boot starts one guest, and calls ended when it has stopped.
func boot(t *testing.T, name, initramfs string, server *url.URL, reports *Reports, ended func()) {
	console := filepath.Join(t.TempDir(), "console")
	guest := exec.CommandContext(t.Context(), qemu,
		"-nodefaults", "-no-reboot", "-display", "none", "-accel", "tcg", "-cpu", "Westmere", "-m", "1536",
		// While the guest works, its clock counts instructions. So a busy host slows that clock
		// too, and does not trip containerd's fixed timeouts, after which a pod can hang.
		"-icount", "shift=1",
		"-kernel", only(t, asset("boot/vmlinuz-*")), "-initrd", initramfs, "-append", kernelArgs+" NODE="+name,
		"-serial", "file:"+console, "-serial", "file:/dev/stdout",
		"-device", "virtio-net-pci,netdev=net,romfile=",
		"-netdev", fmt.Sprintf("user,id=net,restrict=on,guestfwd=tcp:%s-cmd:%q nc %s %s", apiAddress, asset("bin/busybox"), server.Hostname(), server.Port()))
	guest.Stderr = t.Output()
	output, err := guest.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, guest.Start())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		assert.NoError(t, reports.read(name, output))
		_ = guest.Wait() // It is killed, or its console says why it stopped.
		ended()
	}()
	t.Cleanup(func() {
		<-stopped
		if log, err := os.ReadFile(console); t.Failed() && assert.NoError(t, err) {
			t.Logf("the console of %s ends:\n%s", name, log[max(0, len(log)-4<<10):])
		}
	})
}

// awaitReady does what the node lifecycle controller does for a new node. That
// controller is not run, as it would give up on a guest that is merely slow.
func awaitReady(ctx context.Context, t *testing.T, c client.Client, name string) {
	node := &corev1.Node{}
	require.NoError(t, wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKey{Name: name}, node)
		return nodefit.Readiness(node) == corev1.ConditionTrue, client.IgnoreNotFound(err)
	}), "node %s is not Ready, or a guest has stopped", name)
	require.NoError(t, c.Patch(ctx, node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"taints":null}}`))))
}

// only returns the one file that matches the pattern.
func only(t *testing.T, pattern string) string {
	matches, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.Len(t, matches, 1, pattern)
	return matches[0]
}
