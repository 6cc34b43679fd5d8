package transition

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base"
)

const (
	day         = 24 * time.Hour
	daysPerWeek = 7
)

// Window is a maintenance window that comes back every week. It decides when a member
// may pass; one that has passed is not called back when the window closes.
type Window struct {
	// Days lists the days on which it opens. Empty means every day.
	Days []time.Weekday
	// Start is the time on the wall clock at which it opens, counted from midnight.
	Start time.Duration
	// Length is how long it stays open: up to a week, also past midnight.
	Length time.Duration
	// Location is the wall clock's time zone. Nil means UTC.
	Location *time.Location
}

func (w Window) validate(path *field.Path) (errs field.ErrorList) {
	if w.Start < 0 || w.Start >= day {
		errs = append(errs, field.Invalid(path.Child("Start"), w.Start.String(), "must be 0 or more, and under 24h"))
	}
	if w.Length <= 0 || w.Length > daysPerWeek*day {
		errs = append(errs, field.Invalid(path.Child("Length"), w.Length.String(), "must be more than 0, and at most 168h"))
	}
	for i, weekday := range w.Days {
		if weekday < time.Sunday || weekday > time.Saturday {
			errs = append(errs, field.Invalid(path.Child("Days").Index(i), int(weekday), "must be from 0 (Sunday) to 6"))
		}
	}
	return errs
}

// Windows is the times at which something may happen: whenever one of them is open.
type Windows []Window

// Validate lists what is wrong with the windows, taking path as their place.
func (windows Windows) Validate(path *field.Path) (errs field.ErrorList) {
	for i, w := range windows {
		errs = append(errs, w.validate(path.Index(i))...)
	}
	return errs
}

// OpenAt reports whether any window is open, and the next time at which one closes
// or, if none is open, opens.
func (windows Windows) OpenAt(now time.Time) (open bool, change time.Time) {
	var opens, closes time.Time
	for _, w := range windows {
		location := cmp.Or(w.Location, time.UTC)
		year, month, today := now.In(location).Date()
		for date := today - daysPerWeek - 1; date <= today+daysPerWeek; date++ {
			if len(w.Days) > 0 && !slices.Contains(w.Days, time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Weekday()) {
				continue
			}
			start := time.Date(year, month, date, 0, 0, int(w.Start/time.Second), int(w.Start%time.Second), location)
			if end := start.Add(w.Length); start.After(now) {
				opens = base.Earliest(opens, start)
			} else if end.After(now) {
				closes = base.Earliest(closes, end)
			}
		}
	}
	if closes.IsZero() {
		return false, opens
	}
	return true, closes
}
