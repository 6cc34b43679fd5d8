package v1beta1

import (
	"bytes"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// subStepsObject is SubStepsStatus without its JSON methods.
//
// +kubebuilder:object:generate=false
type subStepsObject SubStepsStatus

// UnmarshalJSON reads the object, or a plain list of sub-steps.
func (s *SubStepsStatus) UnmarshalJSON(data []byte) error {
	*s = SubStepsStatus{}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		return json.Unmarshal(data, &s.Steps)
	}
	return json.Unmarshal(data, (*subStepsObject)(s))
}

// MarshalJSON writes the object, or a plain list if only Steps is set. What was
// read as a list thus stays one, and a merge patch made from it replaces it whole.
func (s SubStepsStatus) MarshalJSON() ([]byte, error) {
	if s.Mode == "" && s.StepIndex == 0 && len(s.Steps) > 0 {
		return json.Marshal(s.Steps)
	}
	return json.Marshal(subStepsObject(s))
}

// RawExtensionPointer is undecoded JSON that may be absent.
type RawExtensionPointer struct {
	RawExtension *runtime.RawExtension `json:"-"`
}

// MarshalJSON writes the content, or null.
func (p RawExtensionPointer) MarshalJSON() ([]byte, error) {
	return json.Marshal(p.RawExtension)
}

// UnmarshalJSON keeps the content, and reads null as absent.
func (p *RawExtensionPointer) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &p.RawExtension)
}
