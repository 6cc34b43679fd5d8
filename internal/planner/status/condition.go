// Package status has what every planner needs to write a status: setting a
// condition, and telling whether the object can still be stored.
package status

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
)

// WithCondition returns a copy of the conditions in which the given one replaces that
// of its type, or comes last. Its message is cut to length. Its transition time is
// now in whole seconds, as a server stores it, unless its status stays the same.
func WithCondition(conditions []metav1.Condition, condition metav1.Condition, now time.Time) []metav1.Condition {
	return WithConditionOf(conditions, condition, now, func(c *metav1.Condition) Fields {
		return Fields{Type: c.Type, Status: string(c.Status), LastTransitionTime: &c.LastTransitionTime, Message: &c.Message}
	})
}

// Fields gives access to a condition of an API group's own type.
type Fields struct {
	Type, Status       string
	LastTransitionTime *metav1.Time
	Message            *string
}

// WithConditionOf is [WithCondition] for an API group's own type.
func WithConditionOf[C any](conditions []C, condition C, now time.Time, fieldsOf func(*C) Fields) []C {
	fields := fieldsOf(&condition)
	*fields.Message = brief.Message(*fields.Message)
	*fields.LastTransitionTime = metav1.NewTime(now.Truncate(time.Second))
	conditions = slices.Clone(conditions)
	for i := range conditions {
		old := fieldsOf(&conditions[i])
		if old.Type != fields.Type {
			continue
		}
		if old.Status == fields.Status {
			*fields.LastTransitionTime = *old.LastTransitionTime
		}
		conditions[i] = condition
		return conditions
	}
	return append(conditions, condition)
}
