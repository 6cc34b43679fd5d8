package apply_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/planner/apply"
)

func ExampleDecide() {
	in := apply.Input{Record: "example.com/last", Claim: apply.Owned, Manifest: &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"namespace": "shop", "name": "settings"}, "data": map[string]any{"mode": "fast"},
	}}}
	missing, _ := apply.Decide(in)

	in.Live = missing.Step.After.(*unstructured.Unstructured).DeepCopy()
	created, _ := apply.Decide(in)

	in.Live.Object["data"] = map[string]any{"mode": "slow"}
	edited, _ := apply.Decide(in)

	fmt.Println(missing.Outcome, created.Outcome, edited.Outcome)
	// Output: Create InSync Repair
}
