// Package oldcue finds the template of a definition that predates spec.schematic.
package oldcue

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Template returns the CUE that an old definition holds in
// spec.extension.template, or "" if there is no such text.
func Template(extension *runtime.RawExtension) string {
	var content oam.CUE
	if data, err := json.Marshal(extension); err != nil || json.Unmarshal(data, &content) != nil {
		return ""
	}
	return content.Template
}
