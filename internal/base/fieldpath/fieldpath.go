// Package fieldpath reads paths such as spec.containers[0].image and
// labels["example.com/key"], and writes values at them in JSON trees.
package fieldpath

import (
	"errors"
	"fmt"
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

// Path leads from the root of a tree to a value.
type Path []Segment

// Parse reads a path. In brackets, digits are an index and all else is a key,
// with or without quotes.
func Parse(text string) (Path, error) {
	var path Path
	for rest := text; ; {
		if len(path) == maxSegments {
			return nil, fmt.Errorf("must have at most %d segments", maxSegments)
		}
		read := readName
		if strings.HasPrefix(rest, "[") {
			read = readBrackets
		} else if len(path) > 0 {
			var dotted bool
			if rest, dotted = strings.CutPrefix(rest, "."); !dotted {
				return nil, errors.New(`must have "." or "[" between segments, as in a.b[0].c`)
			}
		}
		segment, after, err := read(rest)
		if err != nil {
			return nil, err
		}
		if path, rest = append(path, segment), after; rest == "" {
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
