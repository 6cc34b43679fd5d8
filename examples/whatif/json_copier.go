package main

import "strings"

// jsonCopier copies JSON a piece at a time, without the space between pieces. It only finds where
// each piece ends: what is malformed stays so in the copy, for a decoder to refuse.
type jsonCopier struct {
	rest, copied []byte
	// broken is set once the end of a piece was not found.
	broken bool
}

// isAt skips space, and reports whether one of these characters comes next.
func (c *jsonCopier) isAt(characters string) bool {
	spaces := 0
	for spaces < len(c.rest) && isSpace(c.rest[spaces]) {
		spaces++
	}
	c.rest = c.rest[spaces:]
	return len(c.rest) > 0 && strings.IndexByte(characters, c.rest[0]) >= 0
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func (c *jsonCopier) copy(size int) []byte {
	piece := c.rest[:size]
	c.rest, c.copied = c.rest[size:], append(c.copied, piece...)
	return piece
}

// replace skips some bytes, and puts other text in the copy.
func (c *jsonCopier) replace(size int, text string) {
	c.rest, c.copied = c.rest[size:], append(c.copied, text...)
}

// copyOneOf copies the next character if it is one of these, and reports whether it was.
func (c *jsonCopier) copyOneOf(characters string) bool {
	found := c.isAt(characters)
	if found {
		c.copy(1)
	}
	return found
}

func (c *jsonCopier) expect(characters string) {
	if !c.copyOneOf(characters) {
		c.broken = true
	}
}

// eachPart copies the brackets and commas of an object or list, and calls copyPart for what is between.
func (c *jsonCopier) eachPart(copyPart func()) {
	c.expect("{[")
	for more := !c.isAt("}]"); more && !c.broken; more = c.copyOneOf(",") {
		copyPart()
	}
	c.expect("}]")
}

// copyKey copies a key and its colon, and returns the key with its quotes.
func (c *jsonCopier) copyKey() []byte {
	key := c.copyValue()
	c.expect(":")
	return key
}

// copyValue copies a whole value as it stands, and returns it.
func (c *jsonCopier) copyValue() []byte {
	if c.isAt(",:}]") {
		c.broken = true
	}
	return c.copy(valueSize(c.rest))
}

// valueSize returns the length of the value that a text begins with, or all of it if it is cut short.
func valueSize(text []byte) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
		case ',', ':', ' ', '\n', '\t', '\r':
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}
