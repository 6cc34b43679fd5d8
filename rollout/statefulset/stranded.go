package statefulset

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// readStranded finds the released pods whose volumes only cordoned nodes can mount.
func (v *view) readStranded(ctx context.Context, r, cached plan.Reader) error {
	v.stranded = map[int]bool{}
	for i := range v.replicas {
		pod := v.pods[v.first+i]
		if pod == nil || !evictable(pod) {
			continue
		}
		needs, err := volumeAffinities(ctx, r, pod)
		if err != nil {
			return err
		}
		if len(needs) == 0 {
			continue
		}
		open, err := kube.NodeKind.List(ctx, cached, plan.Query{Where: kube.NodeKind.Where(func(node *corev1.Node) bool {
			return node.Name != pod.Spec.NodeName && len(cordons(node)) == 0 && !slices.ContainsFunc(needs, func(need *nodeaffinity.LazyErrorNodeSelector) bool {
				matches, _ := need.Match(node) // A malformed term matches no node, as in the scheduler.
				return !matches
			})
		})})
		if err != nil {
			return err
		}
		v.stranded[v.first+i] = len(open) == 0
	}
	return nil
}

// volumeAffinities returns the nodes that each of the pod's volumes is tied to.
func volumeAffinities(ctx context.Context, r plan.Reader, pod *corev1.Pod) (needs []*nodeaffinity.LazyErrorNodeSelector, err error) {
	for _, mount := range pod.Spec.Volumes {
		if mount.PersistentVolumeClaim == nil {
			continue
		}
		claim, found, err := kube.PersistentVolumeClaimKind.Get(ctx, r, pod.Namespace, mount.PersistentVolumeClaim.ClaimName)
		if err != nil {
			return nil, err
		}
		if !found || claim.Spec.VolumeName == "" {
			continue
		}
		volume, found, err := kube.PersistentVolumeKind.Get(ctx, r, "", claim.Spec.VolumeName)
		if err != nil {
			return nil, err
		}
		if found && volume.Spec.NodeAffinity != nil && volume.Spec.NodeAffinity.Required != nil {
			needs = append(needs, nodeaffinity.NewLazyErrorNodeSelector(volume.Spec.NodeAffinity.Required))
		}
	}
	return needs, nil
}
