package v1beta1

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// ExtensionTemplate returns the CUE that an old definition holds in
// spec.extension.template, or "" if there is no such text.
func ExtensionTemplate(extension *runtime.RawExtension) string {
	var content CUE
	if data, err := json.Marshal(extension); err != nil || json.Unmarshal(data, &content) != nil {
		return ""
	}
	return content.Template
}
