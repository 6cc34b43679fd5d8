// Package imageref splits a container image into its parts exactly as written. It
// adds and drops nothing, and does not allocate, since overrides parse an image
// for every edit.
package imageref

import (
	"errors"
	"strings"
)

const (
	maxName = 255
	maxTag  = 128
)

// Image is [registry/]repository[:tag][@digest].
type Image struct{ Registry, Repository, Tag, Digest string }

// Parse splits an image. The error says what is wrong, without quoting the text.
func Parse(text string) (Image, error) {
	var image Image
	name, digest, pinned := strings.Cut(text, "@")
	image.Digest = digest
	if pinned && !isDigest(digest) {
		return Image{}, errors.New("the digest must be sha256, sha384 or sha512, a colon, and 64, 96 or 128 lower-case hex digits")
	}
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name, image.Tag = name[:colon], name[colon+1:]
		if !IsTag(image.Tag) {
			return Image{}, errors.New(`the tag must be 1 to 128 of A-Z, a-z, 0-9, "_", "." and "-", and not start with "." or "-"`)
		}
	}
	if len(name) > maxName {
		return Image{}, errors.New("registry and repository may have 255 characters together")
	}
	image.Repository = name
	if first, rest, found := strings.Cut(name, "/"); found && (first == "localhost" || strings.ContainsAny(first, ".:")) {
		image.Registry, image.Repository = first, rest
		if !isRegistry(first) {
			return Image{}, errors.New("the registry must be a host name or an address, with an optional port")
		}
	}
	if !every(image.Repository, "/", isRepositoryPart) {
		return Image{}, errors.New(`the repository must be parts of a-z and 0-9, joined by "/", ".", "_", "__" or dashes`)
	}
	return image, nil
}

// String joins the parts.
func (i Image) String() string {
	return i.Registry + mark(i.Registry, "/") + i.Repository + mark(i.Tag, ":") + i.Tag + mark(i.Digest, "@") + i.Digest
}

func mark(part, separator string) string {
	if part == "" {
		return ""
	}
	return separator
}

// ParseVersion splits a tag, a digest with or without its "@", or tag@digest.
func ParseVersion(text string) (tag, digest string, ok bool) {
	if isDigest(text) {
		return "", text, true
	}
	tag, digest, pinned := strings.Cut(text, "@")
	if pinned {
		return tag, digest, isDigest(digest) && (tag == "" || IsTag(tag))
	}
	return tag, "", IsTag(tag)
}

// IsTag reports whether text is a valid tag.
func IsTag(text string) bool {
	return len(text) <= maxTag && consists(text, func(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '.' || c == '-' }) &&
		text[0] != '.' && text[0] != '-'
}

func isDigest(text string) bool {
	algorithm, hex, _ := strings.Cut(text, ":")
	sized := algorithm == "sha256" && len(hex) == 64 || algorithm == "sha384" && len(hex) == 96 || algorithm == "sha512" && len(hex) == 128
	return sized && consists(hex, isHex)
}

func isRegistry(text string) bool {
	host := text
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, ']') {
		host = text[:colon]
		if !consists(text[colon+1:], isDigit) {
			return false
		}
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return consists(host[1:len(host)-1], func(c byte) bool { return isHex(c) || c >= 'A' && c <= 'F' || c == ':' })
	}
	return every(host, ".", func(label string) bool {
		return consists(label, func(c byte) bool { return isAlphanumeric(c) || c == '-' }) && label[0] != '-' && label[len(label)-1] != '-'
	})
}

func isRepositoryPart(part string) bool {
	gapStart := 0
	for i := range len(part) {
		if !isLower(part[i]) && !isDigit(part[i]) {
			continue
		}
		if gap := part[gapStart:i]; gap != "" && (gapStart == 0 || !isJoint(gap)) {
			return false
		}
		gapStart = i + 1
	}
	return part != "" && gapStart == len(part)
}

func isJoint(gap string) bool {
	return gap == "." || gap == "_" || gap == "__" || strings.Trim(gap, "-") == ""
}

// every reports whether each separated part of text is valid.
func every(text, separator string, valid func(string) bool) bool {
	for part := range strings.SplitSeq(text, separator) {
		if !valid(part) {
			return false
		}
	}
	return true
}

// consists reports whether text is one or more allowed bytes.
func consists(text string, allowed func(byte) bool) bool {
	for i := range len(text) {
		if !allowed(text[i]) {
			return false
		}
	}
	return text != ""
}

func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isHex(c byte) bool          { return isDigit(c) || c >= 'a' && c <= 'f' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLower(c) || c >= 'A' && c <= 'Z' }
