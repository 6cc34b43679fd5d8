package render_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

func ExampleRenderer_Render() {
	var settings oam.ComponentDefinition
	settings.Spec.Schematic = &oam.Schematic{CUE: &oam.CUE{Template: `
		parameter: {owner: string, mode: *"slow" | "fast"}
		output: {apiVersion: "v1", kind: "ConfigMap", data: parameter}`}}
	var fast oam.TraitDefinition
	fast.Spec.Schematic = &oam.Schematic{CUE: &oam.CUE{Template: `patch: data: mode: "fast"`}}

	renderer := render.Renderer{CUE: cue.New()}
	result, err := renderer.Render(render.RenderInput{
		Component: oam.ApplicationComponent{
			Name: "checkout", Type: "settings",
			Properties: &runtime.RawExtension{Raw: []byte(`{"owner": "payments"}`)},
			Traits:     []oam.ApplicationTrait{{Type: "fast"}},
		},
		Definitions: render.Definitions{
			Components: map[string]oam.ComponentDefinition{"settings": settings},
			Traits:     map[string]oam.TraitDefinition{"fast": fast},
		},
		Context: render.Context{AppName: "store", AppNamespace: "shop"},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Workload.Ref, result.Workload.Manifest.Object["data"])

	health := renderer.Health(result, nil)
	fmt.Println(health.Blocker, health.Why)
	// Output:
	// ConfigMap shop/checkout map[mode:fast owner:payments]
	// ConfigMap shop/checkout is not there yet
}
