package imageref

import (
	_ "crypto/sha256" // A digest parses only if its algorithm is linked in.

	"github.com/distribution/reference"
)

// Same reports whether two references are spellings of one, as "nginx" and
// "docker.io/library/nginx:latest" are.
func Same(a, b string) bool { return a == b || canonical(a) == canonical(b) }

func canonical(image string) string {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return image
	}
	return reference.TagNameOnly(named).String()
}
