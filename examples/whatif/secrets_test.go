package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/sets"
)

func TestEverySpellingOfAValueIsHidden(t *testing.T) {
	tests := map[string]struct{ value, text, want string }{
		"as it is":                {"hunter2", "is hunter2.", "is (hidden)."},
		"in base64":               {"hunter2", "aHVudGVyMg==", hidden},
		"in a record":             {"hunter&2", `hunter\u00262`, hidden},
		"in the diff of a record": {"hunter&2", `hunter\\u00262`, hidden},
		"as Go quotes it":         {"hunter\x012", `hunter\x012`, hidden},
		"cut short":               {"hunter2-and-more", "a hunter2-an... b hunter2...", "a (hidden)... b (hidden)..."},
		"cut short at a dot":      {"hunter2.and-more", "hunter2....", "(hidden)..."},
		"with dots of its own":    {"hunter2...and-more", "hunter2...and-more", hidden},
		"with them, cut short":    {"hunter2...and-more", "hunter2...and...", "(hidden)..."},
		"other text, cut short":   {"hunter2", "a hunt...", "a hunt..."},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, newHider(sets.New(tc.value)).hide(tc.text)) })
	}
}

func TestAnInvalidSpecQuotesNoSecret(t *testing.T) {
	const secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: hunter2}}"
	_, stderr, status := invoke(t, cleanSet+"  namingStrategy: {podNamingSuffixPolicy: hunter2}\n"+secret, "-f", "-")
	assert.Equal(t, exitInvalid, status)
	assert.Contains(t, stderr, `Unsupported value: "(hidden)"`)
}
