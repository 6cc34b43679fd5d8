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

// Nothing is dialled here.
func TestRefuseLocal(t *testing.T) {
	for address, refused := range map[string]bool{
		"127.0.0.2:80": true, "[::1]:80": true, "0.0.0.0:80": true, "169.254.1.1:80": true, "[::ffff:127.0.0.1]:80": true, "[fe80::1%eth0]:80": true,
		"10.0.0.1:80": false, "[2001:db8::1]:80": false,
	} {
		assert.Equal(t, refused, refuseLocal("tcp", address, nil) != nil, address)
	}
}
