package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	yamlnodes "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
)

// syntaxError is the parser's own error.
type syntaxError struct{ error }

// checkYAML returns the line on which each document starts. It finds what the
// conversion to JSON would miss, choke on, or refuse by quoting a value, which may
// be a Secret's.
func checkYAML(text []byte) (firstLines []int, err error) {
	// Aliases may add this much, in all, to what the file spells out.
	c := yamlChecker{sizes: map[*yamlnodes.Node]int{}, keys: map[string]string{}, room: maxObjectBytes}
	for decoder := yamlnodes.NewDecoder(bytes.NewReader(text)); ; {
		var document yamlnodes.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return firstLines, nil
		} else if err != nil {
			return nil, syntaxError{err}
		}
		clear(c.sizes)
		if _, err := c.walk(document.Content[0], nil, "", 0); err != nil {
			return nil, err
		}
		firstLines = append(firstLines, document.Line)
	}
}

type yamlChecker struct {
	// sizes holds the expanded size of each anchored node of the document.
	sizes map[*yamlnodes.Node]int
	// keys caches what plain keys turn into.
	keys map[string]string
	room int
}

// walk checks a node, which is at path within object, and returns its expanded size.
func (c *yamlChecker) walk(node, object *yamlnodes.Node, path string, depth int) (size int, err error) {
	if object == nil && isObject(node) {
		object, path = node, ""
	}
	fault := func(at *yamlnodes.Node, path, format string, args ...any) error {
		return fmt.Errorf("line %d: %s: %s: %s", at.Line, describe(refOfNode(object)), cmp.Or(path, "a field"), fmt.Sprintf(format, args...))
	}
	switch {
	case depth > maxDepth:
		return 0, fault(node, "", "%v", errTooDeep)
	case node.Kind == yamlnodes.ScalarNode && !fitsJSON(node):
		return 0, fault(node, path, "YAML reads this as a tag, or as a number that JSON lacks; if it is text, put it in quotes")
	case node.Kind == yamlnodes.AliasNode:
		size, complete := c.sizes[node.Alias]
		if !complete {
			return 0, fault(node, path, "an alias must follow the whole of its anchor's value, in the same document")
		}
		c.room -= size
		if c.room < 0 {
			return 0, fault(node, path, "aliases may add at most %d MiB to a file; write the content out", maxObjectBytes>>20)
		}
		return size, nil
	}
	size = len(node.Value) + 3
	lines, at := map[string]int{}, ""
	for i, child := range node.Content {
		if node.Kind == yamlnodes.SequenceNode {
			at = path + "[" + strconv.Itoa(i) + "]"
		} else if i%2 == 0 {
			key := cmp.Or(child.Alias, child)
			if key.Kind != yamlnodes.ScalarNode || key.Tag == "!!null" {
				return 0, fault(child, path, "a key must be text; render a template first, and put text that starts with {{ in quotes")
			}
			at = childPath(path, key.Value)
			name := c.keyInJSON(key)
			if first, repeated := lines[name]; repeated && key.Tag != "!!merge" {
				return 0, fault(child, at, "this key is also on line %d; keep one", first)
			}
			lines[name] = child.Line
		}
		more, err := c.walk(child, object, at, depth+1)
		if err != nil {
			return 0, err
		}
		size += more
		if object != nil && size > maxObjectBytes {
			return 0, fmt.Errorf("line %d: %s: %w", object.Line, describe(refOfNode(object)), errObjectTooLarge)
		}
	}
	if node.Anchor != "" {
		c.sizes[node] = size
	}
	return size, nil
}

// keyInJSON returns the name that a key gets. Several spellings, such as on and yes, share one.
func (c *yamlChecker) keyInJSON(key *yamlnodes.Node) string {
	if key.Style != 0 || key.Tag == "!!str" && len(key.Value) > len("yes") {
		return key.Value
	}
	if _, cached := c.keys[key.Value]; !cached {
		c.keys[key.Value] = key.Value
		var value any
		if yaml.Unmarshal([]byte(key.Value), &value) == nil && value != nil {
			c.keys[key.Value] = fmt.Sprint(value)
		}
	}
	return c.keys[key.Value]
}

// fitsJSON reports whether a scalar reaches JSON whole. Text such as !x is all tag and no value.
func fitsJSON(scalar *yamlnodes.Node) bool {
	if scalar.Style&yamlnodes.TaggedStyle == 0 && scalar.Tag != "!!float" {
		return true
	}
	var value any
	if scalar.Decode(&value) != nil || scalar.Value == "" && !strings.HasPrefix(scalar.Tag, "!!") {
		return false
	}
	_, err := json.Marshal(value)
	return err == nil
}

// valueOf returns the value of a key in a node that may be nil, or an empty node.
func valueOf(node *yamlnodes.Node, key string) *yamlnodes.Node {
	for i := 0; node != nil && node.Kind == yamlnodes.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return &yamlnodes.Node{}
}

func isObject(node *yamlnodes.Node) bool {
	return refOfNode(node).Name != "" && valueOf(node, "items").Kind != yamlnodes.SequenceNode
}

// refOfNode names the object that a node, which may be nil, spells out.
func refOfNode(node *yamlnodes.Node) plan.Ref {
	metadata := valueOf(node, "metadata")
	return plan.Ref{
		GVK:       schema.GroupVersionKind{Kind: valueOf(node, "kind").Value},
		Namespace: valueOf(metadata, "namespace").Value,
		Name:      valueOf(metadata, "name").Value,
	}
}
