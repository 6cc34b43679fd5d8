package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

var renderer = render.Renderer{CUE: cue.New()}

const (
	widget    = `apiVersion: "example.com/v1", kind: "Widget"`
	configMap = `apiVersion: "v1", kind: "ConfigMap"`
)

// parse decodes YAML that a test has written out.
func parse[T any](text string) (value T) {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		panic(err)
	}
	return value
}

// input builds the component web, of type main, in the Application shop/store.
type input struct{ render.RenderInput }

// definedBy starts from a ComponentDefinition's spec.
func definedBy(spec string) input {
	return input{render.RenderInput{
		Component: oam.ApplicationComponent{Name: "web", Type: "main"},
		Definitions: render.Definitions{
			Components: map[string]oam.ComponentDefinition{"main": {Spec: parse[oam.ComponentDefinitionSpec](spec)}},
			Traits:     map[string]oam.TraitDefinition{},
		},
		Context: render.Context{AppName: "store", AppNamespace: "shop", AppRevision: "store-v3", AppRevisionNum: 3, AppRevisionHash: "abc", Revision: "web-v2"},
	}}
}

// template starts from CUE. more holds further fields of the spec.
func template(source string, more ...string) input { return definedBy(cueSpec(source, more...)) }

func cueSpec(source string, more ...string) string {
	quoted, _ := json.Marshal(source)
	return "{" + strings.Join(append(more, "schematic: {cue: {template: "+string(quoted)+"}}"), ", ") + "}"
}

func (in input) properties(text string) input {
	in.Component.Properties = parse[oam.ApplicationTrait]("properties: " + text).Properties
	return in
}

// trait adds a trait with its definition's spec.
func (in input) trait(name, spec string, properties ...string) input {
	in.Definitions.Traits[name] = oam.TraitDefinition{Spec: parse[oam.TraitDefinitionSpec](spec)}
	in.Component.Traits = append(in.Component.Traits, parse[oam.ApplicationTrait]("type: "+name+"\nproperties: "+strings.Join(properties, "")))
	return in
}

func (in input) with(change func(*render.RenderInput)) input {
	change(&in.RenderInput)
	return in
}

func (in input) render(t testing.TB) render.Rendered {
	t.Helper()
	result, err := renderer.Render(in.RenderInput)
	require.NoError(t, err)
	return result
}

// at returns the value at a dotted path.
func at(object render.Object, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Manifest.Object, strings.Split(path, ".")...)
	return value
}

func refs(result render.Rendered) []string {
	var all []string
	for _, object := range result.Objects {
		all = append(all, object.Ref.String())
	}
	return all
}
