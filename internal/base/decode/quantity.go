package decode

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Parsing or comparing a quantity computes ten to the power of its exponent, which for
// 1e-999999999 takes hours. A quantity holds 1e-9 to about 1e19, so these limits lose nothing.
const (
	// MaxExponentDigits bounds the exponent of a quantity.
	MaxExponentDigits = 3
	// MaxDigits bounds each run of digits in a quantity.
	MaxDigits = 100
)

var errAbsurd = fmt.Errorf("must be a quantity such as 500m or 2Gi, with at most %d digits in a row and %d in its exponent", MaxDigits, MaxExponentDigits)

// Quantity is [resource.ParseQuantity] within the limits.
func Quantity(text string) (resource.Quantity, error) {
	if hasLongNumber(text) {
		return resource.Quantity{}, errAbsurd
	}
	return resource.ParseQuantity(text)
}

// CheckQuantities refuses a tree that, decoded as into's type, has a quantity past the limits.
func CheckQuantities(tree map[string]any, into any) error {
	if !treeHasLongNumber(tree) {
		return nil
	}
	data, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	return checkQuantities(data, into)
}

// checkQuantities refuses data in which a value past the limits stands where into has a quantity.
func checkQuantities(data []byte, into any) error {
	// The decoder refuses malformed JSON before it parses any value.
	if !hasLongNumber(data) || !json.Valid(data) {
		return nil
	}
	isQuantity := func(t reflect.Type) bool { return t == reflect.TypeFor[resource.Quantity]() }
	w := walker{
		isLeaf: isQuantity,
		visit: func(value []byte, t reflect.Type) error {
			if isQuantity(t) && hasLongNumber(value) {
				return errAbsurd
			}
			return nil
		},
		anyCase: true,
	}
	return w.walk(data, reflect.TypeOf(into))
}

// hasLongNumber reports whether some part of text would be past the limits as a quantity.
func hasLongNumber[T string | []byte](text T) bool {
	digits := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && '0' <= text[i] && text[i] <= '9' {
			digits++
			continue
		}
		if digits > MaxDigits || digits > MaxExponentDigits && endsInE(text[:i-digits]) && !continuesHash(text[i:]) {
			return true
		}
		digits = 0
	}
	return false
}

func endsInE[T string | []byte](text T) bool {
	last := len(text) - 1
	if last > 0 && (text[last] == '+' || text[last] == '-') {
		last--
	}
	return last >= 0 && (text[last] == 'e' || text[last] == 'E')
}

// continuesHash tells the inside of a hash or UID from the end of a quantity.
func continuesHash[T string | []byte](text T) bool {
	return len(text) > 0 && strings.IndexByte("abcdef-", text[0]) >= 0
}

func treeHasLongNumber(value any) bool {
	switch value := value.(type) {
	case string:
		return hasLongNumber(value)
	case json.Number:
		return hasLongNumber(string(value))
	case []any:
		return slices.ContainsFunc(value, treeHasLongNumber)
	case map[string]any:
		for _, item := range value {
			if treeHasLongNumber(item) {
				return true
			}
		}
	}
	return false
}
