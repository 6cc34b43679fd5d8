// Package keypath reads and writes JSON trees by the paths that inputs use:
// a.b, env[0].value, labels["x.y/z"].
package keypath

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const maxSegments = 100

// Segment is a key of a map, or with IsIndex a place in a list.
type Segment struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path is a parsed path. Parse never returns an empty one.
type Path []Segment

var errSyntax = errors.New(`must be a path such as a.b, env[0].value or labels["x.y/z"]`)

// Parse reads a path.
func Parse(text string) (Path, error) {
	var path Path
	for rest := text; rest != "" || len(path) == 0; {
		if len(path) == maxSegments {
			return nil, fmt.Errorf("must have at most %d segments", maxSegments)
		}
		next := cutKey
		if after, ok := strings.CutPrefix(rest, "["); ok {
			next, rest = cutBracketed, after
		} else if len(path) > 0 {
			if rest, ok = strings.CutPrefix(rest, "."); !ok {
				return nil, errSyntax
			}
		}
		segment, after, ok := next(rest)
		if !ok {
			return nil, errSyntax
		}
		path, rest = append(path, segment), after
	}
	return path, nil
}

func cutKey(text string) (segment Segment, rest string, ok bool) {
	if strings.HasPrefix(text, `"`) {
		return cutQuoted(text)
	}
	end := strings.IndexAny(text, `.[]"`)
	if end < 0 {
		end = len(text)
	}
	return Segment{Key: text[:end]}, text[end:], end > 0
}

func cutQuoted(text string) (segment Segment, rest string, ok bool) {
	quoted, err := strconv.QuotedPrefix(text)
	if err == nil {
		segment.Key, err = strconv.Unquote(quoted)
	}
	return segment, text[len(quoted):], err == nil
}

func cutBracketed(text string) (segment Segment, rest string, ok bool) {
	if strings.HasPrefix(text, `"`) {
		segment, rest, ok = cutQuoted(text)
		rest, closed := strings.CutPrefix(rest, "]")
		return segment, rest, ok && closed
	}
	digits, rest, closed := strings.Cut(text, "]")
	index, err := strconv.ParseUint(digits, 10, 31)
	return Segment{Index: int(index), IsIndex: true}, rest, closed && err == nil
}

// Get returns the value at the path. Everything below a null is null.
func (p Path) Get(tree any) (any, error) {
	for _, segment := range p {
		if tree == nil {
			return nil, nil
		}
		if segment.IsIndex {
			list, _ := tree.([]any)
			if segment.Index >= len(list) {
				return nil, fmt.Errorf("there is no item %d", segment.Index)
			}
			tree = list[segment.Index]
			continue
		}
		fields, _ := tree.(map[string]any)
		var found bool
		if tree, found = fields[segment.Key]; !found {
			return nil, fmt.Errorf("there is no field %q", segment.Key)
		}
	}
	return tree, nil
}

// With returns fields with value at the path. It copies what it changes, and
// shares the rest. Missing maps are made, and an index just past the end appends.
func (p Path) With(fields map[string]any, value any) (map[string]any, error) {
	changed, err := p.with(fields, value)
	result, _ := changed.(map[string]any)
	return result, err
}

func (p Path) with(tree, value any) (changed any, err error) {
	if len(p) == 0 {
		return value, nil
	}
	segment := p[0]
	if !segment.IsIndex {
		fields, ok := tree.(map[string]any)
		if !ok && tree != nil {
			return nil, fmt.Errorf("%q is a field of something that is not a map", segment.Key)
		}
		copied := make(map[string]any, len(fields)+1)
		maps.Copy(copied, fields)
		copied[segment.Key], err = p[1:].with(fields[segment.Key], value)
		return copied, err
	}
	list, ok := tree.([]any)
	switch {
	case !ok && tree != nil:
		return nil, fmt.Errorf("[%d] is an item of something that is not a list", segment.Index)
	case segment.Index > len(list):
		return nil, fmt.Errorf("index %d is past the end of the list; use at most %d", segment.Index, len(list))
	}
	if list = slices.Clone(list); segment.Index == len(list) {
		list = append(list, nil)
	}
	list[segment.Index], err = p[1:].with(list[segment.Index], value)
	return list, err
}

// Lookup parses a path and gets its value.
func Lookup(tree any, text string) (any, error) {
	path, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return path.Get(tree)
}
