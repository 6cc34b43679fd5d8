package cores_test

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/rollout"
)

// buildPod adds the sidecar before the zone's overrides, so that those reach it too.
func buildPod(store *Store, zone string) (*corev1.Pod, error) {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: store.Namespace, Name: store.Name + "-" + zone},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "store", Image: store.Spec.Image}}},
	}
	sidecar := decoration.Sidecar(corev1.Container{Name: "exporter", Image: store.Spec.Exporter})
	merged, err := decoration.Merge(decoration.MergeInput{Target: decoration.Target{Pod: pod}, Decorations: []decoration.Decoration{sidecar}})
	if err != nil {
		return nil, err
	}
	rule := override.Rule{Name: "zone " + zone}
	if mirror := store.Spec.Mirrors[zone]; mirror != "" {
		rule.Overriders = []override.Overrider{override.Image{Component: override.Registry, Operator: override.Replace, Value: mirror}}
	}
	overridden, err := override.Apply(override.ApplyInput{Object: merged.Pod, Rules: []override.Rule{rule}})
	if err != nil {
		return nil, err
	}
	return pod, overridden.Into(pod)
}

// The revision is a hash of the finished pod, so an edit of one zone replaces only that
// zone's members.
func Example_sidecarAndOverrides() {
	revisions := map[string]string{}
	for _, zone := range []string{"a", "b", "c"} {
		pod, err := buildPod(orders(), zone)
		if err != nil {
			log.Fatal(err)
		}
		revisions[zone], err = rollout.RevisionOf(pod.Spec)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(zone, pod.Spec.Containers[0].Image, pod.Spec.Containers[1].Image)
	}
	fmt.Println("a and b share a revision:", revisions["a"] == revisions["b"])
	fmt.Println("a and c share a revision:", revisions["a"] == revisions["c"])
	// Output:
	// a example.com/store:2 example.com/exporter:1
	// b example.com/store:2 example.com/exporter:1
	// c mirror.example.com/store:2 mirror.example.com/exporter:1
	// a and b share a revision: true
	// a and c share a revision: false
}
