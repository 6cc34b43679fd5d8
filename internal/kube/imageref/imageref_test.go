package imageref_test

import (
	_ "crypto/sha256" // The peer parses a digest only if its algorithm is linked in.
	_ "crypto/sha512"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/distribution/reference"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/kube/imageref"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func TestParse(t *testing.T) {
	for text, want := range map[string]imageref.Image{
		"team/api":                         {Repository: "team/api"},
		"mirror:5000/redis":                {Registry: "mirror:5000", Repository: "redis"},
		"localhost/a/b":                    {Registry: "localhost", Repository: "a/b"},
		"[::1]:5000/a":                     {Registry: "[::1]:5000", Repository: "a"},
		"redis:6379":                       {Repository: "redis", Tag: "6379"},
		"my.app:1.0":                       {Repository: "my.app", Tag: "1.0"},
		"a.io/b__c--d:_1@" + digest:        {Registry: "a.io", Repository: "b__c--d", Tag: "_1", Digest: digest},
		strings.Repeat("a", 255):           {Repository: strings.Repeat("a", 255)},
		"a.io/" + strings.Repeat("a", 251): {},
		"Team/api":                         {},
		"a_b.io/c":                         {},
		"host.io/:1":                       {},
		"host.io//a":                       {},
	} {
		got, err := imageref.Parse(text)
		assert.Equal(t, want == imageref.Image{}, err != nil, text)
		assert.Equal(t, want, got, text)
	}
}

// agree holds the parser against distribution/reference, and reports whether the text is valid.
func agree(t *testing.T, text string) bool {
	t.Helper()
	ours, err := imageref.Parse(text)
	theirs, theirErr := reference.Parse(text)
	if err != nil {
		if theirErr == nil {
			// The peer takes any host-like first part for a registry and any other for part of
			// the repository, and leaves the registry out of the length.
			name := theirs.(reference.Named).Name()
			first, _, nested := strings.Cut(name, "/")
			dotted := strings.ContainsAny(first, ".:")
			hosted := reference.Domain(theirs.(reference.Named)) != ""
			require.True(t, len(name) > 255 || nested && (dotted && !hosted || !dotted && (first != strings.ToLower(first) || first[0] == '[')), "%q: %v", text, err)
		}
		return false
	}
	require.NoError(t, theirErr, text)
	require.Equal(t, text, ours.String())
	require.Equal(t, theirs.(reference.Named).Name(), strings.TrimPrefix(ours.Registry+"/"+ours.Repository, "/"))
	var tag, digest string
	if tagged, ok := theirs.(reference.Tagged); ok {
		tag = tagged.Tag()
	}
	if pinned, ok := theirs.(reference.Digested); ok {
		digest = pinned.Digest().String()
	}
	require.Equal(t, []string{tag, digest}, []string{ours.Tag, ours.Digest}, text)
	return true
}

func TestParseAgreesWithDistribution(t *testing.T) {
	pieces := []string{
		"a", "web", "web", "7", "7", "B", "localhost", "r.io/", "/", "/", ":", ":80", ".", "_", "__", "-", "@", "[::1]", " ",
		"@" + digest, "@sha512:" + strings.Repeat("0", 128), "@sha384:" + strings.Repeat("F", 96), strings.Repeat("x", 127),
	}
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 20000 {
		var text string
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		if agree(t, text) {
			valid++
		}
	}
	assert.Greater(t, valid, 1000)
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"nginx", "a.io:5000/b/c:1@" + digest, "[::1]/a", "A/b", "[0]/0", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agree(t, text) })
}
