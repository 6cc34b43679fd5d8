package decoration_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/decoration"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func ExampleMerge() {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "shop/app:1"}}}}
	mesh := decoration.Decoration{Name: "mesh", Revision: "v1", Template: kusion.PodDecorationPodTemplate{
		Containers: []*kusion.ContainerPatch{{Container: corev1.Container{
			Name: "proxy", Image: "mesh/proxy:1",
			VolumeMounts: []corev1.VolumeMount{{Name: "certs", MountPath: "/certs"}},
		}}},
	}}

	merged, err := decoration.Merge(decoration.MergeInput{
		Target:      decoration.Target{Pod: pod},
		Options:     decoration.Options{Explain: true},
		Decorations: []decoration.Decoration{mesh},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, write := range merged.Changes {
		fmt.Println(write.Decoration, "wrote", write.Field)
	}
	for _, note := range merged.Warnings {
		fmt.Printf("%s: %s\n", note.Field, note.Message)
	}
	// Output:
	// mesh wrote spec.containers[proxy]
	// spec.containers[proxy].volumeMounts[/certs]: neither the pod nor a decoration has the volume "certs"
}
