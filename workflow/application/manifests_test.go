package application_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func job(image, fields string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: shop}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: %s}]}}, %s}}", image, fields)
}

func barePod(restartPolicy string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: migrate, namespace: shop}, spec: {restartPolicy: " + restartPolicy + ", containers: [{name: m, image: a}]}}"
}

// taskDefinition is healthy once its Job has succeeded.
var taskDefinition = definition("ComponentDefinition", "task",
	"workload: {type: autodetects.core.oam.dev}, status: {healthPolicy: 'isHealth: context.output.status.succeeded > 0'}", "parameter: {...}, output: parameter")

func task(manifest string) string {
	return "{name: migrate, type: task, properties: " + manifest + "},"
}

func TestJobsAndPodsRunOnce(t *testing.T) {
	a, broken := job("a", ""), job("broken", "")
	put := func(manifest string) string {
		return "{name: put, type: apply-object, properties: {value: " + manifest + "}}"
	}
	unseen := job("a", "ttlSecondsAfterFinished: 60, suspend: true")
	const gate = "{name: gate, type: suspend}"
	tests := map[string]struct {
		changes []string
		creates int
		phase   oam.ApplicationPhase
		says    string
	}{
		"a Job that is cleaned up":                  {changes(spec(plain("migrate", a)), remove(a)), 1, running, ""},
		"with a health policy":                      {changes(spec(task(a)), remove(a)), 1, running, ""},
		"with a time to live":                       {changes(spec(task(job("a", "ttlSecondsAfterFinished: 0"))), remove(a)), 1, running, ""},
		"from apply-object":                         {changes(spec("", steps(put(a))), remove(a)), 1, running, ""},
		"while its step waits for another":          {changes(spec(task(a)+server("web", "broken"), steps("{name: all, type: apply-application}")), remove(a)), 1, waiting, "component web"},
		"while the run is suspended":                {changes(spec("", steps(put(a), gate)), remove(a), resume), 1, running, ""},
		"in a rollout":                              {changes(spec(server("web", "a")+task(a), "rolloutPlan: {numBatches: 1}"), remove(a)), 1, running, ""},
		"nor in a later revision":                   {changes(spec(task(a)), remove(a), spec(task(a)+settings("c", ""))), 1, running, ""},
		"one that stays is not run again":           {changes(spec(task(a)), spec(task(a)+settings("c", ""))), 1, running, ""},
		"a changed Job is a new run":                {changes(spec(task(a)), spec(task(job("b", "")))), 2, running, ""},
		"also once it is gone":                      {changes(spec(task(a)), remove(a), spec(task(job("b", "")))), 2, running, ""},
		"a Job that comes back to the spec":         {changes(spec(task(a)), spec(""), spec(task(a))), 2, running, ""},
		"a failure is not taken for success":        {changes(spec(task(broken)), remove(a)), 1, waiting, "Job shop/migrate is gone and was not seen to succeed"},
		"a restart tries a failure again":           {changes(spec(task(broken)), remove(a), restart), 2, waiting, ""},
		"nor without a health policy":               {changes(spec(plain("migrate", job("broken", "ttlSecondsAfterFinished: 60"))), remove(a)), 1, oam.ApplicationUnhealthy, "is gone"},
		"a new revision tries a failure again":      {changes(spec(task(broken)), remove(a), spec(task(broken)+settings("c", ""))), 2, waiting, ""},
		"a TTL that passed unseen":                  {changes(spec(plain("migrate", unseen)), remove(a)), 1, oam.ApplicationUnhealthy, "to run it again, change its spec or remove status.workflow"},
		"is no reason for a new revision to run it": {changes(spec(task(unseen)), remove(a), spec(task(unseen)+settings("c", ""))), 1, waiting, "is gone"},
		"but a restart does":                        {changes(spec(task(unseen)), remove(a), spec(task(unseen)+settings("c", "")), restart), 2, waiting, ""},
		"a Pod that ends":                           {changes(spec(plain("migrate", barePod("Never"))), remove(barePod("Never"))), 1, running, "NotRepaired"},
		"a Pod that was to stay":                    {changes(spec(plain("migrate", barePod("Always"))), remove(barePod("Always"))), 1, oam.ApplicationUnhealthy, "Pod shop/migrate is gone"},
		"deletion":                                  {changes(spec(task(job("a", "ttlSecondsAfterFinished: 9, suspend: true"))), deleted), 1, gone, ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w, creates := newWorld(t, newPlanner()).then(taskDefinition), 0
			w.intercept = func(step plan.Step) error {
				if step.Verb == plan.Create && step.Ref.Name == "migrate" {
					creates++
				}
				return nil
			}
			w.then(tc.changes...)
			assert.Equal(t, tc.creates, creates)
			assert.Equal(t, tc.phase, w.phase(), w.said())
			assert.Contains(t, w.said(), tc.says)
			for _, obj := range w.Objects("") {
				assert.NotContains(t, obj.GetFinalizers(), apply.RunFinalizer)
			}
		})
	}
}

func TestAnOrdinaryJobIsNeverPatched(t *testing.T) {
	for _, fields := range []string{"", "ttlSecondsAfterFinished: 60"} {
		w, verbs := newWorld(t, newPlanner()).then(taskDefinition), []plan.Verb{}
		w.intercept = func(step plan.Step) error {
			if step.Ref.GVK == kube.JobKind.GVK {
				verbs = append(verbs, step.Verb)
			}
			return nil
		}
		w.then(spec(task(job("a", fields))), spec(task(job("b", fields))), deleted)
		assert.Equal(t, []plan.Verb{plan.Create, plan.Delete, plan.Create, plan.Delete}, verbs)
	}
}

func TestAJobRunsOnceAfterAnOutageAtAnyWrite(t *testing.T) {
	held := 0
	for allowed := range 12 {
		w, left, creates := newWorld(t, newPlanner()).then(taskDefinition), allowed, 0
		w.intercept = func(step plan.Step) error {
			if left == 0 {
				return errors.New("stopped")
			}
			left--
			if step.Verb == plan.Create && step.Ref.GVK == kube.JobKind.GVK {
				creates++
			}
			return nil
		}
		manifest := job("a", "ttlSecondsAfterFinished: 60")
		require.NoError(t, w.make(spec(task(manifest))))
		_, _ = w.Advance(t.Context(), 2*time.Minute) // It fails unless all of its writes were allowed.
		if creates > 0 {
			require.NoError(t, w.make(remove(manifest)))
		}
		left = 1000
		w.Restart()
		w.then(store("spec: {}"), spec(task(manifest)+settings("c", "")))
		require.LessOrEqual(t, creates, 1, "stopped after %d writes", allowed)
		if w.phase() == running {
			assert.Equal(t, 1, creates)
			continue
		}
		if strings.HasPrefix(w.said(), string(plan.ReasonRunUnconfirmed)) {
			held++
		}
		assert.Contains(t, w.said(), "remove status.workflow")
		assert.Equal(t, running, w.then(restart).phase(), "stopped after %d writes: %s", allowed, w.said())
	}
	assert.Positive(t, held)
}

func TestAJobThatIsRefusedForLongStillRuns(t *testing.T) {
	w := newWorld(t, newPlanner()).then(taskDefinition)
	w.intercept = func(step plan.Step) error {
		if step.Ref.GVK == kube.JobKind.GVK {
			return apierrors.NewForbidden(schema.GroupResource{Resource: "jobs"}, "migrate", errors.New("exceeded quota"))
		}
		return nil
	}
	require.NoError(t, w.make(spec(task(job("a", "ttlSecondsAfterFinished: 30")))))
	_, _ = w.Advance(t.Context(), 20*time.Second) // It reports the refusals.
	w.intercept = nil
	assert.Equal(t, running, w.then(store("spec: {}")).phase(), w.said())
}

func TestAZeroIsRepaired(t *testing.T) {
	budget := func(value string) string {
		return "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b, namespace: shop}, spec: {selector: {}, maxUnavailable: " + value + "}}"
	}
	w := newWorld(t, newPlanner()).then(spec(plain("b", budget("0"))), budget("null"))
	assert.Equal(t, "0", plantest.Get(w.Cluster, kube.PodDisruptionBudgetKind, "shop", "b").Spec.MaxUnavailable.String())
}

func TestAdmissionCausesNoLoop(t *testing.T) {
	w, writes := newWorld(t, newPlanner()), 0
	w.intercept = func(step plan.Step) error {
		if obj, ok := step.After.(*unstructured.Unstructured); ok && step.Ref.Name == "c" {
			writes++
			return errors.Join(
				unstructured.SetNestedField(obj.Object, "mirror/a", "data", "image"),
				unstructured.SetNestedField(obj.Object, fmt.Sprint(writes), "metadata", "annotations", "stamp"))
		}
		return nil
	}
	w.then(spec(settings("c", "image: a")))
	assert.Equal(t, running, w.phase())
	assert.LessOrEqual(t, writes, 5)
	assert.Regexp(t, `^Overruled: ConfigMap shop/c .*data\.image`, w.said())
}
