package driver_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/types/crds"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// fullOfDefaults leaves out every field for which Kubernetes' types declare a default, and
// has what a generated schema would drop.
const fullOfDefaults = `{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: stored}, spec: {selector: {matchLabels: {app: a}}, template: {
	metadata: {labels: {app: a}, annotations: {empty: null}, generateName: a-, creationTimestamp: null, ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a}]},
	spec: {
		imagePullSecrets: [{}],
		volumes: [{name: a, azureDisk: {diskName: a, diskURI: a}}, {name: b, rbd: {image: a, monitors: [a]}},
			{name: c, ephemeral: {volumeClaimTemplate: {metadata: {generateName: c-}, spec: {}}}}],
		containers: [{name: app, image: v1, ports: [{containerPort: 80}], env: [{name: A}, {name: A}], livenessProbe: {grpc: {port: 80}},
			resources: {limits: {cpu: 0.5, memory: null}}}]}}}}`

func (c cluster) kubectlApply(manifest string, args ...string) (string, error) {
	cmd := exec.CommandContext(c.t.Context(), filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"),
		append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", c.t.TempDir(), "apply", "-f", "-"}, args...)...)
	cmd.Stdin = strings.NewReader("---\n" + manifest)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func testSchemas(c cluster) {
	stored := c.create("default", fullOfDefaults)
	specOf := func() string {
		var set kusion.CollaSet
		require.NoError(c.t, c.Client.Get(c.t.Context(), client.ObjectKeyFromObject(stored), &set))
		data, err := json.Marshal(set.Spec)
		require.NoError(c.t, err)
		return string(data)
	}
	before := specOf()

	var manifests []string
	definitions, err := crds.Load()
	require.NoError(c.t, err)
	for _, definition := range definitions {
		data, err := json.Marshal(definition)
		require.NoError(c.t, err)
		manifests = append(manifests, string(data))
	}
	out, err := c.kubectlApply(strings.Join(manifests, "\n---\n"))
	require.NoError(c.t, err, out)

	const typo = `name: a, image: a, imagePullPolicyy: Always`
	refused := []struct{ manifest, want string }{
		{set("a", "imagePullPolicyy: Always"), `unknown field "spec.template.spec.containers[0].imagePullPolicyy"`},
		{set("b", unquotedPort), "env[0].value in body must be of type string"},
		{set("c", absurdCPU), "requests.cpu in body should match"},
		{`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: d}, spec: {volumeClaimTemplates: [{spec: {storageClass: a}}]}}`, `unknown field "spec.volumeClaimTemplates[0].spec.storageClass"`},
		{`{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodDecoration, metadata: {name: a}, spec: {template: {containers: [{` + typo + `}]}}}`, `unknown field "spec.template.containers[0].imagePullPolicyy"`},
		{`{apiVersion: nodeops.k8s.preferred.jp/v1alpha1, kind: NodeOperation, metadata: {name: a}, spec: {nodeName: a, jobTemplate: {spec: {template: {spec: {containers: [{` + typo + `}]}}}}}}`,
			`unknown field "spec.jobTemplate.spec.template.spec.containers[0].imagePullPolicyy"`},
	}
	manifests = nil
	for _, tc := range refused {
		manifests = append(manifests, tc.manifest)
	}
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		out, _ := c.kubectlApply(strings.Join(manifests, "\n---\n"), "--dry-run=server")
		for _, tc := range refused {
			assert.Contains(t, out, tc.want)
		}
	})

	assert.JSONEq(c.t, before, specOf(), "the server prunes and defaults what it reads")
	c.patch(stored, `{metadata: {labels: {touched: "yes"}}}`)
	assert.JSONEq(c.t, before, specOf(), "and what it writes")
	out, err = c.kubectlApply(strings.Replace(fullOfDefaults, "name: stored", "name: anew", 1))
	require.NoError(c.t, err, out)
}
