package schedule_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

const podSpec = `{restartPolicy: %s, hostNetwork: false, nodeSelector: {}, containers: [{name: app, image: "registry.example.com/app:1", args: [], tty: false}]}`

// send applies manifests to the cluster east until the test ends.
func (f *fleet) send(t *testing.T, name string, manifests ...string) {
	work := f.create(t, "{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {namespace: karmada-es-east, name: %s}, spec: {workload: {manifests: [%s]}}}",
		name, strings.Join(manifests, ", "))
	t.Cleanup(func() { remove(t, f.hub.Client, work) })
	controlplane.Eventually(t, func(t *assert.CollectT) {
		assert.True(t, meta.IsStatusConditionTrue(f.work(t, name).Status.Conditions, workv1alpha1.WorkApplied))
	})
}

func (f *fleet) work(t require.TestingT, name string) *workv1alpha1.Work {
	work := &workv1alpha1.Work{}
	require.NoError(t, f.hub.Client.Get(context.Background(), client.ObjectKey{Namespace: "karmada-es-east", Name: name}, work))
	return work
}

// remove deletes an object, and waits until it is gone.
func remove(t *testing.T, c client.Client, obj client.Object) {
	require.NoError(t, c.Delete(context.Background(), obj))
	controlplane.Eventually(t, func(t *assert.CollectT) {
		assert.True(t, apierrors.IsNotFound(c.Get(context.Background(), client.ObjectKeyFromObject(obj), obj)))
	})
}

// requireRest fails if the hub writes to east after a change of the Work that means nothing.
func (f *fleet) requireRest(t *testing.T, name string) {
	var before int64
	f.manager.RequireRest(t, func() {
		before = f.east.writes.Load()
		patch(t, f.hub.Client, f.work(t, name), "metadata: {labels: {poke: x}}")
	})
	require.Equal(t, before, f.east.writes.Load())
}

func (f *fleet) awaitEvent(t *testing.T, reason string, count int) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		var events corev1.EventList
		require.NoError(t, f.hub.Client.List(context.Background(), &events, client.MatchingFields{"reason": reason}))
		about := map[string]bool{}
		for _, event := range events.Items {
			about[event.InvolvedObject.Name] = true
		}
		assert.Len(t, about, count)
	})
}

func (f *fleet) testZeros(t *testing.T) {
	const head = "metadata: {namespace: shop, name: zero}"
	tests := []struct{ manifest, drift, path string }{
		{
			"{apiVersion: batch/v1, kind: CronJob, " + head + ", spec: {schedule: '0 1 * * *', jobTemplate: {spec: {backoffLimit: 0, template: {spec: " + fmt.Sprintf(podSpec, "Never") + "}}}}}",
			"spec: {jobTemplate: {spec: {backoffLimit: null}}}", "spec.jobTemplate.spec.backoffLimit",
		},
		{"{apiVersion: policy/v1, kind: PodDisruptionBudget, " + head + ", spec: {maxUnavailable: 0, selector: {}}}", "spec: {maxUnavailable: null}", "spec.maxUnavailable"},
		{
			"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, " + head + ", spec: {podSelector: {}, egress: [], ingress: [{from: [{namespaceSelector: {}, podSelector: {}}]}]}}",
			"spec: {ingress: [{from: [{podSelector: {}}]}]}", "spec.ingress",
		},
	}
	before := f.east.writes.Load()
	f.send(t, "zeros", tests[0].manifest, tests[1].manifest, tests[2].manifest)
	for _, tc := range tests {
		live, path := object(t, "%s", tc.manifest), strings.Split(tc.path, ".")
		want, _, _ := unstructured.NestedFieldCopy(live.Object, path...)
		patch(t, f.east.Client, live, "%s", tc.drift)
		controlplane.Eventually(t, func(t *assert.CollectT) {
			got, _, _ := unstructured.NestedFieldCopy(get(t, f.east.Client, "zero", live).Object, path...)
			assert.Equal(t, want, got, tc.path)
		})
		assert.Contains(t, live.GetAnnotations()["kubeplan.io/repairs"], `"tries":1`, "a zero that the server drops draws no repair")
	}
	f.requireRest(t, "zeros")
	t.Logf("three creates and three repairs took %d requests", f.east.writes.Load()-before)
}

func (f *fleet) testJob(t *testing.T) {
	f.send(t, "migrate", "{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: migrate}, spec: {ttlSecondsAfterFinished: 0, template: {spec: "+fmt.Sprintf(podSpec, "Never")+"}}}")
	completeJob(t, f.east.Client, get(t, f.east.Client, "migrate", &batchv1.Job{}))
	controlplane.Eventually(t, func(t *assert.CollectT) { assertGone(t, f.east.Client, "migrate", &batchv1.Job{}) })
	f.requireRest(t, "migrate")
	assertGone(t, f.east.Client, "migrate", &batchv1.Job{})
	assert.True(t, meta.IsStatusConditionTrue(f.work(t, "migrate").Status.Conditions, workv1alpha1.WorkAvailable))
}

func (f *fleet) testAdmission(t *testing.T) {
	var admitted atomic.Int64
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&review))
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true, PatchType: ptr.To(admissionv1.PatchTypeJSONPatch), Patch: fmt.Appendf(nil,
			`[{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"mirror.example.com/app:1"},{"op":"add","path":"/metadata/annotations/stamp","value":"%d"}]`, admitted.Add(1))}
		assert.NoError(t, json.NewEncoder(w).Encode(review))
	}))
	t.Cleanup(server.Close)
	authority, err := certutil.EncodeCertificates(server.Certificate())
	require.NoError(t, err)
	bundle, err := json.Marshal(authority)
	require.NoError(t, err)
	webhook := object(t, `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mirror}, webhooks: [{name: mirror.example.com,
  admissionReviewVersions: [v1], sideEffects: None, timeoutSeconds: 30, clientConfig: {url: %q, caBundle: %s}, objectSelector: {matchLabels: {app: mirrored}},
  rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]}]}`, server.URL, bundle)
	require.NoError(t, f.east.Client.Create(t.Context(), webhook))
	t.Cleanup(func() { remove(t, f.east.Client, webhook) })

	manifest := `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: mirrored, labels: {app: mirrored}, annotations: {a: b}},
  spec: {replicas: 0, selector: {matchLabels: {app: mirrored}}, template: {metadata: {labels: {app: mirrored}}, spec: ` + fmt.Sprintf(podSpec, "Always") + "}}}"
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, f.east.Client.Create(t.Context(), object(t, "%s", manifest), client.DryRunAll))
		assert.Positive(c, admitted.Load(), "the webhook is in force")
	})

	f.send(t, "mirrored", manifest)
	f.awaitEvent(t, "Overruled", 1)
	f.requireRest(t, "mirrored")
	live := get(t, f.east.Client, "mirrored", &appsv1.Deployment{})
	assert.Equal(t, "mirror.example.com/app:1", live.Spec.Template.Spec.Containers[0].Image)
	assert.EqualValues(t, 3, live.Generation, "a create and two repairs")

	for range 3 {
		patch(t, f.east.Client, live, "spec: {replicas: 1}")
		controlplane.Eventually(t, func(t *assert.CollectT) {
			assert.Zero(t, *get(t, f.east.Client, "mirrored", &appsv1.Deployment{}).Spec.Replicas)
		})
		f.manager.RequireRest(t, func() {})
	}
}

func (f *fleet) testClaim(t *testing.T) {
	const placement = "spec: {placement: {clusterAffinity: {clusterNames: [%s]}}}"
	template := f.create(t, "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
	policy := f.create(t, `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: shop, name: data},
  spec: {resourceSelectors: [{apiVersion: v1, kind: PersistentVolumeClaim}], placement: {clusterAffinity: {clusterNames: [east]}}}}`)
	claimIn := func(t require.TestingT, m *memberCluster) *corev1.PersistentVolumeClaim {
		return get(t, m.Client, "data", &corev1.PersistentVolumeClaim{})
	}
	controlplane.Eventually(t, func(t *assert.CollectT) { claimIn(t, f.east) })

	patch(t, f.hub.Client, policy, placement, "eats")
	f.awaitEvent(t, "NoClusterFit", 1)
	assert.Contains(t, claimIn(t, f.east).Labels, workv1alpha1.ManagedLabel)

	patch(t, f.hub.Client, policy, placement, "west")
	controlplane.Eventually(t, func(t *assert.CollectT) {
		claimIn(t, f.west)
		assert.NotContains(t, claimIn(t, f.east).Labels, workv1alpha1.ManagedLabel)
	})

	// No controller runs here that would take Kubernetes' own finalizer off a claim.
	const unprotect = "metadata: {finalizers: null}"
	patch(t, f.west.Client, claimIn(t, f.west), unprotect)
	patch(t, f.hub.Client, template, unprotect)
	remove(t, f.hub.Client, template)
	controlplane.Eventually(t, func(t *assert.CollectT) { assertGone(t, f.west.Client, "data", &corev1.PersistentVolumeClaim{}) })
	assert.Nil(t, claimIn(t, f.east).DeletionTimestamp)
}

// completeJob gives a Job the status of one that succeeded a minute ago, where no Job controller runs.
func completeJob(t testing.TB, c client.Client, job *batchv1.Job) {
	t.Helper()
	status := fmt.Appendf(nil, `{"status": {"succeeded": 1, "startTime": %[1]q, "completionTime": %[1]q, "conditions": [
		{"type": "SuccessCriteriaMet", "status": "True", "lastTransitionTime": %[1]q}, {"type": "Complete", "status": "True", "lastTransitionTime": %[1]q}]}}`,
		time.Now().Add(-time.Minute).UTC().Format(time.RFC3339))
	require.NoError(t, c.Status().Patch(t.Context(), job, client.RawPatch(types.MergePatchType, status)))
}
