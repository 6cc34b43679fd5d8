package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	yamlnodes "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
)

// splitDocuments returns each document of a file as JSON, read as kubectl reads it.
func splitDocuments(text []byte) ([][]byte, error) {
	if document := unindented(text); json.Valid(document) {
		return [][]byte{document}, nil
	}
	if documents, ok := jsonStream(text); ok {
		return documents, nil
	}
	if err := checkYAML(text); err != nil {
		return nil, err
	}
	var documents [][]byte
	for reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err == nil {
			document, err = yaml.YAMLToJSON(document)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", len(documents)+1, err)
		}
		documents = append(documents, document)
	}
}

// unindented drops the spaces that begin a line. In JSON they mean nothing, yet they
// are over half of what kubectl writes, and the decoder goes over each several times.
func unindented(text []byte) []byte {
	size := 0
	for line := range bytes.Lines(text) {
		size += len(bytes.TrimLeft(line, " "))
	}
	if size == len(text) {
		return text
	}
	out := make([]byte, 0, size)
	for line := range bytes.Lines(text) {
		out = append(out, bytes.TrimLeft(line, " ")...)
	}
	return out
}

// jsonStream splits JSON values that follow each other, as jq writes them.
func jsonStream(text []byte) (documents [][]byte, ok bool) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document json.RawMessage
		if err := decoder.Decode(&document); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, document)
	}
}

// checkYAML finds what the conversion to JSON would miss or choke on: a key given
// twice, and aliases that expand without bound.
func checkYAML(text []byte) error {
	// Aliases may add this much, in all, to what the file spells out.
	c := yamlChecker{sizes: map[*yamlnodes.Node]int{}, room: maxObjectBytes}
	for decoder := yamlnodes.NewDecoder(bytes.NewReader(text)); ; {
		var document yamlnodes.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explainSyntax(text, err)
		}
		if _, err := c.walk(document.Content[0], nil, "", 0); err != nil {
			return err
		}
	}
}

type yamlChecker struct {
	// sizes holds the expanded size of each anchored node.
	sizes map[*yamlnodes.Node]int
	room  int
}

// walk checks a node, which is at path within object, and returns its expanded size.
func (c *yamlChecker) walk(node, object *yamlnodes.Node, path string, depth int) (size int, err error) {
	fault := func(at *yamlnodes.Node, path, text string) error {
		return fmt.Errorf("line %d: %s: %s: %s", at.Line, refOfNode(object), path, text)
	}
	if ref := refOfNode(node); ref.Name != "" && ref.GVK.Kind != "" && refOfNode(object).Name == "" {
		object, path = node, ""
	}
	switch {
	case depth > maxDepth:
		return 0, fault(node, "a field", fmt.Sprintf("it is nested more than %d deep", maxDepth))
	case node.Kind == yamlnodes.AliasNode:
		size, complete := c.sizes[node.Alias]
		if c.room -= size; c.room < 0 || !complete {
			return 0, fault(node, path, fmt.Sprintf("aliases may add at most %d MiB to a file; write the content out", maxObjectBytes>>20))
		}
		return size, nil
	}
	size = len(node.Value) + 4
	lines := map[string]int{}
	for i, child := range node.Content {
		at := path + "[" + strconv.Itoa(i) + "]"
		if node.Kind == yamlnodes.MappingNode {
			at = childPath(path, node.Content[i&^1].Value)
			if first, repeated := lines[at]; i%2 == 0 && repeated && child.Tag != "!!merge" {
				return 0, fault(child, at, fmt.Sprintf("this key is also on line %d; keep one", first))
			}
			lines[at] = node.Content[i&^1].Line
		}
		more, err := c.walk(child, object, at, depth+1)
		if err != nil {
			return 0, err
		}
		size += more
	}
	if node.Anchor != "" {
		c.sizes[node] = size
	}
	return size, nil
}

// refOfNode names the object that a node, which may be nil, spells out.
func refOfNode(node *yamlnodes.Node) plan.Ref {
	field := func(node *yamlnodes.Node, key string) *yamlnodes.Node {
		for i := 0; node != nil && node.Kind == yamlnodes.MappingNode && i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				return node.Content[i+1]
			}
		}
		return &yamlnodes.Node{}
	}
	metadata := field(node, "metadata")
	ref := plan.Ref{GVK: schema.GroupVersionKind{Kind: field(node, "kind").Value}, Namespace: field(metadata, "namespace").Value, Name: field(metadata, "name").Value}
	if node == nil {
		ref.GVK.Kind = "an object with no name"
	}
	return ref
}

var (
	errorLine   = regexp.MustCompile(`line (\d+)`)
	tabIndented = regexp.MustCompile(`^ *\t[\s-]*(?:([\w./-]+):(?:\s|$))?`)
)

// explainSyntax names the cause if the parser stopped at a tab, which an editor does not show.
func explainSyntax(text []byte, err error) error {
	from := 1
	if found := errorLine.FindStringSubmatch(err.Error()); found != nil {
		from, _ = strconv.Atoi(found[1])
	}
	// The parser gives the line of the tab, or that of the value just before it.
	lines := slices.Collect(bytes.Lines(text))
	for i := max(from-1, 0); i < min(from+2, len(lines)); i++ {
		found := tabIndented.FindSubmatch(lines[i])
		if found == nil {
			continue
		}
		var object *yamlnodes.Node
		for decoder := yamlnodes.NewDecoder(bytes.NewReader(bytes.Join(lines[:i], nil))); ; {
			var document yamlnodes.Node
			if decoder.Decode(&document) != nil {
				break
			}
			object = document.Content[0]
		}
		return fmt.Errorf("line %d: %s: %s: it is indented with a tab; YAML needs spaces", i+1, refOfNode(object), cmp.Or(string(found[1]), "a value"))
	}
	return err
}
