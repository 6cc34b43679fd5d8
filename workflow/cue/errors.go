package cue

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	cueerrors "cuelang.org/go/cue/errors"

	"github.com/kubeplan/kubeplan/internal/base/brief"
)

// quoted matches a literal of text or bytes.
var quoted = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.)*'`)

// longNumber matches a number that could be a password, where text is wanted.
var longNumber = regexp.MustCompile(`\b\d[\d.]{3,}\b`)

// namesText matches a message about CUE's types for text.
var namesText = regexp.MustCompile(`\b(string|bytes)\b`)

// absentField matches the message about a field that is read and has no value.
var absentField = regexp.MustCompile(`(?:cannot reference optional|undefined) field: ([\w$#]+)$`)

// referenceEnd matches the reference with which a part of a source ends.
var referenceEnd = regexp.MustCompile(`(?:[\w$#]+\.)+[\w$#]+$`)

// whatIsMissing names the whole reference of an absent field, of which CUE gives the last name only.
func whatIsMissing(e cueerrors.Error, text, source string) string {
	absent := absentField.FindStringSubmatch(text)
	if absent == nil {
		return ""
	}
	upTo := source[:min(max(e.Position().Offset(), 0)+len(absent[1]), len(source))]
	reference := referenceEnd.FindString(upTo[strings.LastIndexByte(upTo, '\n')+1:])
	if !strings.HasSuffix(reference, "."+absent[1]) {
		return ""
	}
	if property, found := strings.CutPrefix(reference, "parameter."); found {
		return " (the template needs the property " + property + " here)"
	}
	return fmt.Sprintf(" (line %d reads %s)", e.Position().Line(), reference)
}

// oneLine words the first few of CUE's errors. The result holds on to no CUE value.
func oneLine(err error, source string) error {
	const most = 3
	var parts []string
	fromCUE := errors.As(err, new(cueerrors.Error))
	for _, e := range cueerrors.Errors(err) {
		text := cueerrors.String(e)
		if fromCUE {
			text = withoutInputs(text, source+strings.Join(e.Path(), ".")) + whatIsMissing(e, text, source)
		}
		if len(parts) < most && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	text := strings.ReplaceAll(strings.Join(parts, "; "), ":; ", ": ")
	return errors.New(brief.Message(strings.Join(strings.Fields(text), " ")))
}

// withoutInputs hides each quoted text that is not in public. It came from an input,
// which a step may have read from a Secret, and the message ends up in a status. So it
// does a number in the place of text, which is what YAML makes of a password of digits.
func withoutInputs(message, public string) string {
	if namesText.MatchString(message) {
		message = longNumber.ReplaceAllStringFunc(message, func(number string) string {
			if strings.Contains(public, number) {
				return number
			}
			return "(hidden)"
		})
	}
	return quoted.ReplaceAllStringFunc(message, func(literal string) string {
		if strings.Contains(public, literal[1:len(literal)-1]) {
			return literal
		}
		return `"(hidden)"`
	})
}
