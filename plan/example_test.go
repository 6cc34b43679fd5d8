package plan_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func ExampleConvert() {
	settings := &unstructured.Unstructured{Object: map[string]any{
		"metadata": map[string]any{"namespace": "shop", "name": "web"},
		"data":     map[string]any{"port": int64(8080)},
	}}
	fmt.Println(plan.Convert(settings, &corev1.ConfigMap{}, kube.ConfigMapKind.GVK))
	// Output: decode ConfigMap shop/web: data.port: must be text; put it in quotes
}
