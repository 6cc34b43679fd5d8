package plantest_test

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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

var errQuota = apierrors.NewForbidden(corev1.Resource("secrets"), "", errors.New("exceeded quota"))

func createSecret(name, note string) plan.Step {
	meta := metav1.ObjectMeta{Namespace: "default", Name: name, Annotations: map[string]string{"note": note}}
	return kube.SecretKind.Create(&corev1.Secret{ObjectMeta: meta})
}

func TestRejectedWritesBackOff(t *testing.T) {
	same := func(int) plan.Step { return createSecret("a", "") }
	doubling := []int{0, 5, 15, 35, 75, 155, 315, 615, 915}
	twice := []int{0, 0, 5, 5, 15, 15, 35, 35, 75, 75, 155, 155, 315, 315, 615, 615, 915, 915}
	tests := map[string]struct {
		step  func(plans int) plan.Step
		reply error
		want  []int // the second of each try
	}{
		"a refusal":           {same, errQuota, doubling},
		"a server's own wait": {same, apierrors.NewTooManyRequests("later", 100), []int{0, 100, 300, 600, 900}},
		"a webhook that is down": {
			same, apierrors.NewInternalError(errors.New("failed calling webhook")), []int{0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 811},
		},
		"new content each time": {func(n int) plan.Step { return createSecret("a", fmt.Sprint(n)) }, errQuota, twice},
		"a new name each time":  {func(n int) plan.Step { return createSecret(fmt.Sprint("a", n), "") }, errQuota, twice},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var cluster *plantest.Cluster
			var start time.Time
			var tries []int
			plans := 0
			cluster = scriptedCluster(t, plantest.Options{NoBuiltInStandIns: true, Intercept: func(string, plan.Step) error {
				tries = append(tries, int(cluster.Now().Sub(start).Seconds()))
				return tc.reply
			}}, func(_ context.Context, _ plan.Reader, req plan.Request) (plan.Plan, error) {
				plans++
				return plan.Plan{Steps: []plan.Step{tc.step(plans)}, WakeAt: req.Now.Add(time.Second)}, nil
			})
			start = cluster.Now()
			report, _ := cluster.Advance(t.Context(), 1000*time.Second) // A failed write is an error too.
			assert.Equal(t, tc.want, tries)
			require.Len(t, report.Waiting, 1)
			assert.Contains(t, report.Waiting[0].Message, tc.reply.Error())
		})
	}
}

func TestAMendedWriteGoesOutAtOnce(t *testing.T) {
	options := plantest.Options{NoBuiltInStandIns: true, Intercept: func(_ string, step plan.Step) error {
		if step.After.GetAnnotations()["note"] == "" {
			return errQuota
		}
		return nil
	}}
	cluster := scriptedCluster(t, options, func(ctx context.Context, r plan.Reader, _ plan.Request) (p plan.Plan, _ error) {
		secrets, err := kube.SecretKind.List(ctx, r, plan.Query{})
		if len(secrets) > 0 || err != nil {
			return p, err
		}
		services, err := kube.ServiceKind.List(ctx, r, plan.Query{})
		p.Add(createSecret("a", strings.Repeat("x", len(services))))
		return p, err
	})
	_, err := cluster.Advance(t.Context(), time.Hour)
	require.NoError(t, err)
	require.NoError(t, cluster.Load(manifest(t, `{apiVersion: v1, kind: Service, metadata: {name: s}}`)))
	report, err := cluster.Advance(t.Context(), 0)
	require.NoError(t, err)
	assert.Len(t, report.Steps, 1)
	assert.Empty(t, report.Waiting)
}

func TestOnlyAnEditEndsThePause(t *testing.T) {
	tests := map[string]func(own *corev1.ConfigMap, req plan.Request) []plan.Step{
		"a planner that rests once it is refused": func(_ *corev1.ConfigMap, req plan.Request) []plan.Step {
			if len(req.Previous) > 0 {
				return nil
			}
			return []plan.Step{createSecret("a", "")}
		},
		"a planner whose own writes raise the generation": func(own *corev1.ConfigMap, _ plan.Request) []plan.Step {
			after := own.DeepCopy()
			after.BinaryData = map[string][]byte{"seen": []byte(own.Labels["poke"])}
			return []plan.Step{createSecret("a", "").InLane("secret"), kube.ConfigMapKind.Patch(own, after).InLane("own")}
		},
	}
	for name, steps := range tests {
		t.Run(name, func(t *testing.T) {
			tries := 0
			cluster := scriptedCluster(t, plantest.Options{NoBuiltInStandIns: true, Intercept: func(_ string, step plan.Step) error {
				if step.Verb != plan.Create {
					return nil
				}
				tries++
				return errQuota
			}}, func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
				own, _, err := kube.ConfigMapKind.Get(ctx, r, "default", "a")
				return plan.Plan{Steps: steps(own, req)}, err
			})
			change := func(edit func(*corev1.ConfigMap)) {
				require.NoError(t, plantest.Edit(cluster, kube.ConfigMapKind, "default", "a", edit))
				_, err := cluster.Advance(t.Context(), 0)
				require.NoError(t, err)
			}
			for i := range 3 {
				change(func(own *corev1.ConfigMap) { own.Labels = map[string]string{"poke": fmt.Sprint(i)} })
			}
			assert.Equal(t, 1, tries)
			change(func(own *corev1.ConfigMap) { own.Data = map[string]string{"edited": "yes"} })
			assert.Equal(t, 2, tries)
		})
	}
}
