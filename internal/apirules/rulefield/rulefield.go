// Package rulefield reads the fields of a PodTransitionRule on whose meaning the
// API type and its planner must agree.
package rulefield

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Covers reports whether a status with this updateTime was written with a pod in view
// that reached its stage at arrived. If not, what it says of that name is about an
// earlier pod or operation.
func Covers(updateTime *metav1.Time, arrived time.Time) bool {
	return arrived.IsZero() || updateTime != nil && !arrived.Truncate(time.Second).After(updateTime.Time)
}

// Supersedes reports whether an operation that reached its stage at arrived is later
// than the one that an entry judged. Covers cannot tell if the status was written from
// an old view, or while the operation's own write was on its way.
func Supersedes(arrived time.Time, judged *metav1.MicroTime) bool {
	return judged != nil && arrived.Truncate(time.Microsecond).After(judged.Time)
}

// ExpFunc returns the coefficient and the power of an expFunc. It fails if either is
// not a finite number, or the coefficient is negative.
func ExpFunc(coeffText, powText *string) (coeff, pow float64, err error) {
	coeff, coeffOK := readDecimal(coeffText)
	pow, powOK := readDecimal(powText)
	switch {
	case !coeffOK || coeff < 0:
		return 0, 0, fmt.Errorf("coeff %q must be a decimal number of 0 or more", *coeffText)
	case !powOK:
		return 0, 0, fmt.Errorf("pow %q must be a decimal number", *powText)
	}
	return coeff, pow, nil
}

func readDecimal(text *string) (float64, bool) {
	number, err := strconv.ParseFloat(ptr.Deref(text, "1"), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// CABundle returns the PEM in a caBundle field, which holds PEM or base64 of PEM.
// It is nil for a blank bundle, which stands for the system's roots.
func CABundle(bundle string) ([]byte, error) {
	data := []byte(bundle)
	if !strings.Contains(bundle, "-----BEGIN") {
		var err error
		// A folded YAML scalar turns the line breaks of base64 into spaces.
		data, err = base64.StdEncoding.DecodeString(strings.Join(strings.Fields(bundle), ""))
		if err != nil {
			return nil, fmt.Errorf("must be PEM, or base64 of PEM: %w", err)
		}
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			return data, nil
		}
	}
	return nil, errors.New("must hold a CERTIFICATE block, as PEM or base64 of PEM")
}
