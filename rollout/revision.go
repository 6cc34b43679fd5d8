package rollout

import (
	"fmt"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
)

// RevisionOf names content, which encodes as JSON, for a caller that keeps no [History].
// The name fits a label value. Only struct fields that are set count, so it stays the
// same when your types or Kubernetes' gain fields, and in every version of this
// package. Hash what you build, never a live object: servers add to those.
func RevisionOf[T any](content T) (string, error) {
	name, err := semantic.Hash(content)
	if err != nil {
		return "", fmt.Errorf("name the revision of %T: %w", content, err)
	}
	return name, nil
}
