package architecture_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Most of our keys are gone from a cluster at rest, so no stored sample would show
// that one was respelt.
func TestStoredKeysAreTheDocumentedOnes(t *testing.T) {
	const key = `(kubeplan\.io/[a-z-]+|[a-z-]+\.kubeplan\.io)`
	keysIn := func(pattern *regexp.Regexp, file string) (keys []string) {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range pattern.FindAllStringSubmatch(string(text), -1) {
			keys = append(keys, match[1])
		}
		return keys
	}
	inSource, literal := sets.New[string](), regexp.MustCompile(`"`+key)
	for path, p := range packages(t) {
		for _, name := range p.GoFiles {
			if isEngine(path) || path == "plan" || path == "internal/kube/threeway" || path == "internal/planner/apply" || path == "internal/bridge/decorate" || top(path) == "types" && strings.Contains(path, "karmada") {
				inSource.Insert(keysIn(literal, filepath.Join(p.Dir, name))...)
			}
		}
	}
	require.NotEmpty(t, inSource)
	documented := sets.New(keysIn(regexp.MustCompile("`"+key), "../../../docs/stored.md")...)
	assert.Equal(t, sets.List(documented), sets.List(inSource))
}
