package apitest

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/kubeplan/kubeplan/plan"
)

// docLink matches a Go doc link, which kubectl explain would show with its brackets.
var docLink = regexp.MustCompile(`(^|\s)\[\*?[A-Za-z][\w.]*\]`)

// checkDescriptions checks that a CRD describes its kind and every field of ours, and no
// field of Kubernetes' types.
func checkDescriptions(t *testing.T, kind plan.KindInfo, structure *schema.Structural) {
	t.Helper()
	checkDescription(t, kind.GVK.Kind, true, structure.Description)
	checkFields(t, kind.GVK.Kind, reflect.TypeOf(kind.New()), structure)
}

func checkDescription(t *testing.T, path string, ours bool, description string) {
	t.Helper()
	if !ours {
		assert.Empty(t, description, "%s is Kubernetes' own", path)
		return
	}
	assert.NotEmpty(t, description, "%s needs a doc comment, and then make generate", path)
	assert.NotRegexp(t, docLink, description, path)
}

// checkFields walks a Go type beside its schema.
func checkFields(t *testing.T, path string, goType reflect.Type, node *schema.Structural) {
	t.Helper()
	switch kind := goType.Kind(); {
	case node == nil:
	case kind == reflect.Pointer:
		checkFields(t, path, goType.Elem(), node)
	case kind == reflect.Slice:
		checkFields(t, path, goType.Elem(), node.Items)
	case kind == reflect.Map && node.AdditionalProperties != nil:
		checkFields(t, path, goType.Elem(), node.AdditionalProperties.Structural)
	case kind == reflect.Struct:
		for i := range goType.NumField() {
			field := goType.Field(i)
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous && name == "" {
				checkFields(t, path, field.Type, node)
			} else if property, found := node.Properties[name]; found {
				// The one embedded field with a name is an object's metadata.
				ours := !strings.HasPrefix(goType.PkgPath(), "k8s.io/") && !field.Anonymous
				checkDescription(t, path+"."+name, ours, property.Description)
				checkFields(t, path+"."+name, field.Type, &property)
			}
		}
	}
}
