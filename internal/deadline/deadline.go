// Package deadline combines wake-up times, of which the zero time means never.
package deadline

import "time"

// Earliest returns the one that comes first.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
