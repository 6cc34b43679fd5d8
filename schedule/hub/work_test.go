package hub_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

func selects(apiVersion, kind string) string {
	return "resourceSelectors: [{apiVersion: " + apiVersion + ", kind: " + kind + "}], "
}

// Stored names must never change.
func TestNames(t *testing.T) {
	long := strings.Repeat("a", 250)
	tests := map[string]struct {
		template, policy, binding, work string
	}{
		"Karmada's own": {
			template: strings.Replace(deployment("nginx", 1, ""), "shop", "default", 1), policy: clusterPolicy("p", selectsDeployments+on("a")),
			binding: "nginx-deployment", work: "nginx-687f7fb96f",
		},
		"v0.2.0's": {template: deployment("web", 1, ""), policy: legacyPolicy(long, selectsWeb+on("a")), binding: "shop-deployment-web", work: "shop-deployment-web"},
		"a long name is cut": {
			template: deployment(long, 1, ""), policy: policy("p", selectsDeployments+on("a")), binding: long[:244] + "-34e94b8d", work: long[:244] + "-e8758d2a",
		},
		"a name that only a role may have": {
			template: object("rbac.authorization.k8s.io/v1", "Role", "'Team_A::view'", ""), policy: policy("p", selects("rbac.authorization.k8s.io/v1", "Role")+on("a")),
			binding: "team-a-view-role-9cee0240", work: "team-a-view-6b56b5b879-ab94f094",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, tc.template, tc.policy)
			assert.Equal(t, tc.binding, w.bindings())
			var works []string
			for _, obj := range w.Objects("") {
				for key, value := range obj.GetLabels() {
					assert.Empty(t, validation.IsValidLabelValue(value), key)
				}
				if obj.GetNamespace() == "karmada-es-a" {
					works = append(works, obj.GetName())
					assert.Empty(t, obj.GetOwnerReferences(), "an owner may not be in another namespace")
				}
			}
			assert.Equal(t, []string{tc.work}, works)
			w.requireRest()
		})
	}
}

func TestCleaning(t *testing.T) {
	const generated = "labels: {app: x, job-name: j, batch.kubernetes.io/controller-uid: u}"
	tests := map[string]struct{ apiVersion, kind, metadata, given, want string }{
		"every kind":         {"v1", "ConfigMap", ", finalizers: [a/b], managedFields: [{}], ownerReferences: [{uid: u}]", "data: {k: v}", "data: {k: v}"},
		"a Service":          {"v1", "Service", "", "spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1]}, status: {}", "spec: {}"},
		"a headless Service": {"v1", "Service", "", "spec: {clusterIP: None}", "spec: {clusterIP: None}"},
		"adjacent tokens":    {"v1", "ServiceAccount", "", "secrets: [{name: x-token-1}, {name: x-token-2}, {name: own}]", "secrets: [{name: own}]"},
		"a token":            {"v1", "Secret", "", "type: kubernetes.io/service-account-token, data: {token: dg==}", "type: kubernetes.io/service-account-token"},
		"a claim's node": {
			"v1", "PersistentVolumeClaim", ", annotations: {volume.kubernetes.io/selected-node: node}", "spec: {}", "spec: {}",
		},
		"an EdgeApplication's records": {
			"apps.kubeedge.io/v1alpha1", "EdgeApplication", ", annotations: {apps.kubeedge.io/last-contained-resources: '[]', kubeplan.io/runs: '{}'}", "spec: {}", "spec: {}",
		},
		"a Deployment's revision": {"apps/v1", "Deployment", ", annotations: {deployment.kubernetes.io/revision: '3'}", "spec: {replicas: 1}", "spec: {replicas: 1}"},
		"a Job": {
			"batch/v1", "Job", "", "spec: {ttlSecondsAfterFinished: 1, selector: {matchLabels: {controller-uid: u}}, template: {metadata: {" + generated + "}}}",
			"spec: {selector: {matchLabels: {}}, template: {metadata: {labels: {app: x}}}}",
		},
		"a Job with its own selector": {
			"batch/v1", "Job", "", "spec: {manualSelector: true, template: {metadata: {" + generated + "}}}",
			"spec: {manualSelector: true, template: {metadata: {" + generated + "}}}",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			// v0.2.0's manifests have no marks to get in the way.
			w := start(t, object(tc.apiVersion, tc.kind, "x"+tc.metadata, tc.given), legacyPolicy("p", selects(tc.apiVersion, tc.kind)+on("a")))
			got := w.manifests()["a/x"]
			require.NotNil(t, got)
			if len(got.GetAnnotations()) == 0 {
				got.SetAnnotations(nil)
			}
			assert.Equal(t, parse(t, object(tc.apiVersion, tc.kind, "x", tc.want))[0], got)
		})
	}
}

func TestMarksAndSwitches(t *testing.T) {
	w := start(t, configMap("conf, uid: u1, annotations: {work.karmada.io/conflict-resolution: overwrite}"),
		policy("p", selectsConf+on("a, b")+"preserveResourcesOnDeletion: true, suspension: {dispatchingOnClusters: {clusterNames: [b]}}"))
	works := plantest.List(w.Cluster, workapi.WorkKind, plan.Query{})
	require.Len(t, works, 2)
	shared := map[string]string{
		"resourcebinding.karmada.io/namespace": "shop", "resourcebinding.karmada.io/name": "conf-configmap", "work.karmada.io/conflict-resolution": "overwrite",
	}
	assert.Equal(t, shared, works[0].Annotations)
	assert.Equal(t, []string{workapi.ExecutionFinalizer}, works[0].Finalizers)
	assert.Equal(t, []*bool{nil, ptr.To(true)}, []*bool{works[0].Spec.SuspendDispatching, works[1].Spec.SuspendDispatching})
	assert.Equal(t, ptr.To(true), works[0].Spec.PreserveResourcesOnDeletion)

	manifest := w.manifests()["a/conf"]
	maps.Copy(shared, map[string]string{
		"work.karmada.io/name": works[0].Name, "work.karmada.io/namespace": "karmada-es-a",
		"resourcetemplate.karmada.io/uid": "u1", "resourcetemplate.karmada.io/generation": "1",
	})
	assert.Equal(t, shared, manifest.GetAnnotations())
	assert.Equal(t, map[string]string{"karmada.io/managed": "true", "resourcebinding.karmada.io/permanent-id": "u1"}, manifest.GetLabels())

	w.apply(policy("p", "suspension: null"))
	assert.Nil(t, plantest.Get(w.Cluster, workapi.WorkKind, "karmada-es-b", works[1].Name).Spec.SuspendDispatching)
}

func TestAJobsCompletionsGoByClusterName(t *testing.T) {
	w := start(t, object("batch/v1", "Job", "j", "spec: {parallelism: 4, completions: 12}"),
		policy("p", selects("batch/v1", "Job")+"schedulerName: mine, placement: {replicaScheduling: {}}"))
	w.apply(resourceBinding("j-job", "clusters: [{name: b, replicas: 3}, {name: a, replicas: 1}]"))
	assert.Equal(t, map[string]any{"parallelism": int64(1), "completions": int64(3)}, w.manifests()["a/j"].Object["spec"])
	assert.Equal(t, map[string]any{"parallelism": int64(3), "completions": int64(9)}, w.manifests()["b/j"].Object["spec"])
}

func TestSidecarsCountInTheRequest(t *testing.T) {
	w := start(t, policy("p", selects("v1", "Pod")+on("a")), object("v1", "Pod", "x", `spec: {
		initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 1}}}], containers: [{name: app, resources: {limits: {cpu: 2}}}]}`))
	spec := w.binding("x-pod").Spec
	assert.EqualValues(t, 1, spec.Replicas)
	assert.Equal(t, "3", spec.ReplicaRequirements.ResourceRequest.Cpu().String())
}

func TestWhatHoldsAWork(t *testing.T) {
	web, sends := deployment("web", 2, ""), policy("p", selectsWeb+on("a, b"))
	inB := func(edit string) string {
		return overridePolicy("o", "targetCluster: {clusterNames: [b]}, overriders: {plaintext: [{operator: replace, "+edit+"}]}")
	}
	runScenarios(t, map[string]scenario{
		"an override has the last word":  {start: objects{web, sends, inB("path: /spec/replicas, value: 9")}, works: "a/web=2 b/web=9"},
		"its removal restores the share": {start: objects{web, sends, inB("path: /spec/replicas, value: 9")}, remove: objects{inB("")}, works: "a/web=2 b/web=2"},
		"a failing one makes no Work":    {start: objects{web, sends, inB("path: /nothing, value: 9")}, works: "a/web=2", waits: "web:OverrideFailed"},
		"a failing one freezes only its cluster": {
			start: objects{web, sends}, then: objects{inB("path: /nothing, value: 9"), deployment("web", 3, "")}, works: "a/web=3 b/web=2", waits: "web:OverrideFailed",
		},
		"an unknown cluster gets nothing un-overridden": {
			start: objects{web, inB("path: /spec/replicas, value: 9"), resourceBinding("mine", bindsWeb+"clusters: [{name: z}]")}, waits: "web:OverrideFailed",
		},
		"negative replicas are invalid": {start: objects{deployment("web", -1, ""), sends}, waits: "web:Invalid"},
	})
}

func TestAnOversizedWorkIsReported(t *testing.T) {
	w := start(t, object("v1", "ConfigMap", "conf", "data: {k: "+strings.Repeat("x", 1500<<10)+"}"), policy("p", selectsConf+on("a")))
	require.Len(t, w.report.Waiting, 1)
	assert.Equal(t, plan.ReasonTooLarge, w.report.Waiting[0].Reason)
	assert.Empty(t, w.works())
}

func TestAnOversizedStatusIsTrimmed(t *testing.T) {
	c := plantest.New(plantest.Options{Planners: planners(nil)})
	w := &world{Cluster: c, t: t}
	w.apply(cluster("a", ""), cluster("b", ""), configMap("conf"), policy("p", selectsConf))
	for _, work := range plantest.List(c, workapi.WorkKind, plan.Query{}) {
		require.NoError(t, plantest.Edit(c, workapi.WorkKind, work.Namespace, work.Name, func(work *workapi.Work) {
			work.Status.Conditions = []metav1.Condition{{Type: workapi.WorkApplied, Status: metav1.ConditionTrue}}
			work.Status.ManifestStatuses = []workapi.ManifestStatus{{
				Identifier: workapi.ResourceIdentifier{Kind: "ConfigMap"},
				Status:     &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"log":%q}`, strings.Repeat("x", 800<<10))},
			}}
		}))
	}
	w.settle()
	assert.Equal(t, "conf-configmap:TooLarge", w.waits())
	assert.Equal(t, []bindingapi.AggregatedStatusItem{
		{ClusterName: "a", Applied: true, Health: bindingapi.ResourceUnknown}, {ClusterName: "b", Applied: true, Health: bindingapi.ResourceUnknown},
	}, w.binding("conf-configmap").Status.AggregatedStatus)
}

func TestAFaultyInterpreterHoldsItsTemplate(t *testing.T) {
	demand := func(replicas int32, err error) func(*unstructured.Unstructured) (hub.Demand, error) {
		return func(*unstructured.Unstructured) (hub.Demand, error) { return hub.Demand{Replicas: replicas}, err }
	}
	refuse := func(*unstructured.Unstructured, int32) error { return errors.New("spec.size is fixed") }
	tests := map[string]hub.Interpreter{
		"needs SetReplicas":    {Demand: demand(1, nil)},
		"spec.size is missing": {Demand: demand(0, errors.New("spec.size is missing")), SetReplicas: refuse},
		"must be 0 or more":    {Demand: demand(-1, nil), SetReplicas: refuse},
		"spec.size is fixed":   {Demand: demand(1, nil), SetReplicas: refuse},
	}
	for message, interpreter := range tests {
		t.Run(message, func(t *testing.T) {
			options := plantest.Options{Planners: planners(hub.Interpreters{{Group: "db.example", Kind: "Cache"}: interpreter})}
			w := newWorld(t, options, object("db.example/v1", "Cache", "x", ""), policy("p", selects("db.example/v1", "Cache")))
			require.Equal(t, "x:Invalid", w.waits())
			assert.Contains(t, w.report.Waiting[0].Message, message)
			assert.Empty(t, w.works())
		})
	}
}

func TestStatusComesBack(t *testing.T) {
	w := start(t, deployment("web", 6, ""), policy("p", selectsWeb+dividedOn("a, b")))
	template := func() *appsv1.Deployment { return plantest.Get(w.Cluster, kube.DeploymentKind, "shop", "web") }
	fullyApplied := func() bool {
		return meta.IsStatusConditionTrue(w.binding("web-deployment").Status.Conditions, bindingapi.BindingFullyApplied)
	}
	assert.Equal(t, appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 6, UpdatedReplicas: 6, ReadyReplicas: 6, AvailableReplicas: 6}, template().Status)
	assert.True(t, fullyApplied())
	for _, item := range w.binding("web-deployment").Status.AggregatedStatus {
		assert.Equal(t, bindingapi.ResourceHealthy, item.Health)
	}

	w.apply(policy("p", "suspension: {dispatchingOnClusters: {clusterNames: [b]}}"))
	w.apply(deployment("web", 10, ""))
	assert.EqualValues(t, 1, template().Status.ObservedGeneration, "one member is behind")
	assert.False(t, fullyApplied())

	w.apply(policy("p", "suspension: null"))
	assert.Equal(t, appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 10, UpdatedReplicas: 10, ReadyReplicas: 10, AvailableReplicas: 10}, template().Status)
	assert.True(t, fullyApplied())
}

func TestStatusComesBackInV020(t *testing.T) {
	w := start(t, deployment("web", 2, ""), legacyPolicy("p", selectsWeb+on("a")))
	assert.Equal(t, []legacyapi.AggregatedStatusItem{{ClusterName: "a", ResourceStatus: legacyapi.ResourceStatus{
		Deployment: &legacyapi.DeploymentStatus{Replicas: 2, UpdatedReplicas: 2, ReadyReplicas: 2, AvailableReplicas: 2},
	}}}, plantest.Get(w.Cluster, legacyapi.PropagationBindingKind, "shop", "shop-deployment-web").Status.AggregatedStatus)
}

func TestARefusedWorkHoldsOnlyItselfAndRemovals(t *testing.T) {
	w := newWorld(t, plantest.Options{Intercept: func(_ string, step plan.Step) error {
		if step.Ref.Namespace == "karmada-es-b" {
			return apierrors.NewBadRequest("over quota")
		}
		return nil
	}}, deployment("web", 2, ""), policy("p", selectsWeb+on("a")))
	w.apply(policy("p", on("b, c")))
	assert.Equal(t, "a/web=2 c/web=2", w.works())
	condition := meta.FindStatusCondition(w.binding("web-deployment").Status.Conditions, bindingapi.BindingFullyApplied)
	assert.Equal(t, "not applied in b", condition.Message)
}

func TestOverridesOfAMovedObject(t *testing.T) {
	const move = "overriders: {plaintext: [{path: /metadata/namespace, operator: replace, value: prod}]}"
	marks := func(namespace string) string {
		rule := "overriders: {plaintext: [{path: /data/" + namespace + ", operator: add, value: x}]}"
		return strings.Replace(overridePolicy("mark", rule), "namespace: shop", "namespace: "+namespace, 1)
	}
	tests := map[string]struct {
		mover, want string
	}{
		"a cluster-wide policy moves it before the namespace pass": {strings.Replace(overridePolicy("move", move), "OverridePolicy", "ClusterOverridePolicy", 1), "prod"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, configMap("conf"), policy("p", selectsConf+on("a")), test.mover, marks("shop"))
			w.apply(marks("prod"))
			manifest := w.manifests()["a/conf"]
			assert.Equal(t, "prod", manifest.GetNamespace())
			assert.Equal(t, map[string]any{"k": "v", test.want: "x"}, manifest.Object["data"])
			w.requireRest()
		})
	}
}
