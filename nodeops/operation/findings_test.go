package operation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestAnOperationIsToldItsForecast(t *testing.T) {
	claim, volume := nt.Volume("data", nt.Reaching(corev1.LabelHostname, "a"))
	local := objects{claim, volume, nt.Pod("db", "a", nt.Mounting("data"))}
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "batch", UID: "batch"}}
	job.Spec.BackoffLimit, job.Spec.Template.Spec = ptr.To[int32](0), nt.Pod("batch", "").Spec
	var crowd objects
	for i := range 12 {
		crowd = append(crowd, nt.Pod(fmt.Sprint("web-", i), "a", nt.Requesting("5")))
	}
	tests := map[string]struct {
		objects     objects
		requireRoom bool
		phase       api.NodeOperationPhase
		warnings    int
		last        string
	}{
		"nothing to tell": {objects: objects{nt.Pod("web", "a")}, phase: api.NodeOperationPhaseCompleted},
		"a pod that will be Pending does not stop it": {
			objects: local, phase: api.NodeOperationPhaseCompleted, warnings: 1, last: "WaitsForNode: forecast for Pod shop/db: it can run only on node a",
		},
		"unless room is required": {objects: local, requireRoom: true, phase: api.NodeOperationPhasePending},
		"what is not judged never stops it": {
			objects: objects{nt.Pod("db", "a", nt.Mounting("absent"))}, requireRoom: true, phase: api.NodeOperationPhaseCompleted,
			warnings: 1, last: "NotJudged: forecast for Pod shop/db: not judged: a PersistentVolumeClaim",
		},
		"preemption counts as room": {
			objects:     objects{nt.Pod("web", "a", nt.Requesting("3")), nt.Pod("balloon", "b", nt.Requesting("3"), nt.Priority(-1))},
			requireRoom: true, phase: api.NodeOperationPhaseCompleted,
		},
		"a Job that has no retry left": {
			objects: objects{job, nt.Pod("batch", "a", func(pod *corev1.Pod) { pod.OwnerReferences = []metav1.OwnerReference{kube.JobKind.ControllerRef(job)} })},
			phase:   api.NodeOperationPhaseCompleted, warnings: 1, last: "NotRecreated: forecast for Pod shop/batch",
		},
		"many findings are counted": {objects: crowd, phase: api.NodeOperationPhaseCompleted, warnings: 11, last: "the forecast has 2 more findings"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			planner := operation.Planner{Drain: nodeops.DrainOptions{RequireRoom: tc.requireRoom}}
			cluster := load(t, plantest.Options{Planners: []plan.Planner{planner}}, append(objects{nt.Node("a"), nt.Node("b", nt.CPUs("4")), nt.Operation("op", "a")}, tc.objects...)...)
			var warnings []string
			for _, w := range settle(t, cluster).Warnings {
				if w.Ref.Name == "op" {
					warnings = append(warnings, fmt.Sprintf("%s: %s", w.Reason, w.Message))
				}
			}
			assert.Contains(t, state(cluster), "op "+string(tc.phase))
			assert.Len(t, warnings, tc.warnings)
			assert.Contains(t, strings.Join(warnings, "\n"), tc.last)
		})
	}
}
