package operation

import (
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// A pod that was handed over in vain serves for a while before the next try, or a
// webhook that refuses evictions would switch its traffic on and off without rest.
const (
	firstPause   = 15 * time.Second
	maxDoublings = 6
)

// refusal is an entry of [refusedAnnotation].
type refusal struct {
	Count uint        `json:"count"`
	Until metav1.Time `json:"until"`
}

// recordRefusals notes on each operation the handed-over pods that the last plan
// could not remove, and returns until when each refused pod is left alone.
func (ps *pass) recordRefusals(draining []*operation) map[types.UID]time.Time {
	refused := map[string][]types.UID{}
	for _, result := range ps.previous {
		pod, isPod := result.Step.Before.(*corev1.Pod)
		if isPod && result.Outcome == plan.Refused && result.Step.Verb != plan.Patch && drainOp.InProgress(pod) {
			refused[pod.Spec.NodeName] = append(refused[pod.Spec.NodeName], pod.UID)
		}
	}
	paused := map[types.UID]time.Time{}
	for _, op := range draining {
		var refusals map[types.UID]refusal
		// A damaged record only costs an early try.
		if json.Unmarshal([]byte(op.Annotations[refusedAnnotation]), &refusals) != nil || refusals == nil {
			refusals = map[types.UID]refusal{}
		}
		for _, uid := range refused[op.Spec.NodeName] {
			count := refusals[uid].Count
			refusals[uid] = refusal{Count: count + 1, Until: metav1.NewTime(ps.now.Add(firstPause << min(count, maxDoublings)).Truncate(time.Second))}
		}
		for uid, entry := range refusals {
			paused[uid] = entry.Until.Time
		}
		if len(refused[op.Spec.NodeName]) > 0 {
			text, _ := json.Marshal(refusals) // Numbers and times always encode.
			after := op.DeepCopy()
			metav1.SetMetaDataAnnotation(&after.ObjectMeta, refusedAnnotation, string(text))
			ps.out.Add(api.NodeOperationKind.Patch(op.NodeOperation, after).Because(plan.ReasonStatusChanged, "it notes a refused removal").InLane(op.lane()))
		}
	}
	return paused
}
