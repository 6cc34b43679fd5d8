package plantest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestImmutableFields(t *testing.T) {
	const (
		selector = "selector: {matchLabels: {tier: a}}"
		pods     = `template: {spec: {containers: [{name: app, image: "app:1"}]}}`
		steered  = "template: {spec: {nodeSelector: {pool: a}}}"
	)
	tests := map[string]struct{ kind, spec, edit, refused string }{
		"a Deployment's selector":      {"apps/v1 Deployment", dbTemplate, selector, "spec.selector"},
		"a ReplicaSet's":               {"apps/v1 ReplicaSet", dbTemplate, selector, "spec.selector"},
		"a DaemonSet's":                {"apps/v1 DaemonSet", dbTemplate, selector, "spec.selector"},
		"labels that leave it":         {"apps/v1 Deployment", dbTemplate, "template: {metadata: {labels: {app: bd}}}", "spec.template.metadata.labels"},
		"claim templates":              {"apps/v1 StatefulSet", dataClaims, strings.Replace(dataClaims, "1Gi", "2Gi", 1), "spec.volumeClaimTemplates"},
		"the same size in other words": {"apps/v1 StatefulSet", dataClaims, strings.Replace(dataClaims, "1Gi", "1024Mi", 1), ""},
		"a StatefulSet's Service":      {"apps/v1 StatefulSet", dbTemplate, "serviceName: db", "spec.serviceName"},
		"its policy":                   {"apps/v1 StatefulSet", dbTemplate, "podManagementPolicy: Parallel", "spec.podManagementPolicy"},
		"a default spelled out":        {"apps/v1 StatefulSet", dbTemplate, "podManagementPolicy: OrderedReady", ""},
		"a Job's template":             {"batch/v1 Job", pods, steered, "spec.template"},
		"before it has started":        {"batch/v1 Job", pods + ", suspend: true", steered, ""},
		"its completions":              {"batch/v1 Job", pods, "completions: 2", "spec.completions"},
		"an Indexed one's":             {"batch/v1 Job", pods + ", completionMode: Indexed", "completions: 2, parallelism: 2", ""},
		"a Service's address":          {"v1 Service", "", "clusterIP: None", "spec.clusterIP"},
		"when it is left out":          {"v1 Service", "clusterIP: 10.0.0.7", "clusterIP: null", ""},
		"one for an ExternalName":      {"v1 Service", "type: ExternalName", "clusterIP: None", "spec.clusterIP"},
		"a claim's access":             {"v1 PersistentVolumeClaim", "", "accessModes: [ReadWriteMany]", "spec.accessModes"},
		"its class":                    {"v1 PersistentVolumeClaim", "storageClassName: a", "storageClassName: b", "spec.storageClassName"},
		"when it has none":             {"v1 PersistentVolumeClaim", "", "storageClassName: b", ""},
	}
	for name, tc := range tests {
		apiVersion, kind, _ := strings.Cut(tc.kind, " ")
		with := func(spec string) string {
			return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a}, spec: {%s}}", apiVersion, kind, spec)
		}
		for way, write := range map[string]func(*plantest.Cluster, *unstructured.Unstructured) error{
			"applied": func(c *plantest.Cluster, edit *unstructured.Unstructured) error { return c.Apply(edit) },
			"planned": func(c *plantest.Cluster, edit *unstructured.Unstructured) error {
				kind := plan.Unstructured(edit.GroupVersionKind())
				before := plantest.Get(c, kind, "default", "a")
				after := &unstructured.Unstructured{Object: tree.Merge(before.DeepCopy().Object, edit.Object).(map[string]any)}
				return c.Write(t.Context(), kind.Patch(before, after)).Err
			},
		} {
			t.Run(name+", "+way, func(t *testing.T) {
				cluster := loaded(t, plantest.Options{}, with(tc.spec))
				before := cluster.Objects("")
				err := write(cluster, manifest(t, with(tc.edit)))
				if tc.refused == "" {
					require.NoError(t, err)
					return
				}
				require.ErrorContains(t, err, tc.refused)
				assert.Equal(t, before, cluster.Objects(""))
			})
		}
	}
}

func TestServerDefaultsShowAPatchLoop(t *testing.T) {
	desired := corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "db:2"}}}
	tests := map[string]struct {
		serverDefaults bool
		step           func(live, desired *appsv1.StatefulSet) plan.Step
		want           error
	}{
		"a patch seems to rest without them": {false, kube.StatefulSetKind.Patch, nil},
		"and never does with them":           {true, kube.StatefulSetKind.Patch, plantest.ErrNoRest},
		"an apply does":                      {true, kube.StatefulSetKind.Apply, nil},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			planner := declared{
				info: plan.Info{Name: "db", For: []plan.KindInfo{kube.StatefulSetKind.KindInfo}, Writes: []plan.Access{kube.StatefulSetKind.Allow(plan.Patch)}},
				scripted: func(ctx context.Context, r plan.Reader, _ plan.Request) (p plan.Plan, err error) {
					live, _, err := kube.StatefulSetKind.Get(ctx, r, "default", "db")
					next := live.DeepCopy()
					next.Annotations, next.Spec.Template.Spec = nil, desired
					p.Add(tc.step(live, next))
					return p, err
				},
			}
			cluster := loaded(t, plantest.Options{Planners: []plan.Planner{planner}, ServerDefaults: tc.serverDefaults}, dbSpec(dbTemplate))
			_, err := cluster.Settle(t.Context())
			require.ErrorIs(t, err, tc.want)
			container := plantest.Get(cluster, kube.StatefulSetKind, "default", "db").Spec.Template.Spec.Containers[0]
			assert.Equal(t, "db:2", container.Image)
			assert.Equal(t, tc.serverDefaults, container.ImagePullPolicy == corev1.PullIfNotPresent)
		})
	}
}
