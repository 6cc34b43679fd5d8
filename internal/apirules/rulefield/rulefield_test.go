package rulefield_test

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/apirules/rulefield"
)

func TestCABundle(t *testing.T) {
	const text = "-----BEGIN CERTIFICATE-----\r\nAAAA\r\n-----END CERTIFICATE-----\r\n"
	encoded := base64.StdEncoding.EncodeToString([]byte(text))
	for bundle, want := range map[string]string{"": "", "Cg==": "", text: text, encoded: text, encoded[:20] + " " + encoded[20:] + "\n": text} {
		got, err := rulefield.CABundle(bundle)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	for _, bundle := range []string{"?", "aGVsbG8=", "-----BEGIN CERTIFICATE-----"} {
		_, err := rulefield.CABundle(bundle)
		require.ErrorContains(t, err, "PEM")
	}
}
