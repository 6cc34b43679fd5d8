package podrecord

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"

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

// SkippedRules returns the names of the transition rules that a pod asks to skip. A pod whose
// annotation is unreadable skips none.
func SkippedRules(pod *corev1.Pod) ([]string, error) {
	text := pod.Annotations[kusion.AnnotationPodSkipRuleConditions]
	if text == "" {
		return nil, nil
	}
	var skip struct {
		Rules []string `json:"skipRules"`
	}
	if err := json.Unmarshal([]byte(text), &skip); err != nil {
		return nil, err
	}
	return skip.Rules, nil
}
