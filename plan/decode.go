package plan

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/base/decode"
)

// Decode fills an empty object from JSON that a user wrote, and returns an error for each
// unknown or repeated field that it dropped. Unlike a plain decoder it refuses at once a
// quantity that would take long to parse. Its errors name the field, and quote no value.
func Decode(data []byte, into runtime.Object) (dropped []error, err error) {
	return decode.Strict(data, into)
}
