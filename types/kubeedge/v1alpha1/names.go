package v1alpha1

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
)

// CopyName returns the name of this target's copy of a Deployment manifest.
func (t *TargetNodeGroup) CopyName(manifest string) string { return manifest + "-" + t.Name }

// CopyName returns the name of this target's copy of a Deployment manifest. Its
// hash of the selector is KubeEdge's wherever there are only matchLabels.
func (t *TargetNodeLabel) CopyName(manifest string) string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(t.LabelSelector.MatchLabels)) {
		text.WriteString(key + t.LabelSelector.MatchLabels[key])
	}
	for _, expression := range t.LabelSelector.MatchExpressions {
		text.WriteString(expression.Key + string(expression.Operator) + strings.Join(expression.Values, ""))
	}
	sum := sha256.Sum256([]byte(text.String()))
	return manifest + "-ls-" + hex.EncodeToString(sum[:4])
}
