package embedded

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Canonical encodes a value as compact JSON with sorted keys and no HTML escapes.
// Numbers in raw JSON keep their spelling.
func Canonical(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(tree)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// PatchJSON returns the edited document, compact and with no final newline.
func PatchJSON(text string, operations []Operation) (string, error) {
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		// Only Unmarshal tells where.
		syntax := &json.SyntaxError{}
		errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax)
		return "", fmt.Errorf("the text is not one JSON document: see byte %d", syntax.Offset)
	}
	root, _ := scanJSON(compact.String())
	for _, operation := range operations {
		value, _ := scanJSON(string(operation.Value))
		var err error
		root, err = operation.apply(root, value)
		if err != nil {
			return "", err
		}
	}
	var out strings.Builder
	err := writeJSON(&out, root)
	return out.String(), err
}

// scanJSON reads one value from the start of valid, compact JSON. The Value of a scalar is
// its text as written, escapes included, which a decoder would lose. That of a key is decoded.
func scanJSON(text string) (node *yaml.Node, rest string) {
	if text[0] != '{' && text[0] != '[' {
		end := scalarLength(text)
		node = &yaml.Node{Kind: yaml.ScalarNode, Value: text[:end]}
		if node.Value == "null" {
			node.Tag = nullTag
		}
		return node, text[end:]
	}
	node = &yaml.Node{Kind: yaml.SequenceNode}
	if text[0] == '{' {
		node.Kind = yaml.MappingNode
	}
	for rest = text[1:]; rest[0] != '}' && rest[0] != ']'; {
		var child *yaml.Node
		child, rest = scanJSON(rest)
		if rest[0] == ':' {
			child.Value = unquote(child.Value)
		}
		if rest[0] == ':' || rest[0] == ',' {
			rest = rest[1:]
		}
		node.Content = append(node.Content, child)
	}
	return node, rest[1:]
}

func scalarLength(text string) int {
	if text[0] != '"' {
		if end := strings.IndexAny(text, ",]}"); end >= 0 {
			return end
		}
		return len(text)
	}
	end := 1
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return end + 1
}

func unquote(quoted string) (text string) {
	_ = json.Unmarshal([]byte(quoted), &text) // It is a valid JSON string.
	return text
}

func writeJSON(out *strings.Builder, node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		out.WriteString(node.Value)
		return nil
	}
	brackets, isMap := "[]", node.Kind == yaml.MappingNode
	if isMap {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		if i > 0 && (!isMap || i%2 == 0) {
			out.WriteByte(',')
		}
		if isMap && i%2 == 0 {
			key, err := Canonical(child.Value)
			if err != nil {
				return err
			}
			out.Write(append(key, ':'))
		} else if err := writeJSON(out, child); err != nil {
			return err
		}
	}
	out.WriteByte(brackets[1])
	return nil
}
