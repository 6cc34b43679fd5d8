package member_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

var jobs = kube.JobKind.In("east")

func job(image string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: migrate},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: %q}]}}}}`, image)
}

func expiringJob(ttl int) string {
	return strings.Replace(job("m:1"), "spec: {", fmt.Sprintf("spec: {ttlSecondsAfterFinished: %d, ", ttl), 1)
}

// cleanUpJob deletes the Job, if there is one.
func cleanUpJob(c *plantest.Cluster) error {
	if live := plantest.Get(c, jobs, "shop", "migrate"); live != nil {
		return c.Write(context.Background(), jobs.Delete(live)).Err
	}
	return nil
}

func TestAJobRunsOnce(t *testing.T) {
	h := newHub(t, plantest.Options{FailImage: "bad"}, newWork("w", job("bad:1")))
	h.settle()
	assert.Empty(t, plantest.Get(h.Cluster, jobs, "shop", "migrate").Finalizers)
	require.NoError(t, cleanUpJob(h.Cluster))
	assert.Empty(t, memberSteps(h.settle()))
	assert.Equal(t, "True Unhealthy", h.condition("w", "Degraded"), "a failure outlives the Job")

	h.setManifests("w", job("m:1"))
	assert.Equal(t, []string{"Created Job migrate"}, memberSteps(h.settle()))
	h.setManifests("w", job("m:2"))
	assert.Equal(t, []string{"Replaced Job migrate", "Created Job migrate"}, memberSteps(h.settle()))

	require.NoError(t, cleanUpJob(h.Cluster))
	assert.Empty(t, memberSteps(h.settle()))
	for kind, want := range map[string]string{"Applied": "True AppliedSuccessful", "Available": "True Present", "Degraded": "False Healthy"} {
		assert.Equal(t, want, h.condition("w", kind))
	}
	assert.Contains(t, string(h.work("w").Status.ManifestStatuses[0].Status.Raw), `"succeeded":1`)
}

// stoppedAfter returns a hub whose planner has stopped after some writes for a new Work, a
// function that starts it again, and the number of Jobs that it has created.
func stoppedAfter(t *testing.T, writes int, manifest string) (h hub, resume func(), created *int) {
	created = new(int)
	h = newHub(t, plantest.Options{Intercept: func(planner string, step plan.Step) error {
		if planner != "member" {
			return nil
		}
		if writes == 0 {
			return errors.New("stopped")
		}
		writes--
		if step.Verb == plan.Create && step.Ref.GVK == kube.JobKind.GVK {
			*created++
		}
		return nil
	}}, newWork("w", manifest))
	_, _ = h.Advance(t.Context(), 0) // It fails unless all of its writes were allowed.
	return h, func() { writes = 1000 }, created
}

func TestAJobRunsOnceAfterAStopAtAnyWrite(t *testing.T) {
	tests := map[string]struct {
		manifest string
		outage   time.Duration
		// expires says that Kubernetes removes the Job during the outage.
		expires bool
		// mayWait allows the Job to be held, for a person to decide.
		mayWait bool
	}{
		"it is cleaned up at once":     {manifest: expiringJob(0), expires: true},
		"it is never cleaned up":       {manifest: job("m:1"), outage: time.Hour},
		"the outage is within its TTL": {manifest: expiringJob(600), outage: time.Minute},
		"the outage is longer":         {manifest: expiringJob(600), outage: time.Hour, expires: true, mayWait: true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			waited := false
			for allowed := range 9 {
				h, resume, created := stoppedAfter(t, allowed, tc.manifest)
				_, _ = h.Advance(t.Context(), tc.outage)
				if tc.expires {
					require.NoError(t, cleanUpJob(h.Cluster))
				}
				resume()
				h.Restart()
				h.settle()
				require.NoError(t, cleanUpJob(h.Cluster))
				h.settle()
				assert.Nil(t, plantest.Get(h.Cluster, jobs, "shop", "migrate"))
				if h.condition("w", "Applied") != "False RunUnconfirmed" {
					assert.Equal(t, 1, *created, "stopped after %d writes", allowed)
					continue
				}
				waited = true
				assert.LessOrEqual(t, *created, 1, "stopped after %d writes", allowed)
				h.setManifests("w", strings.Replace(tc.manifest, "template: {", "template: {metadata: {annotations: {try: again}}, ", 1))
				assert.Contains(t, memberSteps(h.settle()), "Created Job migrate")
			}
			assert.Equal(t, tc.mayWait, waited)
		})
	}
}

func TestAJobThatIsRefusedForLongerThanItsTTLStillRuns(t *testing.T) {
	refusal := error(apierrors.NewForbidden(schema.GroupResource{Resource: "jobs"}, "migrate", errors.New("exceeded quota")))
	h := newHub(t, plantest.Options{Intercept: func(_ string, step plan.Step) error {
		if step.Ref.GVK == kube.JobKind.GVK {
			return refusal
		}
		return nil
	}}, newWork("w", expiringJob(60)))
	_, _ = h.Advance(t.Context(), time.Hour) // It reports the refusals.
	refusal = nil
	h.Restart()
	assert.Equal(t, []string{"Created Job migrate", "Upkeep Job migrate"}, memberSteps(h.settle()))
}

func TestAJobThatWentUnseenIsNotHealthy(t *testing.T) {
	h := newHub(t, plantest.Options{}, newWork("w", strings.Replace(expiringJob(60), "spec: {", "spec: {suspend: true, ", 1)))
	h.settle()
	require.NoError(t, cleanUpJob(h.Cluster))
	assert.Empty(t, memberSteps(h.settle()))
	assert.Equal(t, "True Unhealthy", h.condition("w", "Degraded"))
}

func TestAnEditThatIsUndoneUnderSuspensionIsNoNewRun(t *testing.T) {
	h := newHub(t, plantest.Options{}, newWork("w", job("m:1")))
	h.settle()
	h.edit("w", func(w *workv1alpha1.Work) { w.Spec.SuspendDispatching = ptr.To(true) })
	h.setManifests("w", job("m:2"))
	h.settle()
	require.NoError(t, cleanUpJob(h.Cluster))
	h.setManifests("w", job("m:1"))
	h.edit("w", func(w *workv1alpha1.Work) { w.Spec.SuspendDispatching = nil })
	assert.Empty(t, memberSteps(h.settle()))
}

func TestAMistypedKindDeletesAndRerunsNothing(t *testing.T) {
	const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: settings}}"
	// The member would begin to serve a kind at its first create, where a server refuses that.
	refuse := func(_ string, step plan.Step) error {
		if step.Ref.GVK.Group == "core" || step.Ref.GVK.Group == "bacth" {
			return errors.New("no such kind")
		}
		return nil
	}
	h := newHub(t, plantest.Options{Intercept: refuse}, newWork("w", settings, job("m:1")))
	h.settle()
	require.NoError(t, cleanUpJob(h.Cluster))
	h.settle()

	h.setManifests("w", strings.Replace(settings, "v1", "core/v1", 1), strings.Replace(job("m:1"), "batch", "bacth", 1))
	report, _ := h.Advance(t.Context(), 0) // It fails with the creates.
	assert.Contains(t, fmt.Sprint(report.Waiting), "ConfigMap shop/settings stays while the member serves no ConfigMap of core/v1")

	h.setManifests("w", settings, job("m:1"))
	assert.Empty(t, memberSteps(h.settle()))
}

func TestAJobOfFormat1IsRecordedAndNotTouched(t *testing.T) {
	const stored = `{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: migrate, annotations: {work.karmada.io/name: w, work.karmada.io/namespace: karmada-es-east,
  kubeplan.io/last-work-manifest: '{"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{"work.karmada.io/name":"w","work.karmada.io/namespace":"karmada-es-east"},"name":"migrate","namespace":"shop"},"spec":{"template":{"spec":{"containers":[{"image":"m:1","name":"m"}],"restartPolicy":"Never"}}}}'}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: "m:1"}]}}}}`
	h := newHub(t, plantest.Options{}, newWork("w", job("m:1")))
	require.NoError(t, h.LoadInto("east", tree(t, stored)))
	assert.Empty(t, memberSteps(h.settle()))
	require.NoError(t, cleanUpJob(h.Cluster))
	assert.Empty(t, memberSteps(h.settle()))
}

func TestASecretOfFormat1LosesKubectlsCopyOfItsValues(t *testing.T) {
	const (
		secret = `{apiVersion: v1, kind: Secret, data: {token: c2VjcmV0}, metadata: {namespace: shop, name: key,
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data":{"token":"c2VjcmV0"}}', %s}}}`
		marks = `work.karmada.io/name: w, work.karmada.io/namespace: karmada-es-east, kubeplan.io/last-work-manifest: '{"apiVersion":"v1","data":{"token":""},"kind":"Secret","metadata":{"annotations":{"kubectl.kubernetes.io/last-applied-configuration":"","work.karmada.io/name":"w","work.karmada.io/namespace":"karmada-es-east"},"name":"key","namespace":"shop"}}'`
	)
	h := newHub(t, plantest.Options{}, newWork("w", fmt.Sprintf(secret, "")))
	require.NoError(t, h.LoadInto("east", tree(t, fmt.Sprintf(secret, marks))))
	assert.Equal(t, []string{"Updated Secret key"}, memberSteps(h.settle()))
	live := plantest.Get(h.Cluster, kube.SecretKind.In("east"), "shop", "key")
	assert.Equal(t, "secret", string(live.Data["token"]))
	assert.NotContains(t, fmt.Sprint(live.Annotations), "c2VjcmV0")
}

// The record shows no change of a value, so each of these could pass for a repair in vain.
func TestValuesThatKeepChangingAreNoDrift(t *testing.T) {
	h := newHub(t, plantest.Options{}, newWork("w", configMap("conf", "v: start")))
	h.settle()
	for i := range 6 {
		h.setManifests("w", configMap("conf", fmt.Sprint("v: v", i)))
		assert.Equal(t, []string{"Updated ConfigMap conf"}, memberSteps(h.settle()))
	}
	assert.NotContains(t, plantest.Get(h.Cluster, configMaps, "shop", "conf").Annotations, "kubeplan.io/repairs")
}

func TestAClaimStaysUnlessItsTemplateWasDeleted(t *testing.T) {
	const claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
	for annotation, want := range map[string]plan.Reason{"": member.ReasonReleased, "true": member.ReasonDeleted} {
		w := newWork("w", claim)
		w.Annotations = map[string]string{workv1alpha1.TemplateDeletedAnnotation: annotation}
		h := newHub(t, plantest.Options{}, w)
		h.settle()
		require.NoError(t, h.Delete(w))
		report := h.settle()
		assert.Equal(t, []string{string(want) + " PersistentVolumeClaim data"}, memberSteps(report))
		assert.Equal(t, want == member.ReasonReleased, len(report.Warnings) == 1)
		assert.Nil(t, h.work("w"))
	}
}

func TestATenantsTemplateGetsNoClusterScope(t *testing.T) {
	w := newWork("w", "{apiVersion: v1, kind: Namespace, metadata: {namespace: shop, name: extra}}")
	w.Annotations = map[string]string{workv1alpha2.ResourceBindingNamespaceAnnotation: "shop"}
	h := newHub(t, plantest.Options{}, w)
	assert.Equal(t, []string{"w Invalid"}, waits(h.settle()))
	assert.Equal(t, (*corev1.Namespace)(nil), plantest.Get(h.Cluster, kube.NamespaceKind.In("east"), "", "extra"))
}
