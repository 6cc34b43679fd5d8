package rollout

import (
	"fmt"

	"github.com/kubeplan/kubeplan/internal/brief"
)

// RevisionOf names content, a struct that encodes as JSON, for a caller that keeps no
// [History]. The name fits a label value, and is the same in every version of this
// package. Hash what you build, never a live object: servers add to those.
func RevisionOf[T any](content T) (string, error) {
	data, err := canonicalJSON(content)
	if err != nil {
		return "", fmt.Errorf("name the revision of %T: %w", content, err)
	}
	return brief.Hash(data), nil
}
