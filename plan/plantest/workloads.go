package plantest

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// workloadStatus reports Deployments, StatefulSets and DaemonSets as rolled out,
// without making pods. It works on trees so that a manifest stays as written.
type workloadStatus struct {
	failImage string
}

func (workloadStatus) Info() plan.Info {
	info := plan.Info{
		Name:  "workloads",
		For:   []plan.KindInfo{kube.DeploymentKind.KindInfo, kube.StatefulSetKind.KindInfo, kube.DaemonSetKind.KindInfo},
		Reads: []plan.KindInfo{kube.NodeKind.KindInfo},
	}
	for _, kind := range info.For {
		info.Writes = append(info.Writes, kind.Allow(plan.Status))
	}
	return info
}

func (w workloadStatus) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	kind := plan.Unstructured(req.Ref.GVK)
	obj, found, err := kind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || obj.GetDeletionTimestamp() != nil {
		return p, err
	}
	wanted, _, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas")
	if req.Ref.GVK == kube.DaemonSetKind.GVK {
		nodes, err := kube.NodeKind.List(ctx, r, plan.Query{})
		if err != nil {
			return p, err
		}
		wanted = int64(max(len(nodes), 1))
	}
	ready := wanted
	if w.fails(obj) {
		ready = 0
	}

	counts := map[string]int64{"replicas": wanted, "updatedReplicas": wanted, "readyReplicas": ready, "availableReplicas": ready}
	switch req.Ref.GVK {
	case kube.DeploymentKind.GVK:
		counts["unavailableReplicas"] = wanted - ready
	case kube.StatefulSetKind.GVK:
		counts["currentReplicas"] = wanted
	case kube.DaemonSetKind.GVK:
		counts = map[string]int64{
			"desiredNumberScheduled": wanted, "currentNumberScheduled": wanted, "updatedNumberScheduled": wanted,
			"numberReady": ready, "numberAvailable": ready, "numberUnavailable": wanted - ready,
		}
	}
	counts["observedGeneration"] = obj.GetGeneration()

	after := obj.DeepCopy()
	status, ok := after.Object["status"].(map[string]any)
	if !ok {
		status = map[string]any{}
		after.Object["status"] = status
	}
	for key, count := range counts {
		if count != 0 {
			status[key] = count
		} else if status[key] != int64(0) {
			delete(status, key)
		}
	}
	p.Add(kind.Status(obj, after).Because(reasonStandIn, "%d of %d replicas are ready", ready, wanted))
	return p, nil
}

// fails reports whether the workload's pods could never turn ready.
func (w workloadStatus) fails(obj *unstructured.Unstructured) bool {
	if w.failImage == "" {
		return false
	}
	tree, _, _ := unstructured.NestedMap(obj.Object, workload.PodSpecPath(obj.GroupVersionKind().GroupKind())...)
	var spec corev1.PodSpec
	return decode.Tree(tree, &spec) != nil || anyImageFails(&spec, w.failImage)
}
