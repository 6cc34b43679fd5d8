package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan/driver"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheClusterRoleHasThePlannersRules(t *testing.T) {
	var role rbacv1.ClusterRole
	for document := range strings.SplitSeq(read(t, "operator.yaml"), "---\n") {
		if strings.Contains(document, "\nkind: ClusterRole\n") {
			require.NoError(t, yaml.UnmarshalStrict([]byte(document), &role))
		}
	}
	assert.Equal(t, driver.Rules(planner{}), role.Rules)
}

func TestTheTutorialQuotesTheCode(t *testing.T) {
	bare := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var sources string
	for _, file := range []string{"api/cluster.go", "cluster.yaml", "gateway.go", "hooks.go", "main.go", "planner.go", "planner_test.go"} {
		sources += bare(read(t, file))
	}
	quoted := 0
	for _, block := range strings.Split(read(t, "../../docs/tutorial.md"), "```") {
		if language, code, _ := strings.Cut(block, "\n"); language == "go" || language == "yaml" {
			quoted++
			found := strings.Contains(sources, bare(code))
			assert.True(t, found, "not in the code:\n%s", code)
		}
	}
	assert.Positive(t, quoted)
}
