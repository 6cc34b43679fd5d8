// Package evalerr holds the errors of an evaluator that both the step engine and
// rendering act on. Package render exports and documents them.
package evalerr

import "errors"

var (
	// ErrLimitExceeded is render.ErrLimitExceeded.
	ErrLimitExceeded = errors.New("the template went past its limit")
	// ErrUnavailable is render.ErrUnavailable.
	ErrUnavailable = errors.New("the evaluator is unavailable")
)
