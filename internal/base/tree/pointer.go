package tree

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Pointer is a decoded JSON Pointer (RFC 6901). The empty one is the whole document.
// Beyond the RFC, a negative index counts from the end of a list.
type Pointer []string

// ParsePointer decodes a pointer.
func ParsePointer(text string) (Pointer, error) {
	if text == "" {
		return nil, nil
	}
	if text[0] != '/' {
		return nil, errors.New(`must start with "/", as in /spec/replicas`)
	}
	if strings.Count(text, "~") != strings.Count(text, "~0")+strings.Count(text, "~1") {
		return nil, errors.New(`"~" must be written "~0", and "/" in a key "~1"`)
	}
	tokens := strings.Split(text[1:], "/")
	for i, token := range tokens {
		tokens[i] = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
	}
	return tokens, nil
}

// String encodes the pointer.
func (p Pointer) String() string {
	var text strings.Builder
	for _, token := range p {
		text.WriteByte('/')
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(token, "~", "~0"), "/", "~1"))
	}
	return text.String()
}

// Child returns a new pointer to something below p.
func (p Pointer) Child(tokens ...string) Pointer { return append(p[:len(p):len(p)], tokens...) }

// Op is an edit.
type Op string

// The edits, as RFC 6902 spells them.
const (
	Add     Op = "add"
	Replace Op = "replace"
	Remove  Op = "remove"
)

// Get returns the node that p points at.
func Get[N any](m Model[N], node N, p Pointer) (N, error) {
	for depth := range p {
		next, _, err := child(m, node, p, depth)
		if err != nil {
			return next, err
		}
		node = next
	}
	return node, nil
}

// Edit changes a document in place and returns its root, which may be a new one.
// The document takes value over. After an error it is unchanged. Beyond RFC 6902,
// add makes a missing labels or annotations map under metadata.
func Edit[N any](m Model[N], root N, op Op, p Pointer, value N) (N, error) {
	switch {
	case len(p) > 0:
		return edit(m, root, op, p, 0, value)
	case op == Remove:
		return root, errors.New("the whole document cannot be removed")
	}
	return value, nil
}

func edit[N any](m Model[N], node N, op Op, p Pointer, depth int, value N) (N, error) {
	last := depth == len(p)-1
	if last && op == Add {
		return add(m, node, p, value)
	}
	next, index, err := child(m, node, p, depth)
	if op == Add && m.Shape(node) == Map && isMetadataMap(p, depth) && (err != nil || m.Shape(next) == Null) {
		next, err = m.NewMap(), nil
	}
	if err == nil && !last {
		value, err = edit(m, next, op, p, depth+1, value)
	}
	removes := last && op == Remove
	switch {
	case err != nil:
		return node, err
	case removes && m.Shape(node) == Map:
		m.DeleteField(node, p[depth])
	case removes:
		node = m.DeleteItem(node, index)
	case m.Shape(node) == Map:
		m.SetField(node, p[depth], value)
	default:
		m.SetItem(node, index, value)
	}
	return node, nil
}

// isMetadataMap reports whether p[depth] is the map in metadata/labels/KEY or metadata/annotations/KEY.
func isMetadataMap(p Pointer, depth int) bool {
	return depth > 0 && depth == len(p)-2 && p[depth-1] == "metadata" && (p[depth] == "labels" || p[depth] == "annotations")
}

func add[N any](m Model[N], node N, p Pointer, value N) (N, error) {
	depth := len(p) - 1
	switch shape := m.Shape(node); shape {
	case Map:
		m.SetField(node, p[depth], value)
		return node, nil
	case List:
		index, ok := m.Len(node), true
		if p[depth] != "-" {
			index, ok = position(p[depth], m.Len(node)+1)
		}
		if !ok {
			return node, noItem(p, depth, m.Len(node))
		}
		return m.InsertItem(node, index, value), nil
	default:
		return node, noChildren(p, depth, shape)
	}
}

// child returns the existing child p[depth] of node, and its index if node is a list.
func child[N any](m Model[N], node N, p Pointer, depth int) (next N, index int, err error) {
	switch shape := m.Shape(node); shape {
	case Map:
		next, found := m.Field(node, p[depth])
		if !found {
			return next, 0, fmt.Errorf("%s has no key %q", describe(p[:depth]), p[depth])
		}
		return next, 0, nil
	case List:
		index, ok := position(p[depth], m.Len(node))
		if !ok {
			return next, 0, noItem(p, depth, m.Len(node))
		}
		return m.Item(node, index), index, nil
	default:
		return next, 0, noChildren(p, depth, shape)
	}
}

// position resolves an index among so many places. Only the plain spelling counts: not "01" or "+1".
func position(token string, places int) (int, bool) {
	index, err := strconv.Atoi(token)
	if err != nil || strconv.Itoa(index) != token {
		return 0, false
	}
	if index < 0 {
		index += places
	}
	return index, index >= 0 && index < places
}

func noItem(p Pointer, depth, length int) error {
	return fmt.Errorf("%s is a list of length %d, and has no index %q", describe(p[:depth]), length, p[depth])
}

func noChildren(p Pointer, depth int, shape Shape) error {
	if shape == Null {
		return fmt.Errorf("%s is null, not a map or a list", describe(p[:depth]))
	}
	return fmt.Errorf("%s is a single value, not a map or a list", describe(p[:depth]))
}

func describe(p Pointer) string {
	if len(p) == 0 {
		return "the document"
	}
	return p.String()
}
