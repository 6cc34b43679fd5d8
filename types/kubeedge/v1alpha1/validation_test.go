package v1alpha1_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func fields(errs field.ErrorList) string {
	var paths []string
	for _, err := range errs {
		paths = append(paths, strings.NewReplacer("spec.workloadScope.", "", "spec.workloadTemplate.", "").Replace(err.Field))
	}
	return strings.Join(paths, " ")
}

func TestValidateNodeGroup(t *testing.T) {
	for want, group := range map[string]struct {
		name   string
		labels map[string]string
	}{
		"":                 {"north", map[string]string{"site": "north"}},
		"metadata.name":    {strings.Repeat("n", 64), nil},
		"spec.matchLabels": {"north", map[string]string{"site": "a b"}},
		"spec.matchLabels[apps.kubeedge.io/belonging-to]": {"north", map[string]string{kubeedge.BelongingToLabel: "south"}},
	} {
		g := kubeedge.NodeGroup{ObjectMeta: metav1.ObjectMeta{Name: group.name}, Spec: kubeedge.NodeGroupSpec{MatchLabels: group.labels}}
		assert.Equal(t, want, fields(g.Validate(nil)))
	}
}

func TestValidateEdgeApplication(t *testing.T) {
	deployment := func(metadata string) string {
		return "{apiVersion: apps/v1, kind: Deployment, metadata: {" + metadata + "}}"
	}
	edits := func(text string) string { return "targetNodeGroups: [{name: a, overriders: {" + text + "}}]" }
	const owner = "name: web, ownerReferences: [{apiVersion: apps.kubeedge.io/v1alpha1, kind: EdgeApplication, "
	var many string
	for i := range 3000 {
		many += fmt.Sprintf("{name: g%d}, ", i)
	}
	tests := map[string]struct{ manifests, scope, want string }{
		"valid":                        {deployment("name: web, namespace: shop"), edits("replicas: 0"), ""},
		"not an object":                {"[a]", "", "manifests[0]"},
		"null":                         {"null", "", "manifests[0].apiVersion manifests[0].kind manifests[0].metadata.name"},
		"another namespace":            {deployment("name: web, namespace: other"), "", "manifests[0].metadata.namespace"},
		"an owner with no flag":        {deployment(owner + "name: other}]"), "", ""},
		"itself as the controller":     {deployment(owner + "name: app, controller: true}]"), "", ""},
		"another controller":           {deployment(owner + "name: other, controller: true}]"), "", "manifests[0].metadata.ownerReferences[0]"},
		"copies with one name":         {deployment("name: a") + "," + deployment("name: a-b"), "targetNodeGroups: [{name: b-c}, {name: c}]", "manifests[1].metadata.name"},
		"one object in two versions":   {"{apiVersion: a/v1, kind: A, metadata: {name: a}}, {apiVersion: a/v2, kind: A, metadata: {name: a}}", "", "manifests[1].metadata.name"},
		"a long name":                  {deployment("name: " + strings.Repeat("a", 252)), edits(""), "manifests[0].metadata.name"},
		"a group unfit for a name":     {deployment("name: web"), "targetNodeGroups: [{name: A_1}]", "manifests[0].metadata.name"},
		"a name that is a path":        {"{apiVersion: v1, kind: ConfigMap, metadata: {name: ../a}}", "", "manifests[0].metadata.name"},
		"too many objects":             {deployment("name: a") + "," + deployment("name: b"), "targetNodeGroups: [" + many + "]", "manifests[1]"},
		"a group listed twice":         {deployment("name: web"), "targetNodeGroups: [{name: a}, {name: a}]", "targetNodeGroups[1].name"},
		"an empty selector":            {"", "targetNodeLabels: [{}]", "targetNodeLabels[0].labelSelector"},
		"selectors with the same hash": {"", "targetNodeLabels: [{labelSelector: {matchLabels: {a: bc}}}, {labelSelector: {matchLabels: {ab: c}}}]", "targetNodeLabels[1].labelSelector"},
		"too many replicas":            {"", edits("replicas: 2147483648"), "targetNodeGroups[0].overriders.replicas"},
		"a variable with no name":      {"", edits("envOverriders: [{containerName: a, operator: add, value: [{}]}]"), "targetNodeGroups[0].overriders.envOverriders[0].value[0].name"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var app kubeedge.EdgeApplication
			require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil,
				"metadata: {name: app, namespace: shop}\nspec: {workloadTemplate: {manifests: [%s]}, workloadScope: {%s}}", tc.manifests, tc.scope), &app))
			assert.Equal(t, tc.want, fields(app.Validate(nil)))
		})
	}
}

// The names are stored in clusters.
func TestCopyName(t *testing.T) {
	for want, selector := range map[string]metav1.LabelSelector{
		"web-ls-30f55de2": {MatchLabels: map[string]string{"site": "north"}},
		"web-ls-7028561f": {MatchLabels: map[string]string{"site": "north", "arch": "arm64"}},
		"web-ls-71b46c20": {
			MatchLabels:      map[string]string{"site": "north"},
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "gpu", Operator: "In", Values: []string{"b", "a"}}},
		},
	} {
		assert.Equal(t, want, (&kubeedge.TargetNodeLabel{LabelSelector: selector}).CopyName("web"))
	}
}
