// Package brief keeps computed names and messages within Kubernetes' limits.
package brief

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

const (
	// MaxLabel is the longest label value, and the longest name part of a key.
	MaxLabel = 63
	// maxMessage bounds the message of a condition.
	maxMessage = 1024
	// maxNamed is how many items a message names before it counts the rest.
	maxNamed = 3
)

// KeyName returns name if it fits the name part of a label or annotation key, and
// otherwise "0x" and its FNV-1a hash. The result is stored in clusters.
func KeyName(name string) string {
	if len(name) <= MaxLabel {
		return name
	}
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return fmt.Sprintf("0x%x", hash.Sum32())
}

// Join returns prefix + "-" + suffix, with the prefix cut so that the whole has at
// most limit characters. The result is stored in clusters.
func Join(prefix, suffix string, limit int) string {
	if room := limit - len(suffix) - 1; len(prefix) > room {
		// A name may not have a dot beside a dash.
		prefix = strings.TrimRight(prefix[:max(room, 0)], ".")
	}
	return prefix + "-" + suffix
}

// List sorts items, names the first three and counts the rest: "a, b, c and 2 more".
func List(items []string) string {
	items = slices.Compact(slices.Sorted(slices.Values(items)))
	if len(items) <= maxNamed {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:maxNamed], ", "), len(items)-maxNamed)
}

// Message cuts text to the length of a condition's message.
func Message(text string) string {
	if len(text) <= maxMessage {
		return text
	}
	return strings.ToValidUTF8(text[:maxMessage-3], "") + "..."
}

// Hash returns the FNV-1 hash of the parts in up to ten characters that are safe
// in a name and spell no word. The result is stored in clusters.
func Hash(parts ...[]byte) string {
	hash := fnv.New32()
	for _, part := range parts {
		hash.Write(part)
	}
	return Spell(hash.Sum32())
}

// Spell writes a hash as Kubernetes does in the names that it computes.
func Spell(hash uint32) string {
	return strings.Map(func(digit rune) rune { return rune("456789bcdf"[digit-'0']) }, fmt.Sprint(hash))
}
