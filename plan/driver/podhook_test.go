package driver_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestPodHookMarksOnlyAStoredPod(t *testing.T) {
	tests := map[string]struct {
		uid, cpu   string
		wantWrites int
	}{
		"a stored pod":       {uid: "u", cpu: "1", wantWrites: 1},
		"a pod by name only": {cpu: "1"},
		"an absurd quantity": {uid: "u", cpu: "1e-999999999"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			writes := 0
			hook := driver.PodHook{
				GuardDelete: func(pod *corev1.Pod, _ time.Time) (*corev1.Pod, error) { return pod.DeepCopy(), errors.New("later") },
				Writer: plan.WriterFunc(func(context.Context, plan.Step) plan.Result {
					writes++
					return plan.Result{Outcome: plan.Done}
				}),
			}
			pod := fmt.Appendf(nil, `{"metadata":{"namespace":"shop","name":"web","uid":%q},"spec":{"overhead":{"cpu":%q}}}`, tc.uid, tc.cpu)
			got := hook.Handle(t.Context(), admission.Request{AdmissionRequest: admissionv1.AdmissionRequest{
				Kind: metav1.GroupVersionKind(kube.PodKind.GVK), Operation: admissionv1.Delete, OldObject: runtime.RawExtension{Raw: pod},
			}})
			assert.False(t, got.Allowed)
			assert.Equal(t, tc.wantWrites, writes)
		})
	}
}
