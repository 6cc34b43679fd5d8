package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
)

// RetireInput is a workload that is moving, at one moment.
type RetireInput struct {
	// Current lists the targets of the placement that stands now.
	Current []Copy
	// Old lists the targets that have left it. Keep each on record until it is in [Retirement.Done].
	Old []OldCopy
	// Now is needed if any copy has a Deadline.
	Now time.Time
}

// Copy is the workload on one target.
type Copy struct {
	Name string
	// Healthy says that it serves as it is wanted now. Leave it false if that is not known.
	Healthy bool
}

// OldCopy is the workload on a target that it has left. With only a Name, it is kept
// until every current copy is healthy.
type OldCopy struct {
	Name string
	// Gone says that nothing of it is left.
	Gone bool
	// Exclusive is for what must never run twice: the copy goes at once, and no other
	// starts until it is gone.
	Exclusive bool
	// Held keeps the copy, whatever else is set.
	Held bool
	// Deadline, if set, is when it goes even though a current copy is not healthy.
	Deadline time.Time
}

// Retirement says what becomes of each old copy. Each is in one of Keep, Remove and Done.
// All lists are sorted by name.
type Retirement struct {
	// Keep lists the copies to leave as they are.
	Keep []KeptCopy
	// Remove lists those to delete now.
	Remove []string
	// Done lists those that need no record any more: they are gone, or current again.
	Done []string
	// Blocking lists the exclusive copies that are not gone. While there is one, start no
	// copy and add no replica.
	Blocking []string
	// WakeAt is the next deadline. Zero means never.
	WakeAt time.Time
}

// KeptCopy is an old copy that stays, for [ReasonReplacementUnhealthy] or [ReasonDeletionSuppressed].
type KeptCopy struct {
	Name string
	Wait
}

// Retire decides which of a moving workload's old copies may go. Call it again whenever
// a copy changes. It fails only on invalid input.
func Retire(in RetireInput) (Retirement, error) {
	if errs := in.validate(); len(errs) > 0 {
		return Retirement{}, fmt.Errorf("retire copies: %w", errs.ToAggregate())
	}
	current := sets.New[string]()
	for _, c := range in.Current {
		current.Insert(c.Name)
	}
	unreplaced := whyUnreplaced(in.Current)
	var out Retirement
	for _, old := range slices.SortedFunc(slices.Values(in.Old), func(a, b OldCopy) int { return cmp.Compare(a.Name, b.Name) }) {
		if old.Gone || current.Has(old.Name) {
			out.Done = append(out.Done, old.Name)
			continue
		}
		if old.Exclusive {
			out.Blocking = append(out.Blocking, old.Name)
		}
		overdue := !old.Deadline.IsZero() && !old.Deadline.After(in.Now)
		switch {
		case old.Held:
			out.Keep = append(out.Keep, KeptCopy{old.Name, Wait{ReasonDeletionSuppressed, "its deletion is suppressed"}})
		case old.Exclusive, overdue, unreplaced == "":
			out.Remove = append(out.Remove, old.Name)
		default:
			out.Keep = append(out.Keep, KeptCopy{old.Name, Wait{ReasonReplacementUnhealthy, unreplaced}})
			out.WakeAt = base.Earliest(out.WakeAt, old.Deadline)
		}
	}
	return out, nil
}

// whyUnreplaced is empty if the current copies can do without the old ones.
func whyUnreplaced(current []Copy) string {
	var unhealthy []string
	for _, c := range current {
		if !c.Healthy {
			unhealthy = append(unhealthy, c.Name)
		}
	}
	switch {
	case len(current) == 0:
		return "the workload has no other place"
	case len(unhealthy) > 0:
		return "the workload is not healthy in " + brief.List(unhealthy)
	}
	return ""
}

func (in RetireInput) validate() field.ErrorList {
	var errs field.ErrorList
	current, old := sets.New[string](), sets.New[string]()
	for i, c := range in.Current {
		errs = append(errs, check.UniqueName(field.NewPath("Current").Index(i).Child("Name"), c.Name, current)...)
	}
	for i, c := range in.Old {
		errs = append(errs, check.UniqueName(field.NewPath("Old").Index(i).Child("Name"), c.Name, old)...)
	}
	if in.Now.IsZero() && slices.ContainsFunc(in.Old, func(c OldCopy) bool { return !c.Deadline.IsZero() }) {
		errs = append(errs, field.Required(field.NewPath("Now"), "a Deadline is judged against it"))
	}
	return errs
}
