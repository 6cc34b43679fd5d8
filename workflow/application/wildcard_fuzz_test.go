package application

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzWildcard(f *testing.F) {
	f.Add("a*b*b", "ab")
	f.Add("*.*", "a.b")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		// Only a pattern that is not UTF-8 fails to compile.
		if same, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`); err == nil && name == strings.ToValidUTF8(name, "") {
			assert.Equal(t, same.MatchString(name), matchesWildcard(pattern, name))
		}
	})
}
