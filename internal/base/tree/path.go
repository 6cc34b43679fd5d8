package tree

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxSegments bounds the depth of the tree that one path can make.
const maxSegments = 100

// Segment is a map's key or a list's index.
type Segment struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path leads from the root of a tree to a value. Users write it as
// spec.containers[0].image or labels["example.com/key"].
type Path []Segment

// ParsePath reads a path. In brackets, digits are an index and all else is a key,
// with or without quotes.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; ; {
		if len(path) == maxSegments {
			return nil, fmt.Errorf("must have at most %d segments", maxSegments)
		}
		read := readName
		if strings.HasPrefix(rest, "[") {
			read = readBrackets
		} else if len(path) > 0 {
			if !strings.HasPrefix(rest, ".") {
				return nil, errors.New(`must have "." or "[" between segments, as in a.b[0].c`)
			}
			rest = rest[1:]
		}
		segment, after, err := read(rest)
		if err != nil {
			return nil, err
		}
		path = append(path, segment)
		rest = after
		if rest == "" {
			return path, nil
		}
	}
}

func readName(text string) (Segment, string, error) {
	end := strings.IndexAny(text, ".[]")
	if end < 0 {
		end = len(text)
	}
	if end == 0 {
		return Segment{}, "", errors.New("must have a name at its start and after each dot, as in a.b[0].c")
	}
	return Segment{Key: text[:end]}, text[end:], nil
}

func readBrackets(text string) (Segment, string, error) {
	text = text[1:]
	quote := ""
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		quote, text = text[:1], text[1:]
	}
	inside, rest, closed := strings.Cut(text, quote+"]")
	if !closed || inside == "" {
		return Segment{}, "", errors.New(`must have an index or a key in each pair of brackets, as in a[0] or a["b.c"]`)
	}
	if quote != "" || strings.Trim(strings.TrimPrefix(inside, "-"), "0123456789") != "" {
		return Segment{Key: inside}, rest, nil
	}
	index, err := strconv.Atoi(inside)
	if err != nil || index < 0 {
		return Segment{}, "", fmt.Errorf("has the index %s, which no list has; count from 0", inside)
	}
	return Segment{Index: index, IsIndex: true}, rest, nil
}

// String spells the path for a message.
func (p Path) String() string {
	var text strings.Builder
	for i, segment := range p {
		switch {
		case segment.IsIndex:
			fmt.Fprintf(&text, "[%d]", segment.Index)
		case strings.ContainsAny(segment.Key, ".[]"):
			text.WriteString(`["` + segment.Key + `"]`)
		case i > 0:
			text.WriteString("." + segment.Key)
		default:
			text.WriteString(segment.Key)
		}
	}
	return text.String()
}

// Set puts value at the path in tree, which must not be nil. It makes missing
// maps and lists, and appends at an index equal to a list's length. After an
// error the tree is unchanged.
func (p Path) Set(tree map[string]any, value any) error {
	_, err := p.set(0, tree, value)
	return err
}

// set returns node with the value in place. It writes on the way back, when nothing can fail any more.
func (p Path) set(depth int, node, value any) (any, error) {
	if depth == len(p) {
		return value, nil
	}
	if p[depth].IsIndex {
		return p.setItem(depth, node, value)
	}
	fields, ok := node.(map[string]any)
	if !ok && node != nil {
		return nil, fmt.Errorf("cannot set %s: %s is not a map", p, p[:depth])
	}
	child, err := p.set(depth+1, fields[p[depth].Key], value)
	if err != nil {
		return nil, err
	}
	if fields == nil {
		fields = map[string]any{}
	}
	fields[p[depth].Key] = child
	return fields, nil
}

func (p Path) setItem(depth int, node, value any) (any, error) {
	items, ok := node.([]any)
	index := p[depth].Index
	switch {
	case !ok && node != nil:
		return nil, fmt.Errorf("cannot set %s: %q is not a list", p, p[:depth])
	case index > len(items):
		return nil, fmt.Errorf("cannot set %s: %s has %d items, so the index must be at most %[3]d", p, p[:depth], len(items))
	case index == len(items):
		items = append(items[:index:index], nil)
	}
	child, err := p.set(depth+1, items[index], value)
	if err != nil {
		return nil, err
	}
	items[index] = child
	return items, nil
}

// With is [Path.Set] on a copy, which shares all that is off the path.
func (p Path) With(tree map[string]any, value any) (map[string]any, error) {
	copied := p.copyAlong(tree).(map[string]any)
	return copied, p.Set(copied, value)
}

func (p Path) copyAlong(node any) any {
	if len(p) == 0 {
		return node
	}
	below, found := p[0].in(node)
	switch node := node.(type) {
	case map[string]any:
		copied := make(map[string]any, len(node)+1)
		maps.Copy(copied, node)
		if found {
			copied[p[0].Key] = p[1:].copyAlong(below)
		}
		return copied
	case []any:
		copied := slices.Clone(node)
		if found {
			copied[p[0].Index] = p[1:].copyAlong(below)
		}
		return copied
	}
	return node
}

// Get returns the value at the path. Everything below a null is null.
func (p Path) Get(node any) (any, error) {
	for depth, segment := range p {
		if node == nil {
			return nil, nil
		}
		below, found := segment.in(node)
		if !found {
			return nil, fmt.Errorf("there is no %s", p[:depth+1])
		}
		node = below
	}
	return node, nil
}

// Lookup parses a path and gets its value.
func Lookup(node any, text string) (any, error) {
	path, err := ParsePath(text)
	if err != nil {
		return nil, err
	}
	return path.Get(node)
}

func (s Segment) in(node any) (value any, found bool) {
	if list, ok := node.([]any); ok && s.IsIndex && s.Index < len(list) {
		return list[s.Index], true
	}
	if fields, ok := node.(map[string]any); ok && !s.IsIndex {
		value, found = fields[s.Key]
	}
	return value, found
}
