package podrecord

import (
	"strings"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const prefix = kusion.AnnotationPodTransitionRuleDetailPrefix + "/"

// VerdictNotWaiting is the note on a pod that waits in no stage.
const VerdictNotWaiting = `{"stage":"Unknown","passed":true}`

// VerdictKey returns the key of the annotation that shows a PodTransitionRule's verdict.
// The rules' planner keeps it, and the lifecycle's resets it in the write that lets the pod through.
func VerdictKey(object string) string { return prefix + brief.KeyName(object) }

// IsVerdictKey reports whether an annotation is a note.
func IsVerdictKey(key string) bool { return strings.HasPrefix(key, prefix) }
