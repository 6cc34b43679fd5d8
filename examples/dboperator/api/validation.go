package api

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validation"
	utilvalidation "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
)

const (
	// MaxMembers is the largest Database.
	MaxMembers = 9
	// minMembers is the fewest members, and zones, of which one may be lost.
	minMembers = 3
	// maxName leaves room for the suffixes of Jobs.
	maxName = 48
)

var versionPattern = regexp.MustCompile(`^([1-9][0-9]{0,3})\.[0-9]{1,4}$`)

// Major returns the part before the dot, or 0 for an invalid version.
func (v Version) Major() int32 {
	parts := versionPattern.FindStringSubmatch(string(v))
	if parts == nil {
		return 0
	}
	major, _ := strconv.ParseInt(parts[1], 10, 32) // It has at most four digits.
	return int32(major)
}

// Validate implements [plan.Validatable].
func (db *Database) Validate(old plan.Object) (errs field.ErrorList) {
	spec, path := &db.Spec, field.NewPath("spec")
	require := func(ok bool, path *field.Path, value any, format string, args ...any) {
		if !ok {
			errs = append(errs, field.Invalid(path, value, fmt.Sprintf(format, args...)))
		}
	}
	require(len(db.Name) <= maxName, field.NewPath("metadata", "name"), db.Name, "must have at most %d characters", maxName)
	require(spec.Repository != "", path.Child("repository"), spec.Repository, "must be an image without a tag")
	require(spec.Version.Major() > 0, path.Child("version"), spec.Version, "must be MAJOR.MINOR, such as 16.4")
	require(spec.Members >= minMembers && spec.Members <= MaxMembers, path.Child("members"), spec.Members, "must be from %d to %d", minMembers, MaxMembers)
	require(spec.Storage.Sign() > 0, path.Child("storage"), spec.Storage.String(), "must be more than 0")
	names := spec.zoneNames()
	require(len(names) >= minMembers && len(names) <= MaxMembers, path.Child("zones"), len(names), "must list from %d to %d zones", minMembers, MaxMembers)
	for i, name := range names {
		valid := name != "" && len(utilvalidation.IsValidLabelValue(name)) == 0 && slices.Index(names, name) == i
		require(valid, path.Child("zones").Index(i).Child("name"), name, "must be a label value that no other zone has")
	}
	if was, ok := old.(*Database); ok {
		errs = append(errs, validation.ValidateImmutableField(spec.Members, was.Spec.Members, path.Child("members"))...)
		errs = append(errs, validation.ValidateImmutableField(spec.Storage, was.Spec.Storage, path.Child("storage"))...)
		require(slices.Equal(names, was.Spec.zoneNames()), path.Child("zones"), names, "the names cannot change")
	}
	return errs
}

func (s *DatabaseSpec) zoneNames() (names []string) {
	for _, zone := range s.Zones {
		names = append(names, zone.Name)
	}
	return names
}
