package main

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// rollOut gives the ReplicaSets of each edited Deployment its template, and their pods
// the scheduling rules that have changed. The pods stay where they are.
func rollOut(s nodeops.Snapshot) error {
	edited := map[types.UID]*corev1.PodSpec{}
	for _, owner := range s.Owners {
		if owner.GetObjectKind().GroupVersionKind() == kube.DeploymentKind.GVK && editedReplicas(owner) > 0 {
			deployment, err := kube.DeploymentKind.From(owner)
			if err != nil {
				return err
			}
			edited[deployment.UID] = &deployment.Spec.Template.Spec
		}
	}
	type change struct{ from, to *corev1.PodSpec }
	changes := map[types.UID]change{}
	for i, owner := range s.Owners {
		if parent := metav1.GetControllerOfNoCopy(owner); parent != nil && edited[parent.UID] != nil {
			set, err := kube.ReplicaSetKind.From(owner)
			if err != nil {
				return err
			}
			next := *set
			next.Spec.Template.Spec = *edited[parent.UID]
			changes[set.UID], s.Owners[i] = change{&set.Spec.Template.Spec, edited[parent.UID]}, &next
		}
	}
	for i, pod := range s.Pods {
		if controller := metav1.GetControllerOfNoCopy(pod); controller != nil && changes[controller.UID].to != nil {
			c, next := changes[controller.UID], *pod
			follow(&next.Spec.NodeSelector, c.from.NodeSelector, c.to.NodeSelector)
			follow(&next.Spec.Affinity, c.from.Affinity, c.to.Affinity)
			follow(&next.Spec.Tolerations, c.from.Tolerations, c.to.Tolerations)
			follow(&next.Spec.TopologySpreadConstraints, c.from.TopologySpreadConstraints, c.to.TopologySpreadConstraints)
			s.Pods[i] = &next
		}
	}
	return nil
}

// follow sets a pod's field only if the template's has changed, since admission may have added to it.
func follow[T any](field *T, from, to T) {
	if !equality.Semantic.DeepEqual(from, to) {
		*field = to
	}
}

// scaledUp returns the pods that the controllers would add after an edit of their
// replicas, so that such a fix can be tried. Each is like a Ready pod of its workload.
func scaledUp(s nodeops.Snapshot) (added []*corev1.Pod) {
	parents := map[types.UID]types.UID{}
	for _, owner := range s.Owners {
		if parent := metav1.GetControllerOfNoCopy(owner); parent != nil && parent.Kind == "Deployment" {
			parents[owner.GetUID()] = parent.UID
		}
	}
	byWorkload, names := map[types.UID][]*corev1.Pod{}, sets.New[string]()
	for _, pod := range s.Pods {
		names.Insert(pod.Namespace + "/" + pod.Name)
		controller := metav1.GetControllerOfNoCopy(pod)
		if controller == nil || pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
			continue
		}
		workload, nested := parents[controller.UID]
		if !nested {
			workload = controller.UID
		}
		byWorkload[workload] = append(byWorkload[workload], pod)
	}
	for _, owner := range s.Owners {
		has := byWorkload[owner.GetUID()]
		model := slices.IndexFunc(has, func(pod *corev1.Pod) bool {
			return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
		})
		if model < 0 {
			continue
		}
		for i, missing := 0, min(editedReplicas(owner)-len(has), maxScaledUp); missing > 0; i++ {
			if name := fmt.Sprint(owner.GetName(), "-", i); !names.Has(owner.GetNamespace() + "/" + name) {
				names.Insert(owner.GetNamespace() + "/" + name)
				added, missing = append(added, newPodLike(has[model], name)), missing-1
			}
		}
	}
	return added
}

// maxScaledUp bounds the pods added to one workload, whatever its replicas say.
const maxScaledUp = 1000

// editedReplicas returns the replicas of a workload whose controller has yet to see an edit, or else 0.
func editedReplicas(owner plan.Object) int {
	if owner.GetGeneration() <= 1 {
		return 0
	}
	tree, err := plan.Unstructured(owner.GetObjectKind().GroupVersionKind()).From(owner)
	if err != nil {
		return 0
	}
	replicas, _, _ := unstructured.NestedInt64(tree.Object, "spec", "replicas")
	if observed, _, _ := unstructured.NestedInt64(tree.Object, "status", "observedGeneration"); observed >= owner.GetGeneration() {
		return 0
	}
	return int(replicas)
}

func newPodLike(model *corev1.Pod, name string) *corev1.Pod {
	pod := model.DeepCopy()
	pod.Name, pod.UID, pod.Spec.NodeName, pod.Status = name, model.UID+types.UID(name), "", corev1.PodStatus{}
	// A StatefulSet's pod has claims of its own.
	for _, volume := range pod.Spec.Volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil && strings.HasSuffix(claim.ClaimName, "-"+model.Name) {
			claim.ClaimName = strings.TrimSuffix(claim.ClaimName, model.Name) + name
		}
	}
	return pod
}
