package driver

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatchesHost(t *testing.T) {
	tests := []struct {
		pattern, address string
		want             bool
	}{
		{"*", "https://a.example", true},
		{"", "https://a.example", false},
		{"A.example", "https://a.EXAMPLE:8443", true},
		{"a.example:443", "https://a.example", true},
		{"a.example:443", "http://a.example", false},
		{"a.example", "https://a.example@b.example", false},
		{"*.a.example", "https://x.y.a.example", true},
		{"*.a.example", "https://a.example", false},
		{"*.a.example", "https://xa.example", false},
		{"::1", "http://[::1]:81", true},
		{"[::1]:80", "http://[::1]:81", false},
	}
	for _, tc := range tests {
		address, err := url.Parse(tc.address)
		require.NoError(t, err)
		assert.Equal(t, tc.want, matchesHost(tc.pattern, address), "%+v", tc)
	}
}
