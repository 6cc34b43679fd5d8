package override_test

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	karmada "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

func webPod() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example.com/shop/web:1.4"}}},
	}
}

func ExampleApply() {
	result, err := override.Apply(override.ApplyInput{
		Object: webPod(),
		Rules: []override.Rule{{Name: "east", Overriders: []override.Overrider{
			override.Image{Component: override.Registry, Operator: override.Replace, Value: "east.example.com"},
			override.Args{ContainerName: "proxy", Operator: override.Add, Value: []string{"--site=east"}},
		}}},
		Options: override.Options{Explain: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range result.Changes {
		fmt.Printf("%s: %s is now %v\n", change.Source, change.Path, change.New)
	}
	fmt.Println(result.Warnings[0])
	// Output:
	// east, image[0]: /spec/containers/0/image is now east.example.com/shop/web:1.4
	// east, args[0]: changes nothing: there is no container "proxy"
}

func ExampleFunc() {
	alwaysPull := override.Func(func(e *override.Editor) error {
		return e.EachContainer("", func(container map[string]any) error {
			container["imagePullPolicy"] = "Always"
			return nil
		})
	})
	program, err := override.Compile([]override.Rule{{Overriders: []override.Overrider{alwaysPull}}}, override.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := program.Apply(webPod())
	if err != nil {
		log.Fatal(err)
	}
	var pod corev1.Pod
	if err := result.Into(&pod); err != nil {
		log.Fatal(err)
	}
	fmt.Println(pod.Spec.Containers[0].ImagePullPolicy)
	// Output: Always
}

func ExampleCompilePolicies() {
	policies := override.CompilePolicies([]plan.Object{&karmada.OverridePolicy{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "site"},
		Spec: karmada.OverrideSpec{OverrideRules: []karmada.RuleWithCluster{{
			TargetCluster: &karmada.ClusterAffinity{ClusterNames: []string{"east"}},
			Overriders: karmada.Overriders{LabelsOverrider: []karmada.LabelAnnotationOverrider{
				{Operator: karmada.OverriderOpAdd, Value: map[string]string{"site": "east"}},
			}},
		}}},
	}}, override.Options{})
	for _, name := range []string{"east", "west"} {
		result, err := policies.Apply(webPod(), override.Cluster{Name: name})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, result.Object.GetLabels())
	}
	// Output:
	// east map[site:east]
	// west map[]
}
