package v1alpha1

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"
)

// StageOrDefault returns the stage at which the rule applies.
func (r *TransitionRule) StageOrDefault() string {
	return ptr.Deref(r.Stage, PodOpsLifecyclePreCheckStage)
}

// IgnoresFailure reports whether an error approves the pods of a call.
func (w *TransitionRuleWebhook) IgnoresFailure() bool {
	return ptr.Deref(w.FailurePolicy, Ignore) != Fail
}

// QueryKey returns the query parameter that carries a task's ID.
func (p *Poll) QueryKey() string { return cmp.Or(p.RawQueryKey, "task-id") }

// Interval returns the time between polls.
func (p *Poll) Interval() time.Duration {
	return pollSeconds(p.IntervalSeconds, DefaultWebhookInterval)
}

// Timeout returns how long a task may run.
func (p *Poll) Timeout() time.Duration { return pollSeconds(p.TimeoutSeconds, DefaultWebhookTimeout) }

// pollSeconds caps the number at 68 years, so that the Duration cannot overflow.
func pollSeconds(seconds *int64, unset int64) time.Duration {
	return time.Duration(min(ptr.Deref(seconds, unset), math.MaxInt32)) * time.Second
}

// Numbers returns the coefficient and the power. It fails if either is not a finite
// number, or the coefficient is negative.
func (f *ExpFunc) Numbers() (coeff, pow float64, err error) {
	coeff, coeffOK := readDecimal(f.Coeff)
	pow, powOK := readDecimal(f.Pow)
	switch {
	case !coeffOK || coeff < 0:
		return 0, 0, fmt.Errorf("coeff %q must be a decimal number of 0 or more", *f.Coeff)
	case !powOK:
		return 0, 0, fmt.Errorf("pow %q must be a decimal number", *f.Pow)
	}
	return coeff, pow, nil
}

func readDecimal(text *string) (float64, bool) {
	number, err := strconv.ParseFloat(ptr.Deref(text, "1"), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// DecodeCABundle returns the PEM in a caBundle field, which holds PEM or base64 of PEM.
// It is nil for a blank bundle, which stands for the system's roots.
func DecodeCABundle(bundle string) ([]byte, error) {
	data := []byte(bundle)
	if !strings.Contains(bundle, "-----BEGIN") {
		var err error
		// A folded YAML scalar turns the line breaks of base64 into spaces.
		if data, err = base64.StdEncoding.DecodeString(strings.Join(strings.Fields(bundle), "")); err != nil {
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
