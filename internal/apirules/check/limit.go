package check

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// BudgetLimit accepts an unset limit, a number that is at least 0, or a percentage
// from 0% to 100%.
func BudgetLimit(path *field.Path, limit *intstr.IntOrString) field.ErrorList {
	if limit == nil {
		return nil
	}
	if limit.Type == intstr.Int {
		return NotNegative(path, &limit.IntVal)
	}
	digits, isPercent := strings.CutSuffix(limit.StrVal, "%")
	if percent, err := strconv.ParseUint(digits, 10, 8); !isPercent || err != nil || percent > 100 {
		return field.ErrorList{field.Invalid(path, limit.StrVal, `must be a whole number without quotes, or a percentage from "0%" to "100%"`)}
	}
	return nil
}
