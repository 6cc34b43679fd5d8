package hub

import (
	"bytes"
	"encoding/json"
	"reflect"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// jsonOf encodes a plain struct or a decoded tree, which cannot fail.
func jsonOf(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// sameJSON reports whether two documents say the same. A null entry counts as
// absent, because a merge patch drops it on the way to the server.
func sameJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var first, second any
	return utiljson.Unmarshal(a, &first) == nil && utiljson.Unmarshal(b, &second) == nil &&
		reflect.DeepEqual(tree.WithoutNulls(first), tree.WithoutNulls(second))
}
