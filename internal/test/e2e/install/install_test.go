// Package install_test uses the module as someone outside the checkout does.
package install_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module  = "github.com/kubeplan/kubeplan"
	version = "v0.0.1"
	root    = "../../../.."
)

// shell runs programs in one folder, with more in their environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) run(name string, args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), s.env...), &stderr
	out, err := cmd.Output()
	require.NoError(s.t, err, "%s %s: %s", name, args, &stderr)
	return strings.TrimSpace(string(out))
}

func write(t *testing.T, path string, data []byte) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data, 0o644))
}

// moduleFiles returns what a module zip holds: no hidden folder, and no other module.
func moduleFiles(t *testing.T) map[string][]byte {
	files, checkout := map[string][]byte{}, os.DirFS(root)
	require.NoError(t, fs.WalkDir(checkout, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." || entry.Name() == ".git" && !entry.IsDir() {
			return err
		}
		if !entry.IsDir() {
			files[path], err = fs.ReadFile(checkout, path)
		} else if nested, _ := fs.Glob(checkout, path+"/go.mod"); len(nested) > 0 || strings.HasPrefix(entry.Name(), ".") {
			err = fs.SkipDir
		}
		return err
	}))
	return files
}

// behindProxy publishes the module as a zip, and returns the proxy's folder.
func behindProxy(t *testing.T, files map[string][]byte) string {
	proxy := t.TempDir()
	versions := filepath.Join(proxy, module, "@v")
	write(t, filepath.Join(versions, "list"), []byte(version))
	write(t, filepath.Join(versions, version+".info"), []byte(`{"Version":"`+version+`"}`))
	write(t, filepath.Join(versions, version+".mod"), files["go.mod"])
	file, err := os.Create(filepath.Join(versions, version+".zip"))
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	for path, data := range files {
		w, err := archive.Create(module + "@" + version + "/" + path)
		require.NoError(t, err)
		_, err = w.Write(data)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())
	return proxy
}

// inRepository publishes the module as a tag, and returns the repository's folder.
func inRepository(t *testing.T, files map[string][]byte) string {
	repository := shell{t: t, dir: t.TempDir(), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	for path, data := range files {
		write(t, filepath.Join(repository.dir, path), data)
	}
	repository.run("git", "init")
	repository.run("git", "add", ".")
	repository.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test")
	repository.run("git", "tag", version)
	return repository.dir
}

func TestFromOutsideTheCheckout(t *testing.T) {
	if os.Getenv("CI") != "true" && os.Getenv("TEST_INSTALL") != "true" {
		t.Skip("skipped: it builds the module and its dependencies anew; make test runs it")
	}
	// Dependencies come from the local module cache, so the test needs no network.
	dependencies := "file://" + shell{t: t, dir: root}.run("go", "env", "GOMODCACHE") + "/cache/download"
	files := moduleFiles(t)
	ways := map[string][]string{
		"a module proxy": {"GOPROXY=file://" + behindProxy(t, files) + "," + dependencies, "GONOPROXY=none"},
		"a git URL": {
			"GOPROXY=" + dependencies, "GONOPROXY=" + module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://" + inRepository(t, files) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		},
	}
	for name, env := range ways {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			// -trimpath lets builds from different module caches share the build cache.
			user := shell{t, t.TempDir(), append(env, "GOMODCACHE="+t.TempDir(), "GOBIN="+bin, "GOSUMDB=off", "GOWORK=off", "GOFLAGS=-modcacherw -trimpath")}
			write(t, filepath.Join(user.dir, "main.go"), files["internal/test/e2e/install/operator/main.go"])
			user.run("go", "mod", "init", "example.com/operator")
			get := []string{"get"}
			for _, imported := range regexp.MustCompile(module+`[\w/]+`).FindAll(files["internal/test/e2e/install/operator/main.go"], -1) {
				get = append(get, string(imported)+"@"+version)
			}
			user.run("go", get...)
			assert.Equal(t, "2 pods <nil> <nil>", user.run("go", "run", "."))

			user.dir = t.TempDir()
			user.run("go", "install", module+"/examples/whatif@"+version)
			assert.Equal(t, strings.TrimSpace(string(files["examples/samples/rollout/output.txt"])),
				user.run(filepath.Join(bin, "whatif"), "--sample", "rollout", "--writes", "--now", "2026-01-01T00:00:00Z"))
		})
	}
}
