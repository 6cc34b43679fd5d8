package embedded

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var lineNumber = regexp.MustCompile(`line \d+`)

// PatchYAML returns the edited document, indented by two spaces and with one final newline.
func PatchYAML(text string, operations []Operation) (string, error) {
	document, err := parseYAML(text)
	if err != nil {
		return "", err
	}
	root := document.Content[0]
	indented := indentsLists(root)
	for _, operation := range operations {
		if touchesAliases(root, operation.Path) {
			root, err = expandAliases(root)
			if err != nil {
				return "", err
			}
		}
		value, _ := scanJSON(string(operation.Value))
		root, err = operation.apply(root, asYAML(value))
		if err != nil {
			return "", err
		}
	}
	document.Content[0] = root
	prepare(root)

	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if !indented {
		encoder.CompactSeqIndent()
	}
	if errors.Join(encoder.Encode(document), encoder.Close()) != nil {
		return "", errors.New("the result cannot be written as YAML")
	}
	return out.String(), nil
}

func parseYAML(text string) (*yaml.Node, error) {
	// The parser takes a carriage return after a comment for a blank line.
	decoder := yaml.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "\r\n", "\n")))
	var documents []*yaml.Node
	for {
		document := &yaml.Node{}
		err := decoder.Decode(document)
		switch {
		case errors.Is(err, io.EOF) && len(documents) == 0:
			return &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Tag: nullTag}}}, nil
		case errors.Is(err, io.EOF):
			return documents[0], nil
		case err != nil && lineNumber.MatchString(err.Error()):
			return nil, fmt.Errorf("the text is not YAML: see %s", lineNumber.FindString(err.Error()))
		case err != nil:
			return nil, errors.New("the text is not YAML")
		case len(documents) > 0:
			return nil, errors.New("the text has several YAML documents; it must have one")
		}
		documents = append(documents, document)
	}
}

// indentsLists reports whether the document sets a list's dashes deeper than its key.
func indentsLists(node *yaml.Node) bool {
	for i, child := range node.Content {
		underKey := node.Kind == yaml.MappingNode && i%2 == 1
		if underKey && child.Kind == yaml.SequenceNode && child.Style&yaml.FlowStyle == 0 && child.Anchor == "" {
			return child.Column > node.Content[i-1].Column
		}
		if indentsLists(child) {
			return true
		}
	}
	return false
}

// asYAML turns the result of scanJSON into YAML's nodes.
func asYAML(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.ScalarNode && node.Value[0] == '"' {
		return stringNode(unquote(node.Value))
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			node.Content[i] = stringNode(child.Value)
		} else {
			node.Content[i] = asYAML(child)
		}
	}
	return node
}

// olderSpelling matches what YAML 1.1, which many programs still read, takes for a
// boolean, a number in base 60 or a merge key. The encoder knows only 1.2's types.
var olderSpelling = regexp.MustCompile(`^((?i:y|n|yes|no|on|off)|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?|<<)$`)

func stringNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: stringTag, Value: text}
	if olderSpelling.MatchString(text) || strings.Contains(text, "\n") && text != strings.TrimLeft(text, " \t\n") {
		// The encoder also garbles a block of text that starts with white space.
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// prepare keeps the encoder from changing what nobody edited.
func prepare(node *yaml.Node) {
	if node.Tag == mergeTag {
		node.Tag = "" // It would be written out.
	}
	if node.Style&yaml.FoldedStyle != 0 && strings.Contains(node.Value, "\n") {
		// Folding again adds line breaks; a literal block holds the same text.
		node.Style = node.Style&^yaml.FoldedStyle | yaml.LiteralStyle
	}
	for _, child := range node.Content {
		prepare(child)
	}
}
