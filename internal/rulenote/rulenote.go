// Package rulenote names the annotation that shows a PodTransitionRule's verdict on a
// pod. The rules' planner keeps it, and the lifecycle's resets it in the write that
// lets the pod through.
package rulenote

import (
	"strings"

	"github.com/kubeplan/kubeplan/internal/brief"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const prefix = kusion.AnnotationPodTransitionRuleDetailPrefix + "/"

// NotWaiting is the note on a pod that waits in no stage.
const NotWaiting = `{"stage":"Unknown","passed":true}`

// Key returns the annotation key of an object's note.
func Key(object string) string { return prefix + brief.KeyName(object) }

// IsKey reports whether an annotation is a note.
func IsKey(key string) bool { return strings.HasPrefix(key, prefix) }
