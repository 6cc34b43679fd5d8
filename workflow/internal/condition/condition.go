// Package condition sets the conditions of core.oam.dev, which have a type of their own.
package condition

import (
	"time"

	"github.com/kubeplan/kubeplan/internal/planner/status"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Set adds or replaces a condition, as [status.WithCondition] does.
func Set(in *oam.ConditionedStatus, condition oam.Condition, now time.Time) {
	in.Conditions = status.WithConditionOf(in.Conditions, condition, now, func(c *oam.Condition) status.Fields {
		return status.Fields{Type: string(c.Type), Status: string(c.Status), LastTransitionTime: &c.LastTransitionTime, Message: &c.Message}
	})
}
