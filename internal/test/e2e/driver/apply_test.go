package driver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

// applyInTurn applies each manifest as the object "db", and requires one write for each
// and then none. Another writer adds a label after the first. It returns what is stored.
func applyInTurn[T interface {
	plan.Object
	client.Object
}](t *testing.T, c client.Client, kind plan.Kind[T], manifests ...string) (live T) {
	t.Helper()
	connection := driver.Connect(c, driver.Options{})
	for i, manifest := range manifests {
		desired := kind.New().(T)
		require.NoError(t, yaml.UnmarshalStrict([]byte(manifest), desired))
		desired.SetNamespace("default")
		desired.SetName("db")
		for _, writes := range []int{1, 0} {
			var err error
			live, _, err = kind.Get(t.Context(), connection, "default", "db")
			require.NoError(t, err)
			var p plan.Plan
			p.Add(kind.Apply(live, desired))
			require.Len(t, p.Steps, writes, "%s, manifest %d", kind.GVK.Kind, i)
			require.Empty(t, p.Waiting)
			for _, result := range plan.Execute(t.Context(), connection, p) {
				require.NoError(t, result.Err)
			}
		}
		require.NoError(t, c.Patch(t.Context(), live, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"theirs":"1"}}}`))))
	}
	assert.Equal(t, map[string]string{"theirs": "1"}, live.GetLabels())
	return live
}

func TestApplyRestsWhateverTheServerDefaults(t *testing.T) {
	c := controlplane.Start(t, controlplane.Options{}).Client
	const (
		selector = `selector: {matchLabels: {app: db}}`
		plain    = `template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "example.com/db:2"}]}}`
		rich     = `template: {metadata: {labels: {app: db}, annotations: {a: b}}, spec: {
      serviceAccountName: db, tolerations: [{key: k, operator: Exists}], securityContext: {},
      volumes: [{name: config, configMap: {name: db}}, {name: scratch}, {name: info, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}],
      containers: [{name: db, image: "example.com/db:1", ports: [{containerPort: 5432}], resources: {limits: {cpu: "0.5", memory: 1024Mi}},
        env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}], readinessProbe: {httpGet: {port: 8080}}}]}}`
		claims = `volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`
	)
	set := applyInTurn[*appsv1.StatefulSet](t, c, kube.StatefulSetKind,
		`{metadata: {labels: {ours: "1"}}, spec: {`+selector+`, `+rich+`, `+claims+`}}`,
		`spec: {updateStrategy: {type: OnDelete}, `+selector+`, `+plain+`, `+claims+`}`)
	spec := set.Spec.Template.Spec
	assert.Empty(t, spec.Volumes)
	assert.Empty(t, spec.ServiceAccountName)
	assert.Nil(t, spec.Containers[0].ReadinessProbe)

	applyInTurn[*appsv1.Deployment](t, c, kube.DeploymentKind,
		`spec: {`+selector+`, `+plain+`}`, `spec: {strategy: {type: Recreate}, `+selector+`, `+rich+`}`, `spec: {`+selector+`, `+plain+`}`)
	service := applyInTurn[*corev1.Service](t, c, kube.ServiceKind,
		`spec: {ports: [{port: 5432}]}`, `spec: {type: NodePort, ports: [{name: db, port: 5432}, {name: metrics, port: 9090}]}`,
		`spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{name: db, port: 5433}]}`, `spec: {ports: [{port: 5432}]}`)
	assert.Equal(t, corev1.ServiceTypeClusterIP, service.Spec.Type)
	secret := applyInTurn[*corev1.Secret](t, c, kube.SecretKind, `stringData: {a: "1", b: "2"}`, `stringData: {a: "3"}`)
	assert.Equal(t, map[string][]byte{"a": []byte("3")}, secret.Data)
	applyInTurn[*policyv1.PodDisruptionBudget](t, c, kube.PodDisruptionBudgetKind, `spec: {minAvailable: 2, selector: {}}`, `spec: {maxUnavailable: 0, `+selector+`}`)
	const job = `template: {spec: {restartPolicy: Never, containers: [{name: db, image: "example.com/db:1"}]}}`
	applyInTurn[*batchv1.Job](t, c, kube.JobKind, `{metadata: {labels: {ours: "1"}}, spec: {`+job+`}}`, `spec: {backoffLimit: 0, `+job+`}`)
}
