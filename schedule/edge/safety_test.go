package edge_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func migration(image string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: '%s'}]}}}}", image)
}

func cleanUpJobs(t *testing.T, c *plantest.Cluster) {
	for _, job := range plantest.List(c, kube.JobKind, plan.Query{}) {
		require.NoError(t, c.Delete(job))
	}
}

func TestAJobRunsOnce(t *testing.T) {
	c := load(t, plantest.Options{}, application("", migration("m:1")))
	settle(t, c)
	cleanUpJobs(t, c)
	assert.Empty(t, writes(settle(t, c)))
	assert.Equal(t, []string{"0 migrate Available"}, states(c))
	assert.Empty(t, theApp(c).Finalizers)

	assert.Equal(t, []string{"create migrate"}, writes(settle(t, c, application("", migration("m:2")))))
	assert.Equal(t, []string{"delete migrate", "create migrate"}, writes(settle(t, c, application("", migration("m:3")))))
}

func TestAStopAtAnyWriteOfAJob(t *testing.T) {
	for _, ttl := range []time.Duration{0, time.Minute} {
		t.Run(fmt.Sprint("with a TTL of ", ttl), func(t *testing.T) { stopAtAnyWrite(t, ttl) })
	}
}

func stopAtAnyWrite(t *testing.T, ttl time.Duration) {
	manifest := strings.Replace(migration("m:1"), "spec: {", fmt.Sprintf("spec: {ttlSecondsAfterFinished: %v, ", ttl.Seconds()), 1)
	meanwhile := map[string]func(*plantest.Cluster){
		"nothing happens": func(*plantest.Cluster) {},
		"the Job is cleaned up": func(c *plantest.Cluster) {
			_, _ = c.Advance(t.Context(), ttl) // The planner is still stopped.
			cleanUpJobs(t, c)
		},
		"the application is deleted": func(c *plantest.Cluster) { require.NoError(t, c.Delete(theApp(c))) },
		"the manifest is taken out":  func(c *plantest.Cluster) { require.NoError(t, c.Apply(objects(t, application(""))...)) },
	}
	for name, happen := range meanwhile {
		for allowed := range 7 {
			left, created := allowed, 0
			c := load(t, plantest.Options{Intercept: func(planner string, step plan.Step) error {
				if planner != "edgeapplication" {
					return nil
				}
				if left == 0 {
					return errors.New("stopped")
				}
				left--
				if step.Verb == plan.Create {
					created++
				}
				return nil
			}}, application("", manifest))
			_, _ = c.Advance(t.Context(), 0) // It fails unless all of its writes were allowed.
			happen(c)

			left = 1000
			report, err := c.Settle(t.Context())
			require.NoError(t, err)
			held := slices.ContainsFunc(report.Waiting, func(wait plantest.Wait) bool { return wait.Reason == plan.ReasonRunUnconfirmed })
			betweenRecords := allowed >= 1 && allowed <= 3
			assert.Equal(t, ttl > 0 && name == "the Job is cleaned up" && betweenRecords, held, "%s after %d writes", name, allowed)
			assert.LessOrEqual(t, created, 1, "%s after %d writes", name, allowed)
			assert.True(t, created == 1 || held || strings.HasSuffix(name, "deleted") || strings.HasSuffix(name, "taken out"), "%s after %d writes", name, allowed)
			assert.False(t, slices.ContainsFunc(c.Objects(""), func(obj plan.Object) bool { return len(obj.GetFinalizers()) > 0 }), "%s after %d writes", name, allowed)
		}
	}
}

func TestASecretsRecordOfFormat1LosesItsValues(t *testing.T) {
	secret := func(password string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {token: dG9rZW4=}, stringData: {password: " + password + "}}"
	}
	c := load(t, alone(), application("", secret("hunter2")))
	settle(t, c)
	require.NoError(t, plantest.Edit(c, kube.SecretKind, "shop", "key", func(s *corev1.Secret) {
		s.StringData, s.Data = nil, map[string][]byte{"token": []byte("rotated"), "password": []byte("hunter2")}
		s.Annotations[kubeedge.LastAppliedTemplateAnnotation] = `{"apiVersion":"v1","data":{"token":"dG9rZW4="},"kind":"Secret","metadata":{"name":"key","namespace":"shop"},"stringData":{"password":"hunter2"}}`
	}))
	for _, password := range []string{"hunter2", "hunter3"} {
		report := settle(t, c, application("", secret(password)))
		assert.Equal(t, []string{"patch key"}, writes(report))
		live := plantest.Get(c, kube.SecretKind, "shop", "key")
		assert.Equal(t, map[string][]byte{"token": []byte("rotated"), "password": []byte(password)}, live.Data, "an outside edit stays")
		assert.NotRegexp(t, "hunter|aHVudGVy|dG9rZW4", fmt.Sprint(live.Annotations, theApp(c).Annotations, theApp(c).Status))
	}
}

func TestAnApplicationStaysInItsNamespace(t *testing.T) {
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1"
	tests := map[string]struct{ manifest, wait string }{
		"another namespace":               {"{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: kube-system}}", "Invalid app"},
		"a cluster-scoped kind":           {"{" + rbac + ", kind: ClusterRoleBinding, metadata: {name: x, namespace: shop}}", "ClusterScoped x"},
		"one in lower case":               {"{" + rbac + ", kind: clusterrolebinding, metadata: {name: x}}", "OutOfReach x"},
		"a binding to cluster-admin":      {"{" + rbac + ", kind: RoleBinding, metadata: {name: x}, roleRef: {kind: ClusterRole, name: cluster-admin}}", "OutOfReach x"},
		"a role that edits its Namespace": {"{" + rbac + ", kind: Role, metadata: {name: x}, rules: [{apiGroups: [''], resources: [namespaces], verbs: [patch]}]}", "OutOfReach x"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := load(t, alone(), "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}")
			app := objects(t, application("", tc.manifest))[0]
			require.NoError(t, c.Write(t.Context(), plan.Step{Verb: plan.Create, Ref: appRequest.Ref, After: app}).Err)
			report := settle(t, c)
			assert.Empty(t, writes(report))
			assert.Equal(t, []string{tc.wait}, waits(report))
		})
	}
}
