package realnode

import (
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

//go:embed guest
var guestFiles embed.FS

// buildInitramfs returns the path of an archive of the guest's whole file system.
func buildInitramfs(t *testing.T, config *rest.Config) string {
	root := fileTree{t, t.TempDir()}
	fixed, err := fs.Sub(guestFiles, "guest")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(root.path, fixed))
	require.NoError(t, os.Chmod(filepath.Join(root.path, "init"), 0o755))

	root.copy("bin", asset("bin/busybox"))
	root.addPrograms(kubelet(), asset("usr/bin/containerd"), asset("usr/bin/containerd-shim-runc-v2"), asset("usr/bin/ctr"), asset("usr/bin/crun"),
		asset("usr/lib/cni/ptp"), asset("usr/lib/cni/host-local"), asset("usr/lib/cni/loopback"))
	modules := only(t, asset("lib/modules/*"))
	for _, pattern := range []string{"drivers/virtio/*", "drivers/net/virtio_net.ko", "drivers/net/net_failover.ko", "drivers/net/veth.ko", "net/core/failover.ko", "fs/overlayfs/*"} {
		matches, err := filepath.Glob(filepath.Join(modules, "kernel", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, matches, "the kernel has no module %s", pattern)
		root.copy(filepath.Join("lib/modules", filepath.Base(modules)), matches...)
	}
	for repository, archive := range imageArchives(t) {
		root.write(filepath.Join("images", repository), archive)
	}
	root.write("etc/kubeconfig", kubeconfig(t, config))
	return root.archive()
}

func kubeconfig(t *testing.T, config *rest.Config) []byte {
	const name = "test"
	data, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: "https://" + apiAddress, TLSServerName: "localhost", CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
	require.NoError(t, err)
	return data
}

// fileTree is a folder on the host that becomes the guest's root.
type fileTree struct {
	t    *testing.T
	path string
}

func (f fileTree) write(name string, data []byte) {
	path := filepath.Join(f.path, name)
	require.NoError(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(f.t, os.WriteFile(path, data, 0o755))
}

func (f fileTree) copy(folder string, sources ...string) {
	for _, source := range sources {
		data, err := os.ReadFile(source)
		require.NoError(f.t, err)
		f.write(filepath.Join(folder, filepath.Base(source)), data)
	}
}

// addPrograms copies programs, their loader and their shared libraries.
func (f fileTree) addPrograms(programs ...string) {
	f.copy("bin", programs...)
	f.copy("lib64", "/lib64/ld-linux-x86-64.so.2")
	ldd := exec.Command("ldd", programs...)
	ldd.Env = append(os.Environ(), "LD_LIBRARY_PATH="+asset("usr/lib/x86_64-linux-gnu"))
	listing, err := ldd.Output()
	require.NoError(f.t, err)
	require.NotContains(f.t, string(listing), "not found")
	for _, library := range regexp.MustCompile(`=> (.+) \(`).FindAllStringSubmatch(string(listing), -1) {
		f.copy("lib", library[1])
	}
}

func (f fileTree) archive() string {
	var names []string
	require.NoError(f.t, fs.WalkDir(os.DirFS(f.path), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name+"\n")
		return err
	}))
	path := filepath.Join(f.t.TempDir(), "initramfs")
	cpio := exec.Command(asset("bin/busybox"), "cpio", "-o", "-H", "newc", "-R", "0:0", "-F", path)
	cpio.Dir, cpio.Stdin = f.path, strings.NewReader(strings.Join(names, ""))
	output, err := cpio.CombinedOutput()
	require.NoError(f.t, err, "%s", output)
	return path
}
